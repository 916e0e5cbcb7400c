//! The goals round which units are still gathering.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use samestep_core::parallel::for_each_part;
use samestep_core::{Entity, Tick, View};

use super::journey::{Journey, Parked};

/// A bit for the key of each goal that somebody is on the way to.
pub(crate) struct Gatherings([u64; 1 << 10]);

impl Gatherings {
    pub(crate) fn growing(tick: &Tick<'_>) -> Self {
        let bits = [const { AtomicU64::new(0) }; 1 << 10];
        for_each_part(tick.jobs(), tick.chunks::<&Journey>(), |chunk| {
            chunk.for_each(|_, journey| {
                let key = usize::from(journey.parked().gathering);
                let (word, bit) = (&bits[key / 64], 1 << (key % 64));
                if word.load(Relaxed) & bit == 0 {
                    word.fetch_or(bit, Relaxed);
                }
            });
        });
        Self(bits.map(AtomicU64::into_inner))
    }

    /// Whether a unit has come to rest at one of them.
    pub(crate) fn include(&self, view: &View<'_>, unit: Entity) -> bool {
        let key = view.get::<Parked>(unit).map(|parked| usize::from(parked.gathering));
        key.is_some_and(|key| self.0[key / 64] >> (key % 64) & 1 != 0)
    }
}
