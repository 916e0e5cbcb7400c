//! A level's shapes in the form that queries need, which is built once for each match.

use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;
use samestep_core::math::{Box3, Fixed, Quaternion};
use samestep_core::{Builder, Cache, Definition, Record, Setup, View};

use super::bvh::Bvh;
use super::convex::{Convex, Polytope, Round};
use super::frame::{Bounds, Frame};
use super::hull::Hull;
use super::level::{
    CompoundPart, LevelHeight, LevelPoint, LevelShape, LevelTriangle, MAX_HEIGHTS,
    MAX_MESH_TRIANGLES, check_compound, check_shape, find_named, limit,
};
use super::mass::{Mass, MassProperties};
use super::narrow::{Basis, V};
use super::shape::{Placement, Shape, ShapeError, ShapeKind};
use super::surface::Surface;

/// Answers geometric queries about one or two shapes, which need not belong to an entity.
///
/// Its methods expect shapes that pass [`check`](Self::check), and rotations of length 1. The
/// default knows spheres, capsules and boxes, and has no level.
#[derive(Default)]
pub struct Geometry {
    rows: Vec<LevelShape>,
    stored: Vec<Stored>,
}

/// Two radii of a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Half the thickness of its thinnest part, which for a mesh is zero.
    pub inner: Fixed,
    /// No point of it is farther than this from its origin.
    pub outer: Fixed,
}

enum Stored {
    Hull(Hull),
    Compound(Compound),
    Surface(Surface),
}

pub(crate) struct Compound {
    pub(crate) parts: Vec<(Shape, Frame)>,
    pub(crate) tree: Bvh,
    mass: Mass,
    extent: (i64, i64),
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Convex(Convex<'a>),
    Compound(&'a Compound),
    Surface(&'a Surface),
}

type Refusal = (usize, ShapeError);

/// A match's set-up never changes, so this never goes stale.
#[derive(Default)]
struct Built(OnceLock<(Arc<Geometry>, Option<Refusal>)>);

impl Cache for Built {
    const ID: &'static str = "sim.physics.geometry";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

fn built(view: &View<'_>) -> (Arc<Geometry>, Option<Refusal>) {
    let build = || match Geometry::build(view.setup()) {
        Ok(geometry) => (Arc::new(geometry), None),
        Err(refusal) => (Arc::default(), Some(refusal)),
    };
    view.cache::<Built>().0.get_or_init(build).clone()
}

pub(crate) fn install(game: &mut Builder) {
    game.setup_part::<LevelShape>();
    game.setup_part::<LevelPoint>();
    game.setup_part::<LevelTriangle>();
    game.setup_part::<LevelHeight>();
    game.setup_part::<CompoundPart>();
    game.cache::<Built>();
    game.start_system("sim.physics.level", |tick| {
        if let (_, Some((row, error))) = built(tick) {
            tick.refuse_setup_row::<LevelShape>(row, error.0);
        }
    });
    game.check_on_load(|view| built(view).1.map_or(Ok(()), |refusal| Err(describe(refusal).0)));
}

fn describe((row, error): Refusal) -> ShapeError {
    ShapeError(format!("{}[{row}]: {error}", LevelShape::ID))
}

fn take<'a, T: Record>(rows: &mut &'a [T], count: u32) -> Result<&'a [T], ShapeError> {
    let left = rows.len();
    let lack = || ShapeError(format!("it needs {count} rows of `{}`, but {left} are left", T::ID));
    rows.split_off(..count as usize).ok_or_else(lack)
}

impl Geometry {
    /// The geometry of a match. Any system may ask for it.
    pub fn of(view: &View<'_>) -> Arc<Self> {
        built(view).0
    }

    /// The geometry of a set-up, outside a match.
    pub fn new(setup: &Setup) -> Result<Self, ShapeError> {
        Self::build(setup).map_err(describe)
    }

    fn build(setup: &Setup) -> Result<Self, Refusal> {
        let mut geometry = Self::default();
        let (mut points, mut triangles) =
            (setup.part::<LevelPoint>(), setup.part::<LevelTriangle>());
        let (mut heights, mut parts) = (setup.part::<LevelHeight>(), setup.part::<CompoundPart>());
        for (number, row) in setup.part::<LevelShape>().iter().enumerate() {
            let mut build = || {
                let points = cast_slice(take(&mut points, row.points)?);
                let triangles = cast_slice(take(&mut triangles, row.triangles)?);
                let heights = cast_slice(take(&mut heights, row.heights)?);
                let parts = take(&mut parts, row.parts)?;
                limit("triangles of a mesh", triangles.len(), MAX_MESH_TRIANGLES)?;
                limit("heights of a height field", heights.len(), MAX_HEIGHTS)?;
                match row.kind {
                    ShapeKind::HULL => Hull::new(points).map(Stored::Hull),
                    ShapeKind::COMPOUND => geometry.compound(parts).map(Stored::Compound),
                    ShapeKind::MESH => Surface::mesh(points, triangles).map(Stored::Surface),
                    ShapeKind::HEIGHT_FIELD => {
                        Surface::field(heights, row.columns, row.cell).map(Stored::Surface)
                    }
                    _ => Err(ShapeError("a level holds no spheres, capsules or boxes".into())),
                }
            };
            let stored = build().map_err(|error| (number, error))?;
            geometry.stored.push(stored);
            geometry.rows.push(*row);
        }
        match points.len() + triangles.len() + heights.len() + parts.len() {
            0 => Ok(geometry),
            spare => {
                let cause = format!("{spare} points, triangles, heights or parts are no shape's");
                Err((geometry.rows.len().saturating_sub(1), ShapeError(cause)))
            }
        }
    }

    fn compound(&self, parts: &[CompoundPart]) -> Result<Compound, ShapeError> {
        check_compound(parts, &self.rows)?;
        let frame = |at: Placement| Frame::new(at.position.into(), at.rotation.normalized());
        let parts: Vec<_> = parts.iter().map(|part| (part.shape, frame(part.placement))).collect();
        let (mut boxes, mut masses, mut extent) = (Vec::new(), Vec::new(), (i64::MAX, 0));
        for (shape, frame) in &parts {
            let convex = self.convex(shape);
            boxes.push(convex.bounds(frame));
            masses.push(Mass::of(&convex).placed(frame));
            let (inner, outer) = convex.extent();
            extent = (extent.0.min(inner), extent.1.max(frame.origin.length() + outer));
        }
        Ok(Compound { parts, tree: Bvh::new(&boxes), mass: Mass::sum(&masses), extent })
    }

    /// Refuses a shape whose size is out of range, or that the level lacks.
    pub fn check(&self, shape: &Shape) -> Result<(), ShapeError> {
        check_shape(shape, &self.rows)
    }

    /// The level's shapes, in the order in which they were added.
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = Shape> {
        self.rows.iter().enumerate().map(|(index, row)| Shape::stored(row.kind, index as u32))
    }

    /// The level's shape of this name, such as a scenario's `[[model]]`.
    pub fn named(&self, name: &str) -> Option<Shape> {
        find_named(&self.rows, name)
    }

    /// A shape that is not convex gives a point.
    #[inline]
    pub(crate) fn convex(&self, shape: &Shape) -> Convex<'_> {
        let (half, radius) = (V::from(shape.half_size), shape.radius.raw());
        match (shape.kind, self.stored.get(shape.index as usize)) {
            (ShapeKind::SPHERE, _) => Convex::Round(Round { half: 0, radius }),
            (ShapeKind::CAPSULE, _) => Convex::Round(Round { half: half.z, radius }),
            (ShapeKind::BOX, _) => Convex::Flat(Polytope::Cuboid(half)),
            (ShapeKind::HULL, Some(Stored::Hull(hull))) => Convex::Flat(Polytope::Hull(hull)),
            _ => Convex::Round(Round { half: 0, radius: 0 }),
        }
    }

    #[inline]
    pub(crate) fn form(&self, shape: &Shape) -> Form<'_> {
        match self.stored.get(shape.index as usize) {
            Some(Stored::Compound(parts)) if shape.kind == ShapeKind::COMPOUND => {
                Form::Compound(parts)
            }
            Some(Stored::Surface(surface)) if shape.is_static_only() => Form::Surface(surface),
            _ => Form::Convex(self.convex(shape)),
        }
    }

