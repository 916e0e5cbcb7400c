//! Where each unit of a group goes for an order without a target.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{Entity, Ref, View, fx};

use super::order::{Order, OrderKind, Queueing};
use super::queue::Task;
use super::refusal::{self, Giver};
use super::transport::position;
use super::{formation, rearguard, tidied};
use crate::ground::{Disc, Ground, places_near};
use crate::limits::within_world;
use crate::movement::{self, Mover, Place, mean};
use crate::navigation::Navigation;

/// A place in a formation counts as joined to the rest by a clear way from one in the same or a
/// neighbouring square of so many metres.
const SQUARE: i32 = 3;
/// Units whose own goals are within so many metres share one formation.
const SAME_GOAL: Fixed = fx!(8);

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// The caller has brought [`Navigation`] up to date.
    Order,
    Preview,
}

/// Where each of `units` would go if it were given `order` now, for a preview. It changes nothing,
/// and uses only what their teams know. It is not for parallel systems.
///
/// A unit has no place if it would refuse the order, or if that is no move, attack-move, patrol or
/// guard of a point.
pub fn preview_places(view: &View<'_>, units: &[Entity], order: Order) -> Vec<Option<Vector2>> {
    let mut order = tidied(view, order);
    let mut taking = living(view, units);
    taking.retain(|&unit| {
        order.has_places() && refusal::of(view, unit, &order, Giver::System).is_none()
    });
    let starts = starts(view, &taking, &order);
    let places = arrange(view, &taking, &starts, &mut order, Purpose::Preview);
    let place_of = |unit| places[taking.binary_search(unit).ok()?].map(|place| place.place);
    units.iter().map(place_of).collect()
}

/// In order, and each once.
pub(super) fn living(view: &View<'_>, units: &[Entity]) -> Vec<Entity> {
    let mut units = units.to_vec();
    units.sort_unstable();
    units.dedup();
    units.retain(|&unit| view.is_alive(unit));
    units
}

/// About how many metres `units` reach from their middle when they stand together.
pub(super) fn spread_of(view: &View<'_>, units: &[Entity]) -> u16 {
    let radii = units.iter().filter_map(|&unit| view.get::<Mover>(unit)).map(|mover| mover.radius);
    let area = radii.fold(Fixed::ZERO, |sum, radius| sum + radius * radius);
    (area.sqrt() * fx!(1.5)).floor_to_int().min(u16::MAX.into()) as u16
}

/// Where each unit will be when it begins on `order`.
pub(super) fn starts(view: &View<'_>, units: &[Entity], order: &Order) -> Vec<Disc> {
    let start = |&unit: &Entity| {
        let mover = view.get::<Mover>(unit).copied().unwrap_or_default();
        let here = position(view, unit).unwrap_or_default();
        let disc = mover.disc(&Transform::at(here.with_z(Fixed::ZERO)));
        // The others need not get to their targets, which may stand on other ground.
        let moves = |task: &&Task| task.kind.is_march() || task.kind == OrderKind::GUARD;
        let mut tasks = view.get::<Task>(unit).into_iter().chain(view.list(unit));
        let last = if order.queueing == Queueing::APPEND { tasks.rfind(moves) } else { None };
        last.map_or(disc, |task| Disc { centre: task.place, ..disc })
    };
    units.iter().map(start).collect()
}

/// A place for each unit. An order in formation gets the facing that it is to have.
pub(super) fn arrange(
    view: &View<'_>,
    units: &[Entity],
    starts: &[Disc],
    order: &mut Order,
    purpose: Purpose,
) -> Vec<Option<Place>> {
    if !order.has_places() {
        let stays = matches!(order.kind, OrderKind::STOP | OrderKind::HOLD | OrderKind::LEAVE);
        let place = |start: &Disc| match stays {
            true => Place::alone(start.centre),
            false => Place::shared(order.point, units.len()),
        };
        return starts.iter().map(place).map(Some).collect();
    }
    // A game's layout may ask about the ground, so it runs before that is borrowed.
    let offsets = (order.formation != Ref::NONE).then(|| {
        order.facing = facing(view, units, starts, order);
        formation::offsets(view, order.formation, units, starts, order.facing)
    });
    let view = &view.unlimited();
    let find = |navigation: &Navigation| {
        let mut places = movement::arrange(view, navigation, units, starts, order.point);
        if let Some(offsets) = &offsets {
            settle(view, navigation, units, starts, offsets, &mut places);
        } else if rearguard::is_mixed(view, units, order) {
            rearguard::place_behind(view, navigation, (units, starts), order.point, &mut places);
        }
        places
    };
    match purpose {
        Purpose::Order => find(&view.cache()),
        Purpose::Preview => Navigation::aside(view, find),
    }
}

