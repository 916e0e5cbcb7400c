//! The side that admits clients, orders their input and closes ticks. It never simulates.

mod admission;
mod dispute;
mod forks;
mod inbox;
mod lobby;
mod log;
mod peer;
mod rebuilding;
mod recording;
mod requests;
mod schedule;
mod seat;
mod seating;
mod ticks;
mod transfer;
mod verdict;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use samestep_core::Player;
use samestep_core::config::Manifest;

use crate::connection::Connection;
use crate::events::{AuthorityEvent, push_bounded};
use crate::limits::MAX_CONNECTIONS;
use crate::link::{Channel, Framed, Packet};
use crate::options::{LinkOptions, Rights};
use crate::reason::Reason;
use crate::wire::{Charter, Down, Lineage, Pace, Terms, ToClient, encode};
use dispute::Dispute;
use log::Log;
use peer::{Peer, Stage};
use rebuilding::Gathering;
pub use recording::Recorded;
use recording::Recording;
use seat::SeatState;
use transfer::Transfers;

#[derive(Default)]
enum Phase {
    /// No client has offered a match yet.
    #[default]
    Vacant,
    Lobby {
        /// The message that each joining client is sent. It holds the set-up.
        welcome: Framed,
        opened_at: Duration,
        is_start_requested: bool,
    },
    /// The clients of a match that has lost its authority are arriving.
    Gathering(Gathering),
    /// Waiting for the clients' first hashes, since this time.
    Starting(Duration),
    Playing,
}

/// What a joining client must have in common with the client that offered the match.
struct Reference {
    manifest: Manifest,
    password: blake3::Hash,
}

/// Runs one match, in a player's process or on a server. It is given the match by the first client
/// to arrive: a new one, or one whose last authority was lost.
///
/// After [`receive`](Self::receive), and at [`next_update`](Self::next_update), call
/// [`update`](Self::update), then drain the packets, then the events.
pub struct Authority {
    secret: [u8; 32],
    options: LinkOptions,
    is_dedicated: bool,
    control_window: Option<usize>,
    connections_made: u64,
    peers: BTreeMap<Connection, Peer>,
    phase: Phase,
    reference: Option<Reference>,
    terms: Terms,
    /// None until the match has begun.
    charter: Option<Charter>,
    lineage: Lineage,
    host: Option<Connection>,
    seats: Vec<SeatState>,
    allows_spectators: bool,
    unresolved_tick: Option<u32>,
    roster_version: u32,
    roster_changed: bool,
    pace: Pace,
    log: Log,
    next_close: Duration,
    blocked_since: Option<Duration>,
    /// The time since which no seat has been held.
    deserted_since: Option<Duration>,
    waiting_for: Vec<Player>,
    dispute: Option<Dispute>,
    transfers: Transfers,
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
            is_dedicated: false,
            control_window: None,
            connections_made: 0,
            peers: BTreeMap::new(),
            phase: Phase::Vacant,
            reference: None,
            terms: Terms::default(),
            charter: None,
            lineage: Lineage::default(),
            host: None,
            seats: Vec::new(),
            allows_spectators: false,
            unresolved_tick: None,
            roster_version: 0,
            roster_changed: false,
            pace: Pace::NORMAL,
            log: Log::default(),
            next_close: Duration::ZERO,
            blocked_since: None,
            deserted_since: None,
            waiting_for: Vec::new(),
            dispute: None,
            transfers: Transfers::default(),
            recording: Recording::default(),
            stagger: None,
            packets: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    /// Declares that the authority runs on a dedicated server. Otherwise it is assumed to run in
    /// the first host's process, and if it is lost, its successor does not wait long for that
    /// player. Call it before any connection.
    pub fn set_dedicated(&mut self) {
        self.is_dedicated = true;
    }

    /// Widens the send windows, for a transport that can buffer this many bytes of each
    /// connection's reliable channel.
    #[cfg(feature = "quic")]
    pub(crate) fn widen_windows(&mut self, bytes: usize) {
        self.control_window = Some(bytes);
    }

    /// Registers a connection that the transport has accepted.
    pub fn connect(&mut self, now: Duration) -> Connection {
        self.connections_made += 1;
        let (connection, mut peer) =
            (Connection(self.connections_made), Peer::new(now, self.options));
        self.control_window.inspect(|bytes| peer.link.widen_window(*bytes));
        self.peers.insert(connection, peer);
        if self.peers.len() > MAX_CONNECTIONS {
            self.close(connection, Reason::Full);
        } else if let Err(reason) = self.options.check() {
            self.close(connection, reason);
        }
        connection
    }

    /// Sets what a connection may do. Call it straight after [`connect`](Self::connect), because
    /// rights are checked when the client joins.
    pub fn set_rights(&mut self, connection: Connection, rights: Rights) {
        self.peers.entry(connection).and_modify(|peer| peer.rights = rights);
    }

    /// The connection, open or closed, that has this [number](Connection::number).
    #[doc(hidden)]
    pub fn connection(&self, number: u64) -> Option<Connection> {
        (1..=self.connections_made).contains(&number).then_some(Connection(number))
    }

