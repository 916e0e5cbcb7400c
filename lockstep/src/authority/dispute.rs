//! Deciding who is wrong when hashes differ. Nobody's state is replaced without evidence.

use std::collections::BTreeMap;
use std::time::Duration;

use super::log::Verdict;
use super::verdict::Vote;
use super::{Authority, Connection, Phase, Stage};
use crate::events::{AuthorityEvent, Desync, Evidence};
use crate::limits::{LOAD_TIMEOUT, MAX_HEALS};
use crate::reason::Reason;
use crate::wire::{Down, Hash, ToClient};

/// A desync under investigation. Each voter that has run `tick` is recomputing it from the last
/// agreed state.
pub(super) struct Dispute {
    tick: u32,
    /// A voter that has not answered by then keeps its first hash.
    deadline: Duration,
    ballots: BTreeMap<Connection, Ballot>,
}

#[derive(Clone, Copy)]
struct Ballot {
    /// `None` for a peer that had already diverged, until it answers.
    first: Option<Hash>,
    second: Option<Hash>,
    has_answered: bool,
}

/// A voter, its first hash and its recomputed one.
#[derive(Clone, Copy)]
struct Answer(Connection, Hash, Hash);

impl Answer {
    fn is_self_consistent(&self) -> bool {
        self.1 == self.2
    }
}

impl Authority {
    pub(super) fn open_dispute(&mut self, now: Duration, tick: u32) {
        let (mut ballots, standing) = (BTreeMap::new(), self.log.verdict(tick));
        for voter in self.voters() {
            let peer = self.peer(voter);
            if !peer.is_playing() || !(peer.keeps_from..peer.unhashed()).contains(&tick) {
                continue;
            }
            let first = match tick.checked_sub(peer.unchecked) {
                Some(place) => peer.hashes.get(place as usize).copied(),
                None => standing.and_then(|verdict| verdict.hash).filter(|_| !peer.has_diverged),
            };
            peer.link.send_live(&Down::Again(tick));
            ballots.insert(voter, Ballot { first, second: None, has_answered: false });
        }
        // Longer than the timeout, so that a peer that is cut off is closed first, and is asked
        // again when it returns.
        let deadline = now.saturating_add(self.options.timeout.saturating_mul(2));
        self.dispute = Some(Dispute { tick, deadline, ballots });
    }

    pub(super) fn on_recomputed(&mut self, from: Connection, tick: u32, hashes: [Option<Hash>; 2]) {
        let dispute = self.dispute.as_mut().filter(|dispute| dispute.tick == tick);
        if let Some(ballot) = dispute.and_then(|dispute| dispute.ballots.get_mut(&from)) {
            let first = ballot.first.or(hashes[0]);
            *ballot = Ballot { first, second: hashes[1], has_answered: true };
        }
    }

    pub(super) fn settle_dispute(&mut self, now: Duration) {
        let Some(Dispute { tick, deadline, ballots }) = &self.dispute else { return };
        let (tick, voters) = (*tick, self.voters());
        let present = || voters.iter().filter_map(|voter| Some((*voter, *ballots.get(voter)?)));
        if now <= *deadline && present().any(|(_, ballot)| !ballot.has_answered) {
            return;
        }
        let answers = Vec::from_iter(present().filter_map(|(voter, ballot)| {
            ballot.first.map(|first| Answer(voter, first, ballot.second.unwrap_or(first)))
        }));
        // If a voter has left, the votes are counted again.
        let is_whole = present().count() == ballots.len();
        self.dispute = None;
        if is_whole {
            self.decide(now, tick, &answers);
        }
    }

