//! What a relay counts.

use std::time::Duration;

const BOUNDS_MS: [u64; 8] = [1, 2, 5, 10, 25, 50, 250, 1000];

/// A relay's load. All but the first four count from its start.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RelayStats {
    /// Matches now, lobbies included.
    pub matches: usize,
    /// Connections now, those that are opening or closing included.
    pub connections: usize,
    /// Connections that have not yet named their match.
    pub handshakes: usize,
    /// What counts against [`max_memory_bytes`](super::RelayOptions::max_memory_bytes) now.
    pub memory_bytes: usize,
    /// Matches that were ended to keep under that.
    pub evicted_matches: u64,
    /// Matches that a panic ended.
    pub panics: u64,
    /// Connections that were refused for a bad or missing ticket.
    pub refused_tickets: u64,
    /// Packets that the system would not send.
    pub failed_sends: u64,
    /// Matches that were opened.
    pub opened_matches: u64,
    /// Ticks that were closed.
    pub ticks: u64,
    /// UDP payload.
    pub received_bytes: u64,
    /// UDP payload.
    pub sent_bytes: u64,
    /// The lateness of the ticks that had a schedule.
    pub lateness: Lateness,
}

/// A histogram of the time from when a tick was due until its packets had been sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    within: [u64; BOUNDS_MS.len()],
    count: u64,
    sum: Duration,
}

impl Lateness {
    pub(super) fn add(&mut self, lateness: Duration, ticks: u32) {
        for (bound_ms, within) in BOUNDS_MS.into_iter().zip(&mut self.within) {
            if lateness <= Duration::from_millis(bound_ms) {
                *within += u64::from(ticks);
            }
        }
        self.count += u64::from(ticks);
        self.sum += lateness * ticks;
    }

    /// Ascending bounds, each with how many ticks were no later than that.
    pub fn buckets(&self) -> impl Iterator<Item = (Duration, u64)> {
        BOUNDS_MS.map(Duration::from_millis).into_iter().zip(self.within)
    }

    /// How many ticks it covers.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their lateness, added up.
    pub fn sum(&self) -> Duration {
        self.sum
    }
}
