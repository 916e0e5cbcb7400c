//! Contact points: where they are, which stay the same, and which must not exist.

use samestep_core::fx;
use samestep_core::math::{Fixed, Quaternion, Random, Vector};
use samestep_physics::{Geometry, Level, Manifold, Placement, Shape};

use crate::scenes::*;

const CLOSE: Fixed = fx!(0.00001);

fn collide(
    geometry: &Geometry,
    a: (Shape, Placement),
    b: (Shape, Placement),
    margin: Fixed,
) -> Vec<Manifold> {
    let mut found = Vec::new();
    geometry.collide(&a.0, &a.1, &b.0, &b.1, margin, &mut found);
    found
}

fn ids(manifold: &Manifold) -> Vec<u32> {
    let mut ids: Vec<_> = manifold.points().iter().map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

fn yaw(angle: Fixed) -> Quaternion {
    Quaternion::from_axis_angle(Vector::Z, angle)
}

fn lying() -> Quaternion {
    Quaternion::from_axis_angle(Vector::Y, Fixed::HALF_PI)
}

#[test]
fn a_box_on_an_equal_box_keeps_its_four_corners_as_it_trembles() {
    let (geometry, cube, mut random) =
        (Geometry::default(), Shape::cuboid(Vector::ONE), Random::new(1, 0));
    let mut known = None;
    for _ in 0..200 {
        let turn = Quaternion::from_axis_angle(random.direction(), fx!(0.0001));
        let above = Placement::new(Vector::Z + point(&mut random, fx!(0.0002)), turn);
        let found = collide(&geometry, (cube, Placement::default()), (cube, above), fx!(0.02));
        assert_eq!((found.len(), found[0].count), (1, 4));
        assert_at(found[0].normal, Vector::Z, CLOSE);
        assert!(found[0].points().iter().all(|point| point.offset.xy().length() > fx!(0.7)));
        assert_eq!(*known.get_or_insert(ids(&found[0])), ids(&found[0]));
    }
}

#[test]
fn a_contact_is_found_only_within_the_margin() {
    let (geometry, floor) =
        (Geometry::default(), (Shape::cuboid(v!(9, 9, 1)), Placement::at(v!(0, 0, -0.5))));
    let at = Placement::new(v!(0, 0, 0.6), lying());
    let shapes =
        [Shape::sphere(fx!(0.5)), Shape::capsule(fx!(0.5), fx!(3)), Shape::cuboid(Vector::ONE)];
    for (shape, count) in shapes.into_iter().zip([1, 2, 4]) {
        assert_eq!(collide(&geometry, (shape, at), floor, fx!(0.09)), []);
        let [found] = collide(&geometry, (shape, at), floor, fx!(0.11))[..] else { panic!() };
        assert_eq!(found.count, count);
        assert_at(found.normal, -Vector::Z, CLOSE);
        for point in found.points() {
            assert_near(point.separation, fx!(0.1), CLOSE);
            assert_near(point.offset.z, fx!(-0.55), CLOSE);
        }
    }
}

#[test]
fn capsules_side_by_side_touch_at_two_points() {
    let log = Shape::capsule(fx!(0.5), fx!(5));
    let found = collide(
        &Geometry::default(),
        (log, Placement::default()),
        (log, Placement::at(v!(1, 0, 1))),
        fx!(0.01),
    );
    let [low, high] = found[0].points() else { panic!("{found:?}") };
    assert_at(low.offset, v!(0.5, 0, -1), CLOSE);
    assert_at(high.offset, v!(0.5, 0, 2), CLOSE);
}

#[test]
fn any_pair_that_just_overlaps_has_points_on_both_and_is_the_same_100_km_away() {
    let (mut level, mut random) = (Level::default(), Random::new(2, 0));
    let shapes: Vec<_> = (0..70).map(|n| any_shape(&mut random, n % 7, &mut level).0).collect();
    let (geometry, speck, mut met) = (geometry(&level), Shape::sphere(fx!(0.001)), 0);
    for seed in 0..6_000 {
        let random = &mut Random::new(seed, 1);
        let [a, b] = [(); 2].map(|()| shapes[random.below(70) as usize]);
        let (mut at_a, at_b) =
            (Placement::new(random.direction() * 8, rotation(random)), placement(random, fx!(0.5)));
        let motion = -at_a.position;
        let Some(impact) = geometry.cast(&a, &at_a, motion, &b, &at_b) else { continue };
        at_a.position += motion * impact.fraction - impact.normal * fx!(0.003);
        let found = collide(&geometry, (a, at_a), (b, at_b), fx!(0.02));
        let depth = geometry.touch(&a, &at_a, &b, &at_b, fx!(0)).unwrap().depth;
        let points = || found.iter().flat_map(Manifold::points);
        let deepest = points().map(|point| -point.separation).max();
        assert!(
            deepest.is_some_and(|it| it > depth - fx!(0.0015) && it < fx!(0.012)),
            "seed {seed}: {depth} {found:?}"
        );
        for point in points() {
            let (at, reach) =
                (Placement::at(at_a.position + point.offset), point.separation.abs() + fx!(0.002));
            assert!(geometry.touch(&speck, &at, &a, &at_a, reach).is_some(), "seed {seed}");
            assert!(geometry.touch(&speck, &at, &b, &at_b, reach).is_some(), "seed {seed}");
            assert_eq!(points().filter(|other| other.id == point.id).count(), 1, "seed {seed}");
        }
        assert!(found.is_sorted_by_key(|manifold| manifold.part));
        let far =
            |at: Placement| Placement::new(at.position + v!(100000, -100000, 100000), at.rotation);
        assert_eq!(collide(&geometry, (a, far(at_a)), (b, far(at_b)), fx!(0.02)), found);
        met += 1;
    }
    assert!(met > 4_000, "{met}");
}

#[test]
fn a_mirrored_pair_has_mirrored_contacts() {
    let (geometry, mut random) = (Geometry::default(), Random::new(3, 0));
    let flip = |vector: Vector| Vector::new(-vector.x, vector.y, vector.z);
    let mirror = |(shape, Placement { position, rotation: q }): (Shape, Placement)| {
        (shape, Placement::new(flip(position), Quaternion::new(q.x, -q.y, -q.z, q.w)))
    };
    let (floor, mut met) = ((Shape::cuboid(v!(20, 20, 1)), Placement::default()), 0);
    for kind in (0..3).cycle().take(600) {
        let shape = any_shape(&mut random, kind, &mut Level::default()).0;
        let at = Placement::new(
            point(&mut random, fx!(0.1)) + Vector::Z,
            Quaternion::from_axis_angle(random.direction(), fx!(1)),
        );
        let points = |found: Vec<Manifold>, turn: &dyn Fn(Vector) -> Vector| {
            let points =
                found.iter().flat_map(Manifold::points).map(|it| (it.separation, turn(it.offset)));
            let mut points: Vec<_> = points.map(|(gap, at)| (gap, at.x, at.y, at.z)).collect();
            points.sort_unstable();
            points
        };
        let ours = points(collide(&geometry, floor, (shape, at), fx!(0.1)), &|same| same);
        assert_eq!(ours, points(collide(&geometry, floor, mirror((shape, at)), fx!(0.1)), &flip));
        met += ours.len();
    }
    assert!(met > 300);
}

/// A flat floor as a mesh of separate triangles that face either way, and as a height field.
fn floors(level: &mut Level) -> [(Shape, Placement); 2] {
    let (points, triangles) = grid(12, fx!(0.5), |_, _| fx!(0));
    let loose: Vec<_> = triangles.iter().flatten().map(|&n| points[n as usize]).collect();
    let triangles: Vec<_> =
        (0..288).map(|n| [3 * n, 3 * n + 1 + n % 2, 3 * n + 2 - n % 2]).collect();
    let field = level.add_height_field(&[fx!(0); 169], 13, v!(0.5, 0.5, 0).xy()).unwrap();
    [
        (level.add_mesh(&loose, &triangles).unwrap(), Placement::default()),
        (field, Placement::at(v!(-3, -3, 0))),
    ]
}

#[test]
fn the_inner_edges_of_a_floor_make_no_contacts() {
    let (mut level, mut random) = (Level::default(), Random::new(4, 0));
    let floors = floors(&mut level);
    let shapes: Vec<_> = (0..20).map(|n| any_shape(&mut random, n % 4, &mut level).0).collect();
    let geometry = geometry(&level);
    for seed in 0..3_000 {
        let random = &mut Random::new(seed, 2);
        let (shape, mut at) = (shapes[random.below(20) as usize], placement(random, fx!(1)));
        let gap = random.fixed_range(fx!(-0.02), fx!(0.02));
        at.position.z -= geometry.bounds(&shape, &at).low.z - gap;
        let found = collide(&geometry, floors[seed as usize % 2], (shape, at), fx!(0.05));
        assert_eq!(found.len(), 1, "seed {seed}: {found:?}");
        assert_at(found[0].normal, Vector::Z, fx!(0.0005));
        let deepest = found[0].points().iter().map(|point| point.separation).min().unwrap();
        assert!((deepest - gap).abs() < fx!(0.002), "seed {seed}: {deepest} for {gap}");
    }
}

#[test]
fn a_crate_on_many_triangles_rests_on_its_corners() {
    let mut level = Level::default();
    let (floors, mut random) = (floors(&mut level), Random::new(5, 0));
    let geometry = geometry(&level);
    for floor in floors.into_iter().cycle().take(100) {
        let at = Placement::new(
            point(&mut random, fx!(1)).xy().with_z(fx!(0.5)),
            yaw(random.fraction() * 6),
        );
        let found = collide(&geometry, (Shape::cuboid(v!(2, 1.5, 1)), at), floor, fx!(0.02));
        assert_eq!((found.len(), found[0].count), (1, 4));
        for point in found[0].points() {
            assert_near(point.offset.xy().length(), fx!(1.25), fx!(0.1));
        }
    }
}

#[test]
fn the_outer_edges_of_a_mesh_do_make_contacts() {
    let (mut level, mut block) = (Level::default(), Mesh::default());
    add_block(&mut block, v!(4, 4, 2), Placement::at(v!(-2, 0, -1)));
    let block = (level.add_mesh(&block.0, &block.1).unwrap(), Placement::default());
    let (geometry, slant) = (geometry(&level), v!(1, 0, 1).normalized());
    let plank = Quaternion::from_axis_angle(Vector::Y, Fixed::PI / 4);
    for (shape, count) in [(Shape::sphere(fx!(0.5)), 1), (Shape::cuboid(v!(1.5, 1, 1)), 2)] {
        let found = collide(&geometry, block, (shape, Placement::new(slant / 2, plank)), fx!(0.01));
        assert_eq!((found.len(), found[0].count), (1, count), "{found:?}");
        assert_at(found[0].normal, slant, CLOSE);
    }
}
