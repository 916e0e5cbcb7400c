//! Rewrites `expected/` with what this build computes.

use std::fs;
use std::path::Path;

use crate::matches::{MATCHES, Schedule};
use crate::{Outcome, expected, scripted};

pub(crate) fn rewrite() -> Outcome<String> {
    if cfg!(not(target_arch = "x86_64")) {
        return Err("the expected results are made on x86-64 only".into());
    }
    let mut files = Vec::new();
    let mut hashes = String::new();
    for game in &MATCHES {
        hashes += &expected::to_text(game.name, &game.play(Schedule::Serial)?);
        if game.snapshot.is_some() {
            files.push((format!("{}.snapshot", game.name), game.save_halfway()?));
        }
    }
    files.push(("hashes.txt".to_owned(), hashes.into_bytes()));
    files.push(("javascript.txt".to_owned(), scripted::to_text()?.into_bytes()));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("expected");
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::write(&path, bytes).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(format!("rewrote {}; give the reason in the commit", folder.display()))
}
