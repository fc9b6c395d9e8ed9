//! What a scope keeps while it expands routines and named formulas, and the limits on that.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::{Allowed, Scope};
use crate::formula::{ArgumentId, Expr, Slot, Slots, Who};
use crate::lang::functions::Row;
use crate::lang::loader::footprint;
use crate::source::limits::{MAX_EXPANSION, MAX_REUSE_DEPTH};
use crate::source::report::{Problem, circle};
use crate::source::span::{Span, Word};

/// No name of the user's has a control character.
const UNSPELLABLE: char = '\0';

#[derive(Default)]
pub(crate) struct Reuse<'a> {
    /// The names that the open routines and formulas add, innermost last.
    pub bindings: Vec<Binding<'a>>,
    open: Vec<Open<'a>>,
    /// How much the outermost of them has become so far.
    size: usize,
    /// Of the formulas that are being lowered, together.
    pub(super) height: usize,
    /// How many lists of steps are open.
    pub lists: usize,
    /// The slots of a list outside an ability, while that is compiled.
    pub list_slots: Option<Slots>,
    /// How often each name of a routine has been given a slot.
    serials: BTreeMap<String, u32>,
    arguments: u32,
    has_expanded: bool,
    pub(super) setting: Setting,
    /// Set where something that is never used is compiled for its mistakes alone: the names that
    /// a place of use might give it.
    pub possible_names: Option<&'a BTreeSet<&'a str>>,
}

/// One definition that is being expanded.
struct Open<'a> {
    name: &'a str,
    definition: Span,
    used_at: Span,
}

pub(crate) struct Binding<'a> {
    pub name: &'a str,
    pub definition: Span,
    pub meaning: Meaning,
}

pub(crate) enum Meaning {
    /// A routine's argument that stays the same while its steps run, and so needs no slot.
    Steady(Expr),
    /// A routine's `let` name, or any other of its arguments.
    Let(Slot),
    /// A formula's argument, as it reads in the setting of the call.
    Argument(ArgumentId, Expr, Setting),
}

/// When, and of whom, a part of a formula is evaluated.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    /// How many `snapshot(…)` and `actors(…)` are around it.
    pub(super) snapshots: u16,
    pub(super) counts: u16,
    /// Whom bare names read, inside a named formula that has a prefix.
    pub(super) holder: Option<Who>,
}

impl Reuse<'_> {
    pub(super) fn begin_formula(&mut self) {
        // An ability's value may be compiled in the middle of another.
        if self.height == 0 {
            (self.arguments, self.has_expanded) = (0, false);
        }
    }

    /// Whether the last formula used a named one.
    pub(super) fn has_expanded(&self) -> bool {
        self.has_expanded
    }

    pub(super) fn fresh_argument(&mut self) -> ArgumentId {
        self.arguments += 1;
        ArgumentId(self.arguments)
    }

    /// Goes into a built-in function's arguments, and gives the setting to come back to.
    pub(super) fn enter(&mut self, row: &Row, allowed: Allowed) -> Setting {
        let outer = self.setting;
        if row.name == "snapshot" && allowed.contains(Allowed::SNAPSHOTS) {
            self.setting.snapshots += 1;
        } else if row.name == "actors" {
            self.setting.counts += 1;
            self.setting.holder = None;
        }
        outer
    }
}

impl<'a> Scope<'a> {
    /// Whom a name without a prefix reads.
    pub(crate) fn holder(&self) -> Who {
        self.reuse.setting.holder.unwrap_or(Who::Holder)
    }

