// The window's only way to the simulation: commands in, frames and a view out.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "../simulation/game.hpp"
#include "options.hpp"

namespace frontier::window {

/// A match on this machine alone, paced by the window's clock.
class LocalMatch {
public:
    static ss::Result<LocalMatch> open(const Options& options, ss::Plan plan);

    ss::Simulation& world() { return simulation_; }
    ss::Player player() const { return player_; }
    ss::Result<> advance(ss::Microseconds now, std::optional<ss::Frame>& frame);
    float blend(ss::Microseconds now) const;
    void toggle_pause() { is_paused_ = !is_paused_; }
    std::string status() const;

private:
    LocalMatch(const Options& options, ss::Plan plan, ss::Simulation simulation, ss::Viewer viewer);
    ss::Result<> step();
    ss::Microseconds tick_length() const;

    ss::Plan plan_;
    ss::Simulation simulation_;
    ss::Viewer viewer_;
    ss::Player player_;
    std::string bot_;
    /// Time that has passed, and that no tick has covered yet.
    ss::Microseconds owed_ = 0, last_now_ = 0;
    bool is_paused_ = false;
};

/// One seat of a match on a relay.
class RelayMatch {
public:
    static ss::Result<RelayMatch> open(const Options& options, const ss::Definition& game,
                                       const ss::Plan& plan);
    RelayMatch(RelayMatch&&) = default;
    /// Says goodbye, so that the others need not wait for a timeout.
    ~RelayMatch();

    ss::Client& world() { return client_; }
    ss::Player player() const { return player_; }
    ss::Result<> advance(ss::Microseconds now, std::optional<ss::Frame>& frame);
    float blend(ss::Microseconds now) const { return client_.interpolation(now).to_f32(); }
    void toggle_pause() { client_.set_paused(!is_paused_); }
    std::string status() const;

private:
    RelayMatch(ss::RelayLink link, ss::Client client)
        : link_(std::move(link)), client_(std::move(client)) {}

    ss::RelayLink link_;
    ss::Client client_;
    ss::Player player_ = ss::nobody;
    ss::Microseconds last_now_ = 0;
    std::optional<std::uint32_t> desync_tick_;
    bool is_loaded_ = false, is_paused_ = false;
};

/// Either kind. `ss::Simulation` and `ss::Client` have the same names, so little differs.
class Match {
public:
    /// Loads the scenario, and starts or joins. Its clock begins at 0.
    static ss::Result<Match> open(const Options& options);

    /// Runs the ticks that are due, and takes a frame if any was.
    ss::Result<> advance(ss::Microseconds now) {
        return std::visit([&](auto& kind) { return kind.advance(now, frame_); }, kind_);
    }
    /// The latest; none until the match has begun.
    const std::optional<ss::Frame>& frame() const { return frame_; }
    /// How far to show poses from their previous place to their current one.
    float blend(ss::Microseconds now) const {
        return std::visit([&](auto& kind) { return kind.blend(now); }, kind_);
    }

    /// Nobody for one who watches.
    ss::Player player() const {
        return std::visit([](auto& kind) { return kind.player(); }, kind_);
    }
    /// For questions such as `can_place`. It shows only what the player sees.
    ss::View view() {
        return std::visit([](auto& kind) { return kind.world().view().seen_by(kind.player()); },
                          kind_);
    }
    std::uint64_t hash() {
        return std::visit([](auto& kind) { return kind.world().hash(); }, kind_);
    }
    /// A few words for the top bar.
    std::string status() const {
        return std::visit([](auto& kind) { return kind.status(); }, kind_);
    }

    template <class Command>
    void submit(const Command& command, ss::Span<const ss::Entity> units) {
        if (units.empty() || player() == ss::nobody) return;
        std::visit([&](auto& kind) { kind.world().submit(kind.player(), command, units); }, kind_);
    }
    void toggle_pause() {
        std::visit([](auto& kind) { kind.toggle_pause(); }, kind_);
    }

private:
    template <class Kind>
    static ss::Result<Match> from(ss::Result<Kind> opened);
    explicit Match(std::variant<LocalMatch, RelayMatch> kind) : kind_(std::move(kind)) {}

    std::variant<LocalMatch, RelayMatch> kind_;
    std::optional<ss::Frame> frame_;
};

}  // namespace frontier::window
