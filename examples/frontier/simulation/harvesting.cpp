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
        if (target_of(view, unit, harvest_chore) == deposit) ++count;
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

/// Mines the order's target, and carries each load to the nearest depot.
struct Harvest : Chore {
    static rts::Refusal refusal(const ss::View& view, ss::Entity unit, const rts::Order& order) {
        if (!view.has<Worker>(unit) || !view.has<Cargo>(unit)) return rts::Refusal::unable;
        const Type type = known_type(view, view.owner(unit), order.target);
        return rts::carried_by<Deposit>(view, type) ? rts::Refusal::none : rts::Refusal::target;
    }

    static rts::Progress update(ss::Tick& tick, ss::Entity unit, rts::Order& order) {
        Cargo& cargo = *tick.get<Cargo>(unit);
        const bool goes_on =
            cargo.ore > 0 ? deliver(tick, unit, cargo, order) : mine(tick, unit, cargo, order);
        return goes_on ? carry_on(tick, unit) : rts::Progress::done;
    }

    static bool mine(ss::Tick& tick, ss::Entity unit, Cargo& cargo, rts::Order& order) {
        if (!tick.is_alive(order.target)) {
            // It finds that out only where it can see it.
            if (!rts::sees_point(tick, tick.owner(unit), order.point)) {
                return rts::approach(tick, unit, order.target, order.point, 0) !=
                       rts::Approach::blocked;
            }
            order.target = choose_deposit(tick, order.point);
        }
        auto* deposit = tick.get<Deposit>(order.target);
        if (!deposit) return false;
        if (!go_to(tick, unit, order.target)) return true;
        tick.get<Worker>(unit)->is_toiling = true;
        cargo.mined_seconds += tick.dt();
        if (cargo.mined_seconds < cargo.seconds) return true;

        cargo.mined_seconds = 0;
        cargo.ore = std::min(cargo.capacity, deposit->ore);
        deposit->ore -= cargo.ore;
        if (deposit->ore == 0) tick.destroy(order.target);
        return true;
    }

    static bool deliver(ss::Tick& tick, ss::Entity unit, Cargo& cargo, rts::Order& order) {
        const ss::Player player = tick.owner(unit);
        const ss::Entity depot =
            nearest_with<Depot>(tick, position_of(tick, unit),
                                [&](ss::Entity it) { return is_working(tick, player, it); });
        if (!depot) return false;
        if (!go_to(tick, unit, depot)) return true;

        add_ore(tick, player, cargo.ore);
        tick.emit(unit, Delivered{cargo.ore});
        cargo.ore = 0;
        if (count_harvesters(tick, order.target) > crowd) {
            order.target = choose_deposit(tick, order.point);
        }
        // Harvesting never ends, so it gives way to what is queued.
        return rts::queued_tasks(tick, unit).empty();
    }
};

void start_harvesting(ss::Tick& tick) {
    tick.each([&](ss::Entity unit, const Cargo&) { harvest_nearby(tick, unit); });
}

}  // namespace

void harvest_nearby(ss::Tick& tick, ss::Entity unit) {
    const ss::Entity deposit = choose_deposit(tick, position_of(tick, unit));
    if (!deposit || !tick.has<Cargo>(unit)) return;
    rts::give_order(tick, {unit}, rts::Order::perform(harvest_chore).on(deposit));
}

void define_harvesting(ss::Builder& game) {
    carried_component<Deposit>(game, ss::Audience::seen);
    carried_component<Depot>(game, ss::Audience::seen);
    carried_component<Cargo>(game, ss::Audience::seen);
    game.limit<Deposit>("ore", 1, 1'000'000);
    game.limit<Cargo>("capacity", 1, 1'000);
    rts::add_order_kind(game, "harvest", {}, Harvest{});
    game.event<Delivered>(ss::Audience::owner);
    game.start_system(ss::System("frontier.harvesting.start").after("rts.units.start"),
                      start_harvesting);
}

}  // namespace frontier
