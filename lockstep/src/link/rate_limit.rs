//! A rate limit that tolerates bursts.

use std::time::Duration;

use crate::reason::Reason;

/// Permits a number of things per second, and a burst of two seconds' worth.
pub(crate) struct RateLimit {
    per_second: u32,
    /// When everything that has been spent will have been earned back.
    repaid_at: Duration,
}

impl RateLimit {
    pub(crate) fn new(per_second: u32) -> Self {
        Self { per_second, repaid_at: Duration::ZERO }
    }

    fn cost(&self) -> Duration {
        Duration::from_secs(1) / self.per_second
    }

    pub(crate) fn spend(&mut self, now: Duration, what: &str) -> Result<(), Reason> {
        self.spend_many(now, 1, what)
    }

    pub(crate) fn spend_many(
        &mut self,
        now: Duration,
        count: usize,
        what: &str,
    ) -> Result<(), Reason> {
        let repaid_at = self.repaid_at.max(now) + self.cost() * count as u32;
        if repaid_at > now + Duration::from_secs(2) {
            return Err(Reason::Limit(format!("{what} a second ({})", self.per_second)));
        }
        self.repaid_at = repaid_at;
        Ok(())
    }

    pub(crate) fn refund(&mut self) {
        self.repaid_at = self.repaid_at.saturating_sub(self.cost());
    }
}
