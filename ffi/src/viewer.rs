//! Viewers, which take render frames.

use std::mem::MaybeUninit;

use samestep_core::Player;

use crate::arguments::{lend, output};
use crate::frame::ss_frame;
use crate::sim::{ss_sim, write};
use crate::status::{Error, guard, ss_status};

/// Opens a viewer for a player, or with 0 for an observer who sees everything. It keeps at most
/// `event_capacity` events between frames, and counts those that it drops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_open_viewer(
    sim: *mut ss_sim,
    player: u8,
    event_capacity: usize,
    viewer: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    // SAFETY: C passes null or a simulation.
    let open =
        || Ok(bytemuck::cast(unsafe { write(sim) }?.open_viewer(Player(player), event_capacity)?));
    guard(|| output(viewer, "viewer", open))
}

fn closed(viewer: u32) -> Error {
    Error::invalid("an open viewer of this simulation", viewer)
}

/// Closes a viewer. Its frames stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_close_viewer(sim: *mut ss_sim, viewer: u32) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a simulation.
        unsafe { write(sim) }?
            .close_viewer(bytemuck::cast(viewer))
            .then_some(())
            .ok_or_else(|| closed(viewer))
    })
}

/// What a viewer sees now, and what has happened since its last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_take_frame(
    sim: *mut ss_sim,
    viewer: u32,
    frame: Option<&mut MaybeUninit<*mut ss_frame>>,
) -> ss_status {
    // SAFETY: C passes null or a simulation.
    let take =
        || unsafe { write(sim) }?.take_frame(bytemuck::cast(viewer)).ok_or_else(|| closed(viewer));
    guard(|| output(frame, "frame", || Ok(lend(ss_frame(take()?)))))
}
