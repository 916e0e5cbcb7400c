//! Goes through connected nodes from one outwards, at a cost that follows those passed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use samestep_core::math::{Fixed, Vector2};

use super::frame::Frame;
use super::{Ground, Node, Patch, PlaceSearch, cells, cells_under, overlap, size_for};

/// Ground with fewer places than this is a trap, and no place to step out to.
const POCKET: usize = 12;

pub(super) struct Flood {
    first: Node,
    frame: Frame,
    /// The nodes that border those passed, by their squared distance from the first and their rank.
    border: BinaryHeap<Reverse<u64>>,
    /// A bit for each node that has been reached, in blocks of 64 by 64.
    reached: BTreeMap<[i32; 2], Box<[u64; 64]>>,
}

impl Flood {
    /// It gives nothing without a `first` node.
    pub(super) fn new(first: Option<Node>, frame: Frame) -> Self {
        let border = first.map(|node| Reverse(frame.rank(node).into())).into_iter().collect();
        Self { first: first.unwrap_or_default(), frame, border, reached: BTreeMap::new() }
    }

    /// The next node. `is_open` must refuse those with a negative coordinate.
    pub(super) fn next(&mut self, is_open: impl Fn(Node) -> bool) -> Option<Node> {
        let [x, y] = self.frame.point(self.border.pop()?.0 as u32);
        for node in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
            if node != self.first && is_open(node) && self.is_new(node) {
                let away = (node[0] - self.first[0]).pow(2) + (node[1] - self.first[1]).pow(2);
                self.border.push(Reverse((away as u64) << 32 | u64::from(self.frame.rank(node))));
            }
        }
        Some([x, y])
    }

    fn is_new(&mut self, [x, y]: Node) -> bool {
        let block = self.reached.entry([x >> 6, y >> 6]).or_insert_with(|| Box::new([0; 64]));
        let (row, bit) = (&mut block[(y & 63) as usize], 1 << (x & 63));
        std::mem::replace(row, *row | bit) & bit == 0
    }
}

impl Ground {
    /// Where a unit goes that does not fit at `point`: the nearest place that it could walk to if
    /// the obstacles that are on it were not there. So it stays on its own side of any wall.
    pub(crate) fn step_out(&self, point: Vector2, radius: Fixed) -> Option<Vector2> {
        let under = self.local(cells_under(point, radius));
        let (on_it, others): (Vec<_>, Vec<_>) =
            self.obstacles.iter().partition(|&&patch| overlap(patch, under).is_some());
        let touches = |&patch: &Patch| on_it.iter().any(|&own| overlap(own, patch).is_some());
        let others: Vec<_> = others.into_iter().filter(touches).collect();
        let covers = |patches: &[Patch], [x, y]: Node| {
            patches.iter().any(|&patch| overlap(patch, [[x, y], [x + 1, y + 1]]).is_some())
        };
        self.walk_out(point, radius, |cell| covers(&on_it, cell) && !covers(&others, cell))
            .or_else(|| self.walk_out(point, radius, |_| true))
            .or_else(|| self.nearest_fit(point, radius, None))
    }

    /// The nearest open node, by way of free cells and the passable ones that it `may_cross`.
    fn walk_out(
        &self,
        point: Vector2,
        radius: Fixed,
        may_cross: impl Fn(Node) -> bool,
    ) -> Option<Vector2> {
        let size = size_for(radius);
        let (layer, size) = (self.layer(size), i32::from(size));
        let is_way = |[x, y]: Node| {
            let is_crossed =
                |[x, y]: Node| self.free.get(x, y) || self.passable.get(x, y) && may_cross([x, y]);
            layer.contains([x, y])
                && size <= self.width.min(self.height)
                && cells([[x, y], [x + size, y + size]]).all(is_crossed)
        };
        let first = Some(layer.node_at(point)).filter(|&node| is_way(node))?;
        let (mut flood, mut pocket) = (Flood::new(Some(first), layer.frame(first, first)), None);
        while let Some(node) = flood.next(is_way) {
            if layer.is_open(node) {
                let place = layer.centre(node);
                if PlaceSearch::new(Some(self), place, radius).nth(POCKET).is_some() {
                    return Some(place);
                }
                pocket.get_or_insert(place);
            }
        }
        pocket
    }
}
