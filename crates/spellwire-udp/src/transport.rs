//! Encrypted datagrams between a [`Listener`] and the clients of a [`Dialer`].
//!
//! [`UdpServer`](crate::UdpServer) and [`UdpClient`](crate::UdpClient) are built on these. Use them
//! directly where an engine owns the [`Server`](spellwire_net::Server) or
//! [`Client`](spellwire_net::Client), and needs only its packets carried:
//!
//! | [`Event`] | On a server | On a client |
//! |---|---|---|
//! | `Connected` | `Server::connect` | Nothing, or make the `Client` now |
//! | `Datagram` | `Server::handle_packet` | `Client::handle_packet` |
//! | `Disconnected` | `Server::disconnect`, with [`CloseReason::on_server`] | `Client::disconnect`, with [`CloseReason::on_client`] |
//!
//! When the server reports `ServerEvent::Closed`, call [`Listener::close_with_reason`].
//!
//! Listeners and dialers have no thread, and never block. On every tick, call `receive`,
//! drain `poll_event`, `send` what there is, and `flush`. Acknowledgements wait
//! for a datagram to travel with, instead of costing packets of their own.
//!
//! ```
//! use std::time::Instant;
//! use spellwire_udp::transport::{Dialer, Event, Listener};
//! use spellwire_udp::{Certificate, Security, Trust};
//!
//! let certificate = Certificate::self_signed()?;
//! let trust = Trust::pinned(&certificate);
//! let mut listener = Listener::bind("127.0.0.1:0".parse()?, Security::loopback(certificate))?;
//! let mut dialer = Dialer::new(listener.local_address(), &trust)?;
//! dialer.dial(Instant::now(), None)?;
//!
//! loop {
//!     dialer.receive(Instant::now());
//!     match dialer.poll_event() {
//!         Some(Event::Connected { peer, .. }) => dialer.send(peer, b"hello")?,
//!         Some(Event::Disconnected { reason, .. }) => return Err(reason.into()),
//!         _ => dialer.flush(Instant::now()),
//!     }
//!     listener.receive(Instant::now());
//!     match listener.poll_event() {
//!         Some(Event::Datagram { bytes, .. }) => break assert_eq!(&*bytes, b"hello"),
//!         _ => listener.flush(Instant::now()),
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
mod dialer;
mod event;
mod hub;
mod listener;
mod peer;
mod socket;
mod system;
mod tuning;

pub use dialer::Dialer;
pub use event::{CloseReason, Datagram, Event, PeerId, SendError};
pub use listener::Listener;
pub use socket::Traffic;

/// The largest datagram. It fits the smallest packet that QUIC allows a path to have.
pub const MAX_DATAGRAM_BYTES: usize = 1150;
