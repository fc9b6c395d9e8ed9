//! The keys that several verbs share, and the shapes of whole lists.

use std::slice;
use std::sync::LazyLock;

use super::{Declaration, Keyword, Verb, VerbFacts};
use crate::source::shape::Kind::{Choice, Formula, List};
use crate::source::shape::{FORMULAS_BY_NAME, Key, Kind, QUANTITY, Verbs, key, required};

pub const STEPS: Kind = List(&Kind::Verb(|| &STEP));
pub const STEPS_AND_TASKS: Kind = List(&Kind::Verb(|| &STEP_OR_TASK));
pub const TEAMS: Kind = Choice(&["enemy", "ally", "any"]);

static STEP: LazyLock<Verbs> =
    LazyLock::new(|| verbs("step", |it| !it.facts.contains(VerbFacts::TASK)));
pub(super) static STEP_OR_TASK: LazyLock<Verbs> = LazyLock::new(|| verbs("ability step", |_| true));

fn verbs(name: &'static str, is_wanted: fn(&&Keyword) -> bool) -> Verbs {
    let shapes = Verb::keywords()
        .filter(is_wanted)
        .map(|it| slice::from_ref(&it.shape));
    Verbs {
        name,
        shapes: Vec::from_iter(shapes).leak(),
    }
}

#[rustfmt::skip]
mod shared {
    use super::*;

    pub const WHEN: Key = key("when", Formula, "The step runs only if this holds.");
    pub const ON: Key = key("on", Choice(&["self", "source", "targets", "other", "owner"]), "Whom it acts on. Default: self.");
    pub const BY: Key = key("by", Choice(&["source", "self", "other", "owner"]), "Who is the source of what the step makes: `self` is the holder, `other` the other party to an event, and `owner` the holder's summoner. Default: source.");
    pub const FROM: Key = key("from", Choice(&["self", "source", "target", "other"]), "Keeps to what this actor applied.");
    pub const WITH: Key = key("with", FORMULAS_BY_NAME, "Values for the effect's parameters.");
    pub const WHERE: Key = key("where", Formula, "A test of each actor, which `target.` reads.");
    pub const UNTARGETABLE: Key = key("untargetable", Kind::Bool, "Also takes actors that are not `targetable`.");
    pub const BODY: Key = required("steps", STEPS_AND_TASKS, "The steps to run each time.");
    pub const TIMEOUT: [Key; 2] = [
        key("timeout", Formula, "How long to wait at most. Default: 10 s for `target`, else no limit."),
        key("on_timeout", Choice(&["cancel", "stop", "continue"]), "What running out does to the ability. Default: cancel."),
    ];
    pub const OPERATIONS: [Key; 6] = [
        key("add", QUANTITY, "Is added first."),
        key("increase", QUANTITY, "A fraction, such as \"20%\". Increases add up, then multiply."),
        key("divide", QUANTITY, "Divides. Two divisors of 1.5 make one of 2."),
        key("multiply", QUANTITY, "Multiplies. Multipliers compound."),
        key("add_final", QUANTITY, "Is added last."),
        key("override", QUANTITY, "Replaces the result."),
    ];
}
pub use shared::*;
