//! The inputs and results of queries.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Bool, Entity, record};

use crate::geometry::{MAX_CAST_DISTANCE, Placement, Shape};

record! {
    /// Which colliders a query finds. By default it finds all but sensors.
    pub struct Filter {
        /// An entity to leave out, such as the one that asks.
        pub ignore: Entity,
        /// It finds the colliders that are in any of these layers.
        pub layers: u32 = u32::MAX,
        /// Whether it finds sensors too.
        pub finds_sensors: Bool,
        /// Always zero.
        pub spare: [u8; 3],
    }

    /// A line to follow until it meets a collider.
    pub struct Ray {
        /// Where it starts.
        pub start: Vector,
        /// The direction, of any length. A zero direction hits nothing.
        pub direction: Vector,
        /// How far it goes, in metres, up to [`MAX_CAST_DISTANCE`].
        pub distance: Fixed = MAX_CAST_DISTANCE,
        /// The colliders that it can hit.
        pub filter: Filter,
    }

    /// A shape to move until it meets a collider.
    pub struct ShapeCast {
        /// What moves.
        pub shape: Shape,
        /// Where it starts.
        pub start: Placement,
        /// The direction, of any length. A zero direction hits nothing.
        pub direction: Vector,
        /// How far it goes, in metres, up to [`MAX_CAST_DISTANCE`].
        pub distance: Fixed = MAX_CAST_DISTANCE,
        /// The colliders that it can hit.
        pub filter: Filter,
    }

    /// A shape to compare with the colliders around it.
    pub struct Overlap {
        /// The shape to test.
        pub shape: Shape,
        /// Where it is.
        pub at: Placement,
        /// What it can touch.
        pub filter: Filter,
    }

    /// A collider that a query has found.
    pub struct Hit {
        /// The point on the collider's surface. For a ray that starts inside, it is the start.
        pub point: Vector,
        /// The unit normal, pointing out of the collider.
        pub normal: Vector,
        /// For a cast, how far the ray or the shape had gone.
        pub distance: Fixed,
        /// For an overlap, how far the shape must move along the normal to be clear of that part.
        pub depth: Fixed,
        /// Whose collider it is.
        pub entity: Entity,
        /// Which triangle of a mesh or a height field, or which part of a compound. Otherwise 0.
        pub part: u32,
        /// Always zero.
        pub spare: u32,
    }
}

impl Filter {
    /// Finds every solid collider but that of `entity`.
    pub fn ignoring(entity: Entity) -> Self {
        Self { ignore: entity, ..Self::default() }
    }

    /// Finds the solid colliders in any of these layers.
    pub fn in_layers(layers: u32) -> Self {
        Self { layers, ..Self::default() }
    }
}

impl Ray {
    /// A ray with the default filter.
    pub fn new(start: Vector, direction: Vector, distance: Fixed) -> Self {
        Self { start, direction, distance, filter: Filter::default() }
    }

    /// The ray that ends at `end`.
    pub fn between(start: Vector, end: Vector) -> Self {
        Self::new(start, end - start, start.distance(end))
    }
}

impl ShapeCast {
    /// A cast with the default filter.
    pub fn new(shape: Shape, start: Placement, direction: Vector, distance: Fixed) -> Self {
        Self { shape, start, direction, distance, filter: Filter::default() }
    }
}

impl Overlap {
    /// An overlap with the default filter.
    pub fn new(shape: Shape, at: Placement) -> Self {
        Self { shape, at, filter: Filter::default() }
    }
}
