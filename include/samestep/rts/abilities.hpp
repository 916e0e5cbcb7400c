// Abilities and their effects. A unit casts one by `Order::cast`.
#pragma once

#include "../builder.hpp"
#include "records.hpp"

namespace ss::rts {

/// For how many more ticks a unit cannot begin to cast an ability. A player's view knows that only
/// of its own team.
inline std::uint32_t cooldown_left(const View& view, Entity unit, Ref<Ability> ability) {
    for (const Cooldown& cooldown : view.list<Cooldown>(unit)) {
        if (cooldown.ability == ability && cooldown.end_tick > view.tick()) {
            return cooldown.end_tick - view.tick();
        }
    }
    return 0;
}

/// Applies an effect without an ability, as a mine or a trap does. It happens in the next run of
/// `rts.abilities.apply`. Returns false if the game lacks the effect.
inline bool apply_effect(Tick& tick, const Impact& impact) {
    return detail::worked(tick, ss_tick_apply_effect(tick.handle(), &impact, sizeof impact));
}

/// Adds an effect with code of the game's own. `handler(ss::Tick&, const Impact&, ss::Span<const
/// ss::Entity> units)` runs after the effect that `row` describes, and gets the affected units.
template <class Handler>
Ref<Effect> add_effect(Builder& game, const char* name, const Effect& row, Handler handler) {
    const auto call = [](void* data, ss_tick* raw, const void* impact, const ss_entity* units,
                         std::size_t count) {
        Tick tick(raw);
        detail::contain(tick.to_c(), [&] {
            (*static_cast<Handler*>(data))(
                tick, *static_cast<const Impact*>(impact),
                Span<const Entity>(reinterpret_cast<const Entity*>(units), count));
        });
    };
    const ss_user user = detail::own_game_code(std::move(handler));
    ss_builder_effect(game.handle(), name, &row, sizeof row, call, &user);
    return Ref<Effect>(name);
}

}  // namespace ss::rts
