//! Closing ticks, and keeping them until every client has them.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::{Player, TickInput};

use super::{Authority, Peer, Phase, Stage};
use crate::limits::{MAX_LAG_BYTES, MAX_LAG_TICKS};
use crate::wire::{Down, Hash};
use crate::{AuthorityEvent, Pacing, Reason};

/// A shorter wait is not worth showing to players.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);
/// After a longer hitch of its own, the authority does not make up for the lost time.
const LONGEST_HITCH: Duration = Duration::from_secs(1);

/// The ticks from the oldest that anyone needs to the last closed.
#[derive(Default)]
pub(super) struct Log {
    first: u32,
    inputs: VecDeque<Vec<u8>>,
    bytes: usize,
    /// From `first` to the last tick that has a verdict.
    pub(super) agreed: VecDeque<Hash>,
}

impl Log {
    pub(super) fn new(first: u32) -> Self {
        Self { first, inputs: [Vec::new()].into(), ..Self::default() }
    }

    pub(super) fn closed(&self) -> u32 {
        self.first + (self.inputs.len() as u32).saturating_sub(1)
    }

    /// The first tick without a verdict.
    pub(super) fn unjudged(&self) -> u32 {
        self.first + self.agreed.len() as u32
    }

    pub(super) fn agreed_hash(&self, tick: u32) -> Option<Hash> {
        self.agreed.get(tick.checked_sub(self.first)? as usize).copied()
    }

    pub(super) fn input(&self, tick: u32) -> &[u8] {
        &self.inputs[(tick - self.first) as usize]
    }

    pub(super) fn send_next(&self, peer: &mut Peer) -> bool {
        let Some(fed) = peer.fed.as_mut().filter(|fed| **fed < self.closed()) else { return false };
        *fed += 1;
        peer.link.send_live(&Down::Tick(self.input(*fed).to_vec()));
        true
    }

    /// Only as the link has room, so that a slow client costs no copy of the log.
    pub(super) fn feed(&self, peer: &mut Peer) {
        while peer.link.has_room() && self.send_next(peer) {}
        if peer.unchecked > peer.told_unchecked && matches!(peer.stage, Stage::Playing) {
            peer.told_unchecked = peer.unchecked;
            peer.link.send_live_lazily(&Down::Agreed(peer.unchecked - 1));
        }
    }
}

/// The oldest tick that must be kept for this peer.
fn oldest_needed(peer: &Peer) -> Option<u32> {
    peer.fed.map(|fed| match peer.stage {
        Stage::Stateless => fed,
        _ => fed.min(peer.unchecked.saturating_sub(1)),
    })
}

impl Authority {
    pub(super) fn is_running(&self) -> bool {
        self.phase == Phase::Playing
            && !self.pace.is_paused
            && self.playing_seats().next().is_some()
    }

    pub(super) fn close_due_ticks(&mut self, now: Duration) {
        let pacing = self.terms.pacing;
        if !self.is_running() || now > self.next_close + LONGEST_HITCH {
            self.next_close = now;
        }
        while self.is_running() && (pacing == Pacing::Unpaced || now >= self.next_close) {
            let tick = self.log.closed() + 1;
            let late = self.late_for(tick);
            if !late.is_empty() {
                self.next_close = now;
                if now >= *self.blocked_since.get_or_insert(now) + NOTICEABLE_WAIT {
                    self.wait_for(late);
                }
                return;
            }
            self.blocked_since = None;
            self.wait_for(Vec::new());
            self.close_tick(tick);
            self.next_close += self.pace.period(self.terms.tick_rate);
        }
    }

    /// The players that `tick` must wait for. It never waits for a spectator.
    fn late_for(&self, tick: u32) -> Vec<Player> {
        let pacing = self.terms.pacing;
        let is_late = |peer: &Peer| {
            // Without a schedule, only this lets someone who rejoins keep up.
            let awaited = self.transfer.as_ref().filter(|_| matches!(peer.stage, Stage::Stateless));
            let oldest =
                oldest_needed(peer).into_iter().chain(awaited.map(|state| state.tick)).min();
            let is_far_behind = oldest.is_some_and(|oldest| oldest + MAX_LAG_TICKS / 2 < tick);
            (pacing != Pacing::Scheduled && peer.is_caught_up && peer.ready < tick)
                || (pacing == Pacing::Unpaced && is_far_behind)
        };
        let seats = self.seats.iter();
        let late = seats.filter(|seat| seat.holder.is_some_and(|one| is_late(&self.peers[&one])));
        late.map(|seat| seat.player).collect()
    }

    fn wait_for(&mut self, players: Vec<Player>) {
        if players != self.waiting_for {
            self.broadcast(&Down::Waiting(players.clone()));
            self.report(AuthorityEvent::Waiting(players.clone()));
            self.waiting_for = players;
        }
    }

    fn close_tick(&mut self, tick: u32) {
        let mut input = TickInput::default();
        for seat in &mut self.seats {
            let is_present = seat.holder.is_some_and(|holder| self.peers[&holder].is_present);
            seat.fill(tick, is_present, &self.terms.idle_input, &mut input);
        }
        let mut bytes = Vec::new();
        if input != TickInput::default() {
            input.write_bytes(&mut bytes);
        }
        // The limit counts lengths, so no spare capacity may be kept.
        bytes.shrink_to_fit();
        self.log.bytes += bytes.len();
        self.log.inputs.push_back(bytes);
    }

    pub(super) fn trim_log(&mut self) {
        let needed = self.peers.values().filter_map(oldest_needed);
        let needed = needed.chain(self.transfer.as_ref().map(|transfer| transfer.tick)).min();
        let log = &mut self.log;
        while log.agreed.len() > 1 && needed.is_none_or(|needed| log.first < needed) {
            log.agreed.pop_front();
            log.bytes -= log.inputs.pop_front().map_or(0, |input| input.len());
            log.first += 1;
        }
        let over = Reason::within(log.inputs.len(), MAX_LAG_TICKS as usize, "ticks behind")
            .and_then(|()| Reason::within(log.bytes, MAX_LAG_BYTES, "bytes behind"));
        if let Err(reason) = over {
            // A peer whose hashes only await someone else's is not the one that is behind.
            let oldest = log.first + 1;
            self.transfer.take_if(|transfer| transfer.tick <= oldest);
            self.close_where(|peer| match oldest_needed(peer) {
                Some(tick) if tick <= oldest && peer.hashes.is_empty() => Err(reason.clone()),
                _ => Ok(()),
            });
        }
    }
}
