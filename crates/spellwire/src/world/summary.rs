//! The rows of a party frame: an actor's effects, as others may know them.

use smallvec::SmallVec;

use crate::{ActorId, EffectId, Time, World};

/// All that one source has applied of one lasting effect to one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectSummary {
    /// The effect.
    pub effect: EffectId,
    /// Who applied it, unless that is hidden from this client.
    pub source: Option<ActorId>,
    /// The stacks of all its instances.
    pub stacks: u32,
    /// The time until the last of them expires; [`Time::NEVER`] if it does not.
    pub remaining: Time,
    /// The whole duration of that one.
    pub duration: Time,
}

impl EffectSummary {
    /// A summary from its parts, as a packet carries them.
    pub fn new(
        effect: EffectId,
        source: Option<ActorId>,
        stacks: u32,
        remaining: Time,
        duration: Time,
    ) -> Self {
        Self {
            effect,
            source,
            stacks,
            remaining,
            duration,
        }
    }
}

impl World {
    /// An actor's lasting effects, with one entry for each effect and source, in the order of
    /// their ids. It allocates only for an actor that has over 64 instances.
    pub fn effect_summaries(&self, actor: ActorId) -> impl Iterator<Item = EffectSummary> + use<> {
        let summaries = self.effects(actor).map(|it| {
            let source = Some(it.source).filter(|&it| it != ActorId::NOBODY);
            EffectSummary::new(it.effect, source, it.stacks, it.remaining, it.duration)
        });
        let mut summaries: SmallVec<[_; 64]> = summaries.collect();
        summaries.sort_unstable_by_key(|it| (it.effect, it.source, it.remaining, it.duration));
        summaries.dedup_by(|later, kept| {
            let is_same = (later.effect, later.source) == (kept.effect, kept.source);
            if is_same {
                *kept = EffectSummary {
                    stacks: kept.stacks.saturating_add(later.stacks),
                    ..*later
                };
            }
            is_same
        });
        summaries.into_iter()
    }
}
