//! Spellwire's transport: encrypted QUIC datagrams over UDP.
//!
//! [`UdpServer`] and [`UdpClient`] put `spellwire-net`'s server and client on
//! sockets. They have no threads and never block, so they fit any game loop.
//!
//! ```
//! use std::time::Duration;
//! use spellwire::{ActorSpec, Rules, Seed, World};
//! use spellwire_net::{ClientConfig, Server, ServerConfig, ServerEvent};
//! use spellwire_udp::{Certificate, Security, Trust, UdpClient, UdpServer};
//!
//! let rules: Rules = "attributes.Health = 100".parse()?;
//! let server = Server::new(World::new(rules.clone(), Seed(7)), ServerConfig::new())?;
//! let certificate = Certificate::self_signed()?;
//! let trust = Trust::pinned(&certificate);
//! let mut host = UdpServer::bind(server, "127.0.0.1:0".parse()?, Security::loopback(certificate))?;
//! let mut guest = UdpClient::connect(host.local_address(), &trust, None, rules, ClientConfig::new())?;
//!
//! while guest.client().and_then(|client| client.actor()).is_none() {
//!     host.receive();
//!     while let Some(event) = host.poll_event() {
//!         if let ServerEvent::Joined { player, actor: None, .. } = event {
//!             let actor = host.server_mut().world_mut().spawn(ActorSpec::new())?;
//!             host.server_mut().assign(player, actor)?;
//!         }
//!     }
//!     host.server_mut().start_tick().for_each(drop);
//!     host.finish_tick();
//!
//!     guest.receive();
//!     let now = guest.now();
//!     if let Some(client) = guest.client_mut() {
//!         client.update(now);
//!     }
//!     guest.send();
//!     assert_eq!(guest.close_reason(), None);
//!     std::thread::sleep(Duration::from_secs(1) / 60);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Away from loopback
//!
//! | Side | Needs | From |
//! |---|---|---|
//! | Server | [`Security::tokens`] | [`Certificate::from_pem`] and a [`JoinKey`] |
//! | Login service | A token for each player | [`JoinKey::sign`] |
//! | Client | The token, and a [`Trust`] | [`Trust::system`] or [`Trust::from_pem`] |
//!
//! Where servers share a key, [`JoinKey::for_match`] keeps each token to one match. The feature
//! `agones` adds the module of that name, for a server in a fleet.
//!
//! [`UdpClientPool`] runs many bots on one socket, and [`limits`] has the bounds and timeouts.
//! An engine that owns its server and client itself, as Bevy does, uses the [`transport`] beneath.

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types)]

#[cfg(feature = "agones")]
pub mod agones;
mod client;
mod error;
pub mod limits;
mod pool;
mod security;
mod server;
pub mod transport;

pub use client::UdpClient;
pub use error::SetupError;
pub use pool::UdpClientPool;
pub use security::{Certificate, JoinKey, MatchId, PendingMatch, Security, TokenError, Trust};
pub use server::UdpServer;
pub use transport::{CloseReason, Traffic};
