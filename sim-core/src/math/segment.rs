//! Line segments on the map.

use bytemuck::{Pod, Zeroable};

use super::direction::Direction;
use super::{Box2, Circle, Fixed, Squared, Vector2};

/// The straight line between two points on the map, both included. They may coincide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    /// One end.
    pub start: Vector2,
    /// The other.
    pub end: Vector2,
}

impl Segment {
    /// The segment from `start` to `end`.
    #[inline]
    pub const fn new(start: Vector2, end: Vector2) -> Self {
        Self { start, end }
    }

    /// Whether `point` lies exactly on it.
    pub fn contains(self, point: Vector2) -> bool {
        self.bounds().contains(point) && self.side(point) == 0
    }

    /// Whether the two cross or touch, exactly.
    pub fn overlaps(self, other: Self) -> bool {
        self.bounds().overlaps(other.bounds()) && self.separates(other) && other.separates(self)
    }

    /// Whether it has a point in common with a box, exactly.
    pub fn overlaps_box(self, area: Box2) -> bool {
        let Box2 { low, high } = area;
        let falling = Self::new(Vector2::new(low.x, high.y), Vector2::new(high.x, low.y));
        self.bounds().overlaps(area)
            && (self.separates(Self::new(low, high)) || self.separates(falling))
    }

    /// The point of the segment nearest to `point`.
    pub fn closest_point(self, point: Vector2) -> Vector2 {
        let (start, end, point) = (self.start.to_array(), self.end.to_array(), point.to_array());
        let direction = Direction::between(start, end);
        if direction.distance(end, point) >= 0 {
            return self.end;
        }
        let along = direction.distance(start, point).max(0);
        self.bounds().closest_point(Vector2::from_array(direction.advance(start, along)))
    }

    /// How far along it first touches a box, from 0 at `start` to 1 at `end`, rounded down. There
    /// is an answer exactly when it [overlaps the box](Self::overlaps_box).
    pub fn first_hit_box(self, area: Box2) -> Option<Fixed> {
        let Self { start, end } = self;
        let nearest = area.closest_point(start);
        let gap = |a: Fixed, b: Fixed| a.raw().abs_diff(b.raw()).into();
        let entry = |from, side, to| fraction(gap(from, side), gap(from, to));
        self.overlaps_box(area)
            .then(|| entry(start.x, nearest.x, end.x).max(entry(start.y, nearest.y, end.y)))
    }

    /// How far along it first touches a circle, from 0 at `start` to 1 at `end`. There is an answer
    /// exactly when [the circle overlaps it](Circle::overlaps_segment).
    pub fn first_hit_circle(self, circle: Circle) -> Option<Fixed> {
        circle.overlaps_segment(self).then(|| {
            if circle.contains(self.start) {
                return Fixed::ZERO;
            }
            let (start, end) = (self.start.to_array(), self.end.to_array());
            let direction = Direction::between(start, end);
            let to_foot = direction.distance(start, circle.center.to_array());
            let foot = Vector2::from_array(direction.advance(start, to_foot));
            let [radius, miss] =
                [circle.radius, foot.distance(circle.center)].map(|length| length.raw() as u128);
            let half_chord =
                Squared::from_raw((radius * radius).saturating_sub(miss * miss)).sqrt();
            fraction(to_foot - i128::from(half_chord.raw()), direction.distance(start, end))
        })
    }

    fn bounds(self) -> Box2 {
        Box2::from_corners(self.start, self.end)
    }

    /// Whether the endless line through this segment meets `other`.
    fn separates(self, other: Self) -> bool {
        self.side(other.start) * self.side(other.end) <= 0
    }

    /// 1 or −1 for the two sides of the line and 0 on it: the exact sign of a cross product.
    fn side(self, point: Vector2) -> i8 {
        // Offsets have 65 bits, so their products are kept as sign and magnitude.
        let offset = |from: Fixed, to: Fixed| (to.cmp(&from) as i8, to.raw().abs_diff(from.raw()));
        let product = |a: (i8, u64), b: (i8, u64)| (a.0 * b.0, u128::from(a.1) * u128::from(b.1));
        let Self { start, end } = self;
        let left = product(offset(start.x, end.x), offset(start.y, point.y));
        let right = product(offset(start.y, end.y), offset(start.x, point.x));
        if left.0 == right.0 {
            left.0 * left.1.cmp(&right.1) as i8
        } else {
            (left.0 - right.0).signum()
        }
    }
}

/// `part / whole`, rounded down and kept from 0 to 1. It is 0 if `whole` is.
fn fraction(part: i128, whole: i128) -> Fixed {
    if whole <= 0 {
        return Fixed::ZERO;
    }
    Fixed::from_raw(((part.clamp(0, whole) << 32) / whole) as i64)
}
