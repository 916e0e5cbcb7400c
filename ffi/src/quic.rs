//! A client's connection to a relay. Only a library built with the `quic` feature has these.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::Duration;

use samestep_lockstep::quic::{QuicError, RelayLink, RelayLinkOptions, Trust};

use crate::arguments::{self, free, lend, output, required, size_through, slice, text};
use crate::client::{ss_client, write};
use crate::status::ss_status::{SS_INVALID_ARGUMENT, SS_IO};
use crate::status::{Error, Outcome, guard, ss_status};

/// Carries one client to one match on a relay, over QUIC. It starts no thread, and one thread at a
/// time may use it. Its functions are only in a library that was built with the `quic` feature.
///
/// Each frame, receive, step the client and give it input, then send. If the connection is lost once
/// the client has joined, the client reports `SS_MATCH_INTERRUPTED` and the link connects again by
/// itself. Whatever else goes wrong arrives as the client's `SS_MATCH_CLOSED`.
pub struct ss_relay_link(RelayLink);

/// Another relay on which a match can go on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ss_spare_relay {
    /// `HOST:PORT`.
    pub address: *const c_char,
    /// As in `ss_relay_link_options`. If null, it is trusted as the first relay is.
    pub certificate: *const c_char,
}

/// The relay that a link connects to, and the certificates that it trusts. Start from
/// `ss_relay_link_options_default`.
#[repr(C)]
pub struct ss_relay_link_options {
    /// The size of this struct.
    pub size: usize,
    /// `HOST:PORT`.
    pub address: *const c_char,
    /// 1 to 64 bytes. Clients that give the same name meet in one match.
    pub match_name: *const c_char,
    /// The SHA-256, in hexadecimal, of the only certificate to accept. If null, the certificate
    /// must be signed by an authority.
    pub certificate: *const c_char,
    /// The name that a signed certificate must bear; if null, the host in `address`.
    pub server_name: *const c_char,
    /// Your own certificate authorities as PEM text; if null, the public ones.
    pub authorities: *const c_char,
    /// The ticket from the game's matchmaker, or null.
    pub ticket: *const c_char,
    /// Give every client of a match the same list, in the same order.
    pub spares: *const ss_spare_relay,
    /// How many there are.
    pub spare_count: usize,
    /// How long it keeps trying to rejoin after it last heard from a relay. Zero means five of the
    /// client's timeouts.
    pub retry_us: u64,
}

impl ss_relay_link_options {
    /// # Safety
    /// Its pointers must be null or as documented.
    unsafe fn connect(&self) -> Outcome<RelayLink> {
        // SAFETY: the caller's guarantee.
        let read = |pointer, name| unsafe { text(pointer, name) };
        let optional = |pointer: *const c_char, name| {
            (!pointer.is_null()).then(|| read(pointer, name).map(str::to_owned)).transpose()
        };
        let mut trust = Trust::default();
        trust.certificate = optional(self.certificate, "options.certificate")?;
        trust.server_name = optional(self.server_name, "options.server_name")?;
        trust.authorities = optional(self.authorities, "options.authorities")?;
        let address = read(self.address, "options.address")?;
        let match_name = read(self.match_name, "options.match_name")?;
        let mut options = RelayLinkOptions::default();
        options.ticket = optional(self.ticket, "options.ticket")?;
        options.retry_time = (self.retry_us > 0).then(|| Duration::from_micros(self.retry_us));
        // SAFETY: the caller's guarantee.
        for spare in unsafe { slice(self.spares, self.spare_count, "options.spares") }? {
            let pinned = optional(spare.certificate, "a spare's certificate")?
                .map(|hash| Trust::pinned(&hash));
            let address = read(spare.address, "a spare's address")?.to_owned();
            options.spares.push((address, pinned.unwrap_or_else(|| trust.clone())));
        }
        RelayLink::connect_with(address, match_name, &trust, &options).map_err(
            |error| match error {
                QuicError::Invalid(cause) => Error::new(SS_INVALID_ARGUMENT, cause),
                error => Error::new(SS_IO, error.to_string()),
            },
        )
    }
}

/// Begins to connect. It blocks only to look up the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_relay_link_new(
    options: *const ss_relay_link_options,
    link: Option<&mut MaybeUninit<*mut ss_relay_link>>,
) -> ss_status {
    // SAFETY: C passes null or options as documented, for which zeroes are valid.
    let connect = || unsafe {
        arguments::options(options, size_through!(ss_relay_link_options, authorities))?.connect()
    };
    guard(|| output(link, "link", || connect().map(ss_relay_link).map(lend)))
}

/// Closes the connection and frees the link.
#[unsafe(no_mangle)]
pub extern "C" fn ss_relay_link_free(link: Option<Box<ss_relay_link>>) {
    free(link);
}

/// Gives the client what has arrived. `now_us` is the client's time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_relay_link_receive(
    link: Option<&mut ss_relay_link>,
    now_us: u64,
    client: *mut ss_client,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a client.
        let mut held = unsafe { write(client) }?;
        required(link, "link")?.0.receive(Duration::from_micros(now_us), &mut held.client);
        Ok(())
    })
}

/// Updates the client and sends its packets. Once the client has closed, so does the connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_relay_link_send(
    link: Option<&mut ss_relay_link>,
    now_us: u64,
    client: *mut ss_client,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a client.
        let mut held = unsafe { write(client) }?;
        required(link, "link")?.0.send(Duration::from_micros(now_us), &mut held.client);
        Ok(())
    })
}

/// For a program without a frame loop: sleeps until a packet arrives or is due to be sent, for at
/// most `longest_us`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_relay_link_wait(
    link: Option<&mut ss_relay_link>,
    longest_us: u64,
) -> ss_status {
    guard(|| required(link, "link").map(|link| link.0.wait(Duration::from_micros(longest_us))))
}
