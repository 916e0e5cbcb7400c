//! What a replay needs, gathered without simulating: the host's header, then each agreed tick.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::TickInput;

use super::{Authority, Connection};
use crate::Reason;
use crate::limits::TRANSFER_TIMEOUT;
use crate::wire::{Hash, ToClient};

/// The next piece of a match's replay, for a [`Recorder`](samestep_core::Recorder).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recorded {
    /// The host's [`ReplayHeader`](samestep_core::ReplayHeader), as yet unread and so not to be
    /// trusted, and the hash that it must have. Empty if the host did not supply it in time.
    Header(Vec<u8>, u64),
    /// A tick, its input and its agreed hash.
    Tick(u32, TickInput, u64),
}

#[derive(Default)]
pub(super) struct Recording {
    is_on: bool,
    /// Who owes the header, and by when.
    uploader: Option<(Connection, Duration)>,
    header: Vec<u8>,
    pieces: VecDeque<Recorded>,
}

impl Recording {
    /// The message that starts a client, which asks the host for the header.
    pub(super) fn start(&mut self, now: Duration, to: Connection, is_host: bool) -> ToClient {
        if !(self.is_on && is_host) {
            return ToClient::Start;
        }
        self.uploader = Some((to, now + TRANSFER_TIMEOUT));
        ToClient::StartRecorded
    }

    pub(super) fn awaits(&self, connection: Connection) -> bool {
        self.uploader.is_some_and(|(uploader, _)| uploader == connection)
    }

    pub(super) fn accept(&mut self, from: Connection, header: Vec<u8>) -> Result<(), Reason> {
        Reason::unless(self.awaits(from), "a replay header that was not asked for")?;
        (self.uploader, self.header) = (None, header);
        Ok(())
    }
}

impl Authority {
    /// Has the match recorded, unless it has started. Drain
    /// [`poll_recorded`](Self::poll_recorded) after each update.
    pub fn record(&mut self) {
        self.recording.is_on |= self.phase == super::Phase::Lobby;
    }

    /// The next piece of the replay.
    pub fn poll_recorded(&mut self) -> Option<Recorded> {
        self.recording.pieces.pop_front()
    }

    /// Whether play can begin. It waits for the header, so that no tick has to be held back.
    pub(super) fn record_header(&mut self, now: Duration) -> bool {
        let recording = &mut self.recording;
        let is_coming = |(host, deadline)| now <= deadline && self.peers.contains_key(&host);
        if recording.uploader.is_some_and(is_coming) {
            return false;
        }
        if recording.is_on {
            let hash = u64::from_le_bytes(self.log.agreed[0]);
            let header = std::mem::take(&mut recording.header);
            recording.pieces.push_back(Recorded::Header(header, hash));
        }
        true
    }

    /// Called with the verdict on the first unjudged tick.
    pub(super) fn record_tick(&mut self, hash: Hash) {
        let tick = self.log.unjudged();
        if self.recording.is_on && tick > self.terms.first_tick {
            // A tick without input has no bytes.
            let input = TickInput::read_bytes(self.log.input(tick)).unwrap_or_default();
            self.recording.pieces.push_back(Recorded::Tick(tick, input, u64::from_le_bytes(hash)));
        }
    }
}
