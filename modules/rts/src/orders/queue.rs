//! Each unit's one queue of tasks: adding to it, and starting and ending what is in it.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Audience, Builder, Entity, Subject, Tick, View, record};

use super::order::{Order, OrderKind};
use super::{engagement, march, reprisal, stranded, targets};
use crate::combat::{self, Duty, assign};
use crate::movement::{self, Braced, Firm, Place};

/// The task's group is worth a flow field.
pub(super) const SHARES_FIELD: u16 = 1;
/// The task's target was no ally when the attack was ordered, so it ends if that becomes one.
pub(super) const IS_HOSTILE: u16 = 1 << 1;
/// The unit has got as near as it will for now.
pub(super) const HAS_STOPPED: u16 = 1 << 2;
/// The work itself has begun: the casting, the shooting, or the game's handler.
pub(super) const HAS_BEGUN: u16 = 1 << 3;
/// The team saw the target when the last tick ended.
pub(super) const WAS_SEEN: u16 = 1 << 4;
/// The target is of a kind that the team remembers.
pub(super) const IS_LANDMARK: u16 = 1 << 5;
/// The team knows that the target is no more.
pub(super) const IS_GONE: u16 = 1 << 6;
/// The group has both armed and unarmed units, and fights on its way.
pub(super) const IS_MIXED: u16 = 1 << 7;
/// Its place is one in a formation.
const IS_RANKED: u16 = 1 << 8;
/// The unit took it on by itself, so its owner hears of neither its end nor its failure.
pub(super) const IS_UNASKED: u16 = 1 << 9;
/// Others have every place at its target, and it stands until one is free.
pub(super) const IS_WAITING: u16 = 1 << 10;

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
        /// Its order's target.
        pub target: Entity,
        /// What it does.
        pub kind: OrderKind,
        spread: u16,
        /// The bit `SHARES_FIELD`, and the other flags.
        shares_field: u16,
    }

    /// The rest of a task whose order says more than a [`Task`] holds, such as an ability.
    ///
    /// The component belongs to the current task. The list's elements belong to the waiting tasks
    /// with the same positions; a task that needs none has a `stop` order there, or lies past its end.
    pub struct TaskDetails = "rts.task_details" {
        /// The order. If it has a target, `point` is where the team last saw that.
        pub order: Order,
        /// The tick on which it was given.
        pub given_tick: u32,
        /// For how many ticks the unit has been casting.
        pub cast_ticks: u32,
        /// The weapon's reload on the last tick, which rises with a shot at the ground.
        pub(super) reload: u32,
        /// How often in a row the unit has stopped short of its target.
        pub(super) misses: u32,
    }

    /// Whose orders a unit's tasks are.
    pub(super) struct Allegiance = "rts.allegiance" {
        pub(super) owner: u8,
    }
}

impl Task {
    pub(super) fn new(kind: OrderKind, place: Place, target: Entity) -> Self {
        let Place { place, goal, spread, shares_field, is_ranked, .. } = place;
        let mut task =
            Self { place, goal, target, kind, spread, shares_field: shares_field.into() };
        task.set(IS_RANKED, is_ranked);
        task
    }

    #[inline]
    pub(super) fn has(&self, flag: u16) -> bool {
        self.shares_field & flag != 0
    }

    pub(super) fn set(&mut self, flag: u16, is_on: bool) {
        self.shares_field =
            if is_on { self.shares_field | flag } else { self.shares_field & !flag };
    }

    pub(super) fn destination(&self) -> Place {
        let Self { place, goal, spread, .. } = *self;
        let (shares_field, is_ranked) = (self.has(SHARES_FIELD), self.has(IS_RANKED));
        Place { place, goal, asked: goal, spread, shares_field, is_ranked }
    }

    /// Whether it would never end, and so gives way to whatever is queued.
    fn is_open_ended(&self) -> bool {
        matches!(self.kind, OrderKind::HOLD | OrderKind::GUARD)
            || self.kind.is_march() && self.has(HAS_STOPPED)
    }
}

impl TaskDetails {
    fn new(view: &View<'_>, order: Order) -> Self {
        Self { order, given_tick: view.tick(), ..Self::default() }
    }
}

/// A task with its details.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub(super) task: Task,
    pub(super) details: Option<TaskDetails>,
}

