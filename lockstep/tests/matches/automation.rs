//! Scripts, bots and the sync check.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use samestep_core::{IssuedCommand, TickInput, View};

use crate::*;

/// An order that bears its tick, on every tenth.
fn script(tick: u32, _: Player, _: &View<'_>) -> TickInput {
    let mut input = TickInput::default();
    let order = IssuedCommand::new(&Order { number: tick }, &[]);
    input.commands.extend((tick % 10 == 1 && tick < 200).then_some(order));
    input
}

#[test]
fn a_script_is_sent_once_and_in_order_across_a_rejoin() {
    let mut network = SimulatedNetwork::new(1);
    for seat in 1..=2 {
        network.join(&game(None), options(2, Pacing::Scheduled, seat), Conditions::new(200, 10));
    }
    for _ in 0..3 {
        network.run(Duration::from_secs(5), |_, client| client.feed(script).unwrap());
        network.reconnect(1);
    }
    for player in 1..=2 {
        assert_eq!(orders_of(network.client(0), player), Vec::from_iter((1..200).step_by(10)));
    }
}

/// On tick 50 or on an order, it stores how often that has happened in this process.
fn leaky(on_order: bool) -> Definition {
    let (mut game, counter) = (Builder::new(), AtomicU32::new(0));
    game.singleton::<Level>();
    game.event::<Ran>(None);
    game.on_command::<Order>(|tick, _| tick.emit(Subject::World, Ran::default()));
    game.system("test.leak", move |tick| {
        if if on_order { tick.events::<Ran>().count() > 0 } else { tick.tick() == 50 } {
            tick.singleton_mut::<Level>().value = counter.fetch_add(1, Relaxed);
        }
    });
    game.bot("clicker", || |turn: &BotTurn<'_>| turn.submit(Order::default(), &[]).unwrap());
    game.freeze().unwrap()
}

fn idle(_: u32, _: Player, _: &View<'_>) -> TickInput {
    TickInput::default()
}

#[test]
fn the_sync_check_names_the_tick_and_the_field() {
    let mut options = SyncOptions::default();
    // With one seat, those who differ are spectators.
    for (players, pacing) in [(4, Pacing::Unpaced), (1, Pacing::Scheduled)] {
        options.pacing = pacing;
        let report = sync_check(&leaky(false), &Setup::new(7, players), &options, idle);
        assert_eq!((report.ok, report.ticks, report.diverged_at), (false, 49, Some(50)));
        assert!(report.to_string().contains("world test.level.value: one client "), "{report}");
    }
    options.ticks = 49;
    let report = sync_check(&leaky(false), &Setup::new(7, 2), &options, idle);
    assert_eq!((report.ok, report.ticks, report.stalls.len()), (true, 49, 3));
}

#[test]
fn the_sync_check_plays_scripts_and_bots() {
    let (mut options, setup) = (SyncOptions::default(), Setup::new(7, 2));
    options.prediction_ticks = 8;
    assert!(sync_check(&game(None), &setup, &options, script).ok);
    assert!(sync_check(&leaky(true), &setup, &options, idle).ok);
    assert!(sync_check(&leaky(true), &setup, &options, script).diverged_at.is_some());
    options.bots = vec![(Player(2), "clicker".into())];
    assert!(sync_check(&leaky(true), &setup, &options, idle).diverged_at.is_some());
    options.bots[0].0 = Player(3);
    let failure = sync_check(&game(None), &setup, &options, idle).failure;
    assert_eq!(failure.as_deref(), Some("bot `clicker`: the match has no seat 3"));
}
