//! Queries in a match.

use std::sync::Arc;

use samestep_core::math::{Fixed, Random, Transform, Vector};
use samestep_core::{Bool, Entity, Player, System, View, fx, record};
use samestep_physics::*;

use crate::scenes::*;

record! {
    struct Sight = "test.sight" { hit: Hit }
}

fn entities(hits: &[Hit]) -> Vec<u32> {
    hits.iter().map(|hit| hit.entity.index()).collect()
}

#[test]
fn hits_are_filtered_and_come_in_order() {
    let match_ = play(&Level::default(), |game| {
        game.start_system("test.start", |tick| {
            let (cube, along) = (Shape::cuboid(Vector::ONE), |x| Placement::at(Vector::X * x));
            put(tick, Collider::new(cube), along(9));
            put(tick, Collider { layers: 2, ..Collider::new(cube) }, along(6));
            put(tick, Collider::new(cube), along(6));
            put(tick, Collider::sensor(cube), along(3));
        });
    });
    let (view, mut hits) = (match_.view(), Vec::new());
    let ray = Ray::new(Vector::ZERO, Vector::X * 7, fx!(20));
    let first = cast_ray(&view, &ray).unwrap();
    assert_eq!((first.point, first.normal, first.distance), (v!(5.5, 0, 0), -Vector::X, fx!(5.5)));
    let filters = [
        (Filter::default(), &[1, 2, 0][..]),
        (Filter::in_layers(1), &[2, 0]),
        (Filter::ignoring(first.entity), &[2, 0]),
        (Filter { finds_sensors: Bool::TRUE, ..Filter::default() }, &[3, 1, 2, 0]),
    ];
    for (filter, expected) in filters {
        cast_ray_all(&view, &Ray { filter, ..ray }, &mut hits);
        assert_eq!(entities(&hits), expected);
        let cast = ShapeCast {
            filter,
            ..ShapeCast::new(Shape::default(), Placement::default(), Vector::X, fx!(20))
        };
        cast_shape_all(&view, &cast, &mut hits).unwrap();
        assert_eq!(entities(&hits), expected);
        assert_eq!(cast_shape(&view, &cast), Ok(Some(hits[0])));
    }
    overlap(
        &view,
        &Overlap::new(Shape::sphere(fx!(1.5)), Placement::at(v!(7.25, 0, 0))),
        &mut hits,
    )
    .unwrap();
    assert_eq!(entities(&hits), [0, 1, 2]);
    assert_eq!(
        (hits[0].point, hits[0].normal, hits[0].depth),
        (v!(8.5, 0, 0), -Vector::X, fx!(0.25))
    );

    assert_eq!(cast_ray(&view, &Ray { distance: fx!(5.4), ..ray }), None);
    assert_eq!(cast_ray(&view, &Ray { direction: Vector::ZERO, ..ray }), None);
    assert_eq!(cast_ray(&view, &Ray { start: v!(9, 0, 0), ..ray }).unwrap().distance, fx!(0));
    assert!(
        overlap(&view, &Overlap::new(Shape::sphere(fx!(-1)), Placement::default()), &mut hits)
            .is_err()
    );
    for far in [Fixed::MIN, Fixed::MAX] {
        let (start, direction) = (Vector::ONE * far, Vector::ONE * -far);
        assert_eq!(cast_ray(&view, &Ray::new(start, direction, Fixed::MAX)), None);
        let cast = ShapeCast::new(Shape::default(), Placement::at(start), direction, Fixed::MAX);
        assert_eq!(cast_shape(&view, &cast), Ok(None));
    }
}

/// Compares a few queries with a search through every collider, and counts what they find.
fn compare(view: &View<'_>, random: &mut Random, probe: Shape) -> usize {
    let (geometry, at, motion) =
        (Geometry::of(view), placement(random, fx!(9)), point(random, fx!(20)));
    let all = |finds: &dyn Fn(&Shape, &Placement) -> bool| {
        let colliders = view.iter::<(&Transform, &Collider)>();
        let found = colliders.filter(|(_, (at, collider))| finds(&collider.shape, &(*at).into()));
        found.map(|(entity, _)| entity).collect::<Vec<_>>()
    };
    let sorted = |hits: &[Hit]| {
        let mut found: Vec<Entity> = hits.iter().map(|hit| hit.entity).collect();
        found.sort_by_key(|entity| entity.index());
        found
    };
    let (mut hits, ray) =
        ([(); 3].map(|()| Vec::new()), Ray::between(at.position, at.position + motion));
    cast_ray_all(view, &ray, &mut hits[0]);
    assert_eq!(
        sorted(&hits[0]),
        all(&|b, at_b| geometry.cast_ray(at.position, motion, b, at_b).is_some())
    );
    assert_eq!(cast_ray(view, &ray).as_ref(), hits[0].first());
    let cast = ShapeCast::new(probe, at, motion, motion.length());
    cast_shape_all(view, &cast, &mut hits[1]).unwrap();
    assert_eq!(
        sorted(&hits[1]),
        all(&|b, at_b| geometry.cast(&probe, &at, motion, b, at_b).is_some())
    );
    assert_eq!(cast_shape(view, &cast).unwrap().as_ref(), hits[1].first());
    overlap(view, &Overlap::new(probe, at), &mut hits[2]).unwrap();
    assert_eq!(
        sorted(&hits[2]),
        all(&|b, at_b| geometry.touch(&probe, &at, b, at_b, fx!(0)).is_some())
    );
    hits.iter().map(Vec::len).sum()
}

