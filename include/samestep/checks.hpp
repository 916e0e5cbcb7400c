// The determinism checks, for a game's own tests. Link libsamestep_tools.a instead of
// libsamestep.a.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools.hpp"

namespace ss::tools {

/// One value that two states disagree on.
struct StateDifference {
    /// "entity 12v1", "player 2", "timer 7" or "world".
    std::string holder;
    /// The stable ID of its type, and the field: "position.x", "[3].target".
    std::string id, field;
    /// The value on each side; empty where that side lacks it.
    std::optional<std::string> a, b;
};

/// How many numbers each side had drawn from one stream.
struct Draws {
    std::string stream;
    std::uint64_t a = 0, b = 0;
};

/// The first thing that went wrong in a run.
struct Finding {
    std::uint32_t tick = 0;
    /// What had just run: "system", "effects", "message", "command", "timer", or "outside" for none
    /// of those. If only whole ticks were compared, it is "network" for a difference between
    /// clients, and otherwise "unknown".
    std::string stage;
    /// The stable ID of that system, command or message; otherwise empty.
    std::string system;
    /// What went wrong, in words.
    std::string cause;
    /// The parts of the state at fault, such as "component game.health".
    std::vector<std::string> sections;
    /// The names of the two runs that the values `a` and `b` come from.
    std::vector<std::string> sides;
    /// The first twenty values that differ, of `total`.
    std::vector<StateDifference> differences;
    std::size_t total = 0;
    /// The random streams from which the two sides had drawn different counts.
    std::vector<Draws> draws;
    /// A command line that reproduces it.
    std::string reproduce;
};

/// One check of one seed.
struct CheckResult {
    /// "twice", "threads-8", "restore" and so on.
    std::string name;
    std::uint64_t seed = 0;
    /// Whether the check could not run. This does not count as a failure.
    bool skipped = false;
    /// Empty if the check passed.
    std::optional<Finding> finding;
};

/// What `run_checks` found.
struct CheckReport {
    /// Whether every check passed or was skipped.
    bool ok = false;
    /// The earliest tick on which a check failed.
    std::optional<std::uint32_t> diverged_at;
    std::vector<CheckResult> checks;
    /// The code that never ran, and so was not checked.
    std::vector<std::string> commands_never_run, systems_never_run, systems_never_writing;
    std::vector<std::string> messages_never_run, notes;
    /// The whole report as the command prints it, for an assertion's message.
    std::string text;
};

namespace detail {

// The archive may be built against another standard library, so its conversions are not used.
inline std::string from_bridge(const rust::String& text) { return {text.data(), text.size()}; }
inline Draws from_bridge(const RawDraws& raw) { return {from_bridge(raw.stream), raw.a, raw.b}; }
inline StateDifference from_bridge(const RawDifference& raw);
inline Finding from_bridge(const RawFinding& raw);
inline CheckResult from_bridge(const RawCheck& raw);
inline std::uint32_t from_bridge(std::uint32_t number) { return number; }

template <class Raw>
auto from_bridge(const rust::Vec<Raw>& items) {
    std::vector<decltype(from_bridge(items[0]))> converted;
    converted.reserve(items.size());
    for (const Raw& item : items) converted.push_back(from_bridge(item));
    return converted;
}

// The bridge has no optional type, so it passes a vector of at most one.
template <class Raw>
auto optional_from_bridge(const rust::Vec<Raw>& items) {
    return items.empty() ? std::nullopt : std::make_optional(from_bridge(items[0]));
}

inline StateDifference from_bridge(const RawDifference& raw) {
    return {from_bridge(raw.holder), from_bridge(raw.id), from_bridge(raw.field),
            optional_from_bridge(raw.a), optional_from_bridge(raw.b)};
}

inline Finding from_bridge(const RawFinding& raw) {
    return {raw.tick,
            from_bridge(raw.stage),
            from_bridge(raw.system),
            from_bridge(raw.cause),
            from_bridge(raw.sections),
            from_bridge(raw.sides),
            from_bridge(raw.differences),
            raw.total,
            from_bridge(raw.draws),
            from_bridge(raw.reproduce)};
}

inline CheckResult from_bridge(const RawCheck& raw) {
    return {from_bridge(raw.name), raw.seed, raw.skipped, optional_from_bridge(raw.finding)};
}

}  // namespace detail

/// Runs `samestep check` on the game that `define(ss::Builder&)` declares. `arguments` are what
/// follows `check` on the command line. It fails only on a bad scenario, flag or declaration.
///
/// The check in a new process needs "--program" and the path of a program whose `main` calls
/// `ss::tools::main`. Without that it is reported as skipped.
template <class Define>
[[nodiscard]] Result<CheckReport> run_checks(const std::vector<std::string>& arguments,
                                             const Define& define) {
    std::vector<rust::Slice<const std::uint8_t>> words;
    words.reserve(arguments.size());
    for (const std::string& word : arguments) {
        words.emplace_back(reinterpret_cast<const std::uint8_t*>(word.data()), word.size());
    }
    const detail::RawReport raw = detail::with_game(define, [&](const detail::Game& game) {
        return detail::run_checks({words.data(), words.size()}, game);
    });
    if (!raw.has_run) return Error{SS_INVALID_ARGUMENT, detail::from_bridge(raw.text)};
    return CheckReport{raw.ok,
                       detail::optional_from_bridge(raw.diverged_at),
                       detail::from_bridge(raw.checks),
                       detail::from_bridge(raw.commands_never_run),
                       detail::from_bridge(raw.systems_never_run),
                       detail::from_bridge(raw.systems_never_writing),
                       detail::from_bridge(raw.messages_never_run),
                       detail::from_bridge(raw.notes),
                       detail::from_bridge(raw.text)};
}

}  // namespace ss::tools
