// Hooks that let a module set up each new unit.
#pragma once

#include "rts.hpp"

namespace ss::rts {

/// When a hook sees a new unit. Within a stage, hooks run in the order of their IDs.
enum class UnitStage : std::uint32_t {
    /// For giving it components. Those that its type carries are added next, and replace these.
    equip = SS_UNIT_STAGE_EQUIP,
    /// For changing its numbers, as modifiers do.
    adjust = SS_UNIT_STAGE_ADJUST,
    /// The unit has everything that its type and the strategy modules give it.
    ready = SS_UNIT_STAGE_READY,
};

/// Calls `hook(ss::Tick&, ss::Entity, const UnitType&)` for each unit as it is spawned, by a
/// set-up, a system or a trigger. The unit has its owner, its transform and its `Unit` by then.
template <class Hook>
void on_new_unit(Builder& game, const char* id, UnitStage stage, Hook hook) {
    const auto call = [](void* data, ss_tick* raw, ss_entity unit, const void* type) {
        Tick tick(raw);
        detail::contain(tick.to_c(), [&] {
            (*static_cast<Hook*>(data))(tick, Entity::from_c(unit),
                                        *static_cast<const UnitType*>(type));
        });
    };
    const ss_user user = detail::own_game_code(std::move(hook));
    ss_builder_on_new_unit(game.handle(), id, static_cast<std::uint32_t>(stage), call, &user);
}

}  // namespace ss::rts
