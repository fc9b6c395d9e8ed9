//! QUIC's settings for a game.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::{EndpointConfig, RandomConnectionIdGenerator, TransportConfig, VarInt};

use crate::limits::{IDLE_TIMEOUT, MAX_TOKEN_BYTES};

/// Datagrams that one connection holds in each direction. Past it the oldest are dropped.
const QUEUE_BYTES: usize = 64 << 10;

/// Every packet carries a connection id. This many bytes still tell millions apart.
const CONNECTION_ID_BYTES: usize = 3;

// For ids of up to 4 bytes, `quinn-proto` counts them all in a `usize`, which may have 32 bits.
const _: () = assert!(CONNECTION_ID_BYTES != 4);

pub(super) fn endpoint() -> Arc<EndpointConfig> {
    let mut config = EndpointConfig::default();
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES)));
    Arc::new(config)
}

/// `streams` is how many the other side may open: a client has one, for its join token.
pub(super) fn connection(streams: u8) -> Arc<TransportConfig> {
    let stream_window = VarInt::from_u32(2 * MAX_TOKEN_BYTES as u32);
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0_u8.into())
        .stream_receive_window(stream_window)
        .receive_window(stream_window)
        .datagram_send_buffer_size(QUEUE_BYTES)
        .datagram_receive_buffer_size(Some(QUEUE_BYTES))
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
        .keep_alive_interval(Some(IDLE_TIMEOUT / 10))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(FixedWindow));
    Arc::new(config)
}

/// QUIC's own congestion control holds datagrams back for seconds after a loss,
/// by when they are worthless. Spellwire's byte budget backs off instead.
#[derive(Clone, Copy)]
struct FixedWindow;

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    /// Enough for a full packet on every send tick of an outage as long as the idle timeout.
    fn window(&self) -> u64 {
        1 << 20
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
