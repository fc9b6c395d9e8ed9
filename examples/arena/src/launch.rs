//! Puts an app together, with a window or without.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::io::AssetSourceBuilder;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::winit::WinitSettings;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::{ClientConfig, ServerConfig};

use crate::{controls, game, hud, view};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
const HEROES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../heroes");
/// Long enough for a first start, which compiles shaders.
const TIMEOUT: Duration = Duration::from_secs(30);
/// How long the match waits for a player who is picking a hero.
const PATIENCE: Duration = Duration::from_secs(3600);
const MAX_PLAYERS: usize = 8;

pub fn windowed(role: Role) -> App {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "Spellwire Arena".into(),
            ..default()
        }),
        ..default()
    };
    let mut app = bare();
    app.add_plugins(DefaultPlugins.set(assets()).set(window))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(role)
        .add_plugins((
            spellwire(),
            game::plugin,
            controls::plugin,
            view::plugin,
            hud::plugin,
        ));
    on_one_thread(app)
}

pub fn headless() -> App {
    let runner = ScheduleRunnerPlugin::run_loop(Duration::from_millis(8));
    let mut app = bare();
    app.add_plugins((MinimalPlugins.set(runner), assets(), StatesPlugin))
        .insert_resource(Role::DedicatedServer)
        .add_plugins((spellwire(), game::plugin));
    on_one_thread(app)
}

fn bare() -> App {
    let mut app = App::new();
    app.register_asset_source("heroes", AssetSourceBuilder::platform_default(HEROES, None));
    app
}

/// The systems are so small that handing them to other threads costs more than running them.
fn on_one_thread(mut app: App) -> App {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

fn assets() -> AssetPlugin {
    AssetPlugin {
        file_path: ASSETS.into(),
        ..default()
    }
}

fn spellwire() -> SpellwirePlugin {
    let server = ServerConfig::new()
        .with_effects(true)
        .with_max_clients(MAX_PLAYERS)
        .with_timeout(TIMEOUT)
        .with_loading_timeout(PATIENCE);
    SpellwirePlugin::from_assets(["heroes://", "arena.toml"])
        .with_server_config(server)
        .with_client_config(ClientConfig::new().with_timeout(TIMEOUT))
}