impl Job {
    /// It has details only if it needs them, since most units only move and attack.
    pub(super) fn new(view: &View<'_>, order: Order, place: Place) -> Self {
        let is_plain = match order.kind {
            OrderKind::STOP | OrderKind::HOLD | OrderKind::ATTACK => true,
            kind => {
                kind.is_march()
                    && order.formation.key().0 == 0
                    && order.facing == Vector2::ZERO
                    && place.asked == place.goal
            }
        };
        let details = (!is_plain).then(|| TaskDetails::new(view, order));
        Self { task: Task::new(order.kind, place, order.target), details }
    }

    /// For a group of armed and unarmed units, who find each other by their details.
    pub(super) fn mixed(view: &View<'_>, order: Order, place: Place) -> Self {
        let mut task = Task::new(order.kind, place, order.target);
        task.set(IS_MIXED, true);
        Self { task, details: Some(TaskDetails::new(view, order)) }
    }

    pub(super) fn current(view: &View<'_>, unit: Entity) -> Option<Self> {
        Some(Self { task: *view.get(unit)?, details: view.get(unit).copied() })
    }

    /// The same job, as it was before the unit worked on it.
    pub(super) fn afresh(mut self) -> Self {
        self.task.set(HAS_STOPPED | HAS_BEGUN | IS_WAITING, false);
        if let Some(details) = &mut self.details {
            (details.cast_ticks, details.reload, details.misses) = (0, 0, 0);
        }
        self
    }

