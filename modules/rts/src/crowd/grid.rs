//! Sorts agents by size class and cell, so that neighbours lie in a few contiguous runs.
//!
//! A bit marks each occupied cell, and only those cells have an entry. Empty ground between two
//! armies thus costs a bit a cell.

use std::ops::Range;

use samestep_core::Jobs;
use samestep_core::parallel::for_each_part;

use super::PackedAgent;
use super::role::Layer;
use crate::prefetch::look_ahead;

/// Each class of a layer holds radii up to twice those of the one below, from 0.125 m to 16 m.
pub(super) const SIZES: usize = 8;
/// Those of the ground, those of the air, and one for the agents that are apart.
pub(super) const CLASSES: usize = 2 * SIZES + 1;
pub(super) const APART: usize = CLASSES - 1;
/// A disc's `size` has its layer from this bit on.
const LAYER_BIT: u32 = 24;
/// Keeps the bitmap small when agents are tiny.
const MIN_CELL_WIDTH: i32 = 1 << 15;
/// Candidates beyond this many in one run are ignored, which bounds the cost of a huge pile.
const MAX_RUN: u32 = 1024;
/// The agents that a worker finds the cells of at once.
const BATCH: usize = 4096;

/// An agent's position and radius, in 65536ths of a metre, and its layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Disc {
    pub(super) at: [i32; 2],
    size: i32,
}

impl Disc {
    #[inline(always)]
    pub(super) fn new(at: [i32; 2], radius: i32, layer: Layer) -> Self {
        Self { at, size: radius | (layer as i32) << LAYER_BIT }
    }

    #[inline(always)]
    pub(super) fn radius(self) -> i32 {
        self.size & ((1 << LAYER_BIT) - 1)
    }

    #[inline(always)]
    fn with(self, other: Self, pick: fn(i32, i32) -> i32) -> Self {
        let at = [0, 1].map(|axis| pick(self.at[axis], other.at[axis]));
        Self { at, size: pick(self.size, other.size) }
    }

    #[inline(always)]
    fn class(self) -> usize {
        let size = ((self.radius() - 1) | 1 << 12).ilog2() as usize - 12;
        ((self.size >> LAYER_BIT) as usize * SIZES + size).min(APART)
    }
}

/// The cells of one size class: two radii wide and four high, with an empty border.
#[derive(Clone, Default)]
pub(super) struct Class {
    pub(super) slots: Range<usize>,
    pub(super) largest_radius: i32,
    /// Whether all have that radius.
    pub(super) uniform: bool,
    origin: [i32; 2],
    /// 2^40 divided by a cell's width.
    per_width: i64,
    columns: u32,
    rows: u32,
    first_cell: u32,
}

impl Class {
    #[inline(always)]
    fn column_and_row(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        let column = (i64::from(x - self.origin[0]) * self.per_width) >> 40;
        let row = (i64::from(y - self.origin[1]) * self.per_width) >> 41;
        [column as i32, row as i32]
    }

    #[inline(always)]
    fn cell(&self, at: [i32; 2]) -> u32 {
        let [column, row] = self.column_and_row(at);
        self.first_cell + row as u32 * self.columns + column as u32
    }
}

/// The bounds of each class among some agents.
#[derive(Clone, Copy)]
pub(super) struct Extents([Extent; CLASSES]);

#[derive(Clone, Copy)]
struct Extent {
    low: [i32; 2],
    high: [i32; 2],
    smallest: i32,
    largest: i32,
    count: usize,
}

impl Extents {
    pub(super) const EMPTY: Self = Self(
        [Extent {
            low: [i32::MAX; 2],
            high: [i32::MIN; 2],
            smallest: i32::MAX,
            largest: 0,
            count: 0,
        }; CLASSES],
    );

    #[inline(always)]
    pub(super) fn add_all(&mut self, agents: &[PackedAgent]) {
        for agents in agents.chunks(64) {
            let (mut low, mut high) = (agents[0].disc, agents[0].disc);
            for PackedAgent { disc, .. } in agents {
                (low, high) = (low.with(*disc, i32::min), high.with(*disc, i32::max));
            }
            // Agents of one class tend to come together, and then these two stand for them all.
            if low.class() == high.class() {
                self.add(low, 0);
                self.add(high, agents.len());
            } else {
                agents.iter().for_each(|agent| self.add(agent.disc, 1));
            }
        }
    }

