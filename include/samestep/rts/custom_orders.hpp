// The game's own kinds of order, and its own formations.
#pragma once

#include "../builder.hpp"
#include "orders.hpp"

namespace ss::rts {

/// The base class for a game's own kind of order. Derive from it, add `Progress update(Tick&,
/// Entity unit, Order&) const`, and redefine any of the functions below.
///
/// `update` does one tick of the work. Its changes to the order's `target`, `point` and `distance`
/// are kept. The order does not end when its target dies. Each `start` is followed by exactly one
/// `end`.
struct OrderHandler {
    /// Why `unit` refuses the order, if it does. For a player's command, the view is that player's,
    /// in which a target that is only remembered has no components: see `LastSeen`.
    static Refusal refusal(const View& /*view*/, Entity /*unit*/, const Order& /*order*/) {
        return Refusal::none;
    }
    /// Called when the unit starts the order. The first `update` follows at once.
    static void start(Tick& /*tick*/, Entity /*unit*/, const Order& /*order*/) {}
    /// Called when the order ends. The unit may be dead, or have begun its next order.
    static void end(Tick& /*tick*/, Entity /*unit*/, const Order& /*order*/, Progress /*outcome*/) {
    }
};

/// Adds a kind of order, for use with `Order::perform`. It goes in the same queue as a unit's other
/// orders.
template <class Handler>
Ref<CustomOrder> add_order_kind(Builder& game, const char* name, const CustomOrder& row,
                                Handler handler) {
    const auto refusal = [](void* data, ss_view view, ss_entity unit, const void* order) {
        Refusal reason = Refusal::unable;
        detail::contain(view, [&] {
            reason = static_cast<const Handler*>(data)->refusal(View(view), Entity::from_c(unit),
                                                                *static_cast<const Order*>(order));
        });
        return static_cast<std::uint64_t>(reason);
    };
    const auto start = [](void* data, ss_tick* raw, ss_entity unit, const void* order) {
        Tick tick(raw);
        detail::contain(tick.to_c(), [&] {
            static_cast<const Handler*>(data)->start(tick, Entity::from_c(unit),
                                                     *static_cast<const Order*>(order));
        });
    };
    const auto update = [](void* data, ss_tick* raw, ss_entity unit, void* order) {
        Tick tick(raw);
        Progress progress = Progress::failed;
        detail::contain(tick.to_c(), [&] {
            progress = static_cast<const Handler*>(data)->update(tick, Entity::from_c(unit),
                                                                 *static_cast<Order*>(order));
        });
        return static_cast<std::uint32_t>(progress);
    };
    const auto end = [](void* data, ss_tick* raw, ss_entity unit, const void* order,
                        std::uint32_t outcome) {
        Tick tick(raw);
        detail::contain(tick.to_c(), [&] {
            static_cast<const Handler*>(data)->end(tick, Entity::from_c(unit),
                                                   *static_cast<const Order*>(order),
                                                   static_cast<Progress>(outcome));
        });
    };
    const ss_user user = detail::own_new<Handler>(std::move(handler));
    ss_builder_order_kind(game.handle(), name, &row, sizeof row, refusal, start, update, end,
                          &user);
    return Ref<CustomOrder>(name);
}

/// Adds a formation of any shape. `layout(const ss::View&, ss::Span<const ss::Entity> units,
/// ss::Span<ss::Vector2> offsets)` gets a group's units from the front rank to the last, and may
/// change each one's offset from the order's point: `x` metres ahead and `y` to the side.
template <class Layout>
Ref<Formation> add_formation(Builder& game, const char* name, const Formation& row, Layout layout) {
    const auto call = [](void* data, ss_view view, const ss_entity* units, ss_vector2* offsets,
                         std::size_t count) {
        detail::contain(view, [&] {
            (*static_cast<Layout*>(data))(
                View(view), Span<const Entity>(reinterpret_cast<const Entity*>(units), count),
                Span<Vector2>(reinterpret_cast<Vector2*>(offsets), count));
        });
    };
    const ss_user user = detail::own_game_code(std::move(layout));
    ss_builder_formation(game.handle(), name, &row, sizeof row, call, &user);
    return Ref<Formation>(name);
}

}  // namespace ss::rts
