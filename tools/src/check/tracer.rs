//! The probe that records a trace, or compares a run with one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use samestep_core::{Probe, SavedSnapshot, Stage, StageKind};

use super::blame::{self, REQUEST};
use super::trace::{Actor, Changes, Detail, Deviation, Place, Recording, Trace, name_sections};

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
    /// After a seek, the next sample only finds its position in the trace.
    pub(super) has_jumped: bool,
    place: Place,
    hashes: Vec<u64>,
    /// The code that has run since the last sample.
    pending: Option<Actor>,
    /// A parallel system whose effects, if it has any, come next.
    awaited_effects: Option<String>,
    /// What the running effects are, and the types of message among them.
    requests: Changes,
    sent: Vec<String>,
    /// The count of cache loans when the running stage began.
    cache_loans: u32,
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
        watch.cache_loans = stage.cache_loans();
        let coverage = &mut watch.recording.coverage;
        let actor = match stage.kind() {
            StageKind::Tick => {
                watch.place = (stage.tick(), 0);
                watch.sample_within_tick(stage, Actor::Outside, true);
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
                let applied = stage.applied_commands().map(str::to_owned);
                watch.recording.coverage.commands.extend(applied);
                watch.catch_up(stage);
                watch.sample(stage, Actor::Outside, true);
            }
            kind => {
                if stage.cache_loans() != watch.cache_loans {
                    watch.recording.coverage.cachers.insert(stage.id().to_owned());
                }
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

    /// A system without effects gets a sample for them too, so that runs with and without effects
    /// stay aligned.
    fn catch_up(&mut self, stage: &mut Stage<'_>) {
        if let Some(system) = self.awaited_effects.take() {
            self.sample_within_tick(stage, Actor::Effects(system), false);
        }
        if let Some(actor) = self.pending.take() {
            self.sample_within_tick(stage, actor, true);
        }
    }

    /// A run that is compared only at the ends of ticks takes its changes from the trace.
    fn sample_within_tick(&mut self, stage: &mut Stage<'_>, actor: Actor, has_run: bool) {
        let has_bearings = !self.hashes.is_empty() && !self.has_jumped;
        let may_skip = self.detail == Detail::TickEnds && has_bearings;
        let Some(trace) = self.expected.as_ref().filter(|_| may_skip) else {
            return self.sample(stage, actor, has_run);
        };
        for &(position, hash) in trace.at(self.place) {
            self.hashes.get_mut(position as usize).into_iter().for_each(|kept| *kept = hash);
        }
        self.requests.clear();
        self.sent.clear();
        self.place.1 += 1;
    }

    fn sample(&mut self, stage: &mut Stage<'_>, actor: Actor, has_run: bool) {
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
        // Different effects with the same outcome are not a desync.
        if at_fault.iter().any(|(kind, _)| kind != REQUEST) {
            let (place, state) = (self.place, Some(stage.save()));
            let deviation = Deviation { place, actor, sections: at_fault, cause: None, state };
            self.deviation = Some(blame::narrow(deviation, &sent));
        }
        self.place.1 += 1;
    }
}

fn undeclared_writes(
    stage: &mut Stage<'_>,
    actor: &Actor,
    changes: &Changes,
) -> Vec<(String, String)> {
    let has_just_run = matches!(actor, Actor::System(id) if id == stage.id());
    if !matches!(stage.kind(), StageKind::System | StageKind::ParallelSystem) || !has_just_run {
        return Vec::new();
    }
    let mut written = name_sections(stage, &changes.iter().map(|change| change.0).collect());
    written.retain(|(kind, id)| !stage.may_write(kind, id));
    written
}
