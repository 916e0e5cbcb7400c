//! The first run, with which all the others are compared.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use samestep_core::{
    Definition, Recorder, ReplayHeader, SavedSnapshot, Setup, SimError, Simulation, TickInput,
};
use samestep_rts::Plan;

use super::trace::{Actor, Coverage, Detail, Deviation, Place, Trace};
use super::tracer::Tracer;
use crate::failure::Failure;
use crate::loading::Loaded;
use crate::progress;
use crate::rejections::Rejections;

/// With this many entities or more, the other runs are at first compared only at the end of each
/// tick.
const LARGE_WORLD: usize = 5_000;

pub(super) struct Reference {
    pub(super) definition: Definition,
    pub(super) setup: Setup,
    pub(super) plan: Plan,
    pub(super) most_entities: usize,
    /// Tick 1's comes first.
    pub(super) inputs: Vec<TickInput>,
    pub(super) trace: Arc<Trace>,
    pub(super) states: BTreeMap<Place, Arc<SavedSnapshot>>,
    pub(super) replay: Vec<u8>,
    pub(super) coverage: Coverage,
    pub(super) undeclared_write: Option<Deviation>,
    /// If the game failed, the run ends before that tick.
    pub(super) failure: Option<SimError>,
    pub(super) world: Simulation,
    ended: SystemTime,
}

impl Reference {
    /// Plays on one thread, keeping its states while they fit in `room` bytes.
    pub(super) fn play(loaded: &Loaded, last_tick: u32, room: u64) -> Result<Self, Failure> {
        let tracer = Tracer::recording(room);
        let mut world = loaded.start_with(Some(tracer.clone()))?;
        world.set_threads(1);
        let header = ReplayHeader::new(&world)?;
        let mut recorder = Recorder::new(Vec::new(), &header).map_err(Failure::new)?;
        recorder.set_checkpoint_ticks(last_tick.div_ceil(4));
        let (mut inputs, mut failure) = (Vec::new(), None);
        let (mut most_entities, mut rejections) = (0, Rejections::default());
        let bar = progress::tick_bar(last_tick).with_message("(first run)");
        while world.tick() < last_tick && failure.is_none() {
            loaded.plan.submit(&mut world)?;
            failure = world.step().err();
            if failure.is_none() {
                recorder.record(&world, world.last_input()).map_err(Failure::new)?;
                inputs.push(world.last_input().clone());
                rejections.listen(&world);
            }
            most_entities = most_entities.max(world.view().entity_count());
            bar.inc(1);
        }
        drop(bar);
        progress::warn(rejections.lines());
        let mut watch = std::mem::take(&mut *tracer.watch());
        if most_entities >= LARGE_WORLD {
            watch.recording.trace.detail = Detail::TickEnds;
        }
        Ok(Self {
            definition: loaded.definition.clone(),
            setup: loaded.plan.setup().clone(),
            plan: loaded.plan.clone(),
            most_entities,
            inputs,
            trace: Arc::new(watch.recording.trace),
            states: watch.recording.states,
            replay: recorder.finish().map_err(Failure::new)?,
            coverage: watch.recording.coverage,
            undeclared_write: watch.deviation,
            failure,
            world,
            ended: SystemTime::now(),
        })
    }

    /// So that a game which reads a clock of whole seconds cannot read the same one twice.
    pub(super) fn wait_for_a_later_second(&self) {
        wait_for_a_second_after(self.ended);
    }
}

pub(super) fn wait_for_a_second_after(moment: SystemTime) {
    // The system's coarse clocks lag behind this one by up to a scheduler tick.
    const LAG: Duration = Duration::from_millis(20);
    let seconds = moment.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let then = UNIX_EPOCH + Duration::from_secs(seconds + 1) + LAG;
    let wait = then.duration_since(SystemTime::now()).unwrap_or_default();
    std::thread::sleep(wait.min(Duration::from_secs(1) + LAG));
}

impl From<SimError> for Box<Deviation> {
    fn from(error: SimError) -> Self {
        Box::new(match error {
            SimError::Failed { system, tick, message } => {
                Deviation::event(tick, Actor::System(system), format!("it failed: {message}"))
            }
            other => Deviation::event(0, Actor::Outside, other.to_string()),
        })
    }
}
