//! Fights, orders and modifiers, through the public interface.

mod choice;
mod cloak;
mod gunnery;
mod hits;
mod modifiers;
mod orders;
mod refusals;
mod restores;
mod weapons;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Record, Simulation, Subject};
use samestep_rts::{Health, Order, Plan, Scenario, Unit};

const UNITS: &str = "
[units.rifle]
radius = 0.4
speed = 4
health = 100
sight = 12
weapon = { range = 8, damage = 10, cooldown = 0.8 }

[units.dummy]
health = 1000

[units.runner]
speed = 3
health = 200
sight = 4
";

fn point(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

/// A `[[spawn]]`.
fn army(player: u8, unit: &str, count: u32, [x, y]: [i32; 2]) -> String {
    format!("[[spawn]]\nplayer = {player}\nunit = '{unit}'\ncount = {count}\nat = [{x}, {y}]\n")
}

struct Battle {
    simulation: Simulation,
    plan: Plan,
}

impl Battle {
    /// Two players with the usual unit types, and these further parts of a scenario.
    fn new(parts: &[&str]) -> Self {
        Self::with(parts, None, |_| {})
    }

    fn with(parts: &[&str], map: Option<&str>, define: impl FnOnce(&mut Builder)) -> Self {
        Self::try_with(parts, map, define).unwrap_or_else(|error| panic!("{error}"))
    }

    fn try_with(
        parts: &[&str],
        map: Option<&str>,
        define: impl FnOnce(&mut Builder),
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let map_key = map.map_or("", |_| "map = 'a.map'");
        let text = format!("players = 2\n{map_key}\n{}\n{UNITS}", parts.join("\n"));
        Self::of(&text, map, define)
    }

    /// A whole scenario.
    fn of(
        text: &str,
        map: Option<&str>,
        define: impl FnOnce(&mut Builder),
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let mut scenario = Scenario::parse("a.toml", text.as_bytes())?;
        if let Some(map) = map {
            scenario.give_file(map.as_bytes())?;
        }
        let mut game = Builder::new();
        define(&mut game);
        scenario.configure(&mut game)?;
        let game = game.freeze().map_err(|error| {
            scenario.locate_freeze_error(&error).map_or(error.to_string(), |at| at.to_string())
        })?;
        let plan = scenario.plan(&game)?;
        Ok(Self { simulation: Simulation::new(&game, plan.setup().clone())?, plan })
    }

    fn units(&self, player: u8) -> Vec<Entity> {
        let view = self.simulation.view();
        let units = view.iter::<&Unit>().map(|(unit, _)| unit);
        units.filter(|&unit| view.owner(unit) == Player(player)).collect()
    }

    fn order(&mut self, player: u8, order: Order) {
        let units = self.units(player);
        self.simulation.submit(Player(player), order, &units).unwrap();
    }

    fn get<T: Record>(&self, unit: Entity) -> Option<T> {
        self.simulation.view().get(unit).copied()
    }

    fn position(&self, unit: Entity) -> Vector2 {
        self.get::<Transform>(unit).unwrap().position.xy()
    }

    /// Whole health points; 0 for the dead.
    fn points(&self, unit: Entity) -> i32 {
        self.get::<Health>(unit).map_or(0, |health| health.points.round_to_int())
    }

    fn step(&mut self) {
        self.plan.submit(&mut self.simulation).unwrap();
        self.simulation.step().unwrap();
    }

    /// Plays so many seconds, and returns the events of one type with their ticks.
    fn watch<E: Record>(&mut self, seconds: u32) -> Vec<(u32, Subject, E)> {
        let mut events = Vec::new();
        for _ in 0..seconds * self.simulation.view().tick_rate() {
            self.step();
            let view = self.simulation.view();
            events.extend(view.events().map(|(subject, event)| (view.tick(), subject, event)));
        }
        events
    }

    fn play(&mut self, seconds: u32) {
        (0..seconds * self.simulation.view().tick_rate()).for_each(|_| self.step());
    }
}
