//! A tree of bounding boxes, on a grid that is coarse enough for 64-bit products.
//!
//! It may offer items that a query does not touch, but never leaves out one that it does.

use arrayvec::ArrayVec;

use super::convex::best;
use super::frame::Bounds;
use super::narrow::{V, div};

/// The tree's longest side has fewer than 2¹⁹ cells.
const GRID_BITS: u32 = 19;
/// Cells that cover a ray's rounding: under one each for its start, its slopes and its flat axes.
const PADDING: i64 = 3;
/// Distances along a ray are in cells, with this many bits of fraction.
const TIME_BITS: u32 = 21;
const LEAF: u32 = 1 << 31;
const BINS: usize = 8;
/// Deeper nodes are split in half, so no path is longer than the stack.
const MAX_UNEVEN_DEPTH: u32 = 32;
const STACK: usize = 64;

/// The three low coordinates, and then the three high ones.
type Cells = [i32; 6];

const NOTHING: Cells = [1 << GRID_BITS, 1 << GRID_BITS, 1 << GRID_BITS, -16, -16, -16];

#[derive(Clone, Copy)]
struct Node {
    boxes: [Cells; 2],
    children: [u32; 2],
}

#[derive(Clone)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    root: Option<u32>,
    pub(crate) bounds: Bounds,
    shift: u32,
}

/// A box that moves along a line.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub(crate) start: V,
    pub(crate) half: V,
    /// Of length 1.
    pub(crate) direction: V,
    pub(crate) length: i64,
}

#[inline]
fn union(a: &Cells, b: &Cells) -> Cells {
    std::array::from_fn(|n| if n < 3 { a[n].min(b[n]) } else { a[n].max(b[n]) })
}

fn area(cells: &Cells) -> i64 {
    let [x, y, z] = [0, 1, 2].map(|axis| i64::from(cells[axis + 3] - cells[axis]).max(0) + 1);
    x * y + y * z + z * x
}

/// Reorders the items into two groups whose boxes have little area, and says where they meet.
fn split(items: &mut [(Cells, u32)], depth: u32) -> usize {
    let middle = |cells: &Cells, axis: usize| cells[axis] + cells[axis + 3];
    let (mut low, mut high) = ([i32::MAX; 3], [0; 3]);
    for (cells, _) in &*items {
        for axis in 0..3 {
            low[axis] = low[axis].min(middle(cells, axis));
            high[axis] = high[axis].max(middle(cells, axis));
        }
    }
    let (axis, span) = best(3, |axis| high[axis] - low[axis]);
    if span == 0 || items.len() == 2 || depth >= MAX_UNEVEN_DEPTH {
        return items.len() / 2;
    }
    let scale = ((BINS as i64) << 32) / i64::from(span + 1);
    let bin = |cells: &Cells| ((i64::from(middle(cells, axis) - low[axis]) * scale) >> 32) as usize;
    let mut bins = [(NOTHING, 0); BINS];
    for (cells, _) in &*items {
        let (all, count) = &mut bins[bin(cells)];
        (*all, *count) = (union(all, cells), *count + 1);
    }
    let join = |a: (Cells, i64), b: &(Cells, i64)| (union(&a.0, &b.0), a.1 + b.1);
    let (mut above, mut below) = (bins, bins);
    for n in 1..BINS {
        below[n] = join(below[n - 1], &bins[n]);
        above[BINS - 1 - n] = join(above[BINS - n], &bins[BINS - 1 - n]);
    }
    let cost = |(cells, count): &(Cells, i64)| area(cells) * count;
    let (last, _) =
        best(BINS - 1, |n| (above[n + 1].1 > 0, -cost(&below[n]) - cost(&above[n + 1])));
    let mut count = 0;
    for index in 0..items.len() {
        if bin(&items[index].0) <= last {
            items.swap(count, index);
            count += 1;
        }
    }
    count
}

impl Default for Bvh {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Bvh {
    /// Items are known by their places in `boxes`. Empty boxes are left out.
    pub(crate) fn new(boxes: &[Bounds]) -> Self {
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, &one| all.union(one));
        let bits = 65 - bounds.half().largest().leading_zeros();
        let shift = bits.saturating_sub(GRID_BITS).max(16);
        let nodes = Vec::with_capacity(boxes.len().saturating_sub(1));
        let mut tree = Self { nodes, root: None, bounds, shift };
        let items = boxes.iter().zip(0..).filter(|(bounds, _)| **bounds != Bounds::EMPTY);
        let mut items: Vec<_> = items.map(|(bounds, item)| (tree.cells(bounds), item)).collect();
        tree.root = (!items.is_empty()).then(|| tree.build(&mut items, 0).1);
        tree
    }

    /// The cell of a point, which may lie a little outside the tree.
    #[inline]
    fn cell(&self, point: V) -> [i64; 3] {
        point.zip(self.bounds.low, |at, low| (at >> self.shift) - (low >> self.shift)).to_array()
    }

    #[inline]
    fn cells(&self, bounds: &Bounds) -> Cells {
        let ([a, b, c], [d, e, f]) = (self.cell(bounds.low), self.cell(bounds.high));
        [a, b, c, d + 1, e + 1, f + 1].map(|cell| cell.clamp(-1, 2 << GRID_BITS) as i32)
    }

    fn build(&mut self, items: &mut [(Cells, u32)], depth: u32) -> (Cells, u32) {
        if let [(cells, item)] = items {
            return (*cells, *item | LEAF);
        }
        let index = self.nodes.len();
        self.nodes.push(Node { boxes: [NOTHING; 2], children: [0; 2] });
        let middle = split(items, depth);
        let (left, right) = items.split_at_mut(middle);
        let (left, right) = (self.build(left, depth + 1), self.build(right, depth + 1));
        self.nodes[index] = Node { boxes: [left.0, right.0], children: [left.1, right.1] };
        (union(&left.0, &right.0), index as u32)
    }

