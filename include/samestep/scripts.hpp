// Sandboxed scripts, which are saved and rolled back with the match.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "builder.hpp"
#include "simulation.hpp"

namespace ss::detail {

inline Result<std::string> script_text(ss_status status, ss_bytes* const& text) {
    if (status != SS_OK) return last_error(status);
    return take_bytes<std::string>(text);
}

}  // namespace ss::detail

namespace ss::scripts {

/// Adds the module `sim.scripts` and the triggers module, unless the game has them. Scripts may do
/// what triggers may, and nothing else until the game allows it. To use a scenario's `scripts` key,
/// pass the builder to `Scenario::load`.
inline void install(Builder& game) { ss_builder_install_scripts(game.handle()); }

/// Lets scripts write the components, singletons and lists, and emit the events, whose IDs match
/// `pattern`: an ID, or a prefix followed by `*`. A prefix never matches the library's own types.
inline void allow_script_writes(Builder& game, const char* pattern) {
    ss_builder_allow_script_writes(game.handle(), pattern);
}

/// Lets scripts submit, for any player, the commands whose IDs match `pattern`: an ID, or a
/// prefix followed by `*`.
inline void allow_script_commands(Builder& game, const char* pattern) {
    ss_builder_allow_script_commands(game.handle(), pattern);
}

/// One script of a match.
struct Script {
    /// The name under which its storage is kept.
    const char* name;
    /// A WebAssembly module, which may be untrusted.
    std::string_view bytes;
};

/// Sets a match's scripts, in this order. If one is refused, the set-up is unchanged.
[[nodiscard]] inline Result<> set_scripts(Setup& setup, const Definition& game,
                                          const std::vector<Script>& all) {
    std::vector<ss_script> raw;
    raw.reserve(all.size());
    for (const Script& one : all) raw.push_back({one.name, one.bytes.data(), one.bytes.size()});
    return detail::result_of(
        ss_setup_set_scripts(setup.handle(), game.handle(), raw.data(), raw.size()));
}

/// Replaces the match's scripts with those of `setup`, unless they are the same. Only the old
/// scripts' storage is kept. Each script's top level runs again, and then each `onLoad`. Returns
/// their log. If one fails, nothing changes.
[[nodiscard]] inline Result<std::string> migrate_scripts(Simulation& simulation,
                                                         const Setup& setup) {
    ss_bytes* text = nullptr;
    return detail::script_text(ss_sim_migrate_scripts(simulation.handle(), setup.handle(), &text),
                               text);
}

/// What scripts logged in the last tick, and their faults, one on each line.
[[nodiscard]] inline Result<std::string> script_log(const View& view) {
    ss_bytes* text = nullptr;
    return detail::script_text(ss_view_script_log(view.to_c(), &text), text);
}

/// A line for each key of the scripts' storage, each callback's work and each recent fault.
[[nodiscard]] inline Result<std::string> script_report(const View& view) {
    ss_bytes* text = nullptr;
    return detail::script_text(ss_view_script_report(view.to_c(), &text), text);
}

}  // namespace ss::scripts
