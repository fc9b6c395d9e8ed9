//! What the reference says of each definition.

use std::collections::{BTreeMap, BTreeSet};

use spellwire::{AbilityId, ArchetypeId, AttributeId, Definition, EffectId, LinkKind, Rules};

use super::own_archetype;
use super::sheet::{Model, Sheet};

pub const SECTIONS: [&str; 4] = ["Abilities", "Effects", "Archetypes", "Attributes"];

/// Numbers that stop changing by this level are shown for every level up to their last change.
const MOST_LEVELS: u32 = 20;
/// Numbers that go on changing are shown at these.
const SAMPLE_LEVELS: [u32; 10] = [1, 2, 3, 4, 5, 10, 20, 40, 60, 100];

pub struct Entry {
    pub of: Definition,
    /// The archetype of the actor that its numbers are for.
    pub model: Option<ArchetypeId>,
    /// At least one.
    pub sheets: Vec<Sheet>,
}

pub fn section_of(of: Definition) -> &'static str {
    match of {
        Definition::Ability(_) => SECTIONS[0],
        Definition::Effect(_) => SECTIONS[1],
        Definition::Archetype(_) => SECTIONS[2],
        Definition::Attribute(_) => SECTIONS[3],
        _ => "Phases",
    }
}

impl Entry {
    /// In the order of the sections. With `by_level`, each has a sheet for each level that matters.
    pub fn all(
        rules: &Rules,
        archetype: Option<ArchetypeId>,
        level: Option<f64>,
        by_level: bool,
    ) -> anyhow::Result<Vec<Self>> {
        let links = rules.links();
        let mut owners = BTreeMap::new();
        for link in links.iter().rev().filter(|it| it.kind != LinkKind::Summons) {
            owners.extend(own_archetype(link.from).map(|owner| (link.to, owner)));
        }
        let linking = BTreeSet::from_iter(links.iter().map(|it| it.from));
        let has_more =
            |of: &Definition| linking.contains(of) || rules.display(*of).iter().next().is_some();
        let all = (rules.all::<AbilityId>().map(Definition::from))
            .chain(rules.all::<EffectId>().map(Definition::from))
            .chain(rules.all::<ArchetypeId>().map(Definition::from))
            .chain(
                rules
                    .all::<AttributeId>()
                    .map(Definition::from)
                    .filter(has_more),
            );
        let mut by_model = BTreeMap::<_, Vec<_>>::new();
        for of in all {
            let model = own_archetype(of).or(archetype).or(owners.get(&of).copied());
            by_model.entry(model).or_default().push(of);
        }
        let mut entries = Vec::new();
        for (archetype, definitions) in by_model {
            let model = Model::spawn(rules, archetype)?;
            for of in definitions {
                let sheets = if by_level {
                    levels(&model, of)?
                } else {
                    vec![model.sheet(of, level)?]
                };
                entries.push(Self {
                    of,
                    model: archetype,
                    sheets,
                });
            }
        }
        entries.sort_by_key(|it| it.of);
        Ok(entries)
    }
}

fn levels(model: &Model, of: Definition) -> anyhow::Result<Vec<Sheet>> {
    if !matches!(of, Definition::Ability(_) | Definition::Effect(_)) {
        return Ok(vec![model.sheet(of, None)?]);
    }
    let at = |level| model.sheet(of, Some(f64::from(level)));
    let is_alike = |a: &Sheet, b: &Sheet| a.rows == b.rows && a.display == b.display;
    let mut sheets: Vec<_> = (1..=MOST_LEVELS).map(at).collect::<Result<_, _>>()?;
    let samples: Vec<_> = SAMPLE_LEVELS
        .into_iter()
        .map(at)
        .collect::<Result<_, _>>()?;
    if !is_alike(&sheets[sheets.len() - 1], &samples[samples.len() - 1]) {
        sheets = samples;
    }
    while matches!(&sheets[..], [.., before, last] if is_alike(before, last)) {
        sheets.pop();
    }
    Ok(sheets)
}
