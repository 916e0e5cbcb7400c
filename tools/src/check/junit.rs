//! A check's report as a JUnit suite.

use std::path::Path;

use super::{CheckReport, CheckResult};
use crate::junit::{self, Case, CaseResult, Suite};

pub(super) fn render(report: &CheckReport, scenario: &Path) -> String {
    let (name, notes) = (scenario.display().to_string(), report.coverage_lines().join("\n"));
    junit::render(&[Suite { name, cases: report.checks.iter().map(case).collect(), notes }])
}

fn case(CheckResult { name, seed, skipped, seconds, finding }: &CheckResult) -> Case {
    let result = match finding {
        Some(found) => {
            CaseResult::Failed { headline: found.headline(), details: found.to_string() }
        }
        None if *skipped => CaseResult::Skipped,
        None => CaseResult::Passed,
    };
    Case { name: format!("{name}, seed {seed}"), seconds: *seconds, result }
}
