//! Which rows two copies of a container can differ in, so that a snapshot copies only those.
//!
//! Each block of 64 rows has a version, which names what the block once held, and a bit for each row
//! that has been opened for writing since. Two blocks of one version are equal outside those rows,
//! whichever worlds and snapshots they are in. A block also remembers how it differs from its last
//! version. None of this is state: it decides only what is copied.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A block with more edited rows takes a new version. A copy that is two versions behind takes it whole.
const MAX_EDITED_ROWS: u32 = 2;
/// So does any edited block this often, so that rows which have come to rest are no longer copied.
const RENEWAL_TICKS: usize = 64;

/// The default is that of empty blocks. Every other is used for one renewal in the whole process.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Version(pub(super) u64);

impl Version {
    pub(crate) fn unused() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Default)]
struct Block {
    version: Version,
    /// Atomic because parallel batches can share a block.
    edited: AtomicU64,
    /// The version before, and the rows in which the two differ.
    earlier: (Version, u64),
}

#[derive(Default)]
pub(super) struct Edits {
    blocks: Vec<Block>,
}

impl Edits {
    #[inline]
    pub(super) fn reserve(&mut self, rows: usize) {
        if self.blocks.len() < rows.div_ceil(64) {
            self.blocks.resize_with(rows.div_ceil(64), Block::default);
        }
    }

    /// The row must have been reserved.
    #[inline]
    pub(super) fn note(&mut self, row: usize) {
        *self.blocks[row / 64].edited.get_mut() |= 1 << (row % 64);
    }

    /// `rows` has a bit for each row of the block.
    #[inline]
    pub(super) fn note_shared(&self, block: usize, rows: u64) {
        self.blocks[block].edited.fetch_or(rows, Relaxed);
    }

    /// Its version and the one before, each with the rows that may differ from that.
    #[inline]
    fn versions(&self, block: usize) -> [(Version, u64); 2] {
        self.blocks.get(block).map_or_else(Default::default, |block| {
            let edited = block.edited.load(Relaxed);
            [(block.version, edited), (block.earlier.0, block.earlier.1 | edited)]
        })
    }

    /// The rows of a block that may differ from those of `other`.
    #[inline]
    pub(super) fn differences(&self, other: &Self, block: usize) -> u64 {
        let ([own, own_earlier], [theirs, their_earlier]) =
            (self.versions(block), other.versions(block));
        let pairs = [
            (own, theirs),
            (own_earlier, theirs),
            (own, their_earlier),
            (own_earlier, their_earlier),
        ];
        pairs.into_iter().find(|(a, b)| a.0 == b.0).map_or(u64::MAX, |(a, b)| a.1 | b.1)
    }

    /// Only for the end of a tick, when nothing points at a row.
    pub(super) fn renew(&mut self, version: Version, tick: u32) {
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let edited = *block.edited.get_mut();
            let is_due = number % RENEWAL_TICKS == tick as usize % RENEWAL_TICKS;
            if edited != 0 && (is_due || edited.count_ones() > MAX_EDITED_ROWS) {
                *block =
                    Block { version, edited: AtomicU64::new(0), earlier: (block.version, edited) };
            }
        }
    }

    /// Makes every row count as edited.
    pub(super) fn note_all(&mut self) {
        self.blocks.iter_mut().for_each(|block| *block.edited.get_mut() = u64::MAX);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.reserve(source.blocks.len() * 64);
        for (number, block) in self.blocks.iter_mut().enumerate() {
            [(block.version, *block.edited.get_mut()), block.earlier] = source.versions(number);
        }
    }
}
