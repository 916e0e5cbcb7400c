//! Friction, which acts at the middle of a contact's points: two rows for sliding, one for twisting.

use std::array::from_fn;

use samestep_core::math::Fixed;

use super::algebra::{Sum, add_blend, blend, dot, mass_of, mul, scale};
use super::motion::{End, Levers, Mobility, Motion, SolverManifold};
use crate::geometry::narrow::{ONE, V, div};

/// A point that is this much farther off than the nearest does not count towards the middle.
const GAP: i64 = ONE / 128;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Friction {
    coefficient: i64,
    impulses: [i64; 2],
    twist_impulse: i64,
    /// One mass serves both directions, so that sliding friction is exactly opposite to the sliding.
    mass: i64,
    tangents: [V; 2],
    levers: [Levers; 2],
    twist_mass: i64,
    twist_spins: [V; 2],
    /// The root mean square of the distances from the middle to the points.
    radius: i64,
}

/// Two unit vectors that are perpendicular to `normal` and to each other (Duff and others, 2017).
#[inline(always)]
fn tangents(normal: V) -> [V; 2] {
    let V { x, y, z } = if normal.z < 0 { -normal } else { normal };
    let factor = mass_of(ONE + z);
    let (p, q) = (mul(x, factor), mul(y, factor));
    let first = V { x: ONE - mul(x, p), y: -mul(x, q), z: -x };
    [first, V { x: first.y, y: ONE - mul(y, q), z: -y }]
}

impl Friction {
    #[inline(never)]
    pub(super) fn build<const N: usize>(
        &mut self,
        patch: &SolverManifold,
        ends: [End<'_>; 2],
        mobility: &Mobility,
    ) {
        let along = tangents(patch.normal);
        (self.coefficient, self.tangents) = (patch.friction, along);
        self.impulses =
            [dot(along[0], patch.friction_impulse), dot(along[1], patch.friction_impulse)];
        (self.twist_impulse, self.twist_spins) = (0, [V::ZERO; 2]);
        let mut middle = patch.points[0];
        if N > 1 {
            let nearest = patch.gaps[..N].iter().fold(i64::MAX, |least, &gap| least.min(gap));
            let weights: [i64; N] = from_fn(|it| (GAP - (patch.gaps[it] - nearest)).max(0));
            let share = mass_of(weights.iter().sum());
            let weights: [i64; N] = from_fn(|it| mul(weights[it], share));
            middle = blend(from_fn(|it| patch.points[it]), weights);
            let squared = (0..N).fold(Sum::ZERO, |sum, it| {
                let away = patch.points[it] - middle;
                sum.plus(dot(away, away), weights[it])
            });
            self.radius = Fixed::from_raw(squared.round()).sqrt().raw();
            self.twist_spins = [ends[0].spun(-patch.normal), ends[1].spun(patch.normal)];
            self.twist_mass = mass_of(dot(patch.normal, self.twist_spins[1] - self.twist_spins[0]));
            self.twist_impulse = patch.twist_impulse;
        }
        let (mut inverse_mass, mut parted) = (0, V::ZERO);
        for (levers, tangent) in self.levers.iter_mut().zip(along) {
            *levers = Levers::at(ends, [middle, middle - patch.between], tangent);
            parted = mobility.parted(tangent);
            let own = levers.speed(Sum::ZERO.plus_dot(tangent, parted), levers.spins);
            inverse_mass = inverse_mass.max(own.round());
        }
        let linear = Sum::ZERO.plus_dot(along[0], parted);
        let coupling = self.levers[0].speed(linear, self.levers[1].spins).round();
        self.mass = mass_of(inverse_mass.wrapping_add(coupling.wrapping_abs()));
    }

    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.impulses == [0; 2] && self.twist_impulse == 0
    }

    /// The same rows without their impulses.
    pub(super) fn idle(&self) -> Self {
        Self { impulses: [0; 2], twist_impulse: 0, ..*self }
    }

    #[inline]
    pub(super) fn impulses(&self) -> (V, i64) {
        (blend(self.tangents, self.impulses), self.twist_impulse)
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, a: &mut Motion, b: &mut Motion, mobility: &Mobility) {
        self.twist(a, b, self.twist_impulse);
        self.push(a, b, mobility, self.impulses);
    }

    #[inline(always)]
    fn twist(&self, a: &mut Motion, b: &mut Motion, impulse: i64) {
        if impulse != 0 {
            a.angular += scale(self.twist_spins[0], impulse);
            b.angular += scale(self.twist_spins[1], impulse);
        }
    }

    #[inline(never)]
    fn push(&self, a: &mut Motion, b: &mut Motion, mobility: &Mobility, impulses: [i64; 2]) {
        let [first, second] = &self.levers;
        add_blend(&mut a.angular, &[first.spins[0], second.spins[0]], &impulses);
        add_blend(&mut b.angular, &[first.spins[1], second.spins[1]], &impulses);
        mobility.push(a, b, blend(self.tangents, impulses));
    }

    /// `loads` are the impulses along the normal.
    #[inline(never)]
    pub(super) fn solve<const N: usize>(
        &mut self,
        a: &mut Motion,
        b: &mut Motion,
        normal: V,
        mobility: &Mobility,
        loads: &[i64; 4],
    ) {
        let load = loads[..N].iter().fold(0, |sum: i64, &load| sum.wrapping_add(load));
        let limit = mul(load, self.coefficient).max(0);
        if N > 1 {
            let (limit, speed) =
                (mul(limit, self.radius).max(0), dot(normal, b.angular - a.angular));
            let wanted = self.twist_impulse.wrapping_sub(mul(self.twist_mass, speed));
            let before = std::mem::replace(&mut self.twist_impulse, wanted.clamp(-limit, limit));
            self.twist(a, b, self.twist_impulse.wrapping_sub(before));
        }
        let (before, mut wanted) = (self.impulses, [0; 2]);
        for row in 0..2 {
            let linear = Sum::ZERO.plus_dot(self.tangents[row], b.linear - a.linear);
            let speed = self.levers[row].speed(linear, [a.angular, b.angular]).round();
            wanted[row] = before[row].wrapping_sub(mul(self.mass, speed));
        }
        if wanted[0].wrapping_abs().wrapping_add(wanted[1].wrapping_abs()) > limit {
            wanted = within(wanted, limit);
        }
        self.impulses = wanted;
        let change = [wanted[0].wrapping_sub(before[0]), wanted[1].wrapping_sub(before[1])];
        self.push(a, b, mobility, change);
    }
}

#[inline(never)]
fn within(impulses: [i64; 2], limit: i64) -> [i64; 2] {
    if limit == 0 {
        return [0; 2];
    }
    let length = Fixed::from_raw(impulses[0]).hypot(Fixed::from_raw(impulses[1])).raw();
    let share = div(limit.min(length), length);
    impulses.map(|impulse| mul(impulse, share))
}
