//! The messages, in bincode's standard encoding. Any change to them raises [`VERSION`].

mod account;
mod selection;

use std::time::Duration;

use bincode::config::{Config, standard};
use samestep_core::{Player, Undoes};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[cfg(feature = "quic")]
pub(crate) use self::account::MatchId;
pub(crate) use self::account::{
    Account, Charter, Lineage, Lock, MAX_DESYNCS, Roster, SeatRecord, SeatTerms, Terms,
};
pub(crate) use self::selection::{
    MIN_PACKED_ENTITIES, Packed, Selections, command_bytes, from_plain, plain,
};
use crate::events::Desync;
use crate::limits::MAX_STATE_BYTES;
use crate::options::Token;
use crate::reason::Reason;

pub(crate) const VERSION: u16 = 2;
/// A state, with room for what is said about it.
pub(crate) const MAX_MESSAGE_BYTES: usize = MAX_STATE_BYTES + (1 << 20);
/// A state travels in pieces of this size, so that it can be passed on while it still arrives.
pub(crate) const PIECE_BYTES: usize = 8 << 10;

/// A seat's team and data.
pub(crate) type Choice = (u8, Vec<u8>);
pub(crate) type Hash = [u8; 8];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) manifest: Vec<u8>,
    pub(crate) password: [u8; 32],
    pub(crate) claims: Vec<(u8, Option<Token>, Option<Choice>)>,
    pub(crate) can_host: bool,
    pub(crate) is_referee: bool,
    pub(crate) account: Option<Account>,
}

impl Hello {
    /// The claimed seats whose locks its tokens open.
    pub(crate) fn proven_seats(&self, roster: &Roster) -> impl Iterator<Item = Player> {
        self.claims.iter().filter_map(|&(player, token, _)| {
            let seat = roster.seats.get(usize::from(player).checked_sub(1)?)?;
            (Lock::of(token?) == seat.lock).then_some(Player(player))
        })
    }

    pub(crate) fn has_token(&self) -> bool {
        self.claims.iter().any(|(_, token, _)| token.is_some())
    }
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
    Hello(Box<Hello>),
    Offer(Terms, Vec<u8>),
    /// The next piece of a state that has `total` bytes; none if the client could not produce it.
    State {
        request: u32,
        total: usize,
        piece: Vec<u8>,
    },
    /// Empty if the client could not produce it.
    ReplayHeader(Vec<u8>),
    /// The ticks that its account lists.
    Ticks(Vec<Packed>),
}

/// From the authority, on the reliable channel.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    Goodbye(Reason),
    OfferWanted,
    /// The origin is left out for the client that offered it.
    Lobby(Terms, Vec<u8>),
    /// To a match that has begun.
    Welcome(Charter),
    Grant {
        player: u8,
        token: Option<Token>,
        last_sequence: u32,
        was_lent: bool,
    },
    Revoke(u8),
    Seats {
        roster: Roster,
        choices: Vec<Option<Choice>>,
        is_host: bool,
    },
    Start {
        charter: Charter,
        lineage: Lineage,
        wants_header: bool,
    },
    /// A piece of the state that has this tick and hash.
    State {
        tick: u32,
        hash: Hash,
        total: usize,
        offset: usize,
        piece: Vec<u8>,
    },
    /// For a client that is about to be closed, and so cannot wait for the live stream.
    Desync(Desync),
    /// A new authority waits for these players before it goes on.
    Gathering(#[serde(with = "crate::events::players")] Vec<Player>),
    TicksWanted,
}

/// From a client, on the live stream.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    /// The hash of the tick after the one last hashed.
    Hash(Hash),
    /// Input that follows is for a later tick than this.
    Ready(u32),
    /// An input that has just one command.
    Command(Packed),
    Held(u8, Undoes, Vec<u8>),
    /// Whether it has a state with the agreed hash. If so, it sends no hash until it is resumed.
    Loaded(bool),
    Request(Request),
    /// A tick's hash as it was first computed, and as it has been computed again.
    Again {
        tick: u32,
        first: Option<Hash>,
        second: Option<Hash>,
    },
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
    AllowSpectators(bool),
}

/// From the authority, on the live stream. A client reads none before it has been told the seats.
#[derive(Serialize, Deserialize)]
pub(crate) enum Down {
    /// The tick after the previous one.
    Tick(Packed),
    /// This client's hashes have been compared up to `tick`. It must keep this many ticks before
    /// that.
    Agreed {
        tick: u32,
        kept_ticks: u32,
    },
    Pace(Pace),
    Waiting(#[serde(with = "crate::events::players")] Vec<Player>),
    Desync(Desync),
    StateWanted {
        request: u32,
        tick: u32,
    },
    Resume(Resume),
    /// Compute this tick a second time.
    Again(u32),
    /// Continue from the recomputed state of this tick.
    Redo(u32),
    HeaderWanted(u32),
}

/// Play goes on, in the state that the client has just loaded or else in its own world.
#[derive(Serialize, Deserialize)]
pub(crate) struct Resume {
    pub(crate) lineage: Lineage,
    pub(crate) first_tick_sent: u32,
    pub(crate) first_hash_wanted: u32,
    /// Whether the ticks that it holds are not the match's.
    pub(crate) is_forked: bool,
    pub(crate) has_unproven_state: bool,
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
