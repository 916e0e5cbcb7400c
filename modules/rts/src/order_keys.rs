//! The keys of scenarios that give orders, and the content that orders name.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Bool, IssuedCommand, Record, Ref};
use samestep_scenario::{Actors, Fault, Node, PlanDraft, ScenarioKey};

use crate::limits::MAX_RANGE;
use crate::map;
use crate::orders::{Formation, Order, OrderKind, Queueing};
use crate::triggers::require_orders;
use crate::units::{Ability, AbilityTarget, Affects, Effect, Unit, UnitType};

/// What the value of a verb's key is.
#[derive(Clone, Copy)]
enum Takes {
    True,
    Point,
    Unit,
    PointOrUnit,
    Row,
}

const PLACING: &[&str] = &["formation", "facing"];

/// Each with the further keys that it may have.
const VERBS: [(&str, OrderKind, Takes, &[&str]); 15] = [
    ("move", OrderKind::MOVE, Takes::Point, PLACING),
    ("attack_move", OrderKind::ATTACK_MOVE, Takes::Point, PLACING),
    ("patrol", OrderKind::PATROL, Takes::Point, PLACING),
    ("attack", OrderKind::ATTACK, Takes::Unit, &[]),
    ("hold", OrderKind::HOLD, Takes::True, &[]),
    ("stop", OrderKind::STOP, Takes::True, &[]),
    ("guard", OrderKind::GUARD, Takes::PointOrUnit, &["formation", "facing", "distance"]),
    ("follow", OrderKind::FOLLOW, Takes::Unit, &["distance"]),
    ("approach", OrderKind::APPROACH, Takes::PointOrUnit, &["distance"]),
    ("attack_ground", OrderKind::ATTACK_GROUND, Takes::Point, &[]),
    ("enter", OrderKind::ENTER, Takes::Unit, &[]),
    ("unload", OrderKind::UNLOAD, Takes::Point, &[]),
    ("leave", OrderKind::LEAVE, Takes::True, &[]),
    ("cast", OrderKind::CAST, Takes::Row, &["target"]),
    ("perform", OrderKind::CUSTOM, Takes::Row, &["target", "distance", "facing"]),
];
const OPTIONS: [&str; 4] = ["target", "distance", "formation", "facing"];

