//! Loops over the entities that have a set of components.
#![allow(unsafe_code)]

use super::view::Scope;
use super::{TypeClaim, View, misuse};
use crate::entity::Entity;
use crate::error::AccessError;
use crate::game::definition::{Builder, Catalogue, Kind};
use crate::game::presentation::Audience;
use crate::game::world::state::State;
use crate::reflect::Record;
use crate::storage::{PAGE_ROWS, ones};

pub(crate) const MAX_TERMS: usize = 16;

/// The first row of one page in each selected column.
pub(crate) type PageStarts = [*mut u8; MAX_TERMS];

/// One component that a loop or a parallel system takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The component's type.
    pub ty: TypeClaim,
    /// Whether it may be changed.
    pub writes: bool,
}

mod sealed {
    pub trait Sealed {}
}

/// The components that a loop takes: `&T`, `&mut T`, or a tuple of up to 12 of those.
pub trait Query: sealed::Sealed {
    /// What the loop's body gets.
    type Item<'a>;

    #[doc(hidden)]
    const LEN: usize;

    #[doc(hidden)]
    fn terms(visit: &mut impl FnMut(&'static str, Term));

    #[doc(hidden)]
    fn declare(game: &mut Builder, terms: &mut Vec<(String, Term)>);

    /// # Safety
    /// `starts` must be pages of this query's terms, in order, and nothing else may write that row
    /// (or, for a term that writes, read it) during `'a`.
    #[doc(hidden)]
    unsafe fn item<'a>(starts: &[*mut u8], row: usize) -> Self::Item<'a>;
}

/// A [`Query`] without `&mut`.
pub trait ReadOnly: Query {}

impl<T: Record> ReadOnly for &T {}

macro_rules! query_reference {
    ($writes:literal $($mutable:tt)?) => {
        impl<T: Record> sealed::Sealed for &$($mutable)? T {}

        impl<T: Record> Query for &$($mutable)? T {
            type Item<'a> = &'a $($mutable)? T;
            const LEN: usize = 1;

            #[inline]
            fn terms(visit: &mut impl FnMut(&'static str, Term)) {
                visit(T::ID, Term { ty: TypeClaim::of::<T>(), writes: $writes });
            }

            fn declare(game: &mut Builder, terms: &mut Vec<(String, Term)>) {
                game.with_schema::<T>(|game, schema| game.imply(Kind::Component, schema));
                Self::terms(&mut |id, term| terms.push((id.to_owned(), term)));
            }

            #[inline]
            unsafe fn item<'a>(starts: &[*mut u8], row: usize) -> Self::Item<'a> {
                const { assert!(align_of::<T>() <= 64) };
                // SAFETY: the page is 64-aligned and holds rows of this size, any bytes are a valid
                // `T`, and the caller rules out aliasing.
                unsafe { &$($mutable)? *starts[0].cast::<T>().add(row) }
            }
        }
    };
}
query_reference!(false);
query_reference!(true mut);

macro_rules! query_tuples {
    () => { query_tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        query_tuples!(@one $first $($rest)*);
        query_tuples!($($rest)*);
    };
    (@one $($part:ident)*) => {
        impl<$($part: Query),*> sealed::Sealed for ($($part,)*) {}
        impl<$($part: ReadOnly),*> ReadOnly for ($($part,)*) {}

        #[allow(unused, clippy::unused_unit)]
        impl<$($part: Query),*> Query for ($($part,)*) {
            type Item<'a> = ($($part::Item<'a>,)*);
            const LEN: usize = 0 $(+ $part::LEN)*;

            #[inline]
            fn terms(visit: &mut impl FnMut(&'static str, Term)) {
                $($part::terms(visit);)*
            }

            fn declare(game: &mut Builder, terms: &mut Vec<(String, Term)>) {
                $($part::declare(game, terms);)*
            }

            #[inline]
            unsafe fn item<'a>(starts: &[*mut u8], row: usize) -> Self::Item<'a> {
                let mut end = 0;
                ($({
                    end += $part::LEN;
                    // SAFETY: each part gets its own terms' pages, under the caller's guarantee.
                    unsafe { $part::item(&starts[end - $part::LEN..], row) }
                },)*)
            }
        }
    };
}
query_tuples!(A B C D E F G H I J K L);

/// Terms resolved to distinct columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection {
    slots: [usize; MAX_TERMS],
    terms: [Option<Term>; MAX_TERMS],
    /// A bit for each term that writes.
    written: u64,
    len: usize,
}

impl Selection {
    pub(crate) fn push(
        &mut self,
        components: &Catalogue,
        term: Term,
    ) -> Result<usize, AccessError> {
        let slot = components.checked_slot(term.ty)?;
        if self.slots().contains(&slot) || self.len == MAX_TERMS {
            return Err(AccessError::Limit("a loop takes at most 16 components, each once"));
        }
        (self.slots[self.len], self.terms[self.len]) = (slot, Some(term));
        self.written |= u64::from(term.writes) << self.len;
        self.len += 1;
        Ok(slot)
    }

    #[inline]
    pub(crate) fn slots(&self) -> &[usize] {
        &self.slots[..self.len]
    }

