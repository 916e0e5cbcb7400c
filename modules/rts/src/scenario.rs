//! The strategy modules' keys in scenarios: those of the ground and of orders, `[units]` and `[[spawn]]`.

use samestep_core::config::Key;
use samestep_core::{MAX_ENTITIES, Record, Ref};
use samestep_scenario::{Fault, Library, Node, OptionalModule, PlanDraft, ScenarioKey};

use crate::modules::install;
use crate::units::{self, StartingUnits, UnitType};
use crate::{buildings, ground_keys, order_keys, weapon_keys};

/// A scenario file, in which a key such as `map`, `[units]` or `[[spawn]]` installs the strategy modules.
pub type Scenario = samestep_scenario::Scenario<Strategy>;

/// The [library](Library) that has the strategy modules.
#[derive(Clone, Copy, Debug)]
pub struct Strategy;

impl Library for Strategy {
    fn modules() -> Vec<OptionalModule> {
        let mend = "the game must declare it with `ss::rts::carried`, or in Rust as a table too";
        let unit_types = ScenarioKey::new("units", r#"{ "description": "Unit types, by name." }"#);
        let spawn = ScenarioKey::new("spawn", include_str!("schemas/spawn.json"));
        let mut keys = ground_keys::all();
        keys.extend(weapon_keys::all());
        keys.extend([
            unit_types.rows_of(UnitType::ID).with_components(mend).on_plan(check_unit_types),
            spawn.naming_groups().making_rows_of::<StartingUnits>("count").on_plan(add_spawns),
        ]);
        keys.extend(order_keys::all());
        vec![OptionalModule::new(units::MODULE, install, keys)]
    }
}

fn check_unit_types(rows: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    rows.members()?.iter().try_for_each(|row| {
        let unit_type = plan.game().content(Ref::new(row.key()));
        unit_type.map_or(Ok(()), |unit_type| weapon_keys::check(row, unit_type))?;
        unit_type.map_or(Ok(()), |unit_type| order_keys::check_costs(row, unit_type, plan))?;
        let fault = unit_type.and_then(|unit_type| buildings::fault_in(row.key(), unit_type));
        fault.map_or(Ok(()), |fault| Err(ground_keys::blame(rows, &fault)))
    })
}

fn add_spawns(spawns: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let rows = spawns.entries()?.iter().map(|entry| spawn(entry, plan));
    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    plan.setup_mut().set_part(&rows);
    Ok(())
}

fn spawn(entry: &Node, plan: &PlanDraft<'_>) -> Result<StartingUnits, Fault> {
    entry.allow_only(&["player", "unit", "count", "at", "group"])?;
    let name = entry.require("unit")?;
    let unit_type = Ref::new(name.text()?);
    if plan.game().content(unit_type).is_none() {
        return Err(name.unknown_row(UnitType::ID, plan.game()));
    }
    let count = entry.get("count").map(|count| count.whole(0..=MAX_ENTITIES as u64));
    let group = entry.get("group").map(Node::text).transpose()?;
    Ok(StartingUnits {
        player: entry.player(0, plan.players())?.0.into(),
        unit_type,
        count: count.transpose()?.unwrap_or(1) as u32,
        at: order_keys::point(entry.require("at")?, plan)?,
        group: group.map_or(0, |group| Key::of(group).0),
    })
}
