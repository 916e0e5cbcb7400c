// Dealing damage, and choosing targets.
#pragma once

#include <optional>
#include <utility>

#include "../builder.hpp"
#include "units.hpp"

namespace ss::rts {

/// Queues damage for this tick, or for the next one if "rts.combat.resolve" has already run.
inline void deal(Tick& tick, const Damage& blow) { tick.list<Damage>(world).push(blow); }

/// The same from a parallel system.
inline void deal(Step& step, const Damage& blow) {
    const ss_type* type = &detail::type_of<Damage>;
    detail::worked(step, ss_step_send(step.handle(), blow.target.to_c(), type, &blow));
}

/// Whether any of a unit's weapons can hurt `target`, ignoring range and visibility.
inline bool can_hit(const View& view, Entity unit, Entity target) {
    bool answer = false;
    detail::worked(view, ss_view_can_hit(view.to_c(), unit.to_c(), target.to_c(), &answer));
    return answer;
}

/// An enemy that a weapon could pick.
struct Candidate {
    /// The unit that has the weapon.
    Entity shooter;
    /// The enemy, which the shooter's player sees.
    Entity target;
    /// Which of the shooter's weapons; 0 for the first.
    std::uint32_t weapon;
    /// The priority from the target's `Hitbox`, or the one that an earlier hook returned.
    std::int32_t priority;
};

/// Calls `std::optional<std::int32_t> hook(const ss::View&, const Candidate&)` for each enemy that
/// a weapon could target. The hook returns the enemy's priority, or nothing to rule it out. An
/// attack order bypasses the hooks. Hooks run in the order of their IDs.
template <class Hook>
void on_target_choice(Builder& game, const char* id, Hook hook) {
    const auto call = [](void* data, ss_view view, ss_target_candidate* raw) {
        std::optional<std::int32_t> priority;
        detail::contain(view, [&] {
            const Candidate candidate{Entity::from_c(raw->shooter), Entity::from_c(raw->target),
                                      raw->weapon, raw->priority};
            priority = (*static_cast<Hook*>(data))(View(view), candidate);
        });
        raw->priority = priority.value_or(0);
        return priority.has_value();
    };
    const ss_user user = detail::own_game_code(std::move(hook));
    ss_builder_on_target_choice(game.handle(), id, call, &user);
}

}  // namespace ss::rts
