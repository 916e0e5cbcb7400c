//! Moves many round agents at once while they avoid each other.
//!
//! Each agent reads the last step and writes only itself, and every sum is an integer. The result
//! is therefore the same on any number of threads, with or without AVX2.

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

use std::sync::{Mutex, PoisonError};

use samestep_core::Jobs;
use samestep_core::math::{Fixed, Vector2};
use samestep_core::parallel::{Serial, for_each_part, for_each_part_in_runs};

pub(crate) use self::bounds::Bounds;
use self::grid::{APART, Disc, Extents, Grid};
use self::lanes::{WIDTH, dispatch, dispatch_scalar};
use self::pairs::Neighbours;
pub(crate) use self::passes::Chance;
use self::passes::{BLOCK, Block, Bodies, Pass, Scene};
pub(crate) use self::role::{Layer, Role};
use self::scale::{BASE_RATE, Gains, Shifts};
use self::vicinity::Vicinity;
use crate::prefetch::{LINE, look_ahead, prefetch};

use crate::limits::{MAX_COORDINATE, MAX_RADIUS, MAX_SPEED, MIN_RADIUS, within_world};

/// The agents that a worker copies in or out at once.
const BATCH: usize = BLOCKS_A_TURN * BLOCK;
/// A block fetches the next one's memory, so a worker takes several in a row.
const BLOCKS_A_TURN: usize = 4;
/// How many agents ahead they are fetched when copied in sorted order.
const LOOK_AHEAD: usize = 32;

/// One member of a [`Crowd`]. Lengths are in metres and speeds in metres a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
// A step reads agents in an order of its own, so each fills exactly one cache line.
#[repr(align(64))]
pub struct Agent {
    /// Its centre, which a step keeps within 8,192 m of the origin on each axis.
    pub position: Vector2,
    /// How it moved in the last step.
    pub velocity: Vector2,
    /// How it would move if it were alone. Shortened to its top speed.
    pub wanted_velocity: Vector2,
    /// Taken as 0.1 m if less and 16 m if more.
    pub radius: Fixed,
    /// Never exceeded, and taken as 250 if more. Nothing moves an agent whose top speed is zero.
    pub top_speed: Fixed,
}

impl Agent {
    /// An agent at rest.
    pub fn new(position: Vector2, radius: Fixed, top_speed: Fixed) -> Self {
        Self { position, radius, top_speed, ..Self::default() }
    }

    /// Its position and radius, in 65536ths of a metre.
    #[inline(always)]
    fn narrow(&self, role: Role) -> ([i32; 2], i32) {
        let narrow =
            |value: Fixed| (value.clamp(-MAX_COORDINATE, MAX_COORDINATE).raw() >> 16) as i32;
        let radius = (self.radius.clamp(MIN_RADIUS, MAX_RADIUS).raw() >> 16) as i32;
        ([narrow(self.position.x), narrow(self.position.y)], role.girth(radius))
    }
}

/// What a step needs besides the agents.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    /// One for each agent. Those beyond its end have the default.
    pub(crate) roles: &'a [Role],
    /// If some agents are left out: their bounds, and the index that each other one would have had.
    pub(crate) excerpt: Option<(&'a Bounds, &'a [u32])>,
    pub(crate) chance: Chance,
    pub(crate) tick_rate: u32,
}

#[inline(always)]
fn role(roles: &[Role], index: usize) -> Role {
    roles.get(index).copied().unwrap_or_default()
}

/// Converts between metres a second and 2^-20 m a step.
#[derive(Clone, Copy)]
struct StepRate {
    per_second: u32,
    /// A step's duration in 2^-32 s, rounded down.
    duration: i64,
}

impl StepRate {
    /// Two units less than `speed`, which rounding can add.
    #[inline(always)]
    fn top_speed(self, speed: Fixed) -> i32 {
        let speed = speed.raw().clamp(0, MAX_SPEED.raw()) >> 12;
        (((speed * self.duration) >> 32) as i32 - 2).max(0)
    }

