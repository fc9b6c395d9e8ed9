//! Finding the effects that only modify by constants, and whose changes nothing follows.

use super::{AttributePlan, EffectPlan, Plan, TermId};
use crate::rules::{EffectDef, Modifier, Operation};
use crate::store::Weight;
use crate::{AttributeId, EffectId, Time};

/// An effect with more modifiers than this is not plain. That keeps an actor's entries too few
/// for runs while one is being counted.
const MOST_MODIFIERS: usize = 8;

/// All that there is to know of such an effect.
pub(crate) struct Plain {
    pub effect: EffectId,
    pub instant: bool,
    pub executes_at_once: bool,
    pub duration: Time,
    pub period: Time,
    pub weight: Weight,
    /// On attributes that are [direct](AttributePlan::direct).
    pub executed: Box<[Constant]>,
    /// All of them [shared](super::Term::shared), and each on an attribute of its own.
    pub lasting: Box<[(TermId, Constant)]>,
}

/// A modifier of an [isolated](AttributePlan::isolated) attribute, with that one's plan at hand.
pub(crate) struct Constant {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub value: f64,
    pub plan: AttributePlan,
}

impl Plain {
    pub(super) fn of(effect: EffectId, def: &EffectDef, plan: &Plan) -> Option<Self> {
        let own = &plan.effects[effect.index()];
        let (duration, period) = own.fixed_times().filter(|_| only_modifies(def, own))?;
        // Counted one by one, two on the same attribute would pass through a value of their own.
        let attribute_of = |term: TermId| plan.terms[term.index()].attribute;
        if own
            .terms
            .windows(2)
            .any(|pair| attribute_of(pair[0]) == attribute_of(pair[1]))
        {
            return None;
        }
        let lasting = own.terms.iter().map(|&id| {
            let term = Some(&plan.terms[id.index()]).filter(|term| term.shared)?;
            Some((id, Constant::of(&def.modifiers[term.modifier], plan)?))
        });
        let executed = def.modifiers[def.lasting_modifiers().len()..]
            .iter()
            .map(|modifier| Constant::of(modifier, plan).filter(|it| it.plan.direct));
        Some(Self {
            effect,
            instant: own.instant,
            executes_at_once: def.period.is_some() && def.execute_on_apply,
            duration,
            period,
            weight: Weight::of_instance(own),
            executed: executed.collect::<Option<_>>()?,
            lasting: lasting.collect::<Option<_>>()?,
        })
    }
}

fn only_modifies(def: &EffectDef, plan: &EffectPlan) -> bool {
    !plan.notable
        && !plan.indexed
        && !plan.blockable
        && plan.vars == 0
        && def.modifiers.len() <= MOST_MODIFIERS
        && def.apply_if.is_none()
        && def.cue.is_none()
        && def.grants.is_empty()
        && def.removes.is_empty()
        && def.lists().all(<[_]>::is_empty)
}

impl Constant {
    fn of(modifier: &Modifier, plan: &Plan) -> Option<Self> {
        let plan = &plan.attributes[modifier.attribute.index()];
        let value = modifier
            .value
            .constant()
            .filter(|value| value.is_finite())?;
        let is_plain =
            modifier.when.is_none() && plan.isolated && !plan.meta && plan.scaled_to.is_none();
        is_plain.then(|| Self {
            attribute: modifier.attribute,
            operation: modifier.operation,
            value,
            plan: plan.clone(),
        })
    }
}
