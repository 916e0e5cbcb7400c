// Turns what the player means into commands. Nothing else in the window submits any.
#pragma once

#include "actions.hpp"
#include "effects.hpp"
#include "match.hpp"

namespace frontier::window {

/// It lives for one click or key.
struct Commander {
    Match& match;
    const Scene& scene;
    Effects& effects;
    /// The selected units that are the player's.
    std::vector<ss::Entity> units;
    rts::Queueing queueing;

    /// A right click: move, attack, harvest, repair or rally, by what is there and who is selected.
    void point_at(Point at) const;
    /// Does an action, at a point of the map if it needs one. Says whether it could.
    bool perform(const Action& action, Point at = {}) const;

private:
    /// An enemy in sight at that point makes a move an attack.
    void direct(const std::vector<ss::Entity>& walkers, rts::OrderKind kind, Point at) const;
    bool build(Type type, Point at) const;
};

}  // namespace frontier::window
