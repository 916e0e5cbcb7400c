//! Spawning units, and giving them orders and modifiers.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::{AccessError, Entity, Kind, Player, RawType, Record, Ref, Subject, Tick, View};
use samestep_rts::{Destination, MapCell, Modifier, Order, UnitType};

use super::not_installed;
use crate::arguments::{optional_output, output, slice, slice_mut};
use crate::math::ss_vector2;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::tick::{has_seat_or_is_nobody, ss_tick};
use crate::types::{ss_entity, ss_subject};
use crate::view::ss_view;

pub(super) fn require_modules(view: &View<'_>) -> Outcome {
    view.setup_part_bytes(RawType::of::<MapCell>()).map(drop).map_err(|_| not_installed())
}

/// # Safety
/// `tick` must be null or the tick that C holds.
pub(super) unsafe fn strategy_tick<'a>(tick: *mut ss_tick) -> Outcome<&'a mut Tick<'a>> {
    // SAFETY: the caller's guarantee.
    let tick = unsafe { ss_tick::borrow(tick) }?;
    require_modules(tick).map(|()| tick)
}

fn spawnable(tick: &Tick<'_>, owner: u8, unit_type: u64) -> Outcome<(Player, Ref<UnitType>)> {
    let unit_type: Ref<UnitType> = bytemuck::cast(Key(unit_type));
    has_seat_or_is_nobody(tick, owner)?;
    let unknown = || Error::new(SS_ABSENT, "the table `units` has no such row");
    tick.content(unit_type).map(|_| (Player(owner), unit_type)).ok_or_else(unknown)
}

/// Spawns a unit at `at`, or at the nearest point clear of walls. `unit_type` is the `ss_key` of a
/// row of the table `units`. Gives `SS_ABSENT` if there is no such row, or no room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_spawn_unit(
    tick: *mut ss_tick,
    owner: u8,
    unit_type: u64,
    at: ss_vector2,
    unit: Option<&mut MaybeUninit<ss_entity>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { strategy_tick(tick) }?;
        let (owner, unit_type) = spawnable(tick, owner, unit_type)?;
        output(unit, "unit", || match samestep_rts::spawn_unit(tick, owner, unit_type, at.into()) {
            Entity::NULL => Err(Error::new(SS_ABSENT, "there is no room for the unit")),
            spawned => Ok(spawned.into()),
        })
    })
}

/// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
/// `units` has room for `count` and gets them; `spawned` gets how many fitted. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_spawn_units(
    tick: *mut ss_tick,
    owner: u8,
    unit_type: u64,
    at: ss_vector2,
    count: u32,
    units: *mut ss_entity,
    spawned: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    guard(|| {
        let room = if units.is_null() { 0 } else { count as usize };
        // SAFETY: C passes null, or the tick that it holds and room for `count` entities.
        let (tick, units) = unsafe {
            (strategy_tick(tick)?, slice_mut(units.cast::<MaybeUninit<Entity>>(), room, "units")?)
        };
        let (owner, unit_type) = spawnable(tick, owner, unit_type)?;
        let new = samestep_rts::spawn_units(tick, owner, unit_type, at.into(), count);
        optional_output(spawned, new.len() as u32);
        units.iter_mut().zip(new).for_each(|(place, unit)| *place = MaybeUninit::new(unit));
        Ok(())
    })
}

/// Gives `units` an order, as the command `rts.order` does. `order` points to `size` bytes of that
/// type. Each unit that refuses it gets an `rts.order_refused` event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_give_order(
    tick: *mut ss_tick,
    units: *const ss_entity,
    count: usize,
    order: *const c_void,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, `count` entities and `size` bytes. They may
    // lie in the world, so they are copied before it changes.
    guard(|| unsafe {
        let units = slice::<Entity>(units.cast(), count, "units")?.to_vec();
        let bytes = slice(order.cast(), size, "order")?;
        let tick = strategy_tick(tick)?;
        let order = module_value::<Order>(tick, Kind::Command, bytes)?;
        samestep_rts::give_order(tick, &units, order);
        Ok(())
    })
}

/// A valid value of a type that belongs to one of the optional modules.
pub(super) fn module_value<T: Record>(view: &View<'_>, kind: Kind, bytes: &[u8]) -> Outcome<T> {
    let checked = view.check_type(kind, RawType { key: T::KEY, size: bytes.len() });
    if checked == Err(AccessError::Unregistered) {
        let cause = format!("{}: this game has not installed its module", T::ID);
        return Err(Error::new(ss_status::SS_UNREGISTERED, cause));
    }
    checked?;
    if !view.accepts(kind, T::KEY, bytes) {
        return Err(Error::new(SS_INVALID_ARGUMENT, format!("{}: an enum is out of range", T::ID)));
    }
    Ok(bytemuck::pod_read_unaligned(bytes))
}

/// Puts a modifier on a unit, or on all of a player's or the world's units, present and future.
/// `modifier` points to `size` bytes of the type `rts.modifier`. Returns `SS_ABSENT` for an entity
/// that is not a unit, and `SS_UNKNOWN_PLAYER` for a player without a seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_add_modifier(
    tick: *mut ss_tick,
    subject: ss_subject,
    modifier: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null, or the tick that it holds and `size` bytes.
        let (tick, bytes) =
            unsafe { (strategy_tick(tick)?, slice(modifier.cast(), size, "modifier")?) };
        let modifier = module_value::<Modifier>(tick, Kind::List, bytes)?;
        let subject = subject.read()?;
        match (samestep_rts::try_add_modifier(tick, subject, modifier), subject) {
            (true, _) => Ok(()),
            (false, Subject::Player(_)) => Err(AccessError::UnknownPlayer.into()),
            (false, _) => Err(Error::new(SS_ABSENT, "this entity is no unit")),
        }
    })
}

/// Takes every modifier of `source` off a unit, a player or the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_remove_modifiers(
    tick: *mut ss_tick,
    subject: ss_subject,
    source: u64,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { strategy_tick(tick) }?;
        samestep_rts::remove_modifiers(tick, subject.read()?, source);
        Ok(())
    })
}

/// The module's own type is private, and `Destination` only shares its ID.
fn require_journeys(view: &View<'_>) -> Outcome {
    let journey = view.component_schema(Destination::KEY);
    match journey.map(|journey| view.get_bytes(journey, Entity::NULL)) {
        Some(Err(AccessError::Undeclared)) => Err(super::paths::undeclared(Destination::ID)),
        _ => Ok(()),
    }
}

/// The place that a unit is on its way to; `SS_ABSENT` if it has none. A parallel system
/// must have an `SS_ACCESS_LOOKUP` term for a type with the ID `rts.journey`, which needs no fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_destination(
    view: ss_view,
    unit: ss_entity,
    place: Option<&mut MaybeUninit<ss_vector2>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        require_modules(view)?;
        require_journeys(view)?;
        Ok(samestep_rts::destination(view, unit.into()).ok_or(AccessError::Absent)?.into())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(place, "place", || unsafe { view.read(find) }))
}
