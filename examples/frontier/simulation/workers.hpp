// Workers' chores, and the commands that steer units.
#pragma once

#include "basics.hpp"

namespace frontier {

/// Lets a unit take chores.
struct Worker {
    /// How often in a row it has walked to its chore and ended out of reach.
    std::uint8_t misses = 0;
    /// Whether the order that it follows is its chore's, and not one that came earlier.
    bool is_walking = false;
    /// Whether it mined or built in the last tick, for the window to show.
    bool is_toiling = false;
};
SAMESTEP_COMPONENT(Worker, "frontier.worker", misses, is_walking, is_toiling);

enum class ChoreKind : std::uint8_t { harvest, build, obey };
SAMESTEP_ENUM(ChoreKind, harvest, build, obey);

/// An element of a worker's list. The first is the one at hand.
struct Chore {
    /// Where its target stands or stood.
    ss::Vector2 at;
    /// The deposit or the building.
    ss::Entity target;
    ChoreKind kind = ChoreKind::harvest;
    /// For `obey`: an order that was queued behind other chores.
    rts::Order order;
};
SAMESTEP_LIST(Chore, "frontier.chore", at, target, kind, order);

/// Gives one of the library's orders. It ends workers' chores, or if queued waits behind them.
struct Direct {
    rts::Order order;
};
SAMESTEP_COMMAND(Direct, "frontier.direct", order);

/// Sends workers to harvest a deposit, or to finish or repair a building.
struct Work {
    ss::Entity target;
    rts::Queueing queueing = rts::Queueing::replace;
};
SAMESTEP_COMMAND(Work, "frontier.work", target, queueing);

/// Places a building, and sends workers to raise it.
struct Build {
    Type type;
    ss::Vector2 at;
    rts::Queueing queueing = rts::Queueing::replace;
};
SAMESTEP_COMMAND(Build, "frontier.build", type, at, queueing);

/// Whether a player's workers have anything to do at `target`.
bool offers_work(const ss::View& view, ss::Player player, ss::Entity target);

/// Gives a unit, if it is a worker, the chore that `target` offers.
void assign(ss::Tick& tick, ss::Entity unit, ss::Entity target, rts::Queueing queueing);

/// Sends a worker on its way to a building or a deposit, and says whether it is there.
bool approach(ss::Tick& tick, ss::Entity unit, Worker& worker, ss::Entity target);

/// Whether a unit has neither an order nor a chore.
inline bool is_idle(const ss::View& view, ss::Entity unit) {
    return !view.has<rts::Task>(unit) && view.list<Chore>(unit).empty();
}

/// Whether the chore at hand is building or repair.
inline bool is_builder(const ss::View& view, ss::Entity unit) {
    const Chore* chore = view.list<Chore>(unit).get(0);
    return chore && chore->kind == ChoreKind::build;
}

void define_workers(ss::Builder& game);

}  // namespace frontier
