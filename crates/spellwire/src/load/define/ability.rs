//! `[abilities]` and `[all_abilities]`.

use std::collections::BTreeSet;

use crate::formula::{QuantityKind, Slots};
use crate::lang::loader::{Loader, TagUse};
use crate::lang::scope::{Allowed, Scope, Slips};
use crate::load::merge::Sections;
use crate::load::shape::ability::{ABILITY, CONDITION, COOLDOWN};
use crate::rules::{AbilityDef, CooldownDef, Retrigger};
use crate::source::document::Value;
use crate::vm::Formula;

use crate::lang::steps::Steps;
use crate::source::table::{Field, Section, Table};
use crate::{AbilityId, Runs, TagId};

const LISTS: [&str; 3] = ["steps", "on_cancel", "on_end"];
const CANCEL_IF: Allowed = Allowed::ABILITY.live().union(Allowed::SNAPSHOTS);

pub(super) fn all<'a>(loader: &'a Loader<'a>, sections: &Sections<'a>) -> Vec<AbilityDef> {
    let shared = &sections.all_abilities;
    let except = shared
        .get("except")
        .into_iter()
        .flat_map(|list| list.items())
        .filter_map(Field::word);
    let except: BTreeSet<_> = loader
        .tag_list(except, TagUse::MatchesAbilities)
        .into_iter()
        .collect();
    let define = |(index, field): (usize, &Field<'a>)| AbilityDef {
        name: field.key.text.into(),
        ..field
            .table(&ABILITY)
            .map(|table| ability(loader, AbilityId::from_index(index), table, shared, &except))
            .unwrap_or_default()
    };
    let defs: Vec<_> = sections
        .abilities
        .values()
        .enumerate()
        .map(define)
        .collect();
    if defs.iter().all(|def| def.is_excepted) {
        // Its mistakes are reported even if it applies to no ability.
        let mut scope = Scope::new(loader, "");
        shared
            .get("on_commit")
            .inspect(|list| scope.declare_lets(list.node, &mut Slots::default()));
        add_shared_rules(&mut scope, shared, &mut AbilityDef::default());
    }
    loader.warn_of_idle_modifiers();
    defs
}

/// `[all_abilities] on_reach`.
pub(super) fn on_reach(loader: &Loader, sections: &Sections) -> Steps {
    let list = sections.all_abilities.get("on_reach").copied();
    Scope::new(loader, "all_abilities").steps(list, Allowed::RESOLVE | Allowed::AIMED)
}

fn add_shared_rules(scope: &mut Scope, shared: &Section, def: &mut AbilityDef) {
    // What they read is no slip of this ability's.
    let slips = std::mem::take(&mut scope.slips);
    def.on_commit = scope.list(shared.get("on_commit").copied(), Allowed::ABILITY);
    scope.at("all_abilities", |scope| {
        def.activate_if.extend(conditions(
            scope,
            shared.get("activate_if").copied(),
            Allowed::ABILITY,
        ));
        def.cancel_if.extend(conditions(
            scope,
            shared.get("cancel_if").copied(),
            CANCEL_IF,
        ));
    });
    scope.slips = slips;
}

