//! Makes opposed streams of units pass on one side of each other.
//!
//! Avoidance alone sees only the next unit. Two armies that meet head-on in a choke need to sort
//! themselves into lanes well before they touch.

use crate::length::scale;

/// Cells are 4 m wide, in 2^-16 m.
const CELL_BITS: u32 = 18;
/// The grid wraps round after this many cells, so it needs no bounds.
const SIDE: usize = 256;
/// The sine and cosine of the 45° by which units turn aside, in 65536ths.
const HALF_ROOT_TWO: i64 = 46340;

/// The headings of the travelling units in each cell.
pub(super) struct Traffic {
    cells: Vec<u8>,
}

impl Default for Traffic {
    fn default() -> Self {
        Self { cells: vec![0; SIDE * SIDE] }
    }
}

#[inline]
fn cell(at: [i32; 2]) -> usize {
    let [x, y] = at.map(|part| (part >> CELL_BITS) as usize % SIDE);
    y * SIDE + x
}

impl Traffic {
    /// One bit, for the eighth of a turn that `direction` is in.
    #[inline]
    pub(super) fn heading([x, y]: [i32; 2]) -> u8 {
        const EIGHTHS: [u8; 8] = [0, 1, 3, 2, 7, 6, 4, 5];
        1 << EIGHTHS
            [4 * usize::from(y < 0) + 2 * usize::from(x < 0) + usize::from(x.abs() < y.abs())]
    }

    pub(super) fn clear(&mut self) {
        self.cells.fill(0);
    }

    #[inline]
    pub(super) fn mark(&mut self, at: [i32; 2], heading: u8) {
        self.cells[cell(at)] |= heading;
    }

    /// `wanted`, turned aside if others come the opposite way. `unit` is its direction, 2^20 long.
    #[inline]
    pub(super) fn give_way(&self, at: [i32; 2], unit: [i32; 2], wanted: [i32; 2]) -> [i32; 2] {
        let own = Self::heading(unit);
        let opposite = own.rotate_left(3) | own.rotate_left(4) | own.rotate_left(5);
        let ahead = |metres: i32| self.cells[cell([0, 1].map(|i| at[i] + (unit[i] >> 4) * metres))];
        if (ahead(2) | ahead(6)) & opposite == 0 {
            return wanted;
        }
        let [x, y] = wanted;
        [scale(x - y, HALF_ROOT_TWO), scale(y + x, HALF_ROOT_TWO)]
    }
}
