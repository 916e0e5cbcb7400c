//! `samestep path`

use std::path::{Path, PathBuf};

use samestep_core::fx;
use samestep_core::math::Fixed;
use samestep_rts::{Map, MapError, PathProblem, Pathfinder, Scenario};
use serde_json::json;

use crate::failure::Failure;
use crate::loading::read_bounded;
use crate::output::{Format, print};
use crate::progress;
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};

/// The benchmarks' files round their lengths by up to 0.005.
const TOLERANCE: Fixed = fx!(0.006);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A map: a Moving AI .map file or a PNG
    map: PathBuf,
    /// A Moving AI .scen file, with a start and a goal in each row
    #[arg(long, value_name = "F")]
    scen: PathBuf,
    /// Name each row whose own length is off by more than 0.006, and exit with 1 if there is one
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let map = read(&arguments.map, Map::parse)?;
    let problems = read(&arguments.scen, |file| PathProblem::parse_all(file, &map))?;
    let mut paths = Pathfinder::new(&map);
    let lengths: Vec<_> = problems.iter().map(|row| paths.distance(row.from, row.to)).collect();
    let differing: Vec<_> = (problems.iter().zip(&lengths))
        .filter(|(row, found)| found.is_none_or(|found| (found - row.length).abs() > TOLERANCE))
        .collect();
    if arguments.format.json {
        let number = |length: Fixed| length.to_string().parse::<f64>().ok();
        let lengths: Vec<_> = lengths.iter().map(|length| length.and_then(number)).collect();
        let lines: Vec<_> = differing.iter().map(|(row, _)| row.line).collect();
        print(json!({ "ok": lines.is_empty(), "lengths": lengths, "differing_lines": lines }))?;
    } else {
        lengths.iter().try_for_each(|&length| print(describe(length)))?;
    }
    if !arguments.verify || differing.is_empty() {
        return Ok(Verdict::Fine);
    }
    for (PathProblem { line, length, .. }, &found) in differing {
        let (file, found) = (shown(&arguments.scen), describe(found));
        progress::tell(format_args!("{file}:{line}: the row says {length}; found {found}"));
    }
    Ok(Verdict::Differs)
}

fn describe(length: Option<Fixed>) -> String {
    length.map_or("unreachable".to_owned(), |length| length.to_string())
}

fn read<T>(path: &Path, parse: impl FnOnce(Vec<u8>) -> Result<T, MapError>) -> Result<T, Failure> {
    let bytes = read_bounded(path).map_err(|cause| Failure::in_file(path, cause))?;
    if bytes.len() > Scenario::MAX_FILE_BYTES {
        let limit = Scenario::MAX_FILE_BYTES >> 20;
        return Err(Failure::in_file(path, format!("the file is over the limit of {limit} MiB")));
    }
    parse(bytes).map_err(|MapError { line, column, message, .. }| {
        Failure::new(format!("{}:{line}:{column}: {message}", shown(path)))
    })
}
