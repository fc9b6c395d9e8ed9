//! Files that the program fetches itself, when loading asks for them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::allowance::FileError;
use super::file_system::{FileSystem, FolderEntry, is_toml};
use crate::source::files::name_beside;
use crate::source::limits::MAX_FILE_BYTES;
use crate::source::text;

/// Something that loading [wants](crate::RulesBuilder::wanted), by a path with `/` between its
/// parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// A file's bytes, for [`FetchedFiles::insert_file`].
    File(String),
    /// The names in a folder, for [`FetchedFiles::insert_folder`].
    Folder(String),
}

/// Files and folders that a program has fetched: from an engine's assets, an archive or the web.
///
/// Loading says what it wants, and does no I/O. So the program may take as long as it needs, and
/// fetch the things of one round side by side.
///
/// ```
/// use spellwire::{FetchedFiles, Rules, Wanted};
///
/// let fetch = |path: &str| match path {
///     "rules/main.toml" => Ok("import.curves = ['armor.csv']".into()),
///     "rules/armor.csv" => Ok("Name,1,2\nPlate,30,45".into()),
///     _ => Err(std::io::ErrorKind::NotFound.into()),
/// };
///
/// let (builder, mut files) = (Rules::builder().path("rules"), FetchedFiles::new());
/// while let wanted @ [_, ..] = &builder.wanted(&files)[..] {
///     for it in wanted {
///         match it {
///             Wanted::File(path) => files.insert_file(path, fetch(path)),
///             Wanted::Folder(path) => files.insert_folder(path, Ok(vec!["main.toml".into()])),
///         }
///     }
/// }
/// let rules = builder.build_from(&files)?;
/// assert_eq!(rules.sources().imports().count(), 1);
/// # Ok::<(), spellwire::LoadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FetchedFiles {
    files: BTreeMap<String, Fetched<Vec<u8>>>,
    folders: BTreeMap<String, Fetched<Vec<String>>>,
}

/// An `io::Error` can be neither copied nor compared.
type Fetched<T> = Result<T, (io::ErrorKind, String)>;

fn kept<T>(result: io::Result<T>) -> Fetched<T> {
    result.map_err(|error| (error.kind(), error.to_string()))
}

impl FetchedFiles {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a file's bytes, or why they cannot be had. Loading reports that at the line which
    /// names the file.
    pub fn insert_file(&mut self, path: &str, content: io::Result<Vec<u8>>) {
        self.files.insert(name_beside("", path), kept(content));
    }

    /// Gives the names directly in a folder, in any order. A subfolder's name ends with `/`.
    pub fn insert_folder(&mut self, path: &str, names: io::Result<Vec<String>>) {
        self.folders.insert(name_beside("", path), kept(names));
    }

    /// The text of a rules file as loading reads it, for an editor: UTF-8, or UTF-16 with a
    /// byte-order mark. `None` if it is neither.
    pub fn text_of(bytes: &[u8]) -> Option<Cow<'_, str>> {
        text::decode(bytes).ok()
    }
}

/// One pass over what has been fetched, which notes what has not.
pub(in crate::load) struct Fetching<'a> {
    fetched: &'a FetchedFiles,
    wanted: RefCell<BTreeSet<Wanted>>,
}

impl<'a> Fetching<'a> {
    pub fn new(fetched: &'a FetchedFiles) -> Self {
        let wanted = RefCell::default();
        Self { fetched, wanted }
    }

    pub fn into_wanted(self) -> Vec<Wanted> {
        Vec::from_iter(self.wanted.into_inner())
    }

    fn get<T>(
        &self,
        among: &'a BTreeMap<String, Fetched<T>>,
        path: &Path,
        want: fn(String) -> Wanted,
    ) -> Result<&'a T, FileError> {
        match among.get(&name_of(path)) {
            Some(Ok(found)) => Ok(found),
            Some(Err((kind, message))) => Err(io::Error::new(*kind, message.as_str()).into()),
            None => {
                self.wanted.borrow_mut().insert(want(name_of(path)));
                Err(FileError::NotGiven)
            }
        }
    }
}

fn name_of(path: &Path) -> String {
    name_beside("", &path.to_string_lossy())
}

impl FileSystem for Fetching<'_> {
    fn is_folder(&self, path: &Path) -> bool {
        !is_toml(path)
    }

    fn is_missing(&self, path: &Path) -> bool {
        let name = name_of(path);
        let file = self
            .fetched
            .files
            .get(&name)
            .and_then(|it| it.as_ref().err());
        let folder = self
            .fetched
            .folders
            .get(&name)
            .and_then(|it| it.as_ref().err());
        matches!(file.or(folder), Some((io::ErrorKind::NotFound, _)))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        name_of(path).into()
    }

    fn read(&self, file: &Path) -> Result<Vec<u8>, FileError> {
        let bytes = self.get(&self.fetched.files, file, Wanted::File)?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        Ok(bytes.clone())
    }

    fn list(&self, folder: &Path) -> Result<Vec<FolderEntry>, FileError> {
        let names = self.get(&self.fetched.folders, folder, Wanted::Folder)?;
        let entry = |name: &String| FolderEntry {
            path: name_of(&folder.join(name)).into(),
            is_folder: name.ends_with('/'),
        };
        Ok(names.iter().map(entry).collect())
    }
}
