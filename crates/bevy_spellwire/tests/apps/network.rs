use bevy_ecs::prelude::*;
use bevy_spellwire::PeerId;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::{Conditions, PlayerId};

use crate::game::{self, Drive, Network, transport};

/// Two clients on this link, and the server's entity of a goblin.
fn party(role: Role, link: &str) -> (Network, Entity) {
    let mut network = Network::new(game::app(role));
    let goblin = network
        .server
        .world_mut()
        .spawn((Actor::new(), Team(2)))
        .id();
    for _ in 0..2 {
        let mut client = game::app(Role::Client);
        transport(&mut client).simulate(link.parse::<Conditions>().unwrap());
        network.join(client);
    }
    network.ticks(150);
    (network, goblin)
}

#[test]
fn a_client_has_an_entity_for_each_actor_while_it_is_there() {
    let (mut network, goblin) = party(Role::DedicatedServer, "100ms");
    let mirror = network.mirror(0, goblin);
    assert_eq!(network.clients[0].all::<With<Actor>>().len(), 3);
    assert_eq!(network.clients[0].world().get(mirror), Some(&Team(2)));
    network
        .server
        .world_mut()
        .entity_mut(goblin)
        .insert(Team(3));
    network.ticks(15);
    assert_eq!(network.clients[0].world().get(mirror), Some(&Team(3)));
    network.server.world_mut().despawn(goblin);
    network.ticks(15);
    assert!(network.clients[0].world().get_entity(mirror).is_err());
}

#[test]
fn a_client_sees_its_own_ability_on_the_next_tick_whatever_the_ping() {
    let (mut network, _) = party(Role::DedicatedServer, "300ms");
    let (mage, original) = (network.clients[0].local(), network.original(0));
    network.clients[0].order(mage, |it| _ = it.activate("Ward", ()));
    network.ticks(1);
    assert_eq!(network.clients[0].value(mage, "Mana"), 45.0);
    assert_eq!(network.clients[0].seen(mage), ["+Cue.Ward"]);
    assert_eq!(network.server.value(original, "Mana"), 50.0);

    network.ticks(40);
    let (onlooker, mirror) = (&network.clients[1], network.mirror(1, original));
    assert!(
        onlooker
            .world()
            .get::<Tags>(mirror)
            .unwrap()
            .has("Buff.Ward")
    );
    let icons = onlooker
        .spellwire()
        .effects(mirror)
        .map(|it| (it.name, it.stacks));
    assert_eq!(Vec::from_iter(icons), [("Warded", 1)]);
    assert_eq!(
        onlooker.value(mirror, "Mana"),
        0.0,
        "only its owner is told"
    );
}

#[test]
fn casts_and_cues_reach_the_right_entity_once_in_every_app_on_a_bad_link() {
    let (mut network, goblin) = party(Role::ListenServer, "bad");
    let (mage, target) = (network.original(0), network.mirror(0, goblin));
    let own = network.clients[0].local();
    network.clients[0].order(own, |it| _ = it.activate("Zap", target));
    let mut bars = 0;
    for _ in 0..150 {
        network.ticks(1);
        let bar = network.clients[1]
            .spellwire()
            .cast_bar(network.mirror(1, mage));
        bars += usize::from(bar.is_some_and(|bar| bar.text == "Casting Zap"));
    }
    assert!(bars > 0, "the onlooker had a nameplate");
    let clients = (0..2).map(|n| {
        (
            &network.clients[n],
            network.mirror(n, mage),
            network.mirror(n, goblin),
        )
    });
    for (app, mage, goblin) in clients.chain([(&network.server, mage, goblin)]) {
        assert_eq!(app.seen(mage), ["cast Zap 500ms", "stop Zap"]);
        assert_eq!(app.seen(goblin), ["Cue.Hit 15 true"]);
        assert_eq!(app.value(goblin, "Health"), 85.0);
    }
}

#[test]
fn a_prediction_that_the_server_refuses_is_corrected() {
    let (mut network, _) = party(Role::DedicatedServer, "200ms");
    let (mage, original) = (network.clients[0].local(), network.original(0));
    network
        .server
        .order(original, |it| _ = it.apply_effect("Stunned"));
    network.clients[0].order(mage, |it| _ = it.activate("Ward", ()));
    network.ticks(50);
    let mut seen = network.clients[0].seen(mage);
    seen.sort_unstable();
    assert_eq!(
        seen,
        [
            "+Cue.Ward",
            "-Cue.Ward",
            "corrected Ward",
            "rejected Ward Condition"
        ]
    );
    assert_eq!(network.clients[0].value(mage, "Mana"), 50.0);
}

#[test]
fn the_host_of_a_listen_server_plays_too() {
    let (mut network, _) = party(Role::ListenServer, "100ms");
    let host = network.server.local();
    network.server.order(host, |it| _ = it.activate("Ward", ()));
    network.ticks(15);
    assert_eq!(
        network.clients[0].seen(network.mirror(0, host)),
        ["+Cue.Ward"]
    );
}

