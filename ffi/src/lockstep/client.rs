//! The side that simulates.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::RwLock;
use std::time::Duration;

use samestep_core::{AccessError, Player};
use samestep_lockstep::Client;

use super::events::ss_match_event;
use super::options::ss_client_options;
use super::{received, ss_packet};
use crate::arguments::{self, free, lend, output, required, size_through, ss_span};
use crate::client::{HeldClient, KeptEvent, confirmed, ss_client, write};
use crate::definition::ss_definition;
use crate::frame::ss_frame;
use crate::saving::ss_saved_snapshot;
use crate::status::ss_status::SS_OK;
use crate::status::{guard, guard_value, ss_status};

/// Begins to join, over a connection that the transport has just made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_new(
    now_us: u64,
    definition: Option<&ss_definition>,
    options: *const ss_client_options,
    client: Option<&mut MaybeUninit<*mut ss_client>>,
) -> ss_status {
    let create = || {
        let definition = &required(definition, "definition")?.0;
        // SAFETY: C passes null or options as documented, for which zeroes are valid.
        let options = unsafe {
            arguments::options(options, size_through!(ss_client_options, timeout_us))?.read()
        }?;
        let client = Client::new(Duration::from_micros(now_us), definition, options);
        let held = HeldClient {
            client,
            definition: definition.clone(),
            packet: Vec::new(),
            event: KeptEvent::default(),
        };
        Ok(lend(ss_client(RwLock::new(held))))
    };
    guard(|| output(client, "client", create))
}

/// Frees a client, unless it is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_free(client: *mut ss_client) {
    // SAFETY: C passes null or a live client, and nobody is using one that can be locked.
    unsafe {
        if !client.is_null() && guard(|| write(client).map(drop)) == SS_OK {
            free(Some(Box::from_raw(client)));
        }
    }
}

/// Joins again over a new connection, to the same authority or to a new one, which then rebuilds
/// the match. The client reclaims its seats, keeps its world, and resends what never arrived.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_reconnect(client: *mut ss_client, now_us: u64) -> ss_status {
    let now = Duration::from_micros(now_us);
    // SAFETY: C passes null or a client.
    guard(|| unsafe { write(client) }.map(|mut held| held.client.reconnect(now)))
}

/// Leaves the match. Also call it when the transport has lost the connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_disconnect(client: *mut ss_client) -> ss_status {
    // SAFETY: C passes null or a client.
    guard(|| unsafe { write(client) }.map(|mut held| held.client.disconnect()))
}

/// Takes a packet from the authority.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_receive(
    client: *mut ss_client,
    now_us: u64,
    channel: u8,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null, or a client and `size` bytes.
    guard(|| unsafe {
        let (channel, bytes) = received(channel, bytes, size)?;
        write(client)?.client.receive(Duration::from_micros(now_us), channel, bytes);
        Ok(())
    })
}

/// Runs the next tick if it is due. A client that is behind has many due at once. If game code
/// fails, the connection closes with `SS_REASON_SIMULATION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_step(
    client: *mut ss_client,
    now_us: u64,
    has_stepped: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    // SAFETY: C passes null or a client.
    let step = || Ok(unsafe { write(client) }?.client.step(Duration::from_micros(now_us)));
    guard(|| output(has_stepped, "has_stepped", step))
}

/// Checks whether the authority has timed out, and prepares packets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_update(client: *mut ss_client, now_us: u64) -> ss_status {
    let now = Duration::from_micros(now_us);
    // SAFETY: C passes null or a client.
    guard(|| unsafe { write(client) }.map(|mut held| held.client.update(now)))
}

/// The next packet to send, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_poll_packet(
    client: *mut ss_client,
    packet: Option<&mut MaybeUninit<ss_packet>>,
) -> ss_status {
    let poll = || {
        // SAFETY: C passes null or a client.
        let mut held = unsafe { write(client) }?;
        let next = held.client.poll_packet().ok_or(AccessError::Absent)?;
        Ok(ss_packet::keep(next, 0, &mut held.packet))
    };
    guard(|| output(packet, "packet", poll))
}

/// The next event, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_poll_event(
    client: *mut ss_client,
    event: Option<&mut MaybeUninit<ss_match_event>>,
) -> ss_status {
    let poll = || {
        // SAFETY: C passes null or a client.
        let mut held = unsafe { write(client) }?;
        let next = held.client.poll_event().ok_or(AccessError::Absent)?;
        Ok(held.event.of_client(next))
    };
    guard(|| output(event, "event", poll))
}

/// Takes this peer's desync bundle: a snapshot of the tick that diverged, with notes. It is
/// available once, if the last polled event was `SS_MATCH_DESYNC` and that state was kept or could
/// be recomputed. Otherwise it returns `SS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_take_desync_bundle(
    client: *mut ss_client,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    let take = || {
        // SAFETY: C passes null or a client.
        let state = unsafe { write(client) }?.event.snapshot.take().ok_or(AccessError::Absent)?;
        Ok(lend(ss_saved_snapshot(*state)))
    };
    guard(|| output(saved, "saved", take))
}

/// The confirmed world's hash; `SS_ABSENT` until it has one.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_hash(
    client: Option<&ss_client>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    guard(|| output(hash, "hash", || Ok(confirmed(&ss_client::read(client)?.client)?.hash())))
}

