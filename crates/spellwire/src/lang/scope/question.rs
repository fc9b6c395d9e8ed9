//! The functions that ask about an actor or a cause, such as `has` and `stacks`.

use super::{Allowed, Lowering};
use crate::formula::{Expr, Local, Who};
use crate::lang::loader::TagUse;
use crate::lang::syntax::{Segment, Term};
use crate::source::span::Word;
use crate::{FieldKind, Reading, TagId};

impl Lowering<'_, '_> {
    pub(super) fn question(
        &self,
        prefix: &[Segment],
        name: Word,
        arguments: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        let (loader, subject) = (self.loader, &arguments[0]);
        let who = match prefix {
            [] => loader
                .require(allowed, Allowed::HOLDER, name)
                .map(|()| Who::Holder),
            [first, ..]
                if name.text == "has" && matches!(first.text, "effect" | "event" | "context") =>
            {
                return self.describes(prefix, subject, allowed);
            }
            _ => self.joined(prefix, |prefix| self.party(prefix, allowed)),
        };
        let tested = if allowed.contains(Allowed::OBSERVING) {
            TagUse::Other
        } else {
            TagUse::Tested
        };
        let reading = self.named(subject, |subject| match name.text {
            "base" => loader.attribute(subject).map(Reading::Base),
            "has" => loader.tag(subject, tested).map(Reading::Has),
            "count" => loader.tag(subject, tested).map(Reading::Count),
            "stacks" => loader.effect(subject).map(Reading::Stacks),
            "remaining" => loader.effect(subject).map(Reading::Remaining),
            "active" => loader.ability(subject).map(Reading::Active),
            "cooldown" => loader.ability(subject).map(Reading::Cooldown),
            _ => loader.ability(subject).map(Reading::Charges),
        });
        match (who?, reading, arguments.get(1)) {
            // Nobody has a tag that the rules do not know.
            (_, None, _) if matches!(name.text, "has" | "count") => Some(Expr::Number(0.0)),
            (who, reading, None) => Some(Expr::Read(who, reading?)),
            (who, reading, Some(by)) => {
                let by = self.named(by, |by| match (by.text, who) {
                    ("self", Who::Named(_)) => Some(who),
                    _ => self.party(by, allowed),
                })?;
                Some(Expr::ReadFrom {
                    who,
                    reading: reading?,
                    by,
                })
            }
        }
    }

    /// `effect.has`, `event.has` and `context.X.has`.
    fn describes(&self, prefix: &[Segment], subject: &Term, allowed: Allowed) -> Option<Expr> {
        let tag = |needs, purpose| -> Option<TagId> {
            self.joined(prefix, |prefix| self.loader.require(allowed, needs, prefix))?;
            self.named(subject, |name| self.loader.tag(name, purpose))
        };
        let local = match (prefix[0].text, &prefix[1..]) {
            ("effect", []) if self.scope.slips.tests_own_tags() => {
                let tag = tag(Allowed::EFFECT_TAGS, TagUse::Other)?;
                let span = self.node.span_of(subject.range.clone());
                self.scope.slips.note_own_tag_test(tag, span);
                Local::EffectHas(tag)
            }
            ("effect", []) => Local::EffectHas(tag(Allowed::EFFECT_TAGS, TagUse::MatchesCause)?),
            ("event", []) => Local::EventHas(tag(Allowed::EVENT_TAGS, TagUse::MatchesCause)?),
            ("context", [name])
                if let (field, FieldKind::Tag, _) = self.scope.field(self.word(name))? =>
            {
                Local::FieldHas(field, tag(Allowed::CONTEXT, TagUse::Other)?)
            }
            _ => {
                let hint =
                    "`has` follows an actor, `effect`, `event` or a context field of type \"tag\"";
                self.joined(prefix, |prefix| {
                    self.loader
                        .error(prefix.span, format!("`{}` has no tags", prefix.text), hint)
                });
                return None;
            }
        };
        Some(Expr::Local(local))
    }
}
