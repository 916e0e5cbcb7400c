//! Runs a built program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::folders::{repository, scratch_folder};
use crate::tools::tool_is_installed;

/// A folder that no other test uses, removed when dropped.
#[derive(Debug)]
pub(crate) struct BuildFolder(PathBuf);

impl BuildFolder {
    pub(crate) fn create() -> Self {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{}", process::id(), CREATED.fetch_add(1, Ordering::Relaxed));
        let path = scratch_folder().join("programs").join(name);
        fs::create_dir_all(&path).expect("the target folder is writable");
        Self(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for BuildFolder {
    fn drop(&mut self) {
        // A failed test leaves its program behind, for the debugger.
        if !std::thread::panicking() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

/// A linked program, deleted when dropped. It runs in the top folder of the repository.
#[derive(Debug)]
pub struct Executable {
    folder: BuildFolder,
}

impl Executable {
    pub(crate) fn inside(folder: BuildFolder) -> Self {
        Self { folder }
    }

    /// Where it lies.
    pub fn path(&self) -> PathBuf {
        self.folder().join("program")
    }

    /// A folder of its own, for files that a test has it read or write.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command that starts it, for tests of its exit status or environment.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.path());
        command.current_dir(repository());
        command
    }

    /// Its standard output. Panics with all its output unless it exits with 0.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        run_to_success(self.command().args(arguments))
    }

    /// As [`run`](Self::run), and also panics on a memory error or leak. `None` when skipped.
    #[track_caller]
    pub fn run_under_valgrind(&self, arguments: &[&str]) -> Option<String> {
        if !tool_is_installed("valgrind") {
            return None;
        }
        let mut command = Command::new("valgrind");
        command.current_dir(repository()).args(["--quiet", "--error-exitcode=99"]);
        command.args(["--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]);
        Some(run_to_success(command.arg(self.path()).args(arguments)))
    }
}

/// The command's standard output. Panics with all its output unless it exits with 0.
#[track_caller]
pub fn run_to_success(command: &mut Command) -> String {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start {command:?}: {error}"),
    };
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout
}
