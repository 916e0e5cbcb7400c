//! The manifold of two convex pieces, from their gap. Everything is in the first piece's space.

use arrayvec::ArrayVec;

use super::convex::{Convex, Polytope, leans};
use super::frame::Frame;
use super::gap::{Feature, Gap, nearest_on, nearest_points};
use super::hull::MAX_HULL_CORNERS;
use super::manifold::{Manifold, ManifoldPoint, SLOP};
use super::narrow::{ONE, V, fraction, wide};

/// The cosine of 3.6°. A contact so near a face's normal uses the face, which gives more points.
const ALIGNED: i64 = ONE - (ONE >> 9);
/// The sine of 3.6°, below which a capsule lies along an edge.
const ALONGSIDE: i64 = ONE >> 4;
/// Marks the numbers of the second piece's sides.
const SECOND: u16 = 1 << 10;
/// Marks the IDs of points that come from no face.
const NO_FACE: u32 = 1 << 22;
const MAX_CLIPPED: usize = 2 * MAX_HULL_CORNERS;

/// A corner of a polygon that is being clipped, with the sides that arrive at it and leave it.
#[derive(Clone, Copy)]
struct Corner {
    at: V,
    arriving: u16,
    leaving: u16,
}

pub(crate) fn manifold(
    a: &Convex,
    b: &Convex,
    b_in_a: &Frame,
    gap: &Gap,
    margin: i64,
) -> Option<Manifold> {
    let on_other_face = |face: usize| {
        let (Convex::Flat(a), Convex::Flat(b)) = (a, b) else { return None };
        let mut manifold = clip_polygon(b, face, a, &b_in_a.inverse(), SECOND, margin)?;
        manifold.place(b_in_a, true);
        Some(manifold)
    };
    let found = match gap.feature {
        Feature::Face(face) => on_face(a, face, b, b_in_a, margin),
        Feature::OtherFace(face) => on_other_face(face),
        Feature::Edges(ends_a, ends_b, id) => {
            let on_a = || on_face(a, aligned_face(a, gap.normal)?, b, b_in_a, margin);
            let on_b = || on_other_face(aligned_face(b, -b_in_a.basis.unapply(gap.normal))?);
            let is_as_deep = |found: &Manifold| {
                found.count > 1 && found.deepest().separation.raw() <= gap.distance + 2 * SLOP
            };
            let on_either = on_a().filter(is_as_deep).or_else(|| on_b().filter(is_as_deep));
            return on_either.or_else(|| on_edges(a, b, [ends_a, ends_b], id, gap, margin));
        }
    };
    // Deep in each other, the face's outline can miss the other piece.
    let is_touching = |found: &Manifold| found.deepest().separation.raw() <= SLOP;
    if gap.distance >= -SLOP || found.as_ref().is_some_and(is_touching) {
        return found;
    }
    let point = ManifoldPoint::new(deepest_corner(a, b, b_in_a, gap), gap.distance, NO_FACE);
    Manifold::new(gap.normal, &[point])
}

/// A point midway between the surfaces where they are nearest, or deepest in each other.
pub(crate) fn witness(a: &Convex, b: &Convex, b_in_a: &Frame, gap: &Gap) -> V {
    if let Feature::Edges(ends_a, ends_b, _) = gap.feature {
        return nearest_points(ends_a, ends_b)[0] + gap.normal * (a.radius() + gap.distance / 2);
    }
    match manifold(a, b, b_in_a, gap, gap.distance.max(0) + SLOP) {
        Some(manifold) => manifold.deepest().offset.into(),
        None => deepest_corner(a, b, b_in_a, gap),
    }
}

/// The corner that reaches farthest towards the gap's face, moved halfway to that face.
fn deepest_corner(a: &Convex, b: &Convex, b_in_a: &Frame, gap: &Gap) -> V {
    let halfway = gap.normal * (b.radius() + gap.distance / 2);
    match (a, b, gap.feature) {
        (Convex::Flat(a), _, Feature::OtherFace(_)) => a.corner(a.support(gap.normal)) + halfway,
        (_, Convex::Flat(b), _) => {
            b_in_a.apply(b.corner(b.support(-b_in_a.basis.unapply(gap.normal)))) - halfway
        }
        (_, Convex::Round(b), _) => {
            let [start, end] = b.segment(b_in_a);
            (if gap.normal.wide_dot(end - start) < 0 { end } else { start }) - halfway
        }
    }
}

fn aligned_face(convex: &Convex, direction: V) -> Option<usize> {
    let Convex::Flat(polytope) = convex else { return None };
    let face = polytope.face_towards(direction);
    (polytope.normal(face).dot(direction) > ALIGNED).then_some(face)
}

/// The points of `b` that lie over a face of `a`.
pub(crate) fn on_face(
    a: &Convex,
    face: usize,
    b: &Convex,
    b_in_a: &Frame,
    margin: i64,
) -> Option<Manifold> {
    match (a, b) {
        (Convex::Flat(a), Convex::Flat(b)) => clip_polygon(a, face, b, b_in_a, 0, margin),
        (Convex::Flat(a), Convex::Round(b)) => {
            clip_segment(a, face, b.segment(b_in_a), b.radius, margin)
        }
        (Convex::Round(_), _) => None,
    }
}

