//! Getting within a distance of something, and the orders that do no more: approach, follow and guard.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Tick, View, enumeration, fx};

use super::attack::is_unoccupied;
use super::berthing::Berthing;
use super::order::Order;
use super::queue::{self, HAS_BEGUN, HAS_STOPPED, IS_WAITING, Task, TaskDetails};
use super::refusal::{self, Refusal};
use super::targets::{self, Outline};
use super::tasks::Arrived;
use super::{engagement, reprisal};
use crate::combat::{Aim, Duty, assign};
use crate::limits::{MAX_RANGE, within_world};
use crate::movement::{self, Firm, Mover, Place, destination};

/// The gap that a follower or a guard keeps at least, in metres.
const LEAST_TRAIL: Fixed = fx!(1.5);
/// How often a unit stops short of its target before it gives up.
const MAX_MISSES: u32 = 3;

enumeration! {
    /// How a unit is getting on with an [`approach`].
    pub struct Approach: u32 {
        /// It is on its way, or waits for others to leave it a place.
        UNDER_WAY = 0,
        /// It is near enough, and stands still.
        THERE = 1,
        /// The ground lets it no nearer, or the target is not where it was. A further call tries again.
        BLOCKED = 2,
    }
}

/// The gap between a unit and a target, and the least that counts as touching.
pub(super) fn gap(own: &Outline, target: &Outline) -> [Fixed; 2] {
    // Units keep a little apart, and meet a building's corner as squares.
    let other = if target.footprint.is_some() { Fixed::ZERO } else { target.radius };
    let touching = own.radius * Fixed::HALF + other * fx!(0.25) + fx!(0.1);
    [own.centre.distance(target.nearest(own.centre)) - own.radius, touching]
}

/// Walks a unit until its edge is within `distance` of `target`, without changing its queue. It is
/// for the [`update`](crate::OrderHandler::update) of a game's own order, which calls it on each tick.
///
/// The unit goes to `point` if `target` is null, or if its team neither sees nor remembers that.
/// A unit without an order does not move, and is `BLOCKED` unless it is there.
pub fn approach(
    tick: &mut Tick<'_>,
    unit: Entity,
    target: Entity,
    point: Vector2,
    distance: Fixed,
) -> Approach {
    let was_walking = destination(tick, unit).is_some();
    let progress = close_in(tick, unit, (target, point), distance, None);
    if progress == Approach::THERE && tick.has::<Task>(unit) && tick.has::<Mover>(unit) {
        tick.add(unit, Firm {});
        if was_walking && let Some(mover) = tick.get_mut::<Mover>(unit) {
            // It would glide on for most of a metre.
            mover.velocity = Vector2::ZERO;
            movement::park(tick, unit, point);
        }
    } else if !engagement::is_engaged(tick, unit) {
        tick.remove::<Firm>(unit);
    }
    progress
}

/// A unit that is held up within `spread` metres of the target soon stops there. With none, it looks
/// for a place of its own.
fn close_in(
    tick: &mut Tick<'_>,
    unit: Entity,
    (target, point): (Entity, Vector2),
    distance: Fixed,
    spread: Option<u16>,
) -> Approach {
    let Some(own) = Outline::of(tick, unit) else { return Approach::BLOCKED };
    let owner = tick.owner(unit);
    let seen = match target.is_null() {
        true => Some(Outline::point(within_world(point))),
        false => Outline::of(tick, target).filter(|_| targets::is_seen(tick, owner, target)),
    };
    let known = seen.or_else(|| targets::recalled(tick, owner, target));
    let outline = known.unwrap_or(Outline::point(within_world(point)));
    let [gap, touching] = gap(&own, &outline);
    // What is out of sight must be found first.
    let reach = if seen.is_some() { distance.min(MAX_RANGE).max(touching) } else { touching };
    let answer = if seen.is_some() && gap <= reach { Approach::THERE } else { Approach::BLOCKED };
    let Some(mut task) = tick.get::<Task>(unit).copied() else { return answer };
    let is_walking = destination(tick, unit).is_some();
    let has_strayed = !outline.centre.is_within(task.goal, Fixed::HALF + gap * fx!(0.125));
    let must_go = gap > reach && movement::is_mobile(tick, unit);
    if must_go && spread.is_none() && seen.is_some() && !has_strayed {
        let (shortfall, gap) = (gap - reach, reach - touching / 2);
        if (Berthing { unit, own, target: outline, shortfall, gap }).steer(tick, task) {
            return Approach::UNDER_WAY;
        }
    }
    if !must_go || task.has(HAS_STOPPED) && !has_strayed {
        movement::halt(tick, unit);
        queue::mark(tick, unit, HAS_STOPPED | IS_WAITING, false);
        return answer;
    }
    if !is_walking || has_strayed {
        task.goal = outline.centre;
        task.place = match outline.footprint {
            Some(_) => outline.place_for(&own, touching / fx!(2)),
            None => outline.centre,
        };
        task.set(HAS_STOPPED | IS_WAITING, false);
        tick.add(unit, task);
        let spread = spread.unwrap_or(0);
        movement::set_out(tick, unit, Place { spread, ..Place::alone(task.place) });
    }
    Approach::UNDER_WAY
}

