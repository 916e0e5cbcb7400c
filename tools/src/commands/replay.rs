//! `samestep replay`

use std::path::{Path, PathBuf};

use samestep_core::{Comparison, MAX_THREADS, Replay, ReplayError, Simulation};
use serde_json::{Value, json};

use super::diff::print_comparison;
use crate::definition::Define;
use crate::documents::{definition_for, read_replay};
use crate::failure::Failure;
use crate::output::{Format, hex, manifest_differences, print};
use crate::progress;
use crate::verdict::{Outcome, Verdict};

const LISTED_DIFFERENCES: usize = 20;
const OTHER_GAME: &str = "the replay is of another game; verify it with that game's own program";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a replay and name the first tick whose hash differs
    Verify {
        /// A replay
        file: PathBuf,
        /// Threads for parallel systems, 0 for one a core
        #[arg(long, value_name = "N", default_value_t = 1)]
        #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_THREADS as u64))]
        threads: u64,
        #[command(flatten)]
        format: Format,
    },
    /// Describe a replay without playing it
    Info {
        /// A replay
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
}

pub(super) fn run(command: &Command, define: Define) -> Outcome {
    match command {
        Command::Verify { file, threads, format } => {
            verify(file, *threads as usize, format, define)
        }
        Command::Info { file, format } => {
            format.print_fields(&describe(&read_replay(file)?)).map(|()| Verdict::Fine)
        }
    }
}

pub(super) fn describe(replay: &Replay) -> Value {
    let (first, last, header) = (replay.first_tick(), replay.last_tick(), replay.header());
    let inputs = (first..=last).filter_map(|tick| replay.input(tick));
    json!({
        "ok": true,
        "ticks": last - first,
        "diverged_at": null,
        "truncated": replay.is_truncated(),
        "first_tick": first,
        "last_tick": last,
        "hash": replay.hash(last).map(hex),
        "fingerprint": header.manifest().fingerprint().to_string(),
        "seed": header.setup().seed(),
        "players": header.setup().seats().len(),
        "commands": inputs.map(|input| input.commands.len()).sum::<usize>(),
        "checkpoints": replay.checkpoint_ticks().collect::<Vec<_>>(),
    })
}

fn verify(file: &Path, threads: usize, format: &Format, define: Define) -> Outcome {
    let replay = read_replay(file)?;
    let definition = definition_for(replay.header().manifest(), define)?;
    let mut simulation = None;
    let outcome = replay.start(&definition).and_then(|started| {
        let simulation = simulation.insert(started);
        simulation.set_threads(threads);
        let bar = progress::tick_bar(replay.last_tick() - replay.first_tick());
        while replay.verify_step(simulation)? {
            bar.inc(1);
        }
        Ok(())
    });
    let mut result = describe(&replay);
    let mut differences = replay.header().manifest().compare(definition.manifest());
    // List what this program lacks first, since that best shows which game made the replay.
    differences.sort_by_key(|found| found.b.is_some());
    let lines = differences.iter().map(|found| found.describe("the replay", "this game"));
    let lines: Vec<_> = lines.collect();
    if format.json {
        result["manifest"] = manifest_differences(&differences);
    }
    let print_result = |result: &Value| {
        format.print_fields(result)?;
        if format.json { Ok(()) } else { print_first(&lines) }
    };
    let error = match outcome {
        Ok(()) => return print_result(&result).map(|()| Verdict::Fine),
        Err(ReplayError::Format(error)) => return Err(Failure::in_file(file, error)),
        Err(error) => error,
    };
    result["ok"] = false.into();
    result["cause"] = match error {
        ReplayError::Mismatch(_) => OTHER_GAME.into(),
        _ => error.to_string().into(),
    };
    if let ReplayError::Diverged { tick, .. } = error {
        result["diverged_at"] = tick.into();
    }
    let values = match (simulation, error) {
        (Some(simulation), ReplayError::Diverged { .. }) => {
            compare_at_next_checkpoint(&replay, simulation)
        }
        _ => None,
    };
    if let Some((tick, Comparison { differences, total, draws, .. })) =
        values.as_ref().filter(|_| format.json)
    {
        result["next_checkpoint"] =
            json!({ "tick": tick, "differences": differences, "total": total, "draws": draws });
    }
    print_result(&result)?;
    if let Some((tick, comparison)) = values.filter(|_| !format.json) {
        print(format_args!("\nAt the next checkpoint, tick {tick}:"))?;
        print_comparison(&comparison, ["the replay", "this run"])?;
    }
    Ok(Verdict::Differs)
}

fn print_first(differences: &[String]) -> Result<(), Failure> {
    const LISTED: usize = 8;
    differences.iter().take(LISTED).try_for_each(|line| print(format_args!("  {line}")))?;
    match differences.len().saturating_sub(LISTED) {
        0 => Ok(()),
        more => print(format_args!("  and {more} more, which --json lists")),
    }
}

/// A replay has values only at its checkpoints, so that is where they can be shown.
fn compare_at_next_checkpoint(
    replay: &Replay,
    mut simulation: Simulation,
) -> Option<(u32, Comparison)> {
    let next = replay.checkpoint_ticks().find(|&tick| tick >= simulation.tick())?;
    let recorded = replay.checkpoint(next).ok()??;
    for input in (simulation.tick()..next).filter_map(|tick| replay.input(tick + 1)) {
        simulation.step_with(&input).ok()?;
    }
    Some((
        next,
        samestep_scripts::compare_snapshots(
            &recorded,
            &simulation.save().ok()?,
            LISTED_DIFFERENCES,
        ),
    ))
}
