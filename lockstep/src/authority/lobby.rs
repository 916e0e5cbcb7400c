//! A new match, from the host's offer to its start.

use std::time::Duration;

use samestep_core::Player;

use super::{Authority, Connection, Log, Peer, Phase, Reference, SeatState, Stage};
use crate::limits::{LOAD_TIMEOUT, MAX_STATE_BYTES};
use crate::link::Framed;
use crate::reason::Reason;
use crate::wire::{Charter, Hello, Lineage, Pace, SeatRecord, Terms, ToClient};

impl Authority {
    pub(super) fn ask_for_offer(
        &mut self,
        now: Duration,
        from: Connection,
        hello: Box<Hello>,
    ) -> Result<(), Reason> {
        let peer = self.peer(from);
        if hello.can_host && (!hello.claims.is_empty() || peer.rights.may_host) {
            peer.link.send_control(&ToClient::OfferWanted);
            peer.enter(Stage::Offering(hello), Some(now + LOAD_TIMEOUT));
        } else if hello.is_referee {
            peer.queue(hello, None);
        } else if hello.can_host || hello.has_token() {
            // The client that offers the match may be only a moment behind.
            peer.stage = Stage::Queued(hello, Reason::NoMatch);
        } else {
            return Err(Reason::NoMatch);
        }
        Ok(())
    }

    pub(super) fn accept_offer(
        &mut self,
        now: Duration,
        from: Connection,
        terms: Terms,
        origin: Vec<u8>,
    ) -> Result<(), Reason> {
        let Stage::Offering(hello) = std::mem::replace(&mut self.peer(from).stage, Stage::Greeting)
        else {
            return Err(Reason::malformed("an offer that was not asked for"));
        };
        terms.check()?;
        Reason::within(origin.len(), MAX_STATE_BYTES, "the bytes in a set-up or snapshot")?;
        self.reference = Some(Reference::new(&hello)?);
        let seats = (1..).map(Player).zip(&terms.seats).map(|(player, seat)| {
            let record = SeatRecord { has_surrendered: seat.has_surrendered, ..<_>::default() };
            SeatState::new(player, record, seat.last_sequence)
        });
        self.seats = seats.collect();
        self.log = Log::new(terms.first_tick);
        self.pace = Pace { tick: terms.first_tick, ..Pace::NORMAL };
        let welcome = Framed::new(&ToClient::Lobby(terms.clone(), origin));
        self.phase = Phase::Lobby { welcome, opened_at: now, is_start_requested: false };
        (self.allows_spectators, self.terms, self.host) =
            (terms.allows_spectators, terms, Some(from));
        self.admit(now, from, hello)?;
        let own = self.seats.iter_mut().filter(|seat| seat.holder == Some(from));
        own.for_each(|seat| seat.record.runs_authority = !self.is_dedicated);
        Ok(())
    }

    pub(super) fn takes_choices(&self) -> bool {
        self.is_in_lobby() && !self.terms.is_snapshot
    }

    /// Handles clients that come to resume their match when someone has already opened a lobby
    /// here. The lobby is closed if it holds only players of that match, or if it is new and they
    /// outnumber the rest.
    pub(super) fn contest_lobby(
        &mut self,
        now: Duration,
        from: Connection,
        hello: Box<Hello>,
    ) -> Result<(), Reason> {
        let (Phase::Lobby { opened_at, .. }, Some(account)) = (&self.phase, &hello.account) else {
            return Err(Reason::OtherMatch);
        };
        let is_member = |peer: &Peer| match &peer.stage {
            Stage::Lobby(Some(own)) => own.proven_seats(&account.roster).next().is_some(),
            Stage::Queued(own, _) => {
                own.account.as_ref().is_some_and(|one| one.charter == account.charter)
            }
            _ => false,
        };
        let members = self.connections(is_member);
        let strangers = self.connections(|peer| peer.is_admitted() && !is_member(peer));
        let is_new = now <= opened_at.saturating_add(self.options.timeout);
        // This client is not among `members`.
        let gives_way = strangers.is_empty() || (is_new && members.len() >= strangers.len());
        if !gives_way {
            self.peer(from).stage = Stage::Queued(hello, Reason::OtherMatch);
            return Ok(());
        }
        strangers.into_iter().for_each(|stranger| self.close(stranger, Reason::OtherMatch));
        for peer in self.peers.values_mut() {
            if let Stage::Lobby(own) = &mut peer.stage
                && let Some(own) = own.take()
            {
                peer.enter(Stage::Gathered(own), None);
            }
        }
        self.begin_gathering(from, hello)
    }

    /// Starts only after every player has answered a last roll call, so that a client that crashed
    /// in the lobby takes no seat into the match.
    pub(super) fn start_if_ready(&mut self, now: Duration) {
        let Phase::Lobby { is_start_requested, .. } = self.phase else { return };
        let held = self.held_seats().count();
        let is_full = self.terms.starts_when_full && held == self.seats.len();
        if held == 0 || !(is_full || is_start_requested) {
            return self.peers.values_mut().for_each(|peer| peer.roll_call = None);
        }
        if self.held_seats().any(|(.., peer)| peer.roll_call.is_none()) {
            self.replace_foreign_tokens();
            self.roster_changed = true;
            self.announce_roster();
            for peer in self.peers.values_mut() {
                peer.roll_call = Some(peer.link.control_delivered().end);
            }
        }
        let has_answered =
            |peer: &Peer| Some(peer.link.control_delivered().start) >= peer.roll_call;
        if self.held_seats().all(|(.., peer)| has_answered(peer)) {
            self.start(now);
        }
    }

    fn start(&mut self, now: Duration) {
        self.announce_roster();
        let first_tick = self.terms.first_tick;
        let nonce = u64::from_le_bytes(self.derive(("match", now)));
        let locks = self.seats.iter().map(|seat| seat.record.lock).collect();
        let charter = Charter { terms: self.terms.clone(), nonce, locks };
        self.lineage = Lineage::default().continued(first_tick, nonce);
        for (&to, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_admitted()) {
            let wants_header = self.host == Some(to) && self.recording.begin(now, to, first_tick);
            let (charter, lineage) = (charter.clone(), self.lineage.clone());
            peer.link.send_control(&ToClient::Start { charter, lineage, wants_header });
            peer.play(first_tick, first_tick);
            peer.deadline = Some(peer.begin_loading(now, first_tick));
            (peer.is_caught_up, peer.is_present, peer.keeps_from) = (true, true, first_tick);
        }
        (self.phase, self.charter) = (Phase::Starting(now), Some(charter));
    }
}
