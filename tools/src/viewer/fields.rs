//! Whole states, exactly, with the field lists by which `page/values.js` reads them.

use std::collections::BTreeMap;

use samestep_core::config::{Key, Manifest, Type};
use samestep_core::{Record, SavedSnapshot, SectionSummary};
use samestep_rts::Unit;
use samestep_scripts::ScriptReport;
use serde_json::{Value, json};

use super::archive::{Block, holder_number};
use super::triggers;

/// Content fields beyond these are only counted; the rows keep their names.
const MAX_CONTENT_FIELDS: usize = 20_000;
/// A unit's group is the key of a name, as content is, so the page is told that it is content.
const GROUP_TABLE: &str = "rts.groups";

/// A script's memory would fill the page, and tell its reader nothing.
fn sections(state: &SavedSnapshot) -> impl Iterator<Item = SectionSummary<'_>> {
    state.sections().filter(|section| !ScriptReport::OPAQUE_TYPES.contains(&section.id))
}

/// Every live entity, then each section in the order of [`describe_sections`], then how the
/// triggers stand, in JSON.
pub(super) fn pack(state: &SavedSnapshot) -> Block {
    let mut block = Block::default();
    block.number(state.entity_count() as u32);
    let mut earlier = 0;
    for (entity, owner) in state.entities() {
        block.number(entity.index() - std::mem::replace(&mut earlier, entity.index()));
        block.number(entity.generation());
        block.number(owner.0.into());
    }
    for section in sections(state) {
        let Some((ty, values)) = state.value_bytes(section.kind, section.id) else { continue };
        let (mut rows, mut earlier) = (Vec::with_capacity(section.bytes), 0);
        block.number(section.count as u32);
        for (subject, value) in values {
            let holder = holder_number(subject);
            block.number(holder - std::mem::replace(&mut earlier, holder));
            block.number(value.len() as u32);
            rows.extend_from_slice(value);
        }
        block.planes(&rows, ty.size());
    }
    block.bytes.extend(triggers::describe(state).to_string().into_bytes());
    block
}

pub(super) fn describe_sections(state: &SavedSnapshot) -> Value {
    let sections = sections(state).filter_map(|section| {
        let (ty, _) = state.value_bytes(section.kind, section.id)?;
        let mut ty = ty.clone();
        if let (Unit::ID, Type::Struct(fields)) = (section.id, &mut ty) {
            let group = fields.iter_mut().filter(|it| it.name == "group" && it.ty.size() == 8);
            group.for_each(|field| field.ty = Type::Content(GROUP_TABLE.to_owned()));
        }
        let mut entries = state.manifest().entries().iter();
        let audience = entries.find(|entry| entry.kind == "audience" && entry.id == section.id);
        Some(json!({
            "kind": section.kind.name(),
            "id": section.id,
            "type": describe(&ty),
            "audience": audience.map(|entry| &entry.value),
        }))
    });
    sections.collect()
}

pub(super) fn describe(ty: &Type) -> Value {
    let mut described = match ty {
        Type::Struct(fields) => {
            let fields = fields.iter().map(
                |field| json!({ "name": field.name, "offset": field.offset, "type": describe(&field.ty) }),
            );
            json!({ "is": "struct", "fields": fields.collect::<Value>() })
        }
        Type::Array(element, count) => {
            json!({ "is": "array", "element": describe(element), "count": count })
        }
        Type::Enum(integer, variants) => {
            let variants = variants.iter().map(|(name, value)| json!([value.to_string(), name]));
            json!({ "is": "enum", "signed": integer.signed, "variants": variants.collect::<Value>() })
        }
        Type::Integer(integer) => json!({ "is": "integer", "signed": integer.signed }),
        Type::Content(table) => json!({ "is": "content", "table": table }),
        Type::Fixed => json!({ "is": "fixed", "signed": true }),
        other => json!({ "is": other.to_string() }),
    };
    described["size"] = ty.size().into();
    described
}

/// Each row of content and each group, with its key as a decimal number.
pub(super) fn describe_content(manifest: &Manifest, groups: &[String]) -> Value {
    let mut rows: BTreeMap<&str, (Vec<[&str; 2]>, usize)> = BTreeMap::new();
    let entries = manifest.entries().iter().filter(|entry| entry.kind == "content");
    for (number, entry) in entries.enumerate() {
        let (fields, omitted) = rows.entry(&entry.id).or_default();
        match (entry.field.as_str(), number) {
            ("", _) => {}
            (field, ..MAX_CONTENT_FIELDS) => fields.push([field, &entry.value]),
            _ => *omitted += 1,
        }
    }
    let rows = rows.into_iter().filter_map(|(id, fields)| Some((id.rsplit_once('.')?, fields)));
    let groups = groups.iter().map(|name| ((GROUP_TABLE, name.as_str()), (Vec::new(), 0)));
    let rows = rows.chain(groups).map(|((table, name), (fields, omitted))| {
        let key = Key::of(name).0.to_string();
        json!({ "table": table, "key": key, "name": name, "fields": fields, "omitted": omitted })
    });
    rows.collect()
}
