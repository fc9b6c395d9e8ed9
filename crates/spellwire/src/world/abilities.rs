//! Granting abilities, and using them.

use crate::record::Input;
use crate::{
    AbilityId, Action, ActorId, Command, Operation, Rejection, TagId, Target, World, WorldError,
};

/// What came of a [`Command`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// The ability started. It may have ended already.
    Started,
    /// It will be tried when its cooldown ends.
    Queued,
    /// It was refused.
    Rejected(Rejection),
    /// Target data, a press, a release or a cancellation reached an activation.
    Delivered,
    /// There was no activation to reach, or this world is a client's and leaves it to the server.
    Ignored,
}

impl World {
    /// Grants an ability at a level, replacing the game's or the archetype's earlier grant.
    ///
    /// # Errors
    /// If the actor has gone, the ability is not of these rules, or the level is not finite.
    pub fn grant(&mut self, on: ActorId, ability: AbilityId, level: f64) -> Result<(), WorldError> {
        self.check().finite("level", level)?;
        self.change_grant(on, ability, Some(level)).map(drop)
    }

    /// Takes back the game's or the archetype's grant, and says whether there was one. Losing
    /// the last grant cancels every activation, unless the ability has `outlasts_grant`. The
    /// cooldown runs on.
    ///
    /// # Errors
    /// If the actor has gone, or the ability is not of these rules.
    pub fn revoke(&mut self, on: ActorId, ability: AbilityId) -> Result<bool, WorldError> {
        self.change_grant(on, ability, None)
    }

    fn change_grant(
        &mut self,
        on: ActorId,
        ability: AbilityId,
        level: Option<f64>,
    ) -> Result<bool, WorldError> {
        self.check().actor(on)?;
        self.check().id(ability)?;
        self.note(|| Input::ChangeGrant(on, ability, level));
        Ok(self.act(|engine| engine.change_own_grant(on, ability, level)))
    }

    /// Runs an actor's own request. If a player drives the actor, it counts as that player's; see
    /// [`World::command_as_game`].
    ///
    /// # Errors
    /// If the actor has gone, the ability is not of these rules, or the target data is malformed.
    /// A request that the rules refuse is no error, but a [`Response::Rejected`].
    pub fn command(&mut self, actor: ActorId, command: Command) -> Result<Response, WorldError> {
        self.check().actor(actor)?;
        self.check().id(command.ability)?;
        if matches!(&command.action, Action::Activate(target) | Action::Aim(target, _) if !target.is_valid())
        {
            return Err(WorldError::Malformed(
                "the target data has a number that is not finite, or too many actors",
            ));
        }
        self.note(|| Input::Command(actor, command.clone()));
        Ok(self.act(|engine| engine.command(actor, command)))
    }

    /// Runs a command as the game's own, even if a player drives the actor. So it can start or
    /// cancel what a player may not ask for, such as a `server_only` respawn.
    ///
    /// # Errors
    /// As [`World::command`], or if the world is a client's.
    pub fn command_as_game(
        &mut self,
        actor: ActorId,
        command: Command,
    ) -> Result<Response, WorldError> {
        self.check().authority()?;
        if !self.is_player(actor) {
            return self.command(actor, command);
        }
        self.set_player(actor, false)?;
        let response = self.command(actor, command);
        if self.contains(actor) {
            self.set_player(actor, true)?;
        }
        response
    }

    /// Starts an ability, with target data or [`Target::none`].
    ///
    /// # Errors
    /// As [`World::command`].
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        target: impl Into<Target>,
    ) -> Result<Response, WorldError> {
        self.command(
            actor,
            Command::new(ability, Action::Activate(target.into())),
        )
    }

    /// Sends target data to a running or queued ability.
    ///
    /// # Errors
    /// As [`World::command`].
    pub fn aim(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        target: impl Into<Target>,
    ) -> Result<Response, WorldError> {
        self.command(
            actor,
            Command::new(ability, Action::Aim(target.into(), None)),
        )
    }

    /// Tells a running ability that its key went down again.
    ///
    /// # Errors
    /// As [`World::command`].
    pub fn press(&mut self, actor: ActorId, ability: AbilityId) -> Result<Response, WorldError> {
        self.command(actor, Command::new(ability, Action::Press))
    }

    /// Tells a running ability that its key came up.
    ///
    /// # Errors
    /// As [`World::command`].
    pub fn release(&mut self, actor: ActorId, ability: AbilityId) -> Result<Response, WorldError> {
        self.command(actor, Command::new(ability, Action::Release))
    }

    /// Cancels an ability, running or queued.
    ///
    /// # Errors
    /// As [`World::command`].
    pub fn cancel(&mut self, actor: ActorId, ability: AbilityId) -> Result<Response, WorldError> {
        self.command(actor, Command::new(ability, Action::Cancel))
    }

    /// Cancels the running abilities whose tags match, as an `interrupt` step does.
    ///
    /// # Errors
    /// If the actor has gone, or the tag is not of these rules.
    pub fn interrupt(&mut self, on: ActorId, tag: TagId) -> Result<(), WorldError> {
        self.check().actor(on)?;
        self.check().id(tag)?;
        self.note(|| Input::Interrupt(on, tag));
        self.act(|engine| engine.cancel_tagged(on, &[tag], None));
        Ok(())
    }

    /// Changes the seconds that remain of an ability's cooldown. Says whether one was running.
    ///
    /// # Errors
    /// If the actor has gone, the ability is not of these rules, or the value is not finite.
    pub fn modify_cooldown(
        &mut self,
        on: ActorId,
        ability: AbilityId,
        operation: Operation,
        value: f64,
    ) -> Result<bool, WorldError> {
        let check = self.check();
        check
            .actor(on)
            .and(check.id(ability))
            .and(check.finite("value", value))?;
        self.note(|| Input::ModifyCooldown(on, ability, operation, value));
        let group = self.rules.defs().abilities[ability.index()]
            .cooldown
            .as_ref()
            .map(|cooldown| cooldown.group);
        Ok(group.is_some_and(|group| {
            self.act(|engine| engine.modify_cooldown(on, group, operation, value))
        }))
    }
}
