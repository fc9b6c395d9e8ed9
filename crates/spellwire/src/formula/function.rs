//! Functions that read the world or what is running: the built-in ones, and the game's.

use std::fmt;

use super::Who;
use crate::state::Cause;
use crate::{ActorId, Call, Vec3};

bitflags::bitflags! {
    /// What analyses need to know about a part of a formula.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Facts: u16 {
        const ROLLS = 1;
        /// It changes with time alone.
        const CLOCK = 1 << 1;
        /// It changes as actors move.
        const POSITION = 1 << 2;
        const PHASE = 1 << 3;
        /// It reads an actor's state.
        const ACTOR = 1 << 4;
        /// That actor may be another than the holder.
        const FOREIGN = 1 << 5;
        /// It reads the running effect or ability itself: its level, names or targets.
        const SCOPE = 1 << 6;
        /// The game answers it, so a recording keeps the answer.
        const GAME = 1 << 7;
        /// Modifiers of abilities change it.
        const MODIFIED = 1 << 8;
        /// It reads `activation`, which abilities then keep in their contexts.
        const ACTIVATION = 1 << 9;
        /// It reads the point. Of a whole ruleset: its effects do, and so keep one.
        const POINT = 1 << 10;
        /// Of a whole ruleset: it has an `area` or a shot that rewinds.
        const REWINDS = 1 << 11;
    }
}

type Answer = dyn Fn(&Situation<'_>, &[f64]) -> f64 + Send + Sync;

/// One use of a function, with the names among its arguments resolved.
pub(crate) struct Function {
    /// As messages show it, and as saves know a snapshot by: `effect.has(Fire)`.
    pub words: String,
    pub facts: Facts,
    /// NaN if there is none. A client takes that for something that only the server knows.
    pub answer: Box<Answer>,
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

/// All that a function can see: what the game's own are given, and some more.
pub(crate) struct Situation<'a> {
    pub call: Call<'a>,

    pub other: Option<ActorId>,
    pub named: &'a [ActorId],
    /// Whom `distance` is measured from.
    pub origin: Option<ActorId>,
    pub point: Option<Vec3>,
    pub blocked: bool,
    pub stacks: u32,
    pub waited: f64,
    pub index: f64,
    pub cause: Option<Cause>,
    pub event_cause: Option<Cause>,
}

impl Situation<'_> {
    pub fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Holder => self.call.holder,
            Who::Source => self.call.source,
            Who::Target => self.call.target,
            Who::Other => self.other,
            Who::Owner => self.call.world.summoner(self.call.holder?),
            Who::Named(index) => self.named.get(index as usize).copied(),
        }
    }
}
