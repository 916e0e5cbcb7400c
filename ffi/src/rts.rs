//! The real-time strategy modules. Their components, commands and events cross as any others do.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::{AccessError, Entity, Kind, Player, RawType, Record, Ref, Tick, View};
use samestep_rts::{Map, MapCell, MapSize, Modifier, Modules, Order, Terrain, UnitType};

use crate::arguments::{optional_output, output, required, slice, slice_mut};
use crate::builder::{declare, ss_builder};
use crate::math::ss_vector2;
use crate::setup::ss_setup;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::tick::ss_tick;
use crate::types::{ss_entity, ss_subject};
use crate::view::ss_view;

/// Open ground.
pub const SS_TERRAIN_GROUND: u8 = 0;
/// Walkable at the same speed as ground.
pub const SS_TERRAIN_SWAMP: u8 = 1;
/// Blocks walking but not sight.
pub const SS_TERRAIN_WATER: u8 = 2;
/// Blocks walking and sight.
pub const SS_TERRAIN_TREES: u8 = 3;
/// Blocks walking and sight. Everything outside the map is wall.
pub const SS_TERRAIN_WALL: u8 = 4;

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

/// Adds the modules for maps and unit types, and those whose `SS_RTS_` bits are in `modules`. Only
/// the first call counts.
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

/// Makes the bytes of a Moving AI `.map` file the map of a match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_map(
    setup: Option<&mut ss_setup>,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let map = Map::parse(unsafe { slice::<u8>(bytes.cast(), size, "bytes") }?);
        let map = map.map_err(|error| Error::new(SS_INVALID_CONFIG, format!("map: {error}")))?;
        map.add_to(&mut required(setup, "setup")?.0);
        Ok(())
    })
}

fn require_modules(view: &View<'_>) -> Outcome {
    let cause = "this game has not installed the strategy modules";
    let cells = view.setup_part_bytes(RawType::of::<MapCell>());
    cells.map(drop).map_err(|_| Error::new(SS_UNREGISTERED, cause))
}

/// # Safety
/// `tick` must be null or the tick that C holds.
unsafe fn strategy_tick<'a>(tick: *mut ss_tick) -> Outcome<&'a mut Tick<'a>> {
    // SAFETY: the caller's guarantee.
    let tick = unsafe { ss_tick::borrow(tick) }?;
    require_modules(tick).map(|()| tick)
}

fn spawnable(tick: &Tick<'_>, owner: u8, unit_type: u64) -> Outcome<(Player, Ref<UnitType>)> {
    let unit_type: Ref<UnitType> = bytemuck::cast(Key(unit_type));
    if usize::from(owner) > tick.players().len() {
        return Err(AccessError::UnknownPlayer.into());
    }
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
/// type.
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
fn module_value<T: Record>(view: &View<'_>, kind: Kind, bytes: &[u8]) -> Outcome<T> {
    view.check_type(kind, RawType { key: T::KEY, size: bytes.len() })?;
    if !view.accepts(kind, T::KEY, bytes) {
        return Err(Error::new(SS_INVALID_ARGUMENT, format!("{}: an enum is out of range", T::ID)));
    }
    Ok(bytemuck::pod_read_unaligned(bytes))
}

/// Puts a modifier on a unit, or on all of a player's units, present and future. `modifier` points
/// to `size` bytes of the type `rts.modifier`.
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
        samestep_rts::add_modifier(tick, subject.read()?, modifier);
        Ok(())
    })
}

/// Takes every modifier of `source` off a unit or a player.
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

/// The place that a unit is on its way to; `SS_ABSENT` if it has none. A parallel system
/// must declare that it looks up `rts.journey`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_destination(
    view: ss_view,
    unit: ss_entity,
    place: Option<&mut MaybeUninit<ss_vector2>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        require_modules(view)?;
        Ok(samestep_rts::destination(view, unit.into()).ok_or(AccessError::Absent)?.into())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(place, "place", || unsafe { view.read(find) }))
}

/// The size of a map, in cells of one metre.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_map_size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// The size of the match's map; `SS_ABSENT` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_map_size(
    view: ss_view,
    size: Option<&mut MaybeUninit<ss_map_size>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        let &MapSize { width, height } = view.setup().part().first().ok_or(AccessError::Absent)?;
        Ok(ss_map_size { width, height })
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(size, "size", || unsafe { view.read(find) }))
}

/// What covers the cell in column `x` of row `y`: an `SS_TERRAIN_` constant. Without a map, all is
/// ground. Obstacles do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_terrain(
    view: ss_view,
    x: i32,
    y: i32,
    terrain: Option<&mut MaybeUninit<u8>>,
) -> ss_status {
    let (x, y) = (x as u32, y as u32);
    let find = |view: &View<'_>| {
        Ok(bytemuck::cast(match *view.setup().part() {
            [] => Terrain::GROUND,
            [MapSize { width, height }] if x < width && y < height => {
                view.setup().part::<MapCell>()[(y * width + x) as usize].terrain
            }
            _ => Terrain::WALL,
        }))
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(terrain, "terrain", || unsafe { view.read(find) }))
}
