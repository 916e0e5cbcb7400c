// The window's command line.
#pragma once

#include <string>
#include <vector>

#include "geometry.hpp"

namespace frontier::window {

inline constexpr const char* usage =
    "usage: frontier SCENARIO [--bot easy|normal|hard] [--watch]\n"
    "       frontier SCENARIO --relay HOST:PORT [--certificate HEX] [--match NAME]\n"
    "                [--watch | --allow-spectators]\n";

struct Options {
    std::string scenario, bot = "normal";
    std::string relay, certificate, match = "frontier";
    /// Without a seat: the scenario's own bots play, or a relay's players.
    bool watches = false;
    bool allows_spectators = false;

    static ss::Result<Options> parse(const std::vector<std::string>& words) {
        const auto mistake = [](std::string text) {
            return ss::Error{SS_INVALID_ARGUMENT, std::move(text)};
        };
        Options options;
        for (std::size_t next = 0; next < words.size(); ++next) {
            const std::string& word = words[next];
            if (std::string* value = options.value_of(word)) {
                if (++next == words.size()) return mistake(word + " needs a value");
                *value = words[next];
            } else if (word == "--watch") {
                options.watches = true;
            } else if (word == "--allow-spectators") {
                options.allows_spectators = true;
            } else if (options.scenario.empty() && word[0] != '-') {
                options.scenario = word;
            } else {
                return mistake("unexpected `" + word + "`");
            }
        }
        if (options.scenario.empty()) return mistake("name a scenario, such as duel.toml");
        return options;
    }

private:
    std::string* value_of(const std::string& flag) {
        if (flag == "--bot") return &bot;
        if (flag == "--relay") return &relay;
        if (flag == "--certificate") return &certificate;
        return flag == "--match" ? &match : nullptr;
    }
};

}  // namespace frontier::window
