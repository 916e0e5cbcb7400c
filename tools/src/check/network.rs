//! The checks that play the scenario between clients on a simulated network.

use samestep_lockstep::limits::MAX_PREDICTION_TICKS;
use samestep_lockstep::{SyncOptions, sync_check};

use super::Finding;
use super::reference::Reference;

/// The most entities times ticks that a client plays, unless `--sync-ticks` says otherwise.
const BUDGET: u64 = 20_000_000;
const FEWEST_TICKS: u64 = 50;
const FEWEST_PREDICTION_TICKS: u32 = 8;
/// Enough to hide the round trip of the slowest client.
const PREDICTION_MS: u32 = 400;

/// How many ticks to play between clients, and a note if that is not all of them.
pub(super) fn length(reference: &Reference, asked: Option<u32>) -> (u32, Option<String>) {
    let all = reference.inputs.len() as u32;
    let affordable = (BUDGET / reference.most_entities.max(1) as u64).max(FEWEST_TICKS);
    let ticks = all.min(asked.unwrap_or(affordable as u32));
    let note =
        || format!("`sync` and `prediction` play only {ticks} of {all} ticks; raise --sync-ticks");
    (ticks, (ticks < all).then(note))
}

/// `room` is for the states that clients keep, in bytes.
pub(super) fn play(
    reference: &Reference,
    ticks: u32,
    predicts: bool,
    room: u64,
) -> Option<Finding> {
    let Reference { definition, setup, plan, world, .. } = reference;
    let mut options = SyncOptions::default();
    (options.seed, options.ticks, options.bots) = (setup.seed(), ticks, plan.bots().to_vec());
    if predicts {
        let ticks = definition.tick_rate() * PREDICTION_MS / 1000;
        options.prediction_ticks = ticks.clamp(FEWEST_PREDICTION_TICKS, MAX_PREDICTION_TICKS);
    }
    let state_bytes = world.save().map_or(0, |state| state.size()) * options.clients.len();
    options.kept_states =
        (room / state_bytes.max(1) as u64).min(options.kept_states as u64) as usize;
    let report = sync_check(definition, setup, &options, |tick, player, view| {
        plan.input(tick, player, view)
    });
    let cause = match report.failure {
        _ if report.ok => return None,
        Some(failure) => failure,
        None if report.comparison.total == 0 => {
            "the states differ, and were not kept; raise --memory for values".to_owned()
        }
        None => "the states differ".to_owned(),
    };
    Some(Finding {
        tick: report.diverged_at.unwrap_or(report.ticks + 1),
        stage: "network",
        system: None,
        cause,
        sections: Vec::new(),
        sides: ["one client", "another"],
        differences: report.comparison.differences,
        total: report.comparison.total,
        draws: report.comparison.draws,
        reproduce: String::new(),
    })
}
