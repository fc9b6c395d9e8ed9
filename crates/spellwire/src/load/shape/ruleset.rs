//! The top of a file, and its smaller sections.

use super::ability::{ABILITY, ALL_ABILITIES};
use super::effect::EFFECT;
use super::reuse::{DISPLAY, FORMULA, INHERITANCE, ROUTINE};
use super::scenario::{SCENARIO, SIMULATION};
use super::space::{BODY, MOVEMENT, SIZE, SPACE};
use crate::lang::steps::STEPS;
use crate::source::shape::Kind::*;
use crate::source::shape::{
    FORMULAS_BY_NAME, Key, Kind, NAMES, QUANTITY, Shape, key, required, shape,
};

pub const FIELD_TYPES: &[&str] = &["flag", "number", "vector", "tag"];
const INTERPOLATION: Key = key(
    "interpolation",
    Choice(&["linear", "constant", "cubic"]),
    "How values between keys are found. Default: linear.",
);

#[rustfmt::skip]
pub static FILE: Shape = shape("ruleset", &[&[
    key("format", Integer, "The version of the file format. Default: 1."),
    key("tick_rate", Integer, "Ticks a second. Default: 60."),
    key("include", NAMES, "More rule files, by globs relative to this file, such as \"heroes/**/*.toml\"."),
    key("formulas", Named(&Either(&[QUANTITY, Table(&FORMULA)])), "Named numbers, formulas and functions, for use in any formula."),
    key("routines", Named(&Table(&ROUTINE)), "Named lists of steps, which a `do` step runs."),
    key("attributes", Named(&Either(&[Formula, Table(&ATTRIBUTE)])), "The numbers that every actor has. `X = 5` gives just the base."),
    key("effects", Named(&Table(&EFFECT)), "Changes to an actor, instant or lasting."),
    key("abilities", Named(&Table(&ABILITY)), "What actors can do."),
    key("all_abilities", Table(&ALL_ABILITIES), "Conditions that are added to every ability."),
    key("archetypes", Named(&Table(&ARCHETYPE)), "What actors start with."),
    key("tags", Named(&Either(&[Text, Named(&Anything)])), "Tags and their descriptions. Once one is declared, all must be."),
    key("curves", Named(&Table(&CURVE)), "Tables of values, read with `curve(Name, x)`."),
    key("context", Named(&Choice(FIELD_TYPES)), "Extra fields that every effect's context carries."),
    key("import", Table(&IMPORT), "Unreal data files, by paths relative to this file."),
    key("phases", TableAndNamed(&PHASES, &Table(&PHASE)), "The stages of a match."),
    key("space", Table(&SPACE), "The up axis, and walls."),
    key("movement", Table(&MOVEMENT), "With this table actors walk, and their positions are sent and predicted."),
    key("scenario", Table(&SCENARIO), "A test for `spellwire test`."),
    key("simulation", Table(&SIMULATION), "A fight for `spellwire sim`."),
]]);

#[rustfmt::skip]
pub static ATTRIBUTE: Shape = shape("attribute", &[&[
    key("base", Formula, "The starting value, evaluated once at spawn. Default: 0."),
    key("derive", Formula, "A live formula that takes the place of a stored base."),
    key("min", Formula, "A live lower bound on the base and the current value."),
    key("max", Formula, "A live upper bound on the base and the current value."),
    key("on_max_change", Choice(&["clamp", "keep_ratio"]), "What the base does when `max` changes. Default: clamp."),
    key("on_change", STEPS, "Run after the current value changes. The old value is `previous`."),
    key("replicate", Choice(&["all", "owner", "none"]), "Which clients are sent the value. Default: all."),
    key("precision", Formula, "The step to which other players' copies are rounded."),
    key("meta", Bool, "A server-only inbox, such as incoming damage: it runs `resolve` and reads 0 again."),
    key("resolve", STEPS, "Run for each modifier that executes on a meta attribute, with its result as `amount`."),
    DISPLAY,
]]);

