//! One file of a ruleset, as an asset.

use std::path::Path;

use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, LoadContext};
use bevy_reflect::TypePath;
use spellwire::FetchedFiles;

/// A `.toml` file of rules.
///
/// It loads whatever its text says. Mistakes are found when the plugin compiles all the files
/// together, and come as a [`RulesRejected`](crate::RulesRejected) event.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
pub struct RulesFile {
    /// Its text, or else the bytes that are no text.
    content: Result<String, Vec<u8>>,
}

impl RulesFile {
    /// Its text, unless it is neither UTF-8 nor UTF-16.
    pub fn text(&self) -> Option<&str> {
        self.content.as_deref().ok()
    }

    /// Replaces its text, as an editor inside the game would. The rules are reloaded.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.content = Ok(text.into());
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match &self.content {
            Ok(text) => text.as_bytes(),
            Err(bytes) => bytes,
        }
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
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<RulesFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = FetchedFiles::text_of(&bytes).map(String::from);
        Ok(RulesFile {
            content: text.ok_or(bytes),
        })
    }

    fn extensions(&self) -> &[&str] {
        &["toml"]
    }
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}
