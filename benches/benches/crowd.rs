//! The speed and quality of crowd avoidance in the block swap, beside `dodgy_2d`.

#[path = "workloads/block_swap.rs"]
mod block_swap;

use cpu_time::ThreadTime;
use dodgy_2d::Vec2;
use samestep_benches::{Target, is_chosen, report_goal};
use samestep_core::math::{Fixed, Vector2};
use samestep_rts::{Agent, Crowd};

use crate::block_swap::{
    Cells, Dodgy, GOAL_GAIN, RADIUS, TICK_RATE, TIMED_STEPS, TOP_SPEED, block_swap,
};

fn to_fixed(value: f32) -> Fixed {
    Fixed::from_raw((f64::from(value) * 2_f64.powi(32)) as i64)
}

fn to_floats(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x.raw() as f32, vector.y.raw() as f32) / 2_f32.powi(32)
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
    if is_chosen("crowd_speed_small") {
        let [dodgy, simd, portable] = measure_speed(10_000, 3);
        report_goal("crowd_10000_vs_dodgy", dodgy / simd, Target::AtLeast(8.0));
        report_goal("crowd_10000_portable_vs_dodgy", dodgy / portable, Target::AtLeast(2.5));
    }
    if is_chosen("crowd_speed_large") {
        let [dodgy, simd, _] = measure_speed(100_000, 1);
        report_goal("crowd_100000_vs_dodgy", dodgy / simd, Target::AtLeast(6.0));
    }
    if is_chosen("crowd_quality_small") {
        let worst = measure_quality(1000);
        report_goal("crowd_1000_steps", worst.steps, Target::AtMost(1400.0));
        report_goal("crowd_1000_overlap_m", worst.overlap, Target::AtMost(0.15));
        report_goal("crowd_1000_degrees_a_step", worst.degrees_a_step, Target::AtMost(4.0));
    }
    if is_chosen("crowd_quality_large") {
        let worst = measure_quality(10_000);
        report_goal("crowd_10000_steps", worst.steps, Target::AtMost(5000.0));
        report_goal("crowd_10000_overlap_m", worst.overlap, Target::AtMost(0.35));
    }
}
