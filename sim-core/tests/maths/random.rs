//! The generator: its outputs, its draw counts and its distributions.

use std::collections::BTreeSet;

use proptest::prelude::*;
use samestep_core::math::{Box2, Box3, Circle, Fixed, Random, Vector2, fx};

use crate::{any_fixed, assert_near, point, seeded};

#[test]
fn it_gives_pcgs_reference_outputs() {
    let mut random = Random::new(42, 54);
    let expected = [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330, 0x83d2_f293, 0xbfa4_784b, 0xcbed_606e];
    assert_eq!([(); 6].map(|()| random.next_u32()), expected);
    assert_eq!(bytemuck::cast::<Random, [u64; 3]>(random)[1..], [109, 6]);
}

/// Asserts that a call advances the generator exactly as this many plain draws do.
#[track_caller]
fn assert_draws<T>(count: usize, call: impl FnOnce(&mut Random) -> T) {
    let (mut random, mut plain) = (Random::new(7, 7), Random::new(7, 7));
    call(&mut random);
    (0..count).for_each(|_| _ = plain.next_u32());
    assert_eq!((random, random.draws()), (plain, count as u64));
}

#[test]
fn each_call_consumes_its_documented_draws() {
    for size in [0, 1, 5] {
        let (scalar, mut items) = (Fixed::from_int(size as i32), vec![size as u32 / 2; size]);
        let corner = Vector2::ONE * scalar;
        assert_draws(0, |random| random.substream(1));
        assert_draws(1, |random| random.below(size as u32));
        assert_draws(1, |random| random.range(5, size as i32));
        assert_draws(1, |random| random.chance(scalar));
        assert_draws(1, |random| random.pick(&items).is_some());
        assert_draws(2, |random| random.fixed_range(Fixed::ZERO, scalar));
        assert_draws(2, |random| random.pick_weighted(&items));
        assert_draws(2, |random| random.point_in_circle(Circle::new(corner, scalar)));
        assert_draws(4, |random| random.point_in_box2(Box2::new(Vector2::ZERO, corner)));
        assert_draws(size.min(3), |random| random.pick_n(&mut items, 3).len());
        assert_draws(size, |random| random.shuffle(&mut items));
    }
    assert_draws(1, Random::fraction);
    assert_draws(1, Random::direction2);
    assert_draws(2, Random::next_u64);
    assert_draws(2, Random::direction);
    assert_draws(6, |random| random.point_in_box3(Box3::default()));
}

/// Asserts that outcomes fall into each class as often as its weight says, within five sigma.
#[track_caller]
fn assert_spread(weights: &[u32], mut class: impl FnMut(&mut Random) -> usize) {
    const TRIALS: u32 = 60_000;
    let (mut random, mut counts) = (Random::new(3, 4), vec![0.0; weights.len()]);
    (0..TRIALS).for_each(|_| counts[class(&mut random)] += 1.0);
    let total: u32 = weights.iter().sum();
    for (count, weight) in counts.iter().zip(weights) {
        let expected = f64::from(TRIALS * weight) / f64::from(total);
        assert!((count - expected).abs() <= 5.0 * expected.sqrt(), "{counts:?}");
    }
}

#[test]
fn outcomes_are_spread_as_promised() {
    let whole = |x: Fixed| x.floor_to_int() as usize;
    assert_spread(&[1; 7], |random| (random.range(3, -3) + 3) as usize);
    assert_spread(&[1; 6], |random| whole(random.fixed_range(fx!(-3), fx!(3)) + fx!(3)));
    assert_spread(&[3, 1], |random| random.chance(fx!(0.25)).into());
    assert_spread(&[1; 3], |random| *random.pick(&[0, 1, 2]).unwrap());
    assert_spread(&[0, 5, 0, 1, 2, 0], |random| random.pick_weighted(&[0, 5, 0, 1, 2, 0]).unwrap());
    assert_spread(&[0, 1, 1, 1, 0, 1, 1, 1, 0], |random| {
        let mut items = [0, 1, 2];
        random.shuffle(&mut items);
        items[0] * 3 + items[1]
    });
    assert_spread(&[1, 3, 5, 7], |random| {
        whole(random.point_in_circle(Circle::new(point(9, 9), fx!(4))).distance(point(9, 9)))
    });
    assert_spread(&[1; 6], |random| {
        let Vector2 { x, y } = random.point_in_box2(Box2::new(point(0, 0), point(3, 2)));
        whole(x) * 2 + whole(y)
    });
    assert_spread(&[1; 8], |random| whole((random.direction2().angle() / Fixed::PI + fx!(1)) * 4));
    // On a sphere, each coordinate by itself is even.
    assert_spread(&[1; 8], |random| whole((random.direction().x + fx!(1)) * 4));
}

#[test]
fn neighbouring_paths_give_unrelated_streams() {
    let first = |path: &[u64]| Random::derive(0, path).next_u64();
    let mut seen = BTreeSet::from([first(&[]), first(&[0]), first(&[0, 0, 0])]);
    seen.extend((0..10_000).map(|index| first(&[index / 100, index % 100])));
    assert_eq!(seen.len(), 10_003);

    let mut entity = 0;
    assert_spread(&[1; 16], |_| {
        entity += 2;
        let class = |entity| Random::derive(1, &[2, 3, entity]).below(4) as usize;
        class(entity) * 4 + class(entity + 1)
    });
    let parent = Random::new(1, 2);
    assert_ne!(parent.substream(0).next_u64(), parent.substream(1).next_u64());
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn results_stay_in_range(seed: u64, [a, b, c] in [any_fixed(), any_fixed(), any_fixed()]) {
        let mut random = Random::new(seed, 0);
        let value = random.fixed_range(a, b);
        prop_assert!((a.min(b)..a.max(b)).contains(&value) || (a == b && value == a));
        let (low, high) = (a.min(b).floor_to_int(), a.max(b).floor_to_int());
        prop_assert!((low..=high).contains(&random.range(low, high)));
        let circle = Circle::new(Vector2::new(a, b), c.abs());
        prop_assert!(circle.contains(random.point_in_circle(circle)));
        prop_assert!(random.chance(Fixed::ONE) && !random.chance(Fixed::ZERO));
        assert_near(random.direction2().length(), Fixed::ONE, 1);
        assert_near(random.direction().length(), Fixed::ONE, 2);
    }
}
