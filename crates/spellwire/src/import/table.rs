//! Named rows under headings: what CSV and JSON files have in common.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use super::MAX_CELLS;
use super::error::{Fault, Place, Quoted};
use super::number::Habit;

pub(super) const TAG_COLUMN: &str = "Tag";
pub(super) const BASE_COLUMN: &str = "BaseValue";

pub(super) struct Table {
    pub(super) kind: Kind,
    pub(super) habit: Habit,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) name: Cell,
    pub(super) fields: Vec<Field>,
}

pub(super) struct Field {
    pub(super) heading: Rc<Cell>,
    pub(super) value: Cell,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Curves,
    Tags,
    Attributes,
    Archetypes,
}

/// Why a file was not read as a table with named columns.
pub(super) enum NotNamed {
    OfAnotherKind(Fault),
    /// It is one, with a mistake.
    Faulty(Fault),
}

impl Kind {
    pub(super) fn of<'a>(mut headings: impl Iterator<Item = &'a Cell>) -> Self {
        let telling = headings.find_map(|heading| match heading {
            _ if heading.names(TAG_COLUMN) => Some(Self::Tags),
            _ if heading.names(BASE_COLUMN) => Some(Self::Attributes),
            _ => None,
        });
        telling.unwrap_or(Self::Curves)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Curves => "a curve table",
            Self::Tags => "a tag list",
            Self::Attributes => "an attribute table",
            Self::Archetypes => "a table with named columns",
        })
    }
}

impl Table {
    /// Refuses rows without a name, and rows that share one. Like Unreal's,
    /// these names ignore letter case.
    pub(super) fn check_row_names(&self) -> Result<(), Fault> {
        let mut seen = HashMap::new();
        for Row { name, .. } in &self.rows {
            if name.text.is_empty() {
                return Err(name.fault("this row has no name"));
            }
            if let Some(first) = seen.insert(name.text.to_lowercase(), name.place) {
                let text = Quoted(&name.text);
                return Err(name.fault(format!("the name {text} is repeated from {first}")));
            }
        }
        Ok(())
    }
}

impl Row {
    pub(super) fn field(&self, column: &str) -> Result<Option<&Field>, Fault> {
        let mut found = self.fields.iter().filter(|f| f.heading.names(column));
        match (found.next(), found.next()) {
            (_, Some(again)) => Err(again.heading.fault(format!("`{column}` is repeated"))),
            (field, None) => Ok(field),
        }
    }

    pub(super) fn required(&self, column: &str) -> Result<&Field, Fault> {
        let missing = || format!("{} has no `{column}`", Quoted(&self.name.text));
        self.field(column)?
            .ok_or_else(|| self.name.fault(missing()))
    }
}

impl Cell {
    /// Whether this heading is that column's, however it is spaced or cased.
    pub(super) fn names(&self, column: &str) -> bool {
        let letters = self.text.chars().filter(|c| c.is_alphanumeric());
        let lower = |c: char| c.to_ascii_lowercase();
        letters.map(lower).eq(column.chars().map(lower))
    }

    pub(super) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::at(self.place, message)
    }
}

/// What is left of a heading without its spacing and letter case.
pub(crate) fn plain_heading(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

pub(super) fn check_cell_count(cells: usize) -> Result<(), Fault> {
    if cells > MAX_CELLS {
        return Err(Fault::whole(format!(
            "the table has more than the limit of {MAX_CELLS} cells"
        )));
    }
    Ok(())
}
