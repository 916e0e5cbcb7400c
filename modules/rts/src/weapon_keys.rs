//! The scenario keys `[armour]` and `[damage_kinds]`, and mistakes in a unit type's weapons.

use samestep_core::Record;
use samestep_core::math::Fixed;
use samestep_scenario::{Fault, Node, ScenarioKey};

use crate::units::UnitType;
use crate::weapon::{ArmourKind, DamageKind, Turret};

pub(crate) fn all() -> [ScenarioKey; 2] {
    let armour = r#"{ "description": "Kinds of armour, by name." }"#;
    let damage = r#"{ "description": "Kinds of damage, by name: what each hurts, and how much." }"#;
    [
        ScenarioKey::new("armour", armour).rows_of(ArmourKind::ID),
        ScenarioKey::new("damage_kinds", damage).rows_of(DamageKind::ID),
    ]
}

/// Refuses a weapon that could never shoot, and a turret without one.
/// `row` is the table that gave `unit_type`.
pub(crate) fn check(row: &Node, unit_type: &UnitType) -> Result<(), Fault> {
    let entries = row.get("extra_weapons").map_or(Ok(&[][..]), Node::entries)?;
    let extras =
        entries.iter().zip(unit_type.extra_weapons.iter().map(|it| (&it.weapon, it.turret)));
    let first = (row, (&unit_type.weapon, unit_type.turret));
    for (mount, (weapon, turret)) in [first].into_iter().chain(extras) {
        let is_bare = weapon.damage == Fixed::ZERO && turret != Turret::default();
        if let Some(turret) = mount.get("turret").filter(|_| is_bare) {
            return Err(turret.key_fault("a turret needs a `weapon` with `damage`"));
        }
        let given = mount.get("weapon").and_then(|weapon| weapon.get("minimum_range"));
        let is_empty = weapon.minimum_range > Fixed::ZERO && weapon.minimum_range >= weapon.range;
        if let Some(minimum) = given.filter(|_| is_empty) {
            return Err(minimum.fault(format!("it must be less than `range`, {}", weapon.range)));
        }
    }
    Ok(())
}
