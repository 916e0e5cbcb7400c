//! What a move order does.

use samestep_core::math::{Fixed, Random, Transform, Vector, Vector2};
use samestep_core::{Builder, Player, Subject, fx};
use samestep_rts::{Arrived, Map, Mover, Obstacle, Order, destination, give_order};

use crate::{Match, SCOUT, TANK, army, draw, gap, point};

/// Scattered blocks, with nooks and one-cell passages between them.
pub(crate) fn rubble(seed: u64) -> Map {
    let mut random = Random::new(seed, 0);
    let blocks: Vec<_> = (0..90).map(|_| [64, 64, 6, 6].map(|top| random.range(1, top))).collect();
    let covers = |x, y, &[left, top, width, height]: &[i32; 4]| {
        (left..left + width).contains(&x) && (top..top + height).contains(&y)
    };
    draw(90, 70, |x, y| blocks.iter().any(|block| covers(x - 10, y, block)))
}

#[test]
fn a_lone_unit_stops_within_five_centimetres() {
    let goal = Vector2::new(fx!(85.3), fx!(12.7));
    for seed in 0..48 {
        let tick_rate = ["10", "20", "37", "60"][seed % 4];
        let (radius, speed) = [("0.4", "4.5"), ("0.5", "2"), ("0.2", "30")][seed % 3];
        let mut game =
            Match::with(Some(&rubble(seed as u64)), &[army(1, SCOUT, 1, point(3, 60))], |game| {
                game.set("sim.tick_rate", tick_rate);
                game.set("units.scout.radius", radius);
                game.set("units.scout.speed", speed);
            })
            .unwrap();
        game.order(1, goal);
        game.play_until(
            5 + 160 / speed.parse::<Fixed>().unwrap().floor_to_int() as u32,
            Match::is_at_rest,
        );
        let at = game.position(game.units(1)[0]);
        assert!(at.is_within(goal, fx!(0.05)), "seed {seed}: it stopped at {at:?}");
    }
}

#[test]
fn groups_cross_rubble_and_come_to_rest() {
    for seed in 0..12 {
        let count = [8, 40, 150][seed as usize % 3];
        let mut game = Match::new(Some(&rubble(seed)), &[army(1, SCOUT, count, point(3, 60))]);
        game.order(1, point(86, 12));
        game.play_until(100, Match::is_at_rest);
        assert_eq!(game.percent_within(1, point(86, 12), 20), 100, "seed {seed}");
    }
}

#[test]
fn a_path_is_straight_and_the_unit_faces_along_it() {
    let mut game = Match::new(Some(&gap(3)), &[army(1, SCOUT, 1, point(40, 10))]);
    let unit = game.units(1)[0];
    game.order(1, point(4, 25));
    let mut walked = Fixed::ZERO;
    game.play_until(12, |game| {
        walked += game.bodies()[0].1.velocity.length() / fx!(20);
        game.is_at_rest()
    });
    assert!((walked - fx!(39)).abs() < fx!(0.05), "{walked}");
    let rotation = game.simulation.view().get::<Transform>(unit).unwrap().rotation;
    assert!(rotation.rotate(Vector::X).xy().is_within(point(-12, 5) / fx!(13), fx!(0.01)));
}

#[test]
fn a_group_keeps_its_shape_and_each_unit_reports_once() {
    let mut game = Match::new(None, &[army(1, SCOUT, 9, point(0, 0))]);
    let (before, mut arrived) = (game.bodies(), Vec::new());
    game.order(1, point(-30, 0));
    game.play_until(15, |game| {
        arrived.extend(game.simulation.view().events::<Arrived>());
        game.is_at_rest()
    });
    for ((from, _), (to, _)) in before.into_iter().zip(game.bodies()) {
        assert!(to.is_within(from + point(-30, 0), fx!(0.2)), "{from:?} went to {to:?}");
    }
    assert_eq!(arrived.len(), 9);
    for unit in game.units(1) {
        assert!(arrived.contains(&(Subject::Entity(unit), Arrived { goal: point(-30, 0) })));
    }
}

#[test]
fn a_unit_takes_only_gaps_that_it_fits() {
    let map = draw(60, 60, |x, y| x == 30 && !(9..11).contains(&y) && !(50..53).contains(&y));
    for (unit, count, detours) in [(SCOUT, 1, false), (TANK, 1, true), (TANK, 25, true)] {
        let mut game = Match::new(Some(&map), &[army(1, unit, count, point(15, 10))]);
        let mut went_south = false;
        game.order(1, point(45, 10));
        game.play_until(120, |game| {
            went_south |= game.bodies()[0].0.y > fx!(45);
            game.is_at_rest()
        });
        assert_eq!((went_south, game.percent_within(1, point(45, 10), 13)), (detours, 100));
    }
}

