//! Questions about the ground. None of them changes a hash.

use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::math::Fixed;
use samestep_core::{AccessError, Entity, RawType, Record, View};
use samestep_rts::Obstacle;

use crate::arguments::{optional_output, output, slice_mut};
use crate::math::ss_vector2;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::ss_entity;
use crate::view::ss_view;

/// Refuses a view that cannot read the component `T`, which a query is about to.
pub(crate) fn require_readable<T: Record>(view: &View<'_>) -> Outcome {
    match view.get_bytes(RawType::of::<T>(), Entity::NULL) {
        Err(AccessError::Undeclared) => Err(undeclared(T::ID)),
        Err(AccessError::Unregistered) => Err(super::not_installed()),
        _ => Ok(()),
    }
}

pub(crate) fn undeclared(id: &str) -> Error {
    let cause = format!("to ask this, a parallel system must declare that it looks up `{id}`");
    Error::new(SS_UNDECLARED, cause)
}

/// # Safety
/// The view must be still valid.
unsafe fn ask<T>(view: ss_view, question: impl FnOnce(&View<'_>) -> Outcome<T>) -> Outcome<T> {
    // SAFETY: the caller's guarantee.
    unsafe { view.read(|view| require_readable::<Obstacle>(view).and_then(|()| question(view))) }
}

/// Whether someone on the ground at `from` has a clear line of sight to `to`. The line is blocked
/// by ground above eye level, and by terrain or a building that blocks sight, unless either point
/// is inside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_line_of_sight(
    view: ss_view,
    from: ss_vector2,
    to: ss_vector2,
    is_clear: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(samestep_rts::line_of_sight(view, from.into(), to.into()));
    // SAFETY: C passes a view that is still valid.
    guard(|| output(is_clear, "is_clear", || unsafe { view.read(find) }))
}

/// The shortest path for a unit of `radius`, smoothed to straight lines. It starts at `from`, or at
/// the nearest point at which the unit fits. It ends at `to`, or at the nearest point that the unit
/// can reach. `count` gets how many points it has; if that is more than `capacity`, call again with
/// enough room. `is_complete`, if not null, gets whether it ends at `to`. Returns `SS_ABSENT` if no
/// ground is wide enough.
///
/// A player's view goes round only the obstacles that the player sees or remembers. A parallel
/// system must declare that it looks up `rts.obstacle`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_find_path(
    view: ss_view,
    radius: i64,
    from: ss_vector2,
    to: ss_vector2,
    points: *mut ss_vector2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    is_complete: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        // SAFETY: C passes null or room for `capacity`.
        let room =
            unsafe { slice_mut(points.cast::<MaybeUninit<ss_vector2>>(), capacity, "points") }?;
        let (radius, mut found) = (Fixed::from_raw(radius), Vec::new());
        let reaches = samestep_rts::find_path(view, radius, from.into(), to.into(), &mut found);
        if found.is_empty() {
            return Err(too_narrow());
        }
        optional_output(is_complete, reaches);
        room.iter_mut().zip(&found).for_each(|(place, &at)| *place = MaybeUninit::new(at.into()));
        Ok(found.len())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(count, "count", || unsafe { ask(view, find) }))
}

/// The route of a unit, from where it is to its destination, as far as its team knows a way.
/// `count` gets how many points it has, which is 0 without a destination; if that is more than
/// `capacity`, call again with enough room. A player's view knows only its own units' routes. A
/// parallel system cannot ask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_route(
    view: ss_view,
    unit: ss_entity,
    points: *mut ss_vector2,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        let way = view.component_schema(Key::of("rts.way"));
        if way.is_some_and(|it| view.get_bytes(it, Entity::NULL) == Err(AccessError::Undeclared)) {
            return Err(Error::new(SS_UNDECLARED, "a parallel system cannot ask for a route"));
        }
        // SAFETY: C passes null or room for `capacity`.
        let room =
            unsafe { slice_mut(points.cast::<MaybeUninit<ss_vector2>>(), capacity, "points") }?;
        let mut found = Vec::new();
        samestep_rts::route(view, unit.into(), &mut found);
        room.iter_mut().zip(&found).for_each(|(place, &at)| *place = MaybeUninit::new(at.into()));
        Ok(found.len())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(count, "count", || unsafe { ask(view, find) }))
}

fn too_narrow() -> Error {
    Error::new(SS_ABSENT, "no ground is wide enough for that radius")
}

/// `point` if a unit of `radius` is clear of walls and obstacles there, or else the nearest such
/// point on the grid of cells. Otherwise as `ss_view_find_path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_nearest_free(
    view: ss_view,
    radius: i64,
    point: ss_vector2,
    nearest: Option<&mut MaybeUninit<ss_vector2>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        let found = samestep_rts::nearest_free(view, Fixed::from_raw(radius), point.into());
        found.map(ss_vector2::from).ok_or_else(too_narrow)
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(nearest, "nearest", || unsafe { ask(view, find) }))
}

/// Whether a building could stand on `width` by `height` cells from column `x` of row `y`: all are
/// walkable and none is under an obstacle. Otherwise as `ss_view_find_path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_is_free(
    view: ss_view,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    is_free: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(samestep_rts::is_free(view, Obstacle { x, y, width, height }));
    // SAFETY: C passes a view that is still valid.
    guard(|| output(is_free, "is_free", || unsafe { ask(view, find) }))
}
