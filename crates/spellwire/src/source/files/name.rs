//! The names of a ruleset's files, which mean the same on every platform.

use super::Sources;

/// The name of `relative` as seen from the file `from`.
pub(crate) fn name_beside(from: &str, relative: &str) -> String {
    let folder = match from.rfind(['/', '\\']) {
        Some(end) if !relative.starts_with(['/', '\\']) => &from[..=end],
        _ => "",
    };
    parts(&format!("{folder}{relative}")).join("/")
}

impl Sources {
    /// The most parts that the name of a TOML file has.
    pub(crate) fn depth(&self) -> usize {
        let depths = self.files().map(|(name, _)| parts(name).len());
        depths.max().unwrap_or(0)
    }

    /// Takes the shared folders off each name, but for the last `kept` of them.
    pub(crate) fn renamed(&self, kept: usize) -> Self {
        // A game may add a text with a plain name to files that it loaded by their whole paths.
        let roots = [false, true].map(|absolute| {
            let names = self.files().map(|(name, _)| name);
            let mut root = shared_folder(names.filter(|name| is_absolute(name) == absolute));
            root.truncate(root.len().saturating_sub(kept));
            root
        });
        let relative = |name| seen_from(&roots[usize::from(is_absolute(name))], name);
        let files = self
            .files()
            .map(|(name, text)| (relative(name), text.into()));
        let imports = self.imports().map(|(name, bytes)| {
            let is_spelt_out =
                is_absolute(name) && self.files().any(|(_, text)| text.contains(name));
            let name = if is_spelt_out {
                name.into()
            } else {
                relative(name)
            };
            (name, bytes.into())
        });
        Self::new(files, imports, self.tick_rate())
    }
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
