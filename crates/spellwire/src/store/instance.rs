//! Effect instances and running abilities.

use super::{Block, Ref, Weight};
use crate::state::{ActivationState, Age};
use crate::vm::{Address, Counter};
use crate::{ActorId, Context, EffectId, PredictionKey, Time};

pub(crate) type InstanceRef = Ref<Instance>;
pub(crate) type ActivationRef = Ref<Activation>;

/// One lasting effect on one actor. See [`InstanceState`](crate::state::InstanceState).
pub(crate) struct Instance {
    pub holder: ActorId,
    pub source: ActorId,
    pub effect: EffectId,
    pub age: Age,
    pub applied: Age,
    pub stacks: u32,
    pub level: f64,
    pub expires: Time,
    pub next_execution: Time,
    pub key: Option<PredictionKey>,
    pub vars: Block,
    pub extra: Option<Ref<Extra>>,
    /// Its modifiers and tags count.
    pub active: bool,
    /// The last result of its own `active_if`.
    pub eligible: bool,
    /// What `active` was when the actor last came to rest; absent for a new instance.
    pub announced: Option<bool>,
    /// Its `on_resume` is due.
    pub resuming: bool,
    /// It has taken over the beat of its `strongest` group since it was last applied.
    pub took_beat: bool,
    /// What held it has gone, so its removal is due.
    pub released: bool,
    pub held: bool,
    /// It has left its holder. Lists that it began may still be running.
    pub gone: bool,
}

impl Instance {
    /// One stack at level 1, with no clock, before it counts.
    #[inline(always)]
    pub fn blank(holder: ActorId, source: ActorId, effect: EffectId, age: Age) -> Self {
        Self {
            holder,
            source,
            effect,
            age,
            applied: age,
            stacks: 1,
            level: 1.0,
            expires: Time::NEVER,
            next_execution: Time::NEVER,
            key: None,
            vars: Block::default(),
            extra: None,
            active: false,
            eligible: true,
            announced: Some(true),
            resuming: false,
            took_beat: false,
            released: false,
            held: false,
            gone: false,
        }
    }
}

/// What an instance needs only if it is held, its context has more than its source, or its
/// duration or period is not the effect's constant one.
#[derive(Default)]
pub(crate) struct Extra {
    pub context: Context,
    pub held_by: Option<(ActorId, Age)>,
    /// Its duration and its period.
    pub times: (Time, Time),
}

/// An instance with an aura, and the instances that it holds on others.
pub(crate) struct AuraField {
    pub owner: (ActorId, Age),
    pub instance: InstanceRef,
    /// Sorted by actor and age.
    pub members: Vec<Member>,
}

/// An instance that an aura holds. It may have gone since, and its place may be another's.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub actor: ActorId,
    pub age: Age,
    pub instance: InstanceRef,
}

pub(crate) struct Activation {
    pub holder: ActorId,
    /// Its `vars` stay empty: they are in the arena.
    pub state: ActivationState,
    pub vars: Block,
    /// What the ledger has down for it.
    pub weight: Weight,
    pub over: bool,
    /// The data that came with it has passed its opening `target` step.
    pub data_checked: bool,
    /// That data failed, so it pays nothing as it ends.
    pub misfired: bool,
    /// Its branches that can go on, the next one last.
    pub runnable: Vec<Runnable>,
    /// Present while one of its branches runs.
    pub turn: Option<Turn>,
    /// How many passes each loop has made since it was entered in this instant.
    pub passes: Vec<(Counter, u32)>,
}

impl Activation {
    /// Whether its commits pay nothing.
    pub fn is_free(&self) -> bool {
        self.misfired || self.state.invoked_by.is_some()
    }
}

/// A branch that can go on, and from where.
#[derive(Clone, Copy)]
pub(crate) struct Runnable {
    pub branch: u32,
    pub from: Address,
    pub index: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub branch: u32,
    /// How many others were runnable as it began. Any more, it has woken.
    pub waiting: usize,
    /// `amount` as the branch last saw it. An event may have changed the activation's since.
    pub amount: f64,
}
