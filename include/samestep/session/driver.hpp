// What differs between the kinds of session. A program links only the kinds that it creates.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "../replay.hpp"
#include "../scenario.hpp"
#include "progress.hpp"

namespace ss::detail {

class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    // Runs the ticks that are due, and sets `has_new_frame` if a frame should be taken.
    virtual void advance(Microseconds now, Microseconds elapsed, Progress& progress) = 0;
    virtual Result<Frame> take_frame() = 0;
    virtual Fixed interpolation() const = 0;

    virtual ss_status submit(const ss_type& type, const void* command, const ss_entity* entities,
                             std::size_t count, std::uint32_t* sequence) = 0;
    virtual ss_status hold(const ss_type& type, const void* input) = 0;
    virtual Result<> set_paused(bool is_paused) = 0;
    virtual Result<> set_speed(std::uint32_t percent) = 0;
    virtual Result<> surrender() = 0;
    virtual Result<> set_bot(Player seat, const std::string& name) = 0;
    virtual Result<> follow(Plan plan) = 0;
    virtual Result<> seek(std::uint32_t) { return Error{SS_REFUSED, "only a replay can seek"}; }

    virtual View view() const = 0;
    virtual std::uint64_t hash() const = 0;
    virtual Result<SavedSnapshot> save() const = 0;
    virtual Result<Drawing> draw(const char* id) const = 0;
    virtual Result<> start_recording(const std::string& path) = 0;
    virtual Result<> stop_recording() = 0;
    virtual void use(const Services& services) = 0;

    virtual Simulation* simulation() { return nullptr; }
    virtual Client* client() { return nullptr; }

    ss_seat_claim seat{};
    std::uint32_t last_tick = UINT32_MAX;
    bool takes_input = true;

protected:
    static Error not_recording() { return {SS_ABSENT, "nothing is being recorded"}; }

    template <class Target>
    void lend(const Services& services, Target& target) {
        if (services.after_tick) after_tick_ = services.after_tick;
        if (services.run) target.set_jobs(services.workers, services.run);
        if (services.enter && services.leave) target.set_profiler(services.enter, services.leave);
    }

    // Call it before a step too, so that the tick on which a world was loaded is not missed.
    void note_tick() {
        if (!after_tick_) return;
        const View world = view();
        if (std::exchange(noted_tick_, world.tick()) != world.tick()) after_tick_(world);
    }

private:
    std::function<void(const View&)> after_tick_;
    std::optional<std::uint32_t> noted_tick_;
};

}  // namespace ss::detail
