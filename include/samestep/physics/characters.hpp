// Moving characters at once. Walking needs only a `Character` and a `Collider`.
#pragma once

#include <optional>

#include "../tick.hpp"
#include "records.hpp"

namespace ss::physics {

/// Moves a character at once, sliding along whatever is in its way, as for a dash or a ladder.
/// Returns the first hit. The character climbs no steps and pushes nothing.
inline std::optional<Hit> move_character(Tick& tick, Entity entity, Vector motion) {
    Hit hit;
    detail::worked(tick, ss_tick_move_character(tick.handle(), entity.to_c(), motion.to_c(),
                                                reinterpret_cast<ss_physics_hit*>(&hit)));
    if (hit.entity == Entity{}) return std::nullopt;
    return hit;
}

/// Returns an error for a character that the controller would ignore.
inline Result<> check_character(const View& view, const Transform& at, const Collider& collider,
                                const Character& character) {
    return detail::result_of(
        ss_view_check_character(view.to_c(), reinterpret_cast<const ss_transform*>(&at), &collider,
                                sizeof collider, &character, sizeof character));
}

}  // namespace ss::physics