    fn decide(&mut self, now: Duration, tick: u32, answers: &[Answer]) {
        let earlier = self.log.verdict(tick);
        let standing = earlier.and_then(|verdict| verdict.hash);
        // A referee whose two hashes differ cannot decide the dispute.
        let counted =
            answers.iter().filter(|one| one.is_self_consistent() || !self.peers[&one.0].is_referee);
        let votes: Vec<Vote> = counted.map(|&Answer(voter, _, second)| (voter, second)).collect();
        let settled = standing.filter(|_| earlier.is_some_and(|verdict| verdict.is_proven));
        let proven = self.proven_hash(&votes).or(settled.map(|hash| (hash, Evidence::Majority)));
        let winner =
            proven.map(|(hash, _)| hash).or_else(|| self.uncontested_hash(answers, standing));
        let seconds =
            Vec::from_iter(answers.iter().map(|&Answer(voter, _, second)| (voter, second)));
        let hash = winner.or(standing).or_else(|| self.leading_hash(&seconds));
        if hash != standing || standing.is_none() {
            self.cancel_transfers(|state| state >= tick);
            self.give_verdict(tick, Verdict { hash, is_proven: proven.is_some() });
        }
        let has_diverged = |answer: &Answer| self.peers[&answer.0].has_diverged;
        let (right, differing): (Vec<Answer>, Vec<_>) =
            answers.iter().partition(|one| Some(one.1) == hash);
        let is_shown_wrong = |one: &&Answer| proven.is_some() || !one.is_self_consistent();
        let wrong = Vec::from_iter(differing.iter().filter(is_shown_wrong));
        let newly_apart =
            Vec::from_iter(differing.iter().filter(|one| !has_diverged(one)).map(|one| one.0));
        right.iter().for_each(|answer| self.peer(answer.0).has_diverged = false);
        if winner.is_none() && matches!(self.phase, Phase::Starting(_)) {
            // Refusing them loses nothing: the match has not started, and could not start with
            // them.
            let refused = Vec::from_iter(newly_apart.into_iter().map(|voter| (voter, false)));
            return self.declare_wrong(now, tick, &refused, None);
        } else if winner.is_none() {
            return self.leave_unresolved(tick, &newly_apart);
        }
        let evidence = match proven {
            Some((_, evidence)) if wrong.iter().any(|one| one.is_self_consistent()) => evidence,
            _ => Evidence::Recomputation,
        };
        let wrong = Vec::from_iter(wrong.iter().map(|one| (one.0, Some(one.2) == hash)));
        self.declare_wrong(now, tick, &wrong, Some(evidence));
    }

    /// The one hash that is left after ignoring voters whose two hashes differ, if exactly one is.
    /// `standing` is the earlier verdict, which still counts while none of its voters is connected.
    fn uncontested_hash(&self, answers: &[Answer], standing: Option<Hash>) -> Option<Hash> {
        let together = || answers.iter().filter(|answer| !self.peers[&answer.0].has_diverged);
        let unrepresented = standing.filter(|hash| together().all(|answer| answer.1 != *hash));
        let mut steady =
            together().filter(|one| one.is_self_consistent()).map(|one| one.1).chain(unrepresented);
        match steady.next() {
            Some(hash) => steady.all(|other| other == hash).then_some(hash),
            None => self.leading_hash(&Vec::from_iter(together().map(|one| (one.0, one.2)))),
        }
    }

    /// Leaves the desync unresolved: every client keeps playing in its own world.
    pub(super) fn leave_unresolved(&mut self, tick: u32, apart: &[Connection]) {
        apart.iter().for_each(|connection| self.peer(*connection).has_diverged = true);
        let desync = Desync { tick, minority: Vec::new(), was_tie: true, evidence: None };
        if self.publish(desync, apart) && self.unresolved_tick.is_none() {
            (self.unresolved_tick, self.roster_changed) = (Some(tick), true);
        }
    }

    /// Each entry of `wrong` says whether that client's recomputed state is right, in which case it
    /// needs no snapshot from a peer.
    pub(super) fn declare_wrong(
        &mut self,
        now: Duration,
        tick: u32,
        wrong: &[(Connection, bool)],
        evidence: Option<Evidence>,
    ) {
        let strays = Vec::from_iter(wrong.iter().map(|(stray, _)| *stray));
        let mut minority = Vec::from_iter(strays.iter().flat_map(|stray| self.held_by(*stray)));
        minority.sort_unstable();
        let desync = Desync { tick, minority, was_tie: evidence.is_none(), evidence };
        self.publish(desync.clone(), &strays);
        // A world that is wrong on its first tick would only diverge again, so it is not healed.
        let heals = self.terms.heals && tick > self.terms.first_tick;
        for &(stray, can_redo) in wrong {
            let peer = self.peer(stray);
            peer.desyncs += 1;
            if !heals || peer.desyncs > MAX_HEALS {
                peer.link.send_control(&ToClient::Desync(desync.clone()));
                self.close(stray, Reason::Desync(tick));
                continue;
            }
            peer.send_pending_desyncs(tick + 1);
            peer.hashes.clear();
            (peer.is_caught_up, peer.has_diverged) = (false, false);
            if can_redo {
                peer.link.send_live(&Down::Redo(tick));
                peer.enter(Stage::Loading(tick), Some(now + LOAD_TIMEOUT));
            } else {
                peer.enter(Stage::Stateless(Some(tick)), None);
                self.transfers.await_donor(now, self.options.timeout);
            }
        }
    }

    /// Announces a desync to everyone, and returns whether it did. If only spectators diverged, the
    /// players are not told.
    fn publish(&mut self, desync: Desync, strays: &[Connection]) -> bool {
        let voters = self.voters();
        let is_public = strays.iter().any(|stray| voters.contains(stray));
        for (connection, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_admitted()) {
            if is_public || strays.contains(connection) {
                peer.pending_desyncs.push(desync.clone());
            }
        }
        if is_public {
            self.log.note(desync.clone());
        }
        if !strays.is_empty() {
            self.report(AuthorityEvent::Desync(desync));
        }
        is_public
    }
}
