//! The Unreal plugin, checked as far as is possible without the engine.

mod build_rules;
mod engine;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use samestep_tests::{
    Compiler, Program, repository, run_to_success, scratch_folder, tool_is_installed,
};

const PLUGIN: &str = "unreal-plugin/Samestep";

/// An empty folder, which is removed unless its test fails.
struct Scratch(PathBuf);

impl Scratch {
    fn new(name: &str) -> Self {
        let path = scratch_folder().join(format!("unreal-{name}-{}", process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    /// Writes a file, and makes its folders.
    fn write(&self, path: &str, text: &str) -> PathBuf {
        let file = self.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        file
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

fn in_repository(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(repository());
    command
}

#[test]
fn the_engine_free_part_works_against_the_library() {
    let folders = ["Public", "Private"].map(|name| format!("-I{PLUGIN}/Source/Samestep/{name}"));
    Program::new(Compiler::Gxx, "tests/unreal/portable/main.cpp").flags(folders).build().run(&[]);
}

#[test]
fn each_rule_of_the_header_tool_catches_its_fault() {
    if tool_is_installed("python3") {
        run_to_success(in_repository("python3").arg("tests/unreal/header_tool/test_rules.py"));
    }
}
