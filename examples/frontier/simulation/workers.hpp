// Workers, and the order to build. Their chores are kinds of order, in the library's one queue.
#pragma once

#include "basics.hpp"

namespace frontier {

/// Lets a unit take chores.
struct Worker {
    /// How often in a row it has walked to its chore and ended out of reach.
    std::uint8_t misses = 0;
    /// Whether it mined or built in the last tick, for the window to show.
    bool is_toiling = false;
};
SAMESTEP_COMPONENT(Worker, "frontier.worker", misses, is_toiling);

using ChoreKind = ss::Ref<rts::CustomOrder>;
inline constexpr ChoreKind harvest_chore("harvest"), build_chore("build");

/// Places a building, and sends workers to raise it.
struct Build {
    Type type;
    ss::Vector2 at;
    rts::Queueing queueing = rts::Queueing::replace;
};
SAMESTEP_COMMAND(Build, "frontier.build", type, at, queueing);

/// What the handlers of all chores share.
struct Chore : rts::OrderHandler {
    static void end(ss::Tick& tick, ss::Entity unit, const rts::Order& order,
                    rts::Progress outcome);

    /// Sends a worker on its way to a building or a deposit, and says whether it is there.
    static bool go_to(ss::Tick& tick, ss::Entity unit, ss::Entity target);
    /// `running`, unless the worker has ended out of reach too often.
    static rts::Progress carry_on(const ss::View& view, ss::Entity unit);
};

/// The type of an entity that a player sees or remembers.
Type known_type(const ss::View& view, ss::Player player, ss::Entity entity);

/// The order for a player's workers at `target`, if they have anything to do there.
std::optional<rts::Order> chore_at(const ss::View& view, ss::Player player, ss::Entity target);

inline bool is_idle(const ss::View& view, ss::Entity unit) { return !view.has<rts::Task>(unit); }

/// What a unit is working on, if its current order is that chore; or else null.
inline ss::Entity target_of(const ss::View& view, ss::Entity unit, ChoreKind chore) {
    const auto* details = view.get<rts::TaskDetails>(unit);
    return details && details->order.custom == chore ? details->order.target : ss::Entity{};
}

inline bool is_builder(const ss::View& view, ss::Entity unit) {
    return static_cast<bool>(target_of(view, unit, build_chore));
}

void define_workers(ss::Builder& game);

}  // namespace frontier