#[rustfmt::skip]
pub static CURVE: Shape = shape("curve", &[&[
    required("keys", List(&List(&Formula)), "Pairs of `[x, value]`. The curve is flat outside them."),
    INTERPOLATION,
]]);

#[rustfmt::skip]
pub static IMPORT: Shape = shape("import", &[&[
    key("curves", List(&Either(&[Text, Table(&CURVE_FILE)])), "Curve tables, as CSV or JSON."),
    key("tags", List(&Either(&[Text, Table(&TABLE_FILE)])), "Tag lists, as ini or CSV."),
    key("attributes", List(&Either(&[Text, Table(&TABLE_FILE)])), "Attribute tables, as CSV or JSON. Each row gives an attribute and its base."),
    key("archetypes", List(&Either(&[Text, Table(&ARCHETYPE_FILE)])), "Tables with named columns, as CSV or JSON. Each row gives an archetype."),
]]);

#[rustfmt::skip]
static FILE_KEYS: [Key; 2] = [
    required("file", Text, "The path, relative to this file."),
    key("prefix", Text, "Goes before the name of each row."),
];

pub static TABLE_FILE: Shape = shape("imported table", &[&FILE_KEYS]);
pub static CURVE_FILE: Shape = shape("curve table", &[&FILE_KEYS, &[INTERPOLATION]]);

#[rustfmt::skip]
pub static ARCHETYPE_FILE: Shape = shape("archetype table", &[&FILE_KEYS, &[
    key("extends", Text, "The archetype that each row starts from."),
    key("ignore", NAMES, "Columns to leave out. Any other column of numbers must name an attribute."),
]]);

const GRANTS: Kind = List(&Either(&[Text, Table(&GRANT)]));

#[rustfmt::skip]
pub static ARCHETYPE_KEYS: [Key; 5] = [
    key("attributes", FORMULAS_BY_NAME, "Starting values, in place of each attribute's `base`."),
    key("tags", NAMES, "Tags that the actor starts with."),
    key("abilities", GRANTS, "Abilities that the actor is granted."),
    key("effects", GRANTS, "Effects that are applied at spawn."),
    key("priority", List(&Table(&PRIORITY)), "How bots play it: the first ability that can be used, is."),
];

pub static ARCHETYPE: Shape = shape(
    "archetype",
    &[&ARCHETYPE_KEYS, &SIZE, &BODY, &INHERITANCE, &[DISPLAY]],
);

#[rustfmt::skip]
pub static GRANT: Shape = shape("grant", &[&[
    required("name", Text, "The ability or effect."),
    key("level", Formula, "Its level. Default: 1."),
]]);

#[rustfmt::skip]
pub static PRIORITY: Shape = shape("priority", &[&[
    required("use", Text, "The ability."),
    key("when", Formula, "Use it only while this holds. `target.` reads the enemy."),
    key("on", Choice(&["enemy", "self"]), "Whom to use it on. Default: the nearest enemy."),
]]);

#[rustfmt::skip]
pub static PHASES: Shape = shape("phases", &[&[
    key("order", NAMES, "The phases, first to last. Default: the nine from Loading to PostGameplay."),
    key("restart", Text, "The phase after the last. Default: NewGame, or the first of your own `order`."),
    key("hold", NAMES, "Phases that are left only when the game says so. Default: Gameplay, or none with your own `order`."),
    key("check_every", Formula, "How often to look for a change of phase. Default: every tick."),
]]);

#[rustfmt::skip]
pub static PHASE: Shape = shape("phase", &[&[
    key("duration", Formula, "Holds the phase for this long."),
    key("until", Formula, "Holds the phase until this is true. `actors(f)` counts actors."),
    key("on_enter", STEPS, "Run for every actor as the phase begins."),
    key("next", List(&Table(&NEXT_PHASE)), "Where to go from here: the first entry that holds, else by `order`."),
]]);

#[rustfmt::skip]
pub static NEXT_PHASE: Shape = shape("next phase", &[&[
    required("phase", Text, "The phase to enter."),
    key("when", Formula, "Only if this holds."),
]]);
