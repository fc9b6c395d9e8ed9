//! A folder of rule files.
//!
//! Bevy's own `load_folder` fails on any file that has no loader, such as a table or an editor's
//! backup. So the folder is listed here, and only its rule files are loaded.

use std::convert::Infallible;
use std::path::PathBuf;

use bevy_asset::prelude::*;
use bevy_asset::{AssetPath, AssetServerMode};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use futures_lite::StreamExt;

use super::file::{RulesFile, is_toml};

/// A folder's rule files in order of name, or why it cannot be listed.
#[derive(Asset, TypePath)]
pub(super) struct Listing(Result<Vec<PathBuf>, String>);

pub(super) struct Folder {
    pub path: AssetPath<'static>,
    /// Absent until the first listing has come.
    pub files: Option<Result<Vec<Handle<RulesFile>>, String>>,
    awaited: Option<Handle<Listing>>,
}

impl Folder {
    pub fn open(server: &AssetServer, path: AssetPath<'static>) -> Self {
        let mut folder = Self {
            path,
            files: None,
            awaited: None,
        };
        folder.list(server);
        folder
    }

    /// Begins to list the folder, unless that is under way.
    pub fn list(&mut self, server: &AssetServer) {
        self.awaited.get_or_insert_with(|| {
            let (lister, path) = (server.clone(), self.path.clone());
            server.add_async(async move {
                let files = rule_files(&lister, &path).await;
                Ok::<_, Infallible>(Listing(files.map_err(|error| {
                    let cause = error.to_string();
                    let cause = cause.lines().next().unwrap_or_default();
                    format!("error: cannot read the folder `{path}`: {cause}")
                })))
            })
        });
    }

    /// Loads the files of a listing that has come, and says whether they are others than before.
    pub fn take_listing(&mut self, server: &AssetServer, listings: &Assets<Listing>) -> bool {
        let Some(Listing(listed)) = self.awaited.as_ref().and_then(|it| listings.get(it)) else {
            return false;
        };
        self.awaited = None;
        let load = |file: PathBuf| {
            let path = AssetPath::from(file).with_source(self.path.source().clone_owned());
            server
                .get_handle(&path)
                .unwrap_or_else(|| server.load(path))
        };
        let files = listed.clone().map(|it| it.into_iter().map(load).collect());
        let before = self.files.replace(files);
        before != self.files
    }
}

/// Leaves out subfolders, and hidden files, which are editors' lock files and the like.
async fn rule_files(
    server: &AssetServer,
    folder: &AssetPath<'_>,
) -> Result<Vec<PathBuf>, BevyError> {
    let source = server.get_source(folder.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut entries = reader.read_directory(folder.path()).await?;
    let mut files = Vec::new();
    while let Some(path) = entries.next().await {
        let name = path.file_name().unwrap_or_default();
        if is_toml(&path)
            && !name.as_encoded_bytes().starts_with(b".")
            && !reader.is_directory(&path).await.unwrap_or(false)
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
