//! Has an idle unit step away from fire that it cannot answer.

use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{Builder, Entity, Player, Subject, System, Tick, View, fx};

use super::queue::{self, Task};
use super::{attack, targets};
use crate::combat::{self, Damaged, Health};
use crate::movement::{self, Braced, Mover};
use crate::navigation::Navigation;

/// How many metres it goes.
const STRIDE: Fixed = fx!(6);
/// It puts up with scratches while it has more than this share of its health.
const UNSHAKEN: Fixed = fx!(0.9);
/// The ways that it tries, in eighths of a turn from the best.
const TURNS: [i32; 5] = [0, 1, -1, 2, -2];

pub(super) fn install(game: &mut Builder) {
    game.system(System::new("rts.orders.retreat").after(combat::RESOLVE_SYSTEM), |tick| {
        let hurt = tick.events::<Damaged>().filter_map(|(subject, blow)| match subject {
            Subject::Entity(unit) if !tick.has::<Task>(unit) && blow.amount > Fixed::ZERO => {
                must_retreat(tick, unit, blow.source).then_some((unit, blow.source))
            }
            _ => None,
        });
        let hurt: Vec<_> = hurt.collect();
        if !hurt.is_empty() {
            drop(Navigation::followed(tick));
        }
        hurt.into_iter().for_each(|(unit, attacker)| _ = step_away(tick, unit, attacker));
    });
}

fn must_retreat(view: &View<'_>, unit: Entity, attacker: Entity) -> bool {
    let is_player = |entity| view.is_alive(entity) && view.owner(entity) != Player::NOBODY;
    // A game may steer a unit that has no order.
    view.get::<Mover>(unit).is_some_and(|mover| mover.wanted_velocity == Vector2::ZERO)
        && view.get::<Health>(unit).is_some_and(|it| it.points <= it.maximum * UNSHAKEN)
        && is_player(unit)
        && is_player(attacker)
        && !attack::are_allies(view, unit, attacker)
        && movement::is_mobile(view, unit)
        && !view.has::<Braced>(unit)
        && combat::is_helpless(view, unit, attacker)
}

fn step_away(tick: &mut Tick<'_>, unit: Entity, attacker: Entity) -> Option<()> {
    let at = *tick.get::<Transform>(unit)?;
    let disc = tick.get::<Mover>(unit)?.disc(&at);
    let eighth = Fixed::TWO_PI / if tick.random().below(2) == 0 { 8 } else { -8 };
    let is_seen = targets::is_seen(tick, tick.owner(unit), attacker);
    let away = match tick.get::<Transform>(attacker).filter(|_| is_seen) {
        Some(from) => disc.centre - from.position.xy(),
        // Its way must not give the attacker away, so it goes roughly back the way that it came.
        None => (-at.transform_direction(Vector::X).xy()).rotated(eighth),
    };
    let navigation = tick.cache::<Navigation>();
    let ground = navigation.known(navigation.walker(tick, unit));
    let is_open =
        |&to: &Vector2| ground.is_none_or(|it| it.is_way_clear(disc.centre, to, disc.radius));
    let ends = TURNS.map(|turn| disc.centre + away.with_length(STRIDE).rotated(eighth * turn));
    let post = ends.into_iter().find(is_open)?;
    drop(navigation);
    queue::take_post(tick, unit, post, 1);
    Some(())
}
