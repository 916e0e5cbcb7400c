// The command card: what the selection can do, read from the game's content.
#pragma once

#include "scene.hpp"

namespace frontier::window {

struct Action {
    enum class Kind : std::uint8_t { order, build, produce, cancel };

    Kind kind;
    /// Its button, and its key: Q W E R above, A S P H below.
    int slot;
    char key;
    std::string label;
    rts::OrderKind order = rts::OrderKind::stop;
    Product product = {};
    /// Why it would be refused now.
    Refusal refusal = Refusal::none;

    /// Whether it waits for a click on the map.
    bool needs_place() const {
        return kind == Kind::build || order == rts::OrderKind::attack_move ||
               order == rts::OrderKind::patrol;
    }
};

std::vector<Action> actions_for(const Scene& scene, const std::vector<ss::Entity>& units);

}  // namespace frontier::window
