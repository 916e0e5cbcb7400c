// Whether a game stays in step between clients on a bad network.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "definition.hpp"
#include "saved_snapshot.hpp"

namespace ss {

/// What `sync_check` found.
struct SyncReport {
    /// Whether every client agreed on every tick.
    bool ok = false;
    /// How many ticks all agreed on.
    std::uint32_t ticks = 0;
    /// The first tick whose hashes differed.
    std::optional<std::uint32_t> diverged_at;
    /// For each client, how many ticks were due before their input had arrived.
    std::vector<std::uint32_t> stalls;
    /// The verdict in words, with a line for each value that differs.
    std::string text;
};

/// Plays a match between clients in memory, on a seeded and faulty network, and compares every
/// tick's hashes. The error is for bad options; a desync is a report that is not `ok`.
[[nodiscard]] inline Result<SyncReport> sync_check(const Definition& game,
                                                   const ss_sync_options& options) {
    ss_sync_report raw{};
    ss_bytes* text = nullptr;
    const ss_status status = ss_sync_check(game.handle(), &options, &raw, &text);
    if (status != SS_OK) return detail::last_error(status);
    return SyncReport{raw.ok, raw.ticks,
                      raw.has_diverged ? std::optional(raw.diverged_at) : std::nullopt,
                      std::vector<std::uint32_t>(raw.stalls, raw.stalls + raw.client_count),
                      detail::take_bytes<std::string>(text)};
}

}  // namespace ss
