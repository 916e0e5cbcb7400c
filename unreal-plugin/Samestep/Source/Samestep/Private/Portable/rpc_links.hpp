// Carries a session's packets in RPCs, each link within its buffer and bandwidth.
#pragma once

#include <map>
#include <vector>

#include "pipe.hpp"

namespace ss::unreal {

/// The arguments of one RPC.
struct Parcel {
    Link link = host_link;
    Channel channel = Channel::reliable;
    /// How many reliable parcels the sender has received on this link.
    std::uint32_t received = 0;
    std::vector<std::uint8_t> bytes;
};

class RpcLinks {
public:
    /// Each link sends at most `bytes_per_second`.
    explicit RpcLinks(std::uint32_t bytes_per_second)
        : bytes_per_second_(bytes_per_second < 1000 ? 1000 : bytes_per_second) {}

    /// Gives the session what has arrived, which need not be trusted.
    void receive(Session& session, Microseconds now, const Parcel& parcel);
    /// Tells the session that the engine has lost a link.
    void lose(Session& session, Link link);
    /// What may be sent now. Call it after the session has advanced or left.
    std::vector<Parcel> take_parcels(Session& session, Microseconds now);

private:
    Pipe& pipe(Link link) { return pipes_.try_emplace(link, bytes_per_second_).first->second; }

    std::map<Link, Pipe> pipes_;
    std::uint32_t bytes_per_second_;
};

}  // namespace ss::unreal
