//! Telling units where to go, by command or from a system.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Builder, Entity, Tick, View, record};

use super::journey::Journey;
use super::routes::Routes;
use super::{Mover, formation};
use crate::ground::size_for;
use crate::limits::within_world;
use crate::map::Navigation;

record! {
    /// The command that calls [`move_units`] for its acting entities.
    pub struct Move = "rts.move" {
        /// Where they are to gather.
        pub target: Vector2,
    }

    /// The command that calls [`stop_units`] for its acting entities.
    pub struct Stop = "rts.stop" {}

    /// The event for a unit that has finished a move order. Its subject is the unit.
    pub struct Arrived = "rts.arrived" {
        /// The order's target, or the nearest point to it that could be reached.
        pub goal: Vector2,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.event::<Arrived>(Some(Audience::Owner));
    game.on_command::<Move>(|tick, order| move_units(tick, order.entities(), order.target));
    game.on_command::<Stop>(|tick, order| stop_units(tick, order.entities()));
}

/// Sends `units` to places around `target`, or around the nearest point that they can reach.
///
/// It replaces any earlier order. Entities that cannot move are skipped.
pub fn move_units(tick: &mut Tick<'_>, units: &[Entity], target: Vector2) {
    let mut units = units.to_vec();
    units.sort_unstable();
    units.dedup();
    let mut discs = Vec::with_capacity(units.len());
    units.retain(|&unit| {
        let mover = tick.get::<Mover>(unit).filter(|mover| mover.speed > Fixed::ZERO);
        let disc = mover.zip(tick.get::<Transform>(unit)).map(|(mover, at)| mover.disc(at));
        disc.filter(|_| tick.is_alive(unit)).map(|disc| discs.push(disc)).is_some()
    });
    let mut navigation = Navigation::current(tick);
    if let Some(ground) = &mut navigation.ground {
        discs.iter().for_each(|disc| ground.prepare(size_for(disc.radius)));
    }
    let routes = tick.singleton_mut::<Routes>();
    let journeys =
        formation::plan(&discs, within_world(target), navigation.ground.as_ref(), routes);
    for (unit, journey) in units.into_iter().zip(journeys) {
        tick.add(unit, journey);
    }
}

/// Ends the move orders of `units`, without an [`Arrived`] event.
pub fn stop_units(tick: &mut Tick<'_>, units: &[Entity]) {
    for &unit in units {
        tick.remove::<Journey>(unit);
        if let Some(mover) = tick.get_mut::<Mover>(unit) {
            mover.wanted_velocity = Vector2::ZERO;
        }
    }
}

/// The place that a unit is on its way to; `None` if it has no move order.
///
/// A parallel system must declare that it looks up `rts.journey`.
pub fn destination(view: &View<'_>, unit: Entity) -> Option<Vector2> {
    view.get::<Journey>(unit).map(|journey| journey.place)
}
