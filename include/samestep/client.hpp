// The side of a match that simulates, over the engine's own transport.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulation.hpp"
#include "transport.hpp"

namespace ss {

/// One machine in a match. It holds any number of seats, or none if it is a spectator.
///
/// Each frame, `receive` what has arrived, call `step` until it returns false, submit input, call
/// `update`, and drain the packets and the events. One thread at a time may use it.
class Client {
public:
    /// Begins to join, over a connection that the transport has just made. Whatever
    /// `options` points to is copied.
    [[nodiscard]] static Result<Client> create(
        Microseconds now, const Definition& definition,
        const ss_client_options& options = ss_client_options_default()) {
        return detail::create<Client, ss_client>(ss_client_new, now, definition.handle(), &options);
    }
    /// Takes ownership.
    explicit Client(ss_client* raw) : raw_(raw) {}
    ss_client* handle() const { return raw_.get(); }

    /// Joins again over a new connection, to the same authority or to a new one, which then
    /// rebuilds the match. The client reclaims its seats and keeps its world.
    Result<> reconnect(Microseconds now) {
        return detail::result_of(ss_client_reconnect(handle(), now));
    }
    /// Leaves the match. Also call it when the transport has lost the connection.
    Result<> disconnect() { return detail::result_of(ss_client_disconnect(handle())); }
    /// Takes a packet from the authority.
    Result<> receive(Microseconds now, Channel channel, Span<const std::uint8_t> bytes) {
        return detail::result_of(ss_client_receive(
            handle(), now, static_cast<std::uint8_t>(channel), bytes.data(), bytes.size()));
    }
    /// Runs the next tick if it is due, and says whether it did. If game code fails, the connection
    /// closes with `SS_REASON_SIMULATION`.
    bool step(Microseconds now) {
        bool has_stepped = false;
        ss_client_step(handle(), now, &has_stepped);
        return has_stepped;
    }
    /// Checks whether the authority has timed out, and prepares packets.
    Result<> update(Microseconds now) { return detail::result_of(ss_client_update(handle(), now)); }
    /// The next packet to send, if any.
    std::optional<Packet> poll_packet() {
        return detail::next_packet(handle(), ss_client_poll_packet);
    }
    /// The next event, if any. Skip kinds that you do not know.
    std::optional<MatchEvent> poll_event() {
        return detail::next_event(handle(), ss_client_poll_event);
    }
    /// This peer's desync bundle, right after `SS_MATCH_DESYNC` has been polled.
    [[nodiscard]] Result<SavedSnapshot> take_desync_bundle() {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_client_take_desync_bundle,
                                                                handle());
    }

    /// Sends a command, and returns its sequence number. It runs once, after all earlier ones.
    template <class C>
    Result<std::uint32_t> submit(Player player, const C& command,
                                 Span<const Entity> entities = {}) {
        const ss_type* type = detail::type_as<C, detail::Role::command>();
        const auto* first = reinterpret_cast<const ss_entity*>(entities.data());
        std::uint32_t sequence = 0;
        const ss_status status =
            ss_client_submit(handle(), player, type, &command, first, entities.size(), &sequence);
        if (status != SS_OK) return detail::last_error(status);
        return sequence;
    }
    /// Sets a seat's held input. Only changes are sent.
    template <class Input>
    Result<> hold(Player player, const Input& input) {
        return detail::result_of(ss_client_hold(
            handle(), player, detail::type_as<Input, detail::Role::input>(), &input));
    }
    /// Lets the bot called `name` play a seat whenever this client holds it, for example after
    /// `take_over`. The bot runs after each confirmed tick. Pass null to stop it.
    Result<> set_bot(Player player, const char* name) {
        return detail::result_of(ss_client_set_bot(handle(), player, name));
    }
    /// Chooses a seat's team before the start, in a game without a seat type.
    Result<> choose(Player player, std::uint8_t team) {
        return detail::result_of(ss_client_choose(handle(), player, team, nullptr, 0));
    }
    /// Chooses a seat's team and faction before the start.
    template <class T>
    Result<> choose(Player player, std::uint8_t team, const T& value) {
        const ss_type* type = detail::type_as<T, detail::Role::seat>();
        return detail::result_of(ss_client_choose_typed(handle(), player, team, type, &value));
    }
    /// As the host, starts the match. Empty seats start as dropped, and can be joined later.
    Result<> start() { return detail::result_of(ss_client_start(handle())); }
    /// As a player or the host, pauses or resumes the match.
    Result<> set_paused(bool is_paused) {
        return detail::result_of(ss_client_set_paused(handle(), is_paused));
    }
    /// As the host, admits spectators, or refuses and disconnects them.
    Result<> allow_spectators(bool is_allowed) {
        return detail::result_of(ss_client_allow_spectators(handle(), is_allowed));
    }
    /// As the host, sets the game speed, from 10 to 1,600 percent.
    Result<> set_speed(std::uint32_t percent) {
        return detail::result_of(ss_client_set_speed(handle(), percent));
    }
    /// Surrenders a seat, after its earlier commands have run. The client can keep watching.
    Result<> surrender(Player player) {
        return detail::result_of(ss_client_surrender(handle(), player));
    }
    /// As the host, disconnects the other clients that hold this seat, and revokes their tokens.
    Result<> drop_player(Player player) {
        return detail::result_of(ss_client_drop_player(handle(), player));
    }
    /// As the host, holds a vacant seat until its owner returns.
    Result<> take_over(Player player) {
        return detail::result_of(ss_client_take_over(handle(), player));
    }

