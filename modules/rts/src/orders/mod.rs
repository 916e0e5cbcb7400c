//! Telling units what to do, by command or from a system.
//!
//! An order for a group becomes a task for each unit, with its own place in the formation. A unit
//! works on one task, and keeps those that are queued in a list.

mod attack;
mod berthing;
mod breach;
mod casting;
mod closing;
mod custom;
mod engagement;
mod formation;
mod homing;
mod march;
mod order;
mod places;
mod pursuit;
mod queue;
mod rearguard;
mod refusal;
mod reprisal;
mod retreat;
mod stranded;
mod targets;
mod tasks;
mod transport;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Audience, Builder, Command, Entity, Kind, RawType, Ref, Tick, View};
use samestep_scenario::{add_trigger_action, require_trigger_group};

pub use self::closing::*;
pub use self::custom::*;
pub(crate) use self::engagement::{equip, stand_down};
pub use self::formation::*;
pub use self::order::*;
use self::places::Purpose;
pub use self::places::preview_places;
pub use self::queue::*;
use self::queue::{IS_HOSTILE, Job};
use self::refusal::Giver;
pub use self::refusal::*;
use self::targets::{Outline, Sighting};
pub use self::tasks::*;
pub use self::transport::*;
use crate::combat;
use crate::limits::{MAX_RANGE, within_world};
use crate::movement::Place;
use crate::navigation::Navigation;
use crate::units::{AbilityTarget, UnitStage, on_new_unit};

pub(crate) const MODULE: &str = "rts.orders";
const REVISION: u32 = 2;

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    // After `rts.combat`, by the order of their IDs.
    on_new_unit(game, MODULE, UnitStage::Equip, |tick, unit, row| {
        equip(tick, unit);
        transport::equip(tick, unit, row);
    });
    game.event::<OrderRefused>(Some(Audience::Owner));
    game.on_command::<Order>(obey);
    add_trigger_action(game, |tick, order: &Order, units| give_order(tick, units, *order));
    require_trigger_group::<Order>(game);
    queue::install(game);
    tasks::install(game);
    targets::install(game);
    custom::install(game);
    formation::install(game);
    homing::install(game);
    march::install(game);
    rearguard::install(game);
    reprisal::install(game);
    transport::install(game);
    if game.has_module(combat::MODULE) {
        engagement::install(game);
        retreat::install(game);
    }
}

fn obey(tick: &mut Tick<'_>, command: Command<'_, Order>) {
    let (order, player) = (tidied(tick, *command), command.player());
    let is_known = || {
        targets::is_seen(tick, player, order.target)
            || targets::recalled(tick, player, order.target).is_some()
    };
    if (order.kind == OrderKind::ATTACK || !order.target.is_null()) && !is_known() {
        return command.reject(Refusal::TARGET.code());
    }
    let is_heard = tick.check_type(Kind::Event, RawType::of::<Ordered>()).is_ok();
    for &unit in command.entities().iter().filter(|_| is_heard) {
        tick.emit(unit, Ordered { order: *command });
    }
    match refusal::of_all(tick, command.entities(), &order) {
        Some(reason) => command.reject(reason.code()),
        None => give(tick, command.entities(), order, Giver::Player),
    }
}

/// The order without what its kind ignores, and with its numbers in range.
fn tidied(view: &View<'_>, order: Order) -> Order {
    let Order { kind, mut target, mut facing, mut formation, .. } = order;
    let is_at_ground = |target| matches!(target, AbilityTarget::NONE | AbilityTarget::POINT);
    let ability = view.content(order.ability).filter(|_| kind == OrderKind::CAST);
    if !kind.takes_target() || ability.is_some_and(|ability| is_at_ground(ability.target)) {
        target = Entity::NULL;
    }
    if !order.on(target).has_places() && kind != OrderKind::CUSTOM {
        (facing, formation) = (Vector2::ZERO, Ref::NONE);
    }
    let distance = order.distance.clamp(Fixed::ZERO, MAX_RANGE);
    Order { point: within_world(order.point), target, facing, formation, distance, ..order }
}