    /// Its volume, centre of mass and inertia. Where a compound's parts overlap, each counts.
    pub fn mass(&self, shape: &Shape) -> MassProperties {
        match self.form(shape) {
            Form::Convex(convex) => Mass::of(&convex).into(),
            Form::Compound(compound) => compound.mass.into(),
            Form::Surface(_) => MassProperties::default(),
        }
    }

    /// The centre of mass of each convex part.
    pub(crate) fn middles(&self, shape: &Shape) -> impl Iterator<Item = V> {
        let middle = |shape: &Shape| Mass::of(&self.convex(shape)).center;
        let (whole, parts) = match self.form(shape) {
            Form::Compound(compound) => (None, &compound.parts[..]),
            _ => (Some(middle(shape)), &[][..]),
        };
        parts.iter().map(move |(part, frame)| frame.apply(middle(part))).chain(whole)
    }

    /// A box around it, which is the smallest one for a convex shape.
    pub fn bounds(&self, shape: &Shape, at: &Placement) -> Box3 {
        self.form(shape).bounds(&Frame::new(V::ZERO, at.rotation)).moved(at.position.into()).into()
    }

    /// How far it reaches from its origin in a unit direction.
    pub(crate) fn reach(&self, shape: &Shape, rotation: Quaternion, direction: V) -> i64 {
        let basis = Basis([Basis::from(rotation).unapply(direction); 3]);
        let along = Frame { basis, origin: V::ZERO };
        match self.form(shape) {
            Form::Compound(Compound { parts, .. }) => {
                let reach = |(part, inner): &(Shape, Frame)| {
                    self.convex(part).bounds(&along.place(inner)).high.x
                };
                parts.iter().map(reach).max().unwrap_or(0)
            }
            form => form.bounds(&along).high.x,
        }
    }

    /// How thin and how large it is.
    pub fn extent(&self, shape: &Shape) -> Extent {
        let (inner, outer) = match self.form(shape) {
            Form::Convex(convex) => convex.extent(),
            Form::Compound(compound) => compound.extent,
            Form::Surface(Surface { tree, .. }) => {
                (0, tree.bounds.low.abs().zip(tree.bounds.high.abs(), i64::max).length())
            }
        };
        Extent { inner: Fixed::from_raw(inner), outer: Fixed::from_raw(outer) }
    }
}

impl Form<'_> {
    #[inline]
    pub(crate) fn bounds(&self, frame: &Frame) -> Bounds {
        match self {
            Self::Convex(convex) => convex.bounds(frame),
            Self::Compound(Compound { tree, .. }) | Self::Surface(Surface { tree, .. }) => {
                tree.bounds.placed(frame)
            }
        }
    }
}
