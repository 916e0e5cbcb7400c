//! Scopes for an engine's profiler.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use samestep_core::{Probe, Stage, StageKind};

use crate::arguments::{User, c_string, required, ss_user};
use crate::client::{self, ss_client};
use crate::sim::{ss_sim, write};
use crate::status::{Outcome, guard, ss_status};

/// A whole tick. The other stages lie within it, and never within each other.
pub const SS_STAGE_TICK: u32 = 0;
/// The handler of one command.
pub const SS_STAGE_COMMAND: u32 = 1;
/// The handler of one timer.
pub const SS_STAGE_TIMER: u32 = 2;
/// A serial system.
pub const SS_STAGE_SYSTEM: u32 = 3;
/// All the batches of a parallel system.
pub const SS_STAGE_PARALLEL_SYSTEM: u32 = 4;
/// Applying the messages, spawns and removals that a parallel system queued.
pub const SS_STAGE_EFFECTS: u32 = 5;

const _: () = assert!(StageKind::Effects as u32 == SS_STAGE_EFFECTS);

/// A profiler's callback. It gets an `SS_STAGE_` constant, and the ID of the stage's system,
/// command or message. An ID always has the same address, which is valid until the profiler is
/// replaced or freed.
pub type ss_scope = Option<unsafe extern "C" fn(user: *mut c_void, stage: u32, id: *const c_char)>;

/// Calls `enter` before and `leave` after every stage of every tick, on the thread that steps. Pass
/// null for both to stop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_set_profiler(
    sim: *mut ss_sim,
    enter: ss_scope,
    leave: ss_scope,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    guard(|| {
        // SAFETY: C passes null or a simulation.
        unsafe { write(sim) }?.set_probe(profiler(enter, leave, user)?);
        Ok(())
    })
}

/// `ss_sim_set_profiler` for every world that a client has or creates later, confirmed or
/// predicted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_profiler(
    client: *mut ss_client,
    enter: ss_scope,
    leave: ss_scope,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    guard(|| {
        // SAFETY: C passes null or a client.
        unsafe { client::write(client) }?.client.set_probe(profiler(enter, leave, user)?);
        Ok(())
    })
}

fn profiler(enter: ss_scope, leave: ss_scope, user: User) -> Outcome<Option<Arc<dyn Probe>>> {
    if enter.is_none() && leave.is_none() {
        return Ok(None);
    }
    let (enter, leave) = (required(enter, "enter")?, required(leave, "leave")?);
    Ok(Some(Arc::new(Profiler { enter, leave, user, ids: Mutex::default() })))
}

struct Profiler {
    enter: unsafe extern "C" fn(*mut c_void, u32, *const c_char),
    leave: unsafe extern "C" fn(*mut c_void, u32, *const c_char),
    user: User,
    ids: Mutex<BTreeMap<String, CString>>,
}

impl Profiler {
    fn id(&self, stage: &Stage<'_>) -> *const c_char {
        let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        match ids.get(stage.id()) {
            Some(known) => known.as_ptr(),
            None => ids.entry(stage.id().to_owned()).or_insert(c_string(stage.id())).as_ptr(),
        }
    }
}

impl Probe for Profiler {
    fn enter(&self, stage: &mut Stage<'_>) {
        // SAFETY: C gave this callback for this data, and the ID lives as long as `self`.
        unsafe { (self.enter)(self.user.data(), stage.kind() as u32, self.id(stage)) }
    }

    fn leave(&self, stage: &mut Stage<'_>) {
        // SAFETY: as above.
        unsafe { (self.leave)(self.user.data(), stage.kind() as u32, self.id(stage)) }
    }
}
