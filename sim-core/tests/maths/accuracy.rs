//! Error bounds, exact results and symmetries of the scalar functions.

use proptest::prelude::*;
use samestep_core::math::{Fixed, fx};

use crate::{any_fixed, raw, seeded};

/// The result, and its bound in ULP.
fn evaluate(function: &str, x: Fixed, y: Fixed) -> (Fixed, f64) {
    match function {
        "sin" => (x.sin(), 0.55),
        "cos" => (x.cos(), 0.55),
        "tan" => (x.tan(), 1.0),
        "asin" => (x.asin(), 0.55),
        "acos" => (x.acos(), 0.55),
        "atan" => (x.atan(), 0.55),
        "atan2" => (x.atan2(y), 0.55),
        "exp" => (x.exp(), 0.55),
        "ln" => (x.ln(), 0.55),
        "pow" => (x.pow(y), 1.0),
        "to_radians" => (x.to_radians(), 0.55),
        "to_degrees" => (x.to_degrees(), 0.55),
        "wrap_angle" => (x.wrap_angle(), 0.55),
        _ => panic!("no function {function}"),
    }
}

#[test]
fn results_are_within_their_bounds_of_the_reference_values() {
    let lines = include_str!("reference.txt").lines().filter(|line| !line.starts_with('#'));
    assert!(lines.clone().count() > 1000);
    for line in lines {
        let words: Vec<&str> = line.split(' ').collect();
        let argument =
            |place| words.get(place).map_or(Fixed::ZERO, |word: &&str| raw(word.parse().unwrap()));
        let (result, bound) = evaluate(words[0], argument(2), argument(3));
        let error =
            ((i128::from(result.raw()) << 16) - words[1].parse::<i128>().unwrap()) as f64 / 65536.0;
        assert!(error.abs() <= bound, "{error} ULP off: {line}");
    }
}

/// Where results are small, an `f64` has bits to spare, so every segment of every table is swept.
#[test]
fn results_are_within_their_bounds_all_through_the_tables() {
    let sweep = |function, low: f64, high: f64, exact: fn(f64) -> f64| {
        for step in 0..=200_000 {
            let x = Fixed::from_f64(low + (high - low) * f64::from(step) / 200_000.0);
            let (result, bound) = evaluate(function, x, fx!(2.5));
            let expected = exact(x.to_f64());
            let error = (result.to_f64() - expected).abs() / Fixed::EPSILON.to_f64();
            assert!(error <= bound || expected.abs() > 1e4, "{function}({x}) is {error} ULP off");
        }
    };
    sweep("sin", -7.0, 7.0, f64::sin);
    sweep("cos", -7.0, 7.0, f64::cos);
    sweep("tan", -3.2, 3.2, f64::tan);
    sweep("asin", -1.0, 1.0, f64::asin);
    sweep("acos", -1.0, 1.0, f64::acos);
    sweep("atan", -3.0, 3.0, f64::atan);
    sweep("exp", -24.0, 9.0, f64::exp);
    sweep("ln", 0.001, 4.0, f64::ln);
    sweep("pow", 0.001, 4.0, |x| x.powf(2.5));
}

