//! Health, weapons and death.
//!
//! `survey` lists what can be hit, `fly` moves projectiles, `fire` picks targets and shoots, and
//! `resolve` applies all of the tick's damage at once. Nothing is hurt before that, so the order of
//! entities decides no fight.

mod aim;
mod alarm;
mod armour;
mod choice;
mod damage;
mod fire;
mod footwork;
mod hunter;
mod marks;
mod mounts;
mod planning;
mod queries;
mod shots;
mod survey;
mod targets;
mod walls;

use samestep_core::math::Fixed;
use samestep_core::{Audience, Builder, Entity, Record, Ref, System, Tick};

pub use self::aim::*;
pub(crate) use self::aim::{aim_at_ground, assign};
pub(crate) use self::alarm::is_helpless;
pub use self::armour::*;
pub(crate) use self::damage::SYSTEM as RESOLVE_SYSTEM;
pub use self::damage::*;
pub(crate) use self::fire::SYSTEM as FIRE_SYSTEM;
pub use self::fire::*;
pub use self::marks::*;
pub(crate) use self::mounts::extra_weapon_mut;
pub use self::mounts::*;
pub(crate) use self::planning::would_pick;
pub use self::planning::{Candidate, on_target_choice};
pub use self::queries::can_hit;
pub(crate) use self::queries::{can_bombard, can_hit_classes, own_radius, within};
pub use self::shots::*;
pub(crate) use self::survey::SYSTEM as SURVEY_SYSTEM;
use crate::units::{UnitStage, UnitType, on_new_unit};
use crate::weapon::{Turret, Weapon};
use crate::{footing, movement, vision};

pub(crate) const MODULE: &str = "rts.combat";
const REVISION: u32 = 2;

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    component::<Weapon>(game, Audience::Allies);
    component::<Armoured>(game, Audience::Seen);
    let mut survey = System::new(survey::SYSTEM).after(footing::SETTLE_SYSTEM);
    if game.has_module(movement::MODULE) {
        survey = survey.after(movement::CROWD_SYSTEM);
    }
    if game.has_module(vision::MODULE) {
        survey = survey.after(vision::UPDATE_SYSTEM);
    }
    survey::install(game, survey);
    shots::install(game);
    planning::install(game, fire::stand_by);
    fire::install(game);
    alarm::install(game);
    damage::install(game);
    on_new_unit(game, MODULE, UnitStage::Equip, equip);
}

fn component<T: Record>(game: &mut Builder, audience: Audience) {
    game.component::<T>();
    game.present::<T>(audience);
}

/// The components for fighting that a type gives its units, before any modifier.
pub(crate) struct Fittings {
    pub(crate) weapon: Option<Weapon>,
    pub(crate) turret: Option<Turret>,
    pub(crate) extras: Option<ExtraWeapons>,
    pub(crate) armoured: Option<Armoured>,
}

impl Fittings {
    pub(crate) fn new(row: &UnitType) -> Self {
        let &UnitType { weapon, turret, armour, .. } = row;
        let (is_armed, extras) =
            (weapon.damage > Fixed::ZERO, ExtraWeapons::new(&row.extra_weapons));
        // The further weapons need a first one beside them, even if that hits nothing.
        let first = if is_armed {
            Some(weapon)
        } else {
            extras.map(|_| Weapon { target_classes: 0, ..weapon })
        };
        Self {
            weapon: first.map(|it| Weapon { lookout: it.lookout_with(row.sight), ..it }),
            turret: (is_armed && turret != Turret::default()).then_some(turret),
            extras,
            armoured: (armour != Ref::NONE).then_some(Armoured { armour }),
        }
    }
}

/// Gives a new unit what its type says.
fn equip(tick: &mut Tick<'_>, unit: Entity, row: &UnitType) {
    fn add<T: Record>(tick: &mut Tick<'_>, unit: Entity, component: Option<T>) {
        if let Some(component) = component {
            tick.add(unit, component);
        }
    }
    let &UnitType { radius, health, classes, priority, .. } = row;
    let Fittings { weapon, turret, extras, armoured } = Fittings::new(row);
    let is_mortal = health > Fixed::ZERO;
    add(tick, unit, is_mortal.then_some(Health { points: health, maximum: health }));
    add(
        tick,
        unit,
        (is_mortal || weapon.is_some()).then_some(Hitbox { radius, classes, priority }),
    );
    add(tick, unit, weapon);
    add(tick, unit, weapon.map(|_| Aim::default()));
    add(tick, unit, turret);
    add(tick, unit, extras);
    add(tick, unit, armoured);
}
