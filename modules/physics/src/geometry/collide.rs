//! Contacts and overlaps between two shapes that stand still.

use arrayvec::ArrayVec;
use samestep_core::math::{Fixed, Vector};

use super::contact::{manifold, on_face, witness};
use super::convex::Convex;
use super::frame::Frame;
use super::gap::gap;
use super::manifold::{Manifold, SLOP};
use super::narrow::{Basis, ONE, V};
use super::pairs::{Pair, Reach};
use super::shape::{MAX_SHAPE_REACH, Placement, Shape};
use super::store::Geometry;

/// How much deeper than a hidden contact the one that replaces it may be: about 8 mm. Deeper points
/// lie beside the triangle, as a crate's foot does at the top of a step.
const HIDDEN_DEPTH: i64 = ONE >> 7;
/// A new manifold is compared with this many before it, which bounds the cost on a rough mesh.
const MERGED_WITH: usize = 16;

/// The point where two shapes overlap most deeply, or come nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// On the second shape's surface.
    pub point: Vector,
    /// Of length 1, out of the second shape.
    pub normal: Vector,
    /// How far the first must move along the normal to be clear of that part. It is negative if
    /// they are apart.
    pub depth: Fixed,
    /// The second shape's part or triangle, or 0 if it is convex.
    pub part: u32,
}

fn held(margin: Fixed) -> i64 {
    margin.clamp(Fixed::ZERO, MAX_SHAPE_REACH).raw()
}

/// Also returns whether the contact is at a hidden edge, with no face to replace it.
fn manifold_of(pair: &Pair<'_>, margin: i64) -> Option<(Manifold, bool)> {
    let &Pair { a, b, b_in_a, .. } = pair;
    let gap = gap(a, b, b_in_a, margin, SLOP)?;
    let own = || manifold(a, b, b_in_a, &gap, margin);
    let Some(face) = pair.face_instead(&gap, b_in_a) else { return Some((own()?, false)) };
    let instead = on_face(a, face, b, b_in_a, margin).and_then(|found| {
        let deepest = Fixed::from_raw(gap.distance.min(0) - HIDDEN_DEPTH);
        let points = found.points().iter().filter(|point| point.separation >= deepest);
        Manifold::new(found.normal.into(), &points.copied().collect::<ArrayVec<_, 4>>())
    });
    match instead {
        Some(found) => Some((found, false)),
        None if gap.distance < -2 * SLOP => Some((own()?, true)),
        None => None,
    }
}

impl Geometry {
    /// Adds to `found` the contacts at which two shapes are at most `margin` apart, by ascending
    /// `part`. Two convex shapes have at most one manifold, and two meshes none.
    pub fn collide(
        &self,
        a: &Shape,
        at_a: &Placement,
        b: &Shape,
        at_b: &Placement,
        margin: Fixed,
        found: &mut Vec<Manifold>,
    ) {
        let (first, margin) = (found.len(), held(margin));
        let (may_merge, mut merged) = (a.is_static_only() || b.is_static_only(), Vec::new());
        let (mut hidden, depth) = (None::<Manifold>, |it: &Manifold| -it.deepest().separation);
        self.for_each_pair((a, at_a), (b, at_b), Reach::still(margin), &mut |pair| {
            let Some((mut manifold, is_hidden)) = manifold_of(pair, margin) else { return 0 };
            manifold.place(pair.frame, pair.is_swapped);
            manifold.part = pair.parts[1] << 24 | pair.parts[0];
            let salt = manifold.part.wrapping_mul(0x9e37_79b1);
            manifold.points[..manifold.count.into()].iter_mut().for_each(|point| point.id ^= salt);
            if is_hidden {
                hidden = hidden.filter(|known| depth(known) >= depth(&manifold)).or(Some(manifold));
                return 0;
            }
            let earlier = first.max(found.len().saturating_sub(MERGED_WITH))..found.len();
            match earlier.rev().find(|&it| may_merge && found[it].is_parallel_to(&manifold)) {
                Some(known) => {
                    found[known].part = found[known].part.min(manifold.part);
                    merged.extend(manifold.points().iter().map(|&point| (known, point)));
                }
                None => found.push(manifold),
            }
            0
        });
        merged.sort_by_key(|&(known, _)| known);
        for group in merged.chunk_by(|one, next| one.0 == next.0) {
            found[group[0].0].absorb(group.iter().map(|&(_, point)| point));
        }
        // At a saddle, the triangles around a point can all hide each other.
        found.extend(hidden.filter(|_| found[first..].iter().all(|it| depth(it) < Fixed::ZERO)));
        found[first..].sort_unstable_by_key(|manifold| manifold.part);
    }

    /// Visits the normal out of each piece of `b` that is within `margin` of `a`, with the gap.
    pub(crate) fn gaps(
        &self,
        a: (&Shape, &Placement),
        b: (&Shape, &Placement),
        margin: i64,
        mut visit: impl FnMut(Vector, Fixed),
    ) {
        self.for_each_pair(a, b, Reach::still(margin), &mut |pair| {
            let Some(mut gap) = gap(pair.a, pair.b, pair.b_in_a, margin, 0) else { return 0 };
            // The way out of a surface is never sideways through one of its inner edges.
            if let (..0, Convex::Flat(triangle)) = (gap.distance, pair.a)
                && let Some(face) = pair.face_instead(&gap, pair.b_in_a)
            {
                let plane = triangle.plane(face);
                let along = Frame { basis: Basis([plane.normal; 3]), origin: V::ZERO };
                gap.distance = pair.b.bounds(&along.place(pair.b_in_a)).low.x - plane.offset;
                gap.normal = plane.normal;
            }
            let normal = pair.frame.basis.apply(gap.normal).negated_if(!pair.is_swapped);
            visit(normal.into(), Fixed::from_raw(gap.distance));
            0
        });
    }

    /// The deepest overlap of two shapes, or their least gap if that is at most `margin`.
    ///
    /// A gap between two shapes with corners is that of the best plane between them, which from
    /// corner to corner is less than their distance.
    pub fn touch(
        &self,
        a: &Shape,
        at_a: &Placement,
        b: &Shape,
        at_b: &Placement,
        margin: Fixed,
    ) -> Option<Touch> {
        let (mut deepest, mut margin) = (None::<Touch>, held(margin));
        self.for_each_pair((a, at_a), (b, at_b), Reach::still(margin), &mut |pair| {
            let Some(gap) = gap(pair.a, pair.b, pair.b_in_a, margin, 0) else { return 0 };
            let (depth, part) = (Fixed::from_raw(-gap.distance), pair.second_part());
            if deepest.is_none_or(|known| (depth, known.part) > (known.depth, part)) {
                let middle = pair.frame.apply(witness(pair.a, pair.b, pair.b_in_a, &gap));
                let normal: V = pair.frame.basis.apply(gap.normal).negated_if(!pair.is_swapped);
                let point = at_a.position + (middle - normal * (gap.distance / 2)).into();
                (deepest, margin) =
                    (Some(Touch { point, normal: normal.into(), depth, part }), gap.distance);
            }
            0
        });
        deepest
    }
}
