//! Plays a scenario once, then in every way that must give the same result.

mod diagnosis;
mod disturbance;
mod follower;
mod junit;
mod modes;
mod process;
mod reference;
mod report;
mod trace;

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use self::modes::Mode;
pub(crate) use self::process::follow_in_this_process;
use self::reference::Reference;
pub(crate) use self::report::comparison_lines;
pub use self::report::{CheckReport, CheckResult, Finding};
use crate::failure::Failure;
use crate::loading::{Loaded, Overrides, ScenarioArguments, read_scenario};
use crate::output::Format;
use crate::{Define, documents};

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
    /// Memory for the first run's states; beyond it, values are found by playing again
    #[arg(long, value_name = "MIB", default_value_t = 256)]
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
/// reported as skipped without it.
///
/// The error is the message for a bad scenario or flag.
pub fn run_checks(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    define: &dyn Fn(&mut samestep_core::Builder),
) -> Result<CheckReport, String> {
    let words = ["check".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let arguments = Arguments::try_parse_from(words).map_err(|usage| usage.to_string())?;
    run(&arguments, None, define).map_err(|failure| failure.to_string())
}

pub(crate) fn run(
    arguments: &Arguments,
    this_program: Option<&Path>,
    define: Define,
) -> Result<CheckReport, Failure> {
    let (loaded, last_tick) = arguments.scenario.load(define)?;
    let (first_seed, scenario) =
        (loaded.plan.setup().seed(), read_scenario(&arguments.scenario.scenario)?);
    let checks = arguments.checks();
    let share = arguments.share(checks.len());
    let count = checks.len() as u64;
    let mut report = CheckReport::new(&loaded.definition, last_tick);
    // A game that has kept a pointer may write through it at any time, so no world goes early.
    let mut retired = follower::Retired::default();
    for number in share.start / count..share.end.div_ceil(count) {
        let seed = first_seed.wrapping_add(number);
        let overrides = Overrides { seed: Some(seed), ..arguments.scenario.overrides.clone() };
        let loaded = Loaded::new(scenario.clone(), &overrides, define)?;
        let reference = Reference::play(&loaded, last_tick, u64::from(arguments.memory) << 20)?;
        report.note_coverage(&reference.coverage);
        let program = arguments.program.as_deref().or(this_program);
        let mut bench = modes::Bench {
            reference: &reference,
            arguments,
            program,
            define,
            retired: &mut retired,
        };
        let mine = (number * count..).zip(&checks).filter(|(place, _)| share.contains(place));
        for (_, &(mode, threads)) in mine {
            let mut result = bench.run(mode, threads)?;
            if let Some(finding) = &mut result.finding {
                finding.reproduce = arguments.reproduction(this_program, seed, finding.tick, mode);
            }
            report.add(result);
        }
        retired.keep(reference.world);
    }
    if let Some(path) = &arguments.junit {
        documents::write(path, junit::render(&report, &arguments.scenario.scenario).as_bytes())?;
    }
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

    fn reproduction(
        &self,
        this_program: Option<&Path>,
        seed: u64,
        tick: u32,
        mode: Mode,
    ) -> String {
        let ScenarioArguments { scenario, overrides, .. } = &self.scenario;
        let show = |path: &Path| path.display().to_string();
        let program = this_program.or(self.program.as_deref()).map_or("samestep".to_owned(), show);
        let mut words = vec![program, "check".to_owned(), show(scenario)];
        let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        flag("seed", seed.to_string());
        flag("ticks", tick.to_string());
        flag("only", mode.name());
        overrides.settings.iter().for_each(|(id, value)| flag("set", format!("{id}={value}")));
        match (mode, overrides.threads, &self.program) {
            (Mode::Threads, Some(threads), _) => flag("threads", threads.to_string()),
            (Mode::Process, _, Some(program)) => flag("program", show(program)),
            (Mode::Restore | Mode::Rollback, ..) if self.restore_every > 1 => {
                flag("restore-every", self.restore_every.to_string());
            }
            _ => {}
        }
        let words = words.iter().map(String::as_str);
        shlex::try_join(words).unwrap_or_default()
    }
}
