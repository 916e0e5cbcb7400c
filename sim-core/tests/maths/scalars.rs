//! Rounding, angles, text, floats and ticks.

use std::cmp::Ordering;

use proptest::prelude::*;
use samestep_core::math::{Fixed, ParseFixedError, ascii, fx, ticks_for};

use crate::{any_fixed, assert_near, raw, seeded};

#[test]
fn the_smallest_value_turns_into_the_largest() {
    let min = Fixed::MIN;
    assert_eq!([min.abs(), -min, min / fx!(-1), min / -1, min * fx!(-1)], [Fixed::MAX; 5]);
    assert_eq!(min % raw(-1), Fixed::ZERO);
}

#[test]
fn each_rounding_goes_its_own_way() {
    let all = |x: Fixed| [x.floor(), x.ceil(), x.round(), x.trunc(), x.fract()];
    assert_eq!(all(fx!(2.5)), [fx!(2), fx!(3), fx!(3), fx!(2), fx!(0.5)]);
    assert_eq!(all(fx!(-2.5)), [fx!(-3), fx!(-2), fx!(-2), fx!(-2), fx!(0.5)]);
    assert_eq!(all(fx!(-2.75)), [fx!(-3), fx!(-2), fx!(-3), fx!(-2), fx!(0.25)]);
    assert_eq!((Fixed::MAX.ceil(), Fixed::MAX.round_to_int()), (Fixed::MAX, i32::MAX));
    let almost_90 = 100 * fx!(0.9);
    assert_eq!((almost_90.trunc_to_int(), almost_90.round_to_int()), (89, 90));
    assert_eq!(((-almost_90).floor_to_int(), (-almost_90).ceil_to_int()), (-90, -89));
}

#[test]
fn steps_and_blends_keep_their_limits() {
    assert_eq!(fx!(-5.5) % fx!(2), fx!(-1.5));
    assert_eq!([fx!(-3).sign(), Fixed::ZERO.sign(), raw(1).sign()], [fx!(-1), fx!(0), fx!(1)]);
    assert_eq!(fx!(5).clamp(fx!(9), fx!(1)), fx!(1));
    assert_eq!(fx!(2).lerp(fx!(4), fx!(1.5)), fx!(5));
    assert_eq!(Fixed::MIN.lerp(Fixed::MAX, fx!(0.75)), raw((1 << 62) - 1));
    let moved = [fx!(-1), fx!(1), fx!(9)].map(|step| fx!(3).move_towards(fx!(-2), step));
    assert_eq!(moved, [fx!(3), fx!(2), fx!(-2)]);
    assert_eq!([fx!(1), fx!(2.5)].into_iter().sum::<Fixed>(), fx!(3.5));
}

#[test]
fn angles_wrap_and_turn_the_short_way() {
    let degrees = |count| Fixed::from_int(count).to_radians();
    assert_eq!([90, 180, 360].map(degrees), [Fixed::HALF_PI, Fixed::PI, Fixed::TWO_PI]);
    assert_eq!([Fixed::PI, -Fixed::PI].map(Fixed::wrap_angle), [Fixed::PI; 2]);
    assert_eq!(Fixed::TWO_PI.wrap_angle(), Fixed::ZERO);
    assert_near(degrees(170).angle_to(degrees(-170)), degrees(20), 2);
    assert_near(degrees(170).turn_towards(degrees(-170), degrees(15)), degrees(-175), 2);
    assert_eq!(degrees(170).turn_towards(degrees(-170), degrees(25)), degrees(-170));
    assert_eq!(degrees(10).turn_towards(degrees(90), degrees(-5)), degrees(10));
}

#[test]
fn text_is_read_from_its_digits() {
    let cases = [
        ("0.3", 1_288_490_189),
        ("-0.5", -2_147_483_648),
        (" +1.5e1\r\n", 15 << 32),
        ("-2147483648", i64::MIN),
    ];
    for (text, expected) in cases {
        assert_eq!(text.parse(), Ok(raw(expected)));
    }
    assert_eq!(
        (fx!(0.3), fx!(-0.5), fx!(1_000)),
        (raw(1_288_490_189), raw(-1 << 31), raw(1000 << 32))
    );
    assert_eq!([fx!(0.1), fx!(-0.5), fx!(7)].map(|x| x.to_string()), ["0.1", "-0.5", "7"]);
    assert_eq!("1e-2000000000".parse(), Ok(Fixed::ZERO));
}

