// The engine's side of a match.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "definition.hpp"
#include "frame.hpp"
#include "hooks.hpp"
#include "saved_snapshot.hpp"
#include "setup.hpp"
#include "view.hpp"

namespace ss {

/// A match at the end of one tick, in memory.
class Snapshot {
public:
    /// Takes ownership.
    explicit Snapshot(ss_snapshot* raw) : raw_(raw) {}
    ss_snapshot* handle() const { return raw_.get(); }

private:
    detail::Owned<ss_snapshot, ss_snapshot_free> raw_;
};

/// A player or an observer who takes render frames. It closes when it is destroyed.
class Viewer {
public:
    Viewer(std::weak_ptr<ss_sim> sim, std::uint32_t id) : sim_(std::move(sim)), id_(id) {}
    Viewer(Viewer&&) noexcept = default;
    Viewer& operator=(Viewer&& other) noexcept {
        std::swap(sim_, other.sim_);
        std::swap(id_, other.id_);
        return *this;
    }
    ~Viewer() {
        if (const auto sim = sim_.lock()) ss_sim_close_viewer(sim.get(), id_);
    }

    /// What the viewer sees now, and what has happened since its last frame. This changes no hash.
    /// The viewer keeps the frame alive until the next one, so it is safe to loop over
    /// `take_frame()->poses()`.
    [[nodiscard]] Result<Frame> take_frame() {
        ss_frame* frame = nullptr;
        const ss_status status = ss_sim_take_frame(sim_.lock().get(), id_, &frame);
        if (status != SS_OK) return detail::last_error(status);
        return last_.emplace(frame);
    }

private:
    std::weak_ptr<ss_sim> sim_;
    std::uint32_t id_;
    std::optional<Frame> last_;
};

/// One match: commands go in, and hashes and render frames come out. Only systems can change it.
///
/// Several threads may read it, or one may change it. A call that breaks this rule fails with
/// `SS_BUSY`.
class Simulation {
public:
    /// Runs the start systems, which produce tick 0.
    [[nodiscard]] static Result<Simulation> create(const Definition& definition,
                                                   const Setup& setup) {
        return detail::create<Simulation, ss_sim>(ss_sim_new, definition.handle(), setup.handle());
    }
    /// Takes ownership.
    explicit Simulation(ss_sim* raw) : raw_(raw, ss_sim_free) {}
    Simulation(Simulation&&) noexcept = default;
    Simulation& operator=(Simulation&&) noexcept = default;
    ss_sim* handle() const { return raw_.get(); }

    /// Queues a command for the next step, and returns its sequence number.
    template <class C>
    Result<std::uint32_t> submit(Player player, const C& command,
                                 Span<const Entity> entities = {}) {
        std::uint32_t sequence = 0;
        const ss_status status = ss_sim_submit(
            handle(), player, detail::type_as<C, detail::Role::command>(), &command,
            reinterpret_cast<const ss_entity*>(entities.data()), entities.size(), &sequence);
        if (status != SS_OK) return detail::last_error(status);
        return sequence;
    }
    /// Sets a player's held input from the next step on.
    template <class Input>
    Result<> hold(Player player, const Input& input) {
        return detail::result_of(
            ss_sim_hold(handle(), player, detail::type_as<Input, detail::Role::input>(), &input));
    }
    /// Makes a player leave or return on the next step.
    Result<> set_presence(Player player, Presence presence) {
        return detail::result_of(
            ss_sim_set_presence(handle(), player, static_cast<std::uint8_t>(presence)));
    }

    /// Runs the next tick. Once game code has failed or thrown, every step fails until a restore.
    [[nodiscard]] Result<> step() { return detail::result_of(ss_sim_step(handle())); }

    /// The last tick that ran.
    std::uint32_t tick() const { return view().tick(); }
    /// The hash of all state. Peers that are in step have the same one on every tick. It is zero
    /// while the simulation is busy.
    std::uint64_t hash() const {
        std::uint64_t value = 0;
        ss_sim_hash(handle(), &value);
        return value;
    }
    /// Reads the world, for as long as the simulation lives. Reading changes nothing.
    View view() const { return View(ss_sim_view(handle())); }
    /// Runs a debug drawing on what `player` sees, or with `nobody` on everything.
    [[nodiscard]] Result<Drawing> draw(const char* id, Player player) const {
        return detail::create<Drawing, ss_drawing>(ss_sim_draw, handle(), id, player);
    }

