//! Components that a loop reads first, and opens for writing only if it must.

use std::ops::Deref;

use super::Query;

/// One entity's components. It dereferences to them for reading.
///
/// Snapshots and hashes skip what nobody has opened, so a loop that changes few of its entities
/// should open only those.
pub struct Row<'a, Q: Query> {
    pub(super) item: Q::Item<'a>,
    /// A bit for each row of a block of 64, and this row's place among them.
    pub(super) opened: (&'a mut u64, usize),
}

impl<'a, Q: Query> Deref for Row<'a, Q> {
    type Target = Q::Item<'a>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.item
    }
}

impl<'a, Q: Query> Row<'a, Q> {
    /// Gives the components for writing.
    #[inline]
    pub fn open(self) -> Q::Item<'a> {
        *self.opened.0 |= 1 << self.opened.1;
        self.item
    }
}
