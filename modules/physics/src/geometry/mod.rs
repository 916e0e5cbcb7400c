//! Shapes, and geometric queries on one or two of them. This module knows nothing of entities.
//!
//! Every shape is made of convex pieces. Two pieces are compared in the space of one of them, so
//! no result depends on where in the world they are.

mod bvh;
mod cast;
mod collide;
mod contact;
mod convex;
mod frame;
mod gap;
mod hull;
mod level;
mod manifold;
mod mass;
pub(crate) mod narrow;
mod outline;
mod pairs;
mod ray;
mod sat;
mod shape;
mod store;
mod surface;

pub(crate) use self::bvh::{Bvh, Path};
pub use self::cast::{Impact, MAX_CAST_DISTANCE};
pub(crate) use self::cast::{Strike, Sweep};
pub use self::collide::Touch;
pub(crate) use self::frame::Bounds;
pub use self::hull::MAX_HULL_CORNERS;
pub use self::level::{
    CompoundPart, Level, LevelHeight, LevelPoint, LevelShape, LevelTriangle, MAX_COMPOUND_PARTS,
    MAX_HEIGHTS, MAX_MESH_TRIANGLES,
};
pub use self::manifold::{Manifold, ManifoldPoint};
pub use self::mass::MassProperties;
pub use self::shape::{
    MAX_LEVEL_REACH, MAX_SHAPE_REACH, MIN_SHAPE_SIZE, Placement, Shape, ShapeError, ShapeKind,
};
pub(crate) use self::store::install;
pub use self::store::{Extent, Geometry};
pub use self::surface::HOLE;
