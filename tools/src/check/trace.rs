//! What each stage of each tick changed, and a probe that records it or holds a run to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use samestep_core::{Probe, SavedSnapshot, Stage, StageKind};
use serde::{Deserialize, Serialize};

use super::blame::{self, OTHER_REQUESTS, REQUEST};

/// Who ran between two looks at the state.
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

/// The sections that changed since the last look, each by position and with its new hash. After
/// effects, what was asked for follows, as if in further sections.
type Changes = Vec<(u32, u64)>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Trace {
    /// For each tick from 0, what each look at the state found.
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

/// A tick, and which of its looks.
pub(super) type Place = (u32, usize);

/// The first look that found something wrong.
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

    /// One that was not found by a look.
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
}

/// What the first run leaves.
#[derive(Default)]
pub(super) struct Recording {
    pub(super) trace: Trace,
    /// The state at each look, for as long as `room` lasts.
    pub(super) states: BTreeMap<Place, Arc<SavedSnapshot>>,
    pub(super) room: u64,
    pub(super) coverage: Coverage,
}

#[derive(Default)]
pub(super) struct Watch {
    /// Without a trace to follow, it records one, and deviates only on an undeclared write.
    expected: Option<Arc<Trace>>,
    pub(super) detail: Detail,
    pub(super) recording: Recording,
    pub(super) deviation: Option<Deviation>,
    /// Where to save the state whether it deviates or not.
    wanted: Option<Place>,
    pub(super) saved: Option<SavedSnapshot>,
    /// After a seek, the next look only takes its bearings.
    pub(super) has_jumped: bool,
    place: Place,
    hashes: Vec<u64>,
    /// Who has run since the last look.
    pending: Option<Actor>,
    /// A parallel system whose effects, if it has any, come next.
    awaited_effects: Option<String>,
    /// What the running effects are, and the types of message among them.
    requests: Changes,
    sent: Vec<String>,
}

pub(super) struct Tracer(Mutex<Watch>);

impl Tracer {
    /// `room` is the memory for states, in bytes.
    pub(super) fn recording(room: u64) -> Arc<Self> {
        let recording = Recording { room, ..Recording::default() };
        Arc::new(Self(Mutex::new(Watch { recording, ..Watch::default() })))
    }

    pub(super) fn following(
        trace: &Arc<Trace>,
        detail: Detail,
        wanted: Option<Place>,
    ) -> Arc<Self> {
        let expected = Some(trace.clone());
        Arc::new(Self(Mutex::new(Watch { expected, detail, wanted, ..Watch::default() })))
    }

    pub(super) fn watch(&self) -> MutexGuard<'_, Watch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Probe for Tracer {
    fn enter(&self, stage: &mut Stage<'_>) {
        let (mut watch, id) = (self.watch(), stage.id().to_owned());
        let coverage = &mut watch.recording.coverage;
        let actor = match stage.kind() {
            StageKind::Tick => {
                watch.place = (stage.tick(), 0);
                watch.look_within_tick(stage, Actor::Outside, true);
                watch.pending = Some(Actor::Outside);
                return;
            }
            StageKind::Effects => {
                watch.awaited_effects = None;
                Actor::Effects(id)
            }
            StageKind::Command => {
                coverage.commands.insert(id.clone());
                Actor::Command(id)
            }
            StageKind::Timer => {
                coverage.messages.insert(id.clone());
                Actor::Timer(id)
            }
            _ => {
                coverage.systems.extend(stage.has_work().then(|| id.clone()));
                Actor::System(id)
            }
        };
        if watch.pending.as_ref() != Some(&actor) {
            watch.catch_up(stage);
            watch.pending = Some(actor);
        }
        if stage.kind() == StageKind::Effects {
            watch.note_requests(stage);
        }
    }

    fn leave(&self, stage: &mut Stage<'_>) {
        let mut watch = self.watch();
        match stage.kind() {
            StageKind::Command | StageKind::Timer => {}
            StageKind::Tick => {
                watch.catch_up(stage);
                watch.look(stage, Actor::Outside, true);
            }
            kind => {
                watch.catch_up(stage);
                let is_parallel = kind == StageKind::ParallelSystem;
                watch.awaited_effects = is_parallel.then(|| stage.id().to_owned());
            }
        }
    }
}

