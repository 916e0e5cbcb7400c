//! One end of a connection. It has two streams. The control stream uses the reliable channel, for
//! large and rare messages. The live stream uses the unreliable channel. Each live packet repeats
//! as much unacknowledged data as fits, so a loss costs one packet's interval instead of a round
//! trip. For a larger burst, only the pieces that the peer asks for are sent again.

mod rate_limit;
mod repair;
mod stream;

use std::ops::Range;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use rate_limit::RateLimit;
use repair::{Losses, Repairs};
pub(crate) use stream::Framed;
use stream::{Incoming, Outgoing, WINDOW_BYTES};

use crate::limits::{MAX_PACKETS_PER_SECOND, PACKET_BYTES};
use crate::options::LinkOptions;
use crate::reason::Reason;
use crate::wire::{MAX_MESSAGE_BYTES, VERSION, decode_front, encode};

/// Just over a tick at 20 Hz, so that it adds no packet to a stream of ticks.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(60);
const MAX_HEADER_BYTES: usize = 40;
/// The extra header bytes for each lost piece that is asked for.
const MAX_GAP_BYTES: usize = 8;
const MAX_GAPS: usize = 16;
/// Added to waits that follow the jitter, since packets are read only once a frame.
const SLACK: Duration = Duration::from_millis(10);
/// The first reliable packet is this and the version, in every version of the protocol.
const GREETING: &[u8] = b"samestep";
const PIECE: u8 = 0;
/// The control message in progress is abandoned, to make way for a goodbye.
const INTERRUPT: u8 = 1;

/// The delivery guarantee that a packet needs. On both channels, the transport must keep packets
/// whole and unaltered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Delivered once and in order.
    Reliable,
    /// May be lost, repeated or reordered.
    Unreliable,
}

/// Bytes to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// The channel to send it on.
    pub channel: Channel,
    /// The contents.
    pub bytes: Vec<u8>,
}

/// What precedes the live stream's bytes in an unreliable packet.
#[derive(Serialize, Deserialize)]
struct Header {
    clock_ms: u16,
    /// The peer's last clock, plus how long it was held here.
    echo_ms: Option<u16>,
    control_received: u64,
    live_received: u64,
    /// Lost pieces: how far each begins after `live_received`, and its length.
    gaps: Vec<(u32, u32)>,
    offset: u64,
}

pub(crate) struct Link {
    options: LinkOptions,
    control_out: Outgoing,
    control_in: Incoming,
    live_out: Outgoing,
    live_in: Incoming,
    has_greeted: bool,
    is_greeted: bool,
    is_urgent: bool,
    received_at: Duration,
    /// When the peer was last heard, or its silence was last excused.
    heard_at: Duration,
    sent_at: Duration,
    losses: Losses,
    repairs: Repairs,
    /// How much of both streams the last header acknowledged.
    reported: u64,
    peer_clock: Option<(u16, Duration)>,
    round_trip: Option<Duration>,
    jitter: Duration,
    packets: RateLimit,
}

impl Link {
    pub(crate) fn new(now: Duration, mut options: LinkOptions) -> Self {
        options.packet_bytes =
            options.packet_bytes.clamp(*PACKET_BYTES.start(), *PACKET_BYTES.end());
        Self {
            options,
            control_out: Outgoing::default(),
            control_in: Incoming::default(),
            live_out: Outgoing::default(),
            live_in: Incoming::default(),
            has_greeted: false,
            is_greeted: false,
            is_urgent: true,
            received_at: now,
            heard_at: now,
            sent_at: now,
            losses: Losses::default(),
            repairs: Repairs::default(),
            reported: 0,
            peer_clock: None,
            round_trip: None,
            jitter: Duration::ZERO,
            packets: RateLimit::new(MAX_PACKETS_PER_SECOND),
        }
    }

