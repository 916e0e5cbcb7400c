//! `samestep check`

use crate::check::{self, Arguments, CheckResult};
use crate::definition::Define;
use crate::failure::Failure;
use crate::output::print;
use crate::progress;
use crate::verdict::{Outcome, Verdict};

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let this_program = std::env::current_exe().ok();
    let is_json = arguments.format.json;
    let on_end = |result: &CheckResult| {
        if !is_json {
            return print(result);
        }
        progress::tell(result);
        Ok(())
    };
    let report = check::run(arguments, this_program.as_deref(), define, &on_end)?;
    match is_json {
        true => print(serde_json::to_string(&report).map_err(Failure::new)?)?,
        false => print(report.conclusion())?,
    }
    Ok(if report.ok { Verdict::Fine } else { Verdict::Differs })
}
