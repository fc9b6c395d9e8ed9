//! What every definition is compiled against: the names, the tags and the report.

mod cooldown;
pub(crate) mod footprint;
mod modified;
mod tag;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub(crate) use self::modified::Abilities;
use self::modified::Modified;
pub(crate) use self::tag::TagUse;

pub(crate) use self::cooldown::Cooldowns;
use super::names::{Names, Storage};
use crate::formula::{Facts, Slot};
use crate::lang::steps::sweep::Sweep;
use crate::rules::Tags;
use crate::source::report::{Diagnostics, Problem};
use crate::source::span::{Span, Word};
use crate::vm::Formula;
use crate::{AbilityId, AttributeId, EffectId, Extensions, PhaseId, TagId};
use crate::{ArchetypeId, ShotKind};

pub(crate) struct Loader<'a> {
    pub report: &'a Diagnostics,
    pub names: &'a Names,
    pub extensions: &'a Extensions,
    pub cooldowns: RefCell<Cooldowns>,
    pub sweeps: RefCell<BTreeMap<u64, Arc<Sweep>>>,
    pub shot_names: RefCell<BTreeMap<String, ShotKind>>,
    /// Where the first step is that needs `[movement]`.
    pub first_chase: Cell<Option<Span>>,
    modified: RefCell<Modified>,
    /// Those of every formula so far.
    pub facts: Cell<Facts>,
    /// The effects whose `stacks` some formula reads.
    pub counted: RefCell<BTreeSet<EffectId>>,
    tags: RefCell<Tags>,
    /// Finished rules cannot gain a tag.
    is_finished: Cell<bool>,
    /// Where each tag is first used in each way.
    pub tag_uses: RefCell<BTreeMap<(TagUse, TagId), Span>>,
    /// Where formulas were written, by their place.
    formula_spans: RefCell<HashMap<Arc<str>, Span>>,
    compiled_bytes: Cell<usize>,
    /// The named formulas, routines and arguments that something has used, by where they are defined.
    pub used: RefCell<HashSet<Span>>,
}

impl<'a> Loader<'a> {
    pub fn new(report: &'a Diagnostics, names: &'a Names, extensions: &'a Extensions) -> Self {
        Self {
            report,
            names,
            extensions,
            cooldowns: RefCell::default(),
            sweeps: RefCell::default(),
            shot_names: RefCell::default(),
            first_chase: Cell::default(),
            modified: RefCell::default(),
            facts: Cell::default(),
            counted: RefCell::default(),
            tags: RefCell::default(),
            is_finished: Cell::new(false),
            tag_uses: RefCell::default(),
            formula_spans: RefCell::default(),
            compiled_bytes: Cell::new(0),
            used: RefCell::default(),
        }
    }

    /// For compiling more formulas against finished rules.
    pub fn reopen(
        report: &'a Diagnostics,
        names: &'a Names,
        tags: &Tags,
        extensions: &'a Extensions,
    ) -> Self {
        Self {
            tags: RefCell::new(tags.clone()),
            is_finished: Cell::new(true),
            ..Self::new(report, names, extensions)
        }
    }

    pub fn error(&self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.report.error(Problem::new(span, message).hint(hint));
    }

    pub fn warn(&self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.report.warn(Problem::new(span, message).hint(hint));
    }

    pub fn attribute(&self, name: Word) -> Option<AttributeId> {
        self.names
            .attributes
            .find(name, self.report)
            .map(AttributeId::from_index)
    }

    pub fn storage(&self, attribute: AttributeId) -> Storage {
        *self.names.attributes.facts(attribute.index())
    }

    /// An attribute whose base something is about to set or change.
    pub fn changed_attribute(&self, name: Word) -> Option<AttributeId> {
        let attribute = self.attribute(name)?;
        if self.storage(attribute) == Storage::Derived {
            let message = format!("`{}` is derived, so it has no base to change", name.text);
            let hint = "change what it derives from, or use a lasting effect without a period";
            self.error(name.span, message, hint);
        }
        Some(attribute)
    }

    /// An attribute whose base is kept, as a cost or a starting value needs.
    pub fn stored_attribute(&self, name: Word) -> Option<AttributeId> {
        let attribute = self.changed_attribute(name)?;
        if self.storage(attribute) == Storage::Meta {
            let message = format!("`{}` is a meta attribute, so it keeps no value", name.text);
            self.error(
                name.span,
                message,
                "name the attribute that its `resolve` changes",
            );
        }
        Some(attribute)
    }

    pub fn effect(&self, name: Word) -> Option<EffectId> {
        self.names
            .effects
            .find(name, self.report)
            .map(EffectId::from_index)
    }

    /// An effect that the rules apply with values for the parameters in `given`.
    pub fn applied_effect(&self, name: Word, given: &[(Slot, Formula)]) -> Option<EffectId> {
        let effect = self.effect(name)?;
        let params = &self.names.effects.facts(effect.index()).params;
        for (slot, (param, used)) in params.iter().enumerate() {
            if let Some(used) = used
                && !given.iter().any(|(given, _)| given.index() == slot)
            {
                let message = format!("`{}` is applied without its parameter `{param}`", name.text);
                let hint = format!(
                    "give the effect a default in `params`, or apply it with `with = {{ {param} = … }}`"
                );
                self.report.error(
                    Problem::new(name.span, message)
                        .related(*used, "used here")
                        .hint(hint),
                );
            }
        }
        Some(effect)
    }

    /// An effect that an aura or an ability keeps on an actor.
    pub fn held_effect(&self, name: Word) -> Option<EffectId> {
        let effect = self.applied_effect(name, &[])?;
        if !self.names.effects.facts(effect.index()).is_lasting {
            let message = format!(
                "`{}` is instant, and only a lasting effect can be held",
                name.text
            );
            self.error(name.span, message, "give it `duration = \"infinite\"`");
        }
        Some(effect)
    }

    pub fn ability(&self, name: Word) -> Option<AbilityId> {
        self.names
            .abilities
            .find(name, self.report)
            .map(AbilityId::from_index)
    }

    pub fn archetype(&self, name: Word) -> Option<ArchetypeId> {
        self.names
            .archetypes
            .find(name, self.report)
            .map(ArchetypeId::from_index)
    }

    pub fn is_context_ability(&self, name: Word) -> bool {
        name.text == "context.ability" && self.names.abilities.position(name.text).is_none()
    }

    pub fn phase(&self, name: Word) -> Option<PhaseId> {
        self.names
            .phases
            .find(name, self.report)
            .map(PhaseId::from_index)
    }

    pub fn note_span(&self, formula: &Formula, span: Span) {
        self.formula_spans
            .borrow_mut()
            .insert(formula.place.clone(), span);
    }

    /// Where a formula that is not a constant was written.
    pub fn span_of(&self, formula: &Formula) -> Span {
        self.formula_spans.borrow()[&formula.place]
    }
}
