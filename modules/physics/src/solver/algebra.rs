//! The solver's arithmetic, on raw 32.32 numbers. It wraps, since the limits bound every value.
//!
//! Its sums round to the nearest with ties upwards, which is cheaper than the geometry's rule and
//! as free of drift, since an exact tie in 32 bits is so rare.

use samestep_core::math::{Fixed, Quaternion};

use crate::geometry::narrow::{Basis, ONE, V, div};

/// A row whose inverse mass is lower than this cannot move anything.
pub(super) const STUCK: i64 = 1 << 12;

/// A sum of products that is rounded once, to the nearest.
#[derive(Clone, Copy)]
pub(crate) struct Sum(i128);

impl Sum {
    pub(crate) const ZERO: Self = Self(1 << 31);

    #[inline(always)]
    pub(crate) fn plus(self, a: i64, b: i64) -> Self {
        Self(self.0.wrapping_add(i128::from(a).wrapping_mul(b.into())))
    }

    #[inline(always)]
    pub(crate) fn minus(self, a: i64, b: i64) -> Self {
        Self(self.0.wrapping_sub(i128::from(a).wrapping_mul(b.into())))
    }

    #[inline(always)]
    pub(crate) fn plus_dot(self, a: V, b: V) -> Self {
        self.plus(a.x, b.x).plus(a.y, b.y).plus(a.z, b.z)
    }

    #[inline(always)]
    pub(crate) fn round(self) -> i64 {
        (self.0 >> 32) as i64
    }
}

#[inline(always)]
pub(crate) fn mul(a: i64, b: i64) -> i64 {
    Sum::ZERO.plus(a, b).round()
}

#[inline(always)]
pub(crate) fn dot(a: V, b: V) -> i64 {
    Sum::ZERO.plus_dot(a, b).round()
}

#[inline(always)]
pub(crate) fn cross(a: V, b: V) -> V {
    let part = |p, q, r, s| Sum::ZERO.plus(p, q).minus(r, s).round();
    V { x: part(a.y, b.z, a.z, b.y), y: part(a.z, b.x, a.x, b.z), z: part(a.x, b.y, a.y, b.x) }
}

/// The sum of some vectors, each times its weight.
#[inline(always)]
pub(crate) fn blend<const N: usize>(vectors: [V; N], weights: [i64; N]) -> V {
    let mut sums = [Sum::ZERO; 3];
    for (vector, weight) in vectors.into_iter().zip(weights) {
        let [x, y, z] = sums;
        sums = [x.plus(vector.x, weight), y.plus(vector.y, weight), z.plus(vector.z, weight)];
    }
    V { x: sums[0].round(), y: sums[1].round(), z: sums[2].round() }
}

/// Adds the first `N` vectors to `sum`, each times its weight.
#[inline(always)]
pub(super) fn add_blend<const N: usize>(sum: &mut V, vectors: &[V], weights: &[i64; N]) {
    let add = |to: &mut i64, part: fn(&V) -> i64| {
        let terms = (0..N).fold(Sum::ZERO, |sum, it| sum.plus(part(&vectors[it]), weights[it]));
        *to = to.wrapping_add(terms.round());
    };
    add(&mut sum.x, |it| it.x);
    add(&mut sum.y, |it| it.y);
    add(&mut sum.z, |it| it.z);
}

#[inline(always)]
pub(crate) fn scale(vector: V, factor: i64) -> V {
    blend([vector], [factor])
}

/// A matrix, given by its columns, times a vector.
#[inline(always)]
pub(crate) fn times(matrix: &[V; 3], vector: V) -> V {
    blend(*matrix, vector.to_array())
}

#[inline(always)]
pub(crate) fn vector([x, y, z]: [i64; 3]) -> V {
    V { x, y, z }
}

/// Keeps the components whose mask is all ones.
#[inline(always)]
pub(crate) fn masked(vector: V, mask: V) -> V {
    V { x: vector.x & mask.x, y: vector.y & mask.y, z: vector.z & mask.z }
}

/// A cheap upper bound on the length.
#[inline(always)]
pub(crate) fn span(vector: V) -> i64 {
    vector
        .to_array()
        .into_iter()
        .fold(0, |sum: i64, part| sum.saturating_add(part.saturating_abs()))
}

/// The mass of a row that has this inverse mass.
#[inline]
pub(super) fn mass_of(inverse: i64) -> i64 {
    if inverse < STUCK { 0 } else { (u64::MAX / inverse as u64) as i64 }
}