    /// Visits the items near `bounds`, in an order that depends only on the tree.
    #[inline]
    pub(crate) fn near(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let Some(root) = self.root.filter(|_| self.bounds.overlaps(bounds)) else { return };
        let wanted = self.cells(bounds);
        let mut stack = ArrayVec::<u32, STACK>::new();
        stack.push(root);
        while let Some(index) = stack.pop() {
            if index & LEAF != 0 {
                visit(index & !LEAF);
                continue;
            }
            let node = &self.nodes[index as usize];
            for (cells, child) in node.boxes.iter().zip(node.children) {
                let meets = |n: usize| (cells[n] <= wanted[n + 3]) & (wanted[n] <= cells[n + 3]);
                if meets(0) & meets(1) & meets(2) {
                    stack.push(child);
                }
            }
        }
    }

    /// Where a path's centre is once it has come near the tree, and how far it has gone by then.
    #[inline]
    fn approach(&self, path: &Path) -> Option<(V, i64)> {
        let room = self.bounds.grown(path.half + V::splat(1 << self.shift));
        let nearest = path.start.zip(room.low, i64::max).zip(room.high, i64::min);
        if nearest == path.start {
            return Some((path.start, 0));
        }
        let gap = nearest.zip(path.start, i64::saturating_sub);
        let times =
            gap.zip(path.direction, |gap, speed| if gap == 0 { 0 } else { div(gap, speed) });
        let skipped = times.x.max(times.y).max(times.z);
        if skipped > path.length {
            return None;
        }
        let start = path.start.zip(path.direction * skipped, i64::saturating_add);
        room.overlaps(&Bounds::around(start, V::splat(16))).then_some((start, skipped))
    }

    /// Visits the items along a path, roughly the nearest first. `visit` says how much of the path
    /// is still of interest.
    #[inline]
    pub(crate) fn along(&self, path: &Path, mut visit: impl FnMut(u32) -> i64) {
        let Some(root) = self.root else { return };
        if root & LEAF != 0 || path.half.largest() >> self.shift >= 1 << (GRID_BITS - 2) {
            // A box that is as large as the tree would overflow the products below.
            let swept = Bounds::around(path.start, path.half + V::splat(1 << self.shift));
            return self.near(&swept.swept(path.direction * path.length), |item| _ = visit(item));
        }
        let Some((start, skipped)) = self.approach(path) else { return };
        let time = |length: i64| {
            ((length.saturating_sub(skipped) >> self.shift).clamp(-4, 4 << GRID_BITS) + PADDING)
                << TIME_BITS
        };
        let slabs = Slabs::new(self.cell(start), path, self.shift);
        let mut limit = time(path.length);
        let mut stack = ArrayVec::<(u32, i64), STACK>::new();
        let mut index = root;
        loop {
            if index & LEAF == 0 {
                let Node { boxes, children } = &self.nodes[index as usize];
                let (a, b) = (slabs.cross(&boxes[0], limit), slabs.cross(&boxes[1], limit));
                let (hits_a, hits_b) = (a.0 <= a.1, b.0 <= b.1);
                if hits_a & hits_b {
                    let nearer = usize::from(b.0 < a.0);
                    stack.push((children[1 - nearer], a.0.max(b.0)));
                    index = children[nearer];
                    continue;
                }
                if hits_a | hits_b {
                    index = children[usize::from(hits_b)];
                    continue;
                }
            } else {
                limit = time(visit(index & !LEAF));
            }
            index = loop {
                match stack.pop() {
                    Some((next, entry)) if entry <= limit => break next,
                    Some(_) => {}
                    None => return,
                }
            };
        }
    }
}

/// A path on the grid. Differences are below 2²⁰ cells and slopes at most 2⁴², so products fit.
struct Slabs {
    is_backward: [bool; 3],
    slope: [i64; 3],
    front: [i64; 3],
    back: [i64; 3],
}

impl Slabs {
    #[inline]
    fn new(start: [i64; 3], path: &Path, shift: u32) -> Self {
        let (direction, half) = (path.direction.to_array(), path.half.to_array());
        let sign = direction.map(|speed| if speed < 0 { -1 } else { 1 });
        let lead = |axis: usize| sign[axis] * ((half[axis] >> shift) + 1 + PADDING);
        let slope = |axis: usize| {
            sign[axis]
                * ((1 << (32 + TIME_BITS)) / direction[axis].abs().max(1 << (32 - TIME_BITS)))
        };
        Self {
            is_backward: direction.map(|speed| speed < 0),
            slope: [slope(0), slope(1), slope(2)],
            front: [start[0] + lead(0), start[1] + lead(1), start[2] + lead(2)],
            back: [start[0] - lead(0), start[1] - lead(1), start[2] - lead(2)],
        }
    }

    /// When the path enters a box and when it leaves.
    #[inline(always)]
    fn cross(&self, cells: &Cells, limit: i64) -> (i64, i64) {
        let (mut entry, mut exit) = (0, limit);
        for axis in 0..3 {
            let flip = usize::from(self.is_backward[axis]) * 3;
            let time = |cell: i32, from: i64| {
                i64::from(cell).wrapping_sub(from).wrapping_mul(self.slope[axis])
            };
            entry = entry.max(time(cells[axis + flip], self.front[axis]));
            exit = exit.min(time(cells[axis + 3 - flip], self.back[axis]));
        }
        (entry, exit)
    }
}
