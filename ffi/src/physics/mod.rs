//! The physics module. Its components and events use the same C functions as any others.

mod bodies;
mod characters;
mod level;
mod queries;
mod records;

use samestep_core::{RawType, View};
use samestep_physics::{LevelShape, ShapeError};

pub use self::{bodies::*, characters::*, level::*, queries::*, records::*};
use crate::builder::{declare, ss_builder};
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, ss_status};

/// Adds physics: shapes, queries, characters and rigid bodies. Its structs are in
/// `samestep/physics.h`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_install_physics(builder: Option<&mut ss_builder>) -> ss_status {
    declare(builder, |game| {
        samestep_physics::install(game);
        Ok(())
    })
}

fn require_physics(view: &View<'_>) -> Outcome {
    let absent = |_| Error::new(SS_UNREGISTERED, "this game has not installed physics");
    view.setup_part_bytes(RawType::of::<LevelShape>()).map(drop).map_err(absent)
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        Self::new(SS_INVALID_ARGUMENT, error.to_string())
    }
}
