//! What a weapon is aimed at, and when it changes its target.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Tick, View, enumeration, record};

use super::choice::{Access, Chooser, Rank};
use super::marks::lot;

/// How often in a second a unit looks beyond its range, or for a better target.
const GLANCES_PER_SECOND: u32 = 4;

enumeration! {
    /// What a unit does about enemies of its own accord.
    pub struct Stance: u32 {
        /// It shoots, goes for enemies within its lookout, and answers fire and calls for help.
        AGGRESSIVE = 0,
        /// It shoots at what is in range.
        DEFENSIVE = 1,
        /// It shoots only at what it is ordered to attack.
        HOLD_FIRE = 2,
    }
}

enumeration! {
    /// What a unit's order leaves it free to do.
    pub struct Duty: u32 {
        /// Whatever its stance says.
        FREE = 0,
        /// It does not look beyond its range.
        STAND = 1,
        /// It shoots only with weapons that [fire on the move](crate::Turret::fires_on_move).
        TRAVEL = 2,
        /// It shoots at its target or not at all, even if that is no enemy.
        FOCUS = 3,
        /// It shoots at its [`GroundTarget`].
        BOMBARD = 4,
    }
}

record! {
    /// Makes an entity with a transform and a [`Weapon`](crate::Weapon) use it.
    pub struct Aim = "rts.aim" {
        /// What it shoots at or goes for; null for nothing.
        pub target: Entity,
        /// From it to its target, or to the nearest point of a building.
        pub offset: Vector2,
        /// How many metres too far away its target is; 0 or less when in range.
        pub shortfall: Fixed,
        /// Ticks until it can shoot.
        pub reload: Fixed,
        /// The game's to set.
        pub stance: Stance,
        /// Set by orders, or by a game that has its own.
        pub duty: Duty,
    }

    /// Where a unit shoots while its duty is [`Duty::BOMBARD`].
    pub struct GroundTarget = "rts.ground_target" {
        /// A point on the ground.
        pub point: Vector2,
    }

    /// Marks a unit whose target has hurt it or a friend nearby. It keeps that target beyond its
    /// lookout.
    pub struct Provoked = "rts.provoked" {
        /// The tick on which it forgets.
        pub end_tick: u32,
    }

    /// Marks a unit whose target is within its weapon's minimum range.
    pub struct TooClose = "rts.too_close" {}
}

/// Gives a unit a duty and a target, and keeps its stance and how far it has reloaded.
pub(crate) fn assign(tick: &mut Tick<'_>, unit: Entity, duty: Duty, target: Entity) {
    let Some(aim) = tick.get_mut::<Aim>(unit) else { return };
    let before = *aim;
    *aim = Aim { target, duty, reload: aim.reload, stance: aim.stance, ..Aim::default() };
    if before.duty == Duty::BOMBARD {
        tick.remove::<GroundTarget>(unit);
    } else if !before.target.is_null() {
        tick.remove::<Provoked>(unit);
    }
}

/// Has a unit shoot at a point until it is [assigned](assign) something else.
pub(crate) fn aim_at_ground(tick: &mut Tick<'_>, unit: Entity, point: Vector2) {
    if tick.has::<Aim>(unit) {
        assign(tick, unit, Duty::BOMBARD, Entity::NULL);
        tick.add(unit, GroundTarget { point });
    }
}

/// Whether it is a unit's turn to look further than it must. The seed sets whose turn comes first.
#[inline]
pub(super) fn glances(view: &View<'_>, unit: Entity) -> bool {
    let turn = view.tick().wrapping_add(lot(view.setup().seed(), unit) >> 8);
    turn.is_multiple_of(view.tick_rate().div_ceil(GLANCES_PER_SECOND))
}

/// How far a weapon has got with its next shot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    Reloading,
    Loaded,
    WindingUp,
}

impl Aim {
    pub(super) fn seeks(&self) -> bool {
        self.duty == Duty::FREE && self.stance == Stance::AGGRESSIVE
    }

    #[inline]
    pub(super) fn choose(&mut self, chooser: &Chooser<'_>, readiness: Readiness, glances: bool) {
        let Chooser { view, targets, hunter, .. } = *chooser;
        let (before, mark) = (self.target, targets.get(self.target));
        self.target = Entity::NULL;
        if self.duty == Duty::FOCUS {
            if mark.is_some_and(|mark| hunter.priority_of(view, (before, mark), true).is_some()) {
                self.target = before;
            }
            return;
        }
        if matches!(self.duty, Duty::TRAVEL | Duty::BOMBARD) || self.stance == Stance::HOLD_FIRE {
            return;
        }
        let kept = mark.and_then(|mark| Some((mark, chooser.priority_of(before, mark)?)));
        if let Some((mark, priority)) = kept {
            self.target = before;
            if readiness == Readiness::WindingUp {
                return;
            } else if hunter.has_in_range(targets, mark) {
                if glances && chooser.may_outrank(priority) {
                    let is_better =
                        |it: &Rank| it.access == Access::InRange && -it.neglect > priority;
                    self.target =
                        chooser.best(hunter.range).filter(is_better).map_or(before, |it| it.target);
                }
                return;
            }
        }
        let (seeks, had_target) = (self.seeks(), !before.is_null());
        let looks_far = seeks && (glances || had_target && kept.is_none());
        // One that could shoot looks on every tick. If it waited for its turn to glance, the turns
        // would decide who shoots first.
        if !(looks_far || readiness == Readiness::Loaded || had_target && !seeks) {
            return;
        }
        let found = chooser.best(if looks_far { hunter.lookout } else { hunter.range });
        if kept.is_some() && seeks && view.has::<Provoked>(hunter.shooter.entity) {
            let is_threat = |it: &Rank| {
                view.has::<Aim>(it.target)
                    && targets.get(it.target).is_some_and(|mark| chooser.is_at_hand(mark))
            };
            self.target = found.filter(is_threat).map_or(before, |it| it.target);
        } else if found.is_some() || looks_far || !seeks {
            self.target = found.map_or(Entity::NULL, |it| it.target);
        }
    }
}
