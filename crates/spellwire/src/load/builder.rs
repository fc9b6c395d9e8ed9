//! Says what to load, and runs the stages of loading.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::define::{self, Imports};
use super::inherit::Heirs;
use super::merge::{self, Sections};
use super::read::{Disk, FetchedFiles, Fetching, FileSystem, Files, Wanted};
use super::scenario::Scripts;
use super::{check, display, hash};
use crate::lang::loader::Loader;
use crate::lang::names::Names;
use crate::rules::{Definition, Definitions, Origin, Shown};
use crate::source::files::SourceFile;
use crate::source::report::{Diagnostics, Lines};
use crate::source::table::Field;
use crate::{Extensions, LoadError, Rules, Sources, TickRate};

/// Gathers the parts of a ruleset, which are merged as the files of a folder are.
///
/// ```
/// use spellwire::{Extensions, Rules};
///
/// let rules = Rules::builder()
///     .text("stats.toml", "attributes.Armor = 'twice(curve(Plate, 1))'")
///     .text("tables.toml", "import.curves = ['armor.csv']")
///     .import("armor.csv", "Name,1,2\nPlate,30,45")
///     .extensions(Extensions::new().with_function("twice", 1, |_, values| 2.0 * values[0]))
///     .build()?;
/// # Ok::<(), spellwire::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RulesBuilder {
    paths: Vec<PathBuf>,
    given: Sources,
    extensions: Extensions,
}

pub(super) struct Loaded {
    pub rules: Rules,
    pub scripts: Scripts,
}

impl RulesBuilder {
    /// Adds a TOML file or a folder of them, and whatever they import.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_owned());
        self
    }

    /// Adds a TOML file from memory. Messages call it `name`. It can import only what
    /// [`import`](Self::import) gives, and include only other such files.
    pub fn text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.given.files.push(SourceFile {
            name: name.into(),
            text: text.into(),
        });
        self
    }

    /// Gives the content of a file that an `[import]` table names. If `rules/main.toml` imports
    /// `tables/armor.csv`, then `name` is `rules/tables/armor.csv`.
    pub fn import(mut self, name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        self.given.imports.insert(name.into(), content.into());
        self
    }

    /// Adds everything that other rules were loaded from, their tick rate included.
    pub fn sources(mut self, sources: Sources) -> Self {
        self.given.files.extend(sources.files);
        self.given.imports.extend(sources.imports);
        self.given.tick_rate = self.given.tick_rate.or(sources.tick_rate);
        self
    }

    /// Sets the functions, steps and target checks that the rules may name.
    pub fn extensions(mut self, extensions: Extensions) -> Self {
        self.extensions = extensions;
        self
    }

    /// Replaces the files' `tick_rate`.
    pub fn tick_rate(mut self, rate: TickRate) -> Self {
        self.given.tick_rate = Some(rate.get());
        self
    }

    /// Reads, checks and compiles the rules.
    ///
    /// # Errors
    /// With every mistake in the rules, or if a file cannot be read.
    pub fn build(self) -> Result<Rules, LoadError> {
        self.load(&Disk).map(|loaded| loaded.rules)
    }

    /// What [`build_from`](Self::build_from) needs beside `files`, as far as they tell. Insert an
    /// answer for each, even a failure, and ask again until nothing is wanted.
    ///
    /// A [path](Self::path) that ends in `.toml` is taken for a file, and any other for a folder.
    pub fn wanted(&self, files: &FetchedFiles) -> Vec<Wanted> {
        let (fetching, report) = (Fetching::new(files), Diagnostics::default());
        let mut files = Files::gather(&self.paths, self.given.clone(), &fetching, &report);
        if files.is_complete() {
            let documents = std::mem::take(&mut files.documents);
            Imports::read(
                &Sections::merge(&documents, &report),
                &documents,
                &mut files,
            );
        }
        fetching.into_wanted()
    }

    /// As [`build`](Self::build), with `files` in place of the disk.
    ///
    /// # Errors
    /// With every mistake in the rules, or if a file failed or is still [wanted](Self::wanted).
    pub fn build_from(self, files: &FetchedFiles) -> Result<Rules, LoadError> {
        self.load(&Fetching::new(files)).map(|loaded| loaded.rules)
    }

    pub(super) fn load(self, file_system: &dyn FileSystem) -> Result<Loaded, LoadError> {
        let report = Diagnostics::default();
        let mut files = Files::gather(&self.paths, self.given, file_system, &report);
        let is_readable = files.is_complete() && merge::check_format(&files.documents, &report);
        let compiled = is_readable.then(|| compile(&mut files, &self.extensions, &report));
        let warnings = report
            .finish(&Lines::new(&files.sources.files))
            .map_err(|error| LoadError {
                searched: files.searched.clone(),
                ..error
            })?;
        let Compiled {
            defs,
            names,
            shown,
            hash,
            scripts,
        } = compiled.expect("unreadable files have been reported");
        let origin = Origin {
            hash,
            sources: files.sources,
            imported: files.imported,
            searched: files.searched,
            warnings,
            names,
            shown,
        };
        Ok(Loaded {
            rules: Rules::new(defs, origin),
            scripts,
        })
    }
}

struct Compiled {
    defs: Definitions,
    names: Names,
    shown: BTreeMap<Definition, Shown>,
    hash: u64,
    scripts: Scripts,
}

fn compile(files: &mut Files, extensions: &Extensions, report: &Diagnostics) -> Compiled {
    let documents = std::mem::take(&mut files.documents);
    let mut sections = Sections::merge(&documents, report);
    let mut imports = Imports::read(&sections, &documents, files);
    let rows = std::mem::take(&mut imports.archetypes);
    let row_fields = rows
        .values()
        .map(|(row, _)| (&*row.key, Field::of(row, report)));
    sections.archetypes.extend(row_fields);
    let heirs = Heirs::of(&mut sections, report);
    heirs.replace_in(&mut sections);
    let names = define::names(&sections, &imports, report);
    let loader = Loader::new(report, &names, extensions);
    let mut defs = define::all(&loader, &sections, imports);
    if let Some(rate) = files.sources.tick_rate.and_then(TickRate::new) {
        defs.tick_rate = rate;
    }
    let mut scripts = Scripts::read(&loader, &sections, &defs);
    loader.close_tags();
    let shown = display::all(&loader, &sections, &defs);
    check::unused::check(&loader, &documents);
    defs.tags = loader.take_tags();
    check::whole(&loader, &mut defs, scripts.specs());
    let hash = hash::of(&documents, rows.values().map(|(row, _)| row), &defs);
    Compiled {
        defs,
        names,
        shown,
        hash,
        scripts,
    }
}
