//! Units on the move, through the public interface. Every step checks walls and top speeds.

mod crowds;
mod determinism;
mod orders;
mod rest;
mod spawning;

use samestep_benches::maps::{HIGHLANDS, real_file};
use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Ref, Setup, SimError, Simulation, fx};
use samestep_rts::{Map, Mover, Order, StartingUnits, UnitType, destination};

const SCOUT: Ref<UnitType> = Ref::new("scout");
const TANK: Ref<UnitType> = Ref::new("tank");
const TOWER: Ref<UnitType> = Ref::new("tower");

fn point(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

fn draw(width: i32, height: i32, mut is_wall: impl FnMut(i32, i32) -> bool) -> Map {
    let mut text = format!("height {height}\nwidth {width}\nmap");
    for y in 0..height {
        text.push('\n');
        text.extend((0..width).map(|x| if is_wall(x, y) { '@' } else { '.' }));
    }
    Map::parse(text).unwrap()
}

/// 100 by 60, with a wall 4 m thick down the middle and one gap in it.
fn gap(metres: i32) -> Map {
    draw(100, 60, |x, y| (48..52).contains(&x) && !(29..29 + metres).contains(&y))
}

fn army(player: u32, unit: Ref<UnitType>, count: u32, at: Vector2) -> StartingUnits {
    StartingUnits { at, unit_type: unit, count, player, group: 0 }
}

struct Match {
    simulation: Simulation,
    map: Option<Map>,
}

impl Match {
    fn new(map: Option<&Map>, armies: &[StartingUnits]) -> Self {
        Self::with(map, armies, |_| {}).unwrap()
    }

    fn with(
        map: Option<&Map>,
        armies: &[StartingUnits],
        define: impl FnOnce(&mut Builder),
    ) -> Result<Self, SimError> {
        let mut game = Builder::new();
        samestep_rts::install(&mut game);
        let unit = |radius, speed| UnitType { radius, speed, ..UnitType::default() };
        game.row("scout", unit(fx!(0.4), fx!(4.5)));
        game.row("tank", unit(fx!(1.1), fx!(3.2)));
        game.row("tower", unit(fx!(1), fx!(0)));
        define(&mut game);
        let mut setup = Setup::new(7, 2);
        map.inspect(|map| map.add_to(&mut setup));
        setup.set_part(armies);
        Ok(Self { simulation: Simulation::new(&game.freeze()?, setup)?, map: map.cloned() })
    }

    fn units(&self, player: u8) -> Vec<Entity> {
        let view = self.simulation.view();
        let units = view.iter::<&Mover>().map(|(unit, _)| unit);
        units.filter(|&unit| view.owner(unit) == Player(player)).collect()
    }

    fn order(&mut self, player: u8, target: Vector2) {
        let units = self.units(player);
        self.simulation.submit(Player(player), Order::move_to(target), &units).unwrap();
    }

    fn position(&self, unit: Entity) -> Vector2 {
        self.simulation.view().get::<Transform>(unit).unwrap().position.xy()
    }

    fn bodies(&self) -> Vec<(Vector2, Mover)> {
        let view = self.simulation.view();
        view.iter::<(&Transform, &Mover)>()
            .map(|(_, (at, mover))| (at.position.xy(), *mover))
            .collect()
    }

    fn step(&mut self) {
        let before = self.bodies();
        self.simulation.step().unwrap();
        let (tick, dt) = (self.simulation.tick(), self.simulation.view().dt());
        for ((from, _), (to, mover)) in before.into_iter().zip(self.bodies()) {
            assert!(from.is_within(to, mover.speed * dt), "too fast at {to:?} on tick {tick}");
            assert!(!self.is_in_wall(to, mover.radius), "in a wall at {to:?} on tick {tick}");
        }
    }

    fn is_in_wall(&self, at: Vector2, radius: Fixed) -> bool {
        let cells =
            |centre: Fixed| (centre - radius).floor_to_int()..(centre + radius).ceil_to_int();
        let blocked = |map: &Map, y| cells(at.x).any(|x| !map.terrain(x, y).is_walkable());
        self.map.as_ref().is_some_and(|map| cells(at.y).any(|y| blocked(map, y)))
    }

    /// Plays until `done`, which must come within so many seconds.
    #[track_caller]
    fn play_until(&mut self, seconds: u32, mut done: impl FnMut(&Self) -> bool) {
        let end = self.simulation.tick() + seconds * self.simulation.view().tick_rate();
        self.step();
        while !done(self) {
            assert!(
                self.simulation.tick() < end,
                "after {seconds} s:\n{}",
                self.describe_restless()
            );
            self.step();
        }
    }

    /// Each unit that moves or has an order, with its velocity and destination.
    fn restless(&self) -> Vec<(Entity, Vector2, Option<Vector2>)> {
        let view = self.simulation.view();
        let units = view.iter::<&Mover>();
        let units = units.map(|(unit, mover)| (unit, mover.velocity, destination(&view, unit)));
        units.filter(|(_, velocity, place)| *velocity != Vector2::ZERO || place.is_some()).collect()
    }

    fn is_at_rest(&self) -> bool {
        self.restless().is_empty()
    }

    fn describe_restless(&self) -> String {
        let describe = |(unit, velocity, place)| {
            format!("{unit} at {:?} moves {velocity:?} for {place:?}\n", self.position(unit))
        };
        self.restless().into_iter().take(8).map(describe).collect()
    }

    fn percent_within(&self, player: u8, goal: Vector2, metres: i32) -> usize {
        let units = self.units(player);
        let near = |unit: &&Entity| self.position(**unit).is_within(goal, Fixed::from_int(metres));
        units.iter().filter(near).count() * 100 / units.len()
    }

    fn worst_overlap(&self) -> Fixed {
        let mut bodies = self.bodies();
        bodies.sort_by_key(|(at, mover)| at.x - mover.radius);
        let mut worst = Fixed::ZERO;
        for (index, (a, first)) in bodies.iter().enumerate() {
            let later = bodies[index + 1..].iter();
            for (b, second) in
                later.take_while(|(b, second)| b.x - second.radius < a.x + first.radius)
            {
                worst = worst.max(first.radius + second.radius - a.distance(*b));
            }
        }
        worst
    }
}

/// Maps for armies to cross: a generated one, and StarCraft's if `SAMESTEP_MAPS` is set.
fn large_maps() -> impl Iterator<Item = Map> {
    let files = [Some(HIGHLANDS.map()), real_file("BigGameHunters.map")];
    files.into_iter().flatten().map(|file| Map::parse(file).unwrap())
}
