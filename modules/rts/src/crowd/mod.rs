//! Moves many round agents at once while they avoid each other.
//!
//! Each agent reads the last step and writes only itself, and every sum is an integer. The result
//! is therefore the same on any number of threads, with or without AVX2.

mod abreast;
mod agent;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod bounds;
mod grid;
mod lanes;
mod pairs;
mod passes;
mod role;
mod scale;
mod vicinity;

use samestep_core::Jobs;
use samestep_core::math::{Fixed, Vector2};
use samestep_core::parallel::{Serial, for_each_part_in_runs};

pub use self::agent::Agent;
pub(crate) use self::agent::{PackedAgent, StepRate};
pub(crate) use self::bounds::Bounds;
use self::grid::{APART, Grid};
pub(crate) use self::lanes::dispatch_scalar;
use self::lanes::{WIDTH, dispatch};
use self::pairs::Neighbours;
pub(crate) use self::passes::Chance;
use self::passes::{BLOCK, Block, Bodies, Pass, Scene};
pub(crate) use self::role::{Layer, Role};
use self::scale::{Gains, Shifts};
use self::vicinity::Vicinity;
use crate::prefetch::{LINE, look_ahead, prefetch};

/// A block fetches the next one's memory, so a worker takes several in a row.
const BLOCKS_A_TURN: usize = 4;
/// How many agents ahead they are fetched when they are read in another order than their own.
const LOOK_AHEAD: usize = 32;

/// What a step needs besides the agents.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    /// Of all the agents, even any that are left out.
    pub(crate) bounds: &'a Bounds,
    /// If some are left out, the row that each other one would have had.
    pub(crate) rows: Option<&'a [u32]>,
    pub(crate) chance: Chance,
    pub(crate) rate: StepRate,
}

/// Collision avoidance for agents that are not entities; the movement module has its own.
///
/// It holds only working memory, so a new one gives the same results as a used one.
#[derive(Default)]
pub struct Crowd {
    portable: bool,
    agents: Vec<PackedAgent>,
    grid: Grid,
    vicinity: Vicinity,
    /// For each slot, the row that its agent would have had. Empty if none is left out.
    numbers: Vec<u32>,
    bodies: Vec<Bodies>,
    radii: Vec<i16>,
    traits: Vec<i16>,
    velocities: [Vec<i16>; 2],
    /// Each pass reads the first pair of columns and writes the second.
    positions: [[Vec<i16>; 2]; 2],
}

impl Crowd {
    /// A crowd that uses AVX2 where the processor has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// With `false`, keeps to the instructions that every processor has. Results are the same.
    pub fn allow_simd(&mut self, allowed: bool) {
        self.portable = !allowed;
    }

    /// Moves `agents` by one tick of `1 / tick_rate` seconds.
    pub fn step(&mut self, agents: &mut [Agent], tick_rate: u32) {
        let (rate, chance) = (StepRate::new(tick_rate), Chance { salt: 0, hand: 1 });
        let (role, simd) = (Role { is_unguided: true, ..Role::default() }, self.allows_simd());
        for _ in 0..rate.steps_per_tick {
            let (mut bounds, packed) = (Bounds::default(), self.agents_mut(agents.len()));
            dispatch_scalar(
                simd,
                #[inline(always)]
                || {
                    for (packed, agents) in packed.chunks_mut(BLOCK).zip(agents.chunks(BLOCK)) {
                        for (packed, agent) in packed.iter_mut().zip(agents) {
                            look_ahead(agent);
                            look_ahead(packed);
                            *packed = rate.pack(agent, role);
                        }
                        bounds.add_all(packed);
                    }
                },
            );
            self.solve(Conditions { bounds: &bounds, rows: None, chance, rate }, &Serial);
            for (row, agent) in agents.iter_mut().enumerate() {
                look_ahead(agent);
                rate.advance(agent, self.movement(row));
            }
        }
    }

    pub(crate) fn allows_simd(&self) -> bool {
        !self.portable
    }

    /// The rows to fill before [`solve`](Self::solve).
    pub(crate) fn agents_mut(&mut self, count: usize) -> &mut [PackedAgent] {
        self.agents.resize(count, PackedAgent::default());
        &mut self.agents
    }

    /// Works out each agent's [`movement`](Self::movement) in one step.
    pub(crate) fn solve(&mut self, conditions: Conditions<'_>, jobs: &dyn Jobs) {
        let Conditions { bounds, rows, chance, rate: StepRate { gains, .. } } = conditions;
        self.grid.locate(&self.agents, &bounds.extents, jobs);
        dispatch_scalar(
            !self.portable,
            #[inline(always)]
            || self.grid.sort(),
        );
        self.numbers.clear();
        if let Some(rows) = rows {
            self.numbers.extend(self.grid.agents.iter().map(|&agent| rows[agent as usize]));
        }
        let shifts = Shifts::new(&self.grid.classes[..APART], bounds.top_speed, gains);
        self.vicinity.mark(&self.grid, &self.agents);
        self.copy_in(shifts, jobs);
        for pass in [Pass::Steer, Pass::Push, Pass::LastPush] {
            self.run_pass(pass, chance, shifts, gains, jobs);
        }
    }

