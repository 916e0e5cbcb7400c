//! Takes a unit off its way while it has someone to fight.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Batch, Builder, Entity, Setting, Step, System, Tick, View, fx};

use super::pursuit::{Engagement, Posture, Pursuit};
use super::{OrderKind, Task};
use crate::buildings::Obstacle;
use crate::combat::{Aim, Duty, Provoked, TooClose, WindUp};
use crate::movement::{self, Braced, Detour, Diverted, Firm, Mover, Place, Survey};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;
use crate::units::{Mobility, is_component};
use crate::weapon::Weapon;

const SYSTEM: &str = "rts.orders.engage";

type Fighters<'a> = (&'a mut Transform, &'a mut Mover, &'a Aim, &'a mut Engagement);

pub(super) fn install(game: &mut Builder) {
    game.component::<Engagement>();
    game.present::<Engagement>(Audience::Private);
    let description = "How many metres beyond its lookout a unit follows an enemy from its post";
    let leash = game.setting("rts.orders.leash", fx!(8), Fixed::ZERO..=fx!(8192), description);
    let system = System::new(SYSTEM).looks_up::<Task>().looks_up::<Weapon>();
    let system = system.looks_up::<Mobility>().looks_up::<Detour>().looks_up::<Obstacle>();
    let system = system.looks_up::<TooClose>().looks_up::<WindUp>().looks_up::<Provoked>();
    let system = system.after(movement::FOLLOW_SYSTEM).before(movement::STEER_SYSTEM);
    game.batch_system::<Fighters>(system, move |batch| engage(batch, leash));
    // Release 0.1 braced the units that were shooting.
    game.on_migrate(SYSTEM, |tick, _| {
        tick.visit::<(&Engagement, &Braced)>(|tick, unit| {
            let holds = tick.get::<Task>(unit).is_some_and(|task| task.kind == OrderKind::HOLD);
            if posture(tick, unit) == Posture::FIRING && !holds && !tick.has::<Firm>(unit) {
                tick.remove::<Braced>(unit);
                tick.add(unit, Firm {});
            }
        });
    });
}

/// Lets a new unit with a weapon stop to use it, if the module is installed.
pub(crate) fn equip(tick: &mut Tick<'_>, unit: Entity) {
    if is_component::<Engagement>(tick) && tick.has::<Aim>(unit) {
        tick.add(unit, Engagement::default());
    }
}

/// Ends the fight of a unit that has lost its weapon, which would otherwise stand there for ever.
pub(crate) fn stand_down(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Aim>(unit);
    if tick.has::<Engagement>(unit) {
        break_off(tick, unit);
        tick.remove::<Engagement>(unit);
    }
}

fn posture(view: &View<'_>, unit: Entity) -> Posture {
    view.get::<Engagement>(unit).map_or(Posture::DISENGAGED, |engagement| engagement.posture)
}

pub(super) fn is_engaged(view: &View<'_>, unit: Entity) -> bool {
    posture(view, unit).is_engaged()
}

/// Whether it has found no way to a place from which to shoot.
pub(super) fn is_foiled(view: &View<'_>, unit: Entity) -> bool {
    matches!(posture(view, unit), Posture::IGNORING | Posture::WAITING)
}

/// Ends any fight. It also readies a unit that the game armed after it was spawned.
pub(super) fn break_off(tick: &mut Tick<'_>, unit: Entity) {
    if tick.remove::<Diverted>(unit) {
        tick.remove::<Firm>(unit);
        tick.remove::<Detour>(unit);
        if let Some(mover) = tick.get_mut::<Mover>(unit) {
            mover.wanted_velocity = Vector2::ZERO;
        }
    }
    equip(tick, unit);
}

fn engage(batch: &mut Batch<'_, '_>, leash: Setting<Fixed>) {
    let (survey, navigation) = (&*batch.cache::<Survey>(), &*batch.cache::<Navigation>());
    let leash = batch.setting(leash);
    batch.for_each_row::<Fighters>(|step, row| {
        let (_, _, aim, engagement) = &*row;
        look_ahead(*aim);
        look_ahead(&**engagement);
        let (before, is_aiming) =
            (engagement.posture, aim.offset != Vector2::ZERO && aim.duty != Duty::TRAVEL);
        if !is_aiming && before == Posture::DISENGAGED {
            return;
        }
        let (at, mover, aim, engagement) = row.open();
        let (after, velocity) = if is_aiming {
            let disc = mover.disc(at);
            Pursuit { disc, mover, aim, survey, navigation, leash }.decide(step, engagement)
        } else {
            *engagement = Engagement::default();
            (Posture::DISENGAGED, Vector2::ZERO)
        };
        engagement.posture = after;
        if before.is_engaged() || after.is_engaged() {
            mover.wanted_velocity = velocity;
        }
        if after.stands() && movement::pivots(step, step.entity()) {
            movement::turn(at, aim.offset, mover.turn_rate * step.dt());
        }
        if after != before {
            if after.stands() {
                // It would otherwise slide on for a metre.
                mover.velocity *= fx!(0.25);
            }
            change(step, [before, after], at.position.xy());
        }
    });
}

fn change(step: &mut Step<'_>, [before, after]: [Posture; 2], position: Vector2) {
    let unit = step.entity();
    match [before, after].map(Posture::is_engaged) {
        [false, true] => step.add(unit, Diverted {}),
        [true, false] => step.remove::<Diverted>(unit),
        _ => {}
    }
    match [before, after].map(Posture::stands) {
        [false, true] => step.add(unit, Firm {}),
        [true, false] => step.remove::<Firm>(unit),
        _ => {}
    }
    let is_over = before.is_engaged() != after.is_engaged() || after == Posture::FIRING;
    if is_over && step.has::<Detour>(unit) {
        step.remove::<Detour>(unit);
    }
    if after == Posture::CHASING && !step.has::<Task>(unit) {
        step.add(unit, Task::new(OrderKind::GUARD, Place::alone(position), Entity::NULL));
    }
}
