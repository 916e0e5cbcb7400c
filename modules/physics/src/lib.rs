//! Optional physics in fixed point: shapes, queries, characters and rigid bodies.
#![deny(clippy::float_arithmetic)]

mod body;
mod events;
mod geometry;
mod joint;
mod queries;

use samestep_core::Builder;

pub use crate::body::{Body, BodyKind, Collider, STEP_SYSTEM};
pub use crate::events::{ContactBegan, ContactEnded, SensorEntered, SensorLeft};
pub use crate::geometry::*;
pub use crate::joint::{Joint, JointKind};
pub use crate::queries::*;

/// Adds physics to a game.
pub fn install(game: &mut Builder) {
    game.library_module(body::MODULE, 1);
    game.component::<Collider>();
    game.component::<Body>();
    game.component::<Joint>();
    events::install(game);
    geometry::install(game);
    queries::install(game);
}
