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
/// The seen unit nearest the eye that it points at, or null.
Entity unit_under(const View& view, const Frame& frame, const Pointer& pointer);
/// To attack an enemy that it points at, to follow a friend, or else to move to the ground there.
std::optional<rts::Order> order_at(const View& view, const Frame& frame, Player player,
                                   const Pointer& pointer);

}  // namespace ss::unreal
