//! The system that moves the bodies: it reads the components, takes some steps, and writes them back.

mod batches;
mod broad;
mod contact_events;
mod islands;
mod links;
mod narrow;
mod objects;
mod seams;
mod state;
mod tree;
mod tunnelling;

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Builder, Cache, Definition, Setting, Subject, System, Tick};

use self::batches::{Batches, Scene};
use self::broad::BroadPhase;
use self::contact_events::ContactEvents;
use self::islands::Islands;
use self::links::Links;
use self::narrow::NarrowPhase;
use self::objects::{Census, Objects};
use self::state::{Activity, Calm, Contact, replace_list, sealed};
pub use self::state::{is_asleep, touching, wake};
use crate::body::{Body, Collider, STEP_SYSTEM};
use crate::forces::gravity;
use crate::geometry::Geometry;
use crate::joint::Joint;
use crate::limits::check_joint;
use crate::solver::Pace;

const STEP_RATE: &str = "sim.physics.step_rate";
const SUBSTEP_RATE: &str = "sim.physics.substep_rate";

pub(crate) fn install(game: &mut Builder) {
    game.setting(
        STEP_RATE,
        60_i64,
        30..=1000,
        "How often contacts are found in a second, at least",
    );
    game.setting(SUBSTEP_RATE, 240_i64, 240..=4000, "How often bodies move in a second, at least");
    state::install(game);
    game.cache::<World>();
    game.start_system(System::new("sim.physics.check").last(), refuse_faults);
    game.system(System::new(STEP_SYSTEM).last(), |tick| tick.cache_mut::<World>().run(tick));
}

/// Refuses to start a match with a body or joint that physics would ignore.
fn refuse_faults(tick: &mut Tick<'_>) {
    let (geometry, mut census) = (Geometry::of(tick), Census::default());
    census.take(tick, 0);
    let bodies =
        census.seals.iter().map(|it| (it.entity, objects::fault(tick, &geometry, it.entity)));
    let joints = tick.iter::<&Joint>().map(|(holder, joint)| (holder, check_joint(joint).err()));
    if let Some((entity, error)) = bodies.chain(joints).find_map(|(it, error)| Some((it, error?))) {
        tick.fail(format!("physics cannot use entity {entity}: {error}"));
    }
}

/// Working memory. What it keeps from one tick to the next is checked against the state.
#[derive(Default)]
struct World {
    census: Census,
    objects: Objects,
    links: Links,
    broad: BroadPhase,
    narrow: NarrowPhase,
    islands: Islands,
    batches: Batches,
    contact_events: ContactEvents,
    solid_pairs: Vec<[usize; 2]>,
    sensor_pairs: Vec<[usize; 2]>,
    near: Vec<usize>,
}

impl Cache for World {
    const ID: &'static str = "sim.physics.world";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

impl World {
    fn run(&mut self, tick: &mut Tick<'_>) {
        let gravity = gravity(tick);
        let seal =
            self.census.take(tick, sealed(0, Some(&gravity))).wrapping_add(self.links.census(tick));
        if tick.singleton::<Calm>().seal == seal.wrapping_add(1) {
            return;
        }
        let [steps, substeps] =
            [STEP_RATE, SUBSTEP_RATE].map(|id| tick.setting(Setting::<i64>::new(id)));
        let pace = Pace::new(tick.tick_rate(), steps as u32, substeps as u32);
        let geometry = Geometry::of(tick);
        self.objects.load(tick, &self.census, &geometry, &pace);
        self.links.load(tick, &mut self.objects);
        self.wake_disturbed(tick);
        for _ in 0..pace.steps {
            self.step(tick, &geometry, gravity, &pace);
        }
        replace_list(tick, &self.links.all);
        let seal = seal.wrapping_add(self.objects.store(tick, &self.census)).wrapping_add(1);
        let is_calm = self.objects.all.iter().all(|object| !object.is_awake());
        tick.singleton_mut::<Calm>().seal = if is_calm { seal } else { 0 };
        if tick.iter::<&Activity>().count() > self.census.seals.len() {
            tick.visit::<&Activity>(|tick, entity| {
                if !tick.has::<Collider>(entity) && !tick.has::<Body>(entity) {
                    tick.remove::<Activity>(entity);
                }
            });
        }
    }

