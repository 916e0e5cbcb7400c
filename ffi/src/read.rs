//! Reading state, content and the set-up through a view.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::{AccessError, Player, TypeClaim, View};

use crate::arguments::{c_string, optional_output, output, required, slice_mut, ss_span};
use crate::status::{Outcome, guard, guard_value, ss_status};
use crate::tick::ss_tick;
use crate::types::{Named, ss_entity, ss_subject, ss_type, with_types};
use crate::view::{ss_view, ss_view_fail};

/// Writes what `find` gives for a type to the output called `value`.
///
/// # Safety
/// The view must be still valid, and the type null or as documented.
#[inline]
unsafe fn look_up<T>(
    view: ss_view,
    ty: Option<&ss_type>,
    value: Option<&mut MaybeUninit<T>>,
    find: impl FnOnce(&View<'_>, TypeClaim) -> Result<T, AccessError>,
) -> Outcome {
    // SAFETY: the caller's guarantee.
    unsafe {
        let ty = Named::new(ty)?;
        view.read(|view| output(value, "value", || ty.blame(find(view, ty.raw))))
    }
}

fn pointer(bytes: &[u8]) -> *const c_void {
    bytes.as_ptr().cast()
}

/// Whether the entity exists and has not been destroyed, even in this tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_is_alive(view: ss_view, entity: ss_entity) -> bool {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.is_alive(entity.into()))) })
}

/// Who owns the entity; 0 for nobody, or if it is absent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_owner(view: ss_view, entity: ss_entity) -> u8 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.owner(entity.into()).0)) })
}

/// Whether an entity has a component. Parallel systems need not declare this. A type with other
/// fields than the declared one fails the running system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_has(
    view: ss_view,
    entity: ss_entity,
    r#type: Option<&ss_type>,
) -> bool {
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard_value(|| unsafe {
        let ty = Named::new(r#type)?;
        match view.read(|view| Ok(view.has_type(ty.raw, entity.into())))? {
            Err(AccessError::Unregistered) => Ok(false),
            has => ty.blame(has).inspect_err(|error| {
                ss_view_fail(view, c_string(&error.to_string()).as_ptr());
            }),
        }
    })
}

/// An entity's component. A destroyed entity's components stay readable until the tick ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_get(
    view: ss_view,
    entity: ss_entity,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*const c_void>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe {
        look_up(view, r#type, value, |view, ty| view.get_bytes(ty, entity.into()).map(pointer))
    })
}

/// The list of an entity, a player or the world. It moves when its length changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_list(
    view: ss_view,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe {
        let subject = subject.read()?;
        look_up(view, r#type, value, |view, ty| {
            Ok(ss_span::of_rows(view.list_bytes(ty, subject)?, ty.size))
        })
    })
}

/// A singleton of the world or of a player, or a player's held input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_singleton(
    view: ss_view,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*const c_void>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe {
        let subject = subject.read()?;
        look_up(view, r#type, value, |view, ty| view.singleton_bytes(ty, subject).map(pointer))
    })
}

/// The row of a content table whose name has the key `row`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_content(
    view: ss_view,
    row: u64,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*const c_void>>,
) -> ss_status {
    let find =
        |view: &View<'_>, ty| view.table(ty)?.row(Key(row)).map(pointer).ok_or(AccessError::Absent);
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe { look_up(view, r#type, value, find) })
}

/// The name of the row whose key is `row`, without a terminating zero. It lives as long as the
/// simulation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_content_name(
    view: ss_view,
    row: u64,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    let find = |view: &View<'_>, ty| {
        let name = view.table(ty)?.name(Key(row)).ok_or(AccessError::Absent)?;
        Ok(ss_span::of(name.as_bytes()))
    };
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe { look_up(view, r#type, value, find) })
}

/// The name of a table's row number `nth`, by ascending name, without a terminating zero. `key`,
/// which may be null, gets its key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_row_name(
    view: ss_view,
    nth: usize,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_span>>,
    key: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    let find = |view: &View<'_>, ty| {
        let name = view.table(ty)?.names().get(nth).ok_or(AccessError::Absent)?;
        optional_output(key, Key::of(name).0);
        Ok(ss_span::of(name.as_bytes()))
    };
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe { look_up(view, r#type, value, find) })
}

/// The rows of a part of the set-up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_setup_part(
    view: ss_view,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type.
    guard(|| unsafe {
        look_up(view, r#type, value, |view, ty| {
            Ok(ss_span::of_rows(view.setup_part_bytes(ty)?, ty.size))
        })
    })
}

/// # Safety
/// `value` must be null or have room for `bytes`.
unsafe fn copy_out(bytes: &[u8], value: *mut c_void) -> Outcome {
    // SAFETY: the caller's guarantee.
    unsafe { slice_mut(value.cast::<MaybeUninit<u8>>(), bytes.len(), "value") }?
        .write_copy_of_slice(bytes);
    Ok(())
}

/// Copies out what a player chose in the lobby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_seat(
    view: ss_view,
    player: u8,
    r#type: Option<&ss_type>,
    value: *mut c_void,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type and room for a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        view.read(|view| copy_out(ty.blame(view.seat_bytes(ty.raw, Player(player)))?, value))
    })
}

/// Copies out event number `nth` of this type in this tick; `SS_ABSENT` after the last. `subject`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_event(
    view: ss_view,
    nth: usize,
    r#type: Option<&ss_type>,
    value: *mut c_void,
    subject: Option<&mut MaybeUninit<ss_subject>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, and null or a type and room for a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        view.read(|view| {
            let (about, payload) = ty.blame(view.event_bytes(ty.raw, nth))?;
            copy_out(payload, value).map(|()| optional_output(subject, about.into()))
        })
    })
}

/// The ticks until a timer fires; `SS_ABSENT` once it has finished or been cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_ticks_left(
    view: ss_view,
    timer: u64,
    ticks: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    let left =
        |view: &View<'_>| Ok(view.ticks_left(bytemuck::cast(timer)).ok_or(AccessError::Absent)?);
    // SAFETY: C passes a view that is still valid.
    guard(|| output(ticks, "ticks", || unsafe { view.read(left) }))
}

/// Calls `visit` with each live entity that has all of `types`, in ascending order, and with those
/// components, until it returns false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_each(
    view: ss_view,
    types: *const *const ss_type,
    count: usize,
    visit: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            entity: ss_entity,
            components: *const *const c_void,
        ) -> bool,
    >,
    user: *mut c_void,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, null or `count` types, and a callback for `user`.
    guard(|| unsafe {
        let visit = required(visit, "visit")?;
        // Code that has the view of a tick may have the tick too, and change the world in `visit`.
        if let Some(tick) = view.as_tick() {
            return ss_tick::walk(tick, types, count, false, |entity, components| {
                visit(user, entity, components.cast())
            });
        }
        view.read(|view| {
            with_types(types, count, |types| {
                view.each_raw(types, |entity, components| {
                    visit(user, entity.into(), components.as_ptr().cast())
                })
            })
        })
    })
}
