//! Aims each weapon, and decides when it shoots.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Batch, Builder, Entity, Setting, Step, System, Tick, fx, record};

use super::aim::{Aim, Duty, GroundTarget, Provoked, TooClose, glances};
use super::armour::Armoured;
use super::choice::Chooser;
use super::damage::Health;
use super::hunter::Shooter;
use super::marks::{Hitbox, ON_GROUND, narrow, narrow_point, widen, widen_point};
use super::mounts::{Armament, ExtraWeapons, Gun, TurretAngles, WindUp};
use super::planning::{self, Plans};
use super::shots::{Battlefield, Quarry};
use super::targets::Targets;
use crate::buildings::{Gate, LastSeen};
use crate::limits::{MAX_COOLDOWN, MAX_RANGE};
use crate::movement::{self, Destination, Mover};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;
use crate::units::{Mobility, Stunned, Unit};
use crate::vision;
use crate::weapon::{Turret, Weapon};

/// The last of the systems in which weapons shoot.
pub(crate) const SYSTEM: &str = "rts.combat.fire";
const TURRETS_SYSTEM: &str = "rts.combat.turrets";
const EXTRAS_SYSTEM: &str = "rts.combat.extra_weapons";
const WIND_UP_SLACK: Setting<Fixed> = Setting::new("rts.combat.wind_up_slack");

record! {
    /// The event for a weapon that begins to wind up, for the engine to start its animation. Its
    /// subject is the unit.
    pub struct WindingUp = "rts.winding_up" {
        /// Which of the unit's weapons; 0 for the first.
        pub weapon: u32,
        /// How many ticks later it shoots, unless it is interrupted.
        pub ticks: u32,
    }
}

type Plain<'a> = (&'a Transform, &'a Weapon, &'a mut Aim);
type Turreted<'a> = (&'a Transform, &'a Weapon, &'a mut Aim, &'a mut Turret);
type Bristling<'a> = (&'a Transform, &'a Weapon, &'a mut Aim, &'a mut ExtraWeapons);

pub(super) fn install(game: &mut Builder) {
    let slack = "How many metres beyond its range a target escapes an attack that has begun";
    game.setting("rts.combat.wind_up_slack", fx!(2), Fixed::ZERO..=MAX_RANGE, slack);
    game.event::<WindingUp>(Some(Audience::Seen));
    super::component::<Aim>(game, Audience::Allies);
    super::component::<GroundTarget>(game, Audience::Allies);
    super::component::<WindUp>(game, Audience::Allies);
    super::component::<TooClose>(game, Audience::Allies);
    super::component::<ExtraWeapons>(game, Audience::Allies);
    super::component::<Turret>(game, Audience::Seen);
    super::component::<TurretAngles>(game, Audience::Seen);
    let has_movement = game.has_module(movement::MODULE);
    let has_vision = game.has_module(vision::MODULE);
    let system = |id: &str, earlier: &str| {
        let system = System::new(id).after(earlier).without::<Stunned>().looks_up::<Unit>();
        let system = system.looks_up::<Health>().looks_up::<Hitbox>().looks_up::<Armoured>();
        let system = system.looks_up::<Mobility>().looks_up::<WindUp>().looks_up::<GroundTarget>();
        let system = system.looks_up::<Weapon>().looks_up::<Gate>();
        let system = if has_vision { system.looks_up::<LastSeen>() } else { system };
        if has_movement { system.looks_up::<Mover>().looks_up::<Destination>() } else { system }
    };
    let extras = system(EXTRAS_SYSTEM, planning::SYSTEM).looks_up::<Turret>();
    game.batch_system::<Bristling>(extras, fire_several);
    let turrets = system(TURRETS_SYSTEM, EXTRAS_SYSTEM).without::<ExtraWeapons>();
    game.batch_system::<Turreted>(turrets, fire_turrets);
    let plain = system(SYSTEM, TURRETS_SYSTEM).without::<Turret>().without::<ExtraWeapons>();
    game.batch_system::<Plain>(plain, fire_plain);
}

fn fire_plain(batch: &mut Batch<'_, '_>) {
    with_front(batch, |batch, front| {
        batch.for_each_row::<Plain>(|step, row| {
            let (at, weapon, aim) = &*row;
            look_ahead(&**aim);
            if !front.is_at_peace(step, at, weapon, aim) {
                front.fight(step, row.open(), &mut Turret::default(), None);
            } else if aim.reload != Fixed::ZERO {
                Gun::reload(row.open().2);
            }
        });
    });
}

fn fire_turrets(batch: &mut Batch<'_, '_>) {
    with_front(batch, |batch, front| {
        batch.for_each_row::<Turreted>(|step, row| {
            let (at, weapon, aim, turret) = &*row;
            if !front.is_at_peace(step, at, weapon, aim) {
                let (at, weapon, aim, turret) = row.open();
                front.fight(step, (at, weapon, aim), turret, None);
            } else if aim.reload != Fixed::ZERO || turret.angle != Fixed::ZERO {
                let (at, _, aim, turret) = row.open();
                Gun::reload(aim);
                turret.turn(at, Vector2::ZERO, step.dt());
            }
        });
    });
}

