//! Hooks that let a module set up each new unit.

use std::ffi::{c_char, c_void};

use samestep_rts::{UnitStage, on_new_unit};

use crate::arguments::{User, required, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::status::{Error, ss_status};
use crate::tick::ss_tick;
use crate::types::ss_entity;

/// For giving a unit components. Those that its type carries are added next, and replace these.
pub const SS_UNIT_STAGE_EQUIP: u32 = 0;
/// For changing its numbers, as modifiers do.
pub const SS_UNIT_STAGE_ADJUST: u32 = 1;
/// The unit has everything that its type and the strategy modules give it.
pub const SS_UNIT_STAGE_READY: u32 = 2;

/// Calls `hook` for each unit as it is spawned, with its type's row of the table `units`. Within
/// one `SS_UNIT_STAGE_`, hooks run in the order of their IDs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_new_unit(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    stage: u32,
    hook: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            unit: ss_entity,
            unit_type: *const c_void,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, hook) = (unsafe { text(id, "id") }?, required(hook, "hook")?);
        let stages = [UnitStage::Equip, UnitStage::Adjust, UnitStage::Ready];
        let unknown = || Error::invalid("an SS_UNIT_STAGE_ constant", stage);
        let stage = *stages.get(stage as usize).ok_or_else(unknown)?;
        // SAFETY: C gave this callback for this data, and the arguments outlive the call.
        on_new_unit(game, id, stage, move |tick, unit, row| unsafe {
            hook(user.data(), ss_tick::lend(tick), unit.into(), std::ptr::from_ref(row).cast());
        });
        Ok(())
    })
}
