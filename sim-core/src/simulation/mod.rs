//! The engine's side of a match.

mod bots;
mod drawings;
mod snapshots;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use crate::entity::{Entity, MAX_ENTITIES, Player};
use crate::error::{AccessError, SimError};
use crate::game::access::{Hold, Scope, TypeClaim, View};
use crate::game::definition::{Definition, THREADS};
use crate::game::probe::Probe;
use crate::game::setup::Setup;
use crate::game::world::state::State;
use crate::game::world::{Environment, World, contain_panic};
use crate::held::{HeldQueue, TapDetector};
use crate::input::{IssuedCommand, Presence, TickInput};
use crate::jobs::{Jobs, Threads};
use crate::reflect::Record;
use crate::render::{Frame, Viewer, Viewers};
use crate::runner::Runner;
use crate::saved::Snapshot;

/// One match: commands go in, and hashes and render frames come out. Only systems can change it.
pub struct Simulation {
    environment: Environment,
    world: World,
    runner: Runner,
    viewers: Viewers,
    bots: bots::Seated,
    pending: TickInput,
    held: BTreeMap<Player, (TapDetector, HeldQueue)>,
    last_input: TickInput,
    failed: Option<SimError>,
    /// Kept, so that the network and a recorder do not each compute it.
    hash: OnceLock<u64>,
    was_restored: bool,
    has_drawing_failed: AtomicBool,
}

impl Simulation {
    /// Runs the start systems, which produce tick 0.
    pub fn new(definition: &Definition, setup: Setup) -> Result<Self, SimError> {
        Self::with_probe(definition, setup, None)
    }

    /// [`new`](Self::new) with a [probe](Self::set_probe) that sees the start systems too.
    #[doc(hidden)]
    pub fn with_probe(
        definition: &Definition,
        mut setup: Setup,
        probe: Option<Arc<dyn Probe>>,
    ) -> Result<Self, SimError> {
        setup.conform(definition)?;
        let mut simulation = Self::unstarted(definition, Arc::new(setup));
        simulation.set_probe(probe);
        simulation.start().map(|()| simulation)
    }

    fn unstarted(definition: &Definition, setup: Arc<Setup>) -> Self {
        Self {
            world: World::new(State::new(definition.rules(), &setup)),
            environment: Environment::new(
                definition,
                setup,
                definition.local_setting(THREADS) as usize,
            ),
            runner: Runner::default(),
            viewers: Viewers::default(),
            bots: bots::Seated::default(),
            pending: TickInput::default(),
            held: BTreeMap::new(),
            last_input: TickInput::default(),
            failed: None,
            hash: OnceLock::new(),
            was_restored: true,
            has_drawing_failed: AtomicBool::new(false),
        }
    }

    fn start(&mut self) -> Result<(), SimError> {
        self.recover_from_drawings();
        let outcome = self.runner.start(&self.environment, &mut self.world);
        self.failed = outcome.clone().err();
        self.was_restored = false;
        outcome
    }

    /// Returns to tick 0 of this match, exactly, by running the start systems again. Viewers,
    /// threads and the probe stay.
    pub fn reset(&mut self) -> Result<(), SimError> {
        self.restart(Setup::clone(&self.environment.setup))
    }

