//! The character controller: shapes that walk where a game steers them, and never fall over.

mod controller;
mod crossing;
mod joined;
mod mover;
mod planes;
mod pushing;
mod records;
mod walking;

use samestep_core::math::{Transform, Vector};
use samestep_core::{Audience, Builder, System, Tick, record};
use samestep_scenario::TRIGGERS_START_SYSTEM;

pub use self::controller::move_character;
use self::joined::Joined;
pub use self::records::{CHARACTER_SKIN, Character, Landed, check_character};
use self::records::{Stance, parts};
use crate::body::{Body, Collider, STEP_SYSTEM};
use crate::footing::Footing;
use crate::geometry::Geometry;
use crate::start::{START_SYSTEM, number, spawn};

/// The system that moves the characters, by ascending entity. It runs after [`STEP_SYSTEM`].
pub const CHARACTER_SYSTEM: &str = "sim.physics.characters";

record! {
    /// A row of the set-up that becomes a character, after the starting bodies and joints.
    pub struct StartingCharacter = "sim.physics.starting_character" {
        /// Where it is.
        pub transform: Transform,
        /// Its shape and layers.
        pub collider: Collider,
        /// How it moves.
        pub character: Character,
        /// Its owner, or zero for nobody.
        pub player: u64,
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.component::<Character>();
    game.component::<Stance>();
    game.component::<Footing>();
    game.present::<Character>(Audience::Seen);
    game.present::<Stance>(Audience::Private);
    game.present::<Footing>(Audience::Private);
    game.event::<Landed>(Some(Audience::Seen));
    game.setup_part::<StartingCharacter>();
    let system = System::new("sim.physics.start_characters").after(START_SYSTEM);
    game.start_system(system.before_if_present(TRIGGERS_START_SYSTEM), start);
    game.start_system(System::new("sim.physics.check_characters").last(), refuse_faults);
    game.system(System::new("sim.physics.place_characters").last().before(STEP_SYSTEM), place);
    game.system(System::new(CHARACTER_SYSTEM).last().after(STEP_SYSTEM), run);
}

fn start(tick: &mut Tick<'_>) {
    let geometry = Geometry::of(tick);
    for (nth, row) in tick.setup().part::<StartingCharacter>().iter().enumerate() {
        let checked = check_character(&geometry, &row.transform, &row.collider, &row.character);
        match checked.map_err(|error| error.to_string()).and_then(|()| spawn(tick, row.player)) {
            Ok(entity) => {
                tick.add(entity, row.transform);
                tick.add(entity, row.collider);
                tick.add(entity, row.character);
                tick.add(entity, Body::kinematic(Vector::ZERO));
                number(tick, entity);
            }
            Err(cause) => return tick.refuse_setup_row::<StartingCharacter>(nth, cause),
        }
    }
}

fn refuse_faults(tick: &mut Tick<'_>) {
    let geometry = Geometry::of(tick);
    let fault = |(entity, _)| Some((entity, parts(tick, &geometry, entity).err()?));
    let first = tick.iter::<&Character>().find_map(fault);
    if let Some((entity, error)) = first {
        tick.fail(format!("physics cannot use entity {entity}: {error}"));
    }
}

fn place(tick: &mut Tick<'_>) {
    let mut found = None;
    tick.visit::<&Character>(|tick, entity| {
        if !tick.has::<Stance>(entity) {
            let (geometry, joined) =
                found.get_or_insert_with(|| (Geometry::of(tick), Joined::find(tick)));
            controller::place(tick, geometry, joined, entity);
        }
    });
}

fn run(tick: &mut Tick<'_>) {
    let geometry = Geometry::of(tick);
    if tick.iter::<&Character>().next().is_some() {
        let joined = Joined::find(tick);
        tick.visit::<&Character>(|tick, it| controller::update(tick, &geometry, &joined, it));
    }
    tick.visit::<&Stance>(|tick, entity| {
        if !tick.has::<Character>(entity) {
            controller::release(tick, entity);
        }
    });
}
