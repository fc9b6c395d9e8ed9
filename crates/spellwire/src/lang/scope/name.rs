//! What a name in a formula reads.

use super::{Allowed, Lowering, Scope};
use crate::formula::{Expr, Facts, Local, Slot, Who};
use crate::lang::functions::{ROWS, Row, ask};
use crate::lang::syntax::Segment;
use crate::source::span::Word;
use crate::{FieldId, FieldKind, FieldValue, Reading, Vec3};

const PARTIES: [&str; 4] = ["self", "source", "target", "other"];
const PREFIXES: [&str; 4] = ["param", "context", "effect", "event"];
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

pub(super) fn is_reserved(name: &str) -> bool {
    let mut words = PARTIES.iter().chain(&PREFIXES).chain(&KEYWORDS);
    built_in(name).is_some_and(|row| row.is_reserved) || words.any(|word| *word == name)
}

fn built_in(name: &str) -> Option<&'static Row> {
    ROWS.iter()
        .find(|row| row.signature.is_none() && row.name == name)
}

/// Which axis `x`, `y` or `z` is, after one of some vectors.
fn vector_axis(vector: &Segment, axis: &Segment, vectors: &[&str]) -> Option<usize> {
    ["x", "y", "z"]
        .iter()
        .position(|it| *it == axis.text)
        .filter(|_| vectors.contains(&vector.text))
}

fn coordinate(vector: Option<Vec3>, axis: usize) -> f64 {
    vector.map_or(f64::NAN, |it| <[f64; 3]>::from(it)[axis])
}

fn axis_of_actor(who: Who, vector: &str, axis: usize, words: String) -> Expr {
    if vector == "facing" {
        return Expr::Read(who, Reading::Facing(axis as u8));
    }
    ask(words, Facts::POSITION, [].into(), move |at, _| {
        coordinate(at.actor(who).and_then(|it| at.call.world.locate(it)), axis)
    })
}

impl Scope<'_> {
    pub(crate) fn param(&self, name: Word) -> Option<Slot> {
        self.params?
            .find(name, self.loader.report)
            .map(|slot| Slot(slot as u32))
    }

    /// A context field, its type and, for a flag, its bit.
    pub(crate) fn field(&self, name: Word) -> Option<(FieldId, FieldKind, u8)> {
        let fields = &self.loader.names.fields;
        let position = fields.find(name, self.loader.report)?;
        let (kind, bit) = *fields.facts(position);
        Some((FieldId::from_index(position), kind, bit))
    }

    fn named_actor(&self, name: &str) -> Option<Who> {
        self.actors?.get(name).map(|&index| Who::Named(index))
    }

    pub fn is_party(&self, name: &str) -> bool {
        PARTIES.contains(&name) || name == "owner" || self.named_actor(name).is_some()
    }
}

impl Lowering<'_, '_> {
    pub(super) fn name(&mut self, path: &[Segment], allowed: Allowed) -> Option<Expr> {
        let (first, rest) = path.split_first()?;
        let word = self.word(first);
        match (first.text, rest) {
            (_, []) => self.bare(word, allowed),
            // These words are younger than the format, so the user's attributes win over them.
            ("owner" | "position" | "point" | "facing", _) if self.is_attribute(path) => {
                self.joined(path, |name| self.attribute(name, allowed))
            }
            (prefix, [vector, axis])
                if self.scope.is_party(prefix)
                    && !self.is_attribute(rest)
                    && let Some(axis) = vector_axis(vector, axis, &["position", "facing"]) =>
            {
                Some(axis_of_actor(
                    self.party(word, allowed)?,
                    vector.text,
                    axis,
                    self.joined(path, |it| it.text.into()),
                ))
            }
            (prefix, [axis])
                if !self.scope.is_party(prefix)
                    && let Some(axis) =
                        vector_axis(first, axis, &["position", "facing", "point"]) =>
            {
                let words = self.joined(path, |it| it.text.into());
                if prefix == "point" {
                    self.loader.require(allowed, Allowed::CONTEXT, word)?;
                    return Some(ask(
                        words,
                        Facts::SCOPE | Facts::POINT,
                        [].into(),
                        move |at, _| coordinate(at.point, axis),
                    ));
                }
                self.loader.require(allowed, Allowed::HOLDER, word)?;
                Some(axis_of_actor(self.scope.holder(), prefix, axis, words))
            }
            ("param", [name]) => {
                self.joined(path, |word| {
                    self.loader.require(allowed, Allowed::INSTANCE, word)
                })?;
                self.scope.param(self.word(name)).map(Expr::Var)
            }
            ("context", [name, parts @ ..]) => {
                self.joined(path, |word| {
                    self.loader.require(allowed, Allowed::CONTEXT, word)
                })?;
                self.context_field(self.word(name), parts)
            }
            (prefix, [name])
                if self.scope.is_party(prefix)
                    && let Some(row) =
                        self.built_in_name(name.text).filter(|row| row.takes_prefix) =>
            {
                self.built_in(row, &path[..1], self.word(name), &[], allowed)
            }
            (prefix, _) if self.scope.is_party(prefix) => {
                let who = self.party(word, allowed);
                let reading = self.joined(rest, |name| {
                    self.loader.attribute(name).map(Reading::Current)
                });
                Some(Expr::Read(who?, reading?))
            }
            _ if self.is_attribute(path) => self.joined(path, |name| self.attribute(name, allowed)),
            ("value", [name]) => self.scope.value(self.word(name), allowed),
            (prefix, _) if PREFIXES.contains(&prefix) => {
                let hint = "write `param.X`, `context.X`, `effect.has(Tag)` or `event.has(Tag)`";
                self.joined(path, |name| {
                    self.loader
                        .error(name.span, format!("`{}` is not a value", name.text), hint)
                });
                None
            }
            _ => self.party(word, allowed).and(None),
        }
    }

