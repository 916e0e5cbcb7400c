//! Reading render frames.
#![allow(clippy::disallowed_types, reason = "render state is read out as floats")]

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::{
    AccessError, Area, Correction, EventStatus, FloatTransform, Frame, Pose, TypeClaim,
};

use crate::arguments::{free, optional_output, output, required, slice_mut, ss_span, text};
use crate::math::{ss_quaternion, ss_transform, ss_vector, ss_vector2};
use crate::status::{Error, Outcome, guard, guard_value, ss_status};
use crate::types::{Named, ss_entity, ss_subject, ss_type};

/// What one viewer sees after a tick. It never changes, so any thread can read it at any time. The
/// pointers that it gives live as long as it does.
pub struct ss_frame(pub Frame);

/// Frees a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_free(frame: Option<Box<ss_frame>>) {
    free(frame);
}

fn read(frame: Option<&ss_frame>) -> Outcome<&Frame> {
    Ok(&required(frame, "frame")?.0)
}

/// The tick that a frame shows.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_tick(frame: Option<&ss_frame>) -> u32 {
    guard_value(|| Ok(read(frame)?.tick()))
}

/// An entity's transform on this tick and on the one before.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_pose {
    /// A tick ago; the same as `current` if it has teleported.
    pub previous: ss_transform,
    /// The transform on this tick.
    pub current: ss_transform,
    /// Whose pose it is.
    pub entity: ss_entity,
    /// Its owner.
    pub owner: u8,
    /// Whether it jumped here or is new to this viewer, so that trails and blends should restart.
    pub teleported: bool,
}

/// A transform for a renderer, in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_float_transform {
    /// X, Y, Z.
    pub position: [f32; 3],
    /// X, Y, Z, W.
    pub rotation: [f32; 4],
    /// X, Y, Z.
    pub scale: [f32; 3],
}

const _: () = assert!(size_of::<ss_pose>() == size_of::<Pose>());
const _: () = assert!(size_of::<ss_float_transform>() == size_of::<FloatTransform>());

/// An `ss_pose` for every seen entity that has a transform, in ascending order.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_poses(
    frame: Option<&ss_frame>,
    poses: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| output(poses, "poses", || Ok(ss_span::of(read(frame)?.poses()))))
}

/// An entity's pose, among those of `ss_frame_poses`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_pose(
    frame: Option<&ss_frame>,
    entity: ss_entity,
    pose: Option<&mut MaybeUninit<*const ss_pose>>,
) -> ss_status {
    let find = || {
        Ok(std::ptr::from_ref(read(frame)?.pose(entity.into()).ok_or(AccessError::Absent)?).cast())
    };
    guard(|| output(pose, "pose", find))
}

/// An entity's pose as it should be drawn, with the jumps from rollbacks smoothed out.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_smoothed_pose(
    frame: Option<&ss_frame>,
    entity: ss_entity,
    pose: Option<&mut MaybeUninit<ss_pose>>,
) -> ss_status {
    let find = || {
        let Pose { previous, current, owner, teleported, .. } =
            read(frame)?.smoothed_pose(entity.into()).ok_or(AccessError::Absent)?;
        let (previous, current) = (previous.into(), current.into());
        Ok(ss_pose { previous, current, entity, owner: owner.0, teleported })
    };
    guard(|| output(pose, "pose", find))
}

/// How a rollback changed an entity's transform on the newest tick that had been predicted.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_correction {
    /// The new position minus the old one.
    pub movement: ss_vector,
    /// The new rotation is this times the old one.
    pub turn: ss_quaternion,
    /// The entity that was corrected.
    pub entity: ss_entity,
}

const _: () = assert!(size_of::<ss_correction>() == size_of::<Correction>());

/// An `ss_correction` for each entity that a rollback has moved or turned since the last frame, in
/// ascending order.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_corrections(
    frame: Option<&ss_frame>,
    corrections: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| output(corrections, "corrections", || Ok(ss_span::of(read(frame)?.corrections()))))
}

