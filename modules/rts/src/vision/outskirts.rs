//! The fog beyond the grid: the same cells, kept only where somebody has looked.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use samestep_core::Player;

use super::blockers::{Patch, bits_of, holds};
use super::grid::{Layout, STRIP};
use super::shadows::{Beams, Disc, cast, columns};

const SIDE: i64 = STRIP as i64;
pub(super) const TILE_WORDS: usize = size_of::<Tile>() / size_of::<u32>();

/// A word for each row.
type Cells = [u32; STRIP];

/// What one player knows of 32 by 32 cells. Tiles are kept in the order of their keys.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tile {
    /// The player's number, and the tile's column and row.
    key: [i32; 3],
    /// The visible cells, and the explored ones.
    planes: [Cells; 2],
}

/// Those that are `player`'s.
pub(super) fn tiles_of(tiles: &[Tile], player: Player) -> &[Tile] {
    let rest = &tiles[tiles.partition_point(|tile| tile.key[0] < i32::from(player.0))..];
    &rest[..rest.partition_point(|tile| tile.key[0] == i32::from(player.0))]
}

/// Whether a cell is visible, and whether it is explored, in one player's tiles.
pub(super) fn look_up<T>(tiles: &[T], read: impl Fn(&T) -> Tile, cell: [i64; 2]) -> [bool; 2] {
    let place = cell.map(|part| part.div_euclid(SIDE) as i32);
    let [x, y] = cell.map(|part| part.rem_euclid(SIDE) as usize);
    let found = tiles.binary_search_by_key(&place, |tile| [1, 2].map(|at| read(tile).key[at]));
    found.map_or([false; 2], |found| read(&tiles[found]).planes.map(|cells| cells[y] >> x & 1 != 0))
}

/// Whether one player's tiles have a cell in this plane from `first` to `last`, inclusive.
pub(super) fn any_within(tiles: &[Tile], plane: usize, first: [i64; 2], last: [i64; 2]) -> bool {
    let start = tiles.partition_point(|tile| i64::from(tile.key[1]) < first[0].div_euclid(SIDE));
    let mut near =
        tiles[start..].iter().take_while(|tile| i64::from(tile.key[1]) * SIDE <= last[0]);
    near.any(|tile| {
        let [[left, top], [right, bottom]] = [first, last].map(|cell| {
            [0, 1].map(|axis| {
                (cell[axis] - i64::from(tile.key[axis + 1]) * SIDE).clamp(-1, SIDE) as i32
            })
        });
        let mut rows =
            tile.planes[plane].iter().zip(0..).filter(|(_, row)| (top..=bottom).contains(row));
        left < SIDE as i32
            && right >= 0
            && rows.any(|(cells, _)| cells & columns(0, [left, right]) != 0)
    })
}

/// The sight of one team's eyes that are beyond the grid, or see beyond it.
#[derive(Default)]
pub(super) struct Outskirts {
    /// Each one's cell and radius, and whether it flies.
    pub(super) eyes: Vec<([i64; 2], i64, bool)>,
    visible: BTreeMap<[i32; 2], Cells>,
}

