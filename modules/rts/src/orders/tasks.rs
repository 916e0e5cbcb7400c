//! Starting, following and finishing each unit's tasks.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::{sift, usual_share};
use samestep_core::{
    Audience, Builder, Cache, Definition, Entity, Subject, System, Tick, View, fx, record,
};

use super::{OrderKind, engagement};
use crate::combat::{Aim, Duty};
use crate::movement::{self, Braced, JourneyEnded, Place, destination};
use crate::navigation::Navigation;
use crate::vision::sees_entity;

const SYSTEM: &str = "rts.orders.advance";
/// How far a target may stray from where a large group is heading before it gets a new flow field.
const FIELD_SLACK: Fixed = fx!(8);

/// How far from its target, and from being in range, an attacker must end up to give up.
const REACH_SLACK: Fixed = fx!(2);

/// A patrol whose points are all within so many metres is played only once.
const SHORTEST_ROUND: Fixed = fx!(0.5);

/// The task's group is worth a flow field.
const SHARES_FIELD: u16 = 1;
/// The task's target was no ally when the attack was ordered, so it ends if that becomes one.
const IS_HOSTILE: u16 = 2;

record! {
    /// One unit's share of an order. The component is the one that it works on, and its list holds
    /// those that wait. An idle unit has none.
    ///
    /// Change them only with [`give_order`](crate::give_order).
    pub struct Task = "rts.task" {
        /// Its own place.
        pub place: Vector2,
        /// The middle of its group's places.
        pub goal: Vector2,
        /// What it attacks.
        pub target: Entity,
        /// What it does.
        pub kind: OrderKind,
        spread: u16,
        /// The bits `SHARES_FIELD` and `IS_HOSTILE`.
        shares_field: u16,
    }

    /// Whose orders a unit's tasks are.
    struct Allegiance = "rts.allegiance" {
        owner: u8,
    }

    /// The event for a unit that has reached its place in a move, an attack-move or a patrol. Its
    /// subject is the unit.
    pub struct Arrived = "rts.arrived" {
        /// The order's point, or the nearest one that could be reached.
        pub goal: Vector2,
    }
}

impl Task {
    pub(super) fn new(kind: OrderKind, place: Place, target: Entity) -> Self {
        let Place { place, goal, spread, shares_field, .. } = place;
        let target = if kind == OrderKind::ATTACK { target } else { Entity::NULL };
        Self { place, goal, target, kind, spread, shares_field: shares_field.into() }
    }

    /// The task as it is given to `unit` now.
    pub(super) fn for_unit(mut self, view: &View<'_>, unit: Entity) -> Self {
        if self.kind == OrderKind::ATTACK && !are_allies(view, unit, self.target) {
            self.shares_field |= IS_HOSTILE;
        }
        self
    }

    fn destination(&self) -> Place {
        let Self { place, goal, spread, shares_field, .. } = *self;
        Place { place, goal, asked: goal, spread, shares_field: shares_field & SHARES_FIELD != 0 }
    }

    /// Whether it would never end, and so gives way to whatever is queued.
    fn is_open_ended(&self) -> bool {
        self.kind == OrderKind::HOLD || self.kind == OrderKind::GUARD
    }
}

/// Working memory: the units whose tasks need watching in this tick.
struct Watched(Vec<Entity>);

impl Cache for Watched {
    const ID: &'static str = "rts.orders.watched";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self(Vec::new())
    }
}

pub(super) fn install(game: &mut Builder) {
    game.event::<Arrived>(Some(Audience::Owner));
    game.component::<Allegiance>();
    game.present::<Allegiance>(Audience::Private);
    game.cache::<Watched>();
    let system = System::new(SYSTEM).after(movement::STEER_SYSTEM).before(movement::CROWD_SYSTEM);
    game.system(system, |tick| {
        drop(Navigation::current(tick));
        finish_journeys(tick);
        watch(tick);
    });
}

