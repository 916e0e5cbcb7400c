//! Unit types, and what makes an entity a unit.

mod abilities;
mod carried;
mod creation;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{
    Audience, Bool, Builder, Entity, Kind, RawType, Record, Ref, View, fx, record,
};

pub use self::abilities::*;
pub use self::creation::{UnitStage, on_new_unit};
pub(crate) use self::creation::{create, furnish};
use crate::limits::{MAX_HEALTH, MAX_RADIUS, MAX_RANGE, MAX_SPEED};
use crate::map::MovementClass;
use crate::weapon::{self, ArmourKind, EXTRA_WEAPONS, ExtraWeapon, Turret, Weapon};

pub(crate) const MODULE: &str = "rts.units";
const REVISION: u32 = 2;

record! {
    /// A row of the content table `units`.
    pub struct UnitType = "units" {
        /// In metres, from 0.1 to 16.
        pub radius: Fixed = fx!(0.5),
        /// In metres a second, up to 250. With 0 it never moves, not even when pushed.
        pub speed: Fixed,
        /// How fast it turns to face where it goes, in radians a second.
        pub turn_rate: Fixed = fx!(10),
        /// How far it sees, in metres.
        pub sight: Fixed,
        /// With 0 it is neither targeted nor hurt.
        pub health: Fixed,
        /// With no damage it has none.
        pub weapon: Weapon,
        /// Becomes [`Hitbox::classes`](crate::Hitbox::classes).
        pub classes: u32 = 1,
        /// Becomes [`Hitbox::priority`](crate::Hitbox::priority).
        pub priority: i32,
        /// Where it can go, and how fast. With none it walks on ground and swamp, on any slope.
        pub movement: Ref<MovementClass>,
        /// How far it reveals cloaked units, in metres.
        pub detects: Fixed,
        /// The columns and rows of cells that it blocks, centred on it; up to 256 of each. It then
        /// can have no speed.
        pub footprint: [u16; 2],
        /// Whether its owner's team may pass through its footprint.
        pub gate: Bool,
        /// Whether its footprint hides what is behind it.
        pub blocks_sight: Bool,
        /// Whether enemies see it only where they detect.
        pub cloaked: Bool,
        /// Unused.
        pub spare: u8,
        /// Its row of the table `rts.armour`, which changes the damage that it takes; or none.
        pub armour: Ref<ArmourKind>,
        /// How its `weapon` is mounted.
        pub turret: Turret,
        /// Weapons besides `weapon`, each with a target of its own.
        pub extra_weapons: [ExtraWeapon; EXTRA_WEAPONS],
        /// What it can be ordered to cast.
        pub abilities: [Ref<Ability>; 8],
        /// What it pays for them with.
        pub energy: Energy,
        /// Whom it carries, and how it is carried.
        pub transport: Transport,
    }

    /// A unit that has this neither moves, shoots nor casts. Effects add and remove it.
    pub struct Stunned = "rts.stunned" {
        /// It ends early in this tick.
        pub end_tick: u32,
    }

    /// Gives a unit a movement class. Systems may change it, for a unit that lifts off or lands.
    pub struct Mobility = "rts.mobility" {
        /// Its class.
        pub movement: Ref<MovementClass>,
    }

    /// Marks an entity that was spawned from a unit type.
    pub struct Unit = "rts.unit" {
        /// Its type.
        pub unit_type: Ref<UnitType>,
        /// The key of its group's name, or 0. It is for scenarios and games to pick units by.
        pub group: u64,
    }

    /// A row of the set-up: units that stand on the free ground nearest `at` on tick 0.
    pub struct StartingUnits = "rts.starting_units" {
        /// A point on the map.
        pub at: Vector2,
        /// Their type.
        pub unit_type: Ref<UnitType>,
        /// Becomes each one's [`Unit::group`].
        pub group: u64,
        /// How many.
        pub count: u32 = 1,
        /// Their owner's number, or 0 for nobody.
        pub player: u32,
    }
}

impl UnitType {
    /// Its columns and rows, if it has any.
    pub(crate) fn footprint(&self) -> Option<[i32; 2]> {
        (!self.footprint.contains(&0)).then(|| self.footprint.map(i32::from))
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    game.table::<UnitType>();
    game.limit::<UnitType, _>("radius", fx!(0.1)..=MAX_RADIUS);
    game.limit::<UnitType, _>("speed", Fixed::ZERO..=MAX_SPEED);
    game.limit::<UnitType, _>("turn_rate", Fixed::ZERO..=fx!(1000));
    game.limit::<UnitType, _>("sight", Fixed::ZERO..=MAX_RANGE);
    game.limit::<UnitType, _>("health", Fixed::ZERO..=MAX_HEALTH);
    game.limit::<UnitType, _>("detects", Fixed::ZERO..=MAX_RANGE);
    game.limit::<UnitType, i64>("footprint[0]", 0..=256);
    game.limit::<UnitType, i64>("footprint[1]", 0..=256);
    weapon::install::<UnitType>(game);
    abilities::install(game);
    carried::install(game);
    game.component::<Unit>();
    game.present::<Unit>(Audience::Seen);
    game.component::<Stunned>();
    game.present::<Stunned>(Audience::Seen);
    game.component::<Mobility>();
    game.present::<Mobility>(Audience::Seen);
}

/// A parallel system must look up [`Mobility`].
#[inline]
pub(crate) fn class_of<'w>(view: &View<'w>, unit: Entity) -> Option<&'w MovementClass> {
    view.content(view.get::<Mobility>(unit)?.movement)
}

#[inline]
pub(crate) fn flies(view: &View<'_>, unit: Entity) -> bool {
    class_of(view, unit).is_some_and(MovementClass::flies)
}

/// Whether the module that declares `T` is installed.
pub(crate) fn is_component<T: Record>(view: &View<'_>) -> bool {
    view.check_type(Kind::Component, RawType::of::<T>()).is_ok()
}
