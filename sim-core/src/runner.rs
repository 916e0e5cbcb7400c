//! One tick, from its input to its last system.

use std::cell::Cell;
use std::sync::Mutex;

use crate::entity::Entity;
use crate::error::SimError;
use crate::game::access::{Lane, Tick, apply_effects, deliver, run_parallel};
use crate::game::definition::{Body, Kind, Phase, Scheduled};
use crate::game::probe::{Label, Stage, StageKind};
use crate::game::world::timers::Place;
use crate::game::world::{Environment, World, contain_panic, lock};
use crate::input::{
    Command, IssuedCommand, MAX_COMMAND_ENTITIES, Message, PresenceChanged, RejectReason, Rejected,
    TickInput,
};
use crate::reflect::Record;
use crate::storage::Bytes;

/// Buffers that are kept so that a steady tick allocates nothing. None of them is state.
#[derive(Default)]
pub(crate) struct Runner {
    pub(crate) job_rows: Option<usize>,
    lanes: Vec<Mutex<Lane>>,
    command_order: Vec<usize>,
    actors: Vec<Entity>,
    payload: Bytes,
    due_timers: Vec<Place>,
}

impl Runner {
    pub(crate) fn start(
        &mut self,
        environment: &Environment,
        world: &mut World,
    ) -> Result<(), SimError> {
        in_tick(environment, world, 0, |tick| self.run_systems(tick, true))
    }

    pub(crate) fn step(
        &mut self,
        environment: &Environment,
        world: &mut World,
        input: &TickInput,
    ) -> Result<(), SimError> {
        let number = world.state.header.tick.checked_add(1).ok_or_else(|| SimError::Failed {
            system: "sim".to_owned(),
            tick: u32::MAX,
            message: "a match lasts at most 2^32 - 1 ticks".to_owned(),
        })?;
        world.forget_last_tick();
        world.make_room(environment.definition.rules().catalogue(Kind::Event).schemas().count());
        in_tick(environment, world, number, |tick| {
            apply_presence(tick, input);
            apply_held_input(tick, input);
            self.apply_commands(tick, &input.commands)?;
            self.fire_timers(tick)?;
            self.run_systems(tick, false)
        })
    }

    fn apply_commands(
        &mut self,
        tick: &mut Tick<'_>,
        commands: &[IssuedCommand],
    ) -> Result<(), SimError> {
        let mut order = std::mem::take(&mut self.command_order);
        order.clear();
        order.extend(0..commands.len());
        order.sort_unstable_by_key(|&at| (commands[at].player, commands[at].sequence, at));
        let outcome = order.iter().try_for_each(|&at| self.apply_command(tick, &commands[at]));
        self.command_order = order;
        outcome
    }

    fn apply_command(
        &mut self,
        tick: &mut Tick<'_>,
        issued: &IssuedCommand,
    ) -> Result<(), SimError> {
        let rules = tick.rules;
        // An issuer without a seat cannot be sent a rejection.
        let Some(row) = tick.state().player_row(issued.player) else { return Ok(()) };
        tick.state_mut().players_mut(rules)[row].last_sequence = issued.sequence;
        let rejection = Cell::new(None);
        let reason = match self.admit(tick, issued) {
            Err(reason) => reason,
            Ok(slot) => {
                let (payload, entities) = (&*self.payload, &*self.actors);
                let command = Command { payload, issued, entities, rejection: &rejection };
                let id = rules.catalogue(Kind::Command).schema(slot).id();
                run_stage(tick, Label::new(StageKind::Command, id), |tick| {
                    rules.command_handlers[slot](tick, command)
                })?;
                if rejection.get().is_none() {
                    return Ok(());
                }
                RejectReason::HANDLER
            }
        };
        let (command, sequence, code) =
            (issued.key.0, issued.sequence, rejection.get().unwrap_or(0));
        tick.emit(issued.player, Rejected { command, sequence, reason, code });
        Ok(())
    }

