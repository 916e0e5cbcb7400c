//! The report of `samestep check`, in the bridge's types.

use std::panic::{AssertUnwindSafe, catch_unwind};

use samestep_core::{Draws, StateDifference};
use tools::{CheckReport, CheckResult, Finding};

use crate::argument;
use crate::bridge::{Game, RawCheck, RawDifference, RawDraws, RawFinding, RawReport};

pub(crate) fn run_checks(arguments: &[&[u8]], game: &Game) -> RawReport {
    let arguments = arguments.iter().copied().map(argument);
    let run = || tools::run_checks(arguments, &|builder| game.declare(builder));
    let outcome = catch_unwind(AssertUnwindSafe(run));
    match outcome.unwrap_or_else(|panic| Err(samestep_core::panic_message(&*panic))) {
        Ok(checked) => report(checked),
        Err(text) => RawReport { text, ..RawReport::default() },
    }
}

fn report(report: CheckReport) -> RawReport {
    let check = |CheckResult { name, seed, skipped, finding: found, .. }| RawCheck {
        name,
        seed,
        skipped,
        finding: found.into_iter().map(finding).collect(),
    };
    RawReport {
        has_run: true,
        text: report.to_string(),
        ok: report.ok,
        diverged_at: Vec::from_iter(report.diverged_at),
        checks: report.checks.into_iter().map(check).collect(),
        commands_never_run: report.commands_never_run,
        systems_never_run: report.systems_never_run,
        systems_never_writing: report.systems_never_writing,
        messages_never_run: report.messages_never_run,
        notes: report.notes,
    }
}

fn finding(found: Finding) -> RawFinding {
    let difference = |StateDifference { holder, id, field, a, b, .. }| RawDifference {
        holder,
        id,
        field,
        a: Vec::from_iter(a),
        b: Vec::from_iter(b),
    };
    let draws = |Draws { stream, a, b, .. }| RawDraws { stream, a, b };
    RawFinding {
        tick: found.tick,
        stage: found.stage.to_owned(),
        system: found.system.unwrap_or_default(),
        cause: found.cause,
        sections: found.sections,
        sides: found.sides.map(str::to_owned).into(),
        differences: found.differences.into_iter().map(difference).collect(),
        total: found.total,
        draws: found.draws.into_iter().map(draws).collect(),
        reproduce: found.reproduce,
    }
}
