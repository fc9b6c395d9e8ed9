//! From names to ids and back, and what a game may ask about a definition.

use super::{Definitions, FieldKind, Lifetime, Replicate, Rules, Runs};
use crate::{AbilityId, ArchetypeId, AttributeId, EffectId, FieldId, PhaseId, Priority, TagId};

/// A name that the ruleset does not define.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules have no {kind} named {name:?}{}", .nearest.as_ref().map(|name| format!("; did you mean {name:?}?")).unwrap_or_default())]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    nearest: Option<String>,
}

/// An id of something that a ruleset defines by name.
pub trait Named: Copy + sealed::Kind {}

mod sealed {
    use crate::Rules;

    pub trait Kind: Sized {
        const KIND: &'static str;
        fn at(index: usize) -> Self;
        fn count(rules: &Rules) -> usize;
        fn name_in(self, rules: &Rules) -> Option<&str>;
        fn find(rules: &Rules, name: &str) -> Option<Self>;
    }
}

macro_rules! named {
    ($($id:ident, $kind:literal, $method:ident, $defs:ident => $list:expr, $name:expr, $find:expr;)*) => {$(
        impl Named for $id {}

        impl sealed::Kind for $id {
            const KIND: &'static str = $kind;

            fn at(index: usize) -> Self {
                Self::from_index(index)
            }

            fn count(rules: &Rules) -> usize {
                let $defs = rules.defs();
                $list.len()
            }

            #[inline]
            fn name_in(self, rules: &Rules) -> Option<&str> {
                let $defs = rules.defs();
                $list.get(self.index()).map($name)
            }

            fn find(rules: &Rules, name: &str) -> Option<Self> {
                let find: fn(&Definitions, &str) -> Option<usize> = $find;
                find(rules.defs(), name).map(Self::from_index)
            }
        }

        impl Rules {
            #[doc = concat!("The ", $kind, " with this name.")]
            ///
            /// # Errors
            /// If there is none. The message suggests the nearest name.
            pub fn $method(&self, name: &str) -> Result<$id, UnknownName> {
                self.find(name)
            }
        }
    )*};
}

named! {
    AttributeId, "attribute", attribute, defs => defs.attributes, |def| def.name.as_str(),
        |defs, name| defs.attributes.binary_search_by(|def| (*def.name).cmp(name)).ok();
    EffectId, "effect", effect, defs => defs.effects, |def| def.name.as_str(),
        |defs, name| defs.effects.binary_search_by(|def| (*def.name).cmp(name)).ok();
    AbilityId, "ability", ability, defs => defs.abilities, |def| def.name.as_str(),
        |defs, name| defs.abilities.binary_search_by(|def| (*def.name).cmp(name)).ok();
    ArchetypeId, "archetype", archetype, defs => defs.archetypes, |def| def.name.as_str(),
        |defs, name| defs.archetypes.binary_search_by(|def| (*def.name).cmp(name)).ok();
    FieldId, "context field", field, defs => defs.fields, |def| def.name.as_str(),
        |defs, name| defs.fields.iter().position(|def| def.name == name);
    PhaseId, "phase", phase, defs => defs.phases.phases, |def| def.name.as_str(),
        |defs, name| defs.phases.phases.iter().position(|def| def.name == name);
    TagId, "tag", tag, defs => defs.tags.names(), String::as_str,
        |defs, name| defs.tags.find(name).map(TagId::index);
}

