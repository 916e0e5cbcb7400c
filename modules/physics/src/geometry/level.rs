//! The shapes that a match's set-up carries: hulls, compounds, meshes and height fields.

use samestep_core::config::Key;
use samestep_core::math::{Fixed, Quaternion, Vector, Vector2};
use samestep_core::{Setup, record};

use super::hull::Hull;
use super::narrow::V;
use super::shape::{
    MAX_SHAPE_REACH, MIN_SHAPE_SIZE, Placement, Shape, ShapeError, ShapeKind, require,
};
use super::surface::{check_field, check_mesh};

/// The most parts of one compound.
pub const MAX_COMPOUND_PARTS: usize = 256;
/// The most triangles of one mesh.
pub const MAX_MESH_TRIANGLES: usize = 1 << 22;
/// The most heights of one height field.
pub const MAX_HEIGHTS: usize = 1 << 23;

record! {
    /// One of the level's shapes. Its counts say how many of the next rows of each other set-up
    /// part belong to it.
    pub struct LevelShape = "sim.physics.level_shape" {
        /// For a height field, the distance between its points along X and Y.
        pub cell: Vector2,
        /// The key of its name, or zero.
        pub name: u64,
        /// A hull, a compound, a mesh or a height field.
        pub kind: ShapeKind = ShapeKind::HULL,
        /// For a hull or a mesh, how many rows of [`LevelPoint`] it has.
        pub points: u32,
        /// For a mesh, how many rows of [`LevelTriangle`] it has.
        pub triangles: u32,
        /// For a compound, how many rows of [`CompoundPart`] it has.
        pub parts: u32,
        /// For a height field, how many rows of [`LevelHeight`] it has.
        pub heights: u32,
        /// For a height field, how many points it has along X.
        pub columns: u32,
    }

    /// A point of a hull or a mesh.
    pub struct LevelPoint = "sim.physics.level_point" {
        /// In the shape's own space.
        pub at: Vector,
    }

    /// A triangle of a mesh.
    pub struct LevelTriangle = "sim.physics.level_triangle" {
        /// Three of that mesh's points, counted from 0, in either order.
        pub corners: [u32; 3],
    }

    /// A point of a height field. X varies fastest.
    pub struct LevelHeight = "sim.physics.level_height" {
        /// Its Z, or [`HOLE`](super::HOLE).
        pub height: Fixed,
    }

    /// A part of a compound.
    pub struct CompoundPart = "sim.physics.compound_part" {
        /// A sphere, a capsule, a box, or a hull that comes earlier in the level.
        pub shape: Shape,
        /// Where it is in the compound's own space.
        pub placement: Placement,
    }
}

/// Collects the shapes of a level, to put them in a match's set-up.
///
/// ```
/// use samestep_core::math::{Vector, Vector2};
/// use samestep_core::{Setup, fx};
/// use samestep_physics::Level;
///
/// let mut setup = Setup::new(7, 2);
/// let mut level = Level::from_setup(&setup);
/// let wedge = level.add_hull(&[Vector::ZERO, Vector::X, Vector::Y, Vector::Z])?;
/// let hill = level.add_height_field(&[fx!(0), fx!(0), fx!(0), fx!(2)], 2, Vector2::ONE * 10)?;
/// level.store(&mut setup);
/// # Ok::<(), samestep_physics::ShapeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub(super) shapes: Vec<LevelShape>,
    pub(super) points: Vec<LevelPoint>,
    pub(super) triangles: Vec<LevelTriangle>,
    pub(super) heights: Vec<LevelHeight>,
    pub(super) parts: Vec<CompoundPart>,
}

pub(super) fn limit(what: &str, count: usize, most: usize) -> Result<u32, ShapeError> {
    match u32::try_from(count) {
        Ok(number) if count <= most => Ok(number),
        _ => Err(ShapeError(format!("{count} {what} are over the limit of {most}"))),
    }
}

/// Checks a shape's sizes, or that the level has it.
pub(super) fn check_shape(shape: &Shape, level: &[LevelShape]) -> Result<(), ShapeError> {
    let size = |what, value| require(what, value, MIN_SHAPE_SIZE, MAX_SHAPE_REACH);
    let Vector { x, y, z } = shape.half_size;
    match shape.kind {
        ShapeKind::SPHERE => size("the sphere's radius", shape.radius),
        ShapeKind::CAPSULE => {
            size("the capsule's radius", shape.radius)?;
            let height = (z + shape.radius) * 2;
            require("the capsule's height", height, shape.radius * 2, MAX_SHAPE_REACH * 2)
        }
        ShapeKind::BOX => [x, y, z].into_iter().try_for_each(|half| {
            let least = MIN_SHAPE_SIZE;
            require("a side of the box", half * 2, least, MAX_SHAPE_REACH * 2)
        }),
        kind => match level.get(shape.index as usize) {
            Some(stored) if stored.kind == kind => Ok(()),
            Some(_) => {
                Err(ShapeError(format!("the level's shape {} is of another kind", shape.index)))
            }
            None => Err(ShapeError(format!("the level has no shape {}", shape.index))),
        },
    }
}