/// The order's own, or else the way to its point, or else the way that the units face.
fn facing(view: &View<'_>, units: &[Entity], starts: &[Disc], order: &Order) -> Vector2 {
    let way = mean(starts.iter().map(|start| order.point - start.centre));
    let way = if way.is_within(Vector2::ZERO, Fixed::HALF) { Vector2::ZERO } else { way };
    let look = |&unit: &Entity| {
        view.get::<Transform>(unit)
            .map_or(Vector2::ZERO, |at| at.transform_direction(Vector::X).xy())
    };
    let choices = [order.facing, way, mean(units.iter().map(look))].map(Vector2::normalized);
    choices.into_iter().find(|&choice| choice != Vector2::ZERO).unwrap_or(Vector2::X)
}

/// Moves each place to its offset. One that is in a wall or behind one goes to free ground near
/// the middle instead.
fn settle(
    view: &View<'_>,
    navigation: &Navigation,
    units: &[Entity],
    starts: &[Disc],
    offsets: &[Vector2],
    places: &mut [Option<Place>],
) {
    let walker = |index: usize| navigation.walker(view, units[index]);
    let mut order: Vec<_> = (0..units.len()).filter(|&index| places[index].is_some()).collect();
    let largest = order.iter().min_by_key(|&&index| -starts[index].radius);
    let Some(middle) = largest.and_then(|&index| places[index]).map(|it| it.goal) else { return };
    order.sort_by_key(|&index| offsets[index].length_squared());
    let (mut joined, mut taken, mut displaced) = (Joined::default(), Vec::new(), Vec::new());
    for index in order {
        let (Some(place), radius) = (&mut places[index], starts[index].radius) else { continue };
        let middle = if place.goal.is_within(middle, SAME_GOAL) { middle } else { place.goal };
        let centre = within_world(middle + offsets[index]);
        let ground = navigation.known(walker(index));
        if ground.is_none_or(|ground| joined.admits(ground, place.goal, Disc { centre, radius })) {
            place.place = centre;
            taken.push(Disc { centre, radius });
        } else {
            displaced.push(index);
        }
    }
    let kind = |index: usize| {
        let goal = places[index].map(|place| [place.goal.x, place.goal.y]);
        (-starts[index].radius, walker(index), goal)
    };
    let mut displaced: Vec<_> = displaced.into_iter().map(|index| (kind(index), index)).collect();
    displaced.sort_unstable();
    for alike in displaced.chunk_by(|a, b| a.0 == b.0) {
        let ((negated, walker, Some([x, y])), _) = alike[0] else { continue };
        let (goal, radius) = (Vector2::new(x, y), -negated);
        let wanted: Vec<_> = alike.iter().map(|&(_, index)| goal + offsets[index]).collect();
        let count = movement::with_spares(alike.len());
        let free = places_near(navigation.known(walker), goal, radius, count, &taken);
        for (&(_, index), centre) in alike.iter().zip(movement::assign(&wanted, free, goal)) {
            places[index] = places[index].map(|place| Place { place: centre, ..place });
            taken.push(Disc { centre, radius });
        }
    }
    let reach = places.iter().flatten().map(|place| place.place.distance(place.goal)).max();
    let spread = reach.unwrap_or_default().ceil_to_int().min(u16::MAX.into()) as u16;
    places.iter_mut().flatten().for_each(|place| (place.spread, place.is_ranked) = (spread, true));
}

/// The places that are joined to the middle of their formation, by their squares.
#[derive(Default)]
struct Joined(BTreeMap<[i32; 2], Vec<Vector2>>);

impl Joined {
    fn admits(&mut self, ground: &Ground, goal: Vector2, Disc { centre, radius }: Disc) -> bool {
        let square = |part: Fixed| (part / Fixed::from_int(SQUARE)).round_to_int();
        let [x, y] = [centre.x - goal.x, centre.y - goal.y].map(square);
        let around = |nth: i32| self.0.get(&[x + nth % 3 - 1, y + nth / 3 - 1]);
        let is_clear = |&other: &Vector2| ground.is_way_clear(other, centre, radius);
        let is_joined = ground.fits(centre, radius)
            && (0..9).filter_map(around).flatten().chain([&goal]).any(is_clear);
        if is_joined {
            self.0.entry([x, y]).or_default().push(centre);
        }
        is_joined
    }
}

/// Places around the unit that stands nearest the middle of the group. `back` becomes the order
/// that goes there.
pub(super) fn ways_back(
    view: &View<'_>,
    units: &[Entity],
    starts: &[Disc],
    far_ends: &[Option<Place>],
    back: &mut Order,
) -> Vec<Option<Place>> {
    let centres = starts.iter().map(|start| start.centre);
    let middle = mean(centres.clone());
    let Some(home) = centres.min_by_key(|centre| centre.distance_squared(middle)) else {
        return Vec::new();
    };
    let far_ends = starts.iter().zip(far_ends);
    let far_ends = far_ends.map(|(&start, end)| {
        end.map_or(start, |end| Disc { centre: end.place, radius: start.radius })
    });
    *back = back.at(home).faced(-back.facing);
    arrange(view, units, &far_ends.collect::<Vec<_>>(), back, Purpose::Order)
}
