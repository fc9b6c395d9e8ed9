//! `[effects]`.

mod idle;
mod param;
mod stacking;

use std::collections::BTreeMap;

use self::idle::warn_of_idle_keys;
use self::param::params;
use self::stacking::stacking;

use crate::Time;
use crate::formula::Slots;
use crate::lang::loader::{Loader, TagUse};
use crate::lang::names::{EffectFacts, Storage};
use crate::lang::scope::{Allowed, Scope, Slips, check_bound};
use crate::lang::steps::targeting::Side;
use crate::load::shape::effect::{AURA, EFFECT, HANDLER, MODIFIER, STACKING, STRONGEST};
use crate::rules::{
    AbilityModifier, Aura, EffectDef, Handler, Lifetime, Modifier, PeriodPolicy, Strongest,
};
use crate::source::report::Problem;
use crate::source::suggest::nearest;
use crate::source::table::{Field, Section, Table};
use crate::vm::Formula;

const PERIOD_POLICIES: [(&str, PeriodPolicy); 3] = [
    ("keep", PeriodPolicy::Keep),
    ("reset", PeriodPolicy::Reset),
    ("execute", PeriodPolicy::Execute),
];

/// The `strongest` groups so far, by name.
type Groups<'a> = BTreeMap<&'a str, u32>;

pub(super) fn all<'a>(loader: &Loader, written: &Section<'a>) -> Vec<EffectDef> {
    let mut groups = Groups::new();
    let define = |(field, (name, facts)): (&Field<'a>, (&str, _))| EffectDef {
        name: name.into(),
        ..field
            .table(&EFFECT)
            .map(|table| effect(loader, table, facts, &mut groups))
            .unwrap_or_default()
    };
    written
        .values()
        .zip(loader.names.effects.iter())
        .map(define)
        .collect()
}

fn effect<'a>(
    loader: &Loader,
    table: Table<'a>,
    facts: &EffectFacts,
    groups: &mut Groups<'a>,
) -> EffectDef {
    warn_of_idle_keys(loader, table);
    let scope = &mut Scope::new(loader, format!("effects.{}", table.field.key.text));
    scope.slips = Slips::for_tagged_definition();
    scope.params = Some(&facts.params);
    scope.slots = Slots(facts.params.names().len() as u32);
    let (allowed, live) = (Allowed::EFFECT, Allowed::EFFECT.live());
    let executes = !facts.is_lasting || table.has("period");
    let tags = |key, purpose| loader.tag_list(table.words(key), purpose);
    let mut ability_modifiers = Vec::new();
    let def = EffectDef {
        name: String::new(),
        lifetime: lifetime(scope, table),
        period: table.get("period").map(|field| period(scope, field, facts)),
        execute_on_apply: table.bool("execute_on_apply").unwrap_or(true),
        modifiers: scope.each(table.get("modifiers"), |scope, item| {
            let table = item.table(&MODIFIER)?;
            if !table.has("ability") && !table.has("of") {
                return modifier(scope, table, executes);
            }
            ability_modifiers.extend(ability_modifier(scope, table, facts));
            None
        }),
        ability_modifiers,
        params: params(scope, table, facts),
        tags: tags("tags", TagUse::OnEffect),
        grants: tags("grants", TagUse::GrantedByEffect),
        abilities: table
            .words("abilities")
            .filter(|&name| !loader.is_context_ability(name))
            .filter_map(|name| loader.ability(name))
            .collect(),
        grants_context_ability: table
            .words("abilities")
            .any(|name| loader.is_context_ability(name)),
        apply_if: scope.optional(table, "apply_if", allowed),
        active_if: scope.optional(table, "active_if", live),
        on_resume: table
            .choice("on_resume", &PERIOD_POLICIES)
            .unwrap_or_default(),
        strongest: scope.inside(".strongest", |scope| {
            strongest(scope, table.table("strongest", &STRONGEST)?, groups)
        }),
        remove_if: scope.optional(table, "remove_if", live),
        immune_to: tags("immune_to", TagUse::MatchesEffects),
        removes: tags("removes", TagUse::MatchesEffects),
        cue: table
            .word("cue")
            .and_then(|name| loader.tag(name, TagUse::Other)),
        on_apply: scope.steps(table.get("on_apply"), allowed),
        on_execute: scope.steps(table.get("on_execute"), allowed),
        on_expire: scope.steps(table.get("on_expire"), allowed),
        on_remove: scope.steps(table.get("on_remove"), allowed),
        on_end: scope.steps(table.get("on_end"), allowed),
        on_limit: scope.steps(table.get("on_limit"), allowed),
        on_overflow: scope.steps(table.get("on_overflow"), allowed),
        handlers: scope.each(table.get("on_event"), handler),
        aura: scope.inside(".aura", |scope| aura(scope, table.table("aura", &AURA)?)),
        stacking: scope.inside(".stacking", |scope| {
            Some(stacking(scope, table.table("stacking", &STACKING)?))
        }),
        body: Some(super::space::body(table)).filter(|it| *it != Default::default()),
        slots: scope.slots,
        captures: std::mem::take(&mut scope.captures),
    };
    scope.warn_of_slips(&def.tags);
    def
}

