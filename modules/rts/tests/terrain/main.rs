//! Kinds of terrain, heights, movement classes as data, footprints, and sight over all of those.

mod buildings;
mod files;
#[path = "../support/ground.rs"]
mod ground;
mod sight;
mod surface;

use png::{BitDepth, ColorType};
use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{Builder, Player, Simulation};

use crate::ground::*;

const ONE: Player = Player(1);
const TWO: Player = Player(2);

/// `§` marks the place at which the scenario must be refused.
#[track_caller]
fn assert_refused(marked: &str, files: [&[u8]; 2], cause: &str) {
    let before = &marked[..marked.find('§').unwrap()];
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
    let error = Match::with(&marked.replace('§', ""), files, |_| {}).err().expect(marked);
    assert!(error.message().contains(cause), "{error}");
    assert_eq!((error.file(), (error.line(), error.column())), ("a.toml", place), "{error}");
}
