//! Loops that a serial system shares out among threads itself.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use super::query::Selection;
use super::{Query, ReadOnly, Row, Tick};
use crate::entity::Entity;
use crate::game::world::journal::Place;
use crate::game::world::state::State;
use crate::storage::{Edition, PAGE_ROWS, for_each_run};

const PAGE_WORDS: usize = PAGE_ROWS / 64;

/// The entities with all the components in `Q`, within one range of indices. It can be sent to one
/// of the [jobs](Tick::jobs).
pub struct Chunk<'a, Q> {
    state: &'a State,
    selection: Selection,
    page: usize,
    query: PhantomData<fn() -> Q>,
}

impl<Q: Query> Chunk<'_, Q> {
    /// The entity indices that it covers. One chunk's end is the next one's start.
    pub fn indices(&self) -> Range<usize> {
        let count = self.state.entities.generations().len();
        self.page * PAGE_ROWS..count.min((self.page + 1) * PAGE_ROWS)
    }

    fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let words = self.page * PAGE_WORDS..self.indices().end.div_ceil(64);
        words.map(|word| (word, self.selection.word(self.state, word)))
    }

    /// How many entities it has.
    pub fn count(&self) -> usize {
        self.words().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    /// A quick test of whether an entity within its range is one of them.
    pub fn members(&self) -> impl Fn(Entity) -> bool + use<Q> {
        let mut words = [0; PAGE_WORDS];
        self.words().for_each(|(word, bits)| words[word % PAGE_WORDS] = bits);
        move |entity| {
            words[entity.index() as usize / 64 % PAGE_WORDS] >> (entity.index() % 64) & 1 != 0
        }
    }

    /// While this stays the same, so do the chunk's entities, their owners, and all components of the
    /// types in `Q` within its range. A cache can then keep what it has worked out from them, also
    /// across a restore. It is `None` if any of them has been opened for writing in this tick.
    pub fn edition(&self) -> Option<Edition> {
        let mut columns = self.selection.slots().iter().map(|&slot| &self.state.columns[slot]);
        let entities = self.state.entities.edition(self.page)?;
        columns.try_fold(entities, |all, column| Some(all.with(column.edition(self.page)?)))
    }

    /// Calls `visit` with each of its entities, in ascending order.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Entity, Q::Item<'_>)) {
        if self.selection.writes() {
            self.words().for_each(|(word, bits)| self.selection.open(self.state, word, bits));
        }
        self.for_each_row(
            #[inline(always)]
            |entity, row| visit(entity, row.item),
        );
    }

    /// The same for a loop that changes few of them.
    #[inline(always)]
    pub fn for_each_row(self, mut visit: impl FnMut(Entity, Row<'_, Q>)) {
        let starts = self.selection.page_starts(self.state, self.page);
        let generations = self.state.entities.generations();
        for (word, bits) in self.words() {
            let mut opened = 0;
            for_each_run(
                word,
                bits,
                #[inline(always)]
                |run| {
                    for (index, &generation) in run.clone().zip(&generations[run]) {
                        // SAFETY: the row is present in each of `Q`'s distinct columns. If `Q` writes,
                        // this is the only chunk of its page, and the tick is borrowed exclusively.
                        let item = unsafe { Q::item(&starts, index % PAGE_ROWS) };
                        let row = Row { item, opened: (&mut opened, index % 64) };
                        visit(Entity::new(index as u32, generation), row);
                    }
                },
            );
            self.selection.open(self.state, word, opened);
        }
    }
}

impl Tick<'_> {
    /// Every live entity with all the components in `Q`, in ascending chunks.
    pub fn chunks<Q: ReadOnly>(&self) -> impl ExactSizeIterator<Item = Chunk<'_, Q>> + Send {
        self.unchecked_chunks()
    }

    /// [`chunks`](Self::chunks) for a query that writes.
    pub fn chunks_mut<Q: Query>(&mut self) -> impl ExactSizeIterator<Item = Chunk<'_, Q>> + Send {
        self.world_mut().changes.end();
        let selection = self.select::<Q>().unwrap_or_default();
        if self.world().journal.is_kept {
            selection.slots().iter().for_each(|&slot| self.before_writing(Place::Column(slot)));
        }
        self.unchecked_chunks()
    }

    fn unchecked_chunks<Q: Query>(&self) -> impl ExactSizeIterator<Item = Chunk<'_, Q>> + Send {
        let (state, selection) = (self.state(), self.select::<Q>());
        let pages = selection.map_or(0, |_| state.entities.generations().len().div_ceil(PAGE_ROWS));
        let selection = selection.unwrap_or_default();
        (0..pages).map(move |page| Chunk { state, selection, page, query: PhantomData })
    }

    /// Calls `visit` with every live entity that has all the components in `Q`, in ascending order.
    #[inline]
    pub fn for_each<Q: Query>(&mut self, mut visit: impl FnMut(Entity, Q::Item<'_>)) {
        self.chunks_mut::<Q>().for_each(|chunk| chunk.for_each(&mut visit));
    }
}
