//! What units do when told to, and when left alone.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Player, Rejected, Subject, fx};
use samestep_rts::{
    Aim, Arrived, Died, Fired, Modifier, Order, OrderKind, Ordered, Stance, Task, add_modifier,
};

use crate::{Battle, army, point};

const NO_FOG: &str = "[settings]\n'rts.vision.fog' = false";

/// 60 by 40, with `letter` down the middle but for the last four rows.
fn divided_by(letter: char) -> String {
    let row = |y| {
        format!(
            "{0}{1}{0}",
            ".".repeat(29),
            if y < 36 { letter } else { '.' }.to_string().repeat(2)
        )
    };
    format!("height 40\nwidth 60\nmap\n{}", (0..40).map(row).collect::<Vec<_>>().join("\n"))
}

fn goals(battle: &mut Battle, seconds: u32) -> Vec<Vector2> {
    battle.watch::<Arrived>(seconds).iter().map(|arrival| arrival.2.goal).collect()
}

#[test]
fn a_move_ignores_enemies_and_an_attack_move_fights_and_goes_on() {
    for (order, enemies_left) in [(Order::move_to as fn(_) -> _, 3), (Order::attack_move, 0)] {
        let mut battle =
            Battle::new(&[&army(1, "rifle", 9, [0, 0]), &army(2, "runner", 3, [30, 10])]);
        battle.order(1, order(point(60, 0)));
        assert_eq!(goals(&mut battle, 30), [point(60, 0); 9]);
        assert_eq!(battle.units(2).len(), enemies_left);
    }
}

#[test]
fn queued_orders_run_in_turn_and_a_new_one_drops_them() {
    let mut battle = Battle::new(&[&army(1, "runner", 1, [0, 0])]);
    let corners = [point(9, 0), point(9, 9), point(0, 9)];
    corners.iter().for_each(|&corner| battle.order(1, Order::move_to(corner).queued()));
    assert_eq!(goals(&mut battle, 15), corners);

    (0..70).for_each(|x| battle.order(1, Order::move_to(point(x + 20, 0)).queued()));
    battle.step();
    assert_eq!(battle.simulation.view().list::<Task>(battle.units(1)[0]).len(), 64);
    battle.order(1, Order::move_to(point(1, 1)));
    assert_eq!(goals(&mut battle, 15), [point(1, 1)]);
}

#[test]
fn a_patrol_goes_round_its_points_for_ever() {
    let mut battle = Battle::new(&[&army(1, "runner", 1, [0, 0])]);
    battle.order(1, Order::patrol(point(9, 0)));
    battle.order(1, Order::patrol(point(0, 9)).queued());
    let round = [point(9, 0), point(0, 9), point(0, 0)];
    assert_eq!(goals(&mut battle, 50)[..9], round.repeat(3));
    battle.order(1, Order::hold().queued());
    battle.play(15);
    assert_eq!(battle.get::<Task>(battle.units(1)[0]).unwrap().kind, OrderKind::HOLD);
}

#[test]
fn a_patrol_on_the_spot_ends() {
    let mut battle = Battle::new(&[&army(1, "runner", 1, [0, 0])]);
    battle.order(1, Order::patrol(point(0, 0)));
    assert_eq!(goals(&mut battle, 5), [point(0, 0); 2]);
    assert!(battle.get::<Task>(battle.units(1)[0]).is_none());
}

#[test]
fn a_large_group_patrols_round_a_wall() {
    let mut battle =
        Battle::with(&[&army(1, "rifle", 40, [10, 10])], Some(&divided_by('@')), |_| {});
    battle.order(1, Order::patrol(point(50, 10)));
    let goals = goals(&mut battle, 100);
    assert!(goals.iter().filter(|goal| goal.x < fx!(29)).count() >= 40, "{goals:?}");
}

#[test]
fn an_attacker_runs_down_its_target_past_others_then_takes_its_next_order() {
    let enemies = army(2, "runner", 1, [25, 0]) + &army(2, "dummy", 1, [8, 3]);
    let mut battle = Battle::new(&[NO_FOG, &army(1, "rifle", 3, [0, 0]), &enemies]);
    let [runner, dummy] = battle.units(2)[..] else { unreachable!() };
    battle.order(2, Order::move_to(point(25, 200)));
    battle.order(1, Order::attack(runner));
    battle.order(1, Order::move_to(point(-20, 0)).queued());
    assert_eq!(goals(&mut battle, 90), [point(-20, 0); 3]);
    assert_eq!((battle.points(runner), battle.points(dummy)), (0, 1000));
}

