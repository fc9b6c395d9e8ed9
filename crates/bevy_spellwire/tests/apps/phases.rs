use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_state::prelude::*;

use crate::game::{self, Drive, Network};

const LOADING: Phase = Phase::named("Loading");
const SETUP: Phase = Phase::named("Setup");
const GAMEPLAY: Phase = Phase::named("Gameplay");

#[derive(Resource, Default)]
struct Entered(Vec<Phase>);

fn app(role: Role) -> App {
    let mut app = game::app(role);
    app.init_resource::<Entered>();
    for phase in [LOADING, SETUP, GAMEPLAY] {
        app.add_systems(
            OnEnter(phase),
            |now: Res<State<Phase>>, mut all: ResMut<Entered>| {
                all.0.push(now.get().clone());
            },
        );
    }
    app
}

fn entered(app: &App) -> &[Phase] {
    &app.world().resource::<Entered>().0
}

fn phase(app: &App) -> &str {
    app.world().resource::<State<Phase>>().name()
}

#[test]
fn a_task_holds_its_phase_and_every_phase_is_entered_in_every_app() {
    let mut network = Network::new(app(Role::DedicatedServer));
    let task = network
        .server
        .world_mut()
        .spawn(PhaseTask::new(LOADING, "Baking"))
        .id();
    network.join(app(Role::Client));
    network.ticks(30);
    for app in [&network.server, &network.clients[0]] {
        assert_eq!(entered(app), [LOADING]);
        assert_eq!(Vec::from_iter(app.spellwire().tasks()), ["Baking"]);
    }
    network.server.world_mut().despawn(task);
    network.ticks(10);
    for app in [&network.server, &network.clients[0]] {
        assert_eq!(entered(app), [LOADING, SETUP, GAMEPLAY]);
    }
}

#[test]
fn a_clients_task_holds_the_servers_loading() {
    let mut network = Network::new(app(Role::DedicatedServer));
    let lobby = network
        .server
        .world_mut()
        .spawn(PhaseTask::new(LOADING, "Lobby"))
        .id();
    network.join(app(Role::Client));
    let task = network.clients[0]
        .world_mut()
        .spawn(PhaseTask::new(LOADING, "Shaders"))
        .id();
    network.ticks(30);
    network.server.world_mut().despawn(lobby);
    network.ticks(30);
    assert_eq!(phase(&network.server), "Loading");
    network.clients[0].world_mut().despawn(task);
    network.ticks(10);
    assert_eq!(phase(&network.server), "Gameplay");
}

#[test]
fn a_late_client_enters_only_the_current_phase() {
    let mut network = Network::new(app(Role::DedicatedServer));
    network.ticks(5);
    network.join(app(Role::Client));
    network.ticks(30);
    assert_eq!(entered(&network.clients[0]), [GAMEPLAY]);
}

#[test]
fn a_task_that_times_out_aborts_the_match_and_is_removed() {
    let mut app = app(Role::Offline);
    let task = PhaseTask::new(SETUP, "Waiting").with_timeout(Duration::from_secs(1));
    app.world_mut().spawn(task);
    app.ticks(40);
    assert_eq!(phase(&app), "Setup");
    app.ticks(20);
    assert_eq!(phase(&app), "Abort");
    assert_eq!(app.all::<With<PhaseTask>>(), []);
}
