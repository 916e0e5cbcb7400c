//! Names with several addresses, and sends that fail, which a test cannot ask of the system.

use std::net::{SocketAddr, UdpSocket};

use super::attempt::interleave;
use super::*;
use crate::quic::socket::Socket;
use crate::quic::testing::{Solo, relay};

fn race(relays: &[SocketAddr], trust: &Trust) -> RelayLink {
    let relay = Destination::new(relays.to_vec(), "localhost", trust).unwrap();
    let options = RelayLinkOptions { retry_time: Some(Duration::ZERO), ..<_>::default() };
    RelayLink::race(vec![relay], "m", options).unwrap()
}

/// An IPv4 socket cannot send to an IPv6 relay.
fn break_socket(link: &mut RelayLink) {
    link.attempts[0].socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
}

#[test]
fn the_families_take_turns() {
    let [a, b, c, d] =
        ["[::1]:1", "[::1]:2", "127.0.0.1:1", "127.0.0.1:2"].map(|text| text.parse().unwrap());
    assert_eq!(interleave([a, a, b, c, d].into_iter()), [a, c, b, d]);
    assert_eq!(interleave([c, d, a].into_iter()), [c, a, d]);
}

#[test]
fn addresses_that_fail_or_are_silent_give_way_to_one_that_answers() {
    for (dead, alive) in [("[::1]:0", "127.0.0.1:0"), ("127.0.0.1:0", "[::1]:0")] {
        let (silent, (mut relay, trust)) = (UdpSocket::bind(dead).unwrap(), relay(alive));
        let unreachable = UdpSocket::bind("[::1]:0").unwrap();
        let [first, second] = [&unreachable, &silent].map(|socket| socket.local_addr().unwrap());
        let mut link = race(&[first, second, relay.address()], &trust);
        break_socket(&mut link);
        Solo::new(link).play_to(&mut relay, 5);
    }
}

#[test]
fn a_client_that_two_addresses_answer_enters_its_match_once() {
    let (mut relay, trust) = relay("127.0.0.1:0");
    let mut link = race(&[relay.address(); 2], &trust);
    link.begun.0 = 2;
    let mut solo = Solo::new(link);
    solo.frame(&mut relay);
    while relay.stats().handshakes < 2 {
        relay.turn(HEARTBEAT).unwrap();
    }
    solo.play_to(&mut relay, 5);
    let mut events = std::iter::from_fn(|| relay.poll_event());
    assert!(!events.any(|event| matches!(
        event,
        crate::quic::RelayEvent::Match(_, _, crate::events::AuthorityEvent::Closed(..))
    )));
}

#[test]
fn a_failed_send_gives_its_cause() {
    let (mut relay, trust) = relay("[::1]:0");
    let expected = format!("cannot send to {}: ", relay.address());
    let mut early = Solo::new(race(&[relay.address()], &trust));
    break_socket(&mut early.link);
    early.frame(&mut relay);
    assert!(early.closed.unwrap().to_string().starts_with(&expected));

    let (mut impostor, _) = crate::quic::testing::relay("127.0.0.1:0");
    let mut both = Solo::new(race(&[relay.address(), impostor.address()], &trust));
    break_socket(&mut both.link);
    let cause = both.await_close(&mut impostor);
    assert!(cause.starts_with(&expected) && cause.contains("not the pinned one"), "{cause}");

    let mut late = Solo::new(race(&[relay.address()], &trust));
    late.play_to(&mut relay, 5);
    break_socket(&mut late.link);
    assert!(late.await_close(&mut relay).starts_with(&expected));
}
