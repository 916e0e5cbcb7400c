//! Queries, and operations on whole groups.

use samestep_core::config::Key;
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Kind};
use samestep_scenario::{OrderTarget, TriggerOrder, Vocabulary};

use super::arguments::name;
use super::{Answer, Arguments, Host, Operation, Outcome, give, reads, writes};
use crate::limits::STEP;
use crate::regions::{contains, position};
use crate::wire::Value;

pub(super) const OPERATIONS: &[Operation] = &[
    reads("units", 1, |host, [filter, ..]| give(Value::from_iter(select(host, filter, true)?))),
    reads("entities", 1, |host, [filter, ..]| give(Value::from_iter(select(host, filter, false)?))),
    reads("count", 1, |host, [filter, ..]| give(select(host, filter, true)?.len() as u32)),
    reads("member", 2, member),
    reads("nearest", 2, nearest),
    reads("center", 1, center),
    reads("isIn", 2, |host, [point, region, ..]| {
        give(contains(host.area(region)?, host.point(point)?))
    }),
    writes("spawn", 4, spawn),
    writes("order", 4, order),
    writes("remove", 1, |host, [entities, ..]| {
        let entities = pay_for_living(host, entities, 1)?;
        give(entities.into_iter().filter(|&entity| host.tick.destroy(entity)).count() as u32)
    }),
    writes("setOwner", 2, |host, [entities, owner, ..]| {
        let (entities, owner) = (pay_for_living(host, entities, 1)?, host.player(owner)?);
        give(entities.into_iter().filter(|&entity| host.tick.set_owner(entity, owner)).count()
            as u32)
    }),
];

pub(super) fn pay_for_living(
    host: &mut Host<'_, '_>,
    entities: &Value<'_>,
    steps: usize,
) -> Outcome<Vec<Entity>> {
    host.spend_each(entities.each().len(), steps * STEP)?;
    Ok(host.living(entities)?)
}

/// One answer for one entity, and a list for a list.
pub(super) fn give_each<'a>(
    asked: &Value<'_>,
    mut answers: impl Iterator<Item = Value<'a>>,
) -> Answer {
    if let Value::List(_) = asked { give(Value::from_iter(answers)) } else { give(answers.next()) }
}

fn select(host: &mut Host<'_, '_>, filter: &Value<'_>, wants_units: bool) -> Outcome<Vec<Entity>> {
    let [owner, unit_type, group, region, with] =
        filter.options(["owner", "type", "group", "in", "with"])?.map(Value::given);
    let with = with.map_or(&[][..], Value::each);
    host.spend_each(host.tick.entity_count(), STEP * (1 + with.len()) / 2)?;
    let owner = owner.map(|owner| host.player(owner)).transpose()?;
    let unit_type = unit_type.map(|row| host.unit_type(row)).transpose()?;
    let area = region.map(|region| host.area(region)).transpose()?;
    let with = with.iter().map(|id| Ok(host.schema(Kind::Component, id)?.key()));
    let with = with.collect::<Result<Vec<_>, String>>()?;
    let (view, mut found) = (&**host.tick, Vec::new());
    if wants_units || unit_type.is_some() || group.is_some() {
        let (units, group) = (host.units()?, group.map(name).transpose()?);
        if let Some(group) =
            group.filter(|it| !units.starting_groups(view.setup()).contains(&Key::of(it)))
        {
            return Err(format!("the scenario has no group `{group}`").into());
        }
        let group = group.map(Key::of);
        units.for_each(view, &mut |unit, own| {
            found.extend(group.is_none_or(|it| it == own).then_some(unit))
        });
        found.retain(|&unit| unit_type.is_none_or(|wanted| units.type_of(view, unit) == wanted));
    } else {
        found.extend(view.iter::<()>().map(|(entity, ())| entity));
    }
    found.retain(|&entity| {
        owner.is_none_or(|owner| view.owner(entity) == owner)
            && area.is_none_or(|area| position(view, entity).is_some_and(|at| contains(area, at)))
            && with.iter().all(|&key| view.has_key(key, entity))
    });
    Ok(found)
}

