//! Loading rules from several files, with extensions and diagnostics.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, c_char, c_void};
use std::io::ErrorKind::NotFound;

use spellwire::{Diagnostic, Extensions, FetchedFiles, LoadError, Rules, RulesBuilder, Wanted};

use crate::*;

/// Gathers files and extensions, compiles them, and keeps what the compiler had to say.
#[derive(Debug)]
pub struct SwLoader(RefCell<Loader>);

#[derive(Debug, Default)]
struct Loader {
    files: BTreeMap<String, Vec<u8>>,
    extensions: Extensions,
    remarks: Vec<Remark>,
}

/// An error or a warning about rules. Its strings last until the loader builds again or is destroyed.
#[repr(C)]
#[derive(Debug)]
pub struct SwDiagnostic {
    /// The name of the file.
    pub file: *const c_char,
    /// What is wrong, in one line.
    pub message: *const c_char,
    /// The likely fix; it may be empty.
    pub hint: *const c_char,
    /// All of it as a compiler prints it, with the user's line and a mark under the word.
    pub text: *const c_char,
    /// The line, from 1; or 0 if the whole file is meant.
    pub line: usize,
    /// The column in characters, from 1; or 0.
    pub column: usize,
    /// False for a warning.
    pub is_error: SwBool,
}

/// A diagnostic, with the strings that C points at.
#[derive(Debug)]
struct Remark(Diagnostic, [CString; 4]);

impl Remark {
    fn new(it: &Diagnostic) -> Self {
        let whole = it.to_string();
        let texts = [it.file(), it.message(), it.hint().unwrap_or(""), &whole];
        Self(
            it.clone(),
            texts.map(|text| CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()),
        )
    }

    fn flatten(&self) -> SwDiagnostic {
        let [file, message, hint, text] = self.1.each_ref().map(|it| it.as_ptr());
        SwDiagnostic {
            file,
            message,
            hint,
            text,
            line: self.0.line().unwrap_or(0),
            column: self.0.column().unwrap_or(0),
            is_error: self.0.is_error().into(),
        }
    }
}

impl Loader {
    fn builder(&self) -> RulesBuilder {
        Rules::builder().extensions(self.extensions.clone())
    }

    fn build(&self, root: Option<&str>) -> Result<Rules, LoadError> {
        let all = self
            .files
            .keys()
            .map(String::as_str)
            .filter(|name| name.to_lowercase().ends_with(".toml"));
        let roots: Vec<_> = root.map_or_else(|| all.collect(), |root| vec![root]);
        let builder = roots.into_iter().fold(self.builder(), RulesBuilder::path);
        let mut fetched = FetchedFiles::new();
        while let round @ [_, ..] = &builder.wanted(&fetched)[..] {
            for wanted in round {
                match wanted {
                    Wanted::File(path) => {
                        fetched.insert_file(
                            path,
                            self.files.get(path).cloned().ok_or(NotFound.into()),
                        );
                    }
                    Wanted::Folder(path) => {
                        fetched.insert_folder(path, self.names_in(path).ok_or(NotFound.into()));
                    }
                }
            }
        }
        builder.build_from(&fetched)
    }

    fn names_in(&self, folder: &str) -> Option<Vec<String>> {
        let prefix = match folder.trim_end_matches('/') {
            "" | "." => String::new(),
            folder => format!("{folder}/"),
        };
        let below = self
            .files
            .range(prefix.clone()..)
            .map_while(|(path, _)| path.strip_prefix(&prefix));
        let names: BTreeSet<_> = below
            .filter_map(|path| path.split_inclusive('/').next())
            .collect();
        (!names.is_empty()).then(|| names.into_iter().map(String::from).collect())
    }

    fn conclude(&mut self, loaded: Result<Rules, LoadError>) -> Fallible<SwRules> {
        self.remarks = match &loaded {
            Ok(rules) => rules.warnings().iter().map(Remark::new).collect(),
            Err(error) => error
                .errors()
                .chain(error.warnings())
                .map(Remark::new)
                .collect(),
        };
        Ok(SwRules(Ids::new(&loaded?)))
    }
}

unsafe fn edit(
    loader: *mut SwLoader,
    error: *mut SwError,
    body: impl FnOnce(&mut Loader) -> Fallible,
) -> SwStatus {
    guard(error, || {
        body(&mut *borrow(&required(loader, "loader")?.0)?)
    })
}

/// Makes an empty loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_create(
    out: *mut *mut SwLoader,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || create(out, || Ok(SwLoader(RefCell::default()))))
}

/// Frees a loader, and sets the pointer to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_destroy(
    loader: *mut *mut SwLoader,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || destroy(loader, |it| borrow(&it.0).map(drop)))
}

/// Copies a file from memory: rules, or a table that they import. Its name is a path such as
/// `rules/mage.toml`. It replaces an earlier file of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_add_file(
    loader: *mut SwLoader,
    name: *const c_char,
    content: *const c_void,
    length: usize,
    error: *mut SwError,
) -> SwStatus {
    edit(loader, error, |loader| {
        let name = text(name, "name")?.replace('\\', "/");
        loader.files.insert(
            name.trim_start_matches("./").into(),
            bytes(content, length, "content")?.into(),
        );
        Ok(())
    })
}

/// Adds a function, a step or a target check that the rules may name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_add_extension(
    loader: *mut SwLoader,
    extension: *const SwExtension,
    error: *mut SwError,
) -> SwStatus {
    edit(loader, error, |loader| {
        loader.extensions =
            required_struct(extension, "extension")?.add_to(loader.extensions.clone())?;
        Ok(())
    })
}

/// Compiles the files that were added, and reads no disk. `root` is the file or the folder to start
/// from; null takes every `.toml` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_build(
    loader: *mut SwLoader,
    root: *const c_char,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    edit(loader, error, |loader| {
        create(out, || {
            loader.conclude(loader.build(optional_text(root, "root")?))
        })
    })
}

/// Compiles a file or a folder on the disk, with the loader's extensions and without its files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_load(
    loader: *mut SwLoader,
    path: *const c_char,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    edit(loader, error, |loader| {
        create(out, || {
            loader.conclude(loader.builder().path(text(path, "path")?).build())
        })
    })
}

/// Fills a buffer of `SwDiagnostic` with the errors and then the warnings of the last build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_loader_diagnostics(
    loader: *mut SwLoader,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    edit(loader, error, |loader| {
        fill(out, loader.remarks.iter().map(Remark::flatten))
    })
}
