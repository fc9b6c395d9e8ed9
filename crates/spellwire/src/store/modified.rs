//! Modifiers of abilities, which are gathered each time that one of their numbers is evaluated.

use smallvec::SmallVec;

use super::{Instance, InstanceRef, StoreView};
use crate::formula::{Channel, Quantity, truth};
use crate::query::Asking;
use crate::rules::AbilityModifier;
use crate::vm::Formula;
use crate::{ActorId, Operation};

impl StoreView<'_> {
    /// What an actor's modifiers make of a number of an ability. NaN if a client cannot tell.
    pub fn modified(self, actor: ActorId, quantity: Quantity, base: f64) -> f64 {
        let Some(body) = self.store.actors.get(actor) else {
            return if self.store.predicting {
                f64::NAN
            } else {
                base
            };
        };
        let defs = self.rules.defs();
        let mut found = SmallVec::<[(&AbilityModifier, u32, InstanceRef); 8]>::new();
        for &place in body
            .notable
            .iter()
            .filter(|&&place| self.store.instances[place].active)
        {
            let modifiers = (0..)
                .zip(&defs.effects[self.store.instances[place].effect.index()].ability_modifiers);
            let names_it = |(_, it): &(u32, &AbilityModifier)| {
                it.of == quantity.of && defs.is_among(quantity.ability, it.abilities)
            };
            found.extend(
                modifiers
                    .filter(names_it)
                    .map(|(position, it)| (it, position, place)),
            );
        }
        found.sort_by_key(|(modifier, ..)| modifier.channel);
        found
            .chunk_by(|a, b| a.0.channel == b.0.channel)
            .fold(base, |input, channel| {
                let mut sums = Channel::EMPTY;
                for &(modifier, position, place) in channel {
                    let instance = &self.store.instances[place];
                    match self.value_of(modifier, place) {
                        None => {}
                        Some(value) if modifier.operation == Operation::Override => {
                            sums.replace(Some((
                                (modifier.priority, instance.applied, position),
                                value,
                            )));
                        }
                        Some(value) => {
                            sums.include(modifier.operation, value, self.times_counted(instance))
                        }
                    }
                }
                sums.result(input)
            })
    }

    fn times_counted(self, instance: &Instance) -> u32 {
        if self.rules.plan().effects[instance.effect.index()].scales {
            instance.stacks
        } else {
            1
        }
    }

    /// None if it does not count, and NaN if a client cannot tell.
    fn value_of(self, modifier: &AbilityModifier, place: InstanceRef) -> Option<f64> {
        let value = |formula| {
            Some(self.in_instance(formula, place))
                .filter(|it| it.is_finite() || it.is_nan() && self.store.predicting)
        };
        match modifier.when.as_ref().map_or(Some(1.0), value)? {
            when if when.is_nan() => Some(when),
            when => truth(when).then(|| value(&modifier.value))?,
        }
    }

    /// One of an effect's formulas, for one instance. NaN if it needs a roll, or a client cannot tell.
    pub fn in_instance(self, formula: &Formula, place: InstanceRef) -> f64 {
        let run = |view: &Self| Asking::of_instance(view, place).run(&formula.program);
        formula.constant().unwrap_or_else(|| self.ask(formula, run))
    }
}
