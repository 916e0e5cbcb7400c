//! TypeScript, whose types are stripped, and JavaScript, whose imports are found.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use samestep_javascript::bundle;

use crate::choices::Choices;
use crate::{assert_printable, edits, in_mode};

const TYPESCRIPT: u8 = 0;
const JAVASCRIPT: u8 = 1;
const EDITED: u8 = 2;

const TYPES: &str = include_str!("../seeds/typescript.txt");
const WAVES: &str = include_str!("../../../examples/mission/waves.ts");

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| edits::words([TYPES]));

/// Scripts are read from files, so each input is written beside one that it can import.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("typescript-{}", std::process::id());
    let folder = std::env::current_exe().unwrap().with_file_name(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("waves.ts"), "export function fight() {}").unwrap();
    folder
});

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![in_mode(EDITED, [5, 0, 1]), in_mode(TYPESCRIPT, WAVES)];
    assert!(is_read("a.ts", TYPES.as_bytes()));
    seeds.push(in_mode(JAVASCRIPT, include_str!("../../golden/scenarios/runaways.js")));
    seeds.extend(TYPES.split("\n\n").map(|part| in_mode(TYPESCRIPT, part)));
    seeds
}

pub fn run(bytes: &[u8]) {
    let mut choices = Choices(bytes);
    match choices.byte() % 3 {
        TYPESCRIPT => is_read("a.ts", choices.0),
        JAVASCRIPT => is_read("a.js", choices.0),
        _ => {
            let part = TYPES.split("\n\n").cycle().nth(choices.byte().into()).unwrap_or_default();
            is_read("a.ts", edits::apply(part, &WORDS, choices).as_bytes())
        }
    };
}

fn is_read(name: &str, text: &[u8]) -> bool {
    let path = FOLDER.join(name);
    fs::write(&path, text).unwrap();
    bundle(&path, &mut Vec::new()).inspect_err(|error| assert_printable(error)).is_ok()
}
