//! The variable-length lists of one element type.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use samestep_config::Schema;

use super::edits::Edits;
use super::{Bytes, Version, chain, ones};
use crate::entity::{MAX_PLAYERS, Player, Subject};
use crate::error::AccessError;

pub(crate) const MAX_LIST_BYTES: usize = 256 << 20;

/// The world's list is in slot 0, then come the players', then the entities' by index.
const FIRST_ENTITY_SLOT: usize = MAX_PLAYERS + 1;

/// A world list of at least this size has its hash cached until it is opened for editing.
const LARGE_BYTES: usize = 256 << 10;

/// Each list has its own allocation, so growing one moves no other.
#[derive(Default)]
pub(crate) struct Lists {
    slots: Vec<UnsafeCell<Bytes>>,
    /// A bit for each slot that is not empty. Atomic because parallel batches can share a word.
    filled: Vec<AtomicU64>,
    edits: Edits,
    /// Of a large list of the world's. No parallel system edits that one.
    world_hash: OnceLock<u64>,
}

// SAFETY: a slot is written through a shared reference only by `edit_shared`, whose caller
// guarantees that no other thread touches that slot.
unsafe impl Sync for Lists {}

impl Lists {
    pub(crate) fn entity_slot(index: usize) -> usize {
        FIRST_ENTITY_SLOT + index
    }

    /// The index of the entity whose list is in `slot`, unless it is the world's or a player's.
    pub(crate) fn entity_index(slot: usize) -> Option<usize> {
        slot.checked_sub(FIRST_ENTITY_SLOT)
    }

    pub(crate) fn subject(
        slot: usize,
        handle: impl FnOnce(usize) -> crate::entity::Entity,
    ) -> Subject {
        match slot {
            0 => Subject::World,
            1..FIRST_ENTITY_SLOT => Subject::Player(Player(slot as u8)),
            _ => Subject::Entity(handle(slot - FIRST_ENTITY_SLOT)),
        }
    }

    #[inline]
    pub(crate) fn get(&self, slot: usize) -> &[u8] {
        match self.slots.get(slot) {
            // SAFETY: a parallel system writes only entities' lists, and may not read those of that type.
            Some(list) => unsafe { &*list.get() },
            None => bytemuck::cast_slice::<u64, u8>(&[]),
        }
    }

    pub(crate) fn memory(&self) -> usize {
        (0..self.slots.len()).map(|slot| size_of::<Bytes>() + self.get(slot).len()).sum()
    }

    pub(crate) fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize_with(slots, UnsafeCell::default);
            self.filled.resize_with(slots.div_ceil(64), AtomicU64::default);
            self.edits.reserve(slots);
        }
    }

    pub(crate) fn edit(&mut self, slot: usize, element_size: usize) -> RawList<'_> {
        self.reserve(slot + 1);
        if slot == 0 {
            self.world_hash.take();
        }
        // SAFETY: all slots are borrowed exclusively.
        unsafe { self.edit_shared(slot, element_size) }
    }

    /// # Safety
    /// Nothing else may touch this slot while the result lives.
    pub(crate) unsafe fn edit_shared(&self, slot: usize, element_size: usize) -> RawList<'_> {
        self.edits.note_shared(slot / 64, 1 << (slot % 64));
        // SAFETY: the caller has this slot to itself.
        let bytes = unsafe { &mut *self.slots[slot].get() };
        RawList { bytes, element_size, filled: &self.filled[slot / 64], bit: 1 << (slot % 64) }
    }

    /// Empties a list, but keeps its memory for the next entity there.
    pub(crate) fn clear(&mut self, slot: usize) {
        if let Some(list) = self.slots.get_mut(slot) {
            list.get_mut().clear();
            self.edits.note(slot);
            *self.filled[slot / 64].get_mut() &= !(1 << (slot % 64));
        }
    }

    /// The slots that are not empty, ascending.
    pub(crate) fn filled_slots(&self) -> impl Iterator<Item = usize> {
        self.filled.iter().enumerate().flat_map(|(word, bits)| ones(word, bits.load(Relaxed)))
    }

    pub(crate) fn clear_padding(&mut self, schema: &Schema) {
        if schema.has_padding() {
            self.world_hash.take();
        }
        for (word, bits) in self.filled.iter_mut().enumerate().filter(|_| schema.has_padding()) {
            ones(word, *bits.get_mut())
                .for_each(|slot| schema.clear_padding(self.slots[slot].get_mut()));
        }
    }

    /// `seed` is always the key of their type.
    pub(crate) fn hash(&self, seed: u64) -> u64 {
        self.filled_slots().fold(seed, |hash, slot| match self.get(slot) {
            list if slot == 0 && list.len() >= LARGE_BYTES => {
                *self.world_hash.get_or_init(|| chain(hash, list))
            }
            list => chain(hash.wrapping_add(slot as u64), list),
        })
    }

    pub(crate) fn open_all(&mut self) {
        self.edits.note_all();
    }

    pub(crate) fn renew(&mut self, version: Version, tick: u32) {
        self.edits.renew(version, tick);
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.reserve(source.slots.len());
        self.world_hash.clone_from(&source.world_hash);
        for (word, bits) in self.filled.iter_mut().enumerate() {
            let wanted = source.filled.get(word).map_or(0, |bits| bits.load(Relaxed));
            let filled = std::mem::replace(bits.get_mut(), wanted) | wanted;
            for slot in ones(word, filled & self.edits.differences(&source.edits, word)) {
                self.slots[slot].get_mut().assign(source.get(slot));
            }
        }
        self.edits.copy_from(&source.edits);
    }
}

/// A list opened for editing, as bytes.
pub struct RawList<'a> {
    bytes: &'a mut Bytes,
    element_size: usize,
    filled: &'a AtomicU64,
    bit: u64,
}

impl RawList<'_> {
    /// The size of one element.
    pub fn element_size(&self) -> usize {
        self.element_size
    }

    /// The elements.
    pub fn bytes(&self) -> &[u8] {
        self.bytes
    }

    /// The elements, to be changed in place.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.bytes
    }

    pub(crate) fn reserve(&mut self, elements: usize) {
        self.bytes.reserve(elements.saturating_mul(self.element_size).min(MAX_LIST_BYTES));
    }

    /// Replaces the elements in `range`, which is first cut to the list's length.
    pub fn splice(&mut self, range: Range<usize>, elements: &[u8]) -> Result<(), AccessError> {
        if !elements.len().is_multiple_of(self.element_size) {
            return Err(AccessError::WrongSize { registered: self.element_size });
        }
        let offset = |index: usize| index.saturating_mul(self.element_size).min(self.bytes.len());
        let removed = offset(range.start)..offset(range.end.max(range.start));
        if self.bytes.len() - removed.len() + elements.len() > MAX_LIST_BYTES {
            return Err(AccessError::Limit("a list holds at most 256 MiB"));
        }
        let was_empty = self.bytes.is_empty();
        self.bytes.splice(removed, elements);
        if was_empty != self.bytes.is_empty() {
            self.filled.fetch_xor(self.bit, Relaxed);
        }
        Ok(())
    }
}
