// Recording and playing replays.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "client.hpp"
#include "simulation.hpp"

namespace ss {

/// Writes a replay as the match goes, so that a crash loses no tick. Destroying it finishes it.
class Recorder {
public:
    /// Begins from where `sim` is now, in a file that it replaces.
    [[nodiscard]] static Result<Recorder> create_file(const Simulation& sim, const char* path) {
        return detail::create<Recorder, ss_recorder>(ss_recorder_new_file, sim.handle(), path);
    }
    /// Begins from where `sim` is now. `bool append(ss::Span<const std::uint8_t>)` stores the next
    /// bytes, or returns false.
    template <class Append>
    [[nodiscard]] static Result<Recorder> create(const Simulation& sim, Append append) {
        const ss_user user = detail::own_new<Append>(std::move(append));
        return detail::create<Recorder, ss_recorder>(ss_recorder_new, sim.handle(), call<Append>,
                                                     &user);
    }
    /// Starts recording a client's confirmed world, from `SS_MATCH_LOADED` on. That event comes
    /// again when the client loads a snapshot to rejoin or to recover from a desync. Ticks are then
    /// skipped or repeated, so start a new replay.
    [[nodiscard]] static Result<Recorder> create_file(const Client& client, const char* path) {
        return detail::create<Recorder, ss_recorder>(ss_recorder_new_client_file, client.handle(),
                                                     path);
    }
    /// The same, with a callback in place of the file.
    template <class Append>
    [[nodiscard]] static Result<Recorder> create(const Client& client, Append append) {
        const ss_user user = detail::own_new<Append>(std::move(append));
        return detail::create<Recorder, ss_recorder>(ss_recorder_new_client, client.handle(),
                                                     call<Append>, &user);
    }
    /// Takes ownership.
    explicit Recorder(ss_recorder* raw) : raw_(raw) {}
    ss_recorder* handle() const { return raw_.get(); }

    /// Adds a checkpoint every so many ticks, or with 0 never. The default is 1,200.
    void set_checkpoint_ticks(std::uint32_t ticks) {
        ss_recorder_set_checkpoint_ticks(handle(), ticks);
    }
    /// Records the tick that `sim` has just run. Call it after every step.
    [[nodiscard]] Result<> record(const Simulation& sim) {
        return detail::result_of(ss_recorder_record(handle(), sim.handle()));
    }
    /// Records the tick that a client has just run. Call it whenever `step` gives true.
    [[nodiscard]] Result<> record(const Client& client) {
        return detail::result_of(ss_recorder_record_client(handle(), client.handle()));
    }
    /// Marks the replay's end, and closes its file.
    [[nodiscard]] Result<> finish() { return detail::result_of(ss_recorder_finish(handle())); }
    /// Adds a checkpoint of the last tick, so that any desync has values to show, and finishes.
    [[nodiscard]] Result<> finish_with(const Simulation& sim) {
        return detail::result_of(ss_recorder_finish_with(handle(), sim.handle()));
    }
    /// Likewise, for a client's confirmed world.
    [[nodiscard]] Result<> finish_with(const Client& client) {
        return detail::result_of(ss_recorder_finish_with_client(handle(), client.handle()));
    }

private:
    template <class Append>
    static bool call(void* data, const void* bytes, std::size_t size) noexcept {
        return (*static_cast<Append*>(data))(Span<const std::uint8_t>::from_c({bytes, size}));
    }

    detail::Owned<ss_recorder, ss_recorder_free> raw_;
};

/// A recorded match. It keeps no position of its own, and any thread may use it.
class Replay {
public:
    /// Reads a replay. A truncated one is read up to its last complete record.
    [[nodiscard]] static Result<Replay> from_bytes(Span<const std::uint8_t> bytes) {
        return detail::create<Replay, ss_replay>(ss_replay_from_bytes, bytes.data(), bytes.size());
    }
    /// `from_bytes` for a file. One that cannot be read gives `SS_IO`.
    [[nodiscard]] static Result<Replay> read_file(const char* path) {
        return detail::create<Replay, ss_replay>(ss_replay_read_file, path);
    }
    /// Takes ownership.
    explicit Replay(ss_replay* raw) : raw_(raw) {}
    const ss_replay* handle() const { return raw_.get(); }

    /// The manifest of the game that was played, for `Builder::adopt`.
    std::string_view manifest() const {
        ss_span bytes{};
        ss_replay_manifest(handle(), &bytes);
        return detail::text_of(bytes);
    }
    /// The tick after which recording began.
    std::uint32_t first_tick() const { return ss_replay_first_tick(handle()); }
    /// The last tick that it holds.
    std::uint32_t last_tick() const { return ss_replay_last_tick(handle()); }
    /// Whether it ends without its recorder having finished, as after a crash.
    bool is_truncated() const { return ss_replay_is_truncated(handle()); }
    /// The last checkpoint at or before `tick`; `SS_ABSENT` if there is none.
    [[nodiscard]] Result<SavedSnapshot> checkpoint(std::uint32_t tick) const {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_replay_checkpoint, handle(),
                                                                tick);
    }

    /// Creates an ordinary simulation at the replay's first tick.
    [[nodiscard]] Result<Simulation> start(const Definition& definition) const {
        return detail::create<Simulation, ss_sim>(ss_replay_start, handle(), definition.handle());
    }
    /// Plays the next tick, or returns false at the end. If the tick's hash differs from the
    /// recorded one, the tick has still been played. The error is then `SS_MISMATCH` for a replay
    /// of another revision, and otherwise `SS_DIVERGED`.
    [[nodiscard]] Result<bool> step(Simulation& sim) const {
        bool has_stepped = false;
        const ss_status status = ss_replay_step(handle(), sim.handle(), &has_stepped);
        if (status != SS_OK) return detail::last_error(status);
        return has_stepped;
    }
    /// Takes any simulation of the replay's game to `tick`, by way of the nearest checkpoint.
    [[nodiscard]] Result<> seek(Simulation& sim, std::uint32_t tick) const {
        return detail::result_of(ss_replay_seek(handle(), sim.handle(), tick));
    }
    /// Plays it all, checking every hash and checkpoint. The error names the first tick that
    /// differs.
    [[nodiscard]] Result<> verify_with(const Definition& definition) const {
        return detail::result_of(ss_replay_verify(handle(), definition.handle()));
    }

private:
    detail::Owned<ss_replay, ss_replay_free> raw_;
};

}  // namespace ss
