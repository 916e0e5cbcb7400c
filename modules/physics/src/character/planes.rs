//! The motion that is left among the surfaces that a character has met.

use arrayvec::ArrayVec;
use samestep_core::math::{Fixed, Vector};

use crate::geometry::narrow::V;

/// One motion is deflected at most this many times.
pub(super) const MAX_SLIDES: usize = 8;

/// Unit normals of surfaces that a motion must not go into.
#[derive(Default)]
pub(super) struct Planes(ArrayVec<Vector, MAX_SLIDES>);

/// `vector` minus its component along a unit normal.
pub(super) fn across(vector: Vector, normal: Vector) -> Vector {
    vector - normal * vector.dot(normal)
}

impl Planes {
    pub(super) fn add(&mut self, normal: Vector) {
        self.0.push(normal);
    }

    /// The motion nearest to `wanted` that goes into no plane. It runs free, along one plane or
    /// along the crease of two, or else is zero.
    pub(super) fn clip(&self, wanted: Vector) -> Vector {
        let rounding = Fixed::from_raw(64 + (V::from(wanted).largest() >> 20));
        let is_free = |motion: &Vector| self.0.iter().all(|plane| motion.dot(*plane) >= -rounding);
        if is_free(&wanted) {
            return wanted;
        }
        let faces = self.0.iter().map(|&plane| across(wanted, plane));
        let creases = self.0.iter().enumerate().flat_map(|(nth, &first)| {
            self.0[..nth].iter().map(move |&second| {
                let line = Vector::from(V::from(first).cross_direction(second.into()).normalized());
                line * wanted.dot(line)
            })
        });
        let free = faces.chain(creases).filter(is_free);
        free.max_by_key(|motion| motion.length_squared()).unwrap_or_default()
    }
}

impl FromIterator<Vector> for Planes {
    fn from_iter<I: IntoIterator<Item = Vector>>(normals: I) -> Self {
        Self(normals.into_iter().collect())
    }
}
