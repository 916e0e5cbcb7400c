//! The convex pieces that all shapes are made of, each in its own space.

use super::frame::{Bounds, Frame};
use super::hull::Hull;
use super::narrow::{V, wide};

#[derive(Clone, Copy)]
pub(crate) enum Convex<'a> {
    Round(Round),
    Flat(Polytope<'a>),
}

/// All within `radius` of a segment along Z: a capsule or, with no length, a sphere.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub(crate) half: i64,
    pub(crate) radius: i64,
}

#[derive(Clone, Copy)]
pub(crate) enum Polytope<'a> {
    /// With its half size. Bit `n` of a corner's number says that it is high on axis `n`.
    Cuboid(V),
    Hull(&'a Hull),
    /// It has two faces, back to back.
    Triangle(&'a Triangle),
}

pub(crate) struct Triangle {
    pub(crate) corners: [V; 3],
    pub(crate) normal: V,
}

#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub(crate) normal: V,
    pub(crate) offset: i64,
}

/// The first face has the corners in this order, and the second in the other.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) corners: [u8; 2],
    pub(crate) faces: [u8; 2],
}

const fn edge(from: u8, to: u8, left: u8, right: u8) -> Edge {
    Edge { corners: [from, to], faces: [left, right] }
}

/// +X, −X, +Y, −Y, +Z and −Z. The right-hand rule gives each one's outward normal.
const CUBOID_FACES: [[u8; 4]; 6] =
    [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
const CUBOID_EDGES: [Edge; 12] = [
    edge(0, 1, 3, 5),
    edge(2, 3, 5, 2),
    edge(4, 5, 4, 3),
    edge(6, 7, 2, 4),
    edge(0, 2, 5, 1),
    edge(1, 3, 0, 5),
    edge(4, 6, 1, 4),
    edge(5, 7, 4, 0),
    edge(0, 4, 1, 3),
    edge(1, 5, 3, 0),
    edge(2, 6, 2, 1),
    edge(3, 7, 0, 2),
];
const TRIANGLE_FACES: [[u8; 3]; 2] = [[0, 1, 2], [0, 2, 1]];
const TRIANGLE_EDGES: [Edge; 3] = [edge(0, 1, 0, 1), edge(1, 2, 0, 1), edge(2, 0, 0, 1)];

/// The number of the greatest score, the first among equals, and that score.
#[inline(always)]
pub(crate) fn best<T: Ord + Copy>(count: usize, score: impl Fn(usize) -> T) -> (usize, T) {
    let mut best = (0, score(0));
    for index in 1..count {
        let value = score(index);
        if value > best.1 {
            best = (index, value);
        }
    }
    best
}

impl Plane {
    #[inline(always)]
    pub(crate) fn height(&self, point: V) -> i64 {
        self.normal.dot(point).wrapping_sub(self.offset)
    }
}

impl Round {
    #[inline]
    pub(crate) fn segment(&self, frame: &Frame) -> [V; 2] {
        let half = frame.basis.inverse().0[2] * self.half;
        [frame.origin - half, frame.origin + half]
    }
}

impl<'a> Polytope<'a> {
    #[inline(always)]
    pub(crate) fn corner(&self, index: u8) -> V {
        match *self {
            Self::Cuboid(half) => {
                let side = |bit: u8, half: i64| if index & bit == 0 { -half } else { half };
                V::new(side(1, half.x), side(2, half.y), side(4, half.z))
            }
            Self::Hull(hull) => hull.corners[usize::from(index)],
            Self::Triangle(triangle) => triangle.corners[usize::from(index)],
        }
    }

    #[inline(always)]
    pub(crate) fn face_count(&self) -> usize {
        match self {
            Self::Cuboid(_) => 6,
            Self::Hull(hull) => hull.planes.len(),
            Self::Triangle(_) => 2,
        }
    }

    #[inline(always)]
    pub(crate) fn normal(&self, face: usize) -> V {
        match self {
            Self::Cuboid(_) => V::AXES[face / 2].negated_if(face % 2 == 1),
            Self::Hull(hull) => hull.planes[face].normal,
            Self::Triangle(triangle) => triangle.normal.negated_if(face == 1),
        }
    }

    #[inline(always)]
    pub(crate) fn plane(&self, face: usize) -> Plane {
        let normal = self.normal(face);
        let offset = match self {
            Self::Cuboid(half) => half.to_array()[face / 2],
            Self::Hull(hull) => hull.planes[face].offset,
            Self::Triangle(triangle) => normal.dot(triangle.corners[0]),
        };
        Plane { normal, offset }
    }

    /// A face's corners in order, and a number for its first side that no other face's sides have.
    #[inline(always)]
    pub(crate) fn face(&self, face: usize) -> (&'a [u8], u16) {
        match *self {
            Self::Cuboid(_) => (&CUBOID_FACES[face], face as u16 * 4),
            Self::Hull(hull) => {
                let (start, end) = (hull.face_starts[face], hull.face_starts[face + 1]);
                (&hull.face_corners[start.into()..end.into()], start)
            }
            Self::Triangle(_) => (&TRIANGLE_FACES[face], face as u16 * 3),
        }
    }

    #[inline(always)]
    pub(crate) fn edges(&self) -> &'a [Edge] {
        match *self {
            Self::Cuboid(_) => &CUBOID_EDGES,
            Self::Hull(hull) => &hull.edges,
            Self::Triangle(_) => &TRIANGLE_EDGES,
        }
    }

    #[inline(always)]
    pub(crate) fn ends(&self, edge: &Edge) -> [V; 2] {
        [self.corner(edge.corners[0]), self.corner(edge.corners[1])]
    }

    /// The corner that lies farthest in a direction.
    #[inline]
    pub(crate) fn support(&self, direction: V) -> u8 {
        let corners = match self {
            Self::Cuboid(_) => {
                let V { x, y, z } = direction;
                return u8::from(x > 0) | u8::from(y > 0) << 1 | u8::from(z > 0) << 2;
            }
            Self::Hull(hull) => &hull.corners[..],
            Self::Triangle(triangle) => &triangle.corners,
        };
        best(corners.len(), |index| corners[index].wide_dot(direction)).0 as u8
    }

    /// How far it reaches in a unit direction.
    #[inline]
    pub(crate) fn reach(&self, direction: V) -> i64 {
        match self {
            Self::Cuboid(half) => half.dot(direction.abs()),
            _ => self.corner(self.support(direction)).dot(direction),
        }
    }

    /// Of the faces at the farthest corner in a direction, the one that faces it most nearly.
    #[inline]
    pub(crate) fn face_towards(&self, direction: V) -> usize {
        match self {
            Self::Cuboid(_) => {
                let along = direction.to_array();
                let (axis, _) = best(3, |axis| along[axis].abs());
                axis * 2 + usize::from(along[axis] < 0)
            }
            Self::Hull(hull) => {
                let faces = &hull.corner_faces[usize::from(self.support(direction))];
                let facing = |nth: usize| self.normal(faces[nth].into()).wide_dot(direction);
                faces[best(faces.len(), facing).0].into()
            }
            Self::Triangle(triangle) => usize::from(triangle.normal.wide_dot(direction) < 0),
        }
    }

    /// Calls `visit` with a corner of each side of a face, and that side's outward direction.
    #[inline(always)]
    pub(crate) fn for_each_side(&self, face: usize, mut visit: impl FnMut(u16, V, V)) {
        let ((corners, first), normal) = (self.face(face), self.normal(face));
        let mut from = self.corner(corners[corners.len() - 1]);
        for (side, &corner) in (first..).zip(corners) {
            let to = self.corner(corner);
            visit(side, from, (to - from).cross(normal));
            from = to;
        }
    }

    /// Whether `point` lies straight above or below a face.
    pub(crate) fn is_over(&self, face: usize, point: V) -> bool {
        let mut is_inside = true;
        self.for_each_side(face, |_, corner, outward| {
            is_inside &= outward.wide_dot(point - corner) <= 0;
        });
        is_inside
    }
}

