//! The engine keeps a running ability as its plain state, and uses the buffers again.

use super::{ActivationState, Age, Branch, BranchStatus};
use crate::{AbilityId, ActorId, Context, Time};

impl Branch {
    pub(crate) const READY: Self = Self {
        status: BranchStatus::Ready,
        position: 0,
        since: Time::ZERO,
        due: Time::ZERO,
    };
}

impl ActivationState {
    #[inline]
    pub(crate) fn new(ability: AbilityId) -> Self {
        Self {
            ability,
            age: Age(0),
            level: 1.0,
            key: None,
            lateness: Time::ZERO,
            stalled: false,
            amount: 0.0,
            waited: 0.0,
            context: Context::new(),
            cause: None,
            other: None,
            targets: Vec::new(),
            point: None,
            targeted: Vec::new(),
            mailbox: Vec::new(),
            pressed: None,
            released: false,
            branches: Vec::new(),
            vars: Vec::new(),
            invoked_by: None,
            seen_at: None,
        }
    }

    /// Makes it a new activation's, keeping its buffers.
    #[inline]
    pub(crate) fn reset(&mut self, ability: AbilityId) {
        // Naming every field makes a new one an error here.
        let Self {
            ability: own,
            age,
            level,
            key,
            lateness,
            stalled,
            amount,
            waited,
            context,
            cause,
            other,
            targets,
            point,
            targeted,
            mailbox,
            pressed,
            released,
            branches,
            vars,
            invoked_by,
            seen_at,
        } = self;
        (*own, *age, *level, *key, *lateness) = (ability, Age(0), 1.0, None, Time::ZERO);
        (*amount, *waited, *context) = (0.0, 0.0, Context::new());
        (*cause, *other, *point, *pressed) = (None, None, None, None);
        (*stalled, *released, *invoked_by, *seen_at) = (false, false, None, None);
        targets.clear();
        targeted.clear();
        mailbox.clear();
        branches.clear();
        vars.clear();
    }

    /// Copies another, with other `vars`, into the buffers that this one has.
    pub(crate) fn copy_from(&mut self, other: &Self, vars: &[f64]) {
        fn refill<T: Clone>(buffer: &mut Vec<T>, from: &[T]) -> Vec<T> {
            from.clone_into(buffer);
            std::mem::take(buffer)
        }
        *self = Self {
            context: other.context.clone(),
            targets: refill(&mut self.targets, &other.targets),
            targeted: refill(&mut self.targeted, &other.targeted),
            mailbox: refill(&mut self.mailbox, &other.mailbox),
            branches: refill(&mut self.branches, &other.branches),
            vars: refill(&mut self.vars, vars),
            ..*other
        };
    }

    /// The other actors that its live conditions can read.
    pub(crate) fn watched(&self) -> impl Iterator<Item = ActorId> {
        self.targets
            .first()
            .copied()
            .into_iter()
            .chain(self.other)
            .chain(self.invoked_by)
    }
}
