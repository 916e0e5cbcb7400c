//! A grid of where entities stood when the tick began.

use std::sync::{Mutex, OnceLock};

use bytemuck::{Pod, Zeroable};

use super::lock;
use super::state::State;
use crate::Entity;
use crate::definition::Rules;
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
    /// Entities that have been given their first transform since the grid was built.
    newcomers: Vec<Neighbor>,
    listed: Bits,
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
        self.side = (self.unsorted.len().isqrt() + 1).next_power_of_two();
        let side = self.side;
        let bucket = |at: Vector2| wrap(cell(at.y), side) * side + wrap(cell(at.x), side);

        self.starts.clear();
        self.starts.resize(side * side + 1, 0);
        self.unsorted.iter().for_each(|entry| self.starts[bucket(entry.position)] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(self.unsorted.len(), Neighbor::default());
        for entry in self.unsorted.iter().rev() {
            let start = &mut self.starts[bucket(entry.position)];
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
        let span = |low, high| (cell(high) - cell(low) + 1).clamp(0, side as i64) as usize;
        let (columns, rows) = (span(min.x, max.x), span(min.y, max.y));
        let first = wrap(cell(min.x), side);
        for row in 0..rows {
            let starts = &self.starts[wrap(cell(min.y) + row as i64, side) * side..];
            let wrapped = (first + columns).saturating_sub(side);
            for (from, to) in [(first, first + columns - wrapped), (0, wrapped)] {
                self.sorted[starts[from] as usize..starts[to] as usize].iter().for_each(&mut visit);
            }
        }
        self.newcomers.iter().for_each(visit);
        columns == side && rows == side
    }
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

    pub(crate) fn admit(&mut self, newcomer: Neighbor) {
        let index = newcomer.entity.index() as usize;
        if let Some(grid) = self.fresh.get_mut().filter(|grid| !grid.listed.contains(index)) {
            grid.listed.insert(index);
            grid.newcomers.push(newcomer);
        }
    }
}
