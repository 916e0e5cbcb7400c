// What lies under the mouse, and what a click there means.
#pragma once

#include <optional>
#include <samestep.hpp>

namespace ss::unreal {

/// From the camera through the cursor, in the simulation's metres.
struct Pointer {
    Vector eye;
    /// Of length 1.
    Vector direction;
};

/// Where it first meets the ground; nothing if it points at the sky.
std::optional<Vector> ground_under(const View& view, const Pointer& pointer);
/// Null if it is not a seen unit.
const rts::UnitType* type_of_unit(const View& view, const Frame& frame, Entity entity);
/// The seen unit nearest the eye that it points at, or null.
Entity unit_under(const View& view, const Frame& frame, const Pointer& pointer);
/// What a right click tells `selection`: to attack an enemy, to enter the player's own transport,
/// to follow a friend, or else to move. A click on a unit of the selection is a move.
std::optional<rts::Order> order_at(const View& view, const Frame& frame, Player player,
                                   Span<const Entity> selection, const Pointer& pointer);

}  // namespace ss::unreal
