// The fog of war: what each player sees, has explored and remembers.
#pragma once

#include <optional>

#include "../frame.hpp"
#include "units.hpp"

namespace ss::rts {

/// Whether a player's team sees a point. `nobody` sees all, as does everyone in a match without
/// fog. A player's view answers false for other teams.
inline bool sees_point(const View& view, Player player, Vector2 point) {
    bool answer = false;
    detail::worked(view, ss_view_sees_point(view.to_c(), player, point.to_c(), &answer));
    return answer;
}

/// Whether a player has ever seen a point. The special cases of `sees_point` apply.
inline bool has_explored(const View& view, Player player, Vector2 point) {
    bool answer = false;
    detail::worked(view, ss_view_has_explored(view.to_c(), player, point.to_c(), &answer));
    return answer;
}

/// Whether a live entity is shown to a player: it is an ally's, or its position or any part of its
/// `Obstacle` is seen. A parallel system must also be able to read `Transform` and `Obstacle`.
inline bool sees_entity(const View& view, Player player, Entity entity) {
    bool answer = false;
    detail::worked(view, ss_view_sees_entity(view.to_c(), player, entity.to_c(), &answer));
    return answer;
}

/// The fog of one frame's player. Its texels live as long as the frame.
struct FogTexture {
    FogGrid grid;
    /// One `Fog` for each cell, row after row.
    Span<const std::uint8_t> texels;
};

/// The frame's fog texture. Empty if the frame is an observer's, or the match has no fog.
inline std::optional<FogTexture> fog_texture(const Frame& frame) {
    const auto* grid = frame.singleton<FogGrid>();
    const Span<const std::uint8_t> texels = frame.buffer("rts.fog_texture").bytes;
    if (grid == nullptr || texels.empty()) return std::nullopt;
    return FogTexture{*grid, texels};
}

/// What the frame's player knows of any point, also beyond the texture.
inline Fog fog_at(const Frame& frame, Vector2 point) {
    return Fog{ss_frame_fog_at(frame.handle(), point.to_c())};
}

}  // namespace ss::rts
