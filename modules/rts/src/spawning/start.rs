//! The units that a match starts with.

use samestep_core::math::Vector2;
use samestep_core::{Builder, Entity, MAX_ENTITIES, Player, System, Tick};
use samestep_scenario::TRIGGERS_START_SYSTEM;

use super::deployment::Deployment;
use super::taken::Standing;
use super::{clear_point, sites};
use crate::navigation::Navigation;
use crate::units::{StartingUnits, Unit, UnitType, furnish};
use crate::{buildings, map};

pub(crate) fn install(game: &mut Builder) {
    game.cache::<Standing>();
    game.cache::<sites::Sites>();
    game.setup_part::<StartingUnits>();
    let system = System::new("rts.units.start").after(map::CHECK_SYSTEM);
    game.start_system(system.before_if_present(TRIGGERS_START_SYSTEM), start);
}

fn start(tick: &mut Tick<'_>) {
    if let Err(cause) = buildings::check_types(tick) {
        return tick.fail(cause);
    }
    let rows = tick.setup().part::<StartingUnits>();
    if rows.is_empty() {
        return;
    }
    let spawned = match build_first(tick, rows) {
        Ok(spawned) => spawned,
        Err((index, cause)) => return tick.refuse_setup_row::<StartingUnits>(index, cause),
    };
    let navigation = Navigation::current(tick);
    let mut deployment = Deployment::new(&navigation, tick);
    for (index, row) in rows.iter().enumerate() {
        let spawned = spawned.get(index).map_or(&[][..], Vec::as_slice);
        if let Err(cause) = deploy(tick, &navigation, &mut deployment, row, spawned) {
            return tick.refuse_setup_row::<StartingUnits>(index, cause);
        }
    }
}

/// Puts up the buildings, so that the other units can be placed round them. Entities follow the
/// order of the rows all the same, so it returns those that it has spawned for each row.
fn build_first(
    tick: &mut Tick<'_>,
    rows: &[StartingUnits],
) -> Result<Vec<Vec<Entity>>, (usize, String)> {
    let is_building = |row: &StartingUnits| tick.content(row.unit_type)?.footprint();
    if !rows.iter().any(|row| is_building(row).is_some()) {
        return Ok(Vec::new());
    }
    let mut spawned = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        check(tick, row, row.count).map_err(|cause| (index, cause))?;
        spawned.push(Vec::from_iter((0..row.count).map(|_| tick.spawn(Player(row.player as u8)))));
    }
    for (index, (row, entities)) in rows.iter().zip(&spawned).enumerate() {
        let StartingUnits { at, unit_type, group, .. } = *row;
        let Some(kind) = tick.content(unit_type).and_then(|it| Some((it, it.footprint()?))) else {
            continue;
        };
        let mut waiting = entities.iter().copied();
        let built = sites::build(tick, kind, at, entities.len(), |tick, at| {
            furnish(tick, waiting.next().unwrap_or(Entity::NULL), Unit { unit_type, group }, at)
        });
        require_room(row, built.len(), "near").map_err(|cause| (index, cause))?;
    }
    Ok(spawned)
}

/// The type of a row that is sound, and for whose `missing` entities the world has room.
fn check<'w>(tick: &Tick<'w>, row: &StartingUnits, missing: u32) -> Result<&'w UnitType, String> {
    let (player, players) = (row.player, tick.players().len());
    let kind =
        tick.content(row.unit_type).ok_or("`unit_type` is not a row of the table `units`")?;
    if player as usize > players {
        return Err(format!("there is no player {player}; the match has {players}"));
    } else if missing as usize > MAX_ENTITIES - tick.entity_count() {
        return Err(format!("{missing} more units are over the limit of {MAX_ENTITIES} entities"));
    }
    map::check_point(tick.setup(), row.at).map(|()| kind)
}

fn require_room(row: &StartingUnits, found: usize, relation: &str) -> Result<(), String> {
    let (count, Vector2 { x, y }) = (row.count, row.at);
    if found < count as usize {
        return Err(format!(
            "only {found} of {count} units fit on the ground {relation} ({x}, {y})"
        ));
    }
    Ok(())
}

fn deploy(
    tick: &mut Tick<'_>,
    navigation: &Navigation,
    deployment: &mut Deployment<'_>,
    row: &StartingUnits,
    spawned: &[Entity],
) -> Result<(), String> {
    let StartingUnits { at, unit_type, group, count, player } = *row;
    let kind = check(tick, row, count - spawned.len() as u32)?;
    if kind.footprint().is_some() {
        return Ok(());
    }
    let walker = navigation.walker_for(Player(player as u8), kind.movement);
    let origin = clear_point(navigation.ground(walker), at, kind);
    let places =
        origin.map_or(Vec::new(), |at| deployment.place(walker, at, kind.radius, count as usize));
    require_room(row, places.len(), "connected to")?;
    for (nth, place) in places.into_iter().enumerate() {
        let unit = spawned.get(nth).copied().unwrap_or_else(|| tick.spawn(Player(player as u8)));
        furnish(tick, unit, Unit { unit_type, group }, place);
    }
    Ok(())
}
