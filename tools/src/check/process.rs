//! Compares a new process with the first run. The two communicate through files, since a game may
//! print.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use samestep_core::SavedSnapshot;

use super::follower::Follower;
use super::reference::Reference;
use super::trace::{Actor, Deviation, Trace};
use super::tracer::Tracer;
use crate::definition::Define;
use crate::documents::{definition_for, read_replay};
use crate::failure::Failure;
use crate::terminal::shown;

const REPLAY: &str = "replay";
const TRACE: &str = "trace.json";
const VERDICT: &str = "verdict.json";
const STATE: &str = "state";

fn write(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), Failure> {
    fs::write(folder.join(name), bytes).map_err(|error| Failure::in_file(&folder.join(name), error))
}

pub(super) fn follow(
    reference: &Reference,
    program: &Path,
) -> Result<Option<Box<Deviation>>, Failure> {
    let folder = tempfile::tempdir()
        .map_err(|error| Failure::new(format!("no temporary folder: {error}")))?;
    let folder = folder.path();
    write(folder, REPLAY, &reference.replay)?;
    write(folder, TRACE, &serde_json::to_vec(&*reference.trace).map_err(Failure::new)?)?;
    reference.wait_for_a_later_second();
    let mut command = Command::new(program);
    command.arg("check-process").arg(folder).stdin(Stdio::null()).stdout(Stdio::null());
    let status = command.status().map_err(|error| Failure::in_file(program, error))?;
    let Ok(verdict) = fs::read(folder.join(VERDICT)) else {
        let cause = format!("{} ended without a verdict ({status})", shown(program));
        return Ok(Some(Box::new(Deviation::event(0, Actor::Outside, cause))));
    };
    let deviation: Option<Deviation> = serde_json::from_slice(&verdict).map_err(Failure::new)?;
    let state =
        fs::read(folder.join(STATE)).ok().and_then(|bytes| SavedSnapshot::from_bytes(&bytes).ok());
    Ok(deviation.map(|deviation| Box::new(Deviation { state, ..deviation })))
}

/// The new process's side.
pub(crate) fn follow_in_this_process(folder: &Path, define: Define) -> Result<(), Failure> {
    let replay = read_replay(&folder.join(REPLAY))?;
    let trace = fs::read(folder.join(TRACE)).map_err(|error| Failure::in_file(folder, error))?;
    let trace: Arc<Trace> = Arc::new(serde_json::from_slice(&trace).map_err(Failure::new)?);
    let header = replay.header();
    let definition = definition_for(header.manifest(), define)?;
    let differences = header.manifest().compare(definition.manifest());
    let outcome = match differences.iter().find(|found| found.kind != "source") {
        Some(found) => {
            let cause = format!("its game differs: {}", found.describe("this one", "the new one"));
            Err(Box::new(Deviation::event(0, Actor::Outside, cause)))
        }
        None => trace.follow(|detail| {
            let tracer = Tracer::following(&trace, detail, None);
            Follower::start(&definition, header.setup(), tracer)?.play_replay(&replay)
        }),
    };
    let deviation = outcome.err();
    if let Some(state) = deviation.as_ref().and_then(|found| found.state.as_ref()) {
        write(folder, STATE, &state.to_bytes())?;
    }
    write(folder, VERDICT, &serde_json::to_vec(&deviation).map_err(Failure::new)?)
}
