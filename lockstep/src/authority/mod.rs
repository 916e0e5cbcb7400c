//! The side that admits clients, orders their input and closes ticks. It never simulates.

mod door;
mod inbox;
mod recording;
mod schedule;
mod seat;
mod ticks;
mod transfer;
mod verdict;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use samestep_core::Player;
use samestep_core::config::Manifest;

use crate::events::push_bounded;
use crate::limits::{MAX_CONNECTIONS, MAX_REQUESTS_PER_SECOND, TRANSFER_TIMEOUT};
use crate::link::{Allowance, Link};
use crate::wire::{Down, Hash, Hello, Pace, Terms, ToClient};
use crate::{AuthorityEvent, Channel, LinkOptions, Packet, Reason};
pub use recording::Recorded;
use recording::Recording;
use seat::SeatState;
use ticks::Log;
use transfer::Transfer;

/// Names one connection to an authority. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Connection(u64);

impl Connection {
    /// Its place among the connections that its authority has had, counted from 1.
    pub fn number(self) -> u64 {
        self.0
    }
}

enum Stage {
    Greeting,
    /// Has said hello, and waits while the host uploads the match.
    Queued(Hello),
    /// Is the host, and uploads the match.
    Offering(Hello),
    Lobby,
    /// Has no state, or a wrong one.
    Stateless,
    /// Has been sent a state.
    Loading,
    Playing,
}

struct Peer {
    link: Link,
    stage: Stage,
    /// When it must have left this stage.
    deadline: Option<Duration>,
    requests: Allowance,
    /// Whether verdicts, and ticks that wait for everyone, wait for it.
    is_caught_up: bool,
    /// Whether systems see its seats as present. Unlike the above, it lasts through healing.
    is_present: bool,
    /// A bit for each seat that it has ever held, since input for a lost one may be on its way.
    ever_held: u32,
    /// Its input is complete up to this tick.
    ready: u32,
    /// The last tick that it was sent.
    fed: Option<u32>,
    /// The tick of the first of `hashes`; every earlier one was right.
    unchecked: u32,
    hashes: VecDeque<Hash>,
    /// `unchecked`, as it was last told.
    told_unchecked: u32,
    /// The ticks of the states that it has been asked for.
    owed_states: Vec<u32>,
    failed_donors: Vec<Connection>,
    desyncs: u32,
}

