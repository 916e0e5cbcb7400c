//! Turns units toward where they go, without trigonometry. Numbers here are in 2^-30.

use std::hint::select_unpredictable;

use samestep_core::math::{Fixed, Quaternion, Transform, Vector2};

use super::Mover;
use super::journey::narrow;
use crate::length::with_length;

const ONE: i64 = 1 << 30;

#[inline]
fn mul(a: i64, b: i64) -> i64 {
    (a * b) >> 30
}

/// Turns a unit mostly the way that it has just gone, but so that one that is held up does not spin.
#[inline(always)]
pub(super) fn follow(at: &mut Transform, mover: &Mover, dt: Fixed) {
    if mover.wanted_velocity != Vector2::ZERO && mover.turn_rate > Fixed::ZERO {
        let velocity = [mover.velocity.x, mover.velocity.y].map(|part| (part.raw() >> 16) as i32);
        let wanted = narrow(mover.wanted_velocity);
        let way = [0, 1].map(|axis| velocity[axis] + wanted[axis] / 4);
        at.rotation = turn_toward(at.rotation, way, mover.turn_rate * dt);
    }
}

/// Turns a unit that stands still toward `way`, by at most `max_turn` radians. Returns whether it
/// has turned as far as it will.
pub(crate) fn turn(at: &mut Transform, way: Vector2, max_turn: Fixed) -> bool {
    let before = at.rotation;
    if max_turn > Fixed::ZERO {
        at.rotation = turn_toward(before, narrow(way), max_turn);
    }
    let change = (at.rotation.z - before.z).abs() + (at.rotation.w - before.w).abs();
    change.raw() <= max_turn.raw().min(1 << 32) >> 8
}

/// `rotation`, turned about the vertical toward `way` by at most `max_turn` radians.
#[inline(always)]
fn turn_toward(rotation: Quaternion, way: [i32; 2], max_turn: Fixed) -> Quaternion {
    let [dx, dy] = with_length(way, ONE as i32).map(i64::from);
    let [mut w, mut z] = [rotation.w, rotation.z].map(|part| (part.raw() >> 2).clamp(-ONE, ONE));
    if w * w + z * z < ONE * ONE / 2 {
        (w, z) = (ONE, 0);
    }
    let (fx, fy) = (mul(w + z, w - z), mul(2 * w, z));
    let (sine, cosine) = ((fx * dy - fy * dx) >> 30, fx * dx + fy * dy);
    let error = select_unpredictable(cosine >= 0, sine, (sine >> 63 | 1) * ONE);
    // A quaternion turns by half the angle.
    let limit = (max_turn.raw() >> 2).clamp(0, ONE);
    let half_sine = error.max(-limit).min(limit) / 2;
    let half_cosine = ONE - mul(half_sine, half_sine) / 2;
    let turned =
        [w * half_cosine - z * half_sine, z * half_cosine + w * half_sine].map(|it| it >> 30);
    // Three terms of the series for an inverse root bring the length back to one.
    let excess = (turned[0] * turned[0] + turned[1] * turned[1] - ONE * ONE) >> 31;
    let factor = ONE - excess + mul(3 * excess, excess) / 2;
    let [w, z] = turned.map(|part| Fixed::from_raw(mul(part, factor) << 2));
    Quaternion::new(Fixed::ZERO, Fixed::ZERO, z, w)
}
