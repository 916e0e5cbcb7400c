//! Declaring a game's modules and types.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::config::ConfigError;
use samestep_core::{Audience, Builder, Kind};

use crate::arguments::{free, lend, output, required, slice, text};
use crate::definition::{read_manifest, ss_definition};
use crate::status::ss_status::SS_MISMATCH;
use crate::status::{Error, Outcome, guard, guard_as, ss_status};
use crate::types::{Named, ss_type};

/// Increases whenever something is added to this header. Pass it to `ss_builder_new`.
pub const SS_ABI_VERSION: u32 = 2;

/// Collects a game's declarations. The first error is returned at once, and again by
/// `ss_builder_freeze`.
pub struct ss_builder(pub Builder);

/// Runs one declaration, and keeps its error for the freeze.
pub(crate) fn declare<F: FnOnce(&mut Builder) -> Outcome>(
    builder: Option<&mut ss_builder>,
    body: F,
) -> ss_status {
    let outcome = guard_as(std::any::type_name::<F>(), || {
        let builder = &mut required(builder, "builder")?.0;
        let had_error = builder.error().is_some();
        let outcome = body(builder);
        match &outcome {
            Err(error) => builder.record(Err(error.to_config_error())),
            Ok(()) if had_error => {}
            Ok(()) => return builder.error().map_or(Ok(()), |error| Err(error.clone().into())),
        }
        outcome
    });
    outcome.err().unwrap_or(ss_status::SS_OK)
}

/// Starts a game. Pass `SS_ABI_VERSION`: a header newer than the library is refused.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_new(
    abi_version: u32,
    builder: Option<&mut MaybeUninit<*mut ss_builder>>,
) -> ss_status {
    guard(|| {
        require_abi(abi_version)?;
        output(builder, "builder", || Ok(lend(ss_builder(Builder::new()))))
    })
}

/// Refuses a header that this library cannot serve.
pub fn require_abi(abi_version: u32) -> Outcome {
    if (1..=SS_ABI_VERSION).contains(&abi_version) {
        return Ok(());
    }
    let cause =
        format!("the header has ABI version {abi_version}, but the library only {SS_ABI_VERSION}");
    Err(Error::new(SS_MISMATCH, cause))
}

/// Frees a builder. Every `_free` function ignores null.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_free(builder: Option<Box<ss_builder>>) {
    free(builder);
}

/// Validates the game and returns its immutable definition. Whether or not that works, the builder
/// is empty afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_freeze(
    builder: Option<&mut ss_builder>,
    definition: Option<&mut MaybeUninit<*mut ss_definition>>,
) -> ss_status {
    guard(|| {
        let builder = &mut required(builder, "builder")?.0;
        output(definition, "definition", || {
            Ok(lend(ss_definition(std::mem::take(builder).freeze()?)))
        })
    })
}

/// Takes the settings and content that a manifest lists, in place of the game's own, so that a
/// snapshot or a replay plays as it was made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_adopt(
    builder: Option<&mut ss_builder>,
    manifest: *const c_void,
    size: usize,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or `size` bytes.
        let manifest = unsafe { read_manifest(manifest, size, "manifest") };
        manifest.map(|manifest| game.adopt(&manifest))
    })
}

/// Declares a module. Raise `revision` whenever a change to its code changes its results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_module(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    revision: u32,
) -> ss_status {
    // SAFETY: C passes null or a string.
    declare(builder, |game| unsafe { text(id, "id") }.map(|id| game.module(id, revision)))
}

/// Adds a digest of a module's source, or of any text that stands for it, to the fingerprint.
/// A byte-order mark and the style of line ends do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_source(
    builder: Option<&mut ss_builder>,
    module: *const c_char,
    source: *const c_char,
    size: usize,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null, or a string and `size` bytes.
        let (module, source) =
            unsafe { (text(module, "module")?, slice(source.cast(), size, "source")?) };
        game.source(module, source);
        Ok(())
    })
}

/// Opts out of lockstep: the game's manifest will be refused at any join.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_local_profile(builder: Option<&mut ss_builder>) -> ss_status {
    declare(builder, |game| {
        game.local_profile();
        Ok(())
    })
}

