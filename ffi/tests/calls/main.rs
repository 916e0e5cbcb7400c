//! Random sequences of calls. The fuzz target `c_abi` has the same driver.
#![allow(unsafe_code)]

mod driver;

use std::collections::BTreeMap;

use samestep_core::math::Random;

#[test]
fn no_sequence_of_calls_panics_or_breaks_the_headers_promises() {
    let mut has_worked = BTreeMap::new();
    for seed in 0..300 {
        println!("seed {seed}");
        let mut random = Random::new(seed, 0);
        let choices: Vec<_> = (0..2000).map(|_| random.below(256) as u8).collect();
        for (name, is_ok) in driver::run(&choices) {
            *has_worked.entry(name).or_insert(false) |= is_ok;
        }
    }
    // A driver that met only errors would show little.
    let never: Vec<_> = has_worked.iter().filter(|(_, is_ok)| !**is_ok).map(|it| it.0).collect();
    println!("of {}, these never worked: {never:?}", has_worked.len());
    assert!(has_worked.len() > 170 && never.len() < 20);
}
