//! The transport over QUIC: a [`RelayLink`] carries a client, and a [`Relay`] serves many matches.
//!
//! Both are polled, and start no thread. `docs/relay.md` describes what goes over the wire.
#![allow(clippy::disallowed_types, reason = "QUIC's timers need a clock, which touches no result")]

mod bad_network;
mod certificates;
mod config;
mod congestion;
mod link;
mod opening;
mod relay;
mod session;
mod socket;
#[cfg(test)]
mod testing;
mod tickets;

pub use certificates::{Identity, Trust};
pub use link::{RelayLink, RelayLinkOptions};
#[doc(hidden)]
pub use opening::rewrite_opening;
pub use relay::{Lateness, Relay, RelayEvent, RelayOptions, RelayStats};
pub use tickets::{MAX_TICKET_BYTES, Ticket, TicketRole, TicketSigner, TicketVerifier};

/// The most bytes in a match's name.
pub const MAX_NAME_BYTES: usize = 64;

/// Why a link or a relay could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QuicError {
    /// An address, a name, a certificate, a key or a ticket is invalid.
    #[error("{0}")]
    Invalid(String),
    /// The operating system refused something about this address.
    #[error("{0}: {1}")]
    Network(String, std::io::Error),
}
