//! The physics module.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Record, Reflect};
use samestep_ffi::*;
use samestep_physics::{
    Body, Character, Collider, CompoundPart, Hit, Joint, Overlap, Placement, Ray, Shape, ShapeCast,
};

use super::Driver;
use super::calls::{Call, calls};

pub(super) const LEVEL: &[Call] = calls! {
    ss_builder_install_physics(it) ss_level_new(it, made) ss_level_store(it, it)
    ss_level_add_hull(it, tetrahedron, length, hit) ss_level_add_compound(it, parts, length, hit)
    ss_level_add_mesh(it, tetrahedron, length, triangles, length, hit)
    ss_level_add_height_field(it, heights, length, n, point, hit) ss_joint_check(joint, length)
};

pub(super) const QUERIES: &[Call] = calls! {
    ss_view_cast_rays(view, ray, length, hit) ss_view_cast_ray_all(view, ray, hits, length, out)
    ss_view_cast_shape(view, cast, hit) ss_view_cast_shape_all(view, cast, hits, length, out)
    ss_view_overlap(view, overlap, hits, length, out) ss_view_gravity(view, out)
    ss_view_center_of_mass(view, entity, out) ss_view_velocity_at(view, entity, reals, out)
    ss_view_is_asleep(view, entity, out) ss_view_touching(view, entity, room, length, out)
    ss_view_joint_between(view, n, entity, entity, reals, reals, joint, length)
    ss_view_check_body(view, standing, collider, length, body, length)
    ss_view_check_character(view, standing, collider, length, character, length)
    ss_view_named_shape(view, text, hit) ss_view_shape_mass(view, shape, hit)
};

pub(super) const PUSHES: &[Call] = calls! {
    ss_tick_apply_impulse(tick, entity, reals) ss_tick_apply_angular_impulse(tick, entity, reals)
    ss_tick_apply_impulse_at(tick, entity, reals, reals) ss_tick_wake(tick, entity)
    ss_tick_apply_force_at(tick, entity, reals, reals) ss_tick_move_body_to(tick, entity, placement)
    ss_tick_move_character(tick, entity, reals, hit)
};

impl Driver {
    /// An array of one record, with a few of its words changed.
    fn disturbed<T: Reflect, C>(&self, mut record: T) -> *mut C {
        let words = bytemuck::cast_slice_mut::<T, i64>(std::slice::from_mut(&mut record));
        for _ in 0..self.byte() % 4 {
            words[usize::from(self.byte()) % words.len()] = self.fixed();
        }
        self.array(&[record]).cast()
    }

    /// The same, to be passed with its size.
    fn measured<T: Reflect>(&self, record: T) -> *mut c_void {
        let record = self.disturbed(record);
        self.length.set(if self.slips() { 8 } else { size_of::<T>() });
        record
    }

    fn ray(&self) -> *const ss_physics_ray {
        self.disturbed(Ray { direction: Vector::X, ..Ray::default() })
    }

    fn cast(&self) -> *const ss_physics_shape_cast {
        self.disturbed(ShapeCast { direction: Vector::X, ..ShapeCast::default() })
    }

    fn overlap(&self) -> *const ss_physics_overlap {
        self.disturbed(Overlap::default())
    }

    fn placement(&self) -> *const ss_physics_placement {
        self.disturbed(Placement::default())
    }

    fn parts(&self) -> *const ss_physics_compound_part {
        self.disturbed(CompoundPart::default())
    }

    fn joint(&self) -> *mut c_void {
        self.measured(Joint { a: self.entity().into(), ..Joint::default() })
    }

    fn collider(&self) -> *const c_void {
        self.measured(Collider::default())
    }

    fn body(&self) -> *const c_void {
        self.measured(Body::default())
    }

    fn character(&self) -> *const c_void {
        self.measured(Character::default())
    }

    fn shape(&self) -> *const ss_physics_shape {
        self.disturbed(Shape::default())
    }

    fn standing<'a>(&self) -> Option<&'a ss_transform> {
        // SAFETY: it is null, or lasts until the call returns.
        unsafe { self.disturbed::<_, ss_transform>(Transform::default()).as_ref() }
    }

    /// Room for a hit, a shape or its mass.
    fn hit<C>(&self) -> *mut C {
        self.array(&[Hit::default(); 2]).cast()
    }

    fn hits(&self) -> *mut ss_physics_hit {
        self.room::<Hit>().cast()
    }

    fn tetrahedron(&self) -> *const ss_vector {
        let last = if self.flag() { self.reals() } else { Vector::Z.into() };
        self.array(&[Vector::ZERO.into(), Vector::X.into(), Vector::Y.into(), last])
    }

    fn triangles(&self) -> *const u32 {
        self.some(|| [0, 2, self.n::<u32>()]).cast()
    }

    fn heights(&self) -> *const i64 {
        self.array(&[0, self.fixed(), self.fixed(), 0])
    }
}

/// Something for the default casts to meet.
///
/// # Safety
/// `tick` must be that of a running system.
pub(super) unsafe fn add_character(driver: &Driver, tick: *mut ss_tick) {
    unsafe fn add<T: Record>(
        driver: &Driver,
        tick: *mut ss_tick,
        to: ss_entity,
        id: &'static CStr,
        value: T,
    ) {
        let ty = driver.described((id, size_of::<T>(), &[]));
        // SAFETY: the caller's guarantee, and the value is of that type.
        unsafe { ss_tick_add(tick, to, ty, (&raw const value).cast(), None) };
    }
    let mut entity = MaybeUninit::zeroed();
    // SAFETY: the caller's guarantee; zeroes are the null entity.
    unsafe {
        ss_tick_spawn(tick, 1, Some(&mut entity));
        let entity = entity.assume_init();
        add(driver, tick, entity, c"sim.transform", Transform::at(Vector::X * 3));
        add(driver, tick, entity, c"sim.physics.collider", Collider::default());
        add(
            driver,
            tick,
            entity,
            c"sim.physics.character",
            Character { gravity_scale: Fixed::ZERO, ..Character::default() },
        );
    }
}
