//! Compiles each definition of a ruleset.

mod ability;
mod archetype;
mod attribute;
mod curve;
mod effect;
mod import;
mod names;
mod phase;
mod reuse;
mod space;
mod tag;

pub(super) use self::archetype::actor_keys;
pub(super) use self::import::Imports;
pub(super) use self::names::names;
use super::merge::Sections;
use crate::formula::Slots;
use crate::lang::loader::{Cooldowns, Loader};
use crate::rules::{Definitions, FieldDef, Tags};

/// Everything but the tags, which a scenario may add to, and the orders of attributes.
pub(super) fn all<'a>(
    loader: &'a Loader<'a>,
    sections: &Sections<'a>,
    imports: Imports,
) -> Definitions {
    tag::declare(loader, &sections.tags, &imports);
    let cooldowns = Cooldowns::gather(loader, &sections.abilities);
    let cooldown_groups = cooldowns.names();
    loader.cooldowns.replace(cooldowns);
    let mut actor_slots = Slots::default();
    let fields = loader.names.fields.iter();
    Definitions {
        tick_rate: sections.tick_rate,
        attributes: attribute::all(loader, &sections.attributes, &imports, &mut actor_slots),
        actor_slots,
        curves: curve::all(loader, &sections.curves, imports),
        effects: effect::all(loader, &sections.effects),
        abilities: ability::all(loader, sections),
        cooldown_groups,
        fields: fields
            .map(|(name, &(kind, bit))| FieldDef {
                name: name.into(),
                kind,
                bit,
            })
            .collect(),
        archetypes: archetype::all(loader, &sections.archetypes),
        phases: phase::all(loader, &sections.phases),
        on_reach: ability::on_reach(loader, sections),
        space: space::all(loader, sections),
        facts: loader.facts.get(),
        counted: Vec::from_iter(loader.counted.take()),
        extensions: loader.extensions.clone(),
        tags: Tags::default(),
        live_order: Vec::new(),
        spawn_order: Vec::new(),
    }
}
