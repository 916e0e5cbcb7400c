//! Many workers at one mine, with an order written as the manual shows.

use samestep_core::{Builder, Entity, Ref, Tick, fx, record};
use samestep_rts::{
    Approach, CustomOrder, Order, OrderHandler, Progress, add_order_kind, approach,
};

use crate::{Field, Scene, nth, xy};

const MINE: &str = "[units.mine]\nfootprint = [3, 3]\n[units.miner]\nradius = 0.35\nspeed = 3";

record! {
    struct Load = "test.load" {
        ticks: u32,
        trips: u32,
    }
}

/// Digs for as many seconds as the order's facing has, then carries the load to a depot.
struct Gather;

impl OrderHandler for Gather {
    fn update(&self, tick: &mut Tick<'_>, unit: Entity, order: &mut Order) -> Progress {
        let mut load = tick.get::<Load>(unit).copied().unwrap_or_default();
        let is_full = load.ticks >= order.facing.x.floor_to_int() as u32 * tick.tick_rate();
        match approach(tick, unit, nth(is_full.into()), order.point, fx!(0.3)) {
            Approach::THERE if is_full => load = Load { ticks: 0, trips: load.trips + 1 },
            Approach::THERE => load.ticks += 1,
            Approach::BLOCKED => return Progress::FAILED,
            _ => {}
        }
        tick.add(unit, load);
        Progress::RUNNING
    }
}

fn gathering(workers: u32, digging_seconds: i32) -> (Field, Vec<Entity>) {
    let define = |game: &mut Builder| {
        game.component::<Load>();
        add_order_kind(game, "gather", CustomOrder::default(), Gather);
    };
    let squads =
        [(1, "mine", 1, [12, 20]), (1, "mine", 1, [26, 20]), (1, "miner", workers, [20, 20])];
    let mut field =
        Scene { squads: &squads, text: MINE, define: Some(define), ..Scene::default() }.start();
    let workers = field.army(1).split_off(2);
    let order = Order::perform(Ref::new("gather")).on(nth(0)).faced(xy(digging_seconds, 0));
    field.give(&workers, order);
    (field, workers)
}

#[test]
fn workers_fill_every_side_of_a_mine_and_the_rest_wait() {
    let (mut field, workers) = gathering(30, 1000);
    field.play(20);
    let sample = |field: &Field| -> Vec<_> {
        workers.iter().map(|&it| (field.read::<Load>(it).unwrap().ticks, field.at(it))).collect()
    };
    let before = sample(&field);
    field.play(2);
    let pairs = || before.iter().zip(sample(&field));
    let digging = pairs().filter(|(before, after)| after.0 == before.0 + 40).count();
    eprintln!("{digging} dig");
    assert!(digging >= 16);
    assert!(pairs().all(|(before, after)| after.1.is_within(before.1, fx!(0.2))), "they jostle");
    assert!(workers.iter().all(|&worker| !field.is_idle(worker)));
}

#[test]
fn every_worker_of_a_crowd_keeps_making_trips() {
    for count in [6, 12, 30] {
        let (mut field, workers) = gathering(count, 3);
        field.restores = count == 12;
        field.play(60);
        let trips: Vec<_> =
            workers.iter().map(|&it| field.read::<Load>(it).unwrap().trips).collect();
        eprintln!("{count} workers make {} trips: {trips:?}", trips.iter().sum::<u32>());
        assert!(workers.iter().all(|&worker| !field.is_idle(worker)));
        assert!(!trips.contains(&0) && trips.iter().sum::<u32>() >= 2 * count);
    }
}
