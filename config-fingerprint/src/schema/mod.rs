//! A type under its stable ID, with precomputed facts about its layout.

mod digest;
mod types;

use std::ops::Range;

pub use self::digest::Digest;
pub use self::types::{Field, Integer, Leaf, Type};
pub(crate) use self::types::{MAX_TYPE_DEPTH, find_field, join};
use crate::error::ConfigError;
use crate::key::Key;

/// A checked type under a stable ID, with the value that unset fields take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    id: String,
    ty: Type,
    default: Vec<u8>,
    digest: Digest,
    padding: Vec<Range<usize>>,
    restricted: Vec<(usize, Type)>,
    handles: Vec<usize>,
}

impl Schema {
    /// Checks that the fields of `ty` account for all of `default`, a value of that type.
    pub fn new(id: &str, ty: Type, default: &[u8]) -> Result<Self, ConfigError> {
        let mut schema = Self::zeroed(id, ty, default.len())?;
        schema.default = schema.without_padding(default);
        Ok(schema)
    }

    /// Like [`new`](Self::new), for a type of `size` bytes whose default is all zeroes.
    pub fn zeroed(id: &str, ty: Type, size: usize) -> Result<Self, ConfigError> {
        ty.validate(id, 0)?;
        if ty.size() != size {
            let cause = format!(
                "has {size} bytes, but its listed fields take {}; list every field",
                ty.size()
            );
            return Err(ConfigError::new(id, cause));
        }
        let (mut padding, mut restricted, mut end) = (Vec::new(), Vec::new(), 0);
        let mut handles = Vec::new();
        for leaf in ty.leaves() {
            handles.extend(matches!(leaf.ty, Type::Handle).then_some(leaf.offset));
            padding.push(end..leaf.offset);
            end = leaf.span().end;
            if matches!(leaf.ty, Type::Bool | Type::Enum(..)) {
                restricted.push((leaf.offset, leaf.ty.clone()));
            }
        }
        padding.push(end..ty.size());
        padding.retain(|gap| !gap.is_empty());
        let digest = ty.digest();
        Ok(Self {
            id: id.to_owned(),
            ty,
            default: vec![0; size],
            digest,
            padding,
            restricted,
            handles,
        })
    }

    /// Where in a value the entity handles lie, in bytes.
    pub fn handle_offsets(&self) -> &[usize] {
        &self.handles
    }

    /// The stable ID.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The key of the stable ID.
    pub fn key(&self) -> Key {
        Key::of(&self.id)
    }

    /// The field list.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// Its members, in order; none for a tag.
    pub fn fields(&self) -> &[Field] {
        if let Type::Struct(fields) = &self.ty { fields } else { &[] }
    }

    /// The hash of the field list.
    #[doc(hidden)]
    #[inline]
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The size of one value in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.default.len()
    }

    /// The value that unset fields take.
    pub fn default_value(&self) -> &[u8] {
        &self.default
    }

    /// Whether some bytes of a value belong to no field.
    #[inline]
    pub fn has_padding(&self) -> bool {
        !self.padding.is_empty()
    }

    /// Zeroes the padding in a run of values.
    #[inline]
    pub fn clear_padding(&self, values: &mut [u8]) {
        for gap in &self.padding {
            values.chunks_exact_mut(self.size()).for_each(|value| value[gap.clone()].fill(0));
        }
    }

    /// A copy of a run of values, with zeroes for padding.
    pub fn without_padding(&self, values: &[u8]) -> Vec<u8> {
        let mut copy = values.to_vec();
        self.clear_padding(&mut copy);
        copy
    }

    /// Whether `value` has the right size, and each bool and enum holds one of its values.
    pub fn accepts(&self, value: &[u8]) -> bool {
        value.len() == self.size()
            && self.restricted.iter().all(|(offset, ty)| match ty {
                Type::Enum(integer, variants) => {
                    let held = integer.read(&value[*offset..]);
                    variants.iter().any(|(_, listed)| i128::from(*listed) == held)
                }
                _ => value[*offset] <= 1,
            })
    }
}
