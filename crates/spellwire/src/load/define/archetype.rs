//! `[archetypes]`, whose keys a scenario's actors share.

use crate::formula::Who;
use crate::lang::loader::{Loader, TagUse};
use crate::lang::scope::{Allowed, Scope};
use crate::load::shape::ruleset::{ARCHETYPE, GRANT, PRIORITY};
use crate::rules::ArchetypeDef;
use crate::source::span::Word;
use crate::source::table::{Field, Section, Table};
use crate::{ActorSpec, Priority, Query};

pub(super) fn all(loader: &Loader, written: &Section) -> Vec<ArchetypeDef> {
    let define = |(name, field): (&&str, &Field)| {
        let keys = field
            .table(&ARCHETYPE)
            .map(|table| actor_keys(loader, table, "archetypes"));
        let (spec, priority) = keys.unwrap_or_default();
        ArchetypeDef {
            name: (*name).into(),
            spec,
            priority,
        }
    };
    written.iter().map(define).collect()
}

pub(in crate::load) fn actor_keys(
    loader: &Loader,
    table: Table,
    section: &str,
) -> (ActorSpec, Vec<Priority>) {
    let mut scope =
        Scope::new(loader, format!("{section}.{}", table.field.key.text)).with_source(Who::Holder);
    let mut spec = ActorSpec::new();
    for entry in table.sorted_entries("attributes") {
        let base = scope.inside(".attributes", |scope| scope.formula(entry, Allowed::BASE));
        match (loader.stored_attribute(entry.key), base.constant()) {
            (Some(attribute), Some(base)) if base.is_finite() => {
                spec.attributes.push((attribute, base))
            }
            (Some(attribute), _) => spec.formulas.push((attribute, base)),
            (None, _) => {}
        }
    }
    super::space::shape_actor(&mut scope, table, &mut spec);
    spec.tags = loader.tag_list(table.words("tags"), TagUse::Granted);
    spec.abilities = scope.each(table.get("abilities"), |scope, item| {
        grant(scope, item, |name| loader.ability(name))
    });
    spec.effects = scope.each(table.get("effects"), |scope, item| {
        grant(scope, item, |name| loader.applied_effect(name, &[]))
    });
    (spec, scope.each(table.get("priority"), priority))
}

/// `"Name"` or `{ name, level }`.
fn grant<Id>(
    scope: &mut Scope,
    item: Field,
    find: impl Fn(Word) -> Option<Id>,
) -> Option<(Id, f64)> {
    if !item.node.is_table() {
        return Some((find(item.word()?)?, 1.0));
    }
    let table = item.table(&GRANT)?;
    let level = table.get("level").and_then(|field| scope.constant(field));
    Some((find(table.word("name")?)?, level.unwrap_or(1.0)))
}

fn priority(scope: &mut Scope, item: Field) -> Option<Priority> {
    let table = item.table(&PRIORITY)?;
    Some(Priority {
        when: scope.optional(table, "when", Allowed::PRIORITY).map(Query),
        on_self: table
            .choice("on", &[("enemy", false), ("self", true)])
            .unwrap_or(false),
        ability: scope.loader.ability(table.word("use")?)?,
    })
}
