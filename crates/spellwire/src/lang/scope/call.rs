//! Finds what a call in a formula means, and hands its arguments to that function's row.

use super::{Allowed, Lowering, Scope};
use crate::formula::{Binary, Expr, Facts, Situation, Who};
use crate::lang::functions::{self, ROWS, Row};
use crate::lang::loader::{Loader, TagUse};
use crate::lang::syntax::{Segment, Term, TermKind};
use crate::source::span::Span;
use crate::source::span::Word;
use crate::{FieldId, FieldKind, Reading, TagId};

/// One use of a built-in function or name, as the designer wrote it.
pub(crate) struct Arguments<'u, 's, 'a> {
    lowering: &'u mut Lowering<'s, 'a>,
    prefix: &'u [Segment<'u>],
    name: Word<'u>,
    terms: &'u [Term<'u>],
    pub allowed: Allowed,
}

impl Lowering<'_, '_> {
    pub(super) fn call(
        &mut self,
        path: &[Segment],
        terms: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        let (last, prefix) = path.split_last()?;
        let name = self.word(last);
        let rows = || {
            ROWS.iter()
                .filter(|row| row.signature.is_some() && (row.takes_prefix || prefix.is_empty()))
        };
        let registered = if prefix.is_empty() {
            &self.loader.extensions.functions[..]
        } else {
            &[]
        };
        let own = registered.iter().position(|(known, ..)| known == name.text);
        match (rows().find(|row| row.name == name.text), own) {
            (Some(row), _) if row.is_reserved || own.is_none() => {
                self.built_in(row, prefix, name, terms, allowed)
            }
            (_, Some(position)) => Some(self.registered(position, name, terms, allowed)),
            (_, None) => {
                let kind = if prefix.is_empty() {
                    "function"
                } else {
                    "question about an actor"
                };
                let known = rows()
                    .map(|row| row.name)
                    .chain(registered.iter().map(|(known, ..)| known.as_str()))
                    .chain(self.loader.names.formulas.names());
                self.loader
                    .report
                    .unknown(name.span, kind, name.text, known)
            }
        }
    }

    pub(super) fn built_in(
        &mut self,
        row: &Row,
        prefix: &[Segment],
        name: Word,
        terms: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        if let Some((usage, takes)) = row
            .signature
            .as_ref()
            .filter(|(_, takes)| !takes.contains(&terms.len()))
        {
            let amiss = if terms.len() < *takes.start() {
                "too few"
            } else {
                "too many"
            };
            let message = format!("`{}` is given {amiss} arguments", name.text);
            self.loader.error(
                name.span,
                message,
                format!("write `{}({usage})`", name.text),
            );
            return None;
        }
        self.loader.require(allowed, row.needs, name)?;
        let outer = self.scope.reuse.enter(row, allowed);
        let expr = (row.lower)(&mut Arguments {
            lowering: self,
            prefix,
            name,
            terms,
            allowed,
        });
        self.scope.reuse.setting = outer;
        expr
    }

    fn registered(
        &mut self,
        position: usize,
        name: Word,
        terms: &[Term],
        allowed: Allowed,
    ) -> Expr {
        let (_, arity, function) = self.loader.extensions.functions[position].clone();
        let values = terms.iter().map(|term| self.term(term, allowed)).collect();
        if terms.len() != arity {
            let message = format!(
                "`{}` takes {arity} values, and is given {}",
                name.text,
                terms.len()
            );
            self.loader
                .error(name.span, message, "see where the game registers it");
        }
        functions::ask(
            format!("{}()", name.text),
            Facts::GAME,
            values,
            move |at, values| function(&at.call, values),
        )
    }
}

