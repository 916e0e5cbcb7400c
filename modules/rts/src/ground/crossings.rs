//! Builds sectors: where their portals are, and what the ways between those cost.

use wide::i32x4;

use super::sectors::{APART, Portal, SIDE, Sector, SectorId};
use super::window::{Window, diagonal, octile};
use super::{Ground, Layer, Node, Patch, cells, grown};

/// A longer opening whose costs vary gets a portal in each half.
const WIDE_OPENING: usize = 8;
/// A sector whose parts have more portals than this is left split.
const MAX_PORTALS: usize = 320;
/// Each side as the axis that crosses it, and whether it is the far one.
const SIDES: [(usize, bool); 4] = [(0, false), (0, true), (1, false), (1, true)];

/// One of the smallest sectors, from the nodes of `patch` and those beside it.
pub(super) fn survey(ground: &Ground, layer: &Layer, patch: Patch) -> Sector {
    let mut window = Window::default();
    window.load(ground, layer, grown(patch, 1));
    let mut portals = Vec::new();
    SIDES.into_iter().for_each(|side| find_portals(&window, layer, patch, side, &mut portals));
    window.close_around(patch);
    let nodes: Vec<_> = portals.iter().map(|portal| portal.nodes(patch)[0]).collect();
    let cost = window.cost(patch[0]);
    let is_plain = cost != 0 && cells(patch).all(|node| window.cost(node) == cost);
    let mut costs = Vec::with_capacity(nodes.len() * (nodes.len() + 1) / 2);
    let mut is_whole = is_plain;
    if is_plain {
        for (row, from) in nodes.iter().enumerate() {
            let way = |to: &Node| octile([0, 1].map(|axis| 2 * (to[axis] - from[axis])), cost);
            costs.extend(nodes[..=row].iter().map(|to| way(to) + 2 * cost));
        }
    } else {
        let mut spread = Spread::default();
        for (sources, first) in nodes.chunks(LANES).zip((0..).step_by(LANES)) {
            spread.run(&window, patch, sources);
            for (lane, &from) in sources.iter().enumerate() {
                let way = |to| spread.cost(&window, to, lane) + window.cost(from) + window.cost(to);
                costs.extend(nodes[..=first + lane].iter().map(|&to| way(to).min(APART)));
            }
        }
        let is_cut_off = |node| window.cost(node) != 0 && spread.cost(&window, node, 0) >= APART;
        is_whole = !nodes.is_empty() && !cells(patch).any(is_cut_off);
    }
    Sector { portals: portals.into(), costs: costs.into(), is_whole, is_plain, is_split: false }
}

/// Adds a portal for each opening in one side. The sector beyond finds the same ones.
fn find_portals(
    window: &Window,
    layer: &Layer,
    patch: Patch,
    (axis, is_far): (usize, bool),
    portals: &mut Vec<Portal>,
) {
    let line = patch[usize::from(is_far)][axis];
    let mut steps = [Portal { at: [0; 2], cost: 0 }; SIDE as usize];
    for (step, along) in steps.iter_mut().zip(patch[0][1 - axis]..patch[1][1 - axis]) {
        let point = |across, along| if axis == 0 { [across, along] } else { [along, across] };
        let costs = [line - 1, line].map(|across| window.cost(point(across, along)));
        let cost = if costs.contains(&0) { 0 } else { costs[0] + costs[1] };
        *step =
            Portal { at: point(2 * line, 2 * along + 1).map(|it| it as u16), cost: cost as u16 };
    }
    for opening in steps.split(|step| step.cost == 0).filter(|opening| !opening.is_empty()) {
        let count = opening.len();
        let varies = count > WIDE_OPENING && opening.iter().any(|it| it.cost != opening[0].cost);
        let halves = [&opening[..count / 2], &opening[count.div_ceil(2)..]];
        for part in if varies { &halves[..] } else { std::slice::from_ref(&opening) } {
            let ends = [part[0], part[part.len() - 1]].map(|end| i32::from(end.at[1 - axis]));
            portals.extend(
                part.iter().min_by_key(|it| preference(layer, it, (ends[0] + ends[1]) / 2)),
            );
        }
        // A road may cross at the very middle.
        let middle = opening[count / 2];
        if varies
            && opening.iter().all(|&other| other == middle || other.cost > middle.cost)
            && count % 2 == 1
        {
            portals.push(middle);
        }
    }
}

