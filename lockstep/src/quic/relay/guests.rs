//! A connection to a relay, from its first packet to its last.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{ConnectionHandle, EndpointEvent, Incoming};

use super::memory::Excess;
use super::{Relay, RelayEvent};
use crate::connection::Connection;
use crate::link::Channel;
use crate::quic::config::MAX_BACKLOG_BYTES;
use crate::quic::session::Session;
use crate::quic::socket::canonical;
use crate::reason::Reason;

/// How long a client has to read its goodbye.
const LINGER: Duration = Duration::from_secs(3);
/// When handshakes are at their limit, one that is older than this makes way for a newcomer.
const SLOW_HANDSHAKE: Duration = Duration::from_secs(1);

pub(super) enum Stage {
    /// Has not named its match. It arrived at this time.
    Handshake(Instant),
    InMatch(Arc<str>, Connection),
    /// Has been sent a goodbye, and is closed at this time.
    Leaving(Instant),
    /// Was closed before it reached a match. It arrived at this time.
    Refused(Instant),
    Closed,
}

pub(super) struct Guest {
    pub(super) session: Session,
    /// Where it came from. It may have moved since.
    pub(super) address: SocketAddr,
    pub(super) stage: Stage,
    pub(super) excess: Excess,
    pub(super) has_asked: bool,
    timer: Option<Instant>,
}

impl Guest {
    fn deadline(&self, timeout: Duration) -> Option<Instant> {
        match self.stage {
            Stage::Handshake(since) => since.checked_add(timeout),
            Stage::Leaving(deadline) => Some(deadline),
            Stage::InMatch(..) | Stage::Refused(_) | Stage::Closed => None,
        }
    }

    pub(super) fn leave(&mut self, now: Instant) {
        if let Stage::InMatch(..) = self.stage {
            self.stage = Stage::Leaving(now + LINGER);
        }
    }
}

impl Relay {
    pub(super) fn answer(&mut self, now: Instant, incoming: Incoming) {
        let address = canonical(incoming.remote_address());
        let limit = self.max_unmatched_connections();
        // Under load, memory goes only to an address that has proved that it can receive packets.
        let is_pressed =
            self.handshakes.len() >= limit / 2 || self.guests.len() >= self.options.max_connections;
        if is_pressed && !incoming.remote_address_validated() {
            return match self.endpoint.retry(incoming, &mut self.socket.outgoing) {
                Ok(retry) => _ = self.socket.send(&retry),
                Err(error) => self.endpoint.ignore(error.into_incoming()),
            };
        }
        let room = self.options.max_connections;
        if let Err(reason) = Reason::within(self.guests.len() + 1, room, "connections") {
            let refusal = self.endpoint.refuse(incoming, &mut self.socket.outgoing);
            _ = self.socket.send(&refusal);
            return self.events.push_back(RelayEvent::Refused(address, reason));
        }
        if let Err(reason) = Reason::within(self.handshakes.len() + 1, limit, "handshakes") {
            match self.handshakes.first() {
                Some(&(since, slow)) if now >= since + SLOW_HANDSHAKE => {
                    self.expel(now, slow, reason)
                }
                // QUIC sends its first packet again by itself.
                _ => return self.endpoint.ignore(incoming),
            }
        }
        if self.handshakes.len() + self.refused.len() >= limit
            && let Some(&(_, oldest)) = self.refused.first()
        {
            self.evict(now, oldest, Reason::Left);
        }
        self.accept(now, incoming);
    }

    fn accept(&mut self, now: Instant, incoming: Incoming) {
        let address = canonical(incoming.remote_address());
        match self.endpoint.accept(incoming, now, &mut self.socket.outgoing, None) {
            Ok((handle, quic)) => {
                let (session, stage) = (Session::new(handle, quic), Stage::Handshake(now));
                let guest = Guest {
                    session,
                    address,
                    stage,
                    excess: Excess::default(),
                    has_asked: false,
                    timer: None,
                };
                self.guests.insert(handle, Box::new(guest));
                self.handshakes.insert((now, handle));
                self.busy_guests.insert(handle);
            }
            Err(error) => {
                error.response.inspect(|refusal| _ = self.socket.send(refusal));
                let reason = Reason::Transport(error.cause.to_string());
                self.events.push_back(RelayEvent::Refused(address, reason));
            }
        }
    }

