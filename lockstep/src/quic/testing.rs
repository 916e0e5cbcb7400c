//! Helpers for the tests that need this module's private items.

use std::time::{Duration, Instant};

use samestep_core::{Builder, Setup};

use super::{Identity, Relay, RelayLink, RelayOptions, Trust};
use crate::client::Client;
use crate::events::ClientEvent;
use crate::options::{ClientOptions, MatchOptions, Origin, Pacing};
use crate::reason::Reason;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) fn identity() -> (Identity, Trust) {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let identity = Identity::from_pem(&made.cert.pem(), &made.signing_key.serialize_pem()).unwrap();
    let trust = Trust::pinned(identity.fingerprint());
    (identity, trust)
}

pub(super) fn relay(address: &str) -> (Relay, Trust) {
    let (identity, trust) = identity();
    (Relay::bind(address.parse().unwrap(), &identity, RelayOptions::default()).unwrap(), trust)
}

/// Plays an unpaced match alone.
pub(super) struct Solo {
    pub(super) link: RelayLink,
    client: Client,
    clock: Instant,
    pub(super) closed: Option<Reason>,
}

impl Solo {
    pub(super) fn new(link: RelayLink) -> Self {
        let mut offer = MatchOptions::new(Origin::Setup(Setup::new(7, 1)));
        offer.pacing = Pacing::Unpaced;
        let mut options = ClientOptions::default();
        (options.offer, options.link.timeout) = (Some(offer), PATIENCE);
        let client = Client::new(Duration::ZERO, &Builder::new().freeze().unwrap(), options);
        Self { link, client, clock: Instant::now(), closed: None }
    }

    /// Gives the relay a turn, and then the client. Returns the last agreed tick.
    pub(super) fn frame(&mut self, relay: &mut Relay) -> u32 {
        relay.turn(Duration::from_millis(1)).unwrap();
        let now = self.clock.elapsed();
        assert!(now < PATIENCE, "gave up waiting");
        self.link.receive(now, &mut self.client);
        while self.client.step(now) {}
        self.link.send(now, &mut self.client);
        while let Some(event) = self.client.poll_event() {
            if let ClientEvent::Closed(reason) = event {
                self.closed = Some(reason);
            }
        }
        self.client.status().agreed_tick.unwrap_or(0)
    }

    pub(super) fn play_to(&mut self, relay: &mut Relay, tick: u32) {
        while self.frame(relay) < tick {
            assert_eq!(self.closed, None);
        }
    }

    pub(super) fn await_close(&mut self, relay: &mut Relay) -> String {
        loop {
            if let Some(reason) = &self.closed {
                return reason.to_string();
            }
            self.frame(relay);
        }
    }
}
