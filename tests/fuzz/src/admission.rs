//! What a relay reads before it admits a client: the first packet, the ticket and the keys.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::signature::Ed25519KeyPair;
use samestep_lockstep::quic::{TicketSigner, TicketVerifier, rewrite_opening};

use crate::choices::Choices;
use crate::{assert_printable, edits, in_mode};

const OPENING: u8 = 0;
const TICKET: u8 = 1;
/// The harness signs these two, or no claim would ever be read.
const CLAIMS: u8 = 2;
const EDITED_CLAIMS: u8 = 3;
const KEYS: u8 = 4;

/// An Ed25519 private key in the form of RFC 8410.
const KEY: &[u8] =
    b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20a key that only the fuzzer uses.";
const PLAYER: &str = r#"{
"aud": ["samestep-relay", "referee spectator"],
"match": "duel",
"role": "player",
"seats": [1, 2],
"host": false,
"exp": 1900000000
}"#;

static PEM: LazyLock<String> = LazyLock::new(|| {
    format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", STANDARD.encode(KEY))
});
static PAIR: LazyLock<Ed25519KeyPair> =
    LazyLock::new(|| Ed25519KeyPair::from_pkcs8_maybe_unchecked(KEY).unwrap());
static SIGNER: LazyLock<TicketSigner> = LazyLock::new(|| TicketSigner::from_pem(&PEM).unwrap());
static VERIFIER: LazyLock<TicketVerifier> =
    LazyLock::new(|| TicketVerifier::from_pem(&SIGNER.public_pem()).unwrap());

pub fn seeds() -> Vec<Vec<u8>> {
    let ticket = sign(PLAYER.as_bytes());
    let opening = [b"duel\0\x02\0\x01\x02\0ab\x03\0\0\x02\x10\0", &[7; 16][..]].concat();
    assert!(VERIFIER.verify(&ticket).is_ok() && rewrite_opening(&opening).is_ok());
    vec![
        in_mode(OPENING, opening),
        in_mode(TICKET, ticket),
        in_mode(CLAIMS, PLAYER),
        in_mode(EDITED_CLAIMS, [0, 1, 2]),
        in_mode(KEYS, &*PEM),
        in_mode(KEYS, SIGNER.public_pem()),
    ]
}

pub fn run(bytes: &[u8]) {
    let mut choices = Choices(bytes);
    match choices.byte() % 5 {
        OPENING => read_opening(choices.0),
        TICKET => read_ticket(&String::from_utf8_lossy(choices.0)),
        CLAIMS => read_ticket(&sign(choices.0)),
        EDITED_CLAIMS => {
            read_ticket(&sign(edits::apply(PLAYER, &edits::words([PLAYER]), choices).as_bytes()));
        }
        _ => {
            let pem = String::from_utf8_lossy(choices.0);
            let errors = [TicketSigner::from_pem(&pem).err(), TicketVerifier::from_pem(&pem).err()];
            errors.iter().flatten().for_each(|error| assert_printable(error));
        }
    }
}

fn sign(claims: &[u8]) -> String {
    let signed = format!("e30.{}", URL_SAFE_NO_PAD.encode(claims));
    format!("{signed}.{}", URL_SAFE_NO_PAD.encode(PAIR.sign(signed.as_bytes())))
}

fn read_opening(bytes: &[u8]) {
    if let Ok(written) = rewrite_opening(bytes) {
        assert_eq!(rewrite_opening(&written).as_ref(), Ok(&written));
    }
}

fn read_ticket(text: &str) {
    match VERIFIER.verify(text) {
        Ok(ticket) => assert_eq!(VERIFIER.verify(&SIGNER.sign(&ticket).unwrap()).unwrap(), ticket),
        Err(error) => assert_printable(&error),
    }
}