    /// Like `Simulation::set_threads`, for every world that this client has or creates later.
    Result<> set_threads(std::size_t threads) {
        return detail::result_of(ss_client_set_threads(handle(), threads));
    }
    /// Like `Simulation::set_jobs`, for the same worlds.
    template <class Run>
    Result<> set_jobs(std::size_t workers, Run run) {
        return detail::set_jobs(ss_client_set_jobs, handle(), workers, std::move(run));
    }
    /// Like `Simulation::set_profiler`, for the same worlds, so it sees predicted ticks too.
    template <class Enter, class Leave>
    Result<> set_profiler(Enter enter, Leave leave) {
        return detail::set_profiler(ss_client_set_profiler, handle(), std::move(enter),
                                    std::move(leave));
    }
    /// Stops calling the profiler, and destroys it.
    Result<> clear_profiler() {
        return detail::result_of(ss_client_set_profiler(handle(), nullptr, nullptr, nullptr));
    }

    /// The earliest tick that input given now can run on.
    std::uint32_t input_tick() const { return ss_client_input_tick(handle()); }
    /// Every seat, player 1's first. Their `data` is valid until the client next changes.
    std::vector<ss_seat> seats() const {
        std::vector<ss_seat> all;
        ss_seat seat{};
        for (Player player = 1; ss_client_seat(handle(), player, &seat) == SS_OK; ++player)
            all.push_back(seat);
        return all;
    }
    /// The players who should run the next authority if this one is lost, best first. It is for
    /// games that host in a player's process. The list is the same on every peer.
    std::vector<Player> successors() const {
        std::vector<Player> all;
        while (const Player next = ss_client_successor(handle(), all.size())) all.push_back(next);
        return all;
    }
    /// Figures to show or log.
    ss_client_status status() const {
        ss_client_status figures{};
        ss_client_get_status(handle(), &figures);
        return figures;
    }
    /// Reads the confirmed world, from `SS_MATCH_LOADED` on.
    View view() const { return View(ss_client_view(handle())); }
    /// Runs a debug drawing on what `player` sees of the confirmed world.
    [[nodiscard]] Result<Drawing> draw(const char* id, Player player) const {
        return detail::create<Drawing, ss_drawing>(ss_client_draw, handle(), id, player);
    }
    /// The confirmed world's hash; zero until there is one.
    std::uint64_t hash() const {
        std::uint64_t value = 0;
        ss_client_hash(handle(), &value);
        return value;
    }
    /// Copies the confirmed world, for a file or a later match.
    [[nodiscard]] Result<SavedSnapshot> save() const {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_client_save, handle());
    }
    /// What a player sees now, or an observer if `player` is `nobody`. With prediction, it shows
    /// the predicted world. The client keeps the frame alive until the next one, so it is safe to
    /// loop over `take_frame(1)->poses()`. Fails with `SS_ABSENT` until `SS_MATCH_LOADED`.
    [[nodiscard]] Result<Frame> take_frame(Player player) {
        ss_frame* frame = nullptr;
        const ss_status status = ss_client_take_frame(handle(), player, &frame);
        if (status != SS_OK) return detail::last_error(status);
        return last_.emplace(frame);
    }
    /// How far to blend a frame from its previous poses to its current ones, from 0 to 1.
    Fixed interpolation(Microseconds now) const {
        return Fixed::from_raw(ss_client_interpolation(handle(), now));
    }

private:
    detail::Owned<ss_client, ss_client_free> raw_;
    std::optional<Frame> last_;
};

}  // namespace ss
