//! Giving a formula its inputs from the world.

use super::{Engine, Frame};
use crate::formula::{Expr, Inputs, Local, Reading, Slot, Who, truth};
use crate::state::Cause;

use crate::{ActorId, FieldValue, TagId, query};

pub(super) struct Scope<'a, 'r> {
    pub engine: &'a mut Engine<'r>,
    pub frame: &'a mut Frame,
    pub lacking: bool,
}

impl Scope<'_, '_> {
    #[inline]
    fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Holder => Some(self.frame.holder),
            Who::Source => Some(self.frame.source),
            Who::Target => self.frame.first_target(),
            Who::Other => self.frame.other,
            Who::Named(_) => None,
        }
    }

    /// On a client, NaN stands for what it was not told.
    #[inline]
    fn known(&mut self, value: f64) -> f64 {
        if value.is_nan() {
            self.lacking |= self.engine.store.predicting;
        }
        value
    }

    /// Whether this is a client, for which the input at hand is a secret.
    fn is_kept_secret(&mut self) -> bool {
        self.lacking |= self.engine.store.predicting;
        self.engine.store.predicting
    }

    fn distance(&mut self) -> Option<f64> {
        let target = self.frame.first_target()?;
        if target == self.frame.source {
            return Some(0.0);
        }
        if self.is_kept_secret() {
            return None;
        }
        Some(
            self.engine
                .position(self.frame.source)?
                .distance(self.engine.position(target)?),
        )
    }

    fn field(&self, local: Local) -> f64 {
        let (Local::Field(field) | Local::Axis(field, _) | Local::FieldHas(field, _)) = local
        else {
            return 0.0;
        };
        match (local, self.frame.context.value(field)) {
            (Local::Field(_), Some(FieldValue::Number(number))) => number,
            (Local::Field(_), Some(_)) => 1.0,
            (Local::Axis(_, axis), Some(FieldValue::Vector(vector))) => {
                <[f64; 3]>::from(vector)[usize::from(axis)]
            }
            (Local::FieldHas(_, tag), Some(FieldValue::Tag(set))) => {
                f64::from(self.engine.defs.tags.is_under(set, tag))
            }
            _ => 0.0,
        }
    }
}

impl Inputs for Scope<'_, '_> {
    #[inline]
    fn read(&mut self, who: Who, reading: Reading) -> f64 {
        let Some(actor) = self.actor(who) else {
            return f64::NAN;
        };
        let value = self.engine.reader().read_valid(actor, reading, None);
        self.known(value)
    }

    fn read_from(&mut self, who: Who, reading: Reading, by: Who) -> f64 {
        let Some((actor, source)) = self.actor(who).zip(self.actor(by)) else {
            return f64::NAN;
        };
        self.known(
            self.engine
                .reader()
                .read_valid(actor, reading, Some(source)),
        )
    }

    #[inline]
    fn local(&mut self, local: Local) -> f64 {
        let frame = &*self.frame;
        match local {
            Local::Level => frame.level,
            Local::Stacks => f64::from(frame.stacks),
            Local::Amount => frame.amount,
            Local::Previous => frame.previous,
            Local::Waited => frame.waited,
            Local::Targets => frame.targets.len() as f64,
            Local::Index => frame.index,
            Local::Distance => self.distance().unwrap_or(f64::NAN),
            Local::Flag(bit) => f64::from(frame.context.has_bit(bit)),
            Local::Field(_) | Local::Axis(..) | Local::FieldHas(..) => self.field(local),
            Local::EffectHas(tag) => f64::from(self.engine.cause_has(frame.cause, tag)),
            Local::EventHas(tag) => f64::from(self.engine.cause_has(frame.event_cause, tag)),
            Local::Phase(phase) => f64::from(self.engine.store.phases.current == phase),
        }
    }

    #[inline]
    fn var(&mut self, slot: Slot) -> f64 {
        self.known(self.engine.store.values[(self.frame.vars, slot)])
    }

    #[inline]
    fn let_value(&mut self, slot: Slot) -> f64 {
        self.known(self.engine.store.values[(self.frame.lets, slot)])
    }

    #[inline]
    fn curve(&mut self, curve: usize, x: f64) -> f64 {
        self.engine.defs.curves[curve].at(x)
    }

    #[inline]
    fn roll(&mut self) -> f64 {
        if self.is_kept_secret() {
            f64::NAN
        } else {
            query::roll(&mut self.engine.store.rolls)
        }
    }

    fn count_actors(&mut self, condition: &Expr) -> f64 {
        if self.is_kept_secret() {
            return f64::NAN;
        }
        let (holder, source, mut count) = (self.frame.holder, self.frame.source, 0.0);
        for index in 0..self.engine.store.actors.places() as u32 {
            if let Some(actor) = self.engine.store.actors.at(index) {
                self.frame.holder = actor;
                self.frame.source = actor;
                let value = condition.evaluate(self);
                count += f64::from(value.is_finite() && truth(value));
            }
        }
        self.frame.holder = holder;
        self.frame.source = source;
        count
    }

    fn call(&mut self, function: usize, arguments: &[f64]) -> f64 {
        if self.lacking {
            return f64::NAN;
        }
        let value = self.engine.call_function(function, arguments, self.frame);
        self.known(value)
    }
}

impl Engine<'_> {
    fn cause_has(&self, cause: Option<Cause>, tag: TagId) -> bool {
        let tags = match cause {
            Some(Cause::Effect(effect)) => &self.defs.effects[effect.index()].tags,
            Some(Cause::Ability(ability)) => &self.defs.abilities[ability.index()].tags,
            None => return false,
        };
        self.defs.tags.any_under(tags, tag)
    }
}
