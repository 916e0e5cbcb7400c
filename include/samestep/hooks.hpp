// An engine's job system and profiler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "detail/callback.hpp"
#include "result.hpp"

namespace ss {

/// One piece of parallel work for an engine's job system.
class Job {
public:
    Job(ss_job job, void* context) : job_(job), context_(context) {}
    /// Runs one piece, on the calling thread.
    void operator()(std::size_t number) const { job_(context_, number); }

private:
    ss_job job_;
    void* context_;
};

/// What runs within one scope of a profiler.
enum class StageKind : std::uint32_t {
    /// A whole tick. The other stages lie within it, and never within each other.
    tick = SS_STAGE_TICK,
    /// The handler of one command.
    command = SS_STAGE_COMMAND,
    /// The handler of one timer.
    timer = SS_STAGE_TIMER,
    /// A serial system.
    system = SS_STAGE_SYSTEM,
    /// All the batches of a parallel system.
    parallel_system = SS_STAGE_PARALLEL_SYSTEM,
    /// Applying the messages, spawns and removals that a parallel system queued.
    effects = SS_STAGE_EFFECTS,
};

namespace detail {

template <class Set, class Owner, class Enter, class Leave>
Result<> set_profiler(Set set, Owner* owner, Enter enter, Leave leave) {
    using Both = std::pair<Enter, Leave>;
    const ss_scope call_enter = [](void* data, std::uint32_t kind, const char* id) noexcept {
        static_cast<Both*>(data)->first(StageKind{kind}, id);
    };
    const ss_scope call_leave = [](void* data, std::uint32_t kind, const char* id) noexcept {
        static_cast<Both*>(data)->second(StageKind{kind}, id);
    };
    const ss_user user = own_new<Both>(std::move(enter), std::move(leave));
    return result_of(set(owner, call_enter, call_leave, &user));
}

template <class Set, class Owner, class Run>
Result<> set_jobs(Set set, Owner* owner, std::size_t workers, Run run) {
    const ss_run_jobs call = [](void* data, std::size_t count, ss_job job, void* context) noexcept {
        (*static_cast<Run*>(data))(count, Job(job, context));
    };
    const ss_user user = own_new<Run>(std::move(run));
    return result_of(set(owner, workers, call, &user));
}

}  // namespace detail

}  // namespace ss
