//! Editing a list.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use super::misuse;
use crate::reflect::Record;
use crate::storage::RawList;

/// A list opened for editing. It dereferences to a slice; an index past its end means its end.
pub struct ListMut<'a, T>(RawList<'a>, PhantomData<T>);

impl<'a, T: Record> ListMut<'a, T> {
    pub(crate) fn new(list: RawList<'a>) -> Self {
        Self(list, PhantomData)
    }

    /// Replaces the elements in `range`.
    pub fn splice(&mut self, range: Range<usize>, elements: &[T]) {
        let outcome = self.0.splice(range, bytemuck::cast_slice(elements));
        outcome.unwrap_or_else(|error| misuse(T::ID, error));
    }

    /// Preallocates room for this many more elements. It changes no result.
    pub fn reserve(&mut self, elements: usize) {
        self.0.reserve(elements);
    }

    /// Appends an element.
    pub fn push(&mut self, element: T) {
        self.insert(self.len(), element);
    }

    /// Inserts an element before `index`.
    pub fn insert(&mut self, index: usize, element: T) {
        self.splice(index..index, &[element]);
    }

    /// Takes out the element at `index`, keeping the others' order.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        let element = *self.get(index)?;
        self.splice(index..index + 1, &[]);
        Some(element)
    }

    /// Keeps only the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.splice(len..usize::MAX, &[]);
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Keeps only the elements that `keep` accepts, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&self[index]) {
                self[kept] = self[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }
}

impl<T: Record> Deref for ListMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.0.bytes())
    }
}

impl<T: Record> DerefMut for ListMut<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.0.bytes_mut())
    }
}
