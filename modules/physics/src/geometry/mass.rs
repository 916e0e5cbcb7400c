//! A shape's volume, centre of mass and inertia.

use std::array::from_fn;

use samestep_core::math::{Fixed, Vector};
use samestep_core::record;

use super::convex::{Convex, Polytope, Round};
use super::frame::Frame;
use super::narrow::{Basis, V, fraction, mul, wide};

record! {
    /// The mass properties of a shape of uniform density. They are all zero for a mesh or a height
    /// field.
    pub struct MassProperties {
        /// In cubic metres.
        pub volume: Fixed,
        /// The centre of mass, in the shape's own space.
        pub center: Vector,
        /// The rows of the inertia tensor about `center` for each kilogram, in square metres.
        pub inertia: [Vector; 3],
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mass {
    /// In 64.64, so that the smallest pieces still have weights.
    volume: i128,
    pub(crate) center: V,
    /// The mean of the outer product of each point's offset from the centre with itself.
    spread: [V; 3],
}

fn diagonal(values: V) -> [V; 3] {
    V::AXES.map(|axis| axis.zip(values, mul))
}

fn add_outer_product(sum: &mut [V; 3], offset: V, weight: i64) {
    for (row, along) in sum.iter_mut().zip(offset.to_array()) {
        *row += offset * along * weight;
    }
}

impl Mass {
    pub(crate) fn of(convex: &Convex) -> Self {
        match *convex {
            Convex::Round(round) => Self::of_round(round),
            Convex::Flat(Polytope::Cuboid(half)) => Self {
                volume: wide(mul(half.x * 2, half.y * 2), half.z * 2),
                center: V::ZERO,
                spread: diagonal(half.map(|half| mul(half, half) / 3)),
            },
            Convex::Flat(Polytope::Hull(hull)) => hull.mass,
            Convex::Flat(Polytope::Triangle(_)) => Self::default(),
        }
    }

    fn of_round(Round { half, radius }: Round) -> Self {
        let square = mul(radius, radius);
        let length = half * 2 + radius * 4 / 3;
        let straight = fraction((half * 2).into(), length.into());
        let blend = |ends: i64, middle: i64| ends + mul(middle - ends, straight);
        let across = blend(square / 5, square / 4);
        let ends = square / 5 + mul(half, half) + mul(half, radius) * 3 / 4;
        Self {
            volume: wide(mul(square, Fixed::PI.raw()), length),
            center: V::ZERO,
            spread: diagonal(V::new(across, across, blend(ends, mul(half, half) / 3))),
        }
    }

    /// The convex solid within outward triangles, given any point of it.
    pub(crate) fn enclosed_by(triangles: impl Iterator<Item = [V; 3]>, apex: V) -> Self {
        let tetrahedra = triangles.map(|[a, b, c]| {
            let center = (a + b + c + apex).map(|sum| sum / 4);
            let mut spread = [V::ZERO; 3];
            for corner in [a, b, c, apex] {
                add_outer_product(&mut spread, corner - center, Fixed::from_ratio(1, 20).raw());
            }
            Self { volume: (b - a).cross(c - a).wide_dot(a - apex).max(0) / 6, center, spread }
        });
        Self::sum(&tetrahedra.collect::<Vec<_>>())
    }

    pub(crate) fn placed(&self, frame: &Frame) -> Self {
        let turned = Basis(frame.basis.0.map(|row| Basis(self.spread).apply(row)));
        let spread = turned.0.map(|row| frame.basis.apply(row));
        Self { volume: self.volume, center: frame.apply(self.center), spread }
    }

    pub(crate) fn sum(pieces: &[Self]) -> Self {
        let mut sum = Self { volume: pieces.iter().map(|p| p.volume).sum(), ..Self::default() };
        for piece in pieces {
            sum.center += piece.center * fraction(piece.volume, sum.volume);
        }
        for piece in pieces {
            let weight = fraction(piece.volume, sum.volume);
            sum.spread = from_fn(|row| sum.spread[row] + piece.spread[row] * weight);
            add_outer_product(&mut sum.spread, piece.center - sum.center, weight);
        }
        sum
    }
}

impl From<Mass> for MassProperties {
    fn from(mass: Mass) -> Self {
        let [x, y, z] = mass.spread;
        let rows = [
            V::new(y.y + z.z, -x.y, -x.z),
            V::new(-x.y, x.x + z.z, -y.z),
            V::new(-x.z, -y.z, x.x + y.y),
        ];
        Self {
            volume: Fixed::from_raw(i64::try_from(mass.volume >> 32).unwrap_or(i64::MAX)),
            center: mass.center.into(),
            inertia: rows.map(Vector::from),
        }
    }
}
