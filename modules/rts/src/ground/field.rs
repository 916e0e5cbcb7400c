//! Flow fields: from every node of a patch, the direction in which a target is reached soonest.
//!
//! A wavefront spreads from the target by fast marching. It is round, not octagonal, so directions
//! take any angle. It is slower near walls, so routes keep off them and round corners widely.

use samestep_core::record;

use super::frame::Frame;
use super::window::{MAX_COST, Window, contains};
use super::{Ground, Node, Patch, area, grown, measure_room, overlap};

/// What a node's cost is multiplied by, in 48ths, by the king's moves from it to a closed one.
const WALL_FACTORS: [u32; 8] = [0, 96, 78, 66, 58, 53, 50, 48];
/// The same where speeds vary, and keeping far off a wall could mean leaving a road.
const CLOSE_WALL_FACTORS: [u32; 8] = [0, 60, 52, 49, 48, 48, 48, 48];
/// A power of two above every cost.
const BUCKETS: usize = MAX_COST as usize + 1;
const UNREACHED: u32 = u32::MAX;
const PARTS: usize = 128;

/// How long after passing one neighbour the front reaches a node, in 65536ths of the node's cost,
/// by how many parts of that cost earlier it passed the node's neighbour on the other axis.
static DELAYS: [u32; PARTS] = {
    let (mut delays, mut lead) = ([0; PARTS], 0);
    while lead < PARTS {
        let share = (lead * 65536 / PARTS) as u64;
        delays[lead] = ((((2 << 32) - share * share).isqrt() - share) / 2) as u32;
        lead += 1;
    }
    delays
};

record! {
    /// All that a field depends on, beside the ground.
    pub(crate) struct FieldPlan {
        pub(crate) patch: Patch,
        pub(crate) target: Node,
        /// Nodes that are less than half as far from the target as this one are near it. On a
        /// route's last stage none are, so it is the target.
        pub(crate) start: Node,
    }
}

impl FieldPlan {
    /// The longest side that a patch may have.
    pub(crate) const MAX_SIDE: i32 = 2048;

    /// What building the field counts as, in nodes of work.
    pub(crate) fn work(&self) -> u64 {
        area(self.patch) * 3 / 2
    }
}

/// A direction for each node of a patch.
#[derive(Default)]
pub(crate) struct Field {
    patch: Patch,
    /// In rows with a border. The lowest bit of the first part says that the target is near.
    directions: Vec<[i8; 2]>,
}

impl Field {
    /// A direction of no particular length, and whether the target is near. `None` at the target
    /// and wherever it cannot be reached from.
    #[inline]
    pub(crate) fn direction(&self, node: Node) -> Option<([i32; 2], bool)> {
        let [[left, top], [right, _]] = Some(self.patch).filter(|&it| contains(it, node))?;
        let index = (node[1] - top + 1) * (right - left + 2) + node[0] - left + 1;
        let [x, y] = self.directions[index as usize].map(i32::from);
        let direction = [x >> 1, y];
        (direction != [0; 2]).then_some((direction, x & 1 != 0))
    }
}

/// Working memory for building fields.
#[derive(Default)]
pub(crate) struct Wavefront {
    window: Window,
    room: Vec<u8>,
    times: Vec<u32>,
    /// The last entry due at each time, modulo `BUCKETS`, from 1.
    buckets: Vec<u32>,
    /// Each a node, and the entry before it in its bucket.
    entries: Vec<[u32; 2]>,
    /// The entries that are done with, and can be used again.
    spent: Vec<u32>,
}

