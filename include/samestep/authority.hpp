// The side of a match that orders input, over the engine's own transport.
#pragma once

#include <cstdint>
#include <optional>

#include "result.hpp"
#include "transport.hpp"

namespace ss {

/// Puts the players' input in order and closes each tick, which makes its input final. It never
/// simulates. One thread at a time may use it.
///
/// After `receive`, and at `next_update`, call `update`, then drain the packets, then the events.
class Authority {
public:
    /// Seat tokens are derived from the 32 bytes of `secret`, so fill it from the operating
    /// system's generator.
    [[nodiscard]] static Result<Authority> create(
        Span<const std::uint8_t> secret,
        const ss_authority_options& options = ss_authority_options_default()) {
        return detail::create<Authority, ss_authority>(ss_authority_new, secret.data(),
                                                       secret.size(), &options);
    }
    /// Takes ownership.
    explicit Authority(ss_authority* raw) : raw_(raw) {}
    ss_authority* handle() const { return raw_.get(); }

    /// Registers a connection that the transport has accepted.
    [[nodiscard]] Connection connect(Microseconds now) {
        Connection connection = 0;
        ss_authority_connect(handle(), now, &connection);
        return connection;
    }
    /// Sets what a connection may do. Call it straight after `connect`. `rights` is a mask of
    /// `SS_RIGHT_` bits.
    Result<> set_rights(Connection connection, std::uint32_t rights) {
        return detail::result_of(ss_authority_set_rights(handle(), connection, rights, nullptr, 0));
    }
    /// The same, for a connection that may take only these seats.
    Result<> set_rights(Connection connection, std::uint32_t rights, Span<const Player> seats) {
        // Null would mean any seat.
        const Player* first = seats.empty() ? &nobody : seats.data();
        return detail::result_of(
            ss_authority_set_rights(handle(), connection, rights, first, seats.size()));
    }
    /// Reports that the transport has lost a connection.
    Result<> disconnect(Connection connection) {
        return detail::result_of(ss_authority_disconnect(handle(), connection));
    }
    /// Handles a packet, which may be untrusted. A packet from a closed connection is ignored.
    Result<> receive(Microseconds now, Connection from, Channel channel,
                     Span<const std::uint8_t> bytes) {
        return detail::result_of(ss_authority_receive(
            handle(), now, from, static_cast<std::uint8_t>(channel), bytes.data(), bytes.size()));
    }
    /// Admits clients, compares their hashes, closes the ticks that are due, and prepares packets.
    Result<> update(Microseconds now) {
        return detail::result_of(ss_authority_update(handle(), now));
    }
    /// When to call `update` if no packet arrives sooner. Empty if there are no connections.
    std::optional<Microseconds> next_update() const {
        Microseconds next = 0;
        if (ss_authority_next_update(handle(), &next) != SS_OK) return std::nullopt;
        return next;
    }
    /// The next packet to send, if any.
    std::optional<Packet> poll_packet() {
        return detail::next_packet(handle(), ss_authority_poll_packet);
    }
    /// The next event, if any. Skip kinds that you do not know.
    std::optional<MatchEvent> poll_event() {
        return detail::next_event(handle(), ss_authority_poll_event);
    }
    /// The last tick that it has closed.
    std::uint32_t tick() const { return ss_authority_tick(handle()); }

private:
    detail::Owned<ss_authority, ss_authority_free> raw_;
};

}  // namespace ss
