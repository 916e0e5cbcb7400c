//! What it costs to cross nodes, and a rectangle of those costs for a search to work on.
//!
//! A cost is the time for half a metre, so a step between two nodes costs their sum.

use samestep_core::math::{Fixed, Vector2};

use super::bits::{SPAN, pieces};
use super::{Ground, Layer, Node, Patch, cells, grown, mix, overlap};
use crate::map::FULL_PACE;

/// The cost of a node on which a unit has its own speed.
const USUAL_COST: u32 = 64;
/// Slower ground than this counts as this.
pub(super) const MAX_COST: u32 = 4095;
/// How many times its cost a node has where units stand in the way.
const PLUG_FACTOR: u32 = 40;

/// The cost of a diagonal step, from that of a straight one.
#[inline]
pub(super) fn diagonal(straight: u32) -> u32 {
    (straight * 181 + 64) >> 7
}

/// The cost of an offset in half metres, by steps in eight directions over nodes of one `cost`.
#[inline]
pub(super) fn octile([x, y]: [i32; 2], cost: u32) -> u32 {
    let (across, down) = (x.unsigned_abs(), y.unsigned_abs());
    across.max(down) * cost + across.min(down) * (diagonal(2 * cost) - 2 * cost) / 2
}

#[inline]
fn cost_of(pace: u16) -> u32 {
    let pace = u32::from(pace.max(1));
    ((USUAL_COST * u32::from(FULL_PACE) + pace / 2) / pace).clamp(1, MAX_COST)
}

impl Ground {
    /// No node costs less.
    pub(super) fn least_cost(&self) -> u32 {
        cost_of(self.fastest)
    }

    /// That of the cell under an open node's centre, or the mean of the four that meet there.
    #[inline]
    pub(super) fn terrain_cost(&self, size: u8, node: Node) -> u32 {
        if self.paces.is_empty() {
            return self.least_cost();
        }
        let [x, y] = node.map(|part| part as usize + usize::from(size) / 2);
        let cost = |x: usize, y: usize| cost_of(self.paces[y][x]);
        match size % 2 {
            1 => cost(x, y),
            _ => (cost(x, y) + cost(x - 1, y) + cost(x, y - 1) + cost(x - 1, y - 1) + 2) / 4,
        }
    }

    /// The nodes of `patch` at which a unit would touch each plug.
    fn plugged(&self, size: u8, patch: Patch) -> impl Iterator<Item = Patch> {
        let nodes =
            move |&[first, end]: &Patch| [first.map(|part| part + 1 - i32::from(size)), end];
        self.plugs.iter().filter_map(move |plug| overlap(nodes(plug), patch))
    }

    /// Whether the straight way between two points is clear, and no other can be quicker.
    pub(crate) fn is_straight_best(&self, a: Vector2, b: Vector2, radius: Fixed) -> bool {
        self.paces.is_empty() && self.is_way_clear(a, b, radius) && !self.is_plugged(a, b, radius)
    }

    /// Whether all passable terrain is equally quick.
    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        self.paces.is_empty()
    }

    /// Whether speeds change sharply from one cell to the next in much of the ground around a node.
    pub(crate) fn is_rough(&self, size: u8, node: Node) -> bool {
        let around = grown([node, node.map(|part| part + i32::from(size))], 12);
        let Some(patch) = overlap(around, self.bounds()).filter(|_| !self.is_uniform()) else {
            return false;
        };
        let [[left, top], [right, bottom]] = patch.map(|corner| corner.map(|part| part as usize));
        let rows = self.paces[top..bottom].iter().map(|row| &row[left..right]);
        let across = rows.clone().flat_map(|row| row.iter().zip(&row[1..]));
        let down =
            rows.clone().zip(rows.skip(1)).flat_map(|(upper, lower)| upper.iter().zip(lower));
        let (mut pairs, mut sharp) = (0, 0);
        across.chain(down).for_each(|(&a, &b)| {
            let (slow, fast) = (u32::from(a.min(b)), u32::from(a.max(b)));
            pairs += u32::from(slow != 0);
            sharp += u32::from(slow != 0 && 3 * fast > 4 * slow);
        });
        6 * sharp > pairs
    }

    /// Whether a unit that goes straight between two points touches a plug.
    pub(crate) fn is_plugged(&self, a: Vector2, b: Vector2, radius: Fixed) -> bool {
        let narrow = |part: Fixed| part.raw() >> 24;
        let (radius, along) = (narrow(radius), [narrow(b.x - a.x), narrow(b.y - a.y)]);
        let start = [narrow(a.x), narrow(a.y)];
        self.plugs.iter().any(|&[first, end]| {
            // All in doubled units, from the middle of the way to that of the plug.
            let half = [0, 1].map(|axis| (i64::from(end[axis] - first[axis]) << 8) + 2 * radius);
            let apart = [0, 1].map(|axis| {
                let middle = first[axis] + end[axis] + 2 * self.origin[axis];
                (i64::from(middle) << 8) - 2 * start[axis] - along[axis]
            });
            (0..2).all(|axis| apart[axis].abs() < half[axis] + along[axis].abs())
                && (apart[0] * along[1] - apart[1] * along[0]).abs()
                    <= half[0] * along[1].abs() + half[1] * along[0].abs()
        })
    }

    /// A digest of all that a [`Window`] on `patch` would hold.
    pub(crate) fn digest(&self, size: u8, patch: Patch) -> u64 {
        let layer = self.layer(size);
        let shape = [self.origin, [layer.width, layer.height], [self.fastest.into(), size.into()]];
        let add_pair = |digest, [x, y]: Node| mix(digest, (x as u64) << 32 | u64::from(y as u32));
        let mut digest = shape.into_iter().fold(0, add_pair);
        let Some(patch) = overlap(patch, layer.bounds()) else { return digest };
        for (x, y, count) in pieces(patch, SPAN) {
            digest = mix(digest, layer.rows.read(x, y) & ((1 << count) - 1));
        }
        let [[left, top], [right, bottom]] = patch.map(|corner| corner.map(|part| part as usize));
        let reach = usize::from(size) - 1;
        for row in self.paces.iter().take(bottom + reach).skip(top) {
            for four in row[left..row.len().min(right + reach)].chunks(4) {
                digest = mix(digest, four.iter().fold(0, |all, &pace| all << 16 | u64::from(pace)));
            }
        }
        self.plugged(size, patch).flatten().fold(digest, add_pair)
    }
}

