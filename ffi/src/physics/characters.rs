//! Moving characters at once. Walking needs only their component.

use std::ffi::c_void;

use samestep_physics::{Character, Collider, Geometry};

use super::bodies::{optional, out_of_range};
use super::records::*;
use crate::arguments::required;
use crate::math::{ss_transform, ss_vector};
use crate::status::{guard, ss_status};
use crate::tick::ss_tick;
use crate::types::ss_entity;
use crate::view::ss_view;

/// Moves a character at once, sliding along whatever is in its way, as for a dash or a ladder. `hit`
/// gets the first thing that it meets, or a hit whose entity is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_move_character(
    tick: *mut ss_tick,
    entity: ss_entity,
    motion: ss_vector,
    hit: *mut ss_physics_hit,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes nulls, or the tick that it holds and room for a hit.
        let (tick, room) = unsafe { (ss_tick::borrow(tick)?, room(hit, 1, "hit")?) };
        super::require_physics(tick)?;
        let met = samestep_physics::move_character(tick, entity.into(), motion.into());
        room[0].write(met.map_err(out_of_range)?.unwrap_or_default());
        Ok(())
    })
}

/// Returns `SS_INVALID_ARGUMENT` for a character that the controller would ignore. `collider` and
/// `character` point to values of the types `sim.physics.collider` and `sim.physics.character`,
/// with the given sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_check_character(
    view: ss_view,
    transform: Option<&ss_transform>,
    collider: *const c_void,
    collider_size: usize,
    character: *const c_void,
    character_size: usize,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or so many bytes.
    guard(|| unsafe {
        let at = (*required(transform, "transform")?).into();
        let collider = required(optional::<Collider>(collider, collider_size)?, "collider")?;
        let character = required(optional::<Character>(character, character_size)?, "character")?;
        view.read(|view| {
            super::require_physics(view)?;
            samestep_physics::check_character(&Geometry::of(view), &at, &collider, &character)
                .map_err(out_of_range)
        })
    })
}
