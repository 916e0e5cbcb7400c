//! Snapshots beside `memcpy`, and recording beside the ticks that it records.

use std::cell::RefCell;
use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;

use samestep_benches::{Target, is_chosen, race, report_goal, seconds, snapshot_all_changed};
use samestep_core::math::{Fixed, Random, Transform, Vector, Vector2};
use samestep_core::{
    Builder, Entity, Player, Recorder, ReplayHeader, SavedSnapshot, Setup, Simulation, Tick, fx,
    record,
};
use samestep_rts::{Order, StartingUnits, UnitType};

record! {
    struct Velocity = "bench.velocity" { value: Vector }
    struct Health = "bench.health" { points: i32, armour: i32 }
    struct Waypoint = "bench.waypoint" { at: Vector2 }
    struct Push = "bench.push" { impulse: Vector }
}

const ONE: Player = Player(1);
/// The recorder's default interval, so that each run pays for one checkpoint.
const RECORDED_TICKS: u32 = 1200;
/// A busy player: an order to so many units twice a second.
const SELECTION: usize = 200;
const ORDER_TICKS: u32 = 10;

struct Workload {
    name: &'static str,
    start: fn(u32) -> Simulation,
    order: fn(&mut Simulation, &[Entity]),
}

/// Every tenth has a list.
fn spawn_drifters(tick: &mut Tick<'_>, count: u32) {
    for number in 0..count {
        let [x, y, u, v] = [(); 4].map(|()| tick.random().fixed_range(fx!(-9), fx!(9)));
        let unit = tick.spawn(ONE);
        tick.add(unit, Transform::at(Vector::new(x, y, Fixed::ZERO)));
        tick.add(unit, Velocity { value: Vector::new(u, v, Fixed::ZERO) });
        tick.add(unit, Health { points: 100, armour: 2 });
        for _ in 0..if number % 10 == 0 { 4 } else { 0 } {
            tick.list_mut(unit).unwrap().push(Waypoint { at: Vector2::new(x, v) });
        }
    }
}

/// About the cheapest tick there is, which is the hardest case for recording.
const DRIFT: Workload = Workload {
    name: "drift",
    start: |count| {
        let mut game = Builder::new();
        game.component::<Health>();
        game.list::<Waypoint>();
        game.start_system("bench.spawn", move |tick| spawn_drifters(tick, count));
        game.on_command::<Push>(|tick, push| {
            for &unit in push.entities() {
                tick.get_mut::<Velocity>(unit).unwrap().value += push.impulse;
            }
        });
        game.parallel_system::<(&mut Transform, &Velocity)>(
            "bench.move",
            |step, (at, velocity)| {
                at.position += velocity.value * step.dt();
            },
        );
        Simulation::new(&game.freeze().unwrap(), Setup::new(7, 1)).unwrap()
    },
    order: |simulation, units| {
        let impulse = Vector::new(fx!(0.1), Fixed::ZERO, Fixed::ZERO);
        simulation.submit(ONE, Push { impulse }, units).unwrap();
    },
};

/// The strategy modules: an army marches over open ground.
const MARCH: Workload = Workload {
    name: "march",
    start: |count| {
        let mut game = Builder::new();
        samestep_rts::install(&mut game);
        let unit =
            game.row("rifle", UnitType { radius: fx!(0.4), speed: fx!(4), ..UnitType::default() });
        let mut setup = Setup::new(7, 1);
        let at = Vector2::new(fx!(500), fx!(500));
        setup.set_part(&[StartingUnits { at, unit_type: unit, count, player: 1, group: 0 }]);
        let mut simulation = Simulation::new(&game.freeze().unwrap(), setup).unwrap();
        let army = entities(&simulation);
        (MARCH.order)(&mut simulation, &army);
        simulation
    },
    order: |simulation, units| {
        simulation.submit(ONE, Order::move_to(Vector2::new(fx!(1500), fx!(600))), units).unwrap();
    },
};

fn entities(simulation: &Simulation) -> Vec<Entity> {
    simulation.view().iter::<()>().map(|(entity, ())| entity).collect()
}

fn copying(name: &str, mut simulation: Simulation) {
    (0..20).for_each(|_| simulation.step().unwrap());
    let saved = simulation.save().unwrap();
    // A generation and an owner for each entity, and every value.
    let size =
        saved.entity_count() * 5 + saved.sections().map(|section| section.bytes).sum::<usize>();
    let (source, mut copy) = (vec![1_u8; size], vec![2_u8; size]);
    let (mut taken, kept) = (simulation.snapshot().unwrap(), snapshot_all_changed(&mut simulation));
    let simulation = RefCell::new(simulation);
    // Each runs twice a turn, so that all three find the caches as their own work leaves them.
    let [memcpy, snapshot, restore] = race(
        100,
        [
            &mut || (0..2).for_each(|_| black_box(&mut copy).copy_from_slice(black_box(&source))),
            &mut || (0..2).for_each(|_| simulation.borrow().snapshot_into(&mut taken).unwrap()),
            &mut || (0..2).for_each(|_| simulation.borrow_mut().restore(&kept).unwrap()),
        ],
    )
    .map(|twice| twice / 2.0);
    let (simulation, bytes) = (simulation.borrow(), saved.to_bytes());
    let [fresh, save, compress, load] = race(
        5,
        [
            &mut || drop(black_box(simulation.snapshot())),
            &mut || drop(black_box(simulation.save())),
            &mut || drop(black_box(saved.to_bytes())),
            &mut || drop(SavedSnapshot::from_bytes(&bytes).unwrap().load(simulation.definition())),
        ],
    );
    println!("{name}: {} kB of state, {} kB as a file", size / 1000, bytes.len() / 1000);
    let times = [memcpy, snapshot, restore, fresh, save, compress, load];
    let labels = [
        "memcpy",
        "snapshot_into",
        "restore",
        "snapshot",
        "save",
        "to_bytes",
        "from_bytes and load",
    ];
    labels.iter().zip(times).for_each(|(label, time)| println!("  {label}: {:.3} ms", time * 1e3));
    report_goal(&format!("snapshot_{name}"), snapshot / memcpy, Target::AtMost(2.0));
    report_goal(&format!("restore_{name}"), restore / memcpy, Target::AtMost(2.0));
}

