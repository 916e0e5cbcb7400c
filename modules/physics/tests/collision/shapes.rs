//! Making shapes, and refusing those that cannot work.

use samestep_core::math::{Fixed, Quaternion, Random, Vector, Vector2};
use samestep_core::{Builder, Simulation, fx};
use samestep_physics::*;

use crate::scenes::*;

fn edge_count(geometry: &Geometry, shape: &Shape) -> usize {
    let mut count = 0;
    geometry.edges(shape, &mut |_, _| count += 1);
    count
}

#[test]
fn a_hull_drops_inner_points_and_joins_flat_triangles_at_any_size() {
    let mut random = Random::new(1, 0);
    for side in [fx!(0.01), fx!(1), fx!(1000)].into_iter().cycle().take(60) {
        let (turn, mut level) = (rotation(&mut random), Level::default());
        let lattice =
            (0..125).map(|n| Vector::X * (n % 5) + Vector::Y * (n / 5 % 5) + Vector::Z * (n / 25));
        // As if they had been floats.
        let noisy = |at: Vector| turn.rotate(at * side / 4) + point(&mut random, side / 10_000_000);
        let hull = level.add_hull(&lattice.map(noisy).collect::<Vec<_>>()).unwrap();
        let (geometry, tolerance) = (geometry(&level), side / 1000);
        assert!(
            (12..=20).contains(&edge_count(&geometry, &hull)),
            "{}",
            edge_count(&geometry, &hull)
        );
        assert_at(geometry.mass(&hull).center, turn.rotate(Vector::ONE * side / 2), tolerance);
        assert_near(geometry.extent(&hull).inner, side / 2, tolerance);
        let cube = Placement::new(turn.rotate(v!(0.5, 0.5, 1.5) * side), turn);
        let mut found = Vec::new();
        geometry.collide(
            &hull,
            &Placement::default(),
            &Shape::cuboid(Vector::ONE * side),
            &cube,
            tolerance,
            &mut found,
        );
        assert_eq!(found[0].count, 4);
    }
}

#[test]
fn a_hull_of_a_large_cloud_keeps_the_corners_that_matter() {
    let (mut random, mut level) = (Random::new(2, 0), Level::default());
    let ball =
        level.add_hull(&(0..20_000).map(|_| random.direction()).collect::<Vec<_>>()).unwrap();
    assert_eq!(setup(&level).part::<LevelPoint>().len(), MAX_HULL_CORNERS);
    let geometry = geometry(&level);
    for _ in 0..200 {
        let from = random.direction() * 2;
        let hit = geometry.cast_ray(from, -from, &ball, &Placement::default()).unwrap();
        assert_near(hit.point.length(), fx!(0.97), fx!(0.031));
    }
}

#[test]
fn no_ray_passes_between_triangles() {
    let (mut random, mut level) = (Random::new(3, 0), Level::default());
    let (points, triangles) = grid(10, fx!(0.37), |_, _| random.fixed_range(fx!(0), fx!(0.05)));
    let mesh = level.add_mesh(&points, &triangles).unwrap();
    let geometry = geometry(&level);
    for _ in 0..10_000 {
        let corner = (random.range(1, 8) * 11 + random.range(1, 8)) as usize;
        let other = corner + [0, 1, 11, 12][random.below(4) as usize];
        let target = points[corner].lerp(points[other], random.fraction());
        let away = (point(&mut random, fx!(1)).xy().with_z(fx!(1)))
            * [1, -30, 9_000][random.below(3) as usize];
        let hit = geometry.cast_ray(target + away, -away * 2, &mesh, &Placement::default());
        assert_at(hit.unwrap().point, target, fx!(0.0001));
    }
}

#[test]
fn a_small_ball_meets_the_largest_shapes_exactly() {
    let mut level = Level::default();
    let (points, triangles) = grid(1, fx!(32000), |_, _| fx!(0));
    let plain = level.add_mesh(&points, &triangles).unwrap();
    let (geometry, ball) = (geometry(&level), Shape::sphere(fx!(0.005)));
    let turn = Quaternion::from_axis_angle(v!(1, 2, 3), fx!(0.3));
    for (shape, top) in [(plain, fx!(0)), (Shape::cuboid(v!(4000, 4000, 4000)), fx!(2000))] {
        let (at, spot) = (Placement::new(Vector::ZERO, turn), v!(1500, -1900, 0) + Vector::Z * top);
        let (start, down) =
            (turn.rotate(spot + Vector::Z * 5000), turn.rotate(Vector::Z * -10_000));
        let hit = geometry.cast(&ball, &Placement::at(start), down, &shape, &at).unwrap();
        assert_at(hit.point, turn.rotate(spot), fx!(0.0001));
        assert_at(hit.normal, turn.rotate(Vector::Z), fx!(0.00001));
    }
}

