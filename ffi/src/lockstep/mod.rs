//! A lockstep client and authority, for an engine's own transport. Times are microseconds since
//! any fixed moment.

mod authority;
mod client;
mod events;
mod options;
mod plans;
mod recorder;
mod requests;
mod sync_check;

use std::ffi::c_void;

use samestep_lockstep::{Channel, Packet};

pub use self::authority::*;
pub use self::client::*;
pub use self::events::*;
pub use self::options::*;
pub use self::plans::*;
pub use self::recorder::*;
pub use self::requests::*;
pub use self::sync_check::*;
use crate::arguments::{slice, ss_span};
use crate::status::{Error, Outcome};

/// The packet must be delivered once and in order.
pub const SS_CHANNEL_RELIABLE: u8 = 0;
/// The packet may be lost, repeated or reordered.
pub const SS_CHANNEL_UNRELIABLE: u8 = 1;

/// Bytes for the transport to send whole and unaltered.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_packet {
    /// Valid until the next packet is polled.
    pub bytes: ss_span,
    /// The connection that an authority sends it to; zero in a client's packets.
    pub connection: u64,
    /// An `SS_CHANNEL_` constant.
    pub channel: u8,
}

impl ss_packet {
    /// Moves the packet's bytes to `kept`, and points to them there.
    fn keep(packet: Packet, connection: u64, kept: &mut Vec<u8>) -> Self {
        let channel = match packet.channel {
            Channel::Reliable => SS_CHANNEL_RELIABLE,
            Channel::Unreliable => SS_CHANNEL_UNRELIABLE,
        };
        *kept = packet.bytes;
        Self { bytes: ss_span::of(kept), connection, channel }
    }
}

/// # Safety
/// `bytes` must be null, or point to `size` bytes that outlive `'a`.
unsafe fn received<'a>(
    channel: u8,
    bytes: *const c_void,
    size: usize,
) -> Outcome<(Channel, &'a [u8])> {
    let channel = match channel {
        SS_CHANNEL_RELIABLE => Channel::Reliable,
        SS_CHANNEL_UNRELIABLE => Channel::Unreliable,
        _ => return Err(Error::invalid("an SS_CHANNEL_ constant", channel)),
    };
    // SAFETY: the caller's guarantee.
    Ok((channel, unsafe { slice(bytes.cast(), size, "bytes") }?))
}
