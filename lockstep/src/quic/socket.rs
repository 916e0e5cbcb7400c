//! A UDP socket that never blocks, and can be waited for.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use quinn_proto::{DatagramEvent, Endpoint, Transmit};
use quinn_udp::{RecvMeta, UdpSocketState};

/// The system may grant less.
const SYSTEM_BUFFER_BYTES: usize = 4 << 20;

pub(super) struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    pub(super) address: SocketAddr,
    /// Made by the first wait, since a game that polls each frame needs none.
    waiter: Option<(Poll, Events)>,
    /// Whether the last read found nothing. Only then does the system announce more.
    is_dry: bool,
    incoming: Vec<u8>,
    /// The bytes of the next [`Transmit`].
    pub(super) outgoing: Vec<u8>,
    pub(super) received_bytes: u64,
    pub(super) sent_bytes: u64,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        let state = UdpSocketState::new((&socket).into())?;
        // A small buffer only loses more packets in a burst.
        _ = state.set_recv_buffer_size((&socket).into(), SYSTEM_BUFFER_BYTES);
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            state,
            waiter: None,
            is_dry: false,
            incoming: vec![0; u16::MAX.into()],
            outgoing: Vec::new(),
            received_bytes: 0,
            sent_bytes: 0,
        })
    }

    /// Sleeps until there may be something to read, or a signal comes, or for `longest`.
    pub(super) fn wait(&mut self, longest: Duration) -> io::Result<()> {
        if !self.is_dry || longest.is_zero() {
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
        self.is_dry = read.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        // Any other error is the echo of an earlier packet that found nobody.
        if read.is_err() {
            return !self.is_dry;
        }
        let ([RecvMeta { addr, len, stride, dst_ip, .. }], now) = (meta, Instant::now());
        self.received_bytes += len as u64;
        // The system may join several datagrams of one sender.
        for start in (0..len).step_by(stride.max(1)) {
            let datagram = self.incoming[start..len.min(start + stride)].into();
            match endpoint.handle(now, addr, dst_ip, None, datagram, &mut self.outgoing) {
                Some(DatagramEvent::Response(answer)) => self.send(&answer),
                event => events.extend(event),
            }
        }
        true
    }

    /// A datagram that the system will not take is lost like any other.
    pub(super) fn send(&mut self, transmit: &Transmit) {
        let datagram = quinn_udp::Transmit {
            destination: transmit.destination,
            ecn: None,
            contents: &self.outgoing[..transmit.size],
            segment_size: None,
            src_ip: transmit.src_ip,
        };
        if self.state.try_send((&self.socket).into(), &datagram).is_ok() {
            self.sent_bytes += transmit.size as u64;
        }
        self.outgoing.clear();
    }
}