#[test]
fn numbers_next_to_a_tenth_print_differently() {
    for (tenths, steps) in (-25..25).flat_map(|tenths| [(tenths, -1), (tenths, 0), (tenths, 1)]) {
        let number = raw(Fixed::from_ratio(tenths, 10).raw() + steps);
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    assert_eq!(format!("{:>15}", raw(-3_435_973_836)), "  -0.7999999998");
}

#[test]
fn bad_text_is_an_error() {
    for text in ["", "-", "0,3", "1.2.3", "0x10", "NaN", "inf", "1e", "1@2", "１"] {
        assert_eq!(text.parse::<Fixed>(), Err(ParseFixedError::Malformed), "{text}");
    }
    for text in ["2147483648", "2147483647.9999999999", "-2147483648.1", "1e10", "1e2000000000"] {
        assert_eq!(text.parse::<Fixed>(), Err(ParseFixedError::OutOfRange), "{text}");
    }
}

#[test]
fn floats_convert_by_name_and_saturate() {
    let floats = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 3e9, 0.3, -0.5 / 4_294_967_296.0];
    let expected = [Fixed::ZERO, Fixed::MAX, Fixed::MIN, Fixed::MAX, fx!(0.3), raw(-1)];
    assert_eq!(floats.map(Fixed::from_f64), expected);
    assert_eq!((Fixed::from_f32(-1.25).to_f64(), fx!(0.1).to_f32()), (-1.25, 0.1));
}

#[test]
fn ticks_round_up_from_the_decimal_as_typed() {
    for rate in [1, 10, 20, 30, 60, 128, 1000] {
        for milliseconds in 0..5000_u32 {
            let seconds = Fixed::from_ratio(milliseconds.into(), 1000);
            assert_eq!(ticks_for(seconds, rate), (milliseconds * rate).div_ceil(1000));
        }
    }
    assert_eq!(
        [fx!(-1), raw(1), Fixed::MAX].map(|seconds| ticks_for(seconds, 20)),
        [0, 1, u32::MAX]
    );
}

#[test]
fn case_and_trimming_touch_ascii_only() {
    assert_eq!(ascii::to_lower("INFANTRY İÄ"), "infantry İÄ".as_bytes());
    assert_eq!(ascii::to_upper("infantry ıß"), "INFANTRY ıß".as_bytes());
    assert_eq!(ascii::trim(" \t\u{a0}a b\r\n"), "\u{a0}a b".as_bytes());
    assert!(
        ascii::equals_ignoring_case("Units", "uNITS") && !ascii::equals_ignoring_case("Ä", "ä")
    );
    assert_eq!(ascii::compare_ignoring_case("a", "B"), Ordering::Less);
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn printing_is_shortest_and_parses_back(x in any_fixed()) {
        let text = x.to_string();
        prop_assert_eq!(text.parse(), Ok(x));
        if let Some((_, decimals)) = text.split_once('.') {
            prop_assert_ne!(format!("{x:.*}", decimals.len() - 1).parse(), Ok(x));
        }
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[-+]?[0-9]{0,12}[.]?[0-9]{0,40}(e[-+]?[0-9]{0,12})?") {
        if let Ok(value) = text.parse::<Fixed>() {
            let float: f64 = text.parse().unwrap();
            prop_assert!((value.to_f64() - float).abs() <= 1.2e-10 + float.abs() * 1e-15);
        }
    }

    #[test]
    fn blends_end_exactly_and_angles_stay_wrapped(a in any_fixed(), b in any_fixed()) {
        prop_assert_eq!((a.lerp(b, Fixed::ZERO), a.lerp(b, Fixed::ONE)), (a, b));
        let turn = a.angle_to(b);
        prop_assert!(-Fixed::PI < turn && turn <= Fixed::PI);
        prop_assert_eq!(turn.wrap_angle(), turn);
        assert_near((a.wrap_angle() + turn).sin(), b.sin(), 3);
    }
}