    pub(super) fn read_guest(&mut self, now: Instant, handle: ConnectionHandle) {
        if let Err(reason) = self.pass_packets_on(now, handle) {
            self.expel(now, handle, reason);
        }
    }

    fn pass_packets_on(&mut self, now: Instant, handle: ConnectionHandle) -> Result<(), Reason> {
        while let Some(guest) = self.guests.get_mut(&handle) {
            if matches!(guest.stage, Stage::Refused(_) | Stage::Closed) {
                break;
            }
            let Some((channel, bytes)) = guest.session.next_packet()? else {
                let is_late = guest.deadline(self.options.link.timeout).is_some_and(|at| now >= at);
                return if is_late { Err(Reason::Handshake) } else { Ok(()) };
            };
            match &guest.stage {
                Stage::Handshake(_) if channel == Channel::Reliable => {
                    self.admit(now, handle, &bytes)?
                }
                Stage::InMatch(name, connection) => {
                    let hosted = self.matches.get_mut(name).expect("a match outlives its guests");
                    let time = now - self.epoch;
                    hosted
                        .authority
                        .call(|authority| authority.receive(time, *connection, channel, &bytes));
                    self.busy_matches.insert(name.clone());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Closes the QUIC connection, and sees to it that the reason is reported once.
    fn expel(&mut self, now: Instant, handle: ConnectionHandle, reason: Reason) {
        let Some(guest) = self.guests.get_mut(&handle) else { return };
        let cause = match (&guest.stage, &reason) {
            (Stage::Leaving(_), _) => String::new(),
            // The client shows this text unchanged, so it must not say "here".
            (_, Reason::Version { ours, theirs }) => {
                format!("protocol version: the relay {ours}, this client {theirs}")
            }
            _ => reason.to_string(),
        };
        guest.session.close(now, &cause);
        self.busy_guests.insert(handle);
        match std::mem::replace(&mut guest.stage, Stage::Closed) {
            Stage::Handshake(since) => {
                self.handshakes.remove(&(since, handle));
                self.refused.insert((since, handle));
                guest.stage = Stage::Refused(since);
                self.events.push_back(RelayEvent::Refused(guest.address, reason));
            }
            Stage::InMatch(name, connection) => {
                let hosted = self.matches.get_mut(&name).expect("a match outlives its guests");
                hosted.lose(connection, reason);
                self.busy_matches.insert(name);
            }
            refused @ Stage::Refused(_) => guest.stage = refused,
            Stage::Leaving(_) | Stage::Closed => {}
        }
    }

    /// Closes a guest's connection and frees its memory at once. The close packet is sent once, and
    /// may be lost.
    pub(super) fn evict(&mut self, now: Instant, handle: ConnectionHandle, reason: Reason) {
        self.expel(now, handle, reason);
        let Some(mut guest) = self.guests.remove(&handle) else { return };
        guest.session.flush(now, &mut self.endpoint, &mut self.socket);
        if !guest.session.quic.is_drained() {
            self.endpoint.handle_event(handle, EndpointEvent::drained());
        }
        if let Stage::Refused(since) = guest.stage {
            self.refused.remove(&(since, handle));
        }
        self.guest_timers.set(&handle, &mut guest.timer, None);
        guest.excess.set(Excess::default(), &mut self.excess_bytes);
    }

    pub(super) fn flush_guest(&mut self, handle: ConnectionHandle) {
        let Some(guest) = self.guests.get_mut(&handle) else { return };
        let now = Instant::now();
        guest.session.flush(now, &mut self.endpoint, &mut self.socket);
        let deadline = guest.deadline(self.options.link.timeout);
        let due = guest.session.quic.poll_timeout().into_iter().chain(deadline).min();
        self.guest_timers.set(&handle, &mut guest.timer, due);
        if !matches!(guest.stage, Stage::Handshake(_) | Stage::Refused(_)) {
            let excess = Excess::of_connection(guest.session.buffer_bytes());
            guest.excess.set(excess, &mut self.excess_bytes);
        }
        if guest.session.quic.is_drained() {
            self.evict(now, handle, Reason::Left);
        } else if matches!(guest.stage, Stage::InMatch(..))
            && guest.session.backlog() > MAX_BACKLOG_BYTES
        {
            self.expel(now, handle, Reason::NotReading);
        }
    }
}