    /// Opens a viewer for a player, or with `nobody` for an observer who sees everything. It keeps
    /// at most `event_capacity` events between frames, and counts those that it drops.
    [[nodiscard]] Result<Viewer> open_viewer(Player player, std::size_t event_capacity = 65536) {
        std::uint32_t id = 0;
        const ss_status status = ss_sim_open_viewer(handle(), player, event_capacity, &id);
        if (status != SS_OK) return detail::last_error(status);
        return Viewer(raw_, id);
    }

    /// Copies the state.
    [[nodiscard]] Result<Snapshot> snapshot() const {
        return detail::create<Snapshot, ss_snapshot>(ss_sim_snapshot, handle());
    }
    /// Copies the state over an earlier snapshot of this game, reusing its memory.
    [[nodiscard]] Result<> snapshot_into(Snapshot& earlier) const {
        return detail::result_of(ss_sim_snapshot_into(handle(), earlier.handle()));
    }
    /// Restores the state in `saved`, and drops any input that is queued. If it fails, nothing
    /// changes.
    [[nodiscard]] Result<> restore(const Snapshot& saved) {
        return detail::result_of(ss_sim_restore(handle(), saved.handle()));
    }
    /// Returns to tick 0 of this match, exactly. Viewers, threads and the profiler stay.
    [[nodiscard]] Result<> reset() { return detail::result_of(ss_sim_reset(handle())); }

    /// Copies the state for a file or a peer. Another thread can then compress and write it.
    [[nodiscard]] Result<SavedSnapshot> save() const {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_sim_save, handle());
    }
    /// Loads the match in `saved`. Its game may differ from this one only in source digests and in
    /// the library's revisions, and the result has a line for each such difference. Any other
    /// difference is `SS_MISMATCH`. If it fails, nothing changes.
    [[nodiscard]] Result<std::string> load(const SavedSnapshot& saved) {
        return load(saved, false);
    }
    /// Like `load`, but for a snapshot from any version of the game. It matches types by stable ID
    /// and fields by name. The result has a line for each difference and each lost value.
    [[nodiscard]] Result<std::string> migrate(const SavedSnapshot& saved) {
        return load(saved, true);
    }

    /// Calls `enter(ss::StageKind, const char* id)` before and `leave` after every stage of every
    /// tick, on the thread that steps. An ID keeps its address until the profiler is replaced.
    template <class Enter, class Leave>
    Result<> set_profiler(Enter enter, Leave leave) {
        return detail::set_profiler(ss_sim_set_profiler, handle(), std::move(enter),
                                    std::move(leave));
    }
    /// Stops calling the profiler, and destroys it.
    Result<> clear_profiler() {
        return detail::result_of(ss_sim_set_profiler(handle(), nullptr, nullptr, nullptr));
    }

    /// Runs the bot called `name` once for a seat, and submits its input for the next step. The
    /// first call creates the bot, and so does the first after a restore. If the bot fails, so does
    /// that step.
    Result<> play_bot(Player player, const char* name) {
        return detail::result_of(ss_sim_play_bot(handle(), player, name));
    }

    /// Runs parallel systems on this many threads, the caller's included; 0 is one for each core.
    Result<> set_threads(std::size_t threads) {
        return detail::result_of(ss_sim_set_threads(handle(), threads));
    }
    /// Runs parallel systems on the engine's job system, which can run `workers` jobs at once.
    /// `run(std::size_t count, ss::Job job)` must call `job(number)` once for each number below
    /// `count`, on any threads and in any order, and return when all those calls have.
    template <class Run>
    Result<> set_jobs(std::size_t workers, Run run) {
        return detail::set_jobs(ss_sim_set_jobs, handle(), workers, std::move(run));
    }
    /// Forces how many entity indices each parallel job covers, so that a test can vary the splits.
    /// Zero lets the library choose.
    Result<> set_job_size(std::size_t indices) {
        return detail::result_of(ss_sim_set_job_size(handle(), indices));
    }
    /// Preallocates room for this many entities with every component. It changes no result.
    Result<> reserve(std::size_t entities) {
        return detail::result_of(ss_sim_reserve(handle(), entities));
    }

private:
    Result<std::string> load(const SavedSnapshot& saved, bool migrating) {
        ss_bytes* report = nullptr;
        const ss_status status = ss_sim_load(handle(), saved.handle(), migrating, &report);
        if (status != SS_OK) return detail::last_error(status);
        return detail::take_bytes<std::string>(report);
    }

    std::shared_ptr<ss_sim> raw_;
};

}  // namespace ss
