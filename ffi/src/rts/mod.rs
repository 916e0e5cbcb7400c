//! The real-time strategy modules. Their components, commands and events use the same C functions
//! as any others.

mod combat;
mod map;
mod orders;
mod paths;
mod terrain;
mod triggers;
mod units;
mod vision;

use samestep_rts::Modules;

pub use self::{
    combat::*, map::*, orders::*, paths::*, terrain::*, triggers::*, units::*, vision::*,
};
use crate::builder::{declare, ss_builder};
use crate::status::ss_status::*;
use crate::status::{Error, ss_status};

/// Crowds that avoid each other and walls.
pub const SS_RTS_MOVEMENT: u32 = 1;
/// Move, attack, patrol and the rest. It brings `SS_RTS_MOVEMENT`.
pub const SS_RTS_ORDERS: u32 = 2;
/// Fog of war.
pub const SS_RTS_VISION: u32 = 4;
/// Health and weapons.
pub const SS_RTS_COMBAT: u32 = 8;
/// Upgrades and effects.
pub const SS_RTS_MODIFIERS: u32 = 16;
/// All five.
pub const SS_RTS_ALL: u32 = 31;

/// Adds the modules for maps and unit types, and those whose `SS_RTS_` bits are in `modules`. A
/// later call with another set is an error.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_install_rts(
    builder: Option<&mut ss_builder>,
    modules: u32,
) -> ss_status {
    declare(builder, |game| {
        let unknown = || Error::new(SS_INVALID_ARGUMENT, "`modules` has an unknown bit");
        samestep_rts::install_only(game, Modules::from_bits(modules).ok_or_else(unknown)?);
        Ok(())
    })
}

fn not_installed() -> Error {
    Error::new(SS_UNREGISTERED, "this game has not installed the strategy modules")
}
