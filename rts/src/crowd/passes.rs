//! The passes of a crowd step over one block of sorted agents: steer, then push apart.

use super::grid::{CLASSES, Class, Grid, Run};
use super::lanes::{Kernel, Lanes};
use super::pairs::{Neighbours, Tally};
use super::scale::{Gains, Pairing, Shifts};
use crate::length::{limit_length, scale};

/// The agents that a worker takes at once.
pub(super) const BLOCK: usize = 256;
/// How fast an agent's drive fades as it is overlapped. Otherwise those behind would crush it.
const YIELDING: i64 = 6;
/// In 65536ths. A little drive is left, so that a jam in a nook can still empty.
const MAX_YIELD: i64 = 61440;
/// Among idle agents its drive grows instead, by up to this many 65536ths, so that it gets through.
const MAX_LEAN: i64 = 3 << 16;

/// An agent during a step, in the units of `scale`.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub(super) at: [i32; 2],
    pub(super) velocity: [i32; 2],
    pub(super) wanted: [i32; 2],
    pub(super) top_speed: i32,
    /// A bit for each other class that has a candidate nearby.
    pub(super) classes_near: u32,
    /// The candidates of its own class.
    pub(super) runs: [Run; 3],
}

/// What all blocks of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) grid: &'a Grid,
    pub(super) neighbours: Neighbours<'a>,
    pub(super) shifts: Shifts,
    pub(super) gains: Gains,
    pub(super) tick: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Reads where neighbours are and how they move.
    Steer,
    /// Reads where neighbours will be.
    Push,
    /// Pushes again, and leaves the velocity final.
    LastPush,
}

/// One pass over one block.
pub(super) struct Block<'a> {
    pub(super) pass: Pass,
    pub(super) scene: &'a Scene<'a>,
    pub(super) first_slot: usize,
    pub(super) bodies: &'a mut [Body],
    /// Receives where each agent will be.
    pub(super) predicted: [&'a mut [i16]; 2],
}

impl Kernel for Block<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { pass, scene, first_slot, bodies, predicted: [xs, ys] } = self;
        for own in &scene.grid.classes {
            let start = own.slots.start.max(first_slot);
            let end = own.slots.end.min(first_slot + bodies.len());
            if start < end {
                let bodies = &mut bodies[start - first_slot..end - first_slot];
                let mut members = Members { lanes, scene: *scene, own, first_slot: start, bodies };
                match (pass, own.uniform) {
                    (Pass::Steer, true) => members.steer::<true>(),
                    (Pass::Steer, false) => members.steer::<false>(),
                    (_, true) => members.push::<true>(),
                    (_, false) => members.push::<false>(),
                }
            }
        }
        if !matches!(pass, Pass::Push) {
            bodies
                .iter_mut()
                .for_each(|body| body.velocity = limit_length(body.velocity, body.top_speed));
        }
        if !matches!(pass, Pass::LastPush) {
            for ((body, x), y) in bodies.iter().zip(xs).zip(ys) {
                *x = ((body.at[0] + (body.velocity[0] >> 4)) >> scene.shifts.position) as i16;
                *y = ((body.at[1] + (body.velocity[1] >> 4)) >> scene.shifts.position) as i16;
            }
        }
    }
}

/// The part of a block that is of one size class.
struct Members<'a, L> {
    lanes: L,
    scene: Scene<'a>,
    own: &'a Class,
    first_slot: usize,
    bodies: &'a mut [Body],
}

/// What all neighbours ask of one agent.
#[derive(Clone, Copy, Default)]
struct Demand {
    lane_velocity: [i16; 2],
    excess: [i32; 2],
    /// In 65536ths of a full overlap.
    crowding: i32,
}

impl Demand {
    #[inline(always)]
    fn add(&mut self, [x, y]: [i32; 2], crowding: i32, pairing: &Pairing) {
        self.excess[0] += convert(x, pairing.steering);
        self.excess[1] += convert(y, pairing.steering);
        self.crowding += convert(crowding, pairing.crowding);
    }
}

impl<'a, L: Lanes> Members<'a, L> {
    fn pairing(&self, other: &Class) -> Pairing {
        Pairing::new(self.own, other, self.scene.shifts, self.scene.gains)
    }

