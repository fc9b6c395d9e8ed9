//! What a game's interface asks, answered as a [`World`](spellwire::World) does.

use spellwire::{
    AbilityDescription, AbilityId, ActorId, ArchetypeId, Cooldown, Denial, Describe, DescribeError,
    EffectDescription, EffectHandle, EffectSummary, Space, Target, Time, World, WorldError,
};

use super::Client;
use super::view::Few;
use crate::protocol::field::Field;

impl Client {
    /// Gives the client the game's own space.
    ///
    /// With `[movement]`, the client predicts against its [`sweep`](Space::sweep), which must answer
    /// as the server's does, and asks it nothing else. Without, it says where the game draws each
    /// actor, so that [`Self::why_not`] can test ranges.
    pub fn set_space(&mut self, space: Box<dyn Space>) {
        let space = self.space.insert(space.into());
        if let Some(prediction) = &mut self.prediction {
            prediction.set_walls(space);
        }
    }

    /// As [`World::why_not`], with all that the client knows of the target. What only the server
    /// knows passes, and so does every range without `[movement]` or a [space](Self::set_space).
    ///
    /// # Errors
    ///
    /// If the actor is not the client's own, or the ability is not of these rules.
    pub fn why_not(
        &self,
        actor: ActorId,
        ability: AbilityId,
        target: &Target,
    ) -> Result<Option<Denial>, WorldError> {
        self.own_world(actor)?
            .why_not_in(self, actor, ability, target)
    }

    /// Whether [`Self::why_not`] finds nothing.
    pub fn can_activate(&self, actor: ActorId, ability: AbilityId, target: &Target) -> bool {
        matches!(self.why_not(actor, ability, target), Ok(None))
    }

    /// As [`World::cooldown`].
    ///
    /// # Errors
    ///
    /// If the actor is not the client's own, or the ability is not of these rules.
    pub fn cooldown(&self, actor: ActorId, ability: AbilityId) -> Result<Cooldown, WorldError> {
        self.own_world(actor)?.cooldown(actor, ability)
    }

    /// As [`World::describe_ability`], with all that the client knows of a target.
    ///
    /// # Errors
    ///
    /// As that, or if the actor is not the client's own.
    pub fn describe_ability(
        &self,
        actor: ActorId,
        ability: AbilityId,
        how: Describe<'_>,
    ) -> Result<AbilityDescription, DescribeError> {
        self.own_world(actor)?
            .describe_ability(actor, ability, how.with_view(self))
    }

    /// As [`World::describe_instance`], with all that the client knows of its source.
    ///
    /// # Errors
    ///
    /// As that, or if the instance is not on the client's own actor.
    pub fn describe_instance(
        &self,
        instance: EffectHandle,
        how: Describe<'_>,
    ) -> Result<EffectDescription, DescribeError> {
        self.own_world(instance.actor())?
            .describe_instance(instance, how.with_view(self))
    }

    /// The archetype that an actor in view was spawned from, if it has one.
    pub fn archetype(&self, actor: ActorId) -> Option<ArchetypeId> {
        match self.world_of(actor) {
            Some(world) => world.archetype(actor),
            None => self.replicas.get(actor)?.archetype,
        }
    }

    /// As [`World::effect_summaries`]. Other actors have none unless the server
    /// [sends](crate::ServerConfig::with_effects) them.
    ///
    /// What sources out of view applied is one entry without a source. Its times are those of the
    /// effect's last instance to expire.
    pub fn effect_summaries(&self, actor: ActorId) -> impl Iterator<Item = EffectSummary> + use<> {
        match self.world_of(actor) {
            Some(world) => world.effect_summaries(actor).collect(),
            None => self.told_summaries(actor).unwrap_or_default(),
        }
        .into_iter()
    }

    fn told_summaries(&self, actor: ActorId) -> Option<Few<EffectSummary>> {
        let replica = self.replicas.get(actor)?;
        let now = self.rules.tick_rate().time_of(self.tick());
        let summary = |effect, source, stacks: f64, [expiry, duration]: [Field; 2]| {
            let (expiry, duration) = (time(replica.value(expiry)), time(replica.value(duration)));
            EffectSummary::new(
                effect,
                source,
                stacks as u32,
                (expiry - now).min(duration),
                duration,
            )
        };
        // The totals sort first, and each known source's stacks are then taken out of its total.
        let (mut summaries, mut totals) = (Few::new(), 0);
        for (field, stacks) in replica.fields() {
            if let Field::Stacks(effect) = field {
                let times = [Field::Expiry(effect), Field::Duration(effect)];
                summaries.push(summary(effect, None, stacks, times));
                totals += 1;
            } else if let Field::StacksFrom(effect, source) = field
                && self.replicas.value_from(actor, field) == Some(stacks)
                && let Ok(at) = summaries[..totals].binary_search_by_key(&effect, |it| it.effect)
            {
                summaries[at].stacks = summaries[at].stacks.saturating_sub(stacks as u32);
                let times = [
                    Field::ExpiryFrom(effect, source),
                    Field::DurationFrom(effect, source),
                ];
                summaries.push(summary(effect, Some(source), stacks, times));
            }
        }
        summaries.retain(|it| it.stacks > 0);
        summaries.sort_unstable_by_key(|it| (it.effect, it.source));
        Some(summaries)
    }

    fn own_world(&self, actor: ActorId) -> Result<&World, WorldError> {
        self.world_of(actor).ok_or(WorldError::NoSuchActor(actor))
    }
}

fn time(seconds: f64) -> Time {
    if seconds == f64::INFINITY {
        Time::NEVER
    } else {
        Time::from_seconds(seconds)
    }
}
