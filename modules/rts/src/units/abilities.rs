//! What a unit type can do besides moving and shooting: abilities, their effects, and carrying others.

use samestep_core::math::Fixed;
use samestep_core::{Bool, Builder, Ref, enumeration, fx, record};

use super::UnitType;
use crate::limits::{MAX_COOLDOWN, MAX_HEALTH, MAX_RANGE};
use crate::weapon::DamageKind;

/// The most room in a transport, and the most units that one effect spawns.
const MAX_COUNT: i64 = 1024;

enumeration! {
    /// A number that modifiers can change.
    pub struct Stat: u32 {
        /// [`Mover::speed`](crate::Mover::speed).
        SPEED = 0,
        /// [`Sight::range`](crate::Sight::range).
        SIGHT = 1,
        /// [`Weapon::range`](crate::Weapon::range).
        RANGE = 2,
        /// [`Weapon::cooldown`](crate::Weapon::cooldown).
        COOLDOWN = 3,
        /// [`Weapon::damage`](crate::Weapon::damage).
        DAMAGE = 4,
        /// [`Health::maximum`](crate::Health::maximum). The points keep their share of it.
        HEALTH = 5,
    }
}

enumeration! {
    /// What an ability is cast at.
    pub struct AbilityTarget: u32 {
        /// Nothing: it is cast where the caster stands.
        NONE = 0,
        /// A point on the ground.
        POINT = 1,
        /// Any unit that the caster's team sees.
        UNIT = 2,
        /// A unit of another team.
        ENEMY = 3,
        /// A unit of the caster's team, or the caster.
        ALLY = 4,
    }
}

enumeration! {
    /// Whom an effect acts on.
    pub struct Affects: u32 {
        /// The target, or everyone within its radius.
        ALL = 0,
        /// Those of them who belong to another team.
        ENEMIES = 1,
        /// Those of them who belong to the caster's team.
        ALLIES = 2,
        /// Only the caster, wherever the target is.
        CASTER = 3,
    }
}

record! {
    /// A row of the content table `rts.effects`: what happens to a unit, or around a point.
    pub struct Effect = "rts.effects" {
        /// It acts on every unit whose edge is within so many metres. With 0, only on the target.
        pub radius: Fixed,
        /// Health points that each loses.
        pub damage: Fixed,
        /// Health points that each gains.
        pub healing: Fixed,
        /// Seconds for which each neither moves, shoots nor casts.
        pub stun: Fixed,
        /// Metres that each is thrown away from the middle of the area, or else from the caster.
        pub knock_back: Fixed,
        /// Seconds for which its modifier and the units that it spawns last. With 0, for ever.
        pub duration: Fixed,
        /// Becomes [`Modifier::add`](crate::Modifier::add).
        pub add: Fixed,
        /// Becomes [`Modifier::increase`](crate::Modifier::increase).
        pub increase: Fixed,
        /// Becomes [`Modifier::multiply`](crate::Modifier::multiply).
        pub multiply: Fixed = fx!(1),
        /// The type of the units that it spawns for the caster's owner, if any.
        pub spawn: Ref<UnitType>,
        /// The kind of its damage, which armour may resist.
        pub damage_kind: Ref<DamageKind>,
        /// How many it spawns.
        pub count: u32 = 1,
        /// The number that `add`, `increase` and `multiply` change.
        pub stat: Stat,
        /// Whom it acts on.
        pub affects: Affects,
        /// It acts only on what has one of these [classes](crate::Hitbox::classes).
        pub target_classes: u32 = u32::MAX,
    }

    /// A row of the content table `rts.abilities`: something that a unit can be ordered to cast.
    pub struct Ability = "rts.abilities" {
        /// The largest gap between the caster's edge and its target, in metres.
        pub range: Fixed,
        /// Seconds for which the caster stands still before the effects happen.
        pub cast_time: Fixed,
        /// Seconds from the effects until the caster can begin it again.
        pub cooldown: Fixed,
        /// The energy that it takes.
        pub cost: Fixed,
        /// What happens, in this order.
        pub effects: [Ref<Effect>; 4],
        /// What it is cast at.
        pub target: AbilityTarget,
        /// A unit that it is cast at must have one of these [classes](crate::Hitbox::classes).
        pub target_classes: u32 = u32::MAX,
    }

    /// What a unit pays for abilities with. It is part of a unit type, and a component of its units.
    pub struct Energy = "rts.energy" {
        /// What it has. In a unit type, what a new unit has, up to the maximum.
        pub points: Fixed = MAX_HEALTH,
        /// With 0 a unit has no energy.
        pub maximum: Fixed,
        /// Points gained in a second.
        pub regeneration: Fixed,
    }

    /// Part of a unit type: whom it carries, and how it is carried.
    pub struct Transport = "rts.transport" {
        /// The room that it has for passengers. With 0 it takes none.
        pub capacity: u32,
        /// It takes only passengers with one of these [classes](crate::Hitbox::classes).
        pub passenger_classes: u32 = u32::MAX,
        /// The room that it takes as a passenger. With 0 it cannot be one.
        pub bulk: u32 = 1,
        /// Whether its passengers get out when it is destroyed. Otherwise they die with it.
        pub spills: Bool,
        /// Unused.
        pub spare: [u8; 3],
    }
}

impl Energy {
    /// What a new unit gets from a type that has this.
    pub(crate) fn at_birth(self) -> Option<Self> {
        (self.maximum > Fixed::ZERO).then(|| Self { points: self.points.min(self.maximum), ..self })
    }
}

pub(super) fn install(game: &mut Builder) {
    game.table::<Effect>();
    game.table::<Ability>();
    let [metres, seconds, points] =
        [MAX_RANGE, MAX_COOLDOWN, MAX_HEALTH].map(|highest| Fixed::ZERO..=highest);
    for (field, range) in [
        ("radius", &metres),
        ("damage", &points),
        ("healing", &points),
        ("stun", &seconds),
        ("knock_back", &metres),
        ("duration", &seconds),
    ] {
        game.limit::<Effect, _>(field, range.clone());
    }
    game.limit::<Effect, _>("count", 1..=MAX_COUNT);
    for (field, range) in
        [("range", &metres), ("cast_time", &seconds), ("cooldown", &seconds), ("cost", &points)]
    {
        game.limit::<Ability, _>(field, range.clone());
    }
    for field in ["energy.points", "energy.maximum", "energy.regeneration"] {
        game.limit::<UnitType, _>(field, points.clone());
    }
    for field in ["transport.capacity", "transport.bulk"] {
        game.limit::<UnitType, _>(field, 0..=MAX_COUNT);
    }
}
