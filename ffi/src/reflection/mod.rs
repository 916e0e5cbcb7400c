//! A game's types, for programs that were not compiled with them.

mod info;
mod text;

use std::collections::BTreeMap;
use std::mem::MaybeUninit;

use samestep_core::Definition;
use samestep_core::config::Schema;

use self::info::Arena;
pub use self::{info::*, text::*};
use crate::arguments::{free, lend, output, required, ss_span};
use crate::definition::ss_definition;
use crate::status::ss_status::SS_UNREGISTERED;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::{Named, ss_type};

/// A list of types with their fields. Any thread may use it, and whatever it returns stays valid
/// while it lives.
pub struct ss_types {
    infos: Vec<ss_type_info>,
    /// Each key's first place in `infos`, and its field list.
    by_key: BTreeMap<u64, (usize, Schema)>,
    /// Knows the names of rows.
    game: Option<Definition>,
    _arena: Arena,
}

impl ss_types {
    fn new<'a>(
        types: impl IntoIterator<Item = (&'static str, &'a Schema)>,
        game: Option<Definition>,
    ) -> Self {
        let (mut arena, mut infos, mut by_key) = (Arena::default(), Vec::new(), BTreeMap::new());
        for (kind, schema) in types {
            by_key.entry(schema.key().0).or_insert_with(|| (infos.len(), schema.clone()));
            infos.push(arena.describe(kind, schema));
        }
        Self { infos, by_key, game, _arena: arena }
    }

    fn find(&self, key: u64) -> Outcome<&(usize, Schema)> {
        self.by_key.get(&key).ok_or_else(|| Error::new(SS_UNREGISTERED, "there is no such type"))
    }
}

/// Lists every type of a game, including its modules' private ones. They are grouped by kind, and
/// sorted by ID within each group. A type that has several kinds is listed once for each.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_types(
    definition: Option<&ss_definition>,
    types: Option<&mut MaybeUninit<*mut ss_types>>,
) -> ss_status {
    guard(|| {
        let game = &required(definition, "definition")?.0;
        output(types, "types", || Ok(lend(ss_types::new(game.types(), Some(game.clone())))))
    })
}

/// A list of just this type, whose kind is empty, for use before there is a definition. `type` must
/// have its fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_type_describe(
    r#type: Option<&ss_type>,
    types: Option<&mut MaybeUninit<*mut ss_types>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a type as documented.
        let schema = unsafe { Named::new(r#type) }?.schema()?;
        output(types, "types", || Ok(lend(ss_types::new([("", &schema)], None))))
    })
}

/// The whole list, as an array of `ss_type_info`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_types_all(
    types: Option<&ss_types>,
    infos: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| output(infos, "infos", || Ok(ss_span::of(&required(types, "types")?.infos))))
}

/// The first type in the list whose ID has this key.
#[unsafe(no_mangle)]
pub extern "C" fn ss_types_find(
    types: Option<&ss_types>,
    key: u64,
    info: Option<&mut MaybeUninit<*const ss_type_info>>,
) -> ss_status {
    guard(|| {
        let types = required(types, "types")?;
        output(info, "info", || Ok(&raw const types.infos[types.find(key)?.0]))
    })
}

/// Frees a list of types.
#[unsafe(no_mangle)]
pub extern "C" fn ss_types_free(types: Option<Box<ss_types>>) {
    free(types);
}
