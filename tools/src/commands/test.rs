//! `samestep test`

use std::path::{Path, PathBuf};
use std::time::Instant;

use samestep_core::{Builder, Simulation};
use samestep_scenario::{Expectation, TriggerReport, When};
use samestep_scripts::ScriptReport;
use serde_json::{Value, json};

use crate::definition::Define;
use crate::destination::Claims;
use crate::failure::Failure;
use crate::folders::files_under;
use crate::junit::{Case, CaseResult, ReportFile, Suite};
use crate::loading::{self, Loaded, Overrides};
use crate::output::{Format, print};
use crate::progress;
use crate::rejections::Rejections;
use crate::terminal::one_line;
use crate::trigger_output::{self, Messages, printable};
use crate::verdict::{Outcome, Verdict};

const PLAYS: &str = "it loads and plays";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Scenario files, and folders in which to look for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let (paths, mut suites) = (scenarios(&arguments.paths)?, Vec::new());
    let junit_file = ReportFile::new(arguments.junit.as_deref(), Claims::reading(&paths))?;
    let mut all_warnings = Vec::new();
    for path in paths {
        junit_file.begin(&path, PLAYS)?;
        let name = path.display().to_string();
        let mut warnings = Vec::new();
        let played = test(&path, &arguments.overrides, define, &mut warnings);
        let (cases, notes) = played.unwrap_or_else(|failure| {
            let result = CaseResult::Error(failure.to_string());
            (vec![Case { name: PLAYS.to_owned(), seconds: 0.0, result }], String::new())
        });
        all_warnings.extend(warnings.iter().map(|text| json!({ "scenario": name, "text": text })));
        suites.push(Suite { name, cases, notes });
        if !arguments.format.json {
            suites.last().map(print_suite).transpose()?;
            warnings
                .iter()
                .try_for_each(|text| print(format_args!("  warning: {}", one_line(text))))?;
        }
    }
    junit_file.finish(&suites)?;
    let results = || suites.iter().flat_map(|suite| &suite.cases).map(|case| &case.result);
    let passed = results().filter(|result| matches!(result, CaseResult::Passed)).count();
    let failed = results().filter(|result| matches!(result, CaseResult::Failed { .. })).count();
    let errors: Vec<_> = results()
        .filter_map(
            |result| if let CaseResult::Error(cause) = result { Some(&**cause) } else { None },
        )
        .collect();
    if results().count() == 0 {
        return Err(Failure::new("no scenario there has an [[expect]] entry"));
    } else if arguments.format.json {
        let tests: Vec<_> = suites.iter().flat_map(suite_json).collect();
        let ok = failed == 0 && errors.is_empty();
        let mut result = json!({ "ok": ok, "passed": passed, "failed": failed, "tests": tests });
        result["warnings"] = all_warnings.into();
        print(result)?;
    } else {
        print(format_args!("\n{passed} passed, {failed} failed"))?;
    }
    match (&errors[..], failed) {
        ([], 0) => Ok(Verdict::Fine),
        ([], _) => Ok(Verdict::Differs),
        _ => Err(Failure::new(errors.join("\nerror: "))),
    }
}

/// The files that were named, and the `.toml` files under the folders, in order of name.
fn scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut found = Vec::new();
    for path in paths {
        let files = files_under(path, |it| ["target", "cargo.toml"].contains(&&*name(it)))?;
        // A pipe that was not asked for would never end. A dangling link is an error later.
        found.extend(files.into_iter().filter(|file| {
            file == path || name(file).ends_with(".toml") && (file.is_file() || !file.exists())
        }));
    }
    Ok(found)
}

