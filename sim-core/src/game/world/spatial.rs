//! A grid of where entities stood when the tick began.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use bytemuck::{Pod, Zeroable};

use super::lock;
use super::state::State;
use crate::entity::Entity;
use crate::game::definition::Rules;
use crate::math::{Fixed, Vector2};
use crate::storage::Bits;

/// Cells are 4 m squares.
const CELL_SHIFT: u32 = 32 + 2;
pub(crate) const CELL_SIZE: Fixed = Fixed::from_raw(1 << CELL_SHIFT);

/// An entity that a spatial query found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Neighbor {
    /// Which one.
    pub entity: Entity,
    /// Where it stood when the tick began, or where it was put if it is newer than that.
    pub position: Vector2,
}

/// Cell coordinates wrap round a square of buckets, so the world needs no bounds.
#[derive(Default)]
pub(crate) struct Grid {
    side: usize,
    /// Where each bucket starts in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<Neighbor>,
    unsorted: Vec<Neighbor>,
    newcomers: Newcomers,
    listed: Bits,
    /// How many searches from serial code are running a callback, perhaps in another language.
    searches: AtomicU32,
}

impl Grid {
    fn rebuild(&mut self, state: &State, rules: &Rules) {
        self.newcomers.clear();
        self.listed.copy_from(state.columns[rules.transform_slot].present());
        self.unsorted.clear();
        self.unsorted.extend(self.listed.iter().filter_map(|index| {
            let position = state.transform(rules, index)?.position.xy();
            Some(Neighbor { entity: state.entities.handle(index), position })
        }));
        self.side = side_for(self.unsorted.len());
        let side = self.side;

        self.starts.clear();
        self.starts.resize(side * side + 1, 0);
        self.unsorted.iter().for_each(|entry| self.starts[bucket(entry.position, side)] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(self.unsorted.len(), Neighbor::default());
        for entry in self.unsorted.iter().rev() {
            let start = &mut self.starts[bucket(entry.position, side)];
            *start -= 1;
            self.sorted[*start as usize] = *entry;
        }
    }

    /// Visits, once each, at least every entity in the box. Returns whether that was all of them.
    #[inline]
    pub(crate) fn visit(
        &self,
        min: Vector2,
        max: Vector2,
        mut visit: impl FnMut(&Neighbor),
    ) -> bool {
        let side = self.side;
        let (columns, rows) = (span(min.x, max.x, side), span(min.y, max.y, side));
        let first = wrap(cell(min.x), side);
        for row in 0..rows {
            let starts = &self.starts[wrap(cell(min.y) + row as i64, side) * side..];
            let wrapped = (first + columns).saturating_sub(side);
            for (from, to) in [(first, first + columns - wrapped), (0, wrapped)] {
                self.sorted[starts[from] as usize..starts[to] as usize].iter().for_each(&mut visit);
            }
        }
        self.newcomers.visit(min, max, visit) && columns == side && rows == side
    }

    /// Marks a search as running. Nothing may be added to the grid until the result is dropped.
    pub(crate) fn search(&self) -> impl Drop {
        struct Search<'a>(&'a AtomicU32);
        impl Drop for Search<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Relaxed);
            }
        }
        self.searches.fetch_add(1, Relaxed);
        Search(&self.searches)
    }
}

/// Entities that have been given their first transform since the grid was built. Beyond a few, they
/// are chained in buckets of their own, which double in number as they fill.
#[derive(Default)]
struct Newcomers {
    all: Vec<Neighbor>,
    /// Zero while there are no buckets.
    side: usize,
    /// The index in `all` of each bucket's newest entry, and for each entry, the index of the one
    /// before it.
    heads: Vec<u32>,
    links: Vec<u32>,
}

impl Newcomers {
    const FEW: usize = 64;
    const END: u32 = u32::MAX;

    fn clear(&mut self) {
        self.all.clear();
        self.side = 0;
    }

    fn push(&mut self, newcomer: Neighbor) {
        self.all.push(newcomer);
        if self.all.len() <= Self::FEW {
            return;
        }
        if self.all.len() > self.side * self.side {
            self.side = side_for(self.all.len());
            self.heads.clear();
            self.heads.resize(self.side * self.side, Self::END);
            self.links.clear();
        }
        for place in self.links.len()..self.all.len() {
            let head = &mut self.heads[bucket(self.all[place].position, self.side)];
            self.links.push(std::mem::replace(head, place as u32));
        }
    }

    /// As [`Grid::visit`].
    #[inline]
    fn visit(&self, min: Vector2, max: Vector2, mut visit: impl FnMut(&Neighbor)) -> bool {
        let side = self.side;
        let (columns, rows) = (span(min.x, max.x, side), span(min.y, max.y, side));
        if columns == side && rows == side {
            self.all.iter().for_each(visit);
            return true;
        }
        for row in 0..rows as i64 {
            let heads = &self.heads[wrap(cell(min.y) + row, side) * side..];
            for column in 0..columns as i64 {
                let mut place = heads[wrap(cell(min.x) + column, side)];
                while place != Self::END {
                    visit(&self.all[place as usize]);
                    place = self.links[place as usize];
                }
            }
        }
        false
    }
}

/// Gives at least one bucket to each entity.
fn side_for(entities: usize) -> usize {
    (entities.isqrt() + 1).next_power_of_two()
}

fn bucket(at: Vector2, side: usize) -> usize {
    wrap(cell(at.y), side) * side + wrap(cell(at.x), side)
}

/// How many different buckets lie between two coordinates.
fn span(low: Fixed, high: Fixed, side: usize) -> usize {
    (cell(high) - cell(low) + 1).clamp(0, side as i64) as usize
}

fn cell(coordinate: Fixed) -> i64 {
    coordinate.raw() >> CELL_SHIFT
}

fn wrap(cell: i64, side: usize) -> usize {
    cell as usize & (side - 1)
}

/// Built before each tick's first system, or by the first query between ticks.
#[derive(Default)]
pub(crate) struct SpatialIndex {
    fresh: OnceLock<Grid>,
    stale: Mutex<Grid>,
}

impl SpatialIndex {
    #[inline]
    pub(crate) fn grid(&self, state: &State, rules: &Rules) -> &Grid {
        self.fresh.get_or_init(|| {
            let mut grid = std::mem::take(&mut *lock(&self.stale));
            grid.rebuild(state, rules);
            grid
        })
    }

    pub(crate) fn invalidate(&mut self) {
        if let Some(grid) = self.fresh.take() {
            *lock(&self.stale) = grid;
        }
    }

    pub(crate) fn newcomers(&self) -> usize {
        self.fresh.get().map_or(0, |grid| grid.newcomers.all.len())
    }

    /// Keeps only the first `count` entities that were added since the grid was built.
    pub(crate) fn keep_newcomers(&mut self, count: usize) {
        let Some(grid) = self.fresh.get_mut().filter(|it| it.newcomers.all.len() > count) else {
            return;
        };
        let all = std::mem::take(&mut grid.newcomers).all;
        all[..count].iter().for_each(|&kept| grid.newcomers.push(kept));
        all[count..].iter().for_each(|gone| grid.listed.remove(gone.entity.index() as usize));
    }

    pub(crate) fn admit(&mut self, newcomer: Neighbor) {
        let index = newcomer.entity.index() as usize;
        if let Some(grid) = self.fresh.get_mut().filter(|grid| !grid.listed.contains(index)) {
            let is_searched = *grid.searches.get_mut() > 0;
            assert!(!is_searched, "an entity cannot be placed from inside the filter of `nearest`");
            grid.listed.insert(index);
            grid.newcomers.push(newcomer);
        }
    }
}
