//! Which numbers of which abilities some effect modifies. Only those are looked at as they run.

use std::collections::{BTreeMap, BTreeSet};

use super::{Loader, TagUse};
use crate::formula::QuantityKind;
use crate::source::span::{Span, Word};
use crate::source::table::Field;
use crate::{AbilityId, TagId};

/// The abilities that a modifier names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Abilities {
    Named(AbilityId),
    Tagged(TagId),
}

#[derive(Default)]
pub(crate) struct Modified {
    /// With where each is first written.
    wanted: BTreeMap<(Abilities, QuantityKind), Span>,
    found: BTreeSet<(Abilities, QuantityKind)>,
    value_names: BTreeMap<String, u32>,
}

impl Loader<'_> {
    /// An ability's name, or else a tag of abilities.
    pub fn abilities(&self, name: Word) -> Option<Abilities> {
        match self.names.abilities.position(name.text) {
            Some(position) => Some(Abilities::Named(AbilityId::from_index(position))),
            None => self
                .tag(name, TagUse::MatchesAbilities)
                .map(Abilities::Tagged),
        }
    }

    /// Reads a modifier's `of`, and notes that it is wanted of these abilities.
    pub fn modify_quantity(&self, abilities: Abilities, of: Field) -> Option<QuantityKind> {
        let kinds = [
            QuantityKind::Cost,
            QuantityKind::Cooldown,
            QuantityKind::Cast,
            QuantityKind::Range,
        ];
        let kind = match of.word()?.text.strip_prefix("value.") {
            Some(name) => self.value_kind(name.trim_matches('\'')),
            None => {
                *kinds.get(of.position_in(&["cost", "cooldown", "cast", "range", "value.X"])?)?
            }
        };
        self.modified
            .borrow_mut()
            .wanted
            .entry((abilities, kind))
            .or_insert(of.span());
        Some(kind)
    }

    pub fn value_kind(&self, name: &str) -> QuantityKind {
        let names = &mut self.modified.borrow_mut().value_names;
        let next = names.len() as u32;
        QuantityKind::Value(*names.entry(name.into()).or_insert(next))
    }

    /// Whether any effect modifies a number of an ability that has these tags.
    pub fn is_modified(&self, ability: AbilityId, tags: &[TagId], of: QuantityKind) -> bool {
        let (all_tags, modified) = (self.tags(), &mut *self.modified.borrow_mut());
        let tagged = tags
            .iter()
            .flat_map(|&tag| all_tags.lineage(tag))
            .map(Abilities::Tagged);
        let keys = tagged
            .chain([Abilities::Named(ability)])
            .map(|abilities| (abilities, of));
        let keys: Vec<_> = keys
            .filter(|key| modified.wanted.contains_key(key))
            .collect();
        modified.found.extend(&keys);
        !keys.is_empty()
    }

    /// Once every ability is compiled.
    pub fn warn_of_idle_modifiers(&self) {
        let modified = self.modified.borrow();
        for (_, &span) in modified
            .wanted
            .iter()
            .filter(|(key, _)| !modified.found.contains(key))
        {
            self.warn(
                span,
                "none of the abilities that this modifier names has that number",
                "check `ability` and `of`",
            );
        }
    }
}
