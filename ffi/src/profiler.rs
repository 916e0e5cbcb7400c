//! Scopes for an engine's profiler.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use samestep_core::{Probe, Stage, StageKind};

use crate::arguments::{User, c_string, required, ss_user};
use crate::sim::{ss_sim, write};
use crate::status::{guard, ss_status};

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
/// The messages, spawns and removals that a parallel system asked for.
pub const SS_STAGE_EFFECTS: u32 = 5;

const _: () = assert!(StageKind::Effects as u32 == SS_STAGE_EFFECTS);

/// Is told of a stage: an `SS_STAGE_` constant, and the ID of its system, command or message. One ID
/// always has the same address, which is valid until the profiler is replaced or freed.
pub type ss_scope = Option<unsafe extern "C" fn(user: *mut c_void, stage: u32, id: *const c_char)>;

/// Calls `enter` and `leave` round every stage of every tick, on the thread that steps. With null
/// for both it stops.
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
        let mut sim = unsafe { write(sim) }?;
        let mut profiler = None;
        if enter.is_some() || leave.is_some() {
            let (enter, leave) = (required(enter, "enter")?, required(leave, "leave")?);
            profiler = Some(Arc::new(Profiler { enter, leave, user, ids: Mutex::default() }) as _);
        }
        sim.set_probe(profiler);
        Ok(())
    })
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
