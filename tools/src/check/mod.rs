//! Plays a scenario once, then in every way that must give the same result.

mod blame;
mod diagnosis;
mod disturbance;
mod follower;
mod junit;
mod modes;
mod network;
mod process;
mod reference;
mod rendezvous;
mod report;
mod trace;
mod tracer;

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use self::modes::Mode;
pub(crate) use self::process::follow_in_this_process;
use self::reference::Reference;
pub(crate) use self::report::comparison_lines;
pub use self::report::{CheckReport, CheckResult, Finding};
use crate::definition::Define;
use crate::destination::Claims;
use crate::failure::Failure;
use crate::junit::ReportFile;
use crate::loading::{Loaded, Overrides, ScenarioArguments};
use crate::output::Format;
use crate::progress;
use crate::terminal::shown;

const DEFAULT_MEMORY: u32 = 256;

#[derive(Parser)]
#[command(mut_arg("threads", |flag| flag.help("Try so many threads besides 2, 3 and 8")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Check this many seeds, counting up from the scenario's or from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    /// Do only part I of N of the work, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (u32, u32),
    /// Run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    only: Vec<Mode>,
    /// Restore and roll back on every Nth tick
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    restore_every: u32,
    /// Ticks that `sync` and `prediction` play [default: all, up to 20 million entities times ticks]
    #[arg(long, value_name = "N")]
    sync_ticks: Option<u32>,
    /// Memory for the first run's states; beyond it, values are found by playing again
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MEMORY)]
    memory: u32,
    /// The program that the `process` check starts, such as another build [default: this one]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text.split_once('/').map(|(part, parts)| (part.parse(), parts.parse()));
    match numbers {
        Some((Ok(part), Ok(parts))) if (1..=parts).contains(&part) => Ok((part, parts)),
        _ => Err("expected I/N with I from 1 to N, such as 2/4"),
    }
}