/// Copies the confirmed world, for a file or a later match; `SS_ABSENT` until it has one.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_save(
    client: Option<&ss_client>,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    let save = || Ok(confirmed(&ss_client::read(client)?.client)?.save()?);
    guard(|| output(saved, "saved", || save().map(ss_saved_snapshot).map(lend)))
}

/// What a player sees now, with the events since that player's last frame. Pass 0 for an observer.
/// With prediction it shows the predicted world. Returns `SS_ABSENT` if there is no world or no
/// such player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_take_frame(
    client: *mut ss_client,
    player: u8,
    frame: Option<&mut MaybeUninit<*mut ss_frame>>,
) -> ss_status {
    let take = || {
        // SAFETY: C passes null or a client.
        let taken = unsafe { write(client) }?.client.take_frame(Player(player));
        Ok(lend(ss_frame(taken.ok_or(AccessError::Absent)?)))
    };
    guard(|| output(frame, "frame", take))
}

/// How far to blend a frame from its previous poses to its current ones: a 32.32 number from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_interpolation(client: Option<&ss_client>, now_us: u64) -> i64 {
    let now = Duration::from_micros(now_us);
    guard_value(|| Ok(ss_client::read(client)?.client.interpolation(now).raw()))
}

/// How a client is doing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_client_status {
    /// To the authority and back, smoothed.
    pub round_trip_us: u64,
    /// How many ticks after the confirmed one new input is for.
    pub input_delay_ticks: u32,
    /// Ticks that have arrived and not yet run.
    pub ticks_behind: u32,
    /// The last tick whose hash has been compared, if `has_agreed_tick`. It is the agreed one,
    /// unless `is_unresolved`.
    pub agreed_tick: u32,
    /// How many ticks were due before their input had arrived.
    pub stalls: u32,
    /// How often the predicted world has been corrected.
    pub rollbacks: u32,
    /// Whether any hash has been agreed yet.
    pub has_agreed_tick: bool,
    /// Whether it may start the match, set the speed, drop players and take over seats.
    pub is_host: bool,
    /// Whether the connection is open, or its transport is making a new one.
    pub is_connected: bool,
    /// How many spectators watch.
    pub spectators: u32,
    /// How often it may still pause while others are playing.
    pub pauses_left: u32,
    /// The tick since which the players' worlds differ, if `is_unresolved`.
    pub unresolved_tick: u32,
    /// Whether the players' worlds differ, with no evidence of whose is right.
    pub is_unresolved: bool,
    /// Whether it is receiving ticks. This is false in a lobby, and from a lost connection until
    /// play resumes.
    pub is_playing: bool,
    /// Whether a referee decides desyncs.
    pub has_referee: bool,
    /// The first of `ss_client_successor`'s players; 0 if there is none.
    pub successor: u8,
    /// Zero. Later versions may use it.
    pub reserved: [u64; 6],
}

/// Statistics to show or log.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_get_status(
    client: Option<&ss_client>,
    status: Option<&mut MaybeUninit<ss_client_status>>,
) -> ss_status {
    let read = || {
        let status = ss_client::read(client)?.client.status();
        Ok(ss_client_status {
            round_trip_us: status.round_trip.as_micros() as u64,
            input_delay_ticks: status.input_delay_ticks,
            ticks_behind: status.ticks_behind,
            agreed_tick: status.agreed_tick.unwrap_or(0),
            stalls: status.stalls,
            rollbacks: status.rollbacks,
            has_agreed_tick: status.agreed_tick.is_some(),
            is_host: status.is_host,
            is_connected: status.is_connected,
            spectators: status.spectators,
            pauses_left: status.pauses_left,
            unresolved_tick: status.unresolved_tick.unwrap_or(0),
            is_unresolved: status.unresolved_tick.is_some(),
            is_playing: status.is_playing,
            has_referee: status.has_referee,
            successor: status.successor.unwrap_or_default().0,
            reserved: [0; 6],
        })
    };
    guard(|| output(status, "status", read))
}

/// The player who should run the next authority if this one is lost, in a game that hosts in a
/// player's process. The order is the same on every peer. `place` 0 is the best choice, and a
/// `place` past the last gives player 0.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_successor(client: Option<&ss_client>, place: usize) -> u8 {
    guard_value(|| {
        Ok(ss_client::read(client)?.client.successors().nth(place).unwrap_or_default().0)
    })
}

/// One seat of a match.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_seat {
    /// The bytes of its value of the game's seat type, until the next call that changes the client.
    pub data: ss_span,
    /// Zero is no team.
    pub team: u8,
    /// Whether anyone holds it.
    pub is_taken: bool,
    /// Whether this client holds it.
    pub is_own: bool,
}

/// A player's seat. Players are numbered from 1. Past the last, it returns `SS_UNKNOWN_PLAYER`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_seat(
    client: Option<&ss_client>,
    player: u8,
    seat: Option<&mut MaybeUninit<ss_seat>>,
) -> ss_status {
    let find = || {
        let held = ss_client::read(client)?;
        let found = held.client.seats().get(usize::from(player).wrapping_sub(1));
        let (seat, is_taken) = found.ok_or(AccessError::UnknownPlayer)?;
        let is_own = held.client.players().any(|own| own.0 == player);
        Ok(ss_seat { data: ss_span::of(&seat.data), team: seat.team, is_taken: *is_taken, is_own })
    };
    guard(|| output(seat, "seat", find))
}
