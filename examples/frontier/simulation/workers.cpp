#include "workers.hpp"

#include <algorithm>
#include <vector>

#include "buildings.hpp"
#include "economy.hpp"
#include "harvesting.hpp"

namespace frontier {
namespace {

/// From a worker's middle to the wall that it works on, in metres.
constexpr ss::Fixed reach = 1.2_fx;
constexpr std::uint8_t most_misses = 6;
constexpr std::size_t most_chores = 32;

void drop_chores(ss::Tick& tick, ss::Entity unit) {
    if (!tick.has<Worker>(unit)) return;
    tick.list<Chore>(unit).clear();
    tick.add<Worker>(unit);
}

void push_chore(ss::Tick& tick, ss::Entity unit, const Chore& chore) {
    auto chores = tick.list<Chore>(unit);
    if (chores.size() < most_chores) chores.push(chore);
}

void stop_walking(ss::Tick& tick, ss::Entity unit, Worker& worker) {
    if (worker.is_walking) rts::give_order(tick, {unit}, rts::Order::stop());
    worker = {};
}

void on_direct(ss::Tick& tick, ss::Command<Direct> direct) {
    const rts::Order& order = direct->order;
    const bool can_be_hit = tick.has<rts::Hitbox>(order.target) &&
                            rts::sees_entity(tick, direct.player(), order.target);
    if (order.kind == rts::OrderKind::attack && !can_be_hit) {
        return direct.reject(Refusal::impossible);
    }
    std::vector<ss::Entity> free_units;
    for (const ss::Entity unit : direct.entities()) {
        if (order.queueing == rts::Queueing::replace) drop_chores(tick, unit);
        if (tick.list<Chore>(unit).empty()) {
            free_units.push_back(unit);
        } else {
            push_chore(tick, unit, {order.point, order.target, ChoreKind::obey, order});
        }
    }
    rts::give_order(tick, free_units, order);
}

void on_work(ss::Tick& tick, ss::Command<Work> work) {
    if (!offers_work(tick, work.player(), work->target)) return work.reject(Refusal::impossible);
    for (const ss::Entity unit : work.entities()) assign(tick, unit, work->target, work->queueing);
}

void on_build(ss::Tick& tick, ss::Command<Build> build) {
    const Refusal refusal = can_place(tick, build.player(), build->type, build->at);
    if (refusal != Refusal::none) return build.reject(refusal);
    const Type maker = rts::carried_by<Recipe>(tick, build->type)->maker;
    const auto units = build.entities();
    const auto is_maker = [&](ss::Entity unit) { return type_of(tick, unit) == maker; };
    if (std::none_of(units.begin(), units.end(), is_maker)) {
        return build.reject(Refusal::impossible);
    }
    const ss::Entity site = place(tick, build.player(), build->type, build->at);
    for (const ss::Entity unit : units) assign(tick, unit, site, build->queueing);
}

/// Does a tick of a chore, and says whether it goes on.
bool carry_on(ss::Tick& tick, ss::Entity unit, Worker& worker, Chore& chore) {
    switch (chore.kind) {
        case ChoreKind::harvest:
            return harvest(tick, unit, worker, chore);
        case ChoreKind::build:
            if (!needs_work(tick, chore.target)) return false;
            worker.is_toiling = approach(tick, unit, worker, chore.target);
            if (worker.is_toiling) work_on(tick, chore.target, unit);
            return true;
        case ChoreKind::obey:
            rts::give_order(tick, {unit}, chore.order);
            return false;
    }
    return false;
}

void do_chores(ss::Tick& tick) {
    tick.each([&](ss::Entity unit, Worker& worker) {
        worker.is_toiling = false;
        auto chores = tick.list<Chore>(unit);
        const bool has_earlier_order = tick.has<rts::Task>(unit) && !worker.is_walking;
        if (chores.empty() || has_earlier_order) return;
        if (worker.misses < most_misses && carry_on(tick, unit, worker, chores[0])) return;

        const bool has_built = is_builder(tick, unit);
        stop_walking(tick, unit, worker);
        chores.remove(0);
        if (has_built && chores.empty()) harvest_nearby(tick, unit);
    });
}

/// A walk that is in reach ends before it arrives. So an arrival means a crowd or a wall.
void count_misses(ss::Tick& tick) {
    for (const auto& arrival : tick.events<rts::Arrived>()) {
        auto* worker = tick.get<Worker>(arrival.subject.entity());
        if (!worker || !worker->is_walking) continue;
        worker->is_walking = false;
        ++worker->misses;
    }
}

}  // namespace

bool offers_work(const ss::View& view, ss::Player player, ss::Entity target) {
    return view.has<Deposit>(target) || (view.owner(target) == player && needs_work(view, target));
}

void assign(ss::Tick& tick, ss::Entity unit, ss::Entity target, rts::Queueing queueing) {
    if (!tick.has<Worker>(unit)) return;
    const auto* task = tick.get<rts::Task>(unit);
    const bool is_replaced = queueing == rts::Queueing::replace;
    if (is_replaced) drop_chores(tick, unit);
    // Holding never ends, so it gives way to what is queued.
    if (is_replaced || (task && task->kind == rts::OrderKind::hold)) {
        rts::give_order(tick, {unit}, rts::Order::stop());
    }
    const ChoreKind kind = tick.has<Deposit>(target) ? ChoreKind::harvest : ChoreKind::build;
    push_chore(tick, unit, {position_of(tick, target), target, kind, {}});
}

bool approach(ss::Tick& tick, ss::Entity unit, Worker& worker, ss::Entity target) {
    const ss::Vector2 at = position_of(tick, unit);
    const auto* cells = tick.get<rts::Obstacle>(target);
    const ss::Vector2 wall = cells ? bounds(*cells).closest_point(at) : position_of(tick, target);
    if (at.is_within(wall, reach)) {
        stop_walking(tick, unit, worker);
        return true;
    }
    if (!tick.has<rts::Task>(unit)) {
        rts::give_order(tick, {unit}, rts::Order::move_to(wall.move_towards(at, reach / 2)));
        worker.is_walking = true;
    }
    return false;
}

void define_workers(ss::Builder& game) {
    carried_component<Worker>(game, ss::Audience::seen);
    game.list<Chore>(ss::Audience::owner);
    game.on_command(on_direct);
    game.on_command(on_work);
    game.on_command(on_build);
    game.system(ss::System("frontier.workers.chores").phase(ss::Phase::early), do_chores);
    game.system(ss::System("frontier.workers.misses").phase(ss::Phase::late), count_misses);
}

}  // namespace frontier