    fn other_classes(&self) -> impl Iterator<Item = (u32, &'a Class)> + use<'a, L> {
        let own = self.own;
        (0..CLASSES)
            .map(|index| 1 << index)
            .zip(&self.scene.grid.classes)
            .filter(move |(_, class)| !class.slots.is_empty() && class.slots != own.slots)
    }

    #[inline(always)]
    fn steer<const UNIFORM: bool>(&mut self) {
        let Scene { grid, neighbours, shifts, gains, tick } = self.scene;
        let mut demands = [Demand::default(); BLOCK];
        for body in &mut *self.bodies {
            body.wanted = limit_length(body.wanted, body.top_speed);
        }
        for body in &mut *self.bodies {
            body.runs = grid.runs_around_member(self.own, body.at);
        }
        for (body, demand) in self.bodies.iter_mut().zip(&mut demands) {
            for axis in 0..2 {
                body.velocity[axis] += scale(body.wanted[axis] - body.velocity[axis], gains.drive);
                demand.lane_velocity[axis] = (body.velocity[axis] >> shifts.velocity) as i16;
            }
        }
        let pairing = self.pairing(self.own);
        // Raw sums first and arithmetic after: short loops let the processor overlap more agents.
        for ((slot, body), demand) in (self.first_slot..).zip(&*self.bodies).zip(&mut demands) {
            let mut tally = Tally::<L, UNIFORM>::new(self.lanes, pairing, neighbours, slot);
            tally.steer(body.runs[0], demand.lane_velocity);
            tally.steer(body.runs[1], demand.lane_velocity);
            tally.steer(body.runs[2], demand.lane_velocity);
            let itself = tally.own_crowding();
            (demand.excess, demand.crowding) = (tally.force(), tally.crowding() - itself);
            if demand.crowding >= itself - itself / 64 {
                break_tie(demand, grid.agents[slot].wrapping_add(tick / 8));
            }
        }
        for demand in &mut demands[..self.bodies.len()] {
            let Demand { excess, crowding, .. } = *demand;
            (demand.excess, demand.crowding) = ([0; 2], 0);
            demand.add(excess, crowding, &pairing);
        }
        self.steer_round_other_classes(&mut demands);
        for (body, demand) in self.bodies.iter_mut().zip(&demands) {
            let [x, y] = demand.excess;
            let yielding = ((YIELDING * i64::from(demand.crowding)).clamp(-MAX_LEAN, MAX_YIELD)
                * gains.drive)
                >> 16;
            let [vx, vy] = &mut body.velocity;
            *vx -=
                scale(x, gains.brake) + scale(y, gains.sidestep) + scale(body.wanted[0], yielding);
            *vy -=
                scale(y, gains.brake) - scale(x, gains.sidestep) + scale(body.wanted[1], yielding);
        }
    }

    #[inline(always)]
    fn steer_round_other_classes(&mut self, demands: &mut [Demand]) {
        let Scene { grid, neighbours, .. } = self.scene;
        for (bit, other) in self.other_classes() {
            let pairing = self.pairing(other);
            for ((slot, body), demand) in
                (self.first_slot..).zip(&mut *self.bodies).zip(&mut *demands)
            {
                let mut tally = Tally::<L, false>::new(self.lanes, pairing, neighbours, slot);
                for run in grid.runs_around(other, body.at, pairing.reach) {
                    if run.start < run.end {
                        body.classes_near |= bit;
                        tally.steer(run, demand.lane_velocity);
                    }
                }
                if body.classes_near & bit != 0 {
                    demand.add(tally.force(), tally.crowding(), &pairing);
                }
            }
        }
    }

    #[inline(always)]
    fn push<const UNIFORM: bool>(&mut self) {
        let Scene { grid, neighbours, .. } = self.scene;
        let pairing = self.pairing(self.own);
        let mut forces = [[0; 2]; BLOCK];
        for ((slot, body), force) in (self.first_slot..).zip(&*self.bodies).zip(&mut forces) {
            let mut tally = Tally::<L, UNIFORM>::new(self.lanes, pairing, neighbours, slot);
            tally.push(body.runs[0]);
            tally.push(body.runs[1]);

            *force = tally.force();
        }
        for (body, &force) in self.bodies.iter_mut().zip(&forces) {
            body.give_way(force, &pairing);
        }
        for (bit, other) in self.other_classes() {
            let pairing = self.pairing(other);
            for (slot, body) in (self.first_slot..).zip(&mut *self.bodies) {
                if body.classes_near & bit != 0 {
                    let mut tally = Tally::<L, false>::new(self.lanes, pairing, neighbours, slot);
                    for run in grid.runs_around(other, body.at, pairing.reach * 3 / 4) {
                        tally.push(run);
                    }
                    body.give_way(tally.force(), &pairing);
                }
            }
        }
    }
}

impl Body {
    #[inline(always)]
    fn give_way(&mut self, [x, y]: [i32; 2], pairing: &Pairing) {
        self.velocity[0] -= convert(x, pairing.pushing);
        self.velocity[1] -= convert(y, pairing.pushing);
    }
}

/// `sum * factor / 2^24`. It wraps at 64 m a step, so that adding up all classes cannot overflow.
#[inline(always)]
fn convert(sum: i32, factor: i64) -> i32 {
    (i64::from(sum).wrapping_mul(factor) >> 19) as i32 >> 5
}

/// Agents on one point have no direction to push each other in, so each gets one of its own.
#[cold]
fn break_tie(demand: &mut Demand, agent: u32) {
    // Multiples of these two irrational fractions spread evenly over a square.
    for (excess, stride) in demand.excess.iter_mut().zip([0xc13f_a9a9_u32, 0x91e1_0da6]) {
        *excess = excess.wrapping_add(agent.wrapping_mul(stride) as i32 >> 13);
    }
}
