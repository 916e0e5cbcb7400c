//! When a shape that moves in a straight line first meets another.

use samestep_core::math::{Fixed, Vector};

use super::contact::witness;
use super::convex::Convex;
use super::frame::Frame;
use super::gap::{Gap, gap};
use super::narrow::{V, div, mul};
use super::pairs::{Pair, Reach};
use super::shape::{Placement, Shape};
use super::store::Geometry;

/// The farthest that a ray or a shape is cast, in metres.
pub const MAX_CAST_DISTANCE: Fixed = Fixed::from_int(1 << 17);

/// A cast ends when the gap is below this: 15 µm.
const NEAR: i64 = 1 << 16;
/// Motion that takes a shape no deeper than this into another only grazes it: 4 µm.
const GRAZE: i64 = 1 << 14;
/// At worst, each step halves what is left of a path of 2⁴⁹ units.
const MAX_STEPS: usize = 48;

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impact {
    /// How much of the motion comes before it, from 0 to 1.
    pub fraction: Fixed,
    /// On the surface that is met.
    pub point: Vector,
    /// Of length 1, out of that surface.
    pub normal: Vector,
    /// The part or triangle that is met, or 0 for a convex shape.
    pub part: u32,
}

/// A straight motion that stops when the gap is down to `skin`.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    /// Of length 1.
    pub(crate) direction: V,
    pub(crate) length: i64,
    pub(crate) skin: i64,
    /// Whether it ignores the pieces that it starts inside.
    pub(crate) leaves_overlaps: bool,
}

impl Sweep {
    pub(crate) fn new(direction: V, length: i64) -> Self {
        Self { direction, length, skin: 0, leaves_overlaps: false }
    }
}

/// An impact by distance, with its point measured from the start of the cast.
#[derive(Clone, Copy)]
pub(crate) struct Strike {
    pub(crate) distance: i64,
    pub(crate) offset: V,
    pub(crate) normal: V,
    pub(crate) part: u32,
}

impl Strike {
    pub(super) fn to_impact(self, start: Vector, motion: Vector) -> Impact {
        Impact {
            fraction: (Fixed::from_raw(self.distance) / motion.length()).min(Fixed::ONE),
            point: start + self.offset.into(),
            normal: self.normal.into(),
            part: self.part,
        }
    }
}

/// Moves `b` up to the plane that separates it from `a`, until no gap is left. The gap is a convex
/// function of the distance, so this never goes too far. `limit` only ends the search early.
fn advance(pair: &Pair<'_>, sweep: Sweep, limit: i64) -> Option<(i64, Frame, Gap)> {
    let Sweep { direction, length, skin, leaves_overlaps } = sweep;
    let direction = pair.frame.basis.unapply(direction).negated_if(!pair.is_swapped);
    let (mut frame, mut distance) = (*pair.b_in_a, 0);
    for steps_left in (0..MAX_STEPS).rev() {
        let mut gap = gap(pair.a, pair.b, &frame, limit - distance + skin + 2 * NEAR, 0)?;
        if leaves_overlaps && distance == 0 && gap.distance < 0 {
            return None;
        }
        let left = gap.distance - skin;
        let is_there = left <= NEAR || steps_left == 0;
        let closes = |gap: &Gap| {
            let closing = -direction.dot(gap.normal);
            (mul(closing, length - distance) > left.max(0) + GRAZE).then_some(closing)
        };
        let closing = closes(&gap)?;
        if is_there {
            // A skin keeps a shape off the hidden edges already.
            if let (0, Convex::Flat(triangle)) = (skin, pair.a)
                && let Some(face) = pair.face_instead(&gap, &frame)
            {
                gap.normal = triangle.normal(face);
                closes(&gap)?;
            }
            return Some((distance, frame, gap));
        }
        distance += div(left - NEAR / 2, closing);
        if distance > limit {
            return None;
        }
        frame.origin = pair.b_in_a.origin + direction * distance;
    }
    None
}

impl Geometry {
    /// Where `a` first meets `b` as it moves by `motion` without turning. It stops within 0.02 mm.
    ///
    /// If `a` starts in contact, it is stopped at once only by the parts that it moves into.
    pub fn cast(
        &self,
        a: &Shape,
        at_a: &Placement,
        motion: Vector,
        b: &Shape,
        at_b: &Placement,
    ) -> Option<Impact> {
        let length = motion.length().min(MAX_CAST_DISTANCE).raw();
        let sweep = Sweep::new(motion.normalized().into(), length);
        let strike = self.sweep((a, at_a), (b, at_b), sweep, length)?;
        Some(strike.to_impact(at_a.position, motion))
    }

    /// Hits beyond `limit` are left out. The limit does not change any other hit.
    pub(crate) fn sweep(
        &self,
        a: (&Shape, &Placement),
        b: (&Shape, &Placement),
        sweep: Sweep,
        mut limit: i64,
    ) -> Option<Strike> {
        let (mut first, direction) = (None::<Strike>, sweep.direction);
        let reach = Reach { margin: sweep.skin + 2 * NEAR, direction, length: limit };
        self.for_each_pair(a, b, reach, &mut |pair| {
            let part = pair.second_part();
            if let Some((distance, frame, gap)) = advance(pair, sweep, limit)
                && first.is_none_or(|known| (distance, part) < (known.distance, known.part))
            {
                let normal = pair.frame.basis.apply(gap.normal).negated_if(!pair.is_swapped);
                let middle = pair.frame.apply(witness(pair.a, pair.b, &frame, &gap));
                // The search held `pair.a` still, which is wrong if that is the shape that moves.
                let moved = if pair.is_swapped { V::ZERO } else { direction * distance };
                let offset = middle + moved - normal * (gap.distance / 2);
                (first, limit) = (Some(Strike { distance, offset, normal, part }), distance);
            }
            limit
        });
        first
    }
}
