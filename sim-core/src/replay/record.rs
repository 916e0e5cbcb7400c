//! The record framing that keeps a truncated replay readable.

use std::ops::Range;

use crate::error::FormatError;
use crate::format::envelope::Signature;
use crate::format::{MAX_SNAPSHOT_BYTES, within_limit};
use crate::storage::chain;

pub(super) const REPLAY: Signature = Signature { name: "replay", magic: *b"SAMEPLAY", version: 1 };

/// A kind, a length, and a checksum of those two that tells a damaged length from a truncated file.
const HEAD_BYTES: usize = 1 + 4 + 4;
const CHECK_BYTES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RecordKind(pub(super) u8);

impl RecordKind {
    pub(super) const HEADER: Self = Self(1);
    pub(super) const TICK: Self = Self(2);
    pub(super) const CHECKPOINT: Self = Self(3);
    pub(super) const END: Self = Self(4);
}

pub(super) struct Record {
    pub(super) kind: RecordKind,
    pub(super) payload: Range<usize>,
}

/// Seeded with the record's place in the file, so that records cannot be moved or left out.
fn check(offset: u64, bytes: &[u8]) -> [u8; CHECK_BYTES] {
    (chain(offset, bytes) as u32).to_le_bytes()
}

fn require_length(length: u64) -> Result<usize, FormatError> {
    within_limit("a record's size in bytes", length, MAX_SNAPSHOT_BYTES)
}

impl Record {
    /// Replaces `out` with a record for `offset`, whose payload `fill` appends.
    pub(super) fn write(
        out: &mut Vec<u8>,
        offset: u64,
        kind: RecordKind,
        fill: impl FnOnce(&mut Vec<u8>) -> Result<(), FormatError>,
    ) -> Result<(), FormatError> {
        out.clear();
        out.resize(HEAD_BYTES, kind.0);
        fill(out)?;
        let length = require_length((out.len() - HEAD_BYTES) as u64)? as u32;
        out[1..5].copy_from_slice(&length.to_le_bytes());
        let head_check = check(offset, &out[..5]);
        out[5..HEAD_BYTES].copy_from_slice(&head_check);
        out.extend(check(offset, out));
        Ok(())
    }

    pub(super) fn read(bytes: &[u8], offset: usize) -> Result<Self, FormatError> {
        let truncated = |needed: usize| FormatError::Truncated {
            found: bytes.len() as u64,
            needed: offset as u64 + needed as u64,
        };
        let rest = &bytes[offset..];
        let verify = |covered: usize| {
            let end = covered + CHECK_BYTES;
            let found = rest.get(covered..end).ok_or_else(|| truncated(end))?;
            if found == check(offset as u64, &rest[..covered]) {
                return Ok(());
            }
            // After a power cut, a file system may leave zeroes for what it had not yet written.
            if rest[covered..].iter().all(|&byte| byte == 0) {
                return Err(truncated(rest.len() + 1));
            }
            Err(FormatError::Corrupt(format!("the record at byte {offset} fails its checksum")))
        };
        verify(HEAD_BYTES - CHECK_BYTES)?;
        let length = require_length(bytemuck::pod_read_unaligned::<u32>(&rest[1..5]).into())?;
        verify(HEAD_BYTES + length)?;
        let start = offset + HEAD_BYTES;
        Ok(Self { kind: RecordKind(rest[0]), payload: start..start + length })
    }

    /// Where the next record starts.
    pub(super) fn end(&self) -> usize {
        self.payload.end + CHECK_BYTES
    }
}
