//! What a replay needs, gathered without simulating: a client's header, then each agreed tick.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::TickInput;

use super::log::Verdict;
use super::{Authority, Connection, Peer};
use crate::limits::{LOAD_TIMEOUT, MAX_LAG_BYTES, MAX_LAG_TICKS};
use crate::reason::Reason;
use crate::wire::{Down, from_plain};

/// The next piece of a match's replay, for a [`Recorder`](samestep_core::Recorder).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recorded {
    /// A client's [`ReplayHeader`](samestep_core::ReplayHeader), not yet parsed and so untrusted,
    /// and the hash that it must have. It is empty if the client did not supply it in time. It
    /// begins a replay, either at the match's start or a little before the tick on which the match
    /// was resumed.
    Header(Vec<u8>, u64),
    /// A tick, its input and its agreed hash.
    Tick(u32, TickInput, u64),
}

/// A replay's start, until its header and its first hash are here.
struct Beginning {
    /// Who still owes the header, and by when.
    uploader: Option<(Connection, Duration)>,
    header: Vec<u8>,
    hash: Option<u64>,
    /// The ticks that have been agreed meanwhile, as a resumed match does not wait.
    ticks: Vec<Recorded>,
    tick_bytes: usize,
}

#[derive(Default)]
pub(super) struct Recording {
    is_on: bool,
    beginning: Option<Beginning>,
    /// The first tick whose hash it has not had.
    next_tick: u32,
    pieces: VecDeque<Recorded>,
}

impl Recording {
    /// Returns whether `uploader` should send the header of a replay that starts at `tick`.
    pub(super) fn begin(&mut self, now: Duration, uploader: Connection, tick: u32) -> bool {
        let uploader = Some((uploader, now + LOAD_TIMEOUT));
        let (header, ticks) = Default::default();
        let beginning = Beginning { uploader, header, hash: None, ticks, tick_bytes: 0 };
        (self.beginning, self.next_tick) = (self.is_on.then_some(beginning), tick);
        self.is_on
    }

    pub(super) fn awaits(&self, connection: Connection) -> bool {
        let uploader = self.beginning.as_ref().and_then(|beginning| beginning.uploader);
        uploader.is_some_and(|(uploader, _)| uploader == connection)
    }

    /// A header that comes too late is ignored.
    pub(super) fn accept(&mut self, from: Connection, header: Vec<u8>) -> Result<(), Reason> {
        Reason::unless(self.is_on, "a replay header that was not asked for")?;
        if self.awaits(from)
            && let Some(beginning) = &mut self.beginning
        {
            (beginning.uploader, beginning.header) = (None, header);
        }
        Ok(())
    }

    pub(super) fn memory(&self) -> usize {
        self.beginning.as_ref().map_or(0, |waiting| waiting.header.len() + 4 * waiting.tick_bytes)
    }
}

impl Authority {
    /// Turns recording on, unless the match has started. Drain
    /// [`poll_recorded`](Self::poll_recorded) after each update.
    pub fn record(&mut self) {
        self.recording.is_on |= self.charter.is_none();
    }

    /// The next piece of the replay.
    pub fn poll_recorded(&mut self) -> Option<Recorded> {
        self.recording.pieces.pop_front()
    }

    /// For a resumed match. `keeper` has the state of the log's first tick.
    pub(super) fn ask_for_header(&mut self, now: Duration, keeper: Option<Connection>) {
        let tick = self.log.first();
        if let Some(keeper) = keeper
            && self.recording.begin(now, keeper, tick)
            && let Some(peer) = self.peers.get_mut(&keeper)
        {
            peer.link.send_live(&Down::HeaderWanted(tick));
        }
    }

    /// Returns whether the replay has begun, or none is wanted. Call it once there is a verdict.
    pub(super) fn record_header(&mut self, now: Duration) -> bool {
        let Some(beginning) = &self.recording.beginning else { return true };
        let has_room = beginning.ticks.len() < MAX_LAG_TICKS as usize
            && beginning.tick_bytes < MAX_LAG_BYTES / 4;
        let is_coming = |(uploader, deadline)| {
            let is_on_time = |peer: &Peer| !peer.is_overdue(now, deadline, self.options.timeout);
            has_room && self.peers.get(&uploader).is_some_and(is_on_time)
        };
        if beginning.uploader.is_some_and(is_coming) {
            return false;
        }
        if let Some(Beginning { header, hash, ticks, .. }) = self.recording.beginning.take() {
            self.recording.pieces.push_back(Recorded::Header(header, hash.unwrap_or(0)));
            self.recording.pieces.extend(ticks);
        }
        true
    }

    /// A verdict that is overturned later stays in the replay, as what those present agreed on.
    pub(super) fn record_tick(&mut self, tick: u32, verdict: Verdict) {
        let recording = &mut self.recording;
        let Some(hash) = verdict.hash.filter(|_| recording.is_on && tick >= recording.next_tick)
        else {
            return;
        };
        let hash = u64::from_le_bytes(hash);
        recording.next_tick = tick + 1;
        if tick == self.log.first() {
            return recording
                .beginning
                .iter_mut()
                .for_each(|beginning| beginning.hash = Some(hash));
        }
        let input = self.log.input(tick);
        let piece = Recorded::Tick(tick, from_plain(input).unwrap_or_default(), hash);
        match &mut recording.beginning {
            Some(beginning) => {
                beginning.tick_bytes += input.len();
                beginning.ticks.push(piece);
            }
            None => recording.pieces.push_back(piece),
        }
    }
}
