//! A client's statistics, and its input delay.

use std::time::Duration;

use samestep_core::Player;

use super::{Client, World};
use crate::limits::MAX_INPUT_DELAY_TICKS;
use crate::link::Link;
use crate::options::Pacing;

/// How a client is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStatus {
    /// To the authority and back, smoothed.
    pub round_trip: Duration,
    /// How many ticks after the confirmed one new input is for.
    pub input_delay_ticks: u32,
    /// Ticks that have arrived and not yet run.
    pub ticks_behind: u32,
    /// The last tick whose hash has been compared. It is the agreed one, unless there is an
    /// [`unresolved_tick`](Self::unresolved_tick).
    pub agreed_tick: Option<u32>,
    /// How many ticks were due before their input had arrived.
    pub stalls: u32,
    /// How often the predicted world has gone back, because some tick's input was not as guessed.
    pub rollbacks: u32,
    /// Whether it may start the match, set the speed, drop players and take over seats.
    pub is_host: bool,
    /// Whether the connection is open, or its transport is making a new one.
    pub is_connected: bool,
    /// Whether it is receiving ticks. This is false in a lobby, and from a lost connection until
    /// play resumes.
    pub is_playing: bool,
    /// The first of the [`successors`](Client::successors).
    pub successor: Option<Player>,
    /// How many spectators watch.
    pub spectators: u32,
    /// Whether a referee decides desyncs.
    pub has_referee: bool,
    /// How often it may still pause while others are playing.
    pub pauses_left: u32,
    /// The tick since which the players' worlds differ, with no evidence of whose is right.
    pub unresolved_tick: Option<u32>,
}

impl Client {
    /// Figures to show or log.
    pub fn status(&self) -> ClientStatus {
        ClientStatus {
            round_trip: self.round_trip(),
            input_delay_ticks: self.input_tick().saturating_sub(self.tick()),
            ticks_behind: self.ticks_behind() as u32,
            agreed_tick: self.agreed_tick,
            stalls: self.playout.stalls,
            rollbacks: self.world.as_ref().map_or(0, World::rollbacks),
            is_host: self.session.is_host,
            is_connected: self.link.is_some() || self.interruption.is_some(),
            is_playing: self.is_in_play(),
            successor: self.successors().next(),
            spectators: self.roster.spectators,
            has_referee: self.roster.has_referee,
            pauses_left: self.pauses_left(),
            unresolved_tick: self.roster.unresolved_tick,
        }
    }

    pub(super) fn ticks_behind(&self) -> usize {
        self.world.as_ref().map_or(0, |world| world.history.arrivals().len())
    }

    pub(super) fn pauses_left(&self) -> u32 {
        let is_own = |player| self.own.get(&player).is_some_and(|seat| seat.token.is_some());
        let paying = self.roster.players().find(|(player, _)| is_own(*player));
        self.terms.pauses.saturating_sub(paying.map_or(0, |(_, seat)| seat.pauses))
    }

    /// The earliest tick that input given now can run on. Where ticks wait for everyone, it runs
    /// on exactly this one, unless it is more than a tick takes.
    pub fn input_tick(&self) -> u32 {
        let delay = self.delay.ticks.unwrap_or_else(|| self.needed_delay());
        let fixed = self.fixed_input_tick.map(|tick| tick.saturating_sub(self.tick()));
        let delay = fixed.map_or(delay, |ahead| ahead.clamp(1, MAX_INPUT_DELAY_TICKS) - 1);
        self.session.announced_ready.max(self.tick().saturating_add(delay)).saturating_add(1)
    }

    /// How many ticks input would now take to reach the authority in time.
    pub(super) fn needed_delay(&self) -> u32 {
        let (period, jitter) = (self.period(), self.jitter());
        let lead = self.round_trip() + 2 * jitter + self.playout.margin(period, jitter);
        let ticks = lead.as_nanos().div_ceil(period.as_nanos().max(1));
        ticks.clamp(1, MAX_INPUT_DELAY_TICKS.into()) as u32
    }

    /// For scripted input: makes [`input_tick`](Self::input_tick) this tick, as far as it can be,
    /// whatever the round trip. A match that waits for everyone runs up to that tick, and then waits
    /// until this moves on or is `None`.
    #[doc(hidden)]
    pub fn set_input_tick(&mut self, tick: Option<u32>) {
        self.fixed_input_tick = tick;
    }

    /// When the match's ticks close, as its host chose. It is known once the client is admitted.
    pub fn pacing(&self) -> Pacing {
        self.terms.pacing
    }

    pub(super) fn period(&self) -> Duration {
        self.pace.period(self.definition.tick_rate())
    }

    fn round_trip(&self) -> Duration {
        self.link.as_ref().map_or(Duration::ZERO, Link::round_trip)
    }

    pub(super) fn jitter(&self) -> Duration {
        self.link.as_ref().map_or(Duration::ZERO, Link::jitter)
    }
}
