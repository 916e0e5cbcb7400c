//! Kinds of terrain and heights: reading them, and changing them during play.

use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::math::Fixed;
use samestep_core::{Ref, Tick, View};
use samestep_rts::{MapArea, MapSize, MovementClass, TerrainKind};

use super::units::{require_modules, strategy_tick};
use crate::arguments::output;
use crate::math::ss_vector2;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::tick::ss_tick;
use crate::view::ss_view;

/// The `ss_key` of the row of the table `rts.terrain` that covers the cell in column `x` of row `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_terrain_kind(
    view: ss_view,
    x: i32,
    y: i32,
    kind: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(samestep_rts::terrain_kind(view, x, y).key().0);
    // SAFETY: C passes a view that is still valid.
    guard(|| output(kind, "kind", || unsafe { view.read(find) }))
}

/// The height of the ground at a point, in metres. It is interpolated between the cells' centres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_ground_height(
    view: ss_view,
    point: ss_vector2,
    height: Option<&mut MaybeUninit<i64>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(samestep_rts::ground_height(view, point.into()).raw());
    // SAFETY: C passes a view that is still valid.
    guard(|| output(height, "height", || unsafe { view.read(find) }))
}

/// The factor that the terrain and the slope at a point apply to a unit's speed; 0 where it cannot
/// stand. `movement` is the `ss_key` of a row of the table `rts.movement`, or 0 for a unit without
/// a class. Gives `SS_ABSENT` if there is no such row. Obstacles do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_speed_factor(
    view: ss_view,
    movement: u64,
    point: ss_vector2,
    factor: Option<&mut MaybeUninit<i64>>,
) -> ss_status {
    let class: Ref<MovementClass> = bytemuck::cast(Key(movement));
    let find = |view: &View<'_>| {
        require_modules(view)?;
        if class != Ref::NONE && view.content(class).is_none() {
            return Err(Error::new(SS_ABSENT, "the table `rts.movement` has no such row"));
        }
        Ok(samestep_rts::speed_factor(view, class, point.into()).raw())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(factor, "factor", || unsafe { view.read(find) }))
}

fn has_changed(tick: &Tick<'_>, has_changed: bool) -> Outcome {
    let cause = match tick.setup().part::<MapSize>() {
        [] => "the match has no map",
        _ => "no cell of that area is on the map",
    };
    if has_changed { Ok(()) } else { Err(Error::new(SS_ABSENT, cause)) }
}

/// Covers `width` by `height` cells from column `x` of row `y` with another kind of terrain, which
/// is the `ss_key` of a row of the table `rts.terrain`. Gives `SS_ABSENT` if there is no such row,
/// or none of the cells is on a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_set_terrain(
    tick: *mut ss_tick,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    kind: u64,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { strategy_tick(tick) }?;
        let kind: Ref<TerrainKind> = bytemuck::cast(Key(kind));
        let is_set = samestep_rts::set_terrain(tick, MapArea { x, y, width, height }, kind);
        if !is_set && tick.content(kind).is_none() {
            return Err(Error::new(SS_ABSENT, "the table `rts.terrain` has no such row"));
        }
        has_changed(tick, is_set)
    })
}

/// Flattens the same kind of area as `ss_tick_set_terrain` to a height of `metres`, from -4,096 to
/// 4,096. Otherwise it behaves like that function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_set_ground_height(
    tick: *mut ss_tick,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    metres: i64,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let (tick, metres) = (unsafe { strategy_tick(tick) }?, Fixed::from_raw(metres));
        if metres.abs() > samestep_rts::MAX_GROUND_HEIGHT {
            return Err(Error::invalid("from -4,096 to 4,096", "`metres`"));
        }
        let is_set = samestep_rts::set_ground_height(tick, MapArea { x, y, width, height }, metres);
        has_changed(tick, is_set)
    })
}
