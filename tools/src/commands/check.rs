//! `samestep check`

use super::{Outcome, Verdict};
use crate::Define;
use crate::check::{self, Arguments};
use crate::failure::Failure;
use crate::output::print;

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let this_program = std::env::current_exe().ok();
    let report = check::run(arguments, this_program.as_deref(), define)?;
    match arguments.format.json {
        true => print(serde_json::to_string(&report).map_err(Failure::new)?)?,
        false => print(&report)?,
    }
    Ok(if report.ok { Verdict::Fine } else { Verdict::Differs })
}