    /// How far the agent in `row` goes, unless a wall stops it. Rows are best asked for in order.
    #[inline(always)]
    pub(crate) fn movement(&self, row: usize) -> Vector2 {
        let velocity =
            |slot: u32| &self.bodies[slot as usize / BLOCK].velocity[slot as usize % BLOCK];
        if let Some(&later) = self.grid.slots.get(row + LOOK_AHEAD) {
            prefetch(velocity(later), 0);
        }
        let [x, y] =
            velocity(self.grid.slots[row]).map(|part| Fixed::from_raw(i64::from(part) << 12));
        Vector2::new(x, y)
    }

    fn copy_in(&mut self, shifts: Shifts, jobs: &dyn Jobs) {
        let agents = &self.agents[..];
        let Self { portable, grid, bodies, radii, traits, velocities: [vx, vy], positions, .. } =
            self;
        let [[x, y], [next_x, next_y]] = positions;
        bodies.resize_with(agents.len().div_ceil(BLOCK), bytemuck::Zeroable::zeroed);
        for column in [&mut *radii, traits, vx, vy, x, y, next_x, next_y] {
            column.resize(agents.len() + WIDTH, 0);
        }
        let mut columns = [radii, traits, x, y, vx, vy].map(|column| column.chunks_mut(BLOCK));
        let orders = (0..agents.len()).step_by(BLOCK).map(|first| &grid.agents[first..]);
        let blocks = bodies.iter_mut().zip(orders).map(move |(bodies, order)| {
            (bodies, order, columns.each_mut().map(|column| column.next().unwrap_or_default()))
        });
        for_each_part_in_runs::<BLOCKS_A_TURN, _>(jobs, blocks, |(bodies, order, lanes)| {
            dispatch_scalar(
                !*portable,
                #[inline(always)]
                move || fill_block(agents, order, shifts, bodies, lanes),
            );
        });
    }

    fn run_pass(
        &mut self,
        pass: Pass,
        chance: Chance,
        shifts: Shifts,
        gains: Gains,
        jobs: &dyn Jobs,
    ) {
        let Self { portable, grid, bodies, radii, traits, velocities: [vx, vy], positions, .. } =
            self;
        let [[x, y], [next_x, next_y]] = positions;
        let neighbours = Neighbours { at: [x, y], velocity: [vx, vy], radius: radii, traits };
        let numbers = if self.numbers.is_empty() { &grid.agents } else { &self.numbers };
        let scene =
            &Scene { grid, vicinity: &self.vicinity, numbers, neighbours, shifts, gains, chance };
        let [next_x, next_y] =
            [next_x, next_y].map(|column| column[..grid.agents.len()].chunks_mut(BLOCK));
        let blocks = bodies.iter_mut().zip(next_x.zip(next_y)).enumerate();
        for_each_part_in_runs::<BLOCKS_A_TURN, _>(jobs, blocks, |(index, (bodies, (x, y)))| {
            let block = Block { pass, scene, first_slot: index * BLOCK, bodies, predicted: [x, y] };
            dispatch(!*portable, block);
        });
        positions.swap(0, 1);
    }
}

/// Fills one block, and its part of each lane column, with the first agents in `order`.
#[inline(always)]
fn fill_block(
    agents: &[PackedAgent],
    order: &[u32],
    shifts: Shifts,
    bodies: &mut Bodies,
    lanes: [&mut [i16]; 6],
) {
    let count = order.len().min(BLOCK);
    let [radii, traits, x, y, vx, vy] = lanes.map(|column| &mut column[..count]);
    for (row, &index) in order[..count].iter().enumerate() {
        let later = order.get(row + LOOK_AHEAD).unwrap_or(&index);
        prefetch(agents, *later as usize * size_of::<PackedAgent>());
        // What is filled here is the first half of a block.
        prefetch(bodies, size_of::<Bodies>() + row / 2 * LINE);
        let agent = &agents[index as usize];
        (bodies.at[row], bodies.top_speed[row]) = (agent.disc.at, agent.top_speed());
        (bodies.velocity[row], bodies.wanted[row]) = (agent.velocity, agent.wanted);
        (radii[row], traits[row]) =
            ((agent.disc.radius() >> shifts.position) as i16, agent.standing());
    }
    for row in 0..count {
        let limit = bodies.top_speed[row];
        let velocity = bodies.velocity[row].map(|part| part.max(-limit).min(limit));
        bodies.velocity[row] = velocity;
        traits[row] = role::traits(traits[row], bodies.wanted[row], limit);
        [x[row], y[row]] = bodies.at[row].map(|part| (part >> shifts.position) as i16);
        [vx[row], vy[row]] = velocity.map(|part| (part >> shifts.velocity) as i16);
    }
}