    /// Checks a command, and leaves its payload and live actors in this runner's buffers.
    fn admit(&mut self, tick: &Tick<'_>, issued: &IssuedCommand) -> Result<usize, RejectReason> {
        let commands = tick.rules.catalogue(Kind::Command);
        let slot = commands.slot(issued.key).map_err(|_| RejectReason::UNKNOWN_TYPE)?;
        let schema = commands.schema(slot);
        if !schema.accepts(&issued.payload) || issued.entities.len() > MAX_COMMAND_ENTITIES {
            return Err(RejectReason::MALFORMED);
        }
        self.actors.clear();
        self.actors.extend(issued.entities.iter().filter(|&&entity| tick.is_alive(entity)));
        if self.actors.iter().any(|&entity| tick.owner(entity) != issued.player) {
            return Err(RejectReason::NOT_OWNER);
        }
        self.actors.sort_unstable();
        self.actors.dedup();
        self.payload.clear();
        self.payload.extend(&issued.payload);
        schema.clear_padding(&mut self.payload);
        Ok(slot)
    }

    fn fire_timers(&mut self, tick: &mut Tick<'_>) -> Result<(), SimError> {
        let now = tick.tick();
        tick.state().timers.collect_due(now, &mut self.due_timers);
        for &place in &self.due_timers {
            let schema = tick.rules.catalogue(Kind::Message).schema(place.0);
            let timers = &mut tick.state_mut().timers;
            let head = *timers.head(place);
            let was_cancelled = head.due_tick != now;
            if was_cancelled {
                continue;
            }
            let next =
                if head.period_ticks == 0 { 0 } else { now.saturating_add(head.period_ticks) };
            timers.set_due_tick(place, next);
            self.payload.clear();
            self.payload.extend(&timers.message(place)[..schema.size()]);
            let message =
                Message { payload: &*self.payload, sender: Entity::NULL, target: head.target };
            run_stage(tick, Label::new(StageKind::Timer, schema.id()), |tick| {
                if !deliver(tick, place.0, message) {
                    tick.cancel_timer(head.id);
                }
            })?;
        }
        Ok(())
    }

    fn run_systems(&mut self, tick: &mut Tick<'_>, starting: bool) -> Result<(), SimError> {
        let systems = tick.rules.systems.iter();
        let mut systems = systems.filter(|system| (system.phase == Phase::Start) == starting);
        systems.try_for_each(|Scheduled { id, key, body, .. }| match body {
            Body::Serial(run) => run_stage(tick, Label::new(StageKind::System, id), run),
            Body::Parallel(access, run) => {
                let label =
                    Label { access: Some(access), ..Label::new(StageKind::ParallelSystem, id) };
                let (lanes, job_rows, mut effects) = (&mut self.lanes, self.job_rows, None);
                run_stage(tick, label, |tick| {
                    effects = run_parallel(tick, (*key, access), &**run, lanes, job_rows);
                    tick.world_mut().changes.end();
                })?;
                let Some(lanes) = effects else { return Ok(()) };
                let label = Label { lanes, ..Label::new(StageKind::Effects, id) };
                run_stage(tick, label, |tick| apply_effects(tick, lanes))
                    .map_err(|error| blame_handler(error, tick, lanes))
            }
        })
    }
}

impl Tick<'_> {
    /// Runs a command's handler now, as if `command.player` had sent it. A refusal is returned, and
    /// no [`Rejected`] event is emitted. What the handler changed before it refused stays.
    pub fn apply_command(&mut self, command: &IssuedCommand) -> Result<(), Rejected> {
        let (key, sequence) = (command.key.0, command.sequence);
        let refusal = |reason, code| Rejected { command: key, sequence, reason, code };
        self.state().player_row(command.player).ok_or(refusal(RejectReason::NOT_OWNER, 0))?;
        let (mut runner, rejection) = (Runner::default(), Cell::new(None));
        let slot = runner.admit(self, command).map_err(|reason| refusal(reason, 0))?;
        let (payload, entities) = (&*runner.payload, &*runner.actors);
        let (rules, cause) = (self.rules, self.world().spawns.cause);
        let checked = Command { payload, issued: command, entities, rejection: &rejection };
        rules.command_handlers[slot](self, checked);
        self.world_mut().applied_commands.insert(slot);
        self.world_mut().spawns.cause = cause;
        rejection.get().map_or(Ok(()), |code| Err(refusal(RejectReason::HANDLER, code)))
    }
}