fn member(host: &mut Host<'_, '_>, [units, member, ..]: Arguments<'_>) -> Answer {
    host.spend_each(units.each().len(), 2 * STEP)?;
    let values = Vocabulary::member(host.tick, name(member)?, &units.entities()?)?;
    give_each(units, values.into_iter().map(|value| host.shown(value)))
}

fn nearest(host: &mut Host<'_, '_>, [entities, point, ..]: Arguments<'_>) -> Answer {
    let (entities, point) = (pay_for_living(host, entities, 1)?, host.point(point)?);
    let rank = |entity| Some((position(host.tick, entity)?.distance_squared(point), entity));
    give(entities.into_iter().filter_map(rank).min().map(|(_, entity)| entity))
}

fn center(host: &mut Host<'_, '_>, [entities, ..]: Arguments<'_>) -> Answer {
    let entities = pay_for_living(host, entities, 1)?;
    let points: Vec<_> =
        entities.into_iter().filter_map(|entity| position(host.tick, entity)).collect();
    // The sums are wide, so a large army's does not saturate.
    let mean = |axis: fn(&Vector2) -> Fixed| {
        let sum: i128 = points.iter().map(|point| i128::from(axis(point).raw())).sum();
        sum.checked_div(points.len() as i128).map(|raw| Fixed::from_raw(raw as i64))
    };
    give(mean(|point| point.x).zip(mean(|point| point.y)).map(|(x, y)| Vector2::new(x, y)))
}

/// Looking for room around a point begins with a pass over the map. Returns the map's cells.
fn pay_for_placing(host: &mut Host<'_, '_>) -> Outcome<usize> {
    let size = host.units()?.bounds(host.tick.setup()).map_or(Vector2::ZERO, |it| it.high - it.low);
    let cells = (size.x * size.y).trunc_to_int().max(0) as usize;
    host.spend_each(100 + cells / 4096, STEP).map(|()| cells)
}

fn spawn(host: &mut Host<'_, '_>, [count, unit_type, owner, at]: Arguments<'_>) -> Answer {
    name(unit_type)?;
    let (count, unit_type) = (count.count()?, host.unit_type(unit_type)?);
    let (owner, at) = (host.player(owner)?, host.point(at)?);
    host.spend_each(count as usize, 50 * STEP)?;
    let cells = pay_for_placing(host)?;
    let (mut units, passed) = match count {
        0 => Default::default(),
        _ => host.units()?.spawn(host.tick, owner, unit_type, at, count),
    };
    host.spend_each(passed.min(host.tick.entity_count()), STEP)?;
    if units.len() < count as usize {
        // It may have searched the whole map. That uses up much of the budget, but is not a fault.
        host.fuel -= (cells as i64 * STEP as i64).min(host.fuel / 2);
    }
    units.sort_unstable();
    give(Value::from_iter(units))
}

fn order(host: &mut Host<'_, '_>, [units, verb, target, queued]: Arguments<'_>) -> Answer {
    let (module, verb) = (host.units()?, name(verb)?);
    let verbs = module.order_verbs(host.game)?;
    let place = verbs.iter().position(|(known, _)| *known == verb);
    let place = place.ok_or_else(|| {
        let known = Vec::from_iter(verbs.iter().map(|(known, _)| *known)).join(", ");
        format!("`{verb}` is not one of {known}; for other orders, call `rts.order`")
    })?;
    let (point, unit) = match verbs[place].1 {
        OrderTarget::Point => (host.point(target)?, Entity::NULL),
        OrderTarget::Unit => (Vector2::ZERO, target.entity()?),
        _ => (Vector2::ZERO, Entity::NULL),
    };
    let is_queued = queued.given().map_or(Ok(false), Value::truth)?;
    let units = pay_for_living(host, units, 20)?;
    pay_for_placing(host)?;
    module.order(host.tick, &units, TriggerOrder::new(place, point, unit, is_queued));
    give(())
}
