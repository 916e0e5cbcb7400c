//! `samestep run`

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use samestep_core::{LoadError, Recorder, ReplayHeader, Setup, Simulation};
use samestep_rts::TriggerReport;
use samestep_scripts::{ScriptReport, have_same_scripts, migrate_scripts};
use serde_json::{Value, json};

use super::fingerprint::code_in_words;
use super::seeds;
use crate::definition::Define;
use crate::destination::{Claims, Destination, REPLAY, SNAPSHOT};
use crate::failure::Failure;
use crate::loading::{Loaded, ScenarioArguments};
use crate::output::{Format, hex, manifest_differences, print};
use crate::progress;
use crate::rejections::Rejections;
use crate::terminal::shown;
use crate::trigger_output::{self, Messages};
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Write a snapshot of the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a snapshot, which brings its own seed and set-up
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Load the snapshot even if its settings, content or types differ, and give it the scenario's scripts
    #[arg(long, requires = "load")]
    migrate: bool,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Ticks between the replay's checkpoints, 0 for none [default: 1200]
    #[arg(long, value_name = "N", requires = "record")]
    checkpoint_ticks: Option<u32>,
    /// Play so many seeds, each until it is decided, and sum up the winners and survivors
    #[arg(long, value_name = "N", conflicts_with_all = ["save", "load", "record"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    seeds: Option<u32>,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let (loaded, last_tick) = arguments.scenario.load(define)?;
    let mut claims = Claims::reading(arguments.load.iter().chain([&arguments.scenario.scenario]));
    let save = claims.claim_any(arguments.save.as_deref(), SNAPSHOT)?;
    let replay = claims.claim_any(arguments.record.as_deref(), REPLAY)?;
    if let Some(count) = arguments.seeds {
        return seeds::run(&loaded, last_tick, count, &arguments.format).map(|()| Verdict::Fine);
    }
    let mut simulation = match &arguments.load {
        None => loaded.start()?,
        Some(path) => match resume(
            path,
            &loaded,
            (&arguments.scenario, &arguments.format),
            Some(arguments.migrate),
            last_tick,
        )? {
            Some(simulation) => simulation,
            None => return Ok(Verdict::Differs),
        },
    };
    let in_replay = |error| Failure::in_file(&arguments.record.clone().unwrap_or_default(), error);
    let recorder = replay.map(|replay| record(&replay, &simulation, arguments));
    let mut recorder = recorder.transpose()?;
    let ticks = last_tick - simulation.tick();
    let bar = progress::tick_bar(ticks);
    let (mut messages, mut rejections) = (Messages::default(), Rejections::default());
    messages.listen(&simulation);
    rejections.listen(&simulation);
    let started = Instant::now();
    for _ in 0..ticks {
        loaded.step(&mut simulation)?;
        messages.listen(&simulation);
        rejections.listen(&simulation);
        if let Some(recorder) = &mut recorder {
            recorder.record(&simulation, simulation.last_input()).map_err(in_replay)?;
        }
        bar.inc(1);
    }
    let elapsed = started.elapsed();
    drop(bar);
    recorder.map(|recorder| recorder.finish_with(&simulation)).transpose().map_err(in_replay)?;
    if let Some(save) = save {
        save.write(&simulation.save()?.to_bytes())?;
    }
    let result = summary(&simulation, ticks, elapsed);
    print_result(result, &simulation, &messages, &rejections, &arguments.format)?;
    Ok(Verdict::Fine)
}

fn print_result(
    mut result: Value,
    simulation: &Simulation,
    messages: &Messages,
    rejections: &Rejections,
    format: &Format,
) -> Result<(), Failure> {
    let (report, scripts) = (TriggerReport::of(simulation), ScriptReport::of(&simulation.view()));
    if format.json {
        rejections.add_to(&mut result);
        if let Some(report) = report {
            trigger_output::add_report(&report, &mut result);
            messages.add_to(&mut result);
        }
        if let Some(scripts) = scripts {
            trigger_output::add_scripts(&scripts, &mut result);
            messages.add_log_to(&mut result);
        }
        return format.print_fields(&result);
    }
    format.print_fields(&result)?;
    trigger_output::print_paragraph(&rejections.lines())?;
    trigger_output::print_paragraph(&messages.lines())?;
    trigger_output::print_paragraph(
        &report.as_ref().map(trigger_output::report_lines).unwrap_or_default(),
    )?;
    trigger_output::print_paragraph(&scripts.as_ref().map(ScriptReport::lines).unwrap_or_default())
}

