//! Spellwire's authoritative server and predicting client, without sockets.
//!
//! A [`Server`] runs the one true [`World`](spellwire::World). Each [`Client`] runs the same rules
//! for its own actor, a little ahead of the server, so that a key press shows at once. When the
//! server's word on a tick arrives, the client rolls back to it and replays what came since. The
//! game sees each event once, and a `Corrected` event for whatever the server took back.
//!
//! Both are state machines: datagrams and the time go in, datagrams and events come out. Put them
//! on QUIC with `spellwire-udp`, on a transport of your own (see the `own_transport` example), or
//! in a [`Harness`].
//!
//! # A match in a test
//!
//! ```
//! use std::time::Duration;
//! use spellwire::{Action, ActorSpec, Command, Reading, Rules, Seed, Target, View, World};
//! use spellwire_net::{Harness, ServerConfig};
//!
//! let rules: Rules = r#"
//!     attributes = { Health = 100, Mana = { base = 50, replicate = "owner" } }
//!     [abilities.Zap]
//!     cost = { Mana = 10 }
//!     steps = [{ target = "actor" }, { modify = "Health", add = -15, on = "targets" }]
//! "#.parse()?;
//! let zap = rules.ability("Zap")?;
//! let health = Reading::Current(rules.attribute("Health")?);
//! let mana = Reading::Current(rules.attribute("Mana")?);
//!
//! let mut world = World::new(rules, Seed(7));
//! let mage = world.spawn(ActorSpec::new().with_ability(zap, 1.0))?;
//! let goblin = world.spawn(ActorSpec::new())?;
//!
//! let mut harness = Harness::new(world, ServerConfig::new(), "300ms,20ms,5%".parse()?, Seed(1))?;
//! let player = harness.add_player(mage)?;
//! harness.run_for(Duration::from_secs(1));
//!
//! // The cost shows at once. The hit is the server's to decide.
//! let client = harness.client_mut(player);
//! client.command(Command::new(zap, Action::Activate(Target::actor(goblin))))?;
//! assert_eq!((client.read(mage, mana), client.read(goblin, health)), (40.0, 100.0));
//!
//! harness.run_for(Duration::from_secs(2));
//! let client = harness.client(player);
//! assert_eq!((client.read(mage, mana), client.read(goblin, health)), (40.0, 85.0));
//! assert_eq!(client.read(goblin, mana), 0.0, "only its owner is told");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | For | See |
//! |---|---|
//! | Players, reconnection | [`PlayerId`], [`Server::assign`], [`ServerEvent`], [`DisconnectReason`] |
//! | Who sees whom | [`Group`], [`Server::set_group`] |
//! | Walking, and where to draw | [`Client::walk`], [`Client::pose`], [`Client::shots`] |
//! | A game's own movement and other data | [`Client::set_game_input`], [`Client::value_at`], [`Server::set_game_state`] |
//! | Buttons, party frames and the rest of a HUD | [`Client::why_not`], [`Client::effect_summaries`], the `hud` example |
//! | Chat, loot and equipment | [`Client::send_message`], [`Server::send_message`] |
//! | Loading screens | [`ServerConfig::with_loading_phase`], [`Client::tasks`] |
//! | Cast bars over others | [`Client::nameplate`], [`CastBroadcast`] |
//! | Contexts in messages of your own | [`ContextCodec`] |
//! | A bad network on demand | [`Link`], [`Conditions`] |
//! | Every bound | [`limits`] |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types)]

mod bucket;
mod client;
mod config;
mod harness;
pub mod limits;
mod link;
mod message;
mod protocol;
mod server;

pub use client::{
    CastInfo, Client, ClientEvent, ClientStats, ClientStatus, CommandError, GameInputError,
    Nameplate, Nameplates, Pose,
};
pub use config::{ClientConfig, ConfigError, ServerConfig};
pub use harness::{Harness, Turn};
pub use link::{Conditions, ConditionsError, Link};
pub use message::MessageError;
pub use protocol::{CastBroadcast, ContextCodec, DisconnectReason, PROTOCOL_VERSION, TaskInfo};
pub use server::{
    ClientId, ConnectionStats, Group, PlayerId, ReloadError, Server, ServerError, ServerEvent,
};
