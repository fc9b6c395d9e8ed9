//! How an attribute's value came about.

use std::fmt;

use crate::engine::Bounds;
use crate::{ActiveEffect, ActorId, AttributeId, Operation, Rules, World, WorldError};

/// An attribute's base, each modifier on it, and the bound that cut it. It displays as a few
/// lines of text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    rules: Rules,
    /// The attribute.
    pub attribute: AttributeId,
    /// Its base: stored, or the result of `derive`.
    pub base: f64,
    /// The lasting modifiers of every instance, inhibited ones too, by channel and then by age.
    pub modifiers: Vec<ModifierLine>,
    /// What the modifiers make of the base, before the bounds.
    pub unbounded: f64,
    /// The lower bound.
    pub min: Option<f64>,
    /// The upper bound.
    pub max: Option<f64>,
    /// The current value.
    pub value: f64,
}

/// One lasting modifier in an [`Explanation`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModifierLine {
    /// The instance that it belongs to, with its effect, source and stacks.
    pub instance: ActiveEffect,
    /// Its channel.
    pub channel: i32,
    /// Its operation.
    pub operation: Operation,
    /// Its value for one stack; absent if it is inhibited, or its `when` is false.
    pub value: Option<f64>,
    /// How many times it counts.
    pub times: u32,
}

impl World {
    /// Explains an attribute's current value.
    ///
    /// # Errors
    /// If the actor has gone, or the attribute is not of these rules.
    pub fn explain(
        &self,
        actor: ActorId,
        attribute: AttributeId,
    ) -> Result<Explanation, WorldError> {
        let (base, value) = (self.base(actor, attribute)?, self.value(actor, attribute)?);
        let (store, plan) = (&self.store, self.rules.plan());
        let mut modifiers = Vec::new();
        for place in store.instances_of(actor) {
            let instance = self.active_effect(place);
            let effect = &plan.effects[instance.effect.index()];
            let terms = effect.terms.iter().map(|term| &plan.terms[term.index()]);
            modifiers.extend(
                terms
                    .filter(|term| term.attribute == attribute)
                    .map(|term| ModifierLine {
                        instance,
                        channel: term.channel,
                        operation: term.operation,
                        value: store
                            .term_value(term, place)
                            .filter(|_| !instance.inhibited),
                        times: if effect.scales && term.operation != Operation::Override {
                            instance.stacks
                        } else {
                            1
                        },
                    }),
            );
        }
        modifiers.sort_by_key(|line| line.channel);
        let Bounds { min, max } = store.bounds(
            store.actors.row_of(actor),
            &plan.attributes[attribute.index()],
        );
        let bound = |bound: f64| bound.is_finite().then_some(bound);
        let active_effects = store.actors.active_effects(actor);
        let span = active_effects.span_of(plan.attributes[attribute.index()].terms.clone());
        let unbounded = self.view().fold(&active_effects.terms[span], base);
        Ok(Explanation {
            rules: self.rules.clone(),
            attribute,
            base,
            modifiers,
            unbounded,
            min: bound(min),
            max: bound(max),
            value,
        })
    }
}

impl Explanation {
    /// Displays it with the game's names for actors, in place of their ids.
    pub fn display_with<'a, N: fmt::Display>(
        &'a self,
        name: impl Fn(ActorId) -> N + 'a,
    ) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            let def = &self.rules.defs().attributes[self.attribute.index()];
            write!(
                f,
                "{} = {}\n  base {}",
                def.name.escape_debug(),
                self.value,
                self.base
            )?;
            if let Some(derive) = &def.derive {
                write!(f, ", derived as {:?}", derive.text)?;
            }
            for line in &self.modifiers {
                write!(f, "\n  {}", line.operation.name())?;
                match line.value {
                    Some(value) if line.times > 1 => write!(f, " {value}, {} times,", line.times)?,
                    Some(value) => write!(f, " {value}")?,
                    None if line.instance.inhibited => f.write_str(" (inhibited)")?,
                    None => f.write_str(" (does not count now)")?,
                }
                write!(
                    f,
                    " from {} by {}",
                    self.rules.name(line.instance.effect).escape_debug(),
                    name(line.instance.source)
                )?;
                if line.channel != 0 {
                    write!(f, ", in channel {}", line.channel)?;
                }
            }
            for (word, bound, formula) in [("min", self.min, &def.min), ("max", self.max, &def.max)]
            {
                if let Some(formula) = formula.as_ref().filter(|_| bound == Some(self.value)) {
                    let verb = if self.unbounded == self.value {
                        "at".into()
                    } else {
                        format!("cut from {} to", self.unbounded)
                    };
                    write!(
                        f,
                        "\n  {verb} its {word} of {} ({:?})",
                        self.value, formula.text
                    )?;
                }
            }
            Ok(())
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_with(|actor| actor).fmt(f)
    }
}
