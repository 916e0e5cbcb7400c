//! One tick of scripts: whom it concerns, and what each may spend.

use samestep_core::Tick;
use samestep_scenario::Victory;

use crate::calls::{Caller, budget};
use crate::happenings::{Happenings, Round};
use crate::host::Stage;
use crate::instances::{Continuity, Instances, instantiate};
use crate::ledger::{self, Failure};
use crate::sandbox::Entry;
use crate::state::{self, Awaited, Watch, all, edit};

/// All callbacks together get so many budgets in a tick.
const SHARED_BUDGETS: i64 = 4;
/// When those are spent, each still gets this part of one, so that small ones are not blamed.
const ASSURED_SHARE: i64 = 100;
/// When so many are spent, the tick's other callbacks do not run.
const MOST_BUDGETS: i64 = 8;
/// For each event that is looked at for a callback.
const EVENT_COST: i64 = 50;

pub(crate) fn run(tick: &mut Tick<'_>) {
    if all::<Watch>(tick).is_empty() || tick.singleton::<Victory>().is_decided.get() {
        return;
    }
    let mut cache = tick.cache_mut::<Instances>();
    let Instances { game, all: instances } = &mut *cache;
    let happenings = Happenings::gather(tick, game);
    if all::<Watch>(tick).iter().all(|it| happenings.candidates(tick, game, it, Round::First) == 0)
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
        instances.iter_mut().for_each(|instance| instance.fall_behind());
    }
    let mut caller = Caller { game, instances, stage: Stage::Playing, log: Vec::new() };
    // Storage is taken from each script once, after all its calls. If that fails, nobody knows
    // which call spoilt it, so the tick's calls are made again, with the storage taken after each.
    if tick.attempt(|tick| Dispatcher::new(&mut caller, &happenings, false).run(tick)).is_err() {
        caller.instances.iter_mut().for_each(|instance| instance.fall_behind());
        caller.log.clear();
        Dispatcher::new(&mut caller, &happenings, true).run(tick).ok();
    }
    caller.save(tick);
    tick.cache_mut::<Continuity>().0 = true;
}

struct Dispatcher<'a, 'c> {
    caller: &'a mut Caller<'c>,
    happenings: &'a Happenings,
    stores_after_each: bool,
    spent: i64,
    /// A bit for each script whose storage may have changed since it was taken.
    unstored: u64,
}

impl<'a, 'c> Dispatcher<'a, 'c> {
    fn new(
        caller: &'a mut Caller<'c>,
        happenings: &'a Happenings,
        stores_after_each: bool,
    ) -> Self {
        Self { caller, happenings, stores_after_each, spent: 0, unstored: 0 }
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
                        .clamp(budget / ASSURED_SHARE, budget);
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
            ledger::note_work(tick, site, 1, (budget - fuel) as u64);
        }
        ledger::write_log(tick, &mut self.caller.log);
        Ok(())
    }

    /// Calls a watch's callback for each time that its event has happened in this tick.
    fn take_turn(&mut self, tick: &mut Tick<'_>, watch: &Watch, round: Round, allowance: i64) {
        let (game, script) = (self.caller.game, usize::from(watch.script));
        let (mut fuel, mut calls, mut first_failure) = (allowance, 0, None);
        let stores = self.caller.instances[script].machine.has(Entry::Store);
        for nth in 0..self.happenings.candidates(tick, game, watch, round) {
            self.spent += EVENT_COST * i64::from(!watch.is_of_region());
            let Some(argument) = self.happenings.argument(tick, game, watch, (round, nth)) else {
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
        ledger::write_log(tick, &mut self.caller.log);
        ledger::note_work(tick, watch.site, calls, (allowance - fuel) as u64);
        if let Some(failure) =
            first_failure.filter(|_| watch.fault_ticks[0] != tick.tick().saturating_add(1))
        {
            ledger::note_fault(tick, watch, &failure);
        }
    }
}
