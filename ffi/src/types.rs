//! Handles, and descriptions of a game's own types.

use std::ffi::{c_char, c_void};

use samestep_core::config::{ConfigError, Field, Key, Schema, Type};
use samestep_core::{AccessError, Entity, Player, RawType, Subject};

use crate::arguments::{required, slice, text};
use crate::status::{Error, Outcome, guard_value};

/// A handle to an entity. All zeroes is null. One that outlives its entity reads as absent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ss_entity {
    /// Its place in every iteration.
    pub index: u32,
    /// How many entities have had this index.
    pub generation: u32,
}

impl From<ss_entity> for Entity {
    #[inline]
    fn from(entity: ss_entity) -> Self {
        bytemuck::cast(entity)
    }
}

impl From<Entity> for ss_entity {
    #[inline]
    fn from(entity: Entity) -> Self {
        bytemuck::cast(entity)
    }
}

/// The subject is the whole match.
pub const SS_SUBJECT_WORLD: u8 = 0;
/// The subject is a player.
pub const SS_SUBJECT_PLAYER: u8 = 1;
/// The subject is an entity.
pub const SS_SUBJECT_ENTITY: u8 = 2;

/// What a list, a singleton or an event belongs to. Make one with `ss_subject_world`,
/// `ss_subject_player` or `ss_subject_entity`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ss_subject {
    /// Null unless the subject is an entity.
    pub entity: ss_entity,
    /// An `SS_SUBJECT_` constant.
    pub kind: u8,
    /// Zero unless the subject is a player.
    pub player: u8,
}

impl ss_subject {
    pub(crate) fn read(self) -> Outcome<Subject> {
        match self.kind {
            SS_SUBJECT_WORLD => Ok(Subject::World),
            SS_SUBJECT_PLAYER => Ok(Subject::Player(Player(self.player))),
            SS_SUBJECT_ENTITY => Ok(Subject::Entity(self.entity.into())),
            kind => Err(Error::invalid("an SS_SUBJECT_ constant", kind)),
        }
    }
}

impl From<Subject> for ss_subject {
    fn from(subject: Subject) -> Self {
        let none = Self::default();
        match subject {
            Subject::World => none,
            Subject::Player(player) => Self { kind: SS_SUBJECT_PLAYER, player: player.0, ..none },
            Subject::Entity(entity) => {
                Self { kind: SS_SUBJECT_ENTITY, entity: entity.into(), ..none }
            }
        }
    }
}

/// One member of a struct. `SS_FIELD` makes one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_field {
    /// Its name in files and reports.
    pub name: *const c_char,
    /// `i8` to `u64`, `bool`, `fixed`, `vector2`, `vector`, `quaternion`, `transform`, `random`,
    /// `handle` (an entity), `content(TABLE)` (the `ss_key` of a row's name),
    /// `enum u8(a=0, b=1)`, an array `[fixed; 4]` or a struct `{a: i32, b: bool}`.
    pub r#type: *const c_char,
    /// From `offsetof`.
    pub offset: usize,
}

/// A struct under a stable ID. `SS_TYPE` makes one. The library keeps no pointer to it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_type {
    /// The stable ID.
    pub id: *const c_char,
    /// `ss_key(id)`, or zero to have it worked out on every use.
    pub key: u64,
    /// From `sizeof`; zero for a tag. Every use checks it.
    pub size: usize,
    /// Every member, in order. Only the builder reads them.
    pub fields: *const ss_field,
    /// How many there are.
    pub field_count: usize,
    /// The value that a singleton or a row of content starts from; null for all zeroes.
    pub initial: *const c_void,
}

/// A checked [`ss_type`].
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    ty: &'a ss_type,
    pub(crate) raw: RawType,
}

impl<'a> Named<'a> {
    /// # Safety
    /// The type's pointers must be null or as documented.
    #[inline]
    pub(crate) unsafe fn new(ty: Option<&'a ss_type>) -> Outcome<Self> {
        let ty = required(ty, "type")?;
        let key =
        // SAFETY: the caller's guarantee.
            if ty.key == 0 { Key::of(unsafe { text(ty.id, "type.id") }?) } else { Key(ty.key) };
        Ok(Self { ty, raw: RawType { key, size: ty.size } })
    }

    pub(crate) fn id(self) -> Outcome<&'a str> {
        // SAFETY: `new`'s caller vouched for the pointer.
        unsafe { text(self.ty.id, "type.id") }
    }

    /// Names this type in the error, if there is one.
    #[inline]
    pub(crate) fn blame<T>(self, outcome: Result<T, AccessError>) -> Outcome<T> {
        outcome.map_err(|error| Error::about(error, || self.id().unwrap_or("the type").to_owned()))
    }

    /// # Safety
    /// `values` must be null, or point to `count` values of this type that outlive `'v`.
    #[inline]
    pub(crate) unsafe fn values<'v>(
        self,
        values: *const c_void,
        count: usize,
        name: &str,
    ) -> Outcome<&'v [u8]> {
        // SAFETY: the caller's guarantee.
        unsafe { slice(values.cast(), self.raw.size.saturating_mul(count), name) }
    }

    /// Whether it only names a type that something else declares.
    pub(crate) fn is_existing(self) -> bool {
        self.ty.field_count == 0 && self.ty.size > 0
    }

    pub(crate) fn schema(self) -> Outcome<Schema> {
        let id = self.id()?;
        if self.raw.key != Key::of(id) {
            return Err(ConfigError::new(id, "its `key` is neither zero nor ss_key(id)").into());
        }
        let mut fields = Vec::new();
        // SAFETY: `new`'s caller vouched for these pointers.
        unsafe {
            for field in slice(self.ty.fields, self.ty.field_count, "type.fields")? {
                let (name, spelling) =
                    (text(field.name, "field.name")?, text(field.r#type, "field.type")?);
                let ty = spelling.parse::<Type>().map_err(|error| {
                    ConfigError::new(
                        format!("{id}.{name}"),
                        format!("its type {spelling:?}: {}", error.cause()),
                    )
                })?;
                fields.push(Field { name: name.to_owned(), offset: field.offset, ty });
            }
        }
        let ty = Type::Struct(fields);
        if self.ty.initial.is_null() {
            return Ok(Schema::zeroed(id, ty, self.raw.size)?);
        }
        // SAFETY: as above.
        Ok(Schema::new(id, ty, unsafe { self.values(self.ty.initial, 1, "type.initial") }?)?)
    }
}

/// The key of a stable ID or of a row's name: its 64-bit FNV-1a hash. Zero for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_key(id: *const c_char) -> u64 {
    // SAFETY: C passes null or a string.
    guard_value(|| Ok(Key::of(unsafe { text(id, "id") }?).0))
}
