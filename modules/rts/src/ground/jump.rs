//! Exact shortest paths by jump point search, scanning 56 nodes at a time.
//!
//! Moves go eight ways, and a diagonal needs both nodes beside it open.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_core::math::{Fixed, Vector2};

use super::bits::{BitGrid, SPAN};
use super::{Ground, Layer, Node, size_for};
use crate::map::{FULL_PACE, Map};

const STRAIGHT: u64 = 1 << 32;
const DIAGONAL: u64 = 6_074_001_000;
const USUAL_VISITS: usize = 4096;

/// The length of the shortest way between two nodes on open ground.
fn octile(a: Node, b: Node) -> u64 {
    let (across, down) = (u64::from(a[0].abs_diff(b[0])), u64::from(a[1].abs_diff(b[1])));
    across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
}

/// Answers shortest-path questions about one map.
pub struct Pathfinder {
    ground: Ground,
    search: Search,
}

impl Pathfinder {
    /// Prepares for `map`, in time that grows with its area.
    pub fn new(map: &Map) -> Self {
        let mut ground = Ground::closed([map.width() as i32, map.height() as i32], FULL_PACE, true);
        ground.set_terrain(&[ground.bounds()], |[x, y], paces| {
            for (x, pace) in (x..).zip(paces) {
                *pace = if map.terrain(x, y).is_walkable() { FULL_PACE } else { 0 };
            }
        });
        ground.layer(1).columns();
        Self { ground, search: Search::default() }
    }

    /// The length of the shortest path between two cells, each given as column and row.
    ///
    /// Moves go eight ways, and a diagonal needs both cells beside it walkable. `None` if no path
    /// exists, as when a cell is not walkable or not on the map.
    pub fn distance(&mut self, from: [i32; 2], to: [i32; 2]) -> Option<Fixed> {
        let goal = self.search.run(self.ground.layer(1), from, to)?;
        Some(Fixed::from_raw(self.search.visits[goal].cost as i64))
    }
}

/// The best way found so far to one jump point: diagonally from its parent, then straight.
#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    cost: u64,
    parent: u32,
    /// The direction of the last move. Zero at the start.
    heading: [i32; 2],
}

/// Working memory for searches.
#[derive(Default)]
pub(crate) struct Search {
    goal: Node,
    visits: Vec<Visit>,
    /// Each node's visit. An entry counts only if that visit is of the node, so none is cleared.
    visit_of: Vec<u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Search {
    /// Forgets the last search, and allocates what most others on `layer` will need.
    fn prepare(&mut self, layer: &Layer) {
        self.visits.clear();
        self.visits.reserve(USUAL_VISITS);
        self.open.clear();
        self.open.reserve(USUAL_VISITS);
        self.visit_of.resize(layer.width as usize * layer.height as usize, 0);
    }

    /// Fills `corners` with the points at which a unit turns, from `to` back to the first one.
    /// Returns whether there is a path.
    pub(crate) fn find_path(
        &mut self,
        ground: &Ground,
        radius: Fixed,
        [from, to]: [Vector2; 2],
        corners: &mut Vec<Vector2>,
    ) -> bool {
        let layer = ground.layer(size_for(radius));
        corners.clear();
        let Some(mut index) = self.run(layer, layer.node_at(from), layer.node_at(to)) else {
            return false;
        };
        corners.push(to);
        let (mut kept, mut latest) = (to, to);
        // A point is kept only if the one after it is out of sight of the last that was kept.
        let mut pass = |point: Vector2| {
            if kept != latest && !ground.is_way_clear(kept, point, radius) {
                kept = latest;
                corners.push(kept);
            }
            latest = point;
        };
        while index != 0 {
            let Visit { node, parent, .. } = self.visits[index];
            let start = self.visits[parent as usize].node;
            let diagonal = (node[0] - start[0]).abs().min((node[1] - start[1]).abs());
            let bend =
                [0, 1].map(|axis| start[axis] + diagonal * (node[axis] - start[axis]).signum());
            pass(layer.centre(node));
            pass(layer.centre(bend));
            index = parent as usize;
        }
        pass(layer.centre(layer.node_at(from)));
        pass(from);
        true
    }

    /// Returns the goal's visit.
    fn run(&mut self, layer: &Layer, start: Node, goal: Node) -> Option<usize> {
        if layer.region(start)? != layer.region(goal)? {
            return None;
        }
        self.goal = goal;
        self.prepare(layer);
        self.offer(layer, Visit { node: start, cost: 0, parent: 0, heading: [0; 2] });
        while let Some(Reverse((estimate, index))) = self.open.pop() {
            let visit = self.visits[index as usize];
            if visit.node == goal {
                return Some(index as usize);
            }
            if estimate == visit.cost + octile(visit.node, goal) {
                self.expand(layer, index);
            }
        }
        None
    }

    fn offer(&mut self, layer: &Layer, visit: Visit) {
        let entry = &mut self.visit_of[(visit.node[1] * layer.width + visit.node[0]) as usize];
        match self.visits.get_mut(*entry as usize).filter(|known| known.node == visit.node) {
            Some(known) if known.cost <= visit.cost => return,
            Some(known) => *known = visit,
            None => {
                *entry = self.visits.len() as u32;
                self.visits.push(visit);
            }
        }
        self.open.push(Reverse((visit.cost + octile(visit.node, self.goal), *entry)));
    }

    fn expand(&mut self, layer: &Layer, index: u32) {
        let here = Visit { parent: index, ..self.visits[index as usize] };
        let Visit { node: [x, y], heading: [dx, dy], .. } = here;
        if [dx, dy] == [0, 0] {
            for [dx, dy] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
                self.jump_straight(layer, here, [dx, dy]);
                self.jump_diagonally(layer, here, [dx - dy, dy + dx]);
            }
            return;
        }
        self.jump_straight(layer, here, [dx, dy]);
        for [sx, sy] in [[dy, dx], [-dy, -dx]] {
            if layer.rows.get(x + sx, y + sy) && !layer.rows.get(x + sx - dx, y + sy - dy) {
                self.jump_straight(layer, here, [sx, sy]);
                self.jump_diagonally(layer, here, [dx + sx, dy + sy]);
            }
        }
    }