impl Rules {
    /// The id with this name, of whichever kind is asked for.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn find<Id: Named>(&self, name: &str) -> Result<Id, UnknownName> {
        Id::find(self, name).ok_or_else(|| {
            let nearest = self
                .all::<Id>()
                .map(|id| self.name(id))
                .filter(|known| known.len().abs_diff(name.len()) <= 3)
                .map(|known| (strsim::osa_distance(known, name), known))
                .filter(|&(distance, _)| distance <= 1 + name.len() / 4)
                .min();
            UnknownName {
                kind: Id::KIND,
                name: name.to_owned(),
                nearest: nearest.map(|(_, known)| known.to_owned()),
            }
        })
    }

    /// As [`Rules::find`], without the cost of a suggestion.
    pub(crate) fn lookup<Id: Named>(&self, name: &str) -> Option<Id> {
        Id::find(self, name)
    }

    /// Every id of one kind: `rules.all::<AbilityId>()`. Phases come in order, with `Abort` last.
    pub fn all<Id: Named>(
        &self,
    ) -> impl ExactSizeIterator<Item = Id> + DoubleEndedIterator + use<Id> {
        (0..Id::count(self)).map(Id::at)
    }

    /// The name of an id, or `?` for one that these rules do not have.
    pub fn name<Id: Named>(&self, id: Id) -> &str {
        id.name_in(self).unwrap_or("?")
    }

    /// Whether these rules have the id.
    pub fn contains<Id: Named>(&self, id: Id) -> bool {
        id.name_in(self).is_some()
    }

    /// The word for an id's kind, for messages.
    pub(crate) fn kind_of<Id: Named>(_: Id) -> &'static str {
        Id::KIND
    }

    /// Whether `tag` is `ancestor` or lies below it.
    pub fn tag_matches(&self, tag: TagId, ancestor: TagId) -> bool {
        self.defs().tags.is_under(tag, ancestor)
    }

    /// Who is told an attribute's value. A meta attribute is told to nobody.
    pub fn replicate(&self, attribute: AttributeId) -> Replicate {
        self.defs()
            .attributes
            .get(attribute.index())
            .map_or(Replicate::None, |def| def.replicate)
    }

    /// The step to which other players' copies of an attribute are rounded.
    pub fn precision(&self, attribute: AttributeId) -> Option<f64> {
        self.defs().attributes.get(attribute.index())?.precision
    }

    /// Whether an attribute is a meta attribute.
    pub fn is_meta(&self, attribute: AttributeId) -> bool {
        self.defs()
            .attributes
            .get(attribute.index())
            .is_some_and(|def| def.meta)
    }

    /// The type of a context field.
    pub fn field_kind(&self, field: FieldId) -> Option<FieldKind> {
        Some(self.defs().fields.get(field.index())?.kind)
    }

    /// Whether an effect stays on its target.
    pub fn is_lasting(&self, effect: EffectId) -> bool {
        self.defs()
            .effects
            .get(effect.index())
            .is_some_and(|def| !matches!(def.lifetime, Lifetime::Instant))
    }

    /// The tags that describe an effect.
    pub fn effect_tags(&self, effect: EffectId) -> &[TagId] {
        self.defs()
            .effects
            .get(effect.index())
            .map_or(&[], |def| &def.tags)
    }

    /// An effect's cue.
    pub fn effect_cue(&self, effect: EffectId) -> Option<TagId> {
        self.defs().effects.get(effect.index())?.cue
    }

    /// The tags that describe an ability.
    pub fn ability_tags(&self, ability: AbilityId) -> &[TagId] {
        self.defs()
            .abilities
            .get(ability.index())
            .map_or(&[], |def| &def.tags)
    }

    /// Where an ability runs.
    pub fn runs(&self, ability: AbilityId) -> Runs {
        self.defs()
            .abilities
            .get(ability.index())
            .map_or(Runs::ServerOnly, |def| def.runs)
    }

    /// Whether an ability's casts are the use of an item.
    pub fn is_consumable(&self, ability: AbilityId) -> bool {
        self.defs()
            .abilities
            .get(ability.index())
            .is_some_and(|def| def.consumable)
    }

    /// The abilities that an archetype starts with and their levels, in the order that it lists
    /// them: for an action bar, or a screen on which to pick a hero.
    pub fn starting_abilities(&self, archetype: ArchetypeId) -> &[(AbilityId, f64)] {
        let def = self.defs().archetypes.get(archetype.index());
        def.map_or(&[], |def| &def.spec.abilities)
    }

    /// How bots play an archetype. Empty if it has no `priority` list.
    pub fn priority(&self, archetype: ArchetypeId) -> &[Priority] {
        self.defs()
            .archetypes
            .get(archetype.index())
            .map_or(&[], |def| &def.priority)
    }

    /// Whether `hold` lists a phase, so that it waits for the game to end it.
    pub fn holds_phase(&self, phase: PhaseId) -> bool {
        let def = self.defs().phases.phases.get(phase.index());
        def.is_some_and(|def| def.hold)
    }

    /// Whether a phase has a `duration` or an `until`.
    pub fn phase_ends_itself(&self, phase: PhaseId) -> bool {
        let def = self.defs().phases.phases.get(phase.index());
        def.is_some_and(|def| def.duration.is_some() || def.until.is_some())
    }

    /// The phase that is entered only on request, or by a task's timeout.
    pub fn abort_phase(&self) -> PhaseId {
        self.defs().phases.abort()
    }
}

impl Rules {
    /// The context field that has this bit among the flags.
    pub(crate) fn flag(&self, bit: u8) -> Option<FieldId> {
        let is_it = |def: &super::FieldDef| def.kind == FieldKind::Flag && def.bit == bit;
        self.defs()
            .fields
            .iter()
            .position(is_it)
            .map(FieldId::from_index)
    }
}
