//! Making an effect: fixing its source, level, parameters and snapshots of the source.

use crate::engine::{Engine, Frame};
use crate::formula::{Facts, Slot};

use crate::lang::steps::effects::EffectUse;
use crate::state::Age;
use crate::store::Block;
use crate::{ActorId, Application, Context, EffectId, EffectSpec, FaultKind, PredictionKey};

/// An effect that is ready to be applied. It owns its `vars` until then.
pub(crate) struct Outgoing {
    pub effect: EffectId,
    pub source: ActorId,
    pub level: f64,
    pub stacks: u32,
    pub key: Option<PredictionKey>,
    pub context: Context,
    pub vars: Block,
    pub held_by: Option<(ActorId, Age)>,
    pub from_aura: bool,
}

impl Outgoing {
    /// One stack, with a copy of a context.
    #[inline(always)]
    fn new(effect: EffectId, source: ActorId, level: f64, context: &Context, vars: Block) -> Self {
        Self {
            context: context.copy_for(Some(source)),
            effect,
            source,
            level,
            stacks: 1,
            key: None,
            vars,
            held_by: None,
            from_aura: false,
        }
    }
}

impl Engine<'_> {
    /// One stack of an effect, with no values yet but its constant defaults.
    #[inline(always)]
    pub fn blank(
        &mut self,
        effect: EffectId,
        source: ActorId,
        level: f64,
        context: &Context,
    ) -> Outgoing {
        let vars = self
            .store
            .values
            .allocate_from(&self.effect(effect).1.first_vars);
        Outgoing::new(effect, source, level, context, vars)
    }

    /// As [`Engine::blank`], with a frame's context and its point.
    #[inline(always)]
    fn blank_in(
        &mut self,
        frame: &Frame,
        effect: EffectId,
        source: ActorId,
        level: f64,
    ) -> Outgoing {
        let mut blank = self.blank(effect, source, level, &frame.context);
        if self.defs.facts.contains(Facts::POINT) && blank.context.point() != frame.point {
            blank.context = blank.context.with_point(frame.point);
        }
        blank
    }

    #[inline]
    pub fn discard(&mut self, made: &Outgoing) {
        self.store
            .values
            .release(made.vars, self.effect(made.effect).1.vars);
    }

    pub fn duplicate(&mut self, made: &Outgoing) -> Outgoing {
        let len = self.effect(made.effect).1.vars;
        let vars = self.store.values.allocate(len, f64::NAN);
        self.store.values.copy(made.vars, vars, len);
        Outgoing {
            vars,
            context: made.context.clone(),
            ..*made
        }
    }

    /// The parameters and snapshots of a made effect, to keep outside the arena.
    pub fn take_vars(&mut self, made: &Outgoing) -> Vec<f64> {
        let vars = self
            .store
            .values
            .slice(made.vars, self.effect(made.effect).0.slots.count())
            .to_vec();
        self.discard(made);
        vars
    }

    pub fn put_vars(&mut self, made: &Outgoing, vars: &[f64]) {
        self.store
            .values
            .slice_mut(made.vars, vars.len())
            .copy_from_slice(vars);
    }

    /// Makes what an `apply` or `emit` step names, for one actor.
    pub fn make_from_step(
        &mut self,
        making: &EffectUse,
        source: ActorId,
        on: ActorId,
        frame: &mut Frame,
    ) -> Option<Outgoing> {
        let level = self.value_or(making.level.as_ref(), frame.level, frame)?;
        let stacks = self
            .count(making.stacks.as_ref(), 1, frame)
            .filter(|&stacks| stacks > 0)?;
        let mut made = self.blank_in(frame, making.effect, source, level);
        (made.stacks, made.key) = (stacks, frame.key_for(on));
        for (slot, formula) in &making.with {
            let Some(value) = self.value(formula, frame) else {
                self.discard(&made);
                return None;
            };
            self.store.values[(made.vars, *slot)] = value;
        }
        self.launch(&made, on).then_some(made)
    }

    /// Makes an effect that a frame's own effect or ability holds on an actor.
    pub fn make_held(
        &mut self,
        effect: EffectId,
        on: ActorId,
        holder: Age,
        frame: &Frame,
    ) -> Option<Outgoing> {
        let blank = self.blank_in(frame, effect, frame.source, frame.level);
        let made = Outgoing {
            key: frame.key_for(on),
            held_by: Some((frame.holder, holder)),
            from_aura: !frame.in_ability,
            ..blank
        };
        self.launch(&made, on).then_some(made)
    }

    /// Makes what the game asks for. The spec has been checked against the rules.
    pub fn make_from_spec(
        &mut self,
        spec: &EffectSpec,
        source: ActorId,
        on: ActorId,
    ) -> Option<Outgoing> {
        let made = self.blank_for(spec, source);
        self.complete(&made, spec, on).then_some(made)
    }

    /// Makes and applies what the game asks for. The effect is never moved on the way.
    #[inline(always)]
    pub fn apply_spec(&mut self, spec: &EffectSpec, source: ActorId, on: ActorId) -> Application {
        let made = &mut self.blank_for(spec, source);
        if !self.complete(made, spec, on) {
            return Application::Failed;
        }
        // Only what was made earlier has travelled.
        self.land_on(on, if spec.made.is_some() { source } else { on }, made)
    }

    #[inline(always)]
    fn blank_for(&mut self, spec: &EffectSpec, source: ActorId) -> Outgoing {
        let (_, plan) = self.effect(spec.effect);
        // Most effects keep nothing beside what is made, and then one copy does.
        let whole = spec.made.as_deref().filter(|vars| vars.len() == plan.vars);
        let vars = (self.store.values).allocate_from(whole.unwrap_or(&plan.first_vars));
        let mut made = Outgoing::new(spec.effect, source, spec.level, &spec.context, vars);
        made.stacks = spec.stacks;
        made
    }

    /// Gives a blank the values of its spec, and says whether it has all that it needs.
    #[inline(always)]
    fn complete(&mut self, made: &Outgoing, spec: &EffectSpec, on: ActorId) -> bool {
        let (def, plan) = self.effect(spec.effect);
        if plan.vars == 0 {
            return true;
        }
        if let Some(vars) = spec.made.as_deref().filter(|vars| vars.len() != plan.vars) {
            self.put_vars(made, vars);
        }
        for (name, value) in &spec.params {
            if let Some(slot) = def.params.iter().position(|param| param.name == *name) {
                self.store.values[(made.vars, Slot(slot as u32))] = *value;
            }
        }
        spec.made.is_some() || self.launch(made, on)
    }

    /// Says whether every parameter will have a value, and takes the snapshots of the source.
    #[inline(always)]
    fn launch(&mut self, made: &Outgoing, on: ActorId) -> bool {
        let (def, _) = self.effect(made.effect);
        let has_no_inputs = def.params.is_empty() && def.captures.launch.is_empty();
        has_no_inputs || self.take_inputs(made, on)
    }

    fn take_inputs(&mut self, made: &Outgoing, on: ActorId) -> bool {
        let (def, _) = self.effect(made.effect);
        let given = self.store.values.slice(made.vars, def.params.len());
        if let Some((param, _)) = def
            .params
            .iter()
            .zip(given)
            .find(|(param, value)| param.default.is_none() && value.is_nan())
        {
            self.fault(
                on,
                FaultKind::MissingParameter,
                format!(
                    "{:?} was applied without its parameter {:?}",
                    def.name, param.name
                ),
            );
            self.discard(made);
            return false;
        }
        if !def.captures.launch.is_empty() {
            let frame = &mut Frame::of(made.source);
            frame.vars = made.vars;
            self.capture(&def.captures.launch, frame);
        }
        true
    }

    /// Gives an arriving effect's parameters their defaults, and says whether all have a value.
    #[inline(always)]
    pub fn fill_defaults(&mut self, effect: EffectId, frame: &mut Frame) -> bool {
        let given = self
            .store
            .values
            .slice(frame.vars, self.effect(effect).0.params.len());
        given.iter().all(|value| !value.is_nan()) || self.evaluate_defaults(effect, frame)
    }

    #[inline(never)]
    fn evaluate_defaults(&mut self, effect: EffectId, frame: &mut Frame) -> bool {
        for (slot, param) in (0..).map(Slot).zip(&self.effect(effect).0.params) {
            if self.store.values[(frame.vars, slot)].is_nan()
                && let Some(default) = &param.default
            {
                match self.value(default, frame) {
                    Some(value) => self.store.values[(frame.vars, slot)] = value,
                    None => return false,
                }
            }
        }
        true
    }
}
