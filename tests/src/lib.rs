//! Builds and runs the C and C++ tests and examples.
//!
//! ```no_run
//! use samestep_tests::{Compiler, Program};
//!
//! for compiler in Compiler::installed_cpp() {
//!     Program::new(compiler, "tests/cpp/maths/api.cpp").optimise("-O2").build().run(&[]);
//! }
//! ```
//!
//! Only Rust and GCC are needed. Tests that want another tool say "skipped" without it, or fail
//! when `SAMESTEP_REQUIRE_TOOLS=1`.

mod archive;
mod executable;
mod program;
mod tools;

use std::path::{Path, PathBuf};

pub use archive::{release_archive, runtime_archive, tools_archive};
pub use executable::{Executable, run_to_success};
pub use program::Program;
pub use tools::{Compiler, require_or_skip, tool_is_installed};

/// The top folder of the repository. Relative paths given to this crate start here.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the repository")
}

/// Cargo's `CARGO_TARGET_TMPDIR`, which it tells only to integration tests, not to libraries.
pub fn scratch_folder() -> PathBuf {
    target_folder().join("tmp")
}

fn target_folder() -> PathBuf {
    let test = std::env::current_exe().expect("the test knows its own path");
    test.ancestors().nth(3).expect("tests run from TARGET/PROFILE/deps").to_owned()
}
