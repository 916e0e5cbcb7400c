//! What cannot be done is refused aloud, and orders end when their reasons do.

use samestep_core::math::Vector2;
use samestep_core::{Builder, Phase, Player, Ref, Rejected, Subject, System, fx};
use samestep_rts::{
    Arrived, Destination, Fired, Modifier, Modules, Mover, Order, OrderRefused, Refusal, Task,
    Unit, add_modifier, destination, give_order, install_only, install_triggers, spawn_unit,
};

use crate::{Battle, army, point};

fn codes(battle: &mut Battle) -> Vec<i64> {
    battle.watch::<Rejected>(1).iter().map(|rejected| rejected.2.code).collect()
}

fn refusals(battle: &mut Battle) -> Vec<(Subject, Refusal)> {
    battle.watch::<OrderRefused>(1).iter().map(|event| (event.1, event.2.reason)).collect()
}

#[test]
fn a_command_that_no_unit_takes_is_rejected_with_the_reason() {
    let mut battle = Battle::new(&[&army(1, "runner", 1, [9, 9]), &army(2, "dummy", 1, [90, 0])]);
    battle.order(2, Order::move_to(point(1, 1)));
    assert_eq!(codes(&mut battle), [Refusal::UNABLE.code()]);
    battle.simulation.submit(Player(1), Order::stop(), &[]).unwrap();
    assert_eq!(codes(&mut battle), [Refusal::UNABLE.code()]);

    battle.order(1, Order::perform(Ref::new("dig")));
    assert_eq!(codes(&mut battle), [Refusal::KIND.code()]);
    assert_eq!(battle.position(battle.units(1)[0]), point(9, 9));

    (0..66).for_each(|x| battle.order(1, Order::move_to(point(x + 50, 50)).queued()));
    assert_eq!(codes(&mut battle), [Refusal::QUEUE_FULL.code()]);
}

#[test]
fn units_that_do_not_take_an_order_that_others_take_say_why() {
    let mut battle = Battle::new(&[&army(1, "runner", 2, [0, 0]), &army(1, "dummy", 1, [9, 9])]);
    let [busy, idle, dummy] = battle.units(1)[..] else { unreachable!() };
    let order = Order::move_to(point(50, 50)).queued();
    (0..65).for_each(|_| _ = battle.simulation.submit(Player(1), order, &[busy]).unwrap());
    battle.order(1, order);
    let expected = [(busy.into(), Refusal::QUEUE_FULL), (dummy.into(), Refusal::UNABLE)];
    assert_eq!(refusals(&mut battle), expected);
    assert!(battle.get::<Task>(idle).is_some());
}

#[test]
fn orders_from_systems_and_triggers_are_refused_aloud() {
    let trigger = "[[trigger]]\nname = 'a'\non = 'tick 2'\ndo = 'order units attack no_unit'";
    let mut battle = Battle::with(&[&army(1, "rifle", 1, [9, 9]), trigger], None, |game| {
        game.system("test.dig", |tick| {
            let units: Vec<_> = tick.iter::<&Unit>().map(|(unit, _)| unit).collect();
            if tick.tick() == 1 {
                give_order(tick, &units, Order::perform(Ref::new("dig")));
            }
        });
    });
    let rifle = battle.units(1)[0].into();
    assert_eq!(refusals(&mut battle), [(rifle, Refusal::KIND), (rifle, Refusal::TARGET)]);
}

#[test]
fn a_queued_stop_ends_a_patrol_or_a_hold() {
    for first in [Order::patrol(point(6, 0)), Order::hold()] {
        let mut battle = Battle::new(&[&army(1, "runner", 1, [0, 0])]);
        battle.order(1, first);
        battle.order(1, Order::stop().queued());
        battle.play(10);
        assert_eq!(battle.get::<Task>(battle.units(1)[0]), None);
    }
}

