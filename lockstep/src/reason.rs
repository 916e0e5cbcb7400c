//! Why a request is refused, or a connection ends.

use samestep_core::config::Difference;
use serde::{Deserialize, Serialize};

/// Why a connection was refused or closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The two ends speak different protocols.
    #[error("protocol version: here {ours}, the peer {theirs}")]
    #[non_exhaustive]
    Version {
        /// This end's.
        ours: u16,
        /// The other end's.
        theirs: u16,
    },
    /// The manifests differ. It prints a line for each difference.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Mismatch(#[serde(with = "differences")] Vec<Difference>),
    /// The game has opted out of lockstep.
    #[error("a game with the local profile can neither host nor join")]
    LocalProfile,
    /// The password is not the host's.
    #[error("wrong password")]
    Password,
    /// The first to arrive offered no match.
    #[error("nobody hosts a match here yet")]
    NoMatch,
    /// There is no room.
    #[error("the match is full")]
    Full,
    /// That seat is someone else's.
    #[error("seat {0} is taken; a returning player needs its token")]
    Seat(u8),
    /// The token is not that seat's.
    #[error("the token is not that of seat {0}")]
    Token(u8),
    /// Input came for a seat that the connection never held.
    #[error("input for seat {0}, which this connection does not hold")]
    ForgedIssuer(u8),
    /// The peer broke the protocol.
    #[error("malformed: {0}")]
    Malformed(String),
    /// One of the limits in `docs/limits.md` was exceeded.
    #[error("over the limit on {0}")]
    Limit(String),
    /// Joining or loading was not finished in time.
    #[error("the handshake was not finished in time")]
    Handshake,
    /// Nothing has arrived for too long.
    #[error("timed out")]
    TimedOut,
    /// The peer sends, but acknowledges nothing.
    #[error("the peer does not read what it is sent")]
    NotReading,
    /// Its owner, or the transport, closed it.
    #[error("left")]
    Left,
    /// The host dropped it.
    #[error("dropped by the host")]
    Dropped,
    /// Its token was presented on a newer connection.
    #[error("its seat was reclaimed from another connection")]
    Replaced,
    /// It was shown to be wrong on this tick, and was not to be healed.
    #[error("desynced on tick {0}")]
    Desync(u32),
    /// No peer could supply a state with the agreed hash.
    #[error("no peer could supply the match's state")]
    NoState,
    /// The simulation could not be created or stepped.
    #[error("the simulation failed: {0}")]
    Simulation(String),
    /// The transport failed, or a relay turned the connection away.
    #[error("{0}")]
    Transport(String),
    /// The match has fewer seats.
    #[error("seat {0} does not exist")]
    NoSuchSeat(u8),
    /// It asked for what the host, or the authority's owner, has not allowed.
    #[error("not allowed: {0}")]
    NotAllowed(String),
    /// It came to resume its match, and the authority runs a different one.
    #[error("another match is being played here")]
    OtherMatch,
    /// The match has continued with different ticks from this client's. The client keeps its world.
    /// If it reconnects once more, it loads the match's state instead.
    #[error("the match has gone on in another way than this client's world")]
    Forked,
}

impl Reason {
    pub(crate) fn malformed(what: impl ToString) -> Self {
        Self::Malformed(what.to_string())
    }

    pub(crate) fn unless(holds: bool, what: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::malformed(what)) }
    }

    pub(crate) fn within(amount: usize, limit: usize, what: &str) -> Result<(), Self> {
        if amount <= limit { Ok(()) } else { Err(Self::Limit(format!("{what} ({limit})"))) }
    }
}

mod differences {
    use samestep_core::config::Difference;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(all: &[Difference], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(all.iter().map(|one| (&one.kind, &one.id, &one.a, &one.b)))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Vec<Difference>, D::Error> {
        let all: Vec<(String, _, _, _)> = Vec::deserialize(from)?;
        Ok(all.into_iter().map(|(kind, id, a, b)| Difference::new(&kind, id, a, b)).collect())
    }
}
