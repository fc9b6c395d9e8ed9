//! Names for rule files that tell clients nothing of where the server keeps them.

use spellwire::{Rules, Sources};

/// The sources of `rules`, named from the folder that holds their TOML files.
///
/// An import is found by name, so one that leaves that folder and comes back, as `../rules/a.csv`
/// does, needs the folder's own name too. Loading is the only way to tell.
pub(super) fn relative_sources(rules: &Rules) -> Sources {
    let sources = rules.sources();
    if sources.imports().next().is_none() {
        return rename(sources, 0);
    }
    let depths = sources.files().map(|(name, _)| parts(name).len());
    let loads_alike = |renamed: &Sources| {
        let loaded = rules.recompile(renamed.clone());
        loaded.is_ok_and(|loaded| loaded.hash() == rules.hash())
    };
    (0..depths.max().unwrap_or(0))
        .map(|kept| rename(sources, kept))
        .find(loads_alike)
        .unwrap_or_else(|| sources.clone())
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

/// As the loader resolves the name of an import. A name that starts at the root starts with "".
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
