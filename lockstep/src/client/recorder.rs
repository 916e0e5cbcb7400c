//! Records a client's match as one replay, though a heal runs some of its ticks twice.

use std::collections::VecDeque;
use std::io::Write;

use samestep_core::{Recorder, ReplayError, ReplayHeader, SavedSnapshot, TickInput};

use super::Client;
use super::world::World;
use crate::wire::from_plain;

const CHECKPOINT_TICKS: u32 = 1200;

/// A tick that a heal could still undo.
struct Unsettled {
    input: TickInput,
    hash: u64,
    checkpoint: Option<SavedSnapshot>,
}

/// Writes each tick of a client's match once its hash has been compared, so a replay stays whole
/// and right across a lost connection or a heal. A crash loses only the last round trip.
pub struct ClientRecorder<W> {
    recorder: Recorder<W>,
    /// The hash of the last tick that is written.
    written_hash: u64,
    unsettled: VecDeque<Unsettled>,
    last_checkpoint: u32,
    /// How often the client's world had been replaced at the last call.
    replacements: u32,
}

impl<W: Write> ClientRecorder<W> {
    /// Begins from the client's confirmed world, and gives `None` until it has one.
    pub fn new(out: W, client: &Client) -> Option<Result<Self, ReplayError>> {
        let World { confirmed, replacements, .. } = client.world.as_ref()?;
        let begin = || {
            Ok(Self {
                recorder: Recorder::new(out, &ReplayHeader::new(confirmed)?)?,
                written_hash: confirmed.hash(),
                unsettled: VecDeque::new(),
                last_checkpoint: confirmed.tick(),
                replacements: *replacements,
            })
        };
        Some(begin())
    }

    /// Takes the ticks that the client has run since the last call. Call it each frame.
    ///
    /// [`ReplayError::WrongTick`] means that the client has skipped ticks, or has discarded ticks
    /// that the match did not keep. [Finish](Self::finish) this replay then, and begin another.
    pub fn record(&mut self, client: &Client) -> Result<(), ReplayError> {
        let Some(world) = client.world.as_ref().filter(|world| world.is_sound) else {
            return Ok(());
        };
        let (tick, written) = (world.confirmed.tick(), self.recorder.tick());
        let broken = || ReplayError::WrongTick { tick, first: written + 1, last: written + 1 };
        if self.replacements != world.replacements {
            self.follow_replacement(world).ok_or_else(broken)?;
        }
        if world.history.hash_of(written).is_some_and(|hash| hash != self.written_hash) {
            return Err(broken());
        }
        for next in self.last() + 1..=tick {
            let input = world.history.input_of(next).and_then(|input| from_plain(input).ok());
            let (input, hash) = input.zip(world.history.hash_of(next)).ok_or_else(broken)?;
            let is_due = next == tick && tick >= self.last_checkpoint + CHECKPOINT_TICKS;
            let checkpoint = is_due.then(|| world.confirmed.save()).transpose()?;
            self.last_checkpoint = if is_due { tick } else { self.last_checkpoint };
            self.unsettled.push_back(Unsettled { input, hash, checkpoint });
        }
        let before_dispute = client.disputed_tick.map_or(u32::MAX, |bad| bad.saturating_sub(1));
        self.write_through(client.agreed_tick.unwrap_or(0).min(before_dispute))
    }

    /// Writes the ticks that wait, as this client computed them, and marks the end.
    pub fn finish(mut self) -> Result<W, ReplayError> {
        self.write_through(u32::MAX)?;
        self.recorder.finish()
    }

    fn last(&self) -> u32 {
        self.recorder.tick() + self.unsettled.len() as u32
    }

    /// `None` if the new world does not continue what has been recorded.
    fn follow_replacement(&mut self, world: &World) -> Option<()> {
        let (tick, hash) = world.replaced_by.filter(|(tick, _)| *tick <= self.last())?;
        self.replacements += 1;
        self.unsettled.truncate(tick.saturating_sub(self.recorder.tick()) as usize);
        if let Some(healed) = self.unsettled.back_mut() {
            (healed.hash, healed.checkpoint) = (hash, None);
        }
        (self.replacements == world.replacements).then_some(())
    }

    fn write_through(&mut self, settled: u32) -> Result<(), ReplayError> {
        while let Some(next) = self.unsettled.pop_front_if(|_| self.recorder.tick() < settled) {
            self.recorder.record_tick(self.recorder.tick() + 1, &next.input, next.hash)?;
            self.written_hash = next.hash;
            next.checkpoint.iter().try_for_each(|state| self.recorder.record_checkpoint(state))?;
        }
        Ok(())
    }
}