    /// Compiles something that means the same wherever it is first needed.
    pub(super) fn apart<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            take(&mut self.reuse.bindings),
            take(&mut self.reuse.setting),
        );
        let compiled = compile(self);
        (self.reuse.bindings, self.reuse.setting) = outer;
        compiled
    }

    /// Whether the rules may grow by so many nodes or steps. A refusal is reported.
    pub(crate) fn grow(&mut self, nodes: usize, span: Span) -> bool {
        if let Some(outermost) = self.reuse.open.first() {
            let before = self.reuse.size;
            self.reuse.size += nodes;
            if before <= MAX_EXPANSION && self.reuse.size > MAX_EXPANSION {
                let message = format!(
                    "`{}` expands past the limit of {MAX_EXPANSION} steps and operations",
                    outermost.name
                );
                let hint = "each use is written out in full; name a repeated part with `let`, or loop with `repeat`";
                self.loader.error(outermost.definition, message, hint);
            }
            if self.reuse.size > MAX_EXPANSION {
                return false;
            }
        }
        self.loader.afford(footprint::of_nodes(nodes), span)
    }

    /// Compiles a definition's text in the place of one use, unless that is a cycle or too much.
    pub(crate) fn expand<T>(
        &mut self,
        (name, definition): (&'a str, Span),
        used_at: Span,
        bindings: Vec<Binding<'a>>,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> Option<(T, Vec<Binding<'a>>)> {
        self.loader.used.borrow_mut().insert(definition);
        self.reuse.has_expanded = true;
        if self.reuse.open.is_empty() {
            self.reuse.size = 0;
        }
        let open = Open {
            name,
            definition,
            used_at,
        };
        if !self.grow(1 + bindings.len(), used_at) {
            return None;
        }
        self.check_nesting(&open)?;
        let outer = self.reuse.bindings.len();
        self.reuse.bindings.extend(bindings);
        self.reuse.open.push(open);
        let compiled = if used_at == definition {
            compile(self)
        } else {
            let used = Word {
                text: name,
                span: used_at,
            };
            self.loader.report.through(used, || compile(self))
        };
        self.reuse.open.pop();
        Some((compiled, self.reuse.bindings.split_off(outer)))
    }

    fn check_nesting(&mut self, next: &Open) -> Option<()> {
        let open = &self.reuse.open;
        let problem = match open.iter().position(|it| it.definition == next.definition) {
            Some(start) => {
                // It reads the same wherever it is entered, and so is reported once.
                let mut names = Vec::from_iter(open[start..].iter().map(|it| it.name));
                let first = (0..names.len()).min_by_key(|&at| names[at])?;
                names.rotate_left(first);
                let closing = if first == 0 {
                    next
                } else {
                    &open[start + first]
                };
                let message = format!(
                    "`{}` uses itself, in the cycle {}",
                    names[0],
                    circle(&names)
                );
                Problem::new(closing.used_at, message)
                    .hint("each use is written out at load, so nothing can hold itself")
            }
            None if open.len() == MAX_REUSE_DEPTH => {
                let message = format!(
                    "`{}` nests routines and formulas past the limit of {MAX_REUSE_DEPTH} deep",
                    open[0].name
                );
                Problem::new(open[0].definition, message).hint("merge some of them")
            }
            None => return Some(()),
        };
        // Going on through every other way round would take long, and tell nothing new.
        self.reuse.size = MAX_EXPANSION + 1;
        self.loader.report.fail(problem)
    }

    /// The `let` names and arguments that can be read here.
    pub(super) fn own_names(&self) -> impl Iterator<Item = &str> {
        let lets = self
            .lets
            .keys()
            .filter(|name| !name.starts_with(UNSPELLABLE));
        lets.map(String::as_str)
            .chain(self.reuse.bindings.iter().map(|it| it.name))
    }

    /// The slot that a `let` step of this name sets.
    pub(crate) fn let_slot(&self, name: &str) -> Option<Slot> {
        match self.reuse.bindings.iter().rfind(|it| it.name == name) {
            Some(Binding {
                meaning: Meaning::Let(slot),
                ..
            }) => Some(*slot),
            _ => self.lets.get(name).copied(),
        }
    }

    /// A slot for a routine's own name. An ability lists it under a name that no formula can
    /// spell, by which a save finds it again.
    pub(crate) fn fresh_let(&mut self, routine: &str, name: &str) -> Slot {
        if let Some(slots) = &mut self.reuse.list_slots {
            return slots.fresh();
        }
        let slot = self.slots.fresh();
        let label = format!("{UNSPELLABLE}{routine} {name}");
        let serial = self.reuse.serials.entry(label.clone()).or_default();
        *serial += 1;
        self.lets.insert(format!("{label} {serial}"), slot);
        slot
    }
}
