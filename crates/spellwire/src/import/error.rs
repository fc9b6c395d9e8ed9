//! Where in a file an import failed, and why.

use std::fmt;

/// Why a file could not be imported. It displays as one line that names the
/// file and the cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ImportError {
    file: String,
    fault: Fault,
}

impl ImportError {
    /// What is wrong, without the file and the cell.
    pub fn message(&self) -> &str {
        &self.fault.message
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of the imported file, from 1, if the fault is on one.
    pub fn line(&self) -> Option<usize> {
        match self.fault.place {
            Place::Line(line) | Place::Cell { line, .. } => Some(line),
            Place::File | Place::Object(_) => None,
        }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { place, message } = &self.fault;
        match place {
            Place::File => write!(f, "{}: {message}", self.file),
            Place::Line(_) | Place::Cell { .. } | Place::Object(_) => {
                write!(f, "{}, {place}: {message}", self.file)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    File,
    Line(usize),
    /// `row` is the spreadsheet's, which falls behind `line` after a cell that
    /// holds a line break. All count from 1.
    Cell {
        line: usize,
        row: usize,
        column: usize,
    },
    /// The nth object of a JSON array, from 1.
    Object(usize),
}

impl Place {
    /// Its row of a sheet or a JSON array, or else its line.
    pub(super) fn row(self) -> usize {
        match self {
            Self::File => 0,
            Self::Line(row) | Self::Cell { row, .. } | Self::Object(row) => row,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::File => write!(f, "the file"),
            Self::Line(line) => write!(f, "line {line}"),
            Self::Cell { line, row, column } => {
                write!(f, "line {line}, cell {}{row}", column_letters(column))
            }
            Self::Object(row) => write!(f, "row {row}"),
        }
    }
}

fn column_letters(column: usize) -> String {
    match column.checked_sub(1) {
        None => String::new(),
        Some(index) => {
            let last = char::from(b'A' + (index % 26) as u8);
            format!("{}{last}", column_letters(index / 26))
        }
    }
}

/// An [`ImportError`] that does not know its file's name yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    place: Place,
    message: String,
}

impl Fault {
    pub(super) fn at(place: Place, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { place, message }
    }

    pub(super) fn whole(message: impl Into<String>) -> Self {
        Self::at(Place::File, message)
    }

    pub(super) fn in_file(self, file: &str) -> ImportError {
        let file = file.to_owned();
        ImportError { file, fault: self }
    }
}

/// The file's own text in a message: in backticks, on one line, and short.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 100;
        write!(f, "`")?;
        for (index, c) in self.0.chars().enumerate() {
            match c {
                _ if index == SHOWN => return write!(f, "…`"),
                _ if c.is_control() => write!(f, "{}", c.escape_default())?,
                _ => write!(f, "{c}")?,
            }
        }
        write!(f, "`")
    }
}
