//! The plain records that name a shape and say where it is.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{enumeration, record};

/// The least radius or side of a shape: about a millimetre.
pub const MIN_SHAPE_SIZE: Fixed = Fixed::from_raw(1 << 22);
/// How far a convex shape or a compound may reach from its origin along each axis, in metres.
pub const MAX_SHAPE_REACH: Fixed = Fixed::from_int(2_048);
/// How far a mesh or a height field may reach from its origin along each axis, in metres.
pub const MAX_LEVEL_REACH: Fixed = Fixed::from_int(16_384);

enumeration! {
    /// What a [`Shape`] is.
    pub struct ShapeKind: u32 {
        /// A ball.
        SPHERE = 0,
        /// A cylinder along Z with round ends.
        CAPSULE = 1,
        /// A box.
        BOX = 2,
        /// The convex hull of some points.
        HULL = 3,
        /// Several convex shapes that move as one.
        COMPOUND = 4,
        /// Triangles, which are solid from both sides and enclose nothing.
        MESH = 5,
        /// A grid of heights, which acts as a mesh does.
        HEIGHT_FIELD = 6,
    }
}

record! {
    /// A shape around its own origin. [`Level`](super::Level) makes the kinds that need more
    /// numbers than fit here.
    pub struct Shape {
        /// Half of each side of a box. For a capsule, `z` is half the length of the straight part.
        pub half_size: Vector,
        /// The radius of a sphere or a capsule.
        pub radius: Fixed = Fixed::HALF,
        /// What it is.
        pub kind: ShapeKind,
        /// For the kinds that the level holds, which of its shapes this is.
        pub index: u32,
    }

    /// Where a shape is.
    pub struct Placement {
        /// Where its origin is.
        pub position: Vector,
        /// Its rotation about its origin.
        pub rotation: Quaternion = Quaternion::IDENTITY,
    }
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: Fixed) -> Self {
        Self { radius, ..Self::default() }
    }

    /// An upright capsule, centred on its origin. `height` includes both round ends.
    pub fn capsule(radius: Fixed, height: Fixed) -> Self {
        // Rounding must not make a capsule that is all ends too short.
        let straight = height - radius * 2;
        let half = if straight.abs() <= Fixed::from_raw(2) { Fixed::ZERO } else { straight / 2 };
        Self { half_size: Vector::Z * half, radius, kind: ShapeKind::CAPSULE, index: 0 }
    }

    /// A box with these full side lengths, centred on its origin.
    pub fn cuboid(sides: Vector) -> Self {
        Self { half_size: sides / 2, radius: Fixed::ZERO, kind: ShapeKind::BOX, index: 0 }
    }

    /// The level's shape number `index`, counted from 0, which must be of this kind.
    pub fn stored(kind: ShapeKind, index: u32) -> Self {
        Self { half_size: Vector::ZERO, radius: Fixed::ZERO, kind, index }
    }

    /// Whether it is a mesh or a height field. Those have no volume, so forces cannot move them.
    pub fn is_static_only(&self) -> bool {
        matches!(self.kind, ShapeKind::MESH | ShapeKind::HEIGHT_FIELD)
    }
}

impl Placement {
    /// At `position`, turned by `rotation`.
    pub const fn new(position: Vector, rotation: Quaternion) -> Self {
        Self { position, rotation }
    }

    /// At `position`, and not turned.
    pub const fn at(position: Vector) -> Self {
        Self::new(position, Quaternion::IDENTITY)
    }

    /// With a rotation of length 1, which it keeps if it has one to a few parts in a billion.
    #[inline]
    pub(crate) fn normalized(self) -> Self {
        let is_unit = (self.rotation.dot(self.rotation) - Fixed::ONE).abs() < Fixed::from_raw(16);
        if is_unit { self } else { Self::new(self.position, self.rotation.normalized()) }
    }
}

/// A transform's scale is ignored.
impl From<&Transform> for Placement {
    fn from(transform: &Transform) -> Self {
        Self::new(transform.position, transform.rotation)
    }
}

/// Why a shape cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ShapeError(pub(crate) String);

/// Refuses a length outside `low..=high`.
pub(super) fn require(what: &str, value: Fixed, low: Fixed, high: Fixed) -> Result<(), ShapeError> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let low = if low == MIN_SHAPE_SIZE { "0.001".to_owned() } else { low.to_string() };
    Err(ShapeError(format!("{what} is {value} m, but must be from {low} to {high} m")))
}