fn in_tick(
    environment: &Environment,
    world: &mut World,
    number: u32,
    run: impl FnOnce(&mut Tick<'_>) -> Result<(), SimError>,
) -> Result<(), SimError> {
    let rules = environment.definition.rules();
    let label = Label::new(StageKind::Tick, "sim.tick");
    if let Some(probe) = &environment.probe {
        probe.enter(&mut Stage { label, tick: number, environment, world });
    }
    world.state.header.tick = number;
    if rules.has_spatial_index {
        // Built now, before anything moves, so that queries do not depend on who asked first.
        world.spatial.grid(&world.state, rules);
    }
    let outcome = run(&mut Tick::new(environment, world));
    world.state.end_tick(rules);
    world.changes.end();
    world.spatial.invalidate();
    if let Some(probe) = &environment.probe {
        probe.leave(&mut Stage { label, tick: number, environment, world });
    }
    outcome
}

/// Runs one piece of game code, and blames it if it fails.
fn run_stage<'w>(
    tick: &mut Tick<'w>,
    label: Label<'_>,
    run: impl FnOnce(&mut Tick<'w>),
) -> Result<(), SimError> {
    let (environment, number) = (tick.environment, tick.tick());
    let failure = &environment.failure;
    if let Some(probe) = &environment.probe {
        probe.enter(&mut Stage { label, tick: number, environment, world: tick.world_mut() });
    }
    // A parallel system's writes are not logged. Handlers are many and short, so they share a log.
    if !matches!(label.kind, StageKind::Command | StageKind::Timer) {
        tick.world_mut().changes.end();
    }
    contain_panic(failure, || run(tick));
    if let Some(probe) = &environment.probe {
        probe.leave(&mut Stage { label, tick: number, environment, world: tick.world_mut() });
    }
    match failure.is_raised().then(|| failure.take()).flatten() {
        Some(message) => {
            let system = label.id.to_owned();
            Err(match failure.take_row() {
                Some((part, row)) => {
                    SimError::SetupRow { system, part: part.to_owned(), row, cause: message }
                }
                None => SimError::Failed { system, tick: number, message },
            })
        }
        None => Ok(()),
    }
}

/// Moves the blame from a system to the handler of its message, if that is what failed.
fn blame_handler(error: SimError, tick: &Tick<'_>, lanes: &[Mutex<Lane>]) -> SimError {
    match (error, lanes.iter().find_map(|lane| lock(lane).effects.handling)) {
        (SimError::Failed { system, tick: number, message }, Some(slot)) => SimError::Failed {
            system: tick.rules.catalogue(Kind::Message).schema(slot).id().to_owned(),
            tick: number,
            message: format!("{message} (handling a message from `{system}`)"),
        },
        (error, _) => error,
    }
}

fn apply_presence(tick: &mut Tick<'_>, input: &TickInput) {
    let rules = tick.rules;
    for &(player, presence) in &input.presence {
        let event = PresenceChanged { presence };
        let schema = tick.environment.definition.schema(Kind::Event, PresenceChanged::KEY);
        let is_valid = schema.is_some_and(|schema| schema.accepts(bytemuck::bytes_of(&event)));
        if let Some(row) = tick.state().player_row(player).filter(|_| is_valid)
            && tick.presence(player) != presence
        {
            tick.state_mut().players_mut(rules)[row].presence = presence;
            tick.emit(player, event);
        }
    }
}

fn apply_held_input(tick: &mut Tick<'_>, input: &TickInput) {
    let (slot, game) = (tick.rules.input_slot, &tick.environment.definition);
    for (player, held) in &input.held {
        if let Some(row) = tick.state().player_row(*player).filter(|_| game.can_hold(held)) {
            let rows = &mut tick.state_mut().player_singletons[slot];
            rows[row * held.len()..][..held.len()].copy_from_slice(held);
        }
    }
}
