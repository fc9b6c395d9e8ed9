//! `extends` and `abstract`: each definition is made whole before anything reads it.

use std::collections::{BTreeMap, BTreeSet};

use super::merge::Sections;
use super::shape::ability::ABILITY;
use super::shape::effect::EFFECT;
use super::shape::ruleset::ARCHETYPE;
use crate::source::document::{KeyValue, Node, Value};
use crate::source::limits::MAX_INHERITED;
use crate::source::report::{Diagnostics, Problem, circle};
use crate::source::shape::Shape;
use crate::source::span::{Heir, Word};
use crate::source::table::{Field, Section};

/// The definitions that extend another, with all that they inherit: for each of
/// [`extendable`], by name.
pub(super) struct Heirs([BTreeMap<String, Node>; 3]);

fn extendable<'s, 'a>(
    sections: &'s mut Sections<'a>,
) -> [(&'s mut Section<'a>, &'static Shape); 3] {
    [
        (&mut sections.effects, &EFFECT),
        (&mut sections.abilities, &ABILITY),
        (&mut sections.archetypes, &ARCHETYPE),
    ]
}

impl Heirs {
    /// Also takes the abstract definitions out of the sections.
    pub fn of(sections: &mut Sections, report: &Diagnostics) -> Self {
        let (mut copied, errors) = (0, report.error_count());
        let heirs = extendable(sections).map(|(section, shape)| {
            let mut family = Family {
                parents: parents(section, shape),
                whole: BTreeMap::new(),
                section,
                copied: &mut copied,
                report,
            };
            family.section.keys().for_each(|name| family.complete(name));
            let Family { parents, whole, .. } = family;
            let extended = parents.values().map(|it| it.text).collect();
            section.retain(|_, field| !take_abstract(*field, shape, &extended));
            whole
        });
        if report.error_count() > errors {
            report.note_missing_definitions();
        }
        Self(heirs)
    }

    /// Puts each whole definition in the place of the written one.
    pub fn replace_in<'a>(&'a self, sections: &mut Sections<'a>) {
        for ((section, _), whole) in extendable(sections).into_iter().zip(&self.0) {
            for (name, node) in whole {
                if let Some(field) = section.get_mut(name.as_str()) {
                    field.node = node;
                }
            }
        }
    }
}

fn parents<'a>(section: &Section<'a>, shape: &Shape) -> BTreeMap<&'a str, Word<'a>> {
    let parent = |field: &Field<'a>| {
        let parent = field.child(field.node.entry("extends")?).word()?;
        if !section.contains_key(parent.text) {
            return field.report.unknown(
                parent.span,
                shape.name,
                parent.text,
                section.keys().copied(),
            );
        }
        Some((field.key.text, parent))
    };
    section.values().filter_map(parent).collect()
}

/// Whether a definition is abstract. It is compiled only as part of its heirs, so its keys are
/// checked here.
fn take_abstract(field: Field, shape: &'static Shape, extended: &BTreeSet<&str>) -> bool {
    let flag = field.node.entry("abstract");
    if flag.and_then(|it| field.child(it).bool()) != Some(true) {
        return false;
    }
    let name = field.key;
    field.table(shape);
    field.report.note_abstract(shape.name, name.text);
    if !extended.contains(name.text) {
        let message = format!(
            "the abstract {} `{}` is never extended",
            shape.name, name.text
        );
        let hint = format!("give another `extends = \"{}\"`, or remove it", name.text);
        field
            .report
            .warn(Problem::new(name.span, message).hint(hint));
    }
    true
}

/// The definitions of one kind.
struct Family<'s, 'a> {
    section: &'s Section<'a>,
    parents: BTreeMap<&'a str, Word<'a>>,
    whole: BTreeMap<String, Node>,
    copied: &'s mut usize,
    report: &'s Diagnostics,
}

impl<'a> Family<'_, 'a> {
    /// Makes a definition whole, after its ancestors. Their line may be long, so nothing recurses.
    fn complete(&mut self, mut name: &'a str) {
        let (mut line, mut places) = (Vec::new(), BTreeMap::new());
        while !self.whole.contains_key(name)
            && let Some(parent) = self.parents.get(name).copied()
        {
            places.insert(name, line.len());
            line.push(name);
            if let Some(&start) = places.get(parent.text) {
                let message = format!(
                    "`{}` extends itself, in the cycle {}",
                    parent.text,
                    circle(&line[start..])
                );
                self.report
                    .error(Problem::new(parent.span, message).hint("remove one `extends`"));
                line.pop();
                self.whole
                    .insert(name.into(), self.section[name].node.clone());
            } else {
                name = parent.text;
            }
        }
        for name in line.into_iter().rev() {
            let whole = self.inherit(name);
            self.whole.insert(name.into(), whole);
        }
    }

    fn inherit(&mut self, name: &str) -> Node {
        let (own, parent) = (self.section[name].node, self.parents[name]);
        if *self.copied > MAX_INHERITED {
            return own.clone();
        }
        let inherited = self
            .whole
            .get(parent.text)
            .unwrap_or(self.section[parent.text].node);
        inherited
            .visit(&mut |node| *self.copied += 1 + node.as_str().map_or(0, |it| it.len() / 64));
        if *self.copied > MAX_INHERITED {
            let message =
                format!("definitions inherit more values than the limit of {MAX_INHERITED}");
            self.report
                .error(Problem::new(parent.span, message).hint("extend smaller definitions"));
        }
        let entries = inherited
            .entries()
            .iter()
            .filter(|it| &*it.key != "abstract");
        merged(entries, own, self.report.heir(name, parent.span))
    }
}

fn merged<'n>(inherited: impl Iterator<Item = &'n KeyValue>, own: &Node, heir: Heir) -> Node {
    let mut own_entries: BTreeMap<_, _> = own.entries().iter().map(|it| (&*it.key, it)).collect();
    let mut entries: Vec<_> = inherited
        .map(|old| match own_entries.remove(&*old.key) {
            Some(new) if new.node.is_table() && old.node.is_table() => KeyValue {
                key: new.key.clone(),
                key_span: new.key_span,
                node: merged(old.node.entries().iter(), &new.node, heir),
            },
            Some(new) => new.clone(),
            None => {
                let mut copy = old.clone();
                copy.pass_to(heir);
                copy
            }
        })
        .collect();
    let added = own
        .entries()
        .iter()
        .filter(|it| own_entries.contains_key(&*it.key));
    entries.extend(added.cloned());
    Node {
        span: own.span,
        value: Value::Table(entries.into()),
    }
}
