//! Reports the messages and the state of a match's triggers and scripts.

use std::collections::VecDeque;

use samestep_core::{Player, Simulation};
use samestep_rts::{TriggerReport, TriggerStatus, Victory, trigger_messages};
use samestep_scripts::{CallbackProfile, ScriptFault, ScriptReport, script_log};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output::print;

const KEPT_MESSAGES: usize = 1000;

/// Who a line is for.
#[derive(Clone, Copy, PartialEq)]
enum Addressee {
    Everyone,
    Player(Player),
    /// The author of a script.
    Log,
}

/// The latest messages of a match, and the latest lines of its scripts' log.
#[derive(Default)]
pub(crate) struct Messages {
    kept: VecDeque<(u32, Addressee, String)>,
    logged: usize,
    dropped: usize,
    dropped_log: usize,
}

impl Messages {
    /// Call it at the start, and after each tick.
    pub(crate) fn listen(&mut self, simulation: &Simulation) {
        let (view, tick) = (simulation.view(), simulation.tick());
        script_log(&view).into_iter().for_each(|text| self.keep(tick, Addressee::Log, text));
        for (to, text) in trigger_messages(&view) {
            self.keep(tick, to.map_or(Addressee::Everyone, Addressee::Player), text);
        }
    }

    /// A busy log does not push out messages.
    fn keep(&mut self, tick: u32, to: Addressee, text: String) {
        let is_log = to == Addressee::Log;
        let count = if is_log { self.logged } else { self.kept.len() - self.logged };
        if count == KEPT_MESSAGES {
            let oldest = self.kept.iter().position(|line| (line.1 == Addressee::Log) == is_log);
            oldest.map(|place| self.kept.remove(place));
            *if is_log { &mut self.dropped_log } else { &mut self.dropped } += 1;
        } else {
            self.logged += usize::from(is_log);
        }
        self.kept.push_back((tick, to, text));
    }

    pub(crate) fn add_to(&self, result: &mut Value) {
        let messages = self.kept.iter().filter_map(|(tick, to, text)| {
            let player = match to {
                Addressee::Everyone => None,
                Addressee::Player(player) => Some(player.0),
                Addressee::Log => return None,
            };
            Some(json!({ "tick": tick, "player": player, "text": text }))
        });
        result["messages"] = messages.collect();
        result["dropped_messages"] = self.dropped.into();
    }

    pub(crate) fn add_log_to(&self, result: &mut Value) {
        let log = self.kept.iter().filter(|(_, to, _)| *to == Addressee::Log);
        result["log"] = log.map(|(tick, _, text)| json!({ "tick": tick, "text": text })).collect();
        result["dropped_log"] = self.dropped_log.into();
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let dropped = [(self.dropped, "messages"), (self.dropped_log, "lines of the log")];
        let dropped = dropped.into_iter().filter(|(count, _)| *count > 0);
        let kept = self.kept.iter().map(|(tick, to, text)| match to {
            Addressee::Player(player) => format!("tick {tick}, to Player {}: {text}", player.0),
            Addressee::Everyone => format!("tick {tick}: {text}"),
            Addressee::Log => format!("tick {tick}, log: {text}"),
        });
        dropped.map(|(count, what)| format!("({count} earlier {what})")).chain(kept).collect()
    }
}

/// Adds the keys `storage`, `callbacks` and `script_faults`.
pub(crate) fn add_scripts(report: &ScriptReport, result: &mut Value) {
    // A module that is not JavaScript may store any text.
    let parsed = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    let callback = |it: &CallbackProfile| {
        json!({
            "place": it.place,
            "calls": it.calls,
            "instructions": it.instructions,
            "most_instructions": it.most_instructions,
            "faults": it.faults,
            "disabled_on": it.disabled_on,
        })
    };
    let fault =
        |it: &ScriptFault| json!({ "tick": it.tick, "place": it.place, "message": it.message });
    result["storage"] = report.storage.iter().map(|(key, text)| (key, parsed(text))).collect();
    result["callbacks"] = report.profile.iter().map(callback).collect();
    result["script_faults"] = report.faults.iter().map(fault).collect();
}

/// A line for each of the latest calls of scripts that were undone.
pub(crate) fn script_faults(simulation: &Simulation) -> Vec<String> {
    let faults = ScriptReport::of(&simulation.view()).into_iter().flat_map(|report| report.faults);
    faults.map(|fault| fault.to_string()).collect()
}

/// Adds the keys `winners`, `victory_tick`, `variables`, `timers` and `triggers`.
pub(crate) fn add_report(report: &TriggerReport, result: &mut Value) {
    let victory = Some(report.victory).filter(|victory| victory.is_decided.get());
    let trigger = |trigger: &TriggerStatus| {
        json!({
            "name": trigger.name,
            "enabled": trigger.is_enabled,
            "runs": trigger.runs,
            "faults": trigger.faults,
            "fault_ticks": trigger.fault_ticks,
            "stopped_on": trigger.stopped_on,
        })
    };
    result["winners"] = victory.map(winners).into();
    result["victory_tick"] = victory.map(|victory| victory.tick).into();
    result["variables"] = report.variables.iter().cloned().collect();
    result["timers"] = report.timers.iter().cloned().collect();
    result["triggers"] = report.triggers.iter().map(trigger).collect();
}

pub(crate) fn winners(victory: Victory) -> Vec<u8> {
    victory.winners().map(|player| player.0).collect()
}

/// `Player 1 and Player 3`
pub(crate) fn named(players: &[u8]) -> String {
    let names: Vec<_> = players.iter().map(|player| format!("Player {player}")).collect();
    if names.is_empty() { "nobody".to_owned() } else { names.join(" and ") }
}

pub(crate) fn report_lines(report: &TriggerReport) -> Vec<String> {
    let mut lines = Vec::new();
    if let Victory { is_decided, tick, .. } = report.victory
        && is_decided.get()
    {
        lines.push(format!("victory for {} on tick {tick}", named(&winners(report.victory))));
    }
    lines.extend(report.variables.iter().map(|(name, value)| format!("variable {name} = {value}")));
    lines.extend(report.timers.iter().map(|(name, due_tick)| match due_tick {
        Some(tick) => format!("timer {name}: fires on tick {tick}"),
        None => format!("timer {name}: not running"),
    }));
    lines.extend(report.triggers.iter().map(trigger_line));
    lines
}

/// A line for each trigger that has been cut off by its budget.
pub(crate) fn budget_faults(simulation: &Simulation) -> Vec<String> {
    let triggers = TriggerReport::of(simulation).into_iter().flat_map(|report| report.triggers);
    triggers.filter(|one| one.faults > 0).map(|one| trigger_line(&one)).collect()
}

pub(crate) fn trigger_line(trigger: &TriggerStatus) -> String {
    let TriggerStatus { name, runs, faults, fault_ticks, .. } = trigger;
    let state = match trigger.stopped_on {
        Some(tick) => format!("disabled for the rest of the match on tick {tick}"),
        None if trigger.is_enabled => "enabled".to_owned(),
        None => "disabled".to_owned(),
    };
    let ledger = match faults {
        0 => String::new(),
        _ => format!("; over budget on {faults} tick(s), last on {fault_ticks:?}"),
    };
    format!("trigger {name}: {state}; runs {runs}{ledger}")
}

/// Keeps a file's control characters off the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Prints a blank line and then `lines`, if there are any.
pub(crate) fn print_paragraph(lines: &[String]) -> Result<(), Failure> {
    let gap = lines.first().map(|_| "");
    gap.into_iter()
        .chain(lines.iter().map(String::as_str))
        .try_for_each(|line| print(printable(line)))
}
