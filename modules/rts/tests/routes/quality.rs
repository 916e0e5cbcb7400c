//! How long units take, against Dijkstra's method with the same costs.
#![allow(clippy::disallowed_types, reason = "the judge is outside the simulation")]

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_benches::maps::{BADLANDS, Cell, STRAIGHT, maze, noise, real_file, steps};
use samestep_core::math::{Fixed, Random, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Ref, Setup, Simulation, fx};
use samestep_rts::{
    Map, Modules, MovementClass, Mover, Order, StartingUnits, Terrain, TerrainKind, UnitType,
    speed_factor,
};

use crate::assert_all_can_stand;
use crate::ground::{cells, centre};

const REAL_MAPS: [&str; 7] = [
    "arena",
    "losttemple",
    "maze512-32-0",
    "Aftershock",
    "BigGameHunters",
    "IceFloes",
    "TheFrozenSea",
];
const SPEED: i32 = 5;
const FOOT: Ref<MovementClass> = Ref::new("foot");
/// From each goal, so many lone units or one group of so many.
const LONE: usize = 10;
const GROUP: u32 = 25;
/// A unit is timed until it is so near its goal, beyond which a group's places differ.
const NEAR: Fixed = fx!(5);

/// A map with random costs and heights.
struct Land {
    size: [i32; 2],
    game: samestep_core::Definition,
    setup: Setup,
    /// The seconds for a metre of each cell; infinite where it is closed.
    costs: Vec<f64>,
}

impl Land {
    /// The kinds of ground lie in patches about `grain` cells wide, crossed by some roads.
    fn new(map: &Map, seed: u64, grain: i32) -> Self {
        let mut game = Builder::new();
        samestep_rts::install_only(&mut game, Modules::ORDERS);
        game.row("road", TerrainKind::new(b'R', 0x80_8080, Terrain::GROUND));
        game.row("sand", TerrainKind::new(b'D', 0xc0_c080, Terrain::GROUND));
        let speeds =
            [("ground", fx!(1)), ("swamp", fx!(0.4)), ("road", fx!(1.6)), ("sand", fx!(0.7))];
        let class = MovementClass::with_speeds(&speeds);
        let ignores_units = true.into();
        game.row(
            "foot",
            MovementClass { max_slope: fx!(0.7), slope_drag: fx!(2), ignores_units, ..class },
        );
        let speed = Fixed::from_int(SPEED);
        game.row(
            "foot",
            UnitType { radius: fx!(0.4), speed, movement: FOOT, ..UnitType::default() },
        );
        let (game, size) =
            (game.freeze().unwrap(), [map.width(), map.height()].map(|it| it as i32));
        let letter = |[x, y]: Cell| match noise(seed, [x, y], grain) {
            _ if !map.terrain(x, y).is_walkable() => b'@',
            _ if (490..510).contains(&noise(seed + 1, [x, y], 70)) => b'R',
            ..300 => b'S',
            300..420 => b'D',
            780.. => b'R',
            _ => b'.',
        };
        let letters: Vec<_> = cells(size).map(letter).collect();
        let levels: Vec<_> = cells(size).map(|at| 65 * noise(seed + 2, at, 28) as u16).collect();
        let map = Map::from_letters(&game, map.width(), &letters).unwrap();
        let mut setup = Setup::new(seed, 1);
        map.with_heights(&levels, fx!(24)).unwrap().add_to(&mut setup);
        let empty = Simulation::new(&game, setup.clone()).unwrap();
        let view = empty.view();
        let cost = |[x, y]: Cell| 1.0 / (float(speed_factor(&view, FOOT, centre(x, y)) * speed));
        Self { size, costs: cells(size).map(cost).collect(), game, setup }
    }

