//! One weapon of one unit, as it looks for something to hit. Lengths here are in 2^-16 m.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Entity, Player, Ref, View};

use super::marks::{Hitbox, IN_AIR, Mark, ON_GROUND, bit, distance_squared, narrow, narrow_point};
use super::targets::Targets;
use crate::units;
use crate::weapon::{DamageKind, Hits, Weapon};

/// Where a unit stands, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Shooter {
    pub(super) entity: Entity,
    pub(super) at: [i32; 2],
    pub(super) owner: Player,
    /// A building's is that of a disc which holds its rectangle.
    pub(super) radius: i32,
    /// Its number among the targets' buildings, if it is one.
    building: Option<u32>,
}

impl Shooter {
    #[inline(always)]
    pub(super) fn new(view: &View<'_>, targets: &Targets, entity: Entity, at: &Transform) -> Self {
        Self::at(view, targets, entity, narrow_point(at.position.xy()))
    }

    #[inline(always)]
    pub(super) fn at(view: &View<'_>, targets: &Targets, entity: Entity, at: [i32; 2]) -> Self {
        let own = targets.get(entity);
        let building = own.and_then(Mark::building);
        let radius = match own {
            Some(own) => building.map_or(own.radius(), |it| targets.buildings[it].radius_about(at)),
            None => view.get::<Hitbox>(entity).map_or(0, |hitbox| narrow(hitbox.radius)),
        };
        let building = building.map(|number| number as u32);
        Self { entity, at, owner: view.owner(entity), radius, building }
    }

    /// Its radius, and the gap from its edge to a target's.
    #[inline]
    pub(super) fn gap(&self, targets: &Targets, mark: &Mark) -> i32 {
        let Some(own) = self.building else { return targets.gap(mark, self.at) };
        let other = mark.building().map_or([mark.at; 2], |it| targets.buildings[it].corners);
        self.radius + targets.buildings[own as usize].distance_to(other) - mark.radius()
    }

    /// The same for a point on the ground.
    pub(super) fn gap_to_point(&self, targets: &Targets, point: [i32; 2]) -> i32 {
        match self.building {
            Some(own) => self.radius + targets.buildings[own as usize].distance_to([point; 2]),
            None => distance_squared(point, self.at).isqrt() as i32,
        }
    }

    /// From its centre to the edge of the furthest target of radius `other` that `weapon` hits.
    #[inline]
    pub(super) fn reach(&self, weapon: &Weapon, other: i32) -> i32 {
        // Units keep a little apart, so a weapon without range reaches across that.
        let own = if self.building.is_some() { 0 } else { self.radius };
        self.radius + narrow(weapon.range).max((own + other.max(own)) / 3)
    }
}

/// The bits `ON_GROUND` and `IN_AIR` of what a unit's weapon hits.
#[inline]
pub(super) fn layers(view: &View<'_>, unit: Entity, weapon: &Weapon) -> u32 {
    let hits = kind_of(view, weapon).map_or(Hits::BY_RANGE, |kind| kind.hits);
    let [ground, air] = hits.layers(weapon.range, || units::flies(view, unit));
    (u32::from(ground) * ON_GROUND) | (u32::from(air) * IN_AIR)
}

#[inline]
pub(super) fn kind_of<'w>(view: &View<'w>, weapon: &Weapon) -> Option<&'w DamageKind> {
    if weapon.damage_kind == Ref::NONE { None } else { view.content(weapon.damage_kind) }
}

/// Its lengths run from its centre to a target's edge.
pub(super) struct Hunter<'a> {
    pub(super) shooter: Shooter,
    pub(super) weapon: &'a Weapon,
    pub(super) kind: Option<&'a DamageKind>,
    pub(super) layers: u32,
    /// Anything nearer is too close to shoot at.
    pub(super) least: i32,
    pub(super) range: i32,
    /// To the furthest enemy that it would go for.
    pub(super) lookout: i32,
}

impl<'a> Hunter<'a> {
    #[inline]
    pub(super) fn new(
        view: &View<'a>,
        shooter: Shooter,
        weapon: &'a Weapon,
        lookout: Fixed,
    ) -> Self {
        let range = shooter.reach(weapon, 0);
        let least = match narrow(weapon.minimum_range) {
            0 => i32::MIN,
            least => shooter.radius + least,
        };
        let (kind, layers) = (kind_of(view, weapon), layers(view, shooter.entity, weapon));
        Self { shooter, weapon, kind, layers, least, range, lookout: range.max(narrow(lookout)) }
    }

    #[inline]
    pub(super) fn is_in_range(&self, gap: i32) -> bool {
        self.least <= gap && gap <= self.range
    }

    /// The same for a target. It seldom needs a root.
    #[inline]
    pub(super) fn has_in_range(&self, targets: &Targets, mark: &Mark) -> bool {
        match self.shooter.building.is_none() && self.least == i32::MIN {
            true => targets.is_within(mark, self.shooter.at, self.range),
            false => self.is_in_range(self.shooter.gap(targets, mark)),
        }
    }

    /// The priority of a target that it may shoot at. One that was `ordered` to may shoot at anyone.
    #[inline]
    pub(super) fn priority_of(
        &self,
        view: &View<'_>,
        (target, mark): (Entity, &Mark),
        ordered: bool,
    ) -> Option<i32> {
        let players = if ordered { mark.seen_by } else { mark.prey_of };
        if players & bit(self.shooter.owner) == 0 || mark.traits & self.layers == 0 {
            return None;
        }
        let (classes, priority) = mark.classes_and_priority(view, target);
        let can_hurt = self.kind.is_none_or(|kind| kind.can_hurt(view, target));
        (classes & self.weapon.target_classes != 0 && can_hurt).then_some(priority)
    }
}
