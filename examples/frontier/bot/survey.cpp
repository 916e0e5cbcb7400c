// Sorts what a bot's player sees and remembers.

#include <algorithm>

#include "bot.hpp"

namespace frontier::bot {
namespace {

constexpr ss::Fixed alarm_radius = 15;

void note_units(Survey& survey, const ss::BotTurn& turn) {
    turn.each([&](ss::Entity entity, const ss::Transform& at, const rts::Unit& unit) {
        const Piece piece{entity, unit.unit_type, at.position.xy()};
        const ss::Player owner = turn.owner(entity);
        if (owner != turn.player()) {
            const bool is_enemy = owner != ss::nobody && !turn.are_allies(owner, turn.player());
            if (is_enemy) survey.enemies.push_back(piece);
        } else if (turn.has<Building>(entity)) {
            if (piece.type != gate) survey.buildings.push_back(piece);
            if (turn.has<Depot>(entity) && !turn.has<Site>(entity)) survey.depots.push_back(piece);
        } else if (turn.has<Worker>(entity)) {
            survey.workers.push_back(piece);
            if (!is_builder(turn, entity)) survey.spare_workers.push_back(piece);
        } else {
            survey.army.push_back(piece);
        }
    });
}

void note_landmarks(Survey& survey, const ss::BotTurn& turn) {
    const auto is_ally = [&](std::uint32_t owner) {
        return turn.are_allies(static_cast<ss::Player>(owner), turn.player());
    };
    for (const rts::LastSeen& seen : turn.list<rts::LastSeen>(turn.player())) {
        const Piece piece{seen.entity, seen.unit_type, seen.position.xy()};
        if (rts::carried_by<Deposit>(turn, seen.unit_type)) {
            survey.deposits.push_back(piece);
        } else if (!is_ally(seen.owner) && seen.unit_type != gate) {
            survey.enemy_buildings.push_back(piece);
        }
    }
    for (const rts::StartingUnits& row : turn.setup_part<rts::StartingUnits>()) {
        const Piece piece{{}, row.unit_type, row.at};
        if (rts::carried_by<Deposit>(turn, row.unit_type)) survey.ore_fields.push_back(piece);
        if (row.unit_type == headquarters && !is_ally(row.player))
            survey.enemy_starts.push_back(piece);
    }
}

}  // namespace

const Piece* nearest(const std::vector<Piece>& pieces, ss::Vector2 point) {
    const auto found = std::min_element(pieces.begin(), pieces.end(), [&](auto& a, auto& b) {
        return a.at.distance_squared(point) < b.at.distance_squared(point);
    });
    return found == pieces.end() ? nullptr : &*found;
}

Survey::Survey(const ss::BotTurn& turn) : second(turn.tick() / turn.tick_rate()) {
    note_units(*this, turn);
    note_landmarks(*this, turn);
    if (depots.empty()) return;

    const rts::MapSize map = rts::map_size(turn).value_or(rts::MapSize{});
    home = depots[0].at;
    outward = (ss::Vector2{map.width, map.height} / 2 - home).normalized();
    for (const Piece& enemy : enemies) {
        if (nearest(buildings, enemy.at)->at.is_within(enemy.at, alarm_radius)) intruder = enemy;
    }
}

}  // namespace frontier::bot
