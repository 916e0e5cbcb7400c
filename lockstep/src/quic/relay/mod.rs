//! Many matches behind one socket, on one thread.

mod admission;
mod guests;
mod matches;
mod memory;
mod panic_guard;
mod stats;
mod timers;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{ConnectionHandle, DatagramEvent, Endpoint};

use super::bad_network::BadNetwork;
use super::socket::Socket;
use super::{Identity, QuicError, config};
use crate::authority::Recorded;
use crate::events::AuthorityEvent;
use crate::options::LinkOptions;
use crate::pipe::Conditions;
use crate::reason::Reason;
use admission::TicketPolicy;
use guests::Guest;
use matches::Match;
use memory::LEAST_CAP_BYTES;
pub use stats::{Lateness, RelayStats};
use timers::Timers;

/// Reading stops after so many datagrams to look at the clock, so that no flood delays a tick.
const READS_PER_TURN: usize = 32;

/// What a relay allows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RelayOptions {
    /// Matches at once, lobbies included; 1,000 by default.
    pub max_matches: usize,
    /// Connections at once; 10,000 by default.
    pub max_connections: usize,
    /// Connections in matches from one IPv4 address or IPv6 /64; 1,024 by default.
    pub max_connections_per_address: usize,
    /// Connections that have not yet named their match; 256 by default.
    pub max_handshakes: usize,
    /// The cap on its memory; 1 GiB by default, and at least 32 MiB. From three quarters of it no
    /// match is opened, and from seven eighths no large one is entered. Above it, the match that
    /// most exceeds its allowance is ended.
    pub max_memory_bytes: usize,
    /// Whether it emits [`RelayEvent::Recorded`].
    pub records: bool,
    /// The timeout holds for handshakes too.
    pub link: LinkOptions,
    /// A simulated bad network between the relay and every client, to test a game on one machine.
    /// [`Conditions::frame`] is ignored.
    pub conditions: Option<Conditions>,
}

impl Default for RelayOptions {
    fn default() -> Self {
        Self {
            max_matches: 1000,
            max_connections: 10_000,
            max_connections_per_address: 1024,
            max_handshakes: 256,
            max_memory_bytes: 1 << 30,
            records: false,
            link: LinkOptions::default(),
            conditions: None,
        }
    }
}

/// What happened at a relay. A match's name is untrusted text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RelayEvent {
    /// A connection named a match that did not exist.
    Opened(Arc<str>),
    /// An event from a match's authority, with the address of the peer that it is about, if any.
    Match(Arc<str>, Option<SocketAddr>, AuthorityEvent),
    /// The next piece of a match's replay.
    Recorded(Arc<str>, Recorded),
    /// A match's last connection has gone, after this tick. Its name is free again.
    Ended(Arc<str>, u32),
    /// A connection ended before it reached a match.
    Refused(SocketAddr, Reason),
}

/// Serves matches over QUIC, each with an [`Authority`](crate::Authority) of its own.
///
/// Call [`turn`](Self::turn) in a loop, and drain the events after each.
pub struct Relay {
    options: RelayOptions,
    socket: Socket,
    endpoint: Endpoint,
    /// The authorities' time counts from here.
    epoch: Instant,
    guests: BTreeMap<ConnectionHandle, Box<Guest>>,
    matches: BTreeMap<Arc<str>, Match>,
    /// The guests that have not named a match, oldest first.
    handshakes: BTreeSet<(Instant, ConnectionHandle)>,
    /// The guests that were turned away and are still being told so, oldest first.
    refused: BTreeSet<(Instant, ConnectionHandle)>,
    per_address: BTreeMap<IpAddr, usize>,
    tickets: Option<TicketPolicy>,
    /// What all matches and guests are charged beyond their allowances.
    excess_bytes: usize,
    guest_timers: Timers<ConnectionHandle>,
    match_timers: Timers<Arc<str>>,
    /// Those with work to do in this turn.
    busy_guests: BTreeSet<ConnectionHandle>,
    busy_matches: BTreeSet<Arc<str>>,
    is_draining: bool,
    stats: RelayStats,
    events: VecDeque<RelayEvent>,
}

