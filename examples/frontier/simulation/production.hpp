// Buildings' queues of units and upgrades.
#pragma once

#include "upgrades.hpp"

namespace frontier {

inline constexpr std::size_t longest_queue = 5;

/// What a building can be asked for: a unit, or else an upgrade.
struct Product {
    Type unit;
    ss::Ref<Upgrade> upgrade;
};
SAMESTEP_STRUCT(Product, unit, upgrade);

/// An element of a building's list. It has been paid for, and the first is being made.
struct Job {
    Product product;
    ss::Fixed seconds_spent = 0;
};
SAMESTEP_LIST(Job, "frontier.job", product, seconds_spent);

/// Where a building sends what it has made.
struct RallyPoint {
    ss::Vector2 at;
    /// A deposit there, for workers.
    ss::Entity target;
};
SAMESTEP_COMPONENT(RallyPoint, "frontier.rally_point", at, target);

/// Adds a job to the shortest queue among the acting buildings.
struct Produce {
    Product product;
};
SAMESTEP_COMMAND(Produce, "frontier.produce", product);

/// Takes the last job off each acting building's queue, and returns its ore.
struct Cancel {};
SAMESTEP_COMMAND(Cancel, "frontier.cancel");

/// Sets the acting buildings' rally point.
struct Rally {
    RallyPoint point;
};
SAMESTEP_COMMAND(Rally, "frontier.rally", point);

/// Null if nothing makes it.
const Recipe* recipe_of(const ss::View& view, Product product);

/// Whether a player may order a product now, given a building with room for it.
Refusal can_produce(const ss::View& view, ss::Player player, Product product);

void define_production(ss::Builder& game);

}  // namespace frontier