/// At most one value on each entity.
pub const SS_ROLE_COMPONENT: u32 = 0;
/// The element of a list on each entity, each player and the world.
pub const SS_ROLE_LIST: u32 = 1;
/// One value in the world.
pub const SS_ROLE_SINGLETON: u32 = 2;
/// One value for each player.
pub const SS_ROLE_PLAYER_SINGLETON: u32 = 3;
/// The payload of an event.
pub const SS_ROLE_EVENT: u32 = 4;
/// The players' held input, in place of `ss_default_input`.
pub const SS_ROLE_INPUT: u32 = 5;
/// What each seat chooses in the lobby.
pub const SS_ROLE_SEAT: u32 = 6;
/// The row of a part of the match set-up.
pub const SS_ROLE_SETUP_PART: u32 = 7;
/// The row of a content table, whose ID is the type's.
pub const SS_ROLE_TABLE: u32 = 8;

/// Frames do not show it.
pub const SS_AUDIENCE_NONE: u32 = 0;
/// Frames show it to its owner.
pub const SS_AUDIENCE_OWNER: u32 = 1;
/// Frames show it to its owner's team.
pub const SS_AUDIENCE_ALLIES: u32 = 2;
/// Frames show it to whoever sees its entity.
pub const SS_AUDIENCE_SEEN: u32 = 3;
/// Frames show it to everyone.
pub const SS_AUDIENCE_ALL: u32 = 4;

fn read_audience(audience: u32) -> Outcome<Option<Audience>> {
    let all = [
        None,
        Some(Audience::Owner),
        Some(Audience::Allies),
        Some(Audience::Seen),
        Some(Audience::All),
    ];
    all.get(audience as usize)
        .copied()
        .ok_or_else(|| Error::invalid("an SS_AUDIENCE_ constant", audience))
}

/// Declares a type in an `SS_ROLE_`. State and events also take an `SS_AUDIENCE_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_declare(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    role: u32,
    audience: u32,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, audience) =
            (unsafe { Named::new(r#type) }?.schema()?, read_audience(audience)?);
        if audience.is_some() && role > SS_ROLE_EVENT {
            return Err(
                ConfigError::new(schema.id(), "only state and events have an audience").into()
            );
        }
        let kind = match role {
            SS_ROLE_COMPONENT => Kind::Component,
            SS_ROLE_LIST => Kind::List,
            SS_ROLE_SINGLETON => Kind::Singleton,
            SS_ROLE_PLAYER_SINGLETON => Kind::PlayerSingleton,
            SS_ROLE_EVENT => Kind::Event,
            SS_ROLE_SEAT => Kind::Seat,
            SS_ROLE_SETUP_PART => Kind::SetupPart,
            SS_ROLE_INPUT => return Ok(game.declare_input(schema)?),
            SS_ROLE_TABLE => return Ok(game.declare_table(schema)?),
            role => return Err(Error::invalid("an SS_ROLE_ constant", role)),
        };
        Ok(game.declare(kind, schema, audience)?)
    })
}

/// Shows a component, list or singleton that is already declared, perhaps by another module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_present(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    audience: u32,
) -> ss_status {
    declare(builder, |game| {
        let audience = read_audience(audience)?
            .ok_or_else(|| Error::invalid("an audience", "SS_AUDIENCE_NONE"))?;
        // SAFETY: C passes null or a string.
        Ok(game.present_id(unsafe { text(id, "id") }?, audience)?)
    })
}

/// Declares a stream of random numbers. Drawing from it does not affect other streams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_random_stream(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
) -> ss_status {
    // SAFETY: C passes null or a string.
    declare(builder, |game| unsafe { text(id, "id") }.map(|id| _ = game.random_stream(id)))
}

/// Keeps the index that spatial queries need, rebuilt once a tick.
#[unsafe(no_mangle)]
pub extern "C" fn ss_builder_spatial_index(builder: Option<&mut ss_builder>) -> ss_status {
    declare(builder, |game| {
        game.spatial_index();
        Ok(())
    })
}
