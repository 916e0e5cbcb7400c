//! Starts scenarios, and reads bodies by their place in the file.

use samestep_core::math::{Transform, Vector};
use samestep_core::{Builder, Entity, Simulation, Tick};
use samestep_physics::{Body, Collider, Physics, is_asleep};
use samestep_scenario::Scenario;

pub(crate) const GRAVITY: f64 = 9.81;
/// Its top is at a height of zero.
pub(crate) const FLOOR: &str = "[[body]]\nbox = [400, 400, 2]\nat = [0, 0, -1]\n";
pub(crate) const NO_GRAVITY: &str = "settings.sim.physics.gravity_z = 0\n";
pub(crate) const SIXTY_HERTZ: &str = "settings.sim.tick_rate = 60\n";

pub(crate) fn try_start(
    text: &str,
    define: impl FnOnce(&mut Builder),
) -> Result<Simulation, String> {
    let start = || -> Result<_, Box<dyn std::error::Error>> {
        let scenario = Scenario::<Physics>::parse("scene.toml", text.as_bytes())?;
        let mut game = Builder::new();
        define(&mut game);
        scenario.configure(&mut game)?;
        let game = game.freeze()?;
        Ok(Simulation::new(&game, scenario.plan(&game)?.setup().clone())?)
    };
    start().map_err(|error| error.to_string())
}

pub(crate) fn start(text: &str) -> Simulation {
    start_with(text, |_| {})
}

/// `rule` runs on each tick, before the bodies move.
pub(crate) fn start_with(
    text: &str,
    rule: impl Fn(&mut Tick<'_>) + Send + Sync + 'static,
) -> Simulation {
    try_start(text, |game| game.system("test.rule", rule)).unwrap_or_else(|error| panic!("{error}"))
}

/// One `[[body]]`, with `;` between its keys.
pub(crate) fn body(keys: &str) -> String {
    format!("[[body]]\n{}\n", keys.replace(';', "\n"))
}

pub(crate) fn joint(keys: &str) -> String {
    format!("[[joint]]\n{}\n", keys.replace(';', "\n"))
}

pub(crate) fn character(keys: &str) -> String {
    format!("[[character]]\n{}\n", keys.replace(';', "\n"))
}

pub(crate) fn entity(number: u32) -> Entity {
    Entity::new(number, 1)
}

pub(crate) fn floats(vector: Vector) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(|it| it.to_f64())
}

/// A size for a slow test, which `SAMESTEP_PHYSICS_FULL=1` raises.
pub(crate) fn size<T>(usual: T, full: T) -> T {
    if std::env::var_os("SAMESTEP_PHYSICS_FULL").is_some() { full } else { usual }
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub(crate) fn assert_within_1_percent(found: f64, expected: f64) {
    assert_near(found, expected, expected.abs() / 100.0);
}

pub(crate) trait Scene {
    fn play(&mut self, seconds: f64);
    fn transform(&self, number: u32) -> Transform;
    fn body(&self, number: u32) -> Body;
    fn is_all_asleep(&self) -> bool;

    fn at(&self, number: u32) -> [f64; 3] {
        floats(self.transform(number).position)
    }

    fn velocity(&self, number: u32) -> [f64; 3] {
        floats(self.body(number).velocity)
    }

    fn spin(&self, number: u32) -> [f64; 3] {
        floats(self.body(number).angular_velocity)
    }
}

impl Scene for Simulation {
    fn play(&mut self, seconds: f64) {
        for _ in 0..(seconds * f64::from(self.view().tick_rate())).round() as u32 {
            self.step().unwrap();
        }
    }

    fn transform(&self, number: u32) -> Transform {
        *self.view().get(entity(number)).unwrap()
    }

    fn body(&self, number: u32) -> Body {
        *self.view().get(entity(number)).unwrap()
    }

    fn is_all_asleep(&self) -> bool {
        let view = self.view();
        view.iter::<&Collider>().all(|(entity, _)| is_asleep(&view, entity))
    }
}

/// The mean time between the moments at which `value` rises through zero.
pub(crate) fn period(
    scene: &mut Simulation,
    seconds: u32,
    value: impl Fn(&Simulation) -> f64,
) -> f64 {
    let (rate, mut crossings) = (scene.view().tick_rate(), Vec::new());
    for tick in 0..seconds * rate {
        let before = value(scene);
        scene.step().unwrap();
        if before < 0.0 && value(scene) >= 0.0 {
            crossings.push((f64::from(tick) + before / (before - value(scene))) / f64::from(rate));
        }
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}

/// Each box rests on four, with gaps between them. Fifteen layers have 1,240 boxes.
pub(crate) fn pyramid(layers: u32) -> String {
    let mut text = FLOOR.to_owned();
    for layer in 0..layers {
        let side = layers - layer;
        for cell in 0..side * side {
            let [x, y] =
                [cell % side, cell / side].map(|it| 1.25 * (f64::from(it) - f64::from(side) / 2.0));
            text += &body(&format!("box = [1, 1, 1]; mass = 1; at = [{x}, {y}, {layer}.5]"));
        }
    }
    text
}
