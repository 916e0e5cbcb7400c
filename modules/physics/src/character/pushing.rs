//! What a character does to the dynamic bodies that it meets.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Entity, Tick};

use super::planes::{Planes, across};
use super::records::{Character, dynamic_mass};
use super::walking::{Ground, Way};
use crate::body::Body;
use crate::forces::{apply_force_at, apply_impulse_at, center_of_mass, velocity_at};

/// A character weighs on a body with at most this many times that body's mass, or else it would
/// squirt a ball from under its feet.
const MAX_LOAD: i32 = 4;

/// Pushes the bodies that were in its way, and takes from its velocity what the walls have stopped.
/// `last_wall` was in its way a tick ago.
pub(super) fn meet_walls(
    tick: &mut Tick<'_>,
    character: &mut Character,
    way: &Way,
    last_wall: Entity,
    up: Vector,
) {
    let was_pushing = dynamic_mass(tick, last_wall).is_some();
    let (mut fixed, mut strength) = (Planes::default(), character.push_force * tick.dt());
    let overhead = way.overhead.map(|hit| (hit, hit.normal));
    for (wall, bar) in way.walls.iter().copied().chain(overhead) {
        let Some(mass) = dynamic_mass(tick, wall.entity) else {
            fixed.add(bar);
            continue;
        };
        // A push at the height of the centre of mass slides a crate, and does not tip it.
        let center = center_of_mass(tick, wall.entity);
        let is_overhead = overhead == Some((wall, bar));
        let point = if is_overhead { wall.point } else { center + across(wall.point - center, up) };
        let ahead = -bar;
        let drift = character.ground_velocity;
        let speed = |tick: &Tick<'_>| (velocity_at(tick, wall.entity, point) - drift).dot(ahead);
        let (own, before) = (character.velocity.dot(ahead), speed(tick));
        let wanted = own.max(across(character.walk, up).dot(ahead));
        let mut impulse = ((wanted - before) * mass).min(strength);
        if impulse > Fixed::ZERO {
            strength -= impulse;
            let unpushed = tick.get::<Body>(wall.entity).copied();
            apply_impulse_at(tick, wall.entity, ahead * impulse, point);
            // A body that is pushed off its centre turns too, and so needs less.
            let after = speed(tick);
            if after > wanted {
                let excess = impulse * ((after - wanted) / (after - before));
                apply_impulse_at(tick, wall.entity, bar * excess, point);
                impulse -= excess;
            }
            // A body that the last push did not move may be stuck. Pushing it with a force gives it
            // only the speed that it really gains.
            let is_stuck = was_pushing && before < (after.min(wanted) - before) / 8;
            if let Some(body) = unpushed.filter(|_| is_stuck) {
                tick.add(wall.entity, body);
                let force = ahead * impulse / tick.dt();
                apply_force_at(tick, wall.entity, force, point);
            }
        }
        character.velocity += bar * (own - speed(tick).max(Fixed::ZERO)).max(Fixed::ZERO);
    }
    let level = across(character.velocity, up);
    character.velocity += fixed.clip(level) - level;
    if way.ground.is_none() {
        character.ground_velocity = fixed.clip(character.ground_velocity);
    }
}

/// `pull` is its weight for each kilogram.
pub(super) fn weigh_on(tick: &mut Tick<'_>, character: &Character, ground: &Ground, pull: Vector) {
    if let Some(mass) = dynamic_mass(tick, ground.entity) {
        apply_force_at(
            tick,
            ground.entity,
            pull * character.mass.min(mass * MAX_LOAD),
            ground.point,
        );
    }
}
