#include "match.hpp"

namespace frontier::window {

ss::Result<LocalMatch> LocalMatch::open(const Options& options, ss::Plan plan) {
    auto simulation = plan.start();
    if (!simulation) return simulation.error();
    auto viewer = simulation->open_viewer(options.watches ? ss::nobody : 1);
    if (!viewer) return viewer.error();
    return LocalMatch(options, std::move(plan), std::move(*simulation), std::move(*viewer));
}

LocalMatch::LocalMatch(const Options& options, ss::Plan plan, ss::Simulation simulation,
                       ss::Viewer viewer)
    : plan_(std::move(plan)),
      simulation_(std::move(simulation)),
      viewer_(std::move(viewer)),
      player_(options.watches ? ss::nobody : 1),
      bot_(options.bot) {}

ss::Microseconds LocalMatch::tick_length() const {
    return 1'000'000 / simulation_.view().tick_rate();
}

ss::Result<> LocalMatch::step() {
    if (player_ == ss::nobody) {
        if (auto submitted = plan_.submit(simulation_); !submitted) return submitted;
    } else {
        for (ss::Player seat = 2; seat <= simulation_.view().player_count(); ++seat) {
            if (auto played = simulation_.play_bot(seat, bot_.c_str()); !played) return played;
        }
    }
    return simulation_.step();
}

ss::Result<> LocalMatch::advance(ss::Microseconds now, std::optional<ss::Frame>& frame) {
    // After a long hitch the match goes on from where it was, rather than rushing ahead.
    constexpr ss::Microseconds longest_hitch = 1'000'000;
    if (!is_paused_) owed_ += std::min(now - last_now_, longest_hitch);
    last_now_ = now;
    for (; owed_ >= tick_length(); owed_ -= tick_length()) {
        if (auto stepped = step(); !stepped) return stepped;
    }
    if (!frame || frame->tick() != simulation_.tick()) frame = *viewer_.take_frame();
    return std::monostate{};
}

float LocalMatch::blend(ss::Microseconds) const { return real(owed_) / real(tick_length()); }

std::string LocalMatch::status() const {
    if (is_paused_) return "paused";
    return player_ == ss::nobody ? "watching" : "against the " + bot_ + " bot";
}

}  // namespace frontier::window
