//! Searches the hierarchy: small sectors near both ends of a route, and ever larger ones between.
//!
//! Only the first stage of a route is used. The rest tells which way that should go, and is
//! searched again, in more detail, when the unit gets there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::crossings::Spread;
use super::query::{Care, Query};
use super::sectors::{APART, Portal, SIDE, SectorId};
use super::window::{Window, octile};
use super::{Ground, Layer, Node, Patch, patch_of, union};

/// What reaching a portal counts as, and going on from it likewise, in nodes of work.
const PORTAL_WORK: u64 = 3;
/// What measuring the ways within a sector counts as.
const SECTOR_WORK: u64 = 100;
/// Buffers start so large, and then seldom grow.
pub(super) const USUAL_VISITS: usize = 1024;
const NONE: u32 = u32::MAX;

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
    /// Each an estimate, a rank and a visit, in one number so that comparing takes no branch.
    open: BinaryHeap<Reverse<u128>>,
    window: Window,
    spread: Spread,
    /// From each end to the portals of its sector, and then to the other end.
    end_costs: [Vec<u32>; 2],
    /// The node beyond each portal of the route found, with the sector before it; the last first.
    hops: Vec<(Node, Entered)>,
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
        let (cost, mut visit) = self.run(&Query::new(ground, layer, ends, care))?;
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
        let (entered, is_hasty) = (self.enter(query, first), query.care.is_hasty());
        self.offer(query, entered, (0, NONE), costs[..costs.len() - 1].iter().copied());
        self.end_costs[0] = costs;
        while let Some(Reverse(key)) = self.open.pop() {
            let (estimate, index) = ((key >> 96) as u32, key as u32);
            if estimate >= best.0 || is_hasty && best.0 != NONE {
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
            let way_back = &mut self.visits[entered.first as usize + way_in];
            way_back.is_closed = true;
            // Haste makes do with the first way into each connected part of a sector.
            if is_hasty && way_back.cost != NONE {
                continue;
            }
            self.work += PORTAL_WORK + sector.portals.len() as u64 / 4;
            let costs = (0..sector.portals.len()).map(|way_out| sector.cost(way_in, way_out));
            self.offer(query, entered, (cost, index), costs);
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
    fn offer(
        &mut self,
        query: &Query<'_>,
        to: Entered,
        (so_far, from): (u32, u32),
        costs: impl Iterator<Item = u32>,
    ) {
        let visits = self.visits[to.first as usize..].iter_mut().zip(to.first..);
        for ((visit, index), across) in visits.zip(costs) {
            let cost = so_far.saturating_add(across).min(NONE - 2);
            if cost < visit.cost && across < APART && !visit.is_closed {
                (visit.cost, visit.parent) = (cost, from);
                let at = [visit.portal.at[0].into(), visit.portal.at[1].into()];
                let estimate = cost.saturating_add(query.guess.from(at)).min(NONE - 1);
                let key = u64::from(estimate) << 32 | u64::from(query.frame.rank(at));
                self.open.push(Reverse(u128::from(key) << 64 | u128::from(index)));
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
