//! The messages, in bincode's standard encoding. Any change to them raises [`VERSION`].

use std::time::Duration;

use bincode::config::{Config, standard};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_STATE_BYTES;
use crate::{Desync, Pacing, Reason, Token};

pub(crate) const VERSION: u16 = 1;
/// A state, with room for what is said about it.
pub(crate) const MAX_MESSAGE_BYTES: usize = MAX_STATE_BYTES + (1 << 20);

/// A seat's team and data.
pub(crate) type Choice = (u8, Vec<u8>);
pub(crate) type Hash = [u8; 8];

#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) manifest: Vec<u8>,
    pub(crate) password: [u8; 32],
    pub(crate) claims: Vec<(u8, Option<Token>, Option<Choice>)>,
    pub(crate) can_host: bool,
}

/// What the authority needs to know of a match.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) tick_rate: u32,
    pub(crate) first_tick: u32,
    pub(crate) pacing: Pacing,
    pub(crate) starts_when_full: bool,
    pub(crate) heals: bool,
    pub(crate) is_snapshot: bool,
    /// For each seat, whether it has given up already.
    pub(crate) surrendered: Vec<bool>,
    /// What a dropped player holds.
    pub(crate) idle_input: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) tick: u32,
    pub(crate) is_paused: bool,
    pub(crate) speed_percent: u32,
}

impl Pace {
    pub(crate) const NORMAL: Self = Self { tick: 0, is_paused: false, speed_percent: 100 };

    pub(crate) fn period(self, tick_rate: u32) -> Duration {
        Duration::from_secs(100) / tick_rate.saturating_mul(self.speed_percent).max(1)
    }
}

/// From a client, on the reliable channel.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToAuthority {
    Goodbye(Reason),
    Hello(Hello),
    Offer(Terms, Vec<u8>),
    /// Empty if the client could not produce it.
    State(u32, Vec<u8>),
    /// Empty likewise.
    ReplayHeader(Vec<u8>),
}

/// From the authority, on the reliable channel.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    Goodbye(Reason),
    OfferWanted,
    /// The origin is left out for a match that has begun.
    Welcome(Terms, Vec<u8>),
    Grant {
        player: u8,
        token: Option<Token>,
        last_sequence: u32,
        was_lent: bool,
    },
    Revoke(u8),
    Seats {
        seats: Vec<(bool, Option<Choice>)>,
        is_host: bool,
    },
    Start,
    State(u32, Vec<u8>),
    /// For a client that is about to be closed, and so cannot wait for the live stream.
    Desync(Desync),
    /// `Start`, to be answered with the header of the match's replay.
    StartRecorded,
}

/// From a client, on the live stream.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    /// Of the tick after the previous one's.
    Hash(Hash),
    /// Input that follows is for a later tick than this.
    Ready(u32),
    Command(Vec<u8>),
    Held(u8, Vec<u8>),
    /// Whether the state that was sent has the agreed hash.
    Loaded(bool),
    Request(Request),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Choose(u8, Choice),
    Start,
    Pause(bool),
    Speed(u32),
    Surrender(u8),
    Drop(u8),
    TakeOver(u8),
}

/// From the authority, on the live stream.
#[derive(Serialize, Deserialize)]
pub(crate) enum Down {
    /// The tick after the previous one. Empty if it has no input.
    Tick(Vec<u8>),
    /// This client's hashes are right up to here.
    Agreed(u32),
    Pace(Pace),
    Waiting(#[serde(with = "players")] Vec<samestep_core::Player>),
    Desync(Desync),
    StateWanted(u32),
    /// A state is on its way, and ticks go on from it.
    Restart(u32, Hash),
}

fn encoding() -> impl Config {
    standard().with_limit::<{ 2 * MAX_MESSAGE_BYTES }>()
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(message, encoding()).expect("a vector takes any bytes")
}

/// A value, and the bytes that follow it.
pub(crate) fn decode_front<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Reason> {
    let decoded = bincode::serde::decode_from_slice(bytes, encoding());
    let (value, length) = decoded.map_err(|_| Reason::malformed("an unreadable message"))?;
    Ok((value, &bytes[length..]))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Reason> {
    let (value, rest) = decode_front(bytes)?;
    Reason::unless(rest.is_empty(), "bytes after the end of a message").map(|()| value)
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

pub(crate) mod differences {
    use samestep_core::config::Difference;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(all: &[Difference], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(all.iter().map(|one| (&one.kind, &one.id, &one.a, &one.b)))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Vec<Difference>, D::Error> {
        let all: Vec<(String, _, _, _)> = Vec::deserialize(from)?;
        Ok(all.into_iter().map(|(kind, id, a, b)| Difference::new(&kind, id, a, b)).collect())
    }
}
