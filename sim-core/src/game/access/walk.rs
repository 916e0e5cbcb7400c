//! Loops whose body may change anything.

use super::query::{PageStarts, Selection, row_pointers};
use super::{ReadOnly, Tick, TypeClaim};
use crate::entity::Entity;
use crate::error::AccessError;
use crate::game::world::journal::Place;
use crate::game::world::lock;

/// The position of a running loop. It borrows nothing, so a loop body in another language may use
/// any pointer to the tick that it has.
pub struct Walk {
    selection: Selection,
    /// The entities that matched when it began, and are still to come.
    matched: Vec<u64>,
    word: usize,
    /// The entity that the enclosing code was running for.
    outer: Entity,
}

impl Tick<'_> {
    /// Like [`for_each`](Self::for_each), but `visit` gets the tick and may change anything.
    ///
    /// The loop skips entities that started matching after it began, and those that have stopped
    /// matching.
    pub fn visit<Q: ReadOnly>(&mut self, mut visit: impl FnMut(&mut Self, Entity)) {
        let Some(selection) = self.select::<Q>() else { return };
        let mut walk = self.walk(selection);
        while let Some(entity) = self.advance(&mut walk) {
            visit(self, entity);
        }
        self.end_walk(walk);
    }

    /// Begins a [`visit`](Self::visit) that the caller drives.
    #[doc(hidden)]
    pub fn begin_walk(&self, types: &[TypeClaim]) -> Result<Walk, AccessError> {
        self.select_raw(types).map(|selection| self.walk(selection))
    }

    /// The next entity, with pointers to its components that stay valid until the system returns.
    /// They may be written through only if it `writes`.
    #[doc(hidden)]
    #[inline]
    pub fn next_in_walk(&mut self, walk: &mut Walk, writes: bool) -> Option<(Entity, PageStarts)> {
        let entity = self.advance(walk)?;
        let index = entity.index() as usize;
        for &slot in if writes { walk.selection.slots() } else { &[] } {
            self.world_mut().changes.note(entity, Some(slot));
            self.before_writing(Place::Row { slot, index });
            self.state_mut().columns[slot].open(index);
        }
        Some((entity, row_pointers(&walk.selection, self.state(), index)))
    }

    /// Ends a walk, wherever it is.
    #[doc(hidden)]
    pub fn end_walk(&mut self, walk: Walk) {
        self.world_mut().spawns.cause.entity = walk.outer;
        lock(&self.environment.spare_masks).push(walk.matched);
    }

    fn walk(&self, selection: Selection) -> Walk {
        let mut matched = lock(&self.environment.spare_masks).pop().unwrap_or_default();
        matched.clear();
        matched.extend((0..self.word_count()).map(|word| selection.word(self.state(), word)));
        Walk { selection, matched, word: 0, outer: self.world().spawns.cause.entity }
    }

    #[inline]
    fn advance(&mut self, walk: &mut Walk) -> Option<Entity> {
        loop {
            let bits = walk.matched.get_mut(walk.word)?;
            if *bits == 0 {
                walk.word += 1;
                continue;
            }
            let bit = bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            if walk.selection.word(self.state(), walk.word) >> bit & 1 == 1 {
                let entity = self.state().entities.handle(walk.word * 64 + bit);
                self.world_mut().spawns.cause.entity = entity;
                return Some(entity);
            }
        }
    }
}
