// Where buildings may stand, and how they rise.
#pragma once

#include "basics.hpp"

namespace frontier {

/// Marks a unit type that has a square `footprint`.
struct Building {};
SAMESTEP_COMPONENT(Building, "frontier.building");

/// A building that is not finished. It neither sees, shoots nor produces.
struct Site {
    /// From 0 to 1.
    ss::Fixed progress = 0;
};
SAMESTEP_COMPONENT(Site, "frontier.site", progress);

/// The event for a finished building, which is its subject.
struct Completed {
    Type type;
};
SAMESTEP_EVENT(Completed, "frontier.completed", type);

constexpr ss::Box2 bounds(const rts::Obstacle& cells) {
    return {{cells.x, cells.y}, {cells.x + cells.width, cells.y + cells.height}};
}

constexpr rts::Obstacle grown(const rts::Obstacle& cells, std::int32_t by) {
    return {cells.x - by, cells.y - by, cells.width + 2 * by, cells.height + 2 * by};
}

/// Whether a building is that player's, and finished.
inline bool is_working(const ss::View& view, ss::Player player, ss::Entity building) {
    return view.owner(building) == player && !view.has<Site>(building);
}

/// The cells that a building would cover with its middle nearest `at`.
rts::Obstacle footprint(const ss::View& view, Type type, ss::Vector2 at);

/// Whether a player may start a building there now. The command's handler, the window's preview
/// and the bot all ask this. It wants the ground in sight, so their views give the same answer.
Refusal can_place(const ss::View& view, ss::Player player, Type type, ss::Vector2 at);

/// Pays for a building that `can_place` has allowed, and marks out its site.
ss::Entity place(ss::Tick& tick, ss::Player player, Type type, ss::Vector2 at);

/// Whether a building is unfinished or damaged.
bool needs_work(const ss::View& view, ss::Entity building);

/// Adds one worker's tick of building or repair.
void work_on(ss::Tick& tick, ss::Entity building, ss::Entity worker);

void define_buildings(ss::Builder& game);

}  // namespace frontier
