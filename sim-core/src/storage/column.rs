//! One component of every entity, in pages that are addressed by entity index and never move.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use samestep_config::Schema;

use super::editions::{Edition, Editions};
use super::edits::Edits;
use super::{Bits, Version, chain, for_each_run};

/// Rows in a page. Hashes are chained page by page, so changing this changes every hash.
pub(crate) const PAGE_ROWS: usize = 1024;
const PAGE_WORDS: usize = PAGE_ROWS / 64;
/// A page is hashed this often even if nobody has opened it, so that a stray write comes to light.
const REHASH_TICKS: usize = 16;

/// Zeroed memory, reached only through its raw pointer so that games may keep pointers into it.
struct Page {
    start: NonNull<u8>,
    layout: Layout,
    /// The edition that was last hashed, the running hash before it, and the one after it.
    hashed: Mutex<Option<(Edition, u64, u64)>>,
}

// SAFETY: a page owns its plain bytes, as a `Box<[u8]>` would.
unsafe impl Send for Page {}
// SAFETY: writes through a shared page happen only in parallel systems, each to rows that no other
// thread reads or writes.
unsafe impl Sync for Page {}

impl Page {
    fn new(row_size: usize) -> Self {
        let layout = Layout::from_size_align((row_size * PAGE_ROWS).max(64), 64)
            .expect("a component's size is limited");
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout));
        Self { start, layout, hashed: Mutex::default() }
    }

    #[inline]
    fn bytes(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.layout.size());
        // SAFETY: the range lies within this page, whose bytes are all initialised.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().add(range.start), range.len()) }
    }

    #[inline]
    fn bytes_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.layout.size());
        // SAFETY: as in `bytes`, and the page is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr().add(range.start), range.len()) }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}

/// Absent rows are zero, so runs of rows can be hashed and copied whole.
pub(crate) struct Column {
    size: usize,
    present: Bits,
    /// Has a block for each word of `present`.
    edits: Edits,
    editions: Editions,
    pages: Vec<Option<Page>>,
    /// For 64 rows, zero at each byte of padding and all ones elsewhere. Empty without padding.
    padding_mask: Vec<u8>,
}

impl Column {
    pub(crate) fn new(schema: &Schema) -> Self {
        let masked_rows = if schema.has_padding() { 64 } else { 0 };
        let padding_mask = schema.without_padding(&vec![0xff; schema.size() * masked_rows]);
        let (present, edits, editions) = Default::default();
        Self { size: schema.size(), present, edits, editions, pages: Vec::new(), padding_mask }
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn memory(&self) -> usize {
        self.pages.iter().flatten().map(|page| page.layout.size()).sum()
    }

    #[inline]
    pub(crate) fn present(&self) -> &Bits {
        &self.present
    }

    #[inline]
    fn span(&self, index: usize) -> Range<usize> {
        let start = index % PAGE_ROWS * self.size;
        start..start + self.size
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&[u8]> {
        if !self.present.contains(index) {
            return None;
        }
        Some(self.pages[index / PAGE_ROWS].as_ref()?.bytes(self.span(index)))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut [u8]> {
        if !self.present.contains(index) {
            return None;
        }
        self.open(index);
        let span = self.span(index);
        Some(self.pages[index / PAGE_ROWS].as_mut()?.bytes_mut(span))
    }

    /// A write through [`page_start`](Self::page_start) needs this or [`open_rows`](Self::open_rows),
    /// before its system ends.
    #[inline]
    pub(crate) fn open(&mut self, index: usize) {
        self.edits.note(index);
        self.editions.open(index);
    }

    /// `rows` has a bit for each row of one word of [`present`](Self::present).
    #[inline]
    pub(crate) fn open_rows(&self, word: usize, rows: u64) {
        self.edits.note_shared(word, rows);
        self.editions.open(word * 64);
    }

    pub(crate) fn open_all(&mut self) {
        self.edits.note_all();
        self.editions.open_all();
    }

    pub(crate) fn renew(&mut self, version: Version, tick: u32) {
        self.edits.renew(version, tick);
        self.editions.close(version);
    }

    #[inline]
    pub(crate) fn edition(&self, page: usize) -> Option<Edition> {
        self.editions.get(page)
    }

    pub(crate) fn has_open_page(&self) -> bool {
        (0..self.pages.len()).any(|page| self.edition(page).is_none())
    }

    /// The first row of a page, or null if it has never held one.
    #[inline]
    pub(crate) fn page_start(&self, page: usize) -> *mut u8 {
        let page = self.pages.get(page).and_then(Option::as_ref);
        page.map_or(std::ptr::null_mut(), |page| page.start.as_ptr())
    }

    fn page_mut(&mut self, page: usize) -> &mut Page {
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, || None);
        }
        self.pages[page].get_or_insert_with(|| Page::new(self.size))
    }

    /// Makes the row present, and returns it to be filled.
    pub(crate) fn insert(&mut self, index: usize) -> &mut [u8] {
        self.present.insert(index);
        self.edits.reserve(index + 1);
        self.editions.reserve(index + 1);
        self.open(index);
        let span = self.span(index);
        self.page_mut(index / PAGE_ROWS).bytes_mut(span)
    }

    /// Makes the row absent. Its bytes stay until [`wipe`](Self::wipe), as a game may still point
    /// at them.
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let was_present = self.present.contains(index);
        if was_present {
            self.present.remove(index);
            self.open(index);
        }
        was_present
    }

