//! Sandboxed scripts. A program that calls none of these links none of the sandbox.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::View;
use samestep_scripts::{ScriptReport, have_same_scripts, migrate_scripts, script_log};

use crate::arguments::{lend, output, required, slice, text};
use crate::builder::{declare, ss_builder};
use crate::definition::ss_definition;
use crate::saving::ss_bytes;
use crate::setup::ss_setup;
use crate::sim::{ss_sim, write};
use crate::status::{Error, Outcome, guard, ss_status};
use crate::view::ss_view;

/// One script of a match.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ss_script {
    /// The name under which its storage is kept.
    pub name: *const c_char,
    /// A WebAssembly module, which may be untrusted.
    pub bytes: *const c_void,
    /// The module's size in bytes.
    pub size: usize,
}

fn lines(lines: Vec<String>) -> *mut ss_bytes {
    let lines = lines.into_iter().map(|line| line.replace('\n', " ") + "\n");
    lend(ss_bytes(lines.collect::<String>().into()))
}

/// Adds the module `sim.scripts` and the triggers module, unless the game has them. Scripts may do
/// what triggers may, and nothing else until the game allows it.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_install_scripts(builder: Option<&mut ss_builder>) -> ss_status {
    declare(builder, |game| {
        samestep_scripts::install(game);
        Ok(())
    })
}

/// Lets scripts write the components, singletons and lists, and emit the events, whose IDs match
/// `pattern`: an ID, or a prefix followed by a star. A prefix never matches the library's own
/// types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_allow_script_writes(
    builder: Option<&mut ss_builder>,
    pattern: *const c_char,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        samestep_scripts::allow_script_writes(game, unsafe { text(pattern, "pattern") }?);
        Ok(())
    })
}

/// Lets scripts submit, for any player, the commands whose IDs match `pattern`: an ID, or a prefix
/// followed by a star.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_allow_script_commands(
    builder: Option<&mut ss_builder>,
    pattern: *const c_char,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        samestep_scripts::allow_script_commands(game, unsafe { text(pattern, "pattern") }?);
        Ok(())
    })
}

/// Sets a match's scripts, in this order. If one is refused, the result is `SS_INVALID_CONFIG` and
/// the set-up is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_scripts(
    setup: Option<&mut ss_setup>,
    definition: Option<&ss_definition>,
    scripts: *const ss_script,
    count: usize,
) -> ss_status {
    let read = |script: &ss_script| {
        // SAFETY: C passes null, or a string and `size` bytes.
        Ok(unsafe {
            (text(script.name, "name")?, slice(script.bytes.cast(), script.size, "bytes")?)
        })
    };
    guard(|| {
        let (setup, game) = (required(setup, "setup")?, required(definition, "definition")?);
        // SAFETY: C passes null or `count` scripts.
        let scripts = unsafe { slice(scripts, count, "scripts") }?;
        let scripts = scripts.iter().map(read).collect::<Outcome<Vec<(&str, &[u8])>>>()?;
        Ok(samestep_scripts::set_scripts(&mut setup.0, &game.0, &scripts)?)
    })
}

/// Replaces the match's scripts with those of `setup`, unless they are the same. Only the old
/// scripts' storage is kept. Each script's top level runs again, and then each `onLoad`. If one
/// fails, the result is `SS_MISMATCH` and nothing changes. `report`, which may be null, gets their
/// log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_migrate_scripts(
    sim: *mut ss_sim,
    setup: Option<&ss_setup>,
    report: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a simulation.
        let (mut sim, setup) = (unsafe { write(sim) }?, &required(setup, "setup")?.0);
        let mut changes = Vec::new();
        if !have_same_scripts(sim.view().setup(), setup) {
            let edited = migrate_scripts(&sim.snapshot()?, setup)
                .map_err(|cause| Error::new(ss_status::SS_MISMATCH, cause))?;
            sim.restore(&edited.snapshot)?;
            changes = edited.changes;
        }
        if let Some(report) = report {
            report.write(lines(changes));
        }
        Ok(())
    })
}

/// What scripts logged in the last tick, and their faults, one on each line. A player's view shows
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_script_log(
    view: ss_view,
    text: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    let read = |view: &View<'_>| Ok(lines(script_log(view)));
    // SAFETY: C passes a view that is still valid.
    guard(|| output(text, "text", || unsafe { view.read(read) }))
}

/// A line for each key of the scripts' storage, each callback's work and each recent fault. A
/// player's view shows none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_script_report(
    view: ss_view,
    text: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    let read = |view: &View<'_>| Ok(lines(ScriptReport::of(view).unwrap_or_default().lines()));
    // SAFETY: C passes a view that is still valid.
    guard(|| output(text, "text", || unsafe { view.read(read) }))
}
