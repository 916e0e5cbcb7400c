//! Turns one move order for many units into a place for each.

use std::cmp::Reverse;

use samestep_core::math::{Fixed, Vector2};

use super::dispatch::FIELD_GROUP;
use super::ranking::{assign, with_spares};
use crate::ground::{Disc, Ground, places_near};
use crate::navigation::{Navigation, Walker};

/// How many metres of straight ways a group may keep checking before a field costs less.
const SIGHT_BUDGET: i64 = 30_000;

/// Where one unit of a group is to go.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) place: Vector2,
    /// The middle of the group's places.
    pub(crate) goal: Vector2,
    /// The order's own point, to which the goal moves when a way opens.
    pub(crate) asked: Vector2,
    /// How far the places reach from the goal, in whole metres.
    pub(crate) spread: u16,
    /// Whether the group is worth a flow field.
    pub(crate) shares_field: bool,
    /// Whether only its own place will do, as in a formation.
    pub(crate) is_ranked: bool,
}

impl Place {
    pub(crate) fn alone(place: Vector2) -> Self {
        Self::shared(place, 1)
    }

    /// One point for all of so many units.
    pub(crate) fn shared(place: Vector2, units: usize) -> Self {
        let shares_field = units >= FIELD_GROUP;
        Self { place, goal: place, asked: place, spread: 0, shares_field, is_ranked: false }
    }
}

/// The place of a unit that is ordered alone.
pub(super) fn place_one(ground: Option<&Ground>, unit: Disc, asked: Vector2) -> Option<Place> {
    let Disc { centre, radius } = unit;
    let nearest =
        |ground: &Ground| ground.nearest_fit(asked, radius, ground.region_at(centre, radius));
    Some(Place { asked, ..Place::alone(ground.map_or(Some(asked), nearest)?) })
}

/// A place for each of `units`, in their order.
///
/// The largest units get the middle. Units that cannot reach `asked` gather as near as they can.
pub(super) fn plan(
    units: &[Disc],
    walkers: &[Walker],
    asked: Vector2,
    navigation: &Navigation,
) -> Vec<Option<Place>> {
    let kind = |(index, (unit, &walker)): (usize, (&Disc, &Walker))| {
        let region = navigation.known(walker).and_then(|it| it.region_at(unit.centre, unit.radius));
        (Reverse(unit.radius), walker, region, index)
    };
    let mut order: Vec<_> = units.iter().zip(walkers).enumerate().map(kind).collect();
    order.sort_unstable();
    // Aircraft take no room on the ground.
    let (mut arranged, mut all_taken) = (vec![None; units.len()], [Vec::new(), Vec::new()]);
    for alike in order.chunk_by(|a, b| (a.0, a.1, a.2) == (b.0, b.1, b.2)) {
        let (Reverse(radius), walker, region, _) = alike[0];
        let ground = navigation.known(walker);
        let goal = ground.map_or(Some(asked), |ground| ground.nearest_fit(asked, radius, region));
        let Some(goal) = goal else { continue };
        let taken = &mut all_taken[usize::from(navigation.flies(walker))];
        let starts: Vec<_> = alike.iter().map(|&(.., index)| units[index].centre).collect();
        let free = places_near(ground, goal, radius, with_spares(alike.len()), taken);
        let places = assign(&starts, free, goal);
        taken.extend(places.iter().map(|&centre| Disc { centre, radius }));
        let farthest = places.iter().max_by_key(|place| place.distance_squared(goal));
        let spread = farthest.map_or(0, |place| place.distance(goal).ceil_to_int()) as u16;
        let shares_field =
            ground.is_some_and(|ground| needs_field(ground, radius, &starts, &places));
        for (&(.., index), place) in alike.iter().zip(places) {
            arranged[index] =
                Some(Place { place, goal, asked, spread, shares_field, is_ranked: false });
        }
    }
    arranged
}

/// Whether a flow field is cheaper than a way for each unit.
fn needs_field(ground: &Ground, radius: Fixed, starts: &[Vector2], places: &[Vector2]) -> bool {
    let longest = Fixed::from_ratio(SIGHT_BUDGET, starts.len() as i64);
    let walks_straight = |(&start, &place): (&Vector2, &Vector2)| {
        start.is_within(place, longest) && ground.is_straight_best(start, place, radius)
    };
    starts.len() >= FIELD_GROUP && !starts.iter().zip(places).all(walks_straight)
}
