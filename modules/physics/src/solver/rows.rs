//! Solves all the rows of one joint together.
//!
//! The equality rows, which hold the joint shut, come first, and are solved exactly by an LDLᵀ
//! factorisation. Springs, motors and limits are solved against what those leave free, so a door's
//! motor feels the door's inertia about its hinge, and a spring swings at the frequency that it was
//! given.

use samestep_core::fx;

use super::algebra::{STUCK, Sum, blend, mass_of, mul, scale};
use super::motion::{Direction, Levers, Motion, Pace, Softness};
use crate::geometry::narrow::div;

/// A ball joint with a spring, a motor and both limits has this many.
pub(crate) const MAX_ROWS: usize = 11;
/// The most rows that hold a joint shut.
const MAX_SHUT: usize = 6;
/// The speed at which a joint that has been pulled apart is closed, at most.
pub(super) const MAX_PULL: i64 = fx!(20).raw();

#[derive(Clone, Copy, Default)]
pub(super) enum Law {
    /// Keeps the error at zero.
    #[default]
    Shut,
    Spring(Softness),
    Motor {
        speed: i64,
        max_impulse: i64,
    },
    /// The error is the room above the lower limit.
    Limits {
        range: i64,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) direction: Direction,
    pub(super) levers: Levers,
    pub(super) law: Law,
    pub(super) error: i64,
    pub(super) impulse: i64,
    pub(super) mass: i64,
    /// Its row of L, for the shut rows before it.
    pub(super) factors: [i64; MAX_SHUT],
}

impl Row {
    #[inline(always)]
    fn speed(&self, [a, b]: [Motion; 2]) -> i64 {
        let linear = Sum::ZERO.plus_dot(self.direction.along, b.linear - a.linear);
        self.levers.speed(linear, [a.angular, b.angular]).round()
    }

    #[inline(always)]
    fn response(&self, end: usize) -> Motion {
        Motion { linear: self.direction.pushes[end], angular: self.levers.spins[end] }
    }

    #[inline(always)]
    fn push(&self, pair: &mut [Motion; 2], impulse: i64) {
        for (end, body) in pair.iter_mut().enumerate() {
            let Motion { linear, angular } = self.response(end);
            *body =
                *body + Motion { linear: scale(linear, impulse), angular: scale(angular, impulse) };
        }
    }

    /// Takes from `value` what the earlier shut rows account for.
    #[inline(always)]
    fn reduced(&self, value: i64, earlier: &[i64]) -> i64 {
        let terms = self.factors.iter().zip(earlier);
        value.wrapping_sub(terms.fold(Sum::ZERO, |sum, (&a, &b)| sum.plus(a, b)).round())
    }

    /// The new impulse of a row that is not shut.
    fn free_impulse(&self, speed: i64, pace: &Pace, is_relaxing: bool) -> i64 {
        let Self { mass, impulse, error, .. } = *self;
        match self.law {
            Law::Spring(_) if is_relaxing => impulse,
            Law::Shut => impulse,
            Law::Spring(spring) => impulse.wrapping_add(spring.change(
                mass,
                speed,
                mul(error, spring.stiffness),
                impulse,
            )),
            Law::Motor { speed: target, max_impulse } => {
                let wanted = impulse.wrapping_add(mul(mass, target.wrapping_sub(speed)));
                wanted.clamp(-max_impulse, max_impulse)
            }
            Law::Limits { range } => {
                let side = |room: i64, speed: i64, impulse: i64| {
                    let change = if room > 0 || is_relaxing {
                        let allowed = room.max(0).saturating_mul(-pace.substep_rate);
                        mul(mass, allowed.max(-MAX_PULL << 10).wrapping_sub(speed))
                    } else {
                        let bias = mul(room, pace.joint.stiffness).max(-MAX_PULL);
                        pace.joint.change(mass, speed, bias, impulse)
                    };
                    impulse.wrapping_add(change).max(0)
                };
                let upper = side(range - error, speed.wrapping_neg(), impulse.wrapping_neg());
                side(error, speed, impulse) - upper
            }
        }
    }
}

/// Runs the form of a function that is unrolled for the number of shut rows.
macro_rules! unrolled {
    ($shut:expr, $function:ident($($argument:expr),*)) => {
        match $shut {
            0 => $function::<0>($($argument),*),
            1 => $function::<1>($($argument),*),
            3 => $function::<3>($($argument),*),
            5 => $function::<5>($($argument),*),
            _ => $function::<MAX_SHUT>($($argument),*),
        }
    };
}

