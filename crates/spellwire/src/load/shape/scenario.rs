//! The keys of scenarios and simulations.

use super::ruleset::ARCHETYPE_KEYS;
use super::space::{BODY, SIZE};
use crate::EventType;
use crate::lang::steps::{OPERATIONS, WITH};
use crate::source::shape::Kind::*;
use crate::source::shape::{Key, Kind, NAMES, Shape, Verbs, key, required, shape};

const POINT: Kind = List(&Formula);

/// The names of the events that a scenario can count.
pub const EVENTS: &[&str] = {
    const COUNTED: ([&str; EventType::ALL.len()], usize) = {
        let (mut names, mut count, mut at) = ([""; EventType::ALL.len()], 0, 0);
        while at < names.len() {
            if EventType::ALL[at].is_counted() {
                names[count] = EventType::ALL[at].name();
                count += 1;
            }
            at += 1;
        }
        (names, count)
    };
    COUNTED.0.split_at(COUNTED.1).0
};
/// The name of every reason that some type of event can have, each once.
pub const REASONS: &[&str] = {
    const FOUND: ([&str; 64], usize) = {
        let (mut names, mut count, mut of, mut position) = ([""; 64], 0, 0, 0);
        while of < EventType::ALL.len() {
            let Some(name) = EventType::ALL[of].reason_at(position) else {
                (of, position) = (of + 1, 0);
                continue;
            };
            let mut at = 0;
            while at < count && !names[at].as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
                at += 1;
            }
            names[at] = name;
            (count, position) = (count + (at == count) as usize, position + 1);
        }
        (names, count)
    };
    FOUND.0.split_at(FOUND.1).0
};

#[rustfmt::skip]
mod shared {
    use super::*;

    pub const RULES: Key = key("rules", Text, "A ruleset elsewhere, into which this file's other tables are merged.");
    const ONE_ACTOR: Kind = Table(&ACTOR);
    pub const ACTORS: Key = key("actors", Named(&ONE_ACTOR), "The actors, spawned in written order.");
    pub const TIMING: &[Key] = &[
        required("at", Formula, "When it happens."),
        key("every", Formula, "It happens again this often."),
        key("until", Formula, "The last time at which it may happen again."),
    ];
    pub const PARTIES: &[Key] = &[
        key("on", Text, "The actor that is acted on. Default: the same as `by`."),
        key("by", Text, "The actor that acts. Default: the same as `on`."),
    ];
    pub const TARGET_DATA: &[Key] = &[
        key("targets", NAMES, "The actors that are aimed at."),
        key("point", Either(&[POINT, Text]), "The `[x, y, z]` that is aimed at, or an actor, where the acting player sees it."),
    ];
    pub const CHECK: &[Key] = &[
        key("is", Formula, "The expected value. Default: true."),
        key("within", Formula, "How far off the value may be. Default: 1e-6."),
        key("view", Text, "Reads this player's client in place of the server."),
        key("net", Bool, "The check runs only with `--net` (true), or only without (false)."),
    ];
    pub const LEVEL: Key = key("level", Formula, "Default: 1.");
    pub const STACKS: Key = key("stacks", Formula, "How many stacks.");
}
use shared::*;

#[rustfmt::skip]
pub static SCENARIO: Shape = shape("scenario", &[&[
    key("title", Text, "What the scenario shows."),
    RULES, ACTORS,
    key("timeline", List(&Verb(|| &ENTRY)), "Actions and checks, sorted by `at`."),
]]);

#[rustfmt::skip]
pub static SIMULATION: Shape = shape("simulation", &[&[
    key("title", Text, "What the simulation asks."),
    RULES, ACTORS,
    key("duration", Formula, "The longest that a fight lasts. Default: 60 s."),
    key("defeated", Formula, "An actor is out of the fight once this holds. Default: the `damage` attribute is 0 or less."),
    key("damage", Text, "The attribute whose losses count as damage. Default: Health."),
]]);

#[rustfmt::skip]
pub static ACTOR: Shape = shape("actor", &[&ARCHETYPE_KEYS, &SIZE, &BODY, &[
    key("archetype", Text, "The archetype that it starts from."),
    key("player", Bool, "A player controls it; with `--net`, from a predicting client."),
    key("position", POINT, "Its `[x, y, z]`. Default: the origin."),
    key("team", Integer, "Default: 1."),
]]);

