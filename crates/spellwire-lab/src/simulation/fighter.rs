//! One actor's part in one fight, and the stretches of time that it has open.

use spellwire::{AbilityId, ActorId, AttributeId, EffectId, Time, Vec3};

use super::tally::ActorTally;

#[derive(Default)]
pub(super) struct Fighter {
    pub is_defeated: bool,
    /// Whether a client gives its commands.
    pub is_remote: bool,
    pub damage: f64,
    /// Its undefeated enemies, nearest first.
    pub enemies: Vec<ActorId>,
    /// With movement, those that it can pick now, summons included.
    pub pickable: Option<Vec<ActorId>>,
    /// The direction that its bot last chose.
    pub way: Vec3,
    used: Vec<AbilityId>,
    /// The lasting effects that it holds, each with the time since when.
    held: Vec<(EffectId, Time)>,
    starved: Option<(AttributeId, Time)>,
}

impl Fighter {
    pub fn facing(enemies: Vec<ActorId>) -> Self {
        Self {
            enemies,
            ..Self::default()
        }
    }

    /// Whom its bot may choose from, nearest first.
    pub fn targets(&self) -> &[ActorId] {
        self.pickable.as_ref().unwrap_or(&self.enemies)
    }

    pub fn note_use(&mut self, ability: AbilityId) {
        if !self.has_used(ability) {
            self.used.push(ability);
        }
    }

    pub fn has_used(&self, ability: AbilityId) -> bool {
        self.used.contains(&ability)
    }

    pub fn note_effect(
        &mut self,
        effect: EffectId,
        is_held: bool,
        now: Time,
        tally: &mut ActorTally,
    ) {
        match (self.held.iter().position(|held| held.0 == effect), is_held) {
            (None, true) => self.held.push((effect, now)),
            (Some(place), false) => {
                let (_, since) = self.held.swap_remove(place);
                *tally.uptimes.entry(effect).or_default() += (now - since).seconds();
            }
            _ => {}
        }
    }

    /// The resource that keeps it idle, if any.
    pub fn lack(&self) -> Option<AttributeId> {
        self.starved.map(|(attribute, _)| attribute)
    }

    /// Says what it lacks from now on.
    pub fn note_lack(&mut self, lack: Option<AttributeId>, now: Time, tally: &mut ActorTally) {
        if let Some((attribute, since)) = self.starved {
            *tally.starved.entry(attribute).or_default() += (now - since).seconds();
        }
        self.starved = lack.map(|attribute| (attribute, now));
    }

    /// Closes every stretch, as it is defeated or the fight ends.
    pub fn leave(&mut self, now: Time, tally: &mut ActorTally) {
        while let Some(&(effect, _)) = self.held.first() {
            self.note_effect(effect, false, now, tally);
        }
        self.note_lack(None, now, tally);
        tally.time_in_fight += now.seconds();
    }
}
