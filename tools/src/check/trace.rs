//! What each stage of each tick changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use samestep_core::{SavedSnapshot, Stage};
use serde::{Deserialize, Serialize};

use super::blame::{OTHER_REQUESTS, REQUEST};

/// The code that ran between two samples of the state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Actor {
    Outside,
    /// Anything in a whole tick.
    Unknown,
    /// A run of commands of one type; hashing after each would cost too much.
    Command(String),
    /// Likewise for timers.
    Timer(String),
    System(String),
    Effects(String),
    /// The handler of a message among those effects.
    Message(String),
}

/// The sections that changed since the last sample, each by position and with its new hash. After
/// effects, the queued effects follow as further sections.
pub(super) type Changes = Vec<(u32, u64)>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Trace {
    /// For each tick from 0, the changes that each sample of the state found.
    ticks: Vec<Vec<Changes>>,
    /// How often a run that follows it hashes its state, until something differs.
    pub(super) detail: Detail,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Detail {
    #[default]
    EveryStage,
    /// For a world so large that hashing after each stage would take most of the time.
    TickEnds,
}

/// A tick, and the number of a sample within it.
pub(super) type Place = (u32, usize);

/// The first sample that found something wrong.
#[derive(Serialize, Deserialize)]
pub(super) struct Deviation {
    pub(super) place: Place,
    pub(super) actor: Actor,
    /// The kind and ID of each section at fault.
    pub(super) sections: Vec<(String, String)>,
    /// What happened, if it was not that the states differ.
    pub(super) cause: Option<String>,
    #[serde(skip)]
    pub(super) state: Option<SavedSnapshot>,
}

impl Deviation {
    /// Whether any stage of its tick may be at fault, for all that this run can tell.
    fn is_vague(&self, detail: Detail) -> bool {
        detail == Detail::TickEnds && self.actor == Actor::Outside && self.state.is_some()
    }

    /// A deviation that was not found by sampling the state.
    pub(super) fn event(tick: u32, actor: Actor, cause: String) -> Self {
        Self { place: (tick, 0), actor, sections: Vec::new(), cause: Some(cause), state: None }
    }
}

/// The IDs of the commands, messages and systems that ran, and of the systems that changed something.
#[derive(Default)]
pub(super) struct Coverage {
    pub(super) commands: BTreeSet<String>,
    pub(super) messages: BTreeSet<String>,
    pub(super) systems: BTreeSet<String>,
    pub(super) writers: BTreeSet<String>,
    /// The systems that took a cache for writing.
    pub(super) cachers: BTreeSet<String>,
}

/// What the first run records.
#[derive(Default)]
pub(super) struct Recording {
    pub(super) trace: Trace,
    /// The state at each sample, for as long as `room` lasts.
    pub(super) states: BTreeMap<Place, Arc<SavedSnapshot>>,
    pub(super) room: u64,
    pub(super) coverage: Coverage,
}

impl Trace {
    pub(super) fn at(&self, (tick, look): Place) -> &[(u32, u64)] {
        self.ticks.get(tick as usize).and_then(|looks| looks.get(look)).map_or(&[], Vec::as_slice)
    }

    /// Calls `play` to follow this trace, and once more if the stage at fault is still to be found.
    pub(super) fn follow(
        &self,
        mut play: impl FnMut(Detail) -> Result<(), Box<Deviation>>,
    ) -> Result<(), Box<Deviation>> {
        let mut vague = match play(self.detail) {
            Err(found) if found.is_vague(self.detail) => found,
            outcome => return outcome,
        };
        play(Detail::EveryStage)?;
        vague.actor = Actor::Unknown;
        vague.cause = Some("the states differ, but did not when it was played again".to_owned());
        Err(vague)
    }

    /// The sections that a run which has agreed so far now disagrees on.
    pub(super) fn disagreements(
        &self,
        place: Place,
        found: &Changes,
        stage: &mut Stage<'_>,
    ) -> Vec<(String, String)> {
        let expected = self.at(place);
        if expected == found {
            return Vec::new();
        }
        let [expected, found] = [expected, found].map(|side| side.iter().collect::<BTreeSet<_>>());
        name_sections(
            stage,
            &expected.symmetric_difference(&found).map(|change| change.0).collect(),
        )
    }
}

pub(super) fn name_sections(
    stage: &mut Stage<'_>,
    positions: &BTreeSet<u32>,
) -> Vec<(String, String)> {
    let (mut names, mut position) = (Vec::new(), 0);
    if !positions.is_empty() {
        let mut name = |kind: &str, id: &str| {
            names.extend(positions.contains(&position).then(|| (kind.to_owned(), id.to_owned())));
            position += 1;
        };
        stage.hash_sections(|kind, id, _| name(kind, id));
        stage.hash_effects(|message, _| name(REQUEST, message.unwrap_or(OTHER_REQUESTS)));
    }
    names
}

impl Recording {
    pub(super) fn add(
        &mut self,
        place: Place,
        actor: &Actor,
        (changes, has_changed): (Changes, bool),
        stage: &mut Stage<'_>,
    ) {
        if let (Actor::System(id) | Actor::Effects(id), true) = (actor, has_changed) {
            self.coverage.writers.insert(id.clone());
        }
        if self.room > 0 {
            let unchanged = self.states.values().next_back().filter(|_| !has_changed).cloned();
            let state = unchanged.unwrap_or_else(|| {
                let state = stage.save();
                self.room = self.room.saturating_sub(state.size() as u64);
                Arc::new(state)
            });
            self.states.insert(place, state);
        }
        let ticks = &mut self.trace.ticks;
        ticks.resize_with(place.0 as usize + 1, Vec::new);
        ticks[place.0 as usize].push(changes);
    }
}
