//! Compiles and links a C or C++ program.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::archive::runtime_archive;
use crate::executable::{BuildFolder, Executable, run_to_success};
use crate::folders::repository;
use crate::tools::Compiler;

const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Wconversion", "-Werror"];
/// What Rust's standard library needs.
const SYSTEM_LIBRARIES: [&str; 3] = ["-lpthread", "-ldl", "-lm"];

/// How to build a program. It sees `include/` and `tests/support/`, gets strict warnings as
/// errors, and by default is built at `-O0` without exceptions or RTTI against the dev runtime.
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    compiler: Compiler,
    files: Vec<PathBuf>,
    text: Option<String>,
    flags: Vec<OsString>,
    archive: Option<PathBuf>,
}

impl Program {
    /// A program from a source file.
    pub fn new(compiler: Compiler, file: impl AsRef<Path>) -> Self {
        Self::empty(compiler).file(file)
    }

    /// A program from source text.
    pub fn from_text(compiler: Compiler, text: &str) -> Self {
        Self { text: Some(text.to_owned()), ..Self::empty(compiler) }
    }

    fn empty(compiler: Compiler) -> Self {
        Self { compiler, files: Vec::new(), text: None, flags: Vec::new(), archive: None }
    }

    /// Adds a source file.
    pub fn file(mut self, file: impl AsRef<Path>) -> Self {
        self.files.push(file.as_ref().to_owned());
        self
    }

    /// Sets the optimisation level, such as `-O2`.
    pub fn optimise(self, level: &str) -> Self {
        self.flag(level)
    }

    /// Adds a flag. It follows the defaults, so `-fexceptions` or `-std=c++20` overrides them.
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Adds several flags.
    pub fn flags(self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        flags.into_iter().fold(self, Self::flag)
    }

    /// Links this archive instead of the dev runtime.
    pub fn archive(self, archive: impl Into<PathBuf>) -> Self {
        Self { archive: Some(archive.into()), ..self }
    }

    /// Compiles and links, or panics with the compiler's message.
    #[track_caller]
    pub fn build(&self) -> Executable {
        let folder = BuildFolder::create();
        let archive = self.archive.clone().unwrap_or_else(runtime_archive);
        let mut command = self.command(&folder);
        command.arg(archive).args(SYSTEM_LIBRARIES).args(quick_linker());
        let executable = Executable::inside(folder);
        run_to_success(command.arg("-o").arg(executable.path()));
        executable
    }

    /// Panics with the compiler's message unless the source compiles. Links nothing.
    #[track_caller]
    pub fn assert_compiles(&self) {
        run_to_success(self.command(&BuildFolder::create()).arg("-fsyntax-only"));
    }

    /// The compiler's message. Panics if the source compiles.
    #[track_caller]
    pub fn compile_error(&self) -> String {
        let folder = BuildFolder::create();
        let output =
            self.command(&folder).arg("-fsyntax-only").output().expect("the compiler runs");
        assert!(!output.status.success(), "this should not compile: {self:#?}");
        String::from_utf8_lossy(&output.stderr).into_owned()
    }

    fn command(&self, folder: &BuildFolder) -> Command {
        let mut command = self.compiler.command();
        // Tests match the messages, so those must be in English with plain quotes.
        command.current_dir(repository()).env("LC_ALL", "C");
        command.args(WARNINGS).args(["-Iinclude", "-Itests/support"]);
        if self.compiler.is_cpp() {
            command.args(["-fno-exceptions", "-fno-rtti"]);
        }
        if let Some(text) = &self.text {
            let file =
                folder.path().join(if self.compiler.is_cpp() { "main.cpp" } else { "main.c" });
            fs::write(&file, text).expect("the build folder is writable");
            command.arg(file);
        }
        command.args(&self.files).args(&self.flags);
        command
    }
}

/// The flags that link with Rust's own LLD, which takes a fifth of the time. None if Rust lacks it.
fn quick_linker() -> &'static [String] {
    static FLAGS: OnceLock<Vec<String>> = OnceLock::new();
    FLAGS.get_or_init(|| {
        let libraries = run_to_success(Command::new("rustc").arg("--print=target-libdir"));
        let folder = Path::new(libraries.trim()).with_file_name("bin/gcc-ld");
        let flags = vec![format!("-B{}", folder.display()), "-fuse-ld=lld".to_owned()];
        if cfg!(target_os = "linux") && folder.is_dir() { flags } else { Vec::new() }
    })
}