impl Watch {
    fn note_requests(&mut self, stage: &Stage<'_>) {
        let mut position = self.hashes.len() as u32;
        stage.hash_effects(|message, hash| {
            if hash != 0 {
                self.requests.push((position, hash));
                self.sent.extend(message.map(str::to_owned));
            }
            position += 1;
        });
        self.recording.coverage.messages.extend(self.sent.iter().cloned());
    }

    /// Absent effects get a look too, so that runs with and without them stay aligned.
    fn catch_up(&mut self, stage: &mut Stage<'_>) {
        if let Some(system) = self.awaited_effects.take() {
            self.look_within_tick(stage, Actor::Effects(system), false);
        }
        if let Some(actor) = self.pending.take() {
            self.look_within_tick(stage, actor, true);
        }
    }

    /// A run that is compared only at ticks' ends takes the trace's word for what changed.
    fn look_within_tick(&mut self, stage: &mut Stage<'_>, actor: Actor, has_run: bool) {
        let has_bearings = !self.hashes.is_empty() && !self.has_jumped;
        let may_skip = self.detail == Detail::TickEnds && has_bearings;
        let Some(trace) = self.expected.as_ref().filter(|_| may_skip) else {
            return self.look(stage, actor, has_run);
        };
        for &(position, hash) in trace.at(self.place) {
            self.hashes.get_mut(position as usize).into_iter().for_each(|kept| *kept = hash);
        }
        self.requests.clear();
        self.sent.clear();
        self.place.1 += 1;
    }

    fn look(&mut self, stage: &mut Stage<'_>, actor: Actor, has_run: bool) {
        let (mut changes, mut position) = (Changes::new(), 0);
        if has_run {
            stage.hash_sections(|_, _, hash| {
                self.hashes.resize(self.hashes.len().max(position + 1), 0);
                if std::mem::replace(&mut self.hashes[position], hash) != hash {
                    changes.push((position as u32, hash));
                }
                position += 1;
            });
        }
        if self.wanted == Some(self.place) && self.deviation.is_none() {
            self.saved = Some(stage.save());
        }
        let (has_changed, sent) = (!changes.is_empty(), std::mem::take(&mut self.sent));
        changes.append(&mut self.requests);
        let at_fault = match &self.expected {
            _ if std::mem::take(&mut self.has_jumped) || self.deviation.is_some() => Vec::new(),
            Some(trace) => trace.disagreements(self.place, &changes, stage),
            None => undeclared_writes(stage, &actor, &changes),
        };
        if self.expected.is_none() {
            self.recording.add(self.place, &actor, (changes, has_changed), stage);
        }
        // Other requests with the same outcome are no desync.
        if at_fault.iter().any(|(kind, _)| kind != REQUEST) {
            let (place, state) = (self.place, Some(stage.save()));
            let deviation = Deviation { place, actor, sections: at_fault, cause: None, state };
            self.deviation = Some(blame::narrow(deviation, &sent));
        }
        self.place.1 += 1;
    }
}

impl Trace {
    fn at(&self, (tick, look): Place) -> &[(u32, u64)] {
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
    fn disagreements(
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

fn undeclared_writes(
    stage: &mut Stage<'_>,
    actor: &Actor,
    changes: &Changes,
) -> Vec<(String, String)> {
    let has_just_run = matches!(actor, Actor::System(id) if id == stage.id());
    if stage.kind() != StageKind::ParallelSystem || !has_just_run {
        return Vec::new();
    }
    let mut written = name_sections(stage, &changes.iter().map(|change| change.0).collect());
    written.retain(|(kind, id)| !stage.may_write(kind, id));
    written
}

fn name_sections(stage: &mut Stage<'_>, positions: &BTreeSet<u32>) -> Vec<(String, String)> {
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
    fn add(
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