    fn destination(&self) -> Place {
        let asked = self.details.map_or(self.task.goal, |details| details.order.point);
        Place { asked, ..self.task.destination() }
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Task>();
    game.list::<Task>();
    game.present::<Task>(Audience::Allies);
    game.component::<TaskDetails>();
    game.list::<TaskDetails>();
    game.present::<TaskDetails>(Audience::Allies);
    game.component::<Allegiance>();
    game.present::<Allegiance>(Audience::Private);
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

fn serves_its_owner(view: &View<'_>, unit: Entity) -> bool {
    view.get::<Allegiance>(unit).is_some_and(|known| known.owner == view.owner(unit).0)
}

pub(super) fn is_last(view: &View<'_>, unit: Entity) -> bool {
    view.list::<Task>(unit).is_empty()
}

pub(super) fn is_unasked(view: &View<'_>, unit: Entity) -> bool {
    view.get::<Task>(unit).is_some_and(|task| task.has(IS_UNASKED))
}

/// Sets or clears a flag of a unit's current task.
pub(super) fn mark(tick: &mut Tick<'_>, unit: Entity, flag: u16, is_on: bool) {
    if let Some(task) = tick.get_mut::<Task>(unit) {
        task.set(flag, is_on);
    }
}

/// Changes the details of a unit's current task.
pub(super) fn note(tick: &mut Tick<'_>, unit: Entity, change: impl FnOnce(&mut TaskDetails)) {
    tick.get_mut(unit).map(change);
}

/// Leaves a unit idle.
pub(super) fn drop_all(tick: &mut Tick<'_>, unit: Entity) {
    if !is_last(tick, unit) {
        tick.list_mut::<Task>(unit).into_iter().for_each(|mut tasks| tasks.clear());
        if !tick.list::<TaskDetails>(unit).is_empty() {
            tick.list_mut::<TaskDetails>(unit).into_iter().for_each(|mut list| list.clear());
        }
    }
    end(tick, unit);
}

pub(super) fn append(tick: &mut Tick<'_>, unit: Entity, job: Job) {
    if tick.get::<Task>(unit).is_none_or(Task::is_open_ended) {
        replace(tick, unit, job);
    } else {
        insert(tick, unit, tick.list::<Task>(unit).len(), job);
    }
}

/// Starts `job` at once. The one that it interrupts is the next, unless the unit gave it to itself.
pub(super) fn prepend(tick: &mut Tick<'_>, unit: Entity, job: Job) {
    let is_ordered = |it: &Job| it.task.kind != OrderKind::GUARD || it.details.is_some();
    if let Some(interrupted) = Job::current(tick, unit).filter(is_ordered) {
        insert(tick, unit, 0, interrupted.afresh());
    }
    insert(tick, unit, 0, job);
    start_next(tick, unit);
}

/// Puts `job` among those that wait.
pub(super) fn insert(tick: &mut Tick<'_>, unit: Entity, position: usize, job: Job) {
    let Some(mut tasks) = tick.list_mut::<Task>(unit) else { return };
    tasks.insert(position, job.task);
    if (job.details.is_some() || tick.list::<TaskDetails>(unit).len() > position)
        && let Some(mut list) = tick.list_mut::<TaskDetails>(unit)
    {
        (list.len()..position).for_each(|_| list.push(TaskDetails::default()));
        list.insert(position, job.details.unwrap_or_default());
    }
    targets::track(tick, unit, &job.task);
}

fn take_first(tick: &mut Tick<'_>, unit: Entity) -> Option<Job> {
    fn first<T: samestep_core::Record>(tick: &mut Tick<'_>, holder: Subject) -> Option<T> {
        tick.list::<T>(holder).first()?;
        tick.list_mut(holder)?.remove(0)
    }
    let task = first(tick, unit.into())?;
    let details = first::<TaskDetails>(tick, unit.into());
    Some(Job { task, details: details.filter(|it| it.order.kind != OrderKind::STOP) })
}

/// Ends the current task, and starts the next that waits.
pub(super) fn start_next(tick: &mut Tick<'_>, unit: Entity) {
    end(tick, unit);
    while tick.get::<Task>(unit).is_none_or(Task::is_open_ended)
        && let Some(job) = take_first(tick, unit)
    {
        replace(tick, unit, job);
    }
}

/// Puts `job` in place of the current task.
pub(super) fn replace(tick: &mut Tick<'_>, unit: Entity, job: Job) {
    end(tick, unit);
    start(tick, unit, job);
}

/// Sends an idle unit to a post. A guard of its own making fights what it can, and gives way to any
/// order.
pub(super) fn take_post(tick: &mut Tick<'_>, unit: Entity, post: Vector2, spread: u16) {
    let task = Task::new(OrderKind::GUARD, Place { spread, ..Place::alone(post) }, Entity::NULL);
    follow_owner(tick, unit);
    replace(tick, unit, Job { task, details: None });
}

/// For a unit whose last task has just been ended.
pub(super) fn start(tick: &mut Tick<'_>, unit: Entity, job: Job) {
    let Job { task, details } = job;
    if task.kind == OrderKind::STOP {
        return;
    }
    tick.add(unit, task);
    if let Some(details) = details {
        tick.add(unit, details);
    }
    targets::track(tick, unit, &task);
    take_duty(tick, unit, &task);
    match task.kind {
        OrderKind::HOLD => _ = tick.add(unit, Braced {}),
        OrderKind::ATTACK | OrderKind::ATTACK_GROUND | OrderKind::UNLOAD => {
            movement::set_out(tick, unit, job.destination());
        }
        kind if kind.is_march() || kind == OrderKind::GUARD && task.target.is_null() => {
            movement::set_out(tick, unit, job.destination());
        }
        // The others decide on each tick whether to walk.
        _ => {}
    }
}

/// Tells a unit's weapons what its task leaves them free to do.
pub(super) fn take_duty(tick: &mut Tick<'_>, unit: Entity, task: &Task) {
    match task.kind {
        OrderKind::ATTACK_MOVE | OrderKind::PATROL | OrderKind::GUARD => {}
        OrderKind::ATTACK => assign(tick, unit, Duty::FOCUS, task.target),
        OrderKind::ATTACK_GROUND => combat::aim_at_ground(tick, unit, task.goal),
        OrderKind::HOLD => assign(tick, unit, Duty::STAND, Entity::NULL),
        _ => assign(tick, unit, Duty::TRAVEL, Entity::NULL),
    }
}

fn end(tick: &mut Tick<'_>, unit: Entity) {
    if let Some(task) = tick.get::<Task>(unit) {
        if task.kind == OrderKind::HOLD {
            tick.remove::<Braced>(unit);
        } else if task.kind == OrderKind::GUARD {
            reprisal::forget(tick, unit);
        } else if !task.kind.is_march() {
            // It may have been at work where it stands.
            tick.remove::<Firm>(unit);
        }
        tick.remove::<Task>(unit);
        tick.remove::<TaskDetails>(unit);
    }
    march::stop_dressing(tick, unit);
    stranded::forget(tick, unit);
    movement::halt(tick, unit);
    engagement::break_off(tick, unit);
    assign(tick, unit, Duty::FREE, Entity::NULL);
}

/// A patrol whose points are all within so many metres is played only once.
const SHORTEST_ROUND: Fixed = Fixed::HALF;

/// Queues a finished leg of a patrol again. A round that never leaves the spot would end, and say
/// so, on every tick.
pub(super) fn go_round_again(tick: &mut Tick<'_>, unit: Entity, finished: Job) {
    let (is_patrol, waiting) = (|task: &Task| task.kind == OrderKind::PATROL, tick.list(unit));
    if is_patrol(&finished.task)
        && waiting.iter().all(is_patrol)
        && waiting.iter().any(|next| !next.place.is_within(finished.task.place, SHORTEST_ROUND))
    {
        insert(tick, unit, waiting.len(), finished.afresh());
    }
}