    /// Whether `Q` takes exactly these terms, in this order.
    pub(crate) fn is<Q: Query>(&self) -> bool {
        let (mut terms, mut same) = (self.terms.iter(), Q::LEN == self.len);
        Q::terms(&mut |_, term| same &= terms.next() == Some(&Some(term)));
        same
    }

    /// The live entities with all the components, among the 64 indices of one word.
    #[inline]
    pub(crate) fn word(&self, state: &State, word: usize) -> u64 {
        let columns = self.slots().iter().map(|&slot| state.columns[slot].present().word(word));
        columns.fold(state.entities.alive().word(word), |all, bits| all & bits)
    }

    #[inline]
    pub(crate) fn writes(&self) -> bool {
        self.written != 0
    }

    /// Notes that the terms which write have been handed out, for some `rows` of one word.
    #[inline]
    pub(crate) fn open(&self, state: &State, word: usize, rows: u64) {
        if rows != 0 {
            ones(0, self.written)
                .for_each(|term| state.columns[self.slots[term]].open_rows(word, rows));
        }
    }

    #[inline]
    pub(crate) fn page_starts(&self, state: &State, page: usize) -> PageStarts {
        let mut starts = [std::ptr::null_mut(); MAX_TERMS];
        for (start, &slot) in starts.iter_mut().zip(self.slots()) {
            *start = state.columns[slot].page_start(page);
        }
        starts
    }
}

impl View<'_> {
    fn select_term(&self, selection: &mut Selection, term: Term) -> Result<(), AccessError> {
        self.readable_slot(Kind::Component, term.ty)?;
        selection.push(self.rules.catalogue(Kind::Component), term).map(drop)
    }

    /// `None` if some component is not registered, so that no entity can have it.
    pub(super) fn select<Q: Query>(&self) -> Option<Selection> {
        let (mut selection, mut known) = (Selection::default(), true);
        Q::terms(&mut |id, term| match self.select_term(&mut selection, term) {
            Ok(()) => {}
            Err(AccessError::Unregistered) => known = false,
            Err(error) => misuse(id, error),
        });
        known.then_some(selection)
    }

    pub(super) fn select_raw(
        &self,
        types: &[impl Into<TypeClaim> + Copy],
    ) -> Result<Selection, AccessError> {
        let mut selection = Selection::default();
        for &ty in types {
            self.select_term(&mut selection, Term { ty: ty.into(), writes: false })?;
        }
        Ok(selection)
    }

    /// The number of bitset words to scan. No entity beyond them has all the components.
    fn words_of(&self, selection: &Selection) -> usize {
        let columns = selection.slots().iter().map(|&slot| &self.state().columns[slot]);
        columns.map(|column| column.present().word_count()).fold(self.word_count(), usize::min)
    }

    pub(super) fn word_count(&self) -> usize {
        self.state().entities.generations().len().div_ceil(64)
    }

    #[inline]
    fn shows_selected(&self, selection: &Selection, index: usize) -> bool {
        match (self.scope, selection.slots()) {
            (Scope::SeenBy(_), []) => self.shows(index, Some(Audience::Seen)),
            (Scope::SeenBy(_), slots) => {
                slots.iter().all(|&slot| self.shows(index, self.component_audience(slot)))
            }
            _ => true,
        }
    }

    /// Every live entity with all the components in `Q`, in ascending order.
    pub fn iter<Q: ReadOnly>(&self) -> impl Iterator<Item = (Entity, Q::Item<'_>)> {
        let state = self.state();
        let selection = self.select::<Q>();
        let words = selection.map_or(0, |selection| self.words_of(&selection));
        let selection = selection.unwrap_or_default();
        (0..words).filter(move |&word| selection.word(state, word) != 0).flat_map(move |word| {
            let starts = selection.page_starts(state, word * 64 / PAGE_ROWS);
            let indices = ones(word, selection.word(state, word));
            indices.filter(move |&index| self.shows_selected(&selection, index)).map(move |index| {
                // SAFETY: the row is present in each of `Q`'s columns. They are only read, the view
                // is borrowed, and no parallel system may read a column that it writes.
                (state.entities.handle(index), unsafe { Q::item(&starts, index % PAGE_ROWS) })
            })
        })
    }

    /// Calls `visit` with each live entity that has all of `types`, in ascending order, and with
    /// pointers to those components, until it returns false. They must not be written through.
    #[doc(hidden)]
    pub fn each_raw(
        &self,
        types: &[impl Into<TypeClaim> + Copy],
        mut visit: impl FnMut(Entity, &[*mut u8]) -> bool,
    ) -> Result<(), AccessError> {
        let (selection, state) = (self.select_raw(types)?, self.state());
        let indices =
            (0..self.words_of(&selection)).flat_map(|word| ones(word, selection.word(state, word)));
        indices.filter(|&index| self.shows_selected(&selection, index)).all(|index| {
            visit(
                state.entities.handle(index),
                &row_pointers(&selection, state, index)[..types.len()],
            )
        });
        Ok(())
    }
}

#[inline]
pub(super) fn row_pointers(selection: &Selection, state: &State, index: usize) -> PageStarts {
    let mut pointers = selection.page_starts(state, index / PAGE_ROWS);
    for (pointer, &slot) in pointers.iter_mut().zip(selection.slots()) {
        *pointer = pointer.wrapping_add(index % PAGE_ROWS * state.columns[slot].size());
    }
    pointers
}
