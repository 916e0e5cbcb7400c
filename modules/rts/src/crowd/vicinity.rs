//! A coarse map of where the rare size classes are, so that most agents need not search for them.

use super::PackedAgent;
use super::grid::{APART, Grid, SIZES};

/// Cells are 2 m wide.
const CELL_BITS: u32 = 17;
/// The map wraps round after this many cells, so it needs no bounds.
const SIDE: usize = 256;

#[derive(Default)]
pub(super) struct Vicinity {
    /// For each cell, a bit for each rare size that may be in reach. Layers share the bits.
    cells: Vec<u8>,
    is_marked: bool,
    /// A bit for each class that is in the map: those that mark few cells for the number of agents.
    rare: u32,
}

impl Vicinity {
    pub(super) fn mark(&mut self, grid: &Grid, agents: &[PackedAgent]) {
        if std::mem::take(&mut self.is_marked) {
            self.cells.fill(0);
        }
        self.rare = 0;
        for (index, class) in grid.classes[..APART].iter().enumerate() {
            let layer = grid.classes[index / SIZES * SIZES..][..SIZES].iter();
            let others = layer.filter(|it| !it.slots.is_empty() && it.slots != class.slots);
            let Some(largest) = others.map(|it| it.largest_radius).max() else { continue };
            let reach = 2 * (class.largest_radius + largest);
            let area = (((2 * reach) >> CELL_BITS) as usize + 2).pow(2);
            if class.slots.is_empty() || class.slots.len() * area > 4 * agents.len() {
                continue;
            }
            self.cells.resize(SIDE * SIDE, 0);
            (self.rare, self.is_marked) = (self.rare | 1 << index, true);
            for &agent in &grid.agents[class.slots.clone()] {
                let [columns, rows] = agents[agent as usize]
                    .disc
                    .at
                    .map(|part| (part - reach) >> CELL_BITS..((part + reach) >> CELL_BITS) + 1);
                for y in rows {
                    let row = &mut self.cells[y as usize % SIDE * SIDE..][..SIDE];
                    columns.clone().for_each(|x| row[x as usize % SIDE] |= 1 << (index % SIZES));
                }
            }
        }
    }

    /// Whether no member of a class can affect an agent at `at`. It may say no wrongly.
    #[inline(always)]
    pub(super) fn lacks(&self, class: usize, at: [i32; 2]) -> bool {
        let (x, y) = ((at[0] >> CELL_BITS) as usize % SIDE, (at[1] >> CELL_BITS) as usize % SIDE);
        self.rare >> class & 1 != 0 && self.cells[y * SIDE + x] >> (class % SIZES) & 1 == 0
    }
}
