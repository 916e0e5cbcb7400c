//! Hooks with which a game controls what frames show.

use std::ffi::{c_char, c_void};

use samestep_core::{FrameBuffer, Sighting};

use crate::arguments::{User, required, slice, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::math::ss_vector;
use crate::status::{guard, ss_status};
use crate::types::ss_entity;
use crate::view::{lend_view, ss_view};

/// Something that a visibility filter is asked about.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_sighting {
    /// Where it is.
    pub position: ss_vector,
    /// The entity. If the filter is asked about an event, it may already be destroyed.
    pub entity: ss_entity,
    /// Its owner.
    pub owner: u8,
}

const _: () = assert!(size_of::<ss_sighting>() == size_of::<Sighting>());

/// Decides what players see: `filter` sets a flag for each sighting that `player` can see. Players
/// always see their own entities. Without a filter they see everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_visibility(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    filter: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            player: u8,
            sightings: *const ss_sighting,
            seen: *mut bool,
            count: usize,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, filter) = (unsafe { text(id, "id") }?, required(filter, "filter")?);
        game.visibility(id, move |view, player, sightings, seen| {
            // SAFETY: C gave this callback for this data, and both arrays have this length.
            lend_view(view, |view| unsafe {
                filter(
                    user.data(),
                    view,
                    player.0,
                    sightings.as_ptr().cast(),
                    seen.as_mut_ptr(),
                    seen.len(),
                );
            });
        });
        Ok(())
    })
}

/// Extra data for one frame, while its module fills it.
pub struct ss_frame_buffer(FrameBuffer);

/// Adds a buffer, such as fog, to every frame. `fill` is told the viewer's player, or 0 for an
/// observer, and must write only what that player may know.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_frame_buffer(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    fill: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            player: u8,
            buffer: *mut ss_frame_buffer,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, fill) = (unsafe { text(id, "id") }?, required(fill, "fill")?);
        game.frame_buffer(id, move |view, player, buffer| {
            let mut lent = ss_frame_buffer(FrameBuffer::default());
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| unsafe { fill(user.data(), view, player.0, &mut lent) });
            *buffer = lent.0;
        });
        Ok(())
    })
}

/// Copies `size` bytes into a buffer, with their width and height if they are a picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_buffer_set(
    buffer: Option<&mut ss_frame_buffer>,
    width: u32,
    height: u32,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let (buffer, bytes) =
            (&mut required(buffer, "buffer")?.0, unsafe { slice(bytes.cast(), size, "bytes") }?);
        (buffer.width, buffer.height, buffer.bytes) = (width, height, bytes.to_vec());
        Ok(())
    })
}
