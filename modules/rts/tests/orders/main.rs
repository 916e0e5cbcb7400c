//! Open orders, formations, transports and abilities, through the public interface.

mod abilities;
mod custom;
mod escorts;
mod fog;
mod formations;
mod gathering;
mod initiative;
mod keys;
mod rearguard;
mod transports;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Record, Rejected, Simulation, Subject};
use samestep_rts::{Health, Order, OrderRefused, Plan, Refusal, Scenario, Task, Unit};

const CONTENT: &str = include_str!("content.toml");

fn xy(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

/// The entity of the unit that was spawned `nth`, from 0.
fn nth(nth: u32) -> Entity {
    Entity::new(nth, 1)
}

/// A map whose cells `letter` gives.
fn drawn([width, height]: [i32; 2], letter: impl Fn(i32, i32) -> char) -> String {
    let rows = (0..height).map(|y| (0..width).map(|x| letter(x, y)).collect::<String>() + "\n");
    format!("height {height}\nwidth {width}\nmap\n{}", rows.collect::<String>())
}

/// A player, a unit type, how many, and where.
type Squad<'a> = (u8, &'a str, u32, [i32; 2]);

#[derive(Default)]
struct Scene<'a> {
    squads: &'a [Squad<'a>],
    /// More of the scenario.
    text: &'a str,
    map: Option<&'a str>,
    define: Option<fn(&mut Builder)>,
}

/// A match of two players. Each tick is played again from a snapshot, with cold caches.
struct Field {
    simulation: Simulation,
    plan: Plan,
    restores: bool,
}

impl Scene<'_> {
    fn try_start(&self) -> Result<Field, Box<dyn std::error::Error>> {
        let spawn = |&(player, unit, count, at): &Squad<'_>| {
            format!(
                "{{ player = {player}, unit = '{unit}', count = {count}, at = {at:?}, group = '{unit}' }},"
            )
        };
        let spawns: String = self.squads.iter().map(spawn).collect();
        let map = if self.map.is_some() { "map = 'a.map'" } else { "" };
        let text = format!("players = 2\nspawn = [{spawns}]\n{map}\n{}\n{CONTENT}", self.text);
        self.start_from(&text)
    }

    fn start_from(&self, text: &str) -> Result<Field, Box<dyn std::error::Error>> {
        let mut scenario = Scenario::parse("a.toml", text.as_bytes())?;
        self.map.map(|map| scenario.give_file(map.as_bytes())).transpose()?;
        let mut builder = Builder::new();
        samestep_rts::install(&mut builder);
        self.define.inspect(|define| define(&mut builder));
        scenario.configure(&mut builder)?;
        let game = builder.freeze()?;
        let plan = scenario.plan(&game)?;
        Ok(Field {
            simulation: Simulation::new(&game, plan.setup().clone())?,
            plan,
            restores: true,
        })
    }

    fn start(&self) -> Field {
        self.try_start().unwrap_or_else(|error| panic!("{error}"))
    }
}

impl Field {
    fn of(squads: &[Squad<'_>]) -> Self {
        Scene { squads, ..Scene::default() }.start()
    }

    fn step(&mut self) {
        let before = self.restores.then(|| self.simulation.snapshot().unwrap());
        self.plan.submit(&mut self.simulation).unwrap();
        self.simulation.step().unwrap();
        if let Some(mut twin) = before.as_ref().map(Simulation::from_snapshot) {
            twin.step_with(self.simulation.last_input()).unwrap();
            assert_eq!(twin.hash(), self.simulation.hash(), "on tick {}", twin.tick());
        }
    }

    /// Plays so many seconds, and calls `look` after each tick.
    fn observe(&mut self, seconds: u32, mut look: impl FnMut(&Self)) {
        for _ in 0..seconds * self.simulation.view().tick_rate() {
            self.step();
            look(self);
        }
    }

    fn play(&mut self, seconds: u32) {
        self.observe(seconds, |_| {});
    }

    fn events<E: Record>(&mut self, seconds: u32) -> Vec<(Subject, E)> {
        let mut events = Vec::new();
        self.observe(seconds, |field| events.extend(field.simulation.view().events()));
        events
    }

    fn give(&mut self, units: &[Entity], order: Order) {
        let owner = self.simulation.view().owner(units[0]);
        self.simulation.submit(owner, order, units).unwrap();
    }

    /// Gives an order and plays a tick. Returns the code with which it is rejected, or 0.
    fn answer(&mut self, unit: Entity, order: Order) -> i64 {
        self.give(&[unit], order);
        self.step();
        self.simulation.view().events::<Rejected>().next().map_or(0, |(_, it)| it.code)
    }

    fn reasons(&mut self, seconds: u32) -> Vec<Refusal> {
        self.events::<OrderRefused>(seconds).iter().map(|(_, it)| it.reason).collect()
    }

    fn army(&self, player: u8) -> Vec<Entity> {
        let view = self.simulation.view();
        let is_theirs = |unit| (view.owner(unit) == Player(player)).then_some(unit);
        view.iter::<&Unit>().filter_map(|(unit, _)| is_theirs(unit)).collect()
    }

    fn read<T: Record>(&self, unit: Entity) -> Option<T> {
        self.simulation.view().get(unit).copied()
    }

    fn at(&self, unit: Entity) -> Vector2 {
        self.read::<Transform>(unit).expect("it is on the field").position.xy()
    }

    fn is_idle(&self, unit: Entity) -> bool {
        self.read::<Task>(unit).is_none()
    }

    /// The health points that a unit lacks.
    fn wounds(&self, unit: Entity) -> i32 {
        self.read::<Health>(unit).map(|it| (it.maximum - it.points).round_to_int()).unwrap()
    }
}
