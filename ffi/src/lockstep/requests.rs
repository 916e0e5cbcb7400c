//! A client's input, and its control of the match.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{AccessError, Kind, MAX_PLAYERS, Player, Seat};
use samestep_lockstep::{Client, RequestError};

use super::options::ss_seat_choice;
use crate::arguments::{optional_output, slice, text};
use crate::bot::blame_bot;
use crate::client::{ss_client, write};
use crate::status::ss_status::SS_REFUSED;
use crate::status::{Error, Outcome, guard, guard_value, ss_status};
use crate::types::{Named, ss_entity, ss_type};

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Access(error) => error.into(),
            _ => Self::new(SS_REFUSED, error.to_string()),
        }
    }
}

/// # Safety
/// `client` must be null or a live client.
unsafe fn request(
    client: *mut ss_client,
    ask: impl FnOnce(&mut Client) -> Result<(), RequestError>,
) -> Outcome {
    // SAFETY: the caller's guarantee.
    Ok(ask(&mut unsafe { write(client) }?.client)?)
}

fn blame<T>(ty: Named<'_>, outcome: Result<T, RequestError>) -> Outcome<T> {
    match outcome {
        Err(RequestError::Access(error)) => ty.blame(Err(error)),
        other => Ok(other?),
    }
}

/// Sends a command, which runs once, after all earlier ones. `sequence`, which may be null, gets
/// its number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_submit(
    client: *mut ss_client,
    player: u8,
    r#type: Option<&ss_type>,
    payload: *const c_void,
    entities: *const ss_entity,
    entity_count: usize,
    sequence: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    // SAFETY: C passes null, or a client, a type, a value of it and `entity_count` entities.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        let payload = ty.values(payload, 1, "payload")?;
        let entities = slice(entities.cast(), entity_count, "entities")?;
        let sent = write(client)?.client.submit_bytes(Player(player), ty.raw, payload, entities);
        optional_output(sequence, blame(ty, sent)?);
        Ok(())
    })
}

/// The earliest tick that input given now can run on. Where ticks wait for everyone, it runs on
/// exactly this one, unless it is more than a tick takes.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_input_tick(client: Option<&ss_client>) -> u32 {
    guard_value(|| Ok(ss_client::read(client)?.client.input_tick()))
}

/// Sets a seat's held input. Only changes are sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_hold(
    client: *mut ss_client,
    player: u8,
    r#type: Option<&ss_type>,
    input: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or a client, a type and a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        let input = ty.values(input, 1, "input")?;
        blame(ty, write(client)?.client.hold_bytes(Player(player), ty.raw, input))
    })
}

/// Lets the bot called `name` play a seat whenever this client holds it, for example after
/// `ss_client_take_over`. The bot runs after each confirmed tick. Pass null to stop it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_bot(
    client: *mut ss_client,
    player: u8,
    name: *const c_char,
) -> ss_status {
    // SAFETY: C passes null, or a client and a string.
    guard(|| unsafe {
        if !(1..=MAX_PLAYERS).contains(&usize::from(player)) {
            return Err(AccessError::UnknownPlayer.into());
        }
        let mut held = write(client)?;
        let name = (!name.is_null()).then(|| text(name, "name")).transpose()?;
        let bot =
            name.map(|name| held.definition.bot(name).map_err(|error| blame_bot(name, error)));
        held.client.set_bot(Player(player), bot.transpose()?);
        Ok(())
    })
}

/// Chooses a seat's team and its value of the game's seat type, before the start of a match that
/// is not a saved one. A team that the host's set-up gives cannot be changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_choose(
    client: *mut ss_client,
    player: u8,
    team: u8,
    value: *const c_void,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null, or a client and `size` bytes.
    guard(|| unsafe {
        let seat = ss_seat_choice { data: value, size, team }.read()?;
        request(client, |client| client.choose(Player(player), seat))
    })
}

/// The same with the value's type, whose fields are compared with the game's seat type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_choose_typed(
    client: *mut ss_client,
    player: u8,
    team: u8,
    r#type: Option<&ss_type>,
    value: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or a client, a type and a value of it.
    guard(|| unsafe {
        let (ty, mut held) = (Named::new(r#type)?, write(client)?);
        let schema = ty.matching(held.definition.schema(Kind::Seat, ty.raw.key))?;
        let data = schema.without_padding(ty.values(value, 1, "value")?);
        Ok(held.client.choose(Player(player), Seat::from_bytes(team, &data, ty.raw.digest))?)
    })
}

/// As the host, starts the match. Empty seats start as dropped, and can be joined later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_start(client: *mut ss_client) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, Client::start) })
}

/// As a player or the host, pauses or resumes the match. While others are playing, each player has
/// a limited number of pauses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_paused(
    client: *mut ss_client,
    is_paused: bool,
) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.set_paused(is_paused)) })
}

/// As the host, admits spectators, or refuses and disconnects them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_allow_spectators(
    client: *mut ss_client,
    is_allowed: bool,
) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.allow_spectators(is_allowed)) })
}

/// As the host, sets the game speed, from 10 to 1,600 percent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_speed(client: *mut ss_client, percent: u32) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.set_speed(percent)) })
}

/// Surrenders a seat, after its earlier commands have run. The client can keep watching.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_surrender(client: *mut ss_client, player: u8) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.surrender(Player(player))) })
}

/// As the host, disconnects the other clients that hold this seat, and revokes their tokens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_drop_player(client: *mut ss_client, player: u8) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.drop_player(Player(player))) })
}

/// As the host, holds a vacant seat until its owner returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_take_over(client: *mut ss_client, player: u8) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { request(client, |client| client.take_over(Player(player))) })
}
