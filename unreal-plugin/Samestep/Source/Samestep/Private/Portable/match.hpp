// One world's match, whether it is played alone, from a replay or over a network.
#pragma once

#include <functional>
#include <optional>
#include <samestep.hpp>
#include <string>
#include <vector>

namespace ss::unreal {

/// The engine's task system and profiler.
struct Services {
    std::size_t workers = 1;
    std::function<void(std::size_t count, Job job)> run;
    std::function<void(StageKind, const char*id)> enter, leave;

    /// Gives them to a simulation or a client.
    template <class Target>
    void attach(Target& target) const {
        if (run) target.set_jobs(workers, run);
        if (enter && leave) target.set_profiler(enter, leave);
    }
};

/// What one call of `Match::advance` brought.
struct Progress {
    /// Whether `Match::frame` is new, so that its events and changes are still to be shown.
    bool has_new_frame = false;
    /// As a client gives them. A match without a network has `SS_MATCH_LOADED` and
    /// `SS_MATCH_CLOSED`.
    std::vector<MatchEvent> events;
    /// The authority's own, on a host.
    std::vector<MatchEvent> host_events;
    /// This peer's state on the tick of an `SS_MATCH_DESYNC`.
    std::optional<SavedSnapshot> desynced;
    /// Why recording has stopped, if it has.
    std::string recording_error;
};

/// The replay that a simulation or a client is being recorded to, if any.
class Recording {
public:
    bool is_running() const { return recorder_.has_value(); }

    template <class Source>
    Result<> start(const Source& source, const std::string& path) {
        recorder_.reset();
        Result<Recorder> created = Recorder::create_file(source, path.c_str());
        if (!created) return created.error();
        recorder_ = std::move(*created);
        return std::monostate{};
    }
    /// Call it after each tick. A failure ends the recording, and not the match.
    template <class Source>
    void add_tick(const Source& source, Progress& progress) {
        if (!recorder_) return;
        const Result<> recorded = recorder_->record(source);
        if (recorded) return;
        progress.recording_error = recorded.error().message;
        recorder_.reset();
    }
    Result<> finish() {
        if (!recorder_) return Error{SS_ABSENT, "nothing is being recorded"};
        Result<> finished = recorder_->finish();
        recorder_.reset();
        return finished;
    }

private:
    std::optional<Recorder> recorder_;
};

class Match {
public:
    Match() = default;
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;
    virtual ~Match() = default;

    /// Runs the ticks that are due. `now` is real time, and `elapsed` game time since the last
    /// call.
    virtual Progress advance(Microseconds now, Microseconds elapsed) = 0;

    /// Gives the command's sequence number.
    virtual Result<std::uint32_t> submit(const ss_type& type, const void* command,
                                         Span<const Entity> entities) = 0;
    virtual Result<> hold(const ss_type& type, const void* input) = 0;
    virtual Result<> set_paused(bool is_paused) = 0;
    virtual Result<> set_speed(std::uint32_t percent) = 0;
    virtual Result<> surrender() = 0;

    virtual View view() const = 0;
    virtual std::uint64_t hash() const = 0;
    virtual Result<SavedSnapshot> save() const = 0;
    virtual Result<> start_recording(const std::string& path) = 0;
    Result<> stop_recording() { return recording_.finish(); }
    virtual void use(const Services& services) = 0;

    /// Whose commands it sends and whose view it shows; nobody for an observer.
    Player player() const { return player_; }
    const std::optional<Frame>& frame() const { return frame_; }
    /// How far to blend the frame from its previous poses to its current ones.
    Fixed interpolation() const { return interpolation_; }

protected:
    Player player_ = nobody;
    std::optional<Frame> frame_;
    Fixed interpolation_ = 1;
    Recording recording_;
};

}  // namespace ss::unreal
