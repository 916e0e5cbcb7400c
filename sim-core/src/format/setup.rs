//! A match's set-up as bytes.

use samestep_config::Digest;

use super::envelope::{Signature, open, seal};
use super::{Blob, FormatError, Reader, encode, require};
use crate::entity::MAX_PLAYERS;
use crate::game::setup::{Seat, Setup};

const SETUP: Signature = Signature { name: "set-up", magic: *b"SAMESETU", version: 1 };
const MAX_PARTS: usize = 1 << 16;

impl Setup {
    /// Compressed and checksummed, to send to those who join. The manifest describes its types.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        self.write(&mut body);
        seal(SETUP, &body)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. A new simulation checks it against its game.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let body = open(SETUP, bytes)?;
        let mut reader = Reader::new("the set-up", &body);
        let setup = Self::read(&mut reader)?;
        reader.finish().map(|()| setup)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        encode(&(self.seed(), self.seats().len()), out);
        self.seats().iter().for_each(|seat| encode(&(seat.team, Blob(&seat.data)), out));
        encode(&self.parts().len(), out);
        self.parts().for_each(|(id, rows)| encode(&(id, Blob(rows)), out));
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let seed = reader.read()?;
        let seats = reader.read_list(("the number of players", MAX_PLAYERS), |reader| {
            reader.read().map(|(team, Blob(data))| Seat::from_bytes(team, data, Digest::UNKNOWN))
        })?;
        let mut setup = Self::new(seed, seats.len() as u8);
        setup.seats_mut().clone_from_slice(&seats);
        let mut previous = "";
        reader.read_list(("the number of set-up parts", MAX_PARTS), |reader| {
            let (id, Blob(rows)): (&str, _) = reader.read()?;
            let is_plain = id.len() <= 128 && id.bytes().all(|byte| byte.is_ascii_graphic());
            require(is_plain && previous < id && !rows.is_empty(), || {
                format!("the set-up part after `{previous}` is misnamed, empty or out of order")
            })?;
            setup.set_part_bytes(id, rows);
            previous = id;
            Ok(())
        })?;
        Ok(setup)
    }
}
