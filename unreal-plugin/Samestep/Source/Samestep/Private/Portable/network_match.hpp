// A lockstep match over links that the engine carries. A host also runs the authority.
#pragma once

#include <map>
#include <memory>

#include "match.hpp"
#include "pipe.hpp"

namespace ss::unreal {

/// The engine's number for one connection. None is used twice in a match.
using Link = std::uint32_t;
/// A guest's only link.
inline constexpr Link host_link = 0;

/// The arguments of one RPC.
struct Parcel {
    Link link = host_link;
    Channel channel = Channel::reliable;
    /// How many reliable parcels the sender has received on this link.
    std::uint32_t received = 0;
    std::vector<std::uint8_t> bytes;
};

class NetworkMatch final : public Match {
public:
    /// A peer that is far behind catches up over several frames.
    static constexpr int most_ticks_in_a_frame = 64;

    /// It hosts if `options` offers a set-up or a snapshot. Each link sends at most
    /// `bytes_per_second`.
    static Result<std::unique_ptr<NetworkMatch>> create(Microseconds now, const Definition& game,
                                                        ss_client_options options,
                                                        std::uint32_t bytes_per_second);
    NetworkMatch(Client client, std::optional<Authority> authority, std::uint32_t bytes_per_second);

    /// As a guest, joins over a link that the engine has just made.
    void connect(Microseconds now);
    /// Takes what has arrived, which need not be trusted. A host opens the link on its first
    /// parcel.
    void receive(Microseconds now, const Parcel& parcel);
    /// Tells it that the engine has lost a link.
    void lose(Link link);
    /// What may be sent now. Call it after `advance`, and after `leave`.
    std::vector<Parcel> take_parcels(Microseconds now);
    /// Says goodbye.
    void leave(Microseconds now);

    bool is_host() const { return authority_.has_value(); }
    Client& client() { return client_; }
    /// What reclaims this seat from another process or connection; empty until it is seated.
    const std::string& rejoin_token() const { return rejoin_token_; }

    Progress advance(Microseconds now, Microseconds elapsed) override;
    Result<std::uint32_t> submit(const ss_type& type, const void* command,
                                 Span<const Entity> entities) override;
    Result<> hold(const ss_type& type, const void* input) override;
    Result<> set_paused(bool is_paused) override { return client_.set_paused(is_paused); }
    Result<> set_speed(std::uint32_t percent) override { return client_.set_speed(percent); }
    Result<> surrender() override { return client_.surrender(player_); }
    View view() const override { return client_.view(); }
    std::uint64_t hash() const override { return client_.hash(); }
    Result<SavedSnapshot> save() const override { return client_.save(); }
    Result<> start_recording(const std::string& path) override {
        return recording_.start(client_, path);
    }
    void use(const Services& services) override { services.attach(client_); }

private:
    struct Peer {
        Pipe pipe;
        Connection connection = 0;
    };

    void exchange(Microseconds now);
    void poll_events(Progress& progress);

    Client client_;
    std::optional<Authority> authority_;
    /// The host's own client, whose packets skip the engine.
    Connection own_connection_ = 0;
    std::map<Link, Peer> peers_;
    std::uint32_t bytes_per_second_;
    std::string rejoin_token_;
    bool has_lost_host_ = false;
};

}  // namespace ss::unreal
