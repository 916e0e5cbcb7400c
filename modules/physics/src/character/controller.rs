//! One tick of one character. It runs after the bodies have moved, and so ends clear of them.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{Bool, Entity, Tick, View, fx};

use super::crossing::report_crossings;
use super::joined::Joined;
use super::mover::{Mover, least_level, unlocked, up_of};
use super::planes::across;
use super::pushing::{meet_walls, weigh_on};
use super::records::{Character, Landed, Stance, dynamic_mass, parts};
use super::walking::{Ground, Way};
use crate::body::{Body, BodyKind, Collider};
use crate::events::OutOfRange;
use crate::footing::Footing;
use crate::forces::{gravity, velocity_at};
use crate::geometry::{Geometry, Placement};
use crate::limits::{MAX_SPEED, RangeError};
use crate::queries::{Hit, with_index};

/// About how many queries a character makes in a tick.
const QUERIES: usize = 4;
/// Less upward speed than this is rounding, and does not lift it off the ground.
const LEAST_LIFT: Fixed = fx!(0.001);

fn placement(view: &View<'_>, entity: Entity) -> Option<Placement> {
    let transform = view.get::<Transform>(entity).filter(|_| view.is_alive(entity));
    transform.map(|transform| Placement::from(transform).normalized())
}

/// Undoes the solver's move of its kinematic body, and then turns it with its ground. Returns how
/// far that ground has carried it.
fn ride(
    view: &View<'_>,
    entity: Entity,
    at: &mut Placement,
    character: &Character,
    stance: &Stance,
) -> Vector {
    at.position -= view.get::<Body>(entity).map_or(Vector::ZERO, |body| body.velocity * view.dt());
    if !at.position.is_within(stance.position, fx!(0.001)) {
        return Vector::ZERO;
    }
    at.position = stance.position;
    let (before, Some(now)) = (stance.ground_at, placement(view, character.ground)) else {
        return Vector::ZERO;
    };
    if now.rotation == before.rotation {
        return now.position - before.position;
    }
    let (turn, up) = (now.rotation * before.rotation.inverse(), up_of(view, character));
    let Vector { x, y, z } = up * Vector::new(turn.x, turn.y, turn.z).dot(up);
    at.rotation = (Quaternion { x, y, z, w: turn.w }.normalized() * at.rotation).normalized();
    let arm = at.position + stance.support - before.position;
    now.position - before.position + turn.normalized().rotate(arm) - arm
}

/// What it has jumped from, if its `drift` through the air keeps pace with that.
fn vehicle(
    view: &View<'_>,
    geometry: &Geometry,
    (entity, collider): (Entity, &Collider),
    at: Vector,
    drift: Vector,
    up: Vector,
) -> Option<Entity> {
    let carrier = view.get::<Footing>(entity).filter(|_| drift != Vector::ZERO)?.carrier;
    let slip = across(velocity_at(view, carrier, at) - drift, up) * view.dt();
    slip.is_within(Vector::ZERO, geometry.extent(&collider.shape).inner / 2).then_some(carrier)
}

/// Brings its velocity up to date, and returns how far it rises if it is in the air.
fn accelerate(character: &mut Character, up: Vector, pull: Fixed, dt: Fixed) -> Option<Fixed> {
    let velocity = unlocked(character, character.velocity).clamp_length(MAX_SPEED);
    let (mut lift, jump) = (velocity.dot(up), std::mem::take(&mut character.jump));
    let is_on_ground = character.is_on_ground();
    if is_on_ground && jump > Fixed::ZERO {
        lift = lift.max(jump);
    }
    let rate = if is_on_ground { character.acceleration } else { character.air_acceleration };
    let wanted = across(unlocked(character, character.walk), up);
    character.velocity = across(velocity, up).move_towards(wanted, rate * dt);
    if is_on_ground && lift < LEAST_LIFT {
        return None;
    }
    let after = (lift - pull * dt).max(-character.max_fall_speed);
    character.velocity += up * after;
    Some((lift + after) * dt / 2)
}

