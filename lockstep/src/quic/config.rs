//! QUIC, tuned for a steady trickle of small packets.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{
    AckFrequencyConfig, ClientConfig, Endpoint, RttEstimator, ServerConfig, TransportConfig,
};

use super::{Identity, QuicError, Trust};

/// Twice what a link sends in one burst.
const BUFFER_BYTES: u32 = 128 << 10;
/// A second of ticks. Below this, loss on a long path would hold back packets of 100 bytes.
const LEAST_WINDOW_BYTES: u64 = 6_000;

fn transport(peer_streams: u32) -> Arc<TransportConfig> {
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
        .stream_receive_window(BUFFER_BYTES.into())
        .receive_window(BUFFER_BYTES.into())
        .send_window(BUFFER_BYTES.into())
        .datagram_receive_buffer_size(Some(2 * BUFFER_BYTES as usize))
        .datagram_send_buffer_size(BUFFER_BYTES as usize)
        // The client and the authority keep time themselves, and give better reasons.
        .max_idle_timeout(None)
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acknowledgements))
        .congestion_controller_factory(Arc::new(FlooredCubicFactory));
    Arc::new(transport)
}

pub(super) fn client(trust: &Trust) -> Result<(Endpoint, ClientConfig), QuicError> {
    let tls = QuicClientConfig::try_from(trust.tls()?).expect("ring has QUIC's initial cipher");
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(transport(0));
    Ok((Endpoint::new(Arc::default(), None, false, None), config))
}

pub(super) fn server(identity: &Identity) -> Endpoint {
    let tls = QuicServerConfig::try_from(identity.tls.clone());
    let mut config =
        ServerConfig::with_crypto(Arc::new(tls.expect("ring has QUIC's initial cipher")));
    config.transport_config(transport(1));
    Endpoint::new(Arc::default(), Some(Arc::new(config)), false, None)
}

struct FlooredCubicFactory;

impl ControllerFactory for FlooredCubicFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(FlooredCubic(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

/// Cubic, with a window that never shrinks below what play itself needs.
struct FlooredCubic(Box<dyn Controller>);

impl Controller for FlooredCubic {
    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        is_idle: bool,
        rtt: &RttEstimator,
    ) {
        self.0.on_ack(now, sent, bytes, is_idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_lasting: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, is_lasting, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.0.window().max(LEAST_WINDOW_BYTES)
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
