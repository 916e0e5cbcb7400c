//! Orders to a point that the terrain keeps a unit from, such as one across a river.
//!
//! Such a unit is idle, since most rivers never get a bridge. It takes its task up again if one does.

use samestep_core::{Audience, Builder, Entity, Tick, record};

use super::queue::{self, Job, Task, TaskDetails};
use crate::movement::{self, destination};

record! {
    struct Stranded = "rts.stranded" {
        task: Task,
        details: TaskDetails,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Stranded>();
    game.present::<Stranded>(Audience::Private);
}

/// Ends a unit's last task, and keeps it if the unit has stopped short of its point.
pub(super) fn finish(tick: &mut Tick<'_>, unit: Entity, Job { task, details }: Job) {
    if movement::stay_stranded(tick, unit, |tick| queue::start_next(tick, unit)) {
        tick.add(unit, Stranded { task, details: details.unwrap_or_default() });
    }
}

pub(super) fn forget(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Stranded>(unit);
}

/// Gives their tasks back to the units for which a way has opened.
pub(super) fn resume(tick: &mut Tick<'_>) {
    tick.visit::<&Stranded>(|tick, unit| {
        let Some(&Stranded { task, details }) = tick.get(unit) else { return };
        if tick.has::<Task>(unit) {
            // It has gone for an enemy since.
            forget(tick, unit);
            movement::give_up(tick, unit);
        } else if destination(tick, unit).is_some() {
            let details = Some(details).filter(|it| it.order.kind == task.kind);
            queue::replace(tick, unit, Job { task, details });
            queue::follow_owner(tick, unit);
        }
    });
}
