//! The points at which two shapes touch, and reducing them to four.

use samestep_core::math::{Fixed, Vector};

use super::convex::best;
use super::frame::Frame;
use super::narrow::{V, wide};

/// About half a millimetre. Choices that differ by less go the same way on every tick.
pub(crate) const SLOP: i64 = 1 << 21;

/// Up to four points of contact that share a normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manifold {
    /// Of length 1, from the first shape towards the second.
    pub normal: Vector,
    /// Tells apart the manifolds of one pair of shapes. It is 0 if both are convex.
    pub part: u32,
    /// How many of the points are used, from 1 to 4.
    pub count: u8,
    /// The points, and then zeroes.
    pub points: [ManifoldPoint; 4],
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ManifoldPoint {
    /// Midway between the surfaces, from the first shape's position, along the world's axes.
    pub offset: Vector,
    /// The gap along the normal, which is negative where the shapes overlap.
    pub separation: Fixed,
    /// Stays the same while the same corners, edges and faces make this point.
    pub id: u32,
}

impl ManifoldPoint {
    #[inline]
    pub(crate) fn new(at: V, separation: i64, id: u32) -> Self {
        Self { offset: at.into(), separation: Fixed::from_raw(separation), id }
    }

    #[inline]
    fn at(&self) -> V {
        self.offset.into()
    }
}

/// As [`best`], but a later score must be clearly greater, so that rounding decides no tie.
fn clearly_best(count: usize, score: impl Fn(usize) -> i128) -> usize {
    let mut best = (0, score(0));
    for index in 1..count {
        let value = score(index);
        if value > best.1 + (best.1.abs() >> 5) {
            best = (index, value);
        }
    }
    best.0
}

/// Four of the points that span much of their area, and include one of the deepest.
fn choose_four(points: &[ManifoldPoint], normal: V) -> [usize; 4] {
    let count = points.len();
    let at = |index: usize| points[index].at();
    let middle = (0..count).fold(V::ZERO, |sum, index| sum + at(index)).map(|v| v / count as i64);
    let a = clearly_best(count, |index| (at(index) - middle).square());
    let b = clearly_best(count, |index| (at(index) - at(a)).square());
    let outside = |from: usize, to: usize| {
        let outward = (at(to) - at(from)).cross(normal);
        move |index: usize| outward.wide_dot(at(index) - at(from))
    };
    let beside = outside(a, b);
    let c = clearly_best(count, |index| beside(index).abs());
    let (a, b) = if beside(c) > 0 { (b, a) } else { (a, b) };
    let sides = [outside(a, b), outside(b, c), outside(c, a)];
    let d = clearly_best(count, |index| sides[0](index).max(sides[1](index)).max(sides[2](index)));
    let mut chosen = [a, b, c, d];
    let (deepest, depth) = best(count, |index| -points[index].separation.raw());
    if chosen.iter().all(|&index| -points[index].separation.raw() < depth - SLOP) {
        chosen[best(4, |nth| -(at(chosen[nth]) - at(deepest)).square()).0] = deepest;
    }
    chosen
}

impl Manifold {
    /// The points that are used.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..usize::from(self.count).min(4)]
    }

    /// `None` if there are no points.
    #[inline]
    pub(crate) fn new(normal: V, points: &[ManifoldPoint]) -> Option<Self> {
        let mut manifold = Self { normal: normal.into(), ..Self::default() };
        let mut add = |point: &ManifoldPoint| {
            manifold.points[usize::from(manifold.count)] = *point;
            manifold.count += 1;
        };
        if points.len() <= 4 {
            points.iter().for_each(add);
        } else {
            let chosen = choose_four(points, normal);
            let distinct = (0..4).filter(|&nth| !chosen[..nth].contains(&chosen[nth]));
            distinct.for_each(|nth| add(&points[chosen[nth]]));
        }
        (manifold.count > 0).then_some(manifold)
    }

    pub(crate) fn deepest(&self) -> &ManifoldPoint {
        &self.points[best(self.points().len(), |index| -self.points[index].separation).0]
    }

    /// Transforms it out of `frame`, and optionally swaps the two shapes.
    #[inline]
    pub(crate) fn place(&mut self, frame: &Frame, swap: bool) {
        self.normal = frame.basis.apply(self.normal.into()).negated_if(swap).into();
        for point in &mut self.points[..usize::from(self.count)] {
            point.offset = frame.apply(point.at()).into();
        }
    }

    /// Whether the two normals are within a third of a degree.
    #[inline]
    pub(crate) fn is_parallel_to(&self, other: &Self) -> bool {
        (V::from(self.normal) - other.normal.into()).square() <= wide(3 << 23, 3 << 23)
    }

    /// Takes in the points of parallel manifolds. Choosing among all at once keeps the outermost.
    pub(crate) fn absorb(&mut self, others: impl Iterator<Item = ManifoldPoint>) {
        let mut points = Vec::with_capacity(16);
        points.extend_from_slice(self.points());
        for point in others {
            let is_same =
                |known: &&mut ManifoldPoint| (known.at() - point.at()).largest() < 4 * SLOP;
            // Among more than four, a repeated point is not chosen anyway.
            match points.iter_mut().take(8).find(is_same) {
                Some(known) => known.separation = known.separation.min(point.separation),
                None => points.push(point),
            }
        }
        *self = Self { part: self.part, ..Self::new(self.normal.into(), &points).unwrap_or(*self) };
    }
}
