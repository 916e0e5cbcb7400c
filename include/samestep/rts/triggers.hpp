// Triggers: loading them, receiving their messages, and adding a game's own actions and functions.
#pragma once

#include <string_view>

#include "../builder.hpp"
#include "../simulation.hpp"
#include "records.hpp"

/// The arguments of an action or a function that a game adds to triggers, which call it by its ID.
#define SAMESTEP_TRIGGER_CALL(T, ...) SAMESTEP_DESCRIBE_(trigger_call, T, __VA_ARGS__)

namespace ss::detail {

// The described struct that an action or a function takes second.
template <class Context, class Fields, class... Rest>
Bare<Fields> call_fields(TypeList<Context, Fields, Rest...>);
template <class Run>
using CallFields = decltype(call_fields(ParametersOf<Run>{}));

template <class Run, class Add, class Call>
void add_trigger_call(Builder& game, Add add, Call call, Run run) {
    static_cast<void>(type_as<CallFields<Run>, Role::trigger_call>());
    const FullType type{Of<CallFields<Run>>{}};
    const ss_user user = own_game_code(std::move(run));
    add(game.handle(), type.get(), call, &user);
}

}  // namespace ss::detail

namespace ss::rts {

/// Adds the module `rts.triggers`, after the other strategy modules, unless the game has it. A
/// scenario that has triggers does this itself.
inline void install_triggers(Builder& game) { ss_builder_install_triggers(game.handle()); }

/// Loads a match's triggers from the bytes of a JSON file. They are checked against the game, and
/// against the set-up's players and starting units. `path` names the file in errors.
[[nodiscard]] inline Result<> set_triggers(Setup& setup, const Definition& game, const char* path,
                                           std::string_view file) {
    return detail::result_of(
        ss_setup_set_triggers(setup.handle(), game.handle(), path, file.data(), file.size()));
}

/// Lets triggers say `call game.heal(points: 5) on units`, with
/// `run(ss::Tick&, const Heal&, ss::Span<const ss::Entity> units)`. Fields that the call leaves out
/// keep their defaults. The units are alive and in order.
template <class Run>
void add_trigger_action(Builder& game, Run run) {
    const auto call = [](void* data, ss_tick* raw, const void* fields, const ss_entity* units,
                         std::size_t count) {
        Tick tick(raw);
        detail::contain(tick.to_c(), [&] {
            (*static_cast<Run*>(data))(
                tick, *static_cast<const detail::CallFields<Run>*>(fields),
                Span<const Entity>(reinterpret_cast<const Entity*>(units), count));
        });
    };
    detail::add_trigger_call(game, ss_builder_trigger_action, call, std::move(run));
}

/// Lets expressions say `game.threat(at: point)`, with `ss::Fixed run(const ss::View&, const
/// Threat&)`.
template <class Run>
void add_trigger_function(Builder& game, Run run) {
    const auto call = [](void* data, ss_view view, const void* fields) {
        Fixed result = 0;
        detail::contain(view, [&] {
            result = (*static_cast<Run*>(data))(
                View(view), *static_cast<const detail::CallFields<Run>*>(fields));
        });
        return result.raw();
    };
    detail::add_trigger_call(game, ss_builder_trigger_function, call, std::move(run));
}

}  // namespace ss::rts
