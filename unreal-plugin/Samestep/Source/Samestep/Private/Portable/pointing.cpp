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

const rts::UnitType* type_of_unit(const View& view, const Frame& frame, Entity entity) {
    const auto* unit = frame.get<rts::Unit>(entity);
    return unit ? view.content(unit->unit_type) : nullptr;
}

Entity unit_under(const View& view, const Frame& frame, const Pointer& pointer) {
    Entity nearest;
    Fixed least = Fixed::max_value();
    for (const Pose& pose : frame.poses()) {
        const rts::UnitType* type = type_of_unit(view, frame, pose.entity);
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
                                   Span<const Entity> selection, const Pointer& pointer) {
    const Entity target = unit_under(view, frame, pointer);
    const Pose* pose = frame.pose(target);
    const rts::UnitType* type = type_of_unit(view, frame, target);
    if (pose && type && pose->owner != nobody &&
        std::find(selection.begin(), selection.end(), target) == selection.end()) {
        if (!view.are_allies(player, pose->owner)) return rts::Order::attack(target);
        const auto fits = [&](Entity unit) {
            const rts::UnitType* passenger = type_of_unit(view, frame, unit);
            return passenger && passenger->transport.bulk != 0 &&
                   passenger->transport.bulk <= type->transport.capacity &&
                   (passenger->classes & type->transport.passenger_classes) != 0;
        };
        const bool is_ride =
            pose->owner == player && std::any_of(selection.begin(), selection.end(), fits);
        return is_ride ? rts::Order::enter(target) : rts::Order::follow(target);
    }
    const std::optional<Vector> ground = ground_under(view, pointer);
    if (!ground) return std::nullopt;
    return rts::Order::move_to(ground->xy());
}

}  // namespace ss::unreal
