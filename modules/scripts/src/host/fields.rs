//! Between a record's bytes and a script's values, by the record's field list.

use samestep_core::Definition;
use samestep_core::config::{Integer, Key, Type};

use super::arguments::{name, row_key, table};
use super::unknown;
use crate::wire::Value;

/// An unsigned integer of 64 bits keeps its bits, and so may read as negative.
fn integer(kind: Integer, bytes: &[u8]) -> i64 {
    let bytes = &bytes[..kind.bytes.into()];
    let is_negative = kind.signed && bytes.last().is_some_and(|&top| top >= 0x80);
    let mut wide = [if is_negative { 0xff } else { 0 }; 8];
    wide[..bytes.len()].copy_from_slice(bytes);
    i64::from_le_bytes(wide)
}

/// The value at the start of `bytes`. Enums and content read as their names.
pub(crate) fn read<'a>(game: &'a Definition, ty: &'a Type, bytes: &[u8]) -> Value<'a> {
    match ty {
        Type::Integer(kind) => Value::Whole(integer(*kind, bytes)),
        Type::Bool => Value::Truth(bytes[0] != 0),
        Type::Fixed => Value::Number(bytemuck::pod_read_unaligned(&bytes[..8])),
        Type::Handle => bytemuck::pod_read_unaligned::<samestep_core::Entity>(&bytes[..8]).into(),
        Type::Content(id) => {
            let row: Key = bytemuck::pod_read_unaligned(&bytes[..8]);
            game.config().table(Key::of(id)).and_then(|table| table.name(row)).into()
        }
        Type::Enum(kind, variants) => {
            let number = integer(*kind, bytes);
            variants
                .iter()
                .find(|(_, value)| *value == number)
                .map(|(name, _)| name.as_str())
                .into()
        }
        Type::Array(element, count) => bytes
            .chunks(element.size())
            .take(*count)
            .map(|bytes| read(game, element, bytes))
            .collect(),
        Type::Struct(fields) => {
            let members =
                fields.iter().map(|it| (it.name.as_str(), read(game, &it.ty, &bytes[it.offset..])));
            Value::Record(members.collect())
        }
        _ => Value::Null,
    }
}

/// Changes the fields that `value` has, and leaves the rest. A refusal may leave some changed.
pub(super) fn write(
    game: &Definition,
    ty: &Type,
    value: &Value<'_>,
    bytes: &mut [u8],
) -> Result<(), String> {
    let mut put = |new: &[u8]| bytes[..ty.size()].copy_from_slice(&new[..ty.size()]);
    match (ty, value) {
        (Type::Integer(kind), _) => {
            let whole = value.whole()?;
            if integer(*kind, &whole.to_le_bytes()) != whole {
                return value.expected(&format!("a number that fits `{ty}`"));
            }
            put(&whole.to_le_bytes());
        }
        (Type::Bool, _) => put(&[value.truth()?.into()]),
        (Type::Fixed, _) => put(bytemuck::bytes_of(&value.number()?)),
        (Type::Handle, _) => put(bytemuck::bytes_of(&value.entity()?)),
        (Type::Content(id), _) => put(&row_key(table(game, id)?, value)?.0.to_le_bytes()),
        (Type::Enum(_, variants), _) => {
            let (given, known) = (name(value)?, variants.iter().map(|(name, _)| name.as_str()));
            let found = variants.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
            put(&found.ok_or_else(|| unknown("value", given, known))?.1.to_le_bytes());
        }
        (Type::Array(element, count), Value::Text(text))
            if matches!(**element, Type::Integer(Integer { bytes: 1, .. }))
                && text.len() <= *count =>
        {
            bytes[..*count].fill(0);
            bytes[..text.len()].copy_from_slice(text.as_bytes());
        }
        (Type::Array(element, count), Value::List(given)) if given.len() <= *count => {
            for (bytes, value) in bytes.chunks_mut(element.size()).zip(given) {
                write(game, element, value, bytes)?;
            }
        }
        (Type::Array(_, count), _) => return value.expected(&format!("a list of at most {count}")),
        (Type::Struct(fields), Value::List(given)) if given.len() <= fields.len() => {
            for (field, value) in fields.iter().zip(given) {
                write(game, &field.ty, value, &mut bytes[field.offset..])?;
            }
        }
        (Type::Struct(fields), _) => {
            for (key, value) in value.members()? {
                let known = fields.iter().map(|field| field.name.as_str());
                let field = fields.iter().find(|field| field.name == *key);
                let field = field.ok_or_else(|| unknown("field", key, known))?;
                write(game, &field.ty, value, &mut bytes[field.offset..])
                    .map_err(|cause| format!("{key}: {cause}"))?;
            }
        }
        _ => return Err(format!("a script cannot write `{ty}`")),
    }
    Ok(())
}
