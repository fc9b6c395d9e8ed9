//! Making an effect: fixing its source, level, parameters and snapshots of the source.

use crate::engine::{Engine, Frame};
use crate::formula::{Facts, Slot};

use crate::lang::steps::effects::EffectUse;
use crate::state::Age;
use crate::store::Block;
use crate::{ActorId, Context, EffectId, EffectSpec, FaultKind, PredictionKey};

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
    /// One stack, with an empty context.
    #[inline]
    pub fn bare(effect: EffectId, source: ActorId, level: f64, vars: Block) -> Self {
        Self {
            effect,
            source,
            level,
            stacks: 1,
            key: None,
            context: Context::new(),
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
        Outgoing {
            context: context.clone().with_instigator(source),
            ..Outgoing::bare(effect, source, level, vars)
        }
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
        let made = Outgoing {
            stacks,
            key: frame.key_for(on),
            ..self.blank_in(frame, making.effect, source, level)
        };
        for (slot, formula) in &making.with {
            let Some(value) = self.value(formula, frame) else {
                self.discard(&made);
                return None;
            };
            self.store.values[(made.vars, *slot)] = value;
        }
        self.launch(made, on)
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
        self.launch(
            Outgoing {
                key: frame.key_for(on),
                held_by: Some((frame.holder, holder)),
                from_aura: !frame.in_ability,
                ..blank
            },
            on,
        )
    }

    /// Makes what the game asks for. The spec has been checked against the rules.
    #[inline(always)]
    pub fn make_from_spec(
        &mut self,
        spec: &EffectSpec,
        source: ActorId,
        on: ActorId,
    ) -> Option<Outgoing> {
        let (def, plan) = self.effect(spec.effect);
        // Most effects keep nothing beside what is made, and then one copy does.
        let (first, over) = match &spec.made {
            Some(vars) if vars.len() == plan.vars => (&vars[..], None),
            vars => (&plan.first_vars[..], vars.as_ref()),
        };
        let made = Outgoing {
            stacks: spec.stacks,
            context: spec.context.clone().with_instigator(source),
            ..Outgoing::bare(
                spec.effect,
                source,
                spec.level,
                self.store.values.allocate_from(first),
            )
        };
        if plan.vars == 0 {
            return Some(made);
        }
        if let Some(vars) = over {
            self.put_vars(&made, vars);
        }
        for (name, value) in &spec.params {
            if let Some(slot) = def.params.iter().position(|param| param.name == *name) {
                self.store.values[(made.vars, Slot(slot as u32))] = *value;
            }
        }
        if spec.made.is_some() {
            Some(made)
        } else {
            self.launch(made, on)
        }
    }

    /// Checks that every parameter will have a value, and takes the snapshots of the source.
    #[inline(always)]
    fn launch(&mut self, made: Outgoing, on: ActorId) -> Option<Outgoing> {
        let (def, _) = self.effect(made.effect);
        let has_no_inputs = def.params.is_empty() && def.captures.launch.is_empty();
        (has_no_inputs || self.take_inputs(&made, on)).then_some(made)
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
        let mut frame = Frame {
            vars: made.vars,
            ..Frame::of(made.source)
        };
        self.capture(&def.captures.launch, &mut frame);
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
