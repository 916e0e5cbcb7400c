//! The events that a client and an authority report.

use std::collections::VecDeque;

use samestep_core::{Player, SavedSnapshot};
use serde::{Deserialize, Serialize};

use crate::connection::Connection;
use crate::limits::MAX_EVENTS;
use crate::options::Token;
use crate::reason::Reason;

/// What showed a client to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Evidence {
    /// It computed the tick a second time, and disagreed with itself.
    Recomputation,
    /// A strict majority of all players' machines, absent ones included, disagrees with it.
    Majority,
    /// The referee disagrees with it.
    Referee,
}

/// The verdict on a tick whose hashes differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Desync {
    /// The first bad tick.
    pub tick: u32,
    /// The seats that were shown to be wrong. Empty if the desync is unresolved, or if only a
    /// client without a seat diverged.
    #[serde(with = "players")]
    pub minority: Vec<Player>,
    /// Whether nothing shows which side is wrong, so that nobody's state is replaced. The desync is
    /// then unresolved. The exception is a desync on the match's first tick, where `minority` is
    /// refused.
    pub was_tie: bool,
    /// What showed them to be wrong, unless the desync is unresolved.
    pub evidence: Option<Evidence>,
}

/// What happened to a client.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ClientEvent {
    /// It holds this seat. One that it has taken over for a dropped player has no token.
    Seated(Player, Option<Token>),
    /// A seat that it had taken over has gone back to its owner.
    Unseated(Player),
    /// [`Client::seats`](crate::Client::seats) or the host has changed.
    SeatsChanged,
    /// The client has a world at this tick, and play continues from it. It is the match's first
    /// state, the client's own after a reconnection, or a peer's after a rejoin or a desync.
    Loaded(u32),
    /// The match was paused or resumed, or its speed changed.
    #[non_exhaustive]
    Pace {
        /// The last tick before the change, the same for everyone.
        tick: u32,
        /// Whether it is paused now.
        is_paused: bool,
        /// Its speed now.
        speed_percent: u32,
    },
    /// The match is waiting for these players. The list is empty when it continues.
    Waiting(Vec<Player>),
    /// Hashes differed. With it comes this peer's bundle: its state at that tick, to compare with
    /// another's, with [notes](SavedSnapshot::desync_notes). If that state was not kept, it
    /// is computed again. There is none if the peer never ran the tick, or cannot get back to it.
    Desync(Desync, Option<Box<SavedSnapshot>>),
    /// This seat's bot panicked, threw or failed, and has been removed. The match goes on.
    BotFailed(Player, String),
    /// The connection is over. The client keeps its world, and can reconnect.
    Closed(Reason),
    /// The number of spectators has changed to this.
    Spectators(u32),
    /// The connection to a relay was lost, and its link is making a new one. `Loaded` follows when
    /// play goes on, or `Closed` when the link gives up.
    Interrupted(Reason),
}

/// What happened at an authority, for its log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AuthorityEvent {
    /// A connection was admitted to these seats. A spectator has none.
    Joined(Connection, Vec<Player>),
    /// All agree on the first hash, and play begins.
    Started,
    /// The match is waiting for these players. The list is empty when it continues.
    Waiting(Vec<Player>),
    /// Hashes differed.
    Desync(Desync),
    /// Send this connection's remaining packets, then close it.
    Closed(Connection, Reason),
    /// It has rebuilt a match from what the clients hold, and goes on after this tick.
    Resumed(u32),
}

pub(crate) fn push_bounded<E>(events: &mut VecDeque<E>, event: E) {
    if events.len() == MAX_EVENTS {
        events.pop_front();
    }
    events.push_back(event);
}

pub(crate) mod players {
    use samestep_core::Player;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(all: &[Player], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(all.iter().map(|player| player.0))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Player>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(Player).collect())
    }
}