pub static ENTRY: Verbs = Verbs {
    name: "timeline entry",
    shapes: &[&ENTRIES],
};

#[rustfmt::skip]
static ENTRIES: [Shape; 25] = [
    shape("apply", &[&[required("apply", Text, "The game applies this effect."), WITH, LEVEL, STACKS], PARTIES, TIMING]),
    shape("remove", &[&[
        required("remove", Text, "The game removes every instance of this effect."),
        key("from", Text, "Removes only what this actor applied: a name, \"self\" or \"source\"."),
        STACKS,
    ], PARTIES, TIMING]),
    shape("dispel", &[&[
        required("dispel", Text, "The game removes effects that match this tag, oldest first."),
        key("limit", Formula, "Removes at most this many."),
    ], PARTIES, TIMING]),
    shape("modify", &[&[required("modify", Text, "The game executes one modifier on this attribute.")], &OPERATIONS, PARTIES, TIMING]),
    shape("send", &[&[
        required("send", Text, "The game sends the event with this tag."),
        key("value", Formula, "The event's value. Default: 0."),
    ], PARTIES, TIMING]),
    shape("tag", &[&[required("tag", Text, "The game adds one count of this tag.")], PARTIES, TIMING]),
    shape("untag", &[&[required("untag", Text, "The game takes back one count of this tag.")], PARTIES, TIMING]),
    shape("grant", &[&[required("grant", Text, "The game grants this ability."), LEVEL], PARTIES, TIMING]),
    shape("revoke", &[&[required("revoke", Text, "The game takes back this ability.")], PARTIES, TIMING]),
    shape("move", &[&[
        required("move", Text, "The game moves this actor."),
        required("position", POINT, "Its new `[x, y, z]`."),
    ], TIMING]),
    shape("despawn", &[&[required("despawn", Text, "The game removes this actor.")], TIMING]),
    shape("activate", &[&[required("activate", Text, "An actor activates this ability.")], TARGET_DATA, PARTIES, TIMING]),
    shape("aim", &[&[required("aim", Text, "An actor sends target data to this ability.")], TARGET_DATA, PARTIES, TIMING]),
    shape("walk", &[&[required("walk", POINT, "An actor holds this direction until the next. `[0, 0, 0]` stops.")], PARTIES, TIMING]),
    shape("press", &[&[required("press", Text, "An actor presses this ability's key.")], PARTIES, TIMING]),
    shape("release", &[&[required("release", Text, "An actor releases this ability's key.")], PARTIES, TIMING]),
    shape("cancel", &[&[required("cancel", Text, "An actor cancels this ability.")], PARTIES, TIMING]),
    shape("task", &[&[
        required("task", Text, "Adds a phase task with this text."),
        key("phase", Text, "The phase that waits for it. Default: the current one."),
        key("timeout", Formula, "The match aborts if it takes longer."),
    ], TIMING]),
    shape("complete", &[&[required("complete", Text, "Completes every phase task with this text.")], TIMING]),
    shape("phases", &[&[required("phases", Choice(&["advance", "abort", "restart"]), "Releases the current phase, aborts the match or restarts it.")], TIMING]),
    shape("outage", &[&[
        required("outage", Text, "This player's link drops every packet for a while."),
        required("time", Formula, "For how long."),
    ], TIMING]),
    shape("disconnect", &[&[required("disconnect", Text, "This player's client leaves. The actor stays.")], TIMING]),
    shape("connect", &[&[required("connect", Text, "This player's client joins again.")], TIMING]),
    shape("expect", &[&[required("expect", Formula, "Checks a formula, in which actors' names prefix their state: `goblin.Health`.")], CHECK, TIMING]),
    shape("count", &[&[
        required("count", Choice(EVENTS), "Checks how many of these events there have been."),
        key("name", Text, "Counts only those of this effect, ability, cue, phase or archetype."),
        key("on", Text, "Counts only those on this actor."),
        key("reason", Choice(REASONS), "Counts only refusals or cancellations for this reason."),
    ], CHECK, TIMING]),
];