#[test]
fn an_attacker_finds_its_way_round_a_wall() {
    for count in [1, 30] {
        let armies = army(1, "rifle", count, [15, 8]) + &army(2, "runner", 1, [50, 8]);
        let mut battle = Battle::with(&[NO_FOG, &armies], Some(&divided_by('@')), |_| {});
        battle.order(1, Order::attack(battle.units(2)[0]));
        assert_eq!(battle.watch::<Died>(50).len(), 1, "{count}");
    }
}

#[test]
fn what_a_team_cannot_see_is_neither_shot_nor_attacked() {
    let armies = army(1, "rifle", 1, [27, 8]) + &army(2, "dummy", 1, [33, 8]);
    let spotter = army(1, "runner", 1, [35, 8]);
    for (letter, spotter, is_seen) in [('@', "", false), ('W', "", true), ('@', &spotter, true)] {
        let mut battle = Battle::with(&[&armies, spotter], Some(&divided_by(letter)), |_| {});
        assert_eq!(!battle.watch::<Fired>(1).is_empty(), is_seen);
        battle.order(1, Order::attack(battle.units(2)[0]));
        assert_eq!(battle.watch::<Rejected>(1).is_empty(), is_seen);
    }
}

#[test]
fn an_attacker_that_loses_sight_searches_where_it_last_saw_its_target() {
    let hare = "[units.hare]\nspeed = 20\nhealth = 100";
    let mut battle =
        Battle::new(&[hare, &army(1, "rifle", 1, [0, 0]), &army(2, "hare", 1, [11, 0])]);
    battle.order(1, Order::attack(battle.units(2)[0]));
    battle.order(2, Order::move_to(point(200, 0)));
    let [goal] = goals(&mut battle, 8)[..] else { panic!("not one arrival") };
    assert!(goal.is_within(point(13, 0), fx!(3)), "{goal:?}");
}

#[test]
fn an_idle_unit_goes_for_an_enemy_nearby_and_returns_unless_told_otherwise() {
    for (holds, stance, dies) in [
        (false, Stance::AGGRESSIVE, true),
        (true, Stance::AGGRESSIVE, false),
        (false, Stance::DEFENSIVE, false),
        (false, Stance::HOLD_FIRE, false),
    ] {
        let armies = army(1, "rifle", 1, [0, 0]) + &army(2, "runner", 1, [11, 0]);
        let mut battle = Battle::with(&[&armies], None, move |game| {
            game.system("a.stance", move |tick| {
                tick.for_each::<&mut Aim>(|_, aim| aim.stance = stance);
            });
        });
        if holds {
            battle.order(1, Order::hold());
        }
        assert!(goals(&mut battle, 25).is_empty());
        assert_eq!(battle.units(2).is_empty(), dies);
        let rifle = battle.units(1)[0];
        assert!(battle.position(rifle).is_within(Vector2::ZERO, fx!(0.05)));
        assert_eq!(
            battle.get::<Task>(rifle).map(|task| task.kind),
            holds.then_some(OrderKind::HOLD)
        );
    }
}

#[test]
fn an_idle_unit_cannot_be_lured_far() {
    let mut battle = Battle::new(&[&army(1, "rifle", 1, [0, 0]), &army(2, "runner", 1, [10, 0])]);
    battle.order(2, Order::move_to(point(200, 0)));
    let (rifle, mut furthest) = (battle.units(1)[0], Fixed::ZERO);
    for _ in 0..400 {
        battle.step();
        furthest = furthest.max(battle.position(rifle).x);
    }
    assert!(fx!(3) < furthest && furthest < fx!(16), "{furthest}");
    assert!(battle.position(rifle).is_within(Vector2::ZERO, fx!(0.05)));
}

#[test]
fn a_holding_unit_is_not_pushed_and_a_shooting_one_faces_its_target() {
    let armies = army(1, "rifle", 1, [10, 0]) + &army(1, "runner", 60, [0, 0]);
    let mut battle = Battle::new(&[&armies, &army(2, "dummy", 1, [10, 8])]);
    let units = battle.units(1);
    battle.simulation.submit(Player(1), Order::hold(), &units[..1]).unwrap();
    battle.simulation.submit(Player(1), Order::move_to(point(25, 0)), &units[1..]).unwrap();
    assert_eq!(goals(&mut battle, 25).len(), 60);
    let at = battle.get::<Transform>(units[0]).unwrap();
    assert_eq!(at.position.xy(), point(10, 0));
    let ahead = at.rotation.rotate(point(1, 0).with_z(Fixed::ZERO));
    assert!(ahead.xy().is_within(point(0, 1), fx!(0.01)), "{ahead:?}");
}