impl Convex<'_> {
    pub(crate) fn radius(&self) -> i64 {
        match self {
            Self::Round(round) => round.radius,
            Self::Flat(_) => 0,
        }
    }

    pub(crate) fn bounds(&self, frame: &Frame) -> Bounds {
        match self {
            Self::Round(round) => Bounds::of(round.segment(frame)).grown(V::splat(round.radius)),
            Self::Flat(Polytope::Cuboid(half)) => {
                Bounds::around(frame.origin, frame.basis.reach(*half))
            }
            Self::Flat(Polytope::Hull(hull)) => {
                Bounds::of(hull.corners.iter().map(|&corner| frame.apply(corner)))
            }
            Self::Flat(Polytope::Triangle(triangle)) => {
                Bounds::of(triangle.corners.map(|corner| frame.apply(corner)))
            }
        }
    }

    /// Half its least thickness, and the distance from its origin to its farthest point.
    pub(crate) fn extent(&self) -> (i64, i64) {
        match self {
            Self::Round(round) => (round.radius, round.half + round.radius),
            Self::Flat(Polytope::Cuboid(half)) => (half.x.min(half.y).min(half.z), half.length()),
            Self::Flat(Polytope::Hull(hull)) => hull.extent,
            Self::Flat(Polytope::Triangle(_)) => (0, 0),
        }
    }
}

/// Whether the angle between `direction` and a unit vector's plane has a sine above `sine`.
pub(crate) fn leans(direction: V, unit: V, sine: i64) -> bool {
    let height = direction.dot(unit);
    height > 0 && wide(height, height) > (direction * sine).square()
}