#[test]
fn things_fall_through_a_hole_in_a_height_field() {
    let (mut level, mut heights) = (Level::default(), [fx!(1); 25]);
    heights[12] = HOLE;
    let field = level.add_height_field(&heights, 5, Vector2::ONE).unwrap();
    let geometry = geometry(&level);
    let drop = |from| {
        geometry.cast(
            &Shape::sphere(fx!(0.3)),
            &Placement::at(from),
            v!(0, 0, -9),
            &field,
            &Placement::default(),
        )
    };
    assert_eq!(drop(v!(2, 2, 5)), None);
    assert_at(drop(v!(3.6, 0.3, 5)).unwrap().point, v!(3.6, 0.3, 1), fx!(0.0001));
}

#[test]
fn bad_shapes_are_refused_with_their_cause() {
    let (mut level, plain) = (Level::default(), Geometry::default());
    let square = [Vector::ZERO, Vector::X, Vector::Y, v!(1, 1, 0)];
    let mesh = level.add_mesh(&square, &[[0, 1, 2], [1, 1, 2]]).unwrap();
    let (before, part) =
        (level.clone(), |shape| CompoundPart::new(shape, Vector::ZERO, Quaternion::IDENTITY));
    let refusals = [
        (level.add_hull(&square).err(), "one plane"),
        (level.add_hull(&[]).err(), "one plane"),
        (
            level.add_hull(&[Vector::ZERO, Vector::X, Vector::Y, v!(0, 0, 0.0003)]).err(),
            "thickness",
        ),
        (level.add_hull(&[Vector::ZERO, Vector::X * Fixed::MIN]).err(), "point 1"),
        (level.add_mesh(&square, &[[0, 1, 4]]).err(), "triangle 0 has point 4"),
        (level.add_mesh(&square, &[[0, 1, 1]]).err(), "area"),
        (level.add_mesh(&[v!(0, 20000, 0)], &[]).err(), "point 0 is 20000 m"),
        (level.add_height_field(&[fx!(0); 5], 2, Vector2::ONE).err(), "whole grid"),
        (level.add_height_field(&[fx!(0); 4], 0, Vector2::ONE).err(), "whole grid"),
        (level.add_height_field(&[fx!(0); 4], 2, Vector2::X).err(), "cells"),
        (level.add_height_field(&[HOLE; 4], 2, Vector2::ONE).err(), "holes"),
        (level.add_compound(&[]).err(), "needs a part"),
        (level.add_compound(&[part(mesh)]).err(), "part 0"),
        (level.add_compound(&[part(Shape::default()); 257]).err(), "limit of 256"),
        (plain.check(&Shape::sphere(fx!(0))).err(), "radius is 0 m"),
        (plain.check(&Shape::capsule(fx!(1), fx!(1))).err(), "height is 1 m"),
        (plain.check(&Shape::cuboid(v!(1, -1, 1))).err(), "side"),
        (plain.check(&mesh).err(), "no shape 0"),
    ];
    for (error, cause) in refusals {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(cause)),
            "{cause}: {error:?}"
        );
    }
    assert_eq!(level, before);
}

#[test]
fn a_match_refuses_a_level_whose_rows_do_not_fit() {
    let mut level = Level::default();
    level.add_mesh(&[Vector::ZERO, Vector::X, Vector::Y], &[[0, 1, 2]]).unwrap();
    let mut game = Builder::new();
    install(&mut game);
    let game = game.freeze().unwrap();
    for (triangles, cause) in
        [(&[[0, 1, 9]][..], "point 9"), (&[], "0 are left"), (&[[0, 1, 2]; 2], "no shape's")]
    {
        let mut setup = setup(&level);
        setup.set_part(
            &triangles.iter().map(|&corners| LevelTriangle { corners }).collect::<Vec<_>>(),
        );
        let error = Simulation::new(&game, setup).err().unwrap().to_string();
        assert!(error.contains("sim.physics.level_shape") && error.contains(cause), "{error}");
    }
}
