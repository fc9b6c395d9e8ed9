//! The keys of an effect.

use super::reuse::{DISPLAY, INHERITANCE};
use crate::lang::steps::{OPERATIONS, STEPS, TEAMS};
use crate::source::shape::Kind::*;
use crate::source::shape::{NAMES, QUANTITIES_BY_NAME, QUANTITY, Shape, key, required, shape};

#[rustfmt::skip]
pub static EFFECT: Shape = shape("effect", &[&super::space::BODY, &[
    key("duration", QUANTITY, "A time, or \"infinite\". Without it the effect is instant."),
    key("period", QUANTITY, "The effect executes this often."),
    key("execute_on_apply", Bool, "Whether a periodic effect also executes as it is applied. Default: true."),
    key("modifiers", List(&Table(&MODIFIER)), "Changes to attributes: to the base if the effect executes, else to the current value while it lasts."),
    key("params", QUANTITIES_BY_NAME, "Defaults for `param.X`, which callers set with `with` and steps with `set`."),
    key("tags", NAMES, "Tags that describe the effect itself."),
    key("grants", NAMES, "Tags that the target has while the effect is active."),
    key("abilities", NAMES, "Abilities that the target has while the effect is active. `context.ability` is the one behind the effect."),
    key("apply_if", Formula, "The application is refused unless this holds."),
    key("active_if", Formula, "While this is false the effect is inhibited: only its clocks run."),
    key("on_resume", Choice(&["keep", "reset", "execute"]), "What the period does when inhibition ends. Default: keep."),
    key("strongest", Table(&STRONGEST), "Of a target's effects in one group, only the strongest is active."),
    key("remove_if", Formula, "The effect is removed once this holds, and refused if it holds already."),
    key("immune_to", NAMES, "While active, refuses effects whose `tags` or `grants` match one of these."),
    key("removes", NAMES, "On application, removes other effects whose `tags` or `grants` match one of these."),
    key("cue", Text, "A cue tag, raised on each execution and as a lasting effect starts and stops."),
    key("on_apply", STEPS, "Run for every accepted application, before any execution."),
    key("on_execute", STEPS, "Run after each execution's modifiers."),
    key("on_expire", STEPS, "Run when the duration has run out."),
    key("on_remove", STEPS, "Run when the effect is removed early."),
    key("on_end", STEPS, "Run after `on_expire` or `on_remove`."),
    key("on_limit", STEPS, "Run when an application brings the stack to its limit."),
    key("on_overflow", STEPS, "Run when an application finds the stack full."),
    key("on_event", List(&Table(&HANDLER)), "Handlers for events that the target gets while the effect is active."),
    key("aura", Table(&AURA), "Actors nearby hold another effect while this one is active."),
    key("stacking", Table(&STACKING), "Applications join one stack. Without it, each is its own instance."),
    DISPLAY,
], &INHERITANCE]);

#[rustfmt::skip]
pub static MODIFIER: Shape = shape("modifier", &[
    &[
        key("attribute", Text, "The attribute that changes."),
        key("ability", Text, "In place of an attribute: the holder's ability, or else the tag of those, whose number changes."),
        key("of", Text, "With `ability`, which number: `cost`, `cooldown`, `cast`, `range` or `value.X`."),
    ],
    &OPERATIONS,
    &[
        key("when", Formula, "The modifier counts only while this holds."),
        key("channel", Integer, "Channels run in rising order, each on the result of the last. Default: 0."),
        key("priority", Integer, "Of several overrides, the highest wins, then the newest. Default: 0."),
    ],
]);

#[rustfmt::skip]
pub static STRONGEST: Shape = shape("strongest", &[&[
    required("group", Text, "Any name. Effects that give the same one compete."),
    required("value", Formula, "The highest wins, then the oldest."),
]]);

#[rustfmt::skip]
pub static HANDLER: Shape = shape("event handler", &[&[
    required("event", Text, "The event's tag. Its children match too."),
    key("when", Formula, "The handler runs only if this holds."),
    key("priority", Integer, "Higher handlers run first. Default: 0."),
    key("cooldown", Formula, "The handler rests this long after running."),
    key("steps", STEPS, "What it does. `other` is the event's other party and `amount` its value."),
]]);

#[rustfmt::skip]
pub static AURA: Shape = shape("aura", &[&[
    required("effect", Text, "The lasting effect that actors in range hold."),
    required("radius", Formula, "How far it reaches."),
    key("team", TEAMS, "Who is affected, judged from the source's team. Default: ally."),
    key("where", Formula, "A further test of each actor, which `target.` reads."),
]]);

#[rustfmt::skip]
pub static STACKING: Shape = shape("stacking", &[&[
    key("by", Choice(&["target", "source"]), "One stack on the target, or one for each source. Default: target."),
    key("limit", Formula, "The most stacks. Default: no limit."),
    key("duration", Choice(&["refresh", "keep", "extend"]), "What a new stack does to the time that remains. Default: refresh."),
    key("carry", Formula, "A refresh keeps what remained, up to this part of the new duration. Default: 0."),
    key("period", Choice(&["keep", "reset", "execute"]), "What a new stack does to the period. Default: keep."),
    key("expiry", Choice(&["clear", "remove_one", "refresh"]), "What happens when the duration runs out. Default: clear."),
    key("overflow", Choice(&["refresh", "deny", "clear"]), "What an application does to a full stack. Default: refresh."),
    key("scale", Bool, "Whether modifiers count once for each stack. Default: true."),
]]);