/// Runs `samestep check` from a test, on the game that `define` declares. `arguments` are what
/// follows `check` on the command line. The check in a new process needs `--program`, and is
/// reported as skipped without it. Each check is named on standard error as it starts and ends.
///
/// The error is the message for a bad scenario or flag.
pub fn run_checks(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    define: &dyn Fn(&mut samestep_core::Builder),
) -> Result<CheckReport, String> {
    let words = ["check".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let arguments = Arguments::try_parse_from(words).map_err(|usage| usage.to_string())?;
    let on_end = |result: &CheckResult| {
        progress::tell(result);
        Ok(())
    };
    run(&arguments, None, define, &on_end).map_err(|failure| failure.to_string())
}

pub(crate) fn run(
    arguments: &Arguments,
    this_program: Option<&Path>,
    define: Define,
    on_end: &dyn Fn(&CheckResult) -> Result<(), Failure>,
) -> Result<CheckReport, Failure> {
    let path = &arguments.scenario.scenario;
    let claims = Claims::reading(arguments.program.iter().chain([path]));
    let junit_file = ReportFile::new(arguments.junit.as_deref(), claims)?;
    junit_file.begin(path, "it loads")?;
    let (loaded, last_tick) = arguments.scenario.load(define)?;
    let first_seed = loaded.plan.setup().seed();
    let checks = arguments.checks();
    let share = arguments.share(checks.len());
    let count = checks.len() as u64;
    let mut report = CheckReport::new(&loaded.definition, last_tick);
    report.notes = arguments.notes(&checks, last_tick);
    // A game that has kept a pointer may write through it at any time, so no world is freed early.
    let mut retired = follower::Retired::default();
    let numbers =
        if share.is_empty() { 0..0 } else { share.start / count..share.end.div_ceil(count) };
    for number in numbers {
        let seed = first_seed.wrapping_add(number);
        progress::tell(report::line(seed, "first run", "started"));
        junit_file.begin(path, &junit::case_name("first run", seed))?;
        let overrides = Overrides { seed: Some(seed), ..arguments.scenario.overrides.clone() };
        let loaded = Loaded::new(loaded.scenario.clone(), &overrides, define)?;
        let reference = Reference::play(&loaded, last_tick, u64::from(arguments.memory) << 20)?;
        report.note_coverage(&reference.coverage);
        let program = arguments.program.as_deref().or(this_program);
        let mut bench = modes::SeedChecks {
            reference: &reference,
            arguments,
            program,
            define,
            retired: &mut retired,
        };
        let mine = (number * count..).zip(&checks).filter(|(place, _)| share.contains(place));
        for (_, &(mode, threads)) in mine {
            junit_file.begin(path, &junit::case_name(&mode.name(), seed))?;
            let mut result = bench.run(mode, threads)?;
            if let Some(finding) = &mut result.finding {
                finding.reproduce = arguments.reproduction(this_program, first_seed, number, mode);
            }
            report.note(bench.note_on(mode));
            on_end(&result)?;
            report.add(result);
        }
        retired.keep(reference.world);
    }
    junit_file.finish(&[junit::suite(&report, path)])?;
    Ok(report)
}

impl Arguments {
    /// Each check of one seed, with its number of threads.
    fn checks(&self) -> Vec<(Mode, usize)> {
        let mut counts = vec![2, 3, 8];
        let asked = self.scenario.overrides.threads.map(|threads| threads as usize);
        counts.extend(asked.filter(|threads| !counts.contains(threads)));
        let modes = Mode::value_variants().iter().copied();
        let chosen = modes.filter(|mode| self.only.is_empty() || self.only.contains(mode));
        let counts = |mode| if mode == Mode::Threads { counts.clone() } else { vec![1] };
        chosen
            .flat_map(|mode| counts(mode).into_iter().map(move |threads| (mode, threads)))
            .collect()
    }

    /// This shard's part of all the checks of all the seeds, in one piece so that few shards repeat
    /// a seed's first run.
    fn share(&self, checks: usize) -> Range<u64> {
        let (all, (part, parts)) = (checks as u128 * u128::from(self.seeds), self.shard);
        let bound = |part: u32| (all * u128::from(part)).div_ceil(parts.into()) as u64;
        bound(part - 1)..bound(part)
    }

    /// Notes on what these flags leave unchecked.
    fn notes(&self, checks: &[(Mode, usize)], last_tick: u32) -> Vec<String> {
        let (share, every) = (self.share(checks.len()), self.restore_every);
        let mut notes = Vec::new();
        if share.is_empty() {
            let (all, (part, parts)) = (checks.len() as u64 * u64::from(self.seeds), self.shard);
            notes.push(format!("shard {part}/{parts} has no checks: there are only {all} in all"));
        }
        let mut modes = share.map(|place| checks[(place % checks.len() as u64) as usize].0);
        if every >= last_tick && modes.any(|mode| matches!(mode, Mode::Restore | Mode::Rollback)) {
            notes.push(format!(
                "only tick 0 was restored: --restore-every {every} is not below the last tick, \
                 {last_tick}"
            ));
        }
        notes
    }

    /// The command that repeats this process up to the check `mode` of its `number`th seed. Any
    /// earlier run, to its last tick, may have left behind what that check then met.
    fn reproduction(
        &self,
        this_program: Option<&Path>,
        first_seed: u64,
        number: u64,
        mode: Mode,
    ) -> String {
        let ScenarioArguments { scenario, ticks, overrides } = &self.scenario;
        let program = this_program.or(self.program.as_deref()).map_or("samestep".to_owned(), shown);
        let (is_whole, (part, parts)) = (self.shard.1 == 1, self.shard);
        let seeds = if is_whole { number + 1 } else { self.seeds.into() };
        let mut only = self.only.clone();
        if is_whole && seeds == 1 {
            only = self.checks().iter().map(|check| check.0).filter(|&it| it <= mode).collect();
            only.dedup();
        }
        let only: Vec<_> = only.into_iter().map(Mode::name).collect();
        let flags = [
            ("seed", Some(first_seed.to_string())),
            ("seeds", (seeds > 1).then(|| seeds.to_string())),
            ("shard", (!is_whole).then(|| format!("{part}/{parts}"))),
            ("ticks", ticks.map(|ticks| ticks.to_string())),
            ("threads", overrides.threads.map(|threads| threads.to_string())),
            ("restore-every", (self.restore_every > 1).then(|| self.restore_every.to_string())),
            ("sync-ticks", self.sync_ticks.map(|ticks| ticks.to_string())),
            ("memory", (self.memory != DEFAULT_MEMORY).then(|| self.memory.to_string())),
            ("program", self.program.as_deref().map(shown)),
        ];
        let settings =
            overrides.settings.iter().map(|(id, to)| ("set", Some(format!("{id}={to}"))));
        let mut words = vec![program, "check".to_owned(), shown(scenario)];
        for (name, value) in flags.into_iter().chain(settings) {
            words.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value]));
        }
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        // Added afterwards, since its commas would be quoted needlessly.
        if only.is_empty() { command } else { format!("{command} --only {}", only.join(",")) }
    }
}
