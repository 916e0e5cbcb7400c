//! The ground as units of one size find it.

use std::sync::OnceLock;

use samestep_core::math::{Fixed, Vector2};

use super::bits::{BitGrid, SPAN, pieces};
use super::frame::Frame;
use super::regions::{Region, Regions};
use super::sectors::Sectors;
use super::{Ground, Patch, cells, overlap};

/// Where a unit of some size stands: the first cell of the square of cells under it.
pub(crate) type Node = [i32; 2];

/// The size of the largest unit.
pub(crate) const MAX_SIZE: u8 = 32;

/// The side, in cells, of the square that a unit needs.
#[inline]
pub(crate) fn size_for(radius: Fixed) -> u8 {
    (radius + radius).ceil_to_int().clamp(1, MAX_SIZE.into()) as u8
}

/// The nodes at which a square of `size` cells is free.
#[derive(Clone)]
pub(crate) struct Layer {
    pub(super) size: u8,
    pub(super) width: i32,
    pub(super) height: i32,
    /// The centre of the first node.
    origin: Vector2,
    is_map: bool,
    pub(super) rows: BitGrid,
    columns: OnceLock<BitGrid>,
    regions: Regions,
    pub(super) sectors: Sectors,
}

impl Layer {
    pub(super) fn new(ground: &Ground, size: u8) -> Self {
        let [width, height] =
            [ground.width, ground.height].map(|side| (side + 1 - i32::from(size)).max(1));
        let [x, y] = ground.origin.map(|cell| (2 * i64::from(cell) + i64::from(size)) << 31);
        let mut layer = Self {
            size,
            width,
            height,
            origin: Vector2::new(Fixed::from_raw(x), Fixed::from_raw(y)),
            is_map: ground.is_map,
            rows: BitGrid::new(width, height),
            columns: OnceLock::new(),
            regions: Regions::new(height),
            sectors: Sectors::new([width, height]),
        };
        if i32::from(size) <= ground.width.min(ground.height) {
            layer.update(&ground.free, &[ground.bounds()]);
        }
        layer
    }

    /// Takes in that the cells of some patches have changed.
    pub(super) fn update(&mut self, free: &BitGrid, changed: &[Patch]) {
        let size = i32::from(self.size);
        for &[first, end] in changed {
            let nodes = [first.map(|part| part + 1 - size), end];
            let Some(nodes) = overlap(nodes, self.bounds()) else { continue };
            for (x, y, count) in pieces(nodes, SPAN - u32::from(MAX_SIZE)) {
                // The first blocked row ends it, so the border keeps it on the grid.
                let mut rows =
                    (y..y + size).map(|y| free.read(x, y) & ((1 << (count + size - 1)) - 1));
                let tall =
                    rows.try_fold(u64::MAX, |all, row| Some(all & row).filter(|&all| all != 0));
                let tall = tall.unwrap_or(0);
                self.rows.write(x, y, count, (0..size).fold(tall, |all, step| all & tall >> step));
            }
            if let Some(columns) = self.columns.get_mut() {
                cells(nodes).for_each(|[x, y]| columns.set(y, x, self.rows.get(x, y)));
            }
            self.regions.forget(nodes[0][1]..nodes[1][1]);
            self.sectors.forget(nodes);
        }
        self.regions.rebuild(&self.rows, self.width, self.height);
    }

    pub(crate) fn bounds(&self) -> Patch {
        [[0, 0], [self.width, self.height]]
    }

    /// The nodes with x and y swapped, for scanning columns.
    #[inline]
    pub(super) fn columns(&self) -> &BitGrid {
        self.columns.get_or_init(|| {
            let mut columns = BitGrid::new(self.height, self.width);
            cells(self.bounds()).for_each(|[x, y]| columns.set(y, x, self.rows.get(x, y)));
            columns
        })
    }

    #[inline]
    pub(super) fn contains(&self, [x, y]: Node) -> bool {
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    #[inline]
    pub(super) fn is_open(&self, node: Node) -> bool {
        self.contains(node) && self.rows.get(node[0], node[1])
    }

    /// The node nearest `position`, and of two the one nearer the middle. It is open wherever a unit
    /// of this size fits.
    #[inline]
    pub(crate) fn node_at(&self, position: Vector2) -> Node {
        let offset = position - self.origin;
        let node = |offset: Fixed, side: i32| {
            let along = offset.raw().saturating_add(1 << 31);
            let node = ((along - i64::from(along > i64::from(side) << 31)) >> 32) as i32;
            if self.is_map { node } else { node.clamp(0, side - 1) }
        };
        [node(offset.x, self.width), node(offset.y, self.height)]
    }

    /// Where a unit on `node` has its centre.
    #[inline]
    pub(crate) fn centre(&self, [x, y]: Node) -> Vector2 {
        self.origin + Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
    }

    /// The axes in which to break the ties of a question about two nodes.
    pub(super) fn frame(&self, a: Node, b: Node) -> Frame {
        let from_middle = |[x, y]: Node| [2 * x + 1 - self.width, 2 * y + 1 - self.height];
        Frame::new([a, b].map(|node| from_middle(node).map(i64::from)))
    }

    /// The connected ground that `node` is part of, if it is open.
    pub(crate) fn region(&self, node: Node) -> Option<Region> {
        self.regions.at(node)
    }

    /// The open node nearest `node`, in `region` if one is given.
    pub(crate) fn nearest_open(&self, node: Node, region: Option<Region>) -> Option<Node> {
        self.nearest_within(node, region, i32::MAX)
    }

    /// The same, if it is at most `reach` nodes from the grid's nearest.
    pub(super) fn nearest_within(
        &self,
        [x, y]: Node,
        region: Option<Region>,
        reach: i32,
    ) -> Option<Node> {
        let node = [x.clamp(0, self.width - 1), y.clamp(0, self.height - 1)];
        let reach = reach.min(self.width + self.height);
        self.regions.nearest(node, region, reach, self.frame(node, node))
    }
}
