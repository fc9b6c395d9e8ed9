//! What an actor asks for.

mod target;

use serde::{Deserialize, Serialize};

pub use self::target::{Hit, Target};
use crate::{AbilityId, PredictionKey, Time};

/// What a [`Command`] does with its ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Starts it, with target data or [`Target::none`].
    Activate(Target),
    /// Sends target data: to the activation with this key, or else to the oldest that waits for
    /// some, a queued one, or the newest.
    Aim(Target, Option<PredictionKey>),
    /// Its key went down again.
    Press,
    /// Its key came up.
    Release,
    /// Cancels every activation of it, and a queued one.
    Cancel,
}

/// An actor's own request about one of its abilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// The ability.
    pub ability: AbilityId,
    /// What to do with it.
    pub action: Action,
    /// The key that the events which follow from it carry.
    pub key: Option<PredictionKey>,
    /// How long after its stamped tick it runs.
    pub lateness: Time,
}

impl Command {
    /// The most by which a late command's cooldown is backdated.
    pub const MAX_BACKDATE: Time = Time::from_micros(500_000);

    /// A command with no key, on time.
    pub fn new(ability: AbilityId, action: Action) -> Self {
        Self {
            ability,
            action,
            key: None,
            lateness: Time::ZERO,
        }
    }

    /// Sets the prediction key.
    #[must_use]
    pub fn with_key(mut self, key: PredictionKey) -> Self {
        self.key = Some(key);
        self
    }

    /// Says that it runs late. The cooldown that it starts is backdated by this much, but never
    /// to before the last one ended, so lateness cannot raise the rate of use. An activation that a
    /// cooldown would have refused on time is refused, and a late press or release does not
    /// lengthen `waited`.
    #[must_use]
    pub fn with_lateness(mut self, lateness: Time) -> Self {
        self.lateness = lateness;
        self
    }
}
