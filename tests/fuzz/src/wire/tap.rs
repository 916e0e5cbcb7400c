//! One direction of a link, as whole messages.

use samestep_lockstep::{Channel, Packet};

use crate::choices::push_piece;
use crate::envelope::{decode, encode, mend_checksums};

/// What a piece of a script is: a packet as it stands, or a message to wrap in one.
pub(super) const RELIABLE: u8 = 0;
pub(super) const UNRELIABLE: u8 = 1;
pub(super) const CONTROL: u8 = 2;
pub(super) const LIVE: u8 = 3;

/// Clock, echo, both acknowledgements, the lost pieces and the offset of what follows.
type Header = (u16, Option<u16>, u64, u64, Vec<(u32, u32)>, u64);

/// Puts together the two streams in the packets of a sound sender, none of which is lost.
#[derive(Default)]
pub(super) struct Tap {
    /// Control and live: the bytes, and how many have been read.
    streams: [(Vec<u8>, usize); 2],
}

impl Tap {
    pub(super) fn hear(&mut self, Packet { channel, bytes, .. }: &Packet) {
        let [(control, _), (live, _)] = &mut self.streams;
        let mut rest = &bytes[..];
        if *channel == Channel::Reliable {
            control.extend(rest.strip_prefix(&[0]).unwrap_or_default());
        } else if let Some((.., offset)) = decode::<Header>(&mut rest) {
            live.extend(rest.iter().skip(live.len() - offset as usize));
        }
    }

    /// Adds the messages that have become whole to a script.
    pub(super) fn transcribe(&mut self, script: &mut Vec<u8>) {
        self.take_messages().iter().for_each(|(kind, message)| push_piece(script, *kind, message));
    }

    /// The messages that have become whole, each with the kind of its stream.
    pub(super) fn take_messages(&mut self) -> Vec<(u8, Vec<u8>)> {
        let mut messages = Vec::new();
        for (kind, (stream, read)) in [CONTROL, LIVE].into_iter().zip(&mut self.streams) {
            let mut rest = &stream[*read..];
            while let Some(message) = decode::<Vec<u8>>(&mut rest) {
                messages.push((kind, message));
            }
            *read = stream.len() - rest.len();
        }
        messages
    }
}

/// A peer whose link is sound, but whose messages are the fuzzer's.
#[derive(Default)]
pub(super) struct Puppet {
    pub(super) heard: Tap,
    live_sent: u64,
}

impl Puppet {
    pub(super) fn wrap(&mut self, kind: u8, bytes: &[u8]) -> (Channel, Vec<u8>) {
        match kind {
            RELIABLE => (Channel::Reliable, bytes.to_vec()),
            UNRELIABLE => (Channel::Unreliable, bytes.to_vec()),
            CONTROL => (Channel::Reliable, encode((0_u8, mend_checksums(bytes)))),
            _ => self.datagram(&encode(bytes)),
        }
    }

    /// It acknowledges all that it has heard.
    pub(super) fn datagram(&mut self, piece: &[u8]) -> (Channel, Vec<u8>) {
        let [control, live] = self.heard.streams.each_ref().map(|(bytes, _)| bytes.len() as u64);
        let header: Header = (0, None, control, live, Vec::new(), self.live_sent);
        self.live_sent += piece.len() as u64;
        (Channel::Unreliable, [&encode(header), piece].concat())
    }
}
