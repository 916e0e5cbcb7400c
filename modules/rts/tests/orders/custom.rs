//! A game's own kinds of order.

use samestep_core::{Builder, Entity, Phase, Player, Ref, Subject, System, Tick, View, fx, record};
use samestep_rts::{
    Approach, Arrived, CustomOrder, Order, OrderHandler, Progress, Refusal, Weapon, add_order_kind,
    approach, give_order,
};

use crate::{Field, Scene, Squad, nth, xy};

const DIG: Ref<CustomOrder> = Ref::new("dig");

record! {
    struct Dug = "test.dug" { ticks: u32 }
    /// `RUNNING` stands for a start.
    struct Stage = "test.stage" { progress: Progress }
}

/// Unarmed units dig beside the target for 20 ticks. A distance of 9 has them move off instead.
struct Dig;

impl OrderHandler for Dig {
    fn refusal(&self, view: &View<'_>, unit: Entity, _: &Order) -> Refusal {
        if view.has::<Weapon>(unit) { Refusal::UNABLE } else { Refusal::NONE }
    }

    fn start(&self, tick: &mut Tick<'_>, unit: Entity, _: &Order) {
        tick.add(unit, Dug::default());
        tick.emit(unit, Stage { progress: Progress::RUNNING });
    }

    fn update(&self, tick: &mut Tick<'_>, unit: Entity, order: &mut Order) -> Progress {
        if order.distance == fx!(9) {
            give_order(tick, &[unit], Order::move_to(xy(-5, 0)));
            return Progress::DONE;
        }
        match approach(tick, unit, order.target, order.point, order.distance) {
            Approach::THERE => tick.get_mut::<Dug>(unit).unwrap().ticks += 1,
            Approach::BLOCKED => return Progress::FAILED,
            _ => {}
        }
        if tick.get::<Dug>(unit).unwrap().ticks == 20 { Progress::DONE } else { Progress::RUNNING }
    }

    fn end(&self, tick: &mut Tick<'_>, unit: Entity, _: &Order, progress: Progress) {
        assert!(tick.has::<Dug>(unit), "a unit that has died is still readable");
        tick.emit(Subject::World, Stage { progress });
    }
}

fn define(game: &mut Builder) {
    game.component::<Dug>();
    game.event::<Stage>(None);
    add_order_kind(game, "dig", CustomOrder::default(), Dig);
}

const SQUADS: &[Squad<'_>] =
    &[(1, "walker", 1, [0, 0]), (1, "dummy", 1, [9, 0]), (1, "sword", 1, [0, 9])];

fn digging(text: &str) -> Field {
    Scene { squads: SQUADS, text, define: Some(define), ..Scene::default() }.start()
}

fn stages(field: &mut Field, seconds: u32) -> Vec<Progress> {
    field.events::<Stage>(seconds).iter().map(|(_, stage)| stage.progress).collect()
}

#[test]
fn it_takes_its_turn_in_the_one_queue() {
    let mut field = digging("");
    field.give(&[nth(0)], Order::move_to(xy(3, 0)));
    field.give(&[nth(0)], Order::perform(DIG).on(nth(1)).queued());
    field.give(&[nth(0)], Order::perform(DIG).at(xy(9, 4)).queued());
    field.give(&[nth(0)], Order::move_to(xy(0, 4)).queued());
    assert_eq!(stages(&mut field, 1), []);
    assert_eq!(stages(&mut field, 7), [Progress::RUNNING, Progress::DONE].repeat(2));
    assert_eq!(field.events::<Arrived>(4)[0].1.goal, xy(0, 4));
}

#[test]
fn it_is_interrupted_by_any_other_order_and_resumed_after_one_that_comes_first() {
    let (dig, [started, interrupted]) =
        (Order::perform(DIG).on(nth(1)), [Progress::RUNNING, Progress::INTERRUPTED]);
    let again = vec![interrupted, started, Progress::DONE];
    for (order, expected) in [
        (Order::stop(), vec![interrupted]),
        (dig, again.clone()),
        (Order::move_to(xy(2, 2)).first(), again),
    ] {
        let mut field = digging("");
        field.give(&[nth(0)], dig);
        assert_eq!(stages(&mut field, 1), [started]);
        field.give(&[nth(0)], order);
        assert_eq!(stages(&mut field, 6), expected);
    }
}

#[test]
fn it_is_interrupted_by_death_and_by_capture() {
    fn capturing(game: &mut Builder) {
        define(game);
        game.system(System::new("test.capture").phase(Phase::Early), |tick| {
            let now = tick.tick();
            _ = now == 9 && tick.set_owner(nth(0), Player(2)) || now == 30 && tick.destroy(nth(0));
        });
    }
    let mut field = Scene { squads: SQUADS, define: Some(capturing), ..Scene::default() }.start();
    for _ in 0..2 {
        field.give(&[nth(0)], Order::perform(DIG).at(xy(0, -30)));
        assert_eq!(stages(&mut field, 1), [Progress::RUNNING, Progress::INTERRUPTED]);
    }
}

#[test]
fn its_handler_may_refuse_it_or_give_its_own_unit_another_order() {
    let mut field = digging("");
    assert_eq!(field.answer(nth(2), Order::perform(DIG)), Refusal::UNABLE.code());
    assert_eq!(field.answer(nth(0), Order::perform(Ref::new("fish"))), Refusal::KIND.code());
    field.give(&[nth(0)], Order::perform(DIG).within(fx!(9)));
    assert_eq!(stages(&mut field, 3), [Progress::RUNNING, Progress::DONE]);
    assert!(field.at(nth(0)).is_within(xy(-5, 0), fx!(0.1)));
}

#[test]
fn scenarios_and_triggers_give_it() {
    for text in [
        "order = [{ tick = 1, player = 1, group = 'walker', perform = 'dig', target = '1v1' }]",
        "[[trigger]]\nname = 'a'\non = 'tick 1'\n\
         do = 'call rts.order(kind: \"custom\", custom: \"dig\", point: (4, 0)) on units of walker'",
    ] {
        assert_eq!(stages(&mut digging(text), 5), [Progress::RUNNING, Progress::DONE]);
    }
}