#[test]
fn an_attack_ends_when_its_sides_become_friends() {
    for change in ["attacker", "target", "teams"] {
        let armies = army(1, "rifle", 1, [0, 0]) + &army(2, "dummy", 1, [5, 0]);
        let mut battle = Battle::with(&[&armies], None, move |game| {
            game.system(System::new("test.capture").phase(Phase::Late), move |tick| {
                let units: Vec<_> = tick.iter::<&Unit>().map(|(unit, _)| unit).collect();
                match change {
                    _ if tick.tick() != 20 => {}
                    "attacker" => assert!(tick.set_owner(units[0], Player(2))),
                    "target" => assert!(tick.set_owner(units[1], Player(1))),
                    _ => assert!(tick.set_team(Player(1), 1) && tick.set_team(Player(2), 1)),
                }
            });
        });
        let (rifle, dummy) = (battle.units(1)[0], battle.units(2)[0]);
        battle.order(1, Order::attack(dummy));
        battle.order(1, Order::attack(dummy).queued());
        assert!(!battle.watch::<Fired>(1).is_empty());
        assert_eq!(battle.watch::<Fired>(3), [], "{change}");

        // An attack that is ordered on a friend is meant.
        let owner = battle.simulation.view().owner(rifle);
        battle.simulation.submit(owner, Order::attack(dummy), &[rifle]).unwrap();
        assert!(battle.watch::<Fired>(3).len() > 2, "{change}");
    }
}

#[test]
fn a_captured_unit_forgets_its_former_owners_orders_and_takes_new_ones_at_once() {
    let mut battle = Battle::with(&[&army(1, "runner", 2, [0, 0])], None, |game| {
        game.system("test.capture", |tick| {
            let units: Vec<_> = tick.iter::<&Unit>().map(|(unit, _)| unit).collect();
            if tick.tick() == 5 {
                units.iter().for_each(|&unit| assert!(tick.set_owner(unit, Player(2))));
                give_order(tick, &units[..1], Order::move_to(point(-5, 0)).queued());
            }
        });
    });
    battle.order(1, Order::move_to(point(9, 0)));
    battle.order(1, Order::move_to(point(9, 9)).queued());
    let goals = Vec::from_iter(battle.watch::<Arrived>(15).iter().map(|arrival| arrival.2.goal));
    assert_eq!(goals, [point(-5, 0)]);
}

#[test]
fn a_modifier_on_the_world_covers_every_unit_until_it_ends() {
    let armies = army(1, "runner", 1, [0, 0]) + &army(0, "runner", 1, [50, 0]);
    let mut battle = Battle::with(&[&armies], None, |game| {
        game.system("test.mud", |tick| match tick.tick() {
            1 => {
                let mud = Modifier { multiply: fx!(0.5), end_tick: 30, ..Modifier::default() };
                add_modifier(tick, Subject::World, mud);
            }
            2 => _ = spawn_unit(tick, Player(2), Ref::new("runner"), point(9, 9)),
            _ => {}
        });
    });
    for speed in [fx!(1.5), fx!(3)] {
        battle.play(1);
        let view = battle.simulation.view();
        assert_eq!(Vec::from_iter(view.iter::<&Mover>().map(|(_, it)| it.speed)), [speed; 3]);
    }
}

#[test]
fn a_second_choice_of_modules_must_agree_with_the_first() {
    let error = |first, second| {
        let mut game = Builder::new();
        install_only(&mut game, first);
        install_triggers(&mut game);
        install_only(&mut game, second);
        game.freeze().err().map(|error| error.id().to_owned())
    };
    assert_eq!(error(Modules::ORDERS, Modules::ORDERS | Modules::MOVEMENT), None);
    assert_eq!(error(Modules::NONE, Modules::COMBAT).unwrap(), "rts.combat");
    assert_eq!(error(Modules::VISION, Modules::NONE).unwrap(), "rts.vision");

    let mut game = Builder::new();
    install_only(&mut game, Modules::VISION);
    samestep_rts::install(&mut game);
    assert!(game.freeze().is_err());
}

#[test]
fn a_parallel_system_and_the_owner_can_ask_for_a_destination() {
    let armies = army(1, "rifle", 1, [0, 0]) + &army(2, "runner", 1, [3, 0]);
    let mut battle = Battle::with(&[&armies], None, |game| {
        let asking = System::new("test.ask").phase(Phase::Late).looks_up::<Destination>();
        game.parallel_system::<&Unit>(asking, |step, _| {
            let goal = destination(step, step.entity()).unwrap_or(Vector2::ZERO);
            step.emit(step.entity(), Arrived { goal });
        });
    });
    battle.order(1, Order::move_to(point(0, 9)));
    assert_eq!(battle.watch::<Arrived>(1)[0].2.goal, point(0, 9));
    let rifle = battle.units(1)[0];
    let known = [1, 2].map(|player| destination(&battle.simulation.seen_by(Player(player)), rifle));
    assert_eq!(known, [Some(point(0, 9)), None]);
}
