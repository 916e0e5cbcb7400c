//! Declaring serial and parallel systems.

use std::ffi::{c_char, c_void};

use samestep_core::{Builder, Kind, Phase, System, Term};

use crate::arguments::{User, options, require_zero, required, size_through, slice, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::status::{Error, Outcome, ss_status};
use crate::step::{lend_batch, ss_batch};
use crate::tick::ss_tick;
use crate::types::{Named, ss_type};

/// The system runs on every tick, after the early ones.
pub const SS_PHASE_UPDATE: u32 = 0;
/// The system runs once, to read the set-up and produce tick 0.
pub const SS_PHASE_START: u32 = 1;
/// The system runs on every tick, after commands and timers.
pub const SS_PHASE_EARLY: u32 = 2;
/// The system runs on every tick, last.
pub const SS_PHASE_LATE: u32 = 3;

/// The system runs for entities with this component, and reads it on any entity.
pub const SS_ACCESS_READ: u32 = 0;
/// The system runs for entities with this component, and changes its own entity's.
pub const SS_ACCESS_WRITE: u32 = 1;
/// The system skips entities with this component.
pub const SS_ACCESS_WITHOUT: u32 = 2;
/// The system reads this component or list on any entity.
pub const SS_ACCESS_LOOKUP: u32 = 3;
/// The system edits its own entity's list.
pub const SS_ACCESS_EDIT_LIST: u32 = 4;

/// One thing that a parallel system touches.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_term {
    /// Reading or writing a type that has its fields declares it as a component.
    pub r#type: *const ss_type,
    /// An `SS_ACCESS_` constant.
    pub access: u32,
}

/// A system's ID and its place in the running order. Systems are ordered by phase, then by
/// `before`, `after` and `is_last`, then by ID. Start from `ss_system_options_default`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_system_options {
    /// The size of this struct.
    pub size: usize,
    /// The stable ID.
    pub id: *const c_char,
    /// The IDs of systems that must run before it.
    pub after: *const *const c_char,
    /// The number of IDs in `after`.
    pub after_count: usize,
    /// The IDs of systems that must run after it.
    pub before: *const *const c_char,
    /// The number of IDs in `before`.
    pub before_count: usize,
    /// What a parallel system touches.
    pub terms: *const ss_term,
    /// The number of terms.
    pub term_count: usize,
    /// An `SS_PHASE_` constant.
    pub phase: u32,
    /// Must be zero.
    pub reserved: u32,
    /// Whether it runs after the other systems of its phase, except those that are also last or
    /// must run after it.
    pub is_last: bool,
}

/// # Safety
/// `given` must be null or as documented.
unsafe fn read_system(
    game: &mut Builder,
    given: *const ss_system_options,
) -> Outcome<(System, Vec<(String, Term)>)> {
    // SAFETY: the caller's guarantee covers every pointer here.
    unsafe {
        let given = options(given, size_through!(ss_system_options, reserved))?;
        require_zero(&given.reserved.to_ne_bytes())?;
        let phases = [Phase::Update, Phase::Start, Phase::Early, Phase::Late];
        let phase = phases
            .get(given.phase as usize)
            .ok_or_else(|| Error::invalid("an SS_PHASE_ constant", given.phase))?;
        let mut system = System::new(text(given.id, "id")?).phase(*phase);
        if given.is_last {
            system = system.last();
        }
        for &id in slice(given.after, given.after_count, "after")? {
            system = system.after(text(id, "after")?);
        }
        for &id in slice(given.before, given.before_count, "before")? {
            system = system.before(text(id, "before")?);
        }
        let mut terms = Vec::new();
        for term in slice(given.terms, given.term_count, "terms")? {
            let ty = Named::new(term.r#type.as_ref())?;
            match term.access {
                SS_ACCESS_READ | SS_ACCESS_WRITE => {
                    if !ty.is_existing() {
                        game.imply(Kind::Component, ty.schema()?)?;
                    }
                    let writes = term.access == SS_ACCESS_WRITE;
                    terms.push((ty.id()?.to_owned(), Term { ty: ty.raw, writes }));
                }
                SS_ACCESS_WITHOUT => {
                    game.expect_fields(ty.id()?, ty.raw.digest);
                    system = system.without_id(ty.id()?);
                }
                SS_ACCESS_LOOKUP => system = system.looks_up_id(ty.id()?),
                SS_ACCESS_EDIT_LIST => system = system.edits_list_id(ty.id()?),
                access => return Err(Error::invalid("an SS_ACCESS_ constant", access)),
            }
        }
        Ok((system, terms))
    }
}

/// Adds a serial system, which may read and write any state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_system(
    builder: Option<&mut ss_builder>,
    options: *const ss_system_options,
    run: Option<unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or options as documented.
        let ((system, _), run) = (unsafe { read_system(game, options) }?, required(run, "run")?);
        // SAFETY: C gave this callback for this data, and the tick outlives the call.
        game.system(system, move |tick| unsafe { run(user.data(), ss_tick::lend(tick)) });
        Ok(())
    })
}

/// Adds a system that is called, on any thread, for batches of the entities that match its terms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_parallel_system(
    builder: Option<&mut ss_builder>,
    options: *const ss_system_options,
    run: Option<unsafe extern "C" fn(user: *mut c_void, batch: *const ss_batch)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or options as documented.
        let ((system, terms), run) =
            (unsafe { read_system(game, options) }?, required(run, "run")?);
        // SAFETY: C gave this callback for this data, and the batch outlives the call.
        game.batch_system_with(system, terms, move |batch| unsafe {
            run(user.data(), &lend_batch(batch))
        });
        Ok(())
    })
}
