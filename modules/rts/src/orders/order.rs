//! What an order can ask for.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Ref, enumeration, record};

use super::custom::CustomOrder;
use super::formation::Formation;
use crate::units::Ability;

enumeration! {
    /// What an order asks for.
    pub struct OrderKind: u32 {
        /// Drop all orders. A queued one ends an order that would go on for ever.
        STOP = 0,
        /// Go to `point`, ignoring enemies.
        MOVE = 1,
        /// Go for `target` until it dies. If it slips out of sight, attack-move to where it was.
        ATTACK = 2,
        /// Go to `point`, fighting enemies on the way.
        ATTACK_MOVE = 3,
        /// Attack-move to `point` and back, for ever. A queued one adds a point to the round.
        PATROL = 4,
        /// Stand without being pushed, and shoot at what is in range.
        HOLD = 5,
        /// Stay by `target`, or else at `point`; go for enemies nearby, then return. An idle unit
        /// that goes for an enemy gives itself a task of this kind.
        GUARD = 6,
        /// Keep within `distance` of `target`, without going for enemies.
        FOLLOW = 7,
        /// Go until `target`, or else `point`, is within `distance`.
        APPROACH = 8,
        /// Shoot at `point`.
        ATTACK_GROUND = 9,
        /// Go to the transport or building `target`, and get in.
        ENTER = 10,
        /// Go to `point`, and set all passengers down.
        UNLOAD = 11,
        /// A passenger gets out. Any other unit sets its passengers down where it is.
        LEAVE = 12,
        /// Cast `ability`, at `target` or `point` if it takes one.
        CAST = 13,
        /// Do the game's own kind of order `custom`.
        CUSTOM = 14,
    }
}

enumeration! {
    /// What becomes of a unit's earlier orders.
    pub struct Queueing: u32 {
        /// They are dropped.
        REPLACE = 0,
        /// They come first.
        APPEND = 1,
        /// They come afterwards, beginning again with the one that is interrupted.
        PREPEND = 2,
    }
}

record! {
    /// The command that calls [`give_order`](crate::give_order) for its acting entities. If none of
    /// them takes it, it is rejected with a [`Refusal`](crate::Refusal) as its code.
    pub struct Order = "rts.order" {
        /// Where to.
        pub point: Vector2,
        /// What to attack, follow, guard, approach, enter or cast at.
        pub target: Entity,
        /// What to do.
        pub kind: OrderKind,
        /// When.
        pub queueing: Queueing,
        /// The direction that units face at `point`. With zero, a formation faces the way that it went.
        pub facing: Vector2,
        /// The gap to keep when following, guarding or approaching, in metres.
        pub distance: Fixed,
        /// How a group stands at `point`. With none, it forms a disc.
        pub formation: Ref<Formation>,
        /// What to cast.
        pub ability: Ref<Ability>,
        /// Which of the game's own kinds it is.
        pub custom: Ref<CustomOrder>,
    }

    /// The event for each acting entity of the command [`Order`], whether or not it can obey, but
    /// not for [`give_order`](crate::give_order). Its subject is the entity. Only a game that
    /// declares it gets it.
    pub struct Ordered = "rts.ordered" {
        /// What the player asked for.
        pub order: Order,
    }
}

impl OrderKind {
    /// Whether it takes a unit to a place of its own, and ends with [`Arrived`](crate::Arrived).
    pub(super) fn is_march(self) -> bool {
        matches!(self, Self::MOVE | Self::ATTACK_MOVE | Self::PATROL)
    }

    pub(super) fn takes_target(self) -> bool {
        !self.is_march()
            && !matches!(
                self,
                Self::STOP | Self::HOLD | Self::ATTACK_GROUND | Self::UNLOAD | Self::LEAVE
            )
    }
}

impl Order {
    /// Whether each unit gets a place of its own around the point.
    pub(super) fn has_places(&self) -> bool {
        self.kind.is_march() || self.kind == OrderKind::GUARD && self.target.is_null()
    }

    fn of(kind: OrderKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// See [`OrderKind::STOP`].
    pub fn stop() -> Self {
        Self::default()
    }

    /// See [`OrderKind::MOVE`].
    pub fn move_to(point: Vector2) -> Self {
        Self::of(OrderKind::MOVE).at(point)
    }

    /// See [`OrderKind::ATTACK`].
    pub fn attack(target: Entity) -> Self {
        Self::of(OrderKind::ATTACK).on(target)
    }

    /// See [`OrderKind::ATTACK_MOVE`].
    pub fn attack_move(point: Vector2) -> Self {
        Self::of(OrderKind::ATTACK_MOVE).at(point)
    }

    /// See [`OrderKind::PATROL`].
    pub fn patrol(point: Vector2) -> Self {
        Self::of(OrderKind::PATROL).at(point)
    }

    /// See [`OrderKind::HOLD`].
    pub fn hold() -> Self {
        Self::of(OrderKind::HOLD)
    }

    /// See [`OrderKind::GUARD`]. Add [`on`](Self::on) or [`at`](Self::at).
    pub fn guard() -> Self {
        Self::of(OrderKind::GUARD)
    }

    /// See [`OrderKind::FOLLOW`].
    pub fn follow(target: Entity) -> Self {
        Self::of(OrderKind::FOLLOW).on(target)
    }

    /// See [`OrderKind::APPROACH`]. Add [`on`](Self::on) or [`at`](Self::at).
    pub fn approach(distance: Fixed) -> Self {
        Self::of(OrderKind::APPROACH).within(distance)
    }

    /// See [`OrderKind::ATTACK_GROUND`].
    pub fn attack_ground(point: Vector2) -> Self {
        Self::of(OrderKind::ATTACK_GROUND).at(point)
    }

    /// See [`OrderKind::ENTER`].
    pub fn enter(transport: Entity) -> Self {
        Self::of(OrderKind::ENTER).on(transport)
    }

    /// See [`OrderKind::UNLOAD`].
    pub fn unload(point: Vector2) -> Self {
        Self::of(OrderKind::UNLOAD).at(point)
    }

    /// See [`OrderKind::LEAVE`].
    pub fn leave() -> Self {
        Self::of(OrderKind::LEAVE)
    }

    /// See [`OrderKind::CAST`]. Add [`on`](Self::on) or [`at`](Self::at) if the ability takes a target.
    pub fn cast(ability: Ref<Ability>) -> Self {
        Self { ability, ..Self::of(OrderKind::CAST) }
    }

    /// See [`OrderKind::CUSTOM`].
    pub fn perform(custom: Ref<CustomOrder>) -> Self {
        Self { custom, ..Self::of(OrderKind::CUSTOM) }
    }

    /// The same order, with this point.
    pub fn at(self, point: Vector2) -> Self {
        Self { point, ..self }
    }

    /// The same order, with this target.
    pub fn on(self, target: Entity) -> Self {
        Self { target, ..self }
    }

    /// The same order, with this distance.
    pub fn within(self, distance: Fixed) -> Self {
        Self { distance, ..self }
    }

    /// The same order, with this formation.
    pub fn in_formation(self, formation: Ref<Formation>) -> Self {
        Self { formation, ..self }
    }

    /// The same order, with this facing.
    pub fn faced(self, facing: Vector2) -> Self {
        Self { facing, ..self }
    }

    /// The same order, to follow those that a unit has.
    pub fn queued(self) -> Self {
        Self { queueing: Queueing::APPEND, ..self }
    }

    /// The same order, to come before those that a unit has.
    pub fn first(self) -> Self {
        Self { queueing: Queueing::PREPEND, ..self }
    }
}
