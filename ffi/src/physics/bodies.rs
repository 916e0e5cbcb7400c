//! Pushing bodies, joining them, and asking how they move.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::{Record, Tick, View};
use samestep_physics::{Body, Collider, Geometry, Joint, RangeError};

use super::queries::ask;
use super::records::*;
use crate::arguments::{output, required, slice, slice_mut};
use crate::math::{ss_transform, ss_vector};
use crate::rts::require_readable;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::tick::ss_tick;
use crate::types::ss_entity;
use crate::view::ss_view;

/// # Safety
/// `tick` must be null or the tick that C holds.
unsafe fn change(tick: *mut ss_tick, change: impl FnOnce(&mut Tick<'_>)) -> ss_status {
    guard(|| {
        // SAFETY: the caller's guarantee.
        let tick = unsafe { ss_tick::borrow(tick) }?;
        super::require_physics(tick).map(|()| change(tick))
    })
}

/// Applies an impulse at a body's centre of mass, in newton seconds. Like the other pushes, it
/// wakes the body, and does nothing to an entity that has no dynamic body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_apply_impulse(
    tick: *mut ss_tick,
    entity: ss_entity,
    impulse: ss_vector,
) -> ss_status {
    // SAFETY: C passes null or the tick that it holds.
    unsafe {
        change(tick, |tick| samestep_physics::apply_impulse(tick, entity.into(), impulse.into()))
    }
}

/// Applies an angular impulse, in newton metre seconds about the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_apply_angular_impulse(
    tick: *mut ss_tick,
    entity: ss_entity,
    impulse: ss_vector,
) -> ss_status {
    // SAFETY: C passes null or the tick that it holds.
    unsafe {
        change(tick, |tick| {
            samestep_physics::apply_angular_impulse(tick, entity.into(), impulse.into())
        })
    }
}

/// Applies an impulse at a point in world space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_apply_impulse_at(
    tick: *mut ss_tick,
    entity: ss_entity,
    impulse: ss_vector,
    point: ss_vector,
) -> ss_status {
    // SAFETY: C passes null or the tick that it holds.
    unsafe {
        change(tick, |tick| {
            samestep_physics::apply_impulse_at(tick, entity.into(), impulse.into(), point.into())
        })
    }
}

/// Adds to a body's `force` and `torque` a force that acts at a point in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_apply_force_at(
    tick: *mut ss_tick,
    entity: ss_entity,
    force: ss_vector,
    point: ss_vector,
) -> ss_status {
    // SAFETY: C passes null or the tick that it holds.
    unsafe {
        change(tick, |tick| {
            samestep_physics::apply_force_at(tick, entity.into(), force.into(), point.into())
        })
    }
}

/// Sets the velocities that take a body to `target` in one tick. A kinematic body that is moved
/// this way carries and pushes others. One that is moved by writing its transform does not.
/// The body keeps these velocities, so call this on every tick, even to hold it still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_move_body_to(
    tick: *mut ss_tick,
    entity: ss_entity,
    target: *const ss_physics_placement,
) -> ss_status {
    // SAFETY: C passes nulls, or the tick that it holds and a placement.
    guard(|| unsafe {
        let (tick, target) = (ss_tick::borrow(tick)?, one(target, "target")?);
        super::require_physics(tick)?;
        samestep_physics::move_to(tick, entity.into(), target);
        Ok(())
    })
}

/// Wakes a body, and everything that it rests on or is joined to. Changing the body wakes it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_wake(tick: *mut ss_tick, entity: ss_entity) -> ss_status {
    // SAFETY: C passes null or the tick that it holds.
    unsafe { change(tick, |tick| samestep_physics::wake(tick, entity.into())) }
}

/// The game's gravity, in metres per second squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_gravity(
    view: ss_view,
    gravity: Option<&mut MaybeUninit<ss_vector>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        super::require_physics(view).map(|()| samestep_physics::gravity(view).into())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(gravity, "gravity", || unsafe { view.read(find) }))
}

/// Where an entity's centre of mass is in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_center_of_mass(
    view: ss_view,
    entity: ss_entity,
    center: Option<&mut MaybeUninit<ss_vector>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(samestep_physics::center_of_mass(view, entity.into()).into());
    // SAFETY: C passes a view that is still valid.
    guard(|| output(center, "center", || unsafe { ask(view, find) }))
}