    /// The same bounds, for agents that are not in the grid.
    pub(super) fn uncounted(self) -> Self {
        Self(self.0.map(|extent| Extent { count: 0, ..extent }))
    }

    #[inline]
    pub(super) fn add(&mut self, disc: Disc, count: usize) {
        let extent = &mut self.0[disc.class()];
        extent.cover(disc.at, disc.at, count);
        extent.smallest = extent.smallest.min(disc.radius());
        extent.largest = extent.largest.max(disc.radius());
    }

    pub(super) fn include(&mut self, other: &Self) {
        for (extent, other) in self.0.iter_mut().zip(other.0) {
            extent.cover(other.low, other.high, other.count);
            extent.smallest = extent.smallest.min(other.smallest);
            extent.largest = extent.largest.max(other.largest);
        }
    }
}

impl Extent {
    #[inline(always)]
    fn cover(&mut self, low: [i32; 2], high: [i32; 2], count: usize) {
        self.low = [self.low[0].min(low[0]), self.low[1].min(low[1])];
        self.high = [self.high[0].max(high[0]), self.high[1].max(high[1])];
        self.count += count;
    }
}

/// Consecutive slots of the sorted order.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) length: u32,
}

impl Run {
    #[inline(always)]
    fn between(start: u32, end: u32) -> Self {
        Self { start, length: (end - start).min(MAX_RUN) }
    }
}

/// Each word begins this many cells after the last. Words overlap, so a short run lies in one.
const WORD_CELLS: u32 = 32;

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Word {
    occupied: u64,
    occupied_before: u32,
}

impl Word {
    /// How many occupied cells come before one of its own.
    #[inline(always)]
    fn rank(self, bit: u32) -> u32 {
        self.occupied_before + (self.occupied & ((1 << bit) - 1)).count_ones()
    }
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) classes: [Class; CLASSES],
    /// The agent in each slot.
    pub(super) agents: Vec<u32>,
    /// The slot of each agent.
    pub(super) slots: Vec<u32>,
    words: Vec<Word>,
    /// The first slot of each occupied cell, then the number of agents.
    starts: Vec<u32>,
}

impl Grid {
    /// Lays out an empty grid, and leaves each agent's cell in `slots`.
    pub(super) fn locate(&mut self, agents: &[PackedAgent], extents: &Extents, jobs: &dyn Jobs) {
        let words = (self.lay_out(extents) / WORD_CELLS) as usize + 2;
        self.words.clear();
        if self.words.capacity() < words {
            // A spreading crowd would otherwise allocate a little on many ticks.
            self.words.reserve(4 * words);
        }
        self.words.resize(words, Word::default());
        self.agents.resize(agents.len(), 0);
        self.slots.resize(agents.len(), 0);
        let batches = agents.chunks(BATCH).zip(self.slots.chunks_mut(BATCH));
        for_each_part(jobs, batches, |(agents, cells)| {
            // Agents of one radius tend to come together.
            let (mut size, mut class) = (0, Class::default());
            for (agent @ PackedAgent { disc, .. }, cell) in agents.iter().zip(cells) {
                look_ahead(agent);
                if disc.size != size {
                    (size, class) = (disc.size, self.classes[disc.class()].clone());
                }
                *cell = class.cell(disc.at);
            }
        });
    }

