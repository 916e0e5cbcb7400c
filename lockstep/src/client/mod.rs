//! The side that simulates.

mod automation;
mod delay;
mod history;
mod inbox;
mod input;
mod lobby;
mod playout;
mod prediction;
mod requests;
mod world;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use samestep_core::math::Fixed;
use samestep_core::{Bot, Definition, Frame, Jobs, Player, Probe, Seat, Simulation, TickInput};

use crate::events::push_bounded;
use crate::limits::{MAX_INPUT_DELAY_TICKS, MAX_REQUESTS_PER_SECOND};
use crate::link::{Allowance, Link};
use crate::wire::{Hash, Pace, Terms, ToAuthority, Up};
use crate::{Channel, ClientEvent, ClientOptions, Origin, Pacing, Packet, Reason};
use delay::InputDelay;
use input::OwnSeat;
use playout::Playout;
pub use requests::RequestError;
use world::{Equipment, Workers, World};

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
    /// The last tick whose hash is known to be the agreed one.
    pub agreed_tick: Option<u32>,
    /// How many ticks were due before they had arrived.
    pub stalls: u32,
    /// How often the predicted world has gone back, because some tick's input was not as guessed.
    pub rollbacks: u32,
    /// Whether it may start the match, set the speed, drop players and take over seats.
    pub is_host: bool,
    /// Whether the connection is open.
    pub is_connected: bool,
}

/// A closed tick that has not run yet.
struct Arrival {
    at: Duration,
    input: TickInput,
}

