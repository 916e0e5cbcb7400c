//! Handles, and descriptions of a game's own types.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

use samestep_core::config::{ConfigError, Digest, Field, Key, Schema, Type};
use samestep_core::{AccessError, Entity, Player, Subject, TypeClaim};

use crate::arguments::{null, required, slice, text};
use crate::status::{Error, Outcome, guard_value};

/// The most components in one loop.
pub const SS_MAX_TERMS: usize = 16;

/// A handle to an entity. All zeroes is null. One that outlives its entity reads as absent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct ss_entity {
    /// Loops visit entities in the order of this index.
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

/// A special value for a type's `key`. Every use then computes the key, and compares `fields` with
/// the declared ones.
pub const SS_KEY_WITH_FIELDS: u64 = 1;
/// A special value for a type's `field_count`. `initial` then points to the 64-bit digest of its
/// field list, which every use compares with the declared one's. The C++ headers compute it at
/// compile time.
pub const SS_FIELDS_BY_DIGEST: usize = 0xffff_ffff;

/// A struct under a stable ID. `SS_TYPE` makes one. The library keeps no pointer to it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_type {
    /// The stable ID.
    pub id: *const c_char,
    /// Usually `SS_KEY_WITH_FIELDS`, which `SS_TYPE` sets. `ss_key(id)` is faster, but then each
    /// use checks only the size. Zero checks only the size too, and computes the key on every use.
    pub key: u64,
    /// From `sizeof`; zero for a tag. Every use checks it.
    pub size: usize,
    /// Every member, in order. Only the builder reads them, unless `key` says otherwise.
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
    pub(crate) raw: TypeClaim,
}

impl<'a> Named<'a> {
    /// # Safety
    /// The type's pointers must be null or as documented.
    #[inline]
    pub(crate) unsafe fn new(ty: Option<&'a ss_type>) -> Outcome<Self> {
        let ty = required(ty, "type")?;
        let digest = match ty.field_count {
            SS_FIELDS_BY_DIGEST if ty.initial.is_null() => return Err(null("type.initial")),
            // SAFETY: the caller's guarantee. Bytes need no alignment.
            SS_FIELDS_BY_DIGEST => Digest(u64::from_ne_bytes(unsafe { *ty.initial.cast() })),
            _ => Digest::UNKNOWN,
        };
        let named = Self { ty, raw: TypeClaim { key: Key(ty.key), size: ty.size, digest } };
        if ty.key > SS_KEY_WITH_FIELDS { Ok(named) } else { named.with_key_from_id() }
    }

    /// Kept out of line, so that a type which has its key pays nothing for it.
    #[inline(never)]
    fn with_key_from_id(mut self) -> Outcome<Self> {
        self.raw.key = Key::of(self.id()?);
        if self.ty.key == SS_KEY_WITH_FIELDS && !self.listed()?.is_empty() {
            self.raw.digest = self.digest_of_fields()?;
        }
        Ok(self)
    }

    /// Parsing the fields' types is slow, so each thread remembers digests by a hash of the text.
    fn digest_of_fields(self) -> Outcome<Digest> {
        const SLOTS: usize = 64;
        thread_local! {
            static KNOWN: [Cell<(u64, u64)>; SLOTS] = const { [const { Cell::new((0, 0)) }; SLOTS] };
        }
        let texts = self.listed()?.iter().flat_map(|field| [field.name, field.r#type]);
        let bytes = texts.filter(|text| !text.is_null()).flat_map(|text| {
            // SAFETY: `new`'s caller vouched for these pointers.
            unsafe { CStr::from_ptr(text) }.to_bytes_with_nul()
        });
        let hash =
            bytes.fold(1_u64, |hash, &byte| hash.wrapping_mul(0x0100_0000_01b3) ^ u64::from(byte));
        KNOWN.with(|known| {
            let slot = &known[(hash ^ hash >> 32) as usize % SLOTS];
            if slot.get().0 != hash {
                slot.set((hash, self.field_list()?.digest().0));
            }
            Ok(Digest(slot.get().1))
        })
    }

    fn listed(self) -> Outcome<&'a [ss_field]> {
        let count =
            if self.ty.field_count == SS_FIELDS_BY_DIGEST { 0 } else { self.ty.field_count };
        // SAFETY: `new`'s caller vouched for the pointer.
        unsafe { slice(self.ty.fields, count, "type.fields") }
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

    /// The declared type of its key, if there is one and this is the same.
    pub(crate) fn matching(self, declared: Option<&Schema>) -> Outcome<&Schema> {
        self.blame(match declared {
            None => Err(AccessError::Unregistered),
            Some(schema) if schema.size() != self.raw.size => {
                Err(AccessError::WrongSize { registered: schema.size() })
            }
            Some(schema) if !self.raw.digest.matches(schema.digest()) => {
                Err(AccessError::WrongFields)
            }
            Some(schema) => Ok(schema),
        })
    }

    /// Whether it only names a type that something else declares.
    pub(crate) fn is_existing(self) -> bool {
        matches!(self.ty.field_count, 0 | SS_FIELDS_BY_DIGEST) && self.ty.size > 0
    }

    fn field_list(self) -> Outcome<Type> {
        let id = self.id()?;
        let mut fields = Vec::new();
        // SAFETY: `new`'s caller vouched for these pointers.
        unsafe {
            for field in self.listed()? {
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
        Ok(Type::Struct(fields))
    }

    pub(crate) fn schema(self) -> Outcome<Schema> {
        let id = self.id()?;
        if self.raw.key != Key::of(id) {
            return Err(ConfigError::new(id, "its `key` is neither zero nor ss_key(id)").into());
        }
        let ty = self.field_list()?;
        if self.ty.initial.is_null() || self.ty.field_count == SS_FIELDS_BY_DIGEST {
            return Ok(Schema::zeroed(id, ty, self.raw.size)?);
        }
        // SAFETY: `new`'s caller vouched for the pointer.
        Ok(Schema::new(id, ty, unsafe { self.values(self.ty.initial, 1, "type.initial") }?)?)
    }
}

/// The key of a stable ID or of a row's name: its 64-bit FNV-1a hash. Zero for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_key(id: *const c_char) -> u64 {
    // SAFETY: C passes null or a string.
    guard_value(|| Ok(Key::of(unsafe { text(id, "id") }?).0))
}

/// Runs a loop over `types`, naming them if it cannot start.
///
/// # Safety
/// `types` must be null or point to `count` types.
pub(crate) unsafe fn with_types<T>(
    types: *const *const ss_type,
    count: usize,
    run: impl FnOnce(&[TypeClaim]) -> Result<T, AccessError>,
) -> Outcome<T> {
    let mut raw = [TypeClaim::from(Key::NONE); SS_MAX_TERMS];
    let raw =
        raw.get_mut(..count).ok_or(AccessError::Limit("a loop takes at most 16 components"))?;
    // SAFETY: the caller's guarantee.
    let named = unsafe { slice(types, count, "types")?.iter().map(|ty| Named::new(ty.as_ref())) };
    for (raw, ty) in raw.iter_mut().zip(named.clone()) {
        *raw = ty?.raw;
    }
    let ids = || named.flat_map(|ty| ty?.id()).collect::<Vec<_>>().join(", ");
    run(raw).map_err(|error| Error::about(error, ids))
}
