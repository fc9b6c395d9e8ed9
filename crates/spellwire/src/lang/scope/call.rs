//! The functions of the formula language.

use std::ops::RangeInclusive;

use super::{Allowed, Lowering};
use crate::formula::{Binary, Expr, Local, Unary};
use crate::lang::syntax::{Segment, Term, TermKind};
use crate::source::span::Word;

/// Each function's name, how many arguments it takes, and how it is written.
type Signature = (&'static str, RangeInclusive<usize>, &'static str);

const FUNCTIONS: [Signature; 16] = [
    ("min", 2..=usize::MAX, "a, b, …"),
    ("max", 2..=usize::MAX, "a, b, …"),
    ("clamp", 3..=3, "x, low, high"),
    ("abs", 1..=1, "x"),
    ("floor", 1..=1, "x"),
    ("ceil", 1..=1, "x"),
    ("round", 1..=1, "x"),
    ("sqrt", 1..=1, "x"),
    ("mod", 2..=2, "a, b"),
    ("if", 3..=3, "condition, a, b"),
    ("curve", 2..=2, "Curve, x"),
    ("chance", 1..=1, "probability"),
    ("random", 2..=2, "low, high"),
    ("snapshot", 1..=1, "formula"),
    ("phase", 1..=1, "Phase"),
    ("actors", 1..=1, "condition"),
];

/// These ask about an actor, so they can have a prefix.
const QUESTIONS: [Signature; 8] = [
    ("base", 1..=1, "Attribute"),
    ("has", 1..=1, "Tag"),
    ("count", 1..=1, "Tag"),
    ("stacks", 1..=2, "Effect[, source]"),
    ("remaining", 1..=2, "Effect[, source]"),
    ("active", 1..=1, "Ability"),
    ("cooldown", 1..=1, "Ability"),
    ("charges", 1..=1, "Ability"),
];

impl Lowering<'_, '_> {
    pub(super) fn call(
        &mut self,
        path: &[Segment],
        arguments: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        let (last, prefix) = path.split_last()?;
        let name = self.word(last);
        let find =
            |among: &'static [Signature]| among.iter().find(|(known, ..)| *known == name.text);
        match (find(&QUESTIONS), find(&FUNCTIONS), prefix) {
            (Some(question), ..) => {
                self.check_count(name, question, arguments)?;
                self.question(prefix, name, arguments, allowed)
            }
            (_, Some(function), []) => {
                self.check_count(name, function, arguments)?;
                self.function(name, arguments, allowed)
            }
            (_, _, []) => self.registered(name, arguments, allowed),
            _ => {
                let known = QUESTIONS.iter().map(|(known, ..)| *known);
                self.loader
                    .report
                    .unknown(name.span, "question about an actor", name.text, known)
            }
        }
    }

    fn check_count(
        &self,
        name: Word,
        (_, takes, usage): &Signature,
        arguments: &[Term],
    ) -> Option<()> {
        if takes.contains(&arguments.len()) {
            return Some(());
        }
        let amiss = if arguments.len() < *takes.start() {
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
        None
    }

    fn function(&mut self, name: Word, arguments: &[Term], allowed: Allowed) -> Option<Expr> {
        let mut unary =
            |operator| Expr::Unary(operator, Box::new(self.term(&arguments[0], allowed)));
        Some(match name.text {
            "abs" => unary(Unary::Abs),
            "floor" => unary(Unary::Floor),
            "ceil" => unary(Unary::Ceil),
            "round" => unary(Unary::Round),
            "sqrt" => unary(Unary::Sqrt),
            "min" => self.extreme(Binary::Min, arguments, allowed),
            "max" => self.extreme(Binary::Max, arguments, allowed),
            "mod" => Expr::Binary(Binary::Modulo, self.terms(arguments, allowed)),
            "clamp" => Expr::Clamp(self.terms(arguments, allowed)),
            "if" => Expr::If(self.terms(arguments, allowed)),
            "curve" => {
                let x = Box::new(self.term(&arguments[1], allowed));
                let curves = &self.loader.names.curves;
                Expr::Curve(
                    self.named(&arguments[0], |name| curves.find(name, self.loader.report))?,
                    x,
                )
            }
            "chance" => {
                let odds = Box::new(self.term(&arguments[0], allowed));
                self.loader
                    .require(allowed, Allowed::DICE, name)
                    .map(|()| Expr::Chance(odds))?
            }
            "random" => {
                let range = self.terms(arguments, allowed);
                self.loader
                    .require(allowed, Allowed::DICE, name)
                    .map(|()| Expr::Random(range))?
            }
            "snapshot" => self.snapshot(&arguments[0], allowed),
            "phase" => {
                self.loader.require(allowed, Allowed::PHASE, name)?;
                Expr::Local(Local::Phase(
                    self.named(&arguments[0], |name| self.loader.phase(name))?,
                ))
            }
            "actors" => {
                self.loader.require(allowed, Allowed::ACTORS, name)?;
                Expr::Actors(Box::new(self.term(&arguments[0], allowed.counting())))
            }
            _ => unreachable!("every function has an arm"),
        })
    }

    fn terms<const N: usize>(&mut self, arguments: &[Term], allowed: Allowed) -> Box<[Expr; N]> {
        Box::new(std::array::from_fn(|index| {
            self.term(&arguments[index], allowed)
        }))
    }

    /// Halving keeps the tree of a long list low.
    fn extreme(&mut self, operator: Binary, arguments: &[Term], allowed: Allowed) -> Expr {
        if let [only] = arguments {
            return self.term(only, allowed);
        }
        let halves = <[_; 2]>::from(arguments.split_at(arguments.len().div_ceil(2)));
        Expr::Binary(
            operator,
            Box::new(halves.map(|half| self.extreme(operator, half, allowed))),
        )
    }

    fn snapshot(&mut self, inner: &Term, allowed: Allowed) -> Expr {
        if !allowed.contains(Allowed::SNAPSHOTS) {
            return self.term(inner, allowed);
        }
        let inner = self.term(inner, allowed.frozen());
        self.scope.captures.snapshot(inner, &mut self.scope.slots)
    }

    fn registered(&mut self, name: Word, arguments: &[Term], allowed: Allowed) -> Option<Expr> {
        let functions = &self.loader.extensions.functions;
        let Some(position) = functions.iter().position(|(known, ..)| known == name.text) else {
            let built_in = FUNCTIONS.iter().chain(&QUESTIONS).map(|(known, ..)| *known);
            let known = built_in.chain(functions.iter().map(|(known, ..)| known.as_str()));
            return self
                .loader
                .report
                .unknown(name.span, "function", name.text, known);
        };
        let values = arguments
            .iter()
            .map(|argument| self.term(argument, allowed))
            .collect();
        let arity = functions[position].1;
        if arguments.len() != arity {
            let message = format!(
                "`{}` takes {arity} values, and is given {}",
                name.text,
                arguments.len()
            );
            self.loader
                .error(name.span, message, "see where the game registers it");
        }
        Some(Expr::Call(position, values))
    }

    /// Looks up an argument that must be a name.
    pub(super) fn named<T>(
        &self,
        argument: &Term,
        find: impl FnOnce(Word) -> Option<T>,
    ) -> Option<T> {
        if let TermKind::Name(path) = &argument.kind {
            return self.joined(path, find);
        }
        let hint = "a name that is not a plain word goes in single quotes, as in `'Fire Bolt'`";
        self.loader.error(
            self.node.span_of(argument.range.clone()),
            "a name is needed here",
            hint,
        );
        None
    }
}