/// Finds the rows' masses and factors. The first `shut` are shut.
pub(super) fn factorize(rows: &mut [Row], shut: usize) {
    unrolled!(shut, factorize_rows(rows));
}

fn factorize_rows<const SHUT: usize>(rows: &mut [Row]) {
    let mut pivots = [0; SHUT];
    for this in 0..rows.len() {
        let (earlier, rest) = rows.split_at_mut(this);
        let row = &mut rest[0];
        let (response, mut scaled) = ([row.response(0), row.response(1)], [0; SHUT]);
        let count = this.min(SHUT);
        for (other, earlier) in earlier[..count].iter().enumerate() {
            scaled[other] = earlier.reduced(earlier.speed(response), &scaled[..other]);
            row.factors[other] = div(scaled[other], pivots[other]);
        }
        let whole = row.speed(response);
        let pivot = row.reduced(whole, &scaled[..count]);
        // Locked axes, or the rows before it, may leave a row nothing to move.
        let pivot = if pivot < STUCK + (whole >> 26) { 0 } else { pivot };
        row.mass = mass_of(pivot);
        if pivot == 0 {
            row.impulse = 0;
        }
        if this < SHUT {
            pivots[this] = pivot;
        }
    }
}

/// Applies the last substep's impulses again.
pub(super) fn warm_start(rows: &[Row], pair: &mut [Motion; 2]) {
    rows.iter().for_each(|row| row.push(pair, row.impulse));
}

/// Before the bodies move, errors are corrected. Relaxing then removes the speed that the
/// correction added.
pub(super) fn solve(
    rows: &mut [Row],
    shut: usize,
    pair: &mut [Motion; 2],
    pace: &Pace,
    is_relaxing: bool,
) {
    unrolled!(shut, solve_rows(rows, pair, pace, is_relaxing));
}

fn solve_rows<const SHUT: usize>(
    rows: &mut [Row],
    pair: &mut [Motion; 2],
    pace: &Pace,
    is_relaxing: bool,
) {
    let Some((shut, free)) = rows.split_first_chunk_mut::<SHUT>() else { return };
    // Solves L y = values.
    let forward = |shut: &[Row; SHUT], mut values: [i64; SHUT]| {
        for row in 1..SHUT {
            values[row] = shut[row].reduced(values[row], &values[..row]);
        }
        values
    };
    let speeds = |shut: &[Row; SHUT], pair: &[Motion; 2]| shut.each_ref().map(|it| it.speed(*pair));
    for row in free {
        let speed = row.reduced(row.speed(*pair), &forward(shut, speeds(shut, pair)));
        let impulse = if row.mass == 0 { 0 } else { row.free_impulse(speed, pace, is_relaxing) };
        row.push(pair, impulse.wrapping_sub(row.impulse));
        row.impulse = impulse;
    }
    let soft = if is_relaxing { Softness::default() } else { pace.joint };
    let mut excess = speeds(shut, pair);
    if !is_relaxing {
        for (excess, row) in excess.iter_mut().zip(&*shut) {
            let bias = mul(row.error, soft.stiffness).clamp(-MAX_PULL, MAX_PULL);
            *excess = excess.wrapping_sub(mul(*excess, soft.leak)).wrapping_add(bias);
        }
    }
    let mut changes = forward(shut, excess);
    for row in (0..SHUT).rev() {
        let own = Sum::ZERO.minus(changes[row], shut[row].mass);
        let later =
            (row + 1..SHUT).fold(own, |sum, it| sum.minus(shut[it].factors[row], changes[it]));
        changes[row] = later.round();
    }
    for (change, row) in changes.iter_mut().zip(shut.iter_mut()) {
        *change = change.wrapping_sub(mul(row.impulse, soft.leak));
        row.impulse = row.impulse.wrapping_add(*change);
    }
    for (end, body) in pair.iter_mut().enumerate() {
        let linear = blend(shut.each_ref().map(|row| row.direction.pushes[end]), changes);
        let angular = blend(shut.each_ref().map(|row| row.levers.spins[end]), changes);
        *body = *body + Motion { linear, angular };
    }
}
