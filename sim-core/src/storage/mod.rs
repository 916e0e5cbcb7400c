//! The containers that hold state. None of them lets capacity or an address reach a hash.

mod bits;
mod bytes;
mod column;
mod editions;
mod edits;
mod entities;
mod lists;

pub(crate) use bits::{Bits, for_each_run, ones};
pub(crate) use bytes::Bytes;
pub(crate) use column::{Column, PAGE_ROWS};
pub use editions::Edition;
pub(crate) use edits::Version;
pub(crate) use entities::Entities;
pub use lists::RawList;
pub(crate) use lists::{Lists, MAX_LIST_BYTES};

/// Continues the running hash `seed` over `bytes`.
#[inline]
pub(crate) fn chain(seed: u64, bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot_with_seed(seed, bytes)
}
