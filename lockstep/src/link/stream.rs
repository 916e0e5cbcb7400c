//! Messages as a stream of bytes, so that they can be cut anywhere and acknowledged by one number.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::reason::Reason;
use crate::wire::{decode, decode_front, encode};

/// How far the live stream may run ahead of its acknowledgement.
pub(super) const WINDOW_BYTES: u64 = 64 << 10;
const LONGEST_LENGTH_BYTES: usize = 9;

/// A message with its length prefix. Many links can send one without copying it.
#[derive(Clone)]
pub(crate) struct Framed(Arc<[u8]>);

impl Framed {
    pub(crate) fn new(message: &impl Serialize) -> Self {
        let bytes = encode(message);
        Self([encode(&bytes.len()), bytes].concat().into())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

pub(super) struct Outgoing {
    /// The most bytes that are sent and not yet acknowledged. It paces large transfers.
    pub(super) window: usize,
    /// What may be sent now, or has been.
    open: VecDeque<u8>,
    /// Messages that do not fit in the window yet, each with how much of it has been moved to
    /// `open`.
    waiting: VecDeque<(Framed, usize)>,
    pub(super) acknowledged: u64,
    pub(super) sent: u64,
    pub(super) pushed: u64,
    /// When the peer last acknowledged anything, or last owed nothing.
    pub(super) progress_at: Duration,
}

impl Default for Outgoing {
    fn default() -> Self {
        let (open, waiting, progress_at) = Default::default();
        let window = WINDOW_BYTES as usize;
        Self { window, open, waiting, acknowledged: 0, sent: 0, pushed: 0, progress_at }
    }
}

impl Outgoing {
    pub(super) fn push(&mut self, message: Framed) {
        self.pushed += message.len() as u64;
        self.waiting.push_back((message, 0));
        self.open_window();
    }

    fn open_window(&mut self) {
        while let Some((Framed(bytes), opened)) = self.waiting.front_mut() {
            let room = self.window.saturating_sub(self.open.len());
            let end = bytes.len().min(opened.saturating_add(room));
            self.open.extend(&bytes[std::mem::replace(opened, end)..end]);
            if end < bytes.len() {
                break;
            }
            self.waiting.pop_front();
        }
    }

    pub(super) fn backlog(&self) -> usize {
        (self.pushed - self.acknowledged) as usize
    }

    /// Memory use, without the messages that it shares with other links.
    pub(super) fn memory(&self) -> usize {
        let waiting =
            self.waiting.iter().map(|(Framed(all), _)| all.len() / Arc::strong_count(all));
        self.open.capacity() + waiting.sum::<usize>()
    }

    /// The end of the bytes that may be sent now.
    pub(super) fn window_end(&self) -> u64 {
        self.acknowledged + self.open.len() as u64
    }

    pub(super) fn append_to(&self, packet: &mut Vec<u8>, span: Range<u64>) {
        let [start, end] = [span.start, span.end].map(|at| (at - self.acknowledged) as usize);
        packet.extend(self.open.range(start..end));
    }

    pub(super) fn acknowledge(&mut self, now: Duration, offset: u64) -> Result<(), Reason> {
        Reason::unless(offset <= self.sent, "an acknowledgement of bytes that were never sent")?;
        if offset > self.acknowledged {
            self.open.drain(..(offset - self.acknowledged) as usize);
            (self.acknowledged, self.progress_at) = (offset, now);
            self.open_window();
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
        if gap == 0 && self.ahead.is_empty() {
            self.ready.extend_from_slice(piece);
            self.received = end;
            return Ok(());
        }
        self.ahead.resize(self.ahead.len().max(gap + piece.len()), None);
        self.ahead.range_mut(gap..).zip(piece).for_each(|(slot, byte)| *slot = Some(*byte));
        while let Some(&Some(byte)) = self.ahead.front() {
            self.ahead.pop_front();
            self.ready.push(byte);
            self.received += 1;
        }
        Ok(())
    }

    /// Where the furthest piece that it has heard of ends.
    pub(super) fn furthest(&self) -> u64 {
        self.received + self.ahead.len() as u64
    }

    /// The runs that are missing before `end`: how far each begins after `received`, and its length.
    pub(super) fn gaps(&self, end: u64, most: usize) -> Vec<(u32, u32)> {
        let mut gaps: Vec<(u32, u32)> = Vec::new();
        let slots = (0..).zip(&self.ahead).take(end.saturating_sub(self.received) as usize);
        for (at, _) in slots.filter(|(_, byte)| byte.is_none()) {
            let is_full = gaps.len() == most;
            match gaps.last_mut() {
                Some((start, length)) if *start + *length == at => *length += 1,
                _ if is_full => break,
                _ => gaps.push((at, 1)),
            }
        }
        gaps
    }

    pub(super) fn memory(&self) -> usize {
        self.ready.capacity() + self.ahead.capacity() * size_of::<Option<u8>>()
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
        let message = decode(body);
        // Release the buffer after a large message, such as a set-up.
        if length as u64 > WINDOW_BYTES {
            self.ready = self.ready.split_off(std::mem::take(&mut self.consumed));
        }
        message.map(Some)
    }
}
