//! `[abilities]` and `[all_abilities]`.

use std::collections::BTreeSet;

use crate::formula::{Slots, Who};
use crate::lang::loader::{Loader, TagUse};
use crate::lang::scope::{Allowed, Scope, Slips};
use crate::load::merge::Sections;
use crate::load::shape::ability::{ABILITY, COOLDOWN};
use crate::rules::{AbilityDef, CooldownDef, Retrigger};
use crate::vm::Formula;

use crate::source::table::{Field, Section, Table};
use crate::{AbilityId, Runs};

const LISTS: [&str; 3] = ["steps", "on_cancel", "on_end"];
const CANCEL_IF: Allowed = Allowed::ABILITY.live().union(Allowed::SNAPSHOTS);

pub(super) fn all(loader: &Loader, sections: &Sections) -> Vec<AbilityDef> {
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
    // Its mistakes are reported even if it applies to no ability.
    add_shared_conditions(loader, shared, &mut AbilityDef::default());
    let define = |(index, field): (usize, &Field)| {
        let group = loader
            .cooldowns
            .borrow()
            .group_of(AbilityId::from_index(index));
        let mut def = field
            .table(&ABILITY)
            .map(|table| ability(loader, table, group))
            .unwrap_or_default();
        if !def
            .tags
            .iter()
            .any(|&tag| loader.tags().lineage(tag).any(|tag| except.contains(&tag)))
        {
            add_shared_conditions(loader, shared, &mut def);
        }
        AbilityDef {
            name: field.key.text.into(),
            ..def
        }
    };
    sections
        .abilities
        .values()
        .enumerate()
        .map(define)
        .collect()
}

fn add_shared_conditions(loader: &Loader, shared: &Section, def: &mut AbilityDef) {
    let mut scope = Scope::new(loader, "all_abilities").with_source(Who::Holder);
    scope.slots = def.slots;
    scope.captures = std::mem::take(&mut def.captures);
    def.activate_if.extend(
        shared
            .get("activate_if")
            .map(|field| scope.formula(*field, Allowed::ABILITY)),
    );
    def.cancel_if.extend(
        shared
            .get("cancel_if")
            .map(|field| scope.formula(*field, CANCEL_IF)),
    );
    def.slots = scope.slots;
    def.captures = scope.captures;
}

fn ability(loader: &Loader, table: Table, group: Option<u32>) -> AbilityDef {
    let mut scope =
        Scope::new(loader, format!("abilities.{}", table.field.key.text)).with_source(Who::Holder);
    let mut lets = Slots::default();
    for list in LISTS.iter().filter_map(|key| table.get(key)) {
        scope.declare_lets(list.node, &mut lets);
    }
    scope.slots = lets;
    scope.slips = Slips::for_tagged_definition();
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
        tags: tags("tags", TagUse::OnAbility),
        grants: tags("grants", TagUse::Granted),
        effects: table
            .words("effects")
            .filter_map(|name| loader.held_effect(name))
            .collect(),
        activate_if: Vec::from_iter(scope.optional(table, "activate_if", allowed)),
        cancel_if: Vec::from_iter(scope.optional(table, "cancel_if", CANCEL_IF)),
        blocks: tags("blocks", TagUse::MatchesAbilities),
        cancels: tags("cancels", TagUse::MatchesAbilities),
        cost: scope.inside(".cost", |scope| {
            let cost = |entry: Field| {
                let amount = scope.formula(entry, allowed);
                Some((loader.stored_attribute(entry.key)?, amount))
            };
            table.sorted_entries("cost").filter_map(cost).collect()
        }),
        cooldown: table
            .get("cooldown")
            .and_then(|field| cooldown(&mut scope, field, group?)),
        global_cooldown: scope.optional(table, "global_cooldown", allowed),
        queue: scope.optional(table, "queue", allowed),
        trigger: table
            .word("trigger")
            .and_then(|name| loader.tag(name, TagUse::Awaited)),
        passive: table.bool("passive").unwrap_or(false),
        retrigger: retrigger(table),
        runs,
        consumable: table.bool("consumable").unwrap_or(false),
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
    AbilityDef {
        slots: scope.slots,
        lets: scope.lets,
        captures: scope.captures,
        ..def
    }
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
            time: scope.formula(field, Allowed::ABILITY),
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
            time: scope.optional(table, "time", Allowed::ABILITY)?,
            charges,
            group,
        })
    })
}
