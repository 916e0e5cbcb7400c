//! Plain data that describes its own fields.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use samestep_config::{ConfigError, Digest, Integer, Key, Schema, Type};

use crate::math::{
    Box2, Box3, Circle, Fixed, Quaternion, Random, Segment, Transform, Vector, Vector2,
};

/// A type that may be a field of state. Implement it only with [`record!`](crate::record) or
/// [`enumeration!`](crate::enumeration).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of simulation state",
    label = "not the same on every machine, or not plain data",
    note = "use sized integers, `Bool`, `Fixed`, vectors, shapes, `Entity`, `Ref`, arrays, \
            or a type from `record!` or `enumeration!`"
)]
pub trait Reflect: Pod + Send + Sync {
    /// The hash of its field list.
    #[doc(hidden)]
    const DIGEST: Digest;

    /// Its field list.
    fn ty() -> Type;

    /// The value of a field that nobody has set.
    fn initial() -> Self {
        Self::zeroed()
    }
}

/// A type with a stable ID: a component, singleton, list element, command, event or content row.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no stable ID",
    note = "declare it as `record! {{ struct Name = \"game.name\" {{ … }} }}`"
)]
pub trait Record: Reflect {
    /// The stable ID.
    const ID: &'static str;
    /// The key of the stable ID.
    const KEY: Key = Key::of(Self::ID);

    /// Its ID, field list and default value.
    fn schema() -> Result<Schema, ConfigError> {
        Schema::new(Self::ID, Self::ty(), bytemuck::bytes_of(&Self::initial()))
    }
}

/// Declares plain data and its field list at once.
///
/// With an ID the struct is a [`Record`]; without one it can only be a field of another. It must
/// have no padding, so put larger fields first.
///
/// ```
/// use samestep_core::{Bool, Entity, fx, math::Fixed, record};
///
/// record! {
///     /// What a harvester carries.
///     pub struct Cargo = "game.cargo" {
///         pub capacity: Fixed = fx!(10),
///         pub depot: Entity,
///         pub trips: [u8; 7],
///         pub full: Bool,
///     }
/// }
/// assert_eq!(Cargo::default().capacity, fx!(10));
/// ```
///
/// ```compile_fail,E0277
/// samestep_core::record! { struct Heat = "game.heat" { degrees: f32 } }
/// ```
///
/// ```compile_fail,E0080
/// samestep_core::record! { struct Padded = "game.padded" { small: u8, large: i64 } }
/// ```
#[macro_export]
macro_rules! record {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(= $id:literal)? {
            $(
                $(#[$field_attribute:meta])*
                $field_visibility:vis $field:ident: $ty:ty $(= $default:expr)?
            ),* $(,)?
        }
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $ty,)*
        }

        #[allow(unsafe_code)]
        const _: () = {
            assert!(
                ::core::mem::size_of::<$name>() == 0 $(+ ::core::mem::size_of::<$ty>())*,
                concat!(stringify!($name), " has padding: put larger fields first, or add spare ones"),
            );
            // SAFETY: every field is `Reflect`, hence `Pod`, and there is no padding.
            unsafe impl $crate::__bytemuck::Zeroable for $name {}
            // SAFETY: as above.
            unsafe impl $crate::__bytemuck::Pod for $name {}
        };

        impl $crate::Reflect for $name {
            const DIGEST: $crate::config::Digest = $crate::config::Digest::STRUCT
                $(.field(stringify!($field), <$ty as $crate::Reflect>::DIGEST))*;

            fn ty() -> $crate::config::Type {
                $crate::config::Type::structure::<&str>([
                    $((stringify!($field), <$ty as $crate::Reflect>::ty())),*
                ])
            }

            fn initial() -> Self {
                Self { $($field: $crate::record!(@first $($default,)? <$ty as $crate::Reflect>::initial())),* }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::Reflect>::initial()
            }
        }

        $(impl $crate::Record for $name {
            const ID: &'static str = $id;
        })?
    )+};
    (@first $first:expr $(, $second:expr)?) => { $first };
}

