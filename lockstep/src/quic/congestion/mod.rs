//! A congestion controller that tells a lossy path from a full one.
//!
//! Cubic takes every loss for congestion, so at 2% loss its window holds about ten packets. Quinn's
//! BBR never leaves its start-up on a mostly idle connection, so its window grows without bound.
//! This one backs off for heavy loss, and for the delay that a queue adds.

#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::{Connection, RttEstimator};

const PACKET_BYTES: u64 = 1200;
/// Over a second of ticks, and enough packets for the peer to acknowledge them without delay.
const LEAST_WINDOW_BYTES: u64 = 8 * PACKET_BYTES;
/// Delay alone cuts no further, since the queue may be that of someone else's download.
const LEAST_DELAYED_WINDOW_BYTES: u64 = 12 * PACKET_BYTES;
/// The window of a new or idle connection. An order to a large army fits in it.
const RESTING_WINDOW_BYTES: u64 = 36 * PACKET_BYTES;
const MOST_WINDOW_BYTES: u64 = 320 << 10;
/// After this many round trips with little to send, what was learnt of the path is out of date.
const ROUNDS_TO_REST: u32 = 16;
/// Less than this may be jitter, or a peer that reads its socket once a frame.
const LEAST_QUEUE: Duration = Duration::from_millis(40);
/// The shortest round trip is remembered for one or two of these, since routes change.
const BASE_PERIOD: Duration = Duration::from_secs(10);

/// Doubles a connection's window while it lives. Datagrams are sent during that time, so that a
/// tick never waits behind a transfer that has filled the window, even just after a cut.
pub(super) struct Headroom(Arc<AtomicBool>);

impl Headroom {
    pub(super) fn open(quic: &Connection) -> Self {
        // Quinn lends its controller only to be read or copied.
        let copy = quic.congestion_state().clone_box().into_any().downcast::<LossTolerant>();
        let has_headroom = copy.expect("every connection has this controller").has_headroom;
        has_headroom.store(true, Ordering::Relaxed);
        Self(has_headroom)
    }
}

impl Drop for Headroom {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

pub(super) struct Factory;

impl ControllerFactory for Factory {
    fn build(self: Arc<Self>, now: Instant, _mtu: u16) -> Box<dyn Controller> {
        Box::new(LossTolerant {
            window_bytes: RESTING_WINDOW_BYTES,
            has_headroom: Arc::default(),
            is_slow_start: true,
            is_busy: false,
            batch_bytes: 0,
            round: Round::new(now),
            idle_rounds: 0,
            cut_at: now,
            bases: [Duration::MAX; 2],
            base_since: now,
        })
    }
}

/// What was heard in one round trip.
#[derive(Clone)]
struct Round {
    since: Instant,
    acknowledged_bytes: u64,
    lost_bytes: u64,
    shortest: Option<Duration>,
    was_busy: bool,
}

impl Round {
    fn new(since: Instant) -> Self {
        Self { since, acknowledged_bytes: 0, lost_bytes: 0, shortest: None, was_busy: false }
    }

    /// Whether loss is over 5%, by a margin that chance seldom reaches in a small round. The margin
    /// is wider in slow start, which a false alarm would end.
    fn has_heavy_loss(&self, is_slow_start: bool) -> bool {
        let margin_bytes = if is_slow_start { 4 * PACKET_BYTES } else { 2 * PACKET_BYTES };
        self.lost_bytes > (self.acknowledged_bytes + self.lost_bytes) / 20 + margin_bytes
    }
}

#[derive(Clone)]
struct LossTolerant {
    window_bytes: u64,
    has_headroom: Arc<AtomicBool>,
    is_slow_start: bool,
    /// Whether the window was in use when the last acknowledgement came.
    is_busy: bool,
    /// What the acknowledgement that is being read has covered.
    batch_bytes: u64,
    round: Round,
    idle_rounds: u32,
    /// Packets from before this say nothing of the present window.
    cut_at: Instant,
    /// The shortest round trips of this period and the last.
    bases: [Duration; 2],
    base_since: Instant,
}

impl LossTolerant {
    fn base(&self) -> Duration {
        self.bases[0].min(self.bases[1])
    }

    fn is_queued(&self, round_trip: Duration) -> bool {
        round_trip.saturating_sub(self.base()) > LEAST_QUEUE.max(self.base() / 4)
    }

    fn end_round(&mut self, now: Instant) {
        let round = std::mem::replace(&mut self.round, Round::new(now));
        // The acknowledgements of a trickle are held back, which would look like a queue.
        let queued = round.shortest.filter(|shortest| round.was_busy && self.is_queued(*shortest));
        self.idle_rounds = if round.was_busy { 0 } else { self.idle_rounds.saturating_add(1) };
        if round.has_heavy_loss(self.is_slow_start) || (queued.is_some() && round.lost_bytes > 0) {
            self.cut(now, self.window_bytes * 7 / 10);
        } else if let Some(shortest) = queued {
            let emptying = self.window_bytes * self.base().as_micros() as u64;
            let emptying = emptying / shortest.as_micros() as u64;
            let least = LEAST_DELAYED_WINDOW_BYTES.max(self.window_bytes / 2);
            self.cut(now, emptying.max(least).min(self.window_bytes));
        } else if self.idle_rounds >= ROUNDS_TO_REST {
            (self.window_bytes, self.is_slow_start) = (RESTING_WINDOW_BYTES, true);
        }
    }

    fn cut(&mut self, now: Instant, window_bytes: u64) {
        self.window_bytes = window_bytes.max(LEAST_WINDOW_BYTES);
        (self.cut_at, self.is_slow_start, self.idle_rounds) = (now, false, 0);
    }
}

impl Controller for LossTolerant {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, _: bool, _: &RttEstimator) {
        let round_trip = now.saturating_duration_since(sent);
        if now >= self.base_since + BASE_PERIOD {
            (self.bases, self.base_since) = ([round_trip, self.bases[0]], now);
        }
        self.bases[0] = self.bases[0].min(round_trip);
        self.batch_bytes += bytes;
        if sent >= self.round.since {
            self.end_round(now);
        }
        if sent < self.cut_at {
            return;
        }
        self.round.acknowledged_bytes += bytes;
        self.round.shortest = Some(self.round.shortest.unwrap_or(round_trip).min(round_trip));
        if (self.is_busy || self.round.was_busy) && !self.is_queued(round_trip) {
            // In a round trip the window doubles, or else gains a packet.
            let growth = match self.is_slow_start {
                true => bytes,
                false => (bytes * PACKET_BYTES).div_ceil(self.window_bytes),
            };
            self.window_bytes = (self.window_bytes + growth).min(MOST_WINDOW_BYTES);
        }
    }

    fn on_end_acks(&mut self, _: Instant, in_flight_bytes: u64, _: bool, _: Option<u64>) {
        let used_bytes = in_flight_bytes + std::mem::take(&mut self.batch_bytes);
        self.is_busy = used_bytes >= self.window_bytes / 2;
        self.round.was_busy |= self.is_busy;
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_lasting: bool, lost: u64) {
        if is_lasting {
            self.cut(now, LEAST_WINDOW_BYTES);
        } else if sent >= self.cut_at {
            self.round.lost_bytes += lost;
        }
    }

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        self.window_bytes << u8::from(self.has_headroom.load(Ordering::Relaxed))
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn initial_window(&self) -> u64 {
        RESTING_WINDOW_BYTES
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
