//! Why a unit does not take an order.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Entity, Ref, Tick, View, enumeration, record};

use super::order::{Order, OrderKind, Queueing};
use super::queue::{self, Task};
use super::transport::{self, Aboard};
use super::{custom, targets};
use crate::abilities;
use crate::buildings::remembered;
use crate::combat::{self, Aim};
use crate::movement::{self, Mover};
use crate::units::{AbilityTarget, Transport};

/// The most orders that wait behind a unit's current one.
const MAX_QUEUED: usize = 64;

enumeration! {
    /// Why an order is not taken. Its number is the code with which the command is rejected.
    pub struct Refusal: u64 {
        /// There is no reason; no event or rejection has this.
        NONE = 0,
        /// The target is gone or out of sight, or is of no use for this order.
        TARGET = 1,
        /// The unit cannot do this, as a tower cannot move; or the command names no live unit.
        UNABLE = 2,
        /// The unit has 64 orders waiting.
        QUEUE_FULL = 3,
        /// The game has no such kind of order, formation or ability.
        KIND = 4,
        /// The transport is full, or its passengers have no ground to step on.
        NO_ROOM = 5,
        /// The unit has too little energy.
        ENERGY = 6,
        /// The ability has not cooled down.
        COOLDOWN = 7,
        /// The unit cannot get near enough.
        UNREACHABLE = 8,
    }
}

record! {
    /// The event for a unit that has not taken an order, unless the whole command was rejected, or
    /// that has had to give one up. Its subject is the unit, and its audience the owner.
    pub struct OrderRefused = "rts.order_refused" {
        /// What was asked for.
        pub order: Order,
        /// Why not.
        pub reason: Refusal,
    }
}

impl Refusal {
    /// Its number, as [`Rejected::code`](samestep_core::Rejected::code) has it.
    pub fn code(self) -> i64 {
        bytemuck::cast(self)
    }
}

pub(super) fn report(tick: &mut Tick<'_>, unit: Entity, order: &Order, reason: Refusal) {
    tick.emit(unit, OrderRefused { order: *order, reason });
}

/// Ends a unit's current order, and says why.
pub(super) fn give_up(tick: &mut Tick<'_>, unit: Entity, order: &Order, reason: Refusal) {
    if !queue::is_unasked(tick, unit) {
        report(tick, unit, order, reason);
    }
    queue::start_next(tick, unit);
}

/// Who gives an order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Giver {
    /// It may name a target that the unit's team has never seen.
    System,
    Player,
}

fn unless(is_fine: bool, reason: Refusal) -> Result<(), Refusal> {
    if is_fine { Ok(()) } else { Err(reason) }
}

/// Why `unit` would not take `order`, if it would not.
pub(super) fn of(view: &View<'_>, unit: Entity, order: &Order, giver: Giver) -> Option<Refusal> {
    check(view, unit, order, giver).err()
}

/// Why none of `units` would take a player's `order`, if none would: the reason of the one that came nearest.
pub(super) fn of_all(view: &View<'_>, units: &[Entity], order: &Order) -> Option<Refusal> {
    let nearness = |reason: &Refusal| match *reason {
        Refusal::UNABLE => 0,
        Refusal::QUEUE_FULL => 2,
        _ => 1,
    };
    let mut nearest = Refusal::UNABLE;
    for &unit in units {
        let reason = of(view, unit, order, Giver::Player)?;
        nearest = std::cmp::max_by_key(reason, nearest, nearness);
    }
    Some(nearest)
}

