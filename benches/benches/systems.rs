//! Hashing beside `memcpy`, and one simple system in Rust, in `hecs` and in C++.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use samestep_benches::Target::AtMost;
use samestep_benches::{race, report_goal, seconds};
use samestep_core::math::{Box3, Vector};
use samestep_core::{Builder, Player, Setup, Simulation, fx, record};
use samestep_tests::{Compiler, Program, release_archive};

const ENTITIES: usize = 100_000;
const ROUNDS: usize = 1000;

record! {
    struct Position = "bench.position" { value: Vector }
    struct Velocity = "bench.velocity" { value: Vector }
}

fn simulation() -> Simulation {
    let mut game = Builder::new();
    game.start_system("bench.spawn", |tick| {
        let high = Vector::new(fx!(4), fx!(4), fx!(4));
        for _ in 0..ENTITIES {
            let (entity, value) =
                (tick.spawn(Player(1)), tick.random().point_in_box3(Box3 { low: -high, high }));
            tick.add(entity, Position::default());
            tick.add(entity, Velocity { value });
        }
    });
    game.parallel_system::<(&mut Position, &Velocity)>(
        "bench.move",
        |step, (position, velocity)| {
            position.value += velocity.value * step.dt();
        },
    );
    Simulation::new(&game.freeze().unwrap(), Setup::new(1, 1)).unwrap()
}

fn hashing() {
    let mut simulation = simulation();
    // The two components, and each entity's generation and owner.
    let source = vec![1_u8; ENTITIES * (size_of::<Position>() + size_of::<Velocity>() + 5)];
    let mut target = vec![2_u8; source.len()];
    let (mut hash, mut copy) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        // A simulation remembers its hash until the next step.
        simulation.step().unwrap();
        hash = hash.min(seconds(|| _ = black_box(simulation.hash())));
        copy = copy.min(seconds(|| black_box(&mut target).copy_from_slice(black_box(&source))));
    }
    println!("{} bytes: hash {:.0} µs, memcpy {:.0} µs", source.len(), hash * 1e6, copy * 1e6);
    report_goal("hash-vs-memcpy", hash / copy, AtMost(2.0));
}

fn against_hecs() {
    let mut simulation = simulation();
    let (mut world, dt) = (hecs::World::new(), black_box(simulation.view().dt()));
    for (_, (position, velocity)) in simulation.view().iter::<(&Position, &Velocity)>() {
        world.spawn((*position, *velocity));
    }
    let [ours, theirs] = race(
        ROUNDS,
        [&mut || simulation.step().unwrap(), &mut || {
            for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
                position.value += velocity.value * dt;
            }
        }],
    );
    let view = simulation.view();
    assert!(
        view.iter::<&Position>().map(|(_, position)| position).eq(world.query_mut::<&Position>())
    );
    println!("a whole tick {:.0} µs, the loop in hecs {:.0} µs", ours * 1e6, theirs * 1e6);
    report_goal("system-vs-hecs", ours / theirs, AtMost(1.0));
}

fn in_cpp(compiler: Compiler, name: &str) {
    let program = Program::new(compiler, "benches/cpp/systems.cpp").optimise("-O2");
    let program = program.archive(release_archive()).build();
    let mut child = program.command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut simulation = simulation();
    let (mut rust, mut cpp) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        child.stdin.as_ref().unwrap().write_all(b".").unwrap();
        let answer = answers.next().unwrap().unwrap();
        let (time, hash) = answer.split_once(' ').unwrap();
        cpp = cpp.min(time.parse().unwrap());
        rust = rust.min(seconds(|| simulation.step().unwrap()));
        assert_eq!(hash.parse(), Ok(simulation.hash()), "the two must do the same work");
    }
    child.wait().unwrap();
    println!("a whole tick with {name} {:.0} µs, in Rust {:.0} µs", cpp * 1e6, rust * 1e6);
    report_goal(&format!("system-{name}-vs-rust"), cpp / rust, AtMost(1.15));
}

fn main() {
    hashing();
    against_hecs();
    for (compiler, name) in Compiler::installed_cpp().into_iter().zip(["gcc", "clang"]) {
        in_cpp(compiler, name);
    }
}
