//! What triggers and expectations can ask of a scenario's bodies, and do to them.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Tick, View, record};
use samestep_scenario::{add_trigger_action, add_trigger_function};

use crate::body::Body;
use crate::character::Character;
use crate::forces::apply_impulse;
use crate::start::starting_body;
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

pub(crate) fn install(game: &mut Builder) {
    add_trigger_function(game, |view, &X { body }| position(view, body).x);
    add_trigger_function(game, |view, &Y { body }| position(view, body).y);
    add_trigger_function(game, |view, &Z { body }| position(view, body).z);
    add_trigger_function(game, |view, &Speed { body }| {
        let entity = starting_body(view, body);
        let walking = view.get::<Character>(entity).map(|it| it.velocity + it.ground_velocity);
        walking.or(view.get::<Body>(entity).map(|it| it.velocity)).unwrap_or_default().length()
    });
    add_trigger_function(game, |view, &Asleep { body }| {
        // A character's body is at rest for the solver even while it walks.
        let entity = starting_body(view, body);
        Fixed::from_int((is_asleep(view, entity) && !view.has::<Character>(entity)).into())
    });
    add_trigger_function(game, |view, &Touches { body, other }| {
        let [body, other] = [body, other].map(|number| starting_body(view, number));
        Fixed::from_int(touching(view, body).any(|it| it == other).into())
    });
    add_trigger_action(game, |tick, &Strike { x, y, z, body }, _| {
        apply_impulse(
            tick,
            starting_body(tick, body.try_into().unwrap_or(0)),
            Vector::new(x, y, z),
        );
    });
    add_trigger_function(game, |view, &OnGround { body }| {
        let character = view.get(starting_body(view, body));
        Fixed::from_int(character.is_some_and(Character::is_on_ground).into())
    });
    add_trigger_action(game, |tick, &Walk { x, y, z, body }, _| {
        steer(tick, body, |it| it.walk = Vector::new(x, y, z));
    });
    add_trigger_action(game, |tick, &Jump { speed, body }, _| {
        steer(tick, body, |it| it.jump = speed)
    });
}
