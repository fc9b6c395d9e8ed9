use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::udp::{Certificate, ClientSocket, Security, ServerSocket, Trust};

use crate::game::{self, Drive};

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
