//! Recording replays.

use std::ffi::{c_char, c_void};
use std::io::{self, Write};
use std::mem::MaybeUninit;

use samestep_core::{Recorder, ReplayHeader, Simulation};

use crate::arguments::{User, free, lend, output, required, ss_user};
use crate::client::{confirmed, ss_client};
use crate::files::FileKind;
use crate::saving::with_file;
use crate::sim::ss_sim;
use crate::status::ss_status::SS_INVALID_ARGUMENT;
use crate::status::{Error, Outcome, guard, ss_status};

/// Writes a replay as the match goes, so that a crash loses no tick. One thread at a time may use it.
pub struct ss_recorder(Option<Recorder<Box<dyn Write + Send>>>);

impl ss_recorder {
    /// `open` is called only if the simulation can be recorded, so that no file is emptied in vain.
    fn begin<W: Write + Send + 'static>(
        sim: &Simulation,
        open: impl FnOnce() -> Outcome<W>,
    ) -> Outcome<*mut Self> {
        let header = ReplayHeader::new(sim)?;
        Ok(lend(Self(Some(Recorder::new(Box::new(open()?) as _, &header)?))))
    }

    fn unfinished(recorder: Option<&mut Self>) -> Outcome<&mut Recorder<Box<dyn Write + Send>>> {
        let finished = || Error::new(SS_INVALID_ARGUMENT, "the recorder has finished");
        required(recorder, "recorder")?.0.as_mut().ok_or_else(finished)
    }
}

/// Stores the next bytes of a replay, or returns false.
pub type ss_append =
    Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const c_void, size: usize) -> bool>;

struct Sink {
    append: unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> bool,
    user: User,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: C gave this callback for this data, and the bytes outlive the call.
        let worked = unsafe { (self.append)(self.user.data(), bytes.as_ptr().cast(), bytes.len()) };
        if worked { Ok(bytes.len()) } else { Err(io::Error::other("the callback failed")) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Begins a replay from where `sim` is now, in a file that it replaces. `SS_IO` if the file holds
/// anything but a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_recorder_new_file(
    sim: Option<&ss_sim>,
    path: *const c_char,
    recorder: Option<&mut MaybeUninit<*mut ss_recorder>>,
) -> ss_status {
    // SAFETY: C passes null or a string.
    let create = || unsafe { with_file(path, |path| FileKind::REPLAY.create(path)) };
    guard(|| output(recorder, "recorder", || ss_recorder::begin(&*ss_sim::read(sim)?, create)))
}

/// Begins a replay from where `sim` is now. `append` stores the next bytes, or returns false.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_new(
    sim: Option<&ss_sim>,
    append: ss_append,
    user: Option<&ss_user>,
    recorder: Option<&mut MaybeUninit<*mut ss_recorder>>,
) -> ss_status {
    let user = User::new(user);
    let sink = || Ok(Sink { append: required(append, "append")?, user });
    guard(|| output(recorder, "recorder", || ss_recorder::begin(&*ss_sim::read(sim)?, sink)))
}

/// `ss_recorder_new_file` for a client's confirmed world, from `SS_MATCH_LOADED` on. That event
/// comes again when the client loads a snapshot to rejoin or to recover from a desync. Ticks are
/// then skipped or repeated, so start a new replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_recorder_new_client_file(
    client: Option<&ss_client>,
    path: *const c_char,
    recorder: Option<&mut MaybeUninit<*mut ss_recorder>>,
) -> ss_status {
    // SAFETY: C passes null or a string.
    let create = || unsafe { with_file(path, |path| FileKind::REPLAY.create(path)) };
    let begin = || ss_recorder::begin(confirmed(&ss_client::read(client)?.client)?, create);
    guard(|| output(recorder, "recorder", begin))
}

/// `ss_recorder_new_client_file` with a callback in place of the file.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_new_client(
    client: Option<&ss_client>,
    append: ss_append,
    user: Option<&ss_user>,
    recorder: Option<&mut MaybeUninit<*mut ss_recorder>>,
) -> ss_status {
    let user = User::new(user);
    let sink = || Ok(Sink { append: required(append, "append")?, user });
    let begin = || ss_recorder::begin(confirmed(&ss_client::read(client)?.client)?, sink);
    guard(|| output(recorder, "recorder", begin))
}

/// Records the tick that a client has just run. Call it after every step that ran one.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_record_client(
    recorder: Option<&mut ss_recorder>,
    client: Option<&ss_client>,
) -> ss_status {
    guard(|| {
        let held = ss_client::read(client)?;
        let world = confirmed(&held.client)?;
        Ok(ss_recorder::unfinished(recorder)?.record(world, world.last_input())?)
    })
}

/// Adds a checkpoint every so many ticks, or with 0 never. The default is 1,200.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_set_checkpoint_ticks(
    recorder: Option<&mut ss_recorder>,
    ticks: u32,
) -> ss_status {
    guard(|| ss_recorder::unfinished(recorder).map(|recorder| recorder.set_checkpoint_ticks(ticks)))
}

/// Records the tick that `sim` has just run. Call it after every step.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_record(
    recorder: Option<&mut ss_recorder>,
    sim: Option<&ss_sim>,
) -> ss_status {
    guard(|| {
        let sim = ss_sim::read(sim)?;
        Ok(ss_recorder::unfinished(recorder)?.record(&sim, sim.last_input())?)
    })
}

/// Marks the replay's end, and closes its file.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_finish(recorder: Option<&mut ss_recorder>) -> ss_status {
    guard(|| {
        required(recorder, "recorder")?.0.take().map(Recorder::finish).transpose()?;
        Ok(())
    })
}

/// Like `ss_recorder_finish`, but first adds a checkpoint of the last tick, so that any desync has
/// values to show. It adds none if checkpoints are off, or `sim` has failed or is on another tick.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_finish_with(
    recorder: Option<&mut ss_recorder>,
    sim: Option<&ss_sim>,
) -> ss_status {
    guard(|| {
        let (recorder, sim) = (required(recorder, "recorder")?, ss_sim::read(sim)?);
        recorder.0.take().map(|recorder| recorder.finish_with(&sim)).transpose()?;
        Ok(())
    })
}

/// `ss_recorder_finish_with` for a client's confirmed world.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_finish_with_client(
    recorder: Option<&mut ss_recorder>,
    client: Option<&ss_client>,
) -> ss_status {
    guard(|| {
        let (recorder, held) = (required(recorder, "recorder")?, ss_client::read(client)?);
        let world = confirmed(&held.client)?;
        recorder.0.take().map(|recorder| recorder.finish_with(world)).transpose()?;
        Ok(())
    })
}

/// Finishes the replay if that has not been done, and frees the recorder.
#[unsafe(no_mangle)]
pub extern "C" fn ss_recorder_free(recorder: Option<Box<ss_recorder>>) {
    if let Some(mut recorder) = recorder {
        ss_recorder_finish(Some(&mut recorder));
        free(Some(recorder));
    }
}
