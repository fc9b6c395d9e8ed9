//! One file of a ruleset, as an asset.

use std::path::Path;

use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_reflect::TypePath;

/// A `.toml` file of rules.
///
/// It loads whatever its text says. Mistakes are found when the plugin compiles all the files
/// together, and come as a [`RulesRejected`](crate::RulesRejected) event.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
pub struct RulesFile {
    name: String,
    /// Absent if the file is not text.
    text: Option<String>,
    imports: Vec<AssetPath<'static>>,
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

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn imports(&self) -> &[AssetPath<'static>] {
        &self.imports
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

        let resolve = |relative: &String| context.path().resolve_embed_str(relative).ok();
        let imports = import_paths(&table).iter().filter_map(resolve).collect();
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

pub(super) fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}
