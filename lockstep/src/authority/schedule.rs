//! When ticks are due, for a server that runs many matches on one thread.

use std::time::Duration;

use super::Authority;
use crate::options::Pacing;

impl Authority {
    /// Shifts tick deadlines by `share` 65,536ths of a period, so that matches which start together
    /// do not all come due together. It takes effect when play begins.
    #[doc(hidden)]
    pub fn stagger(&mut self, share: u16) {
        self.stagger = Some(share);
    }

    /// When the next tick is due, unless the match is unpaced, paused or waiting for someone.
    #[doc(hidden)]
    pub fn next_tick(&self) -> Option<Duration> {
        let is_on_schedule = self.is_running()
            && self.terms.pacing != Pacing::Unpaced
            && self.blocked_since.is_none();
        is_on_schedule.then_some(self.next_close)
    }

    pub(super) fn first_close(&self, now: Duration) -> Duration {
        let Some(share) = self.stagger else { return now };
        let period = self.pace.period(self.terms.tick_rate).as_nanos().max(1);
        let offset = (period * u128::from(share)) >> u16::BITS;
        now + Duration::from_nanos(((offset + period - now.as_nanos() % period) % period) as u64)
    }
}
