//! Starting and ending journeys.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Player, Tick, View, record};

use super::detour::drop_detour;
use super::formation::{self, Place};
use super::journey::Journey;
use super::trail::{Scout, Trail};
use super::way::{Leg, Way};
use super::{Mover, goal};
use crate::ground::{Disc, size_for};
use crate::limits::within_world;
use crate::navigation::Navigation;
use crate::units::Unit;

/// [`route`] gives up after so many stages. No map has room for a longer route.
const MAX_STAGES: usize = 1 << 20;

/// A place for each of `units` around `goal`, or around the nearest point that it can reach, for
/// all that its team knows.
pub(crate) fn arrange(
    view: &View<'_>,
    navigation: &Navigation,
    units: &[Entity],
    starts: &[Disc],
    goal: Vector2,
) -> Vec<Option<Place>> {
    let goal = within_world(goal);
    if let (&[unit], &[start]) = (units, starts) {
        return vec![formation::place_one(
            navigation.known(navigation.walker(view, unit)),
            start,
            goal,
        )];
    }
    let walkers: Vec<_> = units.iter().map(|&unit| navigation.walker(view, unit)).collect();
    formation::plan(starts, &walkers, goal, navigation)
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
    send(tick, &tick.cache::<Navigation>(), unit, to);
}

pub(super) fn send(tick: &mut Tick<'_>, navigation: &Navigation, unit: Entity, to: Place) {
    let mover = tick.get::<Mover>(unit).filter(|_| is_mobile(tick, unit));
    let Some((mover, at)) = mover.zip(tick.get::<Transform>(unit)) else { return };
    let (Disc { centre, radius }, walker) = (mover.disc(at), navigation.walker(tick, unit));
    let [place, goal, asked] = [to.place, to.goal, to.asked].map(within_world);
    // A goal that stands in for the order's point may be stale, so the planner must look at it.
    let is_straight = goal == asked
        && navigation
            .known(walker)
            .is_none_or(|it| !to.shares_field && it.is_straight_best(centre, place, radius));
    let mut way = Way::new(asked, if is_straight { Leg::STRAIGHT } else { Leg::LOST });
    way.set_walker(walker, size_for(radius), navigation);
    way.is_grouped = to.shares_field.into();
    tick.add(
        unit,
        Journey { is_ranked: to.is_ranked.into(), ..Journey::new(place, goal, to.spread) },
    );
    tick.add(unit, way);
    tick.remove::<Trail>(unit);
    drop_detour(tick, unit);
    goal::give_up(tick, unit);
}

pub(crate) fn halt(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Journey>(unit);
    if tick.remove::<Way>(unit) {
        tick.remove::<Trail>(unit);
        drop_detour(tick, unit);
    }
    goal::give_up(tick, unit);
    if let Some(mover) = tick.get_mut::<Mover>(unit) {
        mover.wanted_velocity = Vector2::ZERO;
    }
}

/// Lets others see that a unit has come to rest by `goal`.
pub(crate) fn park(tick: &mut Tick<'_>, unit: Entity, goal: Vector2) {
    tick.add(unit, Journey::new(goal, goal, 0).parked());
}

/// The middle of the places that a unit's group is on its way to. See [`Destination`].
pub(crate) fn goal_of(view: &View<'_>, unit: Entity) -> Option<Vector2> {
    view.get::<Journey>(unit).map(|journey| journey.goal)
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

/// Replaces `points` with the route of a unit, from where it is to its [`destination`], as far as
/// its team knows a way. There are none if it has no destination.
///
/// A unit plans only some tens of metres in detail, so this works out the rest at once. It is for
/// showing a route, and not for parallel systems. A unit in a large group strays a little from it.
pub fn route(view: &View<'_>, unit: Entity, points: &mut Vec<Vector2>) {
    points.clear();
    let Some(place) = destination(view, unit).map(within_world) else { return };
    let view = &view.unlimited();
    let Some((mover, at)) = view.get::<Mover>(unit).zip(view.get(unit)) else { return };
    let Disc { centre, radius } = mover.disc(at);
    points.push(centre);
    let way = view.get::<Way>(unit).filter(|way| way.leg == Leg::CORNERS);
    let mut trail = way.and(view.get(unit)).copied().unwrap_or_else(Trail::default);
    points.extend(trail.corners(way.map_or(0, |way| way.corner)));
    Navigation::aside(view, |navigation| {
        let (ground, mut scout) =
            (navigation.known(navigation.walker(view, unit)), Scout::default());
        for _ in 0..MAX_STAGES {
            let centre = points[points.len() - 1];
            let is_done = trail.is_last();
            let Some(ground) =
                ground.filter(|it| !is_done && !it.is_straight_best(centre, place, radius))
            else {
                return points.push(place);
            };
            let next =
                scout.search(ground, Disc { centre, radius }, place, (trail.progress, true), false);
            let Some(next) = next else { return };
            trail = next;
            points.extend(trail.corners(0));
        }
    });
    points.dedup();
}
