//! `samestep run`

use std::time::{Duration, Instant};

use samestep_core::Simulation;
use serde_json::{Value, json};

use super::{Outcome, Verdict};
use crate::loading::ScenarioArguments;
use crate::output::{Format, hex};
use crate::{Define, progress};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let (loaded, last_tick) = arguments.scenario.load(define)?;
    let mut simulation = loaded.start()?;
    let ticks = last_tick.saturating_sub(simulation.tick());
    let bar = progress::tick_bar(ticks);
    let started = Instant::now();
    for _ in 0..ticks {
        loaded.step(&mut simulation)?;
        bar.inc(1);
    }
    let elapsed = started.elapsed();
    drop(bar);
    arguments.format.print_fields(&summary(&simulation, ticks, elapsed))?;
    Ok(Verdict::Fine)
}

/// How a match stands after `ticks` ticks that took `elapsed`.
pub(super) fn summary(simulation: &Simulation, ticks: u32, elapsed: Duration) -> Value {
    let per_tick = elapsed.checked_div(ticks).unwrap_or_default();
    json!({
        "tick": simulation.tick(),
        "hash": hex(simulation.hash()),
        "fingerprint": simulation.definition().manifest().fingerprint().to_string(),
        "entities": simulation.view().entity_count(),
        "ms_per_tick": per_tick.as_nanos() as f64 / 1e6,
    })
}