    /// A counting sort of the located agents. Those in one cell stay in their given order.
    #[inline(always)]
    pub(super) fn sort(&mut self) {
        let Self { agents, slots, words, starts, .. } = self;
        starts.clear();
        starts.resize(slots.len() + 2, 0);
        let (words, starts) = (&mut words[..], &mut starts[..]);
        for cell in slots.iter() {
            words[(*cell / WORD_CELLS) as usize].occupied |= 1 << (*cell % WORD_CELLS);
        }
        let mut occupied = 0;
        for index in 1..words.len() {
            let own = words[index - 1].occupied;
            let both = own | words[index].occupied << WORD_CELLS;
            words[index - 1] = Word { occupied: both, occupied_before: occupied };
            occupied += own.count_ones();
        }
        for cell in slots.iter_mut() {
            *cell = rank(words, *cell);
            starts[*cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts[..=occupied as usize] {
            total += *start;
            *start = total;
        }
        for (agent, slot) in slots.iter_mut().enumerate().rev() {
            let start = &mut starts[*slot as usize];
            *start -= 1;
            *slot = *start;
            agents[*slot as usize] = agent as u32;
        }
    }

    /// Places each class's cells and slots. Returns the number of cells.
    fn lay_out(&mut self, extents: &Extents) -> u32 {
        let (mut cells, mut slots) = (0, 0);
        for (class, extent) in self.classes.iter_mut().zip(&extents.0) {
            *class = Class { slots: slots..slots + extent.count, ..Class::default() };
            class.largest_radius = extent.largest;
            if extent.count == 0 {
                continue;
            }
            let width = (2 * extent.largest).max(MIN_CELL_WIDTH);
            class.uniform = extent.smallest == extent.largest;
            class.origin = extent.low.map(|low| low - 3 * width);
            class.per_width = (1 << 40) / i64::from(width);
            let [last_column, last_row] = class.column_and_row(extent.high);
            (class.columns, class.rows) = (last_column as u32 + 4, last_row as u32 + 2);
            class.first_cell = cells;
            cells += class.columns * class.rows;
            slots += extent.count;
        }
        cells
    }

    #[inline(always)]
    fn run(&self, first_cell: u32, end_cell: u32) -> Run {
        let start = self.starts[rank(&self.words, first_cell) as usize];
        let end = self.starts[rank(&self.words, end_cell) as usize];
        Run::between(start, end)
    }

    #[inline(always)]
    fn five_cells(&self, first: u32) -> Run {
        let (word, bit) = (self.words[(first / WORD_CELLS) as usize], first % WORD_CELLS);
        let [start, end] = [bit, bit + 5].map(|bit| self.starts[word.rank(bit) as usize]);
        Run::between(start, end)
    }

    /// The members of `class` that may be within four of its radii of its member at `at`: in the
    /// same row, the nearer row and the further one. The first two hold all that can touch it.
    #[inline(always)]
    pub(super) fn runs_around_member(&self, class: &Class, at: [i32; 2]) -> [Run; 3] {
        let level = class.cell(at) - 2;
        let half_row = (i64::from(at[1] - class.origin[1]) * class.per_width) >> 40;
        let to_nearer = ((half_row as i32 & 1) * 2 - 1) * class.columns as i32;
        let (near, far) =
            (level.wrapping_add_signed(to_nearer), level.wrapping_add_signed(-to_nearer));
        [self.five_cells(level), self.five_cells(near), self.five_cells(far)]
    }

    /// The members of `class` that may be within `reach` of `at`, row by row.
    #[inline(always)]
    pub(super) fn runs_around(&self, class: &Class, [x, y]: [i32; 2], reach: i32) -> Runs<'_> {
        let [left, top] = class.column_and_row([x - reach, y - reach]);
        let [right, bottom] = class.column_and_row([x + reach, y + reach]);
        let [left, right] = [left, right + 1].map(|x| x.clamp(0, class.columns as i32) as u32);
        let end = if left < right { (bottom + 1).min(class.rows as i32) } else { 0 };
        let columns = [left, right].map(|column| class.first_cell + column);
        Runs { grid: self, rows: top.max(0)..end, columns, stride: class.columns }
    }
}

/// It skips empty runs. A type of its own can be inlined for sure, and so be compiled for AVX2.
pub(super) struct Runs<'a> {
    grid: &'a Grid,
    rows: Range<i32>,
    /// The first cell and the one past the last, in row 0.
    columns: [u32; 2],
    stride: u32,
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline(always)]
    fn next(&mut self) -> Option<Run> {
        loop {
            let row = self.rows.next()? as u32 * self.stride;
            let (first, end) = (row + self.columns[0], row + self.columns[1]);
            // Most rows are empty, and most lie within one word, where that shows at once.
            let bit = first % WORD_CELLS;
            let from_first = self.grid.words[(first / WORD_CELLS) as usize].occupied >> bit;
            if end - first > WORD_CELLS || from_first.trailing_zeros() < end - first {
                let run = self.grid.run(first, end);
                if run.length > 0 {
                    return Some(run);
                }
            }
        }
    }
}

/// How many occupied cells come before `cell`.
#[inline(always)]
fn rank(words: &[Word], cell: u32) -> u32 {
    words[(cell / WORD_CELLS) as usize].rank(cell % WORD_CELLS)
}
