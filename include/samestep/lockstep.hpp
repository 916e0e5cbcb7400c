// A match between machines, over the engine's own transport.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simulation.hpp"

namespace ss {

/// A time since any fixed moment.
using Microseconds = std::uint64_t;
/// Names one connection to an authority. None is zero, or used twice.
using Connection = std::uint64_t;

/// What a packet needs of the transport, which must also keep it whole and unaltered.
enum class Channel : std::uint8_t {
    /// Delivered once and in order.
    reliable = SS_CHANNEL_RELIABLE,
    /// May be lost, repeated or reordered.
    unreliable = SS_CHANNEL_UNRELIABLE,
};

/// Bytes to send.
struct Packet {
    /// Whom an authority sends it to; zero from a client.
    Connection connection;
    Channel channel;
    std::vector<std::uint8_t> bytes;
};

/// An `ss_match_event` that owns its players and its message.
struct MatchEvent {
    /// An `SS_MATCH_` constant, which says what other fields are set.
    std::uint32_t kind;
    std::uint32_t tick;
    Connection connection;
    std::vector<Player> players;
    std::string message;
    /// An `SS_REASON_` constant.
    std::uint32_t reason;
    std::uint32_t speed_percent;
    /// A later client can claim the seat with this.
    ss_seat_claim seat;
    bool is_paused;
    bool was_tie;
};

namespace detail {

template <class Side>
std::optional<Packet> next_packet(Side* side, ss_status (*ask)(Side*, ss_packet*)) {
    ss_packet raw{};
    if (ask(side, &raw) != SS_OK) return std::nullopt;
    const auto bytes = Span<const std::uint8_t>::from_c(raw.bytes);
    return Packet{raw.connection, Channel{raw.channel}, {bytes.begin(), bytes.end()}};
}

template <class Side>
std::optional<MatchEvent> next_event(Side* side, ss_status (*ask)(Side*, ss_match_event*)) {
    ss_match_event raw{};
    if (ask(side, &raw) != SS_OK) return std::nullopt;
    const auto players = Span<const Player>::from_c(raw.players);
    return MatchEvent{
        raw.kind,      raw.tick,   raw.connection,    {players.begin(), players.end()},
        raw.message,   raw.reason, raw.speed_percent, raw.seat,
        raw.is_paused, raw.was_tie};
}

}  // namespace detail

/// Orders input and closes ticks, and never simulates. One thread at a time may use it.
///
/// After `receive`, and at `next_update`, call `update`, then drain the packets, then the events.
class Authority {
public:
    /// Seat tokens are derived from the 32 bytes of `secret`, so fill it from the operating
    /// system's generator.
    [[nodiscard]] static Result<Authority> create(
        Span<const std::uint8_t> secret,
        const ss_authority_options& options = ss_authority_options_default()) {
        ss_authority* authority = nullptr;
        const ss_status status =
            ss_authority_new(secret.data(), secret.size(), &options, &authority);
        if (status != SS_OK) return detail::last_error(status);
        return Authority(authority);
    }
    /// Takes ownership.
    explicit Authority(ss_authority* raw) : raw_(raw) {}
    ss_authority* handle() const { return raw_.get(); }

    /// Tells it of a connection that the transport has accepted.
    [[nodiscard]] Connection connect(Microseconds now) {
        Connection connection = 0;
        ss_authority_connect(handle(), now, &connection);
        return connection;
    }
    /// Tells it that the transport has lost a connection.
    Result<> disconnect(Connection connection) {
        return detail::result_of(ss_authority_disconnect(handle(), connection));
    }
    /// Takes a packet, which need not be trusted. One from a closed connection is ignored.
    Result<> receive(Microseconds now, Connection from, Channel channel,
                     Span<const std::uint8_t> bytes) {
        return detail::result_of(ss_authority_receive(
            handle(), now, from, static_cast<std::uint8_t>(channel), bytes.data(), bytes.size()));
    }
    /// Admits, judges, closes the ticks that are due, and prepares packets.
    Result<> update(Microseconds now) {
        return detail::result_of(ss_authority_update(handle(), now));
    }
    /// When to `update` if no packet comes sooner; never, without connections.
    std::optional<Microseconds> next_update() const {
        Microseconds next = 0;
        if (ss_authority_next_update(handle(), &next) != SS_OK) return std::nullopt;
        return next;
    }
    std::optional<Packet> poll_packet() {
        return detail::next_packet(handle(), ss_authority_poll_packet);
    }
    std::optional<MatchEvent> poll_event() {
        return detail::next_event(handle(), ss_authority_poll_event);
    }
    /// The last tick that it has closed.
    std::uint32_t tick() const { return ss_authority_tick(handle()); }

private:
    detail::Owned<ss_authority, ss_authority_free> raw_;
};

/// One machine's part in a match: any number of seats, or none for a spectator.
///
/// Each frame, `receive` what has arrived, `step` until it gives false, give input, `update`, and
/// drain the packets and the events. One thread at a time may use it.
class Client {
public:
    /// Begins to join, over a connection that the transport has just made.
    [[nodiscard]] static Result<Client> create(
        Microseconds now, const Definition& definition,
        const ss_client_options& options = ss_client_options_default()) {
        ss_client* client = nullptr;
        const ss_status status = ss_client_new(now, definition.handle(), &options, &client);
        if (status != SS_OK) return detail::last_error(status);
        return Client(client);
    }
    /// Takes ownership.
    explicit Client(ss_client* raw) : raw_(raw) {}
    ss_client* handle() const { return raw_.get(); }

