// Each player's ore, and what things cost.
#pragma once

#include "basics.hpp"

namespace frontier {

struct Stock {
    std::int32_t ore = 0;
};
SAMESTEP_PLAYER_SINGLETON(Stock, "frontier.stock", ore);

/// What it takes to make a unit, a building or an upgrade.
struct Recipe {
    /// The type that trains, builds or researches it.
    Type maker;
    /// A building that the player must have finished, if any.
    Type needs;
    ss::Fixed seconds = 1;
    std::int32_t ore = 0;
};
SAMESTEP_COMPONENT(Recipe, "frontier.recipe", maker, needs, seconds, ore);

inline std::int32_t ore_of(const ss::View& view, ss::Player player) {
    const auto* stock = view.player_singleton<Stock>(player);
    return stock ? stock->ore : 0;
}

/// A negative amount is a payment.
inline void add_ore(ss::Tick& tick, ss::Player player, std::int32_t amount) {
    if (auto* stock = tick.player_singleton<Stock>(player)) stock->ore += amount;
}

/// Whether a player has the ore and the building that a recipe asks for.
Refusal can_afford(const ss::View& view, ss::Player player, const Recipe& recipe);

void define_economy(ss::Builder& game);

}  // namespace frontier
