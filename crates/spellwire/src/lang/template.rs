//! A text with formulas in braces: `"Deals {value.damage} damage"`.

use super::scope::{Allowed, Scope};
use crate::source::table::Field;
use crate::vm::Formula;

#[derive(Debug, Default)]
pub(crate) struct Template {
    /// Each formula, with the text before it.
    pub parts: Vec<(String, Formula)>,
    pub end: String,
}

impl Scope<'_> {
    pub fn template(&mut self, field: Field, allowed: Allowed) -> Option<Template> {
        let (text, mut template, mut at) = (field.text()?, Template::default(), 0);
        while let Some(plain) = text[at..].find(['{', '}']) {
            template.end += &text[at..at + plain];
            let start = at + plain;
            let (brace, rest) = text[start..].split_at(1);
            if rest.starts_with(brace) {
                template.end += brace;
                at = start + 2;
            } else if let Some(length) = rest
                .find(['{', '}'])
                .filter(|&end| brace == "{" && rest[end..].starts_with('}'))
            {
                let node = field.node.part(start + 1..start + 1 + length);
                let formula = self.formula(
                    Field {
                        node: &node,
                        ..field
                    },
                    allowed,
                );
                template
                    .parts
                    .push((std::mem::take(&mut template.end), formula));
                at = start + length + 2;
            } else {
                let hint = format!(
                    "a formula stands between `{{` and `}}`; for the brace itself, write `{brace}{brace}`"
                );
                self.loader.error(
                    field.node.span_of(start..start + 1),
                    format!("unmatched `{brace}`"),
                    hint,
                );
                return None;
            }
        }
        template.end += &text[at..];
        Some(template)
    }
}
