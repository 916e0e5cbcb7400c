#include "harvesting.hpp"

#include <algorithm>

#include "buildings.hpp"
#include "economy.hpp"

namespace frontier {
namespace {

/// How far a worker looks for a deposit of its own accord, in metres.
constexpr ss::Fixed search_radius = 16;
/// More workers than this at one deposit get in each other's way.
constexpr int crowd = 2;

int count_harvesters(const ss::View& view, ss::Entity deposit) {
    int count = 0;
    view.each([&](ss::Entity unit, const Cargo&) {
        const Chore* chore = view.list<Chore>(unit).get(0);
        if (chore && chore->target == deposit) ++count;
    });
    return count;
}

ss::Entity choose_deposit(const ss::View& view, ss::Vector2 around) {
    ss::Entity best;
    ss::Fixed least_cost = ss::Fixed::max_value();
    view.each([&](ss::Entity deposit, const ss::Transform& at, const Deposit&) {
        const ss::Fixed distance = at.position.xy().distance(around);
        if (distance > search_radius) return;
        const ss::Fixed cost = distance + search_radius * count_harvesters(view, deposit);
        if (cost >= least_cost) return;
        best = deposit;
        least_cost = cost;
    });
    return best;
}

void change_deposit(const ss::View& view, Chore& chore) {
    chore.target = choose_deposit(view, chore.at);
    chore.at = position_of(view, chore.target);
}

bool mine(ss::Tick& tick, ss::Entity unit, Worker& worker, Cargo& cargo, Chore& chore) {
    if (!tick.is_alive(chore.target)) change_deposit(tick, chore);
    auto* deposit = tick.get<Deposit>(chore.target);
    if (!deposit) return false;
    worker.is_toiling = approach(tick, unit, worker, chore.target);
    if (worker.is_toiling) cargo.mined_seconds += tick.dt();
    if (cargo.mined_seconds < cargo.seconds) return true;

    cargo.mined_seconds = 0;
    cargo.ore = std::min(cargo.capacity, deposit->ore);
    deposit->ore -= cargo.ore;
    if (deposit->ore == 0) tick.destroy(chore.target);
    return true;
}

bool deliver(ss::Tick& tick, ss::Entity unit, Worker& worker, Cargo& cargo, Chore& chore) {
    const ss::Player player = tick.owner(unit);
    const ss::Entity depot = nearest_with<Depot>(
        tick, position_of(tick, unit), [&](ss::Entity it) { return is_working(tick, player, it); });
    if (!depot) return false;
    if (!approach(tick, unit, worker, depot)) return true;

    add_ore(tick, player, cargo.ore);
    tick.emit(unit, Delivered{cargo.ore});
    cargo.ore = 0;
    if (count_harvesters(tick, chore.target) > crowd) change_deposit(tick, chore);
    // Harvesting never ends, so it gives way to what is queued.
    return tick.list<Chore>(unit).size() == 1;
}

void start_harvesting(ss::Tick& tick) {
    tick.each([&](ss::Entity unit, const Cargo&) { harvest_nearby(tick, unit); });
}

}  // namespace

bool harvest(ss::Tick& tick, ss::Entity unit, Worker& worker, Chore& chore) {
    auto* cargo = tick.get<Cargo>(unit);
    if (!cargo) return false;
    return cargo->ore > 0 ? deliver(tick, unit, worker, *cargo, chore)
                          : mine(tick, unit, worker, *cargo, chore);
}

void harvest_nearby(ss::Tick& tick, ss::Entity unit) {
    const ss::Entity deposit = choose_deposit(tick, position_of(tick, unit));
    if (deposit) assign(tick, unit, deposit, rts::Queueing::append);
}

void define_harvesting(ss::Builder& game) {
    carried_component<Deposit>(game, ss::Audience::seen);
    carried_component<Depot>(game, ss::Audience::seen);
    carried_component<Cargo>(game, ss::Audience::seen);
    game.limit<Deposit>("ore", 1, 1'000'000);
    game.limit<Cargo>("capacity", 1, 1'000);
    game.event<Delivered>(ss::Audience::owner);
    game.start_system(ss::System("frontier.harvesting.start").after("frontier.buildings.start"),
                      start_harvesting);
}

}  // namespace frontier
