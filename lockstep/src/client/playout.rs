//! When to run each tick: evenly, and just late enough that the next has usually arrived.

use std::time::Duration;

use samestep_core::math::Fixed;

/// Over how many ticks the least slack is taken.
const WINDOW_TICKS: u32 = 20;
const MAX_SPARE_TICKS: u32 = 3;
/// After this many ticks without a stall, one spare tick is given up.
const CALM_TICKS: u32 = 1200;
/// A client with this many more ticks than its margin needs runs them at once.
const CATCH_UP_TICKS: u32 = 4;

#[derive(Default)]
pub(super) struct Playout {
    pub(super) stalls: u32,
    /// None until a tick arrives after the start or a pause.
    due: Option<Duration>,
    is_stalled: bool,
    /// Margin that stalls have shown to be needed.
    spare_ticks: u32,
    calm_ticks: u32,
    least_slack: Option<Duration>,
    /// What is still to be taken off, or added to, the coming periods.
    hurry: Duration,
    linger: Duration,
}

impl Playout {
    pub(super) fn suspend(&mut self) {
        (self.due, self.is_stalled, self.least_slack) = (None, false, None);
    }

    /// How long a tick should wait between arriving and running.
    pub(super) fn margin(&self, period: Duration, jitter: Duration) -> Duration {
        period * (1 + self.spare_ticks) + 2 * jitter
    }

    /// Whether the oldest of `queued` ticks, which arrived at `oldest`, runs now.
    pub(super) fn take_turn(
        &mut self,
        now: Duration,
        oldest: Option<Duration>,
        queued: usize,
        period: Duration,
        jitter: Duration,
    ) -> bool {
        let Some(arrived) = oldest else {
            if self.due.is_some_and(|due| now >= due) && !self.is_stalled {
                self.stalls += 1;
                self.spare_ticks = MAX_SPARE_TICKS.min(self.spare_ticks + 1);
                (self.is_stalled, self.calm_ticks) = (true, 0);
            }
            return false;
        };
        let margin = self.margin(period, jitter);
        let mut due = *self.due.get_or_insert(arrived + margin);
        if std::mem::take(&mut self.is_stalled) {
            due = due.max(arrived);
        }
        if period * queued as u32 > margin + period * CATCH_UP_TICKS {
            due = due.min(now);
        }
        if now < due {
            return false;
        }
        self.observe(due.saturating_sub(arrived), margin);
        let [hurry, linger] = [&mut self.hurry, &mut self.linger].map(|debt| {
            let share = (period / 8).min(*debt);
            *debt -= share;
            share
        });
        self.due = Some(due + period + linger - hurry);
        true
    }

    fn observe(&mut self, slack: Duration, margin: Duration) {
        let least = self.least_slack.map_or(slack, |least| least.min(slack));
        self.least_slack = Some(least);
        self.calm_ticks += 1;
        if self.calm_ticks.is_multiple_of(WINDOW_TICKS) {
            (self.hurry, self.linger) =
                (least.saturating_sub(margin), margin.saturating_sub(least));
            self.least_slack = None;
        }
        if self.calm_ticks == CALM_TICKS {
            (self.spare_ticks, self.calm_ticks) = (self.spare_ticks.saturating_sub(1), 0);
        }
    }

    pub(super) fn fraction(&self, now: Duration, period: Duration) -> Fixed {
        let left = self.due.map_or(Duration::ZERO, |due| due.saturating_sub(now)).min(period);
        Fixed::from_raw((((period - left).as_nanos() << 32) / period.as_nanos().max(1)) as i64)
    }
}
