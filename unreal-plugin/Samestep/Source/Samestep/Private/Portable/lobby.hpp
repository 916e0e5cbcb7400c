// What a lobby chooses, as a set-up and as a scenario. Both come from one text, so they agree.
#pragma once

#include <samestep.hpp>
#include <string>
#include <vector>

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

    Result<Setup> setup(const Definition& game) const;
    /// A scenario of this match, with all the game's settings and content. It names `map_file`
    /// if there is a map.
    std::string scenario(const Definition& game, const std::string& map_file) const;
};

/// A Moving AI map of `ss::rts::Terrain` values, which are given row by row.
Result<std::string> map_text(std::int32_t width, std::int32_t height,
                             Span<const std::uint8_t> cells);

}  // namespace ss::unreal
