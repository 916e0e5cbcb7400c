// Drives a match without a network: one that is played here, or a replay.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "driver.hpp"

namespace ss::detail {

class LocalDriver final : public Driver {
public:
    LocalDriver(Simulation sim, Viewer viewer, Player player, std::optional<Replay> replay)
        : world_(std::move(sim)), viewer_(std::move(viewer)), replay_(std::move(replay)) {
        seat.player = player;
        takes_input = !replay_;
        tell(SS_MATCH_LOADED);
    }

    void advance(Microseconds, Microseconds elapsed, Progress& progress) override {
        note_tick();
        if (!is_paused_) owed_ += elapsed * world_.view().tick_rate() * speed_percent_;
        std::uint64_t due = owed_ / owed_for_a_tick;
        owed_ %= owed_for_a_tick;
        if (due > most_ticks_in_a_frame) due = most_ticks_in_a_frame;
        for (; due != 0 && !is_stopped() && step(progress); --due) progress.has_new_frame = true;
        progress.events = std::exchange(events_, {});
        if (progress.find(SS_MATCH_LOADED)) progress.has_new_frame = true;
    }
    Result<Frame> take_frame() override { return viewer_.take_frame(); }
    Fixed interpolation() const override {
        return is_stopped() ? 1
                            : Fixed::from_ratio(static_cast<std::int64_t>(owed_), owed_for_a_tick);
    }

    ss_status submit(const ss_type& type, const void* command, const ss_entity* entities,
                     std::size_t count, std::uint32_t* sequence) override {
        return ss_sim_submit(world_.handle(), seat.player, &type, command, entities, count,
                             sequence);
    }
    ss_status hold(const ss_type& type, const void* input) override {
        return ss_sim_hold(world_.handle(), seat.player, &type, input);
    }
    Result<> set_paused(bool is_paused) override {
        is_paused_ = is_paused;
        tell(SS_MATCH_PACE);
        return std::monostate{};
    }
    Result<> set_speed(std::uint32_t percent) override {
        if (percent < 10 || percent > 1600) return Error{SS_LIMIT, "a speed is 10 to 1600 percent"};
        speed_percent_ = percent;
        tell(SS_MATCH_PACE);
        return std::monostate{};
    }
    Result<> surrender() override {
        return world_.set_presence(seat.player, Presence::surrendered);
    }
    Result<> set_bot(Player player, const std::string& name) override {
        if (player == nobody || player > world_.view().player_count()) {
            return Error{SS_UNKNOWN_PLAYER, "there is no player " + std::to_string(player)};
        }
        bots_.resize(world_.view().player_count());
        bots_[player - 1u] = name;
        return std::monostate{};
    }
    Result<> follow(Plan plan) override {
        plan_ = std::move(plan);
        return std::monostate{};
    }
    Result<> seek(std::uint32_t tick) override {
        if (!replay_) return Driver::seek(tick);
        if (recorder_) return Error{SS_REFUSED, "a replay cannot seek while it is being recorded"};
        Result<> sought = replay_->seek(world_, tick);
        if (!sought) return sought;
        is_over_ = false;
        tell(SS_MATCH_LOADED);
        return sought;
    }

    View view() const override { return world_.view(); }
    std::uint64_t hash() const override { return world_.hash(); }
    Result<SavedSnapshot> save() const override { return world_.save(); }
    Result<Drawing> draw(const char* id) const override { return world_.draw(id, seat.player); }
    Result<> start_recording(const std::string& path) override {
        recorder_.reset();
        Result<Recorder> created = Recorder::create_file(world_, path.c_str());
        if (!created) return created.error();
        recorder_ = std::move(*created);
        return std::monostate{};
    }
    Result<> stop_recording() override {
        if (!recorder_) return not_recording();
        return std::exchange(recorder_, std::nullopt)->finish();
    }
    void use(const Services& services) override { lend(services, world_); }
    Simulation* simulation() override { return &world_; }

private:
    static constexpr std::int64_t owed_for_a_tick = 100'000'000;
    // A slower machine plays slowly, rather than falling ever further behind.
    static constexpr std::uint64_t most_ticks_in_a_frame = 32;

    bool is_stopped() const { return is_over_ || world_.tick() >= last_tick; }

    MatchEvent& tell(std::uint32_t kind) {
        MatchEvent& event = events_.emplace_back();
        event.kind = kind;
        event.tick = world_.tick();
        event.is_paused = is_paused_;
        event.speed_percent = speed_percent_;
        return event;
    }

    Error run_tick() {
        if (replay_) {
            const Result<bool> stepped = replay_->step(world_);
            const bool has_ended = stepped.has_value() && !*stepped;
            return has_ended ? Error{SS_ABSENT, "the replay has ended"} : stepped.error();
        }
        if (plan_) {
            if (const Result<> submitted = plan_->submit(world_); !submitted)
                return submitted.error();
        }
        Player player = nobody;
        for (const std::string& bot : bots_) {
            ++player;
            if (bot.empty()) continue;
            if (const Result<> played = world_.play_bot(player, bot.c_str()); !played)
                return played.error();
        }
        return world_.step().error();
    }

    bool step(Progress& progress) {
        if (const Error stop = run_tick(); stop.status != SS_OK) {
            is_over_ = true;
            MatchEvent& closed = tell(SS_MATCH_CLOSED);
            closed.reason = stop.status == SS_ABSENT ? SS_REASON_LEFT : SS_REASON_SIMULATION;
            closed.message = stop.message;
            return false;
        }
        note_tick();
        if (recorder_) {
            const Result<> recorded = recorder_->record(world_);
            progress.recording_error = recorded.error().message;
            if (!recorded) recorder_.reset();
        }
        return true;
    }

    Simulation world_;
    Viewer viewer_;
    std::optional<Replay> replay_;
    std::optional<Plan> plan_;
    std::optional<Recorder> recorder_;
    // By seat, from player 1.
    std::vector<std::string> bots_;
    std::vector<MatchEvent> events_;
    // Time not yet simulated, in microseconds times the tick rate times the speed in percent, so
    // that no rounding error builds up.
    std::uint64_t owed_ = 0;
    std::uint32_t speed_percent_ = 100;
    bool is_paused_ = false, is_over_ = false;
};

}  // namespace ss::detail