/// Puts the cheapest portal first, then the one nearest `middle`, then that nearer the map's.
fn preference(layer: &Layer, portal: &Portal, middle: i32) -> (u16, i32, i32) {
    let axis = 1 - portal.axis();
    let along = i32::from(portal.at[axis]);
    (portal.cost, (along - middle).abs(), (along - [layer.width, layer.height][axis]).abs())
}

pub(super) const LANES: usize = 4;

/// The costs from a few nodes to every node of a small patch, each source in a lane of a vector.
///
/// It sweeps down and up until nothing changes, which for so few nodes beats any queue.
#[derive(Default)]
pub(super) struct Spread {
    totals: Vec<i32x4>,
    /// Each open node, and the costs of its steps to the west, north-west, north and north-east.
    steps: Vec<(usize, [i32; 4])>,
}

impl Spread {
    /// `patch` must have a closed border in the window. Further runs must be on the same one.
    pub(super) fn run(&mut self, window: &Window, patch: Patch, sources: &[Node]) {
        let (stride, far) = (window.stride, i32x4::splat(APART as i32));
        if self.steps.is_empty() {
            self.find_steps(window, patch);
        }
        self.totals.clear();
        self.totals.resize(window.costs.len(), far);
        for (lane, &source) in sources.iter().enumerate() {
            let mut lanes = self.totals[window.index(source)].to_array();
            lanes[lane] = 0;
            self.totals[window.index(source)] = lanes.into();
        }
        let (totals, offsets) = (&mut self.totals[..], [1, stride + 1, stride, stride - 1]);
        for round in 0.. {
            let mut gain = i32x4::ZERO;
            for &(index, steps) in &self.steps {
                let offer = |way: usize| totals[index - offsets[way]] + i32x4::splat(steps[way]);
                let best = offer(1).min(offer(2)).min(offer(3).min(totals[index])).min(offer(0));
                gain |= best ^ std::mem::replace(&mut totals[index], best);
            }
            if round > 0 && gain == i32x4::ZERO {
                break;
            }
            for &(index, steps) in self.steps.iter().rev() {
                let own = totals[index];
                for (offset, step) in offsets.into_iter().zip(steps) {
                    totals[index - offset] = totals[index - offset].min(own + i32x4::splat(step));
                }
            }
        }
    }

    /// Has the next run be on another window or patch.
    pub(super) fn reset(&mut self) {
        self.steps.clear();
    }

    fn find_steps(&mut self, window: &Window, patch: Patch) {
        let stride = window.stride;
        for index in cells(patch).map(|node| window.index(node)) {
            let cost = |offset: usize| u32::from(window.costs[index - offset]);
            let (own, west, north) = (cost(0), cost(1), cost(stride));
            let east = u32::from(window.costs[index + 1]);
            let straight = |other| if other == 0 { APART } else { own + other };
            let slanted = |beside, other| match [north, beside, other].contains(&0) {
                true => APART,
                false => diagonal(own + other),
            };
            if own != 0 {
                let corners = [slanted(west, cost(stride + 1)), slanted(east, cost(stride - 1))];
                let steps = [straight(west), corners[0], straight(north), corners[1]];
                self.steps.push((index, steps.map(|step| step as i32)));
            }
        }
    }

    /// At least [`APART`] if there is no way.
    pub(super) fn cost(&self, window: &Window, node: Node, lane: usize) -> u32 {
        self.totals[window.index(node)].to_array()[lane] as u32
    }
}

