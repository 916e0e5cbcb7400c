// The command line for a C++ game. Link libsamestep_tools.a instead of libsamestep.a.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "../samestep.hpp"
#include "arguments.hpp"
#include "detail/tools_bridge.hpp"

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4702)  // See detail/callback.hpp.
#endif

namespace ss::tools {

namespace detail {

// Calls `use` with `define` in the form that every function of the bridge takes.
template <class Define, class Use>
auto with_game(const Define& define, const Use& use) {
    struct Closure {
        const Define& define;
        mutable std::string failure;
    };
    const auto call = [](const void* data, ss_builder* raw) noexcept -> const char* {
        const Closure& closure = *static_cast<const Closure*>(data);
        Builder game(raw);
#if SAMESTEP_HAS_EXCEPTIONS_
        try {
            closure.define(game);
        } catch (const std::exception& error) {
            return closure.failure.assign("threw: ").append(error.what()).c_str();
        } catch (...) {
            return "threw an exception";
        }
#else
        closure.define(game);
#endif
        return nullptr;
    };
    const Closure closure{define, {}};
    return use(Game(call, &closure, SS_ABI_VERSION));
}

}  // namespace detail

/// Runs the command in `argv` on the game that `define(ss::Builder&)` declares, and returns the
/// exit status: 0 fine, 1 a difference was found, 2 bad input or usage.
template <class Define>
int main(int argc, const char* const* argv, const Define& define) {
    const std::vector<std::string> words = utf8_arguments(argc, argv);
    std::vector<rust::Slice<const std::uint8_t>> arguments;
    arguments.reserve(words.size());
    for (const std::string& word : words) {
        arguments.emplace_back(reinterpret_cast<const std::uint8_t*>(word.data()), word.size());
    }
    return detail::with_game(define, [&](const detail::Game& game) {
        return detail::run_main({arguments.data(), arguments.size()}, game);
    });
}

}  // namespace ss::tools

#ifdef _MSC_VER
#pragma warning(pop)
#endif
