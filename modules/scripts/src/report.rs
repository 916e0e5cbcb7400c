//! The state of a match's scripts, by name.

use samestep_core::{Comparison, Kind, Record, SavedSnapshot, Setup, Subject, View};

use crate::state::{self, Code, Incident, LogLine, Site, Stored, Word, unpadded};

/// The state of a match's scripts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptReport {
    /// Each key of each script's storage, as `script.key`, with its value. A JavaScript script's is JSON.
    pub storage: Vec<(String, String)>,
    /// The work of each callback, in the order in which they were first registered.
    pub profile: Vec<CallbackProfile>,
    /// The latest 64 faults, in order.
    pub faults: Vec<ScriptFault>,
}

/// The work of the callbacks and waits that one line of a script has registered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallbackProfile {
    /// A file and a line; or a script's name with `top level`, `storage` or a callback's number.
    pub place: String,
    /// How often it has been called.
    pub calls: u64,
    /// The instructions that it has run in total.
    pub instructions: u64,
    /// The most that it has taken in one tick.
    pub most_instructions: u64,
    /// On how many ticks it has failed.
    pub faults: u32,
    /// The tick on which its faults disabled it.
    pub disabled_on: Option<u32>,
}

/// A call that was undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptFault {
    /// The tick on which it failed.
    pub tick: u32,
    /// The file and the line, or where the callback was registered if the script cannot say.
    pub place: String,
    /// The error message.
    pub message: String,
}

impl ScriptReport {
    /// The types that hold scripts' modules, memory, storage, profile and faults. Their bytes mean
    /// nothing to a reader, so a tool shows [`values`](Self::values) in their place.
    pub const OPAQUE_TYPES: [&str; 5] = [Code::ID, Word::ID, Stored::ID, Site::ID, Incident::ID];

    /// `None` if the match has no scripts. A player's view shows nothing of them.
    pub fn of(view: &View<'_>) -> Option<Self> {
        let world = Subject::World;
        has_scripts(view.setup())
            .then(|| Self::new(state::storage_bytes(view), view.list(world), view.list(world)))
    }

    /// The same from a file, which needs no game.
    pub fn of_snapshot(saved: &SavedSnapshot) -> Option<Self> {
        fn rows<T: Record>(saved: &SavedSnapshot) -> Vec<T> {
            let rows = saved.world_bytes(Kind::List, T::ID).chunks_exact(size_of::<T>());
            rows.map(bytemuck::pod_read_unaligned).collect()
        }
        has_scripts(saved.setup()).then(|| {
            Self::new(saved.world_bytes(Kind::List, Stored::ID), &rows(saved), &rows(saved))
        })
    }

    fn new(stored: &[u8], sites: &[Site], incidents: &[Incident]) -> Self {
        let mut storage = Vec::new();
        for (script, keys) in state::storage(stored) {
            for (key, value) in keys.members().unwrap_or_default() {
                storage
                    .push((format!("{script}.{key}"), value.text().unwrap_or_default().to_owned()));
            }
        }
        let profile = sites.iter().map(|site| CallbackProfile {
            place: unpadded(&site.place),
            calls: site.calls,
            instructions: site.instructions,
            most_instructions: site.most,
            faults: site.faults,
            disabled_on: site.disabled.checked_sub(1),
        });
        let faults = incidents.iter().map(|incident| ScriptFault {
            tick: incident.tick,
            place: unpadded(&incident.place),
            message: unpadded(&incident.message),
        });
        Self { storage, profile: profile.collect(), faults: faults.collect() }
    }

    /// Each key, callback and fault: the ID of the type that holds it, its name there, and its value.
    pub fn values(&self) -> Vec<(&'static str, String, String)> {
        let storage = self.storage.iter().cloned().map(|(key, value)| (Stored::ID, key, value));
        let profile =
            self.profile.iter().map(|it| (Site::ID, format!("[{}]", it.place), it.work()));
        let faults = self.faults.iter().enumerate();
        let faults = faults.map(|(nth, it)| (Incident::ID, format!("[{nth}]"), it.to_string()));
        storage.chain(profile).chain(faults).collect()
    }

    /// A line for each key, callback and fault.
    pub fn lines(&self) -> Vec<String> {
        let storage = self.storage.iter().map(|(key, value)| format!("storage {key} = {value}"));
        let faults = self.faults.iter().map(ToString::to_string);
        storage.chain(self.profile.iter().map(ToString::to_string)).chain(faults).collect()
    }
}

impl std::fmt::Display for ScriptFault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "fault on tick {}: {}: {}", self.tick, self.place, self.message)
    }
}

impl CallbackProfile {
    /// Its figures as text, without its place.
    pub fn work(&self) -> String {
        let Self { calls, instructions, most_instructions: most, faults, .. } = self;
        let mut text =
            format!("calls {calls}; instructions {instructions}, at most {most} in a tick");
        text.extend((*faults > 0).then(|| format!("; faults {faults}")));
        text.extend(self.disabled_on.map(|tick| format!("; disabled on tick {tick}")));
        text
    }
}

impl std::fmt::Display for CallbackProfile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "callback {}: {}", self.place, self.work())
    }
}

fn has_scripts(setup: &Setup) -> bool {
    !setup.part_bytes(Code::KEY).is_empty()
}

/// What scripts logged in the last tick, and their faults, one on each line.
pub fn script_log(view: &View<'_>) -> Vec<String> {
    if !has_scripts(view.setup()) {
        return Vec::new();
    }
    view.events::<LogLine>().map(|(_, line)| unpadded(&line.text)).collect()
}

/// [`SavedSnapshot::compare`], with the scripts' storage by key and their memory as one value.
pub fn compare_snapshots(a: &SavedSnapshot, b: &SavedSnapshot, limit: usize) -> Comparison {
    let values = [a, b].map(|side| ScriptReport::of_snapshot(side).unwrap_or_default().values());
    a.compare_described(b, limit, &ScriptReport::OPAQUE_TYPES, [&values[0], &values[1]])
}
