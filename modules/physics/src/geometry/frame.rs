//! Where one shape lies as seen from another, and boxes around shapes.

use samestep_core::math::{Box3, Quaternion, Vector};

use super::narrow::{Basis, V};

/// Turns, and then moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) basis: Basis,
    pub(crate) origin: V,
}

impl Frame {
    pub(crate) const IDENTITY: Self = Self { basis: Basis::IDENTITY, origin: V::ZERO };

    #[inline]
    pub(crate) fn new(origin: V, rotation: Quaternion) -> Self {
        Self { basis: rotation.into(), origin }
    }

    #[inline(always)]
    pub(crate) fn apply(&self, point: V) -> V {
        self.basis.apply(point) + self.origin
    }

    #[inline(always)]
    pub(crate) fn unapply(&self, point: V) -> V {
        self.basis.unapply(point - self.origin)
    }

    #[inline]
    pub(crate) fn inverse(&self) -> Self {
        Self { basis: self.basis.inverse(), origin: self.unapply(V::ZERO) }
    }

    /// `other`, which is given in the same space as this frame, as seen from this frame.
    #[inline]
    pub(crate) fn locate(&self, other: &Self) -> Self {
        let ([x, y, z], axes) = (self.basis.inverse().0, other.basis.inverse());
        let basis = Basis([axes.apply(x), axes.apply(y), axes.apply(z)]);
        Self { basis, origin: self.unapply(other.origin) }
    }

    /// `inner`, which is given in this frame, in the space around this frame.
    pub(crate) fn place(&self, inner: &Self) -> Self {
        let axes = inner.basis.inverse();
        let basis = Basis(self.basis.0.map(|row| axes.apply(row)));
        Self { basis, origin: self.apply(inner.origin) }
    }
}

/// A box with sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: V,
    pub(crate) high: V,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { low: V::splat(i64::MAX), high: V::splat(i64::MIN) };

    #[inline]
    pub(crate) fn around(center: V, half: V) -> Self {
        Self { low: center, high: center }.grown(half)
    }

    #[inline]
    pub(crate) fn of(points: impl IntoIterator<Item = V>) -> Self {
        let add = |bounds: Self, point| bounds.union(Self { low: point, high: point });
        points.into_iter().fold(Self::EMPTY, add)
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.zip(other.low, i64::min), high: self.high.zip(other.high, i64::max) }
    }

    #[inline]
    pub(crate) fn grown(self, by: V) -> Self {
        let low = self.low.zip(by, i64::saturating_sub);
        Self { low, high: self.high.zip(by, i64::saturating_add) }
    }

    #[inline]
    pub(crate) fn moved(self, by: V) -> Self {
        let low = self.low.zip(by, i64::saturating_add);
        Self { low, high: self.high.zip(by, i64::saturating_add) }
    }

    /// All that it passes through on its way.
    #[inline]
    pub(crate) fn swept(self, motion: V) -> Self {
        self.union(self.moved(motion))
    }

    #[inline]
    pub(crate) fn center(&self) -> V {
        self.low.zip(self.high, i64::midpoint)
    }

    /// Rounded up, so that it reaches both corners from the centre.
    #[inline]
    pub(crate) fn half(&self) -> V {
        self.high.zip(self.low, |high, low| (high >> 1).saturating_sub(low >> 1).saturating_add(1))
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let is_ordered = |a: V, b: V| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        is_ordered(self.low, other.high) & is_ordered(other.low, self.high)
    }

    /// The bounds of this box when it lies in `frame`.
    pub(crate) fn placed(&self, frame: &Frame) -> Self {
        Self::around(frame.apply(self.center()), frame.basis.reach(self.half()))
    }
}

impl From<Box3> for Bounds {
    fn from(bounds: Box3) -> Self {
        Self { low: bounds.low.into(), high: bounds.high.into() }
    }
}

impl From<Bounds> for Box3 {
    fn from(bounds: Bounds) -> Self {
        Self::new(Vector::from(bounds.low), Vector::from(bounds.high))
    }
}