    /// Zeroes the row if it is absent.
    pub(crate) fn wipe(&mut self, index: usize) {
        if !self.present.contains(index) {
            self.open(index);
            let span = self.span(index);
            self.page_mut(index / PAGE_ROWS).bytes_mut(span).fill(0);
        }
    }

    pub(crate) fn reserve(&mut self, rows: usize) {
        self.present.reserve(rows);
        self.edits.reserve(rows);
        self.editions.reserve(rows);
        for page in 0..rows.div_ceil(PAGE_ROWS) {
            self.page_mut(page);
        }
    }

    /// The byte ranges that cover the runs of occupied 64-row blocks, given a page's `words`.
    fn extents(words: &[u64], size: usize) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        words.chunk_by(|a, b| (*a == 0) == (*b == 0)).filter_map(move |run| {
            let start = end;
            end += run.len() * 64 * size;
            (run[0] != 0).then_some(start..end)
        })
    }

    pub(crate) fn clear_padding(&mut self) {
        if self.padding_mask.is_empty() {
            return;
        }
        let pages = self.pages.iter_mut().zip(self.present.used_words().chunks(PAGE_WORDS));
        for (number, (page, words)) in pages.enumerate() {
            let Some(page) = page.as_mut().filter(|_| self.editions.get(number).is_none()) else {
                continue;
            };
            for extent in Self::extents(words, self.size) {
                for block in page.bytes_mut(extent).chunks_exact_mut(self.padding_mask.len()) {
                    block.iter_mut().zip(&self.padding_mask).for_each(|(byte, mask)| *byte &= mask);
                }
            }
        }
    }

    /// With a `turn`, which must rise by one a tick, it skips most pages that it has hashed before.
    pub(crate) fn hash(&self, seed: u64, turn: Option<usize>) -> u64 {
        let pages = self.pages.iter().zip(self.present.used_words().chunks(PAGE_WORDS));
        pages.enumerate().fold(self.present.hash(seed), |before, (number, (page, words))| {
            let Some(page) = page else { return before };
            let read = || {
                let extents = Self::extents(words, self.size);
                extents.fold(before, |hash, extent| chain(hash, page.bytes(extent)))
            };
            let Some((turn, edition)) = turn.zip(self.edition(number)) else { return read() };
            let mut hashed = page.hashed.lock().unwrap_or_else(PoisonError::into_inner);
            let is_due = turn.wrapping_add(number).is_multiple_of(REHASH_TICKS);
            let known = hashed.filter(|old| (old.0, old.1) == (edition, before) && !is_due);
            hashed.insert(known.unwrap_or_else(|| (edition, before, read()))).2
        })
    }

    /// Becomes equal to `source`, a column of the same component, by copying the rows that may differ.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let words = self.present.used_words().len().max(source.present.used_words().len());
        for first_word in (0..words).step_by(PAGE_WORDS) {
            let mut pending = 0..0;
            for word in first_word..first_word + PAGE_WORDS {
                if self.present.word(word) | source.present.word(word) == 0 {
                    continue;
                }
                for_each_run(word, self.edits.differences(&source.edits, word), |rows| {
                    if rows.start == pending.end {
                        pending.end = rows.end;
                    } else {
                        self.copy_rows(source, std::mem::replace(&mut pending, rows));
                    }
                });
            }
            self.copy_rows(source, pending);
        }
        self.present.copy_from(&source.present);
        self.edits.copy_from(&source.edits);
        self.editions.copy_from(&source.editions);
    }

    /// The rows lie in one page.
    #[inline]
    fn copy_rows(&mut self, source: &Self, rows: Range<usize>) {
        if rows.is_empty() {
            return;
        }
        let (page, start) = (rows.start / PAGE_ROWS, self.span(rows.start).start);
        let extent = start..start + rows.len() * self.size;
        let target = self.page_mut(page).bytes_mut(extent.clone());
        match source.pages.get(page) {
            Some(Some(page)) => target.copy_from_slice(page.bytes(extent)),
            _ => target.fill(0),
        }
    }
}
