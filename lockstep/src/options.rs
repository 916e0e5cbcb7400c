//! What a host, a client and a link can choose.

use std::fmt;
use std::time::Duration;

use samestep_core::{Player, SavedSnapshot, Seat, Setup};
use serde::{Deserialize, Serialize};

use crate::limits::{
    MAX_HALF_LIFE_MS, MAX_PREDICTION_TICKS, MAX_SPECTATOR_DELAY_TICKS, MIN_TIMEOUT,
};
use crate::reason::Reason;

/// When the authority closes a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pacing {
    /// On schedule. Late input moves to a later tick, so a slow player holds up nobody.
    #[default]
    Scheduled,
    /// On schedule, but not before every player's input is in.
    WaitForEveryone,
    /// As soon as every player's input is in.
    Unpaced,
}

/// What a match starts from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Origin {
    /// Tick 0 of this set-up, with the teams and factions that the seats choose.
    Setup(Setup),
    /// A saved match.
    Snapshot(SavedSnapshot),
}

/// The match that a client offers, should it be the first to arrive.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// What it starts from.
    pub origin: Origin,
    /// When ticks close.
    pub pacing: Pacing,
    /// Whether it starts once every seat is taken (the default), or only when the host says so.
    pub starts_when_full: bool,
    /// Whether a client that is shown to be wrong is healed (the default), or disconnected.
    pub heals: bool,
    /// Whether clients without a seat may watch; not by default.
    pub allows_spectators: bool,
    /// How far spectators are kept behind the match: 0 by default, and at most 36,000.
    pub spectator_delay_ticks: u32,
    /// How often each player may pause while others are playing; 3 by default.
    pub pauses: u32,
}

impl MatchOptions {
    /// The defaults for a match from `origin`.
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            pacing: Pacing::default(),
            starts_when_full: true,
            heals: true,
            allows_spectators: false,
            spectator_delay_ticks: 0,
            pauses: 3,
        }
    }
}

/// What an authority's owner lets one connection do. By default it may take any seat, and has no
/// rights without one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rights {
    /// The seats that it may take; `None` is any.
    pub seats: Option<Vec<Player>>,
    /// Whether it may watch without the host's permission.
    pub may_watch: bool,
    /// Whether it may offer the match and be its host without a seat, as a dedicated server does.
    pub may_host: bool,
    /// Whether it may be the [referee](ClientOptions::is_referee).
    pub may_referee: bool,
}

/// The secret that reclaims a seat. Keep it where it survives a crash.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token(pub [u8; 16]);

impl fmt::Debug for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Token(..)")
    }
}

/// A seat that a client asks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SeatClaim {
    /// The seat's player; [`Player::NOBODY`] asks for the lowest free seat.
    pub player: Player,
    /// Proof that it was this client's before.
    pub token: Option<Token>,
    /// A faction in place of the host's, and a team if the host has left that open.
    pub choice: Option<Seat>,
}

impl SeatClaim {
    /// A claim without token or choice.
    pub fn new(player: Player) -> Self {
        Self { player, ..Self::default() }
    }
}

/// The options for one end of a connection. The two ends need not agree.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LinkOptions {
    /// The largest packet to send, 1,100 by default, clamped to
    /// [`PACKET_BYTES`](crate::limits::PACKET_BYTES).
    pub packet_bytes: usize,
    /// How long the peer may be silent, not read, or take to say hello. The default is 10 seconds,
    /// and the least 200 ms.
    pub timeout: Duration,
}

impl Default for LinkOptions {
    fn default() -> Self {
        Self { packet_bytes: 1100, timeout: Duration::from_secs(10) }
    }
}

impl LinkOptions {
    /// Returns an error if every connection with these options would be closed at once.
    pub fn check(&self) -> Result<(), Reason> {
        let (given, least) = (self.timeout.as_micros(), MIN_TIMEOUT.as_millis());
        let cause = || format!("a timeout of {given} microseconds is under the least, {least} ms");
        if self.timeout < MIN_TIMEOUT { Err(Reason::Transport(cause())) } else { Ok(()) }
    }
}

/// How a client joins and plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClientOptions {
    /// The seats to take: any one by default, and none for a spectator.
    pub seats: Vec<SeatClaim>,
    /// The password to join with. The host's password becomes the match's.
    pub password: String,
    /// The match to offer if this client arrives first. Without one, a client that arrives first is
    /// refused.
    pub offer: Option<MatchOptions>,
    /// How far frames may run ahead of the confirmed world. The default, 0, is no prediction,
    /// and the most is 64.
    ///
    /// Frames never run past the tick that new input is for. So the delay that a player feels is
    /// the [input delay](crate::ClientStatus::input_delay_ticks) minus this, or none if this is
    /// larger.
    pub prediction_ticks: u32,
    /// How many states are kept while their hashes await a verdict; 32 by default. Any other is
    /// computed again if it is needed.
    pub kept_states: usize,
    /// Packet size and timeout.
    pub link: LinkOptions,
    /// The most memory that kept states take; 256 MiB by default. Four are kept in any case.
    pub kept_bytes: usize,
    /// Whether its hashes decide desyncs. It needs [`Rights::may_referee`], and usually has no seat.
    pub is_referee: bool,
    /// The time in which [smoothed poses](samestep_core::Frame::smoothed_pose) cover half of a
    /// correction; 75 ms by default, and at most 10 s. With zero they jump.
    pub correction_half_life: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            seats: vec![SeatClaim::default()],
            password: String::new(),
            offer: None,
            prediction_ticks: 0,
            kept_states: 32,
            link: LinkOptions::default(),
            kept_bytes: 256 << 20,
            is_referee: false,
            correction_half_life: Duration::from_millis(75),
        }
    }
}

impl ClientOptions {
    /// Returns an error if a client with these options would close at once.
    pub fn check(&self) -> Result<(), Reason> {
        let (ticks, most) = (self.prediction_ticks as usize, MAX_PREDICTION_TICKS as usize);
        Reason::within(ticks, most, "prediction ticks")?;
        let half_life_ms = self.correction_half_life.as_millis().try_into().unwrap_or(usize::MAX);
        Reason::within(half_life_ms, MAX_HALF_LIFE_MS, "milliseconds in a correction's half-life")?;
        check_spectator_delay(self.offer.as_ref().map_or(0, |offer| offer.spectator_delay_ticks))?;
        self.link.check()
    }
}

pub(crate) fn check_spectator_delay(ticks: u32) -> Result<(), Reason> {
    let most = MAX_SPECTATOR_DELAY_TICKS as usize;
    Reason::within(ticks as usize, most, "ticks of delay for spectators")
}
