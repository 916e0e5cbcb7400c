//! Searches the hierarchy: small sectors near both ends of a route, and ever larger ones between.
//!
//! Only the first stage of a route is used. The rest tells which way that should go, and is
//! searched again, in more detail, when the unit gets there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::crossings::Spread;
use super::frame::Frame;
use super::sectors::{APART, Portal, SIDE, SectorId};
use super::window::{Window, octile};
use super::{Ground, Layer, Node, Patch, patch_of, union};

/// What passing a portal counts as, in nodes of work.
const PORTAL_WORK: u64 = 6;
/// What measuring the ways within a sector counts as.
const SECTOR_WORK: u64 = 300;
/// Buffers start so large, and then seldom grow.
pub(super) const USUAL_VISITS: usize = 1024;
const NONE: u32 = u32::MAX;

/// How much of the ground a search looks at in detail.
#[derive(Clone, Copy)]
pub(crate) struct Care {
    /// How long the first stage is, in nodes.
    pub(crate) horizon: i32,
    /// How far a sector must be from both ends to be crossed whole, in eighths of its side.
    margin: i32,
}

impl Care {
    /// For getting very many units under way. Their next searches make up for it.
    pub(crate) const HASTY: Self = Self { horizon: 14, margin: 1 };

    /// Each of the `setbacks`, a stage after which the goal seemed no nearer, makes the search look
    /// farther. In the end it uses only the smallest sectors, whose costs never change on the way.
    pub(crate) fn new(horizon: i32, setbacks: u8) -> Self {
        let doublings = setbacks.saturating_sub(1).min(12);
        Self { horizon: horizon + 16 * i32::from(setbacks.min(12)), margin: 4 << doublings }
    }

    pub(super) fn is_hasty(self) -> bool {
        self.margin == Self::HASTY.margin
    }
}

/// The first part of a route.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    /// The node at which it ends.
    pub(crate) target: Node,
    /// Nodes within which there is a way from the start to the target.
    pub(crate) patch: Patch,
    /// Whether the target is the goal.
    pub(crate) is_last: bool,
    /// The cost of the whole route.
    pub(crate) cost: u32,
}

/// A sector that the search has entered.
#[derive(Clone, Copy)]
struct Entered {
    id: SectorId,
    patch: Patch,
    /// The visit of its first portal.
    first: u32,
}

/// The best way found so far out of a sector by one portal.
#[derive(Clone, Copy)]
struct Visit {
    portal: Portal,
    is_closed: bool,
    cost: u32,
    parent: u32,
    entered: u32,
}

/// Working memory for searches.
#[derive(Default)]
pub(crate) struct Router {
    /// The nodes of work done. It counts the same whichever sectors were built already.
    pub(crate) work: u64,
    entered: Vec<Entered>,
    /// By slot. An entry counts only if it is of that sector, so none is cleared.
    entered_as: Vec<u32>,
    visits: Vec<Visit>,
    /// Visits by their estimate and rank.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    window: Window,
    spread: Spread,
    /// From each end to the portals of its sector, and then to the other end.
    end_costs: [Vec<u32>; 2],
    /// The node beyond each portal of the route found, with the sector before it; the last first.
    hops: Vec<(Node, Entered)>,
}

/// One search's question.
#[derive(Clone, Copy)]
struct Query<'a> {
    ground: &'a Ground,
    layer: &'a Layer,
    ends: [Node; 2],
    care: Care,
    frame: Frame,
    guess: Guess,
}

/// Estimates the cost from a point to a goal.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    /// In half nodes, as the points are.
    goal: [i32; 2],
    cost: u32,
    /// Across the line from the start to the goal, in 65536ths of a cost for each half node.
    across: [i64; 2],
}

impl Guess {
    pub(super) fn new([start, goal]: [Node; 2], cost: u32) -> Self {
        let [x, y] = [0, 1].map(|axis| i64::from(goal[axis] - start[axis]));
        let across =
            [-y, x].map(|part| (part << 12) * i64::from(cost) / x.abs().max(y.abs()).max(1));
        Self { goal: goal.map(|part| 2 * part + 1), cost, across }
    }

