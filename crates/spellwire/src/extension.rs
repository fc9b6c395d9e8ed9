//! Formula functions, steps and target checks that a game writes in Rust.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{AbilityId, ActorId, AttributeId, Context, EffectSpec, Operation, TagId, Target, View};

type Function = dyn Fn(&Call<'_>, &[f64]) -> f64 + Send + Sync;
type Step = dyn Fn(&Call<'_>, &mut Orders) + Send + Sync;
type TargetCheck = dyn Fn(&Call<'_>, &Target) -> bool + Send + Sync;

/// What a game adds to the rules language, by name. A ruleset that uses an unregistered name
/// fails to load.
#[derive(Clone, Default)]
pub struct Extensions {
    pub(crate) functions: Vec<(String, usize, Arc<Function>)>,
    pub(crate) steps: Vec<(String, Arc<Step>)>,
    pub(crate) target_checks: Vec<(String, Arc<TargetCheck>)>,
}

impl Extensions {
    /// No extensions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a formula function that takes `arity` values. A live formula calls it again when
    /// one of the formula's own inputs changes, so pass what it depends on as arguments. Clients
    /// call it too when they predict.
    #[must_use]
    pub fn with_function(
        mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&Call<'_>, &[f64]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.functions.retain(|(known, ..)| known != name);
        self.functions
            .push((name.to_owned(), arity, Arc::new(function)));
        self
    }

    /// Adds a step for `{ call = "name" }`. It runs on the server alone.
    #[must_use]
    pub fn with_step(
        mut self,
        name: &str,
        step: impl Fn(&Call<'_>, &mut Orders) + Send + Sync + 'static,
    ) -> Self {
        self.steps.retain(|(known, _)| known != name);
        self.steps.push((name.to_owned(), Arc::new(step)));
        self
    }

    /// Adds a check for `{ target = "actor", check = "name" }`, such as a line of sight. It runs
    /// on the server alone.
    #[must_use]
    pub fn with_target_check(
        mut self,
        name: &str,
        check: impl Fn(&Call<'_>, &Target) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.target_checks.retain(|(known, _)| known != name);
        self.target_checks.push((name.to_owned(), Arc::new(check)));
        self
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let functions = self.functions.iter().map(|(name, ..)| name);
        let steps = self.steps.iter().map(|(name, _)| name);
        let checks = self.target_checks.iter().map(|(name, _)| name);
        f.debug_list()
            .entries(functions)
            .entries(steps)
            .entries(checks)
            .finish()
    }
}

/// Where an extension was called from.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The world, to read.
    pub world: &'a dyn View,
    /// The attribute's actor, the effect's target or the ability's owner.
    pub holder: Option<ActorId>,
    /// The instigator.
    pub source: Option<ActorId>,
    /// The actor that the step is acting on, else the first of the targets.
    pub target: Option<ActorId>,
    /// The current targets.
    pub targets: &'a [ActorId],
    /// The level of the effect or ability.
    pub level: f64,
    /// `amount`.
    pub amount: f64,
    /// The context.
    pub context: &'a Context,
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("holder", &self.holder)
            .field("source", &self.source)
            .field("targets", &self.targets)
            .field("level", &self.level)
            .field("amount", &self.amount)
            .field("context", &self.context)
            .finish_non_exhaustive()
    }
}

/// What a registered step wants done. The world does it, in order, as the step returns.
#[derive(Debug, Default)]
pub struct Orders(pub(crate) Vec<Order>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    Apply(ActorId, EffectSpec),
    Modify(ActorId, AttributeId, Operation, f64),
    Send(ActorId, TagId, f64),
    Cue(ActorId, TagId, f64),
    Activate(ActorId, AbilityId),
    SetAmount(f64),
    SetTargets(Vec<ActorId>),
    Despawn(ActorId),
}

impl Orders {
    /// Applies an effect. Without a source of its own, it has the step's.
    pub fn apply(&mut self, on: ActorId, effect: impl Into<EffectSpec>) {
        self.0.push(Order::Apply(on, effect.into()));
    }

    /// Executes one modifier.
    pub fn modify(
        &mut self,
        on: ActorId,
        attribute: AttributeId,
        operation: Operation,
        value: f64,
    ) {
        self.0.push(Order::Modify(on, attribute, operation, value));
    }

    /// Sends a gameplay event.
    pub fn send(&mut self, on: ActorId, event: TagId, value: f64) {
        self.0.push(Order::Send(on, event, value));
    }

    /// Plays a one-shot cue.
    pub fn cue(&mut self, on: ActorId, cue: TagId, value: f64) {
        self.0.push(Order::Cue(on, cue, value));
    }

    /// Starts an ability.
    pub fn activate(&mut self, on: ActorId, ability: AbilityId) {
        self.0.push(Order::Activate(on, ability));
    }

    /// Removes an actor once all that is running has finished. No further step reaches it.
    pub fn despawn(&mut self, actor: ActorId) {
        self.0.push(Order::Despawn(actor));
    }

    /// Changes `amount` for the steps that follow.
    pub fn set_amount(&mut self, amount: f64) {
        self.0.push(Order::SetAmount(amount));
    }

    /// Replaces the targets for the steps that follow: a cone, a trace.
    pub fn set_targets(&mut self, targets: impl IntoIterator<Item = ActorId>) {
        self.0
            .push(Order::SetTargets(targets.into_iter().collect()));
    }
}
