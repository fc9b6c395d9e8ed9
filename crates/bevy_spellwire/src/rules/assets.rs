//! Gathers a ruleset's files from Bevy's assets, and compiles them whenever they change.

use std::collections::HashMap;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, AssetPath, LoadState};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use spellwire::{Extensions, Rules};

use super::file::{self, RulesFile};
use super::folder::{Folder, Listing};
use super::table::{self, Table};

/// How often folders are searched for new and removed files, while Bevy watches for changes.
const LISTING_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Resource)]
struct RulesAssets {
    parts: Vec<Part>,
    tables: HashMap<AssetPath<'static>, Handle<Table>>,
    extensions: Extensions,
    next_listing: Duration,
    /// What was last compiled, so that nothing is compiled or reported twice.
    seen: Option<Result<Contents, String>>,
}

enum Part {
    File(Handle<RulesFile>),
    Folder(Folder),
}

#[derive(PartialEq)]
struct Contents {
    files: Vec<RulesFile>,
    tables: Vec<(String, Vec<u8>)>,
}

pub(crate) fn load(app: &mut App, paths: &[AssetPath<'static>], extensions: Extensions) {
    app.init_asset::<RulesFile>()
        .init_asset::<Table>()
        .init_asset::<Listing>()
        .register_asset_loader(file::Loader)
        .register_asset_loader(table::Loader);
    let server = app.world().resource::<AssetServer>();
    let part = |path: &AssetPath<'static>| match file::is_toml(path.path()) {
        true => Part::File(server.load(path)),
        false => Part::Folder(Folder::open(server, path.clone())),
    };
    let parts = paths.iter().map(part).collect();
    let has_news = on_message::<AssetEvent<RulesFile>>
        .or_eager(on_message::<AssetEvent<Table>>)
        .or_eager(on_message::<AssetLoadFailedEvent<RulesFile>>)
        .or_eager(on_message::<AssetLoadFailedEvent<Table>>)
        .or_eager(resource_changed::<RulesAssets>);
    app.insert_resource(RulesAssets {
        parts,
        tables: HashMap::new(),
        extensions,
        next_listing: Duration::ZERO,
        seen: None,
    })
    .add_systems(Update, (list_folders, compile.run_if(has_news)).chain());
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
    for part in parts {
        let Part::Folder(folder) = part else { continue };
        has_changed |= folder.take_listing(&server, &listings);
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
        let found = assets.gather(world).transpose()?;
        if assets.seen.as_ref() == Some(&found) {
            return None;
        }
        let contents = assets.seen.insert(found).as_ref().map_err(String::clone);
        Some(contents.and_then(|contents| contents.compile(assets.extensions.clone())))
    });
    match compiled {
        Some(Ok(rules)) => super::offer(world, rules),
        Some(Err(report)) => super::reject(world, report),
        None => {}
    }
}

impl RulesAssets {
    /// Everything that the ruleset is made of, or nothing while some of it is still loading.
    fn gather(&mut self, world: &World) -> Result<Option<Contents>, String> {
        let mut files = Vec::new();
        for part in &self.parts {
            match part.files(world)? {
                Some(found) => files.extend(found),
                None => return Ok(None),
            }
        }
        let server = world.resource::<AssetServer>();
        let imports = Vec::from_iter(files.iter().flat_map(RulesFile::imports));
        self.tables.retain(|path, _| imports.contains(&path));
        let mut tables = Vec::new();
        for path in imports {
            let handle = self.tables.entry(path.clone());
            match loaded(world, handle.or_insert_with(|| server.load(path))) {
                Ok(Some(Table(bytes))) => tables.push((file::name_of(path.path()), bytes.clone())),
                Ok(None) => return Ok(None),
                // The compiler reports a table that is left out, at the line that names it.
                Err(_) => {}
            }
        }
        Ok(Some(Contents { files, tables }))
    }
}

impl Part {
    fn files(&self, world: &World) -> Result<Option<Vec<RulesFile>>, String> {
        let folder = match self {
            Self::File(file) => return Ok(loaded(world, file)?.map(|file| vec![file.clone()])),
            Self::Folder(folder) => folder,
        };
        let Some(handles) = &folder.files else {
            return Ok(None);
        };
        let mut files = Vec::new();
        for handle in handles.as_ref()? {
            let Some(file) = loaded(world, handle)? else {
                return Ok(None);
            };
            files.extend((!file.is_trial()).then(|| file.clone()));
        }
        if files.is_empty() {
            return Err(format!(
                "error: the folder `{}` has no rules; a browser cannot list a folder, so there \
                 name each file",
                folder.path
            ));
        }
        Ok(Some(files))
    }
}

fn loaded<'a, A: Asset>(world: &'a World, handle: &Handle<A>) -> Result<Option<&'a A>, String> {
    match world.resource::<AssetServer>().load_state(handle) {
        LoadState::Failed(error) => Err(format!("error: cannot read the rules: {error}")),
        _ => Ok(world.resource::<Assets<A>>().get(handle)),
    }
}

impl Contents {
    /// Gives the rules, or their mistakes as `spellwire check` shows them.
    fn compile(&self, extensions: Extensions) -> Result<Rules, String> {
        let mut builder = Rules::builder().extensions(extensions);
        for file in &self.files {
            let name = file.name();
            let not_text = || format!("error: cannot read `{name}`: save the file as UTF-8");
            builder = builder.text(name, file.text().ok_or_else(not_text)?);
        }
        for (name, content) in &self.tables {
            builder = builder.import(name, content.as_slice());
        }
        builder.build().map_err(|error| error.to_string())
    }
}
