// A client's connection to a relay. It needs a library that was built with the `quic` feature.
#pragma once

#include <string>

#include "client.hpp"

namespace ss {

/// Carries one client to one match on a relay, over QUIC. Destroying it closes the connection.
///
/// Each frame, `receive`, step the client and give it input, then `send`. If the connection is lost
/// once the client has joined, the client reports `SS_MATCH_INTERRUPTED` and the link connects
/// again by itself. Whatever else goes wrong arrives as the client's `SS_MATCH_CLOSED`. One thread
/// at a time may use it.
class RelayLink {
public:
    /// Starts connecting to `HOST:PORT`, and blocks only to look up the host. `certificate` is the
    /// one that the relay announces. Without it, the relay needs a publicly signed certificate for
    /// that host. `ticket` is the one that the game's matchmaker gave this client, if any.
    [[nodiscard]] static Result<RelayLink> connect(const std::string& address,
                                                   const std::string& match_name,
                                                   const std::string& certificate = {},
                                                   const std::string& ticket = {}) {
        ss_relay_link_options options =
            ss_relay_link_options_default(address.c_str(), match_name.c_str());
        if (!certificate.empty()) options.certificate = certificate.c_str();
        options.ticket = ticket.c_str();
        return connect(options);
    }
    /// The same, with spare relays, a server name or certificate authorities of your own.
    [[nodiscard]] static Result<RelayLink> connect(const ss_relay_link_options& options) {
        return detail::create<RelayLink, ss_relay_link>(ss_relay_link_new, &options);
    }
    /// Takes ownership.
    explicit RelayLink(ss_relay_link* raw) : raw_(raw) {}
    ss_relay_link* handle() const { return raw_.get(); }

    /// Gives the client what has arrived. `now` is the client's time.
    Result<> receive(Microseconds now, Client& client) {
        return detail::result_of(ss_relay_link_receive(handle(), now, client.handle()));
    }
    /// Updates the client and sends its packets. Once the client has closed, so does this.
    Result<> send(Microseconds now, Client& client) {
        return detail::result_of(ss_relay_link_send(handle(), now, client.handle()));
    }
    /// For a program without a frame loop: sleeps until a packet arrives or is due to be sent, for
    /// at most `longest`.
    void wait(Microseconds longest) { ss_relay_link_wait(handle(), longest); }

private:
    detail::Owned<ss_relay_link, ss_relay_link_free> raw_;
};

}  // namespace ss
