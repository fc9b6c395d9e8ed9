//! A ruleset's reference as one self-contained page. Every name passes through the template's
//! escaping.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use spellwire::{Definition, LinkKind, Rules};

use super::entry::{Entry, SECTIONS, section_of};
use super::sheet::Sheet;
use crate::terminal::Plain;

/// The page fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const GENERATOR: &str = "spellwire describe";

/// For each definition, the others under each caption, such as "Applied by".
type Related = BTreeMap<Definition, BTreeMap<(bool, &'static str), Vec<Definition>>>;

pub fn is_start_of_reference(start: &str) -> bool {
    start.contains(&html! { meta name="generator" content=(GENERATOR); }.into_string())
}

pub fn render(rules: &Rules, title: &str, entries: &[Entry]) -> String {
    let related = related(rules);
    let sections = SECTIONS.map(|name| {
        (
            name,
            Vec::from_iter(entries.iter().filter(|it| section_of(it.of) == name)),
        )
    });
    let sections = || sections.iter().filter(|(_, entries)| !entries.is_empty());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (Plain(title)) }
                style { (PreEscaped(include_str!("../../page.css"))) (PreEscaped(include_str!("page/style.css"))) }
            }
            body {
                h1 { (Plain(title)) }
                p { "Numbers are for a freshly spawned actor. A " q { "?" } " stands for one that needs a roll, a target or a caller's value." }
                nav {
                    input #search type="search" placeholder="Search names, tags and texts" aria-label="Search" autofocus;
                    @for (name, entries) in sections() {
                        a href={ "#" (name) } { (name) " " span data-counts=(name) { (entries.len()) } }
                    }
                }
                @for (name, entries) in sections() {
                    section id=(name) {
                        h2 { (name) }
                        div.cards { @for entry in entries { (card(rules, entry, &related)) } }
                    }
                }
                p #nothing hidden { "Nothing matches." }
                script { (PreEscaped(include_str!("page/search.js"))) }
            }
        }
    };
    page.into_string()
}

fn related(rules: &Rules) -> Related {
    let mut related = Related::new();
    for link in rules.links() {
        let (forward, backward) = match link.kind {
            LinkKind::Applies => ("Applies", "Applied by"),
            LinkKind::Grants => ("Grants", "Granted by"),
            LinkKind::Starts => ("Starts", "Started by"),
            LinkKind::Summons => ("Summons", "Summoned by"),
            _ => ("Uses", "Used by"),
        };
        let mut add = |of, caption, other| {
            related
                .entry(of)
                .or_default()
                .entry(caption)
                .or_default()
                .push(other)
        };
        add(link.from, (false, forward), link.to);
        add(link.to, (true, backward), link.from);
    }
    related
}

/// Any name, as part of a URL.
fn anchor(rules: &Rules, of: Definition) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '.' {
            c.to_string()
        } else {
            format!("_{:x}_", u32::from(c))
        }
    };
    format!(
        "{}-{}",
        section_of(of),
        String::from_iter(of.name(rules).chars().map(plain))
    )
}

fn link(rules: &Rules, to: Definition) -> Markup {
    let name = Plain(to.name(rules));
    html! {
        @if SECTIONS.contains(&section_of(to)) { a href={ "#" (anchor(rules, to)) } { (name) } } @else { (name) }
    }
}

fn card(rules: &Rules, entry: &Entry, related: &Related) -> Markup {
    let first = &entry.sheets[0];
    let tags = match entry.of {
        Definition::Ability(id) => rules.ability_tags(id),
        Definition::Effect(id) => rules.effect_tags(id),
        _ => &[],
    };
    let texts_differ = entry
        .sheets
        .iter()
        .any(|it| it.display.text() != first.display.text());
    html! {
        article id=(anchor(rules, entry.of)) {
            h3 {
                (Plain(entry.of.name(rules)))
                @for &tag in tags { " " span.tag { (Plain(rules.name(tag))) } }
            }
            @if let Some(text) = first.display.text() { p.text { (text) } }
            @if texts_differ {
                details {
                    summary { "The text at other levels" }
                    @for sheet in &entry.sheets[1..] {
                        p.text { b { (sheet.level.unwrap_or_default()) ". " } (sheet.display.text().unwrap_or_default()) }
                    }
                }
            }
            (numbers(&entry.sheets))
            dl.related {
                @for (key, value) in first.notes() { dt { (Plain(key)) " " } dd { (value) " " } }
                @for ((_, caption), others) in related.get(&entry.of).into_iter().flatten() {
                    dt { (caption) " " }
                    dd { @for (at, &other) in others.iter().enumerate() { @if at > 0 { ", " } (link(rules, other)) } " " }
                }
                @if let Some(model) = entry.model.filter(|&it| entry.of != it.into()) {
                    dt { "Numbers for " } dd { (link(rules, model.into())) }
                }
            }
        }
    }
}

/// Those that change with the level as a table, and the others as a list.
fn numbers(sheets: &[Sheet]) -> Markup {
    // Two modifiers may share a label, and a step may come into play only at some levels.
    let mut rows = Vec::<(&str, Vec<Option<&str>>)>::new();
    for (column, sheet) in sheets.iter().enumerate() {
        for (label, value) in &sheet.rows {
            let at = rows
                .iter()
                .position(|(known, cells)| known == label && cells[column].is_none());
            let at = at.unwrap_or_else(|| {
                rows.push((label, vec![None; sheets.len()]));
                rows.len() - 1
            });
            rows[at].1[column] = Some(value);
        }
    }
    let (steady, changing): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|(_, cells)| cells.iter().all(|it| *it == cells[0]));
    html! {
        @if !changing.is_empty() {
            div.scrolls { table {
                tr { th { "level " } @for sheet in sheets { th { (sheet.level.unwrap_or_default()) " " } } }
                @for (label, cells) in changing {
                    tr { td { (Plain(label)) " " } @for cell in cells { td { (cell.unwrap_or("–")) " " } } }
                }
            } }
        }
        @if !steady.is_empty() {
            dl.numbers {
                @for (label, cells) in steady { div { dt { (Plain(label)) " " } dd { (cells[0].unwrap_or("–")) " " } } }
            }
        }
    }
}
