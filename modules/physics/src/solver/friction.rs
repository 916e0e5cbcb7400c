//! Friction, which acts at the middle of a contact's points: two rows for sliding, one for twisting.

use std::array::from_fn;

use samestep_core::math::Fixed;

use super::algebra::{Sum, blend, cross, dot, mass_of, mul, scale};
use super::motion::{Direction, End, Levers, Motion, Patch};
use crate::geometry::narrow::{ONE, V, div};

/// A point that is this much farther off than the nearest has no say in where the middle is.
const GAP: i64 = ONE / 128;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Friction {
    coefficient: i64,
    impulses: [i64; 2],
    twist_impulse: i64,
    /// One mass serves both directions, so that sliding friction is exactly opposite to the sliding.
    mass: i64,
    tangents: [Direction; 2],
    levers: [Levers; 2],
    twist_mass: i64,
    twist_spins: [V; 2],
    /// From the middle to each point.
    radii: [i64; 4],
}

/// Two unit vectors that are square to `normal` and to each other (Duff and others, 2017).
#[inline(always)]
fn tangents(normal: V) -> [V; 2] {
    let V { x, y, z } = if normal.z < 0 { -normal } else { normal };
    let factor = mass_of(ONE + z);
    let (p, q) = (mul(x, factor), mul(y, factor));
    let first = V { x: ONE - mul(x, p), y: -mul(x, q), z: -x };
    [first, V { x: first.y, y: ONE - mul(y, q), z: -y }]
}

impl Friction {
    #[inline(always)]
    pub(super) fn build<const N: usize>(&mut self, patch: &Patch, ends: [End<'_>; 2]) {
        let along = tangents(patch.normal);
        self.coefficient = patch.friction;
        self.impulses = along.map(|tangent| dot(tangent, patch.friction_impulse));
        (self.twist_impulse, self.twist_spins) = (0, [V::ZERO; 2]);
        let mut middle = patch.points[0];
        if N > 1 {
            let nearest = patch.gaps[..N].iter().fold(i64::MAX, |least, &gap| least.min(gap));
            let weights: [i64; N] = from_fn(|it| (GAP - (patch.gaps[it] - nearest)).max(0));
            let share = mass_of(weights.iter().sum());
            middle = blend(from_fn(|it| patch.points[it]), weights.map(|it| mul(it, share)));
            for (radius, &point) in self.radii.iter_mut().zip(&patch.points[..N]) {
                let across = cross(point - middle, patch.normal);
                *radius = Fixed::from_raw(dot(across, across)).sqrt().raw();
            }
            self.twist_spins = [ends[0].spun(-patch.normal), ends[1].spun(patch.normal)];
            self.twist_mass = mass_of(dot(patch.normal, self.twist_spins[1] - self.twist_spins[0]));
            self.twist_impulse = patch.twist_impulse;
        }
        let mut inverse_mass = 0;
        for (row, tangent) in along.into_iter().enumerate() {
            self.tangents[row] = Direction::new(ends, tangent);
            self.levers[row] = Levers::at(ends, [middle, middle - patch.between], tangent);
            let (linear, levers) = (self.tangents[row].inverse_mass(), &self.levers[row]);
            inverse_mass = inverse_mass.max(levers.speed(linear, levers.spins).round());
        }
        let [a, b] = self.tangents[1].pushes;
        let linear = Sum::ZERO.plus_dot(along[0], b - a);
        let coupling = self.levers[0].speed(linear, self.levers[1].spins).round();
        self.mass = mass_of(inverse_mass.wrapping_add(coupling.wrapping_abs()));
    }

    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.impulses == [0; 2] && self.twist_impulse == 0
    }

    pub(super) fn impulses(&self) -> (V, i64) {
        (blend(self.tangents.map(|it| it.along), self.impulses), self.twist_impulse)
    }

    #[inline(always)]
    pub(super) fn apply_again(&self, pair: &mut [Motion; 2]) {
        self.twist(pair, self.twist_impulse);
        self.push(pair, self.impulses);
    }

    #[inline(always)]
    fn twist(&self, pair: &mut [Motion; 2], impulse: i64) {
        for (body, spin) in pair.iter_mut().zip(self.twist_spins) {
            body.angular = body.angular + scale(spin, impulse);
        }
    }

    #[inline(always)]
    fn push(&self, pair: &mut [Motion; 2], impulses: [i64; 2]) {
        let Self { tangents, levers, .. } = self;
        for (end, body) in pair.iter_mut().enumerate() {
            let linear = blend([tangents[0].pushes[end], tangents[1].pushes[end]], impulses);
            let angular = blend([levers[0].spins[end], levers[1].spins[end]], impulses);
            *body = *body + Motion { linear, angular };
        }
    }

    /// `loads` are the impulses along the normal.
    #[inline(always)]
    pub(super) fn solve<const N: usize>(
        &mut self,
        pair: &mut [Motion; 2],
        normal: V,
        loads: &[i64; 4],
    ) {
        if N > 1 {
            let grip = (0..N).fold(Sum::ZERO, |sum, it| sum.plus(loads[it], self.radii[it]));
            let limit = mul(grip.round(), self.coefficient).max(0);
            let speed = dot(normal, pair[1].angular - pair[0].angular);
            let wanted = self.twist_impulse.wrapping_sub(mul(self.twist_mass, speed));
            let before = std::mem::replace(&mut self.twist_impulse, wanted.clamp(-limit, limit));
            self.twist(pair, self.twist_impulse.wrapping_sub(before));
        }
        let ([a, b], before) = (*pair, self.impulses);
        let mut wanted = [0; 2];
        for row in 0..2 {
            let linear = Sum::ZERO.plus_dot(self.tangents[row].along, b.linear - a.linear);
            let speed = self.levers[row].speed(linear, [a.angular, b.angular]).round();
            wanted[row] = before[row].wrapping_sub(mul(self.mass, speed));
        }
        let load = loads[..N].iter().fold(0, |sum: i64, &load| sum.wrapping_add(load));
        let limit = mul(load, self.coefficient).max(0);
        if wanted[0].wrapping_abs().wrapping_add(wanted[1].wrapping_abs()) > limit {
            wanted = within(wanted, limit);
        }
        self.impulses = wanted;
        self.push(pair, [wanted[0].wrapping_sub(before[0]), wanted[1].wrapping_sub(before[1])]);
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
