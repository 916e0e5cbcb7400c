// The packets and events that a client and an authority produce.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "handles.hpp"
#include "span.hpp"

namespace ss {

/// A time in microseconds, measured from any fixed moment.
using Microseconds = std::uint64_t;
/// Identifies one connection to an authority. It is never zero, and never reused.
using Connection = std::uint64_t;

/// The delivery guarantee that a packet needs. On both channels, the transport must keep packets
/// whole and unaltered.
enum class Channel : std::uint8_t {
    /// Delivered once and in order.
    reliable = SS_CHANNEL_RELIABLE,
    /// May be lost, repeated or reordered.
    unreliable = SS_CHANNEL_UNRELIABLE,
};

/// Bytes to send.
struct Packet {
    /// The connection that an authority sends it to; zero in a client's packets.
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
    /// The players that the event is about.
    std::vector<Player> players;
    /// The reason in words.
    std::string message;
    /// An `SS_REASON_` constant.
    std::uint32_t reason;
    /// The game speed.
    std::uint32_t speed_percent;
    /// A later client can claim the seat with this.
    ss_seat_claim seat;
    bool is_paused;
    /// Whether a desync is unresolved: nothing shows which side is wrong, so nobody's state is
    /// replaced.
    bool was_tie;
    /// An `SS_EVIDENCE_` constant.
    std::uint32_t evidence = 0;
    /// The number of spectators.
    std::uint32_t spectators = 0;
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
        raw.kind,      raw.tick,    raw.connection,    {players.begin(), players.end()},
        raw.message,   raw.reason,  raw.speed_percent, raw.seat,
        raw.is_paused, raw.was_tie, raw.evidence,      static_cast<std::uint32_t>(raw.spectators)};
}

}  // namespace detail

}  // namespace ss
