//! The sandbox and the host interface, with modules that no compiler would write.

mod assembly;
mod driver;
mod game;

use std::collections::BTreeSet;

use samestep_core::Simulation;
use samestep_core::math::Random;
use samestep_scripts::ScriptReport;
use wasm_encoder::{BlockType, InstructionSink, MemArg};

use crate::assembly::{ANSWER, ASK, Assembly, CALLBACK, Part, text, whole};
use crate::game::start;

fn with_callback(write: impl FnOnce(&mut InstructionSink<'_>)) -> Vec<u8> {
    let mut assembly = Assembly::new();
    write(&mut assembly.code(Part::Callback));
    assembly.finish()
}

fn report_after(module: &[u8], ticks: u32) -> ScriptReport {
    let mut simulation = start(module).unwrap();
    (0..ticks).for_each(|_| simulation.step().unwrap());
    ScriptReport::of(&simulation.view()).unwrap()
}

fn random_bytes(seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed, 0);
    (0..600).map(|_| random.below(256) as u8).collect()
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SAMESTEP_SCRIPTS").map_or(200, |count| count.parse().unwrap())
}

#[test]
fn no_sequence_of_requests_stops_a_match_or_outlives_its_failure() {
    let mut granted = BTreeSet::new();
    for seed in seeds() {
        println!("seed {seed}");
        granted.extend(driver::run(&[vec![0], random_bytes(seed)].concat()));
        driver::run(&[vec![1], random_bytes(seed)].concat());
    }
    let names = driver::OPERATIONS.split(';').filter_map(|it| it.split_whitespace().next());
    let manual = include_str!("../../../../docs/script-interface.md");
    for name in names {
        assert!(granted.contains(name), "`{name}` was never granted");
        assert!(manual.contains(&format!("`{name}")), "the manual lacks `{name}`");
    }
    // The same comparison does see what a call that succeeds has done.
    assert!(
        (0..9).any(|seed| !driver::traces(&driver::module(&random_bytes(seed), false)).is_empty())
    );
}

#[test]
fn a_damaged_module_or_request_is_refused_or_contained() {
    let mut accepted = 0;
    for seed in seeds() {
        println!("seed {seed}");
        let mut random = Random::new(seed, 1);
        let mut damage = |mut bytes: Vec<u8>, within: usize| {
            bytes[random.below(within as u32) as usize] = random.below(256) as u8;
            bytes
        };
        let module = damage(driver::module(&random_bytes(seed), false), 300);
        accepted += u32::from(start(&module).is_ok());
        driver::run(&[vec![3], module].concat());
        let request = [text("spawn"), whole(1), text("rifle"), whole(1), text("gate")].concat();
        driver::run(&[vec![2], damage(request.clone(), request.len())].concat());
    }
    assert!(accepted > 5, "{accepted}");
}

#[test]
fn an_unfit_module_is_refused_with_its_cause() {
    let changed = |change: fn(&mut Assembly)| {
        let mut assembly = Assembly::new();
        change(&mut assembly);
        assembly.finish()
    };
    let sound = changed(|_| {});
    for (module, cause) in [
        (sound[..sound.len() - 1].to_vec(), "unexpected end"),
        (sound[..8].to_vec(), "it must export `ss_start`"),
        ([sound.clone(), vec![0; 16 << 20]].concat(), "at most 16 MiB"),
        (changed(|it| it.host = "samestep_2"), "it imports `samestep_2.ask`"),
        (changed(|it| it.pages = 17), "with 1 MiB of memory"),
        (changed(|it| _ = it.code(Part::TopLevel).unreachable()), "`unreachable`"),
        (with_callback(|code| _ = code.i32_const(1)), "type mismatch"),
        // That index is the count of instructions, once the module has been rewritten.
        (with_callback(|code| _ = code.i64_const(i64::MAX).global_set(1)), "unknown global"),
        (with_callback(|code| _ = code.i64_const(i64::MAX).local_set(2)), "unknown local"),
        (with_callback(|code| _ = code.v128_const(0).drop()), "refused"),
        (with_callback(|code| (0..4096).for_each(|_| _ = code.i32_const(0))), "over 4096 locals"),
    ] {
        let refusal = start(&module).err().unwrap();
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
}

#[test]
fn each_runaway_is_cut_off_three_times_and_disabled() {
    type Write = fn(&mut InstructionSink<'_>);
    let runaways: [(Write, &str); 7] = [
        (|code| _ = code.loop_(BlockType::Empty).br(0).end(), "budget"),
        (|code| _ = code.local_get(0).local_get(1).call(CALLBACK), "nested too deeply"),
        (|code| _ = code.i32_const(0).i32_const(0).i32_const(-1).memory_fill(0), "budget"),
        (
            |code| _ = code.loop_(BlockType::Empty).i32_const(1).memory_grow(0).drop().br(0).end(),
            "budget",
        ),
        (|code| _ = code.i32_const(65_530).i32_const(7).call(ASK).drop(), "outside its memory"),
        (|code| _ = code.i32_const(65_530).call(ANSWER), "outside its memory"),
        (|code| _ = code.i32_const(1).i32_const(0).i32_div_u().drop(), "divided by zero"),
    ];
    for (write, cause) in runaways {
        let ScriptReport { faults, profile, .. } = report_after(&with_callback(write), 6);
        assert_eq!(faults.iter().map(|it| it.tick).collect::<Vec<_>>(), [1, 2, 3], "{cause}");
        assert!(faults[0].message.contains(cause), "{cause}: {faults:?}");
        assert_eq!(profile[0].disabled_on, Some(3));
    }
}

#[test]
fn a_loop_costs_its_instructions() {
    let cost = |rounds| {
        let module = with_callback(|code| {
            code.i32_const(rounds).local_set(0).loop_(BlockType::Empty);
            code.local_get(0).i32_const(1).i32_sub().local_tee(0).br_if(0).end();
        });
        report_after(&module, 1).profile[0].instructions
    };
    assert_eq!(cost(1100) - cost(100), 5 * 1000);
}

#[test]
fn globals_and_the_size_of_memory_are_rolled_back() {
    let module = with_callback(|code| {
        code.global_get(0).i32_const(1).i32_add().global_set(0);
        code.i32_const(1000).i32_const(1).memory_grow(0).global_get(0).i32_mul();
        code.i32_store(MemArg { offset: 0, align: 2, memory_index: 0 });
    });
    let mut simulation = start(&module).unwrap();
    let first = simulation.snapshot().unwrap();
    // The memory reaches its limit of 16 pages on the way.
    let hashes = |simulation: &mut Simulation| -> Vec<_> {
        (0..20).map(|_| simulation.step().map(|()| simulation.hash()).unwrap()).collect()
    };
    let once = hashes(&mut simulation);
    let grown = simulation.snapshot().unwrap().size() - first.size();
    assert_eq!(grown >> 16, 15);
    simulation.restore(&first).unwrap();
    assert_eq!(hashes(&mut simulation), once);
}
