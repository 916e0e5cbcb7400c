//! Messages as a stream of bytes, so that they can be cut anywhere and acknowledged by one number.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Reason;
use crate::wire::{decode, decode_front, encode};

/// The most bytes that are sent and not yet acknowledged. It paces large transfers.
pub(super) const WINDOW_BYTES: u64 = 64 << 10;
const LONGEST_LENGTH_BYTES: usize = 9;

#[derive(Default)]
pub(super) struct Outgoing {
    unacknowledged: VecDeque<u8>,
    pub(super) acknowledged: u64,
    pub(super) sent: u64,
    /// When the peer last acknowledged anything, or last owed nothing.
    pub(super) progress_at: Duration,
}

impl Outgoing {
    pub(super) fn push(&mut self, message: &impl Serialize) {
        let bytes = encode(message);
        self.unacknowledged.extend(encode(&bytes.len()));
        self.unacknowledged.extend(bytes);
    }

    pub(super) fn backlog(&self) -> usize {
        self.unacknowledged.len()
    }

    /// Where what may be sent now ends.
    pub(super) fn window_end(&self) -> u64 {
        self.acknowledged + WINDOW_BYTES.min(self.backlog() as u64)
    }

    pub(super) fn append_to(&self, packet: &mut Vec<u8>, span: Range<u64>) {
        let [start, end] = [span.start, span.end].map(|at| (at - self.acknowledged) as usize);
        packet.extend(self.unacknowledged.range(start..end));
    }

    pub(super) fn acknowledge(&mut self, now: Duration, offset: u64) -> Result<(), Reason> {
        Reason::unless(offset <= self.sent, "an acknowledgement of bytes that were never sent")?;
        if offset > self.acknowledged {
            self.unacknowledged.drain(..(offset - self.acknowledged) as usize);
            (self.acknowledged, self.progress_at) = (offset, now);
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Incoming {
    pub(super) received: u64,
    ready: Vec<u8>,
    consumed: usize,
    /// What has arrived beyond a gap.
    ahead: VecDeque<Option<u8>>,
}

impl Incoming {
    /// Takes a piece that may be early, late or a repeat.
    pub(super) fn insert(&mut self, offset: u64, piece: &[u8]) -> Result<(), Reason> {
        let end = offset.saturating_add(piece.len() as u64);
        Reason::unless(end <= self.received + WINDOW_BYTES, "bytes beyond the window")?;
        if end <= self.received {
            return Ok(());
        }
        self.ready.drain(..std::mem::take(&mut self.consumed));
        let piece = &piece[self.received.saturating_sub(offset) as usize..];
        let gap = offset.saturating_sub(self.received) as usize;
        self.ahead.resize(self.ahead.len().max(gap + piece.len()), None);
        self.ahead.range_mut(gap..).zip(piece).for_each(|(slot, byte)| *slot = Some(*byte));
        while let Some(&Some(byte)) = self.ahead.front() {
            self.ahead.pop_front();
            self.ready.push(byte);
            self.received += 1;
        }
        Ok(())
    }

    pub(super) fn forget_unread(&mut self) {
        self.consumed = self.ready.len();
    }

    /// The next whole message. One that is too long is refused before it has arrived.
    pub(super) fn next<T: DeserializeOwned>(&mut self, limit: usize) -> Result<Option<T>, Reason> {
        let unread = &self.ready[self.consumed..];
        let (length, rest): (usize, _) = match decode_front(unread) {
            Err(_) if unread.len() < LONGEST_LENGTH_BYTES => return Ok(None),
            outcome => outcome?,
        };
        Reason::within(length, limit, "the bytes in a message")?;
        let Some(body) = rest.get(..length) else { return Ok(None) };
        self.consumed += unread.len() - rest.len() + length;
        decode(body).map(Some)
    }
}
