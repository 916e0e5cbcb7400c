// Telling units what to do.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "../frame.hpp"
#include "units.hpp"

namespace ss::detail {

// The list of a type that is described as a component.
template <class T>
Span<const T> waiting(const View& view, Entity unit) {
    ss_span found{};
    worked(view, ss_view_list(view.to_c(), Subject(unit).to_c(), &type_of<T>, &found));
    return Span<const T>::from_c(found);
}

template <class T>
Span<const T> waiting(const Frame& frame, Entity unit) {
    ss_span found{};
    ss_frame_list(frame.handle(), Subject(unit).to_c(), &type_of<T>, &found);
    return Span<const T>::from_c(found);
}

}  // namespace ss::detail

namespace ss::rts {

/// Orders units as a group: each gets a place around the order's point, or around the nearest point
/// that it can reach. Each live unit that refuses the order gets an `OrderRefused` event.
inline void give_order(Tick& tick, Span<const Entity> units, const Order& order) {
    const auto* raw = reinterpret_cast<const ss_entity*>(units.data());
    detail::worked(tick,
                   ss_tick_give_order(tick.handle(), raw, units.size(), &order, sizeof order));
}

/// The tasks that wait behind a unit's current one. A render frame has those of its player's team.
template <class ViewOrFrame>
Span<const Task> queued_tasks(const ViewOrFrame& source, Entity unit) {
    return detail::waiting<Task>(source, unit);
}

/// The details of those tasks, at the same positions. The list may be shorter.
template <class ViewOrFrame>
Span<const TaskDetails> queued_details(const ViewOrFrame& source, Entity unit) {
    return detail::waiting<TaskDetails>(source, unit);
}

/// Walks a unit that has an order until its edge is within `distance` of `target`, without changing
/// its queue. It goes to `point` if `target` is null, or neither seen nor remembered by its team.
inline Approach approach(Tick& tick, Entity unit, Entity target, Vector2 point, Fixed distance) {
    auto progress = static_cast<std::uint32_t>(Approach::blocked);
    detail::worked(tick, ss_tick_approach(tick.handle(), unit.to_c(), target.to_c(), point.to_c(),
                                          distance.raw(), &progress));
    return static_cast<Approach>(progress);
}

/// Where each unit would go if it were given `order` now. A unit has no place if it would refuse
/// the order, or if the order is not a move, attack-move, patrol or guard of a point.
inline std::vector<std::optional<Vector2>> preview_places(const View& view,
                                                          Span<const Entity> units,
                                                          const Order& order) {
    std::vector<ss_vector2> found(units.size());
    const auto has_place = std::make_unique<bool[]>(units.size());
    detail::worked(view, ss_view_preview_places(view.to_c(), &order, sizeof order,
                                                reinterpret_cast<const ss_entity*>(units.data()),
                                                units.size(), found.data(), has_place.get()));
    std::vector<std::optional<Vector2>> places(units.size());
    for (std::size_t nth = 0; nth != places.size(); ++nth) {
        if (has_place[nth]) places[nth] = Vector2::from_c(found[nth]);
    }
    return places;
}

/// The place that a unit is moving to, if any. A player's view knows it only for that player's
/// units. A parallel system must declare `looks_up<Destination>()`.
inline std::optional<Vector2> destination(const View& view, Entity unit) {
    ss_vector2 place{};
    if (!detail::worked(view, ss_view_destination(view.to_c(), unit.to_c(), &place))) {
        return std::nullopt;
    }
    return Vector2::from_c(place);
}

}  // namespace ss::rts
