//! Calls a script, and undoes the call if it fails.

use samestep_core::{Definition, Setting, Tick, View};

use crate::diagnostics::Failure;
use crate::host::{Host, Stage};
use crate::instances::Instance;
use crate::sandbox::{Entry, Stop};
use crate::state;

pub(crate) const BUDGET_ID: &str = "sim.scripts.budget";
const BUDGET: Setting<i64> = Setting::new(BUDGET_ID);
/// A larger world than this gets a larger budget, in proportion.
const ENTITIES_PER_BUDGET: i64 = 5000;
/// The budget for a stopped script to report where it was.
const LOCATION_BUDGET: i64 = 1_000_000;
const CALL_COST: i64 = 1000;

/// The instructions that one callback may run in a tick.
pub(crate) fn budget(view: &View<'_>) -> i64 {
    view.setting(BUDGET) * (view.entity_count() as i64).max(ENTITIES_PER_BUDGET)
        / ENTITIES_PER_BUDGET
}

pub(crate) struct Caller<'a> {
    pub(crate) game: &'a Definition,
    pub(crate) instances: &'a mut [Instance],
    pub(crate) stage: Stage,
    pub(crate) log: Vec<String>,
}

impl Caller<'_> {
    /// Makes calls one after another. If one fails, its changes to the world and the script stay.
    pub(crate) fn call(
        &mut self,
        tick: &mut Tick<'_>,
        script: usize,
        calls: Vec<(Entry, Vec<u8>)>,
        fuel: &mut i64,
    ) -> Result<(), Failure> {
        let Instance { name, module, machine, .. } = &mut self.instances[script];
        let (game, stage, log) = (self.game, self.stage, &mut self.log);
        let mut host = Host { tick, game, script: script as u8, name, module, stage, log, fuel: 0 };
        let outcome = calls.into_iter().try_for_each(|(entry, argument)| {
            *fuel -= CALL_COST + argument.len() as i64 * 4;
            machine.call(entry, argument, fuel, &mut |request, fuel| host.answer(request, fuel))
        });
        // An operation is paid for before it is done, so what was overdrawn was not spent.
        *fuel = (*fuel).max(-1);
        let has_overrun = matches!(outcome, Err(Stop::OverBudget));
        let mut message = match outcome {
            Ok(()) => return Ok(()),
            Err(Stop::Failed { message, place }) => return Err(Failure { place, message }),
            Err(Stop::OverBudget) => format!("it ran over its budget, `{BUDGET_ID}`"),
            Err(Stop::Trapped(cause)) => cause,
        };
        host.stage = Stage::Loading;
        let told = machine.call(
            Entry::Where,
            Vec::new(),
            &mut { LOCATION_BUDGET },
            &mut |request, fuel| host.answer(request, fuel),
        );
        let place = if let Err(Stop::Failed { place, .. }) = told { place } else { String::new() };
        if has_overrun && !place.is_empty() {
            // A script knows only the last place that it has noted, such as a call.
            message += ", in the function at this line";
        }
        Err(Failure { place, message })
    }

    /// [`call`](Self::call), undone in the world and in the script if it fails. Undoing is charged
    /// to the budget too.
    pub(crate) fn attempt(
        &mut self,
        tick: &mut Tick<'_>,
        script: usize,
        calls: Vec<(Entry, Vec<u8>)>,
        fuel: &mut i64,
    ) -> Result<(), Failure> {
        // Loading has checked the image, so only the machine's own memory running out can fail here.
        let stop = |tick: &Tick<'_>, message: String| {
            tick.fail(&message);
            Failure { place: String::new(), message }
        };
        self.instances[script].catch_up(tick, script).map_err(|cause| stop(tick, cause))?;
        let earlier = self.instances[script].machine.calls();
        let Err(failure) = tick.attempt(|tick| self.call(tick, script, calls, fuel)) else {
            return Ok(());
        };
        let instance = &mut self.instances[script];
        *fuel -= LOCATION_BUDGET + instance.machine.image_words() as i64;
        instance
            .machine
            .rewind(state::image(tick, script), earlier)
            .map_err(|cause| stop(tick, cause))?;
        if earlier > 0 {
            instance.save(tick, script);
        }
        Err(failure)
    }

    pub(crate) fn save(&mut self, tick: &mut Tick<'_>) {
        let instances = self.instances.iter_mut().enumerate();
        instances
            .filter(|(_, it)| it.has_unsaved_calls())
            .for_each(|(script, it)| it.save(tick, script));
    }
}
