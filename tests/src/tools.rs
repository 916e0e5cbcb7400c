//! Finds compilers and other tools, and skips what needs a missing one.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

/// A compiler with its language and standard library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// C99 with `gcc`.
    Gcc,
    /// C++17 with `g++`.
    Gxx,
    /// C99 with `clang`.
    Clang,
    /// C++17 with `clang++` and libc++, as Unreal builds on Linux.
    Clangxx,
}

impl Compiler {
    /// The C compilers on this machine.
    pub fn installed_c() -> Vec<Self> {
        [Self::Gcc, Self::Clang].into_iter().filter(|compiler| compiler.is_installed()).collect()
    }

    /// The C++ compilers on this machine.
    pub fn installed_cpp() -> Vec<Self> {
        [Self::Gxx, Self::Clangxx].into_iter().filter(|compiler| compiler.is_installed()).collect()
    }

    /// Whether to go on with this compiler; see [`require_or_skip`]. GCC is never skipped.
    pub fn is_installed(self) -> bool {
        static LIBCXX_WORKS: OnceLock<bool> = OnceLock::new();
        let finds_headers = || {
            succeeds(self.command().args(["-fsyntax-only", "-include", "cstddef", "-xc++", "-"]))
        };
        match self {
            Self::Gcc | Self::Gxx => true,
            Self::Clang => tool_is_installed("clang"),
            Self::Clangxx => {
                require_or_skip("clang++ with libc++", *LIBCXX_WORKS.get_or_init(finds_headers))
            }
        }
    }

    pub(crate) fn is_cpp(self) -> bool {
        matches!(self, Self::Gxx | Self::Clangxx)
    }

    pub(crate) fn command(self) -> Command {
        let (name, flags): (_, &[_]) = match self {
            Self::Gcc => ("gcc", &["-std=c99", "-pedantic"]),
            Self::Gxx => ("g++", &["-std=c++17"]),
            Self::Clang => ("clang", &["-std=c99", "-pedantic"]),
            Self::Clangxx => ("clang++", &["-std=c++17", "-stdlib=libc++"]),
        };
        let mut command = Command::new(name);
        command.args(flags);
        command
    }
}

/// Whether `tool --version` works; see [`require_or_skip`].
pub fn tool_is_installed(tool: &str) -> bool {
    require_or_skip(tool, succeeds(Command::new(tool).arg("--version")))
}

/// Returns `found`. If it is false, says "skipped", or panics when `SAMESTEP_REQUIRE_TOOLS=1`.
pub fn require_or_skip(what: &str, found: bool) -> bool {
    if !found {
        let required = std::env::var_os("SAMESTEP_REQUIRE_TOOLS").is_some_and(|value| value == "1");
        assert!(!required, "{what} is missing, and SAMESTEP_REQUIRE_TOOLS=1");
        // Not `eprintln!`, whose output the test runner hides.
        let _ = writeln!(std::io::stderr(), "skipped: {what} is missing");
    }
    found
}

fn succeeds(command: &mut Command) -> bool {
    command.stdin(Stdio::null()).output().is_ok_and(|output| output.status.success())
}

/// What a program needs to use SDL2; `None` if the test is to be skipped for want of it.
pub fn sdl_flags() -> Option<Vec<String>> {
    let sdl = Command::new("sdl2-config").args(["--cflags", "--libs"]).output().ok();
    let flags = sdl.filter(|found| found.status.success()).map(|found| found.stdout);
    require_or_skip("SDL2", flags.is_some());
    // As a system folder, so that its headers raise no warnings.
    let flags = String::from_utf8(flags?).unwrap().replace("-I/", "-isystem/");
    Some(flags.split_whitespace().map(str::to_owned).collect())
}