fn fire_several(batch: &mut Batch<'_, '_>) {
    with_front(batch, |batch, front| {
        batch.for_each::<Bristling>(|step, (at, weapon, aim, extras)| {
            let unit = step.entity();
            let angles = |extras: &ExtraWeapons| extras.mounts.map(|mount| mount.turret.angle);
            let before = (step.get::<Turret>(unit).copied().unwrap_or_default(), angles(extras));
            let mut turret = before.0;
            front.fight(step, (at, weapon, aim), &mut turret, Some(extras));
            if turret != before.0 {
                step.add(unit, turret);
            }
            if angles(extras) != before.1 {
                step.add(unit, TurretAngles { angles: angles(extras) });
            }
        });
    });
}

/// Stunned units aim at nothing, though they keep an ordered target and go on reloading.
pub(super) fn stand_by(tick: &mut Tick<'_>) {
    let idle = |aim: &mut Aim, was_winding_up: bool| {
        Gun::reload(aim);
        let target = if aim.duty == Duty::FOCUS { aim.target } else { Entity::NULL };
        let reload = if was_winding_up { Fixed::ZERO } else { aim.reload };
        *aim = Aim { target, reload, offset: Vector2::ZERO, shortfall: Fixed::ZERO, ..*aim };
    };
    tick.visit::<(&Stunned, &Aim)>(|tick, unit| {
        let was_winding_up = tick.remove::<WindUp>(unit);
        tick.remove::<TooClose>(unit);
        tick.get_mut::<Aim>(unit).into_iter().for_each(|aim| idle(aim, was_winding_up));
        for mount in tick.get_mut::<ExtraWeapons>(unit).into_iter().flat_map(|it| &mut it.mounts) {
            idle(&mut mount.aim, std::mem::take(&mut mount.wind_up).end_tick != 0);
        }
    });
}

/// What all the units of a batch share.
struct Front<'a> {
    field: Battlefield<'a>,
    navigation: &'a Navigation,
    plans: &'a Plans,
    wind_up_slack: Fixed,
}

