// Drives a client, whatever carries its packets.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "../quic.hpp"
#include "driver.hpp"

namespace ss::detail {

class NetworkDriver : public Driver {
public:
    NetworkDriver(Microseconds now, Client joining) : client_(std::move(joining)), now_(now) {}

    void advance(Microseconds now, Microseconds, Progress& progress) override {
        now_ = now;
        receive();
        for (int ticks = 0; ticks != most_ticks_in_a_frame && step(); ++ticks) {
            progress.has_new_frame = true;
        }
        if (plan_) plan_->feed(client_);
        send();
        poll_events(progress);
        record(progress);
    }
    Result<Frame> take_frame() override { return client_.take_frame(seat.player); }
    Fixed interpolation() const override { return client_.interpolation(now_); }

    ss_status submit(const ss_type& type, const void* command, const ss_entity* entities,
                     std::size_t count, std::uint32_t* sequence) override {
        return ss_client_submit(client_.handle(), seat.player, &type, command, entities, count,
                                sequence);
    }
    ss_status hold(const ss_type& type, const void* input) override {
        return ss_client_hold(client_.handle(), seat.player, &type, input);
    }
    Result<> set_paused(bool is_paused) override { return client_.set_paused(is_paused); }
    Result<> set_speed(std::uint32_t percent) override { return client_.set_speed(percent); }
    Result<> surrender() override { return client_.surrender(seat.player); }
    Result<> set_bot(Player player, const std::string& name) override {
        return client_.set_bot(player, name.empty() ? nullptr : name.c_str());
    }
    Result<> follow(Plan plan) override { return plan_.emplace(std::move(plan)).set_bots(client_); }

    View view() const override { return client_.view(); }
    std::uint64_t hash() const override { return client_.hash(); }
    Result<SavedSnapshot> save() const override { return client_.save(); }
    Result<Drawing> draw(const char* id) const override { return client_.draw(id, seat.player); }
    Result<> start_recording(const std::string& path) override {
        recorder_.reset();
        path_ = path;
        files_ = 0;
        return is_loaded_ ? open_next_file() : std::monostate{};
    }
    Result<> stop_recording() override {
        if (std::exchange(path_, {}).empty()) return not_recording();
        if (!recorder_) return std::monostate{};
        return result_of(ss_client_recorder_finish(std::exchange(recorder_, nullptr).get()));
    }
    void use(const Services& services) override { lend(services, client_); }
    Client* client() override { return &client_; }

    // Tells the authority, so that the others need not wait for a timeout.
    void leave() {
        client_.disconnect();
        send();
    }
    virtual void wait(Microseconds) {}

protected:
    virtual void receive() {}
    // Updates the client, and passes its packets on.
    virtual void send() = 0;
    virtual void poll_events(Progress& progress) {
        while (std::optional<MatchEvent> event = client_.poll_event()) {
            // A seat that it has only taken over has no token.
            if (event->kind == SS_MATCH_SEATED && event->seat.has_token &&
                (seat.player == nobody || seat.player == event->seat.player)) {
                seat = event->seat;
            }
            if (event->kind == SS_MATCH_LOADED) progress.has_new_frame = is_loaded_ = true;
            if (event->kind == SS_MATCH_DESYNC) {
                Result<SavedSnapshot> bundle = client_.take_desync_bundle();
                if (bundle) progress.desync_bundle = std::move(*bundle);
            }
            progress.events.push_back(std::move(*event));
        }
    }

    Client client_;
    Microseconds now_;

private:
    // A peer that is far behind catches up over several frames.
    static constexpr int most_ticks_in_a_frame = 64;

    bool step() {
        const bool has_world = is_loaded_ || client_.hash() != 0;
        if (has_world) note_tick();
        if (client_.view().tick() >= last_tick) return false;
        // Otherwise the first file would begin after the first ticks.
        if (!path_.empty() && files_ == 0 && has_world) failure_ = open_next_file().error();
        const bool has_stepped = client_.step(now_);
        if (has_stepped) note_tick();
        return has_stepped;
    }

    // `match.replay`, then `match-2.replay`, and so on.
    Result<> open_next_file() {
        std::string path = path_;
        if (++files_ > 1) {
            const std::size_t mark = path.find_last_of("./\\");
            const bool has_extension = mark != std::string::npos && path[mark] == '.';
            path.insert(has_extension ? mark : path.size(), "-" + std::to_string(files_));
        }
        recorder_.reset();
        ss_client_recorder* opened = nullptr;
        const ss_status status = ss_client_recorder_new(client_.handle(), path.c_str(), &opened);
        recorder_.reset(opened);
        if (status != SS_OK) path_.clear();
        return result_of(status);
    }

    void record(Progress& progress) {
        if (recorder_) {
            const ss_status status = ss_client_recorder_record(recorder_.get(), client_.handle());
            failure_ = (status == SS_ABSENT ? open_next_file() : result_of(status)).error();
        }
        if (failure_.status == SS_OK) return;
        progress.recording_error = std::exchange(failure_, {}).message;
        recorder_.reset();
        path_.clear();
    }

    std::optional<Plan> plan_;
    Owned<ss_client_recorder, ss_client_recorder_free> recorder_;
    // The file to record to; empty if not recording.
    std::string path_;
    int files_ = 0;
    Error failure_;
    bool is_loaded_ = false;
};

class RelayDriver final : public NetworkDriver {
public:
    RelayDriver(Microseconds now, Client joining, RelayLink link)
        : NetworkDriver(now, std::move(joining)), link_(std::move(link)) {}
    ~RelayDriver() override {
        client_.disconnect();
        link_.send(now_, client_);
    }
    void wait(Microseconds longest) override {
        // Input that was given since the last `advance` must not wait too.
        send();
        link_.wait(longest);
    }

private:
    void receive() override { link_.receive(now_, client_); }
    void send() override { link_.send(now_, client_); }

    RelayLink link_;
};

}  // namespace ss::detail
