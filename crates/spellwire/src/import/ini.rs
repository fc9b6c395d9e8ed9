//! Unreal's tag ini files, whose lists are built up by `+`, `.`, `-` and `!` lines.

use std::collections::HashMap;

use super::error::{Fault, Place, Quoted};
use super::table::Cell;
use super::tag::{self, TagList};
use super::text::trim;

pub(super) fn has_tag_section(text: &str) -> bool {
    text.lines().map(trim).any(is_tag_section)
}

fn is_tag_section(line: &str) -> bool {
    line.starts_with('[') && line.to_lowercase().contains("/script/gameplaytags.")
}

pub(super) fn read(text: &str) -> Result<TagList, Fault> {
    let (mut tags, mut redirects, mut tables) = (List::default(), List::default(), List::default());
    // Lines pasted without their section's heading still count.
    let mut in_section = true;
    for (line, number) in text.lines().map(trim).zip(1..) {
        if line.starts_with('[') {
            in_section = is_tag_section(line);
        }
        if !in_section || line.starts_with([';', '#', '[']) {
            continue;
        }
        let place = Place::Line(number);
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let (prefix, value) = (key.chars().next(), trim(value));
        let name = trim(key.trim_start_matches(['+', '.', '-', '!'])).to_lowercase();
        match name.as_str() {
            "gameplaytaglist" | "restrictedgameplaytaglist" => {
                tags.edit(prefix, place, || pair(value, "Tag", "DevComment"))?;
            }
            "gameplaytagredirects" => {
                redirects.edit(prefix, place, || pair(value, "OldTagName", "NewTagName"))?;
            }
            "gameplaytagtablelist" => {
                let asset = value.trim_matches('"').to_owned();
                tables.edit(prefix, place, || Ok((asset, String::new())))?;
            }
            _ if name.starts_with("gameplaytaglist") || line.contains("(Tag=") => {
                let message = format!("expected `+GameplayTagList=(…)`, found {}", Quoted(line));
                return Err(Fault::at(place, message));
            }
            _ => {}
        }
    }
    if tags.entries.is_empty() && redirects.entries.is_empty() && !has_tag_section(text) {
        return Err(Fault::whole(
            "there is no `[/Script/GameplayTags.…]` section, so this is not a tag file",
        ));
    }
    let declared = tags.into_cells().map(|(name, note)| (name, note.text));
    let (redirects, removed) = tag::follow(&redirects.into_cells().collect::<Vec<_>>())?;
    Ok(TagList {
        tags: tag::distinct(declared.collect())?,
        redirects,
        removed,
        tables: tables.into_cells().map(|(asset, _)| asset.text).collect(),
    })
}

type Pair = (String, String);

#[derive(Default)]
struct List {
    entries: Vec<Option<(Pair, Place)>>,
    /// Where each distinct entry's copies are, so that no line searches the list.
    copies: HashMap<Pair, Vec<usize>>,
}

impl List {
    fn edit(
        &mut self,
        prefix: Option<char>,
        place: Place,
        entry: impl FnOnce() -> Result<Pair, String>,
    ) -> Result<(), Fault> {
        if prefix == Some('!') {
            *self = Self::default();
            return Ok(());
        }
        let entry = entry().map_err(|message| Fault::at(place, message))?;
        let folded = (entry.0.to_lowercase(), entry.1.to_lowercase());
        let copies = self.copies.entry(folded).or_default();
        match prefix {
            Some('+') if !copies.is_empty() => {}
            Some('-') => {
                if let Some(index) = copies.pop() {
                    self.entries[index] = None;
                }
            }
            _ => {
                copies.push(self.entries.len());
                self.entries.push(Some((entry, place)));
            }
        }
        Ok(())
    }

    fn into_cells(self) -> impl Iterator<Item = (Cell, Cell)> {
        let entries = self.entries.into_iter().flatten();
        entries.map(|((a, b), place)| (Cell { text: a, place }, Cell { text: b, place }))
    }
}

/// Two members of `(Key="text",Other=word)`. One that is absent reads as empty.
fn pair(value: &str, first: &str, second: &str) -> Result<Pair, String> {
    let malformed = || format!("expected `({first}=\"…\",…)`, found {}", Quoted(value));
    let mut rest = value.strip_prefix('(').ok_or_else(malformed)?;
    let mut pair = Pair::default();
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix(')') {
            let ends = after.is_empty() || after.trim_start().starts_with([';', '#']);
            return if ends { Ok(pair) } else { Err(malformed()) };
        }
        let (key, after) = rest.split_once('=').ok_or_else(malformed)?;
        let (text, after) = member_value(after.trim_start()).ok_or_else(malformed)?;
        if trim(key).eq_ignore_ascii_case(first) {
            pair.0 = trim(&text).to_owned();
        } else if trim(key).eq_ignore_ascii_case(second) {
            pair.1 = trim(&text).to_owned();
        }
        rest = match after.trim_start() {
            end if end.starts_with(')') => end,
            more => more.strip_prefix(',').ok_or_else(malformed)?,
        };
    }
}

/// A quoted or bare value, and what follows it.
fn member_value(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (bare, rest) = text.split_at(text.find([',', ')'])?);
        return Some((bare.to_owned(), rest));
    };
    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next()? {
            '"' => return Some((value, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                escaped @ ('"' | '\'' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }
}