pub(super) fn check_compound(
    parts: &[CompoundPart],
    level: &[LevelShape],
) -> Result<(), ShapeError> {
    if limit("parts of a compound", parts.len(), MAX_COMPOUND_PARTS)? == 0 {
        return Err(ShapeError("a compound needs a part".into()));
    }
    let check = |&CompoundPart { shape, placement }: &CompoundPart| {
        if shape.is_static_only() || shape.kind == ShapeKind::COMPOUND {
            return Err(ShapeError("it must be a sphere, a capsule, a box or a hull".into()));
        }
        check_shape(&shape, level)?;
        let reach = Fixed::from_raw(V::from(placement.position).largest());
        require("its largest coordinate", reach, Fixed::ZERO, MAX_SHAPE_REACH)
    };
    parts.iter().enumerate().try_for_each(|(number, part)| {
        check(part).map_err(|error| ShapeError(format!("part {number} of the compound: {error}")))
    })
}

pub(super) fn find_named(level: &[LevelShape], name: &str) -> Option<Shape> {
    let key = Key::of(name).0;
    let index = level.iter().position(|row| row.name == key)?;
    Some(Shape::stored(level[index].kind, index as u32))
}

impl CompoundPart {
    /// A part at `position`, turned by `rotation`.
    pub const fn new(shape: Shape, position: Vector, rotation: Quaternion) -> Self {
        Self { shape, placement: Placement::new(position, rotation) }
    }
}

impl Level {
    /// The shapes that `setup` has so far.
    pub fn from_setup(setup: &Setup) -> Self {
        Self {
            shapes: setup.part().to_vec(),
            points: setup.part().to_vec(),
            triangles: setup.part().to_vec(),
            heights: setup.part().to_vec(),
            parts: setup.part().to_vec(),
        }
    }

    /// Replaces the shapes of `setup` with these.
    pub fn store(&self, setup: &mut Setup) {
        setup.set_part(&self.shapes);
        setup.set_part(&self.points);
        setup.set_part(&self.triangles);
        setup.set_part(&self.heights);
        setup.set_part(&self.parts);
    }

    /// Names one of its shapes, so that a system can [find it](super::Geometry::named).
    pub fn set_name(&mut self, shape: Shape, name: &str) -> Result<(), ShapeError> {
        if self.named(name).is_some() {
            return Err(ShapeError("an earlier shape has this name".into()));
        }
        let row = self.shapes.get_mut(shape.index as usize).filter(|row| row.kind == shape.kind);
        row.ok_or_else(|| ShapeError("the level has no such shape".into()))?.name = Key::of(name).0;
        Ok(())
    }

    /// The shape that has this name.
    pub fn named(&self, name: &str) -> Option<Shape> {
        find_named(&self.shapes, name)
    }

    fn add(&mut self, shape: LevelShape) -> Shape {
        self.shapes.push(shape);
        Shape::stored(shape.kind, self.shapes.len() as u32 - 1)
    }

    /// Adds the smallest convex shape around some points. Those inside it are dropped.
    pub fn add_hull(&mut self, points: &[Vector]) -> Result<Shape, ShapeError> {
        let corners = Hull::new(points)?.corners;
        self.points.extend(corners.iter().map(|&corner| LevelPoint { at: corner.into() }));
        Ok(self.add(LevelShape { points: corners.len() as u32, ..LevelShape::default() }))
    }

    /// Adds a shape that is made of spheres, capsules, boxes and this level's hulls.
    pub fn add_compound(&mut self, parts: &[CompoundPart]) -> Result<Shape, ShapeError> {
        check_compound(parts, &self.shapes)?;
        self.parts.extend(parts);
        let (kind, parts) = (ShapeKind::COMPOUND, parts.len() as u32);
        Ok(self.add(LevelShape { kind, parts, ..LevelShape::default() }))
    }

    /// Adds a triangle mesh. Each triangle is three indices into `points`. Points at the same
    /// position are merged, and triangles without an area are ignored.
    pub fn add_mesh(
        &mut self,
        points: &[Vector],
        triangles: &[[u32; 3]],
    ) -> Result<Shape, ShapeError> {
        let row = LevelShape {
            kind: ShapeKind::MESH,
            triangles: limit("triangles of a mesh", triangles.len(), MAX_MESH_TRIANGLES)?,
            points: limit("points of a mesh", points.len(), 3 * MAX_MESH_TRIANGLES)?,
            ..LevelShape::default()
        };
        check_mesh(points, triangles)?;
        self.points.extend(points.iter().map(|&at| LevelPoint { at }));
        self.triangles.extend(triangles.iter().map(|&corners| LevelTriangle { corners }));
        Ok(self.add(row))
    }

    /// Adds a grid of heights in rows of `columns` along X. The first lies over the shape's origin,
    /// and neighbours are `cell` apart.
    pub fn add_height_field(
        &mut self,
        heights: &[Fixed],
        columns: u32,
        cell: Vector2,
    ) -> Result<Shape, ShapeError> {
        let count = limit("heights of a height field", heights.len(), MAX_HEIGHTS)?;
        check_field(heights, columns, cell)?;
        self.heights.extend(heights.iter().map(|&height| LevelHeight { height }));
        let kind = ShapeKind::HEIGHT_FIELD;
        Ok(self.add(LevelShape { kind, heights: count, columns, cell, ..LevelShape::default() }))
    }
}
