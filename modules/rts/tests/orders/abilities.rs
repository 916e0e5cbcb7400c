//! Casting, and each kind of effect.

use samestep_core::{Builder, Player, Ref, fx};
use samestep_rts::{
    Ability, Affects, Arrived, Cast, Died, Effect, Energy, Fired, Impact, Mover, Order, Refusal,
    Stunned, add_effect, apply_effect, cooldown_left,
};

use crate::{Field, Scene, drawn, nth, xy};

const FIREBALL: Ref<Ability> = Ref::new("fireball");

fn cast(name: &str) -> Order {
    Order::cast(Ref::new(name))
}

#[test]
fn a_caster_walks_into_range_takes_its_time_pays_and_cools_down() {
    let squads = [
        (1, "mage", 1, [0, 0]),
        (2, "dummy", 2, [16, 0]),
        (1, "dummy", 1, [16, 2]),
        (2, "dummy", 1, [21, 0]),
    ];
    let mut field = Field::of(&squads);
    let fireball = Order::cast(FIREBALL).at(xy(16, 0));
    field.give(&[nth(0)], fireball);
    assert!(field.events::<Cast>(2).is_empty());
    assert_eq!(field.events::<Cast>(2).len(), 1);
    assert!((fx!(7.6)..fx!(8.2)).contains(&field.at(nth(0)).x));
    assert_eq!([0, 1, 2, 3, 4].map(|unit| field.wounds(nth(unit))), [5, 40, 40, 0, 0]);
    assert_eq!(field.read::<Energy>(nth(0)).unwrap().points.floor_to_int(), 60);
    assert!(cooldown_left(&field.simulation.view(), nth(0), FIREBALL) > 80);

    assert_eq!(field.answer(nth(0), fireball), Refusal::COOLDOWN.code());
    (0..2).for_each(|_| field.give(&[nth(0)], fireball.queued()));
    assert!(field.events::<Cast>(4).is_empty());
    assert_eq!(field.reasons(8), [Refusal::ENERGY]);
    assert_eq!(field.wounds(nth(1)), 80);
    assert_eq!(field.answer(nth(0), fireball), Refusal::ENERGY.code());
}

#[test]
fn an_ability_is_refused_without_the_right_caster_and_target() {
    let mut field =
        Field::of(&[(1, "mage", 1, [0, 0]), (1, "walker", 1, [3, 0]), (2, "walker", 1, [0, 3])]);
    for (unit, order, reason) in [
        (1, cast("haste"), Refusal::UNABLE),
        (0, cast("meteor"), Refusal::KIND),
        (0, cast("mend"), Refusal::TARGET),
        (0, cast("mend").on(nth(2)), Refusal::TARGET),
        (0, cast("bash").on(nth(1)), Refusal::TARGET),
        (0, cast("mend").on(nth(0)), Refusal::NONE),
    ] {
        assert_eq!(field.answer(nth(unit), order), reason.code(), "{order:?}");
    }
}

#[test]
fn an_interrupted_cast_costs_nothing_and_a_stun_makes_it_begin_again() {
    let mut field = Field::of(&[(1, "mage", 1, [0, 0]), (2, "mage", 1, [6, 0])]);
    let fireball = Order::cast(FIREBALL).at(xy(6, 0));
    field.answer(nth(0), fireball);
    field.give(&[nth(0)], Order::stop());
    assert!(field.events::<Cast>(2).is_empty());
    assert_eq!(field.read::<Energy>(nth(0)).unwrap().points, fx!(100));

    field.give(&[nth(0)], fireball);
    (0..10).for_each(|_| field.step());
    field.give(&[nth(1)], cast("bash").on(nth(0)));
    field.play(3);
    assert_eq!(field.wounds(nth(1)), 0);
    field.play(1);
    assert_eq!(field.wounds(nth(1)), 40);
}

#[test]
fn two_who_stun_each_other_on_one_tick_are_both_stunned() {
    let mut field = Field::of(&[(1, "mage", 1, [0, 0]), (2, "mage", 1, [6, 0])]);
    field.give(&[nth(0)], cast("bash").on(nth(1)));
    field.answer(nth(1), cast("bash").on(nth(0)));
    assert!([0, 1].iter().all(|&unit| field.read::<Stunned>(nth(unit)).is_some()));
}

