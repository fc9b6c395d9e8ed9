//! Bounding the work of a chain, and of a tick.
//!
//! A *chain* is all that follows from one action of the game, one timer or one aura.

use super::Engine;
use crate::{ActorId, FaultKind, limits};

pub struct Budget {
    depth: u32,
    steps: u32,
    /// The steps of this chain that do not count against the tick.
    free: u32,
    tick_steps: u64,
    /// The chain went past a limit, so no further steps run.
    pub cut: bool,
}

/// What the game asks for is its own affair, and costs the tick nothing.
const ALL_FREE: u32 = limits::CHAIN_WORK;

impl Default for Budget {
    fn default() -> Self {
        Self {
            depth: 0,
            steps: 0,
            free: ALL_FREE,
            tick_steps: 0,
            cut: false,
        }
    }
}

impl Budget {
    pub fn begin_tick(&mut self) {
        self.tick_steps = 0;
    }

    #[inline]
    pub fn is_tick_spent(&self) -> bool {
        self.tick_steps > limits::TICK_WORK
    }

    /// Counts work, which is tested at the next step.
    #[inline]
    pub fn charge(&mut self, steps: u32) {
        self.steps = self.steps.saturating_add(steps);
    }

    #[inline]
    pub fn end_chain(&mut self) {
        if self.steps > self.free && self.free != ALL_FREE {
            self.tick_steps += u64::from(self.steps - self.free);
        }
        self.steps = 0;
        self.cut = false;
    }

    /// The most steps that this chain may take.
    fn allowance(&self) -> u32 {
        if self.is_tick_spent() {
            self.free
        } else {
            limits::CHAIN_WORK
        }
    }
}

impl Engine<'_> {
    /// Runs chains that the world starts by itself. What each takes beyond `free` steps counts
    /// against the tick; once that is spent, they get no more than the free ones.
    #[inline(always)]
    pub fn metered(&mut self, free: u32, chains: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.work.budget.free, free);
        chains(self);
        self.work.budget.free = outer;
    }

    /// Counts one piece of work, and says whether the chain may go on.
    #[inline]
    pub fn spend(&mut self, actor: ActorId) -> bool {
        self.spend_many(actor, 1)
    }

    #[inline]
    pub fn spend_many(&mut self, actor: ActorId, steps: u32) -> bool {
        self.work.budget.charge(steps);
        if self.work.budget.steps > self.work.budget.free {
            self.cut_if_long(actor);
        }
        !self.work.budget.cut
    }

    /// Runs one link of a chain, unless the chain is too deep or has been cut.
    #[inline(always)]
    pub fn nested<T>(
        &mut self,
        actor: ActorId,
        name: &str,
        link: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.work.budget.depth >= limits::CHAIN_DEPTH {
            self.cut_deep(actor, name);
        }
        if !self.spend(actor) {
            return None;
        }
        self.work.budget.depth += 1;
        let result = link(self);
        self.work.budget.depth -= 1;
        Some(result)
    }

    #[cold]
    fn cut_if_long(&mut self, actor: ActorId) {
        let allowance = self.work.budget.allowance();
        if self.work.budget.steps <= allowance {
            return;
        }
        let (chain, tick) = (limits::CHAIN_WORK, limits::TICK_WORK);
        let why = match allowance {
            0 => format_args!("timers shorter than a tick took more than {tick} steps in one tick"),
            limits::CHAIN_WORK => format_args!("a chain of reactions took more than {chain} steps"),
            _ => format_args!("long chains of reactions took more than {tick} steps in one tick"),
        };
        self.cut(actor, why);
    }

    #[cold]
    fn cut_deep(&mut self, actor: ActorId, name: &str) {
        let most = limits::CHAIN_DEPTH;
        self.cut(
            actor,
            format_args!("a chain of reactions went more than {most} deep, at {name:?}"),
        );
    }

    #[cold]
    pub fn cut(&mut self, actor: ActorId, why: std::fmt::Arguments<'_>) {
        if !std::mem::replace(&mut self.work.budget.cut, true) {
            let message = format!("{why}, so the rest of it is dropped");
            self.fault(actor, FaultKind::Limit, message);
        }
    }
}
