//! Boxes and circles. A shape includes its edge, so two that touch overlap.

use bytemuck::{Pod, Zeroable};

use super::{Fixed, Segment, Squared, Vector, Vector2};

macro_rules! aligned_box {
    ($(#[$doc:meta])* $name:ident, $vector:ident, $($axis:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            /// The corner with the lowest coordinates.
            pub low: $vector,
            /// The corner with the highest. If any is below that of `low`, the box is empty.
            pub high: $vector,
        }

        impl $name {
            /// The box from `low` to `high`.
            #[inline]
            pub const fn new(low: $vector, high: $vector) -> Self {
                Self { low, high }
            }

            /// The box with these opposite corners, in either order.
            #[inline]
            pub fn from_corners(a: $vector, b: $vector) -> Self {
                Self::new(a.component_min(b), a.component_max(b))
            }

            /// The box that reaches `half_size` to each side of `center`.
            #[inline]
            pub fn around(center: $vector, half_size: $vector) -> Self {
                Self::new(center - half_size, center + half_size)
            }

            /// The point halfway between the corners.
            #[inline]
            pub fn center(self) -> $vector {
                self.low.lerp(self.high, Fixed::HALF)
            }

            /// Whether it contains no point at all.
            #[inline]
            pub fn is_empty(self) -> bool {
                $(self.high.$axis < self.low.$axis)||+
            }

            /// Whether `point` is inside or on the edge.
            #[inline]
            pub fn contains(self, point: $vector) -> bool {
                $(self.low.$axis <= point.$axis && point.$axis <= self.high.$axis)&&+
            }

            /// Whether the two have a point in common.
            #[inline]
            pub fn overlaps(self, other: Self) -> bool {
                !Self::new(self.low.component_max(other.low), self.high.component_min(other.high))
                    .is_empty()
            }

            /// The point of the box nearest to `point`, which is itself if it lies inside.
            #[inline]
            pub fn closest_point(self, point: $vector) -> $vector {
                point.component_max(self.low).component_min(self.high)
            }
        }
    };
}

aligned_box!(
    /// A rectangle on the map, with sides along the axes.
    Box2, Vector2, x, y
);
aligned_box!(
    /// A box in space, with sides along the axes.
    Box3, Vector, x, y, z
);

/// A filled circle on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Circle {
    /// In metres.
    pub center: Vector2,
    /// If negative, the circle is empty.
    pub radius: Fixed,
}

impl Circle {
    /// The circle of `radius` around `center`.
    #[inline]
    pub const fn new(center: Vector2, radius: Fixed) -> Self {
        Self { center, radius }
    }

    /// Whether `point` is inside or on the edge, exactly.
    #[inline]
    pub fn contains(self, point: Vector2) -> bool {
        self.center.is_within(point, self.radius)
    }

    /// Whether the two have a point in common, exactly.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let (a, b) = (self.radius.raw(), other.radius.raw());
        a >= 0
            && b >= 0
            && self.center.distance_squared(other.center) <= Squared::of(a as u64 + b as u64)
    }

    /// Whether it has a point in common with a box, exactly.
    #[inline]
    pub fn overlaps_box(self, area: Box2) -> bool {
        !area.is_empty() && self.contains(area.closest_point(self.center))
    }

    /// Whether it contains the segment's [closest point](Segment::closest_point) to its centre.
    pub fn overlaps_segment(self, segment: Segment) -> bool {
        self.contains(segment.closest_point(self.center))
    }

    /// The point of the circle nearest to `point`, which is itself if it lies inside. One on the
    /// edge is rounded, so it may lie a step outside.
    #[inline]
    pub fn closest_point(self, point: Vector2) -> Vector2 {
        self.center.move_towards(point, self.radius)
    }
}
