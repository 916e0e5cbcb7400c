//! One direction of a faulty connection.

use std::collections::BTreeMap;
use std::time::Duration;

use samestep_core::math::Random;

use crate::link::Channel;

const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// Longer than the time between any two packets of a link.
const HELD_BACK: Duration = Duration::from_millis(150);

/// One client's network and machine.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// The least time to the authority and back.
    pub round_trip: Duration,
    /// The most that is added each way. It reorders unreliable packets.
    pub jitter: Duration,
    /// An unreliable packet that is lost is gone; a reliable one comes a round trip later.
    pub loss_percent: u32,
    /// Unreliable packets that arrive twice.
    pub duplicate_percent: u32,
    /// Unreliable packets that are held back until later ones have passed.
    pub reorder_percent: u32,
    /// The time between the client's frames.
    pub frame: Duration,
}

impl Conditions {
    /// A link with a tenth of its round trip as jitter, on a machine at 60 frames a second.
    pub fn new(round_trip_ms: u64, loss_percent: u32) -> Self {
        let round_trip = Duration::from_millis(round_trip_ms);
        let frame = Duration::from_millis(16);
        Self {
            round_trip,
            jitter: round_trip / 10,
            loss_percent,
            duplicate_percent: 0,
            reorder_percent: 0,
            frame,
        }
    }

    pub(crate) fn mistake(&self) -> Option<&'static str> {
        if self.loss_percent.max(self.duplicate_percent).max(self.reorder_percent) > 100 {
            return Some("a percentage is over 100");
        }
        let longest = self.round_trip.max(self.jitter).max(self.frame);
        (longest > LONGEST_DELAY).then_some("a delay is over 10 seconds")
    }
}

pub(crate) struct Pipe<P> {
    in_flight: BTreeMap<(Duration, u64), P>,
    count: u64,
    last_reliable: Duration,
    /// Nothing new gets through before this.
    pub(crate) cut_until: Duration,
}

impl<P> Default for Pipe<P> {
    fn default() -> Self {
        let (last_reliable, cut_until) = Default::default();
        Self { in_flight: BTreeMap::new(), count: 0, last_reliable, cut_until }
    }
}

impl<P: Clone> Pipe<P> {
    pub(crate) fn send(
        &mut self,
        now: Duration,
        channel: Channel,
        packet: P,
        link: &Conditions,
        random: &mut Random,
    ) {
        let is_reliable = channel == Channel::Reliable;
        let is_lost = random.below(100) < link.loss_percent;
        if !is_reliable && (is_lost || now < self.cut_until) {
            return;
        }
        let is_doubled = !is_reliable && random.below(100) < link.duplicate_percent;
        for packet in std::iter::repeat_n(packet, 1 + usize::from(is_doubled)) {
            let delay = link.round_trip / 2 + link.jitter * random.below(101) / 100;
            let mut at = now.max(self.cut_until) + delay;
            if is_reliable {
                at = self.last_reliable.max(at + link.round_trip * u32::from(is_lost));
                self.last_reliable = at;
            } else if random.below(100) < link.reorder_percent {
                at += HELD_BACK;
            }
            self.count += 1;
            self.in_flight.insert((at, self.count), packet);
        }
    }

    pub(crate) fn arrive(&mut self, now: Duration) -> Option<P> {
        self.in_flight.first_entry().filter(|next| next.key().0 <= now).map(|next| next.remove())
    }

    #[cfg(feature = "quic")]
    pub(crate) fn len(&self) -> usize {
        self.in_flight.len()
    }

    #[cfg(feature = "quic")]
    pub(crate) fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.first_key_value().map(|((at, _), _)| *at)
    }
}
