//! Ordered attacks: on an entity, and on the ground.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Tick, View, fx};

use super::casting::face;
use super::engagement;
use super::order::{Order, OrderKind};
use super::queue::{
    self, HAS_BEGUN, IS_HOSTILE, IS_LANDMARK, Job, SHARES_FIELD, Task, TaskDetails, WAS_SEEN,
};
use super::refusal::{self, Refusal};
use super::targets::{self, Sighting};
use crate::combat::{self, Aim, TooClose};
use crate::movement::{self, Place, destination};

/// How far a target may stray from where a large group is heading before it gets a new flow field.
const FIELD_SLACK: Fixed = fx!(8);
/// How far from its target, and from being in range, an attacker must end up to give up.
const REACH_SLACK: Fixed = fx!(2);

pub(super) fn are_allies(view: &View<'_>, a: Entity, b: Entity) -> bool {
    view.are_allies(view.owner(a), view.owner(b))
}

pub(super) fn is_unoccupied(view: &View<'_>, unit: Entity) -> bool {
    !engagement::is_engaged(view, unit) && destination(view, unit).is_none()
}

fn shortfall(view: &View<'_>, unit: Entity) -> Fixed {
    view.get::<Aim>(unit).map_or(Fixed::ZERO, |aim| aim.shortfall)
}

/// An attacker whose walk has ended at `reached` stays on its target, unless the ground keeps it
/// out of range.
pub(super) fn stop_short(tick: &mut Tick<'_>, unit: Entity, task: Task, reached: Vector2) {
    let is_unseen = !task.target.is_null() && !task.has(WAS_SEEN);
    let is_short = is_unseen || shortfall(tick, unit) > REACH_SLACK;
    if !is_short || !is_unseen && reached.is_within(task.goal, REACH_SLACK) {
        return;
    }
    if task.kind == OrderKind::ATTACK && movement::is_cut_off(tick, unit) {
        search(tick, unit, task);
    } else {
        queue::start_next(tick, unit);
    }
}

/// Turns an attack into an attack-move to where its target was.
fn search(tick: &mut Tick<'_>, unit: Entity, task: Task) {
    let task = Task::new(OrderKind::ATTACK_MOVE, task.destination(), Entity::NULL);
    queue::replace(tick, unit, Job { task, details: None });
    if destination(tick, unit).is_none() {
        queue::start_next(tick, unit);
    }
}

pub(super) fn pursue(tick: &mut Tick<'_>, unit: Entity, mut task: Task) {
    if !task.has(WAS_SEEN | IS_LANDMARK) {
        // A save from before targets were tracked has neither flag.
        Sighting::new(tick, tick.owner(unit), task.target).tell(&mut task);
        tick.add(unit, task);
        targets::track(tick, unit, &task);
    }
    let position = |entity| tick.get::<Transform>(entity).map(|at| at.position.xy());
    let Some(own) = position(unit).filter(|_| !targets::is_gone(tick, &task)) else {
        return queue::start_next(tick, unit);
    };
    let goal = match position(task.target).filter(|_| task.has(WAS_SEEN)) {
        Some(goal) => goal,
        None if task.has(IS_LANDMARK) && movement::is_mobile(tick, unit) => task.goal,
        None => return search(tick, unit, task),
    };
    if task.has(WAS_SEEN) && !keeps_aim(tick, unit, &task) {
        return queue::start_next(tick, unit);
    }
    // All who attack one target look on the same tick, so that they share one new field.
    let looks = tick.tick().wrapping_add(task.target.index());
    if !looks.is_multiple_of(tick.tick_rate().div_ceil(2)) || engagement::is_engaged(tick, unit) {
        return;
    }
    let slack = match task.has(SHARES_FIELD) {
        false => Fixed::ONE + own.distance(goal) * fx!(0.125),
        true => FIELD_SLACK,
    };
    let is_waiting = is_unoccupied(tick, unit);
    if is_waiting || !goal.is_within(task.goal, slack) {
        (task.place, task.goal) = (goal, goal);
        task.set(SHARES_FIELD, task.has(SHARES_FIELD) && !is_waiting);
        tick.add(unit, task);
        movement::set_out(tick, unit, task.destination());
    }
}

/// Whether a unit can go on attacking a target that its team sees.
fn keeps_aim(tick: &mut Tick<'_>, unit: Entity, task: &Task) -> bool {
    if task.has(IS_HOSTILE) && are_allies(tick, unit, task.target) {
        return false;
    }
    if tick.get::<Aim>(unit).is_some_and(|aim| aim.target == task.target) {
        return shortfall(tick, unit) <= Fixed::ZERO || movement::is_mobile(tick, unit);
    }
    // A remembered building has come into sight.
    queue::take_duty(tick, unit, task);
    combat::can_hit(tick, unit, task.target)
}

/// It goes on for ever, or with another order waiting until it has fired once.
pub(super) fn bombard(tick: &mut Tick<'_>, unit: Entity, task: Task) {
    let reload = tick.get::<Aim>(unit).map_or(0, |aim| aim.reload.ceil_to_int().max(0) as u32);
    let before = tick.get::<TaskDetails>(unit).map_or(0, |details| details.reload);
    let has_fired = task.has(HAS_BEGUN) || before != 0 && reload != 0 && reload + 1 >= before;
    // One more, so that zero stands for the first tick.
    queue::note(tick, unit, |details| details.reload = reload + 1);
    queue::mark(tick, unit, HAS_BEGUN, has_fired);
    let is_short = shortfall(tick, unit) > Fixed::ZERO;
    // The mark is of its former target until its weapon has been aimed at the point.
    let is_too_close = before != 0 && tick.has::<TooClose>(unit);
    let is_hemmed_in = || {
        engagement::is_foiled(tick, unit)
            || tick.get::<Aim>(unit).is_some_and(|aim| aim.offset == Vector2::ZERO)
    };
    if has_fired && !queue::is_last(tick, unit) || !combat::can_bombard(tick, unit) {
        queue::start_next(tick, unit);
    } else if (is_short || is_too_close) && !movement::is_mobile(tick, unit)
        || is_too_close && is_hemmed_in()
    {
        refusal::give_up(tick, unit, &Order::attack_ground(task.goal), Refusal::UNREACHABLE);
    } else if is_too_close {
        // It backs away as it would from an enemy.
        if !engagement::is_engaged(tick, unit) {
            movement::halt(tick, unit);
        }
    } else if is_short && is_unoccupied(tick, unit) {
        movement::set_out(tick, unit, Place::alone(task.goal));
    } else if let Some(aim) = tick.get::<Aim>(unit).filter(|aim| aim.offset != Vector2::ZERO)
        && !is_short
    {
        let direction = aim.offset;
        movement::halt(tick, unit);
        face(tick, unit, direction);
    }
}
