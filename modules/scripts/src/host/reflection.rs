//! The game's own types, by their IDs.

use samestep_core::config::{Key, Schema, SettingValue, Type};
use samestep_core::math::{Fixed, Transform};
use samestep_core::{Entity, IssuedCommand, Kind, Record, RejectReason, Subject};
use samestep_scenario::Vocabulary;

use super::arguments::{name, raw, row_key, table};
use super::fields::{read, write};
use super::units::{give_each, pay_for_living};
use super::{Answer, Arguments, Host, Operation, Outcome, give, reads, unknown, writes};
use crate::limits::{MAX_MESSAGE_BYTES, STEP};
use crate::permissions::{may_script_command, may_script_write};
use crate::wire::Value;

/// The cost of each byte of a record that is read or written.
const FIELD_BYTE_COST: usize = 8;

pub(super) const OPERATIONS: &[Operation] = &[
    reads("get", 3, get),
    reads("has", 2, |host, [entities, id, ..]| {
        let key = host.schema(Kind::Component, id)?.key();
        give_each(
            entities,
            entities.entities()?.into_iter().map(|it| host.tick.has_key(key, it).into()),
        )
    }),
    writes("set", 3, |host, arguments| set(host, arguments, false)),
    writes("add", 3, |host, arguments| set(host, arguments, true)),
    writes("drop", 2, |host, [entities, id, ..]| {
        let (schema, entities) =
            (writable(host, Kind::Component, id)?, pay_for_living(host, entities, 2)?);
        pay_for_rows(host, schema.size(), entities.len())?;
        give(
            entities.into_iter().filter(|&it| host.tick.remove_key(raw(schema), it).is_ok()).count()
                as u32,
        )
    }),
    writes("create", 2, create),
    reads("singleton", 2, |host, [id, player, ..]| {
        let (kind, subject) = holder(host, player)?;
        let schema = host.schema(kind, id)?;
        pay_for_rows(host, schema.size(), 1)?;
        give(
            host.tick
                .singleton_bytes(raw(schema), subject)
                .ok()
                .map(|it| read(host.game, schema.ty(), it)),
        )
    }),
    writes("setSingleton", 3, set_singleton),
    reads("list", 2, list),
    writes("setList", 3, set_list),
    reads("rows", 1, |host, [id, ..]| {
        give(Value::from_iter(table(host.game, name(id)?)?.names().iter().map(String::as_str)))
    }),
    reads("content", 2, |host, [id, row, ..]| {
        let table = table(host.game, name(id)?)?;
        pay_for_rows(host, table.schema().size(), 1)?;
        give(table.row(row_key(table, row)?).map(|row| read(host.game, table.schema().ty(), row)))
    }),
    reads("setting", 1, setting),
    writes("emit", 3, |host, [id, fields, subject, _]| {
        let (schema, subject) = (writable(host, Kind::Event, id)?, self::subject(host, subject)?);
        let event = filled(host, schema, schema.default_value(), fields)?;
        host.spend(20 * STEP)?;
        give(host.tick.emit_bytes(raw(schema), subject, &event).is_ok())
    }),
    writes("command", 4, command),
    writes("call", 3, |host, [id, fields, units, _]| {
        let schema = added("action", id, || Vocabulary::actions(host.game))?;
        let fields = filled(host, schema, schema.default_value(), fields)?;
        let living = pay_for_living(host, units, 20)?;
        host.spend(50 * STEP)?;
        let group = (!matches!(units, Value::Null)).then_some(&living[..]);
        if group.is_none() && Vocabulary::requires_group(host.game, schema.id()) {
            return Err(format!("`{}` acts on units; pass them last", schema.id()).into());
        }
        Vocabulary::call_action(host.tick, schema.id(), &fields, group);
        give(())
    }),
    reads("evaluate", 2, |host, [id, fields, ..]| {
        let schema = added("function", id, || Vocabulary::functions(host.game))?;
        let fields = filled(host, schema, schema.default_value(), fields)?;
        host.spend(50 * STEP)?;
        give(Vocabulary::call_function(host.tick, schema.id(), &fields))
    }),
];

fn added<'a, I: Iterator<Item = &'a Schema>>(
    what: &str,
    id: &Value<'_>,
    all: impl Fn() -> I,
) -> Result<&'a Schema, String> {
    let id = name(id)?;
    all().find(|schema| schema.id() == id).ok_or_else(|| unknown(what, id, all().map(Schema::id)))
}

