//! One weapon of one unit, as it looks for something to hit. Lengths here are in 2^-16 m.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Entity, Player, Ref, View};

use super::marks::{Hitbox, IN_AIR, Mark, ON_GROUND, bit, narrow, narrow_point};
use super::targets::Targets;
use crate::units;
use crate::weapon::{DamageKind, Hits, Weapon};

/// Where a unit stands, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Shooter {
    pub(super) entity: Entity,
    pub(super) at: [i32; 2],
    pub(super) owner: Player,
    pub(super) radius: i32,
}

impl Shooter {
    #[inline(always)]
    pub(super) fn new(view: &View<'_>, targets: &Targets, entity: Entity, at: &Transform) -> Self {
        let radius = match targets.get(entity) {
            Some(own) => own.building().map_or(own.radius(), |it| targets.buildings[it].radius),
            None => view.get::<Hitbox>(entity).map_or(0, |hitbox| narrow(hitbox.radius)),
        };
        Self { entity, at: narrow_point(at.position.xy()), owner: view.owner(entity), radius }
    }

    /// From its centre to the edge of the furthest target of radius `other` that `weapon` hits.
    #[inline]
    pub(super) fn reach(&self, weapon: &Weapon, other: i32) -> i32 {
        // Units keep a little apart, so a weapon without range reaches across that.
        self.radius + narrow(weapon.range).max((self.radius + other.max(self.radius)) / 3)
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
