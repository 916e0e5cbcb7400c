// A bot's fighters: they gather, answer raids, and leave in waves.

#include "bot.hpp"

namespace frontier::bot {
namespace {

/// Units this near the muster point are at home, in metres.
constexpr ss::Fixed home_radius = 24;

/// A known building, or else where an enemy started, or else each field of ore in turn.
ss::Vector2 objective(const ss::BotTurn& turn, const Survey& survey, ss::Vector2 from) {
    if (const Piece* building = nearest(survey.enemy_buildings, from)) return building->at;
    for (const Piece& start : survey.enemy_starts) {
        if (!rts::has_explored(turn, turn.player(), start.at)) return start.at;
    }
    if (survey.ore_fields.empty()) return survey.home;
    return survey.ore_fields[survey.second / 5 % survey.ore_fields.size()].at;
}

void set_rally_points(ss::BotTurn& turn, const Survey& survey) {
    for (const Piece& building : survey.buildings) {
        const bool trains_fighters = building.type == barracks || building.type == factory;
        if (trains_fighters && !turn.has<RallyPoint>(building.entity)) {
            turn.submit(Rally{{muster_point(survey), {}}}, {building.entity});
        }
    }
}

void send(ss::BotTurn& turn, const std::vector<ss::Entity>& units, ss::Vector2 to) {
    if (!units.empty()) turn.submit(rts::Order::attack_move(to), units);
}

}  // namespace

void lead_army(ss::BotTurn& turn, const Survey& survey, const Style& style) {
    set_rally_points(turn, survey);
    std::vector<ss::Entity> at_home, afield;
    for (const Piece& unit : survey.army) {
        if (!is_idle(turn, unit.entity)) continue;
        const bool is_home = unit.at.is_within(muster_point(survey), home_radius);
        (is_home ? at_home : afield).push_back(unit.entity);
    }

    if (survey.intruder) {
        send(turn, at_home, survey.intruder->at);
    } else if (survey.second >= style.peace_seconds && at_home.size() >= style.wave) {
        send(turn, at_home, objective(turn, survey, survey.home));
    }
    if (!afield.empty()) send(turn, afield, objective(turn, survey, position_of(turn, afield[0])));
}

}  // namespace frontier::bot
