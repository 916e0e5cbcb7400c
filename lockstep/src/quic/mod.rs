//! The transport over QUIC: a [`RelayLink`] carries a client, and a [`Relay`] serves many matches.
//!
//! Both are polled, and start no thread. `docs/relay.md` describes what goes over the wire.
#![allow(clippy::disallowed_types, reason = "QUIC's timers need a clock, which touches no result")]

mod certificates;
mod config;
mod hindrance;
mod link;
mod relay;
mod session;
mod socket;

pub use certificates::{Identity, Trust};
pub use link::RelayLink;
pub use relay::{Lateness, Relay, RelayEvent, RelayOptions, RelayStats};

/// The most bytes in a match's name.
pub const MAX_NAME_BYTES: usize = 64;

/// Why a link or a relay could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QuicError {
    /// An address, a name, a certificate or a key makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The operating system refused something about this address.
    #[error("{0}: {1}")]
    Network(String, std::io::Error),
}

fn match_name(bytes: &[u8]) -> Result<&str, String> {
    let is_fit = |name: &&str| {
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control)
    };
    str::from_utf8(bytes).ok().filter(is_fit).ok_or_else(|| {
        format!(
            "a match's name has 1 to {MAX_NAME_BYTES} bytes of UTF-8, and no control characters"
        )
    })
}
