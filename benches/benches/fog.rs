//! What the fog costs while four armies converge, and what a new building costs.

use std::sync::{Arc, Mutex};

use cpu_time::ThreadTime;
use samestep_benches::battles::{Armies, BATTLES};
use samestep_benches::maps::real_file;
use samestep_benches::{Target, is_chosen, report_goal};
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Builder, Player, Probe, Setup, Simulation, Stage, fx};
use samestep_rts::{Map, Mover, Obstacle, Order, StartingUnits, UnitType, nearest_free};

const TICKS: u32 = 600;
/// StarCraft maps on which the armies of each battle have room.
const REAL_MAPS: [&str; 2] = ["Aftershock.map", "TheFrozenSea.map"];

/// Times one system on each tick, in milliseconds of its thread's clock.
struct Stopwatch {
    system: &'static str,
    times: Mutex<Vec<f64>>,
}

impl Stopwatch {
    fn new(system: &'static str) -> Arc<Self> {
        Arc::new(Self { system, times: Mutex::default() })
    }

    fn note(&self, stage: &Stage<'_>) {
        if stage.id() == self.system {
            let now = ThreadTime::now().as_duration().as_secs_f64() * 1000.0;
            self.times.lock().expect("no panic").push(now);
        }
    }

    fn median_and_worst(&self) -> [f64; 2] {
        let stamps = self.times.lock().expect("no panic");
        let mut times: Vec<_> = stamps.chunks(2).map(|pair| pair[1] - pair[0]).collect();
        times.sort_by(f64::total_cmp);
        [times[times.len() / 2], times[times.len() - 1]]
    }
}

impl Probe for Stopwatch {
    fn enter(&self, stage: &mut Stage<'_>) {
        self.note(stage);
    }

    fn leave(&self, stage: &mut Stage<'_>) {
        self.note(stage);
    }
}

fn point([x, y]: [i32; 2]) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

/// One unit in 25 is a tank that sees 14 m, and the others see 12 m.
fn start(scene: &Armies, map: &Map, has_fog: bool) -> Simulation {
    start_with_sight(scene, map, has_fog, [fx!(14), fx!(12)])
}

fn start_with_sight(scene: &Armies, map: &Map, has_fog: bool, sight: [Fixed; 2]) -> Simulation {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.set("rts.vision.fog", &has_fog.to_string());
    let unit = |radius, speed, sight| UnitType { radius, speed, sight, ..UnitType::default() };
    let tank = game.row("tank", unit(fx!(1.1), fx!(3.2), sight[0]));
    let rifle = game.row("rifle", unit(fx!(0.4), fx!(4), sight[1]));
    let armies = scene.starts.into_iter().zip(1..).flat_map(|(at, player)| {
        [(tank, scene.units / 100), (rifle, scene.units / 100 * 24)].map(|(unit, count)| {
            StartingUnits { at: point(at), unit_type: unit, count, player, group: 0 }
        })
    });
    let mut setup = Setup::new(7, 4);
    map.add_to(&mut setup);
    setup.set_part(&armies.collect::<Vec<_>>());
    Simulation::new(&game.freeze().expect("a valid game"), setup).expect("room for all")
}

/// Sends one unit in so many to the goal.
fn send(simulation: &mut Simulation, scene: &Armies, one_in: usize) {
    for player in (1..=4).map(Player) {
        let view = simulation.view();
        let units = view.iter::<&Mover>().map(|(unit, _)| unit);
        let units = units.filter(|&unit| view.owner(unit) == player);
        let units: Vec<_> = units.skip(one_in - 1).step_by(one_in).collect();
        if !units.is_empty() {
            simulation.submit(player, Order::move_to(point(scene.goal)), &units).expect("a seat");
        }
    }
}

/// The whole march on one thread, with a sight of 120 m against one of 12 m.
fn measure_long_sight(goal: &str, file: &str) {
    let (scene, map) = (&BATTLES[0].0, Map::parse(file).expect("a valid map"));
    let [short, long] = [fx!(12), fx!(120)].map(|sight| {
        let mut simulation = start_with_sight(scene, &map, true, [sight; 2]);
        let stopwatch = Stopwatch::new("rts.vision.update");
        simulation.set_threads(1);
        simulation.set_probe(Some(stopwatch.clone()));
        send(&mut simulation, scene, 1);
        let began = ThreadTime::now();
        (0..TICKS).for_each(|_| simulation.step().expect("no failure"));
        let mean = began.elapsed().as_secs_f64() * 1000.0 / f64::from(TICKS);
        let [median, worst] = stopwatch.median_and_worst();
        println!(
            "{sight} m: mean tick {mean:.3} ms; fog median {median:.3} ms, worst {worst:.3} ms"
        );
        mean
    });
    report_goal(goal, long / short, Target::AtMost(5.0));
}

