#include "commander.hpp"

namespace frontier::window {

void Commander::point_at(Point at) const {
    const Thing* hit = scene.pick(at);
    auto chore = hit ? chore_at(scene.view, scene.player, hit->entity) : std::nullopt;
    const bool is_work = chore.has_value();
    const ss::Entity target = is_work ? hit->entity : ss::Entity{};
    std::vector<ss::Entity> buildings, workers, others;
    for (const ss::Entity unit : units) {
        const bool works = is_work && scene.view.has<Worker>(unit);
        (scene.view.has<Building>(unit) ? buildings : works ? workers : others).push_back(unit);
    }
    match.submit(Rally{{to_exact(at), target}}, buildings);
    if (chore) {
        chore->queueing = queueing;
        match.submit(*chore, workers);
    }
    if (!buildings.empty() || !workers.empty()) effects.ping(is_work ? hit->at : at, color::ore);
    direct(others, rts::OrderKind::move, at);
}

void Commander::direct(const std::vector<ss::Entity>& walkers, rts::OrderKind kind,
                       Point at) const {
    if (walkers.empty()) return;
    rts::Order order{to_exact(at), {}, kind, queueing};
    const Thing* hit = scene.pick(at);
    if (hit && scene.is_enemy(*hit) && kind != rts::OrderKind::patrol) {
        order.kind = rts::OrderKind::attack;
        order.target = hit->entity;
    }
    match.submit(order, walkers);
    effects.ping(at, order.kind == rts::OrderKind::move ? color::good : color::bad);
}

bool Commander::build(Type type, Point at) const {
    const Refusal refusal = can_place(scene.view, scene.player, type, to_exact(at));
    if (refusal != Refusal::none) {
        effects.notify(explain(refusal), color::bad);
        return false;
    }
    // One worker is enough, so the others keep harvesting. A right click sends more.
    const auto choose = [&](bool may_be_busy) {
        return nearest_with<Worker>(scene.view, to_exact(at), [&](ss::Entity unit) {
            const bool is_selected = std::find(units.begin(), units.end(), unit) != units.end();
            return is_selected && (may_be_busy || !is_builder(scene.view, unit));
        });
    };
    const ss::Entity builder = choose(false) ? choose(false) : choose(true);
    match.submit(Build{type, to_exact(at), queueing}, {builder});
    return true;
}

bool Commander::perform(const Action& action, Point at) const {
    switch (action.kind) {
        case Action::Kind::build:
            return build(action.product.unit, at);
        case Action::Kind::produce:
            match.submit(Produce{action.product}, units);
            break;
        case Action::Kind::cancel:
            match.submit(Cancel{}, units);
            break;
        case Action::Kind::order:
            if (action.needs_place()) {
                direct(units, action.order, at);
            } else {
                match.submit(rts::Order{{}, {}, action.order, queueing}, units);
            }
    }
    return true;
}

}  // namespace frontier::window
