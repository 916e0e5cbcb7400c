//! The strategy modules' keys in scenarios: those of the ground, `[units]`, `[[spawn]]` and `[[order]]`.

use samestep_core::config::Key;
use samestep_core::math::Vector2;
use samestep_core::{Bool, IssuedCommand, MAX_ENTITIES, Record, Ref};
use samestep_scenario::{
    Actors, Fault, Library, Node, OptionalModule, OrderTarget, PlanDraft, ScenarioKey,
};

use crate::modules::install;
use crate::orders::Order;
use crate::triggers::{KINDS, VERBS, require_orders};
use crate::units::{self, StartingUnits, Unit, UnitType};
use crate::{buildings, ground_keys, map, weapon_keys};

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
        let order = ScenarioKey::new("order", include_str!("schemas/order.json"));
        let mut keys = ground_keys::all();
        keys.extend(weapon_keys::all());
        keys.extend([
            unit_types.rows_of(UnitType::ID).with_components(mend).on_plan(check_unit_types),
            spawn.naming_groups().making_rows_of::<StartingUnits>("count").on_plan(add_spawns),
            order.on_plan(|orders, plan| {
                orders.entries()?.iter().try_for_each(|it| add_order(it, plan))
            }),
        ]);
        vec![OptionalModule::new(units::MODULE, install, keys)]
    }
}

fn check_unit_types(rows: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    rows.members()?.iter().try_for_each(|row| {
        let unit_type = plan.game().content(Ref::new(row.key()));
        unit_type.map_or(Ok(()), |unit_type| weapon_keys::check(row, unit_type))?;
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
        at: point(entry.require("at")?, plan)?,
        group: group.map_or(0, |group| Key::of(group).0),
    })
}

fn add_order(entry: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let verbs = VERBS.map(|(verb, _)| verb);
    entry.allow_only(&[&["tick", "player", "group", "queued"][..], &verbs].concat())?;
    let (_, player) = (entry.tick()?, entry.player(1, plan.players())?);
    let Some(value) = entry.one_of(&verbs)? else {
        return Err(entry.key_fault(format!("this [[order]] needs one of {}", verbs.join(", "))));
    };
    let verb = verbs.iter().position(|verb| *verb == value.key()).expect("it is a verb");
    let mut order = Order { kind: KINDS[verb], ..Order::default() };
    match VERBS[verb].1 {
        OrderTarget::Point => order.point = point(value, plan)?,
        OrderTarget::Unit => order.target = value.read()?,
        _ if value.text()? != "true" => return Err(value.fault("expected true")),
        _ => {}
    }
    if entry.get("queued").map(Node::read::<Bool>).transpose()?.is_some_and(Bool::get) {
        order = order.queued();
    }
    require_orders(plan.game()).map_err(|cause| entry.key_fault(cause))?;
    let actors = match entry.get("group") {
        Some(group) => plan.group(group, player)?,
        None => Actors::With(Unit::KEY),
    };
    plan.command(entry, IssuedCommand::new(&order, &[]), actors)
}

fn point(node: &Node, plan: &PlanDraft<'_>) -> Result<Vector2, Fault> {
    let point = node.point()?;
    map::check_point(plan.setup(), point).map(|()| point).map_err(|cause| node.fault(cause))
}
