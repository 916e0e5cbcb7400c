//! Multiplayer as two state machines without I/O: bytes and time go in, bytes and events come out.
//!
//! An [`Authority`] orders commands and closes ticks, but never simulates. Each [`Client`] owns a
//! simulation and steps it on the closed ticks. Time is a `Duration` since any fixed moment.
//! [`sync_check`] plays a game between clients on a [`SimulatedNetwork`]:
//!
//! ```
//! use samestep_core::{Builder, Setup, TickInput};
//! use samestep_lockstep::{SyncOptions, sync_check};
//!
//! let game = Builder::new().freeze()?;
//! let options = SyncOptions::default();
//! let report = sync_check(&game, &Setup::new(7, 2), &options, |_, _, _| TickInput::default());
//! assert!(report.ok);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod authority;
mod client;
mod connection;
mod events;
#[doc(hidden)]
pub mod limits;
mod link;
mod network;
mod options;
mod pipe;
#[cfg(feature = "quic")]
pub mod quic;
mod reason;
mod sync_check;
mod wire;

pub use authority::{Authority, Recorded};
pub use client::{Client, ClientRecorder, ClientStatus, RequestError};
pub use connection::Connection;
pub use events::{AuthorityEvent, ClientEvent, Desync, Evidence};
pub use link::{Channel, Packet};
pub use network::{SimulatedNetwork, Traffic};
pub use options::{
    ClientOptions, LinkOptions, MatchOptions, Origin, Pacing, Rights, SeatClaim, Token,
};
pub use pipe::Conditions;
pub use reason::Reason;
pub use sync_check::{SyncOptions, SyncReport, sync_check};
