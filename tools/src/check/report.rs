//! What the checks found, for programs and for people.

use std::fmt;

use samestep_core::{Definition, Draws, Kind, StateDifference};
use serde::Serialize;

use super::trace::Coverage;

/// The outcome of [`run_checks`](crate::run_checks). It prints as the command does, and serialises as
/// `--json` does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether every check passed or was skipped.
    pub ok: bool,
    /// The earliest tick on which a check failed.
    pub diverged_at: Option<u32>,
    /// The tick at which each run stops.
    pub ticks: u32,
    /// One for each check of each seed.
    pub checks: Vec<CheckResult>,
    /// The command types whose handler never ran, and so were not checked.
    pub commands_never_run: Vec<String>,
    /// The message types that no system sent and no timer fired.
    pub messages_never_run: Vec<String>,
    /// The systems that never ran, or never had an entity to run for.
    pub systems_never_run: Vec<String>,
    /// The systems, those above included, that never changed state or emitted an event.
    pub systems_never_writing: Vec<String>,
    /// Those of them that took a cache for writing, which may be all that they are for.
    pub systems_only_caching: Vec<String>,
    /// What the flags left unchecked, such as all of a shard that has no checks.
    pub notes: Vec<String>,
}

/// One check of one seed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// `twice`, `threads-8`, `restore` and so on.
    pub name: String,
    /// The match's seed.
    pub seed: u64,
    /// Whether it could not be run.
    pub skipped: bool,
    /// How long it took.
    pub seconds: f64,
    /// What it found, if anything.
    pub finding: Option<Finding>,
}

/// The first thing that went wrong in a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The first tick that is wrong.
    pub tick: u32,
    /// What had just run: `system`, `effects` (a parallel system's messages, spawns and removals),
    /// `message` (the handler of one of those), `command`, `timer`, or `outside` any of them.
    /// Where only whole ticks were compared it is `network`, between clients, or else `unknown`.
    pub stage: &'static str,
    /// The stable ID of that system, command or message.
    pub system: Option<String>,
    /// What is wrong.
    pub cause: String,
    /// The parts of the state at fault, such as `component game.health`.
    pub sections: Vec<String>,
    /// The names of the two runs that the values `a` and `b` come from.
    pub sides: [&'static str; 2],
    /// The first twenty values that differ.
    pub differences: Vec<StateDifference>,
    /// How many differ in all.
    pub total: usize,
    /// How many numbers each side had drawn from each stream.
    pub draws: Vec<Draws>,
    /// A command line that reproduces it.
    pub reproduce: String,
}

