//! A set of a plane's tiles, such as those that no eye can add to. A tile is sixteen rows of one strip.

use std::ops::Range;

use super::grid::{Layout, STRIP};
use super::shadows::Disc;
use crate::limits::MAX_MAP_SIDE;

pub(super) const TILE_ROWS: usize = 16;
pub(super) type Tile = [u32; TILE_ROWS];
/// One more than a strip has tiles for, so that any 64 bits can be read at once.
const WORDS: usize = MAX_MAP_SIDE as usize / TILE_ROWS / 64 + 1;

#[derive(Default)]
pub(super) struct Coverage {
    /// For each strip, a bit for each tile.
    strips: Vec<[u64; WORDS]>,
}

/// The cells of one axis within `reach` of `middle`, on a grid with so many.
#[inline]
pub(super) fn span(middle: u16, reach: usize, cells: usize) -> Range<usize> {
    usize::from(middle).saturating_sub(reach)..cells.min(usize::from(middle) + reach + 1)
}

/// The strips or tiles of this size that some cells meet.
#[inline]
pub(super) fn met(cells: Range<usize>, size: usize) -> Range<usize> {
    cells.start / size..cells.end.div_ceil(size)
}

impl Coverage {
    pub(super) fn reset(&mut self, layout: &Layout) {
        self.strips.clear();
        self.strips.resize(layout.width.div_ceil(STRIP), [0; WORDS]);
    }

    /// A bit for each of a strip's tiles from `first` on.
    #[inline]
    pub(super) fn read(&self, strip: usize, first: usize) -> u64 {
        let [low, high] = [0, 1].map(|next| u128::from(self.strips[strip][first / 64 + next]));
        ((high << 64 | low) >> (first % 64)) as u64
    }

    #[inline]
    pub(super) fn add(&mut self, strip: usize, first: usize, tiles: u64) {
        let (words, bits) = (&mut self.strips[strip], u128::from(tiles) << (first % 64));
        words[first / 64] |= bits as u64;
        words[first / 64 + 1] |= (bits >> 64) as u64;
    }

    /// Each strip that the square round an eye meets, with its first tile there and a bit for each.
    #[inline]
    fn square(
        layout: &Layout,
        [x, y]: [u16; 2],
        radius: usize,
    ) -> impl Iterator<Item = (usize, usize, u64)> + use<> {
        let tiles = met(span(y, radius, layout.height), TILE_ROWS);
        let (first, bits) = (tiles.start, (1 << tiles.len()) - 1);
        met(span(x, radius, layout.width), STRIP).map(move |strip| (strip, first, bits))
    }

    #[inline]
    pub(super) fn add_square(&mut self, layout: &Layout, eye: [u16; 2], radius: usize) {
        Self::square(layout, eye, radius).for_each(|(strip, at, bits)| self.add(strip, at, bits));
    }

    #[inline]
    pub(super) fn meets_square(&self, layout: &Layout, eye: [u16; 2], radius: usize) -> bool {
        Self::square(layout, eye, radius).any(|(strip, at, bits)| self.read(strip, at) & bits != 0)
    }

    /// Clears the cells of its tiles.
    pub(super) fn erase(&self, plane: &mut [u32], layout: &Layout) {
        for (words, strip) in self.strips.iter().zip(plane.chunks_mut(layout.height)) {
            for (&word, rows) in words.iter().zip(strip.chunks_mut(64 * TILE_ROWS)) {
                let tiles = rows.chunks_mut(TILE_ROWS).zip(0..64 - word.leading_zeros());
                tiles.filter(|(_, bit)| word >> bit & 1 != 0).for_each(|(tile, _)| tile.fill(0));
            }
        }
    }

    /// Each strip in range of an eye, with how far away its nearest and its furthest column are.
    fn strips(layout: &Layout, x: u16, disc: &Disc) -> impl Iterator<Item = (usize, [usize; 2])> {
        let (middle, width) = (usize::from(x), layout.width);
        met(span(x, disc.radius, width), STRIP).map(move |strip| {
            let (first, last) = (strip * STRIP, width.min((strip + 1) * STRIP) - 1);
            let nearest = middle.abs_diff(middle.clamp(first, last));
            (strip, [nearest, middle.abs_diff(first).max(middle.abs_diff(last))])
        })
    }

    /// Whether it has every tile that is in range of an eye.
    #[inline]
    pub(super) fn has_disc(&self, layout: &Layout, [x, y]: [u16; 2], disc: &Disc) -> bool {
        Self::strips(layout, x, disc).all(|(strip, [nearest, _])| {
            let tiles = met(span(y, disc.reach(nearest), layout.height), TILE_ROWS);
            self.read(strip, tiles.start).trailing_ones() as usize >= tiles.len()
        })
    }

    /// Adds the tiles that are wholly in range of an eye.
    pub(super) fn add_disc(&mut self, layout: &Layout, [x, y]: [u16; 2], disc: &Disc) {
        for (strip, [_, furthest]) in Self::strips(layout, x, disc) {
            if furthest <= disc.radius {
                let Range { start, end } = span(y, disc.reach(furthest), layout.height);
                let end = if end == layout.height { end.next_multiple_of(TILE_ROWS) } else { end };
                let tiles = start.div_ceil(TILE_ROWS)..end / TILE_ROWS;
                self.add(strip, tiles.start, (1 << tiles.len()) - 1);
            }
        }
    }
}
