//! Tables as Unreal exports them to JSON: an array of objects with a `Name`.

use std::fmt;
use std::rc::Rc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::{Fault, Place};
use super::number::Habit;
use super::table::{Cell, Field, Kind, Row, Table, check_cell_count};
use super::text::trim;

pub(super) fn read(text: &str) -> Result<Table, Fault> {
    let objects: Vec<Members> = serde_json::from_str(text).map_err(|error| {
        let message = format!("not a JSON array of rows: {error}");
        Fault::at(Place::Line(error.line()), message)
    })?;
    check_cell_count(objects.iter().map(|object| object.0.len()).sum())?;
    let rows = objects.into_iter().zip(1..);
    let rows = rows.map(|(object, number)| row(object, Place::Object(number)));
    let rows: Vec<_> = rows.collect::<Result<_, _>>()?;
    let Some(first) = rows.first() else {
        return Err(Fault::whole("the table has no rows"));
    };
    let kind = Kind::of(first.fields.iter().map(|field| &*field.heading));
    let habit = Habit::Point;
    Ok(Table { kind, habit, rows })
}

fn row(object: Members, place: Place) -> Result<Row, Fault> {
    let cell = |text: &str| Cell {
        text: trim(text).to_owned(),
        place,
    };
    let field = |(key, value): (String, &RawValue)| Field {
        heading: Rc::new(cell(&key)),
        value: cell(&text_of(value)),
    };
    let fields = object.0.into_iter().map(field);
    let (mut names, fields): (Vec<_>, _) = fields.partition(|f| f.heading.names("Name"));
    match (names.pop(), names.is_empty()) {
        (Some(Field { value: name, .. }), true) => Ok(Row { name, fields }),
        (Some(_), false) => Err(Fault::at(place, "`Name` is repeated")),
        (None, _) => Err(Fault::at(place, "this row has no `Name`")),
    }
}

/// A list or an object stays text: as a tree it would take a hundred times the memory.
fn text_of(value: &RawValue) -> String {
    let written = value.get();
    let is_scalar = !written.starts_with(['[', '{']);
    match is_scalar.then(|| serde_json::from_str(written)) {
        Some(Ok(Value::String(text))) => text,
        Some(Ok(Value::Null)) => String::new(),
        Some(Ok(other)) => other.to_string(),
        Some(Err(_)) | None => written.to_owned(),
    }
}

/// An object's members with their repeats, which a map would silently drop.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a `Name`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