/// [`approach`] to the target of the unit's order. Returns whether it is there. When it has tried
/// enough, or the target is gone, it gives the order up.
pub(super) fn reach(tick: &mut Tick<'_>, unit: Entity, order: &Order, distance: Fixed) -> bool {
    let is_gone = tick.get(unit).is_none_or(|task| targets::is_gone(tick, task));
    let misses = tick.get::<TaskDetails>(unit).map_or(0, |details| details.misses);
    if is_gone || misses >= MAX_MISSES {
        let is_lost = !order.target.is_null() && !is_seen(tick, unit, order);
        let reason = if is_lost { Refusal::TARGET } else { Refusal::UNREACHABLE };
        refusal::give_up(tick, unit, order, reason);
        return false;
    }
    let progress = approach(tick, unit, order.target, order.point, distance);
    if progress == Approach::BLOCKED {
        queue::note(tick, unit, |details| details.misses += 1);
    }
    progress == Approach::THERE
}

pub(super) fn is_seen(view: &View<'_>, unit: Entity, order: &Order) -> bool {
    targets::is_seen(view, view.owner(unit), order.target)
}

pub(super) fn draw_near(tick: &mut Tick<'_>, unit: Entity, order: &Order) {
    if reach(tick, unit, order, order.distance) {
        if !queue::is_unasked(tick, unit) {
            tick.emit(unit, Arrived { goal: order.point });
        }
        queue::start_next(tick, unit);
    }
}

pub(super) fn follow(tick: &mut Tick<'_>, unit: Entity, task: Task, order: &Order) {
    let Some(has_caught_up) = trail(tick, unit, task, order) else { return };
    if has_caught_up && !queue::is_last(tick, unit) {
        return queue::start_next(tick, unit);
    }
    // Beside a leader that stands, it defends itself.
    let duty = if has_caught_up && stands(tick, order.target) { Duty::STAND } else { Duty::TRAVEL };
    if tick.get::<Aim>(unit).is_some_and(|aim| aim.duty != duty) {
        engagement::break_off(tick, unit);
        assign(tick, unit, duty, Entity::NULL);
    }
}

/// A guard that was ordered stays one. An idle unit's task ends when it is back.
pub(super) fn guard(tick: &mut Tick<'_>, unit: Entity, mut task: Task, order: Option<&Order>) {
    let order = order.filter(|order| !order.target.is_null());
    if engagement::is_engaged(tick, unit) {
        // The leash is tied to its ward.
        task.place = order.map_or(task.place, |order| order.point);
        task.set(HAS_STOPPED, false);
        tick.add(unit, task);
        if order.is_none() {
            reprisal::note(tick, unit);
        }
    } else if let Some(order) = order {
        trail(tick, unit, task, order);
    } else if !reprisal::search(tick, unit) && !task.has(HAS_STOPPED) && is_unoccupied(tick, unit) {
        movement::set_out(tick, unit, task.destination());
    }
}

/// Keeps a unit by its order's target. Returns whether it has caught up, unless the task has ended.
fn trail(tick: &mut Tick<'_>, unit: Entity, task: Task, order: &Order) -> Option<bool> {
    let (spread, is_seen) = (task.destination().spread, is_seen(tick, unit, order));
    // A crowd that all pressed up close would shove its leader on for ever.
    let distance = order.distance.max(LEAST_TRAIL) + Fixed::from_int(spread.into());
    let room = distance + LEAST_TRAIL;
    let outlines = Outline::of(tick, unit).zip(Outline::of(tick, order.target).filter(|_| is_seen));
    let is_pushed_off =
        task.has(HAS_BEGUN) && outlines.is_some_and(|it| gap(&it.0, &it.1)[0] > room);
    // One that has caught up, or that a crowd or a wall has stopped, rests until the target moves on.
    if is_pushed_off {
        queue::mark(tick, unit, HAS_STOPPED, false);
    } else if is_seen && task.has(HAS_STOPPED) && order.point.is_within(task.goal, LEAST_TRAIL) {
        return Some(true);
    }
    queue::mark(tick, unit, HAS_BEGUN, false);
    let progress = close_in(tick, unit, (order.target, order.point), distance, Some(spread));
    if targets::is_gone(tick, &task) || progress == Approach::BLOCKED && !is_seen {
        queue::start_next(tick, unit);
        return None;
    }
    if progress == Approach::THERE && !stands(tick, order.target) {
        keep_pace(tick, unit, order.target, distance);
    } else if let Some(task) = tick.get_mut::<Task>(unit).filter(|_| progress == Approach::THERE) {
        task.goal = order.point;
        task.set(HAS_STOPPED | HAS_BEGUN, true);
    }
    Some(progress != Approach::UNDER_WAY)
}

/// Whether a unit means to stay where it is, however it is jostled.
fn stands(view: &View<'_>, unit: Entity) -> bool {
    view.get::<Mover>(unit).is_none_or(|mover| mover.wanted_velocity == Vector2::ZERO)
}

/// Has a unit that is near enough walk as fast as its leader draws away, rather than stop and go.
fn keep_pace(tick: &mut Tick<'_>, unit: Entity, leader: Entity, distance: Fixed) -> Option<()> {
    let (own, ahead) = (Outline::of(tick, unit)?, Outline::of(tick, leader)?);
    let direction = (ahead.centre - own.centre).normalized();
    let drift = tick.get::<Mover>(leader)?.velocity.dot(direction);
    let [gap, _] = gap(&own, &ahead);
    let walks = drift > fx!(0.1) && !engagement::is_engaged(tick, unit);
    let mover = tick.get_mut::<Mover>(unit).filter(|_| walks)?;
    let speed = drift + (gap - distance + Fixed::HALF) * fx!(2);
    mover.wanted_velocity = direction * speed.min(mover.speed).max(Fixed::ZERO);
    Some(())
}
