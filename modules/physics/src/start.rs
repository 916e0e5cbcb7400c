//! The bodies and joints that a match starts with.

use samestep_core::math::Transform;
use samestep_core::{Audience, Builder, Entity, Player, Subject, System, Tick, View, record};
use samestep_scenario::TRIGGERS_START_SYSTEM;

use crate::body::{Body, BodyKind, Collider};
use crate::geometry::Geometry;
use crate::joint::Joint;
use crate::limits::{check_body, check_joint};

/// The start system that makes the set-up's bodies, and then an entity for each of its joints.
pub const START_SYSTEM: &str = "sim.physics.start";

record! {
    /// A row of the set-up that becomes an entity. Entities are made in the order of the rows.
    pub struct StartingBody = "sim.physics.starting_body" {
        /// Where it is.
        pub transform: Transform,
        /// Its shape and material.
        pub collider: Collider,
        /// How it moves. A static one gets no such component.
        pub body: Body,
        /// The key of its name in a scenario, or zero.
        pub name: u64,
        /// Its owner, or zero for nobody.
        pub player: u64,
    }

    /// A row of the set-up that joins two starting bodies.
    pub struct StartingJoint = "sim.physics.starting_joint" {
        /// Its `a` and `b` are filled in from `rows`.
        pub joint: Joint,
        /// The rows of its bodies, counted from 1. Zero is the world.
        pub rows: [u32; 2],
    }

    /// The world's list has the entity that each starting body became.
    struct Started = "sim.physics.started" { entity: Entity }
}

pub(crate) fn install(game: &mut Builder) {
    game.setup_part::<StartingBody>();
    game.setup_part::<StartingJoint>();
    game.list::<Started>();
    game.present::<Started>(Audience::Private);
    let system = System::new(START_SYSTEM).after("sim.physics.level");
    game.start_system(system.before_if_present(TRIGGERS_START_SYSTEM), start);
}

/// The entity of a starting body, counted from 1, or null.
pub(crate) fn starting_body(view: &View<'_>, number: u32) -> Entity {
    let started = view.list::<Started>(Subject::World).get((number as usize).wrapping_sub(1));
    started.map_or(Entity::NULL, |it| it.entity)
}

/// Makes an entity the next of the starting bodies.
pub(crate) fn number(tick: &mut Tick<'_>, entity: Entity) {
    if let Some(mut list) = tick.list_mut(Subject::World) {
        list.push(Started { entity });
    }
}

fn start(tick: &mut Tick<'_>) {
    let (geometry, mut entities) = (Geometry::of(tick), vec![Entity::NULL]);
    for (row, body) in tick.setup().part::<StartingBody>().iter().enumerate() {
        match spawn_body(tick, &geometry, body) {
            Ok(entity) => entities.push(entity),
            Err(cause) => return tick.refuse_setup_row::<StartingBody>(row, cause),
        }
    }
    entities[1..].iter().for_each(|&entity| number(tick, entity));
    for (row, joint) in tick.setup().part::<StartingJoint>().iter().enumerate() {
        if let Err(cause) = spawn_joint(tick, &entities, joint) {
            return tick.refuse_setup_row::<StartingJoint>(row, cause);
        }
    }
}

pub(crate) fn spawn(tick: &mut Tick<'_>, player: u64) -> Result<Entity, String> {
    if player > tick.players().len() as u64 {
        return Err(format!("there is no player {player}"));
    }
    Some(tick.spawn(Player(player as u8)))
        .filter(|it| !it.is_null())
        .ok_or("the world is full".into())
}

fn spawn_body(
    tick: &mut Tick<'_>,
    geometry: &Geometry,
    row: &StartingBody,
) -> Result<Entity, String> {
    let StartingBody { transform, collider, body, player, .. } = *row;
    check_body(geometry, &transform, Some(&collider), Some(&body)).map_err(|it| it.to_string())?;
    let entity = spawn(tick, player)?;
    tick.add(entity, transform);
    tick.add(entity, collider);
    if body.kind != BodyKind::FIXED {
        tick.add(entity, body);
    }
    Ok(entity)
}

fn spawn_joint(
    tick: &mut Tick<'_>,
    entities: &[Entity],
    row: &StartingJoint,
) -> Result<(), String> {
    let body = |row: u32| entities.get(row as usize).ok_or(format!("there is no body {row}"));
    let joint = Joint { a: *body(row.rows[0])?, b: *body(row.rows[1])?, ..row.joint };
    check_joint(&joint).map_err(|error| error.to_string())?;
    let holder = spawn(tick, 0)?;
    tick.add(holder, joint);
    Ok(())
}
