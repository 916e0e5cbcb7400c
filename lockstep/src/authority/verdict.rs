//! Comparing every tick's hashes.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Authority, Connection, Phase, Stage};
use crate::limits::{MAX_HEALS, MAX_INPUT_DELAY_TICKS};
use crate::wire::{Down, Hash, ToClient};
use crate::{AuthorityEvent, Desync, Reason};

impl Authority {
    pub(super) fn judge(&mut self, now: Duration) {
        if self.phase == Phase::Lobby {
            return;
        }
        let mut was_tie = false;
        loop {
            self.check_against_agreed(now, was_tie);
            let Some((winner, is_level)) = self.vote() else { break };
            self.record_tick(winner);
            self.log.agreed.push_back(winner);
            was_tie = is_level;
        }
        if self.phase == Phase::Starting && !self.log.agreed.is_empty() && self.record_header(now) {
            (self.phase, self.next_close) = (Phase::Playing, self.first_close(now));
            self.report(AuthorityEvent::Started);
        }
    }

    /// The hash of the first unjudged tick and whether it was a tie, once all votes are in.
    fn vote(&self) -> Option<(Hash, bool)> {
        let mut votes: Vec<(Connection, Hash)> = Vec::new();
        for (_, connection, peer) in self.playing_seats() {
            // Whatever a peer has sent of earlier ticks has been checked and removed.
            let hash = *peer.hashes.front()?;
            if votes.iter().all(|(voter, _)| *voter != connection) {
                votes.push((connection, hash));
            }
        }
        let support = |hash: Hash| votes.iter().filter(|(_, vote)| *vote == hash).count();
        let (_, winner) = *votes.iter().min_by_key(|(_, hash)| Reverse(support(*hash)))?;
        let is_rival = |hash: Hash| hash != winner && support(hash) == support(winner);
        Some((winner, votes.iter().any(|(_, hash)| is_rival(*hash))))
    }

    /// `was_tie` is about the last tick that was judged.
    fn check_against_agreed(&mut self, now: Duration, was_tie: bool) {
        let mut strays = Vec::new();
        for (&connection, peer) in &mut self.peers {
            while let Some((&hash, agreed)) =
                peer.hashes.front().zip(self.log.agreed_hash(peer.unchecked))
            {
                if hash != agreed {
                    strays.push((peer.unchecked, connection));
                    break;
                }
                peer.hashes.pop_front();
                peer.unchecked += 1;
            }
            let reach = peer.unchecked + peer.hashes.len() as u32 + MAX_INPUT_DELAY_TICKS;
            if matches!(peer.stage, Stage::Playing) && reach > self.log.closed() {
                (peer.is_caught_up, peer.is_present) = (true, true);
            }
        }
        strays.sort_unstable();
        for group in strays.chunk_by(|a, b| a.0 == b.0) {
            let tick = group[0].0;
            let strays: Vec<_> = group.iter().map(|(_, connection)| *connection).collect();
            self.pronounce(now, tick, &strays, was_tie && tick + 1 == self.log.unjudged());
        }
    }

    fn pronounce(&mut self, now: Duration, tick: u32, strays: &[Connection], was_tie: bool) {
        let mut minority: Vec<_> = strays.iter().flat_map(|stray| self.held_by(*stray)).collect();
        minority.sort_unstable();
        let desync = Desync { tick, minority, was_tie };
        self.report(AuthorityEvent::Desync(desync.clone()));
        for &stray in strays {
            self.peer(stray).desyncs += 1;
            let may_heal = self.terms.heals && self.peer(stray).desyncs <= MAX_HEALS;
            // A world that starts wrong would only go wrong again.
            if may_heal && tick > self.terms.first_tick {
                let peer = self.peer(stray);
                peer.hashes.clear();
                peer.is_caught_up = false;
                if desync.minority.is_empty() {
                    peer.link.send_live(&Down::Desync(desync.clone()));
                }
                self.enter(now, stray, Stage::Stateless);
            } else {
                self.peer(stray).link.send_control(&ToClient::Desync(desync.clone()));
                self.close(stray, Reason::Desync(tick));
            }
        }
        // A spectator cannot raise an alarm among the players.
        if !desync.minority.is_empty() {
            self.broadcast(&Down::Desync(desync));
        }
    }
}
