//! Turns the first stage of a route into the corners that one unit walks to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_core::math::{Fixed, Vector2};

use super::query::{Care, Guess};
use super::route::{Router, Stage, USUAL_VISITS};
use super::window::{Window, diagonal};
use super::{Ground, Layer, Node, grown, size_for};

/// How far the search may stray from the sectors that the stage crosses.
const MARGIN: i32 = 12;
/// How many portals beyond its stage a unit may make for, if it sees them.
const FARTHEST_PORTAL: usize = 6;
/// What passing a node counts as, in nodes of work.
const NODE_WORK: u64 = 4;
const USUAL_AREA: usize = 128 * 128;
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// In `came_by`, beside the step.
const CLOSED: u8 = 8;

/// Working memory for the searches of single units.
#[derive(Default)]
pub(crate) struct Tracer {
    pub(crate) router: Router,
    window: Window,
    costs: Vec<u32>,
    came_by: Vec<u8>,
    /// Nodes by their estimate and rank.
    open: BinaryHeap<Reverse<u64>>,
    /// From the target back to the start.
    path: Vec<Node>,
}

impl Tracer {
    /// Replaces `corners` with those of the next stage from `from` to `to`, where the unit must fit.
    /// They are centres of nodes. If the stage is the last, the unit goes on from them to `to`.
    ///
    /// Unless it `goes_to_the_end` of the stage, they stop short of its portal, which is seldom on
    /// the best way.
    pub(crate) fn trace(
        &mut self,
        ground: &Ground,
        radius: Fixed,
        [from, to]: [Vector2; 2],
        (care, goes_to_the_end): (Care, bool),
        corners: &mut Vec<Vector2>,
    ) -> Option<Stage> {
        let layer = ground.layer(size_for(radius));
        let start = layer.nearest_open(layer.node_at(from), None)?;
        let stage = self.router.search(ground, layer, [start, layer.node_at(to)], care)?;
        let is_short = !stage.is_last && !goes_to_the_end;
        corners.clear();
        self.reserve(corners);
        let sees = |&node: &Node| ground.is_straight_best(from, layer.centre(node), radius);
        if is_short && sees(&stage.target) {
            let seen = self.router.onward().take(FARTHEST_PORTAL).take_while(sees).last();
            let farthest = seen.unwrap_or(stage.target);
            let length = (farthest[1] - start[1]).unsigned_abs();
            self.router.work += u64::from(length);
            let most = [0, 1].map(|axis| start[axis] + (farthest[axis] - start[axis]) * 2 / 3);
            let is_good = most != start && layer.is_open(most) && sees(&most);
            corners.push(layer.centre(if is_good { most } else { farthest }));
            return Some(stage);
        }
        let margin = if care.is_hasty() { 0 } else { MARGIN };
        self.window.load(ground, layer, grown(stage.patch, margin));
        self.router.work += self.window.costs.len() as u64 / 32;
        self.search(layer, [start, stage.target], care)?;
        if is_short {
            self.path.drain(..self.path.len() / 3);
        }
        self.straighten(ground, radius, from, corners);
        let before_last = corners.len().checked_sub(2).map_or(from, |index| corners[index]);
        if stage.is_last && ground.is_way_clear(before_last, to, radius) {
            corners.pop();
        }
        Some(stage)
    }

    fn reserve(&mut self, corners: &mut Vec<Vector2>) {
        if self.costs.capacity() == 0 {
            self.window.costs.reserve(USUAL_AREA);
            self.costs.reserve(USUAL_AREA);
            self.came_by.reserve(USUAL_AREA);
            self.open.reserve(USUAL_VISITS);
            self.path.reserve(USUAL_VISITS / 4);
            corners.reserve(USUAL_VISITS / 16);
        }
    }

