//! What the editor shows of a project: its mistakes, and the names in it.

use serde::Serialize;
use spellwire::{
    AbilityId, ArchetypeId, AttributeId, Diagnostic, EffectId, LoadError, Named, Rules, TagId,
};
use tsify::Tsify;

use crate::lineup;
use crate::project::{self, FileKind, Project};

#[derive(Serialize, Tsify)]
pub struct Checked {
    problems: Vec<Problem>,
    /// The path and kind of each file.
    kinds: Vec<(String, FileKind)>,
    /// Absent while the ruleset has errors.
    outline: Option<Outline>,
}

#[derive(PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    is_error: bool,
    message: String,
    hint: Option<String>,
    path: String,
    /// From 1, as the column is.
    line: usize,
    /// In characters.
    column: usize,
}

#[derive(Serialize, Tsify)]
pub struct Outline {
    /// Those who can be played.
    heroes: Vec<String>,
    /// The archetypes that bots can play.
    bots: Vec<String>,
    attributes: Vec<String>,
    effects: Vec<String>,
    abilities: Vec<String>,
    archetypes: Vec<String>,
    tags: Vec<String>,
}

impl From<&Diagnostic> for Problem {
    fn from(found: &Diagnostic) -> Self {
        Self {
            is_error: found.is_error(),
            message: project::without_root(found.message()),
            hint: found.hint().map(project::without_root),
            path: project::path_of(found.file()).unwrap_or_default().into(),
            line: found.line().unwrap_or(1),
            column: found.column().unwrap_or(1),
        }
    }
}

/// Checks the ruleset, and the open file if that is a scenario or a simulation.
pub fn check(project: &Project) -> Checked {
    let ruleset = project.load(project.ruleset());
    let mut problems = problems_of(&ruleset);
    let is_script = |kind| matches!(kind, FileKind::Scenario | FileKind::Simulation);
    let open = project.file(&project.open);
    if open.is_some_and(|it| is_script(it.kind()) && it.path != project.ruleset()) {
        let mut more = problems_of(&project.load(&project.open));
        more.retain(|it| !problems.contains(it));
        problems.extend(more);
    }
    let kinds = project.files.iter().map(|it| (it.path.clone(), it.kind()));
    Checked {
        problems,
        kinds: kinds.collect(),
        outline: ruleset.ok().map(|rules| outline(project, &rules)),
    }
}

fn problems_of(loaded: &Result<Rules, LoadError>) -> Vec<Problem> {
    match loaded {
        Ok(rules) => rules.warnings().iter().map(Into::into).collect(),
        Err(error) => (error.errors().chain(error.warnings()))
            .map(Into::into)
            .collect(),
    }
}

fn outline(project: &Project, rules: &Rules) -> Outline {
    Outline {
        heroes: lineup::heroes(project, rules),
        bots: lineup::bots(rules),
        attributes: names::<AttributeId>(rules),
        effects: names::<EffectId>(rules),
        abilities: names::<AbilityId>(rules),
        archetypes: names::<ArchetypeId>(rules),
        tags: names::<TagId>(rules),
    }
}

fn names<Id: Named>(rules: &Rules) -> Vec<String> {
    rules.all::<Id>().map(|id| rules.name(id).into()).collect()
}
