// Carrying ore from deposits to depots.
#pragma once

#include "workers.hpp"

namespace frontier {

/// Ore in the ground. It is gone with the last of it.
struct Deposit {
    std::int32_t ore = 500;
};
SAMESTEP_COMPONENT(Deposit, "frontier.deposit", ore);

/// A building that takes ore in. A player without a finished one has lost.
struct Depot {};
SAMESTEP_COMPONENT(Depot, "frontier.depot");

/// Lets a worker harvest.
struct Cargo {
    /// How long it takes to mine one load, and how long it has mined this one.
    ss::Fixed seconds = 2, mined_seconds = 0;
    std::int32_t capacity = 5, ore = 0;
};
SAMESTEP_COMPONENT(Cargo, "frontier.cargo", seconds, mined_seconds, capacity, ore);

/// The event for a load that has reached a depot. Its subject is the worker.
struct Delivered {
    std::int32_t ore = 0;
};
SAMESTEP_EVENT(Delivered, "frontier.delivered", ore);

/// Sends a worker to the least busy of the deposits around it, if there are any.
void harvest_nearby(ss::Tick& tick, ss::Entity unit);

void define_harvesting(ss::Builder& game);

}  // namespace frontier
