//! Spellwire's attributes, effects, abilities and phases as a Bevy plugin.
//!
//! An entity with an [`Actor`] takes part in the match. Read its [`Attributes`] and [`Tags`] with
//! queries, use its abilities through [`ActorCommands`], and observe what happens to it. The same
//! systems run in every [`Role`]: on a client, the plugin spawns an entity for each actor in view,
//! and predicts the [`LocalActor`].
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_state::app::StatesPlugin};
//! # use bevy_time::{TimePlugin, TimeUpdateStrategy};
//! use bevy_spellwire::prelude::*;
//!
//! let rules = r#"
//!     attributes.Health = 100
//!     tags."Cue.Zap" = "Sparks fly"
//!     archetypes.Mage.abilities = ["Zap"]
//!     abilities.Zap.steps = [
//!         { target = "actor" },
//!         { modify = "Health", add = -15, on = "targets" },
//!         { cue = "Cue.Zap", on = "targets" },
//!     ]
//! "#.parse()?;
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, StatesPlugin, SpellwirePlugin::from_rules(rules)))
//!     .insert_resource(Role::Offline)
//!     .add_systems(FixedUpdate, fight.in_set(SpellwireSystems::Act).run_if(run_once))
//!     .add_observer(|cue: On<Cue>| println!("{} on {}", cue.name, cue.entity));
//!
//! fn fight(mut commands: Commands) {
//!     let goblin = commands.spawn((Actor::new(), Team(2))).id();
//!     commands.spawn(Actor::of("Mage")).activate("Zap", goblin);
//! }
//!
//! # app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
//! # for _ in 0..3 { app.update(); }
//! let mut actors = app.world_mut().query::<&Attributes>();
//! assert!(actors.iter(app.world()).any(|actor| actor.get("Health") == Some(85.0)));
//! # Ok::<(), spellwire::LoadError>(())
//! ```
//!
//! Everything in a ruleset is named by its text here, because ids change when rules are reloaded.
//!
//! | For | See |
//! |---|---|
//! | Rules as assets, reloaded into the running match | [`SpellwirePlugin::from_assets`] |
//! | Where your systems go | [`SpellwireSystems`] |
//! | Players | [`PlayerJoined`], [`Owner`], [`LocalActor`] |
//! | Cooldowns, effects, cast bars, and the world underneath | [`Spellwire`] |
//! | States and loading screens | [`Phase`], [`PhaseTask`] |
//! | Walking, and where to draw | [`ActorCommands::walk`], [`Pose`], [`Spellwire::shots`] |
//! | Predicted movement of your own | [`GameInput`], [`GameState`] |
//! | Chat, loot and equipment | [`MessageCommands`] |
//! | Networking of your own | [`Transport`], and the `replicon` example |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types)]

mod actor;
mod commands;
mod error;
mod event;
mod phase;
mod plugin;
mod rules;
mod session;
mod tick;
mod transport;
#[cfg(feature = "udp")]
pub mod udp;

pub use actor::{Actor, Attributes, GameInput, GameState, LocalActor, Owner, Pose, Tags, Team};
pub use commands::{ActorCommands, Aim, MessageCommands};
pub use error::Error;
pub use event::{
    AbilityCancelled, AbilityCorrected, AbilityRejected, CastStarted, CastStopped, Connected, Cue,
    CueAdded, CueRemoved, Disconnected, EffectRefused, Emitted, Failed, MessageFailed,
    PlayerJoined, PlayerLeft, PlayerMessage, RulesRejected, RulesReloaded, ServerMessage,
    WorldEvent,
};
pub use phase::{Phase, PhaseTask};
pub use plugin::{SpellwirePlugin, SpellwireSystems};
pub use rules::{ConfirmReload, RulesFile};
pub use session::{CastBar, EffectIcon, Role, Spellwire, has_authority};
pub use transport::{PeerId, Transport};
pub use {spellwire, spellwire_net};

/// What most games use.
pub mod prelude {
    pub use crate::{
        AbilityCancelled, AbilityCorrected, AbilityRejected, Actor, ActorCommands, Aim, Attributes,
        CastStarted, CastStopped, Connected, Cue, CueAdded, CueRemoved, Disconnected,
        EffectRefused, Emitted, Failed, GameInput, GameState, LocalActor, MessageCommands,
        MessageFailed, Owner, Phase, PhaseTask, PlayerJoined, PlayerLeft, PlayerMessage, Pose,
        Role, RulesRejected, RulesReloaded, ServerMessage, Spellwire, SpellwirePlugin,
        SpellwireSystems, Tags, Team, has_authority,
    };
}
