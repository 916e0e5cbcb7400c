//! Makes opposed streams of units pass on one side of each other.
//!
//! Avoidance alone sees only the next unit. Two armies that meet head-on in a choke need to sort
//! themselves into lanes well before they touch.

use samestep_core::math::Transform;
use samestep_core::{Cache, Definition, Tick};

use super::journey::{Journey, narrow};
use crate::length::scale;

/// Cells are 4 m wide, in 2^-16 m.
const CELL_BITS: u32 = 18;
/// The grid wraps round after this many cells, so it needs no bounds.
const SIDE: usize = 256;
/// The sine and cosine of the 45° by which units turn aside, in 65536ths.
const HALF_ROOT_TWO: i32 = 46340;

/// The headings of the travelling units in each cell.
pub(super) struct Traffic {
    cells: Vec<u8>,
}

impl Cache for Traffic {
    const ID: &'static str = "rts.movement.traffic";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self { cells: vec![0; SIDE * SIDE] }
    }
}

pub(super) fn survey(tick: &mut Tick<'_>) {
    let Traffic { cells } = &mut *tick.cache_mut::<Traffic>();
    cells.fill(0);
    tick.for_each::<(&Transform, &Journey)>(|_, (at, journey)| {
        cells[usize::from(Traffic::cell(narrow(at.position.xy())))] |= journey.heading;
    });
}

#[inline]
fn opposite(heading: u8) -> u8 {
    heading.rotate_left(3) | heading.rotate_left(4) | heading.rotate_left(5)
}

impl Traffic {
    #[inline]
    pub(super) fn cell(at: [i32; 2]) -> u16 {
        let [x, y] = at.map(|part| (part >> CELL_BITS) as usize % SIDE);
        (y * SIDE + x) as u16
    }

    /// One bit, for the eighth of a turn that `direction` is in.
    #[inline]
    pub(super) fn heading([x, y]: [i32; 2]) -> u8 {
        const EIGHTHS: [u8; 8] = [0, 1, 3, 2, 7, 6, 4, 5];
        1 << EIGHTHS
            [4 * usize::from(y < 0) + 2 * usize::from(x < 0) + usize::from(x.abs() < y.abs())]
    }

    /// Whether others come the opposite way within 30 m. `unit` is the direction, 2^20 long.
    pub(super) fn is_opposed(&self, at: [i32; 2], unit: [i32; 2]) -> bool {
        let ahead = (0..8).fold(0, |all, cells| all | self.ahead(at, unit, 2 + 4 * cells));
        ahead & opposite(Self::heading(unit)) != 0
    }

    #[inline]
    fn ahead(&self, at: [i32; 2], unit: [i32; 2], metres: i32) -> u8 {
        let point = [0, 1].map(|axis| at[axis] + (unit[axis] >> 4) * metres);
        self.cells[usize::from(Self::cell(point))]
    }

    /// `wanted`, turned aside if others come the opposite way. `unit` is its direction, 2^20 long.
    #[inline]
    pub(super) fn give_way(&self, at: [i32; 2], unit: [i32; 2], wanted: [i32; 2]) -> [i32; 2] {
        if (self.ahead(at, unit, 2) | self.ahead(at, unit, 6)) & opposite(Self::heading(unit)) == 0
        {
            return wanted;
        }
        let [x, y] = wanted;
        [scale(x - y, HALF_ROOT_TWO), scale(y + x, HALF_ROOT_TWO)]
    }
}
