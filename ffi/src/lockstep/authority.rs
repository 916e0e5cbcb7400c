//! The side that orders input and closes ticks.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::time::Duration;

use samestep_core::{AccessError, Player};
use samestep_lockstep::{Authority, Connection, Rights};

use super::events::ss_match_event;
use super::options::{link_options, ss_authority_options};
use super::{received, ss_packet};
use crate::arguments::{self, free, lend, output, required, size_through, slice};
use crate::client::KeptEvent;
use crate::status::ss_status::SS_WRONG_SIZE;
use crate::status::{Error, Outcome, guard, guard_value, ss_status};

/// A connection may watch without the host's permission.
pub const SS_RIGHT_WATCH: u32 = 1;
/// A connection may offer the match and be its host without a seat, as a dedicated server does.
pub const SS_RIGHT_HOST: u32 = 2;
/// A connection may be the referee.
pub const SS_RIGHT_REFEREE: u32 = 4;

/// Runs one match, and never simulates. One thread at a time may use it.
///
/// Update it after receiving packets, and at the time that `ss_authority_next_update` gives. Then
/// drain the packets, and then the events.
pub struct ss_authority {
    authority: Authority,
    packet: Vec<u8>,
    event: KeptEvent,
}

impl ss_authority {
    fn connection(&self, number: u64) -> Outcome<Connection> {
        let found = self.authority.connection(number);
        found.ok_or_else(|| Error::invalid("a connection of this authority", number))
    }
}

/// Seat tokens are derived from the 32 bytes of `secret`, so fill it from the operating system's
/// generator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_authority_new(
    secret: *const u8,
    secret_size: usize,
    options: *const ss_authority_options,
    authority: Option<&mut MaybeUninit<*mut ss_authority>>,
) -> ss_status {
    // SAFETY: C passes null, or `secret_size` bytes and options, for which zeroes are valid.
    guard(|| unsafe {
        let options = arguments::options(options, size_through!(ss_authority_options, timeout_us))?;
        let secret = slice(secret, secret_size, "secret")?.try_into().map_err(|_| {
            Error::new(SS_WRONG_SIZE, format!("`secret` has {secret_size} bytes, not 32"))
        })?;
        let link = link_options(options.packet_bytes, options.timeout_us);
        link.check().map_err(super::options::unfit)?;
        let mut inner = Authority::new(secret, link);
        if options.is_dedicated {
            inner.set_dedicated();
        }
        let made =
            ss_authority { authority: inner, packet: Vec::new(), event: KeptEvent::default() };
        output(authority, "authority", || Ok(lend(made)))
    })
}

/// Frees an authority.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_free(authority: Option<Box<ss_authority>>) {
    free(authority);
}

/// Registers a connection that the transport has accepted. A connection's number is never zero, and
/// never reused.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_connect(
    authority: Option<&mut ss_authority>,
    now_us: u64,
    connection: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    let connect = || {
        let held = required(authority, "authority")?;
        Ok(held.authority.connect(Duration::from_micros(now_us)).number())
    };
    guard(|| output(connection, "connection", connect))
}

/// Sets what a connection may do. Call it straight after `ss_authority_connect`. `rights` is a mask
/// of `SS_RIGHT_` bits. The connection may take only the `seat_count` seats in `seats`, or any seat
/// if that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_authority_set_rights(
    authority: Option<&mut ss_authority>,
    connection: u64,
    rights: u32,
    seats: *const u8,
    seat_count: usize,
) -> ss_status {
    guard(|| {
        let held = required(authority, "authority")?;
        if rights & !(SS_RIGHT_WATCH | SS_RIGHT_HOST | SS_RIGHT_REFEREE) != 0 {
            return Err(Error::invalid("a set of SS_RIGHT_ bits", rights));
        }
        // SAFETY: C passes null or `seat_count` bytes, and a player is one byte.
        let listed = unsafe { slice(seats.cast::<Player>(), seat_count, "seats") }?;
        let mut granted = Rights::default();
        granted.seats = (!seats.is_null()).then(|| listed.to_vec());
        granted.may_watch = rights & SS_RIGHT_WATCH != 0;
        granted.may_host = rights & SS_RIGHT_HOST != 0;
        granted.may_referee = rights & SS_RIGHT_REFEREE != 0;
        held.connection(connection).map(|connection| held.authority.set_rights(connection, granted))
    })
}

/// Reports that the transport has lost a connection.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_disconnect(
    authority: Option<&mut ss_authority>,
    connection: u64,
) -> ss_status {
    guard(|| {
        let held = required(authority, "authority")?;
        held.connection(connection).map(|connection| held.authority.disconnect(connection))
    })
}

/// Handles a packet, which may be untrusted. A packet from a closed connection is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_authority_receive(
    authority: Option<&mut ss_authority>,
    now_us: u64,
    connection: u64,
    channel: u8,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        let held = required(authority, "authority")?;
        let from = held.connection(connection)?;
        // SAFETY: C passes null or `size` bytes.
        let (channel, bytes) = unsafe { received(channel, bytes, size) }?;
        held.authority.receive(Duration::from_micros(now_us), from, channel, bytes);
        Ok(())
    })
}

/// Admits clients, compares their hashes, closes the ticks that are due, and prepares packets.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_update(
    authority: Option<&mut ss_authority>,
    now_us: u64,
) -> ss_status {
    let now = Duration::from_micros(now_us);
    guard(|| required(authority, "authority").map(|held| held.authority.update(now)))
}

/// When to update it if no packet arrives sooner; `SS_ABSENT` if there are no connections.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_next_update(
    authority: Option<&ss_authority>,
    time_us: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    let next = || {
        let next = required(authority, "authority")?.authority.next_update();
        // Rounded up, or an update at that time would find nothing due.
        Ok(next
            .ok_or(AccessError::Absent)?
            .as_nanos()
            .div_ceil(1000)
            .try_into()
            .unwrap_or(u64::MAX))
    };
    guard(|| output(time_us, "time_us", next))
}

/// The next packet to send, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_poll_packet(
    authority: Option<&mut ss_authority>,
    packet: Option<&mut MaybeUninit<ss_packet>>,
) -> ss_status {
    let poll = || {
        let held = required(authority, "authority")?;
        let (to, next) = held.authority.poll_packet().ok_or(AccessError::Absent)?;
        Ok(ss_packet::keep(next, to.number(), &mut held.packet))
    };
    guard(|| output(packet, "packet", poll))
}

/// The next event, or `SS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_poll_event(
    authority: Option<&mut ss_authority>,
    event: Option<&mut MaybeUninit<ss_match_event>>,
) -> ss_status {
    let poll = || {
        let held = required(authority, "authority")?;
        let next = held.authority.poll_event().ok_or(AccessError::Absent)?;
        Ok(held.event.of_authority(next))
    };
    guard(|| output(event, "event", poll))
}

/// The last tick that it has closed.
#[unsafe(no_mangle)]
pub extern "C" fn ss_authority_tick(authority: Option<&ss_authority>) -> u32 {
    guard_value(|| Ok(required(authority, "authority")?.authority.tick()))
}
