//! Mistakes in game code stop the match, not the process.

use std::sync::Arc;

use samestep_core::{Builder, Cache, Definition, Jobs, SimError, record};

use crate::{Health, ONE, first, note, notes, play, steps, unit};

fn failure(define: impl FnOnce(&mut Builder)) -> String {
    let mut simulation = play(|game| {
        game.start_system("start", |tick| (0..10).for_each(|_| _ = unit(tick, ONE, 0, 0)));
        define(game);
    });
    simulation.set_threads(2);
    simulation.set_job_size(Some(3));
    simulation.step().unwrap_err().to_string()
}

#[test]
fn a_failure_names_the_system_and_the_cause() {
    record! { struct Unknown = "test.unknown" {} }
    assert_eq!(
        failure(|game| game.parallel_system::<&Health>("boom", |_, _| panic!("oh no"))),
        "`boom` failed on tick 1: panicked: oh no"
    );
    let undeclared = failure(|game| {
        game.parallel_system::<&mut Health>("peek", |step, _| _ = step.get::<Health>(first(0)));
    });
    assert!(undeclared.contains("test.health: this parallel system did not declare that access"));
    let unregistered =
        failure(|game| game.system("add", |tick| _ = tick.add(first(0), Unknown {})));
    assert!(unregistered.contains("test.unknown: not registered"), "{unregistered}");
}

#[test]
fn a_failed_world_steps_again_only_once_restored() {
    let mut simulation = play(|game| {
        game.on_command::<Health>(|tick, _| {
            note(tick, 1);
            tick.fail("bad order");
        });
    });
    let (snapshot, hash) = (simulation.snapshot().unwrap(), simulation.hash());
    simulation.submit(ONE, Health::default(), &[]).unwrap();
    let error = simulation.step().unwrap_err();
    assert_eq!(error.to_string(), "`test.health` failed on tick 1: bad order");
    assert_eq!(simulation.step(), Err(error));
    assert!(simulation.snapshot().is_err());
    simulation.restore(&snapshot).unwrap();
    assert_eq!(simulation.hash(), hash);
    steps(&mut simulation, 1);
}

#[test]
fn a_snapshot_of_another_game_changes_nothing() {
    let other = play(|game| game.set("sim.tick_rate", "30")).snapshot().unwrap();
    let mut simulation = play(|_| ());
    let hash = simulation.hash();
    let Err(SimError::Mismatch(differences)) = simulation.restore(&other) else { panic!() };
    assert_eq!((differences[0].id.as_str(), simulation.hash()), ("sim.tick_rate", hash));
}

#[test]
fn a_job_system_that_skips_a_job_is_caught() {
    struct Careless;
    impl Jobs for Careless {
        fn workers(&self) -> usize {
            2
        }

        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            (1..count).for_each(job);
        }
    }
    let mut simulation = play(|game| {
        game.start_system("start", |tick| (0..2000).for_each(|_| _ = unit(tick, ONE, 0, 0)));
        game.parallel_system::<&Health>("read", |_, _| ());
    });
    simulation.set_jobs(Arc::new(Careless));
    assert!(simulation.step().unwrap_err().to_string().contains("exactly once"));
}

#[test]
fn a_cache_is_cold_after_a_restore_unless_it_vouches_for_itself() {
    struct Uses<const SURVIVES: bool>(i32);
    impl<const SURVIVES: bool> Cache for Uses<SURVIVES> {
        const ID: &'static str = if SURVIVES { "test.kept" } else { "test.dropped" };
        const SURVIVES_RESTORE: bool = SURVIVES;

        fn new(_: &Definition) -> Self {
            Self(0)
        }
    }
    let mut simulation = play(|game| {
        game.cache::<Uses<true>>();
        game.cache::<Uses<false>>();
        game.system("count", |tick| {
            let (mut kept, mut dropped) =
                (tick.cache_mut::<Uses<true>>(), tick.cache_mut::<Uses<false>>());
            (kept.0, dropped.0) = (kept.0 + 1, dropped.0 + 1);
            note(tick, kept.0 * 10 + dropped.0);
        });
    });
    let snapshot = simulation.snapshot().unwrap();
    steps(&mut simulation, 2);
    simulation.restore(&snapshot).unwrap();
    steps(&mut simulation, 1);
    assert_eq!(notes(&simulation), [31]);
}
