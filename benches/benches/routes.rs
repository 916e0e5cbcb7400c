//! Heavy loads of path work on one thread, in units of `battle-10k`'s median tick.

#[allow(dead_code)]
#[path = "workloads/battle.rs"]
mod battle;
#[path = "workloads/marches.rs"]
mod marches;

use std::hint::black_box;

use cpu_time::ThreadTime;
use samestep_benches::{Target, is_chosen, report_goal};
use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Definition, Player, SavedSnapshot, Simulation, fx};
use samestep_rts::{Mover, Obstacle, Order, UnitType};

use crate::battle::Battle;
use crate::marches::{Group, Land, March, add_walker, marching, setup};

/// Runs repeat exactly, so each tick counts with its fastest of so many.
const ROUNDS: usize = 2;
/// Long enough for every unit to finish a stage of its route and begin the next.
const TICKS: usize = 400;

/// By the thread's own clock, which a busy machine does not advance.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let (start, result) = (ThreadTime::now(), work());
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

fn step(simulation: &mut Simulation) {
    simulation.step().unwrap();
    black_box(simulation.hash());
}

/// The median of the 100 ticks after the first death.
fn battle_tick() -> f64 {
    let mut battle = Battle::load("battle-10k");
    while !battle.has_deaths() {
        battle.tick(|run| run());
    }
    let mut times: Vec<_> = (0..100).map(|_| battle.tick(|run| timed(run).0)).collect();
    times.sort_by(f64::total_cmp);
    println!("battle-10k: median {:.2} ms", times[50]);
    times[50]
}

fn game(define: impl FnOnce(&mut Builder)) -> Definition {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.set("sim.threads", "1");
    add_walker(&mut game, UnitType::default());
    define(&mut game);
    game.freeze().unwrap()
}

/// Each second, a building goes up 10 m ahead of one of the units.
fn build_each_second(game: &mut Builder) {
    game.system("bench.build", |tick| {
        let nth = tick.tick() as usize * 37 % 480;
        let unit = tick.iter::<(&Transform, &Mover)>().nth(nth);
        let site = unit.map(|(_, (at, it))| at.position.xy() + it.wanted_velocity * fx!(2.5));
        if let Some(site) = site.filter(|_| tick.tick().is_multiple_of(tick.tick_rate())) {
            let (building, [x, y]) =
                (tick.spawn(Player(1)), [site.x, site.y].map(Fixed::floor_to_int));
            tick.add(building, Obstacle { x: x - 1, y: y - 1, width: 3, height: 3 });
        }
    });
}

/// Plays a load, and reports its slowest tick and the longest that a unit waits to set out.
fn measure(name: &str, unit: f64, (game, land): (&Definition, &Land), groups: &[Group]) {
    let (mut times, mut longest_wait, mut standing) = ([f64::INFINITY; TICKS], 0, 0);
    for _ in 0..ROUNDS {
        let mut march = March::new(game, setup(land, groups), groups);
        let units =
            march.groups.iter().flat_map(|(it, all)| all.iter().map(|&unit| (unit, it.tick)));
        let units: Vec<_> = units.collect();
        let mut waiting = units.clone();
        standing = 0;
        for (time, tick) in times.iter_mut().zip(1..) {
            march.submit();
            *time = time.min(timed(|| step(&mut march.simulation)).0);
            let view = march.simulation.view();
            let stands = |unit| {
                view.get::<Mover>(unit).unwrap().wanted_velocity.is_within(Vector2::ZERO, fx!(0.25))
            };
            longest_wait = waiting
                .iter()
                .map(|(_, ordered)| (tick + 1_u32).saturating_sub(*ordered))
                .fold(longest_wait, u32::max);
            waiting.retain(|&(unit, ordered)| tick < ordered || stands(unit));
            standing += units
                .iter()
                .filter(|&&(unit, ordered)| tick > ordered + 40 && stands(unit))
                .count();
        }
    }
    let (slowest, when) = times.iter().zip(1..).max_by(|a, b| a.0.total_cmp(b.0)).unwrap();
    let mean = times.iter().sum::<f64>() / TICKS as f64;
    let units: u32 = groups.iter().map(|group| group.count).sum();
    let share = 100.0 * standing as f64 / (f64::from(units) * TICKS as f64);
    println!(
        "{name}: ms: mean {mean:.2}, slowest {slowest:.2} (tick {when}); later, units stand for {share:.2}% of the time"
    );
    let most = if land.map.width() > 1024 { 40.0 } else { 20.0 };
    report_goal(&format!("{name}_slowest_tick"), slowest / unit, Target::AtMost(5.0));
    report_goal(&format!("{name}_under_way"), longest_wait.into(), Target::AtMost(most));
}

