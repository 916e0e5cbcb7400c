//! The side that simulates.

mod automation;
mod delay;
mod history;
mod inbox;
mod input;
mod lobby;
mod playout;
mod prediction;
mod recorder;
mod requests;
mod session;
mod status;
#[cfg(feature = "quic")]
mod transport;
mod world;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use samestep_core::math::Fixed;
use samestep_core::{Bot, Definition, Frame, Jobs, Player, Probe, Seat, Simulation};

pub use self::recorder::ClientRecorder;
use crate::events::{ClientEvent, Desync, push_bounded};
use crate::limits::{MAX_ENTITIES_PER_SECOND, MAX_REQUESTS_PER_SECOND};
use crate::link::{Channel, Link, Packet, RateLimit};
use crate::options::{ClientOptions, Origin, Pacing};
use crate::reason::Reason;
use crate::wire::{Charter, Lineage, Pace, Roster, Terms, ToAuthority, Up};
use delay::InputDelay;
use input::OwnSeat;
use playout::Playout;
pub use requests::RequestError;
use session::Session;
pub use status::ClientStatus;
use world::{Services, Workers, World};

/// Ticks are kept this long after their verdicts, so that a new authority's recording overlaps the
/// end of the lost one's.
const HINDSIGHT_SECONDS: u32 = 2;
/// A longer gap between two updates means that the process was blocked.
const LONGEST_FRAME: Duration = Duration::from_millis(150);

fn failure(error: impl ToString) -> Reason {
    Reason::Simulation(error.to_string())
}

/// One machine in a match. It holds any number of seats, or none if it is a spectator.
///
/// Each frame, [`receive`](Self::receive) what has arrived, [`step`](Self::step) until it returns
/// false, give input, [`update`](Self::update), and drain the packets and the events.
pub struct Client {
    definition: Definition,
    options: ClientOptions,
    services: Services,
    /// The least number of ticks to keep after their verdicts.
    pub(crate) hindsight_ticks: u32,
    now: Duration,
    updated_at: Duration,
    /// Whether it has done slow work since the last update.
    was_busy: bool,
    /// Whether it has a new world and has run no tick of it, so that the game may be loading too.
    is_loading: bool,
    /// Until then the authority may be silent, as long as no tick has come.
    awaits_start_until: Option<Duration>,
    link: Option<Link>,
    /// Whether its transport will make a new connection by itself, should this one be lost.
    pub(crate) is_retried: bool,
    /// Why the last connection was lost, while the transport is reconnecting.
    interruption: Option<Reason>,
    session: Session,
    requests: RateLimit,
    entities: RateLimit,
    terms: Terms,
    /// Known between admission to a lobby and the start.
    origin: Option<Origin>,
    /// Known once the match has begun.
    charter: Option<Charter>,
    lineage: Lineage,
    roster: Roster,
    has_unproven_state: bool,
    may_discard_ticks: bool,
    seats: Vec<(Seat, bool)>,
    own: BTreeMap<Player, OwnSeat>,
    bots: BTreeMap<Player, Box<dyn Bot>>,
    world: Option<World>,
    agreed_tick: Option<u32>,
    /// The tick on which this client was found to have diverged, until it is healed.
    disputed_tick: Option<u32>,
    /// The verdicts that it has lately reported.
    desyncs: VecDeque<Desync>,
    pace: Pace,
    coming_paces: VecDeque<Pace>,
    playout: Playout,
    delay: InputDelay,
    /// Whether frames repeat the tick that they showed before the last step, because the delay has
    /// fallen.
    is_repeating_tick: bool,
    fixed_input_tick: Option<u32>,
    packets: VecDeque<Packet>,
    events: VecDeque<ClientEvent>,
}