/// Writes the transforms `fraction` of the way through the last tick, for as many of the smoothed
/// poses as there is room for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_interpolate(
    frame: Option<&ss_frame>,
    fraction: f32,
    transforms: *mut ss_float_transform,
    capacity: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or room for `capacity`; the two structs have one layout.
        read(frame)?.interpolate(fraction, unsafe {
            slice_mut(transforms.cast(), capacity, "transforms")
        }?);
        Ok(())
    })
}

/// Writes the entities whose poses are now in a box, in ascending order, as many as fit. `count`
/// gets the total number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_pick(
    frame: Option<&ss_frame>,
    low: ss_vector2,
    high: ss_vector2,
    entities: *mut ss_entity,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or room for `capacity`.
        let mut places =
            unsafe { slice_mut(entities.cast::<MaybeUninit<ss_entity>>(), capacity, "entities") }?
                .iter_mut();
        let picked = read(frame)?.pick(Area::Box(low.into(), high.into()));
        output(count, "count", || {
            Ok(picked.inspect(|pose| optional_output(places.next(), pose.entity.into())).count())
        })
    })
}

/// The `ss_entity` handles that, since the last frame, have appeared, have gone out of sight, and
/// have been destroyed. Each output may be null.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_changes(
    frame: Option<&ss_frame>,
    appeared: Option<&mut MaybeUninit<ss_span>>,
    hidden: Option<&mut MaybeUninit<ss_span>>,
    destroyed: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| {
        let frame = read(frame)?;
        optional_output(appeared, ss_span::of(frame.appeared()));
        optional_output(hidden, ss_span::of(frame.hidden()));
        optional_output(destroyed, ss_span::of(frame.destroyed()));
        Ok(())
    })
}

/// # Safety
/// The type must be null or as documented.
unsafe fn look_up<T>(
    frame: Option<&ss_frame>,
    ty: Option<&ss_type>,
    value: Option<&mut MaybeUninit<T>>,
    find: impl FnOnce(&Frame, TypeClaim) -> Result<T, AccessError>,
) -> Outcome {
    // SAFETY: the caller's guarantee.
    let ty = unsafe { Named::new(ty) }?;
    output(value, "value", || match find(read(frame)?, ty.raw) {
        Err(AccessError::Unregistered) => {
            let cause = format!("{}: frames do not show it: declare it with an audience", ty.id()?);
            Err(Error::new(ss_status::SS_UNREGISTERED, cause))
        }
        found => ty.blame(found),
    })
}

/// An entity's presented component.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_get(
    frame: Option<&ss_frame>,
    entity: ss_entity,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*const c_void>>,
) -> ss_status {
    // SAFETY: C passes null or a type.
    guard(|| unsafe {
        look_up(frame, r#type, value, |frame, ty| {
            Ok(frame.get_bytes(ty, entity.into())?.as_ptr().cast())
        })
    })
}

/// Every shown value of one component.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_column {
    /// In ascending order.
    pub entities: *const ss_entity,
    /// One for each entity.
    pub values: *const c_void,
    /// The number of entities.
    pub count: usize,
}

/// Every shown value of a presented component.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_column(
    frame: Option<&ss_frame>,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_column>>,
) -> ss_status {
    let find = |frame: &Frame, ty| {
        let (entities, values) = frame.column_bytes(ty)?;
        Ok(ss_column {
            entities: entities.as_ptr().cast(),
            values: values.as_ptr().cast(),
            count: entities.len(),
        })
    };
    // SAFETY: C passes null or a type.
    guard(|| unsafe { look_up(frame, r#type, value, find) })
}

/// A presented list; `SS_ABSENT` if it is empty or not for this viewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_list(
    frame: Option<&ss_frame>,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    // SAFETY: C passes null or a type.
    guard(|| unsafe {
        let subject = subject.read()?;
        look_up(frame, r#type, value, |frame, ty| {
            Ok(ss_span::of_rows(frame.list_bytes(ty, subject)?, ty.size))
        })
    })
}

/// A presented singleton of the world or of a player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_singleton(
    frame: Option<&ss_frame>,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*const c_void>>,
) -> ss_status {
    // SAFETY: C passes null or a type.
    guard(|| unsafe {
        let subject = subject.read()?;
        look_up(frame, r#type, value, |frame, ty| {
            Ok(frame.singleton_bytes(ty, subject)?.as_ptr().cast())
        })
    })
}

