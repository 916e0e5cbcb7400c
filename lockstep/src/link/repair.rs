//! Asking for the pieces of a live stream that were lost, and sending only those again.

use std::ops::Range;
use std::time::Duration;

use super::stream::Incoming;

/// The receiving side. It asks for a missing piece only once that is too late to be merely
/// reordered.
#[derive(Default)]
pub(super) struct Losses {
    /// What is missing before this has been lost.
    pub(super) overdue: u64,
    /// What is missing before this offset will be overdue at this time.
    suspected: Option<(u64, Duration)>,
}

impl Losses {
    /// Returns whether more has become overdue.
    pub(super) fn update(&mut self, now: Duration, stream: &Incoming, patience: Duration) -> bool {
        let due = self.suspected.take_if(|(end, at)| now >= *at || *end <= stream.received);
        self.overdue = due.map_or(self.overdue, |(end, _)| end);
        if stream.furthest() > self.overdue.max(stream.received) {
            self.suspected.get_or_insert((stream.furthest(), now + patience));
        }
        due.is_some_and(|(end, _)| end > stream.received)
    }

    pub(super) fn next_update(&self) -> Option<Duration> {
        self.suspected.map(|(_, at)| at)
    }
}

/// The sending side.
#[derive(Default)]
pub(super) struct Repairs {
    /// What the peer last asked for.
    pub(super) wanted: Vec<Range<u64>>,
    /// What has been sent again, and may still be on its way until then.
    sent: Vec<(Range<u64>, Duration)>,
}

impl Repairs {
    /// What to send again now, out of `unacknowledged`.
    pub(super) fn take(
        &mut self,
        now: Duration,
        unacknowledged: Range<u64>,
        patience: Duration,
    ) -> Vec<Range<u64>> {
        self.sent.retain(|(span, until)| now < *until && span.end > unacknowledged.start);
        let mut due = Vec::new();
        for span in self.wanted.drain(..) {
            let span = span.start.max(unacknowledged.start)..span.end.min(unacknowledged.end);
            let overlaps = |sent: &Range<u64>| sent.start < span.end && span.start < sent.end;
            if !span.is_empty() && !self.sent.iter().any(|(sent, _)| overlaps(sent)) {
                self.sent.push((span.clone(), now + patience));
                due.push(span);
            }
        }
        due
    }
}