    pub(crate) fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or_default()
    }

    pub(crate) fn jitter(&self) -> Duration {
        self.jitter
    }

    /// Widens the send window, for a transport that can buffer this many bytes of the reliable
    /// channel.
    pub(crate) fn widen_window(&mut self, bytes: usize) {
        self.control_out.window = bytes;
    }

    pub(crate) fn send_control(&mut self, message: &impl Serialize) {
        self.send_framed(Framed::new(message));
    }

    pub(crate) fn send_framed(&mut self, message: Framed) {
        self.control_out.push(message);
    }

    pub(crate) fn send_live(&mut self, message: &impl Serialize) {
        self.send_live_lazily(message);
        self.is_urgent = true;
    }

    /// Queues a message that can wait for the next packet.
    pub(crate) fn send_live_lazily(&mut self, message: &impl Serialize) {
        self.live_out.push(Framed::new(message));
    }

    pub(crate) fn has_live_room(&self) -> bool {
        self.live_out.backlog() < self.live_out.window
    }

    pub(crate) fn has_control_room(&self) -> bool {
        self.control_out.backlog() < self.control_out.window
    }

    /// How many bytes of the control stream the peer has acknowledged, and how many there are.
    pub(crate) fn control_delivered(&self) -> Range<u64> {
        self.control_out.acknowledged..self.control_out.pushed
    }

    pub(crate) fn control_received(&self) -> u64 {
        self.control_in.received
    }

    pub(crate) fn memory(&self) -> usize {
        let outgoing = self.control_out.memory() + self.live_out.memory();
        outgoing + self.control_in.memory() + self.live_in.memory()
    }

    pub(crate) fn next_control<T: DeserializeOwned>(
        &mut self,
        limit: usize,
    ) -> Result<Option<T>, Reason> {
        let message = self.control_in.next(limit)?;
        // The start of a match waits for this acknowledgement.
        self.is_urgent |= message.is_some();
        Ok(message)
    }

    pub(crate) fn next_live<T: DeserializeOwned>(
        &mut self,
        limit: usize,
    ) -> Result<Option<T>, Reason> {
        self.live_in.next(limit)
    }

    pub(crate) fn receive(
        &mut self,
        now: Duration,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), Reason> {
        Reason::within(bytes.len(), *PACKET_BYTES.end(), "the bytes in a packet")?;
        // Control messages are few and bounded, so a fast upload of one is no flood.
        let is_upload = channel == Channel::Reliable && bytes.len() >= *PACKET_BYTES.start();
        if !is_upload {
            self.packets.spend(now, "packets")?;
        }
        (self.received_at, self.heard_at) = (now, now);
        match (channel, self.is_greeted, bytes) {
            // Until the versions are known to match, these bytes could mean anything.
            (Channel::Unreliable, false, _) => Ok(()),
            (Channel::Unreliable, true, _) => self.receive_datagram(now, bytes),
            (Channel::Reliable, false, _) => self.receive_greeting(bytes),
            (Channel::Reliable, true, [PIECE, piece @ ..]) => {
                self.control_in.insert(self.control_in.received, piece)
            }
            (Channel::Reliable, true, [INTERRUPT]) => {
                self.control_in.forget_unread();
                Ok(())
            }
            (Channel::Reliable, true, _) => Err(Reason::malformed("an unknown kind of packet")),
        }
    }

    fn receive_greeting(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        let Some(&[low, high, ..]) = bytes.strip_prefix(GREETING) else {
            return Err(Reason::malformed("the peer does not speak this protocol"));
        };
        let theirs = u16::from_le_bytes([low, high]);
        self.is_greeted = theirs == VERSION;
        if self.is_greeted { Ok(()) } else { Err(Reason::Version { ours: VERSION, theirs }) }
    }

    fn receive_datagram(&mut self, now: Duration, bytes: &[u8]) -> Result<(), Reason> {
        let (header, piece): (Header, _) = decode_front(bytes)?;
        self.control_out.acknowledge(now, header.control_received)?;
        self.live_out.acknowledge(now, header.live_received)?;
        Reason::unless(header.gaps.len() <= MAX_GAPS, "too many lost pieces")?;
        let span = |&(start, length): &(u32, u32)| {
            let start = header.live_received + u64::from(start);
            start..start + u64::from(length)
        };
        self.repairs.wanted = header.gaps.iter().map(span).collect();
        self.peer_clock = Some((header.clock_ms, now));
        if let Some(echo_ms) = header.echo_ms {
            // Rounding can make the round trip of a fast link seem negative.
            let sample_ms = (now.as_millis() as u16).wrapping_sub(echo_ms).cast_signed().max(0);
            let sample = Duration::from_millis(sample_ms as u64);
            let mean = self.round_trip.unwrap_or(sample);
            self.jitter = (self.jitter * 7 + mean.abs_diff(sample)) / 8;
            self.round_trip = Some((mean * 7 + sample) / 8);
        }
        self.live_in.insert(header.offset, piece)
    }

    /// For how long nothing has arrived.
    pub(crate) fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.received_at)
    }

    /// Restarts the timeout at `now`, because one end has been busy.
    pub(crate) fn reset_timeout(&mut self, now: Duration) {
        (self.heard_at, self.control_out.progress_at, self.live_out.progress_at) = (now, now, now);
    }

    /// Fails if the peer has gone silent, or has stopped reading.
    pub(crate) fn check(&mut self, now: Duration) -> Result<(), Reason> {
        if now > self.heard_at.saturating_add(self.options.timeout) {
            return Err(Reason::TimedOut);
        }
        for stream in [&mut self.control_out, &mut self.live_out] {
            if stream.sent == stream.acknowledged {
                stream.progress_at = now;
            }
            let is_stuck = self.heard_at > stream.progress_at.saturating_add(self.options.timeout);
            if is_stuck || stream.backlog() > 2 * MAX_MESSAGE_BYTES {
                return Err(Reason::NotReading);
            }
        }
        Ok(())
    }

    /// When to [`flush`](Self::flush), if nothing happens sooner.
    pub(crate) fn next_flush(&self) -> Duration {
        (self.sent_at + HEARTBEAT).min(self.losses.next_update().unwrap_or(Duration::MAX))
    }

    /// Gives every packet that is due.
    pub(crate) fn flush(&mut self, now: Duration, send: &mut dyn FnMut(Packet)) {
        self.flush_control(send);
        let patience = 2 * self.jitter + SLACK;
        self.is_urgent |= self.losses.update(now, &self.live_in, patience);
        let Outgoing { acknowledged, sent, .. } = self.live_out;
        let mut spans = self.repairs.take(now, acknowledged..sent, self.round_trip() + patience);
        let received = self.control_in.received + self.live_in.received;
        let owes_acknowledgement = received - self.reported >= WINDOW_BYTES / 4;
        let end = self.live_out.window_end();
        let packet_bytes = self.options.packet_bytes;
        let has_packetful = (end - sent) as usize >= packet_bytes - MAX_HEADER_BYTES;
        let is_due = now >= self.sent_at + HEARTBEAT || self.is_urgent || owes_acknowledgement;
        if !is_due && !has_packetful && spans.is_empty() {
            return;
        }
        let most_gaps = MAX_GAPS.min(packet_bytes / 4 / MAX_GAP_BYTES);
        let gaps = self.live_in.gaps(self.losses.overdue, most_gaps);
        let room = (packet_bytes - MAX_HEADER_BYTES - gaps.len() * MAX_GAP_BYTES) as u64;
        spans.push(sent.min(acknowledged.max(end.saturating_sub(room)))..end);
        for span in spans {
            for start in (span.start..span.end.max(span.start + 1)).step_by(room as usize) {
                send(self.datagram(now, &gaps, start..span.end.min(start + room)));
            }
        }
        (self.live_out.sent, self.sent_at, self.reported) = (end, now, received);
        self.is_urgent = false;
    }

    fn datagram(&mut self, now: Duration, gaps: &[(u32, u32)], span: Range<u64>) -> Packet {
        let echo = |(clock_ms, at): (u16, Duration)| {
            clock_ms.wrapping_add(now.saturating_sub(at).as_millis() as u16)
        };
        let mut bytes = encode(&Header {
            clock_ms: now.as_millis() as u16,
            echo_ms: self.peer_clock.map(echo),
            control_received: self.control_in.received,
            live_received: self.live_in.received,
            gaps: gaps.to_vec(),
            offset: span.start,
        });
        self.live_out.append_to(&mut bytes, span);
        // An unpaced match answers each packet, however many there are.
        self.packets.refund();
        Packet { channel: Channel::Unreliable, bytes }
    }

    fn flush_control(&mut self, send: &mut dyn FnMut(Packet)) {
        let end = self.control_out.window_end();
        if !std::mem::replace(&mut self.has_greeted, true) {
            let bytes = [GREETING, &VERSION.to_le_bytes()].concat();
            send(Packet { channel: Channel::Reliable, bytes });
        }
        while self.control_out.sent < end {
            let start = self.control_out.sent;
            self.control_out.sent = end.min(start + self.options.packet_bytes as u64 - 1);
            let mut bytes = vec![PIECE];
            self.control_out.append_to(&mut bytes, start..self.control_out.sent);
            send(Packet { channel: Channel::Reliable, bytes });
        }
    }

    /// Sends `goodbye` whole, without waiting for a transfer in progress.
    pub(crate) fn close(mut self, goodbye: &impl Serialize, send: &mut dyn FnMut(Packet)) {
        self.flush_control(send);
        send(Packet { channel: Channel::Reliable, bytes: vec![INTERRUPT] });
        self.control_out = Outgoing::default();
        self.widen_window(usize::MAX);
        self.send_control(goodbye);
        self.flush_control(send);
    }
}
