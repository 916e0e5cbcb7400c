// What a lobby chooses, as a set-up and as a scenario. Both come from one text, so they agree.
#pragma once

#include <samestep.hpp>
#include <string>
#include <vector>

#include "catalogue.hpp"

namespace ss::unreal {

struct Army {
    std::int32_t player = 1;
    std::string unit;
    std::int32_t count = 1;
    Vector2 at;
};

struct Lobby {
    std::uint64_t seed = 0;
    std::int32_t players = 1;
    /// Player 1's first.
    std::vector<std::int32_t> teams;
    /// From `map_text`; empty for open ground.
    std::string map;
    std::vector<Army> armies;
    /// The map's levels as a RAW file, or empty if it is flat; and the height of the highest level.
    std::string heights = {};
    Fixed metres = 0;
    /// Values of the game's seat type, player 1's first.
    std::vector<Value> factions = {};

    Result<Setup> setup(const Definition& game) const;
    /// A scenario of this match, with all the game's settings and content, but without factions.
    /// Its map and heights are in `stem`.map and `stem`.raw.
    std::string scenario(const Definition& game, const std::string& stem) const;
};

/// The letters of the built-in kinds of terrain, in the order of `ss::rts::Terrain`.
inline constexpr std::string_view terrain_letters = ".SWT@";

/// A Moving AI map. Its cells are given row by row, each as a place in `letters`.
Result<std::string> map_text(std::int32_t width, std::int32_t height,
                             Span<const std::uint8_t> cells,
                             std::string_view letters = terrain_letters);

}  // namespace ss::unreal
