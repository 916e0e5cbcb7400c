// What a session reports to its engine, and the services that the engine provides.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "../hooks.hpp"
#include "../saved_snapshot.hpp"
#include "../transport.hpp"
#include "../view.hpp"

namespace ss {

/// The outcome of one call of `Session::advance`.
struct Progress {
    /// Whether `Session::frame` is new, so that its events and changes are still to be shown.
    bool has_new_frame = false;
    /// The client's events. A match without a network has only `SS_MATCH_LOADED`, `SS_MATCH_PACE`
    /// and `SS_MATCH_CLOSED`.
    std::vector<MatchEvent> events;
    /// On a host, the authority's events about the guests. Each `connection` is a `Link`.
    std::vector<MatchEvent> host_events;
    /// This peer's bundle, if the events have an `SS_MATCH_DESYNC`.
    std::optional<SavedSnapshot> desync_bundle;
    /// Why recording has stopped, if it has. The match goes on.
    std::string recording_error;

    /// The first event of this `SS_MATCH_` kind, or null.
    const MatchEvent* find(std::uint32_t kind) const {
        for (const MatchEvent& event : events) {
            if (event.kind == kind) return &event;
        }
        return nullptr;
    }
};

/// An engine's job system and profiler. Those that are left empty are not used.
struct Services {
    /// As for `Simulation::set_jobs`.
    std::size_t workers = 1;
    std::function<void(std::size_t count, Job job)> run;
    /// As for `Simulation::set_profiler`.
    std::function<void(StageKind kind, const char*id)> enter, leave;
    /// Reads the confirmed world after each tick, for what a frame does not keep, such as the
    /// scripts' log. It must not call the session.
    std::function<void(const View& world)> after_tick;
};

/// The engine's own number for a host's connection to one guest. Never reuse a number.
using Link = std::uint64_t;
/// A guest's only link.
inline constexpr Link host_link = 0;

}  // namespace ss