    /// Joins again over a new connection, reclaiming its seats and resending what never arrived.
    Result<> reconnect(Microseconds now) {
        return detail::result_of(ss_client_reconnect(handle(), now));
    }
    /// Says goodbye. Call it too when the transport has lost the connection.
    Result<> disconnect() { return detail::result_of(ss_client_disconnect(handle())); }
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
    /// Notices a silent authority, and prepares packets.
    Result<> update(Microseconds now) { return detail::result_of(ss_client_update(handle(), now)); }
    std::optional<Packet> poll_packet() {
        return detail::next_packet(handle(), ss_client_poll_packet);
    }
    std::optional<MatchEvent> poll_event() {
        return detail::next_event(handle(), ss_client_poll_event);
    }
    /// This peer's desync bundle, right after `SS_MATCH_DESYNC` has been polled.
    [[nodiscard]] Result<SavedSnapshot> take_desync_snapshot() {
        ss_saved_snapshot* saved = nullptr;
        const ss_status status = ss_client_take_desync_snapshot(handle(), &saved);
        if (status != SS_OK) return detail::last_error(status);
        return SavedSnapshot(saved);
    }

    /// Sends a command, and gives its sequence number. It runs once, after all earlier ones.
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
    /// Has the game's bot `name` play a seat after each confirmed tick, whenever this client holds
    /// it, as after `take_over`. Null stops that.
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
        const std::size_t size = detail::type_as<T, detail::Role::seat>()->size;
        return detail::result_of(ss_client_choose(handle(), player, team, &value, size));
    }
    /// As the host, starts the match. Empty seats start as dropped, and can be joined later.
    Result<> start() { return detail::result_of(ss_client_start(handle())); }
    /// As a player or the host, pauses or resumes the match.
    Result<> set_paused(bool is_paused) {
        return detail::result_of(ss_client_set_paused(handle(), is_paused));
    }
    /// As the host, sets how fast ticks follow each other, from 10 to 1,600 percent.
    Result<> set_speed(std::uint32_t percent) {
        return detail::result_of(ss_client_set_speed(handle(), percent));
    }
    /// Gives up, after the seat's earlier commands. The client can watch on.
    Result<> surrender(Player player) {
        return detail::result_of(ss_client_surrender(handle(), player));
    }
    /// As the host, disconnects whoever else holds a seat, and voids their tokens.
    Result<> drop_player(Player player) {
        return detail::result_of(ss_client_drop_player(handle(), player));
    }
    /// As the host, holds a vacant seat until its owner returns.
    Result<> take_over(Player player) {
        return detail::result_of(ss_client_take_over(handle(), player));
    }

    /// As for a `Simulation`, and for all the worlds that this client has or will have.
    Result<> set_threads(std::size_t threads) {
        return detail::result_of(ss_client_set_threads(handle(), threads));
    }
    /// Likewise.
    template <class Run>
    Result<> set_jobs(std::size_t workers, Run run) {
        return detail::set_jobs(ss_client_set_jobs, handle(), workers, std::move(run));
    }
    /// Likewise, so it sees predicted ticks too.
    template <class Enter, class Leave>
    Result<> set_profiler(Enter enter, Leave leave) {
        return detail::set_profiler(ss_client_set_profiler, handle(), std::move(enter),
                                    std::move(leave));
    }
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
    /// Figures to show or log.
    ss_client_status status() const {
        ss_client_status figures{};
        ss_client_get_status(handle(), &figures);
        return figures;
    }
    /// Reads the confirmed world, from `SS_MATCH_LOADED` on.
    View view() const { return View(ss_client_view(handle())); }
    /// The confirmed world's hash; zero until there is one.
    std::uint64_t hash() const {
        std::uint64_t value = 0;
        ss_client_hash(handle(), &value);
        return value;
    }
    /// Copies the confirmed world, for a file or a later match.
    [[nodiscard]] Result<SavedSnapshot> save() const {
        ss_saved_snapshot* saved = nullptr;
        const ss_status status = ss_client_save(handle(), &saved);
        if (status != SS_OK) return detail::last_error(status);
        return SavedSnapshot(saved);
    }
    /// What a player, or with `nobody` an observer, sees now: with prediction, the predicted world.
    /// The client shares the frame until its next, so `take_frame(1)->poses()` can be looped over.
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