impl Wavefront {
    /// Makes `field` what `plan` says, for units of `size`.
    pub(crate) fn spread(
        &mut self,
        ground: &Ground,
        size: u8,
        plan: &FieldPlan,
        field: &mut Field,
    ) {
        let layer = ground.layer(size);
        let most = [plan.patch[0], plan.patch[0].map(|it| it.saturating_add(FieldPlan::MAX_SIDE))];
        self.window.load(ground, layer, overlap(plan.patch, most).unwrap_or_default());
        field.patch = self.window.patch;
        field.directions.clear();
        field.directions.resize(self.window.costs.len(), [0; 2]);
        if self.window.cost(plan.target) == 0 || self.window.cost(plan.start) == 0 {
            return;
        }
        let factors = if ground.is_uniform() { WALL_FACTORS } else { CLOSE_WALL_FACTORS };
        self.weigh_walls(grown(field.patch, 1), layer.bounds(), factors);
        let (target, frame) =
            (self.window.index(plan.target), layer.frame(plan.start, plan.target));
        self.times.clear();
        self.times.resize(self.window.costs.len(), UNREACHED);
        self.times[target] = 0;
        self.buckets.resize(BUCKETS, 0);
        self.buckets[0] = 1;
        self.entries.clear();
        self.entries.push([target as u32, 0]);
        self.spent.clear();
        let mut now = 0;
        while self.spent.len() < self.entries.len() {
            let mut due = std::mem::take(&mut self.buckets[now as usize % BUCKETS]);
            while let Some(&[node, before]) = self.entries.get((due as usize).wrapping_sub(1)) {
                if self.times[node as usize] == now {
                    field.directions[node as usize] = self.pass(node as usize, now, frame);
                }
                self.spent.push(std::mem::replace(&mut due, before));
            }
            now += 1;
        }
        let near = self.times[self.window.index(plan.start)] / 2;
        for (direction, &time) in field.directions.iter_mut().zip(&self.times) {
            direction[0] |= i8::from(time < near);
        }
    }

    /// Raises the costs near walls. The window's `border` is no wall, but where the layer ends.
    fn weigh_walls(&mut self, border: Patch, layer: Patch, factors: [u32; 8]) {
        const FAR: u8 = WALL_FACTORS.len() as u8 - 1;
        let Self { window, room, .. } = self;
        let (stride, [[left, top], [right, bottom]]) = (window.stride, window.patch);
        room.clear();
        room.extend(window.costs.iter().map(|&cost| if cost == 0 { 0 } else { FAR }));
        let rows = (border[0][0]..border[1][0]).flat_map(|x| [[x, top - 1], [x, bottom]]);
        for node in rows.chain((top..bottom).flat_map(|y| [[left - 1, y], [right, y]])) {
            room[window.index(node)] = if contains(layer, node) { FAR } else { 0 };
        }
        measure_room(room, stride, [[0, 0], [right - left, bottom - top]]);
        for (cost, &room) in window.costs.iter_mut().zip(&*room) {
            let weighed = u32::from(*cost) * factors[usize::from(room)] / 48;
            *cost = weighed.min(MAX_COST) as u16;
        }
    }

    /// Moves the front over `node`. Returns the direction that it came from, its first part doubled.
    #[inline]
    fn pass(&mut self, node: usize, now: u32, frame: Frame) -> [i8; 2] {
        let (times, costs, stride) =
            (&mut self.times[..], &self.window.costs[..], self.window.stride);
        let (mut direction, scale) = ([0; 2], (63 << 16) / u32::from(costs[node]));
        for (axis, along, across) in [(0, 1, stride), (1, stride, 1)] {
            let (before, after) = (times[node - along], times[node + along]);
            let earlier = now.saturating_sub(before.min(after)).min(costs[node].into());
            let earlier = ((earlier * scale + (1 << 15)) >> 16) as i8;
            let goes_back = before < after || before == after && frame.flips(axis);
            direction[axis] = if goes_back { -earlier } else { earlier };
            for (next, known) in [(node - along, before), (node + along, after)] {
                let cost = u32::from(costs[next]);
                if known <= now || cost == 0 {
                    continue;
                }
                let beside = times[next - across].min(times[next + across]);
                let delay = match now.checked_sub(beside).filter(|&lead| lead < cost) {
                    Some(lead) => {
                        (DELAYS[lead as usize * PARTS / cost as usize] * cost + (1 << 15)) >> 16
                    }
                    None => cost,
                };
                let time = now + delay.max(1);
                if time < known {
                    times[next] = time;
                    let bucket = &mut self.buckets[time as usize % BUCKETS];
                    let entry = self.spent.pop().unwrap_or_else(|| {
                        self.entries.push([0; 2]);
                        self.entries.len() as u32
                    });
                    self.entries[entry as usize - 1] =
                        [next as u32, std::mem::replace(bucket, entry)];
                }
            }
        }
        [2 * direction[0], direction[1]]
    }
}
