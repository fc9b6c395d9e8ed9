//! Tags, which come into being as they are mentioned unless the ruleset declares them.

use std::cell::Ref;

use super::Loader;
use crate::TagId;
use crate::rules::Tags;
use crate::source::limits::MAX_DEFINITIONS;
use crate::source::report::too_many;
use crate::source::span::Word;

/// What a mention of a tag is for. Comparing the uses finds likely slips.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TagUse {
    GrantedByEffect,
    Granted,
    Tested,
    Sent,
    Awaited,
    OnEffect,
    OnAbility,
    MatchesEffects,
    MatchesAbilities,
    /// `effect.has` and `event.has`.
    MatchesCause,
    Other,
}

impl Loader<'_> {
    pub fn tags(&self) -> Ref<'_, Tags> {
        self.tags.borrow()
    }

    /// Finished rules that declare no tags do not know every tag: that is `None`, but no error.
    pub fn tag(&self, name: Word, purpose: TagUse) -> Option<TagId> {
        if self.names.removed_tags.contains(&name.text.to_lowercase()) {
            let hint = "an imported tag list redirects it to nothing; use another tag";
            self.error(
                name.span,
                format!("the tag `{}` was removed", name.text),
                hint,
            );
            return None;
        }
        let known = self.tags().find(name.text);
        let tag = match known {
            Some(tag) => tag,
            None if self.names.has_declared_tags => {
                let tags = self.tags();
                let declared = tags.names().iter().map(String::as_str);
                return self.report.unknown(name.span, "tag", name.text, declared);
            }
            None if self.is_finished.get() => return None,
            None => self.declare_tag(name)?,
        };
        self.tag_uses
            .borrow_mut()
            .entry((purpose, tag))
            .or_insert(name.span);
        Some(tag)
    }

    pub fn tag_list<'w>(
        &self,
        names: impl Iterator<Item = Word<'w>>,
        purpose: TagUse,
    ) -> Vec<TagId> {
        names.filter_map(|name| self.tag(name, purpose)).collect()
    }

    pub fn declare_tag(&self, name: Word) -> Option<TagId> {
        if name
            .checked(self.report)?
            .text
            .split('.')
            .any(|part| part.is_empty() || part.trim() != part)
        {
            let hint = "a tag is words with dots between them, as in `State.Stunned`";
            self.error(name.span, format!("`{}` is not a tag", name.text), hint);
            None
        } else if self.tags().names().len() >= MAX_DEFINITIONS {
            self.report
                .fail(too_many(name.span, "tags", MAX_DEFINITIONS))
        } else {
            Some(self.tags.borrow_mut().intern(name.text))
        }
    }

    pub fn redirect_tag(&self, old: &str, new: TagId) {
        self.tags.borrow_mut().redirect(old, new);
    }

    /// What is compiled from here on is no part of the game, so it adds no tag.
    pub fn close_tags(&self) {
        self.is_finished.set(true);
    }

    pub fn take_tags(&self) -> Tags {
        self.tags.take()
    }
}