/// 100,000 entities, of which a command moves those that it names.
fn still_world() -> Simulation {
    let mut game = Builder::new();
    game.component::<Health>();
    game.component::<Velocity>();
    game.list::<Waypoint>();
    game.start_system("bench.spawn", |tick| spawn_drifters(tick, 100_000));
    game.on_command::<Push>(|tick, push| {
        for &unit in push.entities() {
            tick.get_mut::<Transform>(unit).unwrap().position += push.impulse;
            tick.get_mut::<Velocity>(unit).unwrap().value = push.impulse;
            tick.get_mut::<Health>(unit).unwrap().points -= 1;
            if let Some(next) = tick.list_mut::<Waypoint>(unit).unwrap().first_mut() {
                next.at += push.impulse.xy();
            }
        }
    });
    Simulation::new(&game.freeze().unwrap(), Setup::new(7, 1)).unwrap()
}

/// The mean time of a snapshot after one tick and a restore after the next. Each tick changes the
/// entities that `choose` gives.
fn rollback_seconds(mut choose: impl FnMut(&[Entity]) -> Vec<Entity>) -> f64 {
    const ROUNDS: u32 = 128;
    let mut world = still_world();
    let (all, mut snapshot) = (entities(&world), world.snapshot().unwrap());
    let mut step = |world: &mut Simulation| {
        for part in choose(&all).chunks(10_000) {
            (DRIFT.order)(world, part);
        }
        world.step().unwrap();
    };
    let mut round = |_| {
        step(&mut world);
        let taking = seconds(|| world.snapshot_into(&mut snapshot).unwrap());
        step(&mut world);
        taking + seconds(|| world.restore(&snapshot).unwrap())
    };
    let runs = [(); 3].map(|()| (0..ROUNDS).map(&mut round).sum::<f64>() / f64::from(ROUNDS));
    runs.into_iter().fold(f64::INFINITY, f64::min)
}

/// A hundredth of the entities change, scattered among the rest: always the same, or others each tick.
fn copying_few_changes() {
    let mut dice = Random::derive(7, &[]);
    let mut hundredth = |all: &[Entity]| -> Vec<Entity> {
        all.iter().copied().filter(|_| dice.below(100) == 0).collect()
    };
    let whole = rollback_seconds(<[Entity]>::to_vec);
    let chosen = hundredth(&entities(&still_world()));
    let (same, others) = (rollback_seconds(|_| chosen.clone()), rollback_seconds(hundredth));
    println!("a snapshot and a restore when all has changed: {:.3} ms", whole * 1e3);
    for (name, time) in [("same", same), ("others", others)] {
        println!("  when 1% has, {name} each tick: {:.3} ms", time * 1e3);
        report_goal(&format!("snapshot_few_changes_{name}"), time / whole, Target::AtMost(0.2));
    }
}

/// The time spent stepping, hashing and recording to a file, tick by tick.
fn record_match(workload: &Workload, count: u32) -> Vec<[f64; 3]> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots.replay");
    let mut simulation = (workload.start)(count);
    let header = ReplayHeader::new(&simulation).unwrap();
    let mut recorder = Recorder::new(File::create(&path).unwrap(), &header).unwrap();
    let units = entities(&simulation);
    let mut selections = units.chunks(SELECTION).cycle();
    let tick = |number| {
        if number % ORDER_TICKS == 0 {
            (workload.order)(&mut simulation, selections.next().unwrap());
        }
        [
            seconds(|| simulation.step().unwrap()),
            seconds(|| _ = black_box(simulation.hash())),
            seconds(|| recorder.record(&simulation, simulation.last_input()).unwrap()),
        ]
    };
    let times = (1..=RECORDED_TICKS).map(tick).collect();
    drop(recorder);
    fs::remove_file(path).unwrap();
    times
}

/// Of three runs, each tick's fastest counts, so that the checkpoint stays in and the noise does not.
fn recording(name: &str, workload: &Workload, count: u32) {
    let runs = [(); 3].map(|()| record_match(workload, count));
    let [step, hash, record] = [0, 1, 2].map(|part| {
        let fastest = |tick| {
            runs.iter()
                .map(|run: &Vec<[f64; 3]>| run[tick])
                .map(|times: [f64; 3]| times[part])
                .fold(f64::INFINITY, f64::min)
        };
        (0..RECORDED_TICKS as usize).map(fastest).sum::<f64>() / f64::from(RECORDED_TICKS) * 1e6
    });
    println!("  a tick: step {step:.1} us, hash {hash:.1} us, record {record:.1} us");
    report_goal(
        &format!("record_percent_{name}"),
        100.0 * record / (step + hash),
        Target::AtMost(5.0),
    );
}

fn main() {
    if is_chosen("few_changes") {
        copying_few_changes();
    }
    for workload in [DRIFT, MARCH] {
        for count in [10_000, 100_000] {
            let name = format!("{}_{count}", workload.name);
            if is_chosen(&name) {
                copying(&name, (workload.start)(count));
                recording(&name, &workload, count);
            }
        }
    }
}
