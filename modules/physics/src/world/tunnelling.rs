//! The last guard against tunnelling.
//!
//! Contacts are found along the path that a body is expected to take. A body that is hit or bounces
//! during the step takes another path, so each fast body's real path is checked too.

use samestep_core::math::{Box3, Fixed, Vector};

use super::broad::BroadPhase;
use super::links::Links;
use super::objects::{Object, Objects};
use crate::geometry::narrow::V;
use crate::geometry::{Geometry, MIN_SHAPE_SIZE, Placement, Shape, ShapeKind};
use crate::solver::algebra::{rotate, scale, span};

/// Whether it has moved far enough in the step to have passed through something.
pub(super) fn is_fast(object: &Object) -> bool {
    object.is_awake() && span(object.moved) > object.inner / 2
}

/// Where it would have been when the step began, had it not turned.
pub(super) fn start(object: &Object) -> Placement {
    Placement { position: object.at.position - object.moved.into(), ..object.at }
}

/// A shape that is well inside it, so that its ordinary contacts do not count as hits.
fn core(object: &Object) -> (Shape, Placement) {
    match object.collider.shape.kind {
        // Its centre may be in no part of it.
        ShapeKind::COMPOUND => (object.collider.shape, start(object)),
        _ => (
            Shape::sphere(Fixed::from_raw(object.inner / 4).max(MIN_SHAPE_SIZE)),
            Placement::at(start(object).position + object.center.into()),
        ),
    }
}

/// Whether the middle of any part of it passes into `other`. If it began inside, the contacts push
/// it out instead.
fn enters(geometry: &Geometry, object: &Object, way: V, other: &Object) -> bool {
    let from = start(object);
    geometry.middles(&object.collider.shape).any(|middle| {
        let middle = from.position + rotate(from.rotation, middle).into();
        let impact = geometry.cast_ray(middle, way.into(), &other.collider.shape, &start(other));
        impact.is_some_and(|impact| impact.fraction > Fixed::ZERO)
    })
}

/// Moves each fast body back to where its core first met something. It keeps its velocity, and the
/// next step finds the contact. Returns whether it has disturbed any.
pub(super) fn undo_tunnelling(
    objects: &mut Objects,
    broad: &mut BroadPhase,
    links: &Links,
    geometry: &Geometry,
    near: &mut Vec<usize>,
) -> bool {
    let mut has_moved_any = false;
    for place in 0..objects.all.len() {
        let object = &objects.all[place];
        let is_solid = |it: &Object| it.has_collider && !it.collider.is_sensor.get();
        if !is_fast(object) || !object.is_dynamic() || !is_solid(object) {
            continue;
        }
        let ((shape, from), moved) = (core(object), Vector::from(object.moved));
        let Box3 { low, high } = geometry.bounds(&shape, &from);
        let path = Box3::new(low.component_min(low + moved), high.component_max(high + moved));
        broad.find(objects, path, near);
        let hits = near.iter().filter_map(|&at| {
            let other = &objects.all[at];
            let is_obstacle = at != place
                && is_solid(other)
                && !(other.is_dynamic() && is_fast(other))
                && object.collider.meets(&other.collider)
                && !links.keeps_apart([at.min(place), at.max(place)]);
            let way = is_obstacle.then_some(object.moved - other.moved)?;
            let impact =
                geometry.cast(&shape, &from, way.into(), &other.collider.shape, &start(other))?;
            let is_stopped = impact.fraction > Fixed::ZERO || enters(geometry, object, way, other);
            is_stopped.then_some((impact.fraction, way))
        });
        if let Some((fraction, way)) = hits.min() {
            let (object, back) =
                (&mut objects.all[place], scale(way, (Fixed::ONE - fraction).raw()));
            object.at.position = (V::from(object.at.position) - back).into();
            object.moved -= back;
            (object.is_disturbed, has_moved_any) = (true, true);
        }
    }
    has_moved_any
}
