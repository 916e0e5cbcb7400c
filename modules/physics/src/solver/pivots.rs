//! A ball joint without limits, spring or motor, of which ropes and chains have many.
//!
//! Its three rows lie along the world's axes, which saves half of the work of general rows.

use super::algebra::{STUCK, Sum, blend, cross, mass_of, mul, rotate};
use super::joints::{MAX_OFFSET, SolverJoint};
use super::motion::{End, Inertia, Motion, Softness, Travel};
use super::rows::MAX_PULL;
use crate::geometry::narrow::{ONE, V, div};

/// If no row's inverse mass is above this, the factors serve until an arm has turned by 2°.
const WELL_CONDITIONED: i64 = 64 * ONE;

#[derive(Default)]
pub(super) struct Pivot {
    pub(super) bodies: [usize; 2],
    /// The lighter body's mass divided by each body's own.
    shares: [i64; 2],
    /// What a unit of impulse along each axis adds to each body's velocity.
    pushes: [V; 2],
    /// The same for its angular velocity, but for the first body's minus sign.
    spins: [[V; 3]; 2],
    arms: [V; 2],
    error: V,
    pub(super) impulse: V,
    /// The inverse of D, and L below its diagonal, in the LDLᵀ factorisation.
    masses: V,
    factors: [i64; 3],
    /// The arms that those are for, and how far each may move from there.
    factored_arms: [V; 2],
    leeway: [i64; 2],
    first_arms: [V; 2],
    between: V,
}

impl Pivot {
    /// It has no rows until it has [followed](Self::follow) its bodies.
    #[inline]
    pub(super) fn new(coupling: &SolverJoint, inertias: &[Inertia]) -> Self {
        let SolverJoint { arms, between, bodies: [a, b], impulses: [x, y, z, ..], .. } = *coupling;
        let ([first, second], _) = End::pair(&inertias[a as usize], &inertias[b as usize]);
        Self {
            bodies: [a as usize, b as usize],
            shares: [first.share, second.share],
            pushes: [first.pushed(V::splat(ONE)), second.pushed(V::splat(ONE))],
            impulse: V { x, y, z },
            first_arms: arms,
            between,
            ..Self::default()
        }
    }

    /// Builds the rows for where the bodies are now.
    pub(super) fn follow(&mut self, inertias: &[Inertia], travels: &[Travel]) {
        let [a, b] = self.bodies;
        let end = |body: usize, share| End { inertia: &inertias[body], share };
        let ends = [end(a, self.shares[0]), end(b, self.shares[1])];
        let (a, b) = (&travels[a], &travels[b]);
        let (p, q) =
            (rotate(a.rotation, self.first_arms[0]), rotate(b.rotation, self.first_arms[1]));
        let apart = self.between + b.moved.linear - a.moved.linear + q - p;
        self.error = apart.map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET));
        (self.arms, self.spins) = ([p, q], [ends[0].spins_at(p), ends[1].spins_at(q)]);
        let has_turned =
            |end: usize| (self.arms[end] - self.factored_arms[end]).largest() >= self.leeway[end];
        if has_turned(0) || has_turned(1) {
            self.factorize();
        }
    }

    fn factorize(&mut self) {
        let [p, q] = self.arms;
        // The velocity along X, Y or Z that an impulse along `axis` gives, by turning the bodies.
        let [s, t] = &self.spins;
        let both = |sum: Sum, [a, b, c, d]: [i64; 4]| sum.plus(a, b).minus(c, d);
        let along_x = |axis: usize| {
            let first = both(Sum::ZERO, [s[axis].y, p.z, s[axis].z, p.y]);
            both(first, [t[axis].y, q.z, t[axis].z, q.y]).round()
        };
        let along_y = |axis: usize| {
            let first = both(Sum::ZERO, [s[axis].z, p.x, s[axis].x, p.z]);
            both(first, [t[axis].z, q.x, t[axis].x, q.z]).round()
        };
        let first = both(Sum::ZERO, [s[2].x, p.y, s[2].y, p.x]);
        let zz = both(first, [t[2].x, q.y, t[2].y, q.x]).round();
        let whole = V::new(along_x(0), along_y(1), zz) + self.pushes[0] + self.pushes[1];
        let (xy, xz, yz) = (along_x(1), along_x(2), along_y(2));

        // Locked axes may leave a row nothing to move.
        let left = |whole: i64, taken: Sum| match whole.wrapping_sub(taken.round()) {
            pivot if pivot < STUCK + (whole >> 26) => 0,
            pivot => pivot,
        };
        let x = left(whole.x, Sum::ZERO);
        let (yx, zx) = (div(xy, x), div(xz, x));
        let (y, yz) = (left(whole.y, Sum::ZERO.plus(yx, xy)), yz.wrapping_sub(mul(yx, xz)));
        let zy = div(yz, y);
        let z = left(whole.z, Sum::ZERO.plus(zx, xz).plus(zy, yz));
        (self.masses, self.factors) = (V { x, y, z }.map(mass_of), [yx, zx, zy]);
        let is_tolerant = whole.largest() < WELL_CONDITIONED && x.min(y).min(z) > ONE / 2;
        let leeway = |arm: V| if is_tolerant { arm.largest() / 32 + 1 } else { 0 };
        (self.factored_arms, self.leeway) = (self.arms, [leeway(p), leeway(q)]);
        self.impulse = self.impulse.zip(self.masses, |it, mass| if mass == 0 { 0 } else { it });
    }

    #[inline(always)]
    pub(super) fn push(&self, velocities: &mut [Motion], impulse: V) {
        let change = |end: usize| Motion {
            linear: if self.pushes[end] == V::splat(ONE) {
                impulse
            } else {
                self.pushes[end].zip(impulse, mul)
            },
            angular: blend(self.spins[end], impulse.to_array()),
        };
        let [a, b] = self.bodies;
        velocities[a] = velocities[a] - change(0);
        velocities[b] = velocities[b] + change(1);
    }

    /// Corrects the error with `soft`. Without `soft`, it removes the speed that the correction
    /// added.
    #[inline(always)]
    pub(super) fn solve(&mut self, velocities: &mut [Motion], soft: Option<Softness>) {
        let speed = |end: usize| {
            let velocity = &velocities[self.bodies[end]];
            velocity.linear + cross(velocity.angular, self.arms[end])
        };
        let (mut excess, mut leaked) = (speed(1) - speed(0), V::ZERO);
        if let Some(Softness { stiffness, leak }) = soft {
            let bias = self.error.map(|it| mul(it, stiffness).clamp(-MAX_PULL, MAX_PULL));
            excess = excess.map(|it| mul(it, ONE - leak)) + bias;
            leaked = self.impulse.map(|it| mul(it, leak));
        }
        let [yx, zx, zy] = self.factors;
        excess.y = excess.y.wrapping_sub(mul(yx, excess.x));
        excess.z = excess.z.wrapping_sub(Sum::ZERO.plus(zx, excess.x).plus(zy, excess.y).round());
        let z = Sum::ZERO.minus(excess.z, self.masses.z).round();
        let y = Sum::ZERO.minus(excess.y, self.masses.y).minus(zy, z).round();
        let x = Sum::ZERO.minus(excess.x, self.masses.x).minus(yx, y).minus(zx, z).round();
        let change = V { x, y, z } - leaked;
        self.impulse += change;
        self.push(velocities, change);
    }
}
