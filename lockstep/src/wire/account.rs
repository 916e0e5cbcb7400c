//! What every client keeps about a match besides its world. A lost authority is rebuilt from it.

use samestep_core::{MAX_PLAYERS, Player};
use serde::{Deserialize, Serialize};

use super::Pace;
use crate::events::Desync;
use crate::limits::{MAX_VALUE_BYTES, SPEED_PERCENT};
use crate::options::{Pacing, Token, check_spectator_delay};
use crate::reason::Reason;

/// A client that has missed more changes of authority than this counts as forked.
const MAX_ERAS: usize = 256;
/// This many recent verdicts are kept, for clients that return.
pub(crate) const MAX_DESYNCS: usize = 32;

/// What the authority needs to know of a match.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) tick_rate: u32,
    pub(crate) first_tick: u32,
    pub(crate) pacing: Pacing,
    pub(crate) starts_when_full: bool,
    pub(crate) heals: bool,
    pub(crate) is_snapshot: bool,
    pub(crate) seats: Vec<SeatTerms>,
    /// The held input of a dropped player.
    pub(crate) idle_input: Vec<u8>,
    pub(crate) pauses: u32,
    pub(crate) allows_spectators: bool,
    pub(crate) spectator_delay_ticks: u32,
}

/// A seat as the host offers it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeatTerms {
    /// Zero leaves the team to whoever sits there.
    pub(crate) team: u8,
    pub(crate) has_surrendered: bool,
    pub(crate) last_sequence: u32,
}

impl Terms {
    pub(crate) fn check(&self) -> Result<(), Reason> {
        Reason::unless((1..=MAX_PLAYERS).contains(&self.seats.len()), "1 to 16 seats")?;
        Reason::unless((1..=10_000).contains(&self.tick_rate), "an impossible tick rate")?;
        Reason::within(self.first_tick as usize, i32::MAX as usize, "the first tick")?;
        Reason::within(self.idle_input.len(), MAX_VALUE_BYTES, "the bytes in a held input")?;
        check_spectator_delay(self.spectator_delay_ticks)
    }
}

/// What a client needs in order to take a seat. Once the match has begun, a lock only moves down
/// this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Lock {
    #[default]
    Open,
    /// The hash of the seat's token. Every client knows it, and none can work out the token.
    Token([u8; 32]),
    /// The host has dropped its owner.
    Void,
}

impl Lock {
    /// Comparing hashes also keeps timing from leaking anything about a token.
    pub(crate) fn of(token: Token) -> Self {
        Self::Token(blake3::derive_key("samestep seat token", &token.0))
    }
}

/// What is fixed when a match starts. Two clients with equal charters are of one match.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Charter {
    pub(crate) terms: Terms,
    pub(crate) nonce: u64,
    /// Part of the charter, so that altering a starting player's lock makes it a different match.
    pub(crate) locks: Vec<Lock>,
}

/// Names a match, whichever authority runs it.
#[cfg(feature = "quic")]
pub(crate) type MatchId = [u8; 16];

#[cfg(feature = "quic")]
impl Charter {
    pub(crate) fn id(&self) -> MatchId {
        let digest = blake3::derive_key("samestep match", &super::encode(self));
        std::array::from_fn(|at| digest[at])
    }
}

/// What everyone is told of a seat.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub(crate) lock: Lock,
    pub(crate) is_taken: bool,
    /// Whether its owner's process runs the authority, as far as anyone knows.
    pub(crate) runs_authority: bool,
    /// The lowest seat of whoever has taken it over since its owner last held it; 0 for a host
    /// without one.
    pub(crate) lent_to: Option<u8>,
    pub(crate) has_surrendered: bool,
    pub(crate) pauses: u32,
}

impl SeatRecord {
    pub(crate) fn has_owner_present(&self) -> bool {
        self.is_taken && self.lent_to.is_none()
    }
}

