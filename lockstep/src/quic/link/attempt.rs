//! A relay's addresses, and a connection to one of them.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Instant;

use quinn_proto::{ClientConfig, DatagramEvent, Endpoint};

use crate::quic::session::Session;
use crate::quic::socket::{Socket, canonical};
use crate::quic::{QuicError, Trust, config};

/// So that no stream of datagrams can hold up a frame.
const MAX_READS_PER_CALL: usize = 1024;

pub(super) struct Attempt {
    pub(super) relay: SocketAddr,
    pub(super) socket: Socket,
    endpoint: Endpoint,
    pub(super) session: Session,
}

/// A relay, with all that it takes to connect to it.
pub(super) struct Destination {
    /// There is at least one.
    pub(super) addresses: Vec<SocketAddr>,
    config: ClientConfig,
    server_name: String,
}

impl Destination {
    /// It blocks to look up the host of `address`, which is `HOST:PORT`.
    pub(super) fn look_up(address: &str, trust: &Trust) -> Result<Self, QuicError> {
        let address = address.trim();
        let found = resolve(address).map_err(|error| QuicError::Network(address.into(), error))?;
        let host = address.rsplit_once(':').map_or(address, |(host, _)| host);
        // An IPv6 address is in brackets, and may name its interface.
        Self::new(found, host.trim_matches(['[', ']']).split('%').next().unwrap_or(host), trust)
    }

    pub(super) fn new(
        addresses: Vec<SocketAddr>,
        host: &str,
        trust: &Trust,
    ) -> Result<Self, QuicError> {
        if addresses.is_empty() {
            return Err(QuicError::Network(host.into(), io::Error::other("it has no address")));
        }
        let server_name = trust.server_name.as_deref().unwrap_or(host).to_owned();
        Ok(Self { addresses, config: config::client(trust)?, server_name })
    }

    /// It sends nothing until it is flushed.
    pub(super) fn attempt(&self, relay: SocketAddr) -> Result<Attempt, QuicError> {
        let socket = Socket::bind((local_side(relay), 0).into());
        let socket = socket.map_err(|error| QuicError::Network(relay.to_string(), error))?;
        let mut endpoint = config::client_endpoint();
        let (handle, quic) = endpoint
            .connect(Instant::now(), self.config.clone(), relay, &self.server_name)
            .map_err(|error| QuicError::Invalid(error.to_string()))?;
        Ok(Attempt { relay, socket, endpoint, session: Session::new(handle, quic) })
    }
}

impl Attempt {
    pub(super) fn read_socket(&mut self) {
        let mut events = Vec::new();
        for _ in 0..MAX_READS_PER_CALL {
            if !self.socket.receive(&mut self.endpoint, &mut events) {
                break;
            }
        }
        for event in events {
            if let DatagramEvent::ConnectionEvent(_, event) = event {
                self.session.quic.handle_event(event);
            }
        }
    }

    pub(super) fn is_established(&self) -> bool {
        !self.session.quic.is_handshaking() && !self.session.quic.is_closed()
    }

    /// Returns how many packets it sent.
    pub(super) fn flush(&mut self) -> usize {
        self.session.flush(Instant::now(), &mut self.endpoint, &mut self.socket)
    }

    pub(super) fn close(&mut self) {
        self.session.close(Instant::now(), "");
        self.flush();
    }
}

fn local_side(relay: SocketAddr) -> IpAddr {
    match (relay.is_ipv4(), relay.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

fn resolve(address: &str) -> io::Result<Vec<SocketAddr>> {
    match address.to_socket_addrs() {
        Ok(found) => Ok(interleave(found.map(canonical))),
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            Err(io::Error::other("expected HOST:PORT"))
        }
        Err(error) => Err(error),
    }
}

/// Keeps the system's order, but alternates IPv6 and IPv4, so that a broken family costs only one
/// head start.
pub(super) fn interleave(found: impl Iterator<Item = SocketAddr>) -> Vec<SocketAddr> {
    let mut ranked: Vec<(usize, SocketAddr)> = Vec::new();
    for address in found {
        if ranked.iter().all(|(_, known)| *known != address) {
            let family = ranked.iter().filter(|(_, known)| known.is_ipv6() == address.is_ipv6());
            ranked.push((family.count(), address));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, address)| address).collect()
}
