//! `samestep diff`

use std::path::PathBuf;

use samestep_core::{Comparison, Replay};
use samestep_scripts::compare_snapshots;
use serde_json::json;

use super::fingerprint::labels;
use crate::check::comparison_lines;
use crate::definition::Define;
use crate::documents::{Contents, Document};
use crate::failure::Failure;
use crate::output::{Format, manifest_differences, print};
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A snapshot or a replay
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Compare replays' states after this tick [default: where they first differ]
    #[arg(long, value_name = "N")]
    tick: Option<u32>,
    /// List at most this many values
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
    #[command(flatten)]
    format: Format,
}

/// What two files differ in, besides their manifests.
#[derive(Default)]
struct Found {
    diverged_at: Option<u32>,
    notes: Vec<String>,
    /// The tick whose states were compared.
    tick: Option<u32>,
    states: Comparison,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let Arguments { a, b, format, .. } = arguments;
    let [left, right] = labels(a, b);
    let documents = [Document::read(a)?, Document::read(b)?];
    let manifests = documents[0].manifest().compare(documents[1].manifest());
    let Found { diverged_at, notes, tick, states } = compare(&documents, arguments, define)?;
    let is_same = manifests.is_empty() && notes.is_empty() && states.total == 0;
    if format.json {
        print(json!({
            "ok": is_same,
            "diverged_at": diverged_at,
            "tick": tick,
            "manifest": manifest_differences(&manifests),
            "notes": notes,
            "differences": states.differences,
            "total": states.total,
            "draws": states.draws,
        }))?;
    } else if is_same {
        print("no difference")?;
    } else {
        manifests
            .iter()
            .map(|found| found.describe(&left, &right))
            .chain(notes)
            .try_for_each(print)?;
        if let Some(tick) = tick.filter(|_| states.total > 0) {
            print(format_args!("after tick {tick}:"))?;
            print_comparison(&states, [&left, &right])?;
        }
    }
    Ok(if is_same { Verdict::Fine } else { Verdict::Differs })
}

pub(super) fn print_comparison(comparison: &Comparison, sides: [&str; 2]) -> Result<(), Failure> {
    let Comparison { differences, total, draws, .. } = comparison;
    let lines = comparison_lines(differences, *total, draws, sides);
    lines.iter().try_for_each(|line| print(format_args!("  {line}")))
}

fn compare(
    documents: &[Document; 2],
    arguments: &Arguments,
    define: Define,
) -> Result<Found, Failure> {
    let compare_states = |tick: Option<u32>| {
        let [a, b] = [documents[0].state(tick, define)?, documents[1].state(tick, define)?];
        Ok::<_, Failure>((a.tick(), compare_snapshots(&a, &b, arguments.limit)))
    };
    let tick = match documents.each_ref().map(|document| &document.contents) {
        _ if arguments.tick.is_some() => arguments.tick,
        [Contents::Snapshot(_), Contents::Snapshot(_)] => None,
        [Contents::Snapshot(state), _] | [_, Contents::Snapshot(state)] => Some(state.tick()),
        [Contents::Replay(a), Contents::Replay(b)] => {
            let mut found = compare_replays(a, b);
            let Some(first) = found.diverged_at else { return Ok(found) };
            // After a desync, one of the two cannot be played again; its checkpoints remain.
            let shared = a.checkpoint_ticks().filter(|&at| b.checkpoint_ticks().any(|x| x == at));
            let later = [
                shared.filter(|&tick| tick >= first).min(),
                a.checkpoint_ticks().find(|&tick| tick >= first),
                b.checkpoint_ticks().find(|&tick| tick >= first),
            ];
            let mut later = later.into_iter().flatten().map(|tick| compare_states(Some(tick)));
            match compare_states(Some(first))
                .or_else(|failure| later.find_map(Result::ok).ok_or(failure))
            {
                Ok((tick, states)) => (found.tick, found.states) = (Some(tick), states),
                Err(failure) => found.notes.push(format!("no values to show: {failure}")),
            }
            return Ok(found);
        }
    };
    let (tick, states) = compare_states(tick)?;
    Ok(Found { tick: Some(tick), states, ..Found::default() })
}

fn compare_replays(a: &Replay, b: &Replay) -> Found {
    let mut found = Found::default();
    let spans = [a, b].map(|replay| (replay.first_tick(), replay.last_tick()));
    let [(a_first, a_last), (b_first, b_last)] = spans;
    if spans[0] != spans[1] {
        found
            .notes
            .push(format!("one has ticks {a_first} to {a_last}, the other {b_first} to {b_last}"));
    }
    let shared = a_first.max(b_first)..=a_last.min(b_last);
    if let Some(tick) = shared.clone().skip(1).find(|&tick| a.input(tick) != b.input(tick)) {
        found.notes.push(format!("the inputs first differ on tick {tick}"));
    }
    found.diverged_at = shared.into_iter().find(|&tick| a.hash(tick) != b.hash(tick));
    found
        .notes
        .extend(found.diverged_at.map(|tick| format!("the hashes first differ on tick {tick}")));
    found
}