/// Finds the ground of a new character, before that moves. One that was put on the ground has not
/// fallen there, and so rides and jumps from its first tick.
pub(super) fn place(tick: &mut Tick<'_>, geometry: &Geometry, joined: &Joined, entity: Entity) {
    let Ok((at, collider, mut character)) = parts(tick, geometry, entity) else { return };
    if character.velocity.dot(up_of(tick, &character)).abs() >= LEAST_LIFT {
        return;
    }
    let (position, ground) = with_index(tick, 2, |index| {
        let mover = Mover::new((tick, index, joined), entity, at.rotation, &collider, &character);
        let position = mover.recover(at.position).0;
        (position, mover.ground_under(position))
    });
    if let Some(Ground { entity: under, normal, point }) = ground {
        (character.ground, character.ground_normal) = (under, normal);
        character.ground_velocity =
            unlocked(&character, velocity_at(tick, under, point)).clamp_length(MAX_SPEED);
        store(tick, entity, Placement { position, ..at }, character, ground);
    }
}

pub(super) fn update(tick: &mut Tick<'_>, geometry: &Geometry, joined: &Joined, entity: Entity) {
    let stance = tick.get::<Stance>(entity).copied().unwrap_or_default();
    let (mut at, collider, before) = match parts(tick, geometry, entity) {
        Ok(parts) => parts,
        Err(error) => return refuse(tick, entity, &stance, &error),
    };
    let (mut character, up, dt) = (before, up_of(tick, &before), tick.dt());
    let pull = gravity(tick).length() * character.gravity_scale;
    let carry = ride(tick, entity, &mut at, &before, &stance);
    let rise = accelerate(&mut character, up, pull, dt);
    // The ground's own motion has carried it already.
    let drift = if before.is_on_ground() { Vector::ZERO } else { before.ground_velocity };
    let drift = drift.clamp_length(MAX_SPEED);
    let vehicle = vehicle(tick, geometry, (entity, &collider), at.position, drift, up);

    let (start, way, kept, is_squeezed) = with_index(tick, QUERIES, |index| {
        let mover = Mover::new((tick, index, joined), entity, at.rotation, &collider, &before);
        // A vehicle has moved first, so its back wall may now be in the way of keeping up with it.
        let flight = vehicle.map(|it| mover.ignoring(it).cast(at.position, across(drift, up) * dt));
        let (start, drift) = match flight.filter(|stop| stop.hit.is_none()) {
            Some(stop) => (stop.at, Vector::ZERO),
            None => (mover.ignoring(before.ground).slide(at.position, carry).0, drift),
        };
        let level = across(character.velocity + drift, up) * dt;
        let (at, is_squeezed) = mover.recover(start);
        let normal = Some(before.ground_normal.normalized()).filter(|&it| mover.is_walkable(it));
        let (normal, point) = (normal.unwrap_or(up), at + stance.support);
        let ground = rise.is_none().then_some(Ground { entity: before.ground, normal, point });
        let (way, kept) =
            mover.travel(Way { at, ground, ..Way::default() }, level, rise.unwrap_or_default());
        (start, way, kept, is_squeezed)
    });
    // The step has already followed it as far as its kinematic body went.
    let followed = tick.get::<Body>(entity).is_some_and(|body| body.velocity != Vector::ZERO);
    let from = Placement { position: if followed { start } else { at.position }, ..at };
    report_crossings(tick, geometry, (entity, &collider), from, way.at);

    character.velocity -= up * character.velocity.dot(up) * (Fixed::ONE - kept);
    character.is_squeezed = is_squeezed.into();
    let wall = way.walls.first().map(|&(wall, _)| wall).or(way.overhead).unwrap_or_default();
    (character.wall, character.wall_normal) = (wall.entity, wall.normal);
    meet_walls(tick, &mut character, &way, before.wall, up);
    match &way.ground {
        Some(ground) => {
            stand(tick, entity, &mut character, ground, carry, up);
            weigh_on(tick, &character, ground, -up * pull);
            character.air_ticks = 0;
        }
        None => leave_ground(&mut character, up),
    }
    store(tick, entity, Placement::new(way.at, at.rotation), character, way.ground);
}

fn stand(
    tick: &mut Tick<'_>,
    entity: Entity,
    character: &mut Character,
    ground: &Ground,
    carry: Vector,
    up: Vector,
) {
    let has_body = tick.get::<Body>(ground.entity).is_some_and(|it| it.kind != BodyKind::FIXED);
    let under = match has_body {
        true => velocity_at(tick, ground.entity, ground.point),
        false if ground.entity == character.ground => carry / tick.dt(),
        false => Vector::ZERO,
    };
    let under = unlocked(character, under).clamp_length(MAX_SPEED);
    if !character.is_on_ground() {
        let speed = (under - character.velocity).dot(up).max(Fixed::ZERO);
        tick.emit(entity, Landed { ground: ground.entity, speed });
        character.velocity += character.ground_velocity - under;
    }
    character.velocity = across(character.velocity, up);
    (character.ground, character.ground_normal) = (ground.entity, ground.normal);
    character.ground_velocity = under;
}

