// A match without a network: played by one player, or from a replay.
#pragma once

#include <memory>

#include "match.hpp"

namespace ss::unreal {

class LocalMatch final : public Match {
public:
    /// A slower machine plays slowly rather than falling ever further behind.
    static constexpr int most_ticks_in_a_frame = 32;

    /// With a replay, `simulation` is one that it started, and no input is taken.
    static Result<std::unique_ptr<LocalMatch>> create(Result<Simulation> simulation, Player viewer,
                                                      std::optional<Replay> replay = std::nullopt);
    LocalMatch(Simulation simulation, Viewer viewer, std::optional<Replay> replay);

    Progress advance(Microseconds now, Microseconds elapsed) override;
    Result<std::uint32_t> submit(const ss_type& type, const void* command,
                                 Span<const Entity> entities) override;
    Result<> hold(const ss_type& type, const void* input) override;
    Result<> set_paused(bool is_paused) override;
    Result<> set_speed(std::uint32_t percent) override;
    Result<> surrender() override;
    View view() const override { return simulation_.view(); }
    std::uint64_t hash() const override { return simulation_.hash(); }
    Result<SavedSnapshot> save() const override { return simulation_.save(); }
    Result<> start_recording(const std::string& path) override {
        return recording_.start(simulation_, path);
    }
    void use(const Services& services) override { services.attach(simulation_); }

private:
    bool step(Progress& progress);

    Simulation simulation_;
    Viewer viewer_;
    std::optional<Replay> replay_;
    /// Microseconds times the tick rate times the speed in percent, so that no rounding adds up.
    std::uint64_t owed_ = 0;
    std::uint32_t speed_percent_ = 100;
    bool is_paused_ = false, is_over_ = false;
};

/// Tick 0 of a new match, or the match in `saved`.
Result<Simulation> start_simulation(const Definition& game, const Setup& setup,
                                    const SavedSnapshot* saved);

}  // namespace ss::unreal
