//! Seats, starts, and what a seated client may not do.

use samestep_core::math::Transform;
use samestep_core::{Presence, Seat, Simulation};

use crate::*;

#[test]
fn seats_choose_teams_and_the_host_starts_and_drops() {
    let (game, mut network) = (game(None), SimulatedNetwork::new(1));
    for seat in 1..=2 {
        network.join(&game, options(3, Pacing::Scheduled, seat), Conditions::new(20, 0));
    }
    wait(&mut network, 1);
    let mut seat = Seat::default();
    seat.team = 5;
    network.client(1).choose(Player(2), seat).unwrap();
    wait(&mut network, 1);
    assert!(network.client(0).simulation().is_none());
    network.client(0).start().unwrap();
    wait(&mut network, 1);
    let view = network.client(0).simulation().unwrap().view();
    assert_eq!((view.team(Player(2)), view.presence(Player(3))), (5, Presence::DROPPED));
    network.client(0).drop_player(Player(2)).unwrap();
    for expected in [Reason::Dropped, Reason::Token(2)] {
        wait(&mut network, 1);
        let last = events(&mut network, 1).pop();
        assert!(matches!(&last, Some(ClientEvent::Closed(why)) if *why == expected), "{last:?}");
        network.reconnect(1);
    }
}

#[test]
fn a_match_starts_from_a_snapshot() {
    let (game, mut network) = (game(None), SimulatedNetwork::new(1));
    let mut saved = Simulation::new(&game, Setup::new(3, 2)).unwrap();
    (0..30_000).for_each(|number| _ = saved.submit(Player(2), Order { number }, &[]).unwrap());
    (0..900).for_each(|_| saved.step().unwrap());
    let mut host = ClientOptions::default();
    host.offer = Some(MatchOptions::new(Origin::Snapshot(saved.save().unwrap())));
    network.join(&game, host, Conditions::new(20, 0));
    network.join(&game, ClientOptions::default(), Conditions::new(200, 10));
    wait(&mut network, 5);
    assert!(network.client(1).status().agreed_tick > Some(920));
    assert_eq!(orders_of(network.client(1), 2).len(), 30_000);
}

#[test]
fn a_forged_issuer_and_a_client_that_never_reads_are_closed() {
    // An unreliable packet that acknowledges nothing, then the same with input for seat 2.
    let (deaf, forged) = (&[0, 0, 0, 0, 0][..], &[0, 0, 0, 0, 0, 3, 3, 2, 0][..]);
    for (packet, expected) in [(deaf, Reason::NotReading), (forged, Reason::ForgedIssuer(2))] {
        let mut authority = Authority::new([0; 32], LinkOptions::default());
        let mut client = Client::new(Duration::ZERO, &game(None), options(2, Pacing::Scheduled, 1));
        let connection = authority.connect(Duration::ZERO);
        for now in (0..20).map(Duration::from_secs) {
            if now.as_secs() < 2 {
                client.update(now);
            } else {
                authority.receive(now, connection, Channel::Unreliable, packet);
            }
            while let Some(sent) = client.poll_packet() {
                authority.receive(now, connection, sent.channel, &sent.bytes);
            }
            authority.update(now);
            while let Some((_, sent)) = authority.poll_packet() {
                client.receive(now, sent.channel, &sent.bytes);
            }
        }
        let last = std::iter::from_fn(|| authority.poll_event()).last();
        assert_eq!(last, Some(AuthorityEvent::Closed(connection, expected)));
    }
}

#[test]
fn a_command_cannot_name_an_entity_that_is_only_predicted() {
    let mut game = Builder::new();
    game.on_command::<Order>(|tick, order| {
        let unit = tick.spawn(order.player());
        tick.add(unit, Transform::default());
    });
    let (mut network, one) = (SimulatedNetwork::new(1), Player(1));
    let mut options = options(1, Pacing::Scheduled, 1);
    options.prediction_ticks = 16;
    network.join(&game.freeze().unwrap(), options, Conditions::new(100, 0));
    wait(&mut network, 2);
    let client = network.client(0);
    client.submit(one, Order::default(), &[]).unwrap();
    let unit = client.take_frame(one).unwrap().poses()[0].entity;
    assert_eq!(client.submit(one, Order::default(), &[unit]), Err(RequestError::Predicted(unit)));
    wait(&mut network, 1);
    assert_eq!(network.client(0).submit(one, Order::default(), &[unit]), Ok(2));
}