fn writable<'a>(host: &Host<'a, '_>, kind: Kind, id: &Value<'_>) -> Result<&'a Schema, String> {
    let schema = host.schema(kind, id)?;
    let refusal = || format!("the game does not let scripts write `{}`", schema.id());
    may_script_write(host.game, schema.id()).then_some(schema).ok_or_else(refusal)
}

fn pay_for_rows(host: &mut Host<'_, '_>, size: usize, rows: usize) -> Outcome<()> {
    if size as u64 * rows as u64 > MAX_MESSAGE_BYTES as u64 {
        return Err(
            format!("that is over {} MiB at once; ask for less", MAX_MESSAGE_BYTES >> 20).into()
        );
    }
    host.spend_each(rows, STEP + size * FIELD_BYTE_COST)
}

/// `old` with the fields that the script gave.
fn filled(
    host: &mut Host<'_, '_>,
    schema: &Schema,
    old: &[u8],
    fields: &Value<'_>,
) -> Outcome<Vec<u8>> {
    pay_for_rows(host, schema.size(), 1)?;
    let mut bytes = old.to_vec();
    write(host.game, schema.ty(), fields, &mut bytes)
        .map_err(|cause| format!("{}: {cause}", schema.id()))?;
    Ok(bytes)
}

fn get(host: &mut Host<'_, '_>, [entities, id, path, _]: Arguments<'_>) -> Answer {
    let schema = host.schema(Kind::Component, id)?;
    let (offset, ty): (usize, &Type) = schema.ty().locate(path.given().map_or(Ok(""), name)?)?;
    pay_for_rows(host, ty.size(), entities.each().len())?;
    let value = |entity| {
        host.tick.get_bytes(raw(schema), entity).ok().map(|it| read(host.game, ty, &it[offset..]))
    };
    give_each(entities, entities.entities()?.into_iter().map(|entity| value(entity).into()))
}

/// It writes nothing unless all of the values are valid.
fn set(host: &mut Host<'_, '_>, [entities, id, values, _]: Arguments<'_>, adds: bool) -> Answer {
    let (schema, entities) = (writable(host, Kind::Component, id)?, entities.entities()?);
    if matches!(values, Value::List(each) if each.len() != entities.len()) {
        return Ok(values.expected(&format!("one object, or a list of {}", entities.len()))?);
    }
    pay_for_rows(host, schema.size(), entities.len())?;
    // One value is written again for each entity, and it may name a field many times.
    host.spend_each(entities.len() / values.each().len().max(1), values.to_bytes().len())?;
    let mut rows = Vec::new();
    for (&entity, fields) in entities.iter().zip(values.each().iter().cycle()) {
        let old =
            host.tick.get_bytes(raw(schema), entity).ok().or(adds.then(|| schema.default_value()));
        if let Some(old) = old.filter(|_| host.tick.is_alive(entity)).map(<[u8]>::to_vec) {
            rows.push((entity, filled(host, schema, &old, fields)?));
        }
    }
    rows.iter().for_each(|(entity, row)| put(host, schema, *entity, row));
    give(rows.len() as u32)
}

fn put(host: &mut Host<'_, '_>, schema: &Schema, entity: Entity, row: &[u8]) {
    let place = |host: &Host<'_, '_>| host.tick.get::<Transform>(entity).map(|it| it.position);
    let before = place(host).filter(|_| schema.key() == Transform::KEY);
    host.tick.add_bytes(raw(schema), entity, row).ok();
    if before.is_some() && before != place(host) {
        host.tick.teleport(entity);
    }
}

fn create(host: &mut Host<'_, '_>, [owner, components, ..]: Arguments<'_>) -> Answer {
    let (owner, mut rows) = (host.player(owner)?, Vec::new());
    for (id, fields) in components.members()? {
        let schema = writable(host, Kind::Component, &Value::from(*id))?;
        rows.push((schema, filled(host, schema, schema.default_value(), fields)?));
    }
    if rows.is_empty() {
        return Err("give it at least one component".to_owned().into());
    }
    host.spend(50 * STEP)?;
    let entity = host.tick.spawn(owner);
    rows.iter().for_each(|(schema, row)| put(host, schema, entity, row));
    give(entity)
}

fn holder(host: &Host<'_, '_>, player: &Value<'_>) -> Result<(Kind, Subject), String> {
    let Some(player) = player.given() else { return Ok((Kind::Singleton, Subject::World)) };
    Ok((Kind::PlayerSingleton, host.seated(player)?.into()))
}

