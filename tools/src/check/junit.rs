//! A check's report as a JUnit suite.

use std::path::Path;

use super::{CheckReport, CheckResult};
use crate::junit::{Case, CaseResult, Suite};

pub(super) fn suite(report: &CheckReport, scenario: &Path) -> Suite {
    let (name, notes) = (scenario.display().to_string(), report.coverage_lines().join("\n"));
    Suite { name, cases: report.checks.iter().map(case).collect(), notes }
}

pub(super) fn case_name(check: &str, seed: u64) -> String {
    format!("{check}, seed {seed}")
}

fn case(CheckResult { name, seed, skipped, seconds, finding }: &CheckResult) -> Case {
    let result = match finding {
        Some(found) => {
            CaseResult::Failed { headline: found.headline(), details: found.to_string() }
        }
        None if *skipped => CaseResult::Skipped,
        None => CaseResult::Passed,
    };
    Case { name: case_name(name, *seed), seconds: *seconds, result }
}
