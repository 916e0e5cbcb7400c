//! The engine's side of a match.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use samestep_core::{Player, Simulation, Snapshot};

use crate::arguments::{free, lend, optional_output, output, required, slice};
use crate::definition::ss_definition;
use crate::setup::ss_setup;
use crate::status::ss_status::SS_BUSY;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::{Named, ss_entity, ss_type};

/// One match. Several threads may read it, or one may change it. A call that breaks this rule gets
/// `SS_BUSY`.
pub struct ss_sim(RwLock<Simulation>);

/// Never waits: that would deadlock if the call came from a system of this same simulation.
pub(crate) fn unless_busy<G>(attempt: TryLockResult<G>) -> Outcome<G> {
    match attempt {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(Error::new(
            SS_BUSY,
            "the simulation is in use: it cannot be called from inside a system or a callback, \
             nor while another thread changes it",
        )),
    }
}

impl ss_sim {
    /// Wraps a simulation for C.
    pub fn new(simulation: Simulation) -> Self {
        Self(RwLock::new(simulation))
    }

    pub(crate) fn read(sim: Option<&Self>) -> Outcome<RwLockReadGuard<'_, Simulation>> {
        unless_busy(required(sim, "sim")?.0.try_read())
    }

    pub(crate) fn write(sim: Option<&Self>) -> Outcome<RwLockWriteGuard<'_, Simulation>> {
        unless_busy(required(sim, "sim")?.0.try_write())
    }
}

/// Takes a simulation that C calls mutable. Rust only shares it, since a system may be running.
///
/// # Safety
/// `sim` must be null or a live simulation.
pub(crate) unsafe fn write<'a>(sim: *mut ss_sim) -> Outcome<RwLockWriteGuard<'a, Simulation>> {
    // SAFETY: the caller's guarantee.
    ss_sim::write(unsafe { sim.as_ref() })
}

/// Starts a match: runs the start systems, which produce tick 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_new(
    definition: Option<&ss_definition>,
    setup: Option<&ss_setup>,
    sim: Option<&mut MaybeUninit<*mut ss_sim>>,
) -> ss_status {
    guard(|| {
        let (definition, setup) =
            (&required(definition, "definition")?.0, &required(setup, "setup")?.0);
        output(sim, "sim", || Ok(lend(ss_sim::new(Simulation::new(definition, setup.clone())?))))
    })
}

/// Frees a simulation, unless it is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_free(sim: *mut ss_sim) {
    // SAFETY: C passes null or a live simulation, and nobody is using one that can be locked.
    unsafe {
        if !sim.is_null() && guard(|| write(sim).map(drop)) == ss_status::SS_OK {
            free(Some(Box::from_raw(sim)));
        }
    }
}

/// Queues a command for the next step. `sequence`, which may be null, gets its number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_submit(
    sim: *mut ss_sim,
    player: u8,
    r#type: Option<&ss_type>,
    payload: *const c_void,
    entities: *const ss_entity,
    entity_count: usize,
    sequence: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    // SAFETY: C passes null, or a simulation, a type, a value of it and `entity_count` entities.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        let (payload, entities) =
            (ty.values(payload, 1, "payload")?, slice(entities.cast(), entity_count, "entities")?);
        optional_output(
            sequence,
            ty.blame(write(sim)?.submit_bytes(Player(player), ty.raw, payload, entities))?,
        );
        Ok(())
    })
}

/// The held input of a game that declares none of its own. Its ID is `sim.input`.
#[repr(C)]
pub struct ss_default_input {
    /// For the game to interpret.
    pub bits: u32,
}

/// Sets a player's held input from the next step on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_hold(
    sim: *mut ss_sim,
    player: u8,
    r#type: Option<&ss_type>,
    input: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or a simulation, a type and a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        ty.blame(write(sim)?.hold_bytes(Player(player), ty.raw, ty.values(input, 1, "input")?))
    })
}

/// The player is playing.
pub const SS_PRESENCE_PRESENT: u8 = 0;
/// The player is disconnected, and may return.
pub const SS_PRESENCE_DROPPED: u8 = 1;
/// The player has given up.
pub const SS_PRESENCE_SURRENDERED: u8 = 2;

/// Makes a player leave or return on the next step. Systems and frames get the event
/// `sim.presence_changed`, whose payload is the one byte `presence`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_set_presence(
    sim: *mut ss_sim,
    player: u8,
    presence: u8,
) -> ss_status {
    guard(|| {
        if presence > SS_PRESENCE_SURRENDERED {
            return Err(Error::invalid("an SS_PRESENCE_ constant", presence));
        }
        // SAFETY: C passes null or a simulation.
        Ok(unsafe { write(sim) }?.set_presence(Player(player), bytemuck::cast(presence))?)
    })
}

/// The command's handler rejected it.
pub const SS_REJECT_HANDLER: u32 = 0;
/// The command named a live entity that its issuer does not own.
pub const SS_REJECT_NOT_OWNER: u32 = 1;
/// The command had the wrong size, an invalid bool or enum, or too many entities.
pub const SS_REJECT_MALFORMED: u32 = 2;
/// The game has no such command.
pub const SS_REJECT_UNKNOWN_TYPE: u32 = 3;

/// The event for a command that was not applied, shown to its issuer. Its ID is `sim.rejected`.
#[repr(C)]
pub struct ss_rejected {
    /// The key of the command's type.
    pub command: u64,
    /// The number that the command was given when it was submitted.
    pub sequence: u32,
    /// An `SS_REJECT_` constant.
    pub reason: u32,
    /// The game's own code, if the handler rejected it.
    pub code: i64,
}

/// Runs the next tick with what has been submitted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_step(sim: *mut ss_sim) -> ss_status {
    // SAFETY: C passes null or a simulation.
    guard(|| Ok(unsafe { write(sim) }?.step()?))
}

/// The hash of all state. Peers that are in step have the same one on every tick.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_hash(
    sim: Option<&ss_sim>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    guard(|| output(hash, "hash", || Ok(ss_sim::read(sim)?.hash())))
}

/// Preallocates room for this many entities with every component. It changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_reserve(sim: *mut ss_sim, entities: usize) -> ss_status {
    // SAFETY: C passes null or a simulation.
    guard(|| unsafe { write(sim) }.map(|mut sim| sim.reserve(entities)))
}

/// A match at the end of one tick, in memory.
pub struct ss_snapshot(pub Snapshot);

/// Copies the state.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_snapshot(
    sim: Option<&ss_sim>,
    snapshot: Option<&mut MaybeUninit<*mut ss_snapshot>>,
) -> ss_status {
    guard(|| output(snapshot, "snapshot", || Ok(lend(ss_snapshot(ss_sim::read(sim)?.snapshot()?)))))
}

/// Copies the state over an earlier snapshot of this game, reusing its memory.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_snapshot_into(
    sim: Option<&ss_sim>,
    snapshot: Option<&mut ss_snapshot>,
) -> ss_status {
    guard(|| Ok(ss_sim::read(sim)?.snapshot_into(&mut required(snapshot, "snapshot")?.0)?))
}

/// Restores the state in `snapshot`, and drops any input that is queued. If it fails, nothing
/// changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_restore(
    sim: *mut ss_sim,
    snapshot: Option<&ss_snapshot>,
) -> ss_status {
    // SAFETY: C passes null or a simulation.
    guard(|| Ok(unsafe { write(sim) }?.restore(&required(snapshot, "snapshot")?.0)?))
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ss_snapshot_free(snapshot: Option<Box<ss_snapshot>>) {
    free(snapshot);
}