impl Relay {
    /// Listens on `address`. With port 0 the system chooses one. `[::]` serves IPv6 and IPv4.
    pub fn bind(
        address: SocketAddr,
        identity: &Identity,
        options: RelayOptions,
    ) -> Result<Self, QuicError> {
        options.link.check().map_err(|reason| QuicError::Invalid(reason.to_string()))?;
        if let Some(mistake) = options.conditions.and_then(|conditions| conditions.mistake()) {
            return Err(QuicError::Invalid(format!("the conditions: {mistake}")));
        }
        if options.max_memory_bytes < LEAST_CAP_BYTES {
            let least = LEAST_CAP_BYTES >> 20;
            return Err(QuicError::Invalid(format!("a relay needs {least} MiB of memory")));
        }
        let failed = |error| QuicError::Network(format!("cannot listen on {address}"), error);
        let mut socket = Socket::bind(address).map_err(failed)?;
        socket.bad_network = options.conditions.map(BadNetwork::new);
        Ok(Self {
            options,
            socket,
            endpoint: config::server(identity),
            epoch: Instant::now(),
            guests: BTreeMap::new(),
            matches: BTreeMap::new(),
            handshakes: BTreeSet::new(),
            refused: BTreeSet::new(),
            per_address: BTreeMap::new(),
            tickets: None,
            excess_bytes: 0,
            guest_timers: Timers::default(),
            match_timers: Timers::default(),
            busy_guests: BTreeSet::new(),
            busy_matches: BTreeSet::new(),
            is_draining: false,
            stats: RelayStats::default(),
            events: VecDeque::new(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.socket.address
    }

    /// Waits at most `longest` for something to do, and does it.
    pub fn turn(&mut self, longest: Duration) -> io::Result<()> {
        if self.busy_matches.is_empty() && self.busy_guests.is_empty() {
            let due = self.guest_timers.next().into_iter().chain(self.match_timers.next()).min();
            let until_due = due.map(|due| due.saturating_duration_since(Instant::now()));
            self.socket.wait(longest.min(until_due.unwrap_or(longest)))?;
        }
        self.read_socket();
        let now = Instant::now();
        self.busy_guests.extend(self.guest_timers.take_due(now));
        for handle in self.busy_guests.clone() {
            self.read_guest(now, handle);
        }
        self.busy_matches.extend(self.match_timers.take_due(now));
        let names = std::mem::take(&mut self.busy_matches);
        let closed: Vec<_> = names.iter().filter_map(|name| self.update_match(now, name)).collect();
        for handle in std::mem::take(&mut self.busy_guests) {
            self.flush_guest(handle);
        }
        self.shed_memory(now);
        for (due, ticks) in closed {
            self.stats.lateness.add(due.elapsed(), ticks);
        }
        Ok(())
    }

    fn read_socket(&mut self) {
        let mut events = Vec::new();
        for _ in 0..READS_PER_TURN {
            // A handshake costs as much as a hundred packets.
            let is_costly = matches!(events.last(), Some(DatagramEvent::NewConnection(_)));
            if is_costly || !self.socket.receive(&mut self.endpoint, &mut events) {
                break;
            }
        }
        self.socket.release(&mut self.endpoint, &mut events);
        for event in events {
            match event {
                DatagramEvent::NewConnection(incoming) => self.answer(Instant::now(), incoming),
                DatagramEvent::ConnectionEvent(handle, event) => {
                    if let Some(guest) = self.guests.get_mut(&handle) {
                        guest.session.quic.handle_event(event);
                        self.busy_guests.insert(handle);
                    }
                }
                DatagramEvent::Response(_) => unreachable!("the socket sends these itself"),
            }
        }
    }

    /// The next event, if any.
    pub fn poll_event(&mut self) -> Option<RelayEvent> {
        self.events.pop_front()
    }

    /// Opens no more matches. Those under way play on, and can still be joined and rejoined.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    /// Drains, and ends every match on the next turn.
    pub fn end_matches(&mut self) {
        self.drain();
        let reason = Reason::Transport("the relay is shutting down".to_owned());
        for (name, hosted) in &mut self.matches {
            hosted.close_all(&reason);
            self.busy_matches.insert(name.clone());
        }
    }

    /// Its current load, and its totals so far.
    pub fn stats(&self) -> RelayStats {
        RelayStats {
            matches: self.matches.len(),
            connections: self.guests.len(),
            handshakes: self.handshakes.len(),
            memory_bytes: self.memory_bytes(),
            failed_sends: self.socket.failed_sends,
            received_bytes: self.socket.received_bytes,
            sent_bytes: self.socket.sent_bytes,
            ..self.stats
        }
    }
}
