#include "production.hpp"

#include "buildings.hpp"
#include "harvesting.hpp"

namespace frontier {
namespace {

bool is_being_researched(const ss::View& view, ss::Player player, ss::Ref<Upgrade> upgrade) {
    bool found = false;
    view.each([&](ss::Entity building, const Building&) {
        if (view.owner(building) != player) return;
        for (const Job& job : view.list<Job>(building)) found |= job.product.upgrade == upgrade;
    });
    return found;
}

void on_produce(ss::Tick& tick, ss::Command<Produce> produce) {
    const Refusal refusal = can_produce(tick, produce.player(), produce->product);
    if (refusal != Refusal::none) return produce.reject(refusal);
    const Recipe& recipe = *recipe_of(tick, produce->product);

    ss::Entity chosen;
    const auto length = [&](ss::Entity building) { return tick.list<Job>(building).size(); };
    for (const ss::Entity building : produce.entities()) {
        if (type_of(tick, building) != recipe.maker || tick.has<Site>(building)) continue;
        if (!chosen || length(building) < length(chosen)) chosen = building;
    }
    if (!chosen) return produce.reject(Refusal::impossible);
    if (length(chosen) >= longest_queue) return produce.reject(Refusal::queue_full);
    add_ore(tick, produce.player(), -recipe.ore);
    tick.list<Job>(chosen).push({produce->product});
}

void on_cancel(ss::Tick& tick, ss::Command<Cancel> cancel) {
    for (const ss::Entity building : cancel.entities()) {
        auto queue = tick.list<Job>(building);
        if (queue.empty()) continue;
        const std::size_t last = queue.size() - 1;
        add_ore(tick, cancel.player(), recipe_of(tick, queue[last].product)->ore);
        queue.remove(last);
    }
}

void on_rally(ss::Tick& tick, ss::Command<Rally> rally) {
    for (const ss::Entity building : rally.entities()) {
        if (tick.has<Building>(building)) tick.add(building, rally->point);
    }
}

void roll_out(ss::Tick& tick, ss::Entity building, const rts::Obstacle& cells, Type type) {
    const ss::Player player = tick.owner(building);
    const auto* rally = tick.get<RallyPoint>(building);
    const ss::Vector2 forecourt = bounds(cells).center() + ss::Vector2{0, cells.height};
    const ss::Vector2 door = bounds(grown(cells, 1)).closest_point(rally ? rally->at : forecourt);
    const ss::Entity unit = rts::spawn_unit(tick, player, type, door);
    if (!rally) return harvest_nearby(tick, unit);
    if (const auto chore = chore_at(tick, player, rally->target); chore && tick.has<Worker>(unit)) {
        rts::give_order(tick, {unit}, *chore);
    } else {
        // Each gets a spot of its own, or it would shove those who came before.
        const ss::Vector2 spot = tick.random().point_in_circle({rally->at, 2.5_fx});
        rts::give_order(tick, {unit}, rts::Order::attack_move(spot));
    }
}

void advance_queues(ss::Tick& tick) {
    tick.each([&](ss::Entity building, const rts::Obstacle& cells, const Building&) {
        auto queue = tick.list<Job>(building);
        if (queue.empty()) return;
        const Product product = queue[0].product;
        queue[0].seconds_spent += tick.dt();
        if (queue[0].seconds_spent < recipe_of(tick, product)->seconds) return;
        queue.remove(0);
        if (product.unit) {
            roll_out(tick, building, cells, product.unit);
        } else {
            grant(tick, tick.owner(building), product.upgrade);
        }
    });
}

}  // namespace

const Recipe* recipe_of(const ss::View& view, Product product) {
    if (product.unit) return rts::carried_by<Recipe>(view, product.unit);
    const Upgrade* upgrade = view.content(product.upgrade);
    return upgrade ? &upgrade->recipe : nullptr;
}

Refusal can_produce(const ss::View& view, ss::Player player, Product product) {
    const Recipe* recipe = recipe_of(view, product);
    const bool is_both = product.unit && product.upgrade;
    if (!recipe || is_both || !rts::carried_by<Building>(view, recipe->maker)) {
        return Refusal::impossible;
    }
    if (product.upgrade && (has_upgrade(view, player, product.upgrade) ||
                            is_being_researched(view, player, product.upgrade))) {
        return Refusal::already_researched;
    }
    return can_afford(view, player, *recipe);
}

void define_production(ss::Builder& game) {
    game.list<Job>(ss::Audience::owner);
    game.component<RallyPoint>(ss::Audience::owner);
    game.on_command(on_produce);
    game.on_command(on_cancel);
    game.on_command(on_rally);
    game.system(ss::System("frontier.production").phase(ss::Phase::early), advance_queues);
}

}  // namespace frontier
