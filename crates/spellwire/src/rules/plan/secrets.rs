//! Which stored values could give away an attribute that a player may not see.

use super::{Plan, TermValue};
use crate::formula::{Expr, Reading, Slot, Who};
use crate::rules::{Definitions, Replicate};
use crate::vm::Captures;

use crate::lang::steps::Step;

use crate::lang::steps::{effects::EffectUse, walk};

/// Who may be told an effect's parameters and snapshots, or an ability's `let` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    Public,
    /// They may hold an owner-only attribute of the source, so only the source may know them.
    Source,
    Server,
}

pub(super) fn mark(defs: &Definitions, plan: &mut Plan) {
    mark_row(defs, plan);
    for term in &plan.terms {
        if let TermValue::Live { value, when } = term.value
            && plan.attributes[term.attribute.index()].hidden
        {
            plan.effects[term.effect.index()]
                .hidden_vars
                .extend([value].into_iter().chain(when));
        }
    }
    let mut effects = vec![Secrecy::Public; defs.effects.len()];
    // For each effect, those whose parameters it fills from its own stored values.
    let mut heirs = vec![Vec::new(); defs.effects.len()];
    for (id, def) in defs.effects.iter().enumerate() {
        let defaults = def
            .params
            .iter()
            .filter_map(|param| Some(&param.default.as_ref()?.expr));
        let own = stored(defs, def.lists(), &def.captures, false).max(of(defs, defaults, true));
        effects[id] = effects[id].max(own);
        heirs[id] = pass_on(defs, def.lists(), &mut effects);
        let effect = &mut plan.effects[id];
        if of(defs, def.strongest.iter().map(|it| &it.value.expr), false) == Secrecy::Server {
            effect.hidden_vars.extend(effect.strength);
        }
    }
    for (def, ability) in defs.abilities.iter().zip(&mut plan.abilities) {
        if stored(defs, def.lists(), &def.captures, false) != Secrecy::Public {
            ability.secrecy = Secrecy::Server;
        }
        pass_on(defs, def.lists(), &mut effects)
            .into_iter()
            .for_each(|heir| effects[heir] = effects[heir].max(ability.secrecy));
    }
    let attributes = defs.attributes.iter().flat_map(|def| def.lists());
    let phases = defs.phases.phases.iter().map(|def| &def.on_enter.steps[..]);
    for list in attributes.chain(phases) {
        pass_on(defs, [list].into_iter(), &mut effects);
    }
    let mut spreading: Vec<usize> = (0..effects.len()).collect();
    while let Some(id) = spreading.pop() {
        for &heir in &heirs[id] {
            if effects[heir] < effects[id] {
                effects[heir] = effects[id];
                spreading.push(heir);
            }
        }
    }
    for (effect, secrecy) in plan.effects.iter_mut().zip(effects) {
        effect.secrecy = secrecy;
    }
}

fn mark_row(defs: &Definitions, plan: &mut Plan) {
    for ((id, def), attribute) in (0..).zip(&defs.attributes).zip(&plan.attributes) {
        let id = crate::AttributeId(id);
        let is_secret = |expr| attribute.hidden || of(defs, [expr], false) == Secrecy::Server;
        if attribute.hidden {
            plan.row_secrets.extend(
                [id.current_slot(), id.base_slot()]
                    .into_iter()
                    .chain(attribute.announced),
            );
        }
        if def.min.as_ref().is_some_and(|min| is_secret(&min.expr)) {
            plan.row_secrets.extend(attribute.min.slot());
        }
        if def.max.as_ref().is_some_and(|max| is_secret(&max.expr)) {
            plan.row_secrets
                .extend(attribute.max.slot().into_iter().chain(attribute.scaled_to));
        }
        if def.captures.iter().any(|capture| is_secret(&capture.expr)) {
            plan.row_secrets.extend(
                def.captures
                    .iter()
                    .map(|capture| Slot(plan.row_snapshots.start as u32 + capture.slot.0)),
            );
        }
    }
}

/// The secrecy of some expressions' results. `leaves` says that they go to another actor.
fn of<'a>(defs: &Definitions, exprs: impl IntoIterator<Item = &'a Expr>, leaves: bool) -> Secrecy {
    let mut secrecy = Secrecy::Public;
    for expr in exprs {
        expr.visit(&mut |expr| {
            if let Some((who, Reading::Current(attribute) | Reading::Base(attribute))) =
                expr.as_reading()
            {
                secrecy = secrecy.max(match (defs.attributes[attribute.index()].replicate, who) {
                    (Replicate::All, _) => Secrecy::Public,
                    (Replicate::Owner, Who::Holder) if !leaves => Secrecy::Public,
                    (Replicate::Owner, Who::Holder | Who::Source) => Secrecy::Source,
                    _ => Secrecy::Server,
                });
            }
        });
    }
    secrecy
}

/// The secrecy of all that some lists and snapshots store.
fn stored<'a>(
    defs: &Definitions,
    lists: impl Iterator<Item = &'a [Step]>,
    captures: &'a Captures,
    leaves: bool,
) -> Secrecy {
    let mut exprs: Vec<_> = captures.iter().map(|capture| &capture.expr).collect();
    for list in lists {
        walk(list, &mut |_, parts| exprs.extend(&parts.stores));
    }
    of(defs, exprs, leaves)
}

/// Raises the secrecy of the effects whose parameters some lists fill, and gives those that are
/// filled from stored values.
fn pass_on<'a>(
    defs: &Definitions,
    lists: impl Iterator<Item = &'a [Step]>,
    effects: &mut [Secrecy],
) -> Vec<usize> {
    let lists: Vec<_> = lists.collect();
    let from_lets = stored(defs, lists.iter().copied(), &Captures::default(), true);
    let mut heirs = Vec::new();
    let mut fill = |made: &EffectUse| {
        let values = || made.with.iter().map(|(_, value)| &value.expr);
        let heir = made.effect.index();
        effects[heir] = effects[heir].max(of(defs, values(), true));
        if values().any(|value| value.any(&|expr| matches!(expr, Expr::Var(_) | Expr::Let(_)))) {
            effects[heir] = effects[heir].max(from_lets);
            heirs.push(heir);
        }
    };
    for list in &lists {
        walk(list, &mut |_, parts| {
            parts.makes.into_iter().for_each(&mut fill)
        });
    }
    heirs
}