fn with_front<'a, 'w>(batch: &mut Batch<'a, 'w>, run: impl FnOnce(&mut Batch<'a, 'w>, &Front<'_>)) {
    let (targets, plans) = (batch.cache::<Targets>(), batch.cache::<Plans>());
    let (navigation, wind_up_slack) = (batch.cache::<Navigation>(), batch.setting(WIND_UP_SLACK));
    let field = Battlefield::new(batch, &targets);
    run(batch, &Front { field, navigation: &navigation, plans: &plans, wind_up_slack });
}

impl Front<'_> {
    /// Whether a unit with one weapon has nothing to aim at, and nothing to break off.
    #[inline(always)]
    fn is_at_peace(&self, step: &Step<'_>, at: &Transform, weapon: &Weapon, aim: &Aim) -> bool {
        let (unit, targets) = (step.entity(), self.field.targets);
        if !aim.target.is_null() || aim.offset != Vector2::ZERO || aim.duty == Duty::BOMBARD {
            return false;
        }
        // Reading the weapon is most of what a unit at peace costs.
        let has_unfinished = self.plans.has_unfinished;
        if !has_unfinished && !targets.has_prey(step.owner(unit)) {
            return true;
        }
        look_ahead(weapon);
        let shooter = match targets.get(unit) {
            Some(mark) => Shooter::at(step, targets, unit, mark.at),
            None => Shooter::new(step, targets, unit, at),
        };
        let (owner, reach, lookout) =
            (shooter.owner, shooter.reach(weapon, 0), narrow(weapon.lookout));
        let may_be_busy = has_unfinished && weapon.wind_up.raw() | weapon.minimum_range.raw() != 0;
        let looks = || if aim.seeks() && glances(step, unit) { reach.max(lookout) } else { reach };
        (targets.is_quiet(owner, shooter.at, reach.max(lookout))
            || !targets.has_prey_around(owner, shooter.at, looks()))
            && !(may_be_busy && (step.has::<WindUp>(unit) || step.has::<TooClose>(unit)))
    }

    #[inline(never)]
    fn fight(
        &self,
        step: &mut Step<'_>,
        (at, weapon, aim): (&Transform, &Weapon, &mut Aim),
        turret: &mut Turret,
        extras: Option<&mut ExtraWeapons>,
    ) {
        let (unit, targets, former) = (step.entity(), self.field.targets, aim.target);
        let shooter = Shooter::new(step, targets, unit, at);
        let (plan, glances) = (self.plans.of(unit), glances(step, unit));
        // A system may have changed the weapon since the unit got these components. Looking for them
        // on every tick would slow down the weapons that have no use for them.
        let is_unusual = weapon.wind_up.raw() | weapon.minimum_range.raw() != 0 || extras.is_some();
        let is_checked = is_unusual || glances;
        let begun = if is_checked { step.get(unit).copied() } else { None }.unwrap_or_default();
        let mut wind_up: WindUp = begun;
        let mut armament = Armament { shooter, weapon, aim, turret, wind_up: &mut wind_up, extras };
        let is_too_close = armament.each_gun(step, targets, |step, mut gun| {
            if plan.is_none() {
                let (navigation, hunter) = (self.navigation, gun.hunter);
                let chooser = Chooser { view: step, targets, navigation, hunter, judge: None };
                let readiness = gun.readiness();
                gun.aim.choose(&chooser, readiness, glances);
            }
            Gun::reload(gun.aim);
            let is_held = plan.is_some_and(|plan| plan.holds(gun.slot));
            self.operate(step, at, &mut gun, is_held)
        });
        if wind_up != begun && wind_up.end_tick == 0 {
            step.remove::<WindUp>(unit);
        } else if wind_up != begun {
            step.add(unit, wind_up);
        }
        if is_checked && is_too_close != step.has::<TooClose>(unit) {
            if is_too_close { step.add(unit, TooClose {}) } else { step.remove::<TooClose>(unit) }
        }
        if aim.target != former && !former.is_null() && step.has::<Provoked>(unit) {
            step.remove::<Provoked>(unit);
        }
    }

    /// Aims one weapon and shoots if it can. Returns whether its target is too close.
    #[inline(always)]
    fn operate(
        &self,
        step: &mut Step<'_>,
        at: &Transform,
        gun: &mut Gun<'_>,
        is_held: bool,
    ) -> bool {
        if gun.wind_up.target != gun.aim.target {
            gun.cancel();
        }
        let Some((quarry, gap, radius)) = self.quarry(step, gun) else {
            (gun.aim.offset, gun.aim.shortfall) = (Vector2::ZERO, Fixed::ZERO);
            gun.cancel();
            gun.turret.turn(at, Vector2::ZERO, step.dt());
            return false;
        };
        let (hunter, weapon, now) = (gun.hunter, gun.hunter.weapon, u64::from(step.tick()));
        gun.aim.offset = quarry.point - widen_point(hunter.shooter.at);
        gun.aim.shortfall = widen(gap - hunter.shooter.reach(weapon, radius));
        let bears = gun.turret.turn(at, gun.aim.offset, step.dt());
        if gun.aim.shortfall > self.wind_up_slack {
            gun.cancel();
        } else if gun.wind_up.end_tick > now {
            gun.aim.shortfall = gun.aim.shortfall.min(Fixed::ZERO);
            return false;
        } else if gun.wind_up.end_tick != 0 {
            *gun.wind_up = WindUp::default();
            self.field.shoot(step, at, gun, &quarry);
        }
        let is_too_close = gap < hunter.least;
        let is_ready = gun.aim.shortfall <= Fixed::ZERO && gun.aim.reload <= Fixed::ZERO;
        if is_ready && bears && !is_too_close && !is_held {
            gun.aim.reload += in_ticks(weapon.cooldown, step.tick_rate()).max(Fixed::ONE);
            match in_ticks(weapon.wind_up, step.tick_rate()).round_to_int() as u32 {
                0 => self.field.shoot(step, at, gun, &quarry),
                ticks => {
                    let end_tick = now + u64::from(ticks);
                    *gun.wind_up = WindUp { target: gun.aim.target, end_tick };
                    step.emit(step.entity(), WindingUp { weapon: gun.slot, ticks });
                }
            }
        }
        is_too_close
    }

    /// What a weapon is aimed at, how far its edge is, and its radius.
    #[inline(always)]
    fn quarry(&self, step: &Step<'_>, gun: &Gun<'_>) -> Option<(Quarry<'_>, i32, i32)> {
        let (targets, from) = (self.field.targets, gun.hunter.shooter.at);
        if gun.aim.duty == Duty::BOMBARD {
            let ground = step.get::<GroundTarget>(step.entity());
            let point = narrow_point(ground.filter(|_| gun.hunter.layers & ON_GROUND != 0)?.point);
            let gap = gun.hunter.shooter.gap_to_point(targets, point);
            return Some((Quarry { point: widen_point(point), target: None }, gap, 0));
        }
        let mark = targets.get(gun.aim.target)?;
        let nearest = targets.aim_point(mark, from);
        // One that stands within a building's rectangle still needs a way to face.
        let point = widen_point(if nearest == from { mark.at } else { nearest });
        let quarry = Quarry { point, target: Some((gun.aim.target, mark)) };
        Some((quarry, gun.hunter.shooter.gap(targets, mark), mark.radius()))
    }
}

/// Rounded to 2^-16, so that 0.8 s at 20 ticks a second is 16 and not a hair more.
fn in_ticks(seconds: Fixed, tick_rate: u32) -> Fixed {
    let raw = seconds.clamp(Fixed::ZERO, MAX_COOLDOWN).raw() * i64::from(tick_rate);
    Fixed::from_raw((raw + (1 << 15)) >> 16 << 16)
}
