//! The heights of the fog's cells. They are read when an eye first comes near.

use std::sync::OnceLock;

use super::blockers::Patch;
use super::grid::{Layout, STRIP};
use crate::map::Surface;

/// A block is so many rows of one strip.
const ROWS: usize = 8;

struct Block {
    lowest: i32,
    highest: i32,
    /// `None` if it is level.
    levels: Option<Box<[[i32; STRIP]; ROWS]>>,
}

pub(super) struct Elevations {
    layout: Layout,
    /// Strip by strip.
    blocks: Vec<OnceLock<Block>>,
}

impl Elevations {
    pub(super) fn new(layout: Layout) -> Self {
        let count = layout.width.div_ceil(STRIP) * layout.height.div_ceil(ROWS);
        Self { layout, blocks: (0..count).map(|_| OnceLock::new()).collect() }
    }

    /// Each block that a patch meets, by its strip and a row in it.
    fn met(&self, patch: Patch) -> impl Iterator<Item = (usize, usize)> + use<> {
        let sides = [self.layout.width, self.layout.height];
        let [[left, top], [right, bottom]] =
            patch.map(|corner| [0, 1].map(|axis| (corner[axis].max(0) as usize).min(sides[axis])));
        (left / STRIP..right.div_ceil(STRIP)).flat_map(move |strip| {
            (top / ROWS..bottom.div_ceil(ROWS)).map(move |at| (strip, at * ROWS))
        })
    }

    #[inline]
    fn index(&self, strip: usize, y: usize) -> usize {
        strip * self.layout.height.div_ceil(ROWS) + y / ROWS
    }

    pub(super) fn forget(&mut self, patch: Patch) {
        for (strip, y) in self.met(patch) {
            let index = self.index(strip, y);
            self.blocks[index].take();
        }
    }

    /// A cell's height is the mean of the map's cells in it.
    #[inline]
    fn block(&self, surface: &Surface<'_>, strip: usize, y: usize) -> &Block {
        self.blocks[self.index(strip, y)].get_or_init(|| {
            let size = self.layout.cell_size;
            let level = |x: usize, y: usize| {
                let cells = (0..size * size).map(|at| [x * size + at % size, y * size + at / size]);
                let sum: i64 =
                    cells.map(|[x, y]| i64::from(surface.level(x as i32, y as i32))).sum();
                sum.div_euclid((size * size) as i64) as i32
            };
            let levels: [[i32; STRIP]; ROWS] = std::array::from_fn(|row| {
                std::array::from_fn(|column| level(strip * STRIP + column, y / ROWS * ROWS + row))
            });
            let all = levels.as_flattened().iter();
            let (lowest, highest) =
                all.fold((i32::MAX, i32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
            Block { lowest, highest, levels: (lowest < highest).then(|| Box::new(levels)) }
        })
    }

    #[inline]
    pub(super) fn level(&self, surface: &Surface<'_>, [x, y]: [usize; 2]) -> i32 {
        let block = self.block(surface, x / STRIP, y);
        block.levels.as_ref().map_or(block.lowest, |levels| levels[y % ROWS][x % STRIP])
    }

    /// Whether a patch may have a cell above `level`.
    #[inline]
    pub(super) fn rise_above(&self, surface: &Surface<'_>, patch: Patch, level: i32) -> bool {
        self.met(patch).any(|(strip, y)| self.block(surface, strip, y).highest > level)
    }

    /// The cells of a strip's row that are no higher than `level`.
    #[inline]
    pub(super) fn below(&self, surface: &Surface<'_>, strip: usize, y: usize, level: i32) -> u32 {
        match self.block(surface, strip, y) {
            block if block.highest <= level => u32::MAX,
            Block { lowest, levels: Some(levels), .. } if *lowest <= level => {
                let cells = levels[y % ROWS].iter().zip(0..);
                cells.fold(0, |bits, (&cell, bit)| bits | u32::from(cell <= level) << bit)
            }
            _ => 0,
        }
    }
}
