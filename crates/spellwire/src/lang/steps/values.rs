//! The steps that change a value, and those that tell of one.

use super::declaration::keywords;
use super::keys::{BY, ON, OPERATIONS, WHEN};
use super::{Declaration, Keyword, Parts, VerbFacts, Writes, Written, verbs};
use crate::formula::Slot;
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::source::shape::{Kind, key, required};
use crate::source::span::Word;
use crate::source::suggest::alternatives;
use crate::source::table::Table;
use crate::vm::Formula;
use crate::{AttributeId, FieldId, FieldKind, Operation, TagId};

verbs! {
    enum ValueAction {
        Set(Set),
        Modify(Modify),
        Send(Send),
        Cue(Cue),
        Call(Call),
    }
}

#[derive(Debug)]
pub(crate) enum Set {
    Amount(Formula),
    Param(Slot, Formula),
    Flag(u8, Formula),
    Number(FieldId, Formula),
    Vector(FieldId, Box<[Formula; 3]>),
    Tag(FieldId, TagId),
}

impl Declaration for Set {
    keywords! {
        NONE: [
            required("set", Kind::Text, "Changes `context.X`, `param.X` or `amount`."),
            required("value", Kind::Either(&[Kind::Formula, Kind::List(&Kind::Formula)]), "The new value: a formula, or a tag or `[x, y, z]` for such a context field."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (target, value, loader) = (step.name()?, step.table.get("value")?, step.scope.loader);
        let named = |name: &'_ str| -> String { name.trim_matches('\'').into() };
        Some(match target.text.split_once('.') {
            None if target.text == "amount" => Self::Amount(step.optional("value")?),
            Some(("param", name)) => {
                loader.require(step.allowed, Allowed::INSTANCE, target)?;
                Self::Param(
                    step.scope.param(Word {
                        text: &named(name),
                        ..target
                    })?,
                    step.optional("value")?,
                )
            }
            Some(("context", name)) => match step.scope.field(Word {
                text: &named(name),
                ..target
            })? {
                (_, FieldKind::Flag, bit) => Self::Flag(bit, step.optional("value")?),
                (field, FieldKind::Number, _) => Self::Number(field, step.optional("value")?),
                (field, FieldKind::Tag, _) => {
                    Self::Tag(field, loader.tag(value.word()?, TagUse::Other)?)
                }
                (field, FieldKind::Vector, _) => {
                    let axes = value.array("`[x, y, z]`")?;
                    Self::Vector(
                        field,
                        Box::new(axes.map(|axis| step.scope.formula(axis, step.allowed))),
                    )
                }
            },
            _ => {
                let hint =
                    "`set` takes `context.X`, `param.X` or `amount`; an attribute takes `modify`";
                loader.error(
                    target.span,
                    format!("`{}` cannot be set", target.text),
                    hint,
                );
                return None;
            }
        })
    }

    fn parts(&self) -> Parts<'_> {
        let sets = |writes, operand| Parts {
            writes,
            operand,
            ..Parts::default()
        };
        match self {
            Self::Amount(value) => sets(Writes::AMOUNT, Some(value)),
            Self::Param(_, value) => Parts {
                stores: vec![&value.expr],
                ..sets(Writes::NONE, Some(value))
            },
            Self::Flag(bit, value) => Parts {
                sets_flag: Some(*bit),
                ..sets(Writes::CONTEXT, Some(value))
            },
            Self::Number(_, value) => sets(Writes::CONTEXT, Some(value)),
            Self::Vector(..) | Self::Tag(..) => sets(Writes::CONTEXT, None),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Modify {
    pub attribute: AttributeId,
    pub operation: Operation,
    value: Formula,
}

impl Declaration for Modify {
    keywords! {
        CHANGES_WORLD: [required("modify", Kind::Text, "Executes one modifier on this attribute.")], OPERATIONS, [ON, BY, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let attribute = step
            .name()
            .and_then(|name| step.scope.loader.changed_attribute(name));
        let (operation, value) = step.scope.operation(step.table, step.allowed)?;
        Some(Self {
            attribute: attribute?,
            operation,
            value,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: Some(&self.value),
            modifies: Some(self.attribute),
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Send {
    pub event: TagId,
    pub value: Option<Formula>,
}

impl Declaration for Send {
    keywords! {
        CHANGES_WORLD: [
            required("send", Kind::Text, "Sends the event with this tag."),
            key("value", Kind::Formula, "The event's value. Without it, handlers borrow and may change `amount`."),
            ON, BY, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            value: step.optional("value"),
            event: step.tag(TagUse::Sent)?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: self.value.as_ref(),
            lends: self.value.is_none().then_some(self.event),
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Cue {
    pub cue: TagId,
    pub value: Option<Formula>,
}

impl Declaration for Cue {
    keywords! {
        NONE: [
            required("cue", Kind::Text, "Raises the one-shot cue with this tag."),
            key("value", Kind::Formula, "A number for the game to show."),
            ON, BY, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            value: step.optional("value"),
            cue: step.tag(TagUse::Other)?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: self.value.as_ref(),
            ..Parts::default()
        }
    }
}

/// A registered step, by its position in the extensions.
#[derive(Debug)]
pub(crate) struct Call(pub usize);

impl Declaration for Call {
    keywords! {
        CHANGES_WORLD: [required("call", Kind::Text, "Runs the step that the game registered under this name."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let steps = &step.scope.loader.extensions.steps;
        step.registered(step.name()?, "registered step", steps)
            .map(Self)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            writes: Writes::AMOUNT.and(Writes::TARGETS),
            ..Parts::default()
        }
    }
}

impl Scope<'_> {
    /// The one operation among a table's keys.
    pub fn operation(&mut self, table: Table, allowed: Allowed) -> Option<(Operation, Formula)> {
        let mut given = Operation::ALL
            .into_iter()
            .filter_map(|operation| Some((operation, table.get(operation.name())?)));
        let Some((operation, value)) = given.next() else {
            if !table.has_unknown_keys() {
                let hint = format!("add {}", alternatives(&Operation::ALL.map(Operation::name)));
                self.loader
                    .error(table.field.span(), "this modifier has no operation", hint);
            }
            return None;
        };
        if let Some((second, field)) = given.next() {
            let message = format!(
                "this modifier has both `{}` and `{}`",
                operation.name(),
                second.name()
            );
            self.loader.error(
                field.key.span,
                message,
                "write one modifier for each operation",
            );
        }
        Some((operation, self.quantity(value, allowed)))
    }
}
