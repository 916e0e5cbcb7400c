//! What a scenario's triggers and scripts add to a page or a picture.

use samestep_core::math::Vector2;
use samestep_core::{Area, SavedSnapshot};
use samestep_rts::TriggerReport;
use samestep_scripts::ScriptReport;
use serde_json::{Value, json};

/// A circle or a rectangle, in metres.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Region {
    name: String,
    pub(super) middle: [f64; 2],
    pub(super) half_size: [f64; 2],
    pub(super) is_round: bool,
}

pub(super) fn regions(state: &SavedSnapshot) -> Vec<Region> {
    let metres = |point: Vector2| [point.x.to_f64(), point.y.to_f64()];
    let region = |(name, area): (String, Area)| {
        let (middle, half_size) = match area {
            Area::Circle(centre, radius) => (metres(centre), [radius.to_f64().max(0.0); 2]),
            Area::Box(low, high) => {
                let (low, high) = (metres(low), metres(high));
                let half_size = [0, 1].map(|axis| (high[axis] - low[axis]) / 2.0);
                ([0, 1].map(|axis| low[axis] + half_size[axis]), half_size)
            }
            _ => return None,
        };
        Some(Region { name, middle, half_size, is_round: matches!(area, Area::Circle(..)) })
    };
    let regions = TriggerReport::of_snapshot(state).into_iter().flat_map(|report| report.regions);
    regions.filter_map(region).collect()
}

/// The tick on which a trigger decided the match, and the winners; or null.
pub(super) fn victory(state: &SavedSnapshot) -> Value {
    let victory = TriggerReport::of_snapshot(state).map(|report| report.victory);
    let described = victory.filter(|victory| victory.is_decided.get()).map(|victory| {
        let winners: Vec<_> = victory.winners().map(|winner| winner.0).collect();
        json!({ "tick": victory.tick, "winners": winners })
    });
    described.into()
}

/// Headings, each with names and their values as text.
pub(super) fn describe(state: &SavedSnapshot) -> Value {
    let mut headings = TriggerReport::of_snapshot(state).map_or(json!({}), describe_triggers);
    if let Some(ScriptReport { storage, profile, faults, .. }) = ScriptReport::of_snapshot(state) {
        headings["Script storage"] = json!(storage);
        headings["Script callbacks"] =
            profile.iter().map(|it| json!([it.place, it.work()])).collect();
        let faults =
            faults.iter().map(|it| json!([format!("tick {}, {}", it.tick, it.place), it.message]));
        headings["Script faults"] = faults.collect();
    }
    headings
}

fn describe_triggers(report: TriggerReport) -> Value {
    let timers = report.timers.iter().map(|(name, due)| {
        json!([name, due.map_or("stopped".to_owned(), |tick| format!("due on tick {tick}"))])
    });
    let triggers = report.triggers.iter().map(|trigger| {
        let standing = match trigger.stopped_on {
            Some(tick) => format!(", over budget and stopped on tick {tick}"),
            None if trigger.is_enabled => String::new(),
            None => ", disabled".to_owned(),
        };
        json!([trigger.name, format!("runs: {}{standing}", trigger.runs)])
    });
    json!({
        "Variables": report.variables,
        "Timers": timers.collect::<Value>(),
        "Triggers": triggers.collect::<Value>(),
    })
}