/// The event has happened.
pub const SS_EVENT_CONFIRMED: u8 = 0;
/// The event happened in a predicted world, and will be confirmed or cancelled.
pub const SS_EVENT_PREDICTED: u8 = 1;
/// The predicted event with this key did not happen after all.
pub const SS_EVENT_CANCELLED: u8 = 2;

/// An event in a frame.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_event {
    /// The key of its type.
    pub r#type: u64,
    /// Identifies this event. It stays the same from prediction to confirmation or cancellation,
    /// even if the payload changes.
    pub key: u64,
    /// A value of its type.
    pub payload: *const c_void,
    /// The payload's size.
    pub size: usize,
    /// What it is about.
    pub subject: ss_subject,
    /// When it happened.
    pub tick: u32,
    /// Who owned the subject.
    pub owner: u8,
    /// An `SS_EVENT_` constant.
    pub status: u8,
}

/// Event number `nth` since the last frame, in the order in which they happened; `SS_ABSENT` after
/// the last.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_event(
    frame: Option<&ss_frame>,
    nth: usize,
    event: Option<&mut MaybeUninit<ss_event>>,
) -> ss_status {
    guard(|| {
        let frame = read(frame)?;
        let found = frame.all_events().get(nth).ok_or(AccessError::Absent)?;
        let payload = frame.payload(found);
        output(event, "event", || {
            Ok(ss_event {
                r#type: found.ty.0,
                key: found.key,
                payload: payload.as_ptr().cast(),
                size: payload.len(),
                subject: found.subject.into(),
                tick: found.tick,
                owner: found.owner.0,
                status: match found.status {
                    EventStatus::Predicted => SS_EVENT_PREDICTED,
                    EventStatus::Cancelled => SS_EVENT_CANCELLED,
                    _ => SS_EVENT_CONFIRMED,
                },
            })
        })
    })
}

/// Checks that `type` matches the event that is declared with its ID, so that payloads with its key
/// can be cast to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_check_event_type(
    frame: Option<&ss_frame>,
    r#type: Option<&ss_type>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a type.
        let ty = unsafe { Named::new(r#type) }?;
        ty.blame(read(frame)?.check_event_type(ty.raw))
    })
}

/// How many of the newest events were lost because the viewer's queue was full.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_dropped_events(frame: Option<&ss_frame>) -> u64 {
    guard_value(|| Ok(read(frame)?.dropped_events()))
}

/// Extra data that a module has added to a frame, such as a fog texture.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_buffer {
    /// Row after row.
    pub bytes: ss_span,
    /// In texels, if it is a picture.
    pub width: u32,
    /// In texels, if it is a picture.
    pub height: u32,
}

/// The buffer with this ID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_get_buffer(
    frame: Option<&ss_frame>,
    id: *const c_char,
    buffer: Option<&mut MaybeUninit<ss_buffer>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a string.
        let id = unsafe { text(id, "id") }?;
        let found = read(frame)?
            .buffer(id)
            .ok_or_else(|| Error::about(AccessError::Unregistered, || id.to_owned()))?;
        output(buffer, "buffer", || {
            Ok(ss_buffer {
                bytes: ss_span::of(&found.bytes),
                width: found.width,
                height: found.height,
            })
        })
    })
}