fn ability<'a>(
    loader: &'a Loader<'a>,
    id: AbilityId,
    table: Table<'a>,
    shared: &Section,
    except: &BTreeSet<TagId>,
) -> AbilityDef {
    let mut scope = Scope::new(loader, format!("abilities.{}", table.field.key.text));
    scope.slips = Slips::for_tagged_definition();
    let group = loader.cooldowns.borrow().group_of(id);
    let own_tags = loader.tag_list(table.words("tags"), TagUse::OnAbility);
    let is_excepted = own_tags
        .iter()
        .any(|&tag| loader.tags().lineage(tag).any(|tag| except.contains(&tag)));
    let on_commit = shared.get("on_commit").copied().filter(|_| !is_excepted);
    let mut lets = Slots::default();
    for list in LISTS
        .iter()
        .filter_map(|key| table.get(key))
        .chain(on_commit)
    {
        scope.declare_lets(list.node, &mut lets);
    }
    scope.slots = lets;
    scope.enter_ability(id, &own_tags, table.entries("values"));
    let places = [
        ("predicted", Runs::Predicted),
        ("server", Runs::Server),
        ("server_only", Runs::ServerOnly),
        ("local", Runs::Local),
    ];
    let runs = table.choice("runs", &places).unwrap_or_default();
    let allowed = if runs == Runs::Local {
        Allowed::ABILITY | Allowed::CUES_ONLY
    } else {
        Allowed::ABILITY
    };
    let tags = |key, purpose| loader.tag_list(table.words(key), purpose);
    let mut def = AbilityDef {
        name: String::new(),
        tags: own_tags,
        is_excepted,
        grants: tags("grants", TagUse::Granted),
        effects: table
            .words("effects")
            .filter_map(|name| loader.held_effect(name))
            .collect(),
        activate_if: conditions(&mut scope, table.get("activate_if"), allowed),
        cancel_if: conditions(&mut scope, table.get("cancel_if"), CANCEL_IF),
        blocks: tags("blocks", TagUse::MatchesAbilities),
        cancels: tags("cancels", TagUse::MatchesAbilities),
        cost: scope.inside(".cost", |scope| {
            let cost = |entry: Field| {
                let amount = scope.quantity(entry, allowed);
                let amount = scope.modifiable(QuantityKind::Cost, amount);
                Some((loader.stored_attribute(entry.key)?, amount))
            };
            table.sorted_entries("cost").filter_map(cost).collect()
        }),
        cooldown: table
            .get("cooldown")
            .and_then(|field| cooldown(&mut scope, field, group?))
            .map(|it| CooldownDef {
                time: scope.modifiable(QuantityKind::Cooldown, it.time),
                ..it
            }),
        global_cooldown: scope.optional(table, "global_cooldown", allowed),
        queue: scope.optional(table, "queue", allowed),
        trigger: table
            .word("trigger")
            .and_then(|name| loader.tag(name, TagUse::Awaited)),
        passive: table.bool("passive").unwrap_or(false),
        retrigger: retrigger(table),
        runs,
        consumable: table.bool("consumable").unwrap_or(false),
        outlasts_grant: table.bool("outlasts_grant").unwrap_or(false),
        ..AbilityDef::default()
    };
    let players_ask = matches!(runs, Runs::Predicted | Runs::Server);
    if players_ask && !def.passive && !table.has("trigger") {
        scope.slips.note_targets_from_player();
    }
    def.steps = scope.list(table.get("steps"), allowed | Allowed::WAITS);
    def.on_cancel = scope.list(table.get("on_cancel"), allowed);
    def.on_end = scope.list(table.get("on_end"), allowed);
    scope.warn_of_slips(&def.tags);
    if !is_excepted {
        add_shared_rules(&mut scope, shared, &mut def);
    }
    AbilityDef {
        values: scope.take_values(),
        slots: scope.slots,
        lets: scope.lets,
        captures: scope.captures,
        ..def
    }
}

/// One condition or a list of them, each a formula or a table with its message.
fn conditions(scope: &mut Scope, field: Option<Field>, allowed: Allowed) -> Vec<Formula> {
    let items = match field {
        Some(list) if matches!(list.node.value, Value::List(_)) => list.items().collect(),
        single => Vec::from_iter(single),
    };
    let condition = |item: Field| {
        if !item.node.is_table() {
            return Some(scope.formula(item, allowed));
        }
        let table = item.table(&CONDITION)?;
        let message = table.get("message").and_then(Field::text).map(Into::into);
        let test = Field {
            key: item.key,
            ..table.get("when")?
        };
        Some(Formula {
            message,
            ..scope.formula(test, allowed)
        })
    };
    items.into_iter().filter_map(condition).collect()
}

fn retrigger(table: Table) -> Retrigger {
    let choices = [
        ("reject", Retrigger::Reject),
        ("restart", Retrigger::Restart),
        ("parallel", Retrigger::Parallel),
    ];
    let default = if table.has("trigger") {
        Retrigger::Parallel
    } else {
        Retrigger::Reject
    };
    table.choice("retrigger", &choices).unwrap_or(default)
}

fn cooldown(scope: &mut Scope, field: Field, group: u32) -> Option<CooldownDef> {
    if !field.node.is_table() {
        return Some(CooldownDef {
            time: scope.quantity(field, Allowed::ABILITY),
            charges: None,
            group,
        });
    }
    let table = field.table(&COOLDOWN)?;
    table.word("group");
    scope.inside(".cooldown", |scope| {
        let charges = |field| -> Formula {
            scope.bounded(field, Allowed::ABILITY, "at least 1", |count| count >= 1.0)
        };
        let charges = table.get("charges").map(charges);
        Some(CooldownDef {
            time: scope.quantity(table.get("time")?, Allowed::ABILITY),
            charges,
            group,
        })
    })
}
