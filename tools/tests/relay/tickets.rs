//! Tickets: their format, and whom a relay lets in.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rcgen::SigningKey;
use samestep_core::{Player, Setup};
use samestep_lockstep::quic::{Ticket, TicketRole, TicketSigner, TicketVerifier};
use samestep_lockstep::{Channel, ClientOptions, MatchOptions, Origin};

use crate::game_client::GameClient;
use crate::raw_peer::{RawPeer, opening};
use crate::*;

const ALONE: &str = "b.toml --match m --player 1 --player 2 --pacing unpaced";
const FORMATS: &str = include_str!("../../../docs/formats.md");

/// With the keys `private` and `public`.
pub(crate) fn folder_with_keys() -> Folder {
    let folder = Folder::new();
    folder.samestep("ticket keys private public").finish(0);
    folder
}

/// The flag that gives `join` a new ticket.
pub(crate) fn ticket(folder: &Folder, arguments: &str) -> String {
    let mut signer = folder.samestep(&format!("ticket sign {arguments}"));
    signer.finish(0);
    format!("--ticket {}", signer.output().trim())
}

/// As a matchmaker would that has none of Samestep's code.
fn sign_claims(key: &str, claims: &str) -> String {
    let [header, claims] = [r#"{"alg":"EdDSA"}"#, claims].map(|part| URL_SAFE_NO_PAD.encode(part));
    let signature = KeyPair::from_pem(key).unwrap().sign(format!("{header}.{claims}").as_bytes());
    format!("{header}.{claims}.{}", URL_SAFE_NO_PAD.encode(signature.unwrap()))
}

#[test]
fn the_manuals_test_vector_holds() {
    let signer = TicketSigner::from_pem(FORMATS).unwrap();
    let expires = UNIX_EPOCH + Duration::from_secs(2_000_000_000);
    let ticket = Ticket::new("duel", TicketRole::Player(vec![Player(1), Player(3)]), expires);
    let text = signer.sign(&ticket).unwrap();
    assert!(FORMATS.contains(&text.replace('.', ".\n")) && FORMATS.contains(&signer.public_pem()));
    let verifier = TicketVerifier::from_pem(FORMATS).unwrap();
    assert_eq!(verifier.verify(&text).unwrap(), ticket);
    for at in 0..text.len() {
        let other = if &text[at..=at] == "A" { "B" } else { "A" };
        assert!(verifier.verify(&[&text[..at], other, &text[at + 1..]].concat()).is_err(), "{at}");
        assert!(verifier.verify(&text[..at]).is_err(), "{at}");
    }
}

#[test]
fn claims_are_read_as_other_libraries_write_them_and_mistakes_are_named() {
    let key = TicketSigner::generate_pem().unwrap();
    let public = TicketSigner::from_pem(&key).unwrap().public_pem();
    let verifier = TicketVerifier::from_pem(&format!("\u{feff}{}", public.replace('\n', "\r\n")));
    let verify = |claims: &str| verifier.as_ref().unwrap().verify(&sign_claims(&key, claims));
    let good = r#"{"exp": 5.5, "aud": ["x", "samestep-relay"], "sub": "\u00e9", "role": "referee",
        "match": "m", "host": true}"#;
    let ticket = verify(good).unwrap();
    assert!(ticket.may_host && ticket.role == TicketRole::Referee);
    let mistakes = [
        ("samestep-relay", "shop", "`aud` is not"),
        ("\"exp\"", "\"iat\"", "missing field `exp`"),
        ("5.5", "1800000000000", "`exp` is not a time in seconds"),
        ("referee", "judge", "unknown variant `judge`"),
        ("referee", r"a\u001b[2J\nb", "unknown variant `a [2J b`"),
        ("\"referee\"", "\"player\"", "a player needs 1 to 16 `seats`"),
        ("\"referee\"", "\"player\", \"seats\": [17]", "a player needs 1 to 16 `seats`"),
        ("\"referee\"", "\"spectator\", \"seats\": [1]", "only a player has `seats`"),
    ];
    for (right, wrong, expected) in mistakes {
        let said = verify(&good.replace(right, wrong)).unwrap_err().to_string();
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn strangers_can_neither_open_nor_enter_a_match() {
    let folder = folder_with_keys();
    folder.samestep("ticket keys other other-public").finish(0);
    let relay = folder.relay("--ticket-key public");
    let key = fs::read_to_string(folder.path("private")).unwrap();
    let old = r#"{"aud":"samestep-relay","match":"m","role":"player","seats":[2],"exp":1}"#;
    let cases = [
        (String::new(), "this relay needs a ticket"),
        ("--ticket guess".to_owned(), "is no JSON Web Token"),
        (ticket(&folder, "other --match m --player 2"), "not signed by a key that the relay knows"),
        (ticket(&folder, "private --match n --player 2"), "is for another match"),
        (format!("--ticket {}", sign_claims(&key, old)), "the ticket expired"),
    ];
    let try_all = || {
        for (flag, expected) in &cases {
            let said = relay.join(&format!("b.toml --match m --player 2 {flag}")).finish(1);
            assert!(said.contains(expected), "{said}");
        }
    };
    let idle_bytes = relay.metric("memory_bytes");
    try_all();
    assert_eq!(
        (relay.metric("opened_matches_total"), relay.metric("memory_bytes")),
        (0, idle_bytes)
    );
    let join = |player| {
        let seat = format!("--match m --player {player}");
        let ticket = ticket(&folder, &format!("private {seat}"));
        relay.join(&format!("b.toml --pacing unpaced {seat} {ticket}"))
    };
    let mut host = join(1);
    relay.logged("joined", 1);
    try_all();
    assert_eq!(join(2).json(0)["hash"], host.json(0)["hash"]);
    assert_eq!(relay.metric("refused_tickets_total"), 10);
}

#[test]
fn a_ticket_gives_its_own_seats_or_role_and_no_other() {
    let folder = folder_with_keys();
    let relay = folder.relay("--ticket-key public");
    let join = |granted: &str, asked: &str| {
        let ticket = ticket(&folder, &format!("private --match m {granted}"));
        relay.join(&format!("b.toml --match m --pacing unpaced {asked} {ticket}"))
    };
    // Seat 1 is the lowest free one.
    let mut host = join("--player 2", "");
    assert_eq!(relay.logged("joined", 1)[0]["players"], "2");
    for (granted, asked) in [
        ("--player 3", "--player 1"),
        ("--player 1", "--spectate"),
        ("--spectate", "--player 1"),
        ("--referee", ""),
    ] {
        assert!(join(granted, asked).finish(1).starts_with("refused"), "{granted} {asked}");
    }
    let mut spectator = join("--spectate", "--spectate");
    relay.logged("joined", 2);
    let hash = &join("--player 1", "").json(0)["hash"];
    assert!(host.json(0)["hash"] == *hash && spectator.json(0)["hash"] == *hash);
}

#[test]
fn an_open_relay_can_honour_tickets_of_any_of_its_keys() {
    let folder = folder_with_keys();
    folder.samestep("ticket keys next next-public").finish(0);
    let keys = ["public", "next-public"].map(|name| fs::read_to_string(folder.path(name)).unwrap());
    folder.write("both", &keys.concat());
    let relay = folder.relay("--ticket-key both --tickets-optional");
    let mut host = relay.join("b.toml --match m --player 1 --pacing unpaced");
    relay.logged("joined", 1);
    relay.join("b.toml --match m --spectate").finish(1);
    relay.join("b.toml --match m --player 2 --ticket guess").finish(1);
    let spectators = ["private", "next"].map(|key| {
        let ticket = ticket(&folder, &format!("{key} --match m --spectate"));
        relay.join(&format!("b.toml --match m --spectate {ticket}"))
    });
    relay.logged("joined", 3);
    relay.join("b.toml --match m --player 2").finish(0);
    for mut spectator in spectators {
        assert_eq!(spectator.json(0)["hash"], host.json(0)["hash"]);
    }
}

#[test]
fn only_a_ticket_makes_a_referee_or_a_host_without_a_seat() {
    let folder = folder_with_keys();
    let relay = folder.relay("--ticket-key public --tickets-optional");
    let seatless = |granted: &str, is_referee| {
        let mut options = ClientOptions::default();
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(7, 1))));
        (options.seats, options.is_referee) = (Vec::new(), is_referee);
        let flag = ticket(&folder, &format!("private --match m {granted}"));
        GameClient::new(&relay, "m", flag.strip_prefix("--ticket ").unwrap(), options)
    };
    for granted in ["--player 1", "--spectate --host"] {
        let mut pretender = seatless(granted, true);
        let said = eventually("a refusal", || pretender.frame().then(|| pretender.closed.clone()));
        assert!(said.unwrap().contains("referee"));
    }
    let mut referee = seatless("--referee --host", true);
    eventually("the lobby", || {
        referee.frame();
        relay.logged("joined", 0).pop()
    });
    let mut player = GameClient::new(&relay, "m", "", ClientOptions::default());
    eventually("a refereed tick", || {
        assert!(!referee.frame(), "{:?}", referee.closed);
        player.frame();
        referee.client.status().agreed_tick.filter(|tick| *tick >= 3)
    });
}

