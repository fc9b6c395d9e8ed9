//! Gameplay attributes, effects, abilities and match phases, written as data.

mod command;
mod context;
mod delegate;
mod engine;
mod event;
mod extension;
mod formula;
mod id;
pub mod import;
pub mod limits;
mod load;
mod observers;
mod priority;
mod query;
pub mod record;
mod rules;
pub mod save;
mod space;
mod spec;
#[doc(hidden)]
pub mod state;
mod store;
mod target;
mod time;
mod world;

pub use command::{Action, Command};
pub use context::{Context, FieldError, FieldValue};
pub use delegate::{Binding, Delegate, Latch};
pub use event::{Emitted, Event, EventKind, Fault, FaultKind, Refusal, Rejection, Report};
pub use extension::{Call, Extensions, Orders};
pub use formula::Reading;
pub use id::{
    AbilityId, ActorId, ArchetypeId, AttributeId, EffectHandle, EffectId, FieldId, PhaseId,
    PredictionKey, Seed, TagId, TaskId, Team,
};
#[doc(hidden)]
pub use load::trial;
pub use load::{Diagnostic, LoadError, RulesBuilder, Sources};
pub use observers::Observers;
pub use priority::{Bot, Priority};
pub use query::{Query, Subjects, View};
pub use rules::{FieldKind, Named, Operation, Replicate, Rules, Runs, UnknownName};
pub use space::{Space, Vec3};
pub use spec::{ActorSpec, Applicable, EffectSpec};
pub use store::Task;
pub use target::{Hit, Target};
pub use time::{Tick, TickRate, Time};
pub use world::{
    ActiveCast, ActiveEffect, Application, Cooldown, Denial, Explanation, ModifierLine, Response,
    World, WorldError,
};
