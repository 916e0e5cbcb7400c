//! Debug drawings of weapons, orders and sight. A player's view has those only for its own team.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Canvas, Entity, Player, View};

use crate::cloak::Detector;
use crate::combat::{self, Aim, ExtraWeapons};
use crate::orders::{self, OrderKind, Task, TaskDetails};
use crate::vision::{self, Sight};
use crate::weapon::{Turret, Weapon};

const RED: u32 = 0xff5a5a;
const ORANGE: u32 = 0xffb454;
/// Dull, since an army's ranges overlap many times.
const BROWN: u32 = 0x9c7446;
const GREEN: u32 = 0x7dff8a;
const BLUE: u32 = 0x9fd8ff;
const VIOLET: u32 = 0xc792ff;

/// Comes after the modules that it draws.
pub(crate) fn install(game: &mut Builder) {
    if game.has_module(combat::MODULE) {
        game.drawing("rts.weapons", weapons);
    }
    if game.has_module(orders::MODULE) {
        game.drawing("rts.orders", orders);
    }
    if game.has_module(vision::MODULE) {
        game.drawing("rts.sight", sight);
    }
}

fn position(view: &View<'_>, entity: Entity) -> Option<Vector> {
    view.get::<Transform>(entity).map(|at| at.position)
}

/// Each weapon's ranges from its unit's edge, its turret, and a line to its target if that is in view.
fn weapons(view: &View<'_>, _: Player, canvas: &mut Canvas) {
    for (unit, (at, weapon)) in view.iter::<(&Transform, &Weapon)>() {
        let (radius, extras) = (combat::own_radius(view, unit), view.get::<ExtraWeapons>(unit));
        let aim = view.get::<Aim>(unit).map_or(Entity::NULL, |aim| aim.target);
        let first = (weapon, view.get::<Turret>(unit), extras.map_or(aim, |it| it.first_target));
        let mounts = extras.into_iter().flat_map(|extras| &extras.mounts);
        let others = mounts.map(|mount| (&mount.weapon, Some(&mount.turret), mount.aim.target));
        let present = [first].into_iter().chain(others).filter(|it| it.0.target_classes != 0);
        for (weapon, turret, target) in present {
            canvas.circle(at.position, radius + weapon.range, BROWN);
            if weapon.minimum_range > Fixed::ZERO {
                canvas.circle(at.position, radius + weapon.minimum_range, BROWN);
            }
            if let Some(turret) = turret.filter(|turret| turret.turn_rate > Fixed::ZERO) {
                let (sin, cos) = turret.angle.sin_cos();
                let barrel = Vector::new(cos, sin, Fixed::ZERO) * (radius + Fixed::ONE);
                canvas.line(at.position, at.position + at.rotation.rotate(barrel), ORANGE);
            }
            if let Some(target) = position(view, target) {
                canvas.line(at.position, target, RED);
            }
        }
    }
}

/// A line from each unit through the places and targets of its orders.
fn orders(view: &View<'_>, _: Player, canvas: &mut Canvas) {
    for (unit, (at, present)) in view.iter::<(&Transform, &Task)>() {
        let mut from = at.position;
        for task in std::iter::once(present).chain(view.list::<Task>(unit)) {
            let place = Vector::new(task.place.x, task.place.y, at.position.z);
            let (to, color) = match task.kind {
                OrderKind::MOVE => (Some(place), GREEN),
                OrderKind::ATTACK_MOVE => (Some(place), ORANGE),
                OrderKind::PATROL => (Some(place), BLUE),
                OrderKind::ATTACK => (position(view, task.target).or(Some(place)), RED),
                OrderKind::ATTACK_GROUND | OrderKind::CAST => (Some(place), RED),
                OrderKind::STOP | OrderKind::HOLD | OrderKind::LEAVE => continue,
                // An idle unit gives itself a guard's task, which is no order.
                OrderKind::GUARD if !view.has::<TaskDetails>(unit) => continue,
                _ => (position(view, task.target).or(Some(place)), GREEN),
            };
            if let Some(to) = to {
                canvas.line(std::mem::replace(&mut from, to), to, color);
            }
        }
    }
}

/// How far each unit would see over open ground, and how far it detects.
fn sight(view: &View<'_>, _: Player, canvas: &mut Canvas) {
    for (_, (at, sight)) in view.iter::<(&Transform, &Sight)>() {
        canvas.circle(at.position, sight.range, BLUE);
    }
    for (_, (at, detector)) in view.iter::<(&Transform, &Detector)>() {
        canvas.circle(at.position, detector.range, VIOLET);
    }
}
