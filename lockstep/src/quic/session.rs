//! The two channels on one QUIC connection: datagrams, and a stream of packets after their lengths.

use std::time::Instant;

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, SendDatagramError,
    StreamId, WriteError,
};

use super::socket::Socket;
use crate::limits::PACKET_BYTES;
use crate::{Channel, Reason};

const LENGTH_BYTES: usize = size_of::<u16>();
const MAX_REASON_CHARS: usize = 300;
const UNKNOWN_ISSUER: &str = "no known authority has signed the relay's certificate; pin it by \
    giving the `certificate` that the relay announces, or give your own `authorities`";

pub(super) struct Session {
    pub(super) quic: Connection,
    handle: ConnectionHandle,
    stream: Option<StreamId>,
    /// What the peer's window has had no room for.
    unsent: BytesMut,
    unread: BytesMut,
    /// Why it must end, once what has arrived is read.
    fault: Option<Reason>,
}

impl Session {
    pub(super) fn new(handle: ConnectionHandle, quic: Connection) -> Self {
        let (unsent, unread) = Default::default();
        Self { quic, handle, stream: None, unsent, unread, fault: None }
    }

    pub(super) fn backlog(&self) -> usize {
        self.unsent.len()
    }

    pub(super) fn send(&mut self, channel: Channel, packet: Vec<u8>) {
        if channel == Channel::Reliable {
            self.unsent.extend_from_slice(&(packet.len() as u16).to_le_bytes());
            return self.unsent.extend_from_slice(&packet);
        }
        // When the buffer is full the oldest is lost, and newer packets repeat what it held.
        let cause = match self.quic.datagrams().send(packet.into(), true) {
            Err(SendDatagramError::TooLarge) => "a packet does not fit a datagram: use 1,100 bytes",
            Err(_) if !self.quic.is_handshaking() && !self.quic.is_closed() => {
                "the peer takes no datagrams"
            }
            _ => return,
        };
        self.fault.get_or_insert(Reason::Transport(cause.to_owned()));
    }

    /// The next packet that has arrived; after the last, why the connection is over, if it is.
    pub(super) fn next_packet(&mut self) -> Result<Option<(Channel, Bytes)>, Reason> {
        if let Some(packet) = self.next_reliable()? {
            return Ok(Some((Channel::Reliable, packet)));
        }
        if let Some(packet) = self.quic.datagrams().recv() {
            return Ok(Some((Channel::Unreliable, packet)));
        }
        while let Some(event) = self.quic.poll() {
            if let Event::ConnectionLost { reason } = event {
                self.fault = Some(explain(&reason));
            }
        }
        self.fault.take().map_or(Ok(None), Err)
    }

    fn next_reliable(&mut self) -> Result<Option<Bytes>, Reason> {
        loop {
            if let Some(&length) = self.unread.first_chunk() {
                let length = u16::from_le_bytes(length).into();
                Reason::within(length, *PACKET_BYTES.end(), "the bytes in a packet")?;
                if self.unread.len() >= LENGTH_BYTES + length {
                    self.unread.advance(LENGTH_BYTES);
                    return Ok(Some(self.unread.split_to(length).freeze()));
                }
            }
            let Some(stream) = self.stream() else { return Ok(None) };
            let mut stream = self.quic.recv_stream(stream);
            let Ok(mut chunks) = stream.read(true) else { return Ok(None) };
            let chunk = chunks.next(usize::MAX);
            // Every read is followed by a flush.
            _ = chunks.finalize();
            let Ok(Some(chunk)) = chunk else { return Ok(None) };
            self.unread.extend_from_slice(&chunk.bytes);
        }
    }

    fn stream(&mut self) -> Option<StreamId> {
        if self.stream.is_none() {
            self.stream = match self.quic.side().is_client() {
                true => self.quic.streams().open(Dir::Bi),
                false => self.quic.streams().accept(Dir::Bi),
            };
        }
        self.stream
    }

    /// Runs QUIC's timers, and sends what its windows allow.
    pub(super) fn flush(&mut self, now: Instant, endpoint: &mut Endpoint, socket: &mut Socket) {
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        while let Some(event) = self.quic.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.quic.handle_event(answer);
            }
        }
        if let Some(stream) = self.stream().filter(|_| !self.unsent.is_empty()) {
            match self.quic.send_stream(stream).write(&self.unsent) {
                Ok(written) => self.unsent.advance(written),
                Err(WriteError::Blocked) => {}
                Err(_) => _ = self.fault.get_or_insert(Reason::NotReading),
            }
        }
        while let Some(transmit) = self.quic.poll_transmit(now, 1, &mut socket.outgoing) {
            socket.send(&transmit);
        }
    }

    /// Ends the connection at the next flush, whatever is unsent. An empty cause is a plain leave.
    pub(super) fn close(&mut self, now: Instant, cause: &str) {
        self.unsent = BytesMut::new();
        self.quic.close(now, 0u32.into(), cause.to_owned().into());
    }
}

/// A peer's own words are cut short, and cannot steer a terminal.
fn explain(error: &ConnectionError) -> Reason {
    let text = match error {
        ConnectionError::ApplicationClosed(close) if close.reason.is_empty() => {
            return Reason::Left;
        }
        ConnectionError::ApplicationClosed(close) => {
            format!("closed by the peer: {}", String::from_utf8_lossy(&close.reason))
        }
        // TLS's error reaches here only as text.
        ConnectionError::TransportError(fault) if fault.reason.contains("UnknownIssuer") => {
            UNKNOWN_ISSUER.to_owned()
        }
        error => error.to_string().replace("unexpected error: ", ""),
    };
    Reason::Transport(text.chars().filter(|one| !one.is_control()).take(MAX_REASON_CHARS).collect())
}
