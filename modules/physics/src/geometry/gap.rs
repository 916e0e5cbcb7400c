//! How far apart two convex pieces are, or how deep in each other, and in which direction.
//!
//! Nothing here iterates towards an answer, so there is no tolerance to converge to.

use super::convex::{Convex, Polytope, Round, best};
use super::frame::Frame;
use super::narrow::{V, fraction};
use super::sat;

/// Nearer than this, two points give no direction: about 4 µm.
const TOUCHING: i64 = 1 << 14;

/// Everything is in the first piece's space.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// Negative where they overlap. Between two polytopes that are apart it is measured along the
    /// best separating axis, and so can be less than the distance.
    pub(crate) distance: i64,
    /// From the first piece towards the second.
    pub(crate) normal: V,
    pub(crate) feature: Feature,
}

#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Face(usize),
    OtherFace(usize),
    /// An edge or a round piece's segment of each, and a number for the pair.
    Edges([V; 2], [V; 2], u32),
}

/// Whether [`gap`] takes two pieces in this order: triangles first, and round pieces last.
pub(crate) fn is_ordered(a: &Convex, b: &Convex) -> bool {
    let rank = |convex: &Convex| match convex {
        Convex::Flat(Polytope::Triangle(_)) => 0,
        Convex::Flat(_) => 1,
        Convex::Round(_) => 2,
    };
    rank(a) <= rank(b)
}

/// `None` if they are more than `margin` apart. A later axis must be better by `bias` to be chosen.
#[inline]
pub(crate) fn gap(a: &Convex, b: &Convex, b_in_a: &Frame, margin: i64, bias: i64) -> Option<Gap> {
    let radii = a.radius() + b.radius();
    let cores = match (a, b) {
        (Convex::Flat(a), Convex::Flat(b)) => sat::polytopes(a, b, b_in_a, margin, bias)?,
        (Convex::Flat(a), Convex::Round(b)) => to_segment(a, b.segment(b_in_a), margin + radii)?,
        (Convex::Round(a), Convex::Round(b)) => between_segments(a, b.segment(b_in_a)),
        (Convex::Round(_), Convex::Flat(_)) => return None,
    };
    let distance = cores.distance - radii;
    (distance <= margin).then_some(Gap { distance, ..cores })
}

#[inline]
pub(crate) fn nearest_on([start, end]: [V; 2], point: V) -> V {
    let along = end - start;
    start + along * fraction(along.wide_dot(point - start), along.square())
}

/// The point of each segment that is nearest the other.
pub(crate) fn nearest_points(a: [V; 2], b: [V; 2]) -> [V; 2] {
    if b[0] == b[1] {
        return [nearest_on(a, b[0]), b[0]];
    }
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    // The normal of the plane that holds `b` and the lines' common perpendicular.
    let across = along_b.cross_direction(along_a.cross_direction(along_b));
    let crossing = fraction(across.wide_dot(b[0] - a[0]), across.wide_dot(along_a));
    let on_b = nearest_on(b, a[0] + along_a * crossing);
    [nearest_on(a, on_b), on_b]
}

fn between_segments(a: &Round, b: [V; 2]) -> Gap {
    let a = [V::new(0, 0, -a.half), V::new(0, 0, a.half)];
    let [on_a, on_b] = nearest_points(a, b);
    let mut apart = on_b - on_a;
    if apart.largest() < TOUCHING {
        let across = |line: V| line.cross_direction(V::Z);
        let choices = [across(b[1] - b[0]), across(V::new(0, a[1].z, 0)), V::Z];
        apart = choices.into_iter().find(|&choice| choice != V::ZERO).unwrap_or(V::Z);
    }
    let normal = apart.normalized();
    Gap { distance: normal.dot(on_b - on_a), normal, feature: Feature::Edges(a, b, 0) }
}

fn to_segment(a: &Polytope, segment: [V; 2], margin: i64) -> Option<Gap> {
    let [start, end] = segment;
    let is_point = start == end;
    let lowest = |face: usize| {
        let plane = a.plane(face);
        if is_point { plane.height(start) } else { plane.height(start).min(plane.height(end)) }
    };
    let (face, distance) = best(a.face_count(), lowest);
    if distance > margin {
        return None;
    }
    let normal = a.normal(face);
    let mut axis = Gap { distance, normal, feature: Feature::Face(face) };
    let low_end = if normal.wide_dot(end - start) < 0 { end } else { start };
    if distance >= -TOUCHING && a.is_over(face, low_end) {
        return Some(axis);
    }
    if distance < -TOUCHING {
        sat::improve_across_segment(a, segment, &mut axis);
        if axis.distance < -TOUCHING {
            return Some(axis);
        }
        if axis.distance > margin {
            return None;
        }
    }
    // They are apart, and the nearest point is on an edge of a face that the segment is above.
    let is_above = |face: u8| {
        let plane = a.plane(face.into());
        plane.height(start).max(plane.height(end)) >= -TOUCHING
    };
    let mut nearest = (i128::MAX, V::ZERO, axis.feature);
    for (edge, id) in a.edges().iter().zip(0..) {
        if is_above(edge.faces[0]) || is_above(edge.faces[1]) {
            let ends = a.ends(edge);
            let [on_a, on_b] = nearest_points(ends, segment);
            let apart = on_b - on_a;
            if apart.square() < nearest.0 {
                nearest = (apart.square(), apart, Feature::Edges(ends, segment, id));
            }
        }
    }
    let (_, apart, feature) = nearest;
    if apart.largest() < TOUCHING {
        return Some(axis);
    }
    let normal = apart.normalized();
    Some(Gap { distance: normal.dot(apart), normal, feature })
}
