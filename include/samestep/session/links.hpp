// Drives a client over the engine's own connections. On a host it runs the authority too.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <random>

#include "../authority.hpp"
#include "network.hpp"

namespace ss::detail {

class LinkDriver final : public NetworkDriver {
public:
    LinkDriver(Microseconds now, Client joining, const ss_client_options& options)
        : NetworkDriver(now, std::move(joining)) {
        hosting_.packet_bytes = options.packet_bytes;
        hosting_.timeout_us = options.timeout_us;
        hosting_.is_dedicated = options.seat_count == 0;
    }

    bool is_host() const { return authority_.has_value(); }

    Result<> host(Microseconds now) {
        // Seat tokens must be unguessable, and never touch the simulation.
        std::random_device entropy;  // samestep-allow: it makes no result
        std::array<std::uint8_t, 32> secret{};
        for (std::uint8_t& byte : secret) byte = static_cast<std::uint8_t>(entropy());
        Result<Authority> created = Authority::create(secret, hosting_);
        if (!created) return created.error();
        connect(now);
        authority_ = std::move(*created);
        own_connection_ = authority_->connect(now);
        authority_->set_rights(own_connection_, SS_RIGHT_HOST | SS_RIGHT_REFEREE);
        // The first client to say hello sets the manifest that all must match, so that must be the
        // host's own.
        send();
        return std::monostate{};
    }

    void connect(Microseconds now) {
        now_ = now;
        authority_.reset();
        guests_.clear();
        outbox_.clear();
        // Packets queued before the link opened would only distort the measured round trip.
        client_.reconnect(now);
        is_linked_ = true;
        has_lost_host_ = false;
    }

    void deliver(Microseconds now, Link link, Channel channel, Span<const std::uint8_t> bytes) {
        if (!authority_) {
            if (is_linked_ && link == host_link) client_.receive(now, channel, bytes);
            return;
        }
        auto guest = guests_.find(link);
        if (guest == guests_.end()) {
            if (channel != Channel::reliable || link == host_link) return;
            guest = guests_.emplace(link, authority_->connect(now)).first;
        }
        authority_->receive(now, guest->second, channel, bytes);
    }

    void lose(Link link) {
        if (const auto guest = guests_.find(link); guest != guests_.end()) {
            authority_->disconnect(guest->second);
            lost_.push_back(link);
        } else if (!authority_ && link == host_link && std::exchange(is_linked_, false)) {
            has_lost_host_ = true;
            client_.disconnect();
        }
    }

    std::optional<Packet> poll_packet() {
        if (outbox_.empty()) return std::nullopt;
        std::optional<Packet> packet = std::move(outbox_.front());
        outbox_.pop_front();
        return packet;
    }

private:
    Link link_of(Connection connection) const {
        for (const auto& guest : guests_) {
            if (guest.second == connection) return guest.first;
        }
        return host_link;
    }

    void send() override {
        client_.update(now_);
        while (std::optional<Packet> packet = client_.poll_packet()) {
            if (authority_) {
                authority_->receive(now_, own_connection_, packet->channel, packet->bytes);
            } else if (is_linked_) {
                outbox_.push_back(std::move(*packet));
            }
        }
        if (!authority_) return;
        authority_->update(now_);
        while (std::optional<Packet> packet = authority_->poll_packet()) {
            if (packet->connection == own_connection_) {
                client_.receive(now_, packet->channel, packet->bytes);
                continue;
            }
            packet->connection = link_of(packet->connection);
            if (packet->connection != host_link) outbox_.push_back(std::move(*packet));
        }
    }

    void poll_events(Progress& progress) override {
        NetworkDriver::poll_events(progress);
        for (MatchEvent& event : progress.events) {
            if (has_lost_host_ && event.kind == SS_MATCH_CLOSED && event.reason == SS_REASON_LEFT) {
                event.message = "the host has ended the match, or the connection to it is lost";
            }
        }
        if (!authority_) return;
        while (std::optional<MatchEvent> event = authority_->poll_event()) {
            if (event->connection == own_connection_) continue;
            event->connection = link_of(event->connection);
            progress.host_events.push_back(std::move(*event));
        }
        // Lost links were kept until now so that their last events could name them.
        for (const Link link : std::exchange(lost_, {})) guests_.erase(link);
    }

    ss_authority_options hosting_ = ss_authority_options_default();
    std::optional<Authority> authority_;
    // The host's own client, whose packets skip the engine.
    Connection own_connection_ = 0;
    std::map<Link, Connection> guests_;
    std::vector<Link> lost_;
    std::deque<Packet> outbox_;
    bool is_linked_ = false, has_lost_host_ = false;
};

}  // namespace ss::detail
