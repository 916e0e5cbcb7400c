//! A UDP socket that never blocks, and can be waited for.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use quinn_proto::{DatagramEvent, Endpoint, Transmit};
use quinn_udp::{RecvMeta, UdpSocketState};
use socket2::{Domain, Type};

use super::bad_network::{BadNetwork, Datagram};

/// The system may grant less.
const SYSTEM_BUFFER_BYTES: usize = 4 << 20;

pub(super) struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    pub(super) address: SocketAddr,
    /// Made by the first wait, since a game that polls each frame needs none.
    waiter: Option<(Poll, Events)>,
    /// Whether the last read found nothing. Only then does the system signal new data.
    is_drained: bool,
    incoming: Vec<u8>,
    /// The bytes of the next [`Transmit`].
    pub(super) outgoing: Vec<u8>,
    pub(super) received_bytes: u64,
    pub(super) sent_bytes: u64,
    pub(super) failed_sends: u64,
    pub(super) bad_network: Option<BadNetwork>,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // So that `[::]` serves IPv4 too, which systems' defaults differ on.
            socket.set_only_v6(false)?;
        }
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        let socket = UdpSocket::from_std(socket.into());
        let state = UdpSocketState::new((&socket).into())?;
        // A small buffer only loses more packets in a burst.
        _ = state.set_recv_buffer_size((&socket).into(), SYSTEM_BUFFER_BYTES);
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            state,
            waiter: None,
            is_drained: false,
            incoming: vec![0; u16::MAX.into()],
            outgoing: Vec::new(),
            received_bytes: 0,
            sent_bytes: 0,
            failed_sends: 0,
            bad_network: None,
        })
    }

    /// Sleeps until there may be something to read, or a signal comes, or for `longest`.
    pub(super) fn wait(&mut self, longest: Duration) -> io::Result<()> {
        let until_release = self.bad_network.as_ref().and_then(BadNetwork::until_release);
        let longest = longest.min(until_release.unwrap_or(longest));
        if !self.is_drained || longest.is_zero() {
            return Ok(());
        }
        let (poll, events) = match &mut self.waiter {
            Some(waiter) => waiter,
            none => {
                let poll = Poll::new()?;
                poll.registry().register(&mut self.socket, Token(0), Interest::READABLE)?;
                none.insert((poll, Events::with_capacity(1)))
            }
        };
        match poll.poll(events, Some(longest)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(()),
        }
    }

    /// Passes what one read gives through `endpoint`, and adds what needs more than a stock answer
    /// to `events`. Returns false if nothing had arrived.
    pub(super) fn receive(
        &mut self,
        endpoint: &mut Endpoint,
        events: &mut Vec<DatagramEvent>,
    ) -> bool {
        let mut meta = [RecvMeta::default()];
        let buffers = &mut [IoSliceMut::new(&mut self.incoming)];
        let read =
            self.socket.try_io(|| self.state.recv((&self.socket).into(), buffers, &mut meta));
        self.is_drained = read.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        // Any other error reports an earlier packet that could not be delivered.
        if read.is_err() {
            return !self.is_drained;
        }
        let [RecvMeta { addr: peer, len, stride, dst_ip: own_ip, .. }] = meta;
        self.received_bytes += len as u64;
        // The system may join several datagrams of one sender.
        for start in (0..len).step_by(stride.max(1)) {
            let bytes = BytesMut::from(&self.incoming[start..len.min(start + stride)]);
            let datagram = Datagram { is_incoming: true, peer, own_ip, bytes };
            match &mut self.bad_network {
                Some(bad_network) => bad_network.hold(datagram),
                None => self.hand_over(datagram, endpoint, events),
            }
        }
        true
    }

    /// Delivers the datagrams whose simulated delay is over.
    pub(super) fn release(&mut self, endpoint: &mut Endpoint, events: &mut Vec<DatagramEvent>) {
        while let Some(datagram) = self.bad_network.as_mut().and_then(BadNetwork::release) {
            match datagram.is_incoming {
                true => self.hand_over(datagram, endpoint, events),
                false => _ = self.write(datagram.peer, datagram.own_ip, &datagram.bytes),
            }
        }
    }

    fn hand_over(
        &mut self,
        Datagram { peer, own_ip, bytes, .. }: Datagram,
        endpoint: &mut Endpoint,
        events: &mut Vec<DatagramEvent>,
    ) {
        match endpoint.handle(Instant::now(), peer, own_ip, None, bytes, &mut self.outgoing) {
            Some(DatagramEvent::Response(answer)) => _ = self.send(&answer),
            event => events.extend(event),
        }
    }

    /// A datagram that the system will not take is lost like any other, and the error says why.
    pub(super) fn send(&mut self, transmit: &Transmit) -> io::Result<()> {
        let (peer, own_ip) = (transmit.destination, transmit.src_ip);
        let mut outgoing = std::mem::take(&mut self.outgoing);
        let bytes = &outgoing[..transmit.size];
        let outcome = match &mut self.bad_network {
            Some(bad_network) => {
                bad_network.hold(Datagram {
                    is_incoming: false,
                    peer,
                    own_ip,
                    bytes: bytes.into(),
                });
                Ok(())
            }
            None => self.write(peer, own_ip, bytes),
        };
        outgoing.clear();
        self.outgoing = outgoing;
        outcome
    }

    fn write(
        &mut self,
        destination: SocketAddr,
        src_ip: Option<IpAddr>,
        contents: &[u8],
    ) -> io::Result<()> {
        let datagram =
            quinn_udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        let outcome = self.state.try_send((&self.socket).into(), &datagram);
        match outcome {
            Ok(()) => self.sent_bytes += contents.len() as u64,
            Err(_) => self.failed_sends += 1,
        }
        outcome
    }
}

/// An IPv4 address in its own form, and not as an IPv6 socket gives it.
pub(super) fn canonical(address: SocketAddr) -> SocketAddr {
    match address.ip().to_canonical() {
        IpAddr::V4(ip) => (ip, address.port()).into(),
        IpAddr::V6(_) => address,
    }
}
