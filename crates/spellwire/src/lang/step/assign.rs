//! The steps that name and set values.

use crate::FieldKind;
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::rules::{Place, Verb};
use crate::source::span::Word;
use crate::source::table::{Field, Table};

impl Scope<'_> {
    pub(super) fn name_value(
        &mut self,
        table: Table,
        verb: Field,
        allowed: Allowed,
    ) -> Option<Verb> {
        let (value, name) = (self.optional(table, "value", allowed), verb.word()?);
        self.loader.check_not_reserved(name, "a `let`");
        if self.loader.names.attributes.position(name.text).is_some() {
            let message = format!("`{}` is an attribute, so it cannot name a `let`", name.text);
            self.loader.error(
                name.span,
                message,
                "choose another name, or change it with `modify`",
            );
        }
        Some(Verb::Let(*self.lets.get(name.text)?, value?))
    }

    pub(super) fn set(&mut self, target: Word, value: Field, allowed: Allowed) -> Option<Verb> {
        let named = |name| Word {
            text: name,
            ..target
        };
        let place = match target.text.split_once('.') {
            None if target.text == "amount" => Place::Amount,
            Some(("param", name)) => {
                self.loader.require(allowed, Allowed::INSTANCE, target)?;
                Place::Param(self.param(named(name.trim_matches('\'')))?)
            }
            Some(("context", name)) => match self.field(named(name.trim_matches('\'')))? {
                (_, FieldKind::Flag, bit) => Place::Flag(bit),
                (field, FieldKind::Number, _) => Place::Number(field),
                (field, FieldKind::Tag, _) => {
                    return Some(Verb::SetTag(
                        field,
                        self.loader.tag(value.word()?, TagUse::Other)?,
                    ));
                }
                (field, FieldKind::Vector, _) => {
                    let axes = value
                        .array("`[x, y, z]`")?
                        .map(|axis| self.formula(axis, allowed));
                    return Some(Verb::SetVector(field, Box::new(axes)));
                }
            },
            _ => {
                let hint =
                    "`set` takes `context.X`, `param.X` or `amount`; an attribute takes `modify`";
                self.loader.error(
                    target.span,
                    format!("`{}` cannot be set", target.text),
                    hint,
                );
                return None;
            }
        };
        Some(Verb::Set(place, self.formula(value, allowed)))
    }
}