#[test]
fn queries_see_each_change_at_once_and_after_a_restore() {
    let (mut level, mut random) = (Level::default(), Random::new(1, 0));
    let shapes: Arc<[Shape]> =
        (0..14).map(|n| any_shape(&mut random, n % 7, &mut level).0).collect();
    let kinds = shapes.clone();
    let mut match_ = play(&level, |game| {
        game.system("test.churn", move |tick| {
            let random = &mut Random::new(tick.tick().into(), 0);
            for _ in 0..12 {
                let all: Vec<_> = tick.iter::<&Collider>().map(|(entity, _)| entity).collect();
                let any =
                    all.get(random.below(all.len() as u32) as usize).copied().unwrap_or_default();
                let collider = Collider::new(kinds[random.below(14) as usize]);
                match random.below(8) {
                    0 => _ = tick.destroy(any),
                    1 => _ = tick.remove::<Collider>(any),
                    2 => _ = tick.add(any, collider),
                    3 => tick
                        .get_mut::<Transform>(any)
                        .into_iter()
                        .for_each(|at| at.position += point(random, fx!(2))),
                    _ => _ = put(tick, collider, placement(random, fx!(10))),
                }
                compare(tick, random, collider.shape);
            }
        });
    });
    let (mut saved, mut found) = (match_.snapshot().unwrap(), 0);
    for turn in 0..45 {
        match turn % 9 {
            3 => saved = match_.snapshot().unwrap(),
            6 => match_.restore(&saved).unwrap(),
            _ => match_.step().unwrap(),
        }
        found +=
            shapes.iter().map(|&probe| compare(&match_.view(), &mut random, probe)).sum::<usize>();
    }
    assert!(found > 300, "{found}");
}

#[test]
fn parallel_systems_get_the_same_hits_on_any_threads_and_100_km_away() {
    let sights = |threads: usize, origin: Vector| {
        let mut match_ = play(&Level::default(), |game| {
            game.start_system("test.start", move |tick| {
                let random = &mut Random::new(2, 0);
                for kind in (0..3).cycle().take(600) {
                    let shape = any_shape(random, kind, &mut Level::default()).0;
                    let at = Placement::new(origin + point(random, fx!(15)), rotation(random));
                    let entity = put(tick, Collider::new(shape), at);
                    tick.add(entity, Sight::default());
                }
            });
            game.parallel_system::<&mut Transform>("test.drift", |_, at| {
                at.position += at.rotation.rotate(Vector::Y)
            });
            let system = System::new("test.look")
                .after("test.drift")
                .looks_up::<Transform>()
                .looks_up::<Collider>();
            game.parallel_system::<(&Transform, &mut Sight)>(system, |step, (at, sight)| {
                let ray = Ray::new(at.position, at.rotation.rotate(Vector::X), fx!(50));
                sight.hit = cast_ray(step, &Ray { filter: Filter::ignoring(step.entity()), ..ray })
                    .unwrap_or_default();
                sight.hit.point -=
                    if sight.hit.entity.is_null() { Vector::ZERO } else { at.position };
            });
        });
        match_.set_threads(threads);
        match_.set_job_size(Some(64));
        (0..3).for_each(|_| match_.step().unwrap());
        let view = match_.view();
        let (rays, seen): (Vec<_>, Vec<_>) = view
            .iter::<(&Transform, &Sight)>()
            .map(|(entity, (at, sight))| {
                let ray = Ray::new(at.position, at.rotation.rotate(Vector::X), fx!(50));
                (Ray { filter: Filter::ignoring(entity), ..ray }, sight.hit)
            })
            .unzip();
        let mut hits = vec![Hit::default(); rays.len()];
        cast_rays(&view, &rays, &mut hits);
        assert_eq!(entities(&hits), entities(&seen));
        seen
    };
    let alone = sights(1, Vector::ZERO);
    assert!(alone.iter().filter(|hit| !hit.entity.is_null()).count() > 100);
    assert_eq!(sights(4, v!(100000, -100000, 100000)), alone);
}

#[test]
fn a_players_view_finds_only_what_that_player_sees() {
    let match_ = play(&Level::default(), |game| {
        game.visibility("test.fog", |_, _, sightings, is_seen| {
            sightings
                .iter()
                .zip(is_seen)
                .for_each(|(it, is_seen)| *is_seen = it.position.x > fx!(4));
        });
        game.start_system("test.start", |tick| {
            for x in [3, 6] {
                let entity = put(tick, Collider::default(), Placement::at(Vector::X * x));
                tick.set_owner(entity, Player::NOBODY);
            }
        });
    });
    let distance = |view: View<'_>| {
        cast_ray(&view, &Ray::new(Vector::ZERO, Vector::X, fx!(9))).unwrap().distance
    };
    for _ in 0..2 {
        assert_eq!(
            [distance(match_.view()), distance(match_.seen_by(Player(1)))],
            [fx!(2.5), fx!(5.5)]
        );
    }
}
