//! Closing ticks.

use std::time::Duration;

use samestep_core::{Player, TickInput};

use super::{Authority, Connection, Peer, Phase};
use crate::events::AuthorityEvent;
use crate::limits::{LOAD_TIMEOUT, MAX_LAG_TICKS};
use crate::options::Pacing;
use crate::reason::Reason;
use crate::wire::{Down, plain};

/// A shorter wait is not worth showing to players.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);
const NOTICEABLE_LOAD: Duration = Duration::from_secs(2);
/// After a longer hitch of its own, the authority does not make up for the lost time.
const LONGEST_HITCH: Duration = Duration::from_secs(1);

impl Authority {
    pub(super) fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Playing)
            && !self.pace.is_paused
            && self.held_seats().any(|(.., peer)| peer.is_caught_up)
    }

    pub(super) fn close_due_ticks(&mut self, now: Duration) {
        if matches!(self.phase, Phase::Starting(since) if now >= since + NOTICEABLE_LOAD) {
            let loading = self.held_seats().filter(|(.., peer)| peer.deadline.is_some());
            self.wait_for(loading.map(|(player, ..)| player).collect());
        }
        let pacing = self.terms.pacing;
        if !self.is_running() {
            (self.next_close, self.blocked_since) = (now, None);
        } else if now > self.next_close + LONGEST_HITCH {
            self.next_close = now;
        }
        while self.is_running() && (pacing == Pacing::Unpaced || now >= self.next_close) {
            let tick = self.log.closed() + 1;
            let late = self.late_for(tick);
            if !late.is_empty() {
                return self.block(now, &late);
            }
            self.blocked_since = None;
            self.wait_for(Vec::new());
            self.close_tick(tick);
            self.next_close += self.pace.period(self.terms.tick_rate);
        }
    }

    /// The connections whose input `tick` must wait for. It never waits for a spectator.
    fn late_for(&self, tick: u32) -> Vec<Connection> {
        let pacing = self.terms.pacing;
        let seated = self.held_seats().filter(|(.., peer)| peer.is_caught_up && peer.ready < tick);
        let unready = seated.filter(|_| pacing != Pacing::Scheduled).map(|(_, holder, _)| holder);
        // An unpaced match must wait for a client that rejoins, or that client could never catch
        // up.
        let is_far_behind = |peer: &Peer| {
            let is_far =
                peer.oldest_needed().is_some_and(|oldest| oldest + MAX_LAG_TICKS / 2 < tick);
            pacing == Pacing::Unpaced && !peer.is_spectator && is_far
        };
        unready.chain(self.connections(is_far_behind)).collect()
    }

    fn block(&mut self, now: Duration, late: &[Connection]) {
        self.next_close = now;
        let waited = now.saturating_sub(*self.blocked_since.get_or_insert(now));
        if waited >= NOTICEABLE_WAIT {
            let seats = self.held_seats().filter(|(_, holder, _)| late.contains(holder));
            self.wait_for(seats.map(|(player, ..)| player).collect());
        }
        // Withholding input would otherwise be a pause that nobody can end.
        if waited > LOAD_TIMEOUT && self.held_seats().any(|(_, holder, _)| !late.contains(&holder))
        {
            let tick = self.log.closed() + 1;
            let cause = format!("holding up a tick ({} s)", LOAD_TIMEOUT.as_secs());
            let unready =
                |one: &&Connection| self.peers[one].is_caught_up && self.peers[one].ready < tick;
            for connection in Vec::from_iter(late.iter().filter(unready)) {
                self.close(*connection, Reason::Limit(cause.clone()));
            }
        }
    }

    pub(super) fn wait_for(&mut self, players: Vec<Player>) {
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
        self.log.push(plain(&input));
    }
}
