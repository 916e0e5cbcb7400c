//! Two square blocks of agents that trade places, and `dodgy_2d` (float ORCA) moving them.

use std::borrow::Cow;

use dodgy_2d::{AvoidanceOptions, Vec2};
use samestep_core::math::{Fixed, Random};

pub(crate) const RADIUS: f32 = 0.5;
pub(crate) const TOP_SPEED: f32 = 4.0;
pub(crate) const TICK_RATE: u32 = 20;
/// Agents want this many metres a second for each metre left, up to their top speed.
pub(crate) const GOAL_GAIN: Fixed = Fixed::from_ratio(68, 10);
pub(crate) const TIMED_STEPS: usize = 400;
const NEIGHBOUR_DISTANCE: f32 = 3.0;
const NEIGHBOURS: usize = 10;

/// Each agent's start and goal.
pub(crate) fn block_swap(count: usize, seed: u64) -> Vec<[Vec2; 2]> {
    let half = count / 2;
    let side = (half as f32).sqrt().ceil() as usize;
    let width = 1.5 * (side - 1) as f32;
    let mut random = Random::new(seed, 0);
    let mut jitter = || random.range(-500, 500) as f32 / 10_000.0;
    let ends = |index: usize| {
        let (column, row) = ((index % half % side) as f32, (index % half / side) as f32);
        let left = Vec2::new(1.5 * column - 5.0 - width, 1.5 * row - width / 2.0);
        let right = left + Vec2::new(width + 10.0, 0.0);
        let [start, goal] = if index < half { [left, right] } else { [right, left] };
        [start + Vec2::new(jitter(), jitter()), goal]
    };
    (0..count).map(ends).collect()
}

/// Points sorted into square cells as wide as the neighbour distance.
#[derive(Default)]
pub(crate) struct Cells {
    origin: Vec2,
    columns: usize,
    starts: Vec<usize>,
    points: Vec<(Vec2, usize)>,
}

impl Cells {
    fn cell(&self, point: Vec2) -> usize {
        let at = (point - self.origin) / NEIGHBOUR_DISTANCE;
        at.y as usize * self.columns + at.x as usize
    }

    pub(crate) fn rebuild(&mut self, points: impl Iterator<Item = Vec2> + Clone) {
        let margin = 1.5 * NEIGHBOUR_DISTANCE;
        self.origin = points.clone().fold(Vec2::MAX, Vec2::min) - margin;
        let far = points.clone().fold(Vec2::MIN, Vec2::max) + margin;
        self.columns = ((far.x - self.origin.x) / NEIGHBOUR_DISTANCE) as usize + 1;
        let mut starts = vec![0; self.cell(far) + 2];
        points.clone().for_each(|point| starts[self.cell(point)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        self.points.resize(starts[starts.len() - 1], (Vec2::ZERO, 0));
        for (index, point) in points.enumerate() {
            let start = &mut starts[self.cell(point)];
            *start -= 1;
            self.points[*start] = (point, index);
        }
        self.starts = starts;
    }

    /// Calls `visit` with the squared distance and the index of each neighbour of point `own`.
    pub(crate) fn visit_neighbours(
        &self,
        own: usize,
        point: Vec2,
        mut visit: impl FnMut(f32, usize),
    ) {
        let cell = self.cell(point);
        for middle in [cell - self.columns, cell, cell + self.columns] {
            for &(other, index) in &self.points[self.starts[middle - 1]..self.starts[middle + 2]] {
                let squared = other.distance_squared(point);
                if squared < NEIGHBOUR_DISTANCE * NEIGHBOUR_DISTANCE && index != own {
                    visit(squared, index);
                }
            }
        }
    }
}

pub(crate) struct Dodgy {
    agents: Vec<dodgy_2d::Agent>,
    goals: Vec<Vec2>,
    cells: Cells,
}

impl Dodgy {
    pub(crate) fn new(count: usize, seed: u64) -> Self {
        let agent = |position| dodgy_2d::Agent {
            position,
            velocity: Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let ends = block_swap(count, seed).into_iter();
        let (agents, goals) = ends.map(|[start, goal]| (agent(start), goal)).unzip();
        Self { agents, goals, cells: Cells::default() }
    }

    pub(crate) fn step(&mut self) {
        let options = AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: 1.0,
            obstacle_time_horizon: 1.0,
        };
        let (dt, gain) = (1.0 / TICK_RATE as f32, GOAL_GAIN.raw() as f32 / 2_f32.powi(32));
        self.cells.rebuild(self.agents.iter().map(|agent| agent.position));
        let (mut near, mut neighbours) = (Vec::new(), Vec::new());
        let avoid = |(own, (agent, &goal)): (usize, (&dodgy_2d::Agent, &Vec2))| {
            near.clear();
            self.cells.visit_neighbours(own, agent.position, |squared, index| {
                near.push(u64::from(squared.to_bits()) << 32 | index as u64);
            });
            near.sort_unstable();
            neighbours.clear();
            let nearest = near.iter().take(NEIGHBOURS);
            neighbours.extend(nearest.map(|&key| Cow::Borrowed(&self.agents[key as u32 as usize])));
            let wanted = ((goal - agent.position) * gain).clamp_length_max(TOP_SPEED);
            agent.compute_avoiding_velocity(&neighbours, &[], wanted, TOP_SPEED, dt, &options)
        };
        let velocities: Vec<_> =
            self.agents.iter().zip(&self.goals).enumerate().map(avoid).collect();
        for (agent, velocity) in self.agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position += velocity * dt;
        }
    }
}
