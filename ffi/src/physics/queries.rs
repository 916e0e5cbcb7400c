//! Ray casts, shape casts and overlaps. None of them changes a hash.

use std::mem::MaybeUninit;

use samestep_core::View;
use samestep_core::math::Transform;
use samestep_physics::{Collider, Hit, ShapeError};

use super::records::*;
use crate::arguments::output;
use crate::rts::require_readable;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::view::ss_view;

/// # Safety
/// The view must be still valid.
pub(super) unsafe fn ask<T>(
    view: ss_view,
    question: impl FnOnce(&View<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let checked = |view: &View<'_>| {
        super::require_physics(view)?;
        require_readable::<Transform>(view)?;
        require_readable::<Collider>(view)?;
        question(view)
    };
    // SAFETY: the caller's guarantee.
    unsafe { view.read(checked) }
}

/// Copies as many hits as there is room for, and counts them all.
///
/// # Safety
/// The view must be still valid.
unsafe fn list(
    view: ss_view,
    room: &mut [MaybeUninit<Hit>],
    query: impl FnOnce(&View<'_>, &mut Vec<Hit>) -> Result<(), ShapeError>,
) -> Outcome<usize> {
    let mut hits = Vec::new();
    // SAFETY: the caller's guarantee.
    unsafe { ask(view, |view| Ok(query(view, &mut hits)?)) }?;
    room.iter_mut().zip(&hits).for_each(|(place, &hit)| _ = place.write(hit));
    Ok(hits.len())
}

/// Finds the first collider along each of `count` rays. If several are equally near, the lowest
/// entity wins. A miss gives the default hit, whose entity is null.
///
/// For every query, a parallel system must declare that it looks up `sim.transform` and
/// `sim.physics.collider`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cast_rays(
    view: ss_view,
    rays: *const ss_physics_ray,
    count: usize,
    hits: *mut ss_physics_hit,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or `count` rays and room for as many
    // hits. Each hit is written before it is read as one.
    guard(|| unsafe {
        let (rays, hits) = (many(rays, count, "rays")?, room(hits, count, "hits")?);
        ask(view, |view| {
            hits.fill(MaybeUninit::new(Hit::default()));
            samestep_physics::cast_rays(view, rays, hits.assume_init_mut());
            Ok(())
        })
    })
}

/// The first hit on each collider along a ray, by distance and then entity. `count` gets how many
/// there are; if that is more than `capacity`, call again with enough room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cast_ray_all(
    view: ss_view,
    ray: *const ss_physics_ray,
    hits: *mut ss_physics_hit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or what the comment asks for.
    guard(|| unsafe {
        let (ray, room) = (one(ray, "ray")?, room(hits, capacity, "hits")?);
        output(count, "count", || {
            list(view, room, |view, hits| {
                samestep_physics::cast_ray_all(view, &ray, hits);
                Ok(())
            })
        })
    })
}

/// The first collider that a shape hits as it moves without rotating, or `SS_ABSENT`. A collider
/// that it touches at the start counts only if the shape moves further into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cast_shape(
    view: ss_view,
    cast: *const ss_physics_shape_cast,
    hit: *mut ss_physics_hit,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or a cast and room for a hit.
    guard(|| unsafe {
        let (cast, room) = (one(cast, "cast")?, room(hit, 1, "hit")?);
        let first = ask(view, |view| Ok(samestep_physics::cast_shape(view, &cast)?))?;
        room[0].write(first.ok_or_else(|| Error::new(SS_ABSENT, "the shape meets nothing"))?);
        Ok(())
    })
}

/// As `ss_view_cast_ray_all`, for a moving shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cast_shape_all(
    view: ss_view,
    cast: *const ss_physics_shape_cast,
    hits: *mut ss_physics_hit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or what the comment asks for.
    guard(|| unsafe {
        let (cast, room) = (one(cast, "cast")?, room(hits, capacity, "hits")?);
        output(count, "count", || {
            list(view, room, |view, hits| samestep_physics::cast_shape_all(view, &cast, hits))
        })
    })
}

/// The deepest point of each collider that touches a shape, by entity. The hits are given as by
/// `ss_view_cast_ray_all`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_overlap(
    view: ss_view,
    overlap: *const ss_physics_overlap,
    hits: *mut ss_physics_hit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or what the comment asks for.
    guard(|| unsafe {
        let (overlap, room) = (one(overlap, "overlap")?, room(hits, capacity, "hits")?);
        output(count, "count", || {
            list(view, room, |view, hits| samestep_physics::overlap(view, &overlap, hits))
        })
    })
}
