// Upgrades: rows of content that become modifiers on a player.
#pragma once

#include "economy.hpp"

namespace frontier {

/// A row of `[content."frontier.upgrades"]`.
struct Upgrade {
    Recipe recipe;
    /// The type that it improves, or with none every type.
    Type improves;
    /// 0.25 is a quarter more.
    ss::Fixed increase = 0;
    rts::Stat stat = rts::Stat::damage;
};
SAMESTEP_TABLE(Upgrade, "frontier.upgrades", recipe, improves, increase, stat);

/// The event for a finished upgrade. Its subject is the player.
struct Researched {
    ss::Ref<Upgrade> upgrade;
};
SAMESTEP_EVENT(Researched, "frontier.researched", upgrade);

/// The player's modifiers are the only record of this.
bool has_upgrade(const ss::View& view, ss::Player player, ss::Ref<Upgrade> upgrade);

/// Improves the player's units, present and future.
void grant(ss::Tick& tick, ss::Player player, ss::Ref<Upgrade> upgrade);

void define_upgrades(ss::Builder& game);

}  // namespace frontier