impl Peer {
    fn is_admitted(&self) -> bool {
        !matches!(self.stage, Stage::Greeting | Stage::Queued(_) | Stage::Offering(_))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Lobby,
    /// The first hashes are awaited.
    Starting,
    Playing,
}

/// What the host brought.
struct Reference {
    manifest: Manifest,
    password: blake3::Hash,
    origin: Vec<u8>,
}

/// Runs one match, in a player's process or on a server.
///
/// After [`receive`](Self::receive), and at [`next_update`](Self::next_update), call
/// [`update`](Self::update), then drain the packets, then the events.
pub struct Authority {
    secret: [u8; 32],
    options: LinkOptions,
    connections_made: u64,
    peers: BTreeMap<Connection, Peer>,
    reference: Option<Reference>,
    terms: Terms,
    host: Option<Connection>,
    seats: Vec<SeatState>,
    seats_changed: bool,
    phase: Phase,
    pace: Pace,
    log: Log,
    next_close: Duration,
    blocked_since: Option<Duration>,
    waiting_for: Vec<Player>,
    transfer: Option<Transfer>,
    recording: Recording,
    stagger: Option<u16>,
    packets: VecDeque<(Connection, Packet)>,
    events: VecDeque<AuthorityEvent>,
}

impl Authority {
    /// Seat tokens are derived from `secret`, so fill it from the operating system's generator.
    pub fn new(secret: [u8; 32], options: LinkOptions) -> Self {
        Self {
            secret,
            options,
            connections_made: 0,
            peers: BTreeMap::new(),
            reference: None,
            terms: Terms::default(),
            host: None,
            seats: Vec::new(),
            seats_changed: false,
            phase: Phase::Lobby,
            pace: Pace::NORMAL,
            log: Log::default(),
            next_close: Duration::ZERO,
            blocked_since: None,
            waiting_for: Vec::new(),
            transfer: None,
            recording: Recording::default(),
            stagger: None,
            packets: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    /// Tells it of a connection that the transport has accepted.
    pub fn connect(&mut self, now: Duration) -> Connection {
        self.connections_made += 1;
        let connection = Connection(self.connections_made);
        let peer = Peer {
            link: Link::new(now, self.options),
            stage: Stage::Greeting,
            deadline: now.checked_add(self.options.timeout),
            requests: Allowance::new(MAX_REQUESTS_PER_SECOND),
            is_caught_up: false,
            is_present: false,
            ever_held: 0,
            ready: 0,
            fed: None,
            unchecked: 0,
            hashes: VecDeque::new(),
            told_unchecked: 0,
            owed_states: Vec::new(),
            failed_donors: Vec::new(),
            desyncs: 0,
        };
        self.peers.insert(connection, peer);
        if self.peers.len() > MAX_CONNECTIONS {
            self.close(connection, Reason::Full);
        } else if let Err(reason) = self.options.check() {
            self.close(connection, reason);
        }
        connection
    }

    /// The connection, open or closed, that has this [number](Connection::number).
    #[doc(hidden)]
    pub fn connection(&self, number: u64) -> Option<Connection> {
        (1..=self.connections_made).contains(&number).then_some(Connection(number))
    }

    /// Tells it that the transport has lost a connection.
    pub fn disconnect(&mut self, connection: Connection) {
        self.close(connection, Reason::Left);
    }

    /// Takes a packet, which need not be trusted. One from a closed connection is ignored.
    pub fn receive(&mut self, now: Duration, from: Connection, channel: Channel, bytes: &[u8]) {
        let Some(peer) = self.peers.get_mut(&from) else { return };
        let outcome = peer.link.receive(now, channel, bytes).and_then(|()| self.read(now, from));
        if let Err(reason) = outcome {
            self.close(from, reason);
        }
    }

    /// Admits, judges, closes the ticks that are due, and prepares packets.
    pub fn update(&mut self, now: Duration) {
        self.close_where(|peer| {
            let is_late = peer.deadline.is_some_and(|deadline| now > deadline);
            if is_late { Err(Reason::Handshake) } else { peer.link.check(now) }
        });
        self.open_door(now);
        self.judge(now);
        self.arrange_transfer(now);
        self.close_due_ticks(now);
        self.trim_log();
        self.announce_seats();
        for (&connection, peer) in &mut self.peers {
            self.log.feed(peer);
            peer.link.flush(now, &mut |packet| self.packets.push_back((connection, packet)));
        }
    }

    /// When to [`update`](Self::update) if no packet comes sooner; never, without connections.
    pub fn next_update(&self) -> Option<Duration> {
        let heartbeats = self.peers.values().map(|peer| peer.link.next_heartbeat());
        heartbeats.chain(self.next_tick()).min()
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<(Connection, Packet)> {
        self.packets.pop_front()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<AuthorityEvent> {
        self.events.pop_front()
    }

    /// The last tick that it has closed.
    pub fn tick(&self) -> u32 {
        self.log.closed()
    }

    fn report(&mut self, event: AuthorityEvent) {
        push_bounded(&mut self.events, event);
    }

    fn peer(&mut self, connection: Connection) -> &mut Peer {
        self.peers.get_mut(&connection).expect("only open connections are worked on")
    }

    fn broadcast(&mut self, message: &Down) {
        let admitted = self.peers.values_mut().filter(|peer| peer.is_admitted());
        admitted.for_each(|peer| peer.link.send_live(message));
    }

    fn held_by(&self, connection: Connection) -> impl Iterator<Item = Player> {
        let held = self.seats.iter().filter(move |seat| seat.holder == Some(connection));
        held.map(|seat| seat.player)
    }

    fn seat(&mut self, player: u8) -> Option<&mut SeatState> {
        self.seats.get_mut(usize::from(player).checked_sub(1)?)
    }

    /// The connections that have a seat and are caught up, once for each seat, lowest seat first.
    fn playing_seats(&self) -> impl Iterator<Item = (Player, Connection, &Peer)> {
        let held = self.seats.iter().filter_map(|seat| Some((seat.player, seat.holder?)));
        let held = held.map(|(player, holder)| (player, holder, &self.peers[&holder]));
        held.filter(|(_, _, peer)| peer.is_caught_up)
    }

    fn enter(&mut self, now: Duration, connection: Connection, stage: Stage) {
        let peer = self.peer(connection);
        let is_timed = matches!(stage, Stage::Offering(_) | Stage::Loading);
        (peer.stage, peer.deadline) = (stage, is_timed.then(|| now + TRANSFER_TIMEOUT));
    }

    fn close_where(&mut self, mut check: impl FnMut(&mut Peer) -> Result<(), Reason>) {
        let failing =
            self.peers.iter_mut().filter_map(|(&id, peer)| Some((id, check(peer).err()?)));
        for (connection, reason) in failing.collect::<Vec<_>>() {
            self.close(connection, reason);
        }
    }

    pub(crate) fn close(&mut self, connection: Connection, reason: Reason) {
        let Some(peer) = self.peers.remove(&connection) else { return };
        let goodbye = ToClient::Goodbye(reason.clone());
        peer.link.close(&goodbye, &mut |packet| self.packets.push_back((connection, packet)));
        self.report(AuthorityEvent::Closed(connection, reason));
        for seat in self.seats.iter_mut().filter(|seat| seat.holder == Some(connection)) {
            seat.vacate(self.phase == Phase::Lobby);
            self.seats_changed = true;
        }
        if self.host == Some(connection) {
            self.host = self.seats.iter().find_map(|seat| seat.holder);
            self.seats_changed = true;
        }
        if self.phase == Phase::Lobby && !self.peers.values().any(Peer::is_admitted) {
            self.reference = None;
        }
    }
}
