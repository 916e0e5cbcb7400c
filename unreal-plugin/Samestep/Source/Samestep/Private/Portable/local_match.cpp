#include "local_match.hpp"

namespace ss::unreal {
namespace {

constexpr std::uint64_t owed_for_a_tick = 100'000'000;

MatchEvent local_event(std::uint32_t kind, std::uint32_t tick) {
    MatchEvent event{};
    event.kind = kind;
    event.tick = tick;
    return event;
}

Error refused_in_replay() { return {SS_REFUSED, "a replay takes no input"}; }

}  // namespace

Result<std::unique_ptr<LocalMatch>> LocalMatch::create(Result<Simulation> simulation, Player viewer,
                                                       std::optional<Replay> replay) {
    if (!simulation) return simulation.error();
    Result<Viewer> opened = simulation->open_viewer(viewer);
    if (!opened) return opened.error();
    auto match =
        std::make_unique<LocalMatch>(std::move(*simulation), std::move(*opened), std::move(replay));
    match->player_ = viewer;
    return match;
}

LocalMatch::LocalMatch(Simulation simulation, Viewer viewer, std::optional<Replay> replay)
    : simulation_(std::move(simulation)), viewer_(std::move(viewer)), replay_(std::move(replay)) {}

Progress LocalMatch::advance(Microseconds, Microseconds elapsed) {
    Progress progress;
    if (!frame_) {
        progress.events.push_back(local_event(SS_MATCH_LOADED, simulation_.tick()));
        progress.has_new_frame = true;
    }
    if (!is_paused_) owed_ += elapsed * view().tick_rate() * speed_percent_;
    std::uint64_t due = owed_ / owed_for_a_tick;
    owed_ %= owed_for_a_tick;
    if (due > most_ticks_in_a_frame) due = most_ticks_in_a_frame;
    for (; due != 0 && !is_over_ && step(progress); --due) progress.has_new_frame = true;

    if (progress.has_new_frame) {
        const Result<Frame> taken = viewer_.take_frame();
        if (taken) frame_ = *taken;
        progress.has_new_frame = static_cast<bool>(taken);
    }
    interpolation_ =
        is_over_ ? 1 : Fixed::from_ratio(static_cast<std::int64_t>(owed_), owed_for_a_tick);
    return progress;
}

bool LocalMatch::step(Progress& progress) {
    Error stop;
    if (replay_) {
        const Result<bool> stepped = replay_->step(simulation_);
        const bool has_ended = stepped.has_value() && !*stepped;
        stop = has_ended ? Error{SS_ABSENT, "the replay has ended"} : stepped.error();
    } else {
        stop = simulation_.step().error();
    }
    if (stop.status != SS_OK) {
        is_over_ = true;
        MatchEvent closed = local_event(SS_MATCH_CLOSED, simulation_.tick());
        closed.reason = stop.status == SS_ABSENT ? SS_REASON_LEFT : SS_REASON_SIMULATION;
        closed.message = stop.message;
        progress.events.push_back(closed);
        return false;
    }
    recording_.add_tick(simulation_, progress);
    return true;
}

Result<std::uint32_t> LocalMatch::submit(const ss_type& type, const void* command,
                                         Span<const Entity> entities) {
    if (replay_) return refused_in_replay();
    std::uint32_t sequence = 0;
    const ss_status status = ss_sim_submit(simulation_.handle(), player_, &type, command,
                                           reinterpret_cast<const ss_entity*>(entities.data()),
                                           entities.size(), &sequence);
    if (status != SS_OK) return detail::last_error(status);
    return sequence;
}

Result<> LocalMatch::hold(const ss_type& type, const void* input) {
    if (replay_) return refused_in_replay();
    return detail::result_of(ss_sim_hold(simulation_.handle(), player_, &type, input));
}

Result<> LocalMatch::set_paused(bool is_paused) {
    is_paused_ = is_paused;
    return std::monostate{};
}

Result<> LocalMatch::set_speed(std::uint32_t percent) {
    if (percent < 10 || percent > 1600) return Error{SS_LIMIT, "a speed is 10 to 1600 percent"};
    speed_percent_ = percent;
    return std::monostate{};
}

Result<> LocalMatch::surrender() {
    if (replay_) return refused_in_replay();
    return simulation_.set_presence(player_, Presence::surrendered);
}

Result<Simulation> start_simulation(const Definition& game, const Setup& setup,
                                    const SavedSnapshot* saved) {
    Result<Simulation> simulation = Simulation::create(game, setup);
    if (!simulation || !saved) return simulation;
    if (const Result<std::string> loaded = simulation->load(*saved); !loaded) return loaded.error();
    return simulation;
}

}  // namespace ss::unreal