/// `None` if the snapshot is from another game, in which case the refusal has been printed.
/// `migrates` is `None` for a command that has no such flag.
pub(super) fn resume(
    path: &Path,
    loaded: &Loaded,
    (scenario, format): (&ScenarioArguments, &Format),
    migrates: Option<bool>,
    last_tick: u32,
) -> Result<Option<Simulation>, Failure> {
    let fail = |cause: String| Failure::in_file(path, cause);
    let saved =
        samestep_ffi::files::read_snapshot(path).map_err(|error| fail(error.to_string()))?;
    let (tick, seed) = (saved.tick(), saved.setup().seed());
    if tick > last_tick {
        return Err(fail(format!(
            "it is of tick {tick}, after the last, {last_tick}; raise --ticks"
        )));
    }
    if scenario.overrides.seed.is_some_and(|asked| asked != seed) {
        return Err(fail(format!("its seed is {seed}, which --seed cannot change")));
    }
    let game = &loaded.definition;
    let outcome = if migrates == Some(true) { saved.migrate(game) } else { saved.load(game) };
    let tell = |heading: &str, lines: Vec<String>| {
        let lines: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        progress::tell(format_args!("{}: {heading}{lines}", shown(path)));
    };
    match outcome {
        Ok(ready) => {
            if !ready.report().is_empty() {
                tell("loaded, with these differences:", ready.report());
            }
            let (mut snapshot, setup) = (ready.snapshot, loaded.plan.setup());
            if migrates == Some(true) && !have_same_scripts(snapshot.setup(), setup) {
                let edited = migrate_scripts(&snapshot, setup)
                    .map_err(|cause| fail(format!("it cannot take these scripts: {cause}")))?;
                tell("given the scenario's scripts, which keep their storage", edited.changes);
                snapshot = edited.snapshot;
            }
            let simulation = Simulation::from_snapshot(&snapshot);
            let unused = unused_edits(simulation.view().setup(), loaded);
            if !unused.is_empty() {
                tell("the match goes on with its own set-up, not with these changes:", unused);
            }
            Ok(Some(simulation))
        }
        Err(LoadError::Mismatch(differences)) => {
            let lines = differences.iter().map(|found| found.describe("the snapshot", "this game"));
            let way = migrates
                .map_or("`run --migrate` brings it up to date", |_| "--migrate loads it anyway");
            tell(&format!("refused, as it is of another game; {way}:"), lines.collect());
            if format.json {
                print(json!({ "ok": false, "differences": manifest_differences(&differences) }))?;
            }
            Ok(None)
        }
        Err(error) => Err(fail(error.to_string())),
    }
}

/// How the scenario's triggers, map and the rest differ from those that a loaded match keeps.
fn unused_edits(saved: &Setup, loaded: &Loaded) -> Vec<String> {
    let differences = saved.compare(loaded.plan.setup(), &loaded.definition);
    let differences = code_in_words(differences, loaded.scenario.compare_triggers_with(saved));
    differences.iter().map(|found| found.describe("the snapshot", "the scenario")).collect()
}

fn record(
    replay: &Destination,
    simulation: &Simulation,
    arguments: &Arguments,
) -> Result<Recorder<File>, Failure> {
    let fail = |cause: &dyn Display| Failure::in_file(replay.path(), cause);
    let header = ReplayHeader::new(simulation).map_err(|error| fail(&error))?;
    let mut recorder = Recorder::new(replay.create()?, &header).map_err(|error| fail(&error))?;
    if let Some(ticks) = arguments.checkpoint_ticks {
        recorder.set_checkpoint_ticks(ticks);
    }
    Ok(recorder)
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
