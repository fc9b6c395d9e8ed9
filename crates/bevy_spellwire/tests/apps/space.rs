//! Walking, poses, summons and shots, on an authority and on its clients.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::View;
use bevy_time::TimeUpdateStrategy;
use bevy_transform::prelude::*;

use crate::game::{self, Drive, Network, transport};

const ABILITIES: &str = r#"
tick_rate = 50
attributes.Health = 100
archetypes.Mage.abilities = ["Blink", "Bolt", "Totem"]
archetypes.Totem = { radius = 0.5, solid = true }
abilities.Blink.steps = [{ displace = 3 }]
abilities.Bolt.steps = [{ emit = "Bolt", toward = "facing", speed = 10, range = 10 }]
abilities.Totem.steps = [{ spawn = "Totem", at = { distance = 2 }, duration = "1s" }]
"#;

fn app(role: Role, more_rules: &str) -> App {
    let rules = format!("{ABILITIES}{more_rules}").parse().unwrap();
    game::complete(App::new(), SpellwirePlugin::from_rules(rules), role)
}

fn walkers(role: Role) -> App {
    app(role, "movement.speed = 4.9")
}

fn party() -> Network {
    let mut network = Network::new(walkers(Role::DedicatedServer));
    for _ in 0..2 {
        let mut client = walkers(Role::Client);
        transport(&mut client).simulate(
            "200ms"
                .parse::<bevy_spellwire::spellwire_net::Conditions>()
                .unwrap(),
        );
        network.join(client);
    }
    network.ticks(150);
    network
}

fn pose(app: &App, entity: Entity) -> Pose {
    *app.world().get(entity).unwrap()
}

fn translation(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn a_walk_shows_at_once_to_its_player_and_then_to_everyone() {
    let mut network = party();
    let (own, original) = (network.clients[0].local(), network.original(0));
    network.clients[0].order(own, |it| _ = it.walk(Vec3::Y));
    network.ticks(3);
    assert!(pose(&network.clients[0], own).position.y > 0.0);
    assert_eq!(translation(&network.server, original), Vec3::ZERO);
    network.ticks(47);
    network.clients[0].order(own, |it| _ = it.walk(Vec3::ZERO));
    network.ticks(1);
    let predicted = network.clients[0].spellwire().world().unwrap();
    let (actor, predicted) = (
        predicted.actors().next().unwrap(),
        predicted.locate(predicted.actors().next().unwrap()),
    );
    network.ticks(50);
    assert_eq!(
        network.server.spellwire().world().unwrap().locate(actor),
        predicted
    );
    let end = translation(&network.server, original);
    assert!((end.y - 4.9).abs() < 0.11);
    let mirror = network.mirror(1, original);
    assert!(translation(&network.clients[1], mirror).distance(end) < 0.01);
    assert_eq!(pose(&network.clients[1], mirror).facing, Vec3::Y);
}

#[test]
fn a_pose_moves_on_every_frame_between_ticks() {
    let mut app = walkers(Role::Offline);
    app.ticks(3);
    let own = app.local();
    app.order(own, |it| _ = it.walk(Vec3::X));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        std::time::Duration::from_millis(5),
    ));
    app.ticks(8);
    for _ in 0..12 {
        let before = pose(&app, own).position.x;
        app.update();
        assert!((pose(&app, own).position.x - before - 4.9 * 0.005).abs() < 1e-4);
    }
}

#[test]
fn a_transform_follows_the_rules_and_the_world_follows_the_transform() {
    for rules in ["", "movement.speed = 5"] {
        let mut app = app(Role::Offline, rules);
        app.ticks(3);
        let own = app.local();
        let deck = app
            .world_mut()
            .spawn(Transform::from_xyz(0.0, 7.0, 0.0))
            .id();
        app.world_mut().entity_mut(own).insert(ChildOf(deck));
        app.ticks(1);
        app.order(own, |it| _ = it.activate("Blink", ()));
        app.ticks(2);
        let actor = app.spellwire().actor(own).unwrap();
        assert_eq!(
            app.spellwire().world().unwrap().locate(actor),
            Some([3.0, 7.0, 0.0].into())
        );
        assert_eq!(translation(&app, own), Vec3::new(3.0, 0.0, 0.0));
    }
}

#[test]
fn a_summon_has_an_entity_in_every_app_while_it_lasts() {
    let mut network = party();
    let (own, original) = (network.clients[0].local(), network.original(0));
    network.clients[0].order(own, |it| _ = it.activate("Totem", ()));
    network.ticks(30);
    let all = network.server.all::<(With<Actor>, Without<Owner>)>();
    let (totem, mirror) = (all[0], network.mirror(1, all[0]));
    let summoner = network.mirror(1, original);
    for (app, entity, summoner) in [
        (&network.server, totem, original),
        (&network.clients[1], mirror, summoner),
    ] {
        assert_eq!(app.spellwire().archetype(entity), Some("Totem"));
        assert_eq!(app.spellwire().summoner(entity), Some(summoner));
        assert!(app.spellwire().body(entity).unwrap().solid);
        assert_eq!(pose(app, entity).position, Vec3::new(2.0, 0.0, 0.0));
        assert_eq!(
            (app.value(entity, "Health"), app.world().get(entity)),
            (100.0, Some(&Team(1)))
        );
    }
    network.ticks(60);
    assert!(network.server.world().get_entity(totem).is_err());
    assert!(network.clients[1].world().get_entity(mirror).is_err());
}

#[test]
fn every_app_lists_a_shot_with_its_shooter() {
    let mut network = party();
    let (own, original) = (network.clients[0].local(), network.original(0));
    network.clients[0].order(own, |it| _ = it.activate("Bolt", ()));
    network.ticks(35);
    let mirror = network.mirror(1, original);
    let mut ahead = f64::INFINITY;
    for (app, shooter) in [
        (&network.clients[0], own),
        (&network.server, original),
        (&network.clients[1], mirror),
    ] {
        let shots = Vec::from_iter(app.spellwire().shots());
        assert_eq!((shots.len(), shots[0].0), (1, Some(shooter)));
        assert!(shots[0].1.from.x < std::mem::replace(&mut ahead, shots[0].1.from.x));
    }
}