fn lifetime(scope: &mut Scope, table: Table) -> Lifetime {
    let Some(field) = table.get("duration") else {
        return Lifetime::Instant;
    };
    match field.node.as_str() {
        Some("infinite") => return Lifetime::Infinite,
        Some(word)
            if nearest(word, ["infinite", "infinity", "forever", "permanent"]).is_some()
                && word.bytes().all(|letter| letter.is_ascii_alphabetic())
                && scope.loader.names.attributes.position(word).is_none()
                && scope.loader.names.formulas.position(word).is_none() =>
        {
            field.expected::<()>("a time, or \"infinite\"");
            return Lifetime::Infinite;
        }
        _ => {}
    }
    let duration = scope.quantity(field, Allowed::EFFECT);
    if duration.constant().is_some_and(|seconds| seconds <= 0.0) {
        let hint = "leave `duration` out for an instant effect, or write \"infinite\"";
        scope.loader.warn(
            field.span(),
            "this duration refuses every application",
            hint,
        );
    }
    Lifetime::Timed(duration)
}

fn period(scope: &mut Scope, field: Field, facts: &EffectFacts) -> Formula {
    if !facts.is_lasting {
        scope.loader.error(
            field.key.span,
            "`period` needs a `duration`",
            "add one, or `duration = \"infinite\"`",
        );
    }
    let wanted = "a period of at least a microsecond";
    let period = scope.quantity(field, Allowed::EFFECT);
    check_bound(field, &period, wanted, |seconds| {
        Time::from_seconds(seconds) > Time::ZERO
    });
    period
}

fn modifier(scope: &mut Scope, table: Table, executes: bool) -> Option<Modifier> {
    let loader = scope.loader;
    let allowed = if executes {
        Allowed::EFFECT
    } else {
        Allowed::EFFECT.live()
    };
    let change = scope.operation(table, allowed);
    let when = scope.optional(table, "when", allowed);
    let (channel, priority) = (rank(table, "channel"), rank(table, "priority"));
    let name = needed(table, "attribute", "add `attribute`, or `ability` and `of`")?.word()?;
    let attribute = if executes {
        loader.changed_attribute(name)
    } else {
        loader.attribute(name)
    }?;
    if !executes && loader.storage(attribute) == Storage::Meta {
        let message = format!(
            "`{}` is a meta attribute, so it cannot have a lasting modifier",
            name.text
        );
        loader.error(
            name.span,
            message,
            "give the effect a `period`, or remove its `duration`",
        );
    }
    let (operation, value) = change?;
    Some(Modifier {
        attribute,
        operation,
        value,
        when,
        channel,
        priority,
    })
}

fn ability_modifier(
    scope: &mut Scope,
    table: Table,
    facts: &EffectFacts,
) -> Option<AbilityModifier> {
    let (loader, allowed) = (scope.loader, Allowed::EFFECT.live());
    let (change, when) = (
        scope.operation(table, allowed),
        scope.optional(table, "when", allowed),
    );
    let name = needed(
        table,
        "ability",
        "`of` is a number of the abilities that `ability` names",
    )?
    .word()?;
    if let Some(attribute) = table.get("attribute") {
        loader.error(
            attribute.key.span,
            "this modifier has both `attribute` and `ability`",
            "write one modifier for each",
        );
    } else if !facts.is_lasting {
        loader.error(
            name.span,
            "only a lasting effect can modify an ability",
            "give the effect a `duration`",
        );
    }
    let abilities = loader.abilities(name)?;
    let of = needed(
        table,
        "of",
        "add `of`: \"cost\", \"cooldown\", \"cast\", \"range\" or \"value.X\"",
    )?;
    let (of, (operation, value)) = (loader.modify_quantity(abilities, of)?, change?);
    Some(AbilityModifier {
        abilities,
        of,
        operation,
        value,
        when,
        channel: rank(table, "channel"),
        priority: rank(table, "priority"),
    })
}

/// A key that a modifier must have. If it has an unknown one, that may be it, misspelt.
fn needed<'a>(table: Table<'a>, key: &str, hint: &str) -> Option<Field<'a>> {
    if !table.has(key) && !table.has_unknown_keys() {
        let message = format!("this `modifier` table has no `{key}`");
        table
            .field
            .report
            .error(Problem::new(table.field.span(), message).hint(hint));
    }
    table.get(key)
}

fn rank(table: Table, key: &str) -> i32 {
    table
        .get(key)
        .and_then(|field| field.integer(i32::MIN..=i32::MAX))
        .unwrap_or(0)
}

fn strongest<'a>(
    scope: &mut Scope,
    table: Table<'a>,
    groups: &mut Groups<'a>,
) -> Option<Strongest> {
    let value = scope.optional(table, "value", Allowed::EFFECT.live());
    let next = groups.len() as u32;
    Some(Strongest {
        group: *groups.entry(table.word("group")?.text).or_insert(next),
        value: value?,
    })
}

fn handler(scope: &mut Scope, item: Field) -> Option<Handler> {
    let table = item.table(&HANDLER)?;
    Some(Handler {
        when: scope.optional(table, "when", Allowed::HANDLER),
        priority: rank(table, "priority"),
        cooldown: scope.optional(table, "cooldown", Allowed::HANDLER),
        steps: scope.steps(table.get("steps"), Allowed::HANDLER),
        event: scope.loader.tag(table.word("event")?, TagUse::Awaited)?,
    })
}

fn aura(scope: &mut Scope, table: Table) -> Option<Aura> {
    let effect = table
        .word("effect")
        .and_then(|name| scope.loader.held_effect(name));
    Some(Aura {
        team: Side::read(table).unwrap_or(Side::Ally),
        filter: scope.optional(table, "where", Allowed::EFFECT | Allowed::AIMED),
        radius: scope.optional(table, "radius", Allowed::EFFECT)?,
        effect: effect?,
    })
}
