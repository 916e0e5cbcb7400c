//! What happens between a weapon and the damage that it does.

use samestep_core::math::{Circle, Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Batch, Builder, Entity, Ref, Setting, Step, System, View, fx, record,
};

use super::damage::Damage;
use super::marks::{Hitbox, IN_AIR, Mark, ON_GROUND, narrow, narrow_point, widen, widen_point};
use super::mounts::Gun;
use super::survey;
use super::targets::Targets;
use crate::limits::MAX_RANGE;
use crate::map::Surface;
use crate::units::{Unit, UnitType};

pub(super) const SYSTEM: &str = "rts.combat.fly";
const FRIENDLY_FIRE: Setting<bool> = Setting::new("rts.combat.friendly_fire");
/// By how many metres a false shot fails to hurt its target.
const MISS_MARGIN: Fixed = fx!(0.25);

record! {
    /// The event for a shot. Its subject is the shooter. It does not say where the target is, since
    /// whoever sees the shooter gets it.
    pub struct Fired = "rts.fired" {
        /// What it was aimed at; null for the ground.
        pub target: Entity,
        /// Where the shooter stood.
        pub from: Vector2,
        /// Toward the target, one metre long.
        pub direction: Vector2,
        /// The shooter's height, in metres.
        pub height: Fixed,
        /// Which of the shooter's weapons; 0 for the first.
        pub weapon: u64,
    }

    /// The event for a projectile that has come down. Its subject is the projectile.
    pub struct Landed = "rts.landed" {
        /// Where.
        pub at: Vector2,
        /// How far its damage reached, in metres.
        pub splash: Fixed,
        /// At what height, in metres.
        pub height: Fixed,
    }

    /// Marks a shot in flight: an entity with a transform, which belongs to the shooter's owner.
    pub struct Projectile = "rts.projectile" {
        /// The type of unit that fired it.
        pub unit_type: Ref<UnitType>,
        /// Which of its weapons; 0 for the first.
        pub weapon: u64,
    }

    pub(super) struct Flight = "rts.flight" {
        to: Vector2,
        pub(super) damage: Damage,
        speed: Fixed,
        splash: Fixed,
        target_classes: u32,
        /// The bits `FOLLOWS`, `BURSTS_IN_AIR` and `HITS_ANYTHING`.
        follows: u32,
        /// Of `to`.
        height: Fixed,
    }
}

/// The flight's end keeps to its target.
const FOLLOWS: u32 = 1;
/// It hurts aircraft, and not what is below them.
const BURSTS_IN_AIR: u32 = 2;
/// It was aimed at the ground, and hurts what it lands on even without splash.
const HITS_ANYTHING: u32 = 4;

type Projectiles<'a> = (&'a mut Transform, &'a mut Flight);

pub(super) fn install(game: &mut Builder) {
    game.setting("rts.combat.friendly_fire", false, .., "Whether splash hurts allies");
    game.event::<Fired>(Some(Audience::Seen));
    game.event::<Landed>(Some(Audience::Seen));
    super::component::<Projectile>(game, Audience::Seen);
    super::component::<Flight>(game, Audience::Private);
    let system = System::new(SYSTEM).after(survey::SYSTEM).looks_up::<Hitbox>();
    game.batch_system::<Projectiles>(system, fly);
}

fn fly(batch: &mut Batch<'_, '_>) {
    let targets = &*batch.cache::<Targets>();
    let field = Battlefield::new(batch, targets);
    batch.for_each::<Projectiles>(|step, (at, flight)| {
        // Its owner sees it fly, so following a hidden target would give that away.
        let follows = |mark: &&Mark| {
            flight.follows & FOLLOWS != 0 && mark.is_seen_by(step.owner(step.entity()))
        };
        let target = flight.damage.target;
        if let Some(mark) = targets.get(target).filter(follows) {
            flight.to = widen_point(targets.aim_point(mark, narrow_point(flight.to)));
            flight.height = targets.height(target, mark);
        }
        let (from, stride) = (at.position.xy(), flight.speed * step.dt());
        let position = from.move_towards(flight.to, stride);
        if position == flight.to {
            at.position = position.with_z(flight.height);
            field.strike(step, flight);
            let landed = Landed { at: position, splash: flight.splash, height: flight.height };
            step.emit(step.entity(), landed);
            return step.destroy(step.entity());
        }
        let mut height = at.position.z;
        if height != flight.height {
            height += (flight.height - height) * (stride / from.distance(flight.to));
        }
        // Terrain stops no shot, so one skims a hill rather than pass through it.
        let floor = field.surface.as_ref().map_or(height, |surface| surface.height_at(position));
        at.position = position.with_z(height.max(floor));
    });
}

/// What a shot is aimed at.
pub(super) struct Quarry<'a> {
    pub(super) point: Vector2,
    /// `None` for the ground.
    pub(super) target: Option<(Entity, &'a Mark)>,
}

/// What shots land on.
pub(super) struct Battlefield<'a> {
    pub(super) targets: &'a Targets,
    /// `None` if the ground is flat.
    surface: Option<Surface<'a>>,
    friendly_fire: bool,
}