impl<'u, 'a> Arguments<'u, '_, 'a> {
    pub fn scope(&mut self) -> &mut Scope<'a> {
        self.lowering.scope
    }

    pub fn prefix(&self) -> Vec<&'u str> {
        self.prefix.iter().map(|segment| segment.text).collect()
    }

    pub fn span_of(&self, argument: usize) -> Span {
        self.lowering
            .node
            .span_of(self.terms[argument].range.clone())
    }

    pub fn value(&mut self, argument: usize) -> Box<Expr> {
        Box::new(self.lowering.term(&self.terms[argument], self.allowed))
    }

    pub fn values<const N: usize>(&mut self) -> Box<[Expr; N]> {
        Box::new(std::array::from_fn(|argument| *self.value(argument)))
    }

    pub fn all(&mut self) -> Box<[Expr]> {
        (0..self.terms.len())
            .map(|argument| *self.value(argument))
            .collect()
    }

    /// All its arguments, joined by one operator.
    pub fn folded(&mut self, operator: Binary) -> Expr {
        self.fold(operator, self.terms)
    }

    /// Halving keeps the tree of a long list low.
    fn fold(&mut self, operator: Binary, terms: &[Term]) -> Expr {
        if let [only] = terms {
            return self.lowering.term(only, self.allowed);
        }
        let halves = <[_; 2]>::from(terms.split_at(terms.len().div_ceil(2)));
        Expr::Binary(
            operator,
            Box::new(halves.map(|half| self.fold(operator, half))),
        )
    }

    /// Looks up an argument that must be a name.
    pub fn named<T>(
        &self,
        argument: usize,
        find: impl FnOnce(&Loader, Word) -> Option<T>,
    ) -> Option<T> {
        let loader = self.lowering.loader;
        if let TermKind::Name(path) = &self.terms[argument].kind {
            return self.lowering.joined(path, |name| find(loader, name));
        }
        let hint = "a name that is not a plain word goes in single quotes, as in `'Fire Bolt'`";
        loader.error(self.span_of(argument), "a name is needed here", hint);
        None
    }

    pub fn tag(&self, purpose: TagUse) -> Option<TagId> {
        self.named(0, |loader, name| loader.tag(name, purpose))
    }

    /// The context field that a part of the prefix names.
    pub fn field(&self, part: usize) -> Option<(FieldId, FieldKind, u8)> {
        self.lowering
            .scope
            .field(self.lowering.word(&self.prefix[part]))
    }

    /// The actor that it asks about.
    pub fn who(&self) -> Option<Who> {
        let lowering = &*self.lowering;
        if self.prefix.is_empty() {
            return lowering
                .loader
                .require(self.allowed, Allowed::HOLDER, self.name)
                .map(|()| lowering.scope.holder());
        }
        lowering.joined(self.prefix, |prefix| lowering.party(prefix, self.allowed))
    }

    /// Reports the prefix unless what it `needs` is allowed here.
    pub fn require(&self, needs: Allowed) -> Option<()> {
        self.lowering.joined(self.prefix, |prefix| {
            self.lowering.loader.require(self.allowed, needs, prefix)
        })
    }

    pub fn refuse_prefix(&self, fault: &str, hint: &str) -> Option<Expr> {
        self.lowering.joined(self.prefix, |prefix| {
            self.lowering
                .loader
                .error(prefix.span, format!("`{}` {fault}", prefix.text), hint);
        });
        None
    }

    /// A reading of an actor, which the first argument names. A last one says who applied it.
    pub fn reading(&self, find: impl FnOnce(&Loader, Word) -> Option<Reading>) -> Option<Expr> {
        let (who, reading) = (self.who(), self.named(0, find));
        let (who, reading) = (who?, reading?);
        let names = 1 + usize::from(matches!(reading, Reading::Param(..)));
        if self.terms.len() == names {
            return Some(Expr::Read(who, reading));
        }
        Some(Expr::ReadFrom {
            who,
            reading,
            by: self.actor(names, who)?,
        })
    }

    /// An argument that names an actor. After a scenario's actor, `self` is that actor.
    pub fn actor(&self, argument: usize, asked: Who) -> Option<Who> {
        self.named(argument, |_, name| match (name.text, asked) {
            ("self", Who::Named(_)) => Some(asked),
            _ => self.lowering.party(name, self.allowed),
        })
    }

    /// Whether a prefix names an actor here.
    pub fn is_actor(&self, prefix: &str) -> bool {
        self.lowering.scope.is_party(prefix)
    }

    /// A node that asks `answer`. All of its arguments are names.
    pub fn answer(
        &self,
        facts: Facts,
        answer: impl Fn(&Situation<'_>) -> f64 + Send + Sync + 'static,
    ) -> Option<Expr> {
        let mut words = self
            .prefix()
            .into_iter()
            .chain([self.name.text])
            .collect::<Vec<_>>()
            .join(".");
        if !self.terms.is_empty() {
            let names = (0..self.terms.len())
                .map(|at| self.named(at, |_, name| Some(name.text.to_owned())));
            words += &format!("({})", names.collect::<Option<Vec<_>>>()?.join(", "));
        }
        Some(functions::ask(words, facts, [].into(), move |at, _| {
            answer(at)
        }))
    }
}
