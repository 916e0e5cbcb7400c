//! Units with turrets, or with several weapons.

use std::ops::Deref;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Tick, View, record};

use super::aim::{Aim, Duty, Readiness};
use super::hunter::{Hunter, Shooter};
use super::marks::ON_GROUND;
use super::targets::Targets;
use crate::weapon::{EXTRA_WEAPONS, ExtraWeapon, Turret, Weapon};

record! {
    /// An attack that has begun: a component of a unit while its first weapon winds up.
    pub struct WindUp = "rts.wind_up" {
        /// What it will strike; null for the ground.
        pub target: Entity,
        /// The tick of the shot, or 0 for no attack.
        pub end_tick: u64,
    }

    /// One of a unit's weapons besides its first, and what that is doing.
    pub struct Mount {
        /// With no `target_classes` it is absent.
        pub weapon: Weapon = Weapon { target_classes: 0, ..Weapon::default() },
        /// How it is mounted.
        pub turret: Turret,
        /// Its stance and duty follow from the unit's.
        pub aim: Aim,
        /// Its attack, if one has begun.
        pub wind_up: WindUp,
    }

    /// A unit's further weapons, which systems may change. Its [`Aim`] shows the target that it goes
    /// for: that of the first of its weapons that has one.
    pub struct ExtraWeapons = "rts.extra_weapons" {
        /// Weapons 1 to 3.
        pub mounts: [Mount; EXTRA_WEAPONS],
        /// The target of weapon 0, which is the unit's [`Weapon`].
        pub first_target: Entity,
    }

    /// Where the turrets of a unit's [`ExtraWeapons`] point, for all who see it. It is absent until
    /// one has turned.
    pub struct TurretAngles = "rts.turret_angles" {
        /// In radians from the way that the unit faces.
        pub angles: [Fixed; EXTRA_WEAPONS],
    }
}

impl ExtraWeapons {
    /// `None` if none of them does damage.
    pub(super) fn new(extras: &[ExtraWeapon; EXTRA_WEAPONS]) -> Option<Self> {
        let mount = |ExtraWeapon { weapon, turret }| match weapon.damage > Fixed::ZERO {
            true => Mount { weapon, turret, ..Mount::default() },
            false => Mount::default(),
        };
        let mounts = extras.map(mount);
        (mounts != [Mount::default(); EXTRA_WEAPONS]).then(|| Self { mounts, ..Self::default() })
    }
}

/// A unit's weapons, with their numbers.
pub(super) fn weapons_of<'a>(
    view: &'a View<'_>,
    unit: Entity,
) -> impl Iterator<Item = (&'a Weapon, u32)> {
    let extras = view.get::<ExtraWeapons>(unit).into_iter().flat_map(|extras| &extras.mounts);
    let all = view.get::<Weapon>(unit).into_iter().chain(extras.map(|mount| &mount.weapon));
    all.zip(0..).filter(|(weapon, _)| weapon.target_classes != 0)
}

/// One of a unit's [`ExtraWeapons`], counted from 0.
pub(crate) fn extra_weapon_mut<'a>(
    tick: &'a mut Tick<'_>,
    unit: Entity,
    slot: usize,
) -> Option<&'a mut Weapon> {
    Some(&mut tick.get_mut::<ExtraWeapons>(unit)?.mounts.get_mut(slot)?.weapon)
}

impl Turret {
    /// What its weapon may do while its unit has `duty`.
    #[inline]
    fn duty(&self, duty: Duty) -> Duty {
        if duty == Duty::TRAVEL && self.fires_on_move.get() { Duty::STAND } else { duty }
    }

    /// Turns for one tick toward `way`, or to the front for none. Returns whether it points there.
    #[inline]
    pub(super) fn turn(&mut self, hull: &Transform, way: Vector2, dt: Fixed) -> bool {
        if self.turn_rate <= Fixed::ZERO {
            return true;
        }
        let (w, z) = (hull.rotation.w, hull.rotation.z);
        let front = Vector2::new(w * w - z * z, w * z * 2);
        let wanted = if way == Vector2::ZERO { Fixed::ZERO } else { front.angle_to(way) };
        self.angle = self.angle.turn_towards(wanted, self.turn_rate * dt);
        self.angle == wanted.wrap_angle()
    }
}

/// One weapon with its state.
pub(super) struct Gun<'a> {
    /// 0 for the unit's first weapon.
    pub(super) slot: u32,
    pub(super) hunter: &'a Hunter<'a>,
    pub(super) aim: &'a mut Aim,
    pub(super) turret: &'a mut Turret,
    pub(super) wind_up: &'a mut WindUp,
}

