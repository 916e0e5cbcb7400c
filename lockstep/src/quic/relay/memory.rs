//! The cap on a relay's memory: what counts against it, and what is closed when it is exceeded.
//!
//! Each match and connection is charged an allowance when it is let in, whether it uses it or not.
//! So only a match that outgrows its allowance can take the relay over the cap.

use std::sync::Arc;
use std::time::Instant;

use super::Relay;
use super::guests::Stage;
use crate::reason::Reason;

pub(super) const LEAST_CAP_BYTES: usize = 32 << 20;
/// The program, its stacks and its socket.
const PROGRAM_BYTES: usize = 8 << 20;
/// The most memory that an unknown peer can take up in TLS, QUIC and an unfinished first packet.
const HANDSHAKE_BYTES: usize = 192 << 10;
/// A connection's allowance: its state in QUIC, and its first windows.
const CONNECTION_BYTES: usize = 64 << 10;
const QUIC_STATE_BYTES: usize = 24 << 10;
const MATCH_BYTES: usize = 256 << 10;

/// What one match or connection is charged beyond its allowance.
#[derive(Default)]
pub(super) struct Excess(usize);

impl Excess {
    /// A message is in memory twice while it is decoded, so an authority's bytes count double.
    pub(super) fn of_match(authority_bytes: usize) -> Self {
        Self((2 * authority_bytes).saturating_sub(MATCH_BYTES))
    }

    pub(super) fn of_connection(buffer_bytes: usize) -> Self {
        Self((QUIC_STATE_BYTES + buffer_bytes).saturating_sub(CONNECTION_BYTES))
    }

    pub(super) fn set(&mut self, new: Self, total_bytes: &mut usize) {
        *total_bytes = *total_bytes - self.0 + new.0;
        *self = new;
    }
}

impl Relay {
    /// The limit on connections that are in no match. They get at most an eighth of the cap.
    pub(super) fn max_unmatched_connections(&self) -> usize {
        self.options.max_handshakes.min(self.options.max_memory_bytes / 8 / HANDSHAKE_BYTES)
    }

    /// The room for connections outside matches always counts in full, so that they cannot push a
    /// match out.
    pub(super) fn memory_bytes(&self) -> usize {
        let admitted = self.guests.len() - self.handshakes.len() - self.refused.len();
        let allowances = admitted * CONNECTION_BYTES + self.matches.len() * MATCH_BYTES;
        PROGRAM_BYTES
            + self.max_unmatched_connections() * HANDSHAKE_BYTES
            + allowances
            + self.excess_bytes
    }

    /// Whether there is room for one more connection to this match.
    pub(super) fn check_memory(&self, name: &str) -> Result<(), Reason> {
        let (used, eighth) = (self.memory_bytes(), self.options.max_memory_bytes / 8);
        let has_room = match self.matches.contains_key(name) {
            false => used < 6 * eighth,
            // Other matches' memory use must not keep a player from returning to a small match.
            true if self.match_excess_bytes(name) < eighth / 8 => {
                used - self.excess_bytes < 7 * eighth
            }
            true => used < 7 * eighth,
        };
        if has_room { Ok(()) } else { Err(self.out_of_memory()) }
    }

    /// Ends the matches that most exceed their allowances, until the relay is under the cap.
    pub(super) fn shed_memory(&mut self, now: Instant) {
        if self.memory_bytes() <= self.options.max_memory_bytes {
            return;
        }
        // Those that have left their matches lose only the rest of a goodbye.
        let gone = self.guests.iter().filter(|(_, guest)| {
            guest.excess.0 > 0 && matches!(guest.stage, Stage::Leaving(_) | Stage::Closed)
        });
        for handle in gone.map(|(handle, _)| *handle).collect::<Vec<_>>() {
            self.evict(now, handle, self.out_of_memory());
        }
        while self.memory_bytes() > self.options.max_memory_bytes
            && let Some(name) = self.most_over_allowance()
        {
            self.stats.evicted_matches += 1;
            for handle in self.end_match(now, &name, &self.out_of_memory()) {
                self.evict(now, handle, Reason::Left);
            }
        }
    }

    fn most_over_allowance(&self) -> Option<Arc<str>> {
        let all = self.matches.keys().map(|name| (self.match_excess_bytes(name), name));
        all.max()
            .filter(|(match_excess_bytes, _)| *match_excess_bytes > 0)
            .map(|(_, name)| name.clone())
    }

    /// What a match and its connections take beyond their allowances.
    fn match_excess_bytes(&self, name: &str) -> usize {
        let hosted = &self.matches[name];
        let guests = hosted.guests().filter_map(|handle| self.guests.get(&handle));
        hosted.excess.0 + guests.map(|guest| guest.excess.0).sum::<usize>()
    }

    fn out_of_memory(&self) -> Reason {
        Reason::Limit(format!("the relay's memory ({} MiB)", self.options.max_memory_bytes >> 20))
    }
}