    /// Steps in eight directions make very many ways equally long. A little extra for being off the
    /// straight line picks the straightest of them, and spares the search the others.
    #[inline]
    pub(super) fn from(&self, point: [i32; 2]) -> u32 {
        let offset = [0, 1].map(|axis| self.goal[axis] - point[axis]);
        let aside = i64::from(offset[0]) * self.across[0] + i64::from(offset[1]) * self.across[1];
        octile(offset, self.cost) + (aside.abs() >> 16) as u32
    }
}

impl Query<'_> {
    /// The largest sector that holds `node` and is far enough from both ends.
    #[inline]
    fn sector_at(&self, node: Node) -> SectorId {
        let (sectors, mut id) = (&self.layer.sectors, self.layer.sectors.holding(node));
        while id.level + 1 < sectors.levels() {
            let parent = id.parent();
            let [first, end] = sectors.patch(parent);
            let [from_start, from_goal] = self.ends.map(|[x, y]| {
                (first[0] - x).max(x + 1 - end[0]).max(first[1] - y).max(y + 1 - end[1])
            });
            if from_start < self.care.horizon
                || 8 * from_start.min(from_goal) < self.care.margin * parent.side()
                || self.ground.sector(self.layer, parent).is_split
            {
                break;
            }
            id = parent;
        }
        id
    }
}

impl Router {
    /// The first stage of the way between two open nodes, if there is a way.
    pub(crate) fn search(
        &mut self,
        ground: &Ground,
        layer: &Layer,
        ends: [Node; 2],
        care: Care,
    ) -> Option<Stage> {
        if layer.region(ends[0])? != layer.region(ends[1])? {
            return None;
        }
        let least = ground.least_cost();
        let guess = Guess::new(ends, if care.is_hasty() { least + least / 4 } else { least });
        let query =
            Query { ground, layer, ends, care, frame: layer.frame(ends[0], ends[1]), guess };
        let (cost, mut visit) = self.run(&query)?;
        self.hops.clear();
        self.hops.reserve(USUAL_VISITS / 8);
        while let Some(&Visit { portal, parent, entered, .. }) = self.visits.get(visit as usize) {
            let entered = self.entered[entered as usize];
            self.hops.push((portal.nodes(entered.patch)[1], entered));
            visit = parent;
        }
        let (mut stage, mut length) =
            (Stage { target: ends[0], patch: patch_of(ends[0]), is_last: false, cost }, 0);
        while let Some(&(node, Entered { id, patch, .. })) = self.hops.last() {
            if id.level > 0 || length >= care.horizon && self.hops.len() > 1 {
                return Some(stage);
            }
            length += (node[0] - stage.target[0]).abs().max((node[1] - stage.target[1]).abs());
            (stage.target, stage.patch) = (node, union(union(stage.patch, patch), patch_of(node)));
            self.hops.pop();
        }
        let patch = union(stage.patch, layer.sectors.patch(layer.sectors.holding(ends[1])));
        Some(Stage { target: ends[1], patch, is_last: true, cost })
    }

    /// The nodes at which the last route crosses sectors after its first stage, in order.
    pub(super) fn onward(&self) -> impl Iterator<Item = Node> {
        self.hops.iter().rev().map(|&(node, _)| node)
    }

