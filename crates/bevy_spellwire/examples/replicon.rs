//! Carries Spellwire's packets on `bevy_replicon`, as a game that already uses it would.
//!
//! [`carry_spellwire`] is all the glue there is, and works on any of replicon's backends. To need
//! no sockets, this example joins its two apps with replicon's test backend.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::PlayerId;
use bevy_spellwire::{PeerId, Transport};
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use serde::{Deserialize, Serialize};

#[derive(Message, Serialize, Deserialize)]
struct Up(Vec<u8>);

#[derive(Message, Serialize, Deserialize)]
struct Down(Vec<u8>);

fn carry_spellwire(app: &mut App) {
    let serving = || in_state(ServerState::Running);
    let joined = || in_state(ClientState::Connected);
    // Spellwire repeats and orders what it needs to, so a reliable channel would only add delay.
    app.add_client_message::<Up>(Channel::Unreliable)
        .add_server_message::<Down>(Channel::Unreliable)
        .make_message_independent::<Down>()
        .add_observer(admit_client)
        .add_observer(drop_client)
        .add_systems(OnEnter(ClientState::Connected), |mut commands: Commands| {
            commands.insert_resource(Role::Client);
        })
        .add_systems(
            OnExit(ClientState::Connected),
            |mut transport: ResMut<Transport>| {
                transport.disconnect(PeerId::SERVER);
            },
        )
        .add_systems(
            PreUpdate,
            receive_up.after(ServerSystems::Receive).run_if(serving()),
        )
        .add_systems(
            PreUpdate,
            receive_down.after(ClientSystems::Receive).run_if(joined()),
        )
        .add_systems(
            FixedUpdate,
            (send_down.run_if(serving()), send_up.run_if(joined())).in_set(SpellwireSystems::Send),
        );
}

/// A game with accounts would give the account's number, so that a player gets the same actor back.
fn admit_client(client: On<Add, AuthorizedClient>, mut transport: ResMut<Transport>) {
    let number = client.entity.to_bits();
    transport.connect(PeerId(number), PlayerId(number));
}

fn drop_client(client: On<Remove, AuthorizedClient>, mut transport: ResMut<Transport>) {
    transport.disconnect(PeerId(client.entity.to_bits()));
}

fn receive_up(mut packets: MessageReader<FromClient<Up>>, mut transport: ResMut<Transport>) {
    for FromClient { client_id, message } in packets.read() {
        if let Some(client) = client_id.entity() {
            transport.handle_packet(PeerId(client.to_bits()), &message.0);
        }
    }
}

fn receive_down(mut packets: MessageReader<Down>, mut transport: ResMut<Transport>) {
    for Down(packet) in packets.read() {
        transport.handle_packet(PeerId::SERVER, packet);
    }
}

fn send_up(mut transport: ResMut<Transport>, mut packets: MessageWriter<Up>) {
    packets.write_batch(transport.drain_packets().map(|(_, packet)| Up(packet)));
}

fn send_down(
    mut transport: ResMut<Transport>,
    mut packets: MessageWriter<ToClients<Down>>,
    mut requests: MessageWriter<DisconnectRequest>,
) {
    packets.write_batch(transport.drain_packets().map(|(peer, packet)| ToClients {
        targets: SendTargets::Single(ClientId::Client(Entity::from_bits(peer.0))),
        message: Down(packet),
    }));
    let closed = transport
        .drain_closed()
        .map(|peer| Entity::from_bits(peer.0));
    requests.write_batch(closed.map(|client| DisconnectRequest { client }));
}

const RULES: &str = r#"
    attributes.Health = 100
    archetypes.Mage.abilities = ["Zap"]

    [abilities.Zap]
    cooldown = "10s"
    steps = [{ target = "actor" }, { modify = "Health", add = -15, on = "targets" }]
"#;

/// The same app for the server and the client.
fn game() -> Result<App> {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, RepliconPlugins))
        .add_plugins((SpellwirePlugin::from_rules(RULES.parse()?), carry_spellwire))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_observer(|joined: On<PlayerJoined>, mut commands: Commands| {
            commands.spawn((Actor::of("Mage"), Owner(joined.player)));
        })
        .add_observer(|left: On<PlayerLeft>, mut commands: Commands| {
            if let Some(actor) = left.actor {
                commands.entity(actor).despawn();
            }
        })
        .add_systems(FixedUpdate, zap.in_set(SpellwireSystems::Act))
        .finish();
    Ok(app)
}

fn zap(
    mage: Single<Entity, With<LocalActor>>,
    goblin: Single<Entity, (With<Actor>, Without<LocalActor>)>,
    spellwire: Res<Spellwire>,
    mut commands: Commands,
) {
    if spellwire
        .cooldown(*mage, "Zap")
        .is_some_and(|it| it.charges > 0)
    {
        commands.entity(*mage).activate("Zap", *goblin);
    }
}

/// Plays for a second, and gives the server and the client.
fn play() -> Result<(App, App)> {
    let (mut server, mut client) = (game()?, game()?);
    server.insert_resource(Role::DedicatedServer);
    server.world_mut().spawn((Actor::new(), Team(2)));
    server.connect_client(&mut client);
    for _ in 0..60 {
        server.update();
        client.update();
        server.exchange_with_client(&mut client);
    }
    Ok((server, client))
}

fn healths(app: &mut App) -> Vec<f64> {
    let mut actors = app.world_mut().query::<&Attributes>();
    let mut healths = Vec::from_iter(actors.iter(app.world()).filter_map(|it| it.get("Health")));
    healths.sort_by(f64::total_cmp);
    healths
}

fn main() -> Result {
    let (mut server, mut client) = play()?;
    println!("health on the server: {:?}", healths(&mut server));
    println!("health on the client: {:?}", healths(&mut client));
    Ok(())
}

#[test]
fn a_cast_and_its_hit_travel_over_replicon() -> Result {
    let (mut server, mut client) = play()?;
    assert_eq!(healths(&mut server), [85.0, 100.0]);
    assert_eq!(healths(&mut client), [85.0, 100.0]);
    Ok(())
}

#[test]
fn losing_the_replicon_connection_ends_spellwires() -> Result {
    let (mut server, mut client) = play()?;
    server.disconnect_client(&mut client);
    assert_eq!(healths(&mut server), [85.0]);
    assert_eq!(healths(&mut client), [0.0; 0]);
    Ok(())
}
