//! Builds the static libraries that C and C++ programs link.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::executable::run_to_success;
use crate::folders::{repository, scratch_folder, target_folder};

/// Selects what `cargo test --workspace` does, so that only the archives themselves are left to make.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    build(&["--workspace", "--lib", "--bins", "--test", "harness"], &target_folder());
    target_folder().join("debug")
});

/// `libsamestep.a` with overflow checks, built at most once a process. Its shared twin lies beside it.
pub fn runtime_archive() -> PathBuf {
    BUILT.join("libsamestep.a")
}

/// Likewise `libsamestep_tools.a`.
pub fn tools_archive() -> PathBuf {
    BUILT.join("libsamestep_tools.a")
}

/// `libsamestep.a` as it is shipped: optimised, and without other packages' features.
pub fn release_archive() -> PathBuf {
    let target = scratch_folder().join("archives");
    build(&["--release", "--package", "samestep-runtime"], &target);
    target.join("release/libsamestep.a")
}

fn build(selection: &[&str], target: &Path) {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // These describe the running test. Some build scripts watch them, and would run again.
    let is_of_test =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_of_test)) {
        cargo.env_remove(name);
    }
    cargo.env_remove("OUT_DIR").current_dir(repository()).args(["build", "--quiet"]);
    run_to_success(cargo.args(selection).arg("--target-dir").arg(target));
}
