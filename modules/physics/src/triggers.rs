//! What triggers and expectations can ask of a scenario's bodies, and do to them.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Record, Setup, Tick, View, record};
use samestep_scenario::{add_trigger_action, add_trigger_function, check_trigger_number};

use crate::body::Body;
use crate::character::{Character, StartingCharacter};
use crate::forces::apply_impulse;
use crate::start::{StartingBody, starting_body};
use crate::world::{is_asleep, touching};

// Each `body` and `other` is a place among the starting bodies and then characters, counted from 1.
record! {
    struct X = "sim.physics.x" { body: u32 = 1 }
    struct Y = "sim.physics.y" { body: u32 = 1 }
    struct Z = "sim.physics.z" { body: u32 = 1 }
    struct Speed = "sim.physics.speed" { body: u32 = 1 }
    struct Asleep = "sim.physics.asleep" { body: u32 = 1 }
    struct Touches = "sim.physics.touches" { body: u32 = 1, other: u32 = 1 }
    struct Strike = "sim.physics.strike" { x: Fixed, y: Fixed, z: Fixed, body: u64 = 1 }
    struct Walk = "sim.physics.walk" { x: Fixed, y: Fixed, z: Fixed, body: u64 = 1 }
    struct Jump = "sim.physics.jump" { speed: Fixed, body: u64 = 1 }
    struct OnGround = "sim.physics.on_ground" { body: u32 = 1 }
}

fn position(view: &View<'_>, body: u32) -> Vector {
    view.get::<Transform>(starting_body(view, body)).map_or(Vector::ZERO, |at| at.position)
}

fn steer(tick: &mut Tick<'_>, body: u64, change: impl FnOnce(&mut Character)) {
    let entity = starting_body(tick, body.try_into().unwrap_or(0));
    if let Some(character) = tick.get_mut(entity) {
        change(character);
    }
}

/// A mistyped number would read as 0, and could let an expectation pass.
fn is_numbered(setup: &Setup, number: Fixed) -> Result<(), String> {
    let count = setup.part::<StartingBody>().len() + setup.part::<StartingCharacter>().len();
    if usize::try_from(number.floor_to_int()).is_ok_and(|number| (1..=count).contains(&number)) {
        return Ok(());
    }
    Err(format!("there is no body {number}; the match starts with {count}, counted from 1"))
}

fn function<A: Record>(game: &mut Builder, run: fn(&View<'_>, &A) -> Fixed) {
    add_trigger_function(game, run);
    check_trigger_number::<A>(game, "body", is_numbered);
}

fn action<A: Record>(game: &mut Builder, run: fn(&mut Tick<'_>, &A)) {
    add_trigger_action(game, move |tick, fields, _| run(tick, fields));
    check_trigger_number::<A>(game, "body", is_numbered);
}

pub(crate) fn install(game: &mut Builder) {
    check_trigger_number::<Touches>(game, "other", is_numbered);
    function(game, |view, &X { body }| position(view, body).x);
    function(game, |view, &Y { body }| position(view, body).y);
    function(game, |view, &Z { body }| position(view, body).z);
    function(game, |view, &Speed { body }| {
        let entity = starting_body(view, body);
        let walking = view.get::<Character>(entity).map(|it| it.velocity + it.ground_velocity);
        walking.or(view.get::<Body>(entity).map(|it| it.velocity)).unwrap_or_default().length()
    });
    function(game, |view, &Asleep { body }| {
        // A character's body is at rest for the solver even while it walks.
        let entity = starting_body(view, body);
        Fixed::from_int((is_asleep(view, entity) && !view.has::<Character>(entity)).into())
    });
    function(game, |view, &Touches { body, other }| {
        let [body, other] = [body, other].map(|number| starting_body(view, number));
        Fixed::from_int(touching(view, body).any(|it| it == other).into())
    });
    action(game, |tick, &Strike { x, y, z, body }| {
        apply_impulse(
            tick,
            starting_body(tick, body.try_into().unwrap_or(0)),
            Vector::new(x, y, z),
        );
    });
    function(game, |view, &OnGround { body }| {
        let character = view.get(starting_body(view, body));
        Fixed::from_int(character.is_some_and(Character::is_on_ground).into())
    });
    action(game, |tick, &Walk { x, y, z, body }| {
        steer(tick, body, |it| it.walk = Vector::new(x, y, z));
    });
    action(game, |tick, &Jump { speed, body }| steer(tick, body, |it| it.jump = speed));
}
