//! From "these hashes differ" to the values that do.

use std::sync::Arc;
use std::time::SystemTime;

use samestep_core::{Comparison, Kind, SavedSnapshot};

use super::Finding;
use super::follower::{Follower, Retired};
use super::reference::{Reference, wait_for_a_second_after};
use super::trace::{Actor, Detail, Deviation, Place};
use super::tracer::Tracer;

const LISTED_DIFFERENCES: usize = 20;
/// How often a match is played again for values that were not kept.
const ATTEMPTS: usize = 3;

/// A failure or an undeclared write.
pub(super) fn of_first_run(reference: &Reference, retired: &mut Retired) -> Option<Finding> {
    let Some(write @ Deviation { place: (tick, look), sections, state, .. }) =
        &reference.undeclared_write
    else {
        return Some(describe(
            reference,
            &Box::from(reference.failure.clone()?),
            Comparison::default(),
        ));
    };
    let before = state_at((*tick, look - 1), reference, retired);
    let states = before.zip(state.as_ref());
    let mut found = states.map(|((a, _), b)| a.compare(b, usize::MAX)).unwrap_or_default();
    found.differences.retain(|difference| sections.iter().any(|(_, id)| *id == difference.id));
    found.total = found.differences.len();
    found.differences.truncate(LISTED_DIFFERENCES);
    let cause = "it wrote what it was not given for writing".to_owned();
    Some(Finding { cause, sides: ["before", "after"], ..describe(reference, write, found) })
}

pub(super) fn of(deviation: &Deviation, reference: &Reference, retired: &mut Retired) -> Finding {
    let Some(state) = &deviation.state else {
        return describe(reference, deviation, Comparison::default());
    };
    for attempt in 0..ATTEMPTS {
        if attempt > 0 {
            wait_for_a_second_after(SystemTime::now());
        }
        let Some((other, is_as_first)) = state_at(deviation.place, reference, retired) else {
            continue;
        };
        let found = samestep_scripts::compare_snapshots(&other, state, LISTED_DIFFERENCES);
        if is_as_first {
            return describe(reference, deviation, found);
        }
        if found.total > 0 {
            return Finding {
                sides: ["another run", "this run"],
                ..describe(reference, deviation, found)
            };
        }
    }
    let cause = "the states differ; no later run repeated the first, so raise --memory for values";
    Finding { cause: cause.to_owned(), ..describe(reference, deviation, Comparison::default()) }
}

/// The state at `place` of a run that matched the first until then, and whether it still matches.
fn state_at(
    place: Place,
    reference: &Reference,
    retired: &mut Retired,
) -> Option<(Arc<SavedSnapshot>, bool)> {
    if let Some(kept) = reference.states.get(&place) {
        return Some((kept.clone(), true));
    }
    let tracer = Tracer::following(&reference.trace, Detail::EveryStage, Some(place));
    let mut follower =
        Follower::start(&reference.definition, &reference.setup, tracer.clone()).ok()?;
    let outcome =
        reference.inputs.iter().take(place.0 as usize).try_for_each(|input| follower.step(input));
    retired.keep(follower.world);
    let mut watch = tracer.watch();
    let deviation =
        outcome.err().map(|found| found.place).or(watch.deviation.take().map(|found| found.place));
    Some((Arc::new(watch.saved.take()?), deviation != Some(place)))
}

fn describe(reference: &Reference, deviation: &Deviation, found: Comparison) -> Finding {
    let game = &reference.definition;
    let is_handler = |kind, id: &str| {
        game.systems().all(|system| system != id) && game.schemas(kind).any(|ty| ty.id() == id)
    };
    let is_event =
        |(kind, id): &(String, String)| kind == "event" || kind == "core" && id == "events";
    let what = if deviation.sections.iter().all(is_event) { "events" } else { "states" };
    let (stage, system) = match &deviation.actor {
        Actor::Outside => ("outside", None),
        Actor::Unknown => ("unknown", None),
        Actor::Command(id) => ("command", Some(id)),
        Actor::Timer(id) => ("timer", Some(id)),
        Actor::Message(id) => ("message", Some(id)),
        // A step's error gives an ID without its kind.
        Actor::System(id) if is_handler(Kind::Command, id) => ("command", Some(id)),
        Actor::System(id) if is_handler(Kind::Message, id) => ("message", Some(id)),
        Actor::System(id) => ("system", Some(id)),
        Actor::Effects(id) => ("effects", Some(id)),
    };
    Finding {
        tick: deviation.place.0,
        stage,
        system: system.cloned(),
        cause: deviation.cause.clone().unwrap_or(format!("the {what} differ")),
        sections: deviation.sections.iter().map(|(kind, id)| format!("{kind} {id}")).collect(),
        sides: ["first run", "this run"],
        differences: found.differences,
        total: found.total,
        draws: found.draws,
        reproduce: String::new(),
    }
}
