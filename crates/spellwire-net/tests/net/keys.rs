//! Keys that are held while the link lags or ends.

use spellwire::{Action, ActorSpec, EventKind, Rules, Seed, Target, Vec3, World};
use spellwire_net::{Server, ServerConfig};

use crate::game::*;

const CHARGE: &str = r#"
    abilities.Charge.steps = [{ wait_input = "release" }, { cue = "Loose", value = "waited" }]
"#;

fn charges(game: &Game, witness: Witness) -> Vec<f64> {
    let values = game
        .seen(witness, "cue Loose")
        .into_iter()
        .map(|it| match it.kind {
            EventKind::Cue { value, .. } => (value * 100.0).round() / 100.0,
            _ => unreachable!(),
        });
    values.collect()
}

#[test]
fn a_key_is_held_as_long_as_the_player_held_it_wherever_a_spike_falls() {
    // The press comes late, the release does, and both do.
    for (spike_at, spike) in [(0, 0.4), (10, 0.4), (0, 1.2), (0, 1.8)] {
        let mut game = Game::of(CHARGE, 1);
        for tenth in 0..=10 {
            if tenth == spike_at {
                game.harness.outage(FIRST, seconds(spike));
            }
            match tenth {
                0 => game.press("Charge", None),
                10 => game.act("Charge", Action::Release),
                _ => {}
            }
            game.wait(0.1);
        }
        game.wait(4.0);
        assert_eq!(charges(&game, SERVER), [1.0], "{spike_at}, {spike}");
        assert_eq!(charges(&game, Some(FIRST)), [1.0], "{spike_at}, {spike}");
        game.assert_agreement();
    }
}

#[test]
fn a_player_who_loses_its_actor_or_its_connection_lets_go() {
    let endings: [fn(&mut Game); 4] = [
        |game| game.harness.disconnect(FIRST),
        |game| game.harness.reconnect(FIRST),
        |game| game.harness.outage(FIRST, seconds(40.0)),
        |game| game.server().unassign(FIRST),
    ];
    for end in endings {
        let mut game = Game::of(CHARGE, 1);
        game.press("Charge", None);
        game.wait(1.0);
        end(&mut game);
        game.wait(32.0);
        assert_eq!(game.count(SERVER, "ended Charge"), 1);
    }
}

#[test]
fn a_reload_neither_lets_go_of_a_key_nor_loses_its_release() {
    for releases in [false, true] {
        let mut game = Game::of(CHARGE, 1);
        game.press("Charge", None);
        game.wait(1.0);
        if releases {
            game.act("Charge", Action::Release);
        }
        let rules =
            format!("attributes.New = 1\n{CHARGE}\narchetypes.Duelist.abilities = ['Charge']");
        game.server().reload(rules.parse().unwrap()).unwrap();
        game.wait(2.0);
        assert_eq!(game.count(SERVER, "ended Charge"), usize::from(releases));
    }
}

#[test]
fn keys_that_a_player_held_in_a_save_come_up() {
    let rules: Rules = format!("movement.speed = 5\n{CHARGE}").parse().unwrap();
    let charge = rules.ability("Charge").unwrap();
    let mut world = World::new(rules.clone(), Seed(1));
    let [player, monster] = [true, false].map(|is_player| {
        let actor = world.spawn(ActorSpec::new()).unwrap();
        world.set_player(actor, is_player).unwrap();
        world.grant(actor, charge, 1.0).unwrap();
        world.activate(actor, charge, Target::none()).unwrap();
        world.walk(actor, [1.0, 0.0, 0.0]).unwrap();
        actor
    });
    let held = |server: &Server, actor| {
        let is_walking = server.world().walking(actor) != Ok(Vec3::ZERO);
        (server.world().running(actor).count(), is_walking)
    };

    let (loaded, _) = World::load(rules, &world.save()).unwrap();
    let mut server = Server::new(loaded, ServerConfig::new()).unwrap();
    assert_eq!(held(&server, player), (0, false));
    assert_eq!(held(&server, monster), (1, true));

    let save = world.save_actor(player).unwrap();
    let (arrival, _) = server.world_mut().load_actor(&save).unwrap();
    server.assign(FIRST, arrival).unwrap();
    assert_eq!(held(&server, arrival), (0, false));
}