impl Gun<'_> {
    /// As of this tick, before its reload has been counted down.
    #[inline]
    pub(super) fn readiness(&self) -> Readiness {
        if self.wind_up.end_tick != 0 && self.wind_up.target == self.aim.target {
            Readiness::WindingUp
        } else if self.aim.reload <= Fixed::ONE {
            Readiness::Loaded
        } else {
            Readiness::Reloading
        }
    }

    /// Gives up an attack that has begun. It was not spent, so the weapon is loaded.
    #[inline]
    pub(super) fn cancel(&mut self) {
        if self.wind_up.end_tick != 0 {
            (*self.wind_up, self.aim.reload) = (WindUp::default(), Fixed::ZERO);
        }
    }

    /// What is left of a tick carries over, so that the rate of fire is exact.
    #[inline]
    pub(super) fn reload(aim: &mut Aim) {
        if aim.reload != Fixed::ZERO {
            aim.reload =
                if aim.reload > Fixed::ZERO { aim.reload - Fixed::ONE } else { Fixed::ZERO };
        }
    }
}

/// All that a unit fights with.
pub(super) struct Armament<'a> {
    pub(super) shooter: Shooter,
    pub(super) weapon: &'a Weapon,
    pub(super) aim: &'a mut Aim,
    pub(super) turret: &'a mut Turret,
    pub(super) wind_up: &'a mut WindUp,
    pub(super) extras: Option<&'a mut ExtraWeapons>,
}

impl Armament<'_> {
    /// Visits each weapon, with the duty that the unit's leaves it. Then the unit's aim becomes that
    /// of the leading weapon, for which this returns what `visit` did.
    #[inline(always)]
    pub(super) fn each_gun<'w, C: Deref<Target = View<'w>>, R: Default>(
        &mut self,
        context: &mut C,
        targets: &Targets,
        mut visit: impl FnMut(&mut C, Gun<'_>) -> R,
    ) -> R {
        let Self { shooter, weapon, aim, turret, wind_up, extras } = self;
        let unit = **aim;
        let Some(ExtraWeapons { mounts, first_target }) = extras else {
            let hunter = &Hunter::new(context, *shooter, weapon, weapon.lookout);
            aim.duty = turret.duty(unit.duty);
            let outcome = visit(context, Gun { slot: 0, hunter, aim, turret, wind_up });
            aim.duty = unit.duty;
            return outcome;
        };
        let own = Aim { target: *first_target, ..unit };
        let mut first = Mount { weapon: **weapon, turret: **turret, aim: own, wind_up: **wind_up };
        // A target that an order, a call for help or the game gave goes to a weapon that can hit it.
        let is_known = mounts.iter().chain([&first]).any(|it| it.aim.target == unit.target);
        let mut given = targets.get(unit.target).filter(|_| unit.duty == Duty::FOCUS || !is_known);
        let mut leader = None;
        for (mount, slot) in [&mut first].into_iter().chain(mounts.iter_mut()).zip(0..) {
            let Mount { weapon: own, turret, aim, wind_up } = mount;
            if own.target_classes == 0 {
                continue;
            }
            let lookout = if slot == 0 { own.lookout } else { own.lookout_with(weapon.lookout) };
            let hunter = &Hunter::new(context, *shooter, own, lookout);
            let is_ordered = unit.duty == Duty::FOCUS;
            let takes = given.is_some_and(|it| {
                hunter.priority_of(context, (unit.target, it), is_ordered).is_some()
            });
            if takes {
                (aim.target, given) = (unit.target, given.filter(|_| is_ordered));
            }
            aim.stance = unit.stance;
            aim.duty = match unit.duty {
                Duty::FOCUS if !takes => Duty::STAND,
                Duty::BOMBARD if hunter.layers & ON_GROUND == 0 => Duty::STAND,
                Duty::FREE if leader.is_some() => Duty::STAND,
                duty => turret.duty(duty),
            };
            let outcome = visit(context, Gun { slot, hunter, aim, turret, wind_up });
            let leads = match unit.duty {
                Duty::FOCUS | Duty::BOMBARD => aim.duty == unit.duty,
                _ => !aim.target.is_null(),
            };
            if leads && leader.is_none() {
                leader = Some((*aim, outcome));
            }
        }
        (**turret, **wind_up, *first_target) = (first.turret, first.wind_up, first.aim.target);
        let (lead, outcome) = leader.unwrap_or_default();
        **aim = Aim { reload: first.aim.reload, stance: unit.stance, duty: unit.duty, ..lead };
        outcome
    }
}
