//! Times a subject beside its baseline and prints the line for each speed goal.
//!
//! The tests share its generated maps and battles.

pub mod battles;
pub mod maps;

use std::time::Instant;

use samestep_core::{Simulation, Snapshot};

/// The bound that a measured figure must keep.
#[derive(Clone, Copy)]
pub enum Target {
    /// Met when the figure is this or lower.
    AtMost(f64),
    /// Met when the figure is this or higher.
    AtLeast(f64),
}

/// Prints `goal NAME MEASURED TARGET met|short`.
pub fn report_goal(name: &str, measured: f64, target: Target) {
    let (bound, met) = match target {
        Target::AtMost(bound) => (format!("<={bound}"), measured <= bound),
        Target::AtLeast(bound) => (format!(">={bound}"), measured >= bound),
    };
    println!("goal {name} {measured:.3} {bound} {}", if met { "met" } else { "short" });
}

/// Whether the command line has no filter, or one that `name` contains.
pub fn is_chosen(name: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| name.contains(&filter))
}

/// A snapshot after which no copy can skip a row until the next step, as if all had changed.
pub fn snapshot_all_changed(simulation: &mut Simulation) -> Snapshot {
    let snapshot = simulation.save().unwrap().load(simulation.definition()).unwrap().snapshot;
    simulation.restore(&snapshot).unwrap();
    snapshot
}

/// How long one call of `work` takes, in seconds.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The fastest of `rounds` calls of each contender, in seconds.
///
/// Contenders take turns, so a busy spell on the machine hits all of them alike.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut fastest = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, contender) in fastest.iter_mut().zip(&mut contenders) {
            *best = best.min(seconds(contender));
        }
    }
    fastest
}
