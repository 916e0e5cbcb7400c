//! Hooks with which a game controls what weapons shoot at.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::View;
use samestep_rts::{Armoured, Candidate, ExtraWeapons, Hitbox, Mobility, Weapon, on_target_choice};

use super::paths::require_readable;
use crate::arguments::{User, output, required, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::status::{guard, ss_status};
use crate::types::ss_entity;
use crate::view::{lend_view, ss_view};

/// An enemy that a weapon could pick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_target_candidate {
    /// The unit that has the weapon.
    pub shooter: ss_entity,
    /// The enemy, which the shooter's player sees.
    pub target: ss_entity,
    /// Which of the shooter's weapons; 0 for the first.
    pub weapon: u32,
    /// The priority from the target's hitbox, or the one that an earlier hook set. A higher one is
    /// picked first.
    pub priority: i32,
}

/// Calls `hook` for each enemy that a weapon could target. It may change the candidate's
/// `priority`, and returns false to rule that enemy out. An attack order bypasses the hooks. Hooks
/// run in the order of their IDs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_target_choice(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    hook: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            candidate: *mut ss_target_candidate,
        ) -> bool,
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, hook) = (unsafe { text(id, "id") }?, required(hook, "hook")?);
        on_target_choice(game, id, move |view, candidate| {
            let Candidate { shooter, target, weapon, priority, .. } = candidate;
            let (shooter, target) = (shooter.into(), target.into());
            let mut candidate = ss_target_candidate { shooter, target, weapon, priority };
            let mut is_open = false;
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| is_open = unsafe { hook(user.data(), view, &mut candidate) });
            is_open.then_some(candidate.priority)
        });
        Ok(())
    })
}

/// Whether any of a unit's weapons can hurt `target`, ignoring range and visibility. A parallel
/// system must declare that it looks up `rts.weapon`, `rts.extra_weapons`, `rts.hitbox`,
/// `rts.armoured` and `rts.mobility`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_can_hit(
    view: ss_view,
    unit: ss_entity,
    target: ss_entity,
    answer: Option<&mut MaybeUninit<bool>>,
) -> ss_status {
    let can_hit = |view: &View<'_>| {
        require_readable::<Weapon>(view)?;
        require_readable::<ExtraWeapons>(view)?;
        require_readable::<Hitbox>(view)?;
        require_readable::<Armoured>(view)?;
        require_readable::<Mobility>(view)?;
        Ok(samestep_rts::can_hit(view, unit.into(), target.into()))
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(answer, "answer", || unsafe { view.read(can_hit) }))
}
