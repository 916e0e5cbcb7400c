//! What commands and messages do.

use std::ffi::c_void;

use crate::arguments::{User, required, ss_user};
use crate::builder::{declare, ss_builder};
use crate::status::ss_status;
use crate::tick::ss_tick;
use crate::types::{Named, ss_entity, ss_type};

/// A checked command, as its handler sees it.
#[repr(C)]
#[derive(Debug)]
pub struct ss_command {
    /// A value of the command's type.
    pub payload: *const c_void,
    /// The acting entities: alive, owned by the issuer, distinct and in ascending order.
    pub entities: *const ss_entity,
    /// The number of entities.
    pub entity_count: usize,
    /// The game's own code for the `ss_rejected` event, if the handler rejects it.
    pub code: i64,
    /// Its number among the issuer's commands.
    pub sequence: u32,
    /// Who issued it.
    pub player: u8,
    /// The handler sets this to reject it. Nothing that the handler has changed is undone.
    pub rejected: bool,
}

/// Declares a command and what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_command(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    handle: Option<
        unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick, command: *mut ss_command),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, handle) =
            (unsafe { Named::new(r#type) }?.schema()?, required(handle, "handle")?);
        Ok(game.on_command_bytes(schema, move |tick, command| {
            let mut lent = ss_command {
                payload: command.as_ptr().cast(),
                entities: command.entities().as_ptr().cast(),
                entity_count: command.entities().len(),
                code: 0,
                sequence: command.sequence(),
                player: command.player().0,
                rejected: false,
            };
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            unsafe { handle(user.data(), ss_tick::lend(tick), &mut lent) };
            if lent.rejected {
                command.reject(lent.code);
            }
        })?)
    })
}

/// A message from a parallel system or a timer, as its handler sees it.
#[repr(C)]
#[derive(Debug)]
pub struct ss_message {
    /// A value of the message's type.
    pub payload: *const c_void,
    /// The entity that sent it; null for a timer.
    pub sender: ss_entity,
    /// The live entity that it is for, or null if it was addressed to none.
    pub target: ss_entity,
}

/// Declares a message, which parallel systems and timers send, and what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_message(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    handle: Option<
        unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick, message: *const ss_message),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, handle) =
            (unsafe { Named::new(r#type) }?.schema()?, required(handle, "handle")?);
        Ok(game.on_message_bytes(schema, move |tick, message| {
            let (sender, target) = (message.sender().into(), message.target().into());
            let lent = ss_message { payload: message.as_ptr().cast(), sender, target };
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            unsafe { handle(user.data(), ss_tick::lend(tick), &lent) };
        })?)
    })
}
