//! Finding entities by where they are.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::math::Fixed;
use samestep_core::{AccessError, Area, Neighbor, View};

use crate::arguments::{output, slice_mut};
use crate::math::ss_vector2;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::ss_entity;
use crate::view::ss_view;

/// An entity that a spatial query found. Such queries need `ss_builder_spatial_index`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ss_neighbor {
    /// Which one.
    pub entity: ss_entity,
    /// Where it stood when the tick began, or where it was put if it is newer than that.
    pub position: ss_vector2,
}

fn no_index() -> Error {
    Error::new(ss_status::SS_UNREGISTERED, "spatial queries need the builder's spatial_index")
}

/// # Safety
/// The view must be still valid, and `found` null or with room for `capacity`.
unsafe fn find(
    view: ss_view,
    area: Area,
    found: *mut ss_neighbor,
    capacity: usize,
) -> Outcome<usize> {
    // SAFETY: the caller's guarantee; the two structs have one layout.
    unsafe {
        let found = slice_mut(found.cast::<Neighbor>(), capacity, "found")?;
        view.read(|view| view.find_into(area, found).map_err(|_| no_index()))
    }
}

/// Finds the live entities in a circle, in ascending order. `count` gets how many there are; if that
/// is more than `capacity`, call again with enough room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_find_in_circle(
    view: ss_view,
    center: ss_vector2,
    radius: i64,
    found: *mut ss_neighbor,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    let area = Area::Circle(center.into(), Fixed::from_raw(radius));
    // SAFETY: C passes a view that is still valid, and null or room for `capacity`.
    guard(|| output(count, "count", || unsafe { find(view, area, found, capacity) }))
}

/// Like `ss_view_find_in_circle`, for a box with its edges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_find_in_box(
    view: ss_view,
    low: ss_vector2,
    high: ss_vector2,
    found: *mut ss_neighbor,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes a view that is still valid, and null or room for `capacity`.
        output(count, "count", || unsafe {
            find(view, Area::Box(low.into(), high.into()), found, capacity)
        })
    })
}

/// The nearest entity within `radius` that `accept`, if not null, accepts. If several are equally
/// near, the lowest entity wins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_nearest(
    view: ss_view,
    center: ss_vector2,
    radius: i64,
    accept: Option<unsafe extern "C" fn(user: *mut c_void, neighbor: *const ss_neighbor) -> bool>,
    user: *mut c_void,
    nearest: Option<&mut MaybeUninit<ss_neighbor>>,
) -> ss_status {
    let accepts = |found: &Neighbor| {
        // SAFETY: C gave this callback for `user`.
        accept.is_none_or(|accept| unsafe { accept(user, bytemuck::cast_ref(found)) })
    };
    let search = |view: &View<'_>| {
        view.has_spatial_index().then_some(()).ok_or_else(no_index)?;
        let found = view.nearest(center.into(), Fixed::from_raw(radius), accepts);
        Ok(bytemuck::cast(found.ok_or(AccessError::Absent)?))
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(nearest, "nearest", || unsafe { view.read(search) }))
}
