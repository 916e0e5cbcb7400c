// What every part of the game shares.
#pragma once

#include <samestep.hpp>

namespace frontier {

namespace rts = ss::rts;

/// Names a row of `[units]` in the scenario. Buildings and ore are unit types too.
using Type = ss::Ref<rts::UnitType>;

/// Why something may not be done. It is also the code with which its command is rejected.
enum class Refusal : std::uint8_t {
    none,
    impossible,
    too_little_ore,
    needs_building,
    unseen_ground,
    blocked_ground,
    queue_full,
    already_researched,
};

/// Declares a component that unit types carry, with values from `[units.NAME.components]`.
template <class T>
void carried_component(ss::Builder& game, ss::Audience audience) {
    game.component<T>(audience);
    rts::carried<T>(game);
}

inline ss::Vector2 position_of(const ss::View& view, ss::Entity entity) {
    const auto* at = view.get<ss::Transform>(entity);
    return at ? at->position.xy() : ss::Vector2{};
}

inline Type type_of(const ss::View& view, ss::Entity entity) {
    const auto* unit = view.get<rts::Unit>(entity);
    return unit ? unit->unit_type : Type{};
}

/// The nearest entity that has a `T` and that `accept(ss::Entity)` likes, or null. It looks at
/// every `T`, which suits the few dozen buildings of a match; `View::nearest` suits crowds.
template <class T, class Accept>
ss::Entity nearest_with(const ss::View& view, ss::Vector2 point, Accept accept) {
    ss::Entity best;
    ss::Squared least;
    view.each([&](ss::Entity entity, const ss::Transform& at, const T&) {
        const ss::Squared distance = at.position.xy().distance_squared(point);
        if ((best && distance >= least) || !accept(entity)) return;
        best = entity;
        least = distance;
    });
    return best;
}

}  // namespace frontier
