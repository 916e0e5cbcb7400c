//! A character, as a game reads and writes it.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Bool, Entity, View, fx, record};

use crate::body::{Body, BodyKind, Collider};
use crate::geometry::{Geometry, Placement};
use crate::limits::{Limit, MAX_MASS, MAX_SPEED, MIN_MASS, RangeError, check_body, within};

/// The gap that a character keeps around its collider, in metres.
pub const CHARACTER_SKIN: Fixed = fx!(0.01);

record! {
    /// Makes an entity with a collider walk, fall and jump. The game writes `walk` and `jump`.
    pub struct Character = "sim.physics.character" {
        /// The velocity that it tries to reach, in metres a second. The part along `up` is ignored.
        pub walk: Vector,
        /// The upward speed of a jump, used if it is on the ground. It is cleared on each tick.
        pub jump: Fixed,
        /// Its own velocity, without `ground_velocity`. Add to it to knock the character back.
        pub velocity: Vector,
        /// Its up direction. Zero means opposite to gravity.
        pub up: Vector,
        /// How fast its velocity approaches `walk` on the ground, in m/s².
        pub acceleration: Fixed = fx!(60),
        /// The same in the air.
        pub air_acceleration: Fixed = fx!(15),
        /// The factor by which gravity is multiplied for this character.
        pub gravity_scale: Fixed = fx!(1),
        /// The fastest that it falls, in metres a second.
        pub max_fall_speed: Fixed = fx!(55),
        /// The steepest ground that it stands on, in radians. The default is about 50°.
        pub max_slope: Fixed = fx!(0.875),
        /// The highest step that it walks up, in metres.
        pub step_height: Fixed = fx!(0.35),
        /// It stays on ground that drops by no more than this, in metres.
        pub snap_distance: Fixed = fx!(0.4),
        /// In kilograms. It weighs on the body under it, and does not step onto lighter ones.
        pub mass: Fixed = fx!(80),
        /// The greatest force with which it pushes a dynamic body, in newtons.
        pub push_force: Fixed = fx!(800),
        /// Output: the normal of the ground that it stands on, or zero.
        pub ground_normal: Vector,
        /// Output: the velocity of the ground under it. In the air, the part of that velocity that
        /// it has kept.
        pub ground_velocity: Vector,
        /// Output: the normal of `wall`, or zero.
        pub wall_normal: Vector,
        /// Output: what it stands on, or null.
        pub ground: Entity,
        /// Output: what stood in its way on the last tick, or null.
        pub wall: Entity,
        /// Output: for how many ticks it has been off the ground.
        pub air_ticks: u32,
        /// Whether it cannot move along the world's X, Y and Z.
        pub lock_position: [Bool; 3],
        /// Output: whether something has moved into it, and it has no room to give way.
        pub is_squeezed: Bool,
    }

    /// The event for a character that has landed. The character is its subject.
    pub struct Landed = "sim.physics.landed" {
        /// What it stands on now.
        pub ground: Entity,
        /// How fast it was falling towards that, in metres a second.
        pub speed: Fixed,
    }

    /// How the controller left a character.
    pub(super) struct Stance = "sim.physics.stance" {
        /// Shows whether the game has moved it since.
        pub(super) position: Vector,
        /// From there to where it touched the ground.
        pub(super) support: Vector,
        pub(super) ground_at: Placement,
        /// Whether it has been reported as out of range.
        pub(super) is_refused: Bool,
        pub(super) spare: [u8; 7],
    }
}

impl Character {
    /// Whether it stood on something at the end of the last tick.
    pub fn is_on_ground(&self) -> bool {
        !self.ground.is_null()
    }
}

/// Returns an error for a character that the controller would ignore. `geometry` is the match's or
/// the set-up's.
pub fn check_character(
    geometry: &Geometry,
    transform: &Transform,
    collider: &Collider,
    character: &Character,
) -> Result<(), RangeError> {
    check_body(geometry, transform, Some(collider), None)?;
    if collider.shape.is_static_only() || collider.is_sensor.get() {
        let cause = "a character cannot be a mesh, a height field or a sensor";
        return Err(RangeError::new(Limit::SHAPE, "shape", cause));
    }
    let it = character;
    [
        ("acceleration", it.acceleration, fx!(0), fx!(1_000_000)),
        ("air_acceleration", it.air_acceleration, fx!(0), fx!(1_000_000)),
        ("gravity_scale", it.gravity_scale, fx!(0), fx!(100)),
        ("max_fall_speed", it.max_fall_speed, fx!(0), MAX_SPEED),
        ("max_slope", it.max_slope, fx!(0), fx!(1.5)),
        ("step_height", it.step_height, fx!(0), fx!(100)),
        ("snap_distance", it.snap_distance, fx!(0), fx!(100)),
        ("mass", it.mass, MIN_MASS, MAX_MASS),
        ("push_force", it.push_force, fx!(0), fx!(1_000_000_000)),
        ("jump", it.jump, fx!(0), MAX_SPEED),
        ("walk", it.walk.length(), fx!(0), MAX_SPEED),
    ]
    .into_iter()
    .try_for_each(|(field, value, low, high)| within(Limit::CHARACTER, field, value, [low, high]))
}

pub(super) fn dynamic_mass(view: &View<'_>, entity: Entity) -> Option<Fixed> {
    view.get::<Body>(entity).filter(|body| body.kind == BodyKind::DYNAMIC).map(|body| body.mass)
}

/// The parts of an entity that the controller needs, if they are in range.
pub(super) fn parts(
    view: &View<'_>,
    geometry: &Geometry,
    entity: Entity,
) -> Result<(Placement, Collider, Character), RangeError> {
    let refuse = |cause| RangeError::new(Limit::CHARACTER, "character", cause);
    let (Some(transform), Some(collider), Some(character)) =
        (view.get::<Transform>(entity), view.get(entity), view.get(entity))
    else {
        return Err(refuse("a character needs a transform, a collider and a character component"));
    };
    if view.get::<Body>(entity).is_some_and(|body| body.kind != BodyKind::KINEMATIC) {
        return Err(refuse("a character's body must be kinematic"));
    }
    check_character(geometry, transform, collider, character)?;
    Ok((Placement::from(transform).normalized(), *collider, *character))
}
