//! The names of a ruleset's files, which mean the same on every platform.

use super::Sources;
use crate::Rules;

/// The name of `relative` as seen from the file `from`.
pub(crate) fn name_beside(from: &str, relative: &str) -> String {
    let folder = match from.rfind(['/', '\\']) {
        Some(end) if !relative.starts_with(['/', '\\']) => &from[..=end],
        _ => "",
    };
    parts(&format!("{folder}{relative}")).join("/")
}

impl Rules {
    /// Its sources, named from the folder that holds their TOML files, so that whoever gets them
    /// learns nothing of where they are kept.
    ///
    /// An import is found by name, so one that leaves that folder and comes back, as
    /// `../rules/a.csv` does, needs the folder's own name too. Loading is the only way to tell.
    #[doc(hidden)]
    pub fn relative_sources(&self) -> Sources {
        let sources = self.sources();
        if sources.imports.is_empty() {
            return rename(sources, 0);
        }
        let depths = sources.files().map(|(name, _)| parts(name).len());
        let loads_alike = |renamed: &Sources| {
            let loaded = self.recompile(renamed.clone());
            loaded.is_ok_and(|loaded| loaded.hash() == self.hash())
        };
        (0..depths.max().unwrap_or(0))
            .map(|kept| rename(sources, kept))
            .find(loads_alike)
            .unwrap_or_else(|| sources.clone())
    }
}

/// Takes the shared folders off each name, but for the last `kept` of them.
fn rename(sources: &Sources, kept: usize) -> Sources {
    // A game may add a text with a plain name to files that it loaded by their whole paths.
    let roots = [false, true].map(|absolute| {
        let names = sources.files().map(|(name, _)| name);
        let mut root = shared_folder(names.filter(|name| is_absolute(name) == absolute));
        root.truncate(root.len().saturating_sub(kept));
        root
    });
    let relative = |name| seen_from(&roots[usize::from(is_absolute(name))], name);
    let files = sources
        .files()
        .map(|(name, text)| (relative(name), text.into()));
    let imports = sources.imports().map(|(name, bytes)| {
        let is_spelt_out =
            is_absolute(name) && sources.files().any(|(_, text)| text.contains(name));
        let name = if is_spelt_out {
            name.into()
        } else {
            relative(name)
        };
        (name, bytes.into())
    });
    Sources::new(files, imports, sources.tick_rate())
}

fn shared_folder<'a>(files: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let folders = files.map(|file| {
        let mut folder = parts(file);
        folder.pop();
        folder
    });
    let shared = folders.reduce(|mut shared, folder| {
        shared.truncate(shared_length(&shared, &folder));
        shared
    });
    shared.unwrap_or_default()
}

fn seen_from(folder: &[&str], name: &str) -> String {
    let parts = parts(name);
    let shared = shared_length(folder, &parts);
    "../".repeat(folder.len() - shared) + &parts[shared..].join("/")
}

fn shared_length(one: &[&str], other: &[&str]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

/// Without any `.` or `..` that can be resolved. A name that starts at the root starts with "".
fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for (index, part) in name.split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if !matches!(parts.last(), None | Some(&(".." | ""))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}

/// On any platform, whichever this one is.
fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..])
}

#[cfg(test)]
mod tests {
    use super::name_beside;

    #[test]
    fn an_import_is_named_from_the_folder_of_its_file() {
        assert_eq!(name_beside("main.toml", "a.csv"), "a.csv");
        assert_eq!(name_beside("rules/main.toml", "./a.csv"), "rules/a.csv");
        assert_eq!(name_beside("rules\\main.toml", "../a.csv"), "a.csv");
        assert_eq!(name_beside("main.toml", "../../a.csv"), "../../a.csv");
        assert_eq!(name_beside("rules/main.toml", "/data/a.csv"), "/data/a.csv");
    }
}