/// The velocity of the part of a body that is at `point`; zero if it is static. A parallel system
/// must also declare that it looks up `sim.physics.body`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_velocity_at(
    view: ss_view,
    entity: ss_entity,
    point: ss_vector,
    velocity: Option<&mut MaybeUninit<ss_vector>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        require_readable::<Body>(view)?;
        Ok(samestep_physics::velocity_at(view, entity.into(), point.into()).into())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(velocity, "velocity", || unsafe { ask(view, find) }))
}

/// Whether a body has come to rest, and costs almost nothing until something disturbs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_is_asleep(
    view: ss_view,
    entity: ss_entity,
    is_asleep: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        super::require_physics(view).map(|()| samestep_physics::is_asleep(view, entity.into()))
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(is_asleep, "is_asleep", || unsafe { view.read(find) }))
}

/// The colliders that touch this one, or that are inside this sensor, in ascending order. `count`
/// gets how many there are; if that is more than `capacity`, call again with enough room. A player's
/// view has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_touching(
    view: ss_view,
    entity: ss_entity,
    others: *mut ss_entity,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        super::require_physics(view)?;
        // SAFETY: C passes null or room for `capacity`.
        let room = unsafe { slice_mut(others.cast::<MaybeUninit<_>>(), capacity, "others") }?;
        let mut room = room.iter_mut();
        let copy = |&other: &_| _ = room.next().map(|place| place.write(ss_entity::from(other)));
        Ok(samestep_physics::touching(view, entity.into()).inspect(copy).count())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(count, "count", || unsafe { view.read(find) }))
}

fn wrong_size<T: Record>(size: usize) -> Error {
    Error::new(SS_WRONG_SIZE, format!("{} has {} bytes, not {size}", T::ID, size_of::<T>()))
}

/// # Safety
/// `record` must be null or point to `size` bytes.
pub(super) unsafe fn optional<T: Record>(record: *const c_void, size: usize) -> Outcome<Option<T>> {
    if record.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's guarantee.
    let bytes = unsafe { slice::<u8>(record.cast(), size, T::ID) }?;
    bytemuck::try_pod_read_unaligned(bytes).map(Some).map_err(|_| wrong_size::<T>(size))
}

pub(super) fn out_of_range(error: RangeError) -> Error {
    Error::new(SS_INVALID_ARGUMENT, error.to_string())
}

/// Makes a joint that holds `a` and `b` in their current poses. `kind` is an
/// `SS_PHYSICS_JOINT_KIND_`, and `anchor` and `axis` are in the world's axes. A distance joint goes
/// from `anchor` on `a` to the position of `b`. `joint` has room for `size` bytes of the type
/// `sim.physics.joint`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_joint_between(
    view: ss_view,
    kind: u8,
    a: ss_entity,
    b: ss_entity,
    anchor: ss_vector,
    axis: ss_vector,
    joint: *mut c_void,
    size: usize,
) -> ss_status {
    let make = |view: &View<'_>| {
        super::require_physics(view)?;
        require_readable::<samestep_core::math::Transform>(view)?;
        if size != size_of::<Joint>() {
            return Err(wrong_size::<Joint>(size));
        }
        // SAFETY: C passes null or room for `size` bytes.
        let room = unsafe { slice_mut(joint.cast::<MaybeUninit<Joint>>(), 1, "joint") }?;
        let (kind, ends) = (bytemuck::cast(kind), [a.into(), b.into()]);
        let made = Joint::between(view, kind, ends, anchor.into(), axis.into());
        samestep_physics::check_joint(&made).map_err(out_of_range)?;
        room[0].write(made);
        Ok(())
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| unsafe { view.read(make) })
}

/// Returns `SS_INVALID_ARGUMENT` for a body that physics would ignore or slow down. `collider` and
/// `body` are null, or point to values of the types `sim.physics.collider` and `sim.physics.body`,
/// with the given sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_check_body(
    view: ss_view,
    transform: Option<&ss_transform>,
    collider: *const c_void,
    collider_size: usize,
    body: *const c_void,
    body_size: usize,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or so many bytes.
    guard(|| unsafe {
        let at = (*required(transform, "transform")?).into();
        let collider = optional::<Collider>(collider, collider_size)?;
        let body = optional::<Body>(body, body_size)?;
        view.read(|view| {
            super::require_physics(view)?;
            samestep_physics::check_body(&Geometry::of(view), &at, collider.as_ref(), body.as_ref())
                .map_err(out_of_range)
        })
    })
}

/// The same for a joint: `size` bytes of the type `sim.physics.joint`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_joint_check(joint: *const c_void, size: usize) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let joint = required(unsafe { optional(joint, size) }?, "joint")?;
        samestep_physics::check_joint(&joint).map_err(out_of_range)
    })
}