    pub(crate) fn restart(&mut self, mut setup: Setup) -> Result<(), SimError> {
        let definition = self.definition().clone();
        setup.conform(&definition)?;
        let state = State::new(definition.rules(), &setup);
        self.restore(&Snapshot { definition, setup: Arc::new(setup), state })?;
        self.start()?;
        let view = View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything);
        self.viewers.after_tick(&view);
        Ok(())
    }

    /// Whether its state is what its own start systems have just produced.
    pub(crate) fn is_as_started(&self) -> bool {
        self.tick() == 0 && !self.was_restored && self.failed.is_none()
    }

    /// The game that it plays.
    pub fn definition(&self) -> &Definition {
        &self.environment.definition
    }

    /// The last tick that ran.
    pub fn tick(&self) -> u32 {
        self.world.state.header.tick
    }

    /// The hash of all state. Peers that are in step have the same one on every tick.
    pub fn hash(&self) -> u64 {
        let jobs = &*self.environment.jobs;
        *self.hash.get_or_init(|| self.world.state.hash_on(self.definition().rules(), jobs))
    }

    /// Reads the world. Reading changes nothing.
    pub fn view(&self) -> View<'_> {
        View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything)
    }

    /// Reads what `player` sees of the world.
    pub fn seen_by(&self, player: Player) -> View<'_> {
        View::new(&self.environment, Hold::Shared(&self.world), Scope::SeenBy(player))
    }

    /// Runs parallel systems on this many threads, the caller's included; 0 is one for each core.
    pub fn set_threads(&mut self, threads: usize) {
        self.set_jobs(Arc::new(Threads::new(threads)));
    }

    /// Runs parallel systems on the engine's own job system.
    pub fn set_jobs(&mut self, jobs: Arc<dyn Jobs>) {
        self.environment.jobs = jobs;
    }

    /// What runs its parallel systems, for another world to share.
    pub fn jobs(&self) -> Arc<dyn Jobs> {
        self.environment.jobs.clone()
    }

    /// Calls `probe` around every stage of every tick from now on.
    pub fn set_probe(&mut self, probe: Option<Arc<dyn Probe>>) {
        self.environment.probe = probe;
    }

    /// Forces how many entity indices each parallel job covers, so that a test can vary the splits
    /// and make a small world run in parallel. `None` lets the library choose.
    pub fn set_job_size(&mut self, indices: Option<usize>) {
        self.runner.job_rows = indices.map(|indices| indices.clamp(1, MAX_ENTITIES));
    }

    /// Preallocates room for this many entities with every component. It changes no result.
    pub fn reserve(&mut self, entities: usize) {
        self.world.state.reserve(entities.min(MAX_ENTITIES));
    }

    /// Queues a command for the next [`step`](Self::step), and returns its sequence number.
    pub fn submit<C: Record>(
        &mut self,
        player: Player,
        command: C,
        entities: &[Entity],
    ) -> Result<u32, AccessError> {
        self.submit_bytes(player, TypeClaim::of::<C>(), bytemuck::bytes_of(&command), entities)
    }

    /// [`submit`](Self::submit) for a type that is known only by its key.
    pub fn submit_bytes(
        &mut self,
        player: Player,
        ty: impl Into<TypeClaim>,
        payload: &[u8],
        entities: &[Entity],
    ) -> Result<u32, AccessError> {
        let command = self.definition().checked_command(ty, payload, entities)?;
        self.queue(IssuedCommand { player, ..command })
    }

    /// The sequence number of the last of a player's commands that a tick has taken.
    pub fn last_sequence(&self, player: Player) -> Result<u32, AccessError> {
        let players = self.world.state.players(self.definition().rules());
        self.player_row(player).map(|row| players[row].last_sequence)
    }

    fn queue(&mut self, command: IssuedCommand) -> Result<u32, AccessError> {
        let queued = self.pending.commands.iter().rfind(|queued| queued.player == command.player);
        let applied = self.last_sequence(command.player)?;
        let sequence = queued.map_or(applied, |queued| queued.sequence).wrapping_add(1);
        self.pending.commands.push(IssuedCommand { sequence, ..command });
        Ok(sequence)
    }

    /// Sets a player's held input from the next step on. A value that is undone before that step
    /// still lasts one tick, so a tap is not lost. A bool or enum out of its range is refused.
    pub fn hold<I: Record>(&mut self, player: Player, input: I) -> Result<(), AccessError> {
        self.hold_bytes(player, TypeClaim::of::<I>(), bytemuck::bytes_of(&input))
    }

    /// [`hold`](Self::hold) for a type that is known only by its key.
    pub fn hold_bytes(
        &mut self,
        player: Player,
        ty: impl Into<TypeClaim>,
        input: &[u8],
    ) -> Result<(), AccessError> {
        let row = self.player_row(player)?;
        let game = &self.environment.definition;
        let input = game.checked_input(ty, input)?;
        let (taps, queue) = self.held.entry(player).or_insert_with(|| {
            let rows = &self.world.state.player_singletons[game.rules().input_slot];
            let present = &rows[row * input.len()..][..input.len()];
            (TapDetector::new(game.input_schema(), present), HeldQueue::default())
        });
        queue.push(0, taps.follow(self.world.state.header.tick, &input), input);
        Ok(())
    }

    /// Makes a player leave or return on the next step. The held input of one who leaves returns to
    /// its default.
    pub fn set_presence(&mut self, player: Player, presence: Presence) -> Result<(), AccessError> {
        self.player_row(player)?;
        self.pending.presence.push((player, presence));
        if presence != Presence::PRESENT {
            let idle = self.definition().input_schema().default_value().to_vec();
            self.pending.held.push((player, idle));
            self.held.remove(&player);
        }
        Ok(())
    }

    fn player_row(&self, player: Player) -> Result<usize, AccessError> {
        self.world.state.player_row(player).ok_or(AccessError::UnknownPlayer)
    }

    /// Runs the next tick with what has been submitted.
    pub fn step(&mut self) -> Result<(), SimError> {
        self.require_sound()?;
        let mut input = std::mem::take(&mut self.pending);
        for (&player, (_, queue)) in &mut self.held {
            input.held.extend(queue.take(0).map(|value| (player, value)));
        }
        let outcome = self.run_tick(&input);
        std::mem::swap(&mut self.last_input, &mut input);
        input.clear();
        self.pending = input;
        outcome
    }

    /// What the last tick applied.
    pub fn last_input(&self) -> &TickInput {
        &self.last_input
    }

    /// Runs the next tick with input from a network or a replay, leaving what has been submitted.
    pub fn step_with(&mut self, input: &TickInput) -> Result<(), SimError> {
        self.require_sound()?;
        self.last_input.clone_from(input);
        self.run_tick(input)
    }

    fn run_tick(&mut self, input: &TickInput) -> Result<(), SimError> {
        self.hash.take();
        self.recover_from_drawings();
        self.viewers.before_tick(&self.world.state, self.environment.definition.rules());
        let outcome = self.runner.step(&self.environment, &mut self.world, input);
        self.world.spawns.end_tick(self.tick());
        let outcome = outcome.and_then(|()| self.update_viewers());
        self.failed = outcome.clone().err();
        outcome
    }

    /// This runs the game's visibility filter, which can fail as a system can.
    fn update_viewers(&mut self) -> Result<(), SimError> {
        // The events of ticks that a seek passes over would only fill the viewers' queues.
        let is_skipped = self.world.sought_tick.is_some_and(|sought| self.tick() <= sought);
        let skipped = is_skipped.then(|| std::mem::take(&mut self.world.events));
        let view = View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything);
        contain_panic(&self.environment.failure, || self.viewers.after_tick(&view));
        if let Some(events) = skipped {
            self.world.events = events;
        }
        self.environment.failure.take().map_or(Ok(()), |message| {
            Err(SimError::Failed { system: "visibility".to_owned(), tick: self.tick(), message })
        })
    }

    /// Keeps the events of every tick up to `tick` out of frames, until the next restore.
    pub(crate) fn skip_events_through(&mut self, tick: u32) {
        self.world.sought_tick = Some(tick);
    }

    pub(crate) fn require_sound(&self) -> Result<(), SimError> {
        self.failed.clone().map_or(Ok(()), Err)
    }

    /// Opens a viewer for a player, or with [`Player::NOBODY`] for an observer who sees everything.
    ///
    /// It keeps at most `event_capacity` events between frames, and counts those that it drops.
    pub fn open_viewer(
        &mut self,
        player: Player,
        event_capacity: usize,
    ) -> Result<Viewer, AccessError> {
        if player != Player::NOBODY {
            self.player_row(player)?;
        }
        self.world.spawns.are_kept = true;
        let view = View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything);
        Ok(self.viewers.open(&view, player, event_capacity))
    }

    /// Closes a viewer. Returns whether it was open.
    pub fn close_viewer(&mut self, viewer: Viewer) -> bool {
        self.viewers.close(viewer)
    }

    /// What a viewer sees now, and what has happened since its last frame; `None` if it is closed.
    pub fn take_frame(&mut self, viewer: Viewer) -> Option<Frame> {
        let view = View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything);
        Some(self.viewers.take_frame(&view, viewer)?.with_event_keys(&view))
    }
}
