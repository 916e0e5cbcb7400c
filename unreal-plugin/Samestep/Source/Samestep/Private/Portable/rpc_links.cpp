#include "rpc_links.hpp"

namespace ss::unreal {

void RpcLinks::receive(Session& session, Microseconds now, const Parcel& parcel) {
    pipe(parcel.link).note_arrival(parcel.channel, parcel.received);
    session.receive(now, parcel.link, parcel.channel, parcel.bytes);
}

void RpcLinks::lose(Session& session, Link link) {
    session.lose(link);
    pipes_.erase(link);
}

std::vector<Parcel> RpcLinks::take_parcels(Session& session, Microseconds now) {
    while (std::optional<Packet> packet = session.poll_packet()) {
        const Link link = packet->connection;
        pipe(link).push(std::move(*packet));
    }
    std::vector<Parcel> parcels;
    for (auto& [link, waiting] : pipes_) {
        while (std::optional<Packet> packet = waiting.pop(now)) {
            parcels.push_back(
                {link, packet->channel, waiting.received(), std::move(packet->bytes)});
        }
    }
    return parcels;
}

}  // namespace ss::unreal
