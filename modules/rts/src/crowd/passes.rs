//! The passes of a crowd step over one block of sorted agents: steer, then push apart twice.
//!
//! Each stage is a short loop of its own, so that the processor overlaps more agents, and the
//! compiler can do the arithmetic for several at once.

use std::ops::Range;

use super::grid::{APART, Class, Grid, Run, SIZES};
use super::lanes::{Kernel, Lanes};
use super::pairs::{Neighbours, Tally};
use super::role::{FIGHTING, HEADINGS, IDLE, LEANS};
use super::scale::{Gains, Pairing, Shifts};
use super::vicinity::Vicinity;
use crate::length::{dot, limit_length, scale};
use crate::prefetch::{LINE, prefetch};

/// The agents that a worker takes at once.
pub(super) const BLOCK: usize = 256;
/// How fast an agent's drive fades as it is overlapped. Otherwise those behind would crush it.
const YIELDING: i32 = 6;
/// In 65536ths. A little drive is left, so that a jam in a nook can still empty.
const MAX_YIELD: i32 = 61440;
/// Among idle agents its drive grows instead, by up to this many 65536ths, so that it gets through.
const MAX_LEAN: i32 = 3 << 16;
/// How fast its turning aside fades as it is overlapped. In a press it would otherwise worm forward
/// and pack the crowd tighter.
const SIDESTEP_FADING: i32 = 24;
/// The same for passing those who come the other way, which fades by at most so many 65536ths.
const PASSING_FADING: i32 = 3;
const MAX_PASSING_FADE: i32 = 1 << 15;
/// How many slots ahead neighbours are fetched: further than most rows of cells are long.
const NEIGHBOURS_AHEAD: usize = 8 * BLOCK;

type Pairs = [[i32; 2]; BLOCK];

/// A block of agents during a step, in the units of `scale`.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Bodies {
    pub(super) at: Pairs,
    pub(super) velocity: Pairs,
    pub(super) top_speed: [i32; BLOCK],
    pub(super) wanted: Pairs,
    /// A bit for each other class that has a member near enough to push.
    classes_near: [u8; BLOCK],
    /// Whether its own class pushed it in the first pass. If not, it sits out the second.
    is_pushed: [bool; BLOCK],
    /// The candidates of each one's own class.
    runs: [[Run; 3]; BLOCK],
}

impl Bodies {
    /// Called for each row, this fetches all of the next block.
    #[inline(always)]
    fn prefetch_next(&self, row: usize) {
        prefetch(self, size_of::<Self>() + (row * size_of::<Self>() / BLOCK));
    }
}

/// What decides when nothing else does.
#[derive(Clone, Copy)]
pub(crate) struct Chance {
    /// Varies with the match and, slowly, with time.
    pub(crate) salt: u32,
    /// The side on which opposed agents pass each other: 1 or -1.
    pub(crate) hand: i32,
}

/// What all blocks of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) grid: &'a Grid,
    pub(super) vicinity: &'a Vicinity,
    /// For each slot, a number by which its agent draws lots.
    pub(super) numbers: &'a [u32],
    pub(super) neighbours: Neighbours<'a>,
    pub(super) shifts: Shifts,
    pub(super) gains: Gains,
    pub(super) chance: Chance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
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
    pub(super) bodies: &'a mut Bodies,
    /// Receives where each agent will be.
    pub(super) predicted: [&'a mut [i16]; 2],
}

impl Kernel for Block<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { pass, scene, first_slot, bodies, predicted: [xs, ys] } = self;
        let Neighbours { at: [x, y], velocity: [vx, vy], radius, traits } = scene.neighbours;
        let columns = [x, y, radius, traits, vx, vy];
        for column in &columns[..if pass == Pass::Steer { columns.len() } else { 4 }] {
            for offset in (0..BLOCK * size_of::<i16>()).step_by(LINE) {
                prefetch(*column, (first_slot + NEIGHBOURS_AHEAD) * size_of::<i16>() + offset);
            }
        }
        for (class, own) in scene.grid.classes.iter().enumerate() {
            let [start, end] = [own.slots.start, own.slots.end]
                .map(|slot| slot.saturating_sub(first_slot).min(BLOCK));
            if start < end {
                let members =
                    Members { lanes, scene: *scene, own, class, first_slot, rows: start..end };
                match (pass, own.uniform) {
                    (Pass::Steer, _) if class == APART => members.drive(bodies),
                    _ if class == APART => {}
                    (Pass::Steer, true) => members.steer::<true>(bodies),
                    (Pass::Steer, false) => members.steer::<false>(bodies),
                    (_, true) => members.push::<true>(bodies, pass),
                    (_, false) => members.push::<false>(bodies, pass),
                }
            }
        }
        if pass != Pass::Push {
            limit_speeds(&mut bodies.velocity[..xs.len()], &bodies.top_speed);
        }
        if pass != Pass::LastPush {
            let shift = scene.shifts.position;
            for (((at, velocity), x), y) in bodies.at.iter().zip(&bodies.velocity).zip(xs).zip(ys) {
                *x = ((at[0] + (velocity[0] >> 4)) >> shift) as i16;
                *y = ((at[1] + (velocity[1] >> 4)) >> shift) as i16;
            }
        }
    }
}

