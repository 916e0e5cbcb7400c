//! The maths, through its public interface.
#![allow(clippy::disallowed_types, reason = "floats are an independent reference")]

mod accuracy;
mod digest;
mod geometry;
mod random;
mod rotations;
mod scalars;
mod shapes;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use samestep_core::math::{Fixed, Vector, Vector2};

/// The inputs have every magnitude and limit, and the dev profile checks for overflow.
#[test]
fn no_input_panics_and_one_hash_pins_every_result() {
    let hash = digest::hash();
    assert!(hash == digest::PINNED_HASH, "results have changed: the hash is now {hash:#x}");
}

/// Seeded, unless `PROPTEST_RNG_SEED` names another seed.
fn seeded(cases: u32) -> Config {
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Every magnitude, the limits, and numbers whose products tie.
fn any_fixed() -> impl Strategy<Value = Fixed> {
    prop_oneof![
        6 => (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift),
        2 => (-9..9_i64, 0..60).prop_map(|(small, shift)| small << shift),
        1 => prop::sample::select(vec![i64::MIN, -i64::MAX, i64::MAX - 1, i64::MAX]),
    ]
    .prop_map(Fixed::from_raw)
}

fn fixed_within(limit: i64) -> impl Strategy<Value = Fixed> {
    (-limit << 32..=limit << 32).prop_map(Fixed::from_raw)
}

fn vector_within(limit: i64) -> impl Strategy<Value = Vector> {
    [(); 3].map(|()| fixed_within(limit)).prop_map(|[x, y, z]| Vector::new(x, y, z))
}

fn raw(value: i64) -> Fixed {
    Fixed::from_raw(value)
}

fn point(x: i32, y: i32) -> Vector2 {
    Vector2::new(x.into(), y.into())
}

fn vector(x: i32, y: i32, z: i32) -> Vector {
    point(x, y).with_z(z.into())
}

/// Asserts that each scalar in one value is within `ulps` steps of the same one in the other.
#[track_caller]
fn assert_near<T: bytemuck::Pod + std::fmt::Debug>(found: T, expected: T, ulps: u64) {
    let [found_raw, expected_raw] =
        [[found], [expected]].map(|value| bytemuck::cast_slice::<T, i64>(&value).to_vec());
    let error = found_raw.iter().zip(expected_raw).map(|(a, b)| a.abs_diff(b)).max().unwrap();
    assert!(error <= ulps, "{found:?} is {error} steps from {expected:?}");
}
