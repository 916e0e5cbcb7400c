//! The profile, the faults and the log.

use samestep_core::{Subject, Tick};

use crate::limits::KEPT_FAULTS;
use crate::state::{Incident, LogLine, Site, Watch, all, edit, padded, unpadded};

/// A callback is disabled if it has three faults within fewer than this many ticks.
const FAULT_WINDOW_TICKS: u32 = 200;

/// Why a call was undone.
pub(crate) struct Failure {
    /// A file and a line. Empty if the script could not say.
    pub(crate) place: String,
    pub(crate) message: String,
}

impl Failure {
    /// `place: message`, with `otherwise` for a place that is not known.
    pub(crate) fn describe(&self, otherwise: &str) -> String {
        let place = if self.place.is_empty() { otherwise } else { &self.place };
        format!("{place}: {}", self.message).replace(char::is_control, " ")
    }
}

pub(crate) fn write_log(tick: &mut Tick<'_>, lines: &mut Vec<String>) {
    lines.drain(..).for_each(|line| tick.emit(Subject::World, LogLine { text: padded(&line) }));
}

pub(crate) fn note_work(tick: &mut Tick<'_>, site: u32, calls: u64, instructions: u64) {
    if let Some(site) = edit::<Site>(tick).get_mut(site as usize) {
        site.calls = site.calls.saturating_add(calls);
        site.instructions = site.instructions.saturating_add(instructions);
        site.most = site.most.max(instructions);
    }
}

/// Call it at most once a tick for a watch.
pub(crate) fn note_fault(tick: &mut Tick<'_>, watch: &Watch, failure: &Failure) {
    let now = tick.tick().saturating_add(1);
    let [last, oldest] = watch.fault_ticks;
    let is_disabled = oldest != 0 && now.saturating_sub(oldest) < FAULT_WINDOW_TICKS;
    if let Some(place) = Watch::position(tick, watch.serial) {
        edit::<Watch>(tick)[place].fault_ticks = [now, last];
        if is_disabled {
            edit::<Watch>(tick).remove(place);
        }
    }
    let mut origin = String::new();
    if let Some(site) = edit::<Site>(tick).get_mut(watch.site as usize) {
        site.faults = site.faults.saturating_add(1);
        site.disabled = if is_disabled { now } else { site.disabled };
        origin = unpadded(&site.place);
    }
    let place = padded(if failure.place.is_empty() { &origin } else { &failure.place });
    let incident = Incident { tick: now - 1, place, message: padded(&failure.message) };
    let excess = (all::<Incident>(tick).len() + 1).saturating_sub(KEPT_FAULTS);
    edit::<Incident>(tick).splice(0..excess, &[]);
    edit(tick).push(incident);
    let mut lines = vec![format!("fault: {}", failure.describe(&origin))];
    lines.extend(
        is_disabled.then(|| format!("the callback of {origin} is disabled after three faults")),
    );
    write_log(tick, &mut lines);
}