/// The inverse of a symmetric matrix over its free axes. The others' rows and columns are zero.
pub(crate) fn inverse(matrix: [V; 3], is_free: [bool; 3]) -> [V; 3] {
    let mut cells = matrix.map(V::to_array);
    // The determinant keeps its digits only if the largest entry is near a fixed size.
    let largest = (0..3).map(|axis| cells[axis][axis]).max().unwrap_or(ONE).max(1);
    for (row, cells) in cells.iter_mut().enumerate() {
        for (column, cell) in cells.iter_mut().enumerate() {
            *cell = match is_free[row] && is_free[column] {
                true => div(cell.saturating_mul(64), largest),
                false => i64::from(row == column) * 64 * ONE,
            };
        }
    }
    let [a, b, c] = cells.map(vector);
    let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = dot(a, cofactors[0]);
    let cell = |cofactor| div(div(cofactor, determinant).saturating_mul(64), largest);
    std::array::from_fn(|row| {
        vector(cofactors[row].to_array().map(|it| if is_free[row] { cell(it) } else { 0 }))
    })
}

/// The rotation about `angle`, by its length, which is at most about 2.
#[inline]
pub(crate) fn rotation_by(angle: V) -> Quaternion {
    let squared = dot(angle, angle);
    let series = |terms: [i64; 4]| terms.into_iter().fold(0, |sum, term| term - mul(sum, squared));
    let axis = scale(angle, series([ONE / 645_120, ONE / 3840, ONE / 48, ONE / 2]));
    quaternion(axis, series([ONE / 46_080, ONE / 384, ONE / 8, ONE]))
}

#[inline(always)]
pub(crate) fn quaternion(axis: V, w: i64) -> Quaternion {
    let [x, y, z, w] = [axis.x, axis.y, axis.z, w].map(Fixed::from_raw);
    Quaternion::new(x, y, z, w)
}

#[inline(always)]
pub(crate) fn axis_of(rotation: Quaternion) -> V {
    V { x: rotation.x.raw(), y: rotation.y.raw(), z: rotation.z.raw() }
}

/// `second` after `first`, for quaternions whose length is about 1.
#[inline]
pub(crate) fn compose(second: Quaternion, first: Quaternion) -> Quaternion {
    let (a, p, b, q) = (axis_of(second), second.w.raw(), axis_of(first), first.w.raw());
    let part = |a1, b1, a2, b2, a3, b3| {
        Sum::ZERO.plus(p, b1).plus(a1, q).plus(a2, b3).minus(a3, b2).round()
    };
    let axis = V {
        x: part(a.x, b.x, a.y, b.y, a.z, b.z),
        y: part(a.y, b.y, a.z, b.z, a.x, b.x),
        z: part(a.z, b.z, a.x, b.x, a.y, b.y),
    };
    quaternion(axis, Sum::ZERO.plus(p, q).plus_dot(-a, b).round())
}

/// Brings a length that is near 1 nearer.
#[inline]
pub(crate) fn renormalized(rotation: Quaternion) -> Quaternion {
    let (axis, w) = (axis_of(rotation), rotation.w.raw());
    let factor = (3 * ONE - Sum::ZERO.plus_dot(axis, axis).plus(w, w).round()) / 2;
    quaternion(scale(axis, factor), mul(w, factor))
}

#[inline]
pub(crate) fn rotate(rotation: Quaternion, point: V) -> V {
    let axis = axis_of(rotation);
    let across = cross(axis + axis, point);
    point + scale(across, rotation.w.raw()) + cross(axis, across)
}

/// Where a rotation takes X, Y and Z.
#[inline]
pub(crate) fn axes(rotation: Quaternion) -> [V; 3] {
    Basis::from(rotation).inverse().0
}

/// A symmetric matrix in a body's axes, in those of the world.
#[inline]
pub(crate) fn turned(matrix: &[V; 3], axes: &[V; 3]) -> [V; 3] {
    let ([a, b, c], [u, v, w]) = (*matrix, *axes);
    let [p, q, r] = match a.y | a.z | b.x | b.z | c.x | c.y {
        0 if a.x == b.y && b.y == c.z => return *matrix,
        0 => [scale(u, a.x), scale(v, b.y), scale(w, c.z)],
        _ => [times(axes, a), times(axes, b), times(axes, c)],
    };
    let first = blend([p, q, r], [u.x, v.x, w.x]);
    let cell = |left: [i64; 3], right: [i64; 3]| dot(vector(left), vector(right));
    let yy = cell([p.y, q.y, r.y], [u.y, v.y, w.y]);
    let yz = cell([p.z, q.z, r.z], [u.y, v.y, w.y]);
    let zz = cell([p.z, q.z, r.z], [u.z, v.z, w.z]);
    [first, V::new(first.y, yy, yz), V::new(first.z, yz, zz)]
}
