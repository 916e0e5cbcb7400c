//! Runs one tick of scripts: calls the callbacks whose events have happened, and enforces their
//! budgets.

use samestep_core::Tick;
use samestep_scenario::Victory;

use crate::calls::{Caller, budget};
use crate::diagnostics::{self, Failure};
use crate::host::Stage;
use crate::instances::{Continuity, Instances, instantiate};
use crate::sandbox::Entry;
use crate::state::{self, Awaited, Watch, all, edit};
use crate::tick_events::{Round, TickEvents};

/// All callbacks together get this many budgets in a tick.
const SHARED_BUDGETS: i64 = 4;
/// When those are spent, each callback still gets one budget divided by this, so that a cheap one
/// never faults.
const MIN_SHARE_DIVISOR: i64 = 100;
/// When this many are spent, the tick's other callbacks do not run.
const MOST_BUDGETS: i64 = 8;
/// The cost of each event that is examined for a callback.
const EVENT_COST: i64 = 50;

pub(crate) fn run(tick: &mut Tick<'_>) {
    if all::<Watch>(tick).is_empty() || tick.singleton::<Victory>().is_decided.get() {
        return;
    }
    let mut cache = tick.cache_mut::<Instances>();
    let Instances { game, all: instances } = &mut *cache;
    let tick_events = TickEvents::gather(tick, game);
    if all::<Watch>(tick).iter().all(|it| tick_events.candidates(tick, game, it, Round::First) == 0)
    {
        return;
    }
    let instances = match instances {
        Some(instances) => instances,
        None => match instantiate(game, tick.setup()) {
            Ok(made) => instances.insert(made),
            Err((_, cause)) => return tick.fail(cause),
        },
    };
    if !tick.cache::<Continuity>().0 {
        instances.iter_mut().for_each(|instance| instance.mark_stale());
    }
    let mut caller = Caller { game, instances, stage: Stage::Playing, log: Vec::new() };
    // Storage is read from each script once, after all its calls. If that fails, the call at fault
    // is unknown, so the tick's calls are repeated with the storage read after each.
    if tick.attempt(|tick| Dispatcher::new(&mut caller, &tick_events, false).run(tick)).is_err() {
        caller.instances.iter_mut().for_each(|instance| instance.mark_stale());
        caller.log.clear();
        Dispatcher::new(&mut caller, &tick_events, true).run(tick).ok();
    }
    caller.save(tick);
    tick.cache_mut::<Continuity>().0 = true;
}

struct Dispatcher<'a, 'c> {
    caller: &'a mut Caller<'c>,
    tick_events: &'a TickEvents,
    stores_after_each: bool,
    spent: i64,
    /// A bit for each script whose storage may have changed since it was taken.
    unstored: u64,
}

impl<'a, 'c> Dispatcher<'a, 'c> {
    fn new(
        caller: &'a mut Caller<'c>,
        tick_events: &'a TickEvents,
        stores_after_each: bool,
    ) -> Self {
        Self { caller, tick_events, stores_after_each, spent: 0, unstored: 0 }
    }

    /// Watches that are added meanwhile wait for the next tick.
    fn run(mut self, tick: &mut Tick<'_>) -> Result<(), Failure> {
        let (budget, serials): (_, Vec<_>) =
            (budget(tick), all::<Watch>(tick).iter().map(|it| it.serial).collect());
        for round in [Round::First, Round::Passers] {
            for &serial in &serials {
                if let Some(place) =
                    Watch::position(tick, serial).filter(|_| self.spent < budget * MOST_BUDGETS)
                {
                    let allowance = (budget * SHARED_BUDGETS - self.spent)
                        .clamp(budget / MIN_SHARE_DIVISOR, budget);
                    let watch = all::<Watch>(tick)[place];
                    self.take_turn(tick, &watch, round, allowance);
                }
            }
        }
        for script in
            (0..self.caller.instances.len()).filter(|script| self.unstored >> script & 1 == 1)
        {
            let mut fuel = budget;
            self.caller.call(tick, script, vec![(Entry::Store, Vec::new())], &mut fuel)?;
            let site =
                state::site(tick, &format!("{}: storage", self.caller.instances[script].name));
            diagnostics::note_work(tick, site, 1, (budget - fuel) as u64);
        }
        diagnostics::write_log(tick, &mut self.caller.log);
        Ok(())
    }

    /// Calls a watch's callback for each time that its event has happened in this tick.
    fn take_turn(&mut self, tick: &mut Tick<'_>, watch: &Watch, round: Round, allowance: i64) {
        let (game, script) = (self.caller.game, usize::from(watch.script));
        let (mut fuel, mut calls, mut first_failure) = (allowance, 0, None);
        let stores = self.caller.instances[script].machine.has(Entry::Store);
        for nth in 0..self.tick_events.candidates(tick, game, watch, round) {
            self.spent += EVENT_COST * i64::from(!watch.is_of_region());
            let Some(argument) = self.tick_events.argument(tick, game, watch, (round, nth)) else {
                continue;
            };
            let mut entries = vec![(Entry::Callback(watch.callback), argument)];
            entries.extend((stores && self.stores_after_each).then(|| (Entry::Store, Vec::new())));
            let outcome = self.caller.attempt(tick, script, entries, &mut fuel);
            calls += 1;
            self.unstored |=
                u64::from(stores && !self.stores_after_each && outcome.is_ok()) << script;
            let place = Watch::position(tick, watch.serial);
            if let Some(place) = place.filter(|_| {
                watch.awaited == Awaited::BEGINNING || watch.is_once.get() && outcome.is_ok()
            }) {
                edit::<Watch>(tick).remove(place);
            }
            first_failure = first_failure.or(outcome.err());
            if fuel < 0 && first_failure.is_some() || Watch::position(tick, watch.serial).is_none()
            {
                break;
            }
        }
        if calls == 0 {
            return;
        }
        self.spent += allowance - fuel;
        diagnostics::write_log(tick, &mut self.caller.log);
        diagnostics::note_work(tick, watch.site, calls, (allowance - fuel) as u64);
        if let Some(failure) =
            first_failure.filter(|_| watch.fault_ticks[0] != tick.tick().saturating_add(1))
        {
            diagnostics::note_fault(tick, watch, &failure);
        }
    }
}
