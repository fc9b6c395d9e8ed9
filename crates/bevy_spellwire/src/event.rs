//! What observers are told. Each comes once, however often a client replays its tick.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use spellwire::save::Misfit;
use spellwire::{Context, EffectSpec, Refusal, Rejection, Rules, Why};
use spellwire_net::{DisconnectReason, PlayerId};

use crate::Error;

/// A one-shot cue played on an actor, such as a hit with its amount.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Cue {
    /// The actor.
    pub entity: Entity,
    /// The cue's tag.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// Who caused it, if that actor is known here.
    pub instigator: Option<Entity>,
    /// The effect whose execution or steps played it.
    pub effect: Option<String>,
    /// All that is known of its cause.
    pub context: Context,
    pub(crate) rules: Rules,
}

impl Cue {
    /// Whether a flag of the ruleset's `[context]` table is set, such as `critical`.
    pub fn flag(&self, name: &str) -> bool {
        let field = self.rules.find(name);
        field.is_ok_and(|field| self.context.flag(&self.rules, field))
    }
}

/// A looping cue began.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CueAdded {
    /// The actor.
    pub entity: Entity,
    /// The cue's tag.
    pub name: String,
}

/// A looping cue ended.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CueRemoved {
    /// The actor.
    pub entity: Entity,
    /// The cue's tag.
    pub name: String,
}

/// An actor began a cast.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CastStarted {
    /// The actor.
    pub entity: Entity,
    /// The ability.
    pub ability: String,
    /// How long the cast will take.
    pub time: Duration,
}

/// A cast ended.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CastStopped {
    /// The actor.
    pub entity: Entity,
    /// The ability.
    pub ability: String,
    /// Whether it ran its whole time.
    pub finished: bool,
}

/// An ability was not allowed to start. Of the clients, only the actor's own is told.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityRejected {
    /// The actor.
    pub entity: Entity,
    /// The ability.
    pub ability: String,
    /// Why not.
    pub reason: Rejection,
    /// The exact reason, for the player.
    pub why: Why,
}

/// A running ability was cancelled. Of the clients, only the actor's own is told.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityCancelled {
    /// The actor.
    pub entity: Entity,
    /// The ability.
    pub ability: String,
    /// The exact reason, for the player.
    pub why: Why,
}

/// An actor refused an effect. Of the clients, only the actor's own is told.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct EffectRefused {
    /// The actor.
    pub entity: Entity,
    /// The effect.
    pub effect: String,
    /// Why.
    pub reason: Refusal,
}

/// The server took back an activation that this client had predicted.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityCorrected {
    /// The actor.
    pub entity: Entity,
    /// The ability.
    pub ability: String,
}

/// On the server, an `emit` step launched something for the game to carry.
/// It needs [`SpellwirePlugin::with_emits`](crate::SpellwirePlugin::with_emits).
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Emitted {
    /// The actor.
    pub entity: Entity,
    /// The name that the step gives it.
    pub kind: String,
    /// What to [apply](crate::ActorCommands::apply_spec) when it lands. It is good until the rules
    /// are [reloaded](RulesReloaded).
    pub effect: EffectSpec,
    /// The actor aimed at.
    pub target: Option<Entity>,
    /// The point aimed at.
    pub point: Option<Vec3>,
    /// The step's `speed`.
    pub speed: Option<f64>,
}

/// A command or a component of an entity had a mistake, and did nothing. It is logged too.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Failed {
    /// The entity.
    pub entity: Entity,
    /// The mistake.
    pub error: Error,
}

/// On the server, a player joined. So does [`Role::HOST`](crate::Role::HOST), as its match starts.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct PlayerJoined {
    /// Who.
    pub player: PlayerId,
    /// The actor that the player has already. If none, spawn one with an [`Owner`](crate::Owner).
    pub actor: Option<Entity>,
}

/// On the server, a player left, was dropped, or was refused before joining.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct PlayerLeft {
    /// Who.
    pub player: PlayerId,
    /// The player's actor, which stays unless the game despawns it.
    pub actor: Option<Entity>,
    /// Why.
    pub reason: DisconnectReason,
}

/// On the server, a player [sent](crate::MessageCommands::send_to_server) a message.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct PlayerMessage {
    /// Who.
    pub player: PlayerId,
    /// The player's actor.
    pub actor: Option<Entity>,
    /// What was sent, which may be anything.
    pub bytes: Vec<u8>,
}

/// The server [sent](crate::MessageCommands::send_to_player) this app's player a message.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ServerMessage {
    /// What was sent.
    pub bytes: Vec<u8>,
}

/// A message could not be sent. It is logged too.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct MessageFailed {
    /// Whom it was for, unless that was the server.
    pub player: Option<PlayerId>,
    /// The message.
    pub bytes: Vec<u8>,
    /// Why.
    pub error: Error,
}

/// This client was accepted, and its clock is in step.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Connected;

/// This client was refused, or its connection is over.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Disconnected {
    /// Why.
    pub reason: DisconnectReason,
}

/// Changed rules are in force in the running match.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct RulesReloaded {
    /// On the server, each thing that no longer fitted and was dropped or changed.
    pub misfits: Vec<Misfit>,
}

/// Rules could not be loaded or reloaded, and nothing changed. It is logged too.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct RulesRejected {
    /// Every mistake, as `spellwire check` shows it.
    pub report: String,
}

/// Each of the world's events as it is, for what has no observer event, and for combat logs.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct WorldEvent {
    /// The entity of the event's actor.
    pub entity: Option<Entity>,
    /// The event.
    pub event: spellwire::Event,
}
