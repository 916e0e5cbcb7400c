//! A lockstep client's handle, and its lock.

use std::ffi::CString;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use samestep_core::{Definition, Player, SavedSnapshot, Simulation};
use samestep_lockstep::Client;

use crate::arguments::required;
use crate::sim::unless_busy;
use crate::status::ss_status::SS_ABSENT;
use crate::status::{Error, Outcome};

/// One machine in a match. One thread at a time may use it, and a call from its own systems gets
/// `SS_BUSY`.
///
/// Each frame, receive what has arrived, step until no tick is due, submit input, update, and drain
/// the packets and the events.
pub struct ss_client(pub(crate) RwLock<HeldClient>);

pub(crate) struct HeldClient {
    pub(crate) client: Client,
    pub(crate) definition: Definition,
    pub(crate) packet: Vec<u8>,
    pub(crate) event: KeptEvent,
}

/// Owns what the last polled event points to.
#[derive(Default)]
pub(crate) struct KeptEvent {
    pub(crate) players: Vec<Player>,
    pub(crate) message: CString,
    pub(crate) snapshot: Option<Box<SavedSnapshot>>,
}

impl ss_client {
    pub(crate) fn read(client: Option<&Self>) -> Outcome<RwLockReadGuard<'_, HeldClient>> {
        unless_busy(required(client, "client")?.0.try_read())
    }
}

/// Takes a client that C calls mutable. Rust only shares it, since a system may be running.
///
/// # Safety
/// `client` must be null or a live client.
pub(crate) unsafe fn write<'a>(
    client: *mut ss_client,
) -> Outcome<RwLockWriteGuard<'a, HeldClient>> {
    // SAFETY: the caller's guarantee.
    unless_busy(required(unsafe { client.as_ref() }, "client")?.0.try_write())
}

pub(crate) fn confirmed(client: &Client) -> Outcome<&Simulation> {
    client.simulation().ok_or_else(|| Error::new(SS_ABSENT, "the match has not started"))
}
