//! The order to cast an ability.

use samestep_core::math::{Fixed, Transform, Vector2, ticks_for};
use samestep_core::{Entity, Tick, fx};

use super::closing::{self, gap};
use super::order::Order;
use super::queue::{self, HAS_BEGUN, Task, TaskDetails};
use super::refusal::{self, Refusal};
use super::targets::Outline;
use crate::abilities;
use crate::movement::{self, Mover};
use crate::units::{Ability, AbilityTarget, Stunned};

/// How many metres beyond the range a target may get while it is being cast at.
const RANGE_SLACK: Fixed = fx!(2);

pub(super) fn cast(tick: &mut Tick<'_>, unit: Entity, task: Task, order: &Order) {
    let Some((ability, own)) = tick.content(order.ability).zip(Outline::of(tick, unit)) else {
        return refusal::give_up(tick, unit, order, Refusal::UNABLE);
    };
    let target = match ability.target {
        AbilityTarget::NONE => Some(own),
        AbilityTarget::POINT => Some(Outline::point(order.point)),
        _ => Outline::of(tick, order.target).filter(|_| closing::is_seen(tick, unit, order)),
    };
    let is_near = |target: &Outline| gap(&own, target)[0] <= ability.range + RANGE_SLACK;
    let goes_on = task.has(HAS_BEGUN) && target.as_ref().is_some_and(is_near);
    if tick.has::<Stunned>(unit) || !goes_on {
        queue::mark(tick, unit, HAS_BEGUN, false);
        queue::note(tick, unit, |details| details.cast_ticks = 0);
        if tick.has::<Stunned>(unit) || !is_ready(tick, unit, order, ability) {
            return;
        }
        queue::mark(tick, unit, HAS_BEGUN, true);
    }
    let Some(target) = target else { return };
    if !order.target.is_null() && !abilities::suits(tick, unit, ability, order.target) {
        return refusal::give_up(tick, unit, order, Refusal::TARGET);
    } else if !abilities::can_pay(tick, unit, ability) {
        return refusal::give_up(tick, unit, order, Refusal::ENERGY);
    }
    face(tick, unit, target.centre - own.centre);
    let cast_ticks = tick.get::<TaskDetails>(unit).map_or(0, |details| details.cast_ticks);
    if cast_ticks < ticks_for(ability.cast_time, tick.tick_rate()) {
        return queue::note(tick, unit, |details| details.cast_ticks += 1);
    }
    abilities::release(tick, unit, order.ability, order.target, target.centre);
    queue::start_next(tick, unit);
}

/// Walks into range, and waits there for the cooldown.
fn is_ready(tick: &mut Tick<'_>, unit: Entity, order: &Order, ability: &Ability) -> bool {
    (ability.target == AbilityTarget::NONE || closing::reach(tick, unit, order, ability.range))
        && abilities::cooldown_left(tick, unit, order.ability) == 0
}

/// Turns a unit that stands for one tick toward `direction`.
pub(super) fn face(tick: &mut Tick<'_>, unit: Entity, direction: Vector2) {
    let max_turn = tick.get::<Mover>(unit).map_or(Fixed::ZERO, |it| it.turn_rate * tick.dt());
    let turns = direction != Vector2::ZERO && movement::pivots(tick, unit);
    if let Some(at) = tick.get_mut::<Transform>(unit).filter(|_| turns) {
        movement::turn(at, direction, max_turn);
    }
}
