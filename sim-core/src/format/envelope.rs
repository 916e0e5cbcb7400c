//! A compressed body between a signature and a checksum.

use super::{FormatError, MAX_SNAPSHOT_BYTES, within_limit};
use crate::storage::chain;

/// Below 64 KiB, `lz4_flex` gives the same output on 32- and 64-bit targets.
const BLOCK_BYTES: usize = 60 << 10;
/// LZ4 cannot shrink anything further than this.
const MAX_RATIO: u64 = 255;
const CHECKSUM_BYTES: usize = 8;

/// The start of every format: eight letters, then a version.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    pub(crate) version: u32,
}

impl Signature {
    pub(crate) const BYTES: usize = 12;

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    pub(crate) fn require(self, bytes: &[u8]) -> Result<(), FormatError> {
        if bytes.iter().zip(self.magic).any(|(&found, wanted)| found != wanted) {
            return Err(FormatError::Foreign(self.name));
        }
        match u32::from_le_bytes(array_at(bytes, self.magic.len())?) {
            0 => Err(FormatError::Corrupt("its format's version is 0".to_owned())),
            found if found > self.version => Err(FormatError::Newer { found, known: self.version }),
            _ => Ok(()),
        }
    }
}

fn array_at<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N], FormatError> {
    let array = bytes.get(offset..).and_then(<[u8]>::first_chunk).copied();
    array.ok_or(FormatError::Truncated { found: bytes.len() as u64, needed: (offset + N) as u64 })
}

pub(crate) fn seal(signature: Signature, body: &[u8]) -> Vec<u8> {
    let mut sealed = signature.to_bytes();
    sealed.extend([0, body.len() as u64].map(u64::to_le_bytes).as_flattened());
    let mut packed = vec![0; lz4_flex::block::get_maximum_output_size(BLOCK_BYTES)];
    for block in body.chunks(BLOCK_BYTES) {
        let length = lz4_flex::compress_into(block, &mut packed).expect("room for the worst case");
        sealed.extend((length as u32).to_le_bytes());
        sealed.extend(&packed[..length]);
    }
    let total = (sealed.len() + CHECKSUM_BYTES) as u64;
    sealed[Signature::BYTES..][..8].copy_from_slice(&total.to_le_bytes());
    sealed.extend(chain(0, &sealed).to_le_bytes());
    sealed
}

pub(crate) fn open(signature: Signature, sealed: &[u8]) -> Result<Vec<u8>, FormatError> {
    signature.require(sealed)?;
    let total = u64::from_le_bytes(array_at(sealed, Signature::BYTES)?);
    let unpacked = u64::from_le_bytes(array_at(sealed, Signature::BYTES + 8)?);
    within_limit("its size in bytes", total, MAX_SNAPSHOT_BYTES + MAX_SNAPSHOT_BYTES / 8)?;
    let length = within_limit("its uncompressed size in bytes", unpacked, MAX_SNAPSHOT_BYTES)?;
    let found = sealed.len() as u64;
    if found < total {
        return Err(FormatError::Truncated { found, needed: total });
    }
    if found > total {
        return Err(FormatError::Corrupt(format!("{} bytes follow its end", found - total)));
    }
    let (covered, checksum) = sealed.split_at(sealed.len() - CHECKSUM_BYTES);
    if chain(0, covered).to_le_bytes() != checksum {
        return Err(FormatError::Corrupt("its checksum does not match".to_owned()));
    }
    let blocks = covered.get(Signature::BYTES + 16..).filter(|_| unpacked <= found * MAX_RATIO);
    blocks.and_then(|blocks| unpack(blocks, length)).ok_or_else(|| {
        FormatError::Inconsistent(format!("it does not hold the {length} bytes that it claims"))
    })
}

/// Grows a block at a time, so memory follows what is there rather than what is claimed.
fn unpack(mut blocks: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < length {
        let (size, rest) = blocks.split_first_chunk()?;
        let (block, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
        let start = body.len();
        body.resize(length.min(start + BLOCK_BYTES), 0);
        if lz4_flex::decompress_into(block, &mut body[start..]).ok()? != body.len() - start {
            return None;
        }
        blocks = rest;
    }
    blocks.is_empty().then_some(body)
}
