// What the game adds to the library's combat: armour and veterans.
#pragma once

#include "basics.hpp"

namespace frontier {

/// Taken off every blow, so that many weak shots do less than one strong one.
struct Armour {
    ss::Fixed points = 0;
};
SAMESTEP_COMPONENT(Armour, "frontier.armour", points);

/// A unit that has killed. Each rank adds a tenth to its damage and health.
struct Veteran {
    std::int32_t kills = 0;

    /// From 0 to 3.
    constexpr std::int32_t rank() const { return kills < 6 ? kills / 2 : 3; }
};
SAMESTEP_COMPONENT(Veteran, "frontier.veteran", kills);

void define_battle(ss::Builder& game);

}  // namespace frontier
