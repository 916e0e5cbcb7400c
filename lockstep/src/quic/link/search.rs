//! Looking for a relay on which a match can go on.
//!
//! Every client of the match must choose the same one. So each relay is asked what it has of the
//! match, and the best answer wins: a running match, then one that is being rebuilt, and among
//! equals the relay that is listed first.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Destination};
use crate::link::Channel;
use crate::quic::opening::MatchStatus;
use crate::reason::Reason;

/// QUIC repeats its first packet ever more slowly, so each round begins new handshakes instead.
const ROUND: Duration = Duration::from_millis(250);
/// Two round trips of the slowest link.
const PROBE_LIFE: Duration = Duration::from_secs(4);

struct Probe {
    place: usize,
    attempt: Attempt,
    since: Instant,
    answer: Option<MatchStatus>,
}

impl Probe {
    fn rank(&self) -> Option<Rank> {
        self.answer.map(|standing| (standing, Reverse(self.place)))
    }
}

/// A relay's answer, and its place in the list. Higher is better.
pub(super) type Rank = (MatchStatus, Reverse<usize>);

#[derive(Default)]
pub(super) struct Search {
    probes: Vec<Probe>,
    rounds: usize,
    next_round: Option<Instant>,
    /// After one relay has answered, the others have until then.
    decide_at: Option<Instant>,
    /// The last thing that went wrong, other than silence.
    pub(super) failure: Option<String>,
}

impl Search {
    pub(super) fn is_active(&self) -> bool {
        !self.probes.is_empty()
    }

    pub(super) fn stop(&mut self) {
        self.probes.drain(..).for_each(|mut probe| probe.attempt.close());
        self.decide_at = None;
    }

    /// Returns a connection once it has found a relay that beats `to_beat`, and that relay's index.
    pub(super) fn advance(
        &mut self,
        relays: &[Destination],
        question: &[u8],
        to_beat: Option<Rank>,
    ) -> Option<(usize, Attempt)> {
        let now = Instant::now();
        if self.next_round.is_none_or(|due| now >= due) {
            let is_open = |place: &usize| to_beat.is_none_or(|(_, own)| own != Reverse(*place));
            (0..relays.len())
                .filter(is_open)
                .for_each(|place| self.probe(now, relays, place, question));
            (self.rounds, self.next_round) = (self.rounds + 1, Some(now + ROUND));
        }
        self.probes.retain_mut(|probe| {
            let outcome = listen(probe);
            let is_wanted = probe.answer.is_none() || probe.rank() > to_beat;
            let is_kept = outcome.is_ok() && is_wanted && now < probe.since + PROBE_LIFE;
            if let Err(reason) = outcome {
                self.failure = Some(format!("{}: {reason}", probe.attempt.relay));
            }
            if !is_kept {
                probe.attempt.close();
            }
            is_kept
        });
        self.choose(now, relays.len())
    }

    fn probe(&mut self, now: Instant, relays: &[Destination], place: usize, question: &[u8]) {
        if self.probes.iter().any(|probe| probe.place == place && probe.answer.is_some()) {
            return;
        }
        let addresses = &relays[place].addresses;
        match relays[place].attempt(addresses[self.rounds % addresses.len()]) {
            Ok(mut attempt) => {
                attempt.session.send(Channel::Reliable, question.to_vec());
                self.probes.push(Probe { place, attempt, since: now, answer: None });
            }
            Err(error) => self.failure = Some(error.to_string()),
        }
    }

    fn choose(&mut self, now: Instant, relays: usize) -> Option<(usize, Attempt)> {
        let answered =
            || self.probes.iter().enumerate().filter(|(_, probe)| probe.answer.is_some());
        let Some((best, probe)) = answered().max_by_key(|(_, probe)| probe.rank()) else {
            self.decide_at = None;
            return None;
        };
        let have_all_answered =
            (0..relays).all(|place| answered().any(|(_, one)| one.place == place));
        // Time for one more round to be answered, in case an outage has only just ended.
        let due =
            *self.decide_at.get_or_insert(now + ROUND + (now - probe.since).min(PROBE_LIFE / 4));
        if probe.answer != Some(MatchStatus::Running) && !have_all_answered && now < due {
            return None;
        }
        let Probe { place, attempt, .. } = self.probes.swap_remove(best);
        self.stop();
        Some((place, attempt))
    }
}

fn listen(probe: &mut Probe) -> Result<(), Reason> {
    probe.attempt.read_socket();
    while let Some((_, bytes)) = probe.attempt.session.next_packet()? {
        probe.answer = Some(MatchStatus::from_bytes(&bytes)?);
    }
    probe.attempt.flush();
    probe.attempt.session.send_failure.take().map_or(Ok(()), |cause| Err(Reason::Transport(cause)))
}
