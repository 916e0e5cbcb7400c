// Scenario files: a match, and what its players do, in TOML.
#pragma once

#include <cerrno>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "builder.hpp"
#include "client.hpp"
#include "detail/utf8.hpp"
#include "simulation.hpp"

namespace ss {

namespace detail {

// Stops reading just past the size limit, which is enough for the scenario to refuse the file.
inline Result<std::string> read_scenario_file(const char* path) {
    const auto failure = [] {
        return Error{SS_INVALID_ARGUMENT, std::generic_category().message(errno)};
    };
    std::FILE* file = open_for_reading(path);
    if (!file) return failure();
    std::string bytes;
    char block[4096];
    for (std::size_t got = 1; got != 0 && bytes.size() <= SS_SCENARIO_MAX_FILE_BYTES;) {
        got = std::fread(block, 1, sizeof block, file);
        bytes.append(block, got);
    }
    Result<std::string> result = std::move(bytes);
    if (std::ferror(file)) result = failure();
    std::fclose(file);
    return result;
}

}  // namespace detail

/// The living units of a scenario's group, whoever owns them, in entity order.
inline std::vector<Entity> units_in_group(const View& view, const std::string& name) {
    std::vector<Entity> units;
    for (std::size_t count = 64; units.size() != count;) {
        units.resize(count);
        const ss_status status = ss_view_units_in_group(view.to_c(), name.c_str(),
                                                        reinterpret_cast<ss_entity*>(units.data()),
                                                        units.size(), &count);
        if (!detail::worked(view, status)) return {};
        if (count < units.size()) units.resize(count);
    }
    return units;
}

/// A scenario checked against one game. It serves any number of simulations, restored ones too.
class Plan {
public:
    /// Takes ownership.
    explicit Plan(ss_plan* raw) : raw_(raw) {}
    ss_plan* handle() const { return raw_.get(); }

    /// A copy of the seed, seats, map and starting units.
    Setup setup() const {
        ss_setup* copy = nullptr;
        ss_plan_setup(handle(), &copy);
        return Setup(copy);
    }
    /// Warnings about entries that have no effect, such as an order after the scenario's `ticks`.
    std::vector<std::string> warnings() const {
        std::vector<std::string> all;
        while (const char* next = ss_plan_warning(handle(), all.size())) all.emplace_back(next);
        return all;
    }
    /// A new match at tick 0. If units find no room, the error points at their entry.
    [[nodiscard]] Result<Simulation> start() const {
        return detail::create<Simulation, ss_sim>(ss_plan_start, handle());
    }
    /// Submits what every player and bot does on the next tick. Call it before each step.
    Result<> submit(Simulation& simulation) const {
        return detail::result_of(ss_plan_submit(handle(), simulation.handle()));
    }
    /// Sends the orders, commands and inputs of a client's seats that have come due, each once.
    /// Call it each frame. They run on their scheduled tick, or a little later if they arrive late.
    Result<> feed(Client& client) const {
        return detail::result_of(ss_plan_feed(handle(), client.handle()));
    }
    /// `Client::set_bot` for each seat that the scenario gives a bot.
    Result<> set_bots(Client& client) const {
        return detail::result_of(ss_plan_set_bots(handle(), client.handle()));
    }

private:
    detail::Owned<ss_plan, ss_plan_free> raw_;
};

/// A scenario file. The message for a mistake in it begins `file:line:column:`.
class Scenario {
public:
    /// Reads a scenario, and the files that it names, from the file system.
    [[nodiscard]] static Result<Scenario> load(const std::string& path) {
        const Result<std::string> bytes = detail::read_scenario_file(path.c_str());
        if (!bytes) return Error{bytes.error().status, path + ": " + bytes.error().message};
        return with_needed_files(parse(path, *bytes));
    }
    /// The same for a game that has installed a module whose keys name files, such as scripts.
    [[nodiscard]] static Result<Scenario> load(const std::string& path, Builder& game) {
        Result<Scenario> scenario = load(path);
        if (!scenario) return scenario;
        if (const Result<> used = scenario->use_modules_of(game); !used) return used.error();
        return with_needed_files(std::move(scenario));
    }
    /// Reads a scenario from bytes. `path` names it in errors, and the files that it names are
    /// relative to that path.
    [[nodiscard]] static Result<Scenario> parse(const std::string& path, std::string_view bytes) {
        return detail::create<Scenario, ss_scenario>(ss_scenario_parse, path.c_str(), bytes.data(),
                                                     bytes.size());
    }
    /// Takes ownership.
    explicit Scenario(ss_scenario* raw) : raw_(raw) {}
    ss_scenario* handle() const { return raw_.get(); }

    /// Lets the scenario use the modules of `game` whose keys name files, such as `scripts`. Call
    /// it before `configure`, and then supply the files that the scenario needs.
    [[nodiscard]] Result<> use_modules_of(Builder& game) {
        return detail::result_of(ss_scenario_use_modules_of(handle(), game.handle()));
    }
    /// The path of the next file that the scenario needs, or null once it has them all. The pointer
    /// is valid until that file is supplied.
    const char* needed_file() const { return ss_scenario_needed_file(handle()); }
    /// Supplies the contents of the file that `needed_file` names.
    [[nodiscard]] Result<> give_file(std::string_view bytes) {
        return detail::result_of(ss_scenario_give_file(handle(), bytes.data(), bytes.size()));
    }
    /// Makes the error for a needed file that cannot be read. It points at the key that names the
    /// file.
    Error file_error(const std::string& cause) const {
        return detail::last_error(ss_scenario_file_error(handle(), cause.c_str()));
    }

    /// The tick on which the match ends, if the file says.
    std::optional<std::uint32_t> ticks() const {
        std::uint32_t last = 0;
        if (ss_scenario_ticks(handle(), &last) != SS_OK) return std::nullopt;
        return last;
    }
    /// The name of each group, once, in the order of the entries. See `units_in_group`.
    std::vector<std::string> groups() const {
        std::vector<std::string> all;
        while (const char* next = ss_scenario_group(handle(), all.size())) all.emplace_back(next);
        return all;
    }
    /// Replaces the file's seed in later plans.
    void set_seed(std::uint64_t seed) { ss_scenario_set_seed(handle(), seed); }

    /// Applies the scenario's settings and content to a game, and installs the strategy modules if
    /// the scenario needs them. Call it after the game's own declarations. `freeze` reports any
    /// error.
    void configure(Builder& game) const { ss_scenario_configure(handle(), game.handle()); }
    /// `Builder::freeze`, with errors that point at the scenario's value that caused them.
    [[nodiscard]] Result<Definition> freeze(Builder& game) const {
        if (!game.handle()) return game.freeze();
        return detail::create<Definition, ss_definition>(ss_scenario_freeze, handle(),
                                                         game.handle());
    }
    /// Checks the rest of the file against the game that it configured.
    [[nodiscard]] Result<Plan> plan(const Definition& game) const {
        return detail::create<Plan, ss_plan>(ss_scenario_plan, handle(), game.handle());
    }

private:
    static Result<Scenario> with_needed_files(Result<Scenario> scenario) {
        while (const char* needed = scenario ? scenario->needed_file() : nullptr) {
            const Result<std::string> file = detail::read_scenario_file(needed);
            if (!file) return scenario->file_error(file.error().message);
            if (const Result<> given = scenario->give_file(*file); !given) return given.error();
        }
        return scenario;
    }

    detail::Owned<ss_scenario, ss_scenario_free> raw_;
};

}  // namespace ss
