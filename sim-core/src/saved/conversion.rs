//! Converts values from one version of a type to another, by field name.

use std::borrow::Cow;
use std::collections::BTreeMap;

use samestep_config::{Leaf, Schema, Type, Value};

use super::section::Section;
use crate::error::FormatError;
use crate::format::{MAX_SNAPSHOT_BYTES, within_limit};
use crate::game::definition::{Definition, Kind, Renames};
use crate::game::world::timers::Head;

/// Converts the rows of `old` to `schema`. Whatever is lost or defaulted is added to `notes`.
pub(super) fn convert<'a>(
    old: &'a Section,
    schema: &Schema,
    renames: &Renames,
    rows: usize,
    notes: &mut Vec<String>,
) -> Result<Cow<'a, [u8]>, FormatError> {
    let new = Section::new(old.kind, schema.id(), schema.ty().clone());
    if new.ty == old.ty {
        return Ok(Cow::Borrowed(&old.values));
    }
    let size = rows as u64 * new.row_size as u64;
    within_limit("a migrated section's size in bytes", size, MAX_SNAPSHOT_BYTES)?;
    let mut default = vec![0; if old.kind == Kind::Message { size_of::<Head>() } else { 0 }];
    default.extend(schema.default_value());
    default.resize(new.row_size, 0);
    let mut values = default.repeat(rows);

    let mut note = |path: &str, what: String| {
        notes.push(format!("{} {}.{path}: {what}", old.kind.name(), old.id));
    };
    let old_leaves = old.ty.leaves();
    let mut unmatched: BTreeMap<_, _> = old_leaves
        .iter()
        .map(|leaf| (renames.present_path(schema.id(), &leaf.path), leaf))
        .collect();
    for to in new.ty.leaves() {
        let Some(from) = unmatched.remove(&to.path) else {
            note(&to.path, "new, so it takes its default".to_owned());
            continue;
        };
        let pairs = old.rows().zip(values.chunks_exact_mut(new.row_size));
        let lost: usize = pairs.map(|(old, new)| usize::from(!carry(from, old, &to, new))).sum();
        if lost > 0 {
            note(
                &to.path,
                format!("{lost} values do not fit `{}`, so they take the default", to.ty),
            );
        }
    }
    unmatched.into_keys().for_each(|path| note(&path, "dropped".to_owned()));
    Ok(Cow::Owned(values))
}

/// A scalar whose type has changed is converted through text, so numbers stay exact and enums go by
/// name.
fn carry(from: &Leaf<'_>, old: &[u8], to: &Leaf<'_>, new: &mut [u8]) -> bool {
    let (old, new) = (&old[from.span()], &mut new[to.span()]);
    match (from.ty, to.ty) {
        (Type::Content(_), Type::Content(_)) => new.copy_from_slice(old),
        (a, b) if a == b => new.copy_from_slice(old),
        (Type::Content(_), _) | (_, Type::Content(_)) => return false,
        (a, b) => return b.write("", &Value::Text(a.format(old, &|_, _| None)), new).is_ok(),
    }
    true
}

/// Notes the references in `values` to content that the game no longer has.
pub(super) fn note_missing_content(
    definition: &Definition,
    (kind, schema): (Kind, &Schema),
    values: &[u8],
    notes: &mut Vec<String>,
) {
    let section = Section::new(kind, schema.id(), schema.ty().clone());
    for leaf in section.ty.leaves() {
        let Type::Content(table) = leaf.ty else { continue };
        let table = definition.config().table(samestep_config::Key::of(table));
        let is_missing = |row: &&[u8]| {
            let key = bytemuck::pod_read_unaligned(&row[leaf.span()]);
            key != samestep_config::Key::NONE && table.and_then(|rows| rows.position(key)).is_none()
        };
        let missing = values.chunks_exact(section.row_size).filter(is_missing).count();
        if missing > 0 {
            let name = format!("{} {}.{}", kind.name(), schema.id(), leaf.path);
            notes.push(format!("{name}: {missing} values name content that this game lacks"));
        }
    }
}
