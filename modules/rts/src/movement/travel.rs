//! Starting and ending journeys.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Player, Tick, View, record};

use super::Mover;
use super::formation::{self, Place};
use super::journey::Journey;
use super::routes::Routes;
use super::way::{Leg, Way};
use crate::ground::{Disc, size_for};
use crate::limits::within_world;
use crate::navigation::Navigation;
use crate::units::Unit;

/// A place for each of `units` around `goal`, or around the nearest point that it can reach.
pub(crate) fn arrange(view: &View<'_>, units: &[Disc], goal: Vector2) -> Vec<Option<Place>> {
    let mut navigation = Navigation::current(view);
    if let Some(ground) = &mut navigation.ground {
        units.iter().for_each(|disc| ground.prepare(size_for(disc.radius)));
    }
    formation::plan(units, within_world(goal), navigation.ground.as_ref())
}

/// Whether a unit can move, or could if a stun wore off.
pub(crate) fn is_mobile(view: &View<'_>, unit: Entity) -> bool {
    let usual = || view.content(view.get::<Unit>(unit)?.unit_type).map(|row| row.speed);
    view.get::<Mover>(unit)
        .is_some_and(|mover| mover.speed > Fixed::ZERO || usual() > Some(Fixed::ZERO))
}

/// Sends a unit on its way, unless it cannot move. The caller has brought [`Navigation`] up to
/// date, which costs too much to do for each unit.
pub(crate) fn set_out(tick: &mut Tick<'_>, unit: Entity, to: Place) {
    let mover = tick.get::<Mover>(unit).filter(|_| is_mobile(tick, unit));
    let Some((mover, at)) = mover.zip(tick.get::<Transform>(unit)) else { return };
    let Disc { centre, radius } = mover.disc(at);
    let (place, goal, size) = (within_world(to.place), within_world(to.goal), size_for(radius));
    let mut way = Way::new(Leg::STRAIGHT, size);
    if let Some(ground) = tick.cache_mut::<Navigation>().ground_for(size) {
        if to.shares_field {
            let node = ground.layer(size).node_at(goal);
            way.route = tick.singleton_mut::<Routes>().request(size, node);
        }
        if way.route != 0 {
            way.leg = Leg::FIELD;
        } else if !ground.is_way_clear(centre, place, radius) {
            way.leg = Leg::LOST;
        }
    }
    tick.add(unit, Journey::new(place, goal, to.spread));
    tick.add(unit, way);
}

pub(crate) fn halt(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Journey>(unit);
    tick.remove::<Way>(unit);
    if let Some(mover) = tick.get_mut::<Mover>(unit) {
        mover.wanted_velocity = Vector2::ZERO;
    }
}

record! {
    /// What a parallel system [looks up](samestep_core::System::looks_up) to call [`destination`].
    /// It only names the module's private state, and cannot be read or added.
    pub struct Destination = "rts.journey" {}
}

/// The place that a unit is on its way to, if any. A player's view knows only its own units'.
///
/// A parallel system must declare that it looks up [`Destination`].
pub fn destination(view: &View<'_>, unit: Entity) -> Option<Vector2> {
    let place = view.unlimited().get::<Journey>(unit)?.place;
    [Player::NOBODY, view.owner(unit)].contains(&view.limited_to()).then_some(place)
}
