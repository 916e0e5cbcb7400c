//! What a list of types says of each.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::ptr::null;

use samestep_core::config::{Leaf, Schema, Type};

use crate::arguments::c_string;
use crate::types::{SS_FIELDS_BY_DIGEST, ss_field, ss_type};

/// An unsigned integer, or an enum over one.
pub const SS_SCALAR_UNSIGNED: u32 = 0;
/// A signed integer, or an enum over one.
pub const SS_SCALAR_SIGNED: u32 = 1;
/// One byte: 0 or 1.
pub const SS_SCALAR_BOOL: u32 = 2;
/// A 32.32 number in an `int64_t`.
pub const SS_SCALAR_FIXED: u32 = 3;
/// An `ss_entity`.
pub const SS_SCALAR_ENTITY: u32 = 4;
/// The `ss_key` of a row's name in a `uint64_t`, or zero for no row.
pub const SS_SCALAR_CONTENT: u32 = 5;

/// One value of an enum.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_variant {
    /// Its name in files and reports.
    pub name: *const c_char,
    /// Its number.
    pub value: i64,
}

/// One number, bool, enum or reference inside a type, however deeply it is nested.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_scalar {
    /// Its path, such as `weapon.range` or `slots[2]`.
    pub path: *const c_char,
    /// Bytes from the start of the outermost type.
    pub offset: usize,
    /// 1, 2, 4 or 8.
    pub size: usize,
    /// The ID of the table that content refers to; otherwise null.
    pub table: *const c_char,
    /// An enum's values.
    pub variants: *const ss_variant,
    /// The number of values; zero unless it is an enum.
    pub variant_count: usize,
    /// An `SS_SCALAR_` constant.
    pub kind: u32,
}

/// A type as its game has declared it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_type_info {
    /// The stable ID.
    pub id: *const c_char,
    /// `component`, `list`, `singleton`, `player-singleton`, `command`, `event`, `message`,
    /// `setup-part`, `seat`, `input` or `table`.
    pub kind: *const c_char,
    /// The type to pass to any call that reads, writes or sends a value.
    pub r#type: *const ss_type,
    /// The size of one value; zero for a tag. An alignment of eight bytes suits any value.
    pub size: usize,
    /// The default value.
    pub initial: *const c_void,
    /// Its members, in order.
    pub fields: *const ss_field,
    /// The number of fields.
    pub field_count: usize,
    /// Its fields with nested structs and arrays flattened, by ascending offset.
    pub scalars: *const ss_scalar,
    /// The number of scalars.
    pub scalar_count: usize,
}

/// Owns what the descriptions point to.
#[derive(Default)]
pub(super) struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    /// A vector's elements stay where they are when it moves.
    fn keep<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let first = items.as_ptr();
        self.0.push(Box::new(items));
        first
    }

    fn text(&mut self, text: &str) -> *const c_char {
        self.keep(c_string(text).into_bytes_with_nul()).cast()
    }

    pub(super) fn describe(&mut self, kind: &str, schema: &Schema) -> ss_type_info {
        let (id, size) = (self.text(schema.id()), schema.size());
        let ty = ss_type {
            id,
            key: schema.key().0,
            size,
            fields: null(),
            field_count: SS_FIELDS_BY_DIGEST,
            initial: self.keep(vec![schema.digest().0]).cast(),
        };
        let fields: Vec<_> = (schema.fields().iter())
            .map(|field| ss_field {
                name: self.text(&field.name),
                r#type: self.text(&field.ty.to_string()),
                offset: field.offset,
            })
            .collect();
        let scalars: Vec<_> = schema.ty().leaves().iter().map(|leaf| self.scalar(leaf)).collect();
        // In words, so that C may cast it to the struct.
        let initial = bytemuck::pod_collect_to_vec::<u8, u64>(schema.default_value());
        ss_type_info {
            id,
            kind: self.text(kind),
            r#type: self.keep(vec![ty]),
            size,
            initial: self.keep(initial).cast(),
            field_count: fields.len(),
            fields: self.keep(fields),
            scalar_count: scalars.len(),
            scalars: self.keep(scalars),
        }
    }

    fn scalar(&mut self, leaf: &Leaf<'_>) -> ss_scalar {
        let (mut table, mut variants) = (null(), Vec::new());
        if let Type::Enum(_, listed) = leaf.ty {
            let variant =
                |(name, value): &(String, i64)| ss_variant { name: self.text(name), value: *value };
            variants = listed.iter().map(variant).collect();
        }
        let kind = match leaf.ty {
            Type::Integer(integer) | Type::Enum(integer, _) if integer.signed => SS_SCALAR_SIGNED,
            Type::Bool => SS_SCALAR_BOOL,
            Type::Fixed => SS_SCALAR_FIXED,
            Type::Handle => SS_SCALAR_ENTITY,
            Type::Content(id) => {
                table = self.text(id);
                SS_SCALAR_CONTENT
            }
            _ => SS_SCALAR_UNSIGNED,
        };
        ss_scalar {
            path: self.text(&leaf.path),
            offset: leaf.offset,
            size: leaf.ty.size(),
            table,
            variant_count: variants.len(),
            variants: self.keep(variants),
            kind,
        }
    }
}
