//! Packs the C ABI and the command line as `libsamestep_tools.a`, for `samestep/tools.hpp`.
//!
//! A function in the bridge takes the [`Game`](bridge::Game), and returns its report as shared
//! structs of `String` and `Vec`. `Result` would throw, and `CxxString` or `CxxVector` would tie the
//! archive to one standard library, so none of them may appear. After a change, rewrite the
//! committed header with `SAMESTEP_BLESS=1 cargo test -p samestep-tools-bridge`.
#![allow(unsafe_code)]
#![allow(unreachable_pub, reason = "cxx makes every item of a bridge public")]

mod checks;

use std::ffi::{CStr, OsString};
use std::panic::{AssertUnwindSafe, catch_unwind};

use samestep_core::Builder;
use samestep_core::config::ConfigError;
use samestep_ffi::{require_abi, ss_builder};

use crate::checks::run_checks;

#[cxx::bridge(namespace = "ss::tools::detail")]
mod bridge {
    // `samestep/checks.hpp` describes these. A vector of at most one stands for an option.
    struct RawDifference {
        holder: String,
        id: String,
        field: String,
        a: Vec<String>,
        b: Vec<String>,
    }

    struct RawDraws {
        stream: String,
        a: u64,
        b: u64,
    }

    struct RawFinding {
        tick: u32,
        stage: String,
        system: String,
        cause: String,
        sections: Vec<String>,
        sides: Vec<String>,
        differences: Vec<RawDifference>,
        total: usize,
        draws: Vec<RawDraws>,
        reproduce: String,
    }

    struct RawCheck {
        name: String,
        seed: u64,
        skipped: bool,
        finding: Vec<RawFinding>,
    }

    #[derive(Default)]
    struct RawReport {
        // If not, `text` says why.
        has_run: bool,
        text: String,
        ok: bool,
        diverged_at: Vec<u32>,
        checks: Vec<RawCheck>,
        commands_never_run: Vec<String>,
        systems_never_run: Vec<String>,
        systems_never_writing: Vec<String>,
        messages_never_run: Vec<String>,
        notes: Vec<String>,
    }

    unsafe extern "C++" {
        include!("samestep/detail/tools_game.hpp");

        #[namespace = ""]
        #[cxx_name = "ss_builder"]
        type RawBuilder;

        /// The user's `define` function.
        type Game;

        fn abi_version(self: &Game) -> u32;

        /// Returns null, or the cause of a failure.
        ///
        /// # Safety
        /// `builder` must point to an `ss_builder` that nothing else uses during the call.
        unsafe fn define(self: &Game, builder: *mut RawBuilder) -> *const c_char;
    }

    extern "Rust" {
        fn run_main(arguments: &[&[u8]], game: &Game) -> u8;
        fn run_checks(arguments: &[&[u8]], game: &Game) -> RawReport;
    }
}

impl bridge::Game {
    /// Lends `builder` to the C++ game.
    fn declare(&self, builder: &mut Builder) {
        let refuse = |cause: String| Err(ConfigError::new("define", cause));
        if let Err(error) = require_abi(self.abi_version()) {
            return builder.record(refuse(error.to_string()));
        }
        let mut lent = ss_builder(std::mem::take(builder));
        // SAFETY: `RawBuilder` is C++'s name for `ss_builder`, and this one is ours alone.
        let failure = unsafe { self.define((&raw mut lent).cast()) };
        *builder = lent.0;
        if !failure.is_null() {
            // SAFETY: the game's closure keeps this string until it is called again.
            builder.record(refuse(unsafe { CStr::from_ptr(failure) }.to_string_lossy().into()));
        }
    }
}

fn run_main(arguments: &[&[u8]], game: &bridge::Game) -> u8 {
    /// What a Rust program exits with after a panic, which has been printed by then.
    const PANICKED: u8 = 101;
    let arguments = arguments.iter().copied().map(argument);
    let run = || tools::main(arguments, &|builder| game.declare(builder));
    catch_unwind(AssertUnwindSafe(run)).unwrap_or(PANICKED)
}

#[cfg(unix)]
fn argument(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
fn argument(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
