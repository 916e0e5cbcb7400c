//! The `samestep` program, run as a user runs it.

mod bots;
mod browsers;
mod bundles;
mod check;
mod completions;
mod demo;
mod files;
mod fingerprint;
mod fixtures;
mod limits;
mod lint;
mod modules;
mod new;
mod outputs;
mod patches;
mod path;
mod physics;
mod refusals;
mod run;
mod schema;
mod scripts;
mod specification;
mod terminal;
mod triggers;
mod types;
mod viewer;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const MAP: &str = include_str!("../../../examples/scenarios/three-fords.map");
/// A scenario that is quick for some tens of ticks.
const SCENARIO: &str = include_str!("../../../examples/scenarios/three-fords.toml");

/// A working directory with `levels/a.toml` and its map.
struct Folder(TempDir);

#[derive(Debug)]
struct Finished {
    status: i32,
    output: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.0.path().join("levels")).unwrap();
        folder.write("levels/a.toml", SCENARIO);
        folder.write("levels/three-fords.map", MAP);
        folder
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(path), contents).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_samestep"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    fn samestep(&self, arguments: &str) -> Finished {
        let finished = self.command(arguments).output().unwrap();
        let [output, errors] =
            [finished.stdout, finished.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { status: finished.status.code().unwrap(), output, errors }
    }

    /// The result of a command that must end with `status`, and give only progress on standard error.
    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Value {
        let finished = self.samestep(&format!("{arguments} --json"));
        let is_quiet = finished.errors.lines().all(|line| line.starts_with("seed "));
        assert!(finished.status == status && is_quiet, "{finished:?}");
        serde_json::from_str(&finished.output).unwrap()
    }

    /// The message of a command that must be refused as bad input.
    #[track_caller]
    fn refusal(&self, arguments: &str) -> String {
        let finished = self.samestep(arguments);
        assert_eq!((finished.status, &*finished.output), (2, ""), "{finished:?}");
        finished.errors
    }
}
