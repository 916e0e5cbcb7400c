// A computer player. It is no part of the simulation: it reads what its player sees, and gives the
// commands that a person would. It remembers nothing, so a restored match gets the same play.
#pragma once

#include <vector>

#include "../simulation/game.hpp"

namespace frontier::bot {

/// Declares the bots "easy", "normal" and "hard".
void define(ss::Builder& game);

inline constexpr Type headquarters("headquarters"), barracks("barracks"), factory("factory"),
    turret("turret"), worker("worker"), trooper("trooper"), rocketeer("rocketeer"), tank("tank"),
    drone("drone"), gate("gate");

/// A building that is wanted from some second on.
struct Milestone {
    std::uint32_t second;
    Type type;
};

struct Style {
    std::uint32_t seconds_between_turns = 1;
    std::uint32_t workers = 0;
    /// How many units gather before they attack.
    std::uint32_t wave = 0;
    /// No wave leaves, and nothing is researched, before this.
    std::uint32_t peace_seconds = 0;
    std::vector<Milestone> plan;
};

struct Piece {
    ss::Entity entity;
    Type type;
    ss::Vector2 at;
};

/// The nearest of some pieces, or null if there are none.
const Piece* nearest(const std::vector<Piece>& pieces, ss::Vector2 point);

/// What a bot knows at the start of a turn.
struct Survey {
    explicit Survey(const ss::BotTurn& turn);

    std::uint32_t second = 0;
    /// Its own. `buildings` includes sites, and `depots` does not.
    std::vector<Piece> workers, army, buildings, depots;
    /// The workers that are not building.
    std::vector<Piece> spare_workers;
    /// In sight.
    std::vector<Piece> enemies;
    /// In sight or remembered.
    std::vector<Piece> enemy_buildings, deposits;
    /// What anyone knows who has played the map: where ore and enemy depots are at the start.
    std::vector<Piece> ore_fields, enemy_starts;
    /// The first depot, and the way from there to the middle of the map.
    ss::Vector2 home, outward;
    /// An enemy near one of its buildings.
    std::optional<Piece> intruder;
};

/// Harvests, builds, trains and researches.
void run_base(ss::BotTurn& turn, const Survey& survey, const Style& style);

/// Defends, gathers and attacks.
void lead_army(ss::BotTurn& turn, const Survey& survey, const Style& style);

/// Where new fighters wait.
inline ss::Vector2 muster_point(const Survey& survey) { return survey.home + survey.outward * 17; }

}  // namespace frontier::bot