impl<'a> Battlefield<'a> {
    pub(super) fn new(view: &View<'a>, targets: &'a Targets) -> Self {
        let surface = Surface::of(view).filter(|surface| !surface.is_flat());
        Self { targets, surface, friendly_fire: view.setting(FRIENDLY_FIRE) }
    }

    #[inline(never)]
    pub(super) fn shoot(
        &self,
        step: &mut Step<'_>,
        at: &Transform,
        gun: &Gun<'_>,
        aim: &Quarry<'_>,
    ) {
        let (shooter, weapon) = (gun.hunter.shooter, gun.hunter.weapon);
        let (source, from) = (shooter.entity, widen_point(shooter.at));
        let source_type = step.get::<Unit>(source).map_or(Ref::NONE, |unit| unit.unit_type);
        let target = aim.target.map_or(Entity::NULL, |(target, _)| target);
        let damage = Damage {
            target,
            source,
            source_type,
            amount: weapon.damage,
            source_owner: shooter.owner.0.into(),
            kind: 0,
            damage_kind: weapon.damage_kind,
        };
        let mut flight = Flight {
            to: aim.point,
            damage,
            speed: weapon.projectile_speed,
            splash: weapon.splash.clamp(Fixed::ZERO, MAX_RANGE),
            target_classes: weapon.target_classes,
            follows: match aim.target {
                Some((_, mark)) if mark.traits & IN_AIR != 0 => BURSTS_IN_AIR,
                Some(_) => 0,
                None => HITS_ANYTHING,
            },
            height: aim.target.map_or(Fixed::ZERO, |(it, mark)| self.targets.height(it, mark)),
        };
        let direction = (aim.point - from).normalized();
        let mark = aim.target.map(|(_, mark)| mark);
        if !step.random().chance(weapon.accuracy) {
            let radius = mark.map_or(Fixed::ZERO, |mark| widen(mark.radius()));
            let way = match mark.and_then(Mark::building) {
                // Any other way might lead into the building.
                Some(_) => -direction,
                None => step.random().direction2(),
            };
            flight.to += way * (radius + flight.splash + MISS_MARGIN);
            flight.damage.target = Entity::NULL;
        } else if weapon.scatter > Fixed::ZERO {
            // Aiming at a building's very edge would waste half of the shots.
            let scatter = weapon.scatter.min(MAX_RANGE);
            let centre = mark.map_or(aim.point, |mark| self.inside(mark, aim.point, scatter));
            flight.to = step.random().point_in_circle(Circle::new(centre, scatter));
        } else if mark.is_some() {
            flight.follows |= FOLLOWS;
        }
        if flight.follows & (FOLLOWS | BURSTS_IN_AIR) == 0
            && let Some(surface) = &self.surface
        {
            flight.height = surface.height_at(flight.to);
        }
        let (height, weapon) = (at.position.z, gun.slot.into());
        step.emit(source, Fired { target, from, direction, height, weapon });
        if flight.speed > Fixed::ZERO {
            let projectile = step.spawn(shooter.owner).with(Transform::at(from.with_z(height)));
            projectile.with(Projectile { unit_type: source_type, weapon }).with(flight);
        } else {
            self.strike(step, &flight);
        }
    }

    /// The point of a building that is nearest to `point` and up to `depth` within it.
    fn inside(&self, mark: &Mark, point: Vector2, depth: Fixed) -> Vector2 {
        let Some(number) = mark.building() else { return point };
        let ([low, high], point) = (self.targets.buildings[number].corners, narrow_point(point));
        widen_point([0, 1].map(|axis| {
            let depth = narrow(depth).min((high[axis] - low[axis]) / 2);
            point[axis].clamp(low[axis] + depth, high[axis] - depth)
        }))
    }

    fn strike(&self, step: &mut Step<'_>, flight: &Flight) {
        let Self { targets, friendly_fire, .. } = *self;
        let (point, aimed_at) = (narrow_point(flight.to), flight.damage.target);
        if flight.splash <= Fixed::ZERO && flight.follows & HITS_ANYTHING == 0 {
            if targets.get(aimed_at).is_some_and(|mark| targets.is_within(mark, point, 0)) {
                step.send(aimed_at, flight.damage);
            }
            return;
        }
        let (owner, splash) = (step.owner(step.entity()), narrow(flight.splash));
        let layer = if flight.follows & BURSTS_IN_AIR == 0 { ON_GROUND } else { IN_AIR };
        let kind = step.content(flight.damage.damage_kind).filter(|_| splash > 0);
        let loss = kind.map_or(Fixed::ZERO, |kind| Fixed::ONE - kind.splash_edge);
        targets.around(point, splash, |victim, mark| {
            let is_spared = !friendly_fire && step.are_allies(owner, step.owner(victim));
            let (classes, _) = mark.classes_and_priority(step, victim);
            let is_open = mark.traits & layer != 0 && classes & flight.target_classes != 0;
            if is_open && (victim == aimed_at || !is_spared) {
                let mut blow = flight.damage;
                if loss != Fixed::ZERO {
                    let way_out =
                        Fixed::from_ratio(targets.gap(mark, point).max(0).into(), splash.into());
                    blow.amount -= blow.amount * (loss * way_out);
                }
                step.send(victim, blow);
            }
        });
    }
}
