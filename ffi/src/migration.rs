//! What a module does when a snapshot is loaded: check it, and bring it up to date.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{AccessError, Kind, Migration};

use crate::arguments::{User, output, required, slice_mut, ss_span, ss_user, text};
use crate::builder::{
    SS_ROLE_COMPONENT, SS_ROLE_LIST, SS_ROLE_PLAYER_SINGLETON, SS_ROLE_SINGLETON, declare,
    ss_builder,
};
use crate::status::{Error, Outcome, guard, guard_value, ss_status};
use crate::tick::ss_tick;
use crate::types::{Named, ss_subject, ss_type};
use crate::view::{ss_view, try_with_view};

/// What a migration knows of the snapshot's game. It is valid during the callback, on that thread.
pub struct ss_migration(());

/// # Safety
/// `migration` must be null, or the one that a running migration was given.
unsafe fn lent<'a>(migration: *const ss_migration) -> Outcome<&'a Migration<'a>> {
    // SAFETY: the caller's guarantee; `ss_builder_on_migrate` made the pointer from this type.
    required(unsafe { migration.cast::<Migration<'a>>().as_ref() }, "migration")
}

/// Calls `check` on every snapshot that is loaded or migrated, before any migration runs. It
/// refuses the snapshot by calling `ss_view_fail`. It must accept every state that a match can
/// reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_check_on_load(
    builder: Option<&mut ss_builder>,
    check: Option<unsafe extern "C" fn(user: *mut c_void, view: ss_view)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        let check = required(check, "check")?;
        game.check_on_load(move |view| {
            // SAFETY: C gave this callback for this data, and the view outlives the call.
            try_with_view(view, |view| unsafe { check(user.data(), view) })
        });
        Ok(())
    })
}

/// Calls `migrate` on each snapshot from another version of the game, after its values are
/// converted to the current types. Migrations run in the order of their IDs. Call `ss_view_fail` on
/// the tick's view to refuse the snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_migrate(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    migrate: Option<
        unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick, migration: *const ss_migration),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, migrate) = (unsafe { text(id, "id") }?, required(migrate, "migrate")?);
        // SAFETY: C gave this callback for this data, and the arguments outlive the call.
        game.on_migrate(id, move |tick, migration| unsafe {
            migrate(user.data(), ss_tick::lend(tick), std::ptr::from_ref(migration).cast());
        });
        Ok(())
    })
}

/// Declares that the type `new_id` used to be `old_id`, so that a migration keeps its saved values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_renamed_type(
    builder: Option<&mut ss_builder>,
    old_id: *const c_char,
    new_id: *const c_char,
) -> ss_status {
    // SAFETY: C passes null or strings.
    declare(builder, |game| unsafe {
        game.renamed_type(text(old_id, "old_id")?, text(new_id, "new_id")?);
        Ok(())
    })
}

/// The same for a field, such as `weapon.reach`. `id` is the current ID of its type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_renamed_field(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    old_path: *const c_char,
    new_path: *const c_char,
) -> ss_status {
    // SAFETY: C passes null or strings.
    declare(builder, |game| unsafe {
        let (old_path, new_path) = (text(old_path, "old_path")?, text(new_path, "new_path")?);
        game.renamed_field(text(id, "id")?, old_path, new_path);
        Ok(())
    })
}

/// The revision that a module had in the snapshot's game; `SS_ABSENT` if that lacked the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_migration_saved_revision(
    migration: *const ss_migration,
    module: *const c_char,
    revision: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    // SAFETY: C passes null, or its migration and a string.
    guard(|| unsafe {
        let found = lent(migration)?.saved_revision(text(module, "module")?);
        output(revision, "revision", || Ok(found.ok_or(AccessError::Absent)?))
    })
}

/// Whether any row of content differs between the two games.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_migration_has_content_changed(migration: *const ss_migration) -> bool {
    // SAFETY: C passes null or its migration.
    guard_value(|| Ok(unsafe { lent(migration) }?.has_content_changed()))
}

/// Writes a row of content as the snapshot's game had it, in the table's present layout;
/// `SS_ABSENT` if that game lacked it. A field that is new takes its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_migration_saved_row(
    migration: *const ss_migration,
    r#type: Option<&ss_type>,
    name: *const c_char,
    row: *mut c_void,
) -> ss_status {
    // SAFETY: C passes null, or its migration, a type, a string and room for a value of the type.
    guard(|| unsafe {
        let (migration, ty) = (lent(migration)?, Named::new(r#type)?);
        let table = migration.game().config().table(ty.raw.key).ok_or(AccessError::Unregistered);
        let schema = ty.blame(table)?.schema();
        if ty.raw.size != schema.size() || !ty.raw.digest.matches(schema.digest()) {
            return ty.blame(Err(AccessError::WrongFields));
        }
        let saved = migration.saved_row(schema, text(name, "name")?).ok_or(AccessError::Absent)?;
        slice_mut(row.cast(), saved.len(), "row").map(|row| row.copy_from_slice(&saved))
    })
}

/// Reads a type's values as they were saved, even if this game has dropped or changed the type.
/// Calls `visit` for each subject that had the type, with its one value or its list. `type` must
/// have the saved ID and fields. `role` is that of a component, a list, a singleton or a player's
/// singleton.
///
/// It gives `SS_ABSENT` if the snapshot lacks the type, and `SS_WRONG_SIZE` if it has other fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_migration_each_saved(
    migration: *const ss_migration,
    r#type: Option<&ss_type>,
    role: u32,
    visit: Option<unsafe extern "C" fn(user: *mut c_void, holder: ss_subject, values: ss_span)>,
    user: *mut c_void,
) -> ss_status {
    // SAFETY: C passes null, or its migration, a type and a callback for `user`.
    guard(|| unsafe {
        let (ty, visit) = (Named::new(r#type)?, required(visit, "visit")?);
        let kind = match role {
            SS_ROLE_COMPONENT => Kind::Component,
            SS_ROLE_LIST => Kind::List,
            SS_ROLE_SINGLETON => Kind::Singleton,
            SS_ROLE_PLAYER_SINGLETON => Kind::PlayerSingleton,
            _ => return Err(Error::invalid("the SS_ROLE_ of a part of the state", role)),
        };
        let (saved, schema) = (lent(migration)?.saved(), ty.schema()?);
        let (fields, holdings) = saved.value_bytes(kind, schema.id()).ok_or(AccessError::Absent)?;
        if fields != schema.ty() {
            let cause = format!("{}: it was saved with the fields {fields}", schema.id());
            return Err(Error::new(ss_status::SS_WRONG_SIZE, cause));
        }
        let mut aligned = Vec::<u64>::new();
        for (holder, bytes) in holdings {
            aligned.resize(bytes.len().div_ceil(8).max(1), 0);
            bytemuck::cast_slice_mut(&mut aligned)[..bytes.len()].copy_from_slice(bytes);
            let count = bytes.len().checked_div(schema.size()).unwrap_or(1);
            visit(user, holder.into(), ss_span { data: aligned.as_ptr().cast(), count });
        }
        Ok(())
    })
}

/// Adds a line to the report that `ss_sim_load` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_migration_note(
    migration: *const ss_migration,
    line: *const c_char,
) -> ss_status {
    // SAFETY: C passes null, or its migration and a string.
    guard(|| unsafe {
        lent(migration)?.note(text(line, "line")?);
        Ok(())
    })
}
