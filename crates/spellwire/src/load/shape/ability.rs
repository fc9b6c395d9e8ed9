//! The keys of an ability.

use super::reuse::{DISPLAY, INHERITANCE};
use crate::lang::steps::{STEPS, STEPS_AND_TASKS};
use crate::source::shape::Kind::{self, *};
use crate::source::shape::{NAMES, QUANTITIES_BY_NAME, QUANTITY, Shape, key, required, shape};

#[rustfmt::skip]
pub static ABILITY: Shape = shape("ability", &[&[
    key("tags", NAMES, "Tags that describe the ability itself."),
    key("grants", NAMES, "Tags that the owner has while it runs."),
    key("effects", NAMES, "Lasting effects that the owner has while it runs."),
    key("activate_if", CONDITIONS, "Activation is refused unless this holds."),
    key("cancel_if", CONDITIONS, "It is cancelled once this holds, and refused if it holds already."),
    key("blocks", NAMES, "The owner's other abilities with one of these tags cannot start while it runs."),
    key("cancels", NAMES, "The owner's other abilities with one of these tags are cancelled as it starts."),
    key("values", QUANTITIES_BY_NAME, "Named formulas, read as `value.X` in its keys and steps, and by the game's interface."),
    key("cost", QUANTITIES_BY_NAME, "What a commit takes from each attribute's base."),
    key("cooldown", Either(&[QUANTITY, Table(&COOLDOWN)]), "The time from a commit until it can be used again."),
    key("global_cooldown", Formula, "The time from activation for which every ability with this key is refused."),
    key("queue", Formula, "An activation this close to the end of a cooldown, or of an ability in its way, waits for it. Default: 0."),
    key("trigger", Text, "An event tag that activates it. A player cannot ask for it."),
    key("passive", Bool, "It activates when granted. A player cannot ask for it."),
    key("retrigger", Choice(&["reject", "restart", "parallel"]), "What activating it does while it runs. Default: reject, or parallel with a `trigger`."),
    key("runs", Choice(&["predicted", "server", "server_only", "local"]), "Where it runs, and whether a player may ask. Default: predicted."),
    key("consumable", Bool, "Its casts are broadcast as the use of an item."),
    key("outlasts_grant", Bool, "Once started, it goes on when its owner loses it, as the last potion must."),
    key("steps", STEPS_AND_TASKS, "What it does. It ends after the last."),
    key("on_cancel", STEPS_AND_TASKS, "Run if it is cancelled. They cannot wait."),
    key("on_end", STEPS_AND_TASKS, "Run however it ends, after `on_cancel`. They cannot wait."),
    DISPLAY,
], &INHERITANCE]);

const ONE_CONDITION: Kind = Either(&[Formula, Table(&CONDITION)]);
const CONDITIONS: Kind = Either(&[Formula, Table(&CONDITION), List(&ONE_CONDITION)]);

#[rustfmt::skip]
pub static CONDITION: Shape = shape("condition", &[&[
    required("when", Formula, "The condition."),
    key("message", Text, "What the player is told if it refuses or cancels the ability."),
]]);

#[rustfmt::skip]
pub static COOLDOWN: Shape = shape("cooldown", &[&[
    required("time", QUANTITY, "How long one charge takes to come back."),
    key("charges", Formula, "How many uses can be stored. Default: 1."),
    key("group", Text, "Any name. Abilities that give the same one share a cooldown."),
]]);

#[rustfmt::skip]
pub static ALL_ABILITIES: Shape = shape("all_abilities", &[&[
    key("activate_if", CONDITIONS, "No ability starts unless this holds."),
    key("cancel_if", CONDITIONS, "Every ability is cancelled, or refused, once this holds."),
    key("on_commit", STEPS_AND_TASKS, "Run as each ability's own steps, after it has committed. They cannot wait."),
    key("on_reach", STEPS, "Run by the source before an ability changes another actor, who is their target. If they leave `amount` 0, that actor is spared."),
    key("except", NAMES, "Abilities with one of these tags are left alone."),
]]);