    fn is_attribute(&self, path: &[Segment]) -> bool {
        self.joined(path, |name| {
            self.loader.names.attributes.position(name.text).is_some()
        })
    }

    /// A built-in name, unless one of the user's wins over it.
    fn built_in_name(&self, name: &str) -> Option<&'static Row> {
        let is_users = self.loader.names.attributes.position(name).is_some()
            || self.scope.lets.contains_key(name);
        built_in(name).filter(|row| row.is_reserved || !is_users)
    }

    fn attribute(&self, name: Word, allowed: Allowed) -> Option<Expr> {
        self.loader.require(allowed, Allowed::HOLDER, name)?;
        Some(Expr::Read(
            self.scope.holder(),
            Reading::Current(self.loader.attribute(name)?),
        ))
    }

    fn bare(&mut self, name: Word, allowed: Allowed) -> Option<Expr> {
        let attributes = &self.loader.names.attributes;
        if let Some(row) = self.built_in_name(name.text) {
            self.built_in(row, &[], name, &[], allowed)
        } else if attributes.position(name.text).is_some() {
            self.attribute(name, allowed)
        } else if let Some(slot) = self.scope.lets.get(name.text) {
            self.loader
                .require(allowed, Allowed::LETS, name)
                .map(|()| Expr::Let(*slot))
        } else if let Some(hint) = self.likely_intent(name.text) {
            self.loader
                .error(name.span, format!("`{}` is not a value", name.text), hint);
            None
        } else {
            let built_in = ROWS
                .iter()
                .filter(|row| row.signature.is_none() && allowed.contains(row.needs));
            let known = (attributes.names())
                .chain(self.scope.own_names())
                .chain(self.loader.names.formulas.names())
                .chain(built_in.map(|row| row.name));
            self.loader
                .report
                .unknown(name.span, "name", name.text, known)
        }
    }

    /// How to read something that is known, but not as a value.
    fn likely_intent(&self, name: &str) -> Option<String> {
        let names = self.loader.names;
        let meant = if self
            .scope
            .params
            .is_some_and(|params| params.position(name).is_some())
        {
            format!("param.{name}")
        } else if names.fields.position(name).is_some() {
            format!("context.{name}")
        } else if self.scope.is_party(name) {
            format!("{name}.SomeAttribute")
        } else if names.curves.position(name).is_some() {
            format!("curve({name}, level)")
        } else if names.effects.position(name).is_some() {
            format!("stacks({name})")
        } else {
            return None;
        };
        Some(format!("did you mean `{meant}`?"))
    }

    /// Whom a prefix such as `source` names.
    pub(super) fn party(&self, name: Word, allowed: Allowed) -> Option<Who> {
        let (needs, who) = match name.text {
            "self" => (Allowed::HOLDER, self.scope.holder()),
            "source" => (Allowed::SOURCE, self.scope.source),
            "target" if allowed.contains(Allowed::AIMED) => {
                self.scope.slips.note_use_of_targets(name.span);
                (Allowed::TARGET, Who::Target)
            }
            "target" => (Allowed::TARGET, Who::Holder),
            "other" => (Allowed::OTHER, Who::Other),
            "owner" if self.scope.named_actor("owner").is_none() => (Allowed::HOLDER, Who::Owner),
            _ => {
                return self
                    .scope
                    .named_actor(name.text)
                    .or_else(|| self.unknown_party(name));
            }
        };
        self.loader.require(allowed, needs, name).map(|()| who)
    }

    fn unknown_party(&self, name: Word) -> Option<Who> {
        if self.loader.tags().find(name.text).is_some() {
            let message = format!("`{}` is a tag, and not a value", name.text);
            self.loader
                .error(name.span, message, "test a tag with `has(…)`");
            return None;
        }
        let actors = self
            .scope
            .actors
            .into_iter()
            .flat_map(|actors| actors.keys().copied());
        self.loader.report.unknown(
            name.span,
            "prefix",
            name.text,
            actors.chain(PARTIES).chain(PREFIXES),
        )
    }

    fn context_field(&self, name: Word, parts: &[Segment]) -> Option<Expr> {
        let (field, kind, bit) = self.scope.field(name)?;
        let axis = |part: &Segment| ["x", "y", "z"].iter().position(|axis| *axis == part.text);
        let read = |words, value: fn(FieldValue, usize) -> f64, axis| {
            Some(ask(words, Facts::SCOPE, [].into(), move |at, _| {
                at.call
                    .context
                    .value(field)
                    .map_or(0.0, |it| value(it, axis))
            }))
        };
        let whole = |value, _| {
            if let FieldValue::Number(number) = value {
                number
            } else {
                1.0
            }
        };
        let one_axis = |value, axis| {
            if let FieldValue::Vector(it) = value {
                <[f64; 3]>::from(it)[axis]
            } else {
                0.0
            }
        };
        match (kind, parts) {
            (FieldKind::Flag, []) => Some(Expr::Local(Local::Flag(bit))),
            (_, []) => read(format!("context.{}", name.text), whole, 0),
            (FieldKind::Vector, [part]) if let Some(axis) = axis(part) => read(
                format!("context.{}.{}", name.text, part.text),
                one_axis,
                axis,
            ),
            _ => self.joined(parts, |part| {
                let message = format!("`context.{}` has no `{}`", name.text, part.text);
                self.loader.error(
                    part.span,
                    message,
                    "a vector has `.x`, `.y` and `.z`, and a tag `.has(Tag)`",
                );
                None
            }),
        }
    }
}