/// Declares an integer with named values, valid for every bit pattern. The first is the default.
///
/// Files and reports spell the names in lower case.
///
/// ```
/// samestep_core::enumeration! {
///     pub struct Stance: u8 { HOLD_FIRE = 0, AGGRESSIVE = 1 }
/// }
/// assert_eq!(Stance::default(), Stance::HOLD_FIRE);
/// ```
#[macro_export]
macro_rules! enumeration {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident: $integer:ty {
            $($(#[$variant_attribute:meta])* $variant:ident = $value:expr),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(transparent)]
        $visibility struct $name($integer);

        #[allow(dead_code)]
        impl $name {
            $($(#[$variant_attribute])* $visibility const $variant: Self = Self($value);)+
        }

        #[allow(unsafe_code)]
        const _: () = {
            // SAFETY: it is transparent over a type that is `Reflect`, hence `Pod`.
            unsafe impl $crate::__bytemuck::Zeroable for $name {}
            // SAFETY: as above.
            unsafe impl $crate::__bytemuck::Pod for $name {}
        };

        impl $crate::Reflect for $name {
            const DIGEST: $crate::config::Digest = <$integer as $crate::Reflect>::DIGEST
                $(.variant(stringify!($variant), Self::$variant.0 as i64))+;

            fn ty() -> $crate::config::Type {
                let $crate::config::Type::Integer(integer) = <$integer as $crate::Reflect>::ty() else {
                    panic!(concat!(stringify!($name), " must wrap an integer"));
                };
                let variants = [$((stringify!($variant).to_ascii_lowercase(), Self::$variant.0 as i64)),+];
                $crate::config::Type::Enum(integer, variants.into())
            }

            fn initial() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::Reflect>::initial()
            }
        }
    };
}

/// A `bool` that is valid for every bit pattern.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bool(u8);

impl Bool {
    /// No.
    pub const FALSE: Self = Self(0);
    /// Yes.
    pub const TRUE: Self = Self(1);

    /// As a `bool`.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl fmt::Debug for Bool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(out)
    }
}

impl Reflect for Bool {
    const DIGEST: Digest = Digest::BOOL;

    fn ty() -> Type {
        Type::Bool
    }
}

/// Refers to a row of the content table `T` by the row's name. The default refers to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ref<T>(Key, PhantomData<T>);

impl<T> Ref<T> {
    /// Refers to no row.
    pub const NONE: Self = Self(Key::NONE, PhantomData);

    /// Refers to the row called `name`.
    pub const fn new(name: &str) -> Self {
        Self(Key::of(name), PhantomData)
    }

    /// The key of the row's name.
    pub const fn key(self) -> Key {
        self.0
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T: Record> Reflect for Ref<T> {
    const DIGEST: Digest = Digest::CONTENT;

    fn ty() -> Type {
        Type::Content(T::ID.to_owned())
    }
}

impl<T: Reflect, const N: usize> Reflect for [T; N] {
    const DIGEST: Digest = T::DIGEST.array(N);

    fn ty() -> Type {
        Type::Array(Box::new(T::ty()), N)
    }

    fn initial() -> Self {
        [T::initial(); N]
    }
}

impl Reflect for Fixed {
    const DIGEST: Digest = Digest::FIXED;

    fn ty() -> Type {
        Type::Fixed
    }
}

macro_rules! reflect_integers {
    ($($integer:ty),+) => {$(
        impl Reflect for $integer {
            const DIGEST: Digest =
                Digest::integer(Integer { bytes: size_of::<Self>() as u8, signed: Self::MIN != 0 });

            fn ty() -> Type {
                Type::Integer(Integer { bytes: size_of::<Self>() as u8, signed: Self::MIN != 0 })
            }
        }
    )+};
}
reflect_integers!(u8, u16, u32, u64, i8, i16, i32, i64);

macro_rules! reflect_structs {
    ($($name:ty { $($field:ident: $ty:ty),+ } = $initial:expr;)+) => {$(
        impl Reflect for $name {
            const DIGEST: Digest = Digest::STRUCT$(.field(stringify!($field), <$ty>::DIGEST))+;

            fn ty() -> Type {
                Type::structure([$((stringify!($field), <$ty>::ty())),+])
            }

            fn initial() -> Self {
                $initial
            }
        }
    )+};
}
reflect_structs! {
    Vector2 { x: Fixed, y: Fixed } = Self::zeroed();
    Vector { x: Fixed, y: Fixed, z: Fixed } = Self::zeroed();
    Quaternion { x: Fixed, y: Fixed, z: Fixed, w: Fixed } = Transform::default().rotation;
    Transform { position: Vector, rotation: Quaternion, scale: Vector } = Self::default();
    Box2 { low: Vector2, high: Vector2 } = Self::zeroed();
    Box3 { low: Vector, high: Vector } = Self::zeroed();
    Circle { center: Vector2, radius: Fixed } = Self::zeroed();
    Segment { start: Vector2, end: Vector2 } = Self::zeroed();
    Random { state: u64, increment: u64, draws: u64 } = Self::new(0, 0);
}

impl Record for Transform {
    const ID: &'static str = "sim.transform";
}