/// The fog of four armies that stand, but for one unit in a hundred, against that of their march.
fn measure_standing(goal: &str, file: &str) {
    let (scene, map) = (&BATTLES[0].0, Map::parse(file).expect("a valid map"));
    let [still, stirring, marching] = [usize::MAX, 100, 1].map(|one_in| {
        let (mut simulation, stopwatch) =
            (start(scene, &map, true), Stopwatch::new("rts.vision.update"));
        simulation.set_threads(1);
        simulation.set_probe(Some(stopwatch.clone()));
        send(&mut simulation, scene, one_in);
        (0..TICKS / 3).for_each(|_| simulation.step().expect("no failure"));
        stopwatch.median_and_worst()[0]
    });
    println!("{goal}: ms: all still {still:.3}, 1% moving {stirring:.3}, all moving {marching:.3}");
}

fn measure_fog(scene: &Armies, map: &Map) -> f64 {
    let [without, with] = [false, true].map(|has_fog| {
        let mut kept = None;
        allocation_counter::measure(|| kept = Some(start(scene, map, has_fog))).bytes_current
    });
    let (mut simulation, stopwatch) =
        (start(scene, map, true), Stopwatch::new("rts.vision.update"));
    simulation.set_probe(Some(stopwatch.clone()));
    send(&mut simulation, scene, 1);
    (0..TICKS).for_each(|_| simulation.step().expect("no failure"));
    let ([median, worst], units) = (stopwatch.median_and_worst(), scene.units);
    let bytes = (with - without) / i64::from(units);
    println!("{units} units: median {median:.3} ms, worst {worst:.3} ms, {bytes} bytes a unit");
    median
}

/// A building of 4 by 4 goes up on every tick, and the ground is mended for two sizes of unit.
fn measure_building(name: &str, map: &Map) {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.system("game.build", |tick| {
        let ([x, y], building) =
            ([(); 2].map(|()| tick.random().range(0, 500)), tick.spawn(Player(1)));
        tick.add(building, Obstacle { x, y, width: 4, height: 4 });
        assert!(nearest_free(tick, fx!(1.1), Vector2::ZERO).is_some());
    });
    let mut setup = Setup::new(7, 1);
    map.add_to(&mut setup);
    let mut simulation =
        Simulation::new(&game.freeze().expect("a valid game"), setup).expect("a map");
    simulation.step().expect("no failure");
    let stopwatch = Stopwatch::new("game.build");
    simulation.set_probe(Some(stopwatch.clone()));
    (0..300).for_each(|_| simulation.step().expect("no failure"));
    let [median, worst] = stopwatch.median_and_worst();
    println!("a new building on {name}: median {median:.3} ms, worst {worst:.3} ms");
}

fn measure(goal: &str, maps: [(&str, String); 2]) {
    let [small, large] = [0, 1].map(|size| {
        let (name, file) = &maps[size];
        let map = Map::parse(file).expect("a valid map");
        measure_building(name, &map);
        measure_fog(&BATTLES[size].0, &map)
    });
    report_goal(goal, large / small, Target::AtMost(12.0));
}

fn main() {
    let maps = [("", Some(BATTLES[0].1.map())), ("_starcraft", real_file(REAL_MAPS[0]))];
    for (goal, file) in maps.map(|(name, file)| (format!("sight_120_vs_12{name}"), file)) {
        file.filter(|_| is_chosen(&goal)).inspect(|file| measure_long_sight(&goal, file));
    }
    if is_chosen("fog_standing") {
        measure_standing("fog_standing", &BATTLES[0].1.map());
    }
    if !is_chosen("fog_100000_vs_10000_starcraft") {
        return;
    }
    measure("fog_100000_vs_10000", BATTLES.map(|(_, land)| (land.name, land.map())));
    if let [Some(small), Some(large)] = REAL_MAPS.map(|name| Some((name, real_file(name)?))) {
        measure("fog_100000_vs_10000_starcraft", [small, large]);
    }
}