pub(crate) fn all() -> [ScenarioKey; 4] {
    let table = |key, what: &str, id| {
        ScenarioKey::new(key, &format!(r#"{{ "description": "{what}, by name." }}"#)).rows_of(id)
    };
    [
        table("effects", "Effects of abilities", Effect::ID),
        table("abilities", "Abilities", Ability::ID).on_plan(check_abilities),
        table("formations", "Formations", Formation::ID),
        ScenarioKey::new("order", include_str!("schemas/order.json")).on_plan(|orders, plan| {
            orders.entries()?.iter().try_for_each(|entry| add_order(entry, plan))
        }),
    ]
}

/// Refuses an ability at a point with an effect that could act only on a target.
fn check_abilities(rows: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let needs_target = |effect: &Effect| {
        let &Effect { damage, healing, stun, knock_back, add, increase, multiply, .. } = effect;
        let acts = [damage, healing, stun, knock_back, add, increase] != [Fixed::ZERO; 6];
        (acts || multiply != Fixed::ONE)
            && effect.radius == Fixed::ZERO
            && effect.affects != Affects::CASTER
    };
    for row in rows.members()? {
        let ability = plan.game().content::<Ability>(Ref::new(row.key()));
        let ability = ability.filter(|ability| ability.target == AbilityTarget::POINT);
        let Some((ability, names)) = ability.zip(row.get("effects")) else { continue };
        for (name, effect) in names.entries()?.iter().zip(ability.effects) {
            if plan.game().content(effect).is_some_and(needs_target) {
                return Err(name.fault("at a point, this effect acts on nobody without a `radius`"));
            }
        }
    }
    Ok(())
}

/// Refuses an ability with a cost for a type without energy. `row` is the table that gave `unit_type`.
pub(crate) fn check_costs(
    row: &Node,
    unit_type: &UnitType,
    plan: &PlanDraft<'_>,
) -> Result<(), Fault> {
    let names = row.get("abilities").filter(|_| unit_type.energy.maximum == Fixed::ZERO);
    for (name, ability) in names.map_or(Ok(&[][..]), Node::entries)?.iter().zip(unit_type.abilities)
    {
        if plan.game().content(ability).is_some_and(|ability| ability.cost > Fixed::ZERO) {
            return Err(
                name.fault("this ability has a `cost`, so the type needs an `energy.maximum`")
            );
        }
    }
    Ok(())
}

fn add_order(entry: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let verbs = VERBS.map(|(verb, ..)| verb);
    entry.allow_only(
        &[&["tick", "player", "group", "queued", "first"][..], &verbs, &OPTIONS].concat(),
    )?;
    let (_, player) = (entry.tick()?, entry.player(1, plan.players())?);
    let Some(value) = entry.one_of(&verbs)? else {
        return Err(entry.key_fault(format!("this [[order]] needs one of {}", verbs.join(", "))));
    };
    require_orders(plan.game()).map_err(|cause| entry.key_fault(cause))?;
    let mut order = read_order(entry, value, plan)?;
    if let Some(flag) = entry.one_of(&["queued", "first"])?
        && flag.read::<Bool>()?.get()
    {
        order.queueing = if flag.key() == "first" { Queueing::PREPEND } else { Queueing::APPEND };
    }
    let actors = match entry.get("group") {
        Some(group) => plan.group(group, player)?,
        None => Actors::With(Unit::KEY),
    };
    plan.command(entry, IssuedCommand::new(&order, &[]), actors)
}

fn read_order(entry: &Node, value: &Node, plan: &PlanDraft<'_>) -> Result<Order, Fault> {
    let known = VERBS.into_iter().find(|(verb, ..)| *verb == value.key());
    let (verb, kind, takes, options) = known.expect("it is a verb");
    let is_excess = |key: &&str| !options.contains(key);
    if let Some(excess) = OPTIONS.into_iter().filter(is_excess).find_map(|key| entry.get(key)) {
        return Err(excess.key_fault(format!("`{verb}` takes no `{}`", excess.key())));
    }
    let mut order = Order { kind, ..Order::default() };
    match takes {
        Takes::True if value.text()? != "true" => return Err(value.fault("expected true")),
        Takes::True => {}
        Takes::Row if kind == OrderKind::CAST => order.ability = row(value, plan)?,
        Takes::Row => order.custom = row(value, plan)?,
        _ => order = aimed(order, value, takes, plan)?,
    }
    match plan.game().content(order.ability).map(|ability| ability.target) {
        Some(AbilityTarget::NONE) if entry.get("target").is_some() => {
            return Err(entry.require("target")?.key_fault("this ability takes no `target`"));
        }
        Some(AbilityTarget::NONE) => {}
        Some(AbilityTarget::POINT) => {
            order = aimed(order, entry.require("target")?, Takes::Point, plan)?
        }
        Some(_) => order = aimed(order, entry.require("target")?, Takes::Unit, plan)?,
        None => {
            if let Some(target) = entry.get("target") {
                order = aimed(order, target, Takes::PointOrUnit, plan)?;
            }
        }
    }
    if let Some(distance) = entry.get("distance") {
        order.distance = distance.read()?;
        if !(Fixed::ZERO..=MAX_RANGE).contains(&order.distance) {
            return Err(distance.fault(format!("expected 0 to {MAX_RANGE} metres")));
        }
    }
    order.formation = entry.get("formation").map_or(Ok(Ref::NONE), |name| row(name, plan))?;
    order.facing = entry.get("facing").map_or(Ok(Vector2::ZERO), Node::point)?;
    Ok(order)
}

/// The order with the point or the unit that `value` gives.
fn aimed(order: Order, value: &Node, takes: Takes, plan: &PlanDraft<'_>) -> Result<Order, Fault> {
    let is_unit = match takes {
        Takes::PointOrUnit => value.text().is_ok(),
        _ => matches!(takes, Takes::Unit),
    };
    if is_unit {
        return Ok(order.on(value.read()?));
    }
    Ok(order.at(point(value, plan)?))
}

/// A point on the match's map.
pub(crate) fn point(node: &Node, plan: &PlanDraft<'_>) -> Result<Vector2, Fault> {
    let point = node.point()?;
    map::check_point(plan.setup(), point).map(|()| point).map_err(|cause| node.fault(cause))
}

fn row<T: Record>(name: &Node, plan: &PlanDraft<'_>) -> Result<Ref<T>, Fault> {
    let row = Ref::new(name.text()?);
    plan.game().content(row).map(|_| row).ok_or_else(|| name.unknown_row(T::ID, plan.game()))
}
