//! Why a unit does not take an order.

use samestep_core::math::Transform;
use samestep_core::{Entity, View, enumeration, record};

use super::{Order, OrderKind, Queueing, Task};
use crate::combat::{self, Aim};
use crate::movement;
use crate::movement::Mover;

/// The most orders that wait behind a unit's current one.
const MAX_QUEUED: usize = 64;

enumeration! {
    /// Why an order is not taken. Its number is the code with which the command is rejected.
    pub struct Refusal: u64 {
        /// There is no reason; no event or rejection has this.
        NONE = 0,
        /// The target of an attack is gone or out of sight, or the unit cannot hit it.
        TARGET = 1,
        /// The unit cannot do this, as a tower cannot move; or the command names no live unit.
        UNABLE = 2,
        /// The unit has 64 orders waiting.
        QUEUE_FULL = 3,
        /// Its kind is one that cannot be ordered.
        KIND = 4,
    }
}

record! {
    /// The event for a unit that has not taken an order, unless the whole command was rejected. Its
    /// subject is the unit, and its audience the owner.
    pub struct OrderRefused = "rts.order_refused" {
        /// What was asked for.
        pub order: Order,
        /// Why not.
        pub reason: Refusal,
    }
}

impl OrderRefused {
    pub(super) fn new(order: Order, reason: Refusal) -> Self {
        Self { order, reason }
    }
}

impl Refusal {
    /// Its number, as [`Rejected::code`](samestep_core::Rejected::code) has it.
    pub fn code(self) -> i64 {
        bytemuck::cast(self)
    }
}

/// Why `unit` would not take `order`, if it would not.
pub(super) fn of(view: &View<'_>, unit: Entity, order: &Order) -> Option<Refusal> {
    let is_able = match order.kind {
        OrderKind::STOP | OrderKind::HOLD => view.has::<Mover>(unit) || view.has::<Aim>(unit),
        OrderKind::MOVE | OrderKind::ATTACK_MOVE | OrderKind::PATROL => {
            movement::is_mobile(view, unit)
        }
        OrderKind::ATTACK if combat::can_hit(view, unit, order.target) => true,
        OrderKind::ATTACK => return Some(Refusal::TARGET),
        _ => return Some(Refusal::KIND),
    };
    if !is_able || !view.has::<Transform>(unit) {
        return Some(Refusal::UNABLE);
    }
    let is_full =
        order.queueing != Queueing::REPLACE && view.list::<Task>(unit).len() >= MAX_QUEUED;
    is_full.then_some(Refusal::QUEUE_FULL)
}

/// Why none of `units` would take `order`, if none would: the reason of the one that came nearest.
pub(super) fn of_all(view: &View<'_>, units: &[Entity], order: &Order) -> Option<Refusal> {
    let of_nobody = of(view, Entity::NULL, order)?;
    units.iter().try_fold(of_nobody, |so_far, &unit| {
        of(view, unit, order)
            .map(|reason| if reason == Refusal::QUEUE_FULL { reason } else { so_far })
    })
}
