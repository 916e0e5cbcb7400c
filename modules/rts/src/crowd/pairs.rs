//! What sixteen neighbours at a time do to one agent. No pair needs a division or a root.
//!
//! Weights are even in the offset and final sums are exact, so no direction is favoured.
//!
//! The two loops are not inlined for WebAssembly. Each lane is an integer of its own there, and the
//! compiler's time grows with the square of a function's size.

use super::abreast::{Abreast, Vectors, go_on};
use super::grid::Run;
use super::lanes::Lanes;
use super::role::{HEADINGS, IDLE, TEAM, opposed};
use super::scale::Pairing;

/// Agents keep apart by this much more than the square of their contact distance, in 65536ths.
const STEERING_MARGIN: i16 = (65536 * 12 / 100) as i16;
const PUSHING_MARGIN: i16 = (65536 * 21 / 100) as i16;

/// A lane value for each slot of the grid, then one vector of padding.
pub(super) type Column<'a> = &'a [i16];

/// What agents read of each other.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    pub(super) at: [Column<'a>; 2],
    pub(super) velocity: [Column<'a>; 2],
    pub(super) radius: Column<'a>,
    /// See `role::traits`.
    pub(super) traits: Column<'a>,
}

/// Sums over one agent's neighbours of one class. `UNIFORM` if all have its radius.
pub(super) struct Tally<'a, L: Lanes, const UNIFORM: bool> {
    lanes: L,
    pairing: Pairing,
    neighbours: Neighbours<'a>,
    at: [L::Words; 2],
    radius: i16,
    traits: i16,
    force: [L::Sums; 2],
    crowding: L::Sums,
    oncoming: L::Sums,
    nearest: L::Words,
}

impl<'a, L: Lanes, const UNIFORM: bool> Tally<'a, L, UNIFORM> {
    #[inline(always)]
    pub(super) fn new(lanes: L, pairing: Pairing, neighbours: Neighbours<'a>, slot: usize) -> Self {
        // Equal lengths let the compiler check one bound for all six columns.
        let Neighbours { at: [x, y], velocity: [vx, vy], radius, traits } = neighbours;
        let count = radius.len();
        let (at, velocity) = ([&x[..count], &y[..count]], [&vx[..count], &vy[..count]]);
        Self {
            lanes,
            pairing,
            neighbours: Neighbours { at, velocity, radius, traits: &traits[..count] },
            at: [lanes.splat(at[0][slot]), lanes.splat(at[1][slot])],
            radius: if UNIFORM { pairing.lane_radius } else { radius[slot] },
            traits: traits[slot],
            force: [lanes.no_sums(); 2],
            crowding: lanes.no_sums(),
            oncoming: lanes.no_sums(),
            nearest: lanes.splat(0),
        }
    }

    /// The magnified offsets to the first neighbours of each run, along one axis.
    #[inline(always)]
    fn offset<const N: usize>(&self, axis: usize, runs: &[Run; N]) -> Vectors<L, N> {
        let (l, reach) = (Abreast::<L, N>(self.lanes), self.pairing.lane_reach);
        let offset = l.sub(l.load(self.neighbours.at[axis], runs), [self.at[axis]; N]);
        let offset = l.min(l.max(offset, l.splat(-reach)), l.splat(reach));
        l.mul(offset, l.splat(self.pairing.magnify))
    }

    /// The squares of the distances to keep from the first neighbours of each run.
    #[inline(always)]
    fn keep_squared<const N: usize>(&self, runs: &[Run; N], margin: i16) -> Vectors<L, N> {
        let l = Abreast::<L, N>(self.lanes);
        if UNIFORM {
            return l.splat(self.keep_squared_from_twin(margin));
        }
        let contact = l.add(l.load(self.neighbours.radius, runs), l.splat(self.radius));
        let contact = l.mul(contact, l.splat(self.pairing.magnify));
        let squared = l.mul_high(contact, contact);
        l.add(squared, l.mul_high(squared, l.splat(margin)))
    }

    #[inline(always)]
    fn keep_squared_from_twin(&self, margin: i16) -> i16 {
        let squared = (2 * i32::from(self.radius) * i32::from(self.pairing.magnify)).pow(2) >> 16;
        (squared + ((squared * i32::from(margin)) >> 16)) as i16
    }

    #[inline(always)]
    fn add_force<const N: usize>(&mut self, weight: Vectors<L, N>, [dx, dy]: [Vectors<L, N>; 2]) {
        let (l, [x, y]) = (Abreast::<L, N>(self.lanes), self.force);
        self.force = [l.add_products(x, weight, dx), l.add_products(y, weight, dy)];
    }

    /// Whether the agent wants to move.
    #[inline(always)]
    pub(super) fn is_active(&self) -> bool {
        self.traits & HEADINGS != 0
    }

