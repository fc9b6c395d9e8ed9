//! What a verb must say about itself.

use std::sync::Arc;

use super::Step;
use super::abilities::Halves;
use super::effects::EffectUse;
use crate::formula::Expr;
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::source::shape::{Key, Shape, shape};
use crate::source::span::Word;
use crate::source::table::{Field, Table};
use crate::vm::Formula;
use crate::{AttributeId, EffectId, TagId};

pub(super) trait Declaration: Sized {
    /// The ways to write it.
    fn keywords() -> impl Iterator<Item = &'static Keyword>;

    /// Gives nothing if it has reported a mistake.
    fn read(step: &mut Written) -> Option<Self>;

    fn parts(&self) -> Parts<'_> {
        Parts::default()
    }
}

/// A verb's key with the keys that go with it. The checker and the JSON Schema both read these.
pub(super) struct Keyword {
    pub shape: Shape,
    pub facts: VerbFacts,
}

impl Keyword {
    /// The first key is the verb's own.
    pub const fn new(facts: VerbFacts, keys: &'static [&'static [Key]]) -> Self {
        Self {
            shape: shape(keys[0][0].name, keys),
            facts,
        }
    }
}

bitflags::bitflags! {
    /// Where a verb may stand, and what its formulas may read.
    #[derive(Clone, Copy)]
    pub(super) struct VerbFacts: u8 {
        const NONE = 0;
        /// A `"local"` ability cannot have it.
        const CHANGES_WORLD = 1;
        /// Only an ability can have it.
        const TASK = 1 << 1;
        const WAITS = 1 << 2 | Self::TASK.bits();
        /// It works on each of the targets, which `target.` then reads.
        const USES_TARGETS = 1 << 3;
    }
}

/// What analyses need to know about one step. The default is a step that concerns none of them.
#[derive(Default)]
pub(crate) struct Parts<'a> {
    /// Its one value, which is evaluated before it does anything.
    pub operand: Option<&'a Formula>,
    /// The steps that it holds.
    pub lists: Vec<&'a [Step]>,
    /// What it keeps beyond the step, where a secret could leak.
    pub stores: Vec<&'a Expr>,
    /// The effect that it makes.
    pub makes: Option<&'a EffectUse>,
    /// The effect whose instances it looks for.
    pub looks_up: Option<EffectId>,
    /// A client skips the step if it does not keep this attribute.
    pub modifies: Option<AttributeId>,
    /// It only sets this flag of the context to its operand.
    pub sets_flag: Option<u8>,
    pub pays: Halves,
    /// The event to whose handlers it lends `amount` and the context.
    pub lends: Option<TagId>,
    pub writes: Writes,
    /// It needs its activation to remember whom it has targeted.
    pub remembers_targets: bool,
    /// It needs its activation to remember what the player was looking at.
    pub rewinds: bool,
    /// It changes or moves the actor that it is on, so `on_reach` comes first.
    pub reaches: bool,
}

/// What steps can change in the scope that they run in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Writes {
    pub amount: bool,
    pub context: bool,
    /// The targets or the point.
    pub targets: bool,
}

impl Writes {
    pub const NONE: Self = Self {
        amount: false,
        context: false,
        targets: false,
    };
    pub const AMOUNT: Self = Self {
        amount: true,
        ..Self::NONE
    };
    pub const CONTEXT: Self = Self {
        context: true,
        ..Self::NONE
    };
    pub const TARGETS: Self = Self {
        targets: true,
        ..Self::NONE
    };

    pub fn and(self, other: Self) -> Self {
        Self {
            amount: self.amount || other.amount,
            context: self.context || other.context,
            targets: self.targets || other.targets,
        }
    }

    /// Whether the sender of an event would get a change back.
    pub fn reach_sender(self) -> bool {
        self.amount || self.context
    }
}

/// One step as the designer wrote it.
pub(super) struct Written<'s, 'a, 'f> {
    pub scope: &'s mut Scope<'a>,
    pub table: Table<'f>,
    /// The verb's key and value.
    pub verb: Field<'f>,
    pub allowed: Allowed,
}

impl<'f> Written<'_, '_, 'f> {
    pub fn is(&self, verb: &str) -> bool {
        self.verb.key.text == verb
    }

    /// The verb's value, as a name.
    pub fn name(&self) -> Option<Word<'f>> {
        self.verb.word()
    }

    /// The verb's value, as a tag.
    pub fn tag(&self, purpose: TagUse) -> Option<TagId> {
        self.scope.loader.tag(self.name()?, purpose)
    }

    /// The verb's value, as a formula.
    pub fn formula(&mut self) -> Formula {
        self.scope.formula(self.verb, self.allowed)
    }

    pub fn optional(&mut self, key: &str) -> Option<Formula> {
        self.scope.optional(self.table, key, self.allowed)
    }

    /// A formula that is evaluated for each actor that `target.` reads.
    pub fn for_each_actor(&mut self, key: &str) -> Option<Formula> {
        self.scope
            .optional(self.table, key, self.allowed | Allowed::AIMED)
    }

    pub fn count(&mut self, key: &str) -> Option<Formula> {
        self.scope.count(self.table, key, self.allowed)
    }

    /// The position, among what the game has registered, of the one with this name.
    pub fn registered<T>(&self, name: Word, kind: &str, among: &[(String, T)]) -> Option<usize> {
        let known = among.iter().map(|(name, _)| name.as_str());
        let position = known.clone().position(|known| known == name.text);
        position.or_else(|| {
            self.scope
                .loader
                .report
                .unknown(name.span, kind, name.text, known)
        })
    }
}

impl<T: Declaration> Declaration for Arc<T> {
    fn keywords() -> impl Iterator<Item = &'static Keyword> {
        T::keywords()
    }

    fn read(step: &mut Written) -> Option<Self> {
        T::read(step).map(Self::new)
    }

    fn parts(&self) -> Parts<'_> {
        T::parts(self)
    }
}

/// Makes an enum of declared verbs, which is declared by them.
macro_rules! verbs {
    ($(#[$meta:meta])* enum $name:ident { $($variant:ident($verb:ty),)* }) => {
        $(#[$meta])*
        #[derive(Debug)]
        #[allow(clippy::large_enum_variant, reason = "each is made once, and then shared")]
        pub(crate) enum $name { $($variant($verb),)* }

        impl Declaration for $name {
            fn keywords() -> impl Iterator<Item = &'static Keyword> {
                std::iter::empty()$(.chain(<$verb>::keywords()))*
            }

            fn read(step: &mut Written) -> Option<Self> {
                $(if <$verb>::keywords().any(|it| step.is(it.shape.name)) {
                    return <$verb>::read(step).map(Self::$variant);
                })*
                None
            }

            fn parts(&self) -> Parts<'_> {
                match self { $(Self::$variant(verb) => verb.parts(),)* }
            }
        }
    };
}
pub(super) use verbs;

/// Lists a verb's keywords: for each, its facts and then its groups of keys.
macro_rules! keywords {
    ($($($fact:ident)|+: $($keys:expr),+;)+) => {
        fn keywords() -> impl Iterator<Item = &'static Keyword> {
            static KEYWORDS: &[Keyword] = &[$(Keyword::new(VerbFacts::NONE$(.union(VerbFacts::$fact))+, &[$(&$keys),+])),+];
            KEYWORDS.iter()
        }
    };
}
pub(super) use keywords;
