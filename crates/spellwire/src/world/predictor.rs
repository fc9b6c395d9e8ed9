//! One actor's prediction and rollback, for a game with netcode of its own.

use serde::{Deserialize, Serialize};

use crate::state::ActorState;
use crate::world::Replication;
use crate::{ActorId, Command, Drain, PhaseId, Response, Rules, Tick, World, WorldError};

/// All that an actor's owner may know of it, as it stood at the end of a tick.
///
/// It can be sent in any serde format that has NaN, to a peer with the same rules and the same
/// release of Spellwire.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnerState {
    actor: ActorId,
    tick: Tick,
    phase: PhaseId,
    state: ActorState,
}

impl OwnerState {
    /// Takes it from the server's world, after [`World::finish_tick`].
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn of(world: &World, actor: ActorId) -> Result<Self, WorldError> {
        let mut state = ActorState::default();
        world.owner_state(actor, &mut state)?;
        Ok(Self {
            actor,
            tick: world.tick(),
            phase: world.phase(),
            state,
        })
    }

    /// The tick at whose end it was taken.
    pub fn tick(&self) -> Tick {
        self.tick
    }
}

/// Runs one actor ahead of the server, as the client of `spellwire-net` does.
///
/// When the server's state arrives, [`restore`](Self::restore) it and give the later ticks their
/// commands again. Those ticks raise their events again too.
///
/// ```
/// use spellwire::{Action, Command, OwnerState, Predictor, Rules, Seed, Target, World};
///
/// let rules: Rules = r#"
///     attributes.Mana = 50
///     abilities.Glow.cost.Mana = 10
///     archetypes.Mage.abilities = ["Glow"]
/// "#.parse()?;
/// let (mana, glow) = (rules.attribute("Mana")?, rules.ability("Glow")?);
/// let mut server = World::new(rules.clone(), Seed(7));
/// let mage = server.spawn(rules.archetype("Mage")?)?;
/// server.finish_tick();
/// let state = OwnerState::of(&server, mage)?;
///
/// let mut client = Predictor::new(rules, &state)?;
/// client.step().for_each(drop);
/// client.command(Command::new(glow, Action::Activate(Target::none())))?;
/// assert_eq!(client.world().value(mage, mana)?, 40.0);
///
/// client.restore(&state)?;
/// assert_eq!(client.world().value(mage, mana)?, 50.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Predictor {
    world: World,
    actor: ActorId,
}

impl Predictor {
    /// Starts from a state of the server's.
    ///
    /// # Errors
    /// If the state does not fit the rules.
    pub fn new(rules: Rules, state: &OwnerState) -> Result<Self, WorldError> {
        let actor = state.actor;
        let mut world = World::predicting(rules, actor, state.tick, &state.state)?;
        world.follow_phase(state.phase);
        Ok(Self { world, actor })
    }

    /// Goes back, or forward, to a state of the server's.
    ///
    /// # Errors
    /// If the state is another actor's, or does not fit the rules.
    pub fn restore(&mut self, state: &OwnerState) -> Result<(), WorldError> {
        if state.actor != self.actor {
            return Err(WorldError::NoSuchActor(state.actor));
        }
        self.world.restore(state.tick, &state.state)?;
        self.world.follow_phase(state.phase);
        Ok(())
    }

    /// The predicted world, which holds this one actor.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// As [`World::command`].
    ///
    /// # Errors
    /// If the command does not fit the rules.
    pub fn command(&mut self, command: Command) -> Result<Response, WorldError> {
        self.world.command(self.actor, command)
    }

    /// As [`World::step`].
    pub fn step(&mut self) -> Drain<'_> {
        self.world.step()
    }

    /// As [`World::finish_tick`].
    pub fn finish_tick(&mut self) {
        self.world.finish_tick();
    }
}
