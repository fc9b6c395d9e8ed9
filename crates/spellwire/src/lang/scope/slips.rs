//! What is noted while an effect or ability is compiled, to warn of once it is whole.

use std::cell::{Cell, RefCell};

use super::{Allowed, Scope};
use crate::TagId;

use crate::source::span::Span;
use crate::source::table::Table;
use crate::vm::Formula;

#[derive(Default)]
pub(crate) struct Slips {
    /// The tags that `effect.has` asks for. Absent where any effect may be the running one.
    own_tag_tests: RefCell<Option<Vec<(TagId, Span)>>>,
    targets: Cell<Targets>,
}

/// Where the targets of the steps so far have come from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Targets {
    /// From the rules or a `target` step, or it does not matter.
    #[default]
    Checked,
    /// From whoever activates the ability. No step has used them yet.
    Given,
    /// The same, and here a step has used them.
    Used(Span),
}

impl Slips {
    /// For steps that have targets of their own.
    pub fn pause_targets(&self) -> Targets {
        self.targets.take()
    }

    pub fn resume_targets(&self, targets: Targets) {
        self.targets.set(targets);
    }

    /// For an effect or ability, in which `effect.has` reads its own tags.
    pub fn for_tagged_definition() -> Self {
        Self {
            own_tag_tests: RefCell::new(Some(Vec::new())),
            ..Self::default()
        }
    }

    /// Whether `effect.has` reads the definition's own tags.
    pub fn tests_own_tags(&self) -> bool {
        self.own_tag_tests.borrow().is_some()
    }

    pub fn note_own_tag_test(&self, tag: TagId, span: Span) {
        if let Some(tests) = &mut *self.own_tag_tests.borrow_mut() {
            tests.push((tag, span));
        }
    }

    /// The steps that follow start with targets that a player picked.
    pub fn note_targets_from_player(&self) {
        self.targets.set(Targets::Given);
    }

    pub fn note_use_of_targets(&self, span: Span) {
        if self.targets.get() == Targets::Given {
            self.targets.set(Targets::Used(span));
        }
    }

    /// A step finds targets of its own, in place of the player's.
    pub fn note_targets_replaced(&self) {
        if self.targets.get() == Targets::Given {
            self.targets.set(Targets::Checked);
        }
    }

    /// With a `target` step anywhere, all that a player sends goes through its checks.
    pub fn note_target_step(&self) {
        self.targets.set(Targets::Checked);
    }
}

impl Scope<'_> {
    /// Warns of what was noted in an effect or ability that has these `tags`.
    pub fn warn_of_slips(&self, tags: &[TagId]) {
        let (loader, known) = (self.loader, self.loader.tags());
        for (tag, span) in self.slips.own_tag_tests.take().unwrap_or_default() {
            if !known.any_under(tags, tag) {
                let name = &known.names()[tag.index()];
                let message = format!("`effect.has({name})` never holds here");
                let hint = "it reads this definition's own `tags`, and `grants` do not count; \
                            test another effect in a `resolve`, or with `event.has` in a handler";
                loader.warn(span, message, hint);
            }
        }
        if let Targets::Used(span) = self.slips.targets.get() {
            let message = "a player picks this target unchecked: the ability has no `target` step";
            let hint = "start it with a step such as `{ target = \"actor\", range = 5, team = \"enemy\" }`, \
                        or make it `runs = \"server_only\"`";
            loader.warn(span, message, hint);
        }
    }

    /// A step's `stacks` or `limit`, which is rounded down.
    pub fn count(&mut self, table: Table, key: &str, allowed: Allowed) -> Option<Formula> {
        let field = table.get(key)?;
        let count = self.formula(field, allowed);
        if count.constant().is_some_and(|count| count < 1.0) {
            let message = format!("`{key}` is below 1, so this step does nothing");
            let hint = "it is a count, and is rounded down: give at least 1, or leave it out";
            self.loader.warn(field.span(), message, hint);
        }
        Some(count)
    }
}