#[test]
fn a_client_commands_only_its_own_actor() {
    let (mut network, goblin) = party(Role::DedicatedServer, "40ms");
    let (mage, mirror) = (network.clients[0].local(), network.mirror(0, goblin));
    network.clients[0].order(mirror, |it| _ = it.activate("Ward", ()));
    network.clients[0].order(mage, |it| _ = it.apply_effect("Warded"));
    let refusal = ["failed: a client can only use the abilities of its own actor"];
    assert_eq!(network.clients[0].seen(mirror), refusal);
    assert_eq!(network.clients[0].seen(mage), refusal);
}

#[test]
fn input_goes_up_and_game_state_comes_down() {
    let (mut network, _) = party(Role::DedicatedServer, "average");
    let (mage, original) = (network.clients[0].local(), network.original(0));
    network.clients[0]
        .world_mut()
        .entity_mut(mage)
        .insert(GameInput::new([1, 2]));
    network
        .server
        .world_mut()
        .entity_mut(original)
        .insert(GameState::new([9]));
    network.ticks(30);
    assert_eq!(
        network.server.world().get(original),
        Some(&GameInput::new([1, 2]))
    );
    for (number, client) in network.clients.iter().enumerate() {
        let state = client
            .world()
            .get::<GameState>(network.mirror(number, original));
        assert_eq!(state.unwrap().bytes(), [9]);
    }
}

#[test]
fn a_player_who_reconnects_gets_the_same_actor() {
    let (mut network, _) = party(Role::DedicatedServer, "40ms");
    let original = network.original(0);
    network.clients[0].world_mut().remove_resource::<Role>();
    transport(&mut network.server).disconnect(PeerId(0));
    network.ticks(20);
    assert_eq!(network.clients[0].all::<With<Actor>>(), []);
    network.clients[0].insert_resource(Role::Client);
    transport(&mut network.server).connect(PeerId(0), PlayerId(0));
    network.ticks(30);
    assert_eq!(network.original(0), original);
}

#[test]
fn nobody_connects_as_the_host_or_to_an_offline_match() {
    for (role, player) in [
        (Role::ListenServer, Role::HOST),
        (Role::Offline, PlayerId(1)),
    ] {
        let mut app = game::app(role);
        transport(&mut app).connect(PeerId(1), player);
        app.ticks(2);
        assert_eq!(
            Vec::from_iter(transport(&mut app).drain_closed()),
            [PeerId(1)]
        );
    }
}

#[test]
fn a_hud_gets_the_same_answers_on_a_client_as_on_its_server() {
    let (mut network, goblin) = party(Role::DedicatedServer, "100ms");
    let (mage, original) = (network.clients[0].local(), network.original(0));
    let (foe, seen_by_other) = (network.mirror(0, goblin), network.mirror(1, original));
    network.clients[0].add_observer(|it: On<AbilityCancelled>, mut seen: ResMut<game::Seen>| {
        seen.0
            .push((it.entity, format!("{} {:?}", it.ability, it.why)));
    });
    network.clients[1].add_observer(|it: On<CastStopped>, mut seen: ResMut<game::Seen>| {
        seen.0
            .push((it.entity, format!("finished: {}", it.finished)));
    });
    network.clients[0].order(mage, |it| _ = it.activate("Zap", foe).cancel("Zap"));
    network
        .server
        .order(original, |it| _ = it.apply_effect("Stunned"));
    network.ticks(30);
    assert!(network.clients[0].seen(mage).contains(&"Zap Requested"));
    assert!(
        network.clients[1]
            .seen(seen_by_other)
            .contains(&"finished: false")
    );

    for (app, entity) in [(&network.server, original), (&network.clients[0], mage)] {
        let spellwire = app.spellwire();
        let why = spellwire
            .why_not(entity, "Ward", ())
            .unwrap()
            .unwrap()
            .why();
        assert_eq!(
            why.display(spellwire.rules().unwrap()).to_string(),
            "Not while State.Stunned"
        );
        let tooltip =
            spellwire.describe_ability(entity, "Zap", bevy_spellwire::spellwire::Describe::new());
        assert_eq!(tooltip.unwrap().cast, Some(0.5));
    }
    for (app, entity) in [
        (&network.server, original),
        (&network.clients[1], seen_by_other),
    ] {
        let spellwire = app.spellwire();
        assert_eq!(spellwire.archetype(entity), Some("Mage"));
        let rows = spellwire
            .effect_summaries(entity)
            .map(|it| (it.source, it.duration.seconds()));
        assert_eq!(Vec::from_iter(rows), [(spellwire.actor(entity), 5.0)]);
    }
}

#[test]
fn a_host_and_a_client_send_and_get_messages_alike() {
    #[derive(Resource, Default)]
    struct Heard(Vec<Vec<u8>>);

    let (mut network, _) = party(Role::ListenServer, "100ms");
    network
        .server
        .add_observer(|it: On<PlayerMessage>, mut commands: Commands| {
            assert!(it.actor.is_some());
            commands.send_to_player(it.player, it.bytes.to_ascii_uppercase());
        });
    for app in [&mut network.server, &mut network.clients[0]] {
        app.init_resource::<Heard>();
        app.add_observer(|it: On<ServerMessage>, mut heard: ResMut<Heard>| {
            heard.0.push(it.bytes.clone())
        });
        app.world_mut().commands().send_to_server("hello");
        app.world_mut().flush();
    }
    network.ticks(30);
    for app in [&network.server, &network.clients[0]] {
        assert_eq!(app.world().resource::<Heard>().0, [b"HELLO"]);
    }
}
