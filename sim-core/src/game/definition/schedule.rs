//! Puts systems in their one running order.

use std::collections::BTreeSet;

use samestep_config::{ConfigError, suggestion};

use super::{Phase, System};

const AFTER: &str = ", after ";

/// How the manifest lists a system: by its phase, and the system before it in that phase.
pub(super) fn place(phase: Phase, previous: Option<&str>) -> String {
    let phase = format!("{phase:?}").to_ascii_lowercase();
    previous.map_or_else(|| format!("{phase}, first"), |id| format!("{phase}{AFTER}{id}"))
}

/// The inverse of [`place`], for the manifest of a file.
pub(crate) fn predecessor(place: &str) -> Option<&str> {
    place.split_once(AFTER).map(|(_, id)| id)
}

/// The positions of `systems` in running order: by phase, then before and after, then ID.
pub(super) fn running_order(systems: &[&System]) -> Result<Vec<usize>, ConfigError> {
    let mut awaited = prerequisites(systems)?;
    let mut waiting: Vec<usize> = (0..systems.len()).collect();
    waiting.sort_by_key(|&at| (systems[at].phase, systems[at].is_last, &systems[at].id));
    let mut order = Vec::new();
    while let Some(&first) = waiting.first() {
        let ready = waiting.iter().position(|&system| awaited[system].is_empty());
        let Some(ready) = ready.filter(|&at| systems[waiting[at]].phase == systems[first].phase)
        else {
            return Err(cycle_from(first, systems, &awaited));
        };
        let system = waiting.remove(ready);
        for others in &mut awaited {
            others.remove(&system);
        }
        order.push(system);
    }
    Ok(order)
}

/// For each system, those that must run before it.
fn prerequisites(systems: &[&System]) -> Result<Vec<BTreeSet<usize>>, ConfigError> {
    let mut awaited = vec![BTreeSet::new(); systems.len()];
    for (this, system) in systems.iter().enumerate() {
        let afters = system.after.iter().map(|id| ("after", id));
        let is_present = |id: &&String| systems.iter().any(|other| other.id == **id);
        let befores =
            system.before.iter().chain(system.before_if_present.iter().filter(is_present));
        for (relation, id) in afters.chain(befores.map(|id| ("before", id))) {
            let refuse = |why: String| {
                ConfigError::new(&system.id, format!("cannot run {relation} `{id}`, {why}"))
            };
            let other = systems.iter().position(|other| other.id == *id).ok_or_else(|| {
                let known = systems.iter().map(|other| other.id.as_str());
                refuse(format!("which is not a system{}", suggestion(id, known)))
            })?;
            let (earlier, later) = if relation == "after" { (other, this) } else { (this, other) };
            if systems[earlier].phase > systems[later].phase {
                return Err(refuse(format!("whose phase is {:?}", systems[other].phase)));
            }
            awaited[later].insert(earlier);
        }
    }
    Ok(awaited)
}

fn cycle_from(start: usize, systems: &[&System], awaited: &[BTreeSet<usize>]) -> ConfigError {
    let mut path = Vec::new();
    let mut system = start;
    while !path.contains(&system) {
        path.push(system);
        system = *awaited[system].iter().min_by_key(|&&other| &systems[other].id).unwrap_or(&start);
    }
    let cycle = path.iter().skip_while(|&&step| step != system).chain([&system]);
    let names: Vec<_> = cycle.map(|&step| systems[step].id.as_str()).collect();
    ConfigError::new(
        &systems[system].id,
        format!("its order is a cycle: {}", names.join(" after ")),
    )
}
