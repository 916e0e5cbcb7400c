//! Putting units into the world.

mod deployment;
mod sites;
mod start;
mod taken;

use samestep_core::math::Vector2;
use samestep_core::{Entity, MAX_ENTITIES, Player, Ref, Tick};

pub(crate) use self::start::install;
use self::taken::Standing;
use crate::ground::{Ground, PlaceSearch};
use crate::limits::within_world;
use crate::navigation::Navigation;
use crate::units::{Unit, UnitType, create};

/// Spawns a unit at `at`, or at the nearest point clear of walls. Units that are there make way.
///
/// A type with a footprint gets the nearest site that is clear of obstacles too.
///
/// Returns null if the type or the owner is unknown, or no ground is wide enough.
pub fn spawn_unit(tick: &mut Tick<'_>, owner: Player, unit: Ref<UnitType>, at: Vector2) -> Entity {
    if let Some(built) = build(tick, owner, unit, at, 1) {
        return built.first().copied().unwrap_or(Entity::NULL);
    }
    let place = tick.content(unit).and_then(|row| {
        let navigation = Navigation::followed(tick);
        clear_point(navigation.ground(navigation.walker_for(owner, row.movement)), at, row)
    });
    place.map_or(Entity::NULL, |place| {
        create(tick, owner, Unit { unit_type: unit, group: 0 }, place)
    })
}

/// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
///
/// A system's first call looks at every unit in the world, and later ones only at those in the way.
pub fn spawn_units(
    tick: &mut Tick<'_>,
    owner: Player,
    unit: Ref<UnitType>,
    at: Vector2,
    count: u32,
) -> Vec<Entity> {
    spawn_squad(tick, owner, unit, at, count).0
}

/// [`spawn_units`], and how many taken places it had to pass.
pub(crate) fn spawn_squad(
    tick: &mut Tick<'_>,
    owner: Player,
    unit: Ref<UnitType>,
    at: Vector2,
    count: u32,
) -> (Vec<Entity>, usize) {
    if let Some(built) = build(tick, owner, unit, at, count) {
        return (built, 0);
    }
    let Some(row) = tick.content(unit) else { return Default::default() };
    let navigation = Navigation::followed(tick);
    let ground = navigation.ground(navigation.walker_for(owner, row.movement));
    let Some(origin) = clear_point(ground, at, row) else { return Default::default() };
    let (standing, mut tried) = (Standing::current(tick), 0);
    let search = PlaceSearch::new(ground, origin, row.radius).inspect(|_| tried += 1);
    let free = search.filter(|&place| !standing.taken.crowds(place, row.radius));
    let places: Vec<_> = free.take((count as usize).min(MAX_ENTITIES)).collect();
    // A hook for new units may spawn more.
    drop((navigation, standing));
    let units =
        places.iter().map(|&place| create(tick, owner, Unit { unit_type: unit, group: 0 }, place));
    (units.take_while(|entity| !entity.is_null()).collect(), tried - places.len())
}

/// `None` unless the type has a footprint.
fn build(
    tick: &mut Tick<'_>,
    owner: Player,
    unit_type: Ref<UnitType>,
    at: Vector2,
    count: u32,
) -> Option<Vec<Entity>> {
    let (row, label) = (tick.content(unit_type)?, Unit { unit_type, group: 0 });
    let kind = (row, row.footprint()?);
    Some(sites::build(tick, kind, at, count as usize, |tick, at| create(tick, owner, label, at)))
}

fn clear_point(ground: Option<&Ground>, at: Vector2, row: &UnitType) -> Option<Vector2> {
    match ground {
        Some(ground) => ground.nearest_fit(within_world(at), row.radius, None),
        None => Some(within_world(at)),
    }
}
