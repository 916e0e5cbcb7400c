//! What the tests build their worlds from.

use samestep_core::math::{Box3, Fixed, Quaternion, Random, Transform, Vector};
use samestep_core::{Builder, Entity, Player, Setup, Simulation, Tick, fx};
use samestep_physics::{Collider, CompoundPart, Geometry, Level, Placement, Shape};

macro_rules! v {
    ($x:literal, $y:literal, $z:literal) => {
        samestep_core::math::Vector::new(
            stringify!($x).parse().unwrap(),
            stringify!($y).parse().unwrap(),
            stringify!($z).parse().unwrap(),
        )
    };
}
pub(crate) use v;

pub(crate) type Mesh = (Vec<Vector>, Vec<[u32; 3]>);

/// The size of a seeded test, which the environment can raise.
pub(crate) fn cases(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |text| text.parse().unwrap())
}

#[track_caller]
pub(crate) fn assert_near(value: Fixed, expected: Fixed, tolerance: Fixed) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(point: Vector, expected: Vector, tolerance: Fixed) {
    assert!(point.is_within(expected, tolerance), "{point:?} is not {expected:?}");
}

pub(crate) fn point(random: &mut Random, reach: Fixed) -> Vector {
    random.point_in_box3(Box3::around(Vector::ZERO, Vector::ONE * reach))
}

/// One in four is a number of quarter turns, which makes edges and faces parallel.
pub(crate) fn rotation(random: &mut Random) -> Quaternion {
    if random.below(4) == 0 {
        let [pitch, yaw] = [(); 2].map(|()| Fixed::HALF_PI * random.range(0, 3));
        return Quaternion::from_pitch_yaw_roll(pitch, yaw, fx!(0));
    }
    Quaternion::from_axis_angle(random.direction(), random.fixed_range(fx!(0), Fixed::TWO_PI))
}

pub(crate) fn placement(random: &mut Random, reach: Fixed) -> Placement {
    Placement::new(point(random, reach), rotation(random))
}

/// Square cells around the origin, split as a height field's are.
pub(crate) fn grid(cells: u32, side: Fixed, mut height: impl FnMut(Fixed, Fixed) -> Fixed) -> Mesh {
    let (row, along) = (cells + 1, |n: u32| side * (2 * n as i32 - cells as i32) / 2);
    let points = (0..row * row).map(|n| (along(n % row), along(n / row)));
    let lows = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    (
        points.map(|(x, y)| Vector::new(x, y, height(x, y))).collect(),
        lows.flat_map(|n| [[n, n + 1, n + row + 1], [n, n + row + 1, n + row]]).collect(),
    )
}

/// Adds a box's twelve triangles.
pub(crate) fn add_block(mesh: &mut Mesh, sides: Vector, at: Placement) {
    let first = mesh.0.len() as u32;
    for corner in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| if corner & bit == 0 { fx!(-0.5) } else { fx!(0.5) });
        mesh.0.push(at.position + at.rotation.rotate(sides.scaled(Vector::new(x, y, z))));
    }
    for face in [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]]
    {
        let [a, b, c, d] = face.map(|corner| first + corner);
        mesh.1.extend([[a, b, c], [a, c, d]]);
    }
}

pub(crate) fn setup(level: &Level) -> Setup {
    let mut setup = Setup::new(7, 1);
    level.store(&mut setup);
    setup
}

pub(crate) fn geometry(level: &Level) -> Geometry {
    Geometry::new(&setup(level)).unwrap()
}

/// What a shape was made from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Plain,
    Points(Vec<Vector>),
    Parts(Vec<(Shape, Source, Placement)>),
    Triangles(Mesh),
}

/// A shape about two metres across. Kinds 0 to 3 are convex, 4 is a compound, 5 a mesh and 6 a
/// height field.
pub(crate) fn any_shape(random: &mut Random, kind: u32, level: &mut Level) -> (Shape, Source) {
    let mut size = || random.fixed_range(fx!(0.1), fx!(1));
    let (a, b, c) = (size(), size(), size());
    match kind {
        0 => (Shape::sphere(a), Source::Plain),
        1 => (Shape::capsule(a / 2, a + b * 2), Source::Plain),
        2 => (Shape::cuboid(Vector::new(a, b, c) * 2), Source::Plain),
        3 => {
            let points: Vec<_> = (0..random.range(6, 24)).map(|_| point(random, fx!(1))).collect();
            (level.add_hull(&points).unwrap(), Source::Points(points))
        }
        4 => {
            let part = |kind| {
                let (shape, source) = any_shape(random, kind, level);
                (shape, source, placement(random, fx!(0.7)))
            };
            let parts: Vec<_> = (0..4).map(part).collect();
            let rows: Vec<_> = parts
                .iter()
                .map(|&(shape, _, placement)| CompoundPart { shape, placement })
                .collect();
            (level.add_compound(&rows).unwrap(), Source::Parts(parts))
        }
        _ => {
            let mut mesh = grid(5, fx!(0.5), |_, _| random.fixed_range(-a, a) / 2);
            if kind == 5 {
                return (level.add_mesh(&mesh.0, &mesh.1).unwrap(), Source::Triangles(mesh));
            }
            mesh.0.iter_mut().for_each(|point| *point += v!(1.25, 1.25, 0));
            let heights: Vec<_> = mesh.0.iter().map(|point| point.z).collect();
            let field = level.add_height_field(&heights, 6, v!(0.5, 0.5, 0).xy());
            (field.unwrap(), Source::Triangles(mesh))
        }
    }
}

pub(crate) fn put(tick: &mut Tick<'_>, collider: Collider, at: Placement) -> Entity {
    let entity = tick.spawn(Player(1));
    tick.add(entity, Transform { rotation: at.rotation, ..Transform::at(at.position) });
    tick.add(entity, collider);
    entity
}

/// A match with physics at 60 Hz, and whatever `add` adds.
pub(crate) fn play(level: &Level, add: impl FnOnce(&mut Builder)) -> Simulation {
    let mut game = Builder::new();
    samestep_physics::install(&mut game);
    game.set("sim.tick_rate", "60");
    add(&mut game);
    Simulation::new(&game.freeze().unwrap(), setup(level)).unwrap()
}
