//! Code that plays a seat from outside the simulation, as a person does.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{AccessError, BotTurn, Player};

use crate::arguments::{User, lend, output, required, slice, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::frame::ss_frame;
use crate::sim::{self, ss_sim};
use crate::status::ss_status::SS_UNREGISTERED;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::{Named, ss_entity, ss_type};
use crate::view::{lend_view, ss_view};

/// What a bot can do between two ticks. It is valid during the callback, on that thread.
pub struct ss_bot_turn(());

/// # Safety
/// `turn` must be null, or the one that a running bot was given.
unsafe fn lent<'a>(turn: *mut ss_bot_turn) -> Outcome<&'a BotTurn<'a>> {
    // SAFETY: the caller's guarantee; `ss_builder_bot` made the pointer from this type.
    required(unsafe { turn.cast::<BotTurn<'a>>().as_ref() }, "turn")
}

pub(crate) fn blame_bot(name: &str, error: AccessError) -> Error {
    match error {
        AccessError::Unregistered => {
            Error::new(SS_UNREGISTERED, format!("this game has no bot `{name}`"))
        }
        other => other.into(),
    }
}

/// Registers a bot under a name that scenarios, `ss_sim_play_bot` and `ss_client_set_bot` can use.
/// A bot is not part of the fingerprint, and need not be deterministic.
///
/// `create` makes the state of one seat's bot, with its own `release`. `think` gets that state's
/// `data`, and may change it. Without `create`, `think` gets the `data` of `user`. The view shows
/// what `player` sees, and `ss_view_fail` on it fails the bot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_bot(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    create: Option<unsafe extern "C" fn(user: *mut c_void) -> ss_user>,
    think: Option<
        unsafe extern "C" fn(
            memory: *mut c_void,
            turn: *mut ss_bot_turn,
            view: ss_view,
            player: u8,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = std::sync::Arc::new(User::new(user));
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (name, think) = (unsafe { text(name, "name") }?, required(think, "think")?);
        game.bot(name, move || {
            let user = user.clone();
            // SAFETY: C gave this callback for this data.
            let memory = create.map(|create| User::new(Some(&unsafe { create(user.data()) })));
            move |turn: &BotTurn<'_>| {
                let data = memory.as_ref().unwrap_or(&*user).data();
                let raw = std::ptr::from_ref(turn).cast_mut().cast();
                // SAFETY: C gave this callback for this data, and the arguments outlive the call.
                lend_view(turn.view(), |view| unsafe { think(data, raw, view, turn.player().0) });
            }
        });
        Ok(())
    })
}

/// What the bot's player sees, with the events since this bot's last frame. Free it when done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_bot_turn_take_frame(
    turn: *mut ss_bot_turn,
    frame: Option<&mut MaybeUninit<*mut ss_frame>>,
) -> ss_status {
    // SAFETY: C passes null or its turn.
    guard(|| output(frame, "frame", || Ok(lend(ss_frame(unsafe { lent(turn) }?.take_frame())))))
}

/// Submits a command for the bot's seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_bot_turn_submit(
    turn: *mut ss_bot_turn,
    r#type: Option<&ss_type>,
    payload: *const c_void,
    entities: *const ss_entity,
    entity_count: usize,
) -> ss_status {
    // SAFETY: C passes null, or its turn, a type, a value of it and `entity_count` entities.
    guard(|| unsafe {
        let (ty, actors) = (Named::new(r#type)?, slice(entities.cast(), entity_count, "entities")?);
        ty.blame(lent(turn)?.submit_bytes(ty.raw, ty.values(payload, 1, "payload")?, actors))
    })
}

/// Sets the held input of the bot's seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_bot_turn_hold(
    turn: *mut ss_bot_turn,
    r#type: Option<&ss_type>,
    input: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or its turn, a type and a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        ty.blame(lent(turn)?.hold_bytes(ty.raw, ty.values(input, 1, "input")?))
    })
}

/// Runs the bot called `name` once for a seat, and submits its input for the next step. The first
/// call creates the bot, and so does the first after a restore. If the bot fails, so does that
/// step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_play_bot(
    sim: *mut ss_sim,
    player: u8,
    name: *const c_char,
) -> ss_status {
    // SAFETY: C passes null, or a simulation and a string.
    guard(|| unsafe {
        let name = text(name, "name")?;
        sim::write(sim)?.play_bot(Player(player), name).map_err(|error| blame_bot(name, error))
    })
}
