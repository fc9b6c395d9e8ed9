//! Priority lists: how bots and simulated actors choose an ability.

use crate::{AbilityId, Query};

/// One entry of a `priority` list.
#[derive(Clone, Debug)]
pub struct Priority {
    pub(crate) ability: AbilityId,
    pub(crate) when: Option<Query>,
    pub(crate) on_self: bool,
}

impl Priority {
    /// The ability that it uses.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }
}
