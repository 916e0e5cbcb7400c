//! Unit types, and putting units of them into the world.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Builder, Entity, MAX_ENTITIES, Player, Record, Ref, System, Tick, View, fx, record,
};

use crate::ground::{places_near, size_for};
use crate::limits::{MAX_COORDINATE, MAX_RADIUS, MAX_SPEED, within_world};
use crate::map::{self, Navigation};
use crate::{MapSize, Mover};

const REVISION: u32 = 1;

record! {
    /// A row of the content table `units`.
    pub struct UnitType = "units" {
        /// In metres, from 0.1 to 16.
        pub radius: Fixed = fx!(0.5),
        /// In metres a second, up to 250. With 0 it never moves, not even when pushed.
        pub speed: Fixed,
        /// How fast it turns to face where it goes, in radians a second.
        pub turn_rate: Fixed = fx!(10),
    }

    /// Marks an entity that was spawned from a unit type.
    pub struct Unit = "rts.unit" {
        /// Its type.
        pub unit_type: Ref<UnitType>,
        /// The key of its group's name, or 0. It is for scenarios and games to pick units by.
        pub group: u64,
    }

    /// A row of the set-up: units that stand on the free ground nearest `at` on tick 0.
    pub struct StartingUnits = "rts.starting_units" {
        /// A point on the map.
        pub at: Vector2,
        /// Their type.
        pub unit: Ref<UnitType>,
        /// Becomes each one's [`Unit::group`].
        pub group: u64,
        /// How many.
        pub count: u32 = 1,
        /// Their owner's number, or 0 for nobody.
        pub player: u32,
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module("rts.units", REVISION);
    game.table::<UnitType>();
    game.limit::<UnitType, _>("radius", fx!(0.1)..=MAX_RADIUS);
    game.limit::<UnitType, _>("speed", Fixed::ZERO..=MAX_SPEED);
    game.limit::<UnitType, _>("turn_rate", Fixed::ZERO..=fx!(1000));
    game.component::<Unit>();
    game.present::<Unit>(Audience::Seen);
    game.setup_part::<StartingUnits>();
    game.start_system(System::new("rts.units.start").after(map::CHECK_SYSTEM), |tick| {
        for (index, row) in tick.setup().part::<StartingUnits>().iter().enumerate() {
            if let Err(cause) = start(tick, row) {
                return tick.fail(format!("{}[{index}]: {cause}", StartingUnits::ID));
            }
        }
    });
}

fn start(tick: &mut Tick<'_>, row: &StartingUnits) -> Result<(), String> {
    let StartingUnits { at, unit, group, count, player } = *row;
    let players = tick.players().len();
    if tick.content(unit).is_none() {
        return Err("`unit` is not a row of the table `units`".to_owned());
    } else if player as usize > players {
        return Err(format!("there is no player {player}; the match has {players}"));
    } else if count as usize > MAX_ENTITIES - tick.entity_count() {
        return Err(format!("{count} more units are over the limit of {MAX_ENTITIES} entities"));
    }
    check_point(tick, at)?;
    let units = spawn_units(tick, Player(player as u8), unit, at, count);
    if units.len() < count as usize {
        return Err(format!(
            "only {} of {count} units fit on the ground connected to ({}, {})",
            units.len(),
            at.x,
            at.y
        ));
    }
    for entity in units {
        tick.add(entity, Unit { unit_type: unit, group });
    }
    Ok(())
}

fn check_point(view: &View<'_>, Vector2 { x, y }: Vector2) -> Result<(), String> {
    let within = |value, side: u32| Fixed::ZERO <= value && value <= Fixed::from_int(side as i32);
    match view.setup().part() {
        &[MapSize { width, height }] if !within(x, width) || !within(y, height) => {
            Err(format!("({x}, {y}) is outside the map, which is {width} by {height}"))
        }
        _ if x.abs().max(y.abs()) > MAX_COORDINATE => {
            Err(format!("({x}, {y}) is more than {MAX_COORDINATE} m from the origin"))
        }
        _ => Ok(()),
    }
}

/// Spawns a unit at `at`, or at the nearest point clear of walls. Units that are there make way.
///
/// Returns null if the type or the owner is unknown, or no ground is wide enough.
pub fn spawn_unit(tick: &mut Tick<'_>, owner: Player, unit: Ref<UnitType>, at: Vector2) -> Entity {
    let place =
        tick.content(unit).and_then(|row| clear_point(&mut Navigation::current(tick), at, row));
    place.map_or(Entity::NULL, |place| create(tick, owner, unit, place))
}

/// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
///
/// It looks at every unit in the world, so [`spawn_unit`] suits frequent calls better.
pub fn spawn_units(
    tick: &mut Tick<'_>,
    owner: Player,
    unit: Ref<UnitType>,
    at: Vector2,
    count: u32,
) -> Vec<Entity> {
    let Some(row) = tick.content(unit) else { return Vec::new() };
    let mut navigation = Navigation::current(tick);
    let Some(origin) = clear_point(&mut navigation, at, row) else { return Vec::new() };
    let taken: Vec<_> =
        tick.iter::<(&Transform, &Mover)>().map(|(_, (at, mover))| mover.disc(at)).collect();
    let count = (count as usize).min(MAX_ENTITIES);
    let places = places_near(navigation.ground.as_ref(), origin, row.radius, count, &taken);
    let units = places.into_iter().map(|place| create(tick, owner, unit, place));
    units.take_while(|entity| !entity.is_null()).collect()
}

fn clear_point(navigation: &mut Navigation, at: Vector2, row: &UnitType) -> Option<Vector2> {
    match navigation.ground_for(size_for(row.radius)) {
        Some(ground) => ground.nearest_fit(within_world(at), row.radius, None),
        None => Some(within_world(at)),
    }
}

fn create(tick: &mut Tick<'_>, owner: Player, unit_type: Ref<UnitType>, at: Vector2) -> Entity {
    let Some(&UnitType { radius, speed, turn_rate }) = tick.content(unit_type) else {
        return Entity::NULL;
    };
    let entity = tick.spawn(owner);
    tick.add(entity, Transform::at(at.with_z(Fixed::ZERO)));
    tick.add(entity, Unit { unit_type, group: 0 });
    tick.add(entity, Mover { radius, speed, turn_rate, ..Mover::default() });
    entity
}