    /// A* within the window. Moves go eight ways, and a diagonal needs both nodes beside it open.
    fn search(&mut self, layer: &Layer, [start, target]: [Node; 2], care: Care) -> Option<()> {
        let Self { window, costs, came_by, open, path, router } = self;
        let mut least = window.cost(start);
        if !window.is_uniform {
            least = window.costs.iter().map(|cost| cost.wrapping_sub(1)).min().map(u32::from)? + 1;
        }
        let guess =
            Guess::new([start, target], least + if care.is_hasty() { least / 4 } else { 0 });
        let frame = layer.frame(start, target);
        let offsets = STEPS.map(|[x, y]| x as isize + y as isize * window.stride as isize);
        costs.clear();
        costs.resize(window.costs.len(), u32::MAX);
        came_by.clear();
        came_by.resize(window.costs.len(), 0);
        costs[window.index(start)] = 0;
        open.clear();
        open.push(Reverse(frame.rank(start).into()));
        loop {
            let node = frame.point(open.pop()?.0 as u32);
            let index = window.index(node);
            if node == target {
                break;
            } else if came_by[index] & CLOSED != 0 {
                continue;
            }
            came_by[index] |= CLOSED;
            router.work += NODE_WORK;
            let mut around = [0; STEPS.len()];
            for (cost, &offset) in around.iter_mut().zip(&offsets) {
                *cost = window.costs[index.wrapping_add_signed(offset)];
            }
            for way in 0..STEPS.len() {
                let (next, is_diagonal) = (index.wrapping_add_signed(offsets[way]), way >= 4);
                let is_blocked =
                    is_diagonal && (around[way % 4] == 0 || around[(way + 1) % 4] == 0);
                if around[way] == 0 || is_blocked || came_by[next] & CLOSED != 0 {
                    continue;
                }
                let step = u32::from(window.costs[index] + around[way]);
                let cost = costs[index] + if is_diagonal { diagonal(step) } else { step };
                if cost < costs[next] {
                    (costs[next], came_by[next]) = (cost, way as u8);
                    let node = [node[0] + STEPS[way][0], node[1] + STEPS[way][1]];
                    let estimate = cost + guess.from([2 * node[0] + 1, 2 * node[1] + 1]);
                    open.push(Reverse(u64::from(estimate) << 32 | u64::from(frame.rank(node))));
                }
            }
        }
        path.clear();
        path.extend(std::iter::successors(Some(target), |&node| {
            let step = STEPS[usize::from(came_by[window.index(node)] % CLOSED)];
            (node != start).then(|| [node[0] - step[0], node[1] - step[1]])
        }));
        Some(())
    }

    /// Replaces steps of the path with straight lines, wherever those are clear and no slower.
    fn straighten(
        &mut self,
        ground: &Ground,
        radius: Fixed,
        from: Vector2,
        out: &mut Vec<Vector2>,
    ) {
        let Self { window, costs, path, router, .. } = self;
        let layer = ground.layer(size_for(radius));
        path.reverse();
        let (mut anchor, mut point) = (0, from);
        loop {
            let mut is_shortcut = |index: usize| {
                let (a, b) = (path[anchor], path[index]);
                router.work += (index - anchor) as u64 / 4 + 1;
                let by_steps = costs[window.index(b)] - costs[window.index(a)];
                (window.is_uniform || line_cost(window, a, b) <= u64::from(by_steps))
                    && ground.is_way_clear(point, layer.centre(b), radius)
            };
            // A unit that stands off its node may have to go there first.
            let mut reached = if out.is_empty() { anchor } else { anchor + 1 };
            let mut stride = 8;
            while stride > 0 {
                let index = (reached + stride).min(path.len() - 1);
                if index > reached && is_shortcut(index) { reached = index } else { stride /= 2 }
            }
            (anchor, point) = (reached, layer.centre(path[reached]));
            out.push(point);
            if anchor == path.len() - 1 {
                return;
            }
        }
    }
}

/// The cost of the straight line between the centres of two nodes, by the share of it in each.
fn line_cost(window: &Window, a: Node, b: Node) -> u64 {
    let offset = [0, 1].map(|axis| b[axis] - a[axis]);
    let [across, down] = offset.map(|part| u64::from(part.unsigned_abs()));
    // The line takes `whole` steps of time, and crosses a border along an axis every `periods`.
    let (whole, periods) = (2 * across.max(1) * down.max(1), [2 * down.max(1), 2 * across.max(1)]);
    let mut next = [0, 1].map(|axis| if offset[axis] == 0 { whole } else { periods[axis] / 2 });
    let (mut node, mut now, mut total) = (a, 0, 0);
    while now < whole {
        let until = next[0].min(next[1]).min(whole);
        total += (until - now) * u64::from(window.cost(node));
        for axis in 0..2 {
            if next[axis] == until {
                node[axis] += offset[axis].signum();
                next[axis] += periods[axis];
            }
        }
        now = until;
    }
    // A little off, so that rounding does not break a diagonal into steps.
    let length = ((across * across + down * down) << 16).isqrt();
    (total * length * 255 / whole) >> 15
}
