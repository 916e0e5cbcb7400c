//! Runs the scripts' top levels: at the start of a match, and when a save is given edited scripts.

use samestep_core::{Record, Setup, Snapshot, Tick};
use samestep_scenario::units_of;

use crate::calls::{Caller, budget};
use crate::host::Stage;
use crate::instances::{Continuity, Instance, Instances, Refusal, instantiate};
use crate::sandbox::Entry;
use crate::state::{
    self, Awaited, Code, Extent, Incident, Site, TimerName, Watch, Word, all, edit,
};
use crate::wire::Value;
use crate::{diagnostics, dispatch, regions};

/// Starting a script includes compiling it, so a top level gets this many budgets, and at least the
/// minimum.
const TOP_LEVEL_BUDGETS: i64 = 10;
const MIN_TOP_LEVEL_BUDGET: i64 = 500_000_000;

pub(crate) fn start(tick: &mut Tick<'_>) {
    let game = tick.cache::<Instances>().game.clone();
    let started = instantiate(&game, tick.setup()).and_then(|mut instances| {
        let stage = Stage::TopLevel { is_migrating: false };
        let mut caller = Caller { game: &game, instances: &mut instances, stage, log: Vec::new() };
        run_top_levels(tick, &mut caller)?;
        diagnostics::write_log(tick, &mut caller.log);
        Ok(instances)
    });
    match started {
        Ok(instances) => tick.cache_mut::<Instances>().all = Some(instances),
        Err((script, cause)) => return tick.refuse_setup_row::<Code>(script, cause),
    }
    tick.cache_mut::<Continuity>().0 = true;
    dispatch::run(tick);
    follow_units(tick);
}

pub(crate) fn follow_units(tick: &mut Tick<'_>) {
    let cache = tick.cache::<Instances>();
    if let Some(units) = units_of(&cache.game) {
        regions::follow(tick, units);
    }
}

fn run_top_levels(tick: &mut Tick<'_>, caller: &mut Caller<'_>) -> Result<(), Refusal> {
    let budget = (budget(tick) * TOP_LEVEL_BUDGETS).max(MIN_TOP_LEVEL_BUDGET);
    edit(tick).splice(0..usize::MAX, &vec![Extent::default(); caller.instances.len()]);
    for script in 0..caller.instances.len() {
        let (name, mut fuel) = (caller.instances[script].name.clone(), budget);
        let calls =
            [Entry::Initialize, Entry::Start, Entry::Store].map(|entry| (entry, Vec::new()));
        let ran = caller.call(tick, script, calls.into(), &mut fuel);
        ran.map_err(|failure| (script, failure.describe(&name)))?;
        let site = state::site(tick, &format!("{name}: top level"));
        diagnostics::note_work(tick, site, 1, (budget - fuel) as u64);
        caller.instances[script].mark_current();
        caller.instances[script].save(tick, script);
    }
    Ok(())
}

/// A saved match that has been given other scripts.
#[non_exhaustive]
pub struct Rescripted {
    /// For [`Simulation::restore`](samestep_core::Simulation::restore).
    pub snapshot: Snapshot,
    /// A line for each script's storage that was moved or dropped, and the scripts' log.
    pub changes: Vec<String>,
}

/// Whether two set-ups have the very same scripts.
pub fn have_same_scripts(a: &Setup, b: &Setup) -> bool {
    a.part_bytes(Code::KEY) == b.part_bytes(Code::KEY)
}

/// Replaces a saved match's scripts with those of `setup`. Only the old scripts' storage is kept.
/// Each script's top level runs again, and then each `onLoad`. If one fails, its cause is returned.
///
/// Storage goes to the script of the same name, or else to a new one in the same place of the list.
pub fn migrate_scripts(snapshot: &Snapshot, setup: &Setup) -> Result<Rescripted, String> {
    let mut changes = Vec::new();
    let old: Vec<_> =
        state::code(snapshot.setup()).into_iter().flatten().map(|(name, _)| name).collect();
    let snapshot = snapshot.with_setup_part(Code::ID, setup.part_bytes(Code::KEY), |tick| {
        let game = tick.cache::<Instances>().game.clone();
        let mut instances = instantiate(&game, tick.setup()).map_err(|(_, cause)| cause)?;
        hand_over_storage(tick, &old, &instances, &mut changes);
        let waits = all::<Watch>(tick).iter().filter(|watch| watch.is_once.get());
        let were_waiting: Vec<_> = waits.filter_map(|it| old.get(usize::from(it.script))).collect();
        edit::<Word>(tick).clear();
        edit::<Watch>(tick).clear();
        edit::<TimerName>(tick).clear();
        edit::<Site>(tick).clear();
        edit::<Incident>(tick).clear();
        let stage = Stage::TopLevel { is_migrating: true };
        let mut caller = Caller { game: &game, instances: &mut instances, stage, log: Vec::new() };
        run_top_levels(tick, &mut caller).map_err(|(_, cause)| cause)?;
        for (script, Instance { name, .. }) in caller.instances.iter().enumerate() {
            let is_on_load =
                |it: &Watch| usize::from(it.script) == script && it.awaited == Awaited::BEGINNING;
            if were_waiting.contains(&&name.as_str()) && !all::<Watch>(tick).iter().any(is_on_load) {
                changes.push(format!(
                    "script {name}: what it was waiting for is lost, and it has no `onLoad` to go on from"
                ));
            }
        }
        caller.stage = Stage::Loading;
        call_on_load(tick, &mut caller)?;
        changes.append(&mut caller.log);
        follow_units(tick);
        Ok(())
    })?;
    Ok(Rescripted { snapshot, changes })
}

fn hand_over_storage(
    tick: &mut Tick<'_>,
    old: &[&str],
    new: &[Instance],
    changes: &mut Vec<String>,
) {
    let mut kept = Vec::new();
    for (name, keys) in state::storage(state::storage_bytes(tick)) {
        let successor =
            old.iter().zip(new).find(|(was, is)| **was == name && !old.contains(&&*is.name));
        match new.iter().find(|it| it.name == name).or(successor.map(|(_, is)| is)) {
            Some(heir) if heir.name == name => kept.push((name, keys)),
            Some(heir) => {
                changes.push(format!("script {name}: its storage has gone to {}", heir.name));
                kept.push((&heir.name, keys));
            }
            None => changes.push(format!("script {name}: dropped, with its storage")),
        }
    }
    kept.sort_by_key(|(name, _)| *name);
    let bytes = Value::Record(kept).to_bytes();
    state::set_storage(tick, &bytes);
}

fn call_on_load(tick: &mut Tick<'_>, caller: &mut Caller<'_>) -> Result<(), String> {
    while let Some(place) =
        all::<Watch>(tick).iter().position(|it| it.awaited == Awaited::BEGINNING)
    {
        let Some(watch) = edit::<Watch>(tick).remove(place) else { break };
        let (script, now) = (usize::from(watch.script), Value::from(tick.tick()).to_bytes());
        let calls = vec![(Entry::Callback(watch.callback), now), (Entry::Store, Vec::new())];
        let ran = caller.call(tick, script, calls, &mut budget(tick));
        ran.map_err(|failure| failure.describe(&caller.instances[script].name))?;
    }
    caller.save(tick);
    Ok(())
}
