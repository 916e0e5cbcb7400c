// The window's only way to the simulation: commands in, frames and a view out.
#pragma once

#include <optional>
#include <string>

#include "../simulation/game.hpp"
#include "options.hpp"

namespace frontier::window {

/// A match against a bot, or one seat of a match on a relay.
class Match {
public:
    /// Loads the scenario, and starts or joins. Its clock begins at 0.
    static ss::Result<Match> open(const Options& options);

    /// Runs the ticks that are due, and takes a frame if any was.
    ss::Result<> advance(ss::Microseconds now);
    /// The latest; none until the match has begun.
    const std::optional<ss::Frame>& frame() const { return session_.frame(); }
    /// How far to show poses from their previous place to their current one.
    float blend() const { return session_.interpolation().to_f32(); }

    /// Nobody for one who watches.
    ss::Player player() const { return session_.player(); }
    /// For questions such as `can_place`. It shows only what the player sees.
    ss::View view() const { return session_.view().seen_by(player()); }
    std::uint64_t hash() const { return session_.hash(); }
    /// A few words for the top bar.
    std::string status() const;

    template <class Command>
    void submit(const Command& command, ss::Span<const ss::Entity> units) {
        if (!units.empty() && player() != ss::nobody) session_.submit(command, units);
    }
    void toggle_pause() { session_.set_paused(!session_.is_paused()); }

private:
    Match(ss::Session session, std::string bot)
        : session_(std::move(session)), bot_(std::move(bot)) {}

    ss::Session session_;
    std::string bot_;
    std::optional<std::uint32_t> desync_tick_;
};

}  // namespace frontier::window
