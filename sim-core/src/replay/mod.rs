//! A match as its start, and then each tick's input and hash.

mod header;
mod lead_up;
mod playback;
mod record;
mod recorder;

use std::ops::Range;

use samestep_config::Difference;

pub use header::ReplayHeader;
use record::{REPLAY, Record, RecordKind};
pub use recorder::Recorder;

use crate::error::{FormatError, SimError, list_differences};
use crate::format::envelope::Signature;
use crate::format::require;
use crate::input::TickInput;
use crate::saved::{LoadError, SavedSnapshot};

/// Why a replay could not be recorded or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The replay or one of its checkpoints is damaged or invalid, or something is too large for
    /// one.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The game failed.
    #[error(transparent)]
    Simulation(#[from] SimError),
    /// The recorder could not write.
    #[error("cannot write the replay: {0}")]
    Write(#[from] std::io::Error),
    /// The replay is from a different game, or a different version of this one.
    #[error("the replay is of another game: {}", list_differences(.0, "the replay"))]
    Mismatch(Vec<Difference>),
    /// The same game gave another result: a desync.
    #[error("tick {tick} differs: the replay has hash {recorded:016x}, and this run {found:016x}")]
    Diverged {
        /// The tick that differs.
        tick: u32,
        /// Its hash in the replay.
        recorded: u64,
        /// Its hash now.
        found: u64,
    },
    /// Another revision of the library or of the game's source gave another result.
    #[error(
        "recorded under other rules, which give another result on tick {tick}: {}",
        list_differences(.differences, "the replay")
    )]
    RulesDiffer {
        /// The tick that differs.
        tick: u32,
        /// The revisions that differ.
        differences: Vec<Difference>,
    },
    /// A tick was asked for, or offered, that does not belong here.
    #[error("tick {tick} is out of place: it must be from {first} to {last}")]
    WrongTick {
        /// The tick in question.
        tick: u32,
        /// The first valid tick.
        first: u32,
        /// The last valid tick.
        last: u32,
    },
}

impl From<LoadError> for ReplayError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Format(error) => Self::Format(error),
            LoadError::Mismatch(differences) => Self::Mismatch(differences),
        }
    }
}

/// A recorded match. It can be read without its game, and played on a simulation of that game.
///
/// ```
/// use samestep_core::{Builder, Recorder, Replay, ReplayHeader, Setup, Simulation};
///
/// let game = Builder::new().freeze()?;
/// let mut simulation = Simulation::new(&game, Setup::new(7, 2))?;
/// let mut recorder = Recorder::new(Vec::new(), &ReplayHeader::new(&simulation)?)?;
/// for _ in 0..10 {
///     simulation.step()?;
///     recorder.record(&simulation, simulation.last_input())?;
/// }
///
/// let replay = Replay::from_bytes(recorder.finish_with(&simulation)?)?;
/// assert_eq!(replay.verify(&game)?.hash(), simulation.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay {
    bytes: Vec<u8>,
    header: ReplayHeader,
    /// Each tick's hash, and where its input lies.
    ticks: Vec<(u64, Range<usize>)>,
    /// By ascending tick.
    checkpoints: Vec<(u32, Range<usize>)>,
    is_truncated: bool,
}

impl Replay {
    /// Reads a replay. A truncated one is read up to its last complete record.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FormatError> {
        REPLAY.require(&bytes)?;
        let first = Record::read(&bytes, Signature::BYTES)?;
        require(first.kind == RecordKind::HEADER, || "it has no header".to_owned())?;
        let header = ReplayHeader::from_bytes(&bytes[first.payload.clone()])?;
        let (ticks, checkpoints) = Default::default();
        let mut replay = Self { bytes, header, ticks, checkpoints, is_truncated: true };
        let mut offset = first.end();
        while replay.is_truncated {
            let record = match Record::read(&replay.bytes, offset) {
                Err(FormatError::Truncated { .. }) => return Ok(replay),
                Err(FormatError::Corrupt(cause)) => {
                    let tick = replay.last_tick();
                    return Err(FormatError::Corrupt(format!("{cause}, after tick {tick}")));
                }
                record => record?,
            };
            offset = record.end();
            replay.index(record)?;
        }
        let spare = replay.bytes.len() - offset;
        require(spare == 0, || format!("{spare} bytes follow its end")).map(|()| replay)
    }

    fn index(&mut self, Record { kind, payload }: Record) -> Result<(), FormatError> {
        let (bytes, last) = (&self.bytes[payload.clone()], self.last_tick());
        let misplaced =
            || FormatError::Inconsistent(format!("a record after tick {last} is out of place"));
        match kind {
            RecordKind::TICK if last < u32::MAX => {
                let (hash, input) = bytes.split_first_chunk().ok_or_else(misplaced)?;
                TickInput::read_bytes(input)?;
                self.ticks.push((u64::from_le_bytes(*hash), payload.start + 8..payload.end));
            }
            RecordKind::CHECKPOINT => {
                let tick = u32::from_le_bytes(*bytes.first_chunk().ok_or_else(misplaced)?);
                let previous = self.checkpoints.last().map_or(self.first_tick(), |found| found.0);
                if tick <= previous || tick > last {
                    return Err(misplaced());
                }
                self.checkpoints.push((tick, payload.start + 4..payload.end));
            }
            RecordKind::END => self.is_truncated = false,
            // Later libraries may add notes that playback can do without.
            RecordKind(128..) => {}
            _ => return Err(misplaced()),
        }
        Ok(())
    }

    /// The game and how the match began.
    pub fn header(&self) -> &ReplayHeader {
        &self.header
    }

    /// The tick after which recording began; 0 unless the match was under way.
    pub fn first_tick(&self) -> u32 {
        self.header.tick()
    }

    /// The last tick that it holds.
    pub fn last_tick(&self) -> u32 {
        self.first_tick() + self.ticks.len() as u32
    }

    /// Whether it ends without its recorder having finished, as after a crash.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    fn tick(&self, tick: u32) -> Option<&(u64, Range<usize>)> {
        self.ticks.get(tick.checked_sub(self.first_tick())?.checked_sub(1)? as usize)
    }

    /// The hash that a tick had.
    pub fn hash(&self, tick: u32) -> Option<u64> {
        if tick == self.first_tick() { Some(self.header.hash()) } else { Some(self.tick(tick)?.0) }
    }

    /// The commands, held inputs and changes of presence that a tick applied.
    pub fn input(&self, tick: u32) -> Option<TickInput> {
        TickInput::read_bytes(&self.bytes[self.tick(tick)?.1.clone()]).ok()
    }

    /// The ticks that have a checkpoint, ascending.
    pub fn checkpoint_ticks(&self) -> impl DoubleEndedIterator<Item = u32> {
        let first = self.header.state().map(SavedSnapshot::tick);
        first.into_iter().chain(self.checkpoints.iter().map(|(tick, _)| *tick))
    }

    /// The state after one of the [`checkpoint_ticks`](Self::checkpoint_ticks).
    pub fn checkpoint(&self, tick: u32) -> Result<Option<SavedSnapshot>, FormatError> {
        let Ok(found) = self.checkpoints.binary_search_by_key(&tick, |(tick, _)| *tick) else {
            return Ok(self.header.state().filter(|state| state.tick() == tick).cloned());
        };
        let saved = SavedSnapshot::from_bytes(&self.bytes[self.checkpoints[found].1.clone()])?;
        require(saved.tick() == tick && saved.manifest() == self.header.manifest(), || {
            format!("the checkpoint of tick {tick} is of another tick or game")
        })?;
        Ok(Some(saved))
    }
}
