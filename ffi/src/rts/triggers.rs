//! Triggers. Their messages and the victory use the same C functions as any events and singletons.

use std::ffi::{c_char, c_void};

use samestep_core::math::Fixed;

use crate::arguments::{User, required, slice, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::definition::ss_definition;
use crate::setup::ss_setup;
use crate::status::{guard, ss_status};
use crate::tick::ss_tick;
use crate::types::{Named, ss_entity, ss_type};
use crate::view::{lend_view, ss_view};

/// Adds the module `rts.triggers` unless the game has it. A scenario that has triggers does this
/// itself.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_install_triggers(builder: Option<&mut ss_builder>) -> ss_status {
    declare(builder, |game| {
        samestep_rts::install_triggers(game);
        Ok(())
    })
}

/// Loads a match's triggers from the bytes of a JSON file. They are checked against the game, and
/// against the set-up's players and starting units. An error gives `SS_INVALID_CONFIG`, and a
/// message that begins `path:line:column:`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_triggers(
    setup: Option<&mut ss_setup>,
    definition: Option<&ss_definition>,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        let (setup, game) = (required(setup, "setup")?, required(definition, "definition")?);
        // SAFETY: C passes null, or a string and `size` bytes.
        let (path, bytes) = unsafe { (text(path, "path")?, slice(bytes.cast(), size, "bytes")?) };
        Ok(samestep_rts::set_triggers(&mut setup.0, &game.0, path, bytes)?)
    })
}

/// Lets triggers say `call game.heal(points: 5) on units`, where the type has the ID `game.heal`.
/// `run` gets a value of that type, and the units: alive, distinct and in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_trigger_action(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    run: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            fields: *const c_void,
            units: *const ss_entity,
            unit_count: usize,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, run) = (unsafe { Named::new(r#type) }?.schema()?, required(run, "run")?);
        Ok(samestep_rts::add_trigger_action_bytes(game, schema, move |tick, fields, units| {
            let (fields, first) = (fields.as_ptr().cast(), units.as_ptr().cast());
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            unsafe { run(user.data(), ss_tick::lend(tick), fields, first, units.len()) };
        })?)
    })
}

/// Lets expressions say `game.threat(at: point)`, where the type has the ID `game.threat`. `run` gets
/// a value of that type, and returns a raw 32.32 number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_trigger_function(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    run: Option<
        unsafe extern "C" fn(user: *mut c_void, view: ss_view, fields: *const c_void) -> i64,
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, run) = (unsafe { Named::new(r#type) }?.schema()?, required(run, "run")?);
        Ok(samestep_rts::add_trigger_function_bytes(game, schema, move |view, fields| {
            let mut raw = 0;
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| raw = unsafe { run(user.data(), view, fields.as_ptr().cast()) });
            Fixed::from_raw(raw)
        })?)
    })
}