    /// A* over portals. Returns the route's cost and its last visit.
    fn run(&mut self, query: &Query<'_>) -> Option<(u32, u32)> {
        self.entered.clear();
        self.entered.reserve(USUAL_VISITS / 8);
        self.entered_as.resize(self.entered_as.len().max(query.layer.sectors.count()), 0);
        self.visits.clear();
        self.visits.reserve(USUAL_VISITS);
        self.open.clear();
        self.open.reserve(USUAL_VISITS);
        let [first, last] = [0, 1].map(|end| self.measure_end(query, end));
        let costs = std::mem::take(&mut self.end_costs[0]);
        let mut best = (costs.last().copied().filter(|&cost| cost < APART).unwrap_or(NONE), NONE);
        let entered = self.enter(query, first);
        self.offer(query, entered, (0, NONE), &costs[..costs.len() - 1]);
        self.end_costs[0] = costs;
        while let Some(Reverse((key, index))) = self.open.pop() {
            if (key >> 32) as u32 >= best.0 {
                break;
            }
            let Visit { portal, is_closed, cost, entered, .. } = self.visits[index as usize];
            if is_closed {
                continue;
            }
            self.visits[index as usize].is_closed = true;
            self.work += PORTAL_WORK;
            let id = query.sector_at(portal.nodes(self.entered[entered as usize].patch)[1]);
            let sector = query.ground.sector(query.layer, id);
            // A large sector has only some of the portals of the small ones beside it.
            let Some(way_in) = sector.find(portal) else { continue };
            if id == last && self.end_costs[1][way_in] < APART {
                let total = cost.saturating_add(self.end_costs[1][way_in]).min(NONE - 1);
                best = if total < best.0 { (total, index) } else { best };
            }
            let entered = self.enter(query, id);
            self.visits[entered.first as usize + way_in].is_closed = true;
            self.work += sector.portals.len() as u64 / 8;
            self.offer(query, entered, (cost, index), sector.costs_from(way_in));
        }
        (best.0 != NONE).then_some(best)
    }

    #[inline]
    fn enter(&mut self, query: &Query<'_>, id: SectorId) -> Entered {
        let number = &mut self.entered_as[query.layer.sectors.slot(id)];
        if let Some(&entered) = self.entered.get(*number as usize).filter(|it| it.id == id) {
            return entered;
        }
        *number = self.entered.len() as u32;
        let (patch, first) = (query.layer.sectors.patch(id), self.visits.len() as u32);
        let visit = |&portal| Visit {
            portal,
            is_closed: false,
            cost: NONE,
            parent: NONE,
            entered: *number,
        };
        self.visits.extend(query.ground.sector(query.layer, id).portals.iter().map(visit));
        self.entered.push(Entered { id, patch, first });
        Entered { id, patch, first }
    }

    /// Offers each portal of a sector the way from a visit, with the `costs` of crossing to them.
    #[inline]
    fn offer(&mut self, query: &Query<'_>, to: Entered, (so_far, from): (u32, u32), costs: &[u32]) {
        let visits = self.visits[to.first as usize..].iter_mut().zip(to.first..);
        for ((visit, index), &across) in visits.zip(costs) {
            let cost = so_far.saturating_add(across).min(NONE - 2);
            if cost < visit.cost && across < APART && !visit.is_closed {
                (visit.cost, visit.parent) = (cost, from);
                let at = visit.portal.at.map(i32::from);
                let estimate = cost.saturating_add(query.guess.from(at)).min(NONE - 1);
                let key = u64::from(estimate) << 32 | u64::from(query.frame.rank(at));
                self.open.push(Reverse((key, index)));
            }
        }
    }

    /// Fills in the costs of one end, and returns its sector.
    fn measure_end(&mut self, query: &Query<'_>, end: usize) -> SectorId {
        let Query { ground, layer, ends, care, .. } = *query;
        let (node, id) = (ends[end], layer.sectors.holding(ends[end]));
        let (sector, patch) = (ground.sector(layer, id), layer.sectors.patch(id));
        let Self { window, spread, end_costs, .. } = self;
        let other = Some(ends[1 - end]).filter(|&other| layer.sectors.holding(other) == id);
        let portals = sector.portals.iter().map(|portal| portal.nodes(patch)[0]);
        let costs = &mut end_costs[end];
        costs.clear();
        costs.reserve(4 * SIDE as usize);
        if sector.is_plain || sector.is_whole && care.is_hasty() {
            let cost = ground.terrain_cost(layer.size, node);
            let way = |to: Node| octile([0, 1].map(|axis| 2 * (to[axis] - node[axis])), cost);
            costs.extend(portals.map(|to| way(to) + cost).chain([other.map_or(APART, way)]));
        } else {
            self.work += SECTOR_WORK;
            window.load(ground, layer, patch);
            spread.reset();
            spread.run(window, patch, &[node]);
            let way = |to| spread.cost(window, to, 0);
            let to_portals = portals.map(|to| way(to) + window.cost(to));
            costs.extend(to_portals.chain([other.map_or(APART, way)]));
        }
        id
    }
}
