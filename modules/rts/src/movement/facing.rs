//! Turns units toward where they go, without trigonometry. Numbers here are in 2^-30.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector2};

use super::Mover;
use super::journey::narrow;
use crate::length::with_length;

const ONE: i64 = 1 << 30;

#[inline]
fn mul(a: i64, b: i64) -> i64 {
    (a * b) >> 30
}

/// Turns a unit mostly the way it goes, but so that one that is held up does not spin.
#[inline]
pub(super) fn follow(at: &mut Transform, mover: &Mover, dt: Fixed) {
    if mover.wanted_velocity != Vector2::ZERO && mover.turn_rate > Fixed::ZERO {
        let (velocity, wanted) = (narrow(mover.velocity), narrow(mover.wanted_velocity));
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
#[inline]
fn turn_toward(rotation: Quaternion, way: [i32; 2], max_turn: Fixed) -> Quaternion {
    let [dx, dy] = with_length(way, ONE as i32).map(i64::from);
    let [mut w, mut z] = [rotation.w, rotation.z].map(|part| (part.raw() >> 2).clamp(-ONE, ONE));
    if mul(w, w) + mul(z, z) < ONE / 2 {
        (w, z) = (ONE, 0);
    }
    let (fx, fy) = (mul(w, w) - mul(z, z), 2 * mul(w, z));
    let (sine, cosine) = (mul(fx, dy) - mul(fy, dx), mul(fx, dx) + mul(fy, dy));
    let error = if cosine >= 0 {
        sine
    } else if sine < 0 {
        -ONE
    } else {
        ONE
    };
    // A quaternion turns by half the angle.
    let limit = (max_turn.raw() >> 2).clamp(0, ONE);
    let half_sine = error.max(-limit).min(limit) / 2;
    let half_cosine = ONE - mul(half_sine, half_sine) / 2;
    let mut turned =
        [mul(w, half_cosine) - mul(z, half_sine), mul(z, half_cosine) + mul(w, half_sine)];
    // Two Newton steps bring the length back to one.
    for _ in 0..2 {
        let factor = (3 * ONE - mul(turned[0], turned[0]) - mul(turned[1], turned[1])) / 2;
        turned = turned.map(|part| mul(part, factor));
    }
    let [w, z] = turned.map(|part| Fixed::from_raw(part << 2));
    Quaternion::new(Fixed::ZERO, Fixed::ZERO, z, w)
}
