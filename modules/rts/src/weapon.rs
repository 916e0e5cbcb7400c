//! The numbers of weapons and armour, which unit types and their units share.

use samestep_core::math::Fixed;
use samestep_core::{Bool, Builder, Record, Ref, enumeration, fx, record};

use crate::limits::{MAX_COOLDOWN, MAX_HEALTH, MAX_RANGE};

/// How far beyond its range a unit that sees less than that goes for enemies, in metres.
const LEAST_LOOKOUT: Fixed = fx!(4);
/// A weapon on the ground with less range than this many metres cannot reach aircraft by default.
const MELEE_RANGE: Fixed = fx!(2);
/// The most weapons that a unit has besides its first.
pub(crate) const EXTRA_WEAPONS: usize = 3;

enumeration! {
    /// Which of the enemies in range a weapon picks, among those of the highest priority.
    pub struct Preference: u32 {
        /// The one whose edge is nearest.
        NEAREST = 0,
        /// The one with the fewest health points.
        WEAKEST = 1,
        /// The one with the most health points.
        STRONGEST = 2,
        /// The one whose armour lets most of its damage through.
        VULNERABLE = 3,
    }
}

enumeration! {
    /// Whether a weapon can hit what is on the ground or the water, and what flies.
    pub struct Hits: u32 {
        /// Both, except that a unit on the ground needs a range of 2 m to hit aircraft.
        BY_RANGE = 0,
        /// No aircraft.
        GROUND = 1,
        /// Only aircraft.
        AIR = 2,
        /// Both, whatever its range.
        BOTH = 3,
    }
}

record! {
    /// Part of a unit type, and a component of its units that systems may change.
    pub struct Weapon = "rts.weapon" {
        /// In metres from its edge to the target's, up to 256.
        pub range: Fixed,
        /// Health points for each hit.
        pub damage: Fixed,
        /// Seconds from one shot to the next. It fires at most once a tick.
        pub cooldown: Fixed = fx!(1),
        /// The chance that a shot is true, from 0 to 1.
        pub accuracy: Fixed = fx!(1),
        /// In metres a second. With 0 a shot lands at once.
        pub projectile_speed: Fixed,
        /// Everything within so many metres of where a shot lands takes damage.
        pub splash: Fixed,
        /// A true shot lands within so many metres of where the target stood. With 0 it follows
        /// the target.
        pub scatter: Fixed,
        /// How far its unit goes for enemies, in metres. In a unit type, 0 stands for its sight or
        /// 4 m more than its range, whichever is more.
        pub lookout: Fixed,
        /// It hits only what has one of these [classes](crate::Hitbox::classes).
        pub target_classes: u32 = u32::MAX,
        /// How it chooses a target.
        pub prefers: Preference,
        /// It cannot shoot at a target whose edge is nearer to its own, in metres.
        pub minimum_range: Fixed,
        /// Seconds from the start of an attack to the shot. They count toward the cooldown.
        pub wind_up: Fixed,
        /// What its shots hurt, and how much; or none, for the defaults of that table.
        pub damage_kind: Ref<DamageKind>,
    }

    /// How a weapon is mounted: part of a unit type, and a component of the units that have one.
    pub struct Turret = "rts.turret" {
        /// In radians a second. The weapon shoots only where its turret points, or with 0 any way.
        pub turn_rate: Fixed,
        /// Where it points, in radians from the way that its unit faces.
        pub angle: Fixed,
        /// Whether it shoots at what is in range while its unit follows a move order.
        pub fires_on_move: Bool,
        /// Unused.
        pub spare: [u8; 7],
    }

    /// A weapon of a unit type besides its first.
    pub struct ExtraWeapon {
        /// With no damage it is absent.
        pub weapon: Weapon,
        /// How it is mounted.
        pub turret: Turret,
    }

    /// A row of the content table `rts.armour`.
    pub struct ArmourKind = "rts.armour" {
        /// Health points that are taken off each blow, though 1 always gets through.
        pub reduction: Fixed,
    }

    /// How well one kind of damage does against one armour.
    pub struct Matchup {
        /// None leaves the entry unused.
        pub armour: Ref<ArmourKind>,
        /// What the damage is multiplied by. With 0 that armour is immune, and is not shot at.
        pub factor: Fixed = fx!(1),
    }

    /// A row of the content table `rts.damage_kinds`: what a shot hurts, and how much.
    pub struct DamageKind = "rts.damage_kinds" {
        /// Any other armour takes the damage as it is.
        pub against: [Matchup; 16],
        /// The share of the damage at the rim of a splash, from 0 to 1. It falls evenly to that.
        pub splash_edge: Fixed = fx!(1),
        /// Whether its weapons hit aircraft.
        pub hits: Hits,
        /// Whether its weapons leave a target alone that their team's shots are about to kill.
        pub avoids_overkill: Bool,
        /// Whether it ignores [`ArmourKind::reduction`].
        pub pierces: Bool,
        /// Unused.
        pub spare: [u8; 2],
    }
}

impl Weapon {
    /// The lookout of a unit that has this as its type's weapon.
    pub(crate) fn lookout_with(&self, sight: Fixed) -> Fixed {
        if self.lookout == Fixed::ZERO {
            sight.max(self.range + LEAST_LOOKOUT)
        } else {
            self.lookout
        }
    }
}

impl Hits {
    /// Whether such a weapon hits the ground, and whether it hits the air.
    #[inline]
    pub(crate) fn layers(self, range: Fixed, flies: impl FnOnce() -> bool) -> [bool; 2] {
        match self {
            Self::GROUND => [true, false],
            Self::AIR => [false, true],
            Self::BOTH => [true, true],
            _ => [true, range >= MELEE_RANGE || flies()],
        }
    }
}

/// The highest value of each number of a weapon and its turret.
const LIMITS: [(&str, Fixed); 11] = [
    ("weapon.range", MAX_RANGE),
    ("weapon.damage", MAX_HEALTH),
    ("weapon.cooldown", MAX_COOLDOWN),
    ("weapon.accuracy", Fixed::ONE),
    ("weapon.projectile_speed", fx!(10000)),
    ("weapon.splash", MAX_RANGE),
    ("weapon.scatter", MAX_RANGE),
    ("weapon.lookout", MAX_RANGE),
    ("weapon.minimum_range", MAX_RANGE),
    ("weapon.wind_up", MAX_COOLDOWN),
    ("turret.turn_rate", fx!(1000)),
];

/// Declares the tables of armour and damage, and the limits on the weapons of the unit type `T`.
pub(crate) fn install<T: Record>(game: &mut Builder) {
    for (field, highest) in LIMITS {
        game.limit::<T, _>(field, Fixed::ZERO..=highest);
        for slot in 0..EXTRA_WEAPONS {
            game.limit::<T, _>(&format!("extra_weapons[{slot}].{field}"), Fixed::ZERO..=highest);
        }
    }
    game.table::<ArmourKind>();
    game.limit::<ArmourKind, _>("reduction", Fixed::ZERO..=MAX_HEALTH);
    game.table::<DamageKind>();
    game.limit::<DamageKind, _>("splash_edge", Fixed::ZERO..=Fixed::ONE);
    for entry in 0..DamageKind::default().against.len() {
        game.limit::<DamageKind, _>(&format!("against[{entry}].factor"), Fixed::ZERO..=fx!(1000));
    }
}
