//! From files to checked rules, in stages. Each imports only from those before it.
//!
//! | Stage | What it does |
//! |---|---|
//! | [`read`] | Gathers the files and parses their TOML |
//! | [`merge`] | Joins their tables by name |
//! | [`inherit`] | Gives each definition what it `extends` |
//! | [`define`] | Numbers the definitions, and compiles each with the [language](crate::lang) |
//! | [`scenario`] | Compiles a `[scenario]` or a `[simulation]` |
//! | [`display`] | Reads what the definitions show to players |
//! | [`check`] | Looks at the whole |
//!
//! [`builder`] runs them. [`shape`] lists the keys that they accept.

mod builder;
mod check;
mod define;
mod display;
mod hash;
mod inherit;
mod merge;
mod read;
mod scenario;
mod schema;
pub mod script;
mod shape;
mod share;

use std::path::Path;
use std::str::FromStr;

pub use self::builder::RulesBuilder;
pub use self::read::{FetchedFiles, Wanted};
use crate::formula::Who;
use crate::lang::loader::Loader;
use crate::lang::scope::{Allowed, Scope};
use crate::source::document::{Node, Text, Value};
use crate::source::files::SourceFile;
use crate::source::report::{Diagnostics, Lines};
use crate::source::span::{Span, Word};
use crate::source::table::Field;
use crate::{Diagnostic, LoadError, Query, Rules, Sources};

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

    /// The folders that the globs of `include` have looked through. A new file or folder in one of
    /// them may belong to the rules, so a program that reloads them watches these too.
    pub fn searched_folders(&self) -> impl Iterator<Item = &Path> {
        self.0.origin.searched.iter().map(|it| &**it)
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
        let actors = (0..)
            .zip(actors)
            .map(|(index, name)| (*name, index))
            .collect();
        self.compile_text("formula", formula, |loader, field| {
            let mut scope = Scope::new(loader, "query")
                .with_source(Who::Holder)
                .with_actors(&actors);
            Query(scope.formula(field, Allowed::QUERY))
        })
    }

    /// Compiles a text that is in no file against these rules. Messages call it `name`.
    fn compile_text<T>(
        &self,
        name: &str,
        text: &str,
        compile: impl FnOnce(&Loader, Field) -> T,
    ) -> Result<T, LoadError> {
        let (report, files) = (Diagnostics::default(), &self.sources().files);
        let node = Node {
            span: Span::new(files.len(), 0..text.len()),
            value: Value::Text(Text::bare(text)),
        };
        let key = Word {
            text: name,
            span: node.span,
        };
        let loader = Loader::reopen(
            &report,
            &self.0.origin.names,
            &self.defs().tags,
            &self.defs().extensions,
        );
        let compiled = compile(
            &loader,
            Field {
                key,
                node: &node,
                report: &report,
            },
        );
        let file = SourceFile {
            name: name.into(),
            text: text.into(),
        };
        report
            .finish(&Lines::new(files.iter().chain([&file])))
            .map(|_| compiled)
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
