//! Watching the stages of a tick.

use std::sync::{Arc, Mutex};

use samestep_core::{Probe, SavedSnapshot, Stage, StageKind};

use crate::{farm, play, start};

#[derive(Default)]
struct Witness {
    before: Mutex<Vec<u64>>,
    /// Each stage that has ended, with the sections that it changed.
    stages: Mutex<Vec<String>>,
}

impl Probe for Witness {
    fn enter(&self, stage: &mut Stage<'_>) {
        let mut before = self.before.lock().unwrap();
        before.clear();
        stage.hash_sections(|_, _, hash| before.push(hash));
    }

    fn leave(&self, stage: &mut Stage<'_>) {
        let mut before = std::mem::take(&mut *self.before.lock().unwrap()).into_iter();
        let mut changed = Vec::new();
        stage.hash_sections(|kind, id, hash| {
            if before.next().is_some_and(|earlier| earlier != hash) {
                changed.push((kind.to_owned(), id.to_owned()));
            }
        });
        assert!(changed.iter().all(|(kind, id)| stage.may_write(kind, id)));
        let is_limited = !stage.may_write("component", "farm.animal");
        // For a serial system it depends on what has been opened in the tick.
        if stage.kind() != StageKind::System {
            assert_eq!(is_limited, stage.kind() == StageKind::ParallelSystem);
        }
        SavedSnapshot::from_bytes(&stage.save().to_bytes()).unwrap();
        let ids: Vec<_> = changed.into_iter().map(|(_, id)| id).collect();
        self.stages.lock().unwrap().push(format!(
            "{:?} {}: {}",
            stage.kind(),
            stage.id(),
            ids.join(" ")
        ));
    }
}

#[test]
fn a_probe_sees_what_each_stage_changes_and_changes_nothing() {
    let game = farm(|_| ());
    let (mut watched, witness) = (start(&game, 7), Arc::new(Witness::default()));
    watched.set_probe(Some(witness.clone()));
    assert_eq!(play(&mut watched, 20), play(&mut start(&game, 7), 20));
    let stages = witness.stages.lock().unwrap();
    for expected in [
        "Command farm.feed: farm.prized farm.meal",
        "Timer farm.birthday: farm.animal",
        "ParallelSystem farm.graze: sim.transform",
        "Effects farm.graze: entities",
        "System farm.season: farm.weather sim.random",
    ] {
        assert!(stages.iter().any(|stage| stage == expected), "{expected} in {stages:#?}");
    }
    assert_eq!(stages.iter().filter(|stage| stage.starts_with("Tick sim.tick")).count(), 20);
}
