//! Reads Unreal's data files: curve tables, tag lists, attribute tables and data tables.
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

mod archetype;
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

pub use archetype::Archetype;
pub use attribute::Attribute;
pub use curve::Curve;
pub use error::ImportError;
pub use tag::{Redirect, Tag, TagList};

use error::Fault;
pub(crate) use table::plain_heading;
use table::{Kind, NotNamed, Table};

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
    /// Any other table with named columns.
    Archetypes(Vec<Archetype>),
}

/// Reads a file of any of the four kinds, telling them apart by content.
///
/// # Errors
///
/// If any part of the file cannot be read, or could be read in two ways.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Imported, ImportError> {
    let read = read_keyed(file_name, bytes).or_else(|fault| match read_named(file_name, bytes) {
        Ok(table) if archetype::is_meant(&table) => {
            archetype::from_table(table, &[], &|_| false).map(Imported::Archetypes)
        }
        Err(NotNamed::Faulty(fault)) => Err(fault),
        Ok(_) | Err(NotNamed::OfAnotherKind(_)) => Err(fault),
    });
    read.map_err(|fault| fault.in_file(file_name))
}

/// Reads a table with named columns, as CSV or JSON, without the columns in `ignore`.
///
/// # Errors
///
/// As [`read`], and if the file is of another kind.
pub fn archetypes(
    file_name: &str,
    bytes: &[u8],
    ignore: &[&str],
) -> Result<Vec<Archetype>, ImportError> {
    archetypes_for(file_name, bytes, ignore, &|_| false)
}

/// As [`archetypes`], where the columns that name an attribute must hold numbers.
pub(crate) fn archetypes_for(
    file_name: &str,
    bytes: &[u8],
    ignore: &[&str],
    is_attribute: &dyn Fn(&str) -> bool,
) -> Result<Vec<Archetype>, ImportError> {
    read_named(file_name, bytes)
        .map_err(|(NotNamed::Faulty(fault) | NotNamed::OfAnotherKind(fault))| fault)
        .and_then(|table| archetype::from_table(table, ignore, is_attribute))
        .map_err(|fault| fault.in_file(file_name))
}

/// Reads a curve table, as CSV or JSON.
///
/// # Errors
///
/// As [`read`], and if the file is of another kind.
pub fn curves(file_name: &str, bytes: &[u8]) -> Result<Vec<Curve>, ImportError> {
    match read_keyed(file_name, bytes).map_err(|fault| fault.in_file(file_name))? {
        Imported::Curves(curves) => Ok(curves),
        other @ (Imported::Tags(_) | Imported::Attributes(_) | Imported::Archetypes(_)) => {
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
    match read_keyed(file_name, bytes).map_err(|fault| fault.in_file(file_name))? {
        Imported::Tags(tags) => Ok(tags),
        other @ (Imported::Curves(_) | Imported::Attributes(_) | Imported::Archetypes(_)) => {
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
    match read_keyed(file_name, bytes).map_err(|fault| fault.in_file(file_name))? {
        Imported::Attributes(attributes) => Ok(attributes),
        other @ (Imported::Curves(_) | Imported::Tags(_) | Imported::Archetypes(_)) => {
            Err(other.instead_of(Kind::Attributes).in_file(file_name))
        }
    }
}

enum Syntax {
    Ini,
    Json,
    Sheet,
}

fn open(file_name: &str, bytes: &[u8]) -> Result<(Syntax, String), Fault> {
    let extension = file_name
        .rsplit_once('.')
        .map(|(_, end)| end.to_lowercase());
    if let Some(binary @ ("uasset" | "xlsx" | "xls" | "ods")) = extension.as_deref() {
        return Err(Fault::whole(format!(
            "a .{binary} file cannot be imported; export the table as CSV"
        )));
    }
    let text = text::decode(bytes)?;
    let syntax = match extension.as_deref() {
        Some("ini") => Syntax::Ini,
        Some("json") => Syntax::Json,
        Some("csv" | "tsv") => Syntax::Sheet,
        _ if ini::has_tag_section(&text) => Syntax::Ini,
        _ if text.trim_start().starts_with('[') => Syntax::Json,
        _ => Syntax::Sheet,
    };
    Ok((syntax, text))
}

/// Reads a file whose kind shows in its keys, or in a `Tag` or `BaseValue` column.
fn read_keyed(file_name: &str, bytes: &[u8]) -> Result<Imported, Fault> {
    let table = match open(file_name, bytes)? {
        (Syntax::Ini, text) => return ini::read(&text).map(Imported::Tags),
        (Syntax::Json, text) => json::read(&text)?,
        (Syntax::Sheet, text) => sheet::read(&text)?,
    };
    Ok(match table.kind {
        Kind::Curves => Imported::Curves(curve::from_table(&table)?),
        Kind::Tags => Imported::Tags(tag::from_table(&table)?),
        Kind::Attributes => Imported::Attributes(attribute::from_table(&table)?),
        Kind::Archetypes => Imported::Archetypes(archetype::from_table(table, &[], &|_| false)?),
    })
}

fn read_named(file_name: &str, bytes: &[u8]) -> Result<Table, NotNamed> {
    match open(file_name, bytes).map_err(NotNamed::OfAnotherKind)? {
        (Syntax::Ini, _) => Err(NotNamed::OfAnotherKind(Fault::whole(
            "this is a tag list, not a table with named columns",
        ))),
        (Syntax::Json, text) => json::read(&text).map_err(NotNamed::OfAnotherKind),
        (Syntax::Sheet, text) => sheet::read_named(&text),
    }
}

impl Imported {
    fn instead_of(&self, wanted: Kind) -> Fault {
        let found = match self {
            Self::Curves(_) => Kind::Curves,
            Self::Tags(_) => Kind::Tags,
            Self::Attributes(_) => Kind::Attributes,
            Self::Archetypes(_) => Kind::Archetypes,
        };
        Fault::whole(format!("this is {found}, not {wanted}"))
    }
}