    /// Gives back exactly what `per_second` was given. A huge velocity keeps only its direction.
    #[inline(always)]
    fn per_step(self, velocities: [Vector2; 2]) -> [[i32; 2]; 2] {
        let [[a, b], [c, d]] = velocities.map(|velocity| [velocity.x.raw(), velocity.y.raw()]);
        let biased = |part: i64| part.wrapping_add(1 << 42) as u64;
        let narrow = |part: i64| ((part * self.duration + (1 << 31)) >> 32) as i32;
        if biased(a) | biased(b) | biased(c) | biased(d) < 1 << 43 {
            return [[narrow(a >> 12), narrow(b >> 12)], [narrow(c >> 12), narrow(d >> 12)]];
        }
        [[a, b], [c, d]].map(|[x, y]| {
            let shift = 34 - (x.unsigned_abs() | y.unsigned_abs() | 1 << 41).leading_zeros();
            [narrow(x >> shift), narrow(y >> shift)]
        })
    }

    #[inline(always)]
    fn per_second(self, movement: Fixed) -> Fixed {
        Fixed::from_raw(movement.raw() * i64::from(self.per_second))
    }
}

/// Collision avoidance for agents that are not entities; the movement module has its own.
///
/// It holds only working memory, so a new one gives the same results as a used one.
#[derive(Default)]
pub struct Crowd {
    portable: bool,
    discs: Vec<Disc>,
    grid: Grid,
    vicinity: Vicinity,
    /// For each slot, the index that its agent would have had. Empty if none is left out.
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
        let conditions = Conditions {
            roles: &[],
            excerpt: None,
            chance: Chance { salt: 0, hand: 1 },
            tick_rate,
        };
        self.step_within(agents, conditions, &Serial, |_, _, movement| movement);
    }

    /// As `step`. `walls` gives the part of a movement that the agent with an index can make.
    pub(crate) fn step_within(
        &mut self,
        agents: &mut [Agent],
        Conditions { roles, excerpt, chance, tick_rate }: Conditions<'_>,
        jobs: &dyn Jobs,
        walls: impl Fn(usize, &Agent, Vector2) -> Vector2 + Sync,
    ) {
        let steps = BASE_RATE.div_ceil(tick_rate.max(1));
        let per_second = tick_rate.max(1) * steps;
        let rate = StepRate { per_second, duration: (1 << 32) / i64::from(per_second) };
        let gains = Gains::new(per_second);
        let absent = excerpt.map_or_else(Bounds::default, |(bounds, _)| *bounds);
        for _ in 0..steps {
            let top_speed = rate.top_speed(self.sort(agents, roles, absent, jobs));
            self.numbers.clear();
            if let Some((_, numbers)) = excerpt {
                self.numbers.extend(self.grid.agents.iter().map(|&agent| numbers[agent as usize]));
            }
            let shifts = Shifts::new(&self.grid.classes[..APART], top_speed, gains);
            self.vicinity.mark(&self.grid, &self.discs, top_speed >> 4);
            self.copy_in(Source { agents, roles, rate, shifts }, jobs);
            for pass in [Pass::Steer, Pass::Push, Pass::LastPush] {
                self.run_pass(pass, chance, shifts, gains, jobs);
            }
            self.copy_out(agents, (rate, gains), jobs, &walls);
        }
    }

    /// Rebuilds the grid. Returns the highest top speed.
    fn sort(&mut self, agents: &[Agent], roles: &[Role], absent: Bounds, jobs: &dyn Jobs) -> Fixed {
        self.discs.resize(agents.len(), Disc::default());
        let bounds = Mutex::new(Bounds { extents: absent.extents.uncounted(), ..absent });
        let batches = self.discs.chunks_mut(BATCH).zip(agents.chunks(BATCH)).enumerate();
        for_each_part(jobs, batches, |(batch, (discs, agents))| {
            let mut top_speed = Fixed::ZERO;
            for ((disc, agent), index) in discs.iter_mut().zip(agents).zip(batch * BATCH..) {
                look_ahead(agent);
                let role = role(roles, index);
                let (at, radius) = agent.narrow(role);
                *disc = Disc::new(at, radius, role.layer);
                top_speed = top_speed.max(agent.top_speed);
            }
            let extents = Extents::of(discs.iter().copied());
            bounds
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .include(&Bounds { extents, top_speed });
        });
        let Bounds { extents, top_speed } =
            bounds.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.grid.locate(&self.discs, &extents, jobs);
        dispatch_scalar(
            !self.portable,
            #[inline(always)]
            || self.grid.sort(),
        );
        top_speed
    }

    fn copy_in(&mut self, source: Source<'_>, jobs: &dyn Jobs) {
        let agents = source.agents;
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
                move || source.copy(order, bodies, lanes),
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

    fn copy_out(
        &self,
        agents: &mut [Agent],
        (rate, gains): (StepRate, Gains),
        jobs: &dyn Jobs,
        walls: &(impl Fn(usize, &Agent, Vector2) -> Vector2 + Sync),
    ) {
        let batches = agents.chunks_mut(BATCH).zip(self.grid.slots.chunks(BATCH)).enumerate();
        for_each_part(jobs, batches, |(batch, (agents, slots))| {
            // These lie anywhere in memory. A loop of their own lets the waits overlap.
            let mut velocities = [[0; 2]; BATCH];
            for (velocity, &slot) in velocities.iter_mut().zip(slots) {
                *velocity = self.bodies[slot as usize / BLOCK].velocity[slot as usize % BLOCK];
            }
            for ((agent, velocity), index) in
                agents.iter_mut().zip(&velocities).zip(batch * BATCH..)
            {
                look_ahead(agent);
                let [x, y] = velocity.map(|part| Fixed::from_raw(i64::from(part) << 12));
                let mut movement = walls(index, agent, Vector2::new(x, y));
                // One that wants to stand ignores faint pushes, or a crowd would never come to rest.
                if agent.wanted_velocity == Vector2::ZERO {
                    let faint =
                        (i64::from(rate.top_speed(agent.top_speed)) * i64::from(gains.drive)) >> 8;
                    // Less still turns it round, or it could rattle between its neighbours for ever.
                    let turn = movement.dot(agent.velocity);
                    let least = if turn < Fixed::ZERO { 4 * faint } else { faint };
                    if movement.x.raw().abs() + movement.y.raw().abs() < least {
                        movement = Vector2::ZERO;
                    } else if turn <= Fixed::ZERO {
                        movement /= Fixed::from_int(2);
                    }
                }
                agent.position = within_world(agent.position + movement);
                agent.velocity =
                    Vector2::new(rate.per_second(movement.x), rate.per_second(movement.y));
            }
        });
    }
}

