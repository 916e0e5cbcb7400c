//! Recording a client's match across lost connections and heals.

use std::ffi::c_char;
use std::fs::File;
use std::mem::MaybeUninit;

use samestep_core::ReplayError;
use samestep_lockstep::ClientRecorder;

use crate::arguments::{free, lend, output, required};
use crate::client::{confirmed, ss_client};
use crate::files::FileKind;
use crate::saving::with_file;
use crate::status::ss_status::{SS_ABSENT, SS_INVALID_ARGUMENT};
use crate::status::{Error, guard, ss_status};

/// Writes each tick of a client's match once its hash has been compared, so a replay stays whole and
/// right across a lost connection or a heal. One thread at a time may use it.
pub struct ss_client_recorder(Option<ClientRecorder<File>>);

/// Starts recording a client's confirmed world, from `SS_MATCH_LOADED` on, replacing the file.
/// Returns `SS_IO` if the file holds anything but a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_recorder_new(
    client: Option<&ss_client>,
    path: *const c_char,
    recorder: Option<&mut MaybeUninit<*mut ss_client_recorder>>,
) -> ss_status {
    let begin = || {
        let held = ss_client::read(client)?;
        confirmed(&held.client)?;
        // SAFETY: C passes null or a string.
        let file = unsafe { with_file(path, |path| FileKind::REPLAY.create(path)) }?;
        Ok(lend(ss_client_recorder(ClientRecorder::new(file, &held.client).transpose()?)))
    };
    guard(|| output(recorder, "recorder", begin))
}

/// Takes the ticks that the client has run since the last call. Call it each frame.
///
/// `SS_ABSENT` means that the client has skipped ticks, or has discarded ticks that the match did
/// not keep. Finish this replay then, and begin another.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_recorder_record(
    recorder: Option<&mut ss_client_recorder>,
    client: Option<&ss_client>,
) -> ss_status {
    guard(|| {
        let finished = || Error::new(SS_INVALID_ARGUMENT, "the recorder has finished");
        let recorder = required(recorder, "recorder")?.0.as_mut().ok_or_else(finished)?;
        match recorder.record(&ss_client::read(client)?.client) {
            Err(ReplayError::WrongTick { .. }) => {
                Err(Error::new(SS_ABSENT, "the client's world does not continue this replay"))
            }
            outcome => Ok(outcome?),
        }
    })
}

/// Writes the remaining ticks, marks the replay's end, and closes its file.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_recorder_finish(
    recorder: Option<&mut ss_client_recorder>,
) -> ss_status {
    guard(|| {
        required(recorder, "recorder")?.0.take().map(ClientRecorder::finish).transpose()?;
        Ok(())
    })
}

/// Finishes the replay if that has not been done, and frees the recorder.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_recorder_free(recorder: Option<Box<ss_client_recorder>>) {
    if let Some(mut recorder) = recorder {
        ss_client_recorder_finish(Some(&mut recorder));
        free(Some(recorder));
    }
}
