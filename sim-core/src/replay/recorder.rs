//! Writes a replay as the match goes.

use std::io::{self, Write};

use super::record::{REPLAY, Record, RecordKind};
use super::{ReplayError, ReplayHeader};
use crate::error::FormatError;
use crate::input::TickInput;
use crate::saved::SavedSnapshot;
use crate::simulation::Simulation;

/// A minute at the default tick rate.
const DEFAULT_CHECKPOINT_TICKS: u32 = 1200;

/// Appends to a replay, with one write and one flush for each tick, so a crash loses none.
pub struct Recorder<W> {
    out: W,
    /// How many bytes are written; `None` after a failed write, which may have left part of one.
    written: Option<u64>,
    tick: u32,
    last_checkpoint: u32,
    checkpoint_ticks: u32,
    record: Vec<u8>,
}

impl<W: Write> Recorder<W> {
    /// Writes the start of a replay.
    pub fn new(mut out: W, header: &ReplayHeader) -> Result<Self, ReplayError> {
        let signature = REPLAY.to_bytes();
        out.write_all(&signature)?;
        let mut recorder = Self {
            out,
            written: Some(signature.len() as u64),
            tick: header.tick(),
            last_checkpoint: header.tick(),
            checkpoint_ticks: DEFAULT_CHECKPOINT_TICKS,
            record: Vec::new(),
        };
        recorder.append_bytes(RecordKind::HEADER, &[&header.to_bytes()])?;
        Ok(recorder)
    }

    /// Makes [`record`](Self::record) add a checkpoint every so many ticks, or with 0 never.
    /// The default is 1,200.
    pub fn set_checkpoint_ticks(&mut self, ticks: u32) {
        self.checkpoint_ticks = ticks;
    }

    /// The last tick that it has recorded.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Records the tick that `simulation` has just run on `input`, and a checkpoint if one is due.
    pub fn record(
        &mut self,
        simulation: &Simulation,
        input: &TickInput,
    ) -> Result<(), ReplayError> {
        simulation.require_sound()?;
        self.record_tick(simulation.tick(), input, simulation.hash())?;
        if self.checkpoint_ticks != 0 && self.tick - self.last_checkpoint >= self.checkpoint_ticks {
            self.record_checkpoint(&simulation.save()?)?;
        }
        Ok(())
    }

    /// Records the next tick without a simulation, as a relay does.
    pub fn record_tick(
        &mut self,
        tick: u32,
        input: &TickInput,
        hash: u64,
    ) -> Result<(), ReplayError> {
        if tick.checked_sub(1) != Some(self.tick) {
            let next = self.tick.saturating_add(1);
            return Err(ReplayError::WrongTick { tick, first: next, last: next });
        }
        self.append(RecordKind::TICK, |payload| {
            payload.extend(hash.to_le_bytes());
            let start = payload.len();
            input.write_bytes(payload);
            input.require_readable(payload.len() - start)
        })?;
        self.tick = tick;
        Ok(())
    }

    /// Adds the state of any tick that has been recorded since the last checkpoint.
    pub fn record_checkpoint(&mut self, state: &SavedSnapshot) -> Result<(), ReplayError> {
        let tick = state.tick();
        if tick <= self.last_checkpoint || tick > self.tick {
            let first = self.last_checkpoint.saturating_add(1);
            return Err(ReplayError::WrongTick { tick, first, last: self.tick });
        }
        self.append_bytes(RecordKind::CHECKPOINT, &[&tick.to_le_bytes(), &state.to_bytes()])?;
        self.last_checkpoint = tick;
        Ok(())
    }

    /// Adds a checkpoint of the last tick, so that any desync has values to show, and
    /// [finishes](Self::finish). It adds none if checkpoints are off, or if `simulation` has failed
    /// or is on another tick.
    pub fn finish_with(mut self, simulation: &Simulation) -> Result<W, ReplayError> {
        let is_due = self.checkpoint_ticks != 0 && self.tick > self.last_checkpoint;
        if is_due && simulation.tick() == self.tick && simulation.require_sound().is_ok() {
            self.record_checkpoint(&simulation.save()?)?;
        }
        self.finish()
    }

    /// Marks the end. A replay without that mark still plays, and says that it is truncated.
    pub fn finish(mut self) -> Result<W, ReplayError> {
        self.append_bytes(RecordKind::END, &[]).map(|()| self.out)
    }

    fn append_bytes(&mut self, kind: RecordKind, pieces: &[&[u8]]) -> Result<(), ReplayError> {
        self.append(kind, |payload| {
            pieces.iter().for_each(|piece| payload.extend_from_slice(piece));
            Ok(())
        })
    }

    fn append(
        &mut self,
        kind: RecordKind,
        fill: impl FnOnce(&mut Vec<u8>) -> Result<(), FormatError>,
    ) -> Result<(), ReplayError> {
        let offset = self.written.ok_or_else(|| io::Error::other("an earlier write failed"))?;
        Record::write(&mut self.record, offset, kind, fill)?;
        self.written = None;
        self.out.write_all(&self.record)?;
        self.out.flush()?;
        self.written = Some(offset + self.record.len() as u64);
        Ok(())
    }
}
