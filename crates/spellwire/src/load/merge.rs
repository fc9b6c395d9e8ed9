//! The tables of all files, merged by name.

use super::read::Document;
use super::shape::ability::ALL_ABILITIES;
use super::shape::ruleset::{FILE, IMPORT};
use super::shape::space::{MOVEMENT, SPACE};
use crate::TickRate;
use crate::source::limits::MAX_DEFINITIONS;
use crate::source::report::{Diagnostics, Problem, defined_twice, too_many};
use crate::source::span::Span;
use crate::source::table::{Field, Section, Table};

/// The newest version of the file format.
const FORMAT: u32 = 1;

#[derive(Default)]
pub(super) struct Sections<'a> {
    pub tick_rate: TickRate,
    pub tags: Section<'a>,
    pub curves: Section<'a>,
    pub context: Section<'a>,
    pub formulas: Section<'a>,
    pub routines: Section<'a>,
    pub attributes: Section<'a>,
    pub effects: Section<'a>,
    pub abilities: Section<'a>,
    pub all_abilities: Section<'a>,
    pub archetypes: Section<'a>,
    pub phases: Section<'a>,
    /// Any file may add walls.
    pub spaces: Vec<Table<'a>>,
    pub movement: Section<'a>,
    pub imports: Vec<Table<'a>>,
    pub scenario: Option<Field<'a>>,
    pub simulation: Option<Field<'a>>,
}

impl<'a> Sections<'a> {
    pub fn merge(documents: &'a [Document], report: &'a Diagnostics) -> Self {
        let mut sections = Self::default();
        let mut rate: Option<(u32, Span)> = None;
        let mut script_rate = None;
        for document in documents {
            let Some(file) = Field::root(&document.root, report).table(&FILE) else {
                continue;
            };
            sections.add(file);
            let Some(field) = file.get("tick_rate") else {
                continue;
            };
            match (field.integer(1..=TickRate::MAX), rate) {
                (given, _) if document.is_script() => script_rate = given,
                (Some(given), Some((first, span))) if given != first => {
                    let message =
                        format!("`tick_rate` is {given} here, but {first} in another file");
                    let problem =
                        Problem::new(field.span(), message).related(span, "the other one");
                    report.error(problem.hint("keep one of them"));
                }
                (Some(given), _) => rate = Some((given, field.span())),
                (None, _) => {}
            }
        }
        let rate = script_rate.or(rate.map(|(rate, _)| rate));
        sections.tick_rate = rate.and_then(TickRate::new).unwrap_or_default();
        sections
    }

    fn add(&mut self, file: Table<'a>) {
        let named = [
            ("tags", &mut self.tags),
            ("curves", &mut self.curves),
            ("context", &mut self.context),
            ("formulas", &mut self.formulas),
            ("routines", &mut self.routines),
            ("attributes", &mut self.attributes),
            ("effects", &mut self.effects),
            ("abilities", &mut self.abilities),
            ("archetypes", &mut self.archetypes),
            ("phases", &mut self.phases),
        ];
        for (title, section) in named {
            insert_all(section, title, file.entries(title));
        }
        if let Some(table) = file.table("all_abilities", &ALL_ABILITIES) {
            insert_all(
                &mut self.all_abilities,
                "all_abilities",
                table.field.entries(),
            );
        }
        self.spaces.extend(file.table("space", &SPACE));
        if let Some(table) = file.table("movement", &MOVEMENT) {
            insert_all(&mut self.movement, "movement", table.field.entries());
        }
        self.imports.extend(file.table("import", &IMPORT));
        // A file comes after the ruleset that it names, and it is the last one that was asked for.
        if file.has("scenario") || file.has("simulation") {
            self.scenario = file.get("scenario");
            self.simulation = file.get("simulation");
        }
    }
}

fn insert_all<'a>(
    section: &mut Section<'a>,
    title: &str,
    entries: impl Iterator<Item = Field<'a>>,
) {
    for entry in entries {
        if let Some(first) = section.get(entry.key.text) {
            entry
                .report
                .error(defined_twice(title, entry.key, first.key.span));
        } else if section.len() == MAX_DEFINITIONS {
            return entry
                .report
                .error(too_many(entry.key.span, title, MAX_DEFINITIONS));
        } else {
            section.insert(entry.key.text, entry);
        }
    }
}

/// Whether every file has a format that can be read. Nothing else can be said of a newer one.
pub(super) fn check_format(documents: &[Document], report: &Diagnostics) -> bool {
    let mut is_readable = true;
    for document in documents {
        let root = Field::root(&document.root, report);
        if let Some(field) = document.root.entry("format").map(|entry| root.child(entry))
            && let Some(format) = field
                .integer(1..=u32::MAX)
                .filter(|&format| format > FORMAT)
        {
            let message = format!(
                "this file has format {format}, and this Spellwire reads only format {FORMAT}"
            );
            report.error(Problem::new(field.span(), message).hint("update Spellwire to load it"));
            is_readable = false;
        }
    }
    is_readable
}
