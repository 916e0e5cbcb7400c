//! Makes a unit of a type, with what each module gives it.

use std::collections::BTreeMap;

use samestep_core::config::ConfigError;
use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Entity, Player, Tick};

use super::{Mobility, Unit, UnitType, carried};
use crate::map::ground_height;

/// When a [hook](on_new_unit) sees a new unit. Within a stage, hooks run in the order of their IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UnitStage {
    /// For giving it components. Those that its type carries are added next, and replace these.
    Equip,
    /// For changing its numbers, as modifiers do.
    Adjust,
    /// It has all that its type and the strategy modules give it.
    Ready,
}

type Hook = dyn Fn(&mut Tick<'_>, Entity, &UnitType) + Send + Sync;

#[derive(Default)]
struct Hooks(BTreeMap<(UnitStage, String), Box<Hook>>);

/// Has `hook` see each unit as it is spawned, by a set-up, a system or a trigger. The unit has its
/// owner, its transform and its [`Unit`] by then.
pub fn on_new_unit(
    game: &mut Builder,
    id: &str,
    stage: UnitStage,
    hook: impl Fn(&mut Tick<'_>, Entity, &UnitType) + Send + Sync + 'static,
) {
    if game.extension::<Hooks>().0.insert((stage, id.to_owned()), Box::new(hook)).is_some() {
        game.record(Err(ConfigError::new(id, "duplicate ID: this hook is declared twice")));
    }
}

/// Null if the type or the owner is unknown, or the world is full.
pub(crate) fn create(tick: &mut Tick<'_>, owner: Player, label: Unit, at: Vector2) -> Entity {
    let unit = tick.content(label.unit_type).map_or(Entity::NULL, |_| tick.spawn(owner));
    furnish(tick, unit, label, at)
}

/// [`create`] for an entity that has been spawned already, which it returns.
pub(crate) fn furnish(tick: &mut Tick<'_>, unit: Entity, label: Unit, at: Vector2) -> Entity {
    let Some(row) = tick.content(label.unit_type).filter(|_| !unit.is_null()) else { return unit };
    let class = tick.content(row.movement);
    let altitude = class.map_or(Fixed::ZERO, |class| class.altitude);
    let position = at.with_z(ground_height(tick, at) + altitude);
    tick.add(unit, Transform::at(position));
    tick.add(unit, label);
    if class.is_some() {
        tick.add(unit, Mobility { movement: row.movement });
    }
    let mut hooks = tick.extension::<Hooks>().into_iter().flat_map(|hooks| &hooks.0).peekable();
    while let Some((_, hook)) = hooks.next_if(|((stage, _), _)| *stage == UnitStage::Equip) {
        hook(tick, unit, row);
    }
    carried::equip(tick, unit, label.unit_type);
    hooks.for_each(|(_, hook)| hook(tick, unit, row));
    unit
}