/// The costs of a rectangle of nodes, inside a border of one node. A closed node has 0.
#[derive(Default)]
pub(super) struct Window {
    pub(super) patch: Patch,
    pub(super) stride: usize,
    pub(super) costs: Vec<u16>,
    /// Whether all open nodes have one cost.
    pub(super) is_uniform: bool,
}

impl Window {
    /// Holds the part of `patch` that is on the layer, with a closed border.
    pub(super) fn load(&mut self, ground: &Ground, layer: &Layer, patch: Patch) {
        self.patch = overlap(patch, layer.bounds()).unwrap_or_default();
        let [[left, top], [right, bottom]] = self.patch;
        self.stride = (right - left + 2) as usize;
        self.costs.clear();
        self.costs.resize(self.stride * (bottom - top + 2) as usize, 0);
        self.is_uniform = ground.is_uniform();
        let least = ground.least_cost() as u16;
        for (x, y, count) in pieces(self.patch, SPAN) {
            let (bits, start) = (layer.rows.read(x, y), self.index([x, y]));
            let piece = &mut self.costs[start..][..count as usize];
            if self.is_uniform {
                piece.fill(least);
                let mut closed = !bits & ((1 << count) - 1);
                while closed != 0 {
                    piece[closed.trailing_zeros() as usize] = 0;
                    closed &= closed - 1;
                }
            } else {
                for (step, cost) in (0..).zip(piece).filter(|(step, _)| bits >> step & 1 != 0) {
                    *cost = ground.terrain_cost(layer.size, [x + step, y]) as u16;
                }
            }
        }
        for node in ground.plugged(layer.size, self.patch).flat_map(cells) {
            let index = self.index(node);
            if self.costs[index] != 0 {
                let cost = ground.terrain_cost(layer.size, node) * PLUG_FACTOR;
                (self.costs[index], self.is_uniform) = (cost.min(MAX_COST) as u16, false);
            }
        }
    }

    /// Closes all nodes but those of `patch`.
    pub(super) fn close_around(&mut self, [[left, top], [right, bottom]]: Patch) {
        let ring = grown([[left, top], [right, bottom]], 1);
        let rows = (ring[0][0]..ring[1][0]).flat_map(|x| [[x, top - 1], [x, bottom]]);
        for node in rows.chain((top..bottom).flat_map(|y| [[left - 1, y], [right, y]])) {
            let index = self.index(node);
            self.costs[index] = 0;
        }
    }

    /// Where a node of the patch or its border is in `costs`, and in arrays like it.
    #[inline]
    pub(super) fn index(&self, [x, y]: Node) -> usize {
        let [left, top] = self.patch[0];
        (y - top + 1) as usize * self.stride + (x - left + 1) as usize
    }

    /// The cost of any node; 0 outside the patch.
    #[inline]
    pub(super) fn cost(&self, node: Node) -> u32 {
        if contains(self.patch, node) { self.costs[self.index(node)].into() } else { 0 }
    }
}

#[inline]
pub(super) fn contains([first, end]: Patch, [x, y]: Node) -> bool {
    x >= first[0] && y >= first[1] && x < end[0] && y < end[1]
}
