//! Which stored values could give away an attribute that a player may not see.

use super::{Plan, TermValue};
use crate::AttributeId;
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

/// What reading something can give away.
#[derive(Clone, Copy)]
struct Secrets<'a> {
    defs: &'a Definitions,
    /// By effect: what its stored values are known to hold so far.
    effects: &'a [Secrecy],
    /// That of any modifier of an ability.
    modifiers: Secrecy,
    /// The formulas are an ability's, whose source is its holder.
    in_ability: bool,
}

pub(super) fn mark(defs: &Definitions, plan: &mut Plan) {
    // One effect's values can be read into another's, so it takes a few rounds to come to rest.
    let mut effects = vec![Secrecy::Public; defs.effects.len()];
    loop {
        let mut secrets = Secrets {
            defs,
            effects: &effects,
            modifiers: Secrecy::Public,
            in_ability: false,
        };
        for (def, &stored) in defs.effects.iter().zip(&effects) {
            let formulas = def
                .ability_modifiers
                .iter()
                .flat_map(|it| it.when.iter().chain([&it.value]));
            let own = formulas
                .map(|it| of(secrets, [&it.expr], true).max(stored))
                .max();
            secrets.modifiers = own.into_iter().fold(secrets.modifiers, Secrecy::max);
        }
        let found = stored_by_effects(secrets, plan);
        if found == effects {
            mark_row(secrets, plan);
            return mark_effects(secrets, plan);
        }
        effects = found;
    }
}

fn mark_effects(secrets: Secrets, plan: &mut Plan) {
    for ((def, effect), &secrecy) in secrets
        .defs
        .effects
        .iter()
        .zip(&mut plan.effects)
        .zip(secrets.effects)
    {
        effect.secrecy = secrecy;
        if of(
            secrets,
            def.strongest.iter().map(|it| &it.value.expr),
            false,
        ) == Secrecy::Server
        {
            effect.hidden_vars.extend(effect.strength);
        }
    }
    for term in &plan.terms {
        if let TermValue::Live { value, when } = term.value
            && plan.attributes[term.attribute.index()].hidden
        {
            plan.effects[term.effect.index()]
                .hidden_vars
                .extend([value].into_iter().chain(when));
        }
    }
}

/// Marks the abilities too.
fn stored_by_effects(secrets: Secrets, plan: &mut Plan) -> Vec<Secrecy> {
    let (defs, mut effects) = (secrets.defs, secrets.effects.to_vec());
    // For each effect, those whose parameters it fills from its own stored values.
    let mut heirs = vec![Vec::new(); defs.effects.len()];
    for (id, def) in defs.effects.iter().enumerate() {
        let defaults = def
            .params
            .iter()
            .filter_map(|param| Some(&param.default.as_ref()?.expr));
        let own =
            stored(secrets, def.lists(), &def.captures, false).max(of(secrets, defaults, true));
        effects[id] = effects[id].max(own);
        heirs[id] = pass_on(secrets, def.lists(), &mut effects);
    }
    for (def, ability) in defs.abilities.iter().zip(&mut plan.abilities) {
        let secrets = Secrets {
            in_ability: true,
            ..secrets
        };
        if stored(secrets, def.lists(), &def.captures, false) != Secrecy::Public {
            ability.secrecy = Secrecy::Server;
        }
        pass_on(secrets, def.lists(), &mut effects)
            .into_iter()
            .for_each(|heir| effects[heir] = effects[heir].max(ability.secrecy));
    }
    let attributes = defs.attributes.iter().flat_map(|def| def.lists());
    let phases = defs.phases.phases.iter().map(|def| &def.on_enter.steps[..]);
    for list in attributes.chain(phases).chain([&defs.on_reach.steps[..]]) {
        pass_on(secrets, [list].into_iter(), &mut effects);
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
    effects
}

fn mark_row(secrets: Secrets, plan: &mut Plan) {
    for ((id, def), attribute) in (0..).zip(&secrets.defs.attributes).zip(&plan.attributes) {
        let id = AttributeId(id);
        let is_secret = |expr| attribute.hidden || of(secrets, [expr], false) == Secrecy::Server;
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
fn of<'a>(secrets: Secrets, exprs: impl IntoIterator<Item = &'a Expr>, leaves: bool) -> Secrecy {
    let of_attribute = |who, attribute: AttributeId| match (
        secrets.defs.attributes[attribute.index()].replicate,
        who,
    ) {
        (Replicate::All, _) => Secrecy::Public,
        (Replicate::Owner, Who::Holder) if !leaves => Secrecy::Public,
        (Replicate::Owner, Who::Holder | Who::Source) => Secrecy::Source,
        (Replicate::Owner | Replicate::None, _) => Secrecy::Server,
    };
    let mut secrecy = Secrecy::Public;
    for expr in exprs {
        expr.visit(&mut |expr| {
            let own = |who| {
                if secrets.in_ability && who == Who::Source {
                    Who::Holder
                } else {
                    who
                }
            };
            secrecy = secrecy.max(match expr.as_reading() {
                Some((who, Reading::Current(attribute) | Reading::Base(attribute))) => {
                    of_attribute(own(who), attribute)
                }
                Some((_, Reading::Param(effect, _)))
                    if secrets.effects[effect.index()] != Secrecy::Public =>
                {
                    Secrecy::Server
                }
                // A holder's own modifiers are no secret from its player.
                None if matches!(expr, Expr::Modified(..))
                    && (leaves || secrets.modifiers == Secrecy::Server) =>
                {
                    secrets.modifiers
                }
                _ => Secrecy::Public,
            });
        });
    }
    secrecy
}

/// The secrecy of all that some lists and snapshots store.
fn stored<'a>(
    secrets: Secrets,
    lists: impl Iterator<Item = &'a [Step]>,
    captures: &'a Captures,
    leaves: bool,
) -> Secrecy {
    let mut exprs: Vec<_> = captures.iter().map(|capture| &capture.expr).collect();
    for list in lists {
        walk(list, &mut |_, parts| exprs.extend(&parts.stores));
    }
    of(secrets, exprs, leaves)
}

/// Raises the secrecy of the effects whose parameters some lists fill, and gives those that are
/// filled from stored values.
fn pass_on<'a>(
    secrets: Secrets,
    lists: impl Iterator<Item = &'a [Step]>,
    effects: &mut [Secrecy],
) -> Vec<usize> {
    let lists: Vec<_> = lists.collect();
    let from_lets = stored(secrets, lists.iter().copied(), &Captures::default(), true);
    let mut heirs = Vec::new();
    let mut fill = |made: &EffectUse| {
        let values = || made.with.iter().map(|(_, value)| &value.expr);
        let heir = made.effect.index();
        effects[heir] = effects[heir].max(of(secrets, values(), true));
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