impl Client {
    /// Begins to join, over a connection that the transport has just made.
    pub fn new(now: Duration, definition: &Definition, options: ClientOptions) -> Self {
        let mut client = Self {
            definition: definition.clone(),
            options,
            services: Services::default(),
            hindsight_ticks: HINDSIGHT_SECONDS * definition.tick_rate(),
            now,
            updated_at: now,
            was_busy: false,
            is_loading: false,
            awaits_start_until: None,
            link: None,
            is_retried: false,
            interruption: None,
            session: Session::default(),
            // Half the limit, so that requests which the network bunches together stay within it.
            requests: RateLimit::new(MAX_REQUESTS_PER_SECOND / 2),
            entities: RateLimit::new(MAX_ENTITIES_PER_SECOND / 2),
            terms: Terms::default(),
            origin: None,
            charter: None,
            lineage: Lineage::default(),
            roster: Roster::default(),
            has_unproven_state: false,
            may_discard_ticks: false,
            seats: Vec::new(),
            own: BTreeMap::new(),
            bots: BTreeMap::new(),
            world: None,
            agreed_tick: None,
            disputed_tick: None,
            desyncs: VecDeque::new(),
            pace: Pace::NORMAL,
            coming_paces: VecDeque::new(),
            playout: Playout::default(),
            delay: InputDelay::default(),
            is_repeating_tick: false,
            fixed_input_tick: None,
            packets: VecDeque::new(),
            events: VecDeque::new(),
        };
        client.reconnect(now);
        client
    }

    /// Joins again over a new connection, to the same authority or to a new one, which then
    /// rebuilds the match. It reclaims its seats and keeps its world. Commands that never reached a
    /// tick are sent again, unless someone has taken the seat over meanwhile.
    pub fn reconnect(&mut self, now: Duration) {
        self.now = now;
        self.packets.clear();
        (self.session, self.origin, self.awaits_start_until, self.interruption) =
            Default::default();
        self.own.values_mut().for_each(|seat| seat.is_granted = false);
        let mut link = Link::new(now, self.options.link);
        link.send_control(&ToAuthority::Hello(Box::new(self.hello())));
        self.link = Some(link);
        if let Err(reason) = self.options.check() {
            self.close(reason);
        }
    }

    /// Leaves the match. Also call it when the transport has lost the connection.
    pub fn disconnect(&mut self) {
        self.is_retried = false;
        self.close(Reason::Left);
    }

    /// Takes a packet from the authority.
    pub fn receive(&mut self, now: Duration, channel: Channel, bytes: &[u8]) {
        self.now = now;
        let Some(link) = &mut self.link else { return };
        if let Err(reason) = link.receive(now, channel, bytes).and_then(|()| self.read()) {
            self.close(reason);
        }
    }

    /// Runs the next tick if it is due, and says whether it did. A client that is behind has many
    /// due at once; stop early to keep a frame short.
    pub fn step(&mut self, now: Duration) -> bool {
        self.now = now;
        self.apply_paces();
        if !self.is_tick_due() {
            return false;
        }
        let shown_ahead = self.ticks_to_predict();
        match self.world.as_mut().and_then(|world| world.step(&self.options)) {
            None => return false,
            Some(Err(reason)) => {
                self.close(reason);
                return false;
            }
            // A world that is about to be replaced sends no hashes.
            Some(Ok(hash)) if self.is_in_play() && self.session.replacement.is_none() => {
                self.send_lazily(&Up::Hash(hash.to_le_bytes()));
            }
            Some(Ok(_)) => {}
        }
        self.was_busy |= std::mem::take(&mut self.is_loading);
        self.delay.follow(
            self.needed_delay(),
            self.options.prediction_ticks,
            self.definition.tick_rate(),
        );
        self.is_repeating_tick = self.ticks_to_predict() < shown_ahead;
        self.expect_held_input();
        self.run_bots();
        true
    }

    fn is_tick_due(&mut self) -> bool {
        if self.pacing() == Pacing::Unpaced {
            return true;
        }
        let oldest = self.world.as_ref().and_then(|world| world.history.arrivals().front());
        let oldest = oldest.map(|arrival| arrival.at);
        if oldest.is_none() && (self.pace.is_paused || !self.is_in_play()) {
            self.playout.suspend();
        }
        self.playout.take_turn(self.now, oldest, self.ticks_behind(), self.period(), self.jitter())
    }

    fn is_in_play(&self) -> bool {
        self.link.is_some() && self.session.next_tick.is_some()
    }

