#include "upgrades.hpp"

#include <algorithm>

namespace frontier {

bool has_upgrade(const ss::View& view, ss::Player player, ss::Ref<Upgrade> upgrade) {
    const auto modifiers = view.list<rts::Modifier>(player);
    return std::any_of(modifiers.begin(), modifiers.end(),
                       [&](const rts::Modifier& it) { return it.source == upgrade.key; });
}

void grant(ss::Tick& tick, ss::Player player, ss::Ref<Upgrade> upgrade) {
    const Upgrade& row = *tick.content(upgrade);
    rts::Modifier modifier;
    modifier.source = upgrade.key;
    modifier.unit_type = row.improves;
    modifier.stat = row.stat;
    modifier.increase = row.increase;
    rts::add_modifier(tick, player, modifier);
    tick.emit(player, Researched{upgrade});
}

void define_upgrades(ss::Builder& game) {
    game.table<Upgrade>();
    game.limit<Upgrade>("recipe.ore", 0, 100'000);
    game.event<Researched>(ss::Audience::owner);
}

}  // namespace frontier
