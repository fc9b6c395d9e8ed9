//! The names in a folder of assets.
//!
//! Bevy's own `load_folder` fails on any file that has no loader, such as a table or an editor's
//! backup. So the folder is listed here, and only the files that the rules want are loaded.

use std::convert::Infallible;
use std::io::ErrorKind;

use bevy_asset::io::AssetReaderError;
use bevy_asset::prelude::*;
use bevy_asset::{AssetPath, AssetServerMode};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use futures_lite::StreamExt;

/// A folder's names in order, or why it cannot be listed.
type Names = Result<Vec<String>, (ErrorKind, String)>;

#[derive(Asset, TypePath)]
pub(super) struct Listing(Names);

pub(super) struct Folder {
    path: AssetPath<'static>,
    /// Absent until the first listing has come.
    pub names: Option<Names>,
    awaited: Option<Handle<Listing>>,
}

impl Folder {
    pub fn open(server: &AssetServer, path: AssetPath<'static>) -> Self {
        let mut folder = Self {
            path,
            names: None,
            awaited: None,
        };
        folder.list(server);
        folder
    }

    /// Begins to list the folder, unless that is under way.
    pub fn list(&mut self, server: &AssetServer) {
        self.awaited.get_or_insert_with(|| {
            let (lister, path) = (server.clone(), self.path.clone());
            server
                .add_async(async move { Ok::<_, Infallible>(Listing(names(&lister, &path).await)) })
        });
    }

    /// Takes a listing that has come, and says whether it differs from the last.
    pub fn take_listing(&mut self, listings: &Assets<Listing>) -> bool {
        let Some(Listing(names)) = self.awaited.as_ref().and_then(|it| listings.get(it)) else {
            return false;
        };
        self.awaited = None;
        self.names.replace(names.clone()) != self.names
    }
}

/// A glob passes over a folder that is not found, and fails on any other that cannot be listed.
async fn names(server: &AssetServer, folder: &AssetPath<'_>) -> Names {
    match names_in(server, folder).await {
        Ok(names) if names.is_empty() => {
            let message = "it is empty, or this is a browser, which cannot list it: name each file";
            Err((ErrorKind::NotFound, message.into()))
        }
        Ok(names) => Ok(names),
        Err(error) => {
            let is_missing = matches!(error.downcast_ref(), Some(AssetReaderError::NotFound(_)));
            let kind = if is_missing {
                ErrorKind::NotFound
            } else {
                ErrorKind::Other
            };
            Err((kind, error.to_string().lines().take(1).collect()))
        }
    }
}

async fn names_in(server: &AssetServer, folder: &AssetPath<'_>) -> Result<Vec<String>, BevyError> {
    let source = server.get_source(folder.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut entries = reader.read_directory(folder.path()).await?;
    let mut names = Vec::new();
    while let Some(path) = entries.next().await {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_folder = reader.is_directory(&path).await.unwrap_or(false);
        names.push(format!("{name}{}", if is_folder { "/" } else { "" }));
    }
    names.sort();
    Ok(names)
}