#[test]
fn a_ticket_serves_on_any_relay_until_it_expires_and_then_only_in_its_running_match() {
    let folder = folder_with_keys();
    let [relay, spare] = [(); 2].map(|()| folder.relay("--ticket-key public"));
    let lasting = ticket(&folder, "private --match m --player 1 --player 2");
    spare.join(&format!("{ALONE} {lasting}")).finish(0);
    let mut host = relay.join(&format!("b.toml --match m --player 1 --ticks 100000 {lasting}"));
    relay.logged("joined", 1);
    let brief = ticket(&folder, "private --match m --player 2 --lifetime 5");
    let expires = SystemTime::now() + Duration::from_secs(5);
    let guest = format!("b.toml --match m --player 2 --ticks 100000 --token t {brief}");
    let mut first = relay.join(&guest);
    relay.await_ticks(5);
    eventually("the expiry", || expires.elapsed().ok());
    assert!(first.child.try_wait().unwrap().is_none());
    drop(first);
    let again = relay.join(&guest);
    eventually("the rejoin", || again.errors().contains("from a peer's state").then_some(()));
    assert!(spare.join(&guest).finish(1).contains("the ticket expired"));
    assert!(host.child.try_wait().unwrap().is_none());
}

#[test]
fn an_old_client_is_told_both_versions_and_a_later_field_is_skipped() {
    let folder = folder_with_keys();
    for flags in ["", "--ticket-key public"] {
        let relay = folder.signed_relay(flags);
        let mut old = RawPeer::connect(&relay);
        old.write(b"\x01\0m\x0a\0samestep\x01\0");
        assert!(old.await_refusal().contains("protocol version: the relay 2, this client 1"));

        let flag = ticket(&folder, "private --match m --player 1");
        let text = flag.strip_prefix("--ticket ").unwrap().as_bytes();
        let fields = [&b"\xf0\x02\0ab\x01"[..], &(text.len() as u16).to_le_bytes(), text].concat();
        let mut later = RawPeer::connect(&relay);
        later.send(Channel::Reliable, &opening(b"m", &fields));
        later.flush();
        relay.logged("opened", 1);
    }
}

#[test]
fn keys_are_kept_safe_and_mistakes_name_their_cause() {
    let folder = folder_with_keys();
    let key = fs::read(folder.path("private")).unwrap();
    let cases = [
        ("ticket keys private new", "private: cannot write a new key"),
        ("ticket keys new private", "private: cannot write a new key"),
        ("ticket sign public --match m --spectate", "public: it holds no unencrypted Ed25519"),
        ("ticket sign private --match m", "required arguments"),
        ("ticket sign private --match m --player 1 --referee", "cannot be used with"),
        ("relay --listen 127.0.0.1:0 --ticket-key private", "private: expected one or more"),
        ("relay --listen 127.0.0.1:0 --tickets-optional", "--ticket-key"),
    ];
    for (arguments, expected) in cases {
        let said = folder.samestep(arguments).finish(2);
        assert!(said.contains(expected), "{arguments}: {said}");
    }
    assert!(fs::read(folder.path("private")).unwrap() == key && !folder.path("new").exists());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&folder.path("private").metadata().unwrap()) & 0o77,
        0
    );
}
