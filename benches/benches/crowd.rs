//! The block swap: two square blocks of agents trade places, beside `dodgy_2d` (float ORCA).

use std::borrow::Cow;

use cpu_time::ThreadTime;
use dodgy_2d::{AvoidanceOptions, Vec2};
use samestep_benches::{Target, report_goal};
use samestep_core::math::{Fixed, Random, Vector2};
use samestep_rts::{Agent, Crowd};

const RADIUS: f32 = 0.5;
const TOP_SPEED: f32 = 4.0;
const TICK_RATE: u32 = 20;
/// Agents want this many metres a second for each metre left, up to their top speed.
const GOAL_GAIN: Fixed = Fixed::from_ratio(68, 10);
const TIMED_STEPS: usize = 400;
const NEIGHBOUR_DISTANCE: f32 = 3.0;
const NEIGHBOURS: usize = 10;

/// Each agent's start and goal.
fn block_swap(count: usize, seed: u64) -> Vec<[Vec2; 2]> {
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

fn to_fixed(value: f32) -> Fixed {
    Fixed::from_raw((f64::from(value) * 2_f64.powi(32)) as i64)
}

fn to_floats(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x.raw() as f32, vector.y.raw() as f32) / 2_f32.powi(32)
}

/// Points sorted into square cells as wide as the neighbour distance.
#[derive(Default)]
struct Cells {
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

    fn rebuild(&mut self, points: impl Iterator<Item = Vec2> + Clone) {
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
    fn visit_neighbours(&self, own: usize, point: Vec2, mut visit: impl FnMut(f32, usize)) {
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

struct Dodgy {
    agents: Vec<dodgy_2d::Agent>,
    goals: Vec<Vec2>,
    cells: Cells,
}

impl Dodgy {
    fn new(count: usize, seed: u64) -> Self {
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

    fn step(&mut self) {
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

struct Samestep {
    crowd: Crowd,
    agents: Vec<Agent>,
    goals: Vec<Vector2>,
}

impl Samestep {
    fn new(count: usize, seed: u64, simd: bool) -> Self {
        let point = |point: Vec2| Vector2::new(to_fixed(point.x), to_fixed(point.y));
        let agent = |start| Agent::new(point(start), to_fixed(RADIUS), to_fixed(TOP_SPEED));
        let ends = block_swap(count, seed).into_iter();
        let (agents, goals) = ends.map(|[start, goal]| (agent(start), point(goal))).unzip();
        let mut crowd = Crowd::new();
        crowd.allow_simd(simd);
        Self { crowd, agents, goals }
    }

    fn step(&mut self) {
        for (agent, &goal) in self.agents.iter_mut().zip(&self.goals) {
            agent.wanted_velocity = (goal - agent.position) * GOAL_GAIN;
        }
        self.crowd.step(&mut self.agents, TICK_RATE);
    }
}

/// The worst of each figure over some runs.
#[derive(Default)]
struct Quality {
    steps: f64,
    overlap: f64,
    degrees_a_step: f64,
}

impl Quality {
    /// Runs until 95% are within 1 m of their goals. Headings count above a tenth of top speed.
    fn include_run(&mut self, count: usize, seed: u64) {
        let (mut swap, mut cells) = (Samestep::new(count, seed, true), Cells::default());
        let (mut steps, mut turned, mut turns, mut nearest) = (0, 0.0, 0.0, f32::MAX);
        let arrived = |swap: &Samestep| {
            let ends = swap.agents.iter().zip(&swap.goals);
            ends.filter(|&(agent, &goal)| agent.position.is_within(goal, Fixed::ONE)).count()
        };
        while arrived(&swap) * 100 < count * 95 && steps < 10_000 {
            let before: Vec<_> =
                swap.agents.iter().map(|agent| to_floats(agent.velocity)).collect();
            swap.step();
            steps += 1;
            cells.rebuild(swap.agents.iter().map(|agent| to_floats(agent.position)));
            for (own, (agent, before)) in swap.agents.iter().zip(before).enumerate() {
                let (position, after) = (to_floats(agent.position), to_floats(agent.velocity));
                cells.visit_neighbours(own, position, |squared, _| nearest = nearest.min(squared));
                if before.length().min(after.length()) > TOP_SPEED / 10.0 {
                    turned += f64::from(before.angle_to(after).abs().to_degrees());
                    turns += 1.0;
                }
            }
        }
        self.steps = self.steps.max(steps.into());
        self.overlap = self.overlap.max((2.0 * RADIUS - nearest.sqrt()).into());
        self.degrees_a_step = self.degrees_a_step.max(turned / turns);
    }
}

fn measure_quality(count: usize) -> Quality {
    let mut worst = Quality::default();
    (1..=4).for_each(|seed| worst.include_run(count, seed));
    worst
}

/// Milliseconds a step for `dodgy_2d`, the fastest instructions, and the portable ones.
///
/// The three take turns. Runs repeat, so each step counts with its fastest of `rounds`.
/// The clock is the thread's own, since a busy machine interrupts long steps more than short ones.
fn measure_speed(count: usize, rounds: usize) -> [f64; 3] {
    const TURN: usize = 10;
    let mut fastest = [[f64::INFINITY; TIMED_STEPS]; 3];
    for _ in 0..rounds {
        let mut dodgy = Dodgy::new(count, 1);
        let [mut simd, mut portable] = [true, false].map(|simd| Samestep::new(count, 1, simd));
        for first in (0..TIMED_STEPS).step_by(TURN) {
            let contenders: [&mut dyn FnMut(); 3] =
                [&mut || dodgy.step(), &mut || simd.step(), &mut || portable.step()];
            for (times, step) in fastest.iter_mut().zip(contenders) {
                for time in &mut times[first..first + TURN] {
                    let start = ThreadTime::now();
                    step();
                    *time = time.min(start.elapsed().as_secs_f64());
                }
            }
        }
        assert!(simd.agents == portable.agents, "the two sets of instructions disagree");
    }
    let times = fastest.map(|times| times.iter().sum::<f64>() * 1000.0 / TIMED_STEPS as f64);
    let [dodgy, simd, portable] = times;
    println!("{count} agents, ms a step: dodgy_2d {dodgy:.3}, {simd:.3}, portable {portable:.3}");
    times
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let chosen = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    if chosen("crowd_speed_small") {
        let [dodgy, simd, portable] = measure_speed(10_000, 3);
        report_goal("crowd_10000_vs_dodgy", dodgy / simd, Target::AtLeast(8.0));
        report_goal("crowd_10000_portable_vs_dodgy", dodgy / portable, Target::AtLeast(2.5));
    }
    if chosen("crowd_speed_large") {
        let [dodgy, simd, _] = measure_speed(100_000, 1);
        report_goal("crowd_100000_vs_dodgy", dodgy / simd, Target::AtLeast(5.0));
    }
    if chosen("crowd_quality_small") {
        let worst = measure_quality(1000);
        report_goal("crowd_1000_steps", worst.steps, Target::AtMost(1400.0));
        report_goal("crowd_1000_overlap_m", worst.overlap, Target::AtMost(0.15));
        report_goal("crowd_1000_degrees_a_step", worst.degrees_a_step, Target::AtMost(4.0));
    }
    if chosen("crowd_quality_large") {
        let worst = measure_quality(10_000);
        report_goal("crowd_10000_steps", worst.steps, Target::AtMost(5000.0));
        report_goal("crowd_10000_overlap_m", worst.overlap, Target::AtMost(0.35));
    }
}
