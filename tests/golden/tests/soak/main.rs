//! A long match keeps a serial and a parallel world in step, and takes no more memory as it goes.
//!
//! `SAMESTEP_SOAK_TICKS` sets its length, and `--nocapture` shows its figures.

mod war;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};

use allocation_counter::measure;
use samestep_core::{Builder, Cache, Definition, Entity, Jobs, Player, Simulation};
use samestep_scripts::ScriptReport;

use self::war::Annals;

/// The caches and buffers take about half of this to reach their full size.
const DEFAULT_TICKS: u32 = 40_000;
/// Buffers keep their largest size, so the heap still creeps up after a rare peak.
const ALLOWED_GROWTH_BYTES: i64 = 32 << 10;
/// Waking threads costs more than so small a tick. On the others, one thread runs the jobs backwards.
const THREADED_TICKS: u32 = 1000;

/// The built-in pool, with the heap's changes on all of its threads counted.
struct CountedJobs {
    pool: Arc<dyn Jobs>,
    uses_pool: AtomicBool,
    /// What a measurement on the calling thread lacks.
    unseen_bytes: AtomicI64,
    split_runs: AtomicU64,
}

impl Jobs for CountedJobs {
    fn workers(&self) -> usize {
        self.pool.workers()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.split_runs.fetch_add(u64::from(count > 1), Relaxed);
        if !self.uses_pool.load(Relaxed) {
            return (0..count).rev().for_each(job);
        }
        let counted = |number| {
            self.unseen_bytes.fetch_add(measure(|| job(number)).bytes_current, Relaxed);
        };
        // The pool frees on its own threads what it allocates on this one, so only jobs count.
        let seen = measure(|| self.pool.run(count, &counted));
        self.unseen_bytes.fetch_sub(seen.bytes_current, Relaxed);
    }
}

#[derive(Debug)]
struct Outcome {
    annals: Annals,
    /// The least that both worlds held beyond their start, in each tenth of the match.
    heap_bytes: [i64; 10],
    frame_events: usize,
    split_runs: u64,
    hash: u64,
}

impl Outcome {
    fn late_growth(&self) -> i64 {
        self.heap_bytes[5..].iter().map(|bytes| bytes - self.heap_bytes[4]).max().unwrap()
    }
}

/// Each tick's hash, and the least that the world held in each tenth of the match. `after_step` runs
/// on every tick, and gives the bytes that a measurement on this thread lacks.
fn play(
    world: &mut Simulation,
    ticks: u32,
    mut after_step: impl FnMut(&mut Simulation) -> i64,
) -> (Vec<u64>, [i64; 10]) {
    let (mut hashes, mut heap_bytes, mut seen_bytes) = (Vec::new(), [i64::MAX; 10], 0);
    for tick in 0..ticks {
        let mut unseen_bytes = 0;
        let step = || {
            war::command(world);
            world.step().unwrap();
            unseen_bytes = after_step(world);
        };
        seen_bytes += measure(step).bytes_current;
        hashes.push(world.hash());
        let tenth = (u64::from(tick) * 10 / u64::from(ticks)) as usize;
        heap_bytes[tenth] = heap_bytes[tenth].min(seen_bytes + unseen_bytes);
    }
    (hashes, heap_bytes)
}

