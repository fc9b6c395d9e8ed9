//! The steps that name and set values.

use crate::FieldKind;
use crate::load::document::Word;
use crate::load::loader::TagUse;
use crate::load::scope::{Scope, Site};
use crate::load::table::{Field, Table};
use crate::rules::{Place, Verb};

impl Scope<'_> {
    pub(super) fn name_value(&mut self, table: Table, verb: Field, site: Site) -> Option<Verb> {
        let (value, name) = (self.optional(table, "value", site), verb.word()?);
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

    pub(super) fn set(&mut self, target: Word, value: Field, site: Site) -> Option<Verb> {
        let named = |name| Word {
            text: name,
            ..target
        };
        let place = match target.text.split_once('.') {
            None if target.text == "amount" => Place::Amount,
            Some(("param", name)) => {
                self.loader.require(site, Site::INSTANCE, target)?;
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
                        .map(|axis| self.formula(axis, site));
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
        Some(Verb::Set(place, self.formula(value, site)))
    }
}
