//! Runs one tick of triggers: finds what has happened, fires the triggers that wait for it, and
//! enforces their budgets.

use samestep_core::math::Random;
use samestep_core::{Entity, Player, Presence, RawType, Setting, Stream, Subject, Tick, View};

use super::machine::{Machine, Work};
use super::perform::Performer;
use super::program::{Event, Program, Trigger};
use super::regions::{self, Crossing};
use super::state::{self, Absences, TimerState, TriggerState};
use crate::units;

pub(super) const BUDGET_ID: &str = "rts.triggers.budget";
pub(super) const STREAM_ID: &str = "rts.triggers.random";
const BUDGET: Setting<i64> = Setting::new(BUDGET_ID);
const STREAM: Stream = Stream::new(STREAM_ID);
/// A larger world than this gets a larger budget, in proportion.
const ENTITIES_PER_BUDGET: u64 = 5000;
/// So that all budgets together fit in 32 bits, and every target counts alike.
const MAX_BUDGET: u64 = 500_000_000;
/// All triggers together get this many budgets in a tick.
const SHARED_BUDGETS: usize = 8;
/// When those are spent, each trigger still gets one budget divided by this, so that a cheap one
/// never faults.
const MIN_SHARE_DIVISOR: usize = 100;

/// What has happened since the last tick, besides events.
struct Changes {
    crossings: Vec<Crossing>,
    due_timers: Vec<bool>,
    departures: Vec<Player>,
}

/// Which of its events a trigger handles. A unit that has gone through a region must enter it
/// first, so a `leaves` trigger handles such units after the region's last `enters` trigger.
#[derive(Clone, Copy)]
enum Share {
    All,
    AllButPassers,
    Passers,
}

/// The units and players that an event is about: the values of
/// [`EVENT_NAMES`](super::program::EVENT_NAMES).
#[derive(Default)]
struct Participants {
    player: Player,
    unit: Entity,
    killer: Entity,
    killer_owner: Player,
}

/// Gives variables their first values, and runs the triggers that wait for the start.
pub(super) fn start(tick: &mut Tick<'_>, program: &Program) {
    for (index, trigger) in program.triggers.iter().enumerate() {
        state::edit(tick, index, |state: &mut TriggerState| state.enable(trigger.starts_enabled));
    }
    if perform(tick, program, |performer| performer.initialise()).is_err() {
        return tick.fail(format!("the variables' first values are over `{BUDGET_ID}`"));
    }
    run(tick, program);
}

pub(super) fn run(tick: &mut Tick<'_>, program: &Program) {
    if program.triggers.is_empty() || state::victory(tick).is_decided.get() {
        return;
    }
    let changes = Changes {
        crossings: regions::crossings(tick, &program.watched),
        due_timers: (0..program.timer_count).map(|timer| advance_timer(tick, timer)).collect(),
        departures: departures(tick),
    };
    perform(tick, program, |performer| {
        let is_passed = regions::passed_through(&changes.crossings);
        let (mut spent, mut waiting) = (0, Vec::new());
        for index in 0..program.triggers.len() {
            let budget = budget(performer.tick);
            let shared = (budget * SHARED_BUDGETS).saturating_sub(spent);
            let allowance = shared.clamp(budget / MIN_SHARE_DIVISOR, budget);
            let awaited = later_entering(program, index, &is_passed);
            let share = if awaited.is_some() { Share::AllButPassers } else { Share::All };
            let left = performer.take_turn(index, &changes, share, allowance, &mut spent);
            waiting.extend(awaited.zip(left).map(|(awaited, left)| (awaited, index, left)));
            for (_, index, left) in waiting.extract_if(.., |(awaited, ..)| *awaited == index) {
                performer.take_turn(index, &changes, Share::Passers, left, &mut spent);
            }
        }
    });
    regions::note_teleports(tick);
}

/// For a `leaves` trigger whose region has been passed, the last `enters` trigger after it.
fn later_entering(
    program: &Program,
    index: usize,
    is_passed: impl Fn(usize) -> bool,
) -> Option<usize> {
    let Event::Crossing { region: left, inwards: false } = program.triggers[index].event else {
        return None;
    };
    let enters = |&later: &usize| matches!(program.triggers[later].event, Event::Crossing { region, inwards: true } if region == left);
    is_passed(left).then(|| (index..program.triggers.len()).rfind(enters))?
}

/// The steps that one trigger may take in this world.
fn budget(view: &View<'_>) -> usize {
    let entities = (view.entity_count() as u64).max(ENTITIES_PER_BUDGET);
    (view.setting(BUDGET) as u64 * entities / ENTITIES_PER_BUDGET).min(MAX_BUDGET) as usize
}

fn perform<T>(tick: &mut Tick<'_>, program: &Program, work: impl FnOnce(&mut Performer) -> T) -> T {
    let random = tick.stream(STREAM).map_or(Random::new(0, 0), |random| *random);
    let machine = Machine::new(random, budget(tick) * SHARED_BUDGETS);
    let mut performer = Performer { tick, program, machine };
    let outcome = work(&mut performer);
    if let Some(random) = performer.tick.stream(STREAM) {
        *random = performer.machine.random;
    }
    outcome
}

