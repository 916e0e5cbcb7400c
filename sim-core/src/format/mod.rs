//! What the byte formats share. `docs/formats.md` specifies them.

pub(crate) mod envelope;
mod input;
mod setup;

use crate::error::FormatError;
use bincode::config::{Config, standard};
use serde::{Deserialize, Serialize};

pub use input::MAX_TICK_INPUT_BYTES;

/// The most that a snapshot holds, uncompressed, and the most memory that a loaded one takes.
pub const MAX_SNAPSHOT_BYTES: usize = 1 << 30;

pub(crate) fn within_limit(
    what: &'static str,
    claimed: u64,
    limit: usize,
) -> Result<usize, FormatError> {
    let limit = limit as u64;
    if claimed > limit {
        return Err(FormatError::TooLarge { what, claimed, limit });
    }
    Ok(claimed as usize)
}

pub(crate) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), FormatError> {
    if holds { Ok(()) } else { Err(FormatError::Inconsistent(cause())) }
}

fn encoding() -> impl Config {
    standard().with_limit::<MAX_SNAPSHOT_BYTES>()
}

pub(crate) fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, out, encoding())
        .expect("a vector takes any bytes");
}

/// Bytes that encode with one copy and decode by borrowing, so a false length allocates nothing.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Blob<'a>(pub(crate) &'a [u8]);

impl Serialize for Blob<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Blob<'_> {
    /// Its bytes as little-endian numbers.
    pub(crate) fn numbers<T: bytemuck::Pod>(self, what: &str) -> Result<Vec<T>, FormatError> {
        require(self.0.len().is_multiple_of(size_of::<T>()), || format!("{what} ends mid-number"))?;
        Ok(bytemuck::pod_collect_to_vec(self.0))
    }
}

/// Decodes one value after another.
pub(crate) struct Reader<'a> {
    what: &'static str,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(crate) fn new(what: &'static str, bytes: &'a [u8]) -> Self {
        Self { what, rest: bytes }
    }

    pub(crate) fn read<T: Deserialize<'a>>(&mut self) -> Result<T, FormatError> {
        let Ok((value, length)) = bincode::serde::borrow_decode_from_slice(self.rest, encoding())
        else {
            let cause = format!("{} is unreadable, or claims more than it holds", self.what);
            return Err(FormatError::Inconsistent(cause));
        };
        self.rest = &self.rest[length..];
        Ok(value)
    }

    /// Reads a count of at most `limit`, then calls `item` that often.
    pub(crate) fn read_list<T>(
        &mut self,
        (what, limit): (&'static str, usize),
        mut item: impl FnMut(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        let count = within_limit(what, self.read()?, limit)?;
        (0..count).map(|_| item(self)).collect()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn finish(self) -> Result<(), FormatError> {
        let spare = self.rest.len();
        require(spare == 0, || format!("{spare} bytes follow the end of {}", self.what))
    }
}
