//! Fetches the files that a ruleset wants as assets, and compiles them whenever they change.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::io::AssetSourceId;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, AssetPath, LoadState};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use spellwire::{Extensions, FetchedFiles, Rules, RulesBuilder, Wanted};

use super::file::{self, RulesFile};
use super::folder::{Folder, Listing};
use super::table::{self, Table};

/// How often folders are searched for new and removed files, while Bevy watches for changes.
const LISTING_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Resource)]
struct RulesAssets {
    builder: RulesBuilder,
    /// The asset sources that its paths name, besides the default one.
    sources: Vec<String>,
    /// Everything that loading wants, whose handles keep it loaded and watched.
    parts: BTreeMap<Wanted, Part>,
    next_listing: Duration,
    /// The files that were last compiled, so that nothing is compiled or reported twice.
    seen: Option<Contents>,
}

/// Each file's bytes or failure. A folder has only its failure, since a new file that the rules do
/// not want, such as a backup, is no change.
type Contents = BTreeMap<Wanted, Result<Vec<u8>, String>>;

enum Part {
    File(Handle<RulesFile>),
    Table(Handle<Table>),
    Folder(Folder),
}

pub(crate) fn load(app: &mut App, paths: &[AssetPath<'static>], extensions: Extensions) {
    app.init_asset::<RulesFile>()
        .init_asset::<Table>()
        .init_asset::<Listing>()
        .register_asset_loader(file::Loader)
        .register_asset_loader(table::Loader);
    let has_news = on_message::<AssetEvent<RulesFile>>
        .or_eager(on_message::<AssetEvent<Table>>)
        .or_eager(on_message::<AssetLoadFailedEvent<RulesFile>>)
        .or_eager(on_message::<AssetLoadFailedEvent<Table>>)
        .or_eager(resource_changed::<RulesAssets>);
    let builder = Rules::builder().extensions(extensions);
    let sources = paths.iter().filter_map(|path| path.source().as_str());
    app.insert_resource(RulesAssets {
        builder: paths.iter().map(name_of).fold(builder, RulesBuilder::path),
        sources: sources.map(String::from).collect(),
        parts: BTreeMap::new(),
        next_listing: Duration::ZERO,
        seen: None,
    })
    .add_systems(Update, (list_folders, compile.run_if(has_news)).chain());
}

/// A source is written as a first folder, `embedded:/rules`, so that imports stay within it.
fn name_of(path: &AssetPath) -> String {
    match path.source().as_str() {
        Some(source) => format!("{source}:/{}", path.path().display()),
        None => path.path().display().to_string(),
    }
}

fn asset_path(name: &str, sources: &[String]) -> AssetPath<'static> {
    let named = name
        .split_once(':')
        .filter(|it| sources.iter().any(|source| source == it.0));
    let path = named.map_or(name, |(_, path)| path).trim_start_matches('/');
    let source = AssetSourceId::new(named.map(|(source, _)| source.to_owned()));
    AssetPath::from_path_buf(path.into()).with_source(source)
}

fn list_folders(
    mut assets: ResMut<RulesAssets>,
    server: Res<AssetServer>,
    listings: Res<Assets<Listing>>,
    time: Res<Time<Real>>,
) {
    let RulesAssets {
        parts,
        next_listing,
        ..
    } = assets.bypass_change_detection();
    let is_due = server.watching_for_changes() && time.elapsed() >= *next_listing;
    if is_due {
        *next_listing = time.elapsed() + LISTING_INTERVAL;
    }
    let mut has_changed = false;
    for part in parts.values_mut() {
        let Part::Folder(folder) = part else { continue };
        has_changed |= folder.take_listing(&listings);
        if is_due {
            folder.list(&server);
        }
    }
    if has_changed {
        assets.set_changed();
    }
}

fn compile(world: &mut World) {
    let compiled = world.resource_scope(|world, mut assets: Mut<RulesAssets>| {
        let assets = assets.bypass_change_detection();
        let (files, contents) = assets.fetch(world)?;
        assets
            .parts
            .retain(|wanted, _| contents.contains_key(wanted));
        let is_new = assets.seen.replace(contents) != assets.seen;
        is_new.then(|| assets.builder.clone().build_from(&files))
    });
    match compiled {
        Some(Ok(rules)) => super::offer(world, rules),
        Some(Err(error)) => super::reject(world, error.to_string()),
        None => {}
    }
}

impl RulesAssets {
    /// Everything that the ruleset is made of, or nothing while some of it is still loading.
    fn fetch(&mut self, world: &World) -> Option<(FetchedFiles, Contents)> {
        let (mut files, mut contents) = (FetchedFiles::new(), Contents::new());
        while let round @ [_, ..] = &self.builder.wanted(&files)[..] {
            // All are asked for before any is waited for.
            for wanted in round {
                let part = self.parts.entry(wanted.clone());
                part.or_insert_with(|| Part::open(world.resource(), wanted, &self.sources));
            }
            for wanted in round {
                let (Wanted::File(path) | Wanted::Folder(path)) = wanted;
                let content = self.parts[wanted].give(world, path, &mut files)?;
                contents.insert(wanted.clone(), content);
            }
        }
        Some((files, contents))
    }
}

impl Part {
    fn open(server: &AssetServer, wanted: &Wanted, sources: &[String]) -> Self {
        let (Wanted::File(name) | Wanted::Folder(name)) = wanted;
        let path = asset_path(name, sources);
        match wanted {
            Wanted::Folder(_) => Self::Folder(Folder::open(server, path)),
            Wanted::File(_) if file::is_toml(path.path()) => Self::File(server.load(path)),
            Wanted::File(_) => Self::Table(server.load(path)),
        }
    }

    /// Adds it to `files` and gives its entry in [`Contents`], unless it is still loading.
    fn give(
        &self,
        world: &World,
        path: &str,
        files: &mut FetchedFiles,
    ) -> Option<Result<Vec<u8>, String>> {
        let content = match self {
            Self::File(handle) => loaded(world, handle)?.map(|file| file.bytes().to_vec()),
            Self::Table(handle) => loaded(world, handle)?.map(|table| table.0.clone()),
            Self::Folder(folder) => {
                let names = folder.names.clone()?;
                let failure = |(kind, message)| io::Error::new(kind, message);
                files.insert_folder(path, names.clone().map_err(failure));
                return Some(names.map(|_| Vec::new()).map_err(|(_, message)| message));
            }
        };
        files.insert_file(path, content.clone().map_err(io::Error::other));
        Some(content)
    }
}

fn loaded<'a, A: Asset>(world: &'a World, handle: &Handle<A>) -> Option<Result<&'a A, String>> {
    // Bevy refuses such a path with a handle that never loads.
    if handle.path().is_none() {
        return Some(Err("it is outside the asset folder".into()));
    }
    if let LoadState::Failed(error) = world.resource::<AssetServer>().load_state(handle) {
        return Some(Err(error.to_string()));
    }
    world.resource::<Assets<A>>().get(handle).map(Ok)
}