/// Drops the orders that a unit has from a former owner.
pub(super) fn follow_owner(tick: &mut Tick<'_>, unit: Entity) {
    if !serves_its_owner(tick, unit) {
        if tick.has::<Allegiance>(unit) && tick.has::<Task>(unit) {
            drop_all(tick, unit);
        }
        let owner = tick.owner(unit).0;
        tick.add(unit, Allegiance { owner });
    }
}

#[inline]
fn serves_its_owner(view: &View<'_>, unit: Entity) -> bool {
    view.get::<Allegiance>(unit).is_some_and(|known| known.owner == view.owner(unit).0)
}

fn are_allies(view: &View<'_>, a: Entity, b: Entity) -> bool {
    view.are_allies(view.owner(a), view.owner(b))
}

/// Leaves a unit idle.
pub(super) fn drop_all(tick: &mut Tick<'_>, unit: Entity) {
    if !tick.list::<Task>(unit).is_empty()
        && let Some(mut queue) = tick.list_mut::<Task>(unit)
    {
        queue.clear();
    }
    end(tick, unit);
}

pub(super) fn append(tick: &mut Tick<'_>, unit: Entity, task: Task) {
    if tick.get::<Task>(unit).is_none_or(Task::is_open_ended) {
        end(tick, unit);
        start(tick, unit, task);
    } else if let Some(mut queue) = tick.list_mut(unit) {
        queue.push(task);
    }
}

fn end(tick: &mut Tick<'_>, unit: Entity) {
    if tick.get::<Task>(unit).is_some_and(|task| task.kind == OrderKind::HOLD) {
        tick.remove::<Braced>(unit);
    }
    tick.remove::<Task>(unit);
    movement::halt(tick, unit);
    engagement::break_off(tick, unit);
    assign(tick, unit, Duty::FREE, Entity::NULL);
}

fn start(tick: &mut Tick<'_>, unit: Entity, task: Task) {
    if task.kind == OrderKind::STOP {
        return;
    }
    tick.add(unit, task);
    match task.kind {
        OrderKind::MOVE => assign(tick, unit, Duty::TRAVEL, Entity::NULL),
        OrderKind::ATTACK => assign(tick, unit, Duty::FOCUS, task.target),
        OrderKind::HOLD => {
            tick.add(unit, Braced {});
            return assign(tick, unit, Duty::STAND, Entity::NULL);
        }
        _ => {}
    }
    movement::set_out(tick, unit, task.destination());
}

fn assign(tick: &mut Tick<'_>, unit: Entity, duty: Duty, target: Entity) {
    if let Some(aim) = tick.get_mut::<Aim>(unit) {
        *aim = Aim { target, duty, reload: aim.reload, stance: aim.stance, ..Aim::default() };
    }
}

fn start_next(tick: &mut Tick<'_>, unit: Entity) {
    end(tick, unit);
    while !tick.list::<Task>(unit).is_empty()
        && tick.get::<Task>(unit).is_none_or(Task::is_open_ended)
        && let Some(task) = tick.list_mut(unit).and_then(|mut queue| queue.remove(0))
    {
        append(tick, unit, task);
    }
}

fn finish_journeys(tick: &mut Tick<'_>) {
    for nth in 0.. {
        let Some((Subject::Entity(unit), JourneyEnded { goal })) = tick.event(nth) else { break };
        follow_owner(tick, unit);
        let Some(&task) = tick.get::<Task>(unit) else { continue };
        if task.kind == OrderKind::ATTACK {
            // An attacker stays on its target, unless the ground keeps it out of range.
            let is_short = tick.get::<Aim>(unit).is_some_and(|aim| aim.shortfall > REACH_SLACK);
            if !is_short || goal.is_within(task.goal, REACH_SLACK) {
                continue;
            }
        } else if task.kind != OrderKind::GUARD {
            tick.emit(unit, Arrived { goal });
        }
        if goes_round_again(&task, tick.list(unit))
            && let Some(mut queue) = tick.list_mut(unit)
        {
            queue.push(task);
        }
        start_next(tick, unit);
    }
}

