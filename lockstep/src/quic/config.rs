//! QUIC, tuned for a steady trickle of small packets, and now and then a transfer.

use std::sync::Arc;
use std::time::Duration;

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{AckFrequencyConfig, ClientConfig, Endpoint, ServerConfig, TransportConfig};

use super::{Identity, QuicError, Trust, congestion};

/// What a control stream may have unacknowledged.
pub(super) const CONTROL_WINDOW_BYTES: usize = 256 << 10;
/// Enough that QUIC is not what holds a control stream back.
pub(super) const STREAM_WINDOW_BYTES: u32 = 2 * CONTROL_WINDOW_BYTES as u32;
/// What a relay lets a newcomer send ahead. The window widens as the stream is used.
pub(super) const FIRST_WINDOW_BYTES: u32 = 16 << 10;
/// Twice what a link sends in one burst.
const DATAGRAM_BUFFER_BYTES: usize = 128 << 10;
/// A whole window of a control stream and a goodbye, with room to spare. The backlog grows beyond
/// this only if a peer acknowledges what it has not read.
pub(super) const MAX_BACKLOG_BYTES: usize = 4 * CONTROL_WINDOW_BYTES;

fn transport(peer_streams: u32, window_bytes: u32) -> Arc<TransportConfig> {
    // Acknowledgements then mostly ride on packets that would be sent anyway.
    let mut acknowledgements = AckFrequencyConfig::default();
    acknowledgements
        .ack_eliciting_threshold(4u32.into())
        .max_ack_delay(Some(Duration::from_millis(100)))
        .reordering_threshold(0u32.into());
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(peer_streams.into())
        .max_concurrent_uni_streams(0u32.into())
        .stream_receive_window(STREAM_WINDOW_BYTES.into())
        .receive_window(window_bytes.into())
        .datagram_receive_buffer_size(Some(2 * DATAGRAM_BUFFER_BYTES))
        .datagram_send_buffer_size(DATAGRAM_BUFFER_BYTES)
        // Jitter reorders a burst, so only time shows that a packet is lost.
        .packet_threshold(1000)
        .time_threshold(1.25)
        // The client and the authority keep time themselves, and give better reasons.
        .max_idle_timeout(None)
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acknowledgements))
        .congestion_controller_factory(Arc::new(congestion::Factory));
    Arc::new(transport)
}

pub(super) fn client(trust: &Trust) -> Result<ClientConfig, QuicError> {
    let tls = QuicClientConfig::try_from(trust.tls()?).expect("ring has QUIC's initial cipher");
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(transport(0, STREAM_WINDOW_BYTES));
    Ok(config)
}

pub(super) fn client_endpoint() -> Endpoint {
    Endpoint::new(Arc::default(), None, false, None)
}

pub(super) fn server(identity: &Identity) -> Endpoint {
    let tls = QuicServerConfig::try_from(identity.tls.clone());
    let mut config =
        ServerConfig::with_crypto(Arc::new(tls.expect("ring has QUIC's initial cipher")));
    config.transport_config(transport(1, FIRST_WINDOW_BYTES));
    Endpoint::new(Arc::default(), Some(Arc::new(config)), false, None)
}
