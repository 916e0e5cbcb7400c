//! What has been done to the map during play.
//!
//! The state has a whole copy of each tile that was touched, so it grows with the changed area and
//! not with the number of changes. A cache has the same tiles with a directory.

use samestep_core::{Audience, Builder, Record, Subject, View, record};
use twox_hash::XxHash3_64;

use super::heights::{LEVEL_BITS, MAX_GROUND_HEIGHT};
use super::kinds::Legend;

/// The side of a tile, in cells.
pub(super) const SIDE: i32 = 16;
const CELLS: usize = (SIDE * SIDE) as usize;

record! {
    /// The world's list of these has the code of each cell of the tiles where a kind was changed.
    pub(super) struct KindTile = "rts.changed_kinds" {
        // The tile's column and row.
        place: [u16; 2],
        cells: [u8; 256],
    }

    /// The same for heights.
    pub(super) struct HeightTile = "rts.changed_heights" {
        place: [u16; 2],
        cells: [i32; 256],
    }

    /// Lets a cache tell at a glance whether it has the state's tiles.
    pub(super) struct EditsDigest = "rts.terrain_digest" {
        pub(super) digest: u64,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.list::<KindTile>();
    game.present::<KindTile>(Audience::Private);
    game.list::<HeightTile>();
    game.present::<HeightTile>(Audience::Private);
    game.singleton::<EditsDigest>();
    game.present::<EditsDigest>(Audience::Private);
}

pub(super) trait Tile: Record {
    type Cell: Copy + PartialEq;

    fn new(place: [u16; 2], cells: [Self::Cell; CELLS]) -> Self;
    fn parts(&self) -> ([u16; 2], &[Self::Cell; CELLS]);
    fn layer(edits: &mut Edits) -> &mut Layer<Self>;
}

macro_rules! tile {
    ($name:ident, $cell:ty, $layer:ident) => {
        impl Tile for $name {
            type Cell = $cell;

            fn new(place: [u16; 2], cells: [$cell; CELLS]) -> Self {
                Self { place, cells }
            }

            #[inline]
            fn parts(&self) -> ([u16; 2], &[$cell; CELLS]) {
                (self.place, &self.cells)
            }

            fn layer(edits: &mut Edits) -> &mut Layer<Self> {
                &mut edits.$layer
            }
        }
    };
}
tile!(KindTile, u8, kinds);
tile!(HeightTile, i32, heights);

/// A tile's place, and a digest of that, its cells and its position in the list.
pub(super) type Stamp = ([u16; 2], u64);

/// The tiles of one list.
#[derive(Clone)]
pub(super) struct Layer<T> {
    tiles: Vec<T>,
    pub(super) stamps: Vec<Stamp>,
    /// For each tile of the map, its position in the list. Empty while the list is.
    directory: Vec<u32>,
    /// The map's columns and rows of tiles.
    size: [usize; 2],
    digest: u64,
}

impl<T: Tile> Layer<T> {
    fn new(tiles: &[T], size: [i32; 2]) -> Self {
        let size = size.map(|side| (side as usize).div_ceil(SIDE as usize));
        let (stamps, directory) = (Vec::new(), Vec::new());
        let mut layer = Self { tiles: Vec::new(), stamps, directory, size, digest: 0 };
        tiles.iter().filter(|tile| lies_within(*tile, size)).for_each(|&tile| _ = layer.put(tile));
        layer
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// A cell of the map, if its tile was changed.
    #[inline]
    pub(super) fn get(&self, x: i32, y: i32) -> Option<T::Cell> {
        let (x, y, side) = (x as usize, y as usize, SIDE as usize);
        let position = *self.directory.get(y / side * self.size[0] + x / side)?;
        Some(self.tiles.get(position as usize)?.parts().1[y % side * side + x % side])
    }

    /// Adds or replaces a tile, and returns its position in the list.
    pub(super) fn put(&mut self, tile: T) -> usize {
        self.directory.resize(self.size[0] * self.size[1], u32::MAX);
        let place @ [x, y] = tile.parts().0;
        let entry = &mut self.directory[usize::from(y) * self.size[0] + usize::from(x)];
        let position = self.tiles.len().min(*entry as usize);
        if position == self.tiles.len() {
            *entry = position as u32;
            self.tiles.push(tile);
            self.stamps.push((place, 0));
        }
        let digest = XxHash3_64::oneshot_with_seed(position as u64, bytemuck::bytes_of(&tile));
        self.digest ^= self.stamps[position].1 ^ digest;
        (self.tiles[position], self.stamps[position].1) = (tile, digest);
        position
    }
}

fn lies_within<T: Tile>(tile: &T, size: [usize; 2]) -> bool {
    (0..2).all(|axis| usize::from(tile.parts().0[axis]) < size[axis])
}

#[derive(Clone)]
pub(super) struct Edits {
    pub(super) kinds: Layer<KindTile>,
    pub(super) heights: Layer<HeightTile>,
}

impl Edits {
    /// Those of a map of this size.
    pub(super) fn new(kinds: &[KindTile], heights: &[HeightTile], size: [i32; 2]) -> Self {
        Self { kinds: Layer::new(kinds, size), heights: Layer::new(heights, size) }
    }

    pub(super) fn none(size: [i32; 2]) -> Self {
        Self::new(&[], &[], size)
    }

    /// The view must be no player's.
    pub(super) fn read(view: &View<'_>, size: [i32; 2]) -> Self {
        Self::new(view.list(Subject::World), view.list(Subject::World), size)
    }

    pub(super) fn digest(&self) -> u64 {
        self.kinds.digest ^ self.heights.digest
    }
}

/// Refuses loaded tiles that no match could have made, or whose kinds this game lacks.
pub(super) fn check(view: &View<'_>, size: [i32; 2], legend: &Legend) -> Result<(), String> {
    let edits = Edits::read(view, size);
    let (kinds, heights) = (view.list::<KindTile>(Subject::World), &edits.heights.tiles);
    let highest = (MAX_GROUND_HEIGHT.floor_to_int() as u32) << LEVEL_BITS;
    if edits.digest() != view.singleton::<EditsDigest>().digest
        || edits.kinds.tiles.len() != kinds.len()
        || heights.len() != view.list::<HeightTile>(Subject::World).len()
        || heights.iter().flat_map(|tile| &tile.cells).any(|it| it.unsigned_abs() > highest)
    {
        return Err(format!("{}: the changes to the terrain are damaged", EditsDigest::ID));
    }
    let mut codes = kinds.iter().flat_map(|tile| tile.cells);
    codes.find(|&code| legend.by_code(code).is_none()).map_or(Ok(()), |code| {
        Err(format!("{}: {}", KindTile::ID, legend.unknown(&code.escape_ascii().to_string())))
    })
}