fn leave_ground(character: &mut Character, up: Vector) {
    let level = across(character.ground_velocity, up);
    character.velocity += character.ground_velocity - level;
    (character.ground, character.ground_normal) = (Entity::NULL, Vector::ZERO);
    (character.ground_velocity, character.air_ticks) =
        (level, character.air_ticks.saturating_add(1));
}

fn footing(view: &View<'_>, entity: Entity, character: &Character) -> Footing {
    let is_carried = dynamic_mass(view, character.ground).is_some();
    let is_heavy = |&body: &Entity| dynamic_mass(view, body).is_none_or(|it| it >= character.mass);
    let last = view.get::<Footing>(entity).map(|it| it.carrier).filter(is_heavy);
    Footing {
        up: up_of(view, character),
        least_level: least_level(character),
        least_mass: if is_carried { Fixed::ZERO } else { character.mass },
        carrier: if character.is_on_ground() { character.ground } else { last.unwrap_or_default() },
    }
}

fn store(
    tick: &mut Tick<'_>,
    entity: Entity,
    at: Placement,
    character: Character,
    ground: Option<Ground>,
) {
    let support = ground.map_or(Vector::ZERO, |ground| ground.point - at.position);
    let ground_at = placement(tick, character.ground).unwrap_or_default();
    tick.add(entity, Stance { position: at.position, support, ground_at, ..Stance::default() });
    tick.add(entity, footing(tick, entity, &character));
    tick.add(entity, character);
    // The solver must see it move with its ground, or a lift would crush a crate under its feet.
    let velocity = if ground.is_some() { character.ground_velocity } else { Vector::ZERO };
    tick.add(entity, Body::kinematic(velocity));
    if let Some(transform) = tick.get_mut::<Transform>(entity) {
        (transform.position, transform.rotation) = (at.position, at.rotation);
    }
}

fn refuse(tick: &mut Tick<'_>, entity: Entity, stance: &Stance, error: &RangeError) {
    if !stance.is_refused.get() {
        tick.emit(entity, OutOfRange { limit: error.limit() });
        release(tick, entity);
        tick.add(entity, Stance { is_refused: Bool::TRUE, ..Stance::default() });
    }
}

/// Stops the body of an entity that the controller no longer moves, unless the game has replaced
/// that body.
pub(super) fn release(tick: &mut Tick<'_>, entity: Entity) {
    tick.remove::<Stance>(entity);
    tick.remove::<Footing>(entity);
    if let Some(body) = tick.get_mut::<Body>(entity).filter(|it| it.kind == BodyKind::KINEMATIC) {
        body.velocity = Vector::ZERO;
    }
}

/// Moves a character at once, sliding along whatever is in its way, as for a dash or a ladder.
/// Returns the first hit. The character climbs no steps and pushes nothing.
pub fn move_character(
    tick: &mut Tick<'_>,
    entity: Entity,
    motion: Vector,
) -> Result<Option<Hit>, RangeError> {
    let (geometry, joined) = (Geometry::of(tick), Joined::find(tick));
    let (at, collider, mut character) = parts(tick, &geometry, entity)?;
    let (end, _, hit) = with_index(tick, 1, |index| {
        Mover::new((tick, index, &joined), entity, at.rotation, &collider, &character)
            .slide(at.position, motion)
    });
    report_crossings(tick, &geometry, (entity, &collider), at, end);
    let (moved, up) = (end - at.position, up_of(tick, &character));
    // Otherwise it would snap back to the ground that it has been lifted from.
    if motion.dot(up) > Fixed::ZERO && moved.dot(up) > Fixed::ZERO && character.is_on_ground() {
        leave_ground(&mut character, up);
        tick.add(entity, character);
    }
    if let Some(transform) = tick.get_mut::<Transform>(entity) {
        transform.position = end;
    }
    if let Some(stance) = tick.get_mut::<Stance>(entity) {
        stance.position += moved;
    }
    Ok(hit)
}
