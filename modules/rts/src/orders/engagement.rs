//! Takes a unit off its way while it has someone to fight.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Batch, Builder, Entity, Setting, Step, System, Tick, View, enumeration, fx, record,
};

use super::{OrderKind, Task};
use crate::combat::{Aim, Duty};
use crate::ground::Ground;
use crate::movement::{self, Braced, Diverted, Mover, Place};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;
use crate::units::{Mobility, is_component};
use crate::weapon::Weapon;

/// From further away than this many metres a unit takes a path to its target, not a straight line.
const CHARGE: Fixed = fx!(32);
/// A unit checks whether its way to a target is clear on one tick in this many.
const GLANCE_TICKS: u32 = 4;

enumeration! {
    struct Posture: u32 { DISENGAGED = 0, CHASING = 1, FIRING = 2 }
}

record! {
    struct Engagement = "rts.engagement" {
        posture: Posture,
    }
}

type Fighters<'a> = (&'a mut Transform, &'a mut Mover, &'a Aim, &'a mut Engagement);

pub(super) fn install(game: &mut Builder) {
    game.component::<Engagement>();
    game.present::<Engagement>(Audience::Private);
    let description = "How many metres beyond its lookout an idle unit follows an enemy";
    let leash = game.setting("rts.orders.leash", fx!(8), Fixed::ZERO..=fx!(8192), description);
    let system = System::new("rts.orders.engage").looks_up::<Task>().looks_up::<Weapon>();
    let system = system.looks_up::<Mobility>();
    let system = system.after(movement::PLAN_SYSTEM).before(movement::STEER_SYSTEM);
    game.batch_system::<Fighters>(system, move |batch| engage(batch, leash));
}

/// Lets a new unit with a weapon stop to use it, if the module is installed.
pub(crate) fn equip(tick: &mut Tick<'_>, unit: Entity) {
    if is_component::<Engagement>(tick) && tick.has::<Aim>(unit) {
        tick.add(unit, Engagement::default());
    }
}

/// Ends the fight of a unit that has lost its weapon, which would otherwise stand there for ever.
pub(crate) fn stand_down(tick: &mut Tick<'_>, unit: Entity) {
    let was_fighting = tick.get::<Aim>(unit).is_some_and(|aim| !aim.target.is_null());
    tick.remove::<Aim>(unit);
    if tick.has::<Engagement>(unit) {
        tick.remove::<Engagement>(unit);
        tick.remove::<Diverted>(unit);
        let holds = tick.list::<Task>(unit).first().is_some_and(|it| it.kind == OrderKind::HOLD);
        if was_fighting && !holds {
            tick.remove::<Braced>(unit);
        }
    }
}

pub(super) fn is_engaged(view: &View<'_>, unit: Entity) -> bool {
    view.get::<Engagement>(unit).is_some_and(|engagement| engagement.posture != Posture::DISENGAGED)
}

/// Ends any fight. It also readies a unit that the game armed after it was spawned.
pub(super) fn break_off(tick: &mut Tick<'_>, unit: Entity) {
    if tick.get::<Engagement>(unit).is_some_and(|it| it.posture == Posture::FIRING) {
        tick.remove::<Braced>(unit);
    }
    tick.remove::<Diverted>(unit);
    equip(tick, unit);
}

fn engage(batch: &mut Batch<'_, '_>, leash: Setting<Fixed>) {
    let (navigation, leash) = (batch.cache::<Navigation>(), batch.setting(leash));
    batch.for_each::<Fighters>(|step, (at, mover, aim, engagement)| {
        look_ahead(aim);
        let before = engagement.posture;
        if aim.target.is_null() && before == Posture::DISENGAGED {
            return;
        }
        let position = at.position.xy();
        let posture = if aim.duty == Duty::TRAVEL || aim.offset == Vector2::ZERO {
            Posture::DISENGAGED
        } else if aim.shortfall <= Fixed::ZERO {
            movement::turn(at, aim.offset, mover.turn_rate * step.dt());
            Posture::FIRING
        } else {
            let ground = navigation.known(navigation.walker(step, step.entity()));
            Pursuit { position, mover, aim, ground, leash }.posture(step, before)
        };
        match (before, posture) {
            (Posture::DISENGAGED, Posture::DISENGAGED) => return,
            (_, Posture::CHASING) => mover.wanted_velocity = aim.offset.with_length(mover.speed),
            _ => mover.wanted_velocity = Vector2::ZERO,
        }
        engagement.posture = posture;
        if posture != before {
            change(step, [before, posture], aim, position);
        }
    });
}

fn change(step: &mut Step<'_>, [before, after]: [Posture; 2], aim: &Aim, position: Vector2) {
    let unit = step.entity();
    match (before, after) {
        (Posture::DISENGAGED, _) => step.add(unit, Diverted {}),
        (_, Posture::DISENGAGED) => step.remove::<Diverted>(unit),
        _ => {}
    }
    // Those who shoot hold their ground, or the ranks behind would shove them into the enemy.
    if after == Posture::FIRING {
        step.add(unit, Braced {});
    } else if before == Posture::FIRING && aim.duty != Duty::STAND {
        step.remove::<Braced>(unit);
    }
    if after == Posture::CHASING && !step.has::<Task>(unit) {
        step.add(unit, Task::new(OrderKind::GUARD, Place::alone(position), Entity::NULL));
    }
}

/// A unit whose target is out of range.
#[derive(Clone, Copy)]
struct Pursuit<'a> {
    position: Vector2,
    mover: &'a Mover,
    aim: &'a Aim,
    ground: Option<&'a Ground>,
    leash: Fixed,
}

impl Pursuit<'_> {
    fn posture(&self, step: &Step<'_>, before: Posture) -> Posture {
        let (unit, Self { position, mover, aim, .. }) = (step.entity(), *self);
        let glances = step.tick().wrapping_add(unit.index()).is_multiple_of(GLANCE_TICKS);
        if !glances && before != Posture::FIRING {
            return before;
        }
        let is_on_leash = |post: &Task| {
            let lookout = step.get::<Weapon>(unit).map_or(Fixed::ZERO, |weapon| weapon.lookout);
            post.place.is_within(position + aim.offset, lookout + self.leash)
        };
        let post = step.get::<Task>(unit).filter(|task| task.kind == OrderKind::GUARD);
        let is_clear = |ground: &Ground| {
            let firing_point = position + aim.offset.with_length(aim.shortfall);
            ground.is_way_clear(position, firing_point, mover.disc(&Transform::default()).radius)
        };
        let chases = mover.speed > Fixed::ZERO
            && aim.duty != Duty::STAND
            && aim.shortfall < CHARGE
            && post.is_none_or(is_on_leash)
            && self.ground.is_none_or(is_clear);
        if chases { Posture::CHASING } else { Posture::DISENGAGED }
    }
}
