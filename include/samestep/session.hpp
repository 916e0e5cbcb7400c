// All that an engine needs to run a match, whether it is local, networked or replayed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "session/links.hpp"
#include "session/local.hpp"

namespace ss {

/// One machine's match. Each frame, give input, call `advance`, and draw `frame()` blended by
/// `interpolation()`. One thread at a time may use it.
class Session {
public:
    /// Plays a simulation locally, as `player`, or as an observer if that is `nobody`.
    [[nodiscard]] static Result<Session> local(Result<Simulation> sim, Player player = 1) {
        return open(std::move(sim), player, std::nullopt);
    }
    /// Resumes a saved match locally.
    [[nodiscard]] static Result<Session> resume(const Definition& game, const SavedSnapshot& saved,
                                                Player player = 1) {
        return local(detail::create<Simulation, ss_sim>(ss_sim_new_from_saved, game.handle(),
                                                        saved.handle()),
                     player);
    }
    /// Plays a replay as `viewer` saw it, or with everything visible if that is `nobody`.
    [[nodiscard]] static Result<Session> replay(const Definition& game, Result<Replay> recorded,
                                                Player viewer = nobody) {
        if (!recorded) return recorded.error();
        Result<Simulation> sim = recorded->start(game);
        return open(std::move(sim), viewer, std::move(*recorded));
    }
    /// Joins a match on a relay, and rejoins whenever the connection is lost. Destroying the
    /// session leaves the match.
    [[nodiscard]] static Result<Session> relay(Microseconds now, const Definition& game,
                                               const ss_client_options& options,
                                               Result<RelayLink> link) {
        if (!link) return link.error();
        Result<Client> joining = Client::create(now, game, options);
        if (!joining) return joining.error();
        return Session(
            std::make_unique<detail::RelayDriver>(now, std::move(*joining), std::move(*link)));
    }
    /// Hosts the match that `options` offers, over the engine's own connections. Without a seat it
    /// is a dedicated server.
    [[nodiscard]] static Result<Session> host(Microseconds now, const Definition& game,
                                              const ss_client_options& options) {
        if (!options.setup && !options.snapshot) {
            return Error{SS_INVALID_ARGUMENT, "a host's options need a `setup` or a `snapshot`"};
        }
        Result<Session> session = guest(now, game, options);
        if (!session) return session;
        const Result<> hosted = session->become_host(now);
        if (!hosted) return hosted.error();
        return session;
    }
    /// Prepares to join a host over the engine's own connection. Call `connect` once that is open.
    [[nodiscard]] static Result<Session> guest(Microseconds now, const Definition& game,
                                               const ss_client_options& options) {
        Result<Client> joining = Client::create(now, game, options);
        if (!joining) return joining.error();
        return Session(std::make_unique<detail::LinkDriver>(now, std::move(*joining), options));
    }

    /// Runs the ticks that are due. After a hitch, a match without a network runs at most 32 and
    /// drops the rest of the lost time.
    Progress advance(Microseconds now) {
        return advance(now, last_now_ && now > *last_now_ ? now - *last_now_ : 0);
    }
    /// The same for an engine whose game time can be paused or slowed. A match without a network
    /// follows `elapsed`, the game time since the last call.
    Progress advance(Microseconds now, Microseconds elapsed) {
        last_now_ = now;
        Progress progress;
        driver_->advance(now, elapsed, progress);
        for (const MatchEvent& event : progress.events) {
            if (event.kind == SS_MATCH_PACE) is_paused_ = event.is_paused;
        }
        if (progress.has_new_frame) {
            Result<Frame> taken = driver_->take_frame();
            progress.has_new_frame = taken.has_value();
            if (taken) frame_ = std::move(*taken);
        }
        return progress;
    }
    /// For a program without a display, on a relay: sleeps until something arrives, or for
    /// `longest`.
    void wait(Microseconds longest) {
        if (network_) network_->wait(longest);
    }

    /// The frame to draw; empty until `SS_MATCH_LOADED`.
    const std::optional<Frame>& frame() const { return frame_; }
    /// How far to blend the frame from its previous poses to its current ones, from 0 to 1.
    Fixed interpolation() const { return driver_->interpolation(); }
    /// The player whose commands it sends and whose view it shows; `nobody` for an observer.
    Player player() const { return driver_->seat.player; }
    /// The claim with which to take this seat back after a crash. It is valid once `has_token` is
    /// set.
    const ss_seat_claim& seat() const { return driver_->seat; }
    bool is_paused() const { return is_paused_; }
    /// Reads the whole confirmed world. `seen_by(player())` limits that to what the player knows.
    View view() const { return driver_->view(); }
    /// The confirmed world's hash.
    std::uint64_t hash() const { return driver_->hash(); }
    /// Copies the confirmed world, for a file or a later match.
    [[nodiscard]] Result<SavedSnapshot> save() const { return driver_->save(); }
    /// Runs a debug drawing on what the player sees.
    [[nodiscard]] Result<Drawing> draw(const char* id) const { return driver_->draw(id); }