    /// Reports that the transport has lost a connection.
    pub fn disconnect(&mut self, connection: Connection) {
        self.close(connection, Reason::Left);
    }

    /// Handles a packet, which may be untrusted. A packet from a closed connection is ignored.
    pub fn receive(&mut self, now: Duration, from: Connection, channel: Channel, bytes: &[u8]) {
        let Some(peer) = self.peers.get_mut(&from) else { return };
        let outcome = peer.link.receive(now, channel, bytes).and_then(|()| self.read(now, from));
        if let Err(reason) = outcome {
            self.close(from, reason);
        }
    }

    /// Admits clients, compares their hashes, closes the ticks that are due, and prepares packets.
    pub fn update(&mut self, now: Duration) {
        let timeout = self.options.timeout;
        self.close_where(|peer| peer.check(now, timeout));
        self.serve_queue(now);
        self.gather(now);
        self.start_if_ready(now);
        self.judge(now);
        self.arrange_transfers(now);
        self.close_due_ticks(now);
        self.trim_log();
        self.announce_roster();
        self.feed(now);
        for (&connection, peer) in &mut self.peers {
            peer.link.flush(now, &mut |packet| self.packets.push_back((connection, packet)));
        }
    }

    /// When to call [`update`](Self::update) if no packet arrives sooner. `None` if there are no
    /// connections.
    pub fn next_update(&self) -> Option<Duration> {
        self.peers.values().map(|peer| peer.link.next_flush()).chain(self.next_tick()).min()
    }

    /// The next packet to send.
    pub fn poll_packet(&mut self) -> Option<(Connection, Packet)> {
        self.packets.pop_front()
    }

    /// The next event, if any.
    pub fn poll_event(&mut self) -> Option<AuthorityEvent> {
        self.events.pop_front()
    }

    /// The last tick that it has closed.
    pub fn tick(&self) -> u32 {
        self.log.closed()
    }

    /// Roughly how much memory it holds, in bytes.
    pub fn memory_bytes(&self) -> usize {
        let manifest = self.reference.as_ref().map_or(0, |all| all.manifest.as_bytes().len());
        let set_up = if let Phase::Lobby { welcome, .. } = &self.phase { welcome.len() } else { 0 };
        let peers = self.peers.values().map(Peer::memory);
        let seats = self.seats.iter().map(SeatState::memory);
        let others = [manifest, set_up, self.log.memory(), self.transfers.memory()];
        peers.chain(seats).chain(others).sum::<usize>() + self.recording.memory()
    }

    fn report(&mut self, event: AuthorityEvent) {
        push_bounded(&mut self.events, event);
    }

    fn peer(&mut self, connection: Connection) -> &mut Peer {
        self.peers.get_mut(&connection).expect("only open connections are worked on")
    }

    fn connections(&self, mut is_wanted: impl FnMut(&Peer) -> bool) -> Vec<Connection> {
        self.peers.iter().filter(|(_, peer)| is_wanted(peer)).map(|(&id, _)| id).collect()
    }

    fn broadcast(&mut self, message: &Down) {
        let admitted = self.peers.values_mut().filter(|peer| peer.is_admitted());
        admitted.for_each(|peer| peer.link.send_live(message));
    }

    fn is_in_lobby(&self) -> bool {
        matches!(self.phase, Phase::Lobby { .. })
    }

    /// Derives bytes from the secret. No client can predict them, and they differ for each
    /// `purpose`.
    fn derive<const N: usize>(&self, purpose: impl serde::Serialize) -> [u8; N] {
        let digest = blake3::keyed_hash(&self.secret, &encode(&purpose));
        std::array::from_fn(|at| digest.as_bytes()[at])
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
        let (was_admitted, left_at) = (peer.is_admitted(), peer.oldest_needed());
        if peer.is_referee {
            self.log.referee_left_at = left_at;
        } else if let Some(left_at) = left_at.filter(|_| peer.is_spectator) {
            self.log.keep_for_spectator(left_at);
        }
        let goodbye = ToClient::Goodbye(reason.clone());
        peer.link.close(&goodbye, &mut |packet| self.packets.push_back((connection, packet)));
        self.report(AuthorityEvent::Closed(connection, reason));
        let is_in_lobby = self.is_in_lobby();
        for seat in self.seats.iter_mut().filter(|seat| seat.holder == Some(connection)) {
            if is_in_lobby { seat.free() } else { seat.vacate(left_at) }
        }
        self.roster_changed |= was_admitted;
        if self.host == Some(connection) {
            self.host = self.seats.iter().find_map(|seat| seat.holder);
        }
        if is_in_lobby && !self.peers.values().any(Peer::is_admitted) {
            self.forget_match();
        }
    }

    /// Call it only while no client is admitted.
    fn forget_match(&mut self) {
        (self.phase, self.log, self.transfers) = Default::default();
        (self.reference, self.charter, self.host, self.dispute) = (None, None, None, None);
        (self.seats, self.waiting_for, self.blocked_since) = Default::default();
    }
}
