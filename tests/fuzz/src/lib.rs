//! The fuzz targets. Each has `run`, which panics on a finding, and `seeds`, which makes its first
//! inputs from real matches.

pub mod admission;
pub mod c_abi;
mod choices;
mod edits;
mod envelope;
mod games;
pub mod manifests;
pub mod maps;
pub mod models;
pub mod numbers;
pub mod replays;
pub mod scenarios;
pub mod scripts;
pub mod snapshots;
pub mod triggers;
pub mod typescript;
pub mod wire;

// The driver's macros name it from the crate's root, where the ordinary suite has it.
use crate::c_abi::driver;
pub use crate::wire::resume;

/// Writes the seeds into the folder that `SAMESTEP_FUZZ_SEEDS` names, before libFuzzer reads it.
pub fn write_seeds(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("SAMESTEP_FUZZ_SEEDS") else { return };
    for (number, seed) in seeds().iter().enumerate() {
        let path = std::path::Path::new(&folder).join(format!("seed-{number}"));
        std::fs::write(path, seed).expect("the corpus is a writable folder");
    }
}

/// A seed whose first byte chooses how the rest is read.
fn in_mode(mode: u8, rest: impl AsRef<[u8]>) -> Vec<u8> {
    [&[mode], rest.as_ref()].concat()
}

/// An error may quote a file, but must not pass its control characters to a terminal.
fn assert_printable(error: &dyn std::error::Error) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Makes a module of this crate the target of a binary.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::write_seeds($crate::$name::seeds),
            |bytes: &[u8]| $crate::$name::run(bytes)
        );
    };
}