impl CheckReport {
    pub(super) fn new(game: &Definition, ticks: u32) -> Self {
        // No scenario could make the check of the map change anything.
        let systems = game.systems().filter(|id| *id != "rts.map.check");
        let systems: Vec<_> = systems.map(str::to_owned).collect();
        Self {
            ok: true,
            diverged_at: None,
            ticks,
            checks: Vec::new(),
            commands_never_run: game.schemas(Kind::Command).map(|ty| ty.id().to_owned()).collect(),
            messages_never_run: game.schemas(Kind::Message).map(|ty| ty.id().to_owned()).collect(),
            systems_never_run: systems.clone(),
            systems_never_writing: systems,
            systems_only_caching: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(super) fn note_coverage(&mut self, coverage: &Coverage) {
        self.commands_never_run.retain(|id| !coverage.commands.contains(id));
        self.messages_never_run.retain(|id| !coverage.messages.contains(id));
        self.systems_never_run.retain(|id| !coverage.systems.contains(id));
        self.systems_never_writing.retain(|id| !coverage.writers.contains(id));
        let caches =
            |id: &&String| coverage.cachers.contains(*id) || self.systems_only_caching.contains(id);
        self.systems_only_caching =
            self.systems_never_writing.iter().filter(caches).cloned().collect();
    }

    pub(super) fn note(&mut self, note: Option<String>) {
        let new = note.filter(|note| !self.notes.contains(note));
        self.notes.extend(new);
    }

    pub(super) fn add(&mut self, result: CheckResult) {
        if let Some(Finding { tick, .. }) = result.finding {
            self.ok = false;
            self.diverged_at = Some(self.diverged_at.map_or(tick, |earlier| earlier.min(tick)));
        }
        self.checks.push(result);
    }

    pub(super) fn coverage_lines(&self) -> Vec<String> {
        let is_idle = |id: &&String| {
            !self.systems_never_run.contains(id) && !self.systems_only_caching.contains(id)
        };
        let idle = self.systems_never_writing.iter().filter(is_idle);
        let lists = [
            ("commands that never ran", &self.commands_never_run),
            ("message handlers that never ran", &self.messages_never_run),
            ("systems that never ran", &self.systems_never_run),
            ("systems that changed at most a cache", &self.systems_only_caching),
            ("systems that ran and changed nothing", &idle.cloned().collect()),
        ];
        let lists = lists.iter().filter(|(_, ids)| !ids.is_empty() && !self.checks.is_empty());
        let lines = lists.map(|(heading, ids)| format!("{heading}: {}", ids.join(", ")));
        self.notes.iter().cloned().chain(lines).collect()
    }

    /// All that follows the line of each check.
    pub(crate) fn conclusion(&self) -> String {
        let (mut lines, mut culprits) = (Vec::new(), Vec::new());
        for CheckResult { name, finding, .. } in &self.checks {
            // A network check names no culprit, so it adds nothing once another check has named
            // one.
            let finding = finding.as_ref().filter(|new| new.stage != "network" || lines.is_empty());
            // One mistake fails many checks. Each culprit is shown once, where it is first seen.
            if let Some(finding) = finding.filter(|new| !culprits.contains(&&new.system)) {
                culprits.push(&finding.system);
                lines.push(format!("\n{name}: {finding}"));
            }
        }
        lines.extend((!self.checks.is_empty()).then(String::new));
        lines.extend(self.coverage_lines());
        let run = self.checks.iter().filter(|result| !result.skipped).count();
        lines.push(match self.checks.iter().filter(|result| result.finding.is_some()).count() {
            0 if run == 0 => "nothing was checked".to_owned(),
            0 => format!("ok: {run} checks of {} ticks", self.ticks),
            failed => format!("FAILED: {failed} of {run} checks"),
        });
        lines.join("\n")
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.checks.iter().try_for_each(|result| writeln!(out, "{result}"))?;
        out.write_str(&self.conclusion())
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match &self.finding {
            Some(finding) => &format!("FAILED: {}", finding.headline()),
            None if self.skipped && self.name == "process" => "skipped: it needs --program",
            None if self.skipped => "skipped: the game has the local profile",
            None => "ok",
        };
        out.write_str(&line(self.seed, &self.name, verdict))
    }
}

pub(super) fn line(seed: u64, check: &str, status: &str) -> String {
    format!("seed {seed}  {check:11}  {status}")
}

impl Finding {
    pub(super) fn headline(&self) -> String {
        let place = match (self.stage, &self.system) {
            ("network", _) => "between clients".to_owned(),
            ("unknown", _) => "at its end".to_owned(),
            (_, None) => "outside any system".to_owned(),
            ("effects", Some(id)) => format!("the messages, spawns and removals of system {id}"),
            (stage, Some(id)) => format!("{stage} {id}"),
        };
        format!("tick {}, {place}: {}", self.tick, self.cause)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.headline())?;
        if !self.sections.is_empty() {
            writeln!(out, "  in {}", self.sections.join(", "))?;
        }
        let lines = comparison_lines(&self.differences, self.total, &self.draws, self.sides);
        lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        write!(out, "  reproduce: {}", self.reproduce)
    }
}

/// A line for each listed difference, one for those not listed, and one for each stream.
pub(crate) fn comparison_lines(
    differences: &[StateDifference],
    total: usize,
    draws: &[Draws],
    [a, b]: [&str; 2],
) -> Vec<String> {
    let mut lines: Vec<_> = differences.iter().map(|found| found.describe(a, b)).collect();
    if total > differences.len() {
        lines.push(format!("and {} more", total - differences.len()));
    }
    let counts =
        |drawn: &Draws| format!("draws from {}: {a} {}, {b} {}", drawn.stream, drawn.a, drawn.b);
    lines.extend(draws.iter().map(counts));
    lines
}
