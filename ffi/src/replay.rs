//! Playing replays.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{AccessError, Replay, ReplayError};

use crate::arguments::{free, lend, output, required, slice, ss_span};
use crate::definition::ss_definition;
use crate::files;
use crate::saving::{ss_saved_snapshot, with_file};
use crate::sim::{ss_sim, write};
use crate::status::ss_status::{SS_DIVERGED, SS_INVALID_ARGUMENT, SS_IO, SS_MISMATCH};
use crate::status::{Error, guard, guard_value, ss_status};

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        let status = match error {
            ReplayError::Format(error) => return error.into(),
            ReplayError::Simulation(error) => return error.into(),
            ReplayError::Write(_) => SS_IO,
            ReplayError::Mismatch(_) | ReplayError::RulesDiffer { .. } => SS_MISMATCH,
            ReplayError::Diverged { .. } => SS_DIVERGED,
            _ => SS_INVALID_ARGUMENT,
        };
        Self::new(status, error.to_string())
    }
}

/// A recorded match. It keeps no position of its own, and any thread may use it.
pub struct ss_replay(pub Replay);

/// Reads a replay. A truncated one is read up to its last complete record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_replay_from_bytes(
    bytes: *const c_void,
    size: usize,
    replay: Option<&mut MaybeUninit<*mut ss_replay>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let bytes = unsafe { slice(bytes.cast::<u8>(), size, "bytes") }?;
        output(replay, "replay", || Ok(lend(ss_replay(Replay::from_bytes(bytes.to_vec())?))))
    })
}

/// `ss_replay_from_bytes` for a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_replay_read_file(
    path: *const c_char,
    replay: Option<&mut MaybeUninit<*mut ss_replay>>,
) -> ss_status {
    // SAFETY: C passes null or a string.
    let read = || unsafe { with_file(path, files::read_replay) };
    guard(|| output(replay, "replay", || Ok(lend(ss_replay(read()?)))))
}

/// The manifest of the game that was played. The bytes live as long as the replay.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_manifest(
    replay: Option<&ss_replay>,
    bytes: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    let manifest = || Ok(ss_span::of(required(replay, "replay")?.0.header().manifest().as_bytes()));
    guard(|| output(bytes, "bytes", manifest))
}

/// The tick after which recording began.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_first_tick(replay: Option<&ss_replay>) -> u32 {
    guard_value(|| Ok(required(replay, "replay")?.0.first_tick()))
}

/// The last tick that it holds.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_last_tick(replay: Option<&ss_replay>) -> u32 {
    guard_value(|| Ok(required(replay, "replay")?.0.last_tick()))
}

/// Whether it ends without its recorder having finished, as after a crash.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_is_truncated(replay: Option<&ss_replay>) -> bool {
    guard_value(|| Ok(required(replay, "replay")?.0.is_truncated()))
}

/// The last checkpoint at or before `tick`, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_checkpoint(
    replay: Option<&ss_replay>,
    tick: u32,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    guard(|| {
        let replay = &required(replay, "replay")?.0;
        let nearest = replay.checkpoint_ticks().rfind(|&found| found <= tick);
        let state = nearest.map(|tick| replay.checkpoint(tick)).transpose()?.flatten();
        output(saved, "saved", || Ok(lend(ss_saved_snapshot(state.ok_or(AccessError::Absent)?))))
    })
}

/// An ordinary simulation, at the replay's first tick.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_start(
    replay: Option<&ss_replay>,
    definition: Option<&ss_definition>,
    sim: Option<&mut MaybeUninit<*mut ss_sim>>,
) -> ss_status {
    guard(|| {
        let (replay, game) =
            (&required(replay, "replay")?.0, &required(definition, "definition")?.0);
        output(sim, "sim", || Ok(lend(ss_sim::new(replay.start(game)?))))
    })
}

/// Plays the simulation's next tick. `has_stepped` is false at the replay's end.
///
/// If the tick's hash differs, it has still been played. The status is then `SS_MISMATCH` if the
/// replay is of another revision, and otherwise `SS_DIVERGED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_replay_step(
    replay: Option<&ss_replay>,
    sim: *mut ss_sim,
    has_stepped: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    // SAFETY: C passes null or a simulation.
    let step = || Ok(required(replay, "replay")?.0.step(&mut *unsafe { write(sim) }?)?);
    guard(|| output(has_stepped, "has_stepped", step))
}

/// Takes any simulation of the replay's game to `tick`, by way of the nearest checkpoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_replay_seek(
    replay: Option<&ss_replay>,
    sim: *mut ss_sim,
    tick: u32,
) -> ss_status {
    // SAFETY: C passes null or a simulation.
    guard(|| Ok(required(replay, "replay")?.0.seek(&mut *unsafe { write(sim) }?, tick)?))
}

/// Plays it all, checking every hash and checkpoint. The error names the first tick that differs.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_verify(
    replay: Option<&ss_replay>,
    definition: Option<&ss_definition>,
) -> ss_status {
    guard(|| {
        Ok(required(replay, "replay")?
            .0
            .verify(&required(definition, "definition")?.0)
            .map(drop)?)
    })
}

/// Frees a replay.
#[unsafe(no_mangle)]
pub extern "C" fn ss_replay_free(replay: Option<Box<ss_replay>>) {
    free(replay);
}