/// A larger sector, from its parts and those beside them.
pub(super) fn join(ground: &Ground, layer: &Layer, id: SectorId) -> Sector {
    let ids = cells([[-1; 2], [2; 2]]).map(|offset| id.part(offset));
    let ids = ids.filter(|&part| layer.sectors.has(part));
    let parts: Vec<_> = ids.map(|part| (part, ground.sector(layer, part))).collect();
    let count: usize = parts.iter().map(|(_, part)| part.portals.len()).sum();
    if count > MAX_PORTALS || parts.iter().any(|(_, part)| part.is_split) {
        return Sector { is_split: true, ..Sector::default() };
    }
    let (patch, mut portals, mut inner) = (layer.sectors.patch(id), Vec::new(), Vec::new());
    for &(part_id, part) in &parts {
        let own = layer.sectors.patch(part_id);
        for side @ (axis, is_far) in SIDES {
            let line = own[usize::from(is_far)][axis];
            let is_on_side = |portal: &Portal| i32::from(portal.at[axis]) == 2 * line;
            let on_side = part.portals.iter().copied().filter(is_on_side);
            if line == patch[usize::from(is_far)][axis] {
                portals.extend(thin_out(ground, layer, part_id, side, on_side.collect()));
            } else if is_far {
                inner.extend(on_side);
            }
        }
    }
    let kept = portals.len();
    portals.extend(inner);
    let costs = close_over(&portals, kept, parts.iter().map(|&(_, part)| part));
    portals.truncate(kept);
    Sector { portals: portals.into(), costs, ..Sector::default() }
}

/// Of the portals in one side of a sector, those that are a real detour from any better one.
fn thin_out(
    ground: &Ground,
    layer: &Layer,
    id: SectorId,
    (axis, is_far): (usize, bool),
    mut portals: Vec<Portal>,
) -> Vec<Portal> {
    if portals.len() < 2 {
        return portals;
    }
    let mut beyond = id;
    beyond.at[axis] += if is_far { 1 } else { -1 };
    let (both, patch) = ([id, beyond].map(|id| ground.sector(layer, id)), layer.sectors.patch(id));
    portals
        .sort_by_key(|it| (preference(layer, it, patch[0][1 - axis] + patch[1][1 - axis]), it.at));
    let mut kept: Vec<Portal> = Vec::new();
    for portal in portals {
        let stands_in = |&better: &Portal| {
            let detour = both.map(|sector| match (sector.find(better), sector.find(portal)) {
                (Some(from), Some(to)) => sector.cost(from, to),
                _ => APART,
            });
            detour[0] + detour[1] <= id.side() as u32 * u32::from(portal.cost) * 3 / 2
        };
        if !kept.iter().any(stands_in) {
            kept.push(portal);
        }
    }
    kept
}

/// The costs between the first `kept` of `portals`, by way of the rest.
fn close_over<'a>(
    portals: &[Portal],
    kept: usize,
    parts: impl Iterator<Item = &'a Sector>,
) -> Box<[u32]> {
    let count = portals.len();
    let mut costs = vec![APART as i32; count * count];
    for part in parts {
        let place = |own: &Portal| portals.iter().position(|portal| portal.at == own.at);
        let places: Vec<_> = part.portals.iter().map(place).collect();
        for (from, row) in places.iter().enumerate().filter_map(|(from, &row)| Some((from, row?))) {
            for (to, column) in places.iter().enumerate() {
                if let Some(column) = column {
                    let cost = part.cost(from, to);
                    costs[row * count + column] = costs[row * count + column].min(cost as i32);
                }
            }
        }
    }
    // Floyd and Warshall's method. Once a portal has served as a stop, its row and column are done with.
    for stop in (kept..count).rev() {
        let (rows, onward) = costs.split_at_mut(stop * count);
        for row in rows.chunks_exact_mut(count).filter(|row| row[stop] < APART as i32) {
            let so_far = row[stop];
            for (cost, &rest) in row[..stop].iter_mut().zip(&*onward) {
                *cost = (*cost).min(so_far.wrapping_add(rest));
            }
        }
    }
    (0..kept).flat_map(|row| &costs[row * count..][..=row]).map(|&cost| cost as u32).collect()
}
