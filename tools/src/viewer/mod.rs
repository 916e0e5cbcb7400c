//! Matches as pictures, and as web pages that play them.
//!
//! Everything is read from saved states by stable ID and field name, so a snapshot is shown without
//! its game, and a game's own types need no code here.

mod archive;
mod canvas;
mod desync;
mod differences;
mod feeds;
mod fields;
mod fog;
mod framing;
mod layers;
mod lives;
mod numbers;
mod page;
mod picture;
mod reel;
mod routes;
mod scene;
mod series;
mod shots;
mod sight;
mod source;
mod strokes;
mod terrain;
mod terrain_changes;
mod tracks;
mod triggers;

pub(crate) use self::desync::{Desync, is_unresolved};
pub(crate) use self::framing::{Camera, Framing};
pub(crate) use self::page::{Page, is_demo_page};
pub(crate) use self::picture::{MAX_PICTURE_SIDE, Picture};
pub(crate) use self::reel::Reel;
pub(crate) use self::routes::EntityChoice;
pub(crate) use self::scene::Bounds;
pub(crate) use self::source::{Playback, Source, needs_its_game, resume};
