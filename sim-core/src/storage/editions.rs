//! Tells whether a page of rows still holds what it once did, so that work on it need not be repeated.
//!
//! None of this is state: it decides only what is skipped.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::PAGE_ROWS;
use super::edits::Version;

/// The page has been opened for writing since the last tick ended.
const OPEN: u64 = u64::MAX;

/// Names the contents of a [`Chunk`](crate::Chunk). It differs from peer to peer, so keep it only in
/// a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition(u64);

impl Edition {
    /// That of several pages together. Versions only rise, so the latest tells what the rest held.
    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

/// For each page, the version of the last tick in which it was opened.
#[derive(Debug, Default)]
pub(crate) struct Editions(Vec<AtomicU64>);

impl Editions {
    #[inline]
    pub(super) fn reserve(&mut self, rows: usize) {
        if self.0.len() < rows.div_ceil(PAGE_ROWS) {
            self.0.resize_with(rows.div_ceil(PAGE_ROWS), AtomicU64::default);
        }
    }

    /// The row must have been reserved.
    #[inline]
    pub(super) fn open(&self, row: usize) {
        self.0[row / PAGE_ROWS].store(OPEN, Relaxed);
    }

    pub(super) fn open_all(&mut self) {
        self.0.iter_mut().for_each(|page| *page.get_mut() = OPEN);
    }

    /// Only for the end of a tick, when nothing points at a row.
    pub(super) fn close(&mut self, version: Version) {
        let open = self.0.iter_mut().map(AtomicU64::get_mut).filter(|page| **page == OPEN);
        open.for_each(|page| *page = version.0);
    }

    #[inline]
    fn raw(&self, page: usize) -> u64 {
        self.0.get(page).map_or(0, |page| page.load(Relaxed))
    }

    /// `None` while the page is open.
    #[inline]
    pub(crate) fn get(&self, page: usize) -> Option<Edition> {
        Some(self.raw(page)).filter(|&raw| raw != OPEN).map(Edition)
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.reserve(source.0.len() * PAGE_ROWS);
        self.0.iter_mut().enumerate().for_each(|(page, own)| *own.get_mut() = source.raw(page));
    }
}