fn check(view: &View<'_>, unit: Entity, order: &Order, giver: Giver) -> Result<(), Refusal> {
    let is_known = order.formation == Ref::NONE || view.content(order.formation).is_some();
    unless(is_known, Refusal::KIND)?;
    let is_mobile = || unless(movement::is_mobile(view, unit), Refusal::UNABLE);
    let has_target = || unless(order.target != unit && exists(view, unit, order), Refusal::TARGET);
    let may_have_target = || if order.target.is_null() { Ok(()) } else { has_target() };
    let carries = view.has::<Transport>(unit);
    match order.kind {
        OrderKind::STOP | OrderKind::HOLD => {
            unless(view.has::<Mover>(unit) || view.has::<Aim>(unit), Refusal::UNABLE)
        }
        kind if kind.is_march() => is_mobile(),
        OrderKind::ATTACK => has_target().and_then(|()| can_attack(view, unit, order.target)),
        OrderKind::GUARD | OrderKind::APPROACH => is_mobile().and_then(|()| may_have_target()),
        OrderKind::FOLLOW => is_mobile().and_then(|()| has_target()),
        OrderKind::ATTACK_GROUND => unless(combat::can_bombard(view, unit), Refusal::UNABLE),
        OrderKind::ENTER => is_mobile()
            .and_then(|()| has_target())
            .and_then(|()| transport::admits(view, unit, order)),
        OrderKind::UNLOAD => unless(carries, Refusal::UNABLE),
        OrderKind::LEAVE => unless(carries || view.has::<Aboard>(unit), Refusal::UNABLE),
        OrderKind::CAST => can_cast(view, unit, order),
        OrderKind::CUSTOM => {
            let handler = custom::handler(view, order).ok_or(Refusal::KIND)?;
            unless(order.target.is_null() || exists(view, unit, order), Refusal::TARGET)?;
            let limited = view.seen_by(view.owner(unit)).filter(|_| giver == Giver::Player);
            let reason = handler.refusal(limited.as_ref().unwrap_or(view), unit, order);
            unless(reason == Refusal::NONE, reason)
        }
        _ => Err(Refusal::KIND),
    }?;
    // A passenger can only get out, and be told what to do then.
    let will_be_out = || {
        let is_leaving = order.queueing == Queueing::APPEND && view.has::<Task>(unit);
        view.has::<Aboard>(unit) && (order.kind == OrderKind::LEAVE || is_leaving)
    };
    unless(view.has::<Transform>(unit) || will_be_out(), Refusal::UNABLE)?;
    let is_full =
        order.queueing != Queueing::REPLACE && view.list::<Task>(unit).len() >= MAX_QUEUED;
    unless(!is_full, Refusal::QUEUE_FULL)
}

/// Whether the target is there, as far as the unit's team can tell.
fn exists(view: &View<'_>, unit: Entity, order: &Order) -> bool {
    view.is_alive(order.target) && view.has::<Transform>(order.target)
        || remembered(view, view.owner(unit), order.target).is_some()
}

/// The classes of a building that is remembered and not seen, which only its type can tell.
fn recalled_classes(view: &View<'_>, unit: Entity, target: Entity) -> Option<u32> {
    let owner = view.owner(unit);
    let memory =
        remembered(view, owner, target).filter(|_| !targets::is_seen(view, owner, target))?;
    let row = view.content(memory.unit_type);
    Some(row.map_or(u32::MAX, |row| if row.health > Fixed::ZERO { row.classes } else { 0 }))
}

pub(super) fn can_attack(view: &View<'_>, unit: Entity, target: Entity) -> Result<(), Refusal> {
    let can_hit = match recalled_classes(view, unit, target) {
        Some(classes) => combat::can_hit_classes(view, unit, classes),
        None => combat::can_hit(view, unit, target),
    };
    unless(can_hit, Refusal::TARGET)
}

fn can_cast(view: &View<'_>, unit: Entity, order: &Order) -> Result<(), Refusal> {
    let ability = view.content(order.ability).ok_or(Refusal::KIND)?;
    unless(abilities::knows(view, unit, order.ability), Refusal::UNABLE)?;
    if !matches!(ability.target, AbilityTarget::NONE | AbilityTarget::POINT) {
        let suits = match recalled_classes(view, unit, order.target) {
            Some(classes) => {
                classes & ability.target_classes != 0 && ability.target != AbilityTarget::ALLY
            }
            None => abilities::suits(view, unit, ability, order.target),
        };
        unless(suits, Refusal::TARGET)?;
    }
    // A queued one may be ready when its turn comes.
    if order.queueing != Queueing::APPEND {
        unless(abilities::cooldown_left(view, unit, order.ability) == 0, Refusal::COOLDOWN)?;
        unless(abilities::can_pay(view, unit, ability), Refusal::ENERGY)?;
    }
    Ok(())
}
