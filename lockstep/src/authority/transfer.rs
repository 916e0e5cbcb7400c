//! Fetching a state from a peer for those who rejoin, join late or have desynced.

use std::time::Duration;

use super::{Authority, Connection, Peer, Phase, Stage};
use crate::Reason;
use crate::limits::{MAX_INPUT_DELAY_TICKS, MAX_STATE_BYTES, TRANSFER_TIMEOUT};
use crate::wire::{Down, ToClient};

pub(super) struct Transfer {
    donor: Connection,
    pub(super) tick: u32,
    deadline: Duration,
}

fn can_take(peer: &Peer, donor: Connection) -> bool {
    matches!(peer.stage, Stage::Stateless) && !peer.failed_donors.contains(&donor)
}

impl Authority {
    pub(super) fn arrange_transfer(&mut self, now: Duration) {
        let is_dead =
            |old: &mut Transfer| now > old.deadline || !self.peers.contains_key(&old.donor);
        if let Some(failed) = self.transfer.take_if(is_dead) {
            self.rule_out(failed.donor);
        }
        let has_players = self.playing_seats().next().is_some();
        if self.transfer.is_some() || (self.phase != Phase::Playing && has_players) {
            return;
        }
        let mut peers = self.peers.iter();
        let needy = peers.find(|(_, peer)| matches!(peer.stage, Stage::Stateless));
        let Some((&needy, needy_peer)) = needy else { return };
        let donors = self.peers.iter().filter(|(id, peer)| {
            matches!(peer.stage, Stage::Playing | Stage::Loading) && can_take(needy_peer, **id)
        });
        let is_ready = |peer: &Peer| {
            matches!(peer.stage, Stage::Playing) && peer.unchecked > self.terms.first_tick
        };
        // An old state would leave much to catch up, and its ticks may be about to be forgotten.
        let is_stale = |peer: &Peer| peer.unchecked + MAX_INPUT_DELAY_TICKS < self.log.unjudged();
        let rank = |peer: &Peer| {
            (!is_ready(peer), is_stale(peer), !peer.is_caught_up, peer.link.round_trip())
        };
        match donors.min_by_key(|(_, peer)| rank(peer)) {
            None => self.close(needy, Reason::NoState),
            Some((&donor, peer)) if is_ready(peer) => {
                let tick = peer.unchecked - 1;
                self.peer(donor).link.send_live(&Down::StateWanted(tick));
                self.peer(donor).owed_states.push(tick);
                self.transfer = Some(Transfer { donor, tick, deadline: now + TRANSFER_TIMEOUT });
            }
            Some(_) => {}
        }
    }

    fn rule_out(&mut self, donor: Connection) {
        let needy = self.peers.values_mut().filter(|peer| can_take(peer, donor));
        needy.for_each(|peer| peer.failed_donors.push(donor));
    }

    pub(super) fn pass_state_on(
        &mut self,
        now: Duration,
        donor: Connection,
        tick: u32,
        state: Vec<u8>,
    ) -> Result<(), Reason> {
        let owed = &mut self.peer(donor).owed_states;
        Reason::unless(owed.first() == Some(&tick), "a state that was not asked for")?;
        owed.remove(0);
        Reason::within(state.len(), MAX_STATE_BYTES, "the bytes in a snapshot")?;
        if self.transfer.take_if(|wanted| (wanted.donor, wanted.tick) == (donor, tick)).is_none() {
            return Ok(());
        }
        let Some(hash) = self.log.agreed_hash(tick).filter(|_| !state.is_empty()) else {
            self.rule_out(donor);
            return Ok(());
        };
        let state = ToClient::State(tick, state);
        for peer in self.peers.values_mut().filter(|peer| can_take(peer, donor)) {
            // A client learns from these which of its commands have run.
            while peer.fed < Some(tick) && self.log.send_next(peer) {}
            peer.link.send_control(&state);
            peer.link.send_live(&Down::Restart(tick, hash));
            (peer.stage, peer.deadline) = (Stage::Loading, Some(now + TRANSFER_TIMEOUT));
            (peer.fed, peer.unchecked, peer.told_unchecked) = (Some(tick), tick + 1, tick + 1);
            // Until the state proves right. Either side could be lying, so neither is closed.
            peer.failed_donors.push(donor);
        }
        Ok(())
    }

    pub(super) fn on_loaded(
        &mut self,
        now: Duration,
        from: Connection,
        is_right: bool,
    ) -> Result<(), Reason> {
        let peer = self.peer(from);
        Reason::unless(matches!(peer.stage, Stage::Loading), "a state that was never sent")?;
        if is_right {
            peer.failed_donors.clear();
        }
        self.enter(now, from, if is_right { Stage::Playing } else { Stage::Stateless });
        Ok(())
    }
}
