//! From text to checked rules.
//!
//! [`files`] gathers and parses the text, [`sections`] merges the files, [`names`] numbers what
//! they define, [`define`] compiles each definition, and [`check`] looks at the whole. A fault
//! never stops a stage: it goes to the [`report`], and what it spoiled reads as absent.

mod allowance;
mod builder;
mod check;
mod define;
mod diagnostic;
mod disk;
mod document;
mod extent;
mod files;
mod fingerprint;
mod limits;
mod loader;
mod names;
mod report;
mod schema;
mod scope;
mod sections;
mod shape;
mod sources;
mod step;
mod suggest;
mod syntax;
mod table;
pub mod trial;

use std::path::Path;
use std::str::FromStr;

pub use self::builder::RulesBuilder;
pub use self::diagnostic::{Diagnostic, LoadError};
use self::document::{Node, Span, Text, Value, Word};
use self::loader::Loader;
use self::names::Names;
use self::report::{Lines, Report};
use self::scope::{Scope, Site};
use self::sources::SourceFile;
pub use self::sources::Sources;
use self::table::Field;
use crate::formula::Who;
use crate::{Query, Rules};

/// Where a ruleset came from.
pub(crate) struct Origin {
    pub hash: u64,
    sources: Sources,
    warnings: Vec<Diagnostic>,
    names: Names,
}

impl Rules {
    /// Loads a TOML file, or a folder whose `*.toml` files are merged.
    ///
    /// # Errors
    /// With every mistake in the rules, or if a file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::builder().path(path).build()
    }

    /// Starts a ruleset that has several sources, [`Extensions`](crate::Extensions) or another
    /// tick rate.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }

    /// The likely slips that loading found, such as a tag that is tested but never granted.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.origin.warnings
    }

    /// The files that these rules were loaded from.
    pub fn sources(&self) -> &Sources {
        &self.0.origin.sources
    }

    /// Loads other sources with these rules' extensions, as a client does to follow a reload.
    ///
    /// # Errors
    /// With every mistake in the new rules.
    pub fn recompile(&self, sources: Sources) -> Result<Self, LoadError> {
        Self::builder()
            .sources(sources)
            .extensions(self.defs().extensions.clone())
            .build()
    }

    /// Compiles a formula to ask of a world. Each of `actors` can prefix a name in it, as in
    /// `goblin.Health`; [`Subjects`](crate::Subjects) says whom they stand for.
    ///
    /// # Errors
    /// If the formula is malformed, or names something that the rules do not have.
    pub fn query(&self, formula: &str, actors: &[&str]) -> Result<Query, LoadError> {
        let report = Report::default();
        let node = Node {
            span: Span::new(0, 0..formula.len()),
            value: Value::Text(Text::bare(formula)),
        };
        let key = Word {
            text: "formula",
            span: node.span,
        };
        let loader = Loader::reopen(&report, &self.0.origin.names, self.defs());
        let actors = (0..)
            .zip(actors)
            .map(|(index, name)| (*name, index))
            .collect();
        let mut scope = Scope::new(&loader, "query")
            .with_source(Who::Holder)
            .with_actors(&actors);
        let compiled = scope.formula(
            Field {
                key,
                node: &node,
                report: &report,
            },
            Site::QUERY,
        );
        let file = SourceFile {
            name: key.text.into(),
            text: formula.into(),
        };
        report.finish(&Lines::new(&[file])).map(|_| Query(compiled))
    }

    /// The JSON Schema of rules files, which gives a TOML editor completion and hover help.
    pub fn json_schema() -> String {
        schema::json_schema()
    }
}

/// Loads a ruleset from the text of one file.
///
/// ```
/// let rules: spellwire::Rules = "attributes.Health = 100".parse()?;
/// assert!(rules.attribute("Health").is_ok());
/// # Ok::<(), spellwire::LoadError>(())
/// ```
impl FromStr for Rules {
    type Err = LoadError;

    fn from_str(text: &str) -> Result<Self, LoadError> {
        Self::builder().text("rules.toml", text).build()
    }
}