fn on_edges(
    a: &Convex,
    b: &Convex,
    [ends_a, ends_b]: [[V; 2]; 2],
    id: u32,
    gap: &Gap,
    margin: i64,
) -> Option<Manifold> {
    let (normal, id) = (gap.normal, NO_FACE | id << 2);
    let point = |on_a: V, separation: i64, id: u32| {
        ManifoldPoint::new(on_a + normal * (a.radius() + separation / 2), separation, id)
    };
    let (along_a, along_b) = (ends_a[1] - ends_a[0], ends_b[1] - ends_b[0]);
    if b.radius() > 0 && along_a != V::ZERO && along_b != V::ZERO {
        // A capsule that lies along an edge or another capsule rests on both ends of the overlap.
        let unit = along_b.normalized();
        let is_alongside = along_a.cross(unit).square() < (along_a * ALONGSIDE).square();
        let [first, last] = ends_b.map(|end| nearest_on(ends_a, end));
        let is_beside = !leans(along_b, normal, ALONGSIDE) && !leans(-along_b, normal, ALONGSIDE);
        if is_alongside && is_beside && (last - first).largest() > 4 * SLOP {
            let ends = [(first, 1), (last, 2)].map(|(on_a, end)| {
                let apart = normal.dot(nearest_on(ends_b, on_a) - on_a);
                point(on_a, apart - a.radius() - b.radius(), id | end)
            });
            let near = ends.into_iter().filter(|end| end.separation.raw() <= margin);
            if let Some(both) = Manifold::new(normal, &near.collect::<ArrayVec<_, 2>>()) {
                return Some(both);
            }
        }
    }
    Manifold::new(normal, &[point(nearest_points(ends_a, ends_b)[0], gap.distance, id)])
}

fn clip_segment(
    a: &Polytope,
    face: usize,
    [start, end]: [V; 2],
    radius: i64,
    margin: i64,
) -> Option<Manifold> {
    let (mut first, mut last) = (0, ONE);
    a.for_each_side(face, |_, corner, outward| {
        let (from, to) = (outward.wide_dot(start - corner), outward.wide_dot(end - corner));
        match (from > 0, to > 0) {
            (true, true) => last = -1,
            (true, false) => first = first.max(fraction(from, from - to)),
            (false, true) => last = last.min(fraction(-from, to - from)),
            (false, false) => {}
        }
    });
    if first > last {
        return None;
    }
    let plane = a.plane(face);
    let mut points = ArrayVec::<_, 2>::new();
    for (share, id) in [(first, 0), (last, 1)].into_iter().take(if start == end { 1 } else { 2 }) {
        let at = start + (end - start) * share;
        let separation = plane.height(at) - radius;
        if separation <= margin {
            let middle = at - plane.normal * (radius + separation / 2);
            points.push(ManifoldPoint::new(middle, separation, (face as u32) << 1 | id));
        }
    }
    Manifold::new(plane.normal, &points)
}

/// Clips the face of `b` that faces a face of `a` to that face's outline. `mark` is added to the
/// numbers of `a`'s sides, so a point's ID is the same whichever piece gives the outline.
fn clip_polygon(
    a: &Polytope,
    face: usize,
    b: &Polytope,
    b_in_a: &Frame,
    mark: u16,
    margin: i64,
) -> Option<Manifold> {
    let plane = a.plane(face);
    let (corners, first) = b.face(b.face_towards(-b_in_a.basis.unapply(plane.normal)));
    let (mut front, mut back) = (ArrayVec::<Corner, MAX_CLIPPED>::new(), ArrayVec::new());
    let (mut polygon, mut clipped) = (&mut front, &mut back);
    let label = |nth: usize| (first + nth as u16) | (mark ^ SECOND);
    for (nth, &corner) in corners.iter().enumerate() {
        let leaving = label(if nth + 1 == corners.len() { 0 } else { nth + 1 });
        polygon.push(Corner { at: b_in_a.apply(b.corner(corner)), arriving: label(nth), leaving });
    }
    a.for_each_side(face, |side, corner, outward| {
        // The slop keeps the corners of a face that lies exactly on an equal one.
        let bar = outward.wide_dot(corner) + wide(outward.largest(), SLOP);
        let Some(mut from) = polygon.last() else { return };
        let mut before = outward.wide_dot(from.at) - bar;
        clipped.clear();
        for to in polygon.iter() {
            let after = outward.wide_dot(to.at) - bar;
            if (before > 0) != (after > 0) {
                let at =
                    from.at + (to.at - from.at) * fraction(before.abs(), (after - before).abs());
                let sides = [from.leaving, side | mark];
                let (arriving, leaving) =
                    (sides[usize::from(before > 0)], sides[usize::from(after > 0)]);
                _ = clipped.try_push(Corner { at, arriving, leaving });
            }
            if after <= 0 {
                _ = clipped.try_push(*to);
            }
            (from, before) = (to, after);
        }
        std::mem::swap(&mut polygon, &mut clipped);
    });
    let mut points = ArrayVec::<_, MAX_CLIPPED>::new();
    for &Corner { at, arriving, leaving } in polygon.iter() {
        let separation = plane.height(at);
        if separation <= margin {
            let id = u32::from(arriving.min(leaving)) << 11 | u32::from(arriving.max(leaving));
            points.push(ManifoldPoint::new(at - plane.normal * (separation / 2), separation, id));
        }
    }
    Manifold::new(plane.normal, &points)
}
