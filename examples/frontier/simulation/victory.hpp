// How a match ends.
#pragma once

#include "basics.hpp"

namespace frontier {

/// It is set once, when all who still have a depot and have not left are allies.
struct Outcome {
    /// 0 while the match is on.
    std::uint32_t tick = 0;
    /// The lowest of the winners, or nobody in a draw.
    ss::Player winner = ss::nobody;

    constexpr bool is_over() const { return tick != 0; }
};
SAMESTEP_SINGLETON(Outcome, "frontier.outcome", tick, winner);

struct Score {
    std::int32_t harvested = 0, kills = 0, losses = 0;
};
SAMESTEP_PLAYER_SINGLETON(Score, "frontier.score", harvested, kills, losses);

void define_victory(ss::Builder& game);

}  // namespace frontier