fn set_singleton(host: &mut Host<'_, '_>, [id, fields, player, _]: Arguments<'_>) -> Answer {
    let (kind, subject) = holder(host, player)?;
    let schema = writable(host, kind, id)?;
    let old = host
        .tick
        .singleton_bytes(raw(schema), subject)
        .map_err(|error| error.to_string())?
        .to_vec();
    let new = filled(host, schema, &old, fields)?;
    let place =
        host.tick.singleton_bytes_mut(raw(schema), subject).map_err(|error| error.to_string())?;
    place.copy_from_slice(&new);
    give(())
}

/// `{unit}`, `{player}`, or nothing for the world.
fn subject(host: &Host<'_, '_>, value: &Value<'_>) -> Result<Subject, String> {
    match value.options(["unit", "player"])?.map(Value::given) {
        [None, None] if *value == Value::Null => Ok(Subject::World),
        [Some(unit), None] => Ok(unit.entity()?.into()),
        [None, Some(player)] => Ok(host.seated(player)?.into()),
        _ => value.expected("{unit} or {player}"),
    }
}

fn list(host: &mut Host<'_, '_>, [id, holder, ..]: Arguments<'_>) -> Answer {
    let (schema, subject) = (host.schema(Kind::List, id)?, subject(host, holder)?);
    let size = schema.size().max(1);
    if schema.id().starts_with("sim.scripts.") {
        return Err("a script cannot read the scripts' own lists".to_owned().into());
    }
    pay_for_rows(
        host,
        size,
        host.tick.list_bytes(raw(schema), subject).map_or(0, <[u8]>::len) / size,
    )?;
    let rows = host.tick.list_bytes(raw(schema), subject).unwrap_or_default().chunks(size);
    give(Value::from_iter(rows.map(|row| read(host.game, schema.ty(), row))))
}

fn set_list(host: &mut Host<'_, '_>, [id, rows, holder, _]: Arguments<'_>) -> Answer {
    let (schema, subject) = (writable(host, Kind::List, id)?, subject(host, holder)?);
    let Value::List(rows) = rows else { return Ok(rows.expected("a list")?) };
    pay_for_rows(host, schema.size(), rows.len())?;
    let rows = rows.iter().map(|fields| filled(host, schema, schema.default_value(), fields));
    let bytes = rows.collect::<Outcome<Vec<_>>>()?.concat();
    let list = host.tick.list_bytes_mut(raw(schema), subject);
    give(list.and_then(|mut list| list.splice(0..usize::MAX, &bytes)).is_ok())
}

fn setting(host: &mut Host<'_, '_>, [id, ..]: Arguments<'_>) -> Answer {
    match host.tick.setting_value(Key::of(name(id)?)) {
        Ok(SettingValue::Bool(truth)) => give(*truth),
        Ok(SettingValue::Integer(whole)) => give(Value::Whole(*whole)),
        Ok(SettingValue::Fixed(raw)) => give(Fixed::from_raw(*raw)),
        Ok(SettingValue::Text(text)) => give(text.as_str()),
        _ => {
            // Local settings differ between peers, so not even their names may show.
            let shared = host.game.config().settings().iter().filter(|it| !it.is_local());
            Err(unknown("shared setting", name(id)?, shared.map(|it| it.id())).into())
        }
    }
}

/// Gives null, or the code with which the handler refused.
fn command(host: &mut Host<'_, '_>, [player, id, fields, units]: Arguments<'_>) -> Answer {
    let (player, schema) = (host.seated(player)?, host.schema(Kind::Command, id)?);
    if !may_script_command(host.game, schema.id()) {
        return Err(format!("the game does not let scripts give `{}`", schema.id()).into());
    }
    let (fields, units) =
        (filled(host, schema, schema.default_value(), fields)?, pay_for_living(host, units, 20)?);
    host.spend(500 * STEP)?;
    let mut command = IssuedCommand::from_bytes(schema.key(), &fields, &units);
    command.player = player;
    match host.tick.apply_command(&command).map_err(|refusal| (refusal.reason, refusal.code)) {
        Ok(()) => give(()),
        Err((RejectReason::HANDLER, code)) => give(Value::Whole(code)),
        Err((RejectReason::NOT_OWNER, _)) => {
            Err(format!("player {} does not own all of those units", player.0).into())
        }
        Err(_) => Err(format!("that is no valid `{}`", schema.id()).into()),
    }
}