/// Fails with the first tick whose hashes differ.
fn soak(ticks: u32, more: fn(&mut Builder)) -> Result<Outcome, u32> {
    let [mut serial, mut parallel] = [more; 2].map(war::start);
    parallel.set_threads(2);
    let (pool, (uses_pool, unseen_bytes, split_runs)) = (parallel.jobs(), <_>::default());
    let jobs = Arc::new(CountedJobs { pool, uses_pool, unseen_bytes, split_runs });
    parallel.set_jobs(jobs.clone());
    parallel.set_job_size(Some(16));
    // The last is never read, so its queue overflows.
    let viewers = [1, 0, 2].map(|seat| serial.open_viewer(Player(seat), 256).unwrap());

    let mut frame_events = 0;
    let watch = |world: &mut Simulation| {
        let frame = world.take_frame(viewers[usize::from(world.tick().is_multiple_of(8))]);
        frame_events += frame.unwrap().all_events().len();
        0
    };
    let choose_threads = |world: &mut Simulation| {
        // An odd period meets both players' turns.
        jobs.uses_pool.store(world.tick().is_multiple_of((ticks / THREADED_TICKS) | 1), Relaxed);
        jobs.unseen_bytes.load(Relaxed)
    };
    let (ours, theirs) = std::thread::scope(|scope| {
        let other = scope.spawn(|| play(&mut parallel, ticks, choose_threads));
        (play(&mut serial, ticks, watch), other.join().unwrap())
    });
    if let Some(tick) = (1..).zip(ours.0.iter().zip(&theirs.0)).find(|(_, (a, b))| a != b) {
        return Err(tick.0);
    }
    let heap_bytes = std::array::from_fn(|tenth| ours.1[tenth] + theirs.1[tenth]);
    let (annals, hash) = (*serial.view().singleton(), serial.hash());
    if let Some(ScriptReport { storage, faults, .. }) = ScriptReport::of(&serial.view()) {
        assert!(faults.is_empty(), "{faults:?}");
        println!("the script's storage: {storage:?}");
    }
    Ok(Outcome {
        annals,
        heap_bytes,
        frame_events,
        split_runs: jobs.split_runs.load(Relaxed),
        hash,
    })
}

#[test]
fn an_endless_war_stays_in_step_on_a_flat_heap() {
    let ticks = std::env::var("SAMESTEP_SOAK_TICKS").map_or(DEFAULT_TICKS, |text| {
        text.trim().parse().expect("SAMESTEP_SOAK_TICKS is a number")
    });
    let outcome = soak(ticks, |_| {}).unwrap_or_else(|tick| panic!("tick {tick} differs"));
    println!("{ticks} ticks end on hash {:016x}: {outcome:?}", outcome.hash);
    let Annals { births, deaths, buildings, collapses } = outcome.annals;
    assert!(births.min(deaths) > ticks / 20 && buildings.min(collapses) > ticks / 2000);
    assert!(outcome.split_runs > u64::from(ticks) && outcome.frame_events > ticks as usize);
    assert!(
        outcome.late_growth() <= ALLOWED_GROWTH_BYTES,
        "the heap grew: {:?}",
        outcome.heap_bytes
    );
}

/// Keeps something for each entity that it has ever seen.
struct Hoard(std::sync::Mutex<std::collections::BTreeMap<Entity, Vec<u8>>>);

impl Cache for Hoard {
    const ID: &'static str = "leak.hoard";

    fn new(_: &Definition) -> Self {
        Self(<_>::default())
    }
}

#[test]
fn the_soak_finds_a_leak() {
    let leak = |game: &mut Builder| {
        game.cache::<Hoard>();
        game.parallel_system::<&samestep_rts::Unit>("leak.keep", |step, _| {
            let hoard = step.cache::<Hoard>();
            hoard.0.lock().unwrap().entry(step.entity()).or_insert_with(|| vec![0; 1024]);
        });
    };
    let outcome = soak(DEFAULT_TICKS / 10, leak).unwrap();
    println!("with a leak: {outcome:?}");
    // So short a match would also grow a little without a leak.
    assert!(outcome.late_growth() > 10 * ALLOWED_GROWTH_BYTES);
}

#[test]
fn the_soak_finds_a_result_that_depends_on_the_threads() {
    let fault = |game: &mut Builder| {
        game.system("fault.count_workers", |tick| {
            if tick.tick() == 30 {
                tick.singleton_mut::<Annals>().births += tick.jobs().workers() as u32;
            }
        });
    };
    assert_eq!(soak(100, fault).err(), Some(30));
}