/// A scenario's test cases, and the messages of its match. Entries that have no effect go into
/// `warnings`.
fn test(
    path: &Path,
    overrides: &Overrides,
    define: Define,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Case>, String), Failure> {
    let scenario = loading::read_scenario(path)?;
    if !scenario.has_expectations() {
        // Its `expect` may be misspelt, and only the game knows which keys are.
        let mut game = Builder::new();
        define(&mut game);
        return match scenario.configure(&mut game) {
            Err(error) if !error.is_unknown_to_game() => Err(error.into()),
            _ => Ok(Default::default()),
        };
    }
    let (loaded, started) = (Loaded::new(scenario, overrides, define)?, Instant::now());
    let expectations = loaded.plan.expectations();
    let mut results: Vec<_> = expectations.iter().map(|_| None).collect();
    let (mut simulation, mut messages) = (loaded.start()?, Messages::default());
    let last_tick = expectations.iter().map(|one| one.when().tick()).max().unwrap_or(0);
    warnings.extend(loaded.warnings(last_tick));
    let (bar, mut rejections) = (progress::tick_bar(last_tick), Rejections::default());
    loop {
        messages.listen(&simulation);
        rejections.listen(&simulation);
        for (result, expectation) in results.iter_mut().zip(expectations) {
            *result = result.take().or_else(|| judge(expectation, &simulation));
        }
        if results.iter().all(Option::is_some) {
            break;
        }
        loaded.step(&mut simulation).map_err(|failure| Failure::in_file(path, failure))?;
        bar.inc(1);
    }
    warnings.extend(rejections.lines());
    let seconds = started.elapsed().as_secs_f64() / expectations.len() as f64;
    let cases = expectations.iter().zip(results.into_iter().flatten());
    let cases = cases.map(|(one, result)| Case { name: one.name().to_owned(), seconds, result });
    let budget_faults =
        trigger_output::budget_faults(&simulation).into_iter().map(|details| Case {
            name: "no trigger runs away".to_owned(),
            seconds: 0.0,
            result: CaseResult::Failed { headline: details.clone(), details },
        });
    let faults = trigger_output::script_faults(&simulation);
    let faults = faults.first().map(|first| Case {
        name: "no script fails".to_owned(),
        seconds: 0.0,
        result: CaseResult::Failed { headline: first.clone(), details: faults.join("\n") },
    });
    let cases = cases.chain(budget_faults).chain(faults);
    let mut notes: Vec<_> = warnings.iter().map(|text| format!("warning: {text}")).collect();
    notes.extend(messages.lines());
    notes.extend(TriggerReport::of(&simulation).iter().flat_map(trigger_output::report_lines));
    notes.extend(ScriptReport::of(&simulation.view()).iter().flat_map(ScriptReport::lines));
    Ok((cases.collect(), notes.join("\n")))
}

/// `None` while it is too early to say.
fn judge(expectation: &Expectation, simulation: &Simulation) -> Option<CaseResult> {
    let (view, now) = (simulation.view(), simulation.tick());
    let is_last = now == expectation.when().tick();
    let headline = match expectation.when() {
        When::At(_) if !is_last => return None,
        When::By(_) if expectation.holds(&view) => return Some(CaseResult::Passed),
        When::By(_) => is_last.then(|| format!("it had not held by tick {now}"))?,
        _ if expectation.holds(&view) => return is_last.then_some(CaseResult::Passed),
        _ => format!("it does not hold on tick {now}"),
    };
    let mut details = vec![format!("{}: {headline}", one_line(expectation.place()))];
    let values = expectation.actual_values(&view);
    details.extend(values.iter().map(|(source, value)| format!("{source} is {value}")));
    let triggers = TriggerReport::of(simulation).into_iter().flat_map(|report| report.triggers);
    details.extend(
        triggers.filter(|one| one.faults > 0).map(|one| trigger_output::trigger_line(&one)),
    );
    Some(CaseResult::Failed { headline, details: details.join("\n") })
}

fn print_suite(Suite { name: file, cases, .. }: &Suite) -> Result<(), Failure> {
    let note = if cases.is_empty() { ": no expectations" } else { "" };
    print(format_args!("{}{note}", one_line(file)))?;
    for Case { name, result, .. } in cases {
        let (mark, details) = match result {
            CaseResult::Failed { details, .. } => ("FAILED", &**details),
            CaseResult::Error(_) => ("ERROR", ""),
            _ => ("ok", ""),
        };
        print(format_args!("  {mark:6}  {}", printable(name)))?;
        details.lines().try_for_each(|line| print(format_args!("{:12}{}", "", printable(line))))?;
    }
    Ok(())
}

fn suite_json(suite: &Suite) -> impl Iterator<Item = Value> {
    suite.cases.iter().map(|Case { name, result, .. }| {
        let details = match result {
            CaseResult::Failed { details, .. } | CaseResult::Error(details) => Some(details),
            _ => None,
        };
        json!({ "scenario": suite.name, "name": name, "ok": details.is_none(), "details": details })
    })
}
