//! One file of a ruleset, as an asset.

use std::path::Path;

use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, LoadContext, LoadedFolder};
use bevy_reflect::TypePath;
use spellwire::{Extensions, Rules};

/// A `.toml` file of rules, with the tables that it imports.
///
/// It loads whatever its text says. Mistakes are found when the plugin compiles all the files
/// together, and come as a [`RulesRejected`](crate::RulesRejected) event.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
pub struct RulesFile {
    name: String,
    /// Absent if the file is not text.
    text: Option<String>,
    imports: Vec<(String, Vec<u8>)>,
    is_trial: bool,
}

impl RulesFile {
    /// Its text, unless it is neither UTF-8 nor UTF-16.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Replaces its text, as an editor inside the game would. The rules are reloaded, with the
    /// tables that the file imported when it was read.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.text = Some(text.into());
    }

    /// Whether it is a scenario or a simulation, which are no part of their folder's ruleset.
    pub(super) fn is_trial(&self) -> bool {
        self.is_trial
    }
}

#[derive(TypePath)]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = RulesFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<RulesFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        let table: toml::Table = text.parse().unwrap_or_default();

        let mut imports = Vec::new();
        for relative in import_paths(&table) {
            // The compiler reports a table that is left out, at the line that names it.
            if let Ok(path) = context.path().resolve_embed_str(&relative)
                && let Ok(content) = context.read_asset_bytes(&path).await
            {
                imports.push((name_of(path.path()), content));
            }
        }
        Ok(RulesFile {
            name: name_of(context.path().path()),
            text: (!is_damaged).then(|| text.into_owned()),
            imports,
            is_trial: table.contains_key("scenario") || table.contains_key("simulation"),
        })
    }

    fn extensions(&self) -> &[&str] {
        &["toml"]
    }
}

fn import_paths(file: &toml::Table) -> Vec<String> {
    let kinds = file.get("import").and_then(toml::Value::as_table);
    let values = kinds.into_iter().flat_map(toml::Table::values);
    values
        .flat_map(|it| {
            it.as_array()
                .map_or(std::slice::from_ref(it), Vec::as_slice)
        })
        .filter_map(|it| Some(it.get("file").unwrap_or(it).as_str()?.replace('\\', "/")))
        .collect()
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// A folder's files by name, without those of its subfolders and editors' hidden ones.
pub(super) fn own_files(
    folder: &Handle<LoadedFolder>,
    loaded: &LoadedFolder,
) -> Vec<AssetId<RulesFile>> {
    let folder = folder.path().map(|path| path.path());
    let mut files = Vec::from_iter(loaded.handles.iter().filter_map(|handle| {
        let path = handle.path()?.path();
        let is_hidden = path.file_name()?.as_encoded_bytes().starts_with(b".");
        let id = handle.id().try_typed().ok()?;
        (path.parent() == folder && !is_hidden).then_some((path, id))
    }));
    files.sort_by_key(|&(path, _)| path);
    files.into_iter().map(|(_, id)| id).collect()
}

/// Gives the rules, or their mistakes as `spellwire check` shows them.
pub(super) fn compile(files: &[RulesFile], extensions: Extensions) -> Result<Rules, String> {
    let mut builder = Rules::builder().extensions(extensions);
    for RulesFile {
        name,
        text,
        imports,
        ..
    } in files
    {
        let not_text = || format!("error: cannot read `{name}`: save the file as UTF-8");
        builder = builder.text(name, text.as_ref().ok_or_else(not_text)?);
        for (name, content) in imports {
            builder = builder.import(name, content.as_slice());
        }
    }
    builder.build().map_err(|error| error.to_string())
}