    /// All ones for those of them that the agent reacts to. One that stands
    /// does not make way for enemies.
    #[inline(always)]
    fn heeded<const ACTIVE: bool, const N: usize>(&self, runs: &[Run; N]) -> Vectors<L, N> {
        let (l, team) = (Abreast::<L, N>(self.lanes), self.traits & TEAM);
        if ACTIVE {
            return l.within(runs);
        }
        let traits = l.load(self.neighbours.traits, runs);
        let is_friend = l.equal(l.and(traits, l.splat(TEAM)), l.splat(team));
        let heading = l.and(traits, l.splat(if team == 0 { 0 } else { HEADINGS }));
        l.and(l.equal(l.clear(is_friend, heading), l.splat(0)), l.within(runs))
    }

    /// Adds how much faster than allowed the agent, at `velocity`, closes on each neighbour. Without
    /// `MEETS_IDLE` it is quicker, and none of them may be idle.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(super) fn steer<const ACTIVE: bool, const MEETS_IDLE: bool, const N: usize>(
        &mut self,
        mut rest: [Run; N],
        velocity: [i16; 2],
    ) {
        let l = Abreast::<L, N>(self.lanes);
        let zero = l.splat(0);
        loop {
            let runs = &rest;
            let (dx, dy) = (self.offset(0, runs), self.offset(1, runs));
            let wx = l.sub(l.splat(velocity[0]), l.load(self.neighbours.velocity[0], runs));
            let wy = l.sub(l.splat(velocity[1]), l.load(self.neighbours.velocity[1], runs));
            let squared = l.add(l.mul_high(dx, dx), l.mul_high(dy, dy));
            let gap = l.sub(squared, self.keep_squared(runs, STEERING_MARGIN));
            let closing = l.add(l.mul_high(dx, wx), l.mul_high(dy, wy));
            let allowed = l.mul_high(gap, l.splat(self.pairing.closing));
            let excess = l.max(l.sub(closing, allowed), zero);
            let nearness = l.max(l.sub(l.splat(self.pairing.reach_squared), squared), zero);
            let real = self.heeded::<ACTIVE, N>(runs);
            for nearness in l.and(nearness, real) {
                self.nearest = self.lanes.max(self.nearest, nearness);
            }
            let mut heed = l.add(nearness, nearness);
            let (traits, mut sign) = (l.load(self.neighbours.traits, runs), real);
            if ACTIVE && MEETS_IDLE {
                let makes_way = l.equal(traits, l.splat(self.traits & TEAM | IDLE));
                // Idle friends get a quarter of the weight: it is for them to make way.
                heed = l.max(l.clear(makes_way, heed), l.mul_high(nearness, l.splat(i16::MAX)));
                sign = l.and(l.sub(l.splat(-1), l.add(makes_way, makes_way)), real);
            }
            self.crowding = l.add_products(self.crowding, l.min(gap, zero), sign);
            if ACTIVE {
                let is_not_opposed = l.equal(l.and(traits, l.splat(opposed(self.traits))), zero);
                self.oncoming =
                    l.add_products(self.oncoming, nearness, l.clear(is_not_opposed, real));
            }
            self.add_force(l.and(l.mul_high(excess, heed), real), [dx, dy]);
            if !go_on(&mut rest) {
                break;
            }
        }
    }

    /// Adds how deep the agent is in each neighbour's space.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(super) fn push<const ACTIVE: bool, const N: usize>(&mut self, mut rest: [Run; N]) {
        let l = Abreast::<L, N>(self.lanes);
        loop {
            let runs = &rest;
            let (dx, dy) = (self.offset(0, runs), self.offset(1, runs));
            let squared = l.add(l.mul_high(dx, dx), l.mul_high(dy, dy));
            let depth = l.max(l.sub(self.keep_squared(runs, PUSHING_MARGIN), squared), l.splat(0));
            self.add_force(l.and(depth, self.heeded::<ACTIVE, N>(runs)), [dx, dy]);
            if !go_on(&mut rest) {
                break;
            }
        }
    }

    /// The sum of the weighted offsets.
    #[inline(always)]
    pub(super) fn force(&self) -> [i32; 2] {
        self.lanes.totals(self.force[0], self.force[1])
    }

    /// The sum of the overlaps that `steer` met, in which idle friends count negatively for an
    /// active agent; and whether it met any who want to go the opposite way.
    #[inline(always)]
    pub(super) fn crowding(&self) -> (i32, bool) {
        let [crowding, oncoming] = self.lanes.totals(self.crowding, self.oncoming);
        (crowding, oncoming != 0)
    }

    /// Whether `steer` met anybody who is near enough to push the agent in this step.
    #[inline(always)]
    pub(super) fn may_be_pushed(&self) -> bool {
        let l = self.lanes;
        let beyond = l.max(l.sub(self.nearest, l.splat(self.pairing.pushing_nearness)), l.splat(0));
        l.totals(l.add_products(l.no_sums(), beyond, l.splat(1)), l.no_sums())[0] != 0
    }

    /// What the agent adds to its own crowding when it is among its candidates.
    #[inline(always)]
    pub(super) fn own_crowding(&self) -> i32 {
        self.keep_squared_from_twin(STEERING_MARGIN).into()
    }
}
