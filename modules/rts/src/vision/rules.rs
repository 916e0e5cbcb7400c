//! What hides things besides the fog: cloaks, and the game's own visibility filters.

use std::cell::Cell;

use samestep_core::math::Vector;
use samestep_core::{Entity, Player, Sighting, View};

use crate::cloak::{self, Cloaked};

/// The ID of the fog's own filter.
pub(super) const FOG_FILTER: &str = "rts.vision";

thread_local! {
    /// Set while a game's filter runs, since one that asks `sees_entity` would ask itself for ever.
    static IS_FILTERING: Cell<bool> = const { Cell::new(false) };
}

struct Filtering;

impl Drop for Filtering {
    fn drop(&mut self) {
        IS_FILTERING.set(false);
    }
}

pub(crate) fn has_game_rules(view: &View<'_>) -> bool {
    view.visibility_filters().any(|id| id != FOG_FILTER)
}

/// Clears the flag of each sighting that one of the game's filters hides from `player`.
pub(crate) fn apply_game_rules(
    view: &View<'_>,
    player: Player,
    sightings: &[Sighting],
    seen: &mut [bool],
) {
    if !has_game_rules(view) || IS_FILTERING.replace(true) {
        return;
    }
    let _reset = Filtering;
    for id in view.visibility_filters().filter(|&id| id != FOG_FILTER) {
        view.apply_visibility_filter(id, player, sightings, seen);
    }
}

/// Whether something that the fog may show is hidden from `player` all the same.
pub(super) fn conceal(view: &View<'_>, player: Player, entity: Entity, at: Vector) -> bool {
    let (whole, mut seen) = (view.unlimited(), [true]);
    apply_game_rules(&whole, player, &[Sighting::new(entity, whole.owner(entity), at)], &mut seen);
    // A player's view must not tell whether another team detects that player's units.
    let viewer = view.limited_to();
    let is_prying = viewer != Player::NOBODY && !view.are_allies(viewer, player);
    let is_secret = is_prying && whole.has::<Cloaked>(entity) && player != Player::NOBODY;
    !seen[0] || is_secret || cloak::hides(&whole, player, entity)
}