    /// Wakes what the game has changed, and whatever rested on or hung from that or on what is gone.
    fn wake_disturbed(&mut self, tick: &Tick<'_>) {
        let Self { objects, islands, links, .. } = self;
        objects.all.iter_mut().filter(|it| it.is_disturbed).for_each(|it| islands.wake_object(it));
        if objects.all.iter().any(|it| it.is_dynamic() && !it.is_awake()) {
            for contact in tick.list::<Contact>(Subject::World) {
                let places = [contact.a, contact.b].map(|entity| objects.place(entity));
                islands.pass_on(&mut objects.all, places);
            }
            for tie in links.ties.iter().filter(|tie| tie.ends.iter().all(Option::is_some)) {
                islands.pass_on(&mut objects.all, tie.ends);
            }
        }
        islands.wake(&mut objects.all);
    }

    fn step(&mut self, tick: &mut Tick<'_>, geometry: &Geometry, gravity: Vector, pace: &Pace) {
        // The contacts of an island that wakes are found in another round.
        while self.find_contacts(tick, geometry, pace) {}
        let Self { objects, links, broad, narrow, islands, batches, contact_events, .. } = self;
        objects.all.iter_mut().for_each(|object| object.is_disturbed = false);
        let (contacts, places) = narrow.found();
        let mut scene = Scene { objects: &mut objects.all, contacts, places, links, gravity, pace };
        batches.step(&mut scene, islands, tick.jobs());
        if tunnelling::undo_tunnelling(objects, broad, links, geometry, &mut self.near) {
            for (contact, pair) in contacts.iter_mut().zip(places) {
                if pair.iter().any(|&place| objects.all[place].is_disturbed) {
                    contact.drift = Fixed::ONE;
                }
            }
        }
        contact_events.note_contacts(&objects.all, (contacts, places), &batches.outcomes);
        contact_events.note_sensors(&objects.all, &self.sensor_pairs, geometry);
        contact_events.report(tick, objects, contacts, &batches.outcomes);
        islands.settle(&mut objects.all, pace);
        replace_list(tick, contacts);
    }

    /// Returns whether they have woken anything.
    fn find_contacts(&mut self, tick: &Tick<'_>, geometry: &Geometry, pace: &Pace) -> bool {
        let Self { objects, links, broad, narrow, islands, solid_pairs, sensor_pairs, .. } = self;
        for object in objects.all.iter_mut().filter(|it| it.is_awake() || it.is_stale) {
            object.look_ahead(geometry, pace);
            (object.is_stale, object.moved) = (true, Default::default());
        }
        broad.update(objects);
        solid_pairs.clear();
        sensor_pairs.clear();
        for pair in broad.pairs(objects) {
            let [a, b] = pair.map(|place| &objects.all[place]);
            match [a, b].map(|it| it.collider.is_sensor.get()) {
                _ if !a.collider.meets(&b.collider) => {}
                [true, false] | [false, true] => sensor_pairs.push(pair),
                [false, false]
                    if (a.is_dynamic() || b.is_dynamic()) && !links.keeps_apart(pair) =>
                {
                    solid_pairs.push(pair);
                }
                _ => {}
            }
        }
        narrow.run((geometry, tick.jobs()), objects, solid_pairs, tick.list(Subject::World));
        if !links.footings.is_empty() {
            narrow.drop_where(|pair, normal| links.is_underfoot(&objects.all, pair, normal));
        }
        narrow.found().1.iter().for_each(|pair| islands.pass_on(&mut objects.all, pair.map(Some)));
        islands.wake(&mut objects.all)
    }
}