/// A round that never leaves the spot would end, and say so, on every tick.
fn goes_round_again(finished: &Task, waiting: &[Task]) -> bool {
    let is_patrol = |task: &Task| task.kind == OrderKind::PATROL;
    is_patrol(finished)
        && waiting.iter().all(is_patrol)
        && waiting.iter().any(|next| !next.place.is_within(finished.place, SHORTEST_ROUND))
}

fn watch(tick: &mut Tick<'_>) {
    let Watched(watched) = &mut *tick.cache_mut::<Watched>();
    watched.clear();
    watched.reserve(usual_share(tick));
    sift(
        tick.jobs(),
        tick.chunks::<&Task>(),
        |unit, task| {
            let fights = matches!(task.kind, OrderKind::ATTACK | OrderKind::GUARD);
            (fights || !serves_its_owner(tick, unit)).then_some(unit)
        },
        |unit| watched.push(unit),
    );
    watched.sort_unstable_by_key(|unit| unit.index());
    for &unit in watched.iter() {
        follow_owner(tick, unit);
        let Some(&task) = tick.get::<Task>(unit) else { continue };
        if task.kind == OrderKind::ATTACK {
            pursue(tick, unit, task);
        } else if task.kind == OrderKind::GUARD && is_unoccupied(tick, unit) {
            movement::set_out(tick, unit, task.destination());
        }
    }
}

fn is_unoccupied(view: &View<'_>, unit: Entity) -> bool {
    !engagement::is_engaged(view, unit) && destination(view, unit).is_none()
}

fn pursue(tick: &mut Tick<'_>, unit: Entity, task: Task) {
    let position = |entity| tick.get::<Transform>(entity).map(|at| at.position.xy());
    let ends = position(unit).zip(position(task.target)).filter(|_| tick.is_alive(task.target));
    let is_won_over = task.shares_field & IS_HOSTILE != 0 && are_allies(tick, unit, task.target);
    let Some((own, goal)) = ends.filter(|_| !is_won_over) else { return start_next(tick, unit) };
    let aim = tick.get::<Aim>(unit).filter(|aim| aim.target == task.target);
    if !movement::is_mobile(tick, unit) && aim.is_some_and(|aim| aim.shortfall > Fixed::ZERO) {
        return start_next(tick, unit);
    }
    // One that has just begun has not yet aimed, and must not learn where a hidden target is.
    let is_seen =
        |aim: &Aim| aim.offset != Vector2::ZERO || sees_entity(tick, tick.owner(unit), task.target);
    if !aim.is_some_and(is_seen) {
        end(tick, unit);
        let search = Task { kind: OrderKind::ATTACK_MOVE, target: Entity::NULL, ..task };
        start(tick, unit, search);
        if destination(tick, unit).is_none() {
            start_next(tick, unit);
        }
        return;
    }
    // All who attack one target look on the same tick, so that they share one new field.
    let looks = tick.tick().wrapping_add(task.target.index());
    if !looks.is_multiple_of(tick.tick_rate().div_ceil(2)) || engagement::is_engaged(tick, unit) {
        return;
    }
    let slack = match task.shares_field & SHARES_FIELD {
        0 => Fixed::ONE + own.distance(goal) * fx!(0.125),
        _ => FIELD_SLACK,
    };
    let is_waiting = is_unoccupied(tick, unit);
    if is_waiting || !goal.is_within(task.goal, slack) {
        let shares_field = task.shares_field & if is_waiting { !SHARES_FIELD } else { u16::MAX };
        let task = Task { place: goal, goal, shares_field, ..task };
        tick.add(unit, task);
        movement::set_out(tick, unit, task.destination());
    }
}
