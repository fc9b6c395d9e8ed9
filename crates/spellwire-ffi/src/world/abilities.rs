//! Granting abilities, and commands to them.

use spellwire::{Action, Command, PredictionKey, Response, Target};

use super::act;
use crate::*;

/// What a command does with its ability.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwAction {
    /// Starts it, with or without target data.
    Activate = 0,
    /// Sends target data to it, running or queued.
    Aim = 1,
    /// Its key went down again.
    Press = 2,
    /// Its key came up.
    Release = 3,
    /// Cancels it, running or queued.
    Cancel = 4,
    /// Starts it as the game, even if the actor's player may not ask for it.
    ActivateAsGame = 5,
    /// Cancels it as the game.
    CancelAsGame = 6,
}

impl From<Response> for SwResult {
    fn from(response: Response) -> Self {
        match response {
            Response::Started => Self::of(SwOutcome::Started),
            Response::Queued => Self::of(SwOutcome::Queued),
            Response::Delivered => Self::of(SwOutcome::Delivered),
            Response::Rejected(reason) => Self::refused(&reason),
            _ => Self::default(),
        }
    }
}

impl State {
    fn command(&mut self, actor: SwActor, ability: SwId, action: Action) -> Fallible<SwResult> {
        let (actor, command) = (
            read_actor(actor)?,
            Command::new(self.ids.read(ability)?, action),
        );
        if let Role::Client(guest) = &mut self.role {
            let key = guest.driving(actor)?.command(command)?.get();
            return Ok(SwResult {
                key,
                ..SwResult::of(SwOutcome::Sent)
            });
        }
        Ok(self.role.authority()?.command(actor, command)?.into())
    }

    fn command_as_game(
        &mut self,
        actor: SwActor,
        ability: SwId,
        action: Action,
    ) -> Fallible<SwResult> {
        let command = Command::new(self.ids.read(ability)?, action);
        Ok(self
            .role
            .authority()?
            .command_as_game(read_actor(actor)?, command)?
            .into())
    }
}

/// Starts an ability, aimed at an actor or, with 0, at nothing. A client predicts it and sends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_activate(
    world: *mut SwWorld,
    actor: SwActor,
    ability: SwId,
    target: SwActor,
    out: *mut SwResult,
    error: *mut SwError,
) -> SwStatus {
    enter(world, error, |state| {
        let target = Target::actors(read_optional_actor(target)?);
        offer(
            out,
            state.command(actor, ability, Action::Activate(target))?,
        )
    })
}

/// Runs any `SwAction`. The target may be null. A client predicts it and sends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_command(
    world: *mut SwWorld,
    actor: SwActor,
    ability: SwId,
    action: u32,
    target: *const SwTarget,
    out: *mut SwResult,
    error: *mut SwError,
) -> SwStatus {
    use SwAction::{Activate, ActivateAsGame, Aim, Cancel, CancelAsGame, Press, Release};
    enter(world, error, |state| {
        let data = SwTarget::read(target)?;
        let key = target.as_ref().and_then(|it| PredictionKey::new(it.key));
        let all = [
            Activate,
            Aim,
            Press,
            Release,
            Cancel,
            ActivateAsGame,
            CancelAsGame,
        ];
        let result = match choice(action, &all, "SwAction")? {
            Activate => state.command(actor, ability, Action::Activate(data)),
            Aim => state.command(actor, ability, Action::Aim(data, key)),
            Press => state.command(actor, ability, Action::Press),
            Release => state.command(actor, ability, Action::Release),
            Cancel => state.command(actor, ability, Action::Cancel),
            ActivateAsGame => state.command_as_game(actor, ability, Action::Activate(data)),
            CancelAsGame => state.command_as_game(actor, ability, Action::Cancel),
        };
        offer(out, result?)
    })
}

/// Grants an ability at a level, in place of the game's or the archetype's earlier grant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_grant(
    world: *mut SwWorld,
    on: SwActor,
    ability: SwId,
    level: f64,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        Ok(world.grant(read_actor(on)?, ids.read(ability)?, level)?)
    })
}

/// Takes back the game's or the archetype's grant, and says whether there was one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_revoke(
    world: *mut SwWorld,
    on: SwActor,
    ability: SwId,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world.revoke(read_actor(on)?, ids.read(ability)?)?.into(),
        )
    })
}

/// Cancels the running abilities whose tags match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_interrupt(
    world: *mut SwWorld,
    on: SwActor,
    tag: SwId,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        Ok(world.interrupt(read_actor(on)?, ids.read(tag)?)?)
    })
}

/// Changes the seconds that remain of a cooldown by an `SwOperation`, and says whether one was running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_world_modify_cooldown(
    world: *mut SwWorld,
    on: SwActor,
    ability: SwId,
    operation: u32,
    value: f64,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    act(world, error, |world, ids| {
        offer(
            out,
            world
                .modify_cooldown(
                    read_actor(on)?,
                    ids.read(ability)?,
                    read_operation(operation)?,
                    value,
                )?
                .into(),
        )
    })
}
