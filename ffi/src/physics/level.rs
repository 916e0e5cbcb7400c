//! The shapes that a match's set-up carries.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::cast_slice;
use samestep_physics::{Geometry, Level, Shape};

use super::records::*;
use crate::arguments::{free, lend, output, required, slice, text};
use crate::math::{ss_vector, ss_vector2};
use crate::setup::ss_setup;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::view::ss_view;

/// A special height that makes a hole in a height field around its point.
pub const SS_PHYSICS_HOLE: i64 = -0x7fff_ffff_ffff_ffff - 1;
const _: () = assert!(SS_PHYSICS_HOLE == samestep_physics::HOLE.raw());

/// Collects hulls, compounds, meshes and height fields, to put them in a set-up.
pub struct ss_level(Level);

/// A level with the shapes that `setup` has so far, or with none if that is null.
#[unsafe(no_mangle)]
pub extern "C" fn ss_level_new(
    setup: Option<&ss_setup>,
    level: Option<&mut MaybeUninit<*mut ss_level>>,
) -> ss_status {
    let shapes = || setup.map(|setup| Level::from_setup(&setup.0)).unwrap_or_default();
    guard(|| output(level, "level", || Ok(lend(ss_level(shapes())))))
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn ss_level_free(level: Option<Box<ss_level>>) {
    free(level);
}

/// Replaces the shapes of `setup` with the level's.
#[unsafe(no_mangle)]
pub extern "C" fn ss_level_store(
    level: Option<&ss_level>,
    setup: Option<&mut ss_setup>,
) -> ss_status {
    guard(|| {
        required(level, "level")?.0.store(&mut required(setup, "setup")?.0);
        Ok(())
    })
}

/// # Safety
/// `shape` must be null or have room for one.
unsafe fn add(
    level: Option<&mut ss_level>,
    shape: *mut ss_physics_shape,
    add: impl FnOnce(&mut Level) -> Outcome<Shape>,
) -> ss_status {
    guard(|| {
        // SAFETY: the caller's guarantee.
        let room = unsafe { room(shape, 1, "shape") }?;
        room[0].write(add(&mut required(level, "level")?.0)?);
        Ok(())
    })
}

/// Adds the smallest convex shape around some points. `shape` gets the value for colliders to use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_level_add_hull(
    level: Option<&mut ss_level>,
    points: *const ss_vector,
    count: usize,
    shape: *mut ss_physics_shape,
) -> ss_status {
    // SAFETY: C passes nulls, or `count` points and room for a shape.
    unsafe {
        add(level, shape, |level| Ok(level.add_hull(cast_slice(slice(points, count, "points")?))?))
    }
}

/// Adds a shape that is made of spheres, capsules, boxes and this level's hulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_level_add_compound(
    level: Option<&mut ss_level>,
    parts: *const ss_physics_compound_part,
    count: usize,
    shape: *mut ss_physics_shape,
) -> ss_status {
    // SAFETY: C passes nulls, or `count` parts and room for a shape.
    unsafe { add(level, shape, |level| Ok(level.add_compound(many(parts, count, "parts")?)?)) }
}

/// Adds a triangle mesh. `corners` has three indices into the points for each triangle, counted
/// from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_level_add_mesh(
    level: Option<&mut ss_level>,
    points: *const ss_vector,
    point_count: usize,
    corners: *const u32,
    triangle_count: usize,
    shape: *mut ss_physics_shape,
) -> ss_status {
    // SAFETY: C passes nulls, or arrays of those lengths and room for a shape.
    unsafe {
        add(level, shape, |level| {
            let points = cast_slice(slice(points, point_count, "points")?);
            Ok(level.add_mesh(points, slice(corners.cast(), triangle_count, "corners")?)?)
        })
    }
}

/// Adds a grid of heights in rows of `columns` along X. The first lies over the shape's origin, and
/// neighbours are `cell` apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_level_add_height_field(
    level: Option<&mut ss_level>,
    heights: *const i64,
    count: usize,
    columns: u32,
    cell: ss_vector2,
    shape: *mut ss_physics_shape,
) -> ss_status {
    // SAFETY: C passes nulls, or `count` heights and room for a shape.
    unsafe {
        add(level, shape, |level| {
            let heights = cast_slice(slice(heights, count, "heights")?);
            Ok(level.add_height_field(heights, columns, cell.into())?)
        })
    }
}

/// The shape that a scenario's `[[model]]` has given this name, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_named_shape(
    view: ss_view,
    name: *const c_char,
    shape: *mut ss_physics_shape,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or a string and room for a shape.
    guard(|| unsafe {
        let (name, room) = (text(name, "name")?, room(shape, 1, "shape")?);
        let absent =
            || Error::new(ss_status::SS_ABSENT, format!("the level has no shape `{name}`"));
        view.read(|view| {
            super::require_physics(view)?;
            room[0].write(Geometry::of(view).named(name).ok_or_else(absent)?);
            Ok(())
        })
    })
}

/// A shape's volume, centre of mass and inertia. Those of a mesh or a height field are zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_shape_mass(
    view: ss_view,
    shape: *const ss_physics_shape,
    mass: *mut ss_physics_mass_properties,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and nulls or a shape and room for the answer.
    guard(|| unsafe {
        let (shape, room) = (one(shape, "shape")?, room(mass, 1, "mass")?);
        view.read(|view| {
            super::require_physics(view)?;
            let geometry = Geometry::of(view);
            geometry.check(&shape)?;
            room[0].write(geometry.mass(&shape));
            Ok(())
        })
    })
}
