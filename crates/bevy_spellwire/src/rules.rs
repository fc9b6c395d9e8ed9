//! Compiles rules from assets, and reloads them into the running match.

mod file;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, AssetPath, LoadState, LoadedFolder};
use bevy_ecs::prelude::*;
pub use file::RulesFile;
use spellwire::{Extensions, Rules};

use crate::{Phase, RulesRejected, RulesReloaded, Spellwire, actor, phase};

/// The last rules that compiled: those that the next match starts with.
#[derive(Resource)]
pub(crate) struct LatestRules(pub Rules);

/// Rules that the server takes at the start of its next tick.
#[derive(Resource)]
struct PendingRules(Rules);

#[derive(Resource)]
struct RulesAssets {
    parts: Vec<Part>,
    extensions: Extensions,
    /// What was last compiled, so that nothing is compiled or reported twice.
    seen: Option<Result<Vec<RulesFile>, String>>,
}

enum Part {
    File(Handle<RulesFile>),
    Folder(Handle<LoadedFolder>),
}

pub(crate) fn load(app: &mut App, paths: &[AssetPath<'static>], extensions: Extensions) {
    app.init_asset::<RulesFile>()
        .register_asset_loader(file::Loader);
    let server = app.world().resource::<AssetServer>();
    let part = |path: &AssetPath<'static>| match file::is_toml(path.path()) {
        true => Part::File(server.load(path)),
        false => Part::Folder(server.load_folder(path)),
    };
    let parts = paths.iter().map(part).collect();
    let has_news = on_message::<AssetEvent<RulesFile>>
        .or_eager(on_message::<AssetEvent<LoadedFolder>>)
        .or_eager(on_message::<AssetLoadFailedEvent<RulesFile>>)
        .or_eager(on_message::<AssetLoadFailedEvent<LoadedFolder>>);
    app.insert_resource(RulesAssets {
        parts,
        extensions,
        seen: None,
    })
    .add_systems(Update, compile.run_if(has_news));
}

fn compile(world: &mut World) {
    let Some(found) = gather(world).transpose() else {
        return;
    };
    let mut assets = world.resource_mut::<RulesAssets>();
    if assets.seen.as_ref() == Some(&found) {
        return;
    }
    let compiled = found.as_deref().map_err(String::clone);
    let compiled = compiled.and_then(|files| file::compile(files, assets.extensions.clone()));
    assets.seen = Some(found);
    let rules = match compiled {
        Ok(rules) => rules,
        Err(report) => return reject(world, report),
    };
    for warning in rules.warnings() {
        tracing::warn!("\n{warning}");
    }
    if world.resource::<Spellwire>().server().is_some() {
        world.insert_resource(PendingRules(rules));
    } else {
        world.remove_resource::<PendingRules>();
        world.insert_resource(LatestRules(rules));
    }
}

/// Every file of the ruleset, or nothing while some are still loading.
fn gather(world: &World) -> Result<Option<Vec<RulesFile>>, String> {
    let server = world.resource::<AssetServer>();
    let files = world.resource::<Assets<RulesFile>>();
    let mut found = Vec::new();
    for part in &world.resource::<RulesAssets>().parts {
        let (ids, is_folder) = match part {
            Part::File(file) => (vec![file.id()], false),
            Part::Folder(folder) => match loaded(server, world.resource(), folder.id())? {
                Some(loaded) => (file::own_files(folder, loaded), true),
                None => return Ok(None),
            },
        };
        let before = found.len();
        for id in ids {
            let Some(file) = loaded(server, files, id)? else {
                return Ok(None);
            };
            found.extend((!is_folder || !file.is_trial()).then(|| file.clone()));
        }
        if let Part::Folder(folder) = part
            && let Some(path) = folder.path().filter(|_| found.len() == before)
        {
            return Err(format!("error: the folder `{path}` has no rules"));
        }
    }
    Ok(Some(found))
}

fn loaded<'a, A: Asset>(
    server: &AssetServer,
    assets: &'a Assets<A>,
    id: AssetId<A>,
) -> Result<Option<&'a A>, String> {
    match server.load_state(id) {
        LoadState::Failed(error) => Err(format!("error: cannot read the rules: {error}")),
        _ => Ok(assets.get(id)),
    }
}

/// Puts changed rules in force on a server, which sends them to its clients.
pub(crate) fn reload(world: &mut World) {
    let Some(PendingRules(rules)) = world.remove_resource() else {
        return;
    };
    let mut spellwire = world.resource_mut::<Spellwire>();
    let Some(server) = spellwire.server_mut() else {
        return;
    };
    let misfits = match server.reload(rules.clone()) {
        Ok(misfits) => misfits,
        Err(error) => return reject(world, format!("error: {error}")),
    };
    let phase = Phase::of(&rules, server.world().phase());
    for (_, entity) in spellwire.roster.pairs() {
        actor::refresh(world, entity);
    }
    world.insert_resource(LatestRules(rules));
    tracing::info!("the rules were reloaded");
    misfits.iter().for_each(|misfit| tracing::warn!("{misfit}"));
    phase::enter(world, phase);
    world.trigger(RulesReloaded { misfits });
    world.flush();
}

fn reject(world: &mut World, report: String) {
    tracing::error!("the rules were not loaded\n{report}");
    world.trigger(RulesRejected { report });
}