/// The agents as they were given.
#[derive(Clone, Copy)]
struct Source<'a> {
    agents: &'a [Agent],
    roles: &'a [Role],
    rate: StepRate,
    shifts: Shifts,
}

impl Source<'_> {
    /// Fills one block, and its part of each lane column, with the first agents in `order`.
    #[inline(always)]
    fn copy(self, order: &[u32], bodies: &mut Bodies, lanes: [&mut [i16]; 6]) {
        let (count, shifts) = (order.len().min(BLOCK), self.shifts);
        let [radii, traits, x, y, vx, vy] = lanes.map(|column| &mut column[..count]);
        for (row, &index) in order[..count].iter().enumerate() {
            let later = order.get(row + LOOK_AHEAD).unwrap_or(&index);
            prefetch(self.agents, *later as usize * size_of::<Agent>());
            // What is filled here is the first half of a block.
            prefetch(bodies, size_of::<Bodies>() + row / 2 * LINE);
            let agent = &self.agents[index as usize];
            let role = role(self.roles, index as usize);
            let (at, radius) = agent.narrow(role);
            (bodies.at[row], radii[row]) = (at, (radius >> shifts.position) as i16);
            bodies.top_speed[row] = self.rate.top_speed(agent.top_speed);
            [bodies.velocity[row], bodies.wanted[row]] =
                self.rate.per_step([agent.velocity, agent.wanted_velocity]);
            traits[row] = role.standing();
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
}
