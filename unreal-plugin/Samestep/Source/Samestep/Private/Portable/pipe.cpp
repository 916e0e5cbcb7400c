#include "pipe.hpp"

namespace ss::unreal {
namespace {

// The protocol repeats what is lost, and a long queue would only hold stale copies.
constexpr std::size_t most_unreliable_waiting = 8;
constexpr std::size_t rpc_header_bytes = 48;
// Unused bandwidth is kept for one slow frame. Unreal drops unreliable RPCs after a longer burst.
constexpr Microseconds longest_burst = 33'000;

}  // namespace

void Pipe::push(Packet packet) {
    if (packet.channel == Channel::reliable) {
        reliable_.push_back(std::move(packet));
    } else if (unreliable_.size() < most_unreliable_waiting) {
        unreliable_.push_back(std::move(packet));
    }
}

std::optional<Packet> Pipe::pop(Microseconds now) {
    const bool has_reliable = !reliable_.empty() && sent_ - acknowledged_ < rpc_reliable_window;
    if (busy_until_ > now || (!has_reliable && unreliable_.empty())) return std::nullopt;

    const bool is_reliable = has_reliable && (is_reliable_turn_ || unreliable_.empty());
    is_reliable_turn_ = !is_reliable;
    if (is_reliable) ++sent_;
    std::deque<Packet>& queue = is_reliable ? reliable_ : unreliable_;
    Packet packet = std::move(queue.front());
    queue.pop_front();

    if (now - busy_until_ > longest_burst) busy_until_ = now - longest_burst;
    busy_until_ += (packet.bytes.size() + rpc_header_bytes) * 1'000'000 / bytes_per_second_;
    return packet;
}

void Pipe::note_arrival(Channel channel, std::uint32_t peer_received) {
    if (channel == Channel::reliable) ++received_;
    // A stale count, or one for packets that were never sent, falls outside this range.
    if (peer_received - acknowledged_ <= sent_ - acknowledged_) acknowledged_ = peer_received;
}

}  // namespace ss::unreal
