//! The files that matches leave: snapshots and replays.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use samestep_core::config::Manifest;
use samestep_core::{Builder, Definition, FormatError, Replay, SavedSnapshot};
use samestep_ffi::files::{self, FileError, FileKind};
use tempfile::{NamedTempFile, TempPath};

use crate::definition::Define;
use crate::failure::Failure;
use crate::loading::Scenario;

/// The most that a replay may take.
const MAX_STREAM_BYTES: u64 = 1 << 32;

/// A file of any kind that `inspect` and `diff` read.
pub(crate) struct Document {
    pub(crate) path: PathBuf,
    pub(crate) contents: Contents,
}

pub(crate) enum Contents {
    Snapshot(Box<SavedSnapshot>),
    Replay(Box<Replay>),
}

impl Document {
    /// Tells the kind from the file's first bytes, whatever its name.
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        Self::read_if_known(path)?
            .ok_or_else(|| Failure::in_file(path, "not a Samestep snapshot or replay"))
    }

    /// `None` for a file of some other kind.
    pub(crate) fn read_if_known(path: &Path) -> Result<Option<Self>, Failure> {
        let copy = copy_of_stream(path)?;
        let file = copy.as_deref().unwrap_or(path);
        let is_foreign = |error: &_| matches!(error, FileError::Format(FormatError::Foreign(_)));
        let contents = match files::read_snapshot(file) {
            Err(error) if is_foreign(&error) => {
                files::read_replay(file).map(Box::new).map(Contents::Replay)
            }
            snapshot => snapshot.map(Box::new).map(Contents::Snapshot),
        };
        match contents {
            Ok(contents) => Ok(Some(Self { path: path.to_owned(), contents })),
            Err(error) if is_foreign(&error) => Ok(None),
            Err(error) => Err(Failure::in_file(path, error)),
        }
    }

    pub(crate) fn is_replay(&self) -> bool {
        matches!(self.contents, Contents::Replay(_))
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        match &self.contents {
            Contents::Snapshot(snapshot) => snapshot.manifest(),
            Contents::Replay(replay) => replay.header().manifest(),
        }
    }

    /// Its state after `tick`, by default its last. A replay is played there unless it has a
    /// checkpoint.
    pub(crate) fn state(
        &self,
        tick: Option<u32>,
        define: Define,
    ) -> Result<SavedSnapshot, Failure> {
        let fail = |cause: &dyn std::fmt::Display| Failure::in_file(&self.path, cause);
        let replay = match &self.contents {
            Contents::Snapshot(state) if tick.is_none_or(|tick| tick == state.tick()) => {
                return Ok(SavedSnapshot::clone(state));
            }
            Contents::Snapshot(state) => {
                return Err(fail(&format_args!("it holds only tick {}", state.tick())));
            }
            Contents::Replay(replay) => replay,
        };
        let tick = tick.unwrap_or(replay.last_tick());
        if let Some(state) = replay.checkpoint(tick).map_err(|error| fail(&error))? {
            return Ok(state);
        }
        let definition = definition_for(self.manifest(), define)?;
        let mut simulation = replay.start(&definition).map_err(|error| fail(&error))?;
        replay.seek(&mut simulation, tick).map_err(|error| fail(&error))?;
        Ok(simulation.save()?)
    }
}

/// A replay, or the bad tick of a desync bundle as one.
pub(crate) fn read_replay(path: &Path) -> Result<Replay, Failure> {
    let copy = copy_of_stream(path)?;
    let file = copy.as_deref().unwrap_or(path);
    files::read_replay(file).or_else(|error| {
        let bundle = files::read_snapshot(file).ok().filter(|state| state.desync_notes().is_some());
        let replay = bundle.ok_or_else(|| Failure::in_file(path, error))?.desync_replay();
        let lacking = "this desync bundle does not hold the tick before the bad one";
        let replay = replay.map_err(|error| Failure::in_file(path, error))?;
        replay.ok_or_else(|| Failure::in_file(path, lacking))
    })
}

/// A pipe can be read only once, and a file's kind is found by trying each reader.
fn copy_of_stream(path: &Path) -> Result<Option<TempPath>, Failure> {
    if path.is_file() {
        return Ok(None);
    }
    let copy = || {
        let (stream, mut opening) = (File::open(path)?, Vec::new());
        (&stream).take(8).read_to_end(&mut opening)?;
        if ![FileKind::SNAPSHOT, FileKind::REPLAY].iter().any(|kind| (kind.begins)(&opening)) {
            return Err(io::Error::other("not a Samestep snapshot or replay, nor a regular file"));
        }
        let mut copy = NamedTempFile::new()?;
        // Just past the limit, which is enough for the readers to refuse it.
        io::copy(&mut opening.chain(stream.take(MAX_STREAM_BYTES)), &mut copy)?;
        Ok(Some(copy.into_temp_path()))
    };
    copy().map_err(|error| Failure::in_file(path, error))
}

/// This program's game, with the library's modules, settings and content that `manifest` lists.
pub(crate) fn definition_for(manifest: &Manifest, define: Define) -> Result<Definition, Failure> {
    let declare = || {
        let mut game = Builder::new();
        define(&mut game);
        Scenario::install_listed(&mut game, manifest);
        game
    };
    let mut game = declare();
    game.adopt(manifest);
    // Settings that this game lacks are better listed as differences, by whoever compares.
    Ok(game.freeze().or_else(|_| declare().freeze())?)
}