/// Whether a timer fires now, in which case it ends or begins its next period.
fn advance_timer(tick: &mut Tick<'_>, timer: usize) -> bool {
    let (TimerState { due_tick, period_ticks }, now) = (TimerState::of(tick, timer), tick.tick());
    let is_due = due_tick != 0 && due_tick <= now;
    if is_due {
        let next = if period_ticks == 0 { 0 } else { now.saturating_add(period_ticks) };
        state::edit(tick, timer, |timer: &mut TimerState| timer.due_tick = next);
    }
    is_due
}

/// Someone who drops and then surrenders has left once.
fn departures(tick: &mut Tick<'_>) -> Vec<Player> {
    let away = tick.players().filter(|&player| tick.presence(player) != Presence::PRESENT);
    let mut away: Vec<_> = away.collect();
    let now = away.iter().fold(0, |bits, player| bits | 1 << player.0);
    let before = std::mem::replace(&mut tick.singleton_mut::<Absences>().players, now);
    away.retain(|player| before >> player.0 & 1 == 0);
    away
}

impl Performer<'_, '_> {
    fn initialise(&mut self) -> Work {
        let players: Vec<_> = self.tick.players().map(Some).collect();
        for (variable, first) in &self.program.variables {
            for &player in if variable.is_per_player { &players[..] } else { &[None] } {
                self.machine.bind(0, player.unwrap_or_default());
                let value = self.machine.value(self.tick, first)?;
                self.set(*variable, player, None, value)?;
            }
        }
        Ok(())
    }

    fn is_enabled(&self, index: usize) -> bool {
        let state = TriggerState::of(self.tick, index);
        state.is_enabled.get() && !state.is_stopped.get()
    }

    /// Returns what is left of `allowance`, unless the trigger was cut off.
    fn take_turn(
        &mut self,
        index: usize,
        changes: &Changes,
        share: Share,
        allowance: usize,
        spent: &mut usize,
    ) -> Option<usize> {
        self.machine.steps_left = allowance;
        let outcome = self.respond(index, &self.program.triggers[index], changes, share);
        if outcome.is_err() {
            let now = self.tick.tick();
            state::edit(self.tick, index, |state: &mut TriggerState| state.record_fault(now));
        }
        *spent = spent.saturating_add(allowance - self.machine.steps_left);
        outcome.ok().map(|()| self.machine.steps_left)
    }

    /// Fires a trigger for each time that its event has happened in this tick.
    fn respond(
        &mut self,
        index: usize,
        trigger: &Trigger,
        changes: &Changes,
        share: Share,
    ) -> Work {
        let now = self.tick.tick();
        let has_happened = match trigger.event {
            _ if !self.is_enabled(index) => false,
            Event::Start => now == 0,
            Event::Tick(when) => now == when,
            Event::Every(period) => now != 0 && now.is_multiple_of(period),
            Event::Timer(timer) => changes.due_timers[timer],
            Event::Crossing { region, inwards } => {
                self.machine.spend(changes.crossings.len() / 16)?;
                let mut crossings = changes.crossings.iter().filter(|it| match share {
                    Share::All => it.went(region, inwards),
                    Share::AllButPassers => it.went(region, inwards) && !it.went_through(region),
                    Share::Passers => it.went_through(region),
                });
                return crossings.try_for_each(|went| {
                    self.fire(index, trigger, self.participants(went.unit.into()))
                });
            }
            Event::Departure => {
                let mut players = changes.departures.iter();
                return players.try_for_each(|&gone| {
                    self.fire(index, trigger, self.participants(gone.into()))
                });
            }
            Event::Death => match units::of_view(self.tick) {
                Some(units) => return self.respond_to_events(index, trigger, units.death_event()),
                None => false,
            },
            Event::Game(ty) => return self.respond_to_events(index, trigger, ty),
        };
        if has_happened { self.fire(index, trigger, Participants::default()) } else { Ok(()) }
    }

    fn respond_to_events(&mut self, index: usize, trigger: &Trigger, ty: RawType) -> Work {
        for nth in 0.. {
            let Ok((subject, payload)) = self.tick.event_bytes(ty, nth) else { break };
            payload.clone_into(&mut self.machine.payload);
            self.machine.spend(1 + ty.size / 64)?;
            let mut participants = self.participants(subject);
            if let (Event::Death, Some(units)) = (trigger.event, units::of_view(self.tick)) {
                (participants.killer, participants.killer_owner) =
                    units.killer(&self.machine.payload);
            }
            self.fire(index, trigger, participants)?;
        }
        Ok(())
    }

    fn participants(&self, subject: Subject) -> Participants {
        match subject {
            Subject::World => Participants::default(),
            Subject::Player(player) => Participants { player, ..Participants::default() },
            Subject::Entity(unit) => {
                Participants { player: self.tick.owner(unit), unit, ..Participants::default() }
            }
        }
    }

    fn fire(&mut self, index: usize, trigger: &Trigger, participants: Participants) -> Work {
        if !self.is_enabled(index) {
            return Ok(());
        }
        let Participants { player, unit, killer, killer_owner } = participants;
        self.machine.bind(0, player);
        self.machine.bind(1, unit);
        self.machine.bind(2, killer);
        self.machine.bind(3, killer_owner);
        let mut conditions = trigger.conditions.iter();
        if !conditions.try_fold(true, |so_far, next| self.machine.also(self.tick, so_far, next))? {
            return Ok(());
        }
        state::edit(self.tick, index, |state: &mut TriggerState| {
            state.runs = state.runs.saturating_add(1);
            state.enable(!trigger.is_once);
        });
        self.block(&trigger.actions)
    }
}