#[test]
fn a_stunned_unit_neither_moves_nor_shoots_and_then_goes_on_with_its_order() {
    let mut field = Field::of(&[(1, "mage", 1, [0, 0]), (2, "bow", 1, [10, 0])]);
    field.give(&[nth(1)], Order::attack(nth(0)));
    field.answer(nth(0), cast("bash").on(nth(1)));
    let before = field.at(nth(1));
    assert!(field.events::<Fired>(2).is_empty());
    assert_eq!(field.at(nth(1)), before);
    assert!(!field.events::<Fired>(2).is_empty());
}

#[test]
fn a_timed_modifier_that_is_cast_first_leaves_the_march_going() {
    let mut field = Field::of(&[(1, "mage", 1, [0, 0])]);
    field.give(&[nth(0)], Order::move_to(xy(24, 0)));
    field.answer(nth(0), cast("haste").first());
    assert_eq!(field.read::<Mover>(nth(0)).unwrap().speed, fx!(8));
    assert_eq!(field.events::<Arrived>(5).len(), 1);
    assert_eq!(field.read::<Mover>(nth(0)).unwrap().speed, fx!(4));
}

#[test]
fn spawned_units_are_the_casters_and_die_in_their_time() {
    let mut field = Field::of(&[(1, "mage", 1, [0, 0])]);
    field.give(&[nth(0)], cast("wolves").at(xy(4, 0)));
    assert!(field.events::<Died>(3).is_empty());
    assert_eq!(field.army(1).len(), 4);
    assert_eq!(field.events::<Died>(1).len(), 3);
}

#[test]
fn a_knock_back_throws_units_outward_but_not_through_walls_and_moves_no_tower() {
    let map = drawn([30, 30], |x, _| if x == 18 { '@' } else { '.' });
    let squads = &[
        (1, "mage", 1, [14, 15]),
        (2, "walker", 1, [12, 15]),
        (2, "walker", 1, [16, 15]),
        (2, "dummy", 1, [14, 17]),
    ];
    let mut field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
    field.give(&[nth(0)], cast("shove"));
    field.play(1);
    assert!(field.at(nth(1)).is_within(xy(6, 15), fx!(0.05)));
    assert!((fx!(17.2)..fx!(17.7)).contains(&field.at(nth(2)).x));
    assert_eq!([field.at(nth(0)), field.at(nth(3))], [xy(14, 15), xy(14, 17)]);
}

#[test]
fn a_game_has_its_own_effects_and_sets_effects_off_without_a_cast() {
    fn define(game: &mut Builder) {
        let row = Effect {
            radius: fx!(2),
            affects: Affects::ENEMIES,
            damage: fx!(1),
            ..Effect::default()
        };
        let charm = add_effect(game, "charm", row, |tick, impact, units| {
            units.iter().for_each(|&unit| _ = tick.set_owner(unit, Player(impact.owner as u8)));
        });
        game.system("test.trap", move |tick| {
            assert!(!apply_effect(tick, Impact::at(Ref::new("curse"), xy(0, 0))));
            assert!(
                tick.tick() != 3 || apply_effect(tick, Impact::at(charm, xy(30, 0)).by(nth(0)))
            );
        });
    }
    let squads = &[(1, "mage", 1, [0, 0]), (2, "walker", 2, [30, 0]), (2, "walker", 1, [40, 0])];
    let mut field = Scene { squads, define: Some(define), ..Scene::default() }.start();
    field.play(1);
    assert_eq!((field.army(2), field.wounds(nth(1))), (vec![nth(3)], 1));
}

#[test]
fn scenarios_and_triggers_cast_and_set_effects_off() {
    let text = r#"
        order = [{ tick = 1, player = 1, cast = "fireball", target = [6, 0] },
                 { tick = 1, player = 1, cast = "mend", target = "0v1", queued = true }]
        [[trigger]]
        name = "again"
        on = "tick 130"
        do = """call rts.order(kind: "cast", ability: "fireball", point: (6, 0)) on units of mage
                call rts.effect(effect: "mending") on units of dummy
                call rts.effect(effect: "blast", point: (0, 0), owner: 2)
                call rts.effect(effect: "blast", owner: 2) on no_units"""
        [[expect]]
        by = 170
        that = "(units of mage)[1].energy < 30"
    "#;
    let squads = &[(1, "mage", 1, [0, 0]), (2, "dummy", 1, [6, 0])];
    let mut field = Scene { squads, text, ..Scene::default() }.start();
    field.play(3);
    assert_eq!([field.wounds(nth(0)), field.wounds(nth(1))], [0, 40]);
    field.play(5);
    assert_eq!([field.wounds(nth(0)), field.wounds(nth(1))], [45, 55]);
    assert!(field.plan.expectations()[0].holds(&field.simulation.view()));
}
