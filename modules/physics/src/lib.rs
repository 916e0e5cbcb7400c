//! Optional physics in fixed point: shapes, queries, characters and rigid bodies.
//!
//! ```
//! use samestep_core::math::{Transform, Vector};
//! use samestep_core::{Builder, Player, Setup, Simulation, fx};
//! use samestep_physics::{Body, Collider, Shape};
//!
//! let mut game = Builder::new();
//! samestep_physics::install(&mut game);
//! game.start_system("game.start", |tick| {
//!     let ball = tick.spawn(Player(1));
//!     tick.add(ball, Transform::at(Vector::Z * 10));
//!     tick.add(ball, Collider::new(Shape::sphere(fx!(0.11))));
//!     tick.add(ball, Body::dynamic(fx!(0.43)));
//! });
//!
//! let mut simulation = Simulation::new(&game.freeze()?, Setup::new(7, 1))?;
//! simulation.step()?;
//! assert!(simulation.view().iter::<&Body>().all(|(_, ball)| ball.velocity.z < fx!(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(clippy::float_arithmetic)]

mod body;
mod character;
mod drawing;
mod events;
mod footing;
mod forces;
mod geometry;
mod joint;
mod limits;
mod model;
mod queries;
mod scenario;
mod solver;
mod start;
mod triggers;
mod world;

use samestep_core::{Audience, Builder};
use samestep_scenario::{Library, OptionalModule};

pub use crate::body::{Body, BodyKind, Collider, STEP_SYSTEM};
pub use crate::character::{
    CHARACTER_SKIN, CHARACTER_SYSTEM, Character, Landed, StartingCharacter, check_character,
    move_character,
};
pub use crate::events::{ContactBegan, ContactEnded, OutOfRange, SensorEntered, SensorLeft};
pub use crate::forces::{
    apply_angular_impulse, apply_force_at, apply_impulse, apply_impulse_at, center_of_mass,
    gravity, move_to, velocity_at,
};
pub use crate::geometry::*;
pub use crate::joint::{Joint, JointKind};
pub use crate::limits::{
    Limit, MAX_ANGULAR_SPEED, MAX_BODY_REACH, MAX_MASS, MAX_POSITION, MAX_SPEED,
    MIN_BODY_THICKNESS, MIN_MASS, RangeError, check_body, check_joint,
};
pub use crate::model::Model;
pub use crate::queries::*;
pub use crate::start::{START_SYSTEM, StartingBody, StartingJoint};
pub use crate::world::{is_asleep, touching, wake};

/// Adds physics to a game, and `[[body]]` and `[[joint]]` to its scenarios.
pub fn install(game: &mut Builder) {
    game.library_module(body::MODULE, 1);
    game.component::<Collider>();
    game.component::<Body>();
    game.component::<Joint>();
    game.present::<Collider>(Audience::Seen);
    game.present::<Body>(Audience::Seen);
    game.present::<Joint>(Audience::Seen);
    events::install(game);
    forces::install(game);
    geometry::install(game);
    queries::install(game);
    start::install(game);
    world::install(game);
    character::install(game);
    drawing::install(game);
    triggers::install(game);
    scenario::module(install).add_keys(game);
}

/// The [library](Library) with which a scenario's `[[body]]` installs physics.
#[derive(Clone, Copy, Debug)]
pub struct Physics;

impl Library for Physics {
    fn modules() -> Vec<OptionalModule> {
        vec![scenario::module(install)]
    }
}
