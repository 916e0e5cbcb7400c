//! Warnings about entries that are valid, but have no effect.

use super::Scenario;
use crate::plan::{Plan, Warning};
use crate::text::{Fault, ScenarioError};
use crate::triggers::Checker;

/// Finding a warning's line takes a pass over the file.
const MAX_WARNINGS: usize = 20;

impl<L> Scenario<L> {
    /// Warnings about entries that have no effect if the match ends on `last_tick`, such as a later
    /// order. They are in file order. There are at most 20, and the last one counts the rest.
    pub fn warnings(&self, plan: &Plan, last_tick: u32) -> Vec<ScenarioError> {
        let warnings = plan.warnings.iter();
        let warnings: Vec<_> =
            warnings.filter(|it| it.tick.is_none_or(|tick| tick > last_tick)).collect();
        let place = |(&Warning { at, message, tick }, number): (&&Warning, usize)| {
            let mut message = message.clone();
            if let Some(tick) = tick {
                message +=
                    &format!(" waits for tick {tick}, but the match ends on tick {last_tick}");
            }
            if number == MAX_WARNINGS && warnings.len() > number {
                message += &format!(" (and {} more warnings)", warnings.len() - number);
            }
            self.document.place(Fault::new(*at, message))
        };
        warnings.iter().zip(1..=MAX_WARNINGS).map(place).collect()
    }
}

/// Adds the triggers' warnings, and sorts all of them in file order.
pub(super) fn add_trigger_warnings(warnings: &mut Vec<Warning>, checker: &Checker<'_>) {
    for (tick, at, name) in checker.first_ticks() {
        warnings.push(Warning { at, message: format!("the trigger `{name}`"), tick: Some(tick) });
    }
    for warning in checker.warnings() {
        warnings.push(Warning { at: warning.at, message: warning.message, tick: None });
    }
    warnings.sort_by_key(|warning| warning.at);
}
