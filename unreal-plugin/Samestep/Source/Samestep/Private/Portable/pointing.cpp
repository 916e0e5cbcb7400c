#include "pointing.hpp"

#include <algorithm>

namespace ss::unreal {

std::optional<Vector> ground_under(const View& view, const Pointer& pointer) {
    constexpr int most_steps = 8192;
    const auto at = [&](Fixed distance) { return pointer.eye + pointer.direction * distance; };
    const auto is_below = [&](Fixed distance) {
        return at(distance).z <= rts::ground_height(view, at(distance).xy());
    };
    // Half a cell at a time finds the nearest hill, and halving then finds its surface.
    Fixed step = Fixed(1) / 2, above = 0;
    for (int steps = 0; !is_below(above + step); ++steps, above += step) {
        if (steps == most_steps) return std::nullopt;
    }
    for (int halvings = 0; halvings != 12; ++halvings) {
        step /= 2;
        if (!is_below(above + step)) above += step;
    }
    return at(above);
}

Entity unit_under(const View& view, const Frame& frame, const Pointer& pointer) {
    Entity nearest;
    Fixed least = Fixed::max_value();
    for (const Pose& pose : frame.poses()) {
        const auto* unit = frame.get<rts::Unit>(pose.entity);
        const auto* type = unit ? view.content(unit->unit_type) : nullptr;
        if (!type) continue;
        const Fixed half_side = Fixed(int{(std::max)(type->footprint[0], type->footprint[1])}) / 2;
        const Fixed radius = (std::max)(type->radius, half_side);
        const Vector middle = pose.current.position + Vector{0, 0, type->radius};
        const Fixed distance = (middle - pointer.eye).dot(pointer.direction);
        if (distance < 0 || distance >= least) continue;
        if (!middle.is_within(pointer.eye + pointer.direction * distance, radius)) continue;
        nearest = pose.entity;
        least = distance;
    }
    return nearest;
}

std::optional<rts::Order> order_at(const View& view, const Frame& frame, Player player,
                                   const Pointer& pointer) {
    const Pose* unit = frame.pose(unit_under(view, frame, pointer));
    if (unit && unit->owner != nobody) {
        const bool is_friend =
            unit->owner == player ||
            (view.team(player) != 0 && view.team(player) == view.team(unit->owner));
        return is_friend ? rts::Order::follow(unit->entity) : rts::Order::attack(unit->entity);
    }
    const std::optional<Vector> ground = ground_under(view, pointer);
    if (!ground) return std::nullopt;
    return rts::Order::move_to(ground->xy());
}

}  // namespace ss::unreal
