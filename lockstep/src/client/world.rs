//! A client's simulations, and the frames that are taken from them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use samestep_core::{
    Bot, Entity, Frame, Jobs, Player, Probe, Reconciler, SimError, Simulation, Snapshot, TickInput,
    Viewer,
};

use super::failure;
use super::history::History;
use super::prediction::Prediction;
use crate::options::ClientOptions;
use crate::reason::Reason;
use crate::wire::from_plain;

/// The most events that a viewer keeps between frames.
const EVENT_CAPACITY: usize = 1 << 16;

pub(super) enum Workers {
    Threads(usize),
    Jobs(Arc<dyn Jobs>),
}

/// The workers and the probe that the engine has set, perhaps before there is a world.
#[derive(Default)]
pub(super) struct Services {
    pub(super) workers: Option<Workers>,
    pub(super) probe: Option<Arc<dyn Probe>>,
}

/// A simulation's viewers, each opened when it is first needed.
#[derive(Default)]
struct Viewers(BTreeMap<Player, Viewer>);

impl Viewers {
    fn open(&mut self, simulation: &mut Simulation, player: Player) -> Option<Viewer> {
        if let Some(&viewer) = self.0.get(&player) {
            return Some(viewer);
        }
        let viewer = simulation.open_viewer(player, EVENT_CAPACITY).ok()?;
        self.0.insert(player, viewer);
        Some(viewer)
    }

    fn take_frame(&mut self, simulation: &mut Simulation, player: Player) -> Option<Frame> {
        self.open(simulation, player).and_then(|viewer| simulation.take_frame(viewer))
    }
}

pub(super) struct World {
    pub(super) confirmed: Simulation,
    pub(super) history: History,
    /// False once a tick has failed, until a peer's state is loaded.
    pub(super) is_sound: bool,
    /// How often a peer's state has replaced its own.
    pub(super) replacements: u32,
    /// The tick and hash of the last such state, unless other input had led to it.
    pub(super) replaced_by: Option<(u32, u64)>,
    prediction: Option<Prediction>,
    probe: Option<Arc<dyn Probe>>,
    confirmed_viewers: Viewers,
    predicted_viewers: Viewers,
    bot_viewers: Viewers,
    reconcilers: BTreeMap<Player, Reconciler>,
}

impl World {
    pub(super) fn new(confirmed: Simulation) -> Result<Self, SimError> {
        Ok(Self {
            history: History::new(confirmed.snapshot()?, confirmed.hash()),
            is_sound: true,
            replacements: 0,
            replaced_by: None,
            confirmed,
            prediction: None,
            probe: None,
            confirmed_viewers: Viewers::default(),
            predicted_viewers: Viewers::default(),
            bot_viewers: Viewers::default(),
            reconcilers: BTreeMap::new(),
        })
    }

    pub(super) fn restore(
        &mut self,
        state: Snapshot,
        now: Duration,
        is_forked: bool,
    ) -> Result<(), SimError> {
        self.confirmed.restore(&state)?;
        self.replacements += 1;
        self.replaced_by = (!is_forked).then(|| (state.tick(), self.confirmed.hash()));
        // A world whose tick failed has sent no account, so nobody has checked its ticks.
        self.history.restart(state, self.confirmed.hash(), now, is_forked || !self.is_sound);
        self.is_sound = true;
        Ok(())
    }

    pub(super) fn use_services(&mut self, services: &Services) {
        match &services.workers {
            Some(Workers::Threads(threads)) => self.confirmed.set_threads(*threads),
            Some(Workers::Jobs(jobs)) => self.confirmed.set_jobs(jobs.clone()),
            None => {}
        }
        self.probe.clone_from(&services.probe);
        self.confirmed.set_probe(self.probe.clone());
        if let Some(prediction) = &mut self.prediction {
            prediction.world.set_jobs(self.confirmed.jobs());
            prediction.world.set_probe(self.probe.clone());
        }
    }

    /// Runs the next tick if there is one, and gives its hash.
    pub(super) fn step(&mut self, options: &ClientOptions) -> Option<Result<u64, Reason>> {
        let arrival = self.history.arrivals().front().filter(|_| self.is_sound)?;
        let outcome = from_plain(&arrival.input).and_then(|input| {
            self.confirmed.step_with(&input).map_err(failure)?;
            self.history.record(&self.confirmed, options).map_err(failure)
        });
        self.is_sound = outcome.is_ok();
        Some(outcome.map(|()| self.confirmed.hash()))
    }

    pub(super) fn rollbacks(&self) -> u32 {
        self.prediction.as_ref().map_or(0, |prediction| prediction.rollbacks)
    }

    pub(super) fn ask_bot(
        &mut self,
        player: Player,
        bot: &mut dyn Bot,
    ) -> Result<TickInput, String> {
        let viewer = self.bot_viewers.open(&mut self.confirmed, player).ok_or("it has no seat")?;
        self.confirmed.ask_bot(bot, viewer)
    }

    /// Resets the seat's viewer, so that its next bot sees every entity as new.
    pub(super) fn forget_bot(&mut self, player: Player) {
        if let Some(viewer) = self.bot_viewers.0.remove(&player) {
            self.confirmed.close_viewer(viewer);
        }
    }

    pub(super) fn take_frame(
        &mut self,
        player: Player,
        guesses: &[TickInput],
        half_life: Duration,
    ) -> Option<Frame> {
        let confirmed = self.confirmed_viewers.take_frame(&mut self.confirmed, player)?;
        if guesses.is_empty() {
            return Some(confirmed);
        }
        // A failure on a wrong guess means nothing, so the confirmed world is shown instead.
        let predicted = self.predict(player, guesses, half_life);
        let shown =
            predicted.or_else(|| self.confirmed_viewers.take_frame(&mut self.confirmed, player))?;
        let mut frame = self.reconcilers.entry(player).or_default().merge(&confirmed, shown);
        self.prediction.iter_mut().for_each(|prediction| prediction.smooth(&mut frame));
        Some(frame)
    }

    fn predict(
        &mut self,
        player: Player,
        guesses: &[TickInput],
        half_life: Duration,
    ) -> Option<Frame> {
        let prediction = match &mut self.prediction {
            Some(prediction) => prediction,
            none => {
                none.insert(Prediction::new(&self.confirmed, self.probe.clone(), half_life).ok()?)
            }
        };
        let viewer = self.predicted_viewers.open(&mut prediction.world, player)?;
        if prediction.advance(&self.confirmed, guesses).is_err() {
            (self.prediction, self.predicted_viewers) = (None, Viewers::default());
            return None;
        }
        let frame = prediction.world.take_frame(viewer)?;
        prediction.note_shown(&self.confirmed, &frame);
        Some(frame)
    }

    /// The first of `entities` that exists only in prediction.
    pub(super) fn find_predicted(
        &self,
        mut entities: impl Iterator<Item = Entity>,
    ) -> Option<Entity> {
        let (prediction, view) = (self.prediction.as_ref()?, self.confirmed.view());
        entities
            .find(|&one| !view.is_alive(one) && prediction.is_predicted_only(&self.confirmed, one))
    }
}