/// One machine's part in a match: any number of seats, or none for a spectator.
///
/// Each frame, [`receive`](Self::receive) what has arrived, [`step`](Self::step) until it returns
/// false, give input, [`update`](Self::update), and drain the packets and the events.
pub struct Client {
    definition: Definition,
    options: ClientOptions,
    equipment: Equipment,
    /// For how many ticks after their verdicts states are kept.
    pub(crate) hindsight_ticks: u32,
    now: Duration,
    link: Option<Link>,
    requests: Allowance,
    /// Known once it has been admitted on this connection.
    terms: Option<Terms>,
    /// Known between admission to a lobby and the start.
    origin: Option<Origin>,
    seats: Vec<(Seat, bool)>,
    is_host: bool,
    own: BTreeMap<Player, OwnSeat>,
    bots: BTreeMap<Player, Box<dyn Bot>>,
    world: Option<World>,
    /// Whether `world` is the one that `arrivals` continue.
    is_in_step: bool,
    arrivals: VecDeque<Arrival>,
    /// The two halves of a restart, which come on different channels.
    awaited_state: Option<(u32, Hash)>,
    received_state: Option<(u32, Vec<u8>)>,
    agreed_tick: Option<u32>,
    pace: Pace,
    coming_paces: VecDeque<Pace>,
    playout: Playout,
    delay: InputDelay,
    /// Whether frames show the tick that they showed before the last step, as the delay has fallen.
    is_marking_time: bool,
    /// The authority knows that no more input will come for this tick.
    announced_ready: u32,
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
            equipment: Equipment::default(),
            hindsight_ticks: 0,
            now,
            link: None,
            // Half, so that requests which a network bunches up stay within the limit.
            requests: Allowance::new(MAX_REQUESTS_PER_SECOND / 2),
            terms: None,
            origin: None,
            seats: Vec::new(),
            is_host: false,
            own: BTreeMap::new(),
            bots: BTreeMap::new(),
            world: None,
            is_in_step: false,
            arrivals: VecDeque::new(),
            awaited_state: None,
            received_state: None,
            agreed_tick: None,
            pace: Pace::NORMAL,
            coming_paces: VecDeque::new(),
            playout: Playout::default(),
            delay: InputDelay::default(),
            is_marking_time: false,
            announced_ready: 0,
            fixed_input_tick: None,
            packets: VecDeque::new(),
            events: VecDeque::new(),
        };
        client.reconnect(now);
        client
    }

    /// Joins again over a new connection, reclaiming its seats. Commands that never reached the
    /// authority are sent again, unless someone has taken the seat over meanwhile.
    pub fn reconnect(&mut self, now: Duration) {
        self.now = now;
        self.packets.clear();
        self.arrivals.clear();
        self.coming_paces.clear();
        (self.terms, self.origin, self.awaited_state, self.received_state) =
            (None, None, None, None);
        (self.is_in_step, self.is_host, self.announced_ready) = (false, false, 0);
        self.own.retain(|_, seat| seat.token.is_some());
        self.own.values_mut().for_each(|seat| seat.is_granted = false);
        let mut link = Link::new(now, self.options.link);
        link.send_control(&ToAuthority::Hello(self.hello()));
        self.link = Some(link);
        if let Err(reason) = self.options.check() {
            self.close(reason);
        }
    }

    /// Says goodbye. Call it too when the transport has lost the connection.
    pub fn disconnect(&mut self) {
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
        if !self.is_in_step || !self.is_tick_due() {
            return false;
        }
        let shown_ahead = self.ticks_to_predict();
        let (Some(world), Some(arrival)) = (&mut self.world, self.arrivals.pop_front()) else {
            return false;
        };
        match world.step(arrival.input, self.options.kept_states) {
            Ok(hash) => self.send_lazily(&Up::Hash(hash.to_le_bytes())),
            Err(error) => {
                self.is_in_step = false;
                self.close(Reason::Simulation(error.to_string()));
                return false;
            }
        }
        self.delay.follow(
            self.needed_delay(),
            self.options.prediction_ticks,
            self.definition.tick_rate(),
        );
        self.is_marking_time = self.ticks_to_predict() < shown_ahead;
        self.hold_deferred();
        self.run_bots();
        true
    }

    fn is_tick_due(&mut self) -> bool {
        if self.pacing() == Pacing::Unpaced {
            return true;
        }
        if self.arrivals.is_empty() && (self.pace.is_paused || self.link.is_none()) {
            self.playout.suspend();
        }
        let oldest = self.arrivals.front().map(|arrival| arrival.at);
        self.playout.take_turn(self.now, oldest, self.arrivals.len(), self.period(), self.jitter())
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

    /// Notices a silent authority, and prepares packets.
    pub fn update(&mut self, now: Duration) {
        self.now = now;
        if self.pacing() != Pacing::Scheduled && !self.own.is_empty() {
            self.announce_ready();
        }
        let Some(link) = &mut self.link else { return };
        match link.check(now) {
            Ok(()) => link.flush(now, &mut |packet| self.packets.push_back(packet)),
            Err(reason) => self.close(reason),
        }
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.packets.pop_front()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// The confirmed world, once the match has started: to query, hash, save or record.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.world.as_ref().map(|world| &world.confirmed)
    }

    /// Runs its worlds' parallel systems on so many threads; 0 is one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.equipment.workers = Some(Workers::Threads(threads));
        self.equip_world();
    }

    /// Runs its worlds' parallel systems on the engine's own job system.
    pub fn set_jobs(&mut self, jobs: Arc<dyn Jobs>) {
        self.equipment.workers = Some(Workers::Jobs(jobs));
        self.equip_world();
    }

    /// Has `probe` told of every stage of every tick, confirmed or predicted.
    pub fn set_probe(&mut self, probe: Option<Arc<dyn Probe>>) {
        self.equipment.probe = probe;
        self.equip_world();
    }

    fn equip_world(&mut self) {
        self.world.iter_mut().for_each(|world| world.equip(&self.equipment));
    }

    /// What `player`, or with [`Player::NOBODY`] an observer, sees now, with the events since the
    /// last such frame. With prediction it shows the predicted world, which this call advances.
    pub fn take_frame(&mut self, player: Player) -> Option<Frame> {
        let guesses = self.guess_inputs();
        self.world.as_mut()?.take_frame(player, &guesses)
    }

    /// How far to blend a frame from its previous poses to its current ones, from 0 to 1.
    pub fn interpolation(&self, now: Duration) -> Fixed {
        if self.is_marking_time { Fixed::ONE } else { self.playout.fraction(now, self.period()) }
    }

    /// Figures to show or log.
    pub fn status(&self) -> ClientStatus {
        ClientStatus {
            round_trip: self.round_trip(),
            input_delay_ticks: self.input_tick().saturating_sub(self.tick()),
            ticks_behind: self.arrivals.len() as u32,
            agreed_tick: self.agreed_tick,
            stalls: self.playout.stalls,
            rollbacks: self.world.as_ref().map_or(0, World::rollbacks),
            is_host: self.is_host,
            is_connected: self.link.is_some(),
        }
    }

    /// The earliest tick that input given now can run on. Where ticks wait for everyone, it runs
    /// on exactly this one, unless it is more than a tick takes.
    pub fn input_tick(&self) -> u32 {
        let delay = self.delay.ticks.unwrap_or_else(|| self.needed_delay());
        let fixed = self.fixed_input_tick.map(|tick| tick.saturating_sub(self.tick()));
        let delay = fixed.map_or(delay, |ahead| ahead.clamp(1, MAX_INPUT_DELAY_TICKS) - 1);
        self.announced_ready.max(self.tick().saturating_add(delay)).saturating_add(1)
    }

    /// The ticks that input would take, just now, to reach the authority in time.
    fn needed_delay(&self) -> u32 {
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

    pub(crate) fn tick(&self) -> u32 {
        self.simulation().map_or(0, Simulation::tick)
    }

    /// When the match's ticks close, as its host chose. It is known once the client is admitted.
    pub fn pacing(&self) -> Pacing {
        self.terms.as_ref().map_or(Pacing::Scheduled, |terms| terms.pacing)
    }

    fn period(&self) -> Duration {
        self.pace.period(self.definition.tick_rate())
    }

    fn round_trip(&self) -> Duration {
        self.link.as_ref().map_or(Duration::ZERO, Link::round_trip)
    }

    fn jitter(&self) -> Duration {
        self.link.as_ref().map_or(Duration::ZERO, Link::jitter)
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
        let Some(link) = self.link.take() else { return };
        let cause = if let Reason::Simulation(_) = reason { reason.clone() } else { Reason::Left };
        link.close(&ToAuthority::Goodbye(cause), &mut |packet| self.packets.push_back(packet));
        self.report(ClientEvent::Closed(reason));
    }
}
