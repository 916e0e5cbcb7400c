//! What a player of an action game sees, frame by frame.

use samestep_core::DefaultInput;
use samestep_core::math::Transform;

use crate::*;

const FRAME: Duration = Duration::from_millis(4);

/// Two clients at 60 ticks a second. An order spawns an entity.
fn duel(link: Conditions) -> SimulatedNetwork {
    let mut game = Builder::new();
    game.set("sim.tick_rate", "60");
    game.on_command::<Order>(|tick, order| {
        let unit = tick.spawn(order.player());
        tick.add(unit, Transform::default());
    });
    let (game, mut network) = (game.freeze().unwrap(), SimulatedNetwork::new(1));
    for seat in 1..=2 {
        let mut options = options(2, Pacing::Scheduled, seat);
        options.prediction_ticks = 32;
        let mut link = link;
        link.frame = FRAME;
        network.join(&game, options, link);
    }
    wait(&mut network, 2);
    network
}

#[test]
fn predicted_time_never_runs_backwards_under_jitter() {
    let mut link = Conditions::new(80, 0);
    link.jitter = Duration::from_millis(40);
    let (mut network, mut shown, mut delays) = (duel(link), Vec::new(), Vec::new());
    for _ in 0..5000 {
        network.run(FRAME, |_, _| {});
        let (now, client) = (network.now(), network.client(0));
        let tick = client.take_frame(Player(1)).unwrap().tick();
        shown.push((i64::from(tick) << 32) + client.interpolation(now).raw());
        delays.push(client.status().input_delay_ticks);
    }
    assert!(shown.is_sorted());
    delays.dedup();
    assert!(delays.len() < 20 && !delays.is_sorted(), "it falls too, but seldom: {delays:?}");
}

#[test]
fn only_a_wrong_guess_is_a_rollback() {
    let mut network = duel(Conditions::new(80, 0));
    let mut rollbacks_after = |seat: u8, bits| {
        let input = DefaultInput { bits };
        network.client(usize::from(seat) - 1).hold(Player(seat), input).unwrap();
        network.run(Duration::from_secs(1), |_, client| _ = client.take_frame(Player::NOBODY));
        network.client(0).status().rollbacks
    };
    assert_eq!(rollbacks_after(1, 5), 0);
    assert_eq!(rollbacks_after(2, 7), 1);
    assert_eq!(rollbacks_after(2, 7), 1);
}

#[test]
fn a_handle_that_a_correction_gives_to_another_is_a_jump() {
    let mut network = duel(Conditions::new(80, 0));
    network.client(1).submit(Player(2), Order::default(), &[]).unwrap();
    network.run(Duration::from_millis(70), |_, _| {});
    network.client(0).submit(Player(1), Order::default(), &[]).unwrap();
    let mut seen = Vec::new();
    for _ in 0..100 {
        let first = network.client(0).take_frame(Player(1)).unwrap().poses()[0];
        seen.push((first.owner.0, first.teleported));
        network.run(FRAME, |_, _| {});
    }
    seen.dedup();
    assert_eq!(seen, [(1, true), (1, false), (2, true), (2, false)]);
}
