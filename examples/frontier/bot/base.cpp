// A bot's economy. It buys at most one thing a turn, so it never counts the same ore twice.

#include <algorithm>

#include "bot.hpp"

namespace frontier::bot {
namespace {

/// Deposits this near a depot are its own, in metres.
constexpr ss::Fixed field_radius = 13;

bool is_near(const std::vector<Piece>& pieces, ss::Vector2 point, ss::Fixed radius) {
    const Piece* piece = nearest(pieces, point);
    return piece && piece->at.is_within(point, radius);
}

template <class Items>
auto count_of(const Items& items, Type type) {
    return std::count_if(items.begin(), items.end(), [&](auto& it) { return it.type == type; });
}

void employ_workers(ss::BotTurn& turn, const Survey& survey) {
    std::vector<Piece> handy;
    for (const Piece& deposit : survey.deposits) {
        if (is_near(survey.depots, deposit.at, field_radius)) handy.push_back(deposit);
    }
    for (const Piece& unit : survey.workers) {
        if (!is_idle(turn, unit.entity)) continue;
        const Piece* deposit = handy.empty() ? nearest(survey.deposits, unit.at)
                                             : &handy[unit.entity.index % handy.size()];
        if (deposit)
            turn.submit(rts::Order::perform(harvest_chore).on(deposit->entity), {unit.entity});
    }
}

void staff_sites(ss::BotTurn& turn, const Survey& survey) {
    for (const Piece& site : survey.buildings) {
        const auto builds_it = [&](const Piece& unit) {
            return target_of(turn, unit.entity, build_chore) == site.entity;
        };
        if (!turn.has<Site>(site.entity)) continue;
        if (std::any_of(survey.workers.begin(), survey.workers.end(), builds_it)) continue;
        if (const Piece* unit = nearest(survey.spare_workers, site.at)) {
            turn.submit(rts::Order::perform(build_chore).on(site.entity), {unit->entity});
        }
    }
}

/// The allowed place nearest `wish` that leaves room for tanks, and keeps out of the miners' way.
std::optional<ss::Vector2> find_place(const ss::BotTurn& turn, const Survey& survey, Type type,
                                      ss::Vector2 wish) {
    constexpr int span = 10;
    std::optional<ss::Vector2> best;
    for (int y = -span; y <= span; ++y) {
        for (int x = -span; x <= span; ++x) {
            const ss::Vector2 at = wish + ss::Vector2{x, y};
            if (best && best->distance_squared(wish) <= at.distance_squared(wish)) continue;
            if (is_near(survey.deposits, at, 7)) continue;
            if (!rts::is_free(turn, grown(footprint(turn, type, at), 2))) continue;
            if (can_place(turn, turn.player(), type, at) == Refusal::none) best = at;
        }
    }
    return best;
}

/// The middle of the nearest field of ore that has no depot yet.
std::optional<ss::Vector2> next_field(const Survey& survey) {
    std::vector<Piece> unclaimed;
    for (const Piece& ore : survey.ore_fields) {
        if (!is_near(survey.depots, ore.at, field_radius)) unclaimed.push_back(ore);
    }
    const Piece* first = nearest(unclaimed, survey.home);
    if (!first) return std::nullopt;
    ss::Vector2 sum;
    int count = 0;
    for (const Piece& ore : unclaimed) {
        if (!ore.at.is_within(first->at, field_radius)) continue;
        sum += ore.at;
        ++count;
    }
    return sum / count;
}

/// Ground must be in sight to be built on, so a worker goes ahead and waits there.
void send_settler(ss::BotTurn& turn, const Survey& survey, ss::Vector2 field) {
    for (const Piece& unit : survey.workers) {
        const auto* task = turn.get<rts::Task>(unit.entity);
        if (task && task->kind != rts::OrderKind::custom) return;
    }
    const ss::Entity settler = nearest(survey.spare_workers, field)->entity;
    turn.submit(rts::Order::move_to(field.move_towards(survey.home, 5)), {settler});
    turn.submit(rts::Order::hold().queued(), {settler});
}

/// The first building of the plan that is due and missing.
Type wanted_building(const Survey& survey, const Style& style) {
    std::vector<Milestone> due;
    for (const Milestone& milestone : style.plan) {
        if (milestone.second > survey.second) break;
        due.push_back(milestone);
        const auto wanted = count_of(due, milestone.type) + (milestone.type == headquarters);
        if (count_of(survey.buildings, milestone.type) < wanted) return milestone.type;
    }
    return {};
}

/// Says whether it has spent this turn's ore, or is saving it.
bool build(ss::BotTurn& turn, const Survey& survey, Type type) {
    const auto* recipe = rts::carried_by<Recipe>(turn, type);
    if (!recipe || survey.spare_workers.empty() || survey.intruder) return false;
    ss::Vector2 wish = survey.home + survey.outward * (type == turret ? 13 : 6);
    if (type == headquarters) {
        const auto field = next_field(survey);
        if (!field) return false;
        send_settler(turn, survey, *field);
        wish = *field;
    }
    const Refusal refusal = can_afford(turn, turn.player(), *recipe);
    if (refusal != Refusal::none) return refusal == Refusal::too_little_ore;
    const auto at = find_place(turn, survey, type, wish);
    if (at) turn.submit(Build{type, *at}, {nearest(survey.spare_workers, *at)->entity});
    return at.has_value();
}

/// Orders a product from an idle building. Says the same as `build`.
bool produce(ss::BotTurn& turn, const Survey& survey, Product product) {
    const Refusal refusal = can_produce(turn, turn.player(), product);
    if (refusal != Refusal::none && refusal != Refusal::too_little_ore) return false;
    for (const Piece& building : survey.buildings) {
        if (building.type != recipe_of(turn, product)->maker) continue;
        if (turn.has<Site>(building.entity) || !turn.list<Job>(building.entity).empty()) continue;
        if (refusal == Refusal::none) turn.submit(Produce{product}, {building.entity});
        return true;
    }
    return false;
}

void spend(ss::BotTurn& turn, const Survey& survey, const Style& style) {
    if (survey.workers.size() < style.workers && produce(turn, survey, {worker, {}})) return;
    if (build(turn, survey, wanted_building(survey, style))) return;
    if (survey.second >= style.peace_seconds && survey.army.size() >= style.wave) {
        for (const auto& upgrade : turn.rows<Upgrade>()) {
            if (produce(turn, survey, {{}, upgrade.ref})) return;
        }
    }
    const auto troopers = count_of(survey.army, trooper);
    const auto tanks = count_of(survey.army, tank);
    const Type machine = count_of(survey.army, drone) * 2 < tanks ? drone : tank;
    if (tanks * 2 < troopers && produce(turn, survey, {machine, {}})) return;
    const bool lacks_rockets = count_of(survey.army, rocketeer) * 3 + 2 < troopers;
    produce(turn, survey, {lacks_rockets ? rocketeer : trooper, {}});
}

}  // namespace

void run_base(ss::BotTurn& turn, const Survey& survey, const Style& style) {
    employ_workers(turn, survey);
    staff_sites(turn, survey);
    spend(turn, survey, style);
}

}  // namespace frontier::bot
