//! Comparing every tick's hashes.

use std::cmp::Reverse;
use std::time::Duration;

use samestep_core::Player;

use super::log::Verdict;
use super::{Authority, Connection, Phase, Stage};
use crate::events::{AuthorityEvent, Evidence};
use crate::limits::MAX_INPUT_DELAY_TICKS;
use crate::wire::Hash;

/// A connection's hash of one tick.
pub(super) type Vote = (Connection, Hash);

impl Authority {
    pub(super) fn judge(&mut self, now: Duration) {
        if !matches!(self.phase, Phase::Starting(_) | Phase::Playing) {
            return;
        }
        loop {
            self.settle_dispute(now);
            if self.dispute.is_none() {
                self.check_against_verdicts(now);
            }
            if self.dispute.is_some() || !self.judge_next_tick(now) {
                break;
            }
        }
        let closed = self.log.closed();
        for peer in self.peers.values_mut().filter(|peer| peer.is_playing()) {
            if peer.unhashed() + MAX_INPUT_DELAY_TICKS > closed {
                (peer.is_caught_up, peer.is_present) = (true, true);
            }
        }
        self.end_split_if_over();
        let has_verdict = self.log.unjudged() > self.log.first();
        let has_header = has_verdict && self.record_header(now);
        if matches!(self.phase, Phase::Starting(_)) && has_header {
            (self.phase, self.next_close) = (Phase::Playing, self.first_close(now));
            self.wait_for(Vec::new());
            self.report(AuthorityEvent::Started);
        }
    }

    /// An unresolved desync lasts even while one side is absent. Only a proven hash ends it.
    fn end_split_if_over(&mut self) {
        let is_over = self.is_proven() && Some(self.log.unjudged()) > self.unresolved_tick;
        self.roster_changed |= self.unresolved_tick.take_if(|_| is_over).is_some();
    }

    /// Whether the last verdict is proven.
    pub(super) fn is_proven(&self) -> bool {
        let last = self.log.unjudged().checked_sub(1).and_then(|tick| self.log.verdict(tick));
        last.is_some_and(|verdict| verdict.is_proven)
    }

    /// The referee, then each connection that has a seat, lowest seat first.
    pub(super) fn voters(&self) -> Vec<Connection> {
        let mut voters = Vec::from_iter(self.referee());
        for (_, holder, _) in self.held_seats() {
            if !voters.contains(&holder) {
                voters.push(holder);
            }
        }
        voters
    }

    /// The total number of votes. A machine has one however many seats it holds, since it simulates
    /// once. Absent players count too.
    pub(super) fn total_votes(&self) -> usize {
        self.seated_voters().count() + self.absent_players()
    }

    pub(super) fn absent_players(&self) -> usize {
        self.seats.iter().filter(|seat| seat.lacks_owner()).count()
    }

    fn seated_voters(&self) -> impl Iterator<Item = Connection> {
        self.voters().into_iter().filter(|voter| self.lowest_seat(*voter) != 0)
    }

    fn is_majority(&self, agrees: impl Fn(Connection) -> bool) -> bool {
        2 * self.seated_voters().filter(|voter| agrees(*voter)).count() > self.total_votes()
    }

    /// Whether the connected players have enough votes to overrule the returning owner of
    /// `players`.
    pub(super) fn outvotes(&self, players: &[Player]) -> bool {
        let is_sound = |voter: Connection| {
            self.peers[&voter].is_playing()
                && !self.held_by(voter).any(|own| players.contains(&own))
        };
        self.referee().is_some_and(is_sound) || self.is_majority(is_sound)
    }

    /// The hash that the referee or a majority confirms. A peer that loaded an unproven snapshot
    /// counts only when everyone agrees, since it would otherwise give its donor a second vote.
    pub(super) fn proven_hash(&self, votes: &[Vote]) -> Option<(Hash, Evidence)> {
        let independent =
            || votes.iter().filter(|(voter, _)| !self.peers[voter].has_unproven_state);
        if let Some((_, hash)) = independent().find(|(voter, _)| self.peers[voter].is_referee) {
            return Some((*hash, Evidence::Referee));
        }
        let is_unanimous = votes.len() == self.voters().len()
            && self.absent_players() == 0
            && votes.iter().all(|(_, hash)| *hash == votes[0].1);
        if is_unanimous {
            return votes.first().map(|(_, hash)| (*hash, Evidence::Majority));
        }
        let has_majority =
            |hash: Hash| self.is_majority(|voter| independent().any(|vote| *vote == (voter, hash)));
        independent()
            .find(|(_, hash)| has_majority(*hash))
            .map(|(_, hash)| (*hash, Evidence::Majority))
    }

