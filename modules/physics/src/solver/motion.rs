//! A body while it is solved, and what contacts and joints have in common.

use std::ops::{Add, Sub};

use samestep_core::math::{Fixed, Quaternion, Vector};

use super::algebra::{Sum, blend, compose, cross, masked, mul, rotation_by, scale, span, times};
use crate::geometry::narrow::{ONE, V, div};
use crate::limits::{MAX_ANGULAR_SPEED, MAX_SPEED};

/// A velocity, a change of one, or a small movement.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Motion {
    pub(crate) linear: V,
    pub(crate) angular: V,
}

impl Add for Motion {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Motion {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Motion {
    /// [`limited`](Self::limited), but quick for a body that is far from the limits.
    #[inline(always)]
    pub(super) fn limit(&mut self) {
        let bits = |it: V| it.x.unsigned_abs() | it.y.unsigned_abs() | it.z.unsigned_abs();
        if bits(self.linear) | bits(self.angular) >= 128 << 32 {
            *self = self.limited();
        }
    }

    #[inline]
    pub(crate) fn limited(self) -> Self {
        let limit = |vector: V, most: Fixed| match span(vector) > most.raw() {
            true => Vector::from(vector).clamp_length(most).into(),
            false => vector,
        };
        Self {
            linear: limit(self.linear, MAX_SPEED),
            angular: limit(self.angular, MAX_ANGULAR_SPEED),
        }
    }
}

/// What stays the same for a body during one step. The default never moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inertia {
    /// Zero if nothing can push it.
    pub(crate) mass: i64,
    /// All ones for each axis that it can be pushed along.
    pub(crate) freedom: V,
    /// The inverse of its inertia for each kilogram, in the world's axes.
    pub(crate) turning: [V; 3],
    /// From its centre of mass to its farthest point.
    pub(crate) reach: i64,
    /// What gravity and forces add to its velocity in a substep.
    pub(crate) gain: Motion,
    /// The shares of its velocity and its angular velocity that it loses in a substep.
    pub(crate) drag: [i64; 2],
}

/// How far a body has come since the step began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Travel {
    /// Its angle is a plain sum, which is all that contacts need.
    pub(crate) moved: Motion,
    pub(crate) rotation: Quaternion,
    /// An angle that is not yet in `rotation`.
    unturned: V,
}

impl Travel {
    /// Small turns are added up until the rotation `is_needed`.
    #[inline]
    pub(super) fn advance(&mut self, velocity: Motion, seconds: i64, is_needed: bool) {
        let angular = scale(velocity.angular, seconds);
        self.moved = self.moved + Motion { linear: scale(velocity.linear, seconds), angular };
        self.unturned += angular;
        if is_needed || span(self.unturned) > ONE / 16 {
            self.rotation = compose(rotation_by(std::mem::take(&mut self.unturned)), self.rotation);
        }
    }
}

/// One body of a contact or joint. Impulses are divided by the lighter body's mass, so that their
/// size and precision are the same for pebbles and for ships.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub(super) inertia: &'a Inertia,
    /// The lighter body's mass divided by this body's.
    pub(super) share: i64,
}

impl<'a> End<'a> {
    /// The two ends, and the lighter of them.
    #[inline]
    pub(super) fn pair(a: &'a Inertia, b: &'a Inertia) -> ([Self; 2], &'a Inertia) {
        let lighter = if b.mass == 0 || (a.mass != 0 && a.mass <= b.mass) { a } else { b };
        let end = |inertia: &'a Inertia| match inertia.mass {
            0 => Self { inertia, share: 0 },
            mass if mass == lighter.mass => Self { inertia, share: ONE },
            mass => Self { inertia, share: div(lighter.mass, mass) },
        };
        ([end(a), end(b)], lighter)
    }

    #[inline(always)]
    fn shared(self, vector: V) -> V {
        if self.share == ONE { vector } else { scale(vector, self.share) }
    }

    /// The velocity that an impulse gives it.
    #[inline(always)]
    pub(super) fn pushed(self, impulse: V) -> V {
        self.shared(masked(impulse, self.inertia.freedom))
    }

    /// The angular velocities that unit impulses along X, Y and Z give it, at this offset.
    #[inline(always)]
    pub(super) fn spins_at(self, offset: V) -> [V; 3] {
        let (V { x, y, z }, back, [u, v, w]) = (offset, -offset, self.inertia.turning);
        [
            self.shared(blend([v, w], [z, back.y])),
            self.shared(blend([w, u], [x, back.z])),
            self.shared(blend([u, v], [y, back.x])),
        ]
    }

    /// The angular velocity that an angular impulse gives it.
    #[inline(always)]
    pub(super) fn spun(self, impulse: V) -> V {
        if self.share == 0 { V::ZERO } else { self.shared(times(&self.inertia.turning, impulse)) }
    }
}

/// How an impulse changes the velocities of a contact's two bodies.
#[derive(Clone, Copy, Default)]
pub(super) struct Mobility {
    freedoms: [V; 2],
    shares: [i64; 2],
}

