// Holds packets back so that they stay within an RPC channel's buffer and bandwidth.
#pragma once

#include <deque>
#include <optional>
#include <samestep.hpp>

namespace ss::unreal {

/// With its headers an RPC of this size is one bunch, and so one entry of the reliable buffer.
inline constexpr std::size_t rpc_packet_bytes = 900;
/// A quarter of the smallest reliable buffer, which the controller's other RPCs share.
inline constexpr std::uint32_t rpc_reliable_window = 64;

/// One end of a connection.
class Pipe {
public:
    explicit Pipe(std::uint32_t bytes_per_second) : bytes_per_second_(bytes_per_second) {}

    /// Queues a packet. An unreliable one is dropped if too many wait.
    void push(Packet packet);
    /// The next packet that may be sent now. Send `received()` with it.
    std::optional<Packet> pop(Microseconds now);
    /// Notes a packet from the other end, and the count that came with it.
    void note_arrival(Channel channel, std::uint32_t peer_received);
    /// How many reliable packets have arrived.
    std::uint32_t received() const { return received_; }

private:
    std::deque<Packet> reliable_, unreliable_;
    std::uint32_t bytes_per_second_;
    std::uint32_t sent_ = 0, acknowledged_ = 0, received_ = 0;
    /// When the bytes sent so far will have left, at the allowed rate.
    Microseconds busy_until_ = 0;
    bool is_reliable_turn_ = true;
};

}  // namespace ss::unreal
