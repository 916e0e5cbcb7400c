//! Moves many round agents at once while they avoid each other.
//!
//! Each agent reads the last step and writes only itself, and every sum is an integer. The result
//! is therefore the same on any number of threads, with or without AVX2.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod grid;
mod lanes;
mod pairs;
mod passes;
mod scale;

use std::sync::{Mutex, PoisonError};

use samestep_core::Jobs;
use samestep_core::math::{Fixed, Vector2};

use self::grid::{Disc, Extents, Grid};
use self::lanes::{WIDTH, dispatch, dispatch_scalar};
use self::pairs::Neighbours;
use self::passes::{BLOCK, Block, Body, Pass, Scene};
use self::scale::{BASE_RATE, Gains, Shifts};

use crate::limits::{MAX_COORDINATE, MAX_RADIUS, MAX_SPEED, MIN_RADIUS};
use crate::parallel::{Serial, for_each_part};

/// The agents that a worker copies in or out at once.
const BATCH: usize = 4 * BLOCK;

/// One member of a [`Crowd`]. Lengths are in metres and speeds in metres a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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

    #[inline(always)]
    fn disc(&self) -> Disc {
        let narrow =
            |value: Fixed| (value.clamp(-MAX_COORDINATE, MAX_COORDINATE).raw() >> 16) as i32;
        Disc {
            at: [narrow(self.position.x), narrow(self.position.y)],
            radius: (self.radius.clamp(MIN_RADIUS, MAX_RADIUS).raw() >> 16) as i32,
        }
    }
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
    fn per_step(self, velocity: Vector2) -> [i32; 2] {
        let (x, y) = (velocity.x.raw(), velocity.y.raw());
        let shift = 34 - ((x ^ (x >> 63)) | (y ^ (y >> 63)) | 1 << 41).leading_zeros();
        let narrow = |part: i64| (((part >> shift) * self.duration + (1 << 31)) >> 32) as i32;
        [narrow(x), narrow(y)]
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
    bodies: Vec<Body>,
    radii: Vec<i16>,
    idle: Vec<i16>,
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
        self.step_within(agents, [0, tick_rate], &Serial, |_, movement| movement);
    }

    /// As `step`. `walls` gives the part of a movement that an agent can make, and `tick` varies
    /// the directions in which agents on one point part.
    pub(crate) fn step_within(
        &mut self,
        agents: &mut [Agent],
        [tick, tick_rate]: [u32; 2],
        jobs: &dyn Jobs,
        walls: impl Fn(&Agent, Vector2) -> Vector2 + Sync,
    ) {
        let steps = BASE_RATE.div_ceil(tick_rate.max(1));
        let per_second = tick_rate.max(1) * steps;
        let rate = StepRate { per_second, duration: (1 << 32) / i64::from(per_second) };
        let gains = Gains::new(per_second);
        for _ in 0..steps {
            let top_speed = rate.top_speed(self.sort(agents, jobs));
            let shifts = Shifts::new(&self.grid.classes, top_speed, gains);
            self.copy_in(agents, rate, shifts, jobs);
            for pass in [Pass::Steer, Pass::Push, Pass::LastPush] {
                self.run_pass(pass, tick, shifts, gains, jobs);
            }
            self.copy_out(agents, (rate, gains), jobs, &walls);
        }
    }

    /// Rebuilds the grid. Returns the highest top speed.
    fn sort(&mut self, agents: &[Agent], jobs: &dyn Jobs) -> Fixed {
        self.discs.resize(agents.len(), Disc::default());
        let bounds = Mutex::new((Extents::EMPTY, Fixed::ZERO));
        let batches = self.discs.chunks_mut(BATCH).zip(agents.chunks(BATCH));
        for_each_part(jobs, batches, |(discs, agents)| {
            let mut top_speed = Fixed::ZERO;
            for (disc, agent) in discs.iter_mut().zip(agents) {
                *disc = agent.disc();
                top_speed = top_speed.max(agent.top_speed);
            }
            let extents = Extents::of(discs.iter().copied());
            let mut bounds = bounds.lock().unwrap_or_else(PoisonError::into_inner);
            bounds.0.include(&extents);
            bounds.1 = bounds.1.max(top_speed);
        });
        let (extents, top_speed) = bounds.into_inner().unwrap_or_else(PoisonError::into_inner);
        dispatch_scalar(
            !self.portable,
            #[inline(always)]
            || self.grid.rebuild(&self.discs, &extents),
        );
        top_speed
    }

    fn copy_in(&mut self, agents: &[Agent], rate: StepRate, shifts: Shifts, jobs: &dyn Jobs) {
        let Self {
            portable,
            discs,
            grid,
            bodies,
            radii,
            idle,
            velocities: [vx, vy],
            positions,
            ..
        } = self;
        let [[x, y], [next_x, next_y]] = positions;
        bodies.resize(agents.len(), Body::default());
        for column in [&mut *radii, idle, vx, vy, x, y, next_x, next_y] {
            column.resize(agents.len() + WIDTH, 0);
        }
        let (discs, allow_avx2) = (&discs[..], !*portable);
        let batches = (bodies.chunks_mut(BATCH).zip(grid.agents.chunks(BATCH)))
            .zip(radii.chunks_mut(BATCH).zip(idle.chunks_mut(BATCH)))
            .zip(x.chunks_mut(BATCH).zip(y.chunks_mut(BATCH)))
            .zip(vx.chunks_mut(BATCH).zip(vy.chunks_mut(BATCH)));
        for_each_part(jobs, batches, |((((bodies, order), (radii, idle)), (x, y)), (vx, vy))| {
            let count = bodies.len();
            let [radii, idle, x, y, vx, vy] =
                [radii, idle, x, y, vx, vy].map(|column| &mut column[..count]);
            dispatch_scalar(
                allow_avx2,
                #[inline(always)]
                move || {
                    for (slot, (body, &index)) in bodies.iter_mut().zip(order).enumerate() {
                        let disc = discs[index as usize];
                        body.load(&agents[index as usize], disc, rate);
                        idle[slot] =
                            if (body.wanted == [0, 0]) & (body.top_speed > 0) { 1 } else { -1 };
                        radii[slot] = (disc.radius >> shifts.position) as i16;
                        [x[slot], y[slot]] = disc.at.map(|part| (part >> shifts.position) as i16);
                        [vx[slot], vy[slot]] =
                            body.velocity.map(|part| (part >> shifts.velocity) as i16);
                    }
                },
            );
        });
    }

    fn run_pass(&mut self, pass: Pass, tick: u32, shifts: Shifts, gains: Gains, jobs: &dyn Jobs) {
        let Self { portable, grid, bodies, radii, idle, velocities: [vx, vy], positions, .. } =
            self;
        let [[x, y], [next_x, next_y]] = positions;
        let neighbours = Neighbours { at: [x, y], velocity: [vx, vy], radius: radii, idle };
        let scene = &Scene { grid, neighbours, shifts, gains, tick };
        let predicted = next_x.chunks_mut(BLOCK).zip(next_y.chunks_mut(BLOCK));
        let blocks = bodies.chunks_mut(BLOCK).zip(predicted).enumerate();
        for_each_part(jobs, blocks, |(index, (bodies, (x, y)))| {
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
        walls: &(impl Fn(&Agent, Vector2) -> Vector2 + Sync),
    ) {
        let batches = agents.chunks_mut(BATCH).zip(self.grid.slots.chunks(BATCH));
        for_each_part(jobs, batches, |(agents, slots)| {
            for (agent, &slot) in agents.iter_mut().zip(slots) {
                let body = &self.bodies[slot as usize];
                let [x, y] = body.velocity.map(|part| Fixed::from_raw(i64::from(part) << 12));
                let movement = body.unless_resting(walls(agent, Vector2::new(x, y)), gains);
                let moved = |from: Fixed, by| (from + by).clamp(-MAX_COORDINATE, MAX_COORDINATE);
                let Vector2 { x, y } = agent.position;
                agent.position = Vector2::new(moved(x, movement.x), moved(y, movement.y));
                agent.velocity =
                    Vector2::new(rate.per_second(movement.x), rate.per_second(movement.y));
            }
        });
    }
}

impl Body {
    #[inline(always)]
    fn load(&mut self, agent: &Agent, disc: Disc, rate: StepRate) {
        let limit = rate.top_speed(agent.top_speed);
        self.at = disc.at;
        self.top_speed = limit;
        self.velocity = rate.per_step(agent.velocity).map(|part| part.max(-limit).min(limit));
        self.wanted = rate.per_step(agent.wanted_velocity);
        self.classes_near = 0;
    }

    /// `movement`, or none if the agent wants to stand and is pushed only faintly.
    #[inline(always)]
    fn unless_resting(&self, movement: Vector2, gains: Gains) -> Vector2 {
        let faint = (i64::from(self.top_speed) * gains.drive) >> 8;
        let distance = movement.x.raw().abs() + movement.y.raw().abs();
        if (self.wanted == [0, 0]) & (distance < faint) { Vector2::ZERO } else { movement }
    }
}
