//! The ground as units of one size find it.

use samestep_core::math::{Fixed, Vector2};

use super::bits::BitGrid;
use super::regions::{Region, Regions};

/// Where a unit of some size stands: the first cell of the square of cells under it.
pub(crate) type Node = [i32; 2];

/// The size of the largest unit.
pub(crate) const MAX_SIZE: u8 = 32;
/// Room is not counted beyond this.
const MAX_ROOM: u8 = 254;

/// The side, in cells, of the square that a unit needs.
#[inline]
pub(crate) fn size_for(radius: Fixed) -> u8 {
    (radius + radius).ceil_to_int().clamp(1, MAX_SIZE.into()) as u8
}

/// The nodes at which a square of `size` cells is free.
pub(crate) struct Layer {
    size: u8,
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) rows: BitGrid,
    /// The same with x and y swapped, for scanning columns.
    pub(super) columns: BitGrid,
    /// King's moves from each node to the nearest closed one, with a closed border.
    pub(super) room: Vec<u8>,
    regions: Regions,
}

impl Layer {
    pub(super) fn new(free: &BitGrid, width: i32, height: i32, size: u8) -> Self {
        let (mut rows, mut columns) = (BitGrid::new(width, height), BitGrid::new(height, width));
        let stride = width as usize + 2;
        let mut room = vec![0; stride * (height as usize + 2)];
        let mut depths = vec![0_u8; width as usize];
        for y in (0..height).rev() {
            let mut run = 0_u8;
            for (x, depth) in (0..width).zip(&mut depths).rev() {
                run = if free.get(x, y) { run.saturating_add(1) } else { 0 };
                *depth = if run >= size { depth.saturating_add(1) } else { 0 };
                if *depth >= size {
                    rows.set(x, y, true);
                    columns.set(y, x, true);
                    room[(y + 1) as usize * stride + (x + 1) as usize] = MAX_ROOM;
                }
            }
        }
        measure_room(&mut room, stride);
        let regions = Regions::new(&rows, width, height);
        Self { size, width, height, rows, columns, room, regions }
    }

    /// Where a node is in `room` and in arrays like it.
    #[inline]
    pub(super) fn index(&self, [x, y]: Node) -> usize {
        (y + 1) as usize * (self.width as usize + 2) + (x + 1) as usize
    }

    #[inline]
    pub(super) fn contains(&self, [x, y]: Node) -> bool {
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    /// King's moves to the nearest closed node: 0 on one.
    #[inline]
    pub(crate) fn room(&self, node: Node) -> u8 {
        if self.contains(node) { self.room[self.index(node)] } else { 0 }
    }

    /// The node nearest `position`. It is open wherever a unit of this size fits.
    #[inline]
    pub(crate) fn node_at(&self, position: Vector2) -> Node {
        let offset = Fixed::from_raw(i64::from(self.size - 1) << 31);
        [(position.x - offset).floor_to_int(), (position.y - offset).floor_to_int()]
    }

    /// Where a unit on `node` has its centre.
    #[inline]
    pub(crate) fn centre(&self, node: Node) -> Vector2 {
        let [x, y] = node.map(|cell| (2 * i64::from(cell) + i64::from(self.size)) << 31);
        Vector2::new(Fixed::from_raw(x), Fixed::from_raw(y))
    }

    /// The connected ground that `node` is part of, if it is open.
    pub(crate) fn region(&self, node: Node) -> Option<Region> {
        self.regions.at(node)
    }

    /// The open node nearest `node`, in `region` if one is given.
    pub(crate) fn nearest_open(&self, [x, y]: Node, region: Option<Region>) -> Option<Node> {
        self.regions.nearest([x.clamp(0, self.width - 1), y.clamp(0, self.height - 1)], region)
    }
}

/// Lowers each entry to one more than its lowest neighbour, in a sweep down and a sweep up.
pub(crate) fn measure_room(room: &mut [u8], stride: usize) {
    let lower = |row: &mut [u8], beside: &[u8]| {
        for (entry, three) in row[1..].iter_mut().zip(beside.windows(3)) {
            *entry = (*entry).min(three[0].min(three[1]).min(three[2]) + 1);
        }
    };
    let carry = |before: u8, entry: &mut u8| {
        *entry = (*entry).min(before + 1);
        *entry
    };
    let rows = room.len() / stride;
    for y in 1..rows - 1 {
        let (above, row) = room[(y - 1) * stride..][..2 * stride].split_at_mut(stride);
        lower(row, above);
        row.iter_mut().fold(0, carry);
    }
    for y in (1..rows - 1).rev() {
        let (row, below) = room[y * stride..][..2 * stride].split_at_mut(stride);
        lower(row, below);
        row.iter_mut().rev().fold(0, carry);
    }
}
