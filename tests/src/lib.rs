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
mod folders;
mod program;
mod relay;
mod tools;

pub use archive::{release_archive, runtime_archive, tools_archive};
pub use executable::{Executable, run_to_success};
pub use folders::{repository, scratch_folder};
pub use program::Program;
pub use relay::Relay;
pub use tools::{Compiler, require_or_skip, sdl_flags, tool_is_installed};