    fn jump_diagonally(&mut self, layer: &Layer, mut from: Visit, [dx, dy]: [i32; 2]) {
        let open = |x, y| layer.rows.get(x, y);
        let [mut x, mut y] = from.node;
        while open(x + dx, y) && open(x, y + dy) && open(x + dx, y + dy) {
            (x, y) = (x + dx, y + dy);
            (from.node, from.cost) = ([x, y], from.cost + DIAGONAL);
            if from.node == self.goal {
                return self.offer(layer, from);
            }
            self.jump_straight(layer, from, [dx, 0]);
            self.jump_straight(layer, from, [0, dy]);
        }
    }

    #[inline(always)]
    fn jump_straight(&mut self, layer: &Layer, from: Visit, heading: [i32; 2]) {
        let (axis, grid) = if heading[1] == 0 { (0, &layer.rows) } else { (1, layer.columns()) };
        let start = grid.index(from.node[axis], from.node[1 - axis]);
        let (mut steps, mut turns) =
            if heading[axis] > 0 { scan_ahead(grid, start) } else { scan_behind(grid, start) };
        let to_goal = (self.goal[axis] - from.node[axis]) * heading[axis];
        if self.goal[1 - axis] == from.node[1 - axis] && (1..=steps).contains(&to_goal) {
            (steps, turns) = (to_goal, true);
        }
        if turns {
            let node = [0, 1].map(|axis| from.node[axis] + steps * heading[axis]);
            let cost = from.cost + steps as u64 * STRAIGHT;
            self.offer(layer, Visit { node, cost, parent: from.parent, heading });
        }
    }
}

/// The steps to the next node just past a corner (true), or else to the last open one (false).
#[inline(always)]
fn scan_ahead(grid: &BitGrid, start: usize) -> (i32, bool) {
    let mut at = start;
    loop {
        let [above, level, below] =
            [at - grid.stride, at, at + grid.stride].map(|at| grid.ahead(at));
        let corners = above & (!above << 1) | below & (!below << 1);
        let steps = (corners | !level).trailing_zeros();
        if steps < SPAN {
            let open = level >> steps & 1 != 0;
            return ((at - start) as i32 + steps as i32 - i32::from(!open), open);
        }
        at += SPAN as usize - 1;
    }
}

/// As `scan_ahead`, the other way.
#[inline(always)]
fn scan_behind(grid: &BitGrid, start: usize) -> (i32, bool) {
    let mut at = start;
    loop {
        let [above, level, below] =
            [at - grid.stride, at, at + grid.stride].map(|at| grid.behind(at));
        let corners = above & (!above >> 1) | below & (!below >> 1);
        let steps = (corners | !level).leading_zeros();
        if steps < SPAN {
            let open = (level << steps).leading_ones() > 0;
            return ((start - at) as i32 + steps as i32 - i32::from(!open), open);
        }
        at -= SPAN as usize - 1;
    }
}