    /// The hash that late joiners and recordings follow when none is proven. It is the one with
    /// most votes among the peers that have not diverged. Ties go to the lowest seat.
    pub(super) fn leading_hash(&self, votes: &[Vote]) -> Option<Hash> {
        let support = |hash: Hash| {
            let voters = || votes.iter().filter(|(_, vote)| *vote == hash);
            (
                voters().filter(|(voter, _)| !self.peers[voter].has_diverged).count(),
                voters().count(),
            )
        };
        votes.iter().map(|(_, hash)| *hash).min_by_key(|hash| Reverse(support(*hash)))
    }

    /// Returns whether the first unjudged tick now has a verdict.
    fn judge_next_tick(&mut self, now: Duration) -> bool {
        let (tick, voters) = (self.log.unjudged(), self.voters());
        let (mut votes, mut are_more_coming, mut is_past) = (Vec::new(), false, false);
        for &voter in &voters {
            let peer = &self.peers[&voter];
            let is_blocked = peer.link.silence(now) > self.options.timeout;
            match (&peer.stage, peer.hashes.front()) {
                (Stage::Playing, _) if peer.unchecked > tick => is_past = true,
                (Stage::Playing, Some(&hash)) if peer.unchecked == tick => {
                    votes.push((voter, hash))
                }
                // It may be loading, or have crashed. If it comes back, its hash is counted then.
                _ if is_blocked && matches!(self.phase, Phase::Playing) => {}
                (Stage::Playing, _) if peer.is_caught_up => return false,
                // It needs a verdict before it can have any state.
                (Stage::Stateless(None), _) => {}
                _ => are_more_coming = true,
            }
        }
        if votes.is_empty() && !voters.is_empty() && !is_past && !are_more_coming {
            return self.follow_a_spectator(tick);
        }
        let proven = self.proven_hash(&votes).map(|(hash, _)| hash);
        let hash = proven.or_else(|| self.leading_hash(&votes));
        let is_disputed = votes
            .iter()
            .any(|(voter, vote)| Some(*vote) != hash && !self.peers[voter].has_diverged);
        // Wait for a peer that is being healed or catching up, if its vote could matter.
        if (are_more_coming && (is_disputed || proven.is_none())) || (hash.is_none() && !is_past) {
            return false;
        }
        if is_disputed {
            self.open_dispute(now, tick);
        } else {
            self.give_verdict(tick, Verdict { hash, is_proven: proven.is_some() });
        }
        !is_disputed
    }

    /// Adopts a spectator's hash, for players who have only their tokens and so need a spectator's
    /// state.
    fn follow_a_spectator(&mut self, tick: u32) -> bool {
        let mut watching =
            self.peers.values().filter(|peer| peer.is_playing() && peer.unchecked == tick);
        let hash = watching.find_map(|peer| peer.hashes.front().copied());
        hash.inspect(|_| self.give_verdict(tick, Verdict { hash, is_proven: false })).is_some()
    }

    pub(super) fn give_verdict(&mut self, tick: u32, verdict: Verdict) {
        self.log.set_verdict(tick, verdict);
        self.record_tick(tick, verdict);
    }

    fn check_against_verdicts(&mut self, now: Duration) {
        while let Some((tick, strays)) = self.find_hash_mismatches() {
            let is_proven = self.log.verdict(tick).is_some_and(|verdict| verdict.is_proven);
            let voters = self.voters();
            // A spectator cannot make players recompute a tick. A referee is always heard before it
            // is outvoted.
            let may_dispute = |stray: &Connection| {
                voters.contains(stray) && (!is_proven || self.peers[stray].is_referee)
            };
            if strays.iter().any(may_dispute) {
                return self.open_dispute(now, tick);
            } else if is_proven {
                let evidence = self.referee().map_or(Evidence::Majority, |_| Evidence::Referee);
                let wrong = Vec::from_iter(strays.into_iter().map(|stray| (stray, false)));
                self.declare_wrong(now, tick, &wrong, Some(evidence));
            } else {
                self.leave_unresolved(tick, &strays);
            }
        }
    }

    /// Consumes the hashes that match their verdicts. Returns the earliest tick with a mismatch,
    /// and the peers that have one.
    fn find_hash_mismatches(&mut self) -> Option<(u32, Vec<Connection>)> {
        let mut strays = Vec::new();
        for (&connection, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_playing()) {
            while let Some((&hash, verdict)) =
                peer.hashes.front().zip(self.log.verdict(peer.unchecked))
            {
                if verdict.hash == Some(hash) {
                    (peer.has_diverged, peer.has_unproven_state) =
                        (false, peer.has_unproven_state && !verdict.is_proven);
                } else if verdict.hash.is_some() && (verdict.is_proven || !peer.has_diverged) {
                    strays.push((peer.unchecked, connection));
                    break;
                }
                peer.hashes.pop_front();
                peer.unchecked += 1;
            }
        }
        let (tick, _) = *strays.iter().min()?;
        Some((tick, strays.iter().filter(|(at, _)| *at == tick).map(|(_, stray)| *stray).collect()))
    }
}