    /// Sends a command as the player, and returns its sequence number.
    template <class C>
    Result<std::uint32_t> submit(const C& command, Span<const Entity> entities = {}) {
        return submit_bytes(*detail::type_as<C, detail::Role::command>(), &command, entities);
    }
    /// `submit` for a type that is known only at run time.
    Result<std::uint32_t> submit_bytes(const ss_type& type, const void* command,
                                       Span<const Entity> entities = {}) {
        if (!driver_->takes_input) return no_input();
        std::uint32_t sequence = 0;
        const auto* first = reinterpret_cast<const ss_entity*>(entities.data());
        const ss_status status = driver_->submit(type, command, first, entities.size(), &sequence);
        if (status != SS_OK) return detail::last_error(status);
        return sequence;
    }
    /// Sets the player's held input.
    template <class Input>
    Result<> hold(const Input& input) {
        return hold_bytes(*detail::type_as<Input, detail::Role::input>(), &input);
    }
    /// `hold` for a type that is known only at run time.
    Result<> hold_bytes(const ss_type& type, const void* input) {
        return driver_->takes_input ? detail::result_of(driver_->hold(type, input)) : no_input();
    }
    Result<> surrender() { return driver_->takes_input ? driver_->surrender() : no_input(); }
    /// Lets the bot called `name` play a seat; an empty name stops it. Over a network, the bot
    /// plays only while this client holds the seat.
    Result<> set_bot(Player player, const std::string& name) {
        return driver_->takes_input ? driver_->set_bot(player, name) : no_input();
    }
    /// Plays a scenario's orders, inputs and bots. Locally it plays those of every seat, and over a
    /// network only those of this client's seats.
    Result<> follow(Plan plan) {
        return driver_->takes_input ? driver_->follow(std::move(plan)) : no_input();
    }

    Result<> set_paused(bool paused) { return driver_->set_paused(paused); }
    /// Sets the game speed, from 10 to 1,600 percent. Over a network, only the host may do so.
    Result<> set_speed(std::uint32_t percent) { return driver_->set_speed(percent); }
    /// Takes a replay to any of its ticks. `SS_MATCH_LOADED` and a frame follow.
    Result<> seek(std::uint32_t tick) { return driver_->seek(tick); }
    /// Stops after this tick, so that peers can compare their hashes of it.
    void stop_at(std::uint32_t tick) { driver_->last_tick = tick; }
    /// Runs the match on the engine's job system, and reports to the engine's profiler.
    void use(const Services& services) { driver_->use(services); }

    /// Starts recording now, or when the match starts, replacing the file. The replay continues
    /// across a lost connection or a recovery from a desync. If a rejoin skips ticks, `a.replay` is
    /// followed by `a-2.replay`.
    Result<> start_recording(const std::string& path) { return driver_->start_recording(path); }
    /// Finishes the replay. Destroying the session does too.
    Result<> stop_recording() { return driver_->stop_recording(); }

    /// As a guest, joins over a link to the host that the engine has just opened. After a lost
    /// link that may be the same host or its successor, and the match resumes.
    void connect(Microseconds now) {
        if (links_) links_->connect(now);
    }
    /// Handles a packet that arrived on a link. It may be untrusted.
    void receive(Microseconds now, Link link, Channel channel, Span<const std::uint8_t> bytes) {
        if (links_) links_->deliver(now, link, channel, bytes);
    }
    /// The next packet for the engine to send, if any. Its `connection` is the link.
    std::optional<Packet> poll_packet() { return links_ ? links_->poll_packet() : std::nullopt; }
    /// Reports that the engine has lost a link.
    void lose(Link link) {
        if (links_) links_->lose(link);
    }
    /// Who should `become_host` if the host is lost. It is the same on every peer.
    Player successor() const { return network_ ? network_->client()->status().successor : nobody; }
    /// Takes over from a host that is lost. The match resumes when the others `connect`.
    Result<> become_host(Microseconds now) {
        if (links_) return links_->host(now);
        return Error{SS_REFUSED, "only a session on the engine's own connections can host"};
    }
    /// Whether it runs the authority.
    bool is_hosting() const { return links_ && links_->is_host(); }
    /// Tells the others that this peer is leaving, so that they need not wait for a timeout. Keep
    /// polling to send the last packets.
    void leave() {
        if (network_) network_->leave();
    }

    /// The client, for lobbies, statistics and host actions; null without a network.
    Client* client() const { return driver_->client(); }
    /// The simulation of a local match or a replay; null with a network.
    Simulation* simulation() const { return driver_->simulation(); }

private:
    explicit Session(std::unique_ptr<detail::LocalDriver> made) : driver_(std::move(made)) {}
    explicit Session(std::unique_ptr<detail::RelayDriver> made)
        : network_(made.get()), driver_(std::move(made)) {}
    explicit Session(std::unique_ptr<detail::LinkDriver> made)
        : links_(made.get()), network_(links_), driver_(std::move(made)) {}

    static Result<Session> open(Result<Simulation> sim, Player player,
                                std::optional<Replay> recorded) {
        if (!sim) return sim.error();
        Result<Viewer> viewer = sim->open_viewer(player);
        if (!viewer) return viewer.error();
        return Session(std::make_unique<detail::LocalDriver>(std::move(*sim), std::move(*viewer),
                                                             player, std::move(recorded)));
    }
    static Error no_input() { return {SS_REFUSED, "a replay takes no input"}; }

    // The same driver, downcast in advance or null, because engines build without RTTI.
    detail::LinkDriver* links_ = nullptr;
    detail::NetworkDriver* network_ = nullptr;
    std::unique_ptr<detail::Driver> driver_;
    std::optional<Frame> frame_;
    std::optional<Microseconds> last_now_;
    bool is_paused_ = false;
};

}  // namespace ss
