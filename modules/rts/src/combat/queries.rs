//! What other modules and games ask about targets.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, View};

use super::aim::Aim;
use super::damage::Health;
use super::hunter::{kind_of, layers};
use super::marks::{Hitbox, IN_AIR, ON_GROUND, narrow, narrow_point};
use super::mounts::weapons_of;
use super::targets::Targets;
use crate::buildings::Obstacle;
use crate::limits::MAX_RADIUS;
use crate::units;

/// Whether any of a unit's weapons can hurt `target`, wherever that is and whoever sees it.
pub fn can_hit(view: &View<'_>, unit: Entity, target: Entity) -> bool {
    let layer = if units::flies(view, target) { IN_AIR } else { ON_GROUND };
    let hits = |hitbox: &Hitbox| {
        weapons_of(view, unit).any(|(weapon, _)| {
            weapon.target_classes & hitbox.classes != 0
                && layers(view, unit, weapon) & layer != 0
                && kind_of(view, weapon).is_none_or(|kind| kind.can_hurt(view, target))
        })
    };
    unit != target
        && view.has::<Aim>(unit)
        && view.is_alive(target)
        && view.has::<Health>(target)
        && view.has::<Transform>(target)
        // No frame carries hitboxes, but whoever sees a unit can tell what sort of target it is.
        && view.unlimited().get(target).is_some_and(hits)
}

/// Whether a unit has a weapon that can shoot at the ground.
pub(crate) fn can_bombard(view: &View<'_>, unit: Entity) -> bool {
    can_hit_classes(view, unit, u32::MAX)
}

/// Whether a unit has a weapon that hits something on the ground with these classes.
pub(crate) fn can_hit_classes(view: &View<'_>, unit: Entity, classes: u32) -> bool {
    view.has::<Aim>(unit)
        && weapons_of(view, unit).any(|(weapon, _)| {
            weapon.target_classes & classes != 0 && layers(view, unit, weapon) & ON_GROUND != 0
        })
}

/// How far from a unit's position its weapons' range starts; for a building, at its nearest side.
pub(crate) fn own_radius(view: &View<'_>, unit: Entity) -> Fixed {
    let view = view.unlimited();
    let Some(hitbox) = view.get::<Hitbox>(unit) else { return Fixed::ZERO };
    let side = view.get::<Obstacle>(unit).map(|it| it.width.min(it.height)).filter(|&it| it > 0);
    side.map_or(hitbox.radius.min(MAX_RADIUS), |side| Fixed::from_ratio(side.into(), 2))
}

/// Fills `found` with all that can be hit whose edge is within `radius` of a point. Only a system
/// that runs after the tick's survey may ask.
pub(crate) fn within(view: &View<'_>, point: Vector2, radius: Fixed, found: &mut Vec<Entity>) {
    found.clear();
    let targets = view.cache::<Targets>();
    targets.around(narrow_point(point), narrow(radius), |target, _| found.push(target));
}
