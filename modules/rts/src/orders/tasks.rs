//! The system that takes each unit's task a tick further.

use samestep_core::math::Vector2;
use samestep_core::parallel::{Sifted, sift_changed, usual_share};
use samestep_core::{Audience, Builder, Cache, Definition, Entity, Subject, System, Tick, record};

use super::breach::Breaches;
use super::order::OrderKind;
use super::queue::{self, Allegiance, HAS_STOPPED, IS_UNASKED, Job, Task};
use super::{
    attack, casting, closing, custom, homing, march, rearguard, reprisal, stranded, transport,
};
use crate::combat::{Duty, assign};
use crate::movement::{self, JourneyEnded, destination};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;

pub(super) const SYSTEM: &str = "rts.orders.advance";

record! {
    /// The event for a unit that has reached its place in a move, an attack-move or a patrol, or the
    /// end of an approach. Its subject is the unit.
    pub struct Arrived = "rts.arrived" {
        /// The order's point, or the nearest one that could be reached.
        pub goal: Vector2,
    }
}

/// Working memory: the units whose tasks need watching in this tick.
struct Watched(Vec<Entity>, Sifted);

impl Cache for Watched {
    const ID: &'static str = "rts.orders.watched";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self(Vec::new(), Sifted::default())
    }
}

pub(super) fn install(game: &mut Builder) {
    game.event::<Arrived>(Some(Audience::Owner));
    game.cache::<Watched>();
    stranded::install(game);
    let system = System::new(SYSTEM).after(movement::STEER_SYSTEM).before(movement::CROWD_SYSTEM);
    game.system(system, |tick| {
        drop(Navigation::followed(tick));
        stranded::resume(tick);
        finish_journeys(tick);
        watch(tick);
        custom::run(tick);
        march::keep_together(tick);
        rearguard::hold_back(tick);
        march::dress(tick);
        homing::run(tick);
    });
}

fn finish_journeys(tick: &mut Tick<'_>) {
    for nth in 0.. {
        let Some((Subject::Entity(unit), JourneyEnded { goal })) = tick.event(nth) else { break };
        queue::follow_owner(tick, unit);
        let Some(job) = Job::current(tick, unit) else { continue };
        match job.task.kind {
            OrderKind::ATTACK | OrderKind::ATTACK_GROUND => {
                attack::stop_short(tick, unit, job.task, goal);
            }
            OrderKind::GUARD if reprisal::end_search(tick, unit) => {}
            OrderKind::GUARD if job.details.is_none() => queue::start_next(tick, unit),
            kind if kind.is_march() => arrive(tick, unit, job, goal),
            kind => {
                queue::mark(tick, unit, HAS_STOPPED, true);
                if kind == OrderKind::GUARD && job.task.target.is_null() {
                    march::start_dressing(tick, unit, &job);
                }
            }
        }
    }
}

fn arrive(tick: &mut Tick<'_>, unit: Entity, job: Job, goal: Vector2) {
    if !job.task.has(IS_UNASKED) {
        tick.emit(unit, Arrived { goal });
    }
    queue::go_round_again(tick, unit, job);
    if !queue::is_last(tick, unit) {
        queue::start_next(tick, unit);
    } else if movement::is_cut_off(tick, unit) {
        // It goes on when a way opens, and meanwhile defends itself.
        queue::mark(tick, unit, HAS_STOPPED, true);
        assign(tick, unit, Duty::FREE, Entity::NULL);
    } else {
        stranded::finish(tick, unit, job);
        march::start_dressing(tick, unit, &job);
    }
}

fn watch(tick: &mut Tick<'_>) {
    let Watched(watched, sifted) = &mut *tick.cache_mut::<Watched>();
    watched.clear();
    watched.reserve(usual_share(tick));
    sift_changed(
        tick.jobs(),
        (tick.chunks::<(&Task, &Allegiance)>(), sifted),
        |unit, (task, allegiance)| {
            look_ahead(task);
            let is_passive = task.kind.is_march() || task.kind == OrderKind::HOLD;
            let needs_watching = !is_passive || task.has(HAS_STOPPED);
            (needs_watching || allegiance.owner != tick.owner(unit).0).then_some(unit)
        },
        |unit| watched.push(unit),
    );
    for (all, sworn) in tick.chunks::<&Task>().zip(tick.chunks::<(&Task, &Allegiance)>()) {
        if all.count() != sworn.count() {
            all.for_each(|unit, _| watched.extend((!tick.has::<Allegiance>(unit)).then_some(unit)));
        }
    }
    watched.sort_unstable_by_key(|unit| unit.index());
    let mut breaches = Breaches::default();
    for &unit in watched.iter() {
        queue::follow_owner(tick, unit);
        let Some(Job { task, details }) = Job::current(tick, unit) else { continue };
        match (task.kind, details.as_ref().map(|details| &details.order)) {
            (OrderKind::ATTACK, _) => attack::pursue(tick, unit, task),
            (OrderKind::ATTACK_GROUND, _) => attack::bombard(tick, unit, task),
            (OrderKind::GUARD, order) => closing::guard(tick, unit, task, order),
            (OrderKind::FOLLOW, Some(order)) => closing::follow(tick, unit, task, order),
            (OrderKind::APPROACH, Some(order)) => closing::draw_near(tick, unit, order),
            (OrderKind::ENTER, Some(order)) => transport::enter(tick, unit, task, order),
            (OrderKind::UNLOAD, Some(order)) => transport::unload(tick, unit, task, order),
            (OrderKind::LEAVE, Some(order)) => transport::leave(tick, unit, order),
            (OrderKind::CAST, Some(order)) => casting::cast(tick, unit, task, order),
            // A way has opened for one that was cut off.
            (kind, _) if kind.is_march() && destination(tick, unit).is_some() => {
                queue::mark(tick, unit, HAS_STOPPED, false);
                queue::take_duty(tick, unit, &task);
            }
            (OrderKind::ATTACK_MOVE, _) if task.has(HAS_STOPPED) => {
                breaches.seek(tick, unit, Job { task, details });
            }
            _ => {}
        }
    }
}
