//! What the character controller tells the solver about the bodies under a character.
//!
//! The solver sees a character as a kinematic body with the velocity that its ground had a tick
//! ago. If that could push the ground, it would hold down a lift and pump a rope bridge apart.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Entity, record};

record! {
    /// The bodies that move a character, and so must not be stopped by it.
    pub(crate) struct Footing = "sim.physics.footing" {
        pub(crate) up: Vector,
        /// The cosine of the steepest ground.
        pub(crate) least_level: Fixed,
        /// A lighter body is stopped even by the character's feet.
        pub(crate) least_mass: Fixed,
        /// What it stands on, or what it has jumped from unless that is a lighter body.
        pub(crate) carrier: Entity,
    }
}

impl Footing {
    /// Whether a body of this mass lifts the character, by pushing it along `normal`.
    pub(crate) fn yields_to(&self, mass: Fixed, normal: Vector) -> bool {
        mass >= self.least_mass && normal.dot(self.up) >= self.least_level
    }
}