    fn apply_paces(&mut self) {
        let reached = self.tick();
        while let Some(pace) = self.coming_paces.pop_front_if(|pace| pace.tick <= reached) {
            let Pace { tick, is_paused, speed_percent } = pace;
            if (Pace { tick, ..self.pace }) != pace {
                self.report(ClientEvent::Pace { tick, is_paused, speed_percent });
                self.playout.suspend();
            }
            self.pace = pace;
        }
    }

    /// Checks whether the authority has timed out, and prepares packets.
    pub fn update(&mut self, now: Duration) {
        self.now = now;
        if self.pacing() != Pacing::Scheduled && !self.own.is_empty() {
            self.announce_ready();
        }
        let was_blocked = now > std::mem::replace(&mut self.updated_at, now) + LONGEST_FRAME;
        let was_busy = std::mem::take(&mut self.was_busy) || self.is_loading;
        let Some(link) = &mut self.link else { return };
        // Time that this client spent blocked does not count as the authority's silence.
        if (was_busy && was_blocked) || Some(now) <= self.awaits_start_until {
            link.reset_timeout(now);
        }
        match link.check(now) {
            Ok(()) => link.flush(now, &mut |packet| self.packets.push_back(packet)),
            Err(reason) => self.close(reason),
        }
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.packets.pop_front()
    }

    /// The next event, if any.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// The confirmed world, once the match has started: to query, hash, save or record.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.world.as_ref().map(|world| &world.confirmed)
    }

    /// Runs its worlds' parallel systems on this many threads; 0 is one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.services.workers = Some(Workers::Threads(threads));
        self.apply_services();
    }

    /// Runs its worlds' parallel systems on the engine's own job system.
    pub fn set_jobs(&mut self, jobs: Arc<dyn Jobs>) {
        self.services.workers = Some(Workers::Jobs(jobs));
        self.apply_services();
    }

    /// Calls `probe` around every stage of every tick, confirmed or predicted.
    pub fn set_probe(&mut self, probe: Option<Arc<dyn Probe>>) {
        self.services.probe = probe;
        self.apply_services();
    }

    fn apply_services(&mut self) {
        self.world.iter_mut().for_each(|world| world.use_services(&self.services));
    }

    /// What `player` sees now, with the events since that player's last frame. Pass
    /// [`Player::NOBODY`] for an observer. With prediction it shows the predicted world, which this
    /// call advances.
    pub fn take_frame(&mut self, player: Player) -> Option<Frame> {
        let guesses = self.guess_inputs();
        self.world.as_mut()?.take_frame(player, &guesses, self.options.correction_half_life)
    }

    /// How far to blend a frame from its previous poses to its current ones, from 0 to 1.
    pub fn interpolation(&self, now: Duration) -> Fixed {
        if self.is_repeating_tick { Fixed::ONE } else { self.playout.fraction(now, self.period()) }
    }

    pub(crate) fn tick(&self) -> u32 {
        self.simulation().map_or(0, Simulation::tick)
    }

    fn send(&mut self, message: &Up) {
        if let Some(link) = &mut self.link {
            link.send_live(message);
        }
    }

    fn send_lazily(&mut self, message: &Up) {
        if let Some(link) = &mut self.link {
            link.send_live_lazily(message);
        }
    }

    fn report(&mut self, event: ClientEvent) {
        push_bounded(&mut self.events, event);
    }

    pub(crate) fn close(&mut self, reason: Reason) {
        let is_passing = matches!(
            reason,
            Reason::TimedOut | Reason::NotReading | Reason::Left | Reason::Transport(_)
        );
        let is_final = !(self.is_retried && is_passing);
        if let Some(link) = self.link.take() {
            let cause =
                if let Reason::Simulation(_) = reason { reason.clone() } else { Reason::Left };
            link.close(&ToAuthority::Goodbye(cause), &mut |packet| self.packets.push_back(packet));
        } else if !is_final || self.interruption.take().is_none() {
            return;
        }
        if is_final {
            self.report(ClientEvent::Closed(reason));
        } else {
            self.interruption = Some(reason.clone());
            self.report(ClientEvent::Interrupted(reason));
        }
    }
}