/// Orders `units` as a group: each gets a place around the order's point, or around the nearest
/// point that it can reach.
///
/// Each live entity that does not take the order is the subject of an [`OrderRefused`].
pub fn give_order(tick: &mut Tick<'_>, units: &[Entity], order: Order) {
    give(tick, units, tidied(tick, order), Giver::System);
}

fn give(tick: &mut Tick<'_>, units: &[Entity], mut order: Order, giver: Giver) {
    drop(Navigation::followed(tick));
    let mut units = places::living(tick, units);
    units.retain(|&unit| {
        queue::follow_owner(tick, unit);
        let reason = refusal::of(tick, unit, &order, giver);
        reason.inspect(|&reason| refusal::report(tick, unit, &order, reason)).is_none()
    });
    if order.queueing == Queueing::REPLACE {
        units.iter().for_each(|&unit| queue::drop_all(tick, unit));
        if order.kind == OrderKind::STOP {
            return;
        }
    }
    if !order.target.is_null() {
        let escorts = matches!(order.kind, OrderKind::FOLLOW | OrderKind::GUARD);
        let spread = if escorts && units.len() > 1 { places::spread_of(tick, &units) } else { 0 };
        return units.iter().for_each(|&unit| send_after(tick, unit, order, units.len(), spread));
    }
    let starts = places::starts(tick, &units, &order);
    let places = places::arrange(tick, &units, &starts, &mut order, Purpose::Order);
    let mut back = order;
    let ways_back = match order.kind {
        OrderKind::PATROL => places::ways_back(tick, &units, &starts, &places, &mut back),
        _ => Vec::new(),
    };
    let is_mixed = rearguard::is_mixed(tick, &units, &order);
    let job_for = |view: &View<'_>, order, place| match is_mixed {
        true => Job::mixed(view, order, place),
        false => Job::new(view, order, place),
    };
    for (row, (&unit, place)) in units.iter().zip(places).enumerate() {
        let Some(place) = place else {
            refusal::report(tick, unit, &order, Refusal::UNABLE);
            continue;
        };
        let (job, waiting) = (job_for(tick, order, place), tick.list::<Task>(unit));
        let last = waiting.last().or_else(|| tick.get(unit));
        let extends_round = order.kind == OrderKind::PATROL
            && order.queueing == Queueing::APPEND
            && last.is_some_and(|task| task.kind == OrderKind::PATROL);
        if extends_round && !waiting.is_empty() {
            // A further point of a round comes before the way back.
            queue::insert(tick, unit, waiting.len() - 1, job);
            continue;
        }
        enqueue(tick, unit, job, order.queueing);
        if let Some(&Some(place)) = ways_back.get(row).filter(|_| !extends_round) {
            let is_next = order.queueing == Queueing::PREPEND;
            let position = if is_next { 0 } else { tick.list::<Task>(unit).len() };
            queue::insert(tick, unit, position, job_for(tick, back, place));
        }
    }
}

/// Gives one of `count` units an order that has a target.
fn send_after(tick: &mut Tick<'_>, unit: Entity, order: Order, count: usize, spread: u16) {
    let (owner, target) = (tick.owner(unit), order.target);
    let memory = targets::recalled(tick, owner, target);
    let memory = memory.filter(|_| !targets::is_seen(tick, owner, target));
    let Some(Outline { centre, .. }) = memory.or_else(|| Outline::of(tick, target)) else { return };
    let mut job =
        Job::new(tick, order.at(centre), Place { spread, ..Place::shared(centre, count) });
    job.task.set(IS_HOSTILE, memory.is_some() || !attack::are_allies(tick, unit, target));
    Sighting::new(tick, owner, target).tell(&mut job.task);
    enqueue(tick, unit, job, order.queueing);
}

/// An order that replaces has had its units drop theirs already.
fn enqueue(tick: &mut Tick<'_>, unit: Entity, job: Job, queueing: Queueing) {
    match queueing {
        Queueing::PREPEND => queue::prepend(tick, unit, job),
        Queueing::REPLACE => queue::start(tick, unit, job),
        _ => queue::append(tick, unit, job),
    }
}
