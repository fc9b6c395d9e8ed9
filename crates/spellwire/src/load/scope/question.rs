//! The functions that ask about an actor or a cause, such as `has` and `stacks`.

use super::{Lowering, Site};
use crate::formula::{Expr, Local, Who};
use crate::load::document::Word;
use crate::load::loader::TagUse;
use crate::load::syntax::{Segment, Term};
use crate::{FieldKind, Reading, TagId};

impl Lowering<'_, '_> {
    pub(super) fn question(
        &self,
        prefix: &[Segment],
        name: Word,
        arguments: &[Term],
        site: Site,
    ) -> Option<Expr> {
        let (loader, subject) = (self.loader, &arguments[0]);
        let who = match prefix {
            [] => loader
                .require(site, Site::HOLDER, name)
                .map(|()| Who::Holder),
            [first, ..]
                if name.text == "has" && matches!(first.text, "effect" | "event" | "context") =>
            {
                return self.describes(prefix, subject, site);
            }
            _ => self.joined(prefix, |prefix| self.party(prefix, site)),
        };
        let tested = if site.contains(Site::OBSERVING) {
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
                    _ => self.party(by, site),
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
    fn describes(&self, prefix: &[Segment], subject: &Term, site: Site) -> Option<Expr> {
        let tag = |needs, purpose| -> Option<TagId> {
            self.joined(prefix, |prefix| self.loader.require(site, needs, prefix))?;
            self.named(subject, |name| self.loader.tag(name, purpose))
        };
        let local = match (prefix[0].text, &prefix[1..]) {
            ("effect", []) => Local::EffectHas(tag(Site::EFFECT_TAGS, TagUse::MatchesCause)?),
            ("event", []) => Local::EventHas(tag(Site::EVENT_TAGS, TagUse::MatchesCause)?),
            ("context", [name])
                if let (field, FieldKind::Tag, _) = self.scope.field(self.word(name))? =>
            {
                Local::FieldHas(field, tag(Site::CONTEXT, TagUse::Other)?)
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