/// Loading a save and playing its first tick, beside starting the match.
fn measure_load(game: &Definition, land: &Land) {
    let (groups, mut fastest) = (marching(land, 200, 30), [f64::INFINITY; 2]);
    for _ in 0..ROUNDS {
        let setup = setup(land, &groups);
        let (start, mut march) = timed(|| March::new(game, setup, &groups));
        march.submit();
        (0..60).for_each(|_| step(&mut march.simulation));
        let file = march.simulation.save().unwrap().to_bytes();
        let (load, loaded) = timed(|| {
            let saved = SavedSnapshot::from_bytes(&file).unwrap().load(game).unwrap();
            let mut loaded = Simulation::from_snapshot(&saved.snapshot);
            step(&mut loaded);
            loaded
        });
        step(&mut march.simulation);
        assert_eq!(loaded.hash(), march.simulation.hash());
        fastest = [fastest[0].min(start), fastest[1].min(load)];
    }
    let [start, load] = fastest;
    println!("routes_load: ms: starting {start:.0}, loading with the first tick {load:.0}");
    report_goal("routes_load_vs_start", load / start, Target::AtMost(2.0));
}

/// The time of each order when a tick has ten times as many. Linear growth gives 1.
fn measure_orders(game: &Definition, land: &Land) {
    let [few, many] = [10_000, 100_000].map(|count| {
        let groups = marching(land, 1, 1);
        let mut march = March::new(game, setup(land, &groups), &groups);
        let round = |_| {
            for [_, to] in land.journeys(count) {
                march.simulation.submit(Player(1), Order::move_to(to), &march.groups[0].1).unwrap();
            }
            timed(|| step(&mut march.simulation)).0
        };
        (0..3).map(round).fold(f64::INFINITY, f64::min)
    });
    println!("routes_orders: ms: 10,000 orders {few:.1}, 100,000 orders {many:.1}");
    report_goal("routes_orders_growth", many / few / 10.0, Target::AtMost(1.5));
}

fn main() {
    let (unit, plain) = (battle_tick(), game(|_| {}));
    let march = |name: &str, game, land: &dyn Fn() -> Land, [groups, count]: [u32; 2]| {
        if is_chosen(name) {
            let land = land();
            measure(name, unit, (game, &land), &marching(&land, groups as usize, count));
        }
    };
    march("routes_largest_one_group", &plain, &|| Land::islands(4), [1, 30]);
    march("routes_largest_200_groups", &plain, &|| Land::islands(4), [200, 30]);
    march("routes_lone_maze", &plain, &Land::maze, [10_000, 1]);
    march("routes_lone_trees", &plain, &Land::trees, [10_000, 1]);
    let building = game(build_each_second);
    march("routes_buildings", &building, &|| Land::islands(1), [16, 30]);
    let land = Land::islands(1);
    if is_chosen("routes_patrols") {
        let mut groups = marching(&land, 25, 30);
        groups.iter_mut().for_each(|group| group.order = Order::patrol(group.order.point));
        let order = Order::move_to(groups[24].order.point);
        groups[24] = Group { player: 2, count: 200, order, tick: 2, ..groups[24] };
        measure("routes_patrols", unit, (&plain, &land), &groups);
    }
    if is_chosen("routes_orders") {
        measure_orders(&plain, &land);
    }
    if is_chosen("routes_load") {
        measure_load(&plain, &Land::islands(4));
    }
}
