#include "economy.hpp"

#include "buildings.hpp"

namespace frontier {

Refusal can_afford(const ss::View& view, ss::Player player, const Recipe& recipe) {
    bool has_building = !recipe.needs;
    view.each([&](ss::Entity building, const rts::Unit& unit, const Building&) {
        has_building |= unit.unit_type == recipe.needs && is_working(view, player, building);
    });
    if (!has_building) return Refusal::needs_building;
    return ore_of(view, player) < recipe.ore ? Refusal::too_little_ore : Refusal::none;
}

void define_economy(ss::Builder& game) {
    game.player_singleton<Stock>(ss::Audience::owner);
    carried_component<Recipe>(game, ss::Audience::none);
    game.limit<Recipe>("ore", 0, 100'000);
    game.limit<Recipe>("seconds", 0.1_fx, 3600);

    const auto starting_ore =
        game.setting("frontier.starting_ore", 200, {0, 1'000'000}, "Each player's ore on tick 0");
    game.start_system("frontier.economy.start", [starting_ore](ss::Tick& tick) {
        for (ss::Player player = 1; player <= tick.player_count(); ++player) {
            add_ore(tick, player, tick.get(starting_ore));
        }
    });
}

}  // namespace frontier
