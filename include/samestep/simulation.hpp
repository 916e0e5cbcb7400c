// The engine's side of a match.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "definition.hpp"
#include "frame.hpp"
#include "saved_snapshot.hpp"
#include "view.hpp"

namespace ss {

/// What a lobby chooses: the seed, the seats, and parts such as the map.
class Setup {
public:
    /// A match of at most 16 players, without teams.
    Setup(std::uint64_t seed, Player players) {
        ss_setup* raw = nullptr;
        ss_setup_new(seed, players, &raw);
        raw_.reset(raw);
    }
    /// Takes ownership.
    explicit Setup(ss_setup* raw) : raw_(raw) {}
    ss_setup* handle() const { return raw_.get(); }

    void set_seed(std::uint64_t seed) { ss_setup_set_seed(handle(), seed); }
    /// Players with the same team are allies. Zero is no team.
    Result<> set_team(Player player, std::uint8_t team) {
        return detail::result_of(ss_setup_set_team(handle(), player, team));
    }
    template <class T>
    Result<> set_seat(Player player, const T& value) {
        const std::size_t size = detail::type_as<T, detail::Role::seat>()->size;
        return detail::result_of(ss_setup_set_seat(handle(), player, &value, size));
    }
    template <class T>
    void set_part(Span<const T> rows) {
        ss_setup_set_part(handle(), detail::type_as<T, detail::Role::setup_part>(), rows.data(),
                          rows.size());
    }

private:
    detail::Owned<ss_setup, ss_setup_free> raw_;
};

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

    /// What it sees now, and what has happened since its last frame. This changes no hash.
    /// The viewer shares the frame until its next, so `take_frame()->poses()` can be looped over.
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

/// One piece of parallel work for an engine's job system.
class Job {
public:
    Job(ss_job job, void* context) : job_(job), context_(context) {}
    void operator()(std::size_t number) const { job_(context_, number); }

private:
    ss_job job_;
    void* context_;
};

/// What runs within one scope of a profiler.
enum class StageKind : std::uint32_t {
    /// A whole tick. The other stages lie within it, and never within each other.
    tick = SS_STAGE_TICK,
    command = SS_STAGE_COMMAND,
    timer = SS_STAGE_TIMER,
    system = SS_STAGE_SYSTEM,
    parallel_system = SS_STAGE_PARALLEL_SYSTEM,
    /// The messages, spawns and removals that a parallel system asked for.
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

/// One match: commands go in, and hashes and render frames come out. Only systems can change it.
///
/// Several threads may read it, or one may change it; any other call fails with `SS_BUSY`.
class Simulation {
public:
    /// Runs the start systems, which produce tick 0.
    [[nodiscard]] static Result<Simulation> create(const Definition& definition,
                                                   const Setup& setup) {
        ss_sim* sim = nullptr;
        const ss_status status = ss_sim_new(definition.handle(), setup.handle(), &sim);
        if (status != SS_OK) return detail::last_error(status);
        return Simulation(sim);
    }
    /// Takes ownership.
    explicit Simulation(ss_sim* raw) : raw_(raw, ss_sim_free) {}
    Simulation(Simulation&&) noexcept = default;
    Simulation& operator=(Simulation&&) noexcept = default;
    ss_sim* handle() const { return raw_.get(); }

    /// Queues a command for the next step, and gives its sequence number.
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

    /// Runs the next tick. After game code has failed or thrown, it refuses until a restore.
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
        ss_snapshot* taken = nullptr;
        const ss_status status = ss_sim_snapshot(handle(), &taken);
        if (status != SS_OK) return detail::last_error(status);
        return Snapshot(taken);
    }
    /// Copies the state over an earlier snapshot of this game, reusing its memory.
    [[nodiscard]] Result<> snapshot_into(Snapshot& earlier) const {
        return detail::result_of(ss_sim_snapshot_into(handle(), earlier.handle()));
    }
    /// Becomes the match in `saved`, dropping whatever has been submitted. If that fails, nothing
    /// changes.
    [[nodiscard]] Result<> restore(const Snapshot& saved) {
        return detail::result_of(ss_sim_restore(handle(), saved.handle()));
    }
    /// Returns to tick 0 of this match, exactly. Viewers, threads and the profiler stay.
    [[nodiscard]] Result<> reset() { return detail::result_of(ss_sim_reset(handle())); }

    /// Copies the state for a file or a peer. Another thread can then compress and write it.
    [[nodiscard]] Result<SavedSnapshot> save() const {
        ss_saved_snapshot* saved = nullptr;
        const ss_status status = ss_sim_save(handle(), &saved);
        if (status != SS_OK) return detail::last_error(status);
        return SavedSnapshot(saved);
    }
    /// Becomes the match in `saved`, whose game may differ in source digests and in the library's
    /// revisions; the result has a line for each. Any other difference is `SS_MISMATCH`. If it
    /// fails, nothing changes.
    [[nodiscard]] Result<std::string> load(const SavedSnapshot& saved) {
        return load(saved, false);
    }
    /// `load` from any game, by stable ID and field name. The result has a line for each difference
    /// and each loss.
    [[nodiscard]] Result<std::string> migrate(const SavedSnapshot& saved) {
        return load(saved, true);
    }

    /// Calls `enter(ss::StageKind, const char* id)` and likewise `leave` round every stage of every
    /// tick, on the thread that steps. An ID keeps its address until the profiler is replaced.
    template <class Enter, class Leave>
    Result<> set_profiler(Enter enter, Leave leave) {
        return detail::set_profiler(ss_sim_set_profiler, handle(), std::move(enter),
                                    std::move(leave));
    }
    Result<> clear_profiler() {
        return detail::result_of(ss_sim_set_profiler(handle(), nullptr, nullptr, nullptr));
    }

    /// Gives the game's bot `name` a turn in a seat, and submits its input for the next step. The
    /// bot is made by the first call, and anew after a restore. If it fails, so does that step.
    Result<> play_bot(Player player, const char* name) {
        return detail::result_of(ss_sim_play_bot(handle(), player, name));
    }

    /// Runs parallel systems on so many threads, the caller's included; 0 is one for each core.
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
    /// Allocates now for so many entities with every component. It changes no result.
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
