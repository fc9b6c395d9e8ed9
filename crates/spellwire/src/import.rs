//! Reads Unreal's data files: curve tables, tag lists and attribute tables.
//!
//! Each function takes a file's name and bytes, and touches no file itself.
//! Files may come straight from a spreadsheet, with its encoding, separators and decimal marks.
//!
//! ```
//! let table = "---;1;10\nFire Bolt;5;41,5\n";
//! let curves = spellwire::import::curves("CT_Damage.csv", table.as_bytes())?;
//! assert_eq!(curves[0].name, "Fire Bolt");
//! assert_eq!(curves[0].keys, [(1.0, 5.0), (10.0, 41.5)]);
//! # Ok::<(), spellwire::import::ImportError>(())
//! ```

mod attribute;
mod curve;
mod error;
mod header;
mod ini;
mod json;
mod number;
mod sheet;
mod table;
mod tag;
mod text;

pub use attribute::Attribute;
pub use curve::Curve;
pub use error::ImportError;
pub use tag::{Redirect, Tag, TagList};

use error::Fault;
use table::{Kind, Table};

/// The largest file that can be imported.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// The most cells that one table may have.
pub const MAX_CELLS: usize = 1_000_000;

/// What a file turned out to hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Imported {
    /// A curve table.
    Curves(Vec<Curve>),
    /// A tag ini file or a tag table.
    Tags(TagList),
    /// An `AttributeMetaData` table.
    Attributes(Vec<Attribute>),
}

/// Reads a file of any of the three kinds, telling them apart by content.
///
/// # Errors
///
/// If any part of the file cannot be read, or could be read in two ways.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Imported, ImportError> {
    read_any(file_name, bytes).map_err(|fault| fault.in_file(file_name))
}

/// Reads a curve table, as CSV or JSON.
///
/// # Errors
///
/// As [`read`], and if the file is of another kind.
pub fn curves(file_name: &str, bytes: &[u8]) -> Result<Vec<Curve>, ImportError> {
    match read(file_name, bytes)? {
        Imported::Curves(curves) => Ok(curves),
        other @ (Imported::Tags(_) | Imported::Attributes(_)) => {
            Err(other.instead_of(Kind::Curves).in_file(file_name))
        }
    }
}

/// Reads a tag ini file, or a tag table as CSV or JSON.
///
/// # Errors
///
/// As [`read`], and if the file is of another kind.
pub fn tags(file_name: &str, bytes: &[u8]) -> Result<TagList, ImportError> {
    match read(file_name, bytes)? {
        Imported::Tags(tags) => Ok(tags),
        other @ (Imported::Curves(_) | Imported::Attributes(_)) => {
            Err(other.instead_of(Kind::Tags).in_file(file_name))
        }
    }
}

/// Reads an attribute table, as CSV or JSON.
///
/// # Errors
///
/// As [`read`], and if the file is of another kind.
pub fn attributes(file_name: &str, bytes: &[u8]) -> Result<Vec<Attribute>, ImportError> {
    match read(file_name, bytes)? {
        Imported::Attributes(attributes) => Ok(attributes),
        other @ (Imported::Curves(_) | Imported::Tags(_)) => {
            Err(other.instead_of(Kind::Attributes).in_file(file_name))
        }
    }
}

fn read_any(file_name: &str, bytes: &[u8]) -> Result<Imported, Fault> {
    let extension = file_name
        .rsplit_once('.')
        .map(|(_, end)| end.to_lowercase());
    if let Some(binary @ ("uasset" | "xlsx" | "xls" | "ods")) = extension.as_deref() {
        return Err(Fault::whole(format!(
            "a .{binary} file cannot be imported; export the table as CSV"
        )));
    }
    let text = text::decode(bytes)?;
    match extension.as_deref() {
        Some("ini") => ini::read(&text).map(Imported::Tags),
        Some("json") => from_table(&json::read(&text)?),
        Some("csv" | "tsv") => from_table(&sheet::read(&text)?),
        _ if ini::has_tag_section(&text) => ini::read(&text).map(Imported::Tags),
        _ if text.trim_start().starts_with('[') => from_table(&json::read(&text)?),
        _ => from_table(&sheet::read(&text)?),
    }
}

fn from_table(table: &Table) -> Result<Imported, Fault> {
    Ok(match table.kind {
        Kind::Curves => Imported::Curves(curve::from_table(table)?),
        Kind::Tags => Imported::Tags(tag::from_table(table)?),
        Kind::Attributes => Imported::Attributes(attribute::from_table(table)?),
    })
}

impl Imported {
    fn instead_of(&self, wanted: Kind) -> Fault {
        let found = match self {
            Self::Curves(_) => Kind::Curves,
            Self::Tags(_) => Kind::Tags,
            Self::Attributes(_) => Kind::Attributes,
        };
        Fault::whole(format!("this is {found}, not {wanted}"))
    }
}
