//! Questions about the fog of war.

use std::mem::MaybeUninit;

use samestep_core::math::Transform;
use samestep_core::{Player, View};
use samestep_rts::{Cloaked, Detected, FogTexture, Obstacle};

use super::paths::require_readable;
use crate::arguments::{output, required};
use crate::frame::ss_frame;
use crate::math::ss_vector2;
use crate::status::{Outcome, guard, guard_value, ss_status};
use crate::types::ss_entity;
use crate::view::ss_view;

/// A cell that the player has never seen. The frame buffer `rts.fog_texture` has one such byte for
/// each cell of the singleton `rts.fog_grid`, row after row, or none if nothing is hidden.
pub const SS_FOG_UNEXPLORED: u8 = 0;
/// A cell that the player has seen, but does not see now.
pub const SS_FOG_EXPLORED: u8 = 128;
/// A cell that the player sees.
pub const SS_FOG_VISIBLE: u8 = 255;

/// # Safety
/// The view must be still valid.
unsafe fn ask(
    view: ss_view,
    answer: Option<&mut MaybeUninit<bool>>,
    question: impl FnOnce(&View<'_>) -> Outcome<bool>,
) -> ss_status {
    // SAFETY: the caller's guarantee.
    guard(|| output(answer, "answer", || unsafe { view.read(question) }))
}

/// Whether a player's team sees a point. Player 0 sees all, as does everyone in a match without
/// fog. A player's view answers false for other teams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_sees_point(
    view: ss_view,
    player: u8,
    point: ss_vector2,
    answer: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let sees = |view: &View<'_>| Ok(samestep_rts::sees_point(view, Player(player), point.into()));
    // SAFETY: C passes a view that is still valid.
    unsafe { ask(view, answer, sees) }
}

/// Whether a player has ever seen a point. Otherwise as `ss_view_sees_point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_has_explored(
    view: ss_view,
    player: u8,
    point: ss_vector2,
    answer: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let has = |view: &View<'_>| Ok(samestep_rts::has_explored(view, Player(player), point.into()));
    // SAFETY: C passes a view that is still valid.
    unsafe { ask(view, answer, has) }
}

/// Whether a live entity is shown to a player: it is an ally's, or its position or any part of its
/// obstacle is seen. Otherwise as `ss_view_sees_point`, and a parallel system must be able to
/// read transforms and `rts.obstacle`; for a cloaked entity, `rts.detected` too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_sees_entity(
    view: ss_view,
    player: u8,
    entity: ss_entity,
    answer: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let sees = |view: &View<'_>| {
        require_readable::<Transform>(view)?;
        require_readable::<Obstacle>(view)?;
        if view.has::<Cloaked>(entity.into()) {
            require_readable::<Detected>(view)?;
        }
        Ok(samestep_rts::sees_entity(view, Player(player), entity.into()))
    };
    // SAFETY: C passes a view that is still valid.
    unsafe { ask(view, answer, sees) }
}

/// The `SS_FOG_` at any point, also beyond the texture, for the frame's player. A null frame has
/// explored nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ss_frame_fog_at(frame: Option<&ss_frame>, point: ss_vector2) -> u8 {
    guard_value(|| {
        let texture = FogTexture::of(&required(frame, "frame")?.0);
        Ok(texture.map_or(SS_FOG_VISIBLE, |texture| bytemuck::cast(texture.at(point.into()))))
    })
}
