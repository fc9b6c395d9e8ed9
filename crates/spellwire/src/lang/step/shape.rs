//! The keys of each kind of step.

use crate::source::shape::Kind::*;
use crate::source::shape::{FORMULAS_BY_NAME, Key, Kind, Shape, Verbs, key, required, shape};

pub const STEPS: Kind = List(&Verb(|| &STEP));
pub const STEPS_AND_TASKS: Kind = List(&Verb(|| &STEP_OR_TASK));
pub const TEAMS: Kind = Choice(&["enemy", "ally", "any"]);

pub static STEP: Verbs = Verbs {
    name: "step",
    shapes: &[&INSTANT],
};
pub static STEP_OR_TASK: Verbs = Verbs {
    name: "ability step",
    shapes: &[&INSTANT, &TASKS],
};

#[rustfmt::skip]
pub const OPERATIONS: &[Key] = &[
    key("add", Formula, "Is added first."),
    key("increase", Formula, "A fraction, such as \"20%\". Increases add up, then multiply."),
    key("divide", Formula, "Divides. Two divisors of 1.5 make one of 2."),
    key("multiply", Formula, "Multiplies. Multipliers compound."),
    key("add_final", Formula, "Is added last."),
    key("override", Formula, "Replaces the result."),
];

#[rustfmt::skip]
mod shared {
    use super::*;

    pub const WHEN: Key = key("when", Formula, "The step runs only if this holds.");
    pub const ON: Key = key("on", Choice(&["self", "source", "targets", "other"]), "Whom it acts on. Default: self.");
    pub const BY: Key = key("by", Choice(&["source", "self"]), "`self` makes the holder the source of what the step makes. Default: source.");
    pub const WITH: Key = key("with", FORMULAS_BY_NAME, "Values for the effect's parameters.");
    pub const WHERE: Key = key("where", Formula, "A test of each actor, which `target.` reads.");
    pub const BODY: Key = required("steps", STEPS_AND_TASKS, "The steps to run each time.");
    pub const TIMEOUT: &[Key] = &[
        key("timeout", Formula, "How long to wait at most. Default: 10 s for `target`, else no limit."),
        key("on_timeout", Choice(&["cancel", "stop", "continue"]), "What running out does to the ability. Default: cancel."),
    ];
}
pub use shared::WITH;
use shared::*;

#[rustfmt::skip]
static INSTANT: [Shape; 16] = [
    shape("let", &[&[
        required("let", Text, "Names a value for the rest of the list."),
        required("value", Formula, "The value."),
        WHEN,
    ]]),
    shape("set", &[&[
        required("set", Text, "Changes `context.X`, `param.X` or `amount`."),
        required("value", Either(&[Formula, List(&Formula)]), "The new value: a formula, or a tag or `[x, y, z]` for such a context field."),
        WHEN,
    ]]),
    shape("modify", &[&[required("modify", Text, "Executes one modifier on this attribute.")], OPERATIONS, &[ON, BY, WHEN]]),
    shape("apply", &[&[
        required("apply", Text, "Applies this effect."),
        key("level", Formula, "Default: the level of the ability or effect that applies it."),
        key("stacks", Formula, "How many stacks. Default: 1."),
        WITH, ON, BY, WHEN,
    ]]),
    shape("remove", &[&[
        required("remove", Either(&[Text, True]), "Removes every instance of this effect; `true` removes this instance."),
        key("stacks", Formula, "Removes only this many stacks of each."),
        key("from", Choice(&["self", "source"]), "Removes only what this actor applied."),
        ON, WHEN,
    ]]),
    shape("dispel", &[&[
        required("dispel", Text, "Removes effects whose `tags` or `grants` match this tag, oldest first."),
        key("limit", Formula, "Removes at most this many."),
        ON, WHEN,
    ]]),
    shape("send", &[&[
        required("send", Text, "Sends the event with this tag."),
        key("value", Formula, "The event's value. Without it, handlers borrow and may change `amount`."),
        ON, BY, WHEN,
    ]]),
    shape("cue", &[&[
        required("cue", Text, "Raises the one-shot cue with this tag."),
        key("value", Formula, "A number for the game to show."),
        ON, BY, WHEN,
    ]]),
    shape("activate", &[&[required("activate", Text, "Starts this ability of the holder's."), WHEN]]),
    shape("interrupt", &[&[required("interrupt", Text, "Cancels running abilities that have this tag."), ON, WHEN]]),
    shape("modify_cooldown", &[
        &[required("modify_cooldown", Text, "Changes the cooldown that remains of this ability, or of all with this tag.")],
        OPERATIONS,
        &[ON, WHEN],
    ]),
    shape("area", &[&[
        required("area", Formula, "Makes the actors within this radius the targets, nearest first."),
        key("around", Choice(&["self", "point", "target"]), "The centre. Default: self."),
        key("team", TEAMS, "Who counts, judged from the source's team. Default: enemy."),
        key("distinct", Bool, "Skips actors that this activation has targeted before."),
        key("limit", Formula, "Takes at most this many."),
        WHERE, WHEN,
    ]]),
    shape("each", &[&[required("each", Choice(&["targets"]), "Runs steps with each target in turn as the only one."), BODY, WHEN]]),
    shape("emit", &[&[
        required("emit", Text, "Hands the game a made effect to apply later. The name says what carries it."),
        required("effect", Text, "The effect."),
        key("speed", Formula, "Where no game takes it, it lands after `distance / speed`. Default: at once."),
        WITH, BY, WHEN,
    ]]),
    shape("call", &[&[required("call", Text, "Runs the step that the game registered under this name."), WHEN]]),
    shape("stop", &[&[required("stop", True, "Ends the list, or the ability, normally."), WHEN]]),
];

#[rustfmt::skip]
pub static TASKS: [Shape; 10] = [
    shape("commit", &[&[required("commit", Either(&[True, Choice(&["cost", "cooldown"])]), "Pays the cost and starts the cooldown, or one of the two."), WHEN]]),
    shape("wait", &[&[required("wait", Formula, "Waits this long."), WHEN]]),
    shape("cast", &[&[required("cast", Formula, "Waits this long, and shows observers a cast."), WHEN]]),
    shape("target", &[&[
        required("target", Choice(&["actor", "point"]), "Takes the activation's next target data, waiting for it if need be."),
        key("range", Formula, "How far away it may be."),
        key("limit", Formula, "How many of the actors in the data it takes. Default: 1."),
        key("team", TEAMS, "Who may be chosen. Default: any."),
        key("check", Text, "A target check that the game registered under this name."),
        WHERE, WHEN,
    ], TIMEOUT]),
    shape("wait_event", &[&[required("wait_event", Text, "Waits for the event with this tag. Its value becomes `amount`."), WHEN], TIMEOUT]),
    shape("wait_until", &[&[required("wait_until", Formula, "Waits until this holds."), WHEN], TIMEOUT]),
    shape("wait_input", &[&[
        required("wait_input", Choice(&["press", "release"]), "Waits for the player."),
        key("buffer", Formula, "A press up to this much too early counts."),
        WHEN,
    ], TIMEOUT]),
    shape("repeat", &[&[required("repeat", Formula, "Runs steps this many times, or \"forever\"."), BODY, WHEN]]),
    shape("race", &[&[required("race", List(&STEPS_AND_TASKS), "Runs these branches until the first one ends."), WHEN]]),
    shape("all", &[&[required("all", List(&STEPS_AND_TASKS), "Runs these branches until all have ended."), WHEN]]),
];
