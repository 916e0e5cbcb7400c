//! Derived data that each world keeps.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::config::Key;

use crate::arguments::{User, output, required, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::definition::ss_definition;
use crate::status::{Error, guard, ss_status};
use crate::view::ss_view;

/// Gives each world a cache of derived data, which `create` makes with its own `release`. It is
/// neither hashed nor saved, so no result may depend on whether it is warm or cold.
///
/// Restoring a snapshot resets the cache. Set `survives_restore` to keep it, but only if it checks
/// each entry against the state before using it. The definition is valid during the call, for
/// reading local settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_cache(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    survives_restore: bool,
    create: Option<
        unsafe extern "C" fn(user: *mut c_void, definition: *const ss_definition) -> ss_user,
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, create) = (unsafe { text(id, "id") }?, required(create, "create")?);
        Ok(game.cache_with(id, survives_restore, move |definition| {
            // SAFETY: C gave this callback for this data, and the definition outlives the call.
            User::new(Some(&unsafe { create(user.data(), &ss_definition(definition.clone())) }))
        })?)
    })
}

/// The `data` of this world's cache whose ID has this key. Only serial code may change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cache(
    view: ss_view,
    key: u64,
    cache: Option<&mut MaybeUninit<*mut c_void>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid.
    guard(|| unsafe {
        view.read(|view| {
            let found = || {
                view.cache_with_key::<User>(Key(key))
                    .map_err(|error| Error::about(error, || "the cache".into()))
            };
            output(cache, "cache", || Ok(found()?.data()))
        })
    })
}
