//! The `[settings]` and `[content]` tables, and the keys that are short for a table of content.

use std::collections::BTreeSet;

use samestep_core::config::{ConfigError, Registry, Value};

use crate::keys::{OWN_KEYS, ScenarioKey};
use crate::text::Fault;
use crate::text::{Body, Node, choices};

const COMPONENTS: &str = "components";

/// Hands every value to the registry, which checks them when it is frozen.
pub(super) fn apply(
    root: &Node,
    keys: &[ScenarioKey],
    registry: &mut Registry,
) -> Result<(), Fault> {
    for (table, rows) in shorthands(root, keys) {
        fill(table, rows, keys, registry)?;
    }
    for table in root.get("content").map_or(Ok(&[][..]), Node::members)? {
        fill(&table.key, table, keys, registry)?;
    }
    let mut given = BTreeSet::new();
    for setting in root.get("settings").map_or(Ok(&[][..]), Node::members)? {
        set(setting.key.clone(), setting, keys, registry, &mut given)?;
    }
    Ok(())
}

/// The ID of each table that a key is short for, with the key's value.
fn shorthands<'a>(
    root: &'a Node,
    keys: &'a [ScenarioKey],
) -> impl Iterator<Item = (&'a str, &'a Node)> {
    keys.iter().filter_map(|key| key.table().zip(root.get(key.name())))
}

fn heading(table: &str, keys: &[ScenarioKey]) -> String {
    let key = keys.iter().find(|key| key.table() == Some(table));
    key.map_or_else(|| format!("content.{table}"), |key| key.name().to_owned())
}

/// An ID with dots is one key in quotes, or nested tables without them.
fn fill(
    id: &str,
    table: &Node,
    keys: &[ScenarioKey],
    registry: &mut Registry,
) -> Result<(), Fault> {
    let is_prefix = !registry.is_described("table", id) && leads_to_table(id, table, registry);
    if !is_prefix && !registry.is_described("table", id) {
        // Freezing refuses it, and can suggest which table was meant.
        registry.fill_row(id, "", table.value());
        return Ok(());
    }
    let mend = keys
        .iter()
        .find(|key| key.table() == Some(id))
        .and_then(|key| key.components_advice.as_deref());
    for member in table.members()? {
        if is_prefix {
            fill(&format!("{id}.{}", member.key), member, keys, registry)?;
        } else if let Some((components, mend)) = member.get(COMPONENTS).zip(mend) {
            let own = member.members()?.iter().filter(|field| field.key != COMPONENTS);
            let own = own.map(|field| (field.key.clone(), field.value())).collect();
            registry.fill_row(id, &member.key, Value::Table(own));
            for component in components.members()? {
                carry(&member.key, &component.key, component, mend, registry)?;
            }
        } else if member.members().is_ok() {
            registry.fill_row(id, &member.key, member.value());
        } else {
            let mend =
                format!("put it in a row, under a heading such as `[{}.NAME]`", heading(id, keys));
            return Err(member.key_fault(format!("`{}` is not a row; {mend}", member.key)));
        }
    }
    Ok(())
}

/// One entry of a row's `components`.
fn carry(
    row: &str,
    id: &str,
    values: &Node,
    mend: &str,
    registry: &mut Registry,
) -> Result<(), Fault> {
    let is_table = registry.is_described("table", id);
    if is_table && registry.is_described("component", id) {
        values.members()?;
        registry.fill_row(id, row, values.value());
        Ok(())
    } else if !is_table && leads_to_table(id, values, registry) {
        let mut inner = values.members()?.iter();
        inner
            .try_for_each(|inner| carry(row, &format!("{id}.{}", inner.key), inner, mend, registry))
    } else if registry.is_described("component", id) {
        Err(values.key_fault(format!("unit types cannot carry `{id}`; {mend}")))
    } else {
        let carried = registry.table_ids().filter(|id| registry.is_described("component", id));
        let hint = choices(id, carried);
        Err(values
            .key_fault(format!("this game has no carried component `{id}`{hint}"))
            .unknown_to_game())
    }
}

fn leads_to_table(id: &str, node: &Node, registry: &Registry) -> bool {
    node.members().unwrap_or_default().iter().any(|member| {
        let id = format!("{id}.{}", member.key);
        registry.is_described("table", &id) || leads_to_table(&id, member, registry)
    })
}

fn set(
    id: String,
    node: &Node,
    keys: &[ScenarioKey],
    registry: &mut Registry,
    given: &mut BTreeSet<String>,
) -> Result<(), Fault> {
    if let Body::Table(members) = &node.body {
        let mut members = members.iter();
        return members.try_for_each(|inner| {
            set(format!("{id}.{}", inner.key), inner, keys, registry, given)
        });
    }
    if OWN_KEYS.contains(&id.as_str()) || keys.iter().any(|key| key.name() == id) {
        return Err(
            node.key_fault(format!("`{id}` is no setting; move it above the first heading"))
        );
    }
    registry.set(&id, node.value());
    match given.replace(id) {
        Some(id) => Err(node.key_fault(format!("`{id}` is given twice; remove one"))),
        None => Ok(()),
    }
}

/// The value that caused an error at the freeze, if it is one of this scenario's.
pub(super) fn locate(root: &Node, keys: &[ScenarioKey], error: &ConfigError) -> Option<Fault> {
    let id = error.id();
    if let Some(node) = shorthands(root, keys).find_map(|(_, rows)| locate_carried(rows, id)) {
        return Some(node.blame(error));
    }
    let in_shorthands = shorthands(root, keys).filter_map(|(table, rows)| {
        Some(rows.find(id.strip_prefix(table).filter(|rest| rest.starts_with('.'))?))
    });
    let tables = [root.get("settings"), root.get("content")].into_iter().flatten();
    let found = tables.map(|table| table.find(id)).chain(in_shorthands);
    let (node, rest) = found.min_by_key(|(_, rest)| rest.len())?;
    (rest.len() < id.len()).then(|| node.blame(error))
}

/// The registry names a carried value `COMPONENT.ROW.FIELD`.
fn locate_carried<'a>(rows: &'a Node, id: &str) -> Option<&'a Node> {
    rows.members().ok()?.iter().find_map(|row| {
        let (component, field) = id.split_once(&format!(".{}.", row.key))?;
        let (values, rest) = row.get(COMPONENTS)?.find(component);
        rest.is_empty().then(|| values.find(field).0)
    })
}
