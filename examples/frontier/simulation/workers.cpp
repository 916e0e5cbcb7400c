#include "workers.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include "buildings.hpp"
#include "economy.hpp"
#include "harvesting.hpp"

namespace frontier {
namespace {

/// From a worker's edge to the wall that it works on, in metres.
constexpr ss::Fixed reach = 0.8_fx;
constexpr std::uint8_t most_misses = 6;

/// Finishes or repairs the order's target.
struct Construct : Chore {
    static rts::Refusal refusal(const ss::View& view, ss::Entity unit, const rts::Order& order) {
        if (!view.has<Worker>(unit)) return rts::Refusal::unable;
        const bool is_ours = view.owner(order.target) == view.owner(unit);
        return is_ours && needs_work(view, order.target) ? rts::Refusal::none
                                                         : rts::Refusal::target;
    }

    static rts::Progress update(ss::Tick& tick, ss::Entity unit, rts::Order& order) {
        if (!tick.is_alive(order.target) || !needs_work(tick, order.target)) {
            return rts::Progress::done;
        }
        if (go_to(tick, unit, order.target)) {
            tick.get<Worker>(unit)->is_toiling = true;
            work_on(tick, order.target, unit);
        }
        return carry_on(tick, unit);
    }
};

void on_build(ss::Tick& tick, ss::Command<Build> build) {
    const Refusal refusal = can_place(tick, build.player(), build->type, build->at);
    if (refusal != Refusal::none) return build.reject(refusal);
    const Type maker = rts::carried_by<Recipe>(tick, build->type)->maker;
    std::vector<ss::Entity> makers;
    std::copy_if(build.entities().begin(), build.entities().end(), std::back_inserter(makers),
                 [&](ss::Entity unit) { return type_of(tick, unit) == maker; });
    if (makers.empty()) return build.reject(Refusal::impossible);

    rts::Order order = rts::Order::perform(build_chore);
    order.queueing = build->queueing;
    rts::give_order(tick, makers, order.on(place(tick, build.player(), build->type, build->at)));
}

}  // namespace

void Chore::end(ss::Tick& tick, ss::Entity unit, const rts::Order& order, rts::Progress outcome) {
    if (!tick.is_alive(unit)) return;
    tick.add<Worker>(unit);
    const bool has_built = order.custom == build_chore && outcome != rts::Progress::interrupted;
    if (has_built && is_idle(tick, unit)) harvest_nearby(tick, unit);
}

bool Chore::go_to(ss::Tick& tick, ss::Entity unit, ss::Entity target) {
    const rts::Approach progress =
        rts::approach(tick, unit, target, position_of(tick, target), reach);
    Worker& worker = *tick.get<Worker>(unit);
    worker.is_toiling = false;
    if (progress == rts::Approach::blocked) ++worker.misses;
    if (progress == rts::Approach::there) worker.misses = 0;
    return progress == rts::Approach::there;
}

rts::Progress Chore::carry_on(const ss::View& view, ss::Entity unit) {
    const bool has_tried = view.get<Worker>(unit)->misses >= most_misses;
    return has_tried ? rts::Progress::failed : rts::Progress::running;
}

Type known_type(const ss::View& view, ss::Player player, ss::Entity entity) {
    for (const rts::LastSeen& memory : view.list<rts::LastSeen>(player)) {
        if (memory.entity == entity) return memory.unit_type;
    }
    return type_of(view, entity);
}

std::optional<rts::Order> chore_at(const ss::View& view, ss::Player player, ss::Entity target) {
    if (rts::carried_by<Deposit>(view, known_type(view, player, target))) {
        return rts::Order::perform(harvest_chore).on(target);
    }
    if (view.owner(target) != player || !needs_work(view, target)) return std::nullopt;
    return rts::Order::perform(build_chore).on(target);
}

void define_workers(ss::Builder& game) {
    carried_component<Worker>(game, ss::Audience::seen);
    rts::add_order_kind(game, "build", {}, Construct{});
    game.on_command(on_build);
}

}  // namespace frontier
