//! One deadline for each of many things.

use std::collections::BTreeSet;
use std::time::Instant;

pub(super) struct Timers<K>(BTreeSet<(Instant, K)>);

impl<K> Default for Timers<K> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<K: Ord + Clone> Timers<K> {
    /// `kept` is where the owner remembers its deadline.
    pub(super) fn set(&mut self, key: &K, kept: &mut Option<Instant>, due: Option<Instant>) {
        if let Some(old) = std::mem::replace(kept, due) {
            self.0.remove(&(old, key.clone()));
        }
        self.0.extend(due.map(|due| (due, key.clone())));
    }

    pub(super) fn next(&self) -> Option<Instant> {
        self.0.first().map(|(due, _)| *due)
    }

    pub(super) fn take_due(&mut self, now: Instant) -> impl Iterator<Item = K> {
        std::iter::from_fn(move || {
            self.next().filter(|due| *due <= now)?;
            self.0.pop_first().map(|(_, key)| key)
        })
    }
}