/// The integer nearest to `numerator / denominator`, ties away from zero, saturated.
fn nearest(numerator: i128, denominator: i128) -> Fixed {
    let (quotient, remainder) = (numerator / denominator, numerator % denominator);
    let away = i128::from(2 * remainder.abs() >= denominator.abs());
    let rounded = quotient + away * numerator.signum() * denominator.signum();
    raw(rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

fn nearest_root(square: u128) -> Fixed {
    let root = square.isqrt();
    raw((root + u128::from(square > root * root + root)).min(i64::MAX as u128) as i64)
}

proptest! {
    #![proptest_config(seeded(50_000))]

    #[test]
    fn arithmetic_is_correctly_rounded(a in any_fixed(), b in any_fixed()) {
        let (x, y) = (i128::from(a.raw()), i128::from(b.raw()));
        prop_assert_eq!(a * b, nearest(x * y, 1 << 32));
        prop_assert_eq!(a / b, if y == 0 { Fixed::ZERO } else { nearest(x << 32, y) });
        prop_assert_eq!(a.sqrt(), nearest_root((x.max(0) as u128) << 32));
        prop_assert_eq!(a.hypot(b), nearest_root((x * x) as u128 + (y * y) as u128));
        let whole = b.floor_to_int();
        prop_assert_eq!((a * whole, a / whole), (a * b.floor(), a / b.floor()));
    }

    /// Beside k² + k, where the rounding changes.
    #[test]
    fn roots_round_correctly_beside_a_tie(bits in 1..1_u64 << 31, nudge in -1..=1_i64) {
        let (long, short) = ((bits * bits) as i64 + nudge, bits as i64);
        let square = (long as u128).pow(2) + (short as u128).pow(2);
        prop_assert_eq!(raw(long).hypot(raw(short)), nearest_root(square));
    }

    #[test]
    fn symmetries_hold_to_the_bit(a in any_fixed(), b in any_fixed()) {
        let a = a.max(-Fixed::MAX);
        let odd: [fn(Fixed, Fixed) -> Fixed; 8] = [
            |a, _| a.sin(), |a, _| a.tan(), |a, _| a.asin(), |a, _| a.atan(),
            |a, _| a.to_degrees(), |a, _| a.pow(fx!(3)), |a, b| a * b, |a, b| a / b,
        ];
        for function in odd {
            let result = function(a, b);
            prop_assert!(function(-a, b) == -result || result.abs() == Fixed::MAX);
        }
        prop_assert!(a == Fixed::ZERO || (-a).atan2(b) == -a.atan2(b));
        prop_assert_eq!((-a).sin_cos(), (-a.sin(), a.cos()));
        prop_assert_eq!((-a).cos(), a.cos());
        prop_assert!(a.sin().abs() <= Fixed::ONE);
    }
}

#[test]
fn products_at_the_limits_round_or_saturate() {
    for limit in [i128::from(i64::MAX), i128::from(i64::MIN)] {
        for factor in [(1 << 32) + 1, 3 << 31, 0x1_2345_6789, 5 << 32] {
            for nudge in -3..=3 {
                let other = (limit << 32) / factor + nudge;
                assert_eq!(
                    raw(other as i64) * raw(factor as i64),
                    nearest(other * factor, 1 << 32)
                );
            }
        }
    }
}

#[test]
fn representable_powers_are_exact() {
    for numerator in -300..=300_i128 {
        for (halvings, exponent) in (0..5).flat_map(|halvings| (1..=32).map(move |n| (halvings, n)))
        {
            let power =
                numerator.checked_pow(exponent).and_then(|power| power.checked_mul(1 << 32));
            let Some(power) = power.filter(|_| halvings * exponent <= 32) else { continue };
            let base = Fixed::from_ratio(numerator as i64, 1 << halvings);
            let expected = nearest(power >> (halvings * exponent), 1);
            assert_eq!(base.pow(Fixed::from_int(exponent as i32)), expected, "{base}^{exponent}");
        }
    }
    assert_eq!(fx!(2).pow(fx!(-32)), Fixed::EPSILON);
    assert_eq!(fx!(-0.5).pow(fx!(-31)), Fixed::MIN);
    assert_eq!(fx!(81).pow(fx!(0.25)), fx!(3));
    for x in [Fixed::MAX, Fixed::MIN, Fixed::EPSILON, fx!(123456789.1)] {
        assert_eq!((x.pow(Fixed::ONE), Fixed::ONE.pow(x)), (x, Fixed::ONE));
    }
}

#[test]
fn edges_give_their_documented_results() {
    let (zero, one) = (Fixed::ZERO, Fixed::ONE);
    assert_eq!(
        (zero.sin(), zero.tan(), zero.asin(), one.acos(), one.ln()),
        (zero, zero, zero, zero, zero)
    );
    assert_eq!((zero.cos(), zero.exp(), zero.pow(zero), fx!(-7).pow(zero)), (one, one, one, one));
    for undefined in
        [one / zero, one % zero, (-one).sqrt(), zero.ln(), (-one).ln(), zero.atan2(zero)]
    {
        assert_eq!(undefined, zero);
    }
    assert_eq!((fx!(-8).pow(Fixed::HALF), zero.pow(-one)), (zero, zero));
    assert_eq!(
        (fx!(2).asin(), fx!(-2).acos(), zero.atan2(-one)),
        (Fixed::HALF_PI, Fixed::PI, Fixed::PI)
    );
    assert_eq!(
        (fx!(21.488).exp(), Fixed::MAX.exp(), Fixed::MIN.exp()),
        (Fixed::MAX, Fixed::MAX, zero)
    );
    assert_eq!(Fixed::HALF_PI.tan(), Fixed::MAX);
}

#[test]
fn atan2_takes_a_tiny_x() {
    assert_eq!(Fixed::ONE.atan2(raw(1)), raw(6_746_518_851));
}

#[test]
fn the_largest_angle_is_reduced_exactly() {
    assert_eq!(format!("{:.8}", Fixed::MAX.cos()), "0.23781619");
}
