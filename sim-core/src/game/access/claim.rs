//! A caller's description of a type. Each use checks it against the type's declaration.

use samestep_config::{Digest, Key, Schema};

use crate::error::AccessError;
use crate::reflect::Record;

/// A registered type as a caller knows it at run time. Each use checks the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawType {
    /// The key of its stable ID.
    pub key: Key,
    /// Its size in bytes; zero for a tag.
    pub size: usize,
}

impl RawType {
    /// The description of `T`.
    pub const fn of<T: Record>() -> Self {
        Self { key: T::KEY, size: size_of::<T>() }
    }
}

/// A [`RawType`] with its field list, which tells apart two structs that share an ID and a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeClaim {
    /// The key of its stable ID.
    pub key: Key,
    /// Its size in bytes; zero for a tag.
    pub size: usize,
    /// The digest of its field list, if the caller has one.
    pub digest: Digest,
}

impl TypeClaim {
    /// The description of `T`.
    pub const fn of<T: Record>() -> Self {
        Self { key: T::KEY, size: size_of::<T>(), digest: T::DIGEST }
    }

    /// The same type, with its size taken from `value`.
    #[inline]
    pub(crate) fn sized_as(self, value: &[u8]) -> Self {
        Self { size: value.len(), ..self }
    }

    /// Compares it with the declared type of its key.
    #[inline]
    pub(crate) fn check(self, size: usize, digest: Digest) -> Result<(), AccessError> {
        if self.size != size {
            return Err(AccessError::WrongSize { registered: size });
        }
        self.check_fields(digest)
    }

    /// [`check`](Self::check) for a use that passes no value, and so needs no size.
    #[inline]
    pub(crate) fn check_fields(self, digest: Digest) -> Result<(), AccessError> {
        if self.digest.matches(digest) { Ok(()) } else { Err(AccessError::WrongFields) }
    }
}

impl From<RawType> for TypeClaim {
    #[inline]
    fn from(RawType { key, size }: RawType) -> Self {
        Self { key, size, digest: Digest::UNKNOWN }
    }
}

/// For calls that pass a value, whose size they take.
impl From<Key> for TypeClaim {
    #[inline]
    fn from(key: Key) -> Self {
        RawType { key, size: 0 }.into()
    }
}

impl From<&Schema> for TypeClaim {
    fn from(schema: &Schema) -> Self {
        Self { key: schema.key(), size: schema.size(), digest: schema.digest() }
    }
}