#[test]
fn an_unreachable_goal_leads_to_the_nearest_reachable_point() {
    let far = Vector2::new(Fixed::MIN, fx!(10));
    for (target, nearest) in
        [(point(80, 10), fx!(47.5)), (point(50, 10), fx!(47.5)), (far, fx!(0.5))]
    {
        let mut game = Match::new(Some(&gap(0)), &[army(1, SCOUT, 1, point(20, 30))]);
        game.order(1, target);
        game.play_until(15, Match::is_at_rest);
        assert!(game.bodies()[0].0.is_within(Vector2::new(nearest, fx!(10.5)), fx!(0.05)));
    }
}

/// Has `obstacle` stand from tick `from` until tick `until`.
pub(crate) fn build(game: &mut Builder, obstacle: Obstacle, [from, until]: [u32; 2]) {
    game.system("test.build", move |tick| {
        if tick.tick() == from {
            let wall = tick.spawn(Player::NOBODY);
            tick.add(wall, obstacle);
        } else if tick.tick() == until {
            tick.visit::<&Obstacle>(|tick, wall| _ = tick.destroy(wall));
        }
    });
}

#[test]
fn a_wall_built_across_a_route_makes_units_find_another() {
    let is_wall = |x, y| x == 50 && !(8..14).contains(&y) && !(50..56).contains(&y);
    let wall = Obstacle { x: 50, y: 8, width: 1, height: 6 };
    for (count, until, seconds) in [(1, 9999, 40), (60, 9999, 60), (60, 45, 30)] {
        let armies = [army(1, SCOUT, count, point(20, 10))];
        let map = draw(100, 60, is_wall);
        let mut game =
            Match::with(Some(&map), &armies, |game| build(game, wall, [40, until])).unwrap();
        if until > 45 {
            game.map = Some(draw(100, 60, |x, y| is_wall(x, y) || x == 50 && y < 14));
        }
        game.order(1, point(80, 10));
        game.play_until(seconds, Match::is_at_rest);
        assert_eq!(game.percent_within(1, point(80, 10), 10), 100);
    }
}

#[test]
fn units_leave_a_new_building_and_stop_at_one_that_cuts_them_off() {
    let building = Obstacle { x: 14, y: -5, width: 8, height: i32::MAX };
    let armies = [army(1, SCOUT, 40, point(12, 30))];
    let mut game =
        Match::with(Some(&gap(3)), &armies, |game| build(game, building, [2, 0])).unwrap();
    game.order(1, point(80, 30));
    (0..3).for_each(|_| game.simulation.step().unwrap());
    game.map = Some(draw(100, 60, |x, _| (14..22).contains(&x)));
    game.play_until(30, Match::is_at_rest);
    assert_eq!(game.percent_within(1, point(13, 30), 10), 100);
}

#[test]
fn more_groups_than_flow_fields_all_arrive() {
    let goal = |group: usize| point(60 + 10 * (group as i32 % 4), 6 + 12 * (group as i32 / 4));
    let mut game = Match::with(Some(&gap(12)), &[army(1, SCOUT, 600, point(20, 30))], |game| {
        game.start_system(
            samestep_core::System::new("test.send").after("rts.units.start"),
            move |tick| {
                let units: Vec<_> = tick.iter::<&Mover>().map(|(unit, _)| unit).collect();
                for (group, units) in units.chunks(30).enumerate() {
                    give_order(tick, units, Order::move_to(goal(group)));
                }
            },
        );
    })
    .unwrap();
    let mut arrivals = 0;
    game.play_until(90, |game| {
        for (subject, _) in game.simulation.view().events::<Arrived>() {
            let Subject::Entity(unit) = subject else { panic!("{subject:?} arrived") };
            let (at, goal) = (game.position(unit), goal(unit.index() as usize / 30));
            assert!(at.is_within(goal, fx!(7)), "{unit} stopped at {at:?}");
            arrivals += 1;
        }
        game.is_at_rest()
    });
    assert_eq!(arrivals, 600);
}

#[test]
fn stop_ends_an_order() {
    let mut game = Match::new(None, &[army(1, SCOUT, 1, point(0, 0))]);
    let units = game.units(1);
    game.order(1, point(100, 0));
    (0..40).for_each(|_| game.step());
    assert_eq!(destination(&game.simulation.view(), units[0]), Some(point(100, 0)));
    game.simulation.submit(Player(1), Order::stop(), &units).unwrap();
    game.play_until(2, Match::is_at_rest);
    assert!(game.position(units[0]).x < fx!(10));
}