#[test]
fn a_scenario_gives_every_kind_of_order() {
    let order = |tick, what| format!("[[order]]\ntick = {tick}\nplayer = 1\n{what}\n");
    let orders = [
        ("attack = '1v1'", Some(OrderKind::ATTACK)),
        ("attack_move = [9, 9]", Some(OrderKind::ATTACK_MOVE)),
        ("move = [9, 9]\nqueued = true", Some(OrderKind::ATTACK_MOVE)),
        ("patrol = [9, 9]", Some(OrderKind::PATROL)),
        ("hold = true", Some(OrderKind::HOLD)),
        ("stop = true", None),
    ];
    let text: String = orders.iter().zip(1..).map(|((what, _), tick)| order(tick, what)).collect();
    let mut battle =
        Battle::new(&[&army(1, "rifle", 1, [0, 0]), &army(2, "dummy", 1, [5, 0]), &text]);
    for (what, kind) in orders {
        battle.step();
        assert_eq!(battle.get::<Task>(battle.units(1)[0]).map(|task| task.kind), kind, "{what}");
    }
}

#[test]
fn a_stunned_unit_keeps_its_orders_and_takes_new_ones() {
    let mut battle = Battle::with(&[&army(1, "runner", 1, [0, 0])], None, |game| {
        game.system("test.stun", |tick| {
            if tick.tick() == 10 {
                let stun = Modifier { multiply: Fixed::ZERO, end_tick: 400, ..Modifier::default() };
                add_modifier(tick, Player(1), stun);
            }
        });
    });
    battle.order(1, Order::move_to(point(5, 0)));
    assert!(goals(&mut battle, 15).is_empty());
    battle.order(1, Order::move_to(point(5, 5)));
    assert_eq!(goals(&mut battle, 15), [point(5, 5)]);
}

#[test]
fn a_queued_attack_does_not_learn_where_a_hidden_target_went() {
    let hare = "[units.hare]\nspeed = 20\nhealth = 100";
    for wait in 0..10 {
        let armies = army(1, "rifle", 1, [0, 0]) + &army(2, "hare", 1, [11, 0]);
        let mut battle = Battle::new(&[hare, &armies]);
        // Left idle, it would walk toward the hare and rightly see it further off.
        battle.order(1, Order::hold());
        (0..wait).for_each(|_| battle.step());
        battle.order(1, Order::move_to(point(-9, 0)));
        battle.order(1, Order::attack(battle.units(2)[0]).queued());
        battle.order(2, Order::move_to(point(200, 0)));
        for _ in 0..100 {
            battle.step();
            assert!(battle.get::<Task>(battle.units(1)[0]).unwrap().goal.x < fx!(12), "{wait}");
        }
    }
}

#[test]
fn an_attack_ends_if_its_target_is_out_of_reach() {
    let island = divided_by('W').replace(&".".repeat(60), &format!("{0}WW{0}", ".".repeat(29)));
    let armies = army(1, "rifle", 1, [15, 8]) + &army(2, "dummy", 1, [50, 8]);
    let mut battle = Battle::with(&[NO_FOG, &armies], Some(&island), |_| {});
    battle.order(1, Order::attack(battle.units(2)[0]));
    battle.order(1, Order::move_to(point(5, 5)).queued());
    assert_eq!(goals(&mut battle, 20), [point(5, 5)]);
}

#[test]
fn an_attack_that_no_unit_can_make_is_rejected() {
    let flak = "[units.flak]\nspeed = 3\nsight = 9\nweapon = { damage = 1, target_classes = 2 }";
    let mut battle =
        Battle::new(&[flak, &army(1, "flak", 1, [0, 0]), &army(2, "dummy", 1, [5, 0])]);
    battle.order(1, Order::attack(battle.units(2)[0]));
    assert_eq!(battle.watch::<Rejected>(1)[0].2.code, 1);
}

#[test]
fn a_game_that_declares_the_event_hears_of_orders_and_plays_the_same() {
    let parts = [army(1, "rifle", 2, [5, 5]), army(1, "dummy", 1, [9, 9])];
    let parts = [parts[0].as_str(), &parts[1]];
    let order = Order::move_to(point(20, 5));
    let mut deaf = Battle::new(&parts);
    let mut hearing = Battle::with(&parts, None, |game| game.event::<Ordered>(None));
    deaf.order(1, order);
    hearing.order(1, order);
    let heard = |&unit| (1, Subject::Entity(unit), Ordered { order });
    let all: Vec<_> = hearing.units(1).iter().map(heard).collect();
    assert_eq!(hearing.watch::<Ordered>(1), all);
    deaf.play(1);
    assert_eq!(deaf.simulation.hash(), hearing.simulation.hash());
}