impl Mobility {
    #[inline(always)]
    pub(super) fn new([a, b]: [End<'_>; 2]) -> Self {
        Self { freedoms: [a.inertia.freedom, b.inertia.freedom], shares: [a.share, b.share] }
    }

    #[inline(always)]
    fn pushed(&self, end: usize, impulse: V) -> V {
        match self.shares[end] {
            ONE => masked(impulse, self.freedoms[end]),
            0 => V::ZERO,
            share => scale(masked(impulse, self.freedoms[end]), share),
        }
    }

    /// How much an impulse increases their separating speed.
    #[inline(always)]
    pub(super) fn parted(&self, impulse: V) -> V {
        self.pushed(0, impulse) + self.pushed(1, impulse)
    }

    /// Gives an impulse to `b`, and its opposite to `a`.
    #[inline(always)]
    pub(super) fn push(&self, a: &mut Motion, b: &mut Motion, impulse: V) {
        a.linear -= self.pushed(0, impulse);
        b.linear += self.pushed(1, impulse);
    }
}

/// A direction, with what a unit of impulse along it adds to each body's velocity.
#[derive(Clone, Copy, Default)]
pub(super) struct Direction {
    pub(super) along: V,
    pub(super) pushes: [V; 2],
}

impl Direction {
    #[inline(always)]
    pub(super) fn new(ends: [End<'_>; 2], along: V) -> Self {
        Self { along, pushes: [ends[0].pushed(-along), ends[1].pushed(along)] }
    }
}

/// The angular half of a row, for both bodies. The first body's vectors carry its minus sign.
#[derive(Clone, Copy, Default)]
pub(super) struct Levers {
    pub(super) arms: [V; 2],
    /// What a unit of impulse adds to each angular velocity.
    pub(super) spins: [V; 2],
}

impl Levers {
    #[inline(always)]
    pub(super) fn new(ends: [End<'_>; 2], arms: [V; 2]) -> Self {
        Self { arms, spins: [ends[0].spun(arms[0]), ends[1].spun(arms[1])] }
    }

    /// For a push along `direction`, at these offsets from the centres of mass.
    #[inline(always)]
    pub(super) fn at(ends: [End<'_>; 2], offsets: [V; 2], direction: V) -> Self {
        Self::new(ends, [cross(direction, offsets[0]), cross(offsets[1], direction)])
    }

    /// Adds the row's speed for these angular velocities.
    #[inline(always)]
    pub(super) fn speed(&self, sum: Sum, angular: [V; 2]) -> Sum {
        sum.plus_dot(self.arms[0], angular[0]).plus_dot(self.arms[1], angular[1])
    }
}

/// A manifold in the solver's form.
pub(crate) struct SolverManifold {
    pub(crate) bodies: [u32; 2],
    pub(crate) normal: V,
    pub(crate) count: usize,
    /// From the first body's centre of mass.
    pub(crate) points: [V; 4],
    /// From the first centre of mass to the second.
    pub(crate) between: V,
    pub(crate) gaps: [i64; 4],
    pub(crate) impulses: [i64; 4],
    pub(crate) friction_impulse: V,
    pub(crate) twist_impulse: i64,
    pub(crate) friction: i64,
    pub(crate) restitution: i64,
}

/// A damped spring, in the form in which an implicit step uses it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Softness {
    /// The speed asked for, for each metre of error.
    pub(super) stiffness: i64,
    /// The share of the impulse so far that is given up.
    pub(super) leak: i64,
}

impl Softness {
    pub(super) fn new(hertz: Fixed, damping_ratio: Fixed, seconds: Fixed) -> Self {
        let omega = Fixed::TWO_PI * hertz;
        let angle = omega * seconds;
        // A fully implicit step would damp slow springs, which are stable without it.
        let implicit = angle * angle * angle.min(Fixed::ONE);
        let leak = Fixed::ONE / (Fixed::ONE + angle * damping_ratio * 2 + implicit);
        Self { stiffness: (omega * angle * leak).raw(), leak: leak.raw() }
    }

    /// The change of impulse for a row that has this mass, speed, `bias` and impulse so far.
    #[inline(always)]
    pub(super) fn change(self, mass: i64, speed: i64, bias: i64, impulse: i64) -> i64 {
        let excess = mul(speed, ONE - self.leak).wrapping_add(bias);
        Sum::ZERO.minus(mass, excess).minus(self.leak, impulse).round()
    }
}

/// How a tick is divided, and what follows from that.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// Contacts are found once in each step.
    pub(crate) steps: u32,
    /// In each step.
    pub(crate) substeps: u32,
    pub(crate) step_seconds: i64,
    pub(crate) substep_seconds: i64,
    pub(super) substep_rate: i64,
    pub(super) contact: Softness,
    pub(super) joint: Softness,
}

impl Pace {
    pub(crate) fn new(tick_rate: u32, step_rate: u32, substep_rate: u32) -> Self {
        let steps = step_rate.div_ceil(tick_rate);
        let substeps = substep_rate.div_ceil(steps * tick_rate);
        let rate = i64::from(tick_rate * steps * substeps);
        let seconds = Fixed::from_ratio(1, rate);
        let soft = |period_in_substeps, damping| {
            Softness::new(Fixed::from_ratio(rate, period_in_substeps), damping, seconds)
        };
        Self {
            steps,
            substeps,
            step_seconds: seconds.raw() * i64::from(substeps),
            substep_seconds: seconds.raw(),
            substep_rate: rate,
            contact: soft(4, Fixed::from_int(10)),
            // Any stiffer, and a chain with a heavy end shakes itself apart.
            joint: soft(3, Fixed::ONE),
        }
    }
}
