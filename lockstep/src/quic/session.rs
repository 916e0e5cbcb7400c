//! The two channels on one QUIC connection: datagrams, and a stream of packets after their lengths.

use std::io::ErrorKind;
use std::time::Instant;

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, SendDatagramError,
    StreamId, Transmit, TransportErrorCode, WriteError,
};

use super::config::{FIRST_WINDOW_BYTES, STREAM_WINDOW_BYTES};
use super::congestion::Headroom;
use super::opening::{BARE_NAME_MISMATCH, BARE_NAME_REFUSAL};
use super::socket::{Socket, canonical};
use crate::limits::PACKET_BYTES;
use crate::link::Channel;
use crate::reason::Reason;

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
    read_bytes: usize,
    /// What QUIC reports while no datagram waits.
    datagram_room_bytes: usize,
    /// The most that QUIC has been able to hold of what was written.
    held_bytes: usize,
    /// Why the system refused the last packet, if it did.
    pub(super) send_failure: Option<String>,
    /// Why it must end, once what has arrived is read.
    fault: Option<Reason>,
}

impl Session {
    pub(super) fn new(handle: ConnectionHandle, mut quic: Connection) -> Self {
        let datagram_room_bytes = quic.datagrams().send_buffer_space();
        let (unsent, unread) = Default::default();
        Self {
            quic,
            handle,
            stream: None,
            unsent,
            unread,
            read_bytes: 0,
            datagram_room_bytes,
            held_bytes: 0,
            send_failure: None,
            fault: None,
        }
    }

    pub(super) fn backlog(&self) -> usize {
        self.unsent.len()
    }

    /// The most that a relay's buffers for this connection hold, QUIC's own included.
    pub(super) fn buffer_bytes(&mut self) -> usize {
        let datagrams = self.waiting_datagram_bytes();
        let own = self.unsent.capacity() + self.unread.capacity();
        own + datagrams + self.held_bytes + self.receive_window_bytes() as usize
    }

    /// The window grows faster than the peer's slow start, but stays small for a peer that uploads
    /// nothing.
    fn receive_window_bytes(&self) -> u32 {
        let earned = self.read_bytes.saturating_mul(3).min(STREAM_WINDOW_BYTES as usize) as u32;
        earned.next_power_of_two().clamp(FIRST_WINDOW_BYTES, STREAM_WINDOW_BYTES)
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
            self.read_bytes = self.read_bytes.saturating_add(chunk.bytes.len());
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

    /// Sends what QUIC's windows allow, and returns how many packets that was.
    pub(super) fn flush(
        &mut self,
        now: Instant,
        endpoint: &mut Endpoint,
        socket: &mut Socket,
    ) -> usize {
        self.prepare(now, endpoint);
        let mut packets = 0;
        while let Some(transmit) = self.next_transmit(now, &mut socket.outgoing) {
            let error = socket.send(&transmit).err();
            // A full buffer is only a loss.
            let error = error.filter(|error| error.kind() != ErrorKind::WouldBlock);
            let peer = canonical(transmit.destination);
            self.send_failure = error.map(|error| format!("cannot send to {peer}: {error}"));
            packets += 1;
        }
        packets
    }

    pub(super) fn next_transmit(&mut self, now: Instant, bytes: &mut Vec<u8>) -> Option<Transmit> {
        self.quic.poll_transmit(now, 1, bytes).or_else(|| {
            let _headroom =
                (self.waiting_datagram_bytes() > 0).then(|| Headroom::open(&self.quic))?;
            self.quic.poll_transmit(now, 1, bytes)
        })
    }

    pub(super) fn waiting_datagram_bytes(&mut self) -> usize {
        self.datagram_room_bytes - self.quic.datagrams().send_buffer_space()
    }

    /// Runs QUIC's timers, and hands it what it has room for of the stream.
    pub(super) fn prepare(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        while let Some(event) = self.quic.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.quic.handle_event(answer);
            }
        }
        if self.quic.side().is_server() {
            self.quic.set_receive_window(self.receive_window_bytes().into());
        }
        if let Some(stream) = self.stream().filter(|_| !self.unsent.is_empty()) {
            // QUIC keeps all that follows a lost packet, which takes a round trip or two to repeat.
            let room = (4 * self.quic.congestion_state().window()).min(STREAM_WINDOW_BYTES.into());
            self.quic.set_send_window(room);
            match self.quic.send_stream(stream).write(&self.unsent) {
                Ok(written) => {
                    self.unsent.advance(written);
                    self.held_bytes =
                        (self.held_bytes + written).min(room as usize).max(self.held_bytes);
                    if self.unsent.is_empty() {
                        self.unsent = BytesMut::new();
                    }
                }
                Err(WriteError::Blocked) => {}
                Err(_) => _ = self.fault.get_or_insert(Reason::NotReading),
            }
        }
    }

    /// Ends the connection at the next flush, whatever is unsent. An empty cause is a plain leave.
    pub(super) fn close(&mut self, now: Instant, cause: &str) {
        self.unsent = BytesMut::new();
        self.quic.close(now, 0u32.into(), cause.to_owned().into());
    }
}

/// Text from a peer is truncated, and cannot send control codes to a terminal.
fn explain(error: &ConnectionError) -> Reason {
    let text = match error {
        ConnectionError::ApplicationClosed(close) if close.reason.is_empty() => {
            return Reason::Left;
        }
        // What a plain leave becomes during a handshake, as when a client stops looking for a relay.
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::APPLICATION_ERROR =>
        {
            return Reason::Left;
        }
        ConnectionError::ApplicationClosed(close)
            if close.reason.starts_with(BARE_NAME_REFUSAL) =>
        {
            return BARE_NAME_MISMATCH;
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
