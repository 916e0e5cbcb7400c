//! The units that a match starts with.

use samestep_core::{Builder, MAX_ENTITIES, Player, System, Tick};
use samestep_scenario::TRIGGERS_START_SYSTEM;

use super::clear_point;
use super::deployment::Deployment;
use super::taken::Standing;
use crate::navigation::Navigation;
use crate::units::{StartingUnits, Unit, create};
use crate::{buildings, map};

pub(crate) fn install(game: &mut Builder) {
    game.cache::<Standing>();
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
    let navigation = Navigation::current(tick);
    let mut deployment = Deployment::new(&navigation, tick);
    for (index, row) in rows.iter().enumerate() {
        if let Err(cause) = deploy(tick, &navigation, &mut deployment, row) {
            return tick.refuse_setup_row::<StartingUnits>(index, cause);
        }
    }
}

fn deploy(
    tick: &mut Tick<'_>,
    navigation: &Navigation,
    deployment: &mut Deployment<'_>,
    row: &StartingUnits,
) -> Result<(), String> {
    let StartingUnits { at, unit_type, group, count, player } = *row;
    let players = tick.players().len();
    let kind = tick.content(unit_type).ok_or("`unit_type` is not a row of the table `units`")?;
    if player as usize > players {
        return Err(format!("there is no player {player}; the match has {players}"));
    } else if count as usize > MAX_ENTITIES - tick.entity_count() {
        return Err(format!("{count} more units are over the limit of {MAX_ENTITIES} entities"));
    }
    map::check_point(tick.setup(), at)?;
    let walker = navigation.walker_for(Player(player as u8), kind.movement);
    let origin = clear_point(navigation.ground(walker), at, kind);
    let places =
        origin.map_or(Vec::new(), |at| deployment.place(walker, at, kind.radius, count as usize));
    if places.len() < count as usize {
        return Err(format!(
            "only {} of {count} units fit on the ground connected to ({}, {})",
            places.len(),
            at.x,
            at.y
        ));
    }
    for place in places {
        create(tick, Player(player as u8), Unit { unit_type, group }, place);
    }
    Ok(())
}
