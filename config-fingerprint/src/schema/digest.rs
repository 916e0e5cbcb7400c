//! A field list as one number, so that each use of a struct can be compared with its declaration.

use super::{Integer, Type};

/// The hash of a field list. It is computed from a struct at compile time: in Rust with these
/// functions, and in C++ with their copies in `detail/digest.hpp`.
///
/// It ignores the case of names, and the table of a content reference, which C++ may not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub u64);

impl Digest {
    /// The digest for a caller who gives no field list. It matches any other.
    pub const UNKNOWN: Self = Self(0);
    /// The digest of a bool.
    pub const BOOL: Self = Self::word("bool");
    /// The digest of a 32.32 number.
    pub const FIXED: Self = Self::word("fixed");
    /// The digest of an entity's handle.
    pub const HANDLE: Self = Self::word("handle");
    /// The digest of a reference to content.
    pub const CONTENT: Self = Self::word("content");
    /// The digest of a struct before its first [`field`](Self::field).
    pub const STRUCT: Self = Self::word("struct");

    const fn then(self, next: u64) -> Self {
        Self((self.0.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    const fn word(word: &str) -> Self {
        let (mut digest, mut next) = (Self(1), 0);
        while next < word.len() {
            digest = digest.then(word.as_bytes()[next].to_ascii_lowercase() as u64);
            next += 1;
        }
        digest
    }

    /// The digest of an integer, and of an enum before its first [`variant`](Self::variant).
    pub const fn integer(integer: Integer) -> Self {
        Self::word(if integer.signed { "i" } else { "u" }).then(integer.bytes as u64)
    }

    /// The digest of an array of `count` of this type.
    pub const fn array(self, count: usize) -> Self {
        Self::word("array").then(self.0).then(count as u64)
    }

    /// The digest of this struct with one more field.
    pub const fn field(self, name: &str, ty: Self) -> Self {
        self.then(Self::word(name).0).then(ty.0)
    }

    /// The digest of this enum with one more value.
    pub const fn variant(self, name: &str, value: i64) -> Self {
        self.field(name, Self(value as u64))
    }

    /// Whether a caller with this digest means the type that was declared.
    #[inline]
    pub fn matches(self, declared: Self) -> bool {
        self == declared || self == Self::UNKNOWN
    }
}

impl Type {
    /// The hash of its field list.
    pub fn digest(&self) -> Digest {
        match self {
            Self::Integer(integer) => Digest::integer(*integer),
            Self::Bool => Digest::BOOL,
            Self::Fixed => Digest::FIXED,
            Self::Handle => Digest::HANDLE,
            Self::Content(_) => Digest::CONTENT,
            Self::Enum(integer, variants) => variants
                .iter()
                .fold(Digest::integer(*integer), |all, (name, value)| all.variant(name, *value)),
            Self::Array(element, count) => element.digest().array(*count),
            Self::Struct(fields) => fields
                .iter()
                .fold(Digest::STRUCT, |all, field| all.field(&field.name, field.ty.digest())),
        }
    }
}