#[inline(always)]
fn limit_speeds(velocities: &mut [[i32; 2]], top_speeds: &[i32]) {
    for (velocity, &top_speed) in velocities.iter_mut().zip(top_speeds) {
        *velocity = limit_length(*velocity, top_speed);
    }
}

/// The rows of a block that are of one size class.
struct Members<'a, L> {
    lanes: L,
    scene: Scene<'a>,
    own: &'a Class,
    class: usize,
    first_slot: usize,
    rows: Range<usize>,
}

/// What all neighbours ask of each agent in a block.
#[derive(bytemuck::Zeroable)]
struct Demands {
    lane_velocity: [[i16; 2]; BLOCK],
    excess: Pairs,
    /// In 65536ths of a full overlap.
    crowding: [i32; BLOCK],
    is_opposed: [bool; BLOCK],
}

impl<'a, L: Lanes> Members<'a, L> {
    #[inline(always)]
    fn rows(&self) -> Range<usize> {
        self.rows.start.min(BLOCK)..self.rows.end.min(BLOCK)
    }

    fn pairing(&self, other: &Class) -> Pairing {
        Pairing::new(self.own, other, self.scene.shifts, self.scene.gains)
    }

    #[inline(always)]
    fn tally<const UNIFORM: bool>(&self, pairing: Pairing, row: usize) -> Tally<'a, L, UNIFORM> {
        Tally::new(self.lanes, pairing, self.scene.neighbours, self.first_slot + row)
    }

    fn other_classes(&self) -> impl Iterator<Item = (u8, &'a Class)> + use<'a, L> {
        let own = self.own;
        (0..SIZES)
            .map(|index| 1 << index)
            .zip(&self.scene.grid.classes[self.class / SIZES * SIZES..])
            .filter(move |(_, class)| !class.slots.is_empty() && class.slots != own.slots)
    }

    /// Takes each velocity part of the way to the wanted one.
    #[inline(always)]
    fn drive(&self, bodies: &mut Bodies) {
        for row in self.rows() {
            let (wanted, top_speed) = (&mut bodies.wanted[row], bodies.top_speed[row]);
            if dot(*wanted, *wanted) > i64::from(top_speed).pow(2) {
                *wanted = limit_length(*wanted, top_speed);
            }
        }
        let velocities = bodies.velocity[self.rows()].as_flattened_mut().iter_mut();
        for (velocity, wanted) in velocities.zip(bodies.wanted[self.rows()].as_flattened()) {
            *velocity += scale(wanted - *velocity, self.scene.gains.drive);
        }
    }

    #[inline(always)]
    fn steer<const UNIFORM: bool>(&self, bodies: &mut Bodies) {
        let Scene { grid, shifts, gains, .. } = self.scene;
        let mut demands: Demands = bytemuck::Zeroable::zeroed();
        self.drive(bodies);
        let lanes = demands.lane_velocity[self.rows()].as_flattened_mut();
        for (velocity, lane) in bodies.velocity[self.rows()].as_flattened().iter().zip(lanes) {
            *lane = (velocity >> shifts.velocity) as i16;
        }
        for row in self.rows() {
            bodies.runs[row] = grid.runs_around_member(self.own, bodies.at[row]);
        }
        self.steer_round_own_class::<UNIFORM>(bodies, &mut demands);
        self.steer_round_other_classes(bodies, &mut demands);
        let sidesteps = self.sidesteps(bodies, &demands);
        for row in self.rows() {
            let ([x, y], [wanted_x, wanted_y]) = (demands.excess[row], bodies.wanted[row]);
            let share = (YIELDING * demands.crowding[row]).clamp(-MAX_LEAN, MAX_YIELD);
            let (yielding, sidestep) = (((share >> 2) * gains.drive) >> 14, sidesteps[row]);
            let [vx, vy] = &mut bodies.velocity[row];
            *vx -= scale(x, gains.brake) + scale(y, sidestep) + scale(wanted_x, yielding);
            *vy -= scale(y, gains.brake) - scale(x, sidestep) + scale(wanted_y, yielding);
        }
    }

    /// The gains with which agents turn from what is in their way. The sign is the side.
    ///
    /// Each takes the side that is nearer to where it wants to go. Opposed crowds would lock if each
    /// agent chose for itself, so those keep to one side. In a press, unguided agents lean to
    /// that side even if they see nobody coming, which forms lanes. The loop has no branch, to be vectorised.
    #[inline(always)]
    fn sidesteps(&self, bodies: &Bodies, demands: &Demands) -> [i32; BLOCK] {
        let Scene { numbers, neighbours, gains, chance: Chance { salt, hand }, .. } = self.scene;
        let (rows, mut sidesteps) = (self.rows(), [0; BLOCK]);
        let slots = self.first_slot..self.first_slot + rows.end;
        let (traits, agents) = (&neighbours.traits[slots.clone()], &numbers[slots]);
        for row in rows {
            let crowding = demands.crowding[row].clamp(0, 1 << 16);
            let left = |fading: i32, most: i32| ((1 << 16) - (crowding * fading).min(most)) >> 4;
            let (passing, rounding) =
                (left(PASSING_FADING, MAX_PASSING_FADE), left(SIDESTEP_FADING, 1 << 16));
            let lot = (agents[row].wrapping_add(salt).wrapping_mul(0x9e37_79b9) as i32 >> 31) | 1;
            let ([x, y], [wanted_x, wanted_y]) = (demands.excess[row], bodies.wanted[row]);
            let cross = scale(x, wanted_y).wrapping_sub(scale(y, wanted_x));
            let side = if cross == 0 { lot } else { cross >> 31 | 1 };
            let passes = demands.is_opposed[row] & (traits[row] & FIGHTING == 0);
            let leans = i32::from(traits[row] & LEANS != 0);
            let leaning = hand * gains.leaning * ((1 << 12) - rounding) * leans;
            let (passing, rounding, shoved) =
                (hand * gains.passing * passing, side * gains.sidestep * rounding, lot * passing);
            let moving = if passes { passing } else { rounding + leaning };
            // Idle agents that turned aside from each other would circle for ever. One that is being
            // shoved must, or it could be driven along a wall for as far as that goes.
            let [vx, vy] = bodies.velocity[row];
            let is_shoved = 8 * (vx.abs() + vy.abs()) > bodies.top_speed[row];
            let standing = 2 * gains.sidestep * shoved * i32::from(is_shoved);
            sidesteps[row] = if traits[row] & HEADINGS != 0 { moving } else { standing } >> 12;
        }
        sidesteps
    }

    /// Whether any of their candidates may be idle. Slots are in the order of cells, so the first
    /// member's runs and the last one's span them all.
    #[inline(always)]
    fn meets_idle(&self, bodies: &Bodies) -> bool {
        let [first, last] = [self.rows().start, self.rows().end - 1].map(|row| bodies.runs[row]);
        let start = first.iter().map(|run| run.start).min().unwrap_or(0) as usize;
        let end = last.iter().map(|run| run.start + run.length).max().unwrap_or(0) as usize;
        self.scene.neighbours.traits[start..end].iter().fold(0, |all, traits| all | traits) & IDLE
            != 0
    }

    #[inline(always)]
    fn steer_round_own_class<const UNIFORM: bool>(&self, bodies: &Bodies, demands: &mut Demands) {
        let (pairing, meets_idle) = (self.pairing(self.own), self.meets_idle(bodies));
        for row in self.rows() {
            let mut tally = self.tally::<UNIFORM>(pairing, row);
            bodies.prefetch_next(row);
            let (runs, velocity) = (bodies.runs[row], demands.lane_velocity[row]);
            match (tally.is_active(), meets_idle) {
                (true, false) => tally.steer::<true, false, 3>(runs, velocity),
                (true, true) => tally.steer::<true, true, 3>(runs, velocity),
                (false, _) => tally.steer::<false, true, 3>(runs, velocity),
            }
            let (itself, (crowding, is_opposed)) = (tally.own_crowding(), tally.crowding());
            (demands.excess[row], demands.crowding[row]) = (tally.force(), crowding - itself);
            demands.is_opposed[row] = is_opposed;
            if demands.crowding[row] >= itself - itself / 64 {
                let agent = self.scene.numbers[self.first_slot + row];
                break_tie(&mut demands.excess[row], agent.wrapping_add(self.scene.chance.salt));
            }
        }
        for excess in demands.excess[self.rows()].as_flattened_mut() {
            *excess = convert(*excess, pairing.steering);
        }
        for crowding in &mut demands.crowding[self.rows()] {
            *crowding = convert(*crowding, pairing.crowding);
        }
    }

    #[inline(always)]
    fn steer_round_other_classes(&self, bodies: &mut Bodies, demands: &mut Demands) {
        bodies.classes_near[self.rows()].fill(0);
        for (bit, other) in self.other_classes() {
            let pairing = self.pairing(other);
            let class = self.class / SIZES * SIZES + bit.ilog2() as usize;
            for row in self.rows() {
                if self.scene.vicinity.lacks(class, bodies.at[row]) {
                    continue;
                }
                let (mut tally, mut has_any) = (self.tally::<false>(pairing, row), false);
                for run in self.scene.grid.runs_around(other, bodies.at[row], pairing.reach) {
                    has_any = true;
                    if tally.is_active() {
                        tally.steer::<true, true, 1>([run], demands.lane_velocity[row]);
                    } else {
                        tally.steer::<false, true, 1>([run], demands.lane_velocity[row]);
                    }
                }
                if has_any {
                    bodies.classes_near[row] |= bit * u8::from(tally.may_be_pushed());
                    add_converted(&mut demands.excess[row], &tally.force(), pairing.steering);
                    let (crowding, is_opposed) = tally.crowding();
                    demands.crowding[row] += convert(crowding, pairing.crowding);
                    demands.is_opposed[row] |= is_opposed;
                }
            }
        }
    }

    #[inline(always)]
    fn push<const UNIFORM: bool>(&self, bodies: &mut Bodies, pass: Pass) {
        let (pairing, mut forces) = (self.pairing(self.own), [[0; 2]; BLOCK]);
        // Listing them first takes no branch, which could not be predicted.
        let (mut rows, mut count) = ([0; BLOCK], 0);
        for row in self.rows() {
            rows[count % BLOCK] = row as u8;
            count += usize::from(pass == Pass::Push || bodies.is_pushed[row]);
        }
        for row in rows[..count].iter().copied().map(usize::from) {
            let mut tally = self.tally::<UNIFORM>(pairing, row);
            bodies.prefetch_next(row);
            let [level, nearer, _] = bodies.runs[row];
            if tally.is_active() {
                tally.push::<true, 2>([level, nearer]);
            } else {
                tally.push::<false, 2>([level, nearer]);
            }
            forces[row] = tally.force();
            bodies.is_pushed[row] = forces[row] != [0; 2];
        }
        let velocities = bodies.velocity[self.rows()].as_flattened_mut();
        add_converted(velocities, forces[self.rows()].as_flattened(), -pairing.pushing);
        for (bit, other) in self.other_classes() {
            let pairing = self.pairing(other);
            for row in self.rows().filter(|&row| bodies.classes_near[row] & bit != 0) {
                let mut tally = self.tally::<false>(pairing, row);
                for run in self.scene.grid.runs_around(other, bodies.at[row], pairing.reach * 3 / 4)
                {
                    if tally.is_active() {
                        tally.push::<true, 1>([run])
                    } else {
                        tally.push::<false, 1>([run])
                    }
                }
                add_converted(&mut bodies.velocity[row], &tally.force(), -pairing.pushing);
            }
        }
    }
}

/// `sum * factor / 2^24`. It wraps at 32 m a step, so that adding up all classes cannot overflow.
#[inline(always)]
fn convert(sum: i32, factor: i32) -> i32 {
    ((i64::from(sum) * i64::from(factor)) >> 18) as i32 >> 6
}

#[inline(always)]
fn add_converted(totals: &mut [i32], sums: &[i32], factor: i32) {
    for (total, &sum) in totals.iter_mut().zip(sums) {
        *total += convert(sum, factor);
    }
}

/// Agents on one point have no direction to push each other in, so each gets one of its own.
#[cold]
fn break_tie(excess: &mut [i32; 2], seed: u32) {
    // Multiples of these two irrational fractions spread evenly over a square.
    for (excess, stride) in excess.iter_mut().zip([0xc13f_a9a9_u32, 0x91e1_0da6]) {
        *excess = excess.wrapping_add(seed.wrapping_mul(stride) as i32 >> 13);
    }
}
