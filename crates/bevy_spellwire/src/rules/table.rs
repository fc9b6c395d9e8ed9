//! A table that the rules import, as an asset.

use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, LoadContext};
use bevy_reflect::TypePath;

/// Each is an asset of its own because Bevy watches any path that has a handle, even one whose
/// file is missing. What a loader reads on the side is watched only if the read succeeds.
#[derive(Asset, TypePath)]
pub(super) struct Table(pub Vec<u8>);

/// It claims no extension, and so leaves a game's own CSV and JSON loaders alone.
#[derive(TypePath)]
pub(super) struct Loader;

impl AssetLoader for Loader {
    type Asset = Table;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Table> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Table(bytes))
    }
}
