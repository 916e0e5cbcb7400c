//! Whole ticks of large battles, with fog and hashing.

#[path = "workloads/battle.rs"]
mod battle;
#[path = "workloads/block_swap.rs"]
mod block_swap;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use cpu_time::ThreadTime;
use samestep_benches::{Target, is_chosen, report_goal, seconds};
use samestep_core::{Jobs, Probe, Stage, StageKind};

use crate::battle::Battle;
use crate::block_swap::{Dodgy, TIMED_STEPS};

/// The ticks after the first death whose median counts.
const WINDOW: usize = 100;
/// Runs repeat exactly, so each tick or step counts with its fastest of so many.
const ROUNDS: usize = 3;

/// By the thread's own clock, which a busy machine does not advance.
fn milliseconds(work: &mut dyn FnMut()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(times: &[f64]) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn keep_fastest(fastest: &mut Vec<f64>, times: impl Iterator<Item = f64>) {
    for (index, time) in times.enumerate() {
        fastest.resize(fastest.len().max(index + 1), f64::INFINITY);
        fastest[index] = fastest[index].min(time);
    }
}

/// Plays the whole match beside `dodgy_2d`, and returns the median tick.
fn measure_ten_thousand() -> f64 {
    let (mut ticks, mut steps, mut first_death, mut live) = (Vec::new(), Vec::new(), None, 0);
    for _ in 0..ROUNDS {
        let (mut battle, mut dodgy) = (Battle::load("battle-10k"), Dodgy::new(10_000, 1));
        let times = (0..battle.last_tick as usize).map(|index| {
            let time = battle.tick(milliseconds);
            first_death = first_death.or(battle.has_deaths().then_some(index));
            if first_death.is_some_and(|first| index == first + WINDOW) {
                live = battle.live_units();
            }
            time
        });
        keep_fastest(&mut ticks, times);
        keep_fastest(&mut steps, (0..TIMED_STEPS).map(|_| milliseconds(&mut || dodgy.step())));
    }
    let first_death = first_death.expect("somebody dies") + 1;
    let tick = median(&ticks[first_death..][..WINDOW]);
    let dodgy = steps.iter().sum::<f64>() / TIMED_STEPS as f64;
    let (slowest, when) = ticks.iter().zip(1..).max_by(|a, b| a.0.total_cmp(b.0)).unwrap();
    println!(
        "battle-10k: first death on tick {first_death}, {live} alive {WINDOW} later; ms: median \
         {tick:.3}, slowest {slowest:.3} (tick {when}), dodgy_2d {dodgy:.3}"
    );
    report_goal("battle_10k_tick_vs_dodgy", tick / dodgy, Target::AtMost(0.4));
    report_goal("battle_10k_slowest_vs_median", slowest / tick, Target::AtMost(4.0));
    tick
}

fn play_to_first_death(name: &str) -> Battle {
    let mut battle = Battle::load(name);
    while !battle.has_deaths() {
        battle.tick(|run| run());
    }
    battle
}

/// Plays the window on one thread and on two, by the wall clock.
fn measure_hundred_thousand(ten_thousand: Option<f64>) {
    let mut battle = play_to_first_death("battle-100k");
    let (first_death, start) = (battle.simulation.tick(), battle.simulation.snapshot().unwrap());
    let mut fastest = [const { Vec::new() }; 2];
    let mut hashes = Vec::new();
    for _ in 0..ROUNDS {
        for (threads, fastest) in (1..).zip(&mut fastest) {
            battle.simulation.restore(&start).unwrap();
            battle.simulation.set_threads(threads);
            keep_fastest(fastest, (0..WINDOW).map(|_| battle.tick(|run| seconds(run) * 1000.0)));
            hashes.push(battle.simulation.hash());
        }
    }
    assert!(hashes.iter().all(|&hash| hash == hashes[0]), "the runs disagree");
    let ([one, two], live) = (fastest.map(|times| median(&times)), battle.live_units());
    println!(
        "battle-100k: first death on tick {first_death}, {live} alive {WINDOW} later; ms: median \
         {one:.3}, on two threads {two:.3}"
    );
    if let Some(ten_thousand) = ten_thousand {
        report_goal("battle_100k_vs_10k", one / ten_thousand, Target::AtMost(12.0));
    }
    report_goal("battle_100k_two_threads", one / two, Target::AtLeast(1.7));

    let jobs = Arc::new(TimedJobs::default());
    battle.simulation.restore(&start).unwrap();
    battle.simulation.set_jobs(jobs.clone());
    let all: f64 = (0..WINDOW).map(|_| battle.tick(milliseconds)).sum();
    let serial = 1.0 - *jobs.0.lock().unwrap() / all;
    report_goal("battle_100k_serial_share", serial, Target::AtMost(0.1));
}

/// Claims two workers, but runs their jobs on the caller's thread, and sums the milliseconds.
#[derive(Default)]
struct TimedJobs(Mutex<f64>);

impl Jobs for TimedJobs {
    fn workers(&self) -> usize {
        2
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let time = milliseconds(&mut || (0..count).for_each(job));
        *self.0.lock().unwrap() += if count > 1 { time } else { 0.0 };
    }
}

/// The same armies before any meet: left in their camps, and with their orders.
fn measure_idle() {
    const SETTLING_TICKS: usize = 60;
    let mut battles = [(); 2].map(|()| Battle::load("battle-100k"));
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..SETTLING_TICKS + WINDOW {
        let [idle, marching] = &mut battles;
        times[0].push(milliseconds(&mut || {
            idle.simulation.step().unwrap();
            std::hint::black_box(idle.simulation.hash());
        }));
        times[1].push(marching.tick(milliseconds));
    }
    let [idle, marching] = times.map(|times| median(&times[SETTLING_TICKS..]));
    println!("battle-100k, median ms: idle {idle:.3}, marching {marching:.3}");
    report_goal("battle_100k_idle_vs_marching", idle / marching, Target::AtMost(0.2));
}

/// Sums the milliseconds of each stage, by the wall clock.
struct Profile(Mutex<(Instant, BTreeMap<String, f64>)>);

impl Probe for Profile {
    fn enter(&self, _: &mut Stage<'_>) {
        self.0.lock().unwrap().0 = Instant::now();
    }

    fn leave(&self, stage: &mut Stage<'_>) {
        let (start, totals) = &mut *self.0.lock().unwrap();
        if stage.kind() != StageKind::Tick {
            let effects = if stage.kind() == StageKind::Effects { ", effects" } else { "" };
            let time = start.elapsed().as_secs_f64() * 1000.0;
            *totals.entry(format!("{}{effects}", stage.id())).or_default() += time;
        }
    }
}

fn print_profile(name: &str) {
    let mut battle = play_to_first_death(name);
    let start = battle.simulation.snapshot().unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let profile = Arc::new(Profile(Mutex::new((Instant::now(), BTreeMap::new()))));
        battle.simulation.restore(&start).unwrap();
        battle.simulation.set_threads(threads);
        battle.simulation.set_probe(Some(profile.clone()));
        let all: f64 = (0..WINDOW).map(|_| battle.tick(|run| seconds(run) * 1000.0)).sum();
        let mut totals = std::mem::take(&mut profile.0.lock().unwrap().1);
        totals.insert("the hash and the rest".to_owned(), all - totals.values().sum::<f64>());
        totals.insert("whole tick".to_owned(), all);
        totals
    });
    println!("{name}, mean ms a tick on one thread and on two:");
    for (id, total) in one {
        println!("{:8.3} {:8.3} {id}", total / WINDOW as f64, two[&id] / WINDOW as f64);
    }
}

fn main() {
    let ten_thousand = is_chosen("battle_speed_small").then(measure_ten_thousand);
    if is_chosen("battle_speed_large") {
        measure_hundred_thousand(ten_thousand);
    }
    if is_chosen("battle_idle") {
        measure_idle();
    }
    if is_chosen("battle_profile_small") {
        print_profile("battle-10k");
    }
    if is_chosen("battle_profile_large") {
        print_profile("battle-100k");
    }
}
