//! All that is seen from any of some neighbouring cells. Once a tile of that is in the plane, none of
//! the eyes in those cells can add to it, so the inside of a crowd costs little.

use std::ops::Range;

use super::coverage::{Coverage, TILE_ROWS, Tile, met, span};
use super::grid::{Layout, STRIP};

/// The side of a block, in cells.
const SIDE: u16 = 8;

/// The first cell of the block that holds an eye.
#[inline]
pub(super) fn block_of(eye: [u16; 2]) -> [u16; 2] {
    eye.map(|part| part / SIDE * SIDE)
}

pub(super) fn cells_of([x, y]: [u16; 2]) -> impl Iterator<Item = [u16; 2]> {
    (0..SIDE * SIDE).map(move |nth| [x + nth % SIDE, y + nth / SIDE])
}

pub(super) struct Hull {
    strips: Range<usize>,
    rows: Range<usize>,
    /// Strip by strip.
    tiles: Box<[Tile]>,
    /// For each strip, a bit for each tile that has any cell.
    filled: Box<[u64]>,
    /// Likewise, those that may have a cell which the plane lacks.
    wanted: Box<[u64]>,
    /// A bit for each cell of the block whose view it has.
    members: u64,
    /// The round in which it was last used.
    pub(super) used: u32,
}

impl Hull {
    pub(super) fn new([x, y]: [u16; 2], radius: usize, layout: &Layout) -> Self {
        let reach = |first: u16, cells: usize| {
            span(first, radius, cells).start..span(first + SIDE - 1, radius, cells).end
        };
        let strips = met(reach(x, layout.width), STRIP);
        let rows = met(reach(y, layout.height), TILE_ROWS);
        let tiles = vec![[0; TILE_ROWS]; strips.len() * rows.len()].into();
        let [filled, wanted] = [(); 2].map(|()| vec![0; strips.len()].into());
        Self { strips, rows, tiles, filled, wanted, members: 0, used: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.tiles)
    }

    /// Returns whether the eye is new to it. Then its tiles must be added.
    #[inline]
    pub(super) fn admit(&mut self, [x, y]: [u16; 2]) -> bool {
        let (before, bit) = (self.members, 1 << (y % SIDE * SIDE + x % SIDE));
        self.members |= bit;
        before & bit == 0
    }

    pub(super) fn add(&mut self, [strip, row]: [usize; 2], cells: &[u32]) {
        let (strip, row) = (strip - self.strips.start, row - self.rows.start);
        self.filled[strip] |= 1 << row;
        let tile = &mut self.tiles[strip * self.rows.len() + row];
        tile.iter_mut().zip(cells).for_each(|(all, new)| *all |= new);
    }

    /// Begins on a new plane.
    pub(super) fn want_all(&mut self) {
        self.wanted.copy_from_slice(&self.filled);
    }

    /// Stops wanting the tiles that the plane has. Returns whether any are left.
    pub(super) fn narrow(&mut self, plane: &[u32], layout: &Layout, complete: &Coverage) -> bool {
        let (tiles, top) = (self.tiles.chunks(self.rows.len()), self.rows.start);
        for ((wanted, tiles), strip) in self.wanted.iter_mut().zip(tiles).zip(self.strips.clone()) {
            let column = &plane[strip * layout.height..][..layout.height];
            let mut rest = std::mem::take(wanted) & !complete.read(strip, top);
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                let (tile, seen) = (&tiles[bit], &column[(top + bit) * TILE_ROWS..]);
                let missing = |seen: &[u32]| {
                    tile.iter().zip(seen).fold(0, |missing, (all, seen)| missing | all & !seen)
                };
                // The fixed length lets it be done in vectors.
                let missing = match seen.first_chunk::<TILE_ROWS>() {
                    Some(whole) => missing(whole),
                    None => missing(seen),
                };
                *wanted |= u64::from(missing != 0) << bit;
                rest &= rest - 1;
            }
        }
        self.wanted.iter().any(|&wanted| wanted != 0)
    }

    /// A bit for each of a strip's wanted tiles from `first` on.
    #[inline]
    pub(super) fn wanted(&self, strip: usize, first: usize) -> u64 {
        self.wanted[strip - self.strips.start] >> (first - self.rows.start)
    }
}