impl Outskirts {
    /// Draws the eyes, and forgets them. What they see of the grid goes into `plane`.
    pub(super) fn draw(
        &mut self,
        plane: &mut [u32],
        layout: &Layout,
        screens: &[Patch],
        beams: &mut Beams,
    ) {
        self.visible.clear();
        self.eyes.sort_unstable();
        self.eyes.dedup();
        for ([x, y], radius, flies) in self.eyes.drain(..) {
            let shaded = (!flies).then(|| shaded([x, y], radius, screens, beams)).flatten();
            let tiles = |middle: i64| {
                (middle - radius).div_euclid(SIDE)..=(middle + radius).div_euclid(SIDE)
            };
            for [column, row] in tiles(x).flat_map(|column| tiles(y).map(move |row| [column, row]))
            {
                let cells = self.visible.entry([column as i32, row as i32]).or_default();
                let eye = [x - column * SIDE, y - row * SIDE];
                match &shaded {
                    Some((disc, picture)) => copy(cells, eye, disc, picture),
                    None => stamp(cells, eye, radius),
                }
            }
        }
        for (&[column, row], cells) in self.visible.iter().filter(|_| !layout.is_walled) {
            let (Ok(column), Ok(row)) = (usize::try_from(column), usize::try_from(row)) else {
                continue;
            };
            let strip = plane.chunks_mut(layout.height).nth(column).unwrap_or_default();
            let words = strip.chunks_mut(STRIP).nth(row).unwrap_or_default();
            words.iter_mut().zip(cells).for_each(|(word, cells)| *word |= cells);
        }
    }

    /// Adds `player`'s tiles to `new`: what the team sees now, and what the `old` ones explored.
    pub(super) fn merge(&self, player: Player, old: &[Tile], new: &mut Vec<Tile>) {
        let faded = |tile: &Tile| Tile { planes: [Cells::default(), tile.planes[1]], ..*tile };
        let mut old = tiles_of(old, player).iter().peekable();
        for (&[column, row], &visible) in &self.visible {
            let key = [player.0.into(), column, row];
            new.extend(std::iter::from_fn(|| old.next_if(|tile| tile.key < key)).map(faded));
            let known = old.next_if(|tile| tile.key == key).map_or(visible, |tile| tile.planes[1]);
            let explored = std::array::from_fn(|row| known[row] | visible[row]);
            new.push(Tile { key, planes: [visible, explored] });
        }
        new.extend(old.map(faded));
    }
}

/// The picture from an eye, if any of the screens is in its way.
fn shaded(
    eye: [i64; 2],
    radius: i64,
    screens: &[Patch],
    beams: &mut Beams,
) -> Option<(Disc, Vec<u32>)> {
    let (side, middle) = (2 * radius + 1, [radius as i32; 2]);
    let local = |corner: [i32; 2]| {
        [0, 1].map(|axis| (i64::from(corner[axis]) - eye[axis] + radius).clamp(0, side) as i32)
    };
    let near = screens.iter().map(|screen| screen.map(local));
    let near = near.filter(|&[low, high]| holds([low, high], low) && !holds([low, high], middle));
    let near = Some(near.collect::<Vec<_>>()).filter(|near| !near.is_empty())?;
    let clear = |strip, y| !near.iter().fold(0, |bits, &screen| bits | bits_of(screen, strip, y));
    let disc = Disc::new(radius as usize);
    let mut picture = vec![0; disc.open.len()];
    cast(clear, [side as i32; 2], middle, &disc, &mut picture, beams);
    Some((disc, picture))
}

/// Sets the cells that the picture from an eye has.
fn copy(cells: &mut Cells, eye: [i64; 2], disc: &Disc, picture: &[u32]) {
    let [left, top] = eye.map(|at| at - disc.radius as i64);
    for (words, column) in picture.chunks(disc.rows).zip((left..).step_by(STRIP)) {
        let rows = words.iter().zip(top..).filter(|(_, row)| (0..SIDE).contains(row));
        for (&word, row) in rows.filter(|_| column.abs() < SIDE) {
            cells[row as usize] |= (u64::from(word) << STRIP >> (SIDE - column)) as u32;
        }
    }
}

/// Sets the cells whose distance from the eye rounds to `radius` or less.
fn stamp(cells: &mut Cells, [x, y]: [i64; 2], radius: i64) {
    for row in (y - radius).max(0)..SIDE.min(y + radius + 1) {
        let reach = (radius * (radius + 1) - (row - y).pow(2)).isqrt();
        if x + reach >= 0 && x - reach < SIDE {
            cells[row as usize] |= columns(0, [x - reach, x + reach].map(|column| column as i32));
        }
    }
}