    fn index(&self, [x, y]: Cell) -> Option<usize> {
        let is_on_map = (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y);
        is_on_map.then(|| (y * self.size[0] + x) as usize)
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.costs[index].is_finite())
    }

    /// The seconds from each cell to `goal`, by steps in eight directions.
    fn dijkstra(&self, goal: Cell) -> Vec<f64> {
        let mut times = vec![f64::INFINITY; self.costs.len()];
        times[self.index(goal).unwrap()] = 0.0;
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((bits, cell))) = open.pop() {
            let (time, here) = (f64::from_bits(bits), self.index(cell).unwrap());
            if time > times[here] {
                continue;
            }
            for (next, length) in steps(cell, |x, y| self.is_open([x, y])) {
                let there = self.index(next).unwrap();
                let step =
                    (self.costs[here] + self.costs[there]) / 2.0 * length as f64 / STRAIGHT as f64;
                if time + step < times[there] {
                    times[there] = time + step;
                    open.push(Reverse((times[there].to_bits(), next)));
                }
            }
        }
        times
    }

    /// Each unit's time over the best there is: those of lone units, and those of a group.
    fn race(&self, random: &mut Random) -> [Vec<f64>; 2] {
        let mut cell = || self.size.map(|side| random.range(0, side - 1));
        let (goal, times) = loop {
            let goal = cell();
            let times = if self.is_open(goal) { self.dijkstra(goal) } else { Vec::new() };
            if times.iter().filter(|time| time.is_finite()).count() > self.costs.len() / 20 {
                break (centre(goal[0], goal[1]), times);
            }
        };
        let best = |at: Vector2| times[self.index([at.x, at.y].map(Fixed::floor_to_int)).unwrap()];
        let starts = std::iter::repeat_with(cell).map(|[x, y]| centre(x, y));
        let starts = starts.filter(|&at| best(at).is_finite() && !at.is_within(goal, fx!(20)));
        let row = |(nth, at)| {
            let count = if nth == LONE { GROUP } else { 1 };
            StartingUnits { at, unit_type: Ref::new("foot"), count, player: 1, group: 0 }
        };
        let rows: Vec<_> = starts.take(LONE + 1).enumerate().map(row).collect();
        [&rows[..LONE], &rows[LONE..]].map(|rows| {
            let mut setup = self.setup.clone();
            setup.set_part(rows);
            time_units(Simulation::new(&self.game, setup).unwrap(), goal, best)
        })
    }
}

fn float(number: Fixed) -> f64 {
    number.raw() as f64 / 2_f64.powi(32)
}

fn time_units(
    mut simulation: Simulation,
    goal: Vector2,
    best: impl Fn(Vector2) -> f64,
) -> Vec<f64> {
    let position = |it: &Simulation, unit| it.view().get::<Transform>(unit).unwrap().position.xy();
    let units: Vec<Entity> = simulation.view().iter::<&Mover>().map(|(unit, _)| unit).collect();
    for group in units.chunks(if units.len() == LONE { 1 } else { units.len() }) {
        simulation.submit(Player(1), Order::move_to(goal), group).unwrap();
    }
    let mut racing: Vec<_> = units.iter().map(|&it| (it, position(&simulation, it))).collect();
    let mut ratios = Vec::new();
    while !racing.is_empty() {
        simulation.step().unwrap();
        assert_all_can_stand(&simulation);
        let seconds = f64::from(simulation.tick()) * float(simulation.view().dt());
        racing.retain(|&(unit, start)| {
            let at = position(&simulation, unit);
            assert!(
                seconds < 10.0 + 2.0 * best(start),
                "from {start:?} to {goal:?}, it is at {at:?}"
            );
            let is_near = at.is_within(goal, NEAR) && best(at) < 4.0;
            ratios.extend(is_near.then(|| (seconds + best(at)) / best(start)));
            !is_near
        });
    }
    ratios
}

/// `SAMESTEP_ROUTES` is the number of goals for each map and grain.
#[test]
fn routes_are_nearly_as_quick_as_dijkstras() {
    let goals = std::env::var("SAMESTEP_ROUTES").map_or(1, |goals| goals.parse().unwrap());
    let real = REAL_MAPS.into_iter().filter_map(|it| Some((it, real_file(&format!("{it}.map"))?)));
    let generated = [("badlands", BADLANDS.map()), ("maze", maze(160, 15))];
    let mut faults = Vec::new();
    for ((name, file), seed) in generated.into_iter().chain(real).zip(0..) {
        let (map, mut random) = (Map::parse(file).unwrap(), Random::new(seed, 1));
        let mut ratios = [Vec::new(), Vec::new()];
        for grain in [1, 5, 30] {
            let land = Land::new(&map, 100 * seed + 3 * grain as u64, grain);
            for _ in 0..goals {
                for (all, new) in ratios.iter_mut().zip(land.race(&mut random)) {
                    all.extend(new);
                }
            }
        }
        for (who, ratios) in ["alone", "in groups"].into_iter().zip(ratios) {
            let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
            let worst = ratios.iter().copied().fold(0.0, f64::max);
            let line = format!("{name}, {} {who}: mean {mean:.3}, worst {worst:.3}", ratios.len());
            println!("{line}");
            faults.extend((mean > 1.03 || worst > 1.1).then_some(line));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
