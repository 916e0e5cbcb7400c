//! Reading and writing a value's fields as text.

use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::mem::MaybeUninit;

use samestep_core::config::{Key, Schema, Type};

use super::ss_types;
use crate::arguments::{self, optional_output, required, slice_mut};
use crate::status::ss_status::{SS_INVALID_ARGUMENT, SS_LIMIT};
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::{Named, ss_type};

/// A part of a type.
struct Place<'a> {
    /// The type's ID and the path, for messages.
    name: String,
    offset: usize,
    ty: &'a Type,
}

impl<'a> Place<'a> {
    fn new(types: &'a ss_types, ty: Named<'_>, path: &str) -> Outcome<Self> {
        let schema: &Schema = ty.matching(types.find(ty.raw.key.0).ok().map(|found| &found.1))?;
        let dot = if path.is_empty() { "" } else { "." };
        let name = format!("{}{dot}{path}", schema.id());
        let (offset, ty) = schema.ty().locate(path).map_err(|cause| refusal(&name, cause))?;
        Ok(Self { name, offset, ty })
    }
}

fn refusal(name: &str, cause: impl Display) -> Error {
    Error::new(SS_INVALID_ARGUMENT, format!("{name}: {cause}"))
}

/// Writes the part of `value` at `path` as exact text, with a terminating zero. `path` is that of a
/// scalar, a struct or an array, or is empty for the whole value. `length`, which may be null, gets
/// the text's length. A `capacity` of zero asks only for the length. Any other that is too small
/// gives `SS_LIMIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_types_format(
    types: Option<&ss_types>,
    r#type: Option<&ss_type>,
    value: *const c_void,
    path: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    // SAFETY: C passes null, or a type, a value of it, a string and room for `capacity` bytes.
    guard(|| unsafe {
        let (types, ty) = (required(types, "types")?, Named::new(r#type)?);
        let place = Place::new(types, ty, arguments::text(path, "path")?)?;
        let bytes = &ty.values(value, 1, "value")?[place.offset..];
        let text = match &types.game {
            Some(game) => game.config().format(place.ty, bytes),
            None => place.ty.format(bytes, &|_, _| None),
        } + "\0";
        if capacity > 0 {
            let buffer = slice_mut(buffer.cast::<MaybeUninit<u8>>(), capacity, "buffer")?;
            let too_long = || format!("{}: its text needs {} bytes", place.name, text.len());
            let room = buffer.get_mut(..text.len());
            room.ok_or_else(|| Error::new(SS_LIMIT, too_long()))?
                .write_copy_of_slice(text.as_bytes());
        }
        optional_output(length, text.len() - 1);
        Ok(())
    })
}

/// Sets the scalar at `path` in `value` from text: a number, `true` or `false`, the name of an
/// enum's value or of a row, or an entity such as `12v1` or `null`. An array of `u8` takes any text
/// that fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_types_parse(
    types: Option<&ss_types>,
    r#type: Option<&ss_type>,
    path: *const c_char,
    text: *const c_char,
    value: *mut c_void,
) -> ss_status {
    // SAFETY: C passes null, or a type, two strings and a value of that type.
    guard(|| unsafe {
        let (types, ty) = (required(types, "types")?, Named::new(r#type)?);
        let place = Place::new(types, ty, arguments::text(path, "path")?)?;
        let bytes = parsed(types, &place, arguments::text(text, "text")?)?;
        let value = slice_mut(value.cast::<MaybeUninit<u8>>(), ty.raw.size, "value")?;
        value[place.offset..][..bytes.len()].write_copy_of_slice(&bytes);
        Ok(())
    })
}

fn parsed(types: &ss_types, place: &Place<'_>, text: &str) -> Outcome<Vec<u8>> {
    let mut bytes = vec![0; place.ty.size()];
    let written = place.ty.write(&place.name, &text.into(), &mut bytes);
    written.map_err(|error| refusal(&place.name, error.cause()))?;
    if let (Type::Content(table), Some(game)) = (place.ty, &types.game) {
        let row: Key = bytemuck::pod_read_unaligned(&bytes);
        let rows = game.config().table(Key::of(table));
        if row != Key::NONE && rows.and_then(|rows| rows.row(row)).is_none() {
            return Err(refusal(&place.name, format!("{text:?} is not a row of `{table}`")));
        }
    }
    Ok(bytes)
}
