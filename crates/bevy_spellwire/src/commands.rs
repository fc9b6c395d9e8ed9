//! Using abilities, and acting on actors, through Bevy's `Commands`.

mod aim;
mod message;

use std::borrow::Cow;

pub use aim::Aim;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
pub use message::MessageCommands;
use spellwire::{Action, ActorId, Command, EffectSpec, Operation, Target};

use crate::{Error, Spellwire, actor};

/// The commands of an actor's entity.
///
/// A client may walk, and use the abilities of, its [`LocalActor`](crate::LocalActor), and predicts them. The
/// rest needs [authority](crate::has_authority). What the rules refuse comes as a
/// [`AbilityRejected`](crate::AbilityRejected) event, and a mistake, such as a wrong name, as a
/// [`Failed`](crate::Failed) one.
pub trait ActorCommands: sealed::Sealed {
    /// Starts an ability.
    fn activate(
        &mut self,
        ability: impl Into<Cow<'static, str>>,
        aim: impl Into<Aim>,
    ) -> &mut Self {
        order(self, ability.into(), aim.into(), Action::Activate)
    }

    /// Sends target data to an ability that waits for some.
    fn aim(&mut self, ability: impl Into<Cow<'static, str>>, aim: impl Into<Aim>) -> &mut Self {
        order(self, ability.into(), aim.into(), |it| Action::Aim(it, None))
    }

    /// Tells a running ability that its key went down again.
    fn press(&mut self, ability: impl Into<Cow<'static, str>>) -> &mut Self {
        order(self, ability.into(), Aim::None, |_| Action::Press)
    }

    /// Tells a running ability that its key came up.
    fn release(&mut self, ability: impl Into<Cow<'static, str>>) -> &mut Self {
        order(self, ability.into(), Aim::None, |_| Action::Release)
    }

    /// Cancels an ability.
    fn cancel(&mut self, ability: impl Into<Cow<'static, str>>) -> &mut Self {
        order(self, ability.into(), Aim::None, |_| Action::Cancel)
    }

    /// Holds a direction until the next call, if the rules have `[movement]`. Zero stops. Repeating
    /// it is no new input, so it may be given on every frame.
    fn walk(&mut self, direction: Vec3) -> &mut Self {
        queue(self, move |world, actor| {
            let way = direction.as_dvec3().to_array();
            let mut spellwire = world.resource_mut::<Spellwire>();
            if let Some(client) = spellwire.client_mut()
                && client.actor() == Some(actor)
            {
                client.walk(way)?;
            } else if spellwire.roster.directions.get(&actor) != Some(&direction) {
                spellwire.require_server()?.world_mut().walk(actor, way)?;
                spellwire.roster.directions.insert(actor, direction);
            }
            Ok(())
        })
    }

    /// Applies an effect by name, at level 1, with the actor as its own source.
    fn apply_effect(&mut self, effect: impl Into<Cow<'static, str>>) -> &mut Self {
        let effect = effect.into();
        decree(self, move |game, on| {
            Ok(game.apply(on, game.rules().effect(&effect)?)?)
        })
    }

    /// Applies an effect that has a source or parameters, such as an [`Emitted`](crate::Emitted) one.
    fn apply_spec(&mut self, spec: EffectSpec) -> &mut Self {
        decree(self, |game, on| Ok(game.apply(on, spec)?))
    }

    /// Changes an attribute's base.
    fn modify(
        &mut self,
        attribute: impl Into<Cow<'static, str>>,
        operation: Operation,
        value: f64,
    ) -> &mut Self {
        let name = attribute.into();
        decree(self, move |game, on| {
            Ok(game.modify(on, game.rules().attribute(&name)?, operation, value)?)
        })
    }

    /// Gives the actor an ability at a level.
    fn grant(&mut self, ability: impl Into<Cow<'static, str>>, level: f64) -> &mut Self {
        let name = ability.into();
        decree(self, move |game, on| {
            Ok(game.grant(on, game.rules().ability(&name)?, level)?)
        })
    }

    /// Takes an ability away.
    fn revoke(&mut self, ability: impl Into<Cow<'static, str>>) -> &mut Self {
        let name = ability.into();
        decree(self, move |game, on| {
            Ok(game.revoke(on, game.rules().ability(&name)?)?)
        })
    }
}

impl ActorCommands for EntityCommands<'_> {}

mod sealed {
    #[expect(unnameable_types, reason = "that is what seals it")]
    pub trait Sealed {
        fn parts(&mut self) -> (super::Entity, super::Commands<'_, '_>);
    }

    impl Sealed for super::EntityCommands<'_> {
        fn parts(&mut self) -> (super::Entity, super::Commands<'_, '_>) {
            (self.id(), self.commands())
        }
    }
}

/// An entity that was spawned a moment ago becomes an actor here, so that no command is lost.
fn actor_of(world: &mut World, entity: Entity) -> Result<ActorId, Error> {
    actor::admit(world, entity);
    world.resource::<Spellwire>().require_actor(entity)
}

fn queue<C: ActorCommands + ?Sized>(
    commands: &mut C,
    run: impl FnOnce(&mut World, ActorId) -> Result<(), Error> + Send + 'static,
) -> &mut C {
    let (entity, mut queue) = commands.parts();
    queue.queue(move |world: &mut World| {
        if let Err(error) = actor_of(world, entity).and_then(|actor| run(world, actor)) {
            error.report(entity, world);
        }
    });
    commands
}

/// An actor's own request, which its client may make too.
fn order<'a, C: ActorCommands + ?Sized>(
    commands: &'a mut C,
    ability: Cow<'static, str>,
    aim: Aim,
    action: fn(Target) -> Action,
) -> &'a mut C {
    queue(commands, move |world, actor| {
        let action = action(aim.resolve(|entity| actor_of(world, entity))?);
        let mut spellwire = world.resource_mut::<Spellwire>();
        let rules = spellwire.rules().ok_or(Error::NoMatch)?;
        let command = Command::new(rules.ability(&ability)?, action);
        if let Some(client) = spellwire.client_mut()
            && client.actor() == Some(actor)
        {
            client.command(command)?;
        } else {
            let game = spellwire.require_server()?.world_mut();
            game.command(actor, command)?;
        }
        Ok(())
    })
}

/// What only the server may do.
fn decree<C: ActorCommands + ?Sized, T>(
    commands: &mut C,
    run: impl FnOnce(&mut spellwire::World, ActorId) -> Result<T, Error> + Send + 'static,
) -> &mut C {
    queue(commands, |world, actor| {
        let mut spellwire = world.resource_mut::<Spellwire>();
        run(spellwire.require_server()?.world_mut(), actor).map(drop)
    })
}
