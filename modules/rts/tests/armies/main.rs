//! Armies that must get past each other, or at each other, as a player expects.

mod cases;
mod classes;
mod fairness;
mod fronts;
mod manners;
mod secrets;
mod walls;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Record, Simulation};
use samestep_rts::{Aim, Mover, Order, Plan, Scenario, Unit, destination};

const RATES: [u32; 3] = [10, 20, 60];
const UNITS: &str = "
[units.walker]
radius = 0.4
speed = 4
health = 100
sight = 12

[units.sword]
radius = 0.4
speed = 4
health = 100
sight = 12
weapon = { range = 0.3, damage = 10, cooldown = 1 }

[units.bow]
radius = 0.4
speed = 4
health = 40
sight = 12
weapon = { range = 6, damage = 8, cooldown = 1, accuracy = 0.8 }
";

/// Whether to play every variant, and not a quick choice of them.
fn is_whole_sweep() -> bool {
    std::env::var_os("SAMESTEP_WHOLE_SWEEP").is_some()
}

fn point(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

/// The text of a map.
fn draw(width: i32, height: i32, is_wall: impl Fn(i32, i32) -> bool) -> String {
    let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap");
    for y in 0..height {
        text.push('\n');
        text.extend((0..width).map(|x| if is_wall(x, y) { '@' } else { '.' }));
    }
    text
}

/// A `[[spawn]]`.
fn army(player: u8, unit: &str, count: u32, [x, y]: [i32; 2]) -> String {
    format!("[[spawn]]\nplayer = {player}\nunit = '{unit}'\ncount = {count}\nat = [{x}, {y}]\n")
}

struct Field {
    simulation: Simulation,
    plan: Plan,
}

impl Field {
    /// Two players with the usual unit types, and these further parts of a scenario.
    fn new(parts: &[&str], map: Option<&str>, tick_rate: u32) -> Self {
        let map_key = map.map_or("", |_| "map = 'a.map'");
        Self::of(&format!("players = 2\n{map_key}\n{}\n{UNITS}", parts.join("\n")), map, tick_rate)
    }

    /// A whole scenario.
    fn of(text: &str, map: Option<&str>, tick_rate: u32) -> Self {
        let mut scenario = Scenario::parse("a.toml", text.as_bytes()).unwrap();
        map.inspect(|map| scenario.give_file(map.as_bytes()).unwrap());
        let mut game = Builder::new();
        game.set("sim.tick_rate", &tick_rate.to_string());
        scenario.configure(&mut game).unwrap();
        let game = game.freeze().unwrap();
        let plan = scenario.plan(&game).unwrap();
        Self { simulation: Simulation::new(&game, plan.setup().clone()).unwrap(), plan }
    }

    fn units(&self, player: u8) -> Vec<Entity> {
        let view = self.simulation.view();
        let units = view.iter::<&Unit>().map(|(unit, _)| unit);
        units.filter(|&unit| view.owner(unit) == Player(player)).collect()
    }

    fn order(&mut self, units: &[Entity], order: Order) {
        let owner = self.simulation.view().owner(units[0]);
        self.simulation.submit(owner, order, units).unwrap();
    }

    fn get<T: Record>(&self, unit: Entity) -> T {
        *self.simulation.view().get(unit).unwrap()
    }

    fn position(&self, unit: Entity) -> Vector2 {
        self.get::<Transform>(unit).position.xy()
    }

    fn is_firing(&self, unit: Entity) -> bool {
        let aim = self.get::<Aim>(unit);
        !aim.target.is_null() && aim.shortfall <= Fixed::ZERO
    }

    fn is_at_rest(&self, unit: Entity) -> bool {
        self.get::<Mover>(unit).velocity == Vector2::ZERO
            && destination(&self.simulation.view(), unit).is_none()
    }

    fn step(&mut self) {
        self.plan.submit(&mut self.simulation).unwrap();
        self.simulation.step().unwrap();
    }

    fn play(&mut self, seconds: u32) {
        (0..seconds * self.simulation.view().tick_rate()).for_each(|_| self.step());
    }

    /// Plays until `done`, which must come within so many seconds. Returns how many it took.
    #[track_caller]
    fn play_until(&mut self, seconds: u32, mut done: impl FnMut(&Self) -> bool) -> u32 {
        let (start, rate) = (self.simulation.tick(), self.simulation.view().tick_rate());
        self.step();
        while !done(self) {
            let ticks = self.simulation.tick() - start;
            assert!(ticks < seconds * rate, "not done after {seconds} s at {rate} ticks a second");
            self.step();
        }
        (self.simulation.tick() - start).div_ceil(rate)
    }
}
