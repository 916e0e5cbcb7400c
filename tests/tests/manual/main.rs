//! The manual cannot drift: its samples compile, its commands exist and its links lead somewhere.
//!
//! `docs/contributing.md` says how to mark a code block, and `Rule` what is then done with it.

mod commands;
mod links;
mod page;
mod samples;
mod tutorials;

use std::fs;
use std::path::PathBuf;

use samestep_tests::{runtime_archive, scratch_folder};

/// An empty folder, which the next run of its test clears.
fn empty_folder(name: &str) -> PathBuf {
    let folder = scratch_folder().join("manual").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A product of the workspace's build, such as the `samestep` program.
fn built(name: &str) -> PathBuf {
    runtime_archive().with_file_name(name)
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Asserts that there is one fault for each of these lines of [`page::Page::planted`].
#[track_caller]
fn assert_faults_on(lines: &[usize], faults: &[String]) {
    let places: Vec<_> = faults.iter().map(|fault| fault.split(": ").next().unwrap()).collect();
    let expected: Vec<_> = lines.iter().map(|line| format!("docs/planted.md:{line}")).collect();
    assert_eq!(places, expected, "{faults:#?}");
}
