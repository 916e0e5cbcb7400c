//! Which rows two copies of a container can differ in, so that a snapshot copies only those.
//!
//! Each block of 64 rows has a version, which names what the block once held, and a bit for each row
//! that has been opened for writing since. Two blocks of one version are equal outside those rows,
//! whichever worlds and snapshots they are in. None of this is state: it decides only what is copied.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A block with more edited rows takes a new version, after which each other copy takes it whole once.
const MAX_EDITED_ROWS: u32 = 8;
/// So does any edited block this often, so that rows which have come to rest are no longer copied.
const RENEWAL_TICKS: usize = 64;

/// The default is that of empty blocks. Every other is used for one renewal in the whole process.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Version(u64);

impl Version {
    pub(crate) fn unused() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Default)]
struct Block {
    version: Version,
    /// Atomic because parallel batches can share a block of lists.
    edited: AtomicU64,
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

    /// `rows` has a bit for each row of the block, which must have been reserved.
    #[inline]
    pub(super) fn note_rows(&mut self, block: usize, rows: u64) {
        *self.blocks[block].edited.get_mut() |= rows;
    }

    #[inline]
    pub(super) fn note(&mut self, row: usize) {
        self.note_rows(row / 64, 1 << (row % 64));
    }

    #[inline]
    pub(super) fn note_shared(&self, row: usize) {
        self.blocks[row / 64].edited.fetch_or(1 << (row % 64), Relaxed);
    }

    #[inline]
    fn block(&self, block: usize) -> (Version, u64) {
        let block = self.blocks.get(block);
        block.map_or_else(Default::default, |block| (block.version, block.edited.load(Relaxed)))
    }

    /// The rows of a block that may differ from those of `other`.
    #[inline]
    pub(super) fn differences(&self, other: &Self, block: usize) -> u64 {
        let ((version, edited), (other_version, other_edited)) =
            (self.block(block), other.block(block));
        if version == other_version { edited | other_edited } else { u64::MAX }
    }

    /// Only for the end of a tick, when nothing points at a row.
    pub(super) fn renew(&mut self, version: Version, tick: u32) {
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let edited = *block.edited.get_mut();
            let is_due = number % RENEWAL_TICKS == tick as usize % RENEWAL_TICKS;
            if edited != 0 && (is_due || edited.count_ones() > MAX_EDITED_ROWS) {
                *block = Block { version, edited: AtomicU64::new(0) };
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
            (block.version, *block.edited.get_mut()) = source.block(number);
        }
    }
}
