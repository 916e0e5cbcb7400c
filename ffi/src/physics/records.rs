//! The records that physics' functions take and give. Here they are opaque types.

use std::mem::MaybeUninit;

use bytemuck::Pod;
use samestep_physics::{
    CompoundPart, Hit, MassProperties, Overlap, Placement, Ray, Shape, ShapeCast,
};

use crate::arguments::{slice, slice_mut};
use crate::status::Outcome;

/// Defined in `samestep/physics.h`.
pub struct ss_physics_compound_part(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_hit(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_mass_properties(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_overlap(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_placement(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_ray(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_shape(());

/// Defined in `samestep/physics.h`.
pub struct ss_physics_shape_cast(());

/// A name for C, and the record with that struct's layout.
pub(super) trait Opaque {
    type Record: Pod;
}

macro_rules! opaque {
    ($($name:ty = $record:ty),+) => {$(
        impl Opaque for $name {
            type Record = $record;
        }
    )+};
}
opaque!(
    ss_physics_compound_part = CompoundPart,
    ss_physics_hit = Hit,
    ss_physics_mass_properties = MassProperties,
    ss_physics_overlap = Overlap,
    ss_physics_placement = Placement,
    ss_physics_ray = Ray,
    ss_physics_shape = Shape,
    ss_physics_shape_cast = ShapeCast
);

/// # Safety
/// `records` must be null, or point to `count` of them that outlive `'a`.
pub(super) unsafe fn many<'a, T: Opaque>(
    records: *const T,
    count: usize,
    name: &str,
) -> Outcome<&'a [T::Record]> {
    // SAFETY: the caller's guarantee; any bytes are a record.
    unsafe { slice(records.cast(), count, name) }
}

/// # Safety
/// `record` must be null or point to one.
pub(super) unsafe fn one<T: Opaque>(record: *const T, name: &str) -> Outcome<T::Record> {
    // SAFETY: the caller's guarantee.
    unsafe { many(record, 1, name) }.map(|records| records[0])
}

/// # Safety
/// `records` must be null, or have room for `capacity` that nothing else touches during `'a`.
pub(super) unsafe fn room<'a, T: Opaque>(
    records: *mut T,
    capacity: usize,
    name: &str,
) -> Outcome<&'a mut [MaybeUninit<T::Record>]> {
    // SAFETY: the caller's guarantee.
    unsafe { slice_mut(records.cast(), capacity, name) }
}
