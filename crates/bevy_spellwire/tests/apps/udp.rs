use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_spellwire::PeerId;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::DisconnectReason;
use bevy_spellwire::udp::{
    Certificate, ClientSocket, CloseReason, JoinKey, Security, ServerSocket, Trust,
};

use crate::game::{self, Drive, Network};

#[test]
fn a_guest_joins_and_plays_over_udp() {
    let security = Security::loopback(Certificate::self_signed().unwrap());
    let host = ServerSocket::bind("127.0.0.1:0".parse().unwrap(), security).unwrap();
    let guest = ClientSocket::connect(host.local_address(), &Trust::loopback(), None).unwrap();
    let (mut server, mut client) = (game::app(Role::DedicatedServer), game::app(Role::Client));
    server.insert_resource(host);
    client.insert_resource(guest).add_observer(
        |own: On<Add, LocalActor>, mut commands: Commands| {
            commands.entity(own.entity).activate("Ward", ());
        },
    );

    let deadline = Instant::now() + Duration::from_secs(60);
    while !server
        .all::<With<Actor>>()
        .iter()
        .any(|&it| server.value(it, "Mana") == 45.0)
    {
        assert!(Instant::now() < deadline, "the command never came");
        server.update();
        client.update();
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Resource)]
struct Ended(DisconnectReason);

/// Why the client says that its connection ended, after `end` was done to its server.
fn reason_after(security: Security, end: impl FnOnce(&mut App)) -> DisconnectReason {
    let host = ServerSocket::bind("127.0.0.1:0".parse().unwrap(), security).unwrap();
    let guest = ClientSocket::connect(host.local_address(), &Trust::loopback(), None).unwrap();
    let (mut server, mut client) = (game::app(Role::DedicatedServer), game::app(Role::Client));
    server.insert_resource(host);
    client
        .insert_resource(guest)
        .add_observer(|it: On<Disconnected>, mut commands: Commands| {
            commands.insert_resource(Ended(it.reason.clone()));
        });
    let mut end = Some(end);
    for _ in 0..3000 {
        server.update();
        client.update();
        if let Some(Ended(reason)) = client.world_mut().remove_resource() {
            return reason;
        }
        if let Some(end) = end.take_if(|_| !client.all::<With<LocalActor>>().is_empty()) {
            end(&mut server);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("the connection never ended");
}

#[test]
fn a_client_is_told_why_its_connection_ended() {
    let certificate = Certificate::self_signed().unwrap();
    let open = || Security::loopback(certificate.clone());
    let closed = reason_after(open(), |it| {
        _ = it.world_mut().remove_resource::<ServerSocket>()
    });
    assert_eq!(closed, DisconnectReason::ServerStopped);
    let ended = reason_after(open(), |it| _ = it.world_mut().remove_resource::<Role>());
    assert_eq!(ended, DisconnectReason::ServerStopped);
    let key = JoinKey::new(&[7; 32]).unwrap();
    let refused = reason_after(Security::tokens(certificate.clone(), key), |_| {});
    assert!(matches!(&refused, DisconnectReason::Kicked(why) if why.contains("token")));
}

#[test]
fn a_server_is_told_why_a_connection_ended() {
    let mut network = Network::new(game::app(Role::DedicatedServer));
    network
        .server
        .add_observer(|it: On<PlayerLeft>, mut commands: Commands| {
            commands.insert_resource(Ended(it.reason.clone()));
        });
    network.join(game::app(Role::Client));
    network.ticks(30);
    let reason = CloseReason::TimedOut.on_server();
    game::transport(&mut network.server).disconnect_with_reason(PeerId(0), reason);
    network.ticks(1);
    let Ended(reason) = network.server.world().resource();
    assert_eq!(*reason, DisconnectReason::TimedOut);
}
