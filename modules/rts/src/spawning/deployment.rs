//! Finds room for the starting units, at a cost that follows their number and not their rows'.

use std::collections::BTreeMap;

use samestep_core::View;
use samestep_core::math::{Fixed, Vector2};

use super::taken::Taken;
use crate::ground::{Disc, PlaceSearch, Region};
use crate::navigation::{Navigation, Walker};

/// Until searches have passed so many taken places in all, each row searches from its own point.
const PASSES_BEFORE_SHARING: usize = 1 << 20;
/// A search that has passed fewer taken places than this is not worth sharing.
const SHORT_SEARCH: usize = 64;
/// Blocks are from 2^-4 m to 2^13 m wide, in bits of a raw coordinate.
const BLOCK_BITS: std::ops::RangeInclusive<u32> = 28..=45;

/// Units of one radius on one stretch of connected ground, and a square block of that: its bits,
/// column and row.
type Block = (Fixed, (Walker, Option<Region>), u32, [i64; 2]);

/// The ground that is taken, and the searches that may be carried on.
///
/// Rows whose points lie deep in one crowd would each search through all of it. So a row carries on
/// an earlier search if that began near its point, compared with how far it has had to go.
pub(super) struct Deployment<'a> {
    navigation: &'a Navigation,
    taken: Taken,
    /// Each with its origin, and how many places it has gone through.
    searches: Vec<(PlaceSearch<'a>, Vector2, usize)>,
    shared: BTreeMap<Block, usize>,
    passed: usize,
}

impl<'a> Deployment<'a> {
    pub(super) fn new(navigation: &'a Navigation, view: &View<'_>) -> Self {
        let mut taken = Taken::default();
        taken.fill(view);
        Self { navigation, taken, searches: Vec::new(), shared: BTreeMap::new(), passed: 0 }
    }

    /// Takes up to `count` places near `origin`, where a unit of `radius` must fit.
    pub(super) fn place(
        &mut self,
        walker: Walker,
        origin: Vector2,
        radius: Fixed,
        count: usize,
    ) -> Vec<Vector2> {
        let ground = self.navigation.ground(walker);
        // Players who have the same ground share their searches.
        let player = if self.navigation.has_gates() { walker.player } else { 0 };
        let region =
            (Walker { player, ..walker }, ground.and_then(|it| it.region_at(origin, radius)));
        let block =
            |at: Vector2, bits| (radius, region, bits, [at.x, at.y].map(|part| part.raw() >> bits));
        let earlier =
            BLOCK_BITS.rev().find_map(|bits| self.shared.get(&block(origin, bits)).copied());
        let index = earlier.unwrap_or_else(|| {
            self.searches.push((PlaceSearch::new(ground, origin, radius), origin, 0));
            self.searches.len() - 1
        });
        let (search, start, length) = &mut self.searches[index];
        let before = *length;
        let free = search.inspect(|_| *length += 1).filter(|&at| !self.taken.crowds(at, radius));
        let places: Vec<_> = free.take(count).collect();
        places.iter().for_each(|&centre| self.taken.push(Disc { centre, radius }));

        let passed = *length - before - places.len();
        self.passed += passed;
        if earlier.is_some() || passed >= SHORT_SEARCH && self.passed > PASSES_BEFORE_SHARING {
            // The block is at most about half as wide as the search has gone far.
            let bits = (radius.raw() * length.isqrt() as i64 / 2).max(1).ilog2();
            let bits = bits.clamp(*BLOCK_BITS.start(), *BLOCK_BITS.end());
            self.shared.insert(block(*start, bits), index);
        } else {
            self.searches.pop();
        }
        places
    }
}
