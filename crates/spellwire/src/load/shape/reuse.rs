//! The keys of what is written once and used in many places.

use crate::lang::steps::STEPS_AND_TASKS;
use crate::source::shape::Kind::*;
use crate::source::shape::{Key, NAMES, QUANTITIES_BY_NAME, QUANTITY, Shape, key, required, shape};

#[rustfmt::skip]
pub static INHERITANCE: [Key; 2] = [
    key("extends", Text, "Starts from this definition. Tables merge key by key; anything else is replaced."),
    key("abstract", Bool, "It is only for extending, and is not in the game."),
];

#[rustfmt::skip]
pub static FORMULA: Shape = shape("formula", &[&[
    key("args", NAMES, "The names of its arguments, in order."),
    required("value", QUANTITY, "What it means, wherever it is used."),
]]);

#[rustfmt::skip]
pub static ROUTINE: Shape = shape("routine", &[&[
    key("args", QUANTITIES_BY_NAME, "Its arguments, with their defaults. A `do` step gives others in `with`."),
    required("steps", STEPS_AND_TASKS, "What a `do` step runs."),
]]);

#[rustfmt::skip]
pub const DISPLAY: Key = key("display", Named(&Anything), "Any keys, for the game's interface. `text` may hold formulas in braces: \"Deals {value.damage} damage\".");