/// Who is in a match.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// Rises with each change.
    pub(crate) version: u32,
    pub(crate) seats: Vec<SeatRecord>,
    /// The host's lowest seat; 0 if it has none.
    pub(crate) host: u8,
    pub(crate) allows_spectators: bool,
    pub(crate) spectators: u32,
    pub(crate) has_referee: bool,
    /// The first tick of a desync that nothing has resolved.
    pub(crate) unresolved_tick: Option<u32>,
}

impl Roster {
    pub(crate) fn players(&self) -> impl Iterator<Item = (Player, &SeatRecord)> + Clone {
        (1..).map(Player).zip(&self.seats)
    }

    /// Those who are likely to be lost with the authority come last.
    pub(crate) fn successors(&self) -> impl Iterator<Item = Player> {
        let present = self.players().filter(|(_, seat)| seat.has_owner_present());
        let guests = present.clone().filter(|(_, seat)| !seat.runs_authority);
        guests.chain(present.filter(|(_, seat)| seat.runs_authority)).map(|(player, _)| player)
    }
}

/// The authorities that have closed a match's ticks, each with the last tick that it inherited.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lineage(Vec<(u64, u32)>);

impl Lineage {
    fn through(&self, tick: u32) -> &[(u64, u32)] {
        let eras = self.0.iter().take_while(|(_, after)| *after < tick).count();
        &self.0[..eras.max(1).min(self.0.len())]
    }

    /// This lineage up to `tick`, continued by the authority `id`.
    pub(crate) fn continued(&self, tick: u32, id: u64) -> Self {
        let earlier = self.through(tick);
        Self([&earlier[earlier.len().saturating_sub(MAX_ERAS - 1)..], &[(id, tick)]].concat())
    }

    /// Whether the authority that closed `tick` in `other` is one of these.
    pub(crate) fn knows(&self, other: &Self, tick: u32) -> bool {
        other.through(tick).last().is_some_and(|era| self.0.contains(era))
    }

    /// Whether one authority closed `tick` in both, so that they have the same ticks up to it.
    pub(crate) fn shares(&self, other: &Self, tick: u32) -> bool {
        self.through(tick).last() == other.through(tick).last()
    }
}

/// What a returning client holds.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Account {
    pub(crate) charter: Charter,
    pub(crate) roster: Roster,
    pub(crate) lineage: Lineage,
    /// It has the state of this tick, and the input of each later one up to `last`.
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// Each seat's last sequence number and presence, after `last`.
    pub(crate) ledger: Vec<(u32, u8)>,
    pub(crate) pace: Pace,
    /// Whether it loaded a snapshot that no majority or referee had confirmed.
    pub(crate) has_unproven_state: bool,
    /// Whether it agrees to discard ticks that the match did not keep.
    pub(crate) may_discard_ticks: bool,
    /// The verdicts that it was last told, which the others may not have been.
    pub(crate) desyncs: Vec<Desync>,
}

impl Account {
    pub(crate) fn check(&self) -> Result<(), Reason> {
        let Charter { terms, locks, .. } = &self.charter;
        terms.check()?;
        let lengths = [locks.len(), self.roster.seats.len(), self.ledger.len()];
        let is_sound = lengths == [terms.seats.len(); 3]
            && [terms.first_tick, self.first, self.last, u32::MAX / 4 * 3].is_sorted()
            && (1..=MAX_ERAS).contains(&self.lineage.0.len())
            && self.desyncs.len() <= MAX_DESYNCS
            && self.desyncs.iter().all(|desync| desync.minority.len() <= MAX_PLAYERS)
            && SPEED_PERCENT.contains(&self.pace.speed_percent);
        Reason::unless(is_sound, "an impossible account of a match")
    }

    /// Whether `lineage`, closed up to `last`, has every tick that this client has.
    pub(crate) fn is_within(&self, lineage: &Lineage, last: u32) -> bool {
        self.last <= last && self.lineage.shares(lineage, self.last)
    }
}
