//! A client's connection to a relay.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use quinn_proto::{DatagramEvent, Endpoint};

use super::session::Session;
use super::socket::Socket;
use super::{QuicError, Trust, config};
use crate::link::HEARTBEAT;
use crate::{Channel, Client, Reason};

/// So that no stream of datagrams can hold up a frame.
const MAX_READS_PER_CALL: usize = 1024;
/// Far more than a client sends before it is acknowledged.
const MAX_BACKLOG_BYTES: usize = 1 << 20;

/// Carries one [`Client`] to one match on a relay. Dropping it closes the connection.
///
/// Whatever goes wrong after [`connect`](Self::connect) arrives as the client's `Closed` event.
///
/// ```no_run
/// # use samestep_lockstep::{Client, ClientOptions};
/// use samestep_lockstep::quic::{RelayLink, Trust};
///
/// # let (game, certificate) = (samestep_core::Builder::new().freeze()?, "");
/// let clock = std::time::Instant::now();
/// let mut link = RelayLink::connect("127.0.0.1:7447", "duel", &Trust::pinned(certificate))?;
/// let mut client = Client::new(clock.elapsed(), &game, ClientOptions::default());
/// while client.status().is_connected {
///     link.receive(clock.elapsed(), &mut client);
///     while client.step(clock.elapsed()) {}
///     link.send(clock.elapsed(), &mut client);
///     link.wait(std::time::Duration::from_millis(5));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RelayLink {
    socket: Socket,
    endpoint: Endpoint,
    session: Session,
}

impl RelayLink {
    /// Begins to connect to `address`, which is `HOST:PORT`. It blocks only to look up the host.
    pub fn connect(address: &str, match_name: &str, trust: &Trust) -> Result<Self, QuicError> {
        let name = super::match_name(match_name.as_bytes()).map_err(QuicError::Invalid)?;
        let (mut endpoint, config) = config::client(trust)?;
        let address = address.trim();
        let failed = |error| QuicError::Network(address.to_owned(), error);
        let relay = resolve(address).map_err(failed)?;
        let socket = Socket::bind((local_side(relay), 0).into()).map_err(failed)?;
        let host = address.rsplit_once(':').map_or(address, |(host, _)| host);
        let server_name = trust.server_name.as_deref().unwrap_or(host.trim_matches(['[', ']']));
        let (handle, quic) = endpoint
            .connect(Instant::now(), config, relay, server_name)
            .map_err(|error| QuicError::Invalid(error.to_string()))?;
        let mut session = Session::new(handle, quic);
        session.send(Channel::Reliable, name.into());
        Ok(Self { socket, endpoint, session })
    }

    /// Gives the client what has arrived. `now` is the client's time.
    pub fn receive(&mut self, now: Duration, client: &mut Client) {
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
        loop {
            match self.session.next_packet() {
                Ok(Some((channel, bytes))) => client.receive(now, channel, &bytes),
                Ok(None) => break,
                Err(reason) => break client.close(reason),
            }
        }
    }

    /// Updates the client and sends its packets. Once the client has closed, so does this.
    pub fn send(&mut self, now: Duration, client: &mut Client) {
        if self.session.backlog() > MAX_BACKLOG_BYTES {
            client.close(Reason::NotReading);
        }
        client.update(now);
        while let Some(packet) = client.poll_packet() {
            self.session.send(packet.channel, packet.bytes);
        }
        self.flush();
        if !client.status().is_connected {
            self.close();
        }
    }

    /// For a program without frames: sleeps until something arrives or is to be sent, or for
    /// `longest`. It does not know when the client's next tick is due.
    pub fn wait(&mut self, longest: Duration) {
        let due = self.session.quic.poll_timeout();
        let until_due = due.map_or(longest, |due| due.saturating_duration_since(Instant::now()));
        let longest = longest.min(until_due).min(HEARTBEAT);
        if self.socket.wait(longest).is_err() {
            std::thread::sleep(longest);
        }
    }

    fn flush(&mut self) {
        self.session.flush(Instant::now(), &mut self.endpoint, &mut self.socket);
    }

    fn close(&mut self) {
        self.session.close(Instant::now(), "");
        self.flush();
    }
}

impl Drop for RelayLink {
    fn drop(&mut self) {
        self.close();
    }
}

/// IPv4 first, which a relay on `localhost` or `0.0.0.0` is sure to serve.
fn resolve(address: &str) -> io::Result<SocketAddr> {
    let found = address.to_socket_addrs().map_err(|error| match error.kind() {
        ErrorKind::InvalidInput => io::Error::other("expected HOST:PORT"),
        _ => error,
    });
    found?
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| io::Error::other("the host has no address"))
}

fn local_side(relay: SocketAddr) -> IpAddr {
    match (relay.is_ipv4(), relay.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}
