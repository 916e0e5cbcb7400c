// The rules of Frontier. Nothing in this folder knows of a window, a clock or a float.
#pragma once

#include "battle.hpp"
#include "buildings.hpp"
#include "economy.hpp"
#include "harvesting.hpp"
#include "production.hpp"
#include "upgrades.hpp"
#include "victory.hpp"
#include "workers.hpp"

namespace frontier {

/// Declares the whole game. Its unit types, prices and upgrades come from a scenario file.
inline void define(ss::Builder& game) {
    rts::install(game);
    game.module("frontier", 2);
    define_economy(game);
    define_buildings(game);
    define_workers(game);
    define_harvesting(game);
    define_upgrades(game);
    define_production(game);
    define_battle(game);
    define_victory(game);
}

}  // namespace frontier
