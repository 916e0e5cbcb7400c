//! Colliders and bodies, as a game reads and writes them.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Bool, enumeration, fx, record};

use crate::geometry::Shape;

pub(crate) const MODULE: &str = "sim.physics";

/// The system that moves the bodies. It runs last in [`Phase::Update`](samestep_core::Phase).
pub const STEP_SYSTEM: &str = "sim.physics.step";

enumeration! {
    /// What moves a body.
    pub struct BodyKind: u8 {
        /// Gravity, forces, contacts and joints move it.
        DYNAMIC = 0,
        /// Only its own velocity moves it. It pushes dynamic bodies, and nothing pushes it.
        KINEMATIC = 1,
        /// It stays where it is put, as a collider without a body does.
        FIXED = 2,
    }
}

record! {
    /// Gives an entity a shape, at the position and rotation of its transform. The scale is ignored.
    pub struct Collider = "sim.physics.collider" {
        /// Its shape and size.
        pub shape: Shape,
        /// From 0 to 10. A contact uses the geometric mean of its two colliders' values.
        pub friction: Fixed = fx!(0.6),
        /// The share of speed that a bounce keeps, from 0 to 1. A contact uses the higher value.
        pub restitution: Fixed,
        /// A bit for each layer that it is in.
        pub layers: u32 = 1,
        /// The layers that it collides with. Two colliders collide only if each has one of the
        /// other's layers here.
        pub collides_with: u32 = u32::MAX,
        /// A sensor stops nothing, and reports what enters and leaves it.
        pub is_sensor: Bool,
        /// Whether it gets an event when a contact begins or ends.
        pub reports_contacts: Bool = Bool::TRUE,
        /// Always zero.
        pub spare: [u8; 6],
    }

    /// Makes an entity move. Its collider's shape determines its inertia.
    pub struct Body = "sim.physics.body" {
        /// The velocity of its centre of mass, in metres per second.
        pub velocity: Vector,
        /// The angular velocity about the world's axes, in radians per second.
        pub angular_velocity: Vector,
        /// A force in newtons, at its centre of mass. It acts for one tick and is then cleared.
        pub force: Vector,
        /// A torque in newton metres. It acts for one tick and is then cleared.
        pub torque: Vector,
        /// In kilograms, from 0.001 to 1,000,000.
        pub mass: Fixed = fx!(1),
        /// The factor by which gravity is multiplied for this body.
        pub gravity_scale: Fixed = fx!(1),
        /// Its speed falls by a factor of e in 1 / `linear_damping` seconds.
        pub linear_damping: Fixed,
        /// The same for its angular velocity.
        pub angular_damping: Fixed,
        /// What moves it.
        pub kind: BodyKind,
        /// Whether it cannot move along the world's X, Y and Z.
        pub lock_position: [Bool; 3],
        /// Whether it cannot turn about the world's X, Y and Z.
        pub lock_rotation: [Bool; 3],
        /// Whether it falls asleep when it has come to rest.
        pub can_sleep: Bool = Bool::TRUE,
    }
}

impl Collider {
    /// A solid collider in the first layer.
    pub fn new(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    /// A sensor in the first layer.
    pub fn sensor(shape: Shape) -> Self {
        Self { is_sensor: Bool::TRUE, ..Self::new(shape) }
    }

    /// Whether the layers of the two colliders let them collide.
    pub fn meets(&self, other: &Self) -> bool {
        self.layers & other.collides_with != 0 && other.layers & self.collides_with != 0
    }
}

impl Body {
    /// A dynamic body with this mass, in kilograms.
    pub fn dynamic(mass: Fixed) -> Self {
        Self { mass, ..Self::default() }
    }

    /// A kinematic body.
    pub fn kinematic(velocity: Vector) -> Self {
        Self { velocity, kind: BodyKind::KINEMATIC, ..Self::default() }
    }

    /// Keeps it in a plane, for a 2D game. `normal` is 0, 1 or 2 for the X, Y or Z axis: the one
    /// that it cannot move along, and the only one that it turns about.
    ///
    /// # Panics
    /// If `normal` is above 2.
    pub fn in_plane(self, normal: usize) -> Self {
        assert!(normal < 3, "a plane's normal is axis 0, 1 or 2, not {normal}");
        let lock_position = [0, 1, 2].map(|axis| (axis == normal).into());
        Self { lock_position, lock_rotation: [0, 1, 2].map(|axis| (axis != normal).into()), ..self }
    }
}
