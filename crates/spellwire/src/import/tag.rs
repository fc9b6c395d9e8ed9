//! Tag lists: checked names, each once, and redirects followed to their end.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::error::{Fault, Quoted};
use super::table::{Cell, TAG_COLUMN, Table};

/// The contents of a tag ini file or a tag table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TagList {
    /// Each declared tag once, in the file's order. Parents are implied.
    pub tags: Vec<Tag>,
    /// Old names that stand for new ones.
    pub redirects: Vec<Redirect>,
    /// Names that are redirected to nothing, as Unreal does with a tag that was removed.
    pub removed: Vec<String>,
    /// The tag table assets that the file points to, which hold more tags.
    pub tables: Vec<String>,
}

/// A declared tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tag {
    /// The dotted name, as first written.
    pub name: String,
    /// Its `DevComment`, which may be empty.
    pub comment: String,
}

/// A renamed tag.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Redirect {
    /// The name that data may still use.
    pub old: String,
    /// What it means today, after every later renaming.
    pub new: String,
}

pub(super) fn from_table(table: &Table) -> Result<TagList, Fault> {
    let mut declared = Vec::new();
    for row in &table.rows {
        let comment = row.field("DevComment")?.map(|field| &field.value.text);
        let name = row.required(TAG_COLUMN)?.value.clone();
        declared.push((name, comment.cloned().unwrap_or_default()));
    }
    Ok(TagList {
        tags: distinct(declared)?,
        ..TagList::default()
    })
}

/// Keeps each tag's first spelling and first comment.
pub(super) fn distinct(declared: Vec<(Cell, String)>) -> Result<Vec<Tag>, Fault> {
    let mut positions = HashMap::new();
    let mut tags = Vec::new();
    for (name, comment) in declared {
        check_name(&name)?;
        match positions.entry(name.text.to_lowercase()) {
            Entry::Vacant(entry) => {
                entry.insert(tags.len());
                let name = name.text;
                tags.push(Tag { name, comment });
            }
            Entry::Occupied(entry) => {
                let first = &mut tags[*entry.get()];
                if first.comment.is_empty() {
                    first.comment = comment;
                }
            }
        }
    }
    Ok(tags)
}

/// Turns `A → B, B → C` into `A → C, B → C`. Those that lead to nothing are the removed tags.
pub(super) fn follow(renamings: &[(Cell, Cell)]) -> Result<(Vec<Redirect>, Vec<String>), Fault> {
    let mut next: HashMap<String, &Cell> = HashMap::new();
    let mut olds = Vec::new();
    for (old, new) in renamings {
        check_name(old)?;
        if !folded(new).is_empty() {
            check_name(new)?;
        }
        if folded(old).is_empty() || folded(old) == folded(new) {
            continue;
        }
        match next.insert(folded(old), new) {
            None => olds.push(old),
            Some(first) if folded(first) == folded(new) => {}
            Some(first) => {
                let (name, other) = (Quoted(&old.text), Quoted(&first.text));
                let place = first.place;
                return Err(old.fault(format!("{name} already redirects to {other} on {place}")));
            }
        }
    }
    let (mut redirects, mut removed) = (Vec::new(), Vec::new());
    for old in olds {
        let (mut end, mut passed) = (old, Vec::new());
        while let Some(&further) = next.get(&folded(end)) {
            if passed.len() > next.len() {
                let name = Quoted(&old.text);
                return Err(old.fault(format!("the redirects from {name} go round in a cycle")));
            }
            passed.push(folded(end));
            end = further;
        }
        // Short cuts keep a long chain from being walked once for each link.
        next.extend(passed.into_iter().map(|name| (name, end)));
        let (old, new) = (old.text.clone(), end.text.clone());
        if folded(end).is_empty() {
            removed.push(old);
        } else {
            redirects.push(Redirect { old, new });
        }
    }
    Ok((redirects, removed))
}

/// Unreal writes the empty name as `None`.
fn folded(name: &Cell) -> String {
    let name = name.text.to_lowercase();
    if name == "none" { String::new() } else { name }
}

fn check_name(name: &Cell) -> Result<(), Fault> {
    let forbidden = |c: char| c.is_control() || matches!(c, '"' | '\'' | ',');
    let problem = match &name.text {
        text if text.is_empty() => return Err(name.fault("the tag is missing")),
        text if text.split('.').any(|part| part.trim().is_empty()) => "has an empty part",
        text if text.contains(forbidden) => "holds a quote, a comma or a control character",
        _ => return Ok(()),
    };
    Err(name.fault(format!("the tag {} {problem}", Quoted(&name.text))))
}
