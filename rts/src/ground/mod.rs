//! Where units can stand and how they get from one place to another.
//!
//! Toward walls a unit is the square around its disc. That makes collisions exact in integers, and
//! puts a unit that fits on an open node of its layer, so paths and collisions always agree.

mod bits;
mod field;
mod jump;
mod layer;
mod places;
mod regions;
mod walls;

use samestep_core::math::{Fixed, Vector2};

pub(crate) use self::bits::BitGrid;
pub(crate) use self::field::{Field, Wavefront};
pub use self::jump::Pathfinder;
pub(crate) use self::jump::Search;
pub(crate) use self::layer::{Layer, MAX_SIZE, Node, measure_room, size_for};
pub(crate) use self::places::{Disc, places_near};
pub(crate) use self::regions::Region;
use crate::Map;

/// A map, less what is built on it.
pub(crate) struct Ground {
    width: i32,
    height: i32,
    free: BitGrid,
    /// By size, from 1. The first is always there.
    layers: Vec<Option<Layer>>,
}

impl Ground {
    /// Each obstacle is its first cell and the cell just past its last.
    pub(crate) fn new(map: &Map, obstacles: &[[Node; 2]]) -> Self {
        let (width, height) = (map.width() as i32, map.height() as i32);
        let mut free = BitGrid::new(width, height);
        for y in 0..height {
            (0..width).for_each(|x| free.set(x, y, map.terrain(x, y).is_walkable()));
        }
        for &[[left, top], [right, bottom]] in obstacles {
            for y in top.max(0)..bottom.min(height) {
                (left.max(0)..right.min(width)).for_each(|x| free.set(x, y, false));
            }
        }
        let mut ground =
            Self { width, height, free, layers: (0..MAX_SIZE).map(|_| None).collect() };
        ground.prepare(1);
        ground
    }

    /// Builds the layer for units of `size`, unless it is there.
    #[inline]
    pub(crate) fn prepare(&mut self, size: u8) {
        let Self { width, height, free, layers } = self;
        layers[usize::from(size) - 1]
            .get_or_insert_with(|| Layer::new(free, *width, *height, size));
    }

    pub(crate) fn prepared_sizes(&self) -> impl Iterator<Item = u8> {
        (1..).zip(&self.layers).filter(|(_, layer)| layer.is_some()).map(|(size, _)| size)
    }

    #[inline]
    pub(crate) fn layer(&self, size: u8) -> &Layer {
        self.layers[usize::from(size) - 1].as_ref().expect("layers are prepared before use")
    }

    /// `point` if a unit fits there, or else the nearest node's centre. Only in `region`, if given.
    pub(crate) fn nearest_fit(
        &self,
        point: Vector2,
        radius: Fixed,
        region: Option<Region>,
    ) -> Option<Vector2> {
        let layer = self.layer(size_for(radius));
        let node = layer.node_at(point);
        if self.fits(point, radius) && (region.is_none() || layer.region(node) == region) {
            return Some(point);
        }
        layer.nearest_open(node, region).map(|node| layer.centre(node))
    }
}
