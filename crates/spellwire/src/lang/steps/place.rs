//! Places, and the ways between them.

use super::Written;
use crate::formula::{Facts, Who};
use crate::lang::scope::Allowed;
use crate::source::shape::{Key, Kind, Shape, key, required, shape};
use crate::source::table::{Field, Table};
use crate::vm::Formula;

const WORDS: [&str; 7] = [
    "self", "source", "target", "other", "owner", "point", "facing",
];
const COORDINATES: Kind = Kind::List(&Kind::Formula);

// Statics, since a place can hold a place and constants cannot refer to themselves.
static PLACES: [Kind; 3] = [
    Kind::Choice(WORDS.split_at(6).0),
    COORDINATES,
    Kind::Table(&OFFSET),
];
static WAYS: [Kind; 3] = [Kind::Choice(&WORDS), COORDINATES, Kind::Table(&OFFSET)];

#[rustfmt::skip]
pub static WAY: [Key; 2] = [
    key("toward", Kind::Either(&WAYS), "A place, or `facing`. Default: facing."),
    key("turn", Kind::Formula, "Swings the way by this many degrees about the up axis."),
];

#[rustfmt::skip]
static OFFSET: Shape = shape("place", &[&[
    key("from", Kind::Either(&PLACES), "The place to start from. Default: self."),
    required("distance", Kind::Formula, "How far from there; backward if negative."),
], &WAY]);

pub const PLACE: Kind = Kind::Either(&PLACES);

#[derive(Debug)]
pub(crate) enum Place {
    /// For `target`, the one being acted on, or else the first.
    Actor(Who),
    Point,
    At(Box<[Formula; 3]>),
    Offset(Box<Offset>),
}

#[derive(Debug)]
pub(crate) struct Offset {
    pub from: Place,
    pub distance: Formula,
    pub way: Way,
}

#[derive(Debug)]
pub(crate) struct Way {
    /// Absent for `"facing"`.
    pub toward: Option<Place>,
    pub turn: Option<Formula>,
}

impl Written<'_, '_, '_> {
    /// The place under a key, which is the holder by default.
    pub fn place_at(&mut self, table: Table, key: &str) -> Option<Place> {
        table
            .get(key)
            .map_or(Some(Place::Actor(Who::Holder)), |field| self.place(field))
    }

    pub fn place(&mut self, field: Field) -> Option<Place> {
        if field.node.is_table() {
            return self.offset(field.table(&OFFSET)?);
        } else if field.node.as_str().is_none() {
            let axes = field
                .array("a place: a word such as \"point\", `[x, y, z]` or `{ from, distance }`")?;
            return Some(Place::At(Box::new(
                axes.map(|axis| self.scope.formula(axis, self.allowed)),
            )));
        }
        let actors = [
            Who::Holder,
            Who::Source,
            Who::Target,
            Who::Other,
            Who::Owner,
        ];
        let who = actors.get(field.position_in(&WORDS[..6])?).copied();
        if who == Some(Who::Other) {
            self.scope
                .loader
                .require(self.allowed, Allowed::OTHER, field.word()?)?;
        } else if who.is_none_or(|who| who == Who::Target) {
            self.scope.slips.note_use_of_targets(field.span());
        }
        self.scope
            .note_facts(who.map_or(Facts::POINT, |_| Facts::empty()));
        Some(who.map_or(Place::Point, Place::Actor))
    }

    fn offset(&mut self, table: Table) -> Option<Place> {
        let (from, way) = (self.place_at(table, "from"), self.way(table));
        let distance = self.scope.optional(table, "distance", self.allowed)?;
        Some(Place::Offset(Box::new(Offset {
            from: from?,
            distance,
            way: way?,
        })))
    }

    /// A table's `toward` and `turn`.
    pub fn way(&mut self, table: Table) -> Option<Way> {
        let turn = self.scope.optional(table, "turn", self.allowed);
        let toward = match table
            .get("toward")
            .filter(|field| field.node.as_str() != Some("facing"))
        {
            Some(field) => Some(self.place(field)?),
            None => None,
        };
        Some(Way { toward, turn })
    }
}
