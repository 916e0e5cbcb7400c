//! Builds the static libraries that C and C++ programs link.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use crate::{repository, run_to_success, scratch_folder};

/// A Cargo profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// With overflow checks, and quick to build.
    Dev,
    /// As shipped.
    Release,
}

/// `libsamestep.a`, built at most once a process. Its shared twin lies beside it.
pub fn runtime_archive(profile: Profile) -> PathBuf {
    static ARCHIVES: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
    let build = || build_archive("samestep-runtime", "samestep", profile);
    ARCHIVES[profile as usize].get_or_init(build).clone()
}

/// Builds `package` alone, so that no other package's features leak in, and returns the path of
/// its static `library`.
pub fn build_archive(package: &str, library: &str, profile: Profile) -> PathBuf {
    let (name, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    let target = scratch_folder().join("archives");
    run_to_success(
        Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .current_dir(repository())
            .args(["build", "--quiet", "--lib", "--package", package, "--profile", name])
            .arg("--target-dir")
            .arg(&target),
    );
    target.join(folder).join(format!("lib{library}.a"))
}
