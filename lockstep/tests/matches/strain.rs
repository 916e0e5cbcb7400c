//! Clients that fall behind, queue too much or pass on a bad state, and the largest match.

use samestep_core::{AccessError, Presence};

use crate::*;

/// Two players and a spectator, on links without delay.
fn watched_match(pacing: Pacing) -> SimulatedNetwork {
    let (game, mut network) = (game(None), SimulatedNetwork::new(1));
    let mut link = Conditions::new(0, 0);
    link.frame = Duration::ZERO;
    for seat in [1, 0, 2] {
        network.join(&game, options(2, pacing, seat), link);
    }
    network
}

fn closures(network: &mut SimulatedNetwork) -> Vec<(u64, String)> {
    let log = std::iter::from_fn(|| network.authority().poll_event());
    let closed = log.filter_map(|event| match event {
        AuthorityEvent::Closed(who, why) => Some((who.number(), why.to_string())),
        _ => None,
    });
    closed.collect()
}

#[test]
fn a_stalled_spectator_costs_only_its_own_connection() {
    for (pacing, seconds) in [(Pacing::Unpaced, 40), (Pacing::Scheduled, 330)] {
        let mut network = watched_match(pacing);
        network.stop_at(1, 10);
        wait(&mut network, seconds);
        assert!(network.client(0).status().agreed_tick > Some(6500), "{pacing:?}");
        let seen = events(&mut network, 0);
        assert!(!seen.iter().any(|event| matches!(event, ClientEvent::Waiting(_))));
        assert_eq!(closures(&mut network), [(2, "over the limit on ticks behind (6000)".into())]);
    }
}

#[test]
fn a_stalled_spectator_is_not_asked_for_its_old_state() {
    let mut network = watched_match(Pacing::Scheduled);
    network.stop_at(1, 10);
    wait(&mut network, 20);
    network.reconnect(0);
    wait(&mut network, 3);
    let last_load = events(&mut network, 0).into_iter().rev().find_map(|event| match event {
        ClientEvent::Loaded(tick) => Some(tick),
        _ => None,
    });
    assert!(last_load > Some(300), "{last_load:?}");
}

#[test]
fn a_player_who_stops_stepping_is_dropped_and_the_verdicts_go_on() {
    let mut network = watched_match(Pacing::Scheduled);
    network.stop_at(2, 10);
    wait(&mut network, 100);
    assert!((1900..2000).contains(&network.client(2).status().ticks_behind));
    wait(&mut network, 210);
    assert_eq!(closures(&mut network), [(3, "over the limit on ticks behind (6000)".into())]);
    let host = network.client(0);
    assert!(host.status().agreed_tick > Some(6150));
    assert_eq!(host.simulation().unwrap().view().presence(Player(2)), Presence::DROPPED);
}

#[test]
fn a_full_queue_refuses_more_and_loses_nothing() {
    let mut network = watched_match(Pacing::Scheduled);
    wait(&mut network, 1);
    let most = limits::MAX_QUEUED_COMMANDS as u32;
    let mut submit = |number| network.client(2).submit(Player(2), Order { number }, &[]);
    (0..most).for_each(|number| _ = submit(number).unwrap());
    assert!(matches!(submit(most), Err(RequestError::Access(AccessError::Limit(_)))));
    let mut largest = 0;
    network.run(Duration::from_secs(4), |_, client| {
        largest = largest.max(client.simulation().unwrap().last_input().commands.len());
    });
    assert_eq!(largest, limits::MAX_TICK_COMMANDS);
    assert_eq!(orders_of(network.client(0), 2), Vec::from_iter(0..most));
    assert_eq!(network.client(2).submit(Player(2), Order::default(), &[]), Ok(most + 1));
    let pauses = (0..100).filter(|_| network.client(2).set_paused(false).is_ok()).count();
    assert_eq!(pauses, 20);
    wait(&mut network, 1);
    assert_eq!(closures(&mut network), []);
}

#[test]
fn sixteen_play_and_one_seats_token_does_not_open_another() {
    let (game, mut network) = (game(None), SimulatedNetwork::new(1));
    let link = Conditions::new(40, 2);
    (0..=16).for_each(|seat| _ = network.join(&game, options(16, Pacing::Scheduled, seat), link));
    wait(&mut network, 3);
    let mut thief = options(16, Pacing::Scheduled, 16);
    thief.seats[0].token = token(&mut network, 15);
    network.join(&game, thief, link);
    network.join(&game, ClientOptions::default(), link);
    wait(&mut network, 2);
    let causes = Vec::from_iter(closures(&mut network).into_iter().map(|(_, why)| why));
    assert!(causes.len() == 2 && causes.contains(&Reason::Token(16).to_string()), "{causes:?}");
    assert!(causes.contains(&Reason::Full.to_string()));
    assert!((0..=16).all(|number| network.client(number).status().agreed_tick > Some(60)));
}

/// Two players and a late spectator, in packets of 200 bytes. The first `spoilt` snapshots that are
/// uploaded have a byte changed. Gives how many were uploaded, and the spectator's last event.
fn join_late(spoilt: usize) -> (usize, Option<ClientEvent>) {
    let mut link = LinkOptions::default();
    link.packet_bytes = 200;
    let (mut authority, mut clients, mut uploads) = (Authority::new([1; 32], link), Vec::new(), 0);
    for frame in 0..400 {
        let now = Duration::from_millis(10 * frame);
        if let Some(seat) = [0, 1, 200].iter().position(|&at| at == frame) {
            let mut options = options(2, Pacing::Scheduled, [1, 2, 0][seat]);
            options.link = link;
            clients.push((authority.connect(now), Client::new(now, &game(None), options)));
        }
        for (connection, client) in &mut clients {
            while client.step(now) {}
            client.update(now);
            while let Some(Packet { channel, mut bytes, .. }) = client.poll_packet() {
                assert!(bytes.len() <= 200);
                if let Some(at) = bytes.windows(8).position(|word| word == b"SAMESNAP") {
                    bytes[at + 40] ^= u8::from(uploads < spoilt);
                    uploads += 1;
                }
                authority.receive(now, *connection, channel, &bytes);
            }
        }
        authority.update(now);
        while let Some((to, packet)) = authority.poll_packet() {
            assert!(packet.bytes.len() <= 200);
            clients[to.number() as usize - 1].1.receive(now, packet.channel, &packet.bytes);
        }
    }
    assert!(clients[..2].iter().all(|(_, client)| client.status().agreed_tick > Some(60)));
    (uploads, std::iter::from_fn(|| clients[2].1.poll_event()).last())
}

#[test]
fn a_bad_snapshot_is_fetched_again_from_another_peer() {
    assert!(matches!(join_late(0), (1, Some(ClientEvent::Loaded(_)))));
    assert!(matches!(join_late(1), (2, Some(ClientEvent::Loaded(_)))));
    assert!(matches!(join_late(2), (2, Some(ClientEvent::Closed(Reason::NoState)))));
}
