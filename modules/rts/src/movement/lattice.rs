//! The fine grid on which a unit looks for a way round those that stand. It is centred on the unit,
//! and drawn tile by tile as the search reaches it. Lengths are in 2^-16 m.

use samestep_core::math::Fixed;

use super::journey::widen;
use super::standing::{Body, Hindrance, Standing};
use crate::ground::Ground;

/// Points along each side. The unit is in the middle.
pub(super) const SIDE: i32 = 256;
const TILE: i32 = 8;
const TILES: i32 = SIDE / TILE;

/// A column and a row.
pub(super) type Point = [i32; 2];

/// A bit for each point of a square of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub(super) hard: u64,
    pub(super) soft: u64,
    /// Just out of touch with an enemy.
    pub(super) beside_enemy: u64,
    /// The search's own marks.
    pub(super) reached: u64,
    pub(super) closed: u64,
}

/// Working memory.
pub(super) struct Tiles {
    /// Where each is in `drawn`, from 1, or 0.
    slots: Vec<u16>,
    drawn: Vec<Tile>,
}

impl Tiles {
    pub(super) fn new() -> Self {
        let count = (TILES * TILES) as usize;
        Self { slots: vec![0; count], drawn: Vec::with_capacity(count) }
    }
}

pub(super) struct Lattice<'a> {
    pub(super) mover: Body,
    pub(super) standing: &'a Standing,
    ground: Option<&'a Ground>,
    tiles: &'a mut Tiles,
    /// Where the first point is.
    origin: [i32; 2],
    /// Points are 2 to this power apart.
    pub(super) shift: u32,
}

impl<'a> Lattice<'a> {
    pub(super) fn new(
        mover: Body,
        standing: &'a Standing,
        ground: Option<&'a Ground>,
        tiles: &'a mut Tiles,
    ) -> Self {
        // Half a metre puts a point in the middle of every gap between walls.
        let shift = match mover.radius >> 14 {
            0 => 14,
            1..12 => 15,
            _ => 16,
        };
        let origin =
            mover.at.map(|part| (((part + (1 << (shift - 1))) >> shift) - SIDE / 2) << shift);
        tiles.slots.fill(0);
        tiles.drawn.clear();
        Self { mover, standing, ground, tiles, origin, shift }
    }

    #[inline]
    pub(super) fn position(&self, point: Point) -> [i32; 2] {
        [0, 1].map(|axis| self.origin[axis] + (point[axis] << self.shift))
    }

    pub(super) fn tiles_drawn(&self) -> usize {
        self.tiles.drawn.len()
    }

    /// Whether a square that reaches `margin` beyond the unit is clear of walls.
    pub(super) fn fits(&self, at: [i32; 2], margin: i32) -> bool {
        let radius = Fixed::from_raw(i64::from(self.mover.radius + margin) << 16);
        self.ground.is_none_or(|ground| ground.fits(widen(at), radius))
    }

    /// The tile that holds a point, and the point's bit.
    #[inline]
    pub(super) fn tile(&mut self, [x, y]: Point) -> (&mut Tile, u64) {
        let index = ((y >> 3) * TILES + (x >> 3)) as usize;
        if self.tiles.slots[index] == 0 {
            self.draw(index, [x & -TILE, y & -TILE]);
        }
        let tile = &mut self.tiles.drawn[usize::from(self.tiles.slots[index]) - 1];
        (tile, 1 << ((y & 7) * TILE + (x & 7)))
    }

    #[inline]
    pub(super) fn hindrance(&mut self, point: Point) -> Hindrance {
        match self.tile(point) {
            (tile, bit) if tile.hard & bit != 0 => Hindrance::Hard,
            (tile, bit) if tile.soft & bit != 0 => Hindrance::Soft,
            _ => Hindrance::None,
        }
    }

    #[inline(never)]
    fn draw(&mut self, index: usize, first: Point) {
        let (low, high) = (self.position(first), self.position(first.map(|part| part + TILE - 1)));
        let (mut tile, mover, step) = (Tile::default(), &self.mover, 1 << self.shift);
        let half = (high[0] - low[0]) / 2;
        if !self.fits(low.map(|part| part + half), half) {
            for bit in 0..TILE * TILE {
                let at = self.position([first[0] + bit % TILE, first[1] + bit / TILE]);
                tile.hard |= u64::from(!self.fits(at, 0)) << bit;
            }
        }
        self.standing.any([low, high], mover.radius + step, |body| {
            let covered = |margin| self.disc(low, body.at, body.radius + mover.radius + margin);
            match body.hindrance_to(mover) {
                Hindrance::None => {}
                Hindrance::Soft => tile.soft |= covered(0),
                Hindrance::Hard => {
                    tile.hard |= covered(0);
                    tile.beside_enemy |= if body.is_enemy_of(mover) { covered(step) } else { 0 };
                }
            }
            false
        });
        // The outermost points are closed, so a search never leaves the lattice.
        let [column, row] = [0x0101_0101_0101_0101_u64, 0xff];
        for (part, line, across) in [(first[0], column, 7), (first[1], row, 56)] {
            tile.hard |= if part == 0 { line } else { 0 };
            tile.hard |= if part == SIDE - TILE { line << across } else { 0 };
        }
        self.tiles.drawn.push(tile);
        self.tiles.slots[index] = self.tiles.drawn.len() as u16;
    }

    /// The points of the tile that begins at `low` which are inside a circle.
    #[inline]
    fn disc(&self, low: [i32; 2], centre: [i32; 2], radius: i32) -> u64 {
        let [columns, rows] = [0, 1].map(|axis| {
            let past = |offset: i32| {
                (((centre[axis] - low[axis] + offset) >> self.shift) + 1).clamp(0, TILE)
            };
            past(-radius)..past(radius)
        });
        let square = |axis: usize, steps: i32| {
            i64::from(low[axis] + (steps << self.shift) - centre[axis]).pow(2)
        };
        let mut bits = 0;
        for row in rows {
            let rest = i64::from(radius).pow(2) - square(1, row);
            for column in columns.clone() {
                bits |= u64::from(square(0, column) < rest) << (row * TILE + column);
            }
        }
        bits
    }
}
