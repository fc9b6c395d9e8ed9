//! The owner's own actor: predicted at once, and corrected only when it must be.

use std::collections::BTreeMap;

use spellwire::{AbilityId, Action, Command, EventKind, Reading, Report, View};
use spellwire_net::limits::{MAX_COMMANDS_PER_SECOND, MAX_PENDING_COMMANDS};
use spellwire_net::{ClientConfig, CommandError, Conditions, ServerConfig, Turn};

use crate::dice::Dice;
use crate::game::*;

#[test]
fn undisturbed_the_prediction_equals_the_server_on_every_tick() {
    for (seed, conditions) in ["0ms", "100ms", "300ms", "100ms,15ms"]
        .into_iter()
        .enumerate()
    {
        let mut game = Game::new(1, link(conditions), seed as u64);
        let (actor, mut dice) = (game.actors[0], Dice::new(seed as u64));
        let (mut predicted, mut actual) = (BTreeMap::new(), BTreeMap::new());
        game.play(20.0, |turn| match turn {
            Turn::Client(_, client) => {
                if dice.one_in(12) {
                    client
                        .command(activate(
                            dice.pick(&["Focus", "Focus", "Mend", "Calm"]),
                            None,
                        ))
                        .unwrap();
                }
                client.finish_tick();
                predicted.insert(client.tick(), state_hash(client.world().unwrap(), actor));
            }
            Turn::Server(server) => {
                server.world_mut().finish_tick();
                actual.insert(server.world().tick(), state_hash(server.world(), actor));
            }
            _ => {}
        });
        assert_eq!(actual.len(), 1200);
        for (tick, hash) in actual {
            assert_eq!(predicted[&tick], hash, "tick {tick} at {conditions}");
        }
        game.wait(8.0);
        for what in [
            "activated",
            "cooldown",
            "executed",
            "cast_started",
            "cue_added",
            "cue_removed",
        ] {
            assert!(game.count(SERVER, what) > 3, "{what}");
            assert_eq!(
                game.count(FIRST, what),
                game.count(SERVER, what),
                "{what} at {conditions}"
            );
        }
    }
}

/// Holds the trigger for the first ten seconds, and counts the shots that the server allowed.
fn shots_in_ten_seconds(mut game: Game, outage: f64) -> usize {
    let (target, shoot) = (game.actors[1], RULES.ability("Shoot").unwrap());
    for span in [2.0, 10.0] {
        game.play(span, |turn| {
            if let Turn::Client(FIRST, client) = turn
                && client.tick().0 < 600
                && client.read(client.actor().unwrap(), Reading::Cooldown(shoot)) == 0.0
            {
                client.command(activate("Shoot", target)).unwrap();
            }
        });
        game.harness.outage(FIRST, seconds(outage));
    }
    assert_eq!(
        (
            game.count(SERVER, "cooldown"),
            game.count(FIRST, "corrected")
        ),
        (0, 0)
    );
    assert_eq!(
        game.count(FIRST, "cue Cue.Bang"),
        game.count(SERVER, "cue Cue.Bang")
    );
    game.count(SERVER, "activated Shoot")
}

#[test]
fn a_half_second_cooldown_fires_twenty_times_in_ten_seconds_on_any_link() {
    for conditions in ["0ms", "100ms", "300ms"] {
        assert_eq!(
            shots_in_ten_seconds(Game::new(2, link(conditions), 1), 0.0),
            20
        );
    }
    for seed in 0..10 {
        assert_eq!(
            shots_in_ten_seconds(Game::new(2, Conditions::AVERAGE, seed), 0.0),
            20
        );
    }
}

#[test]
fn one_late_shot_does_not_shift_the_later_ones() {
    assert_eq!(
        shots_in_ten_seconds(Game::new(2, link("100ms"), 1), 0.6),
        20
    );
}

#[test]
fn an_unseen_stun_takes_back_the_cost_the_cast_and_the_looping_cue() {
    let config = (
        ServerConfig::new(),
        ClientConfig::new().with_report(Report::NONE.with_changes()),
    );
    let mut game = Game::with(&RULES, config, 1, link("200ms"), 1);
    let actor = game.actors[0];
    game.wait(1.0);
    apply(game.server(), "Stun", actor);
    let keys =
        ["Focus", "Ritual"].map(|ability| Some(game.command(FIRST, activate(ability, None))));
    assert_eq!(value(game.client(FIRST), actor, "Mana"), 98.0);
    game.wait(2.0);

    let corrected: Vec<_> = game
        .seen(FIRST, "corrected")
        .iter()
        .map(|event| event.key)
        .collect();
    assert_eq!(corrected, keys);
    assert_eq!(game.client(FIRST).stats().corrections, 2);
    assert_eq!(
        (
            game.count(FIRST, "condition"),
            game.count(FIRST, "cue_added Cue.Glow")
        ),
        (2, 1)
    );
    let mana = game
        .seen(FIRST, "other")
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::AttributeChanged {
                attribute, value, ..
            } if RULES.name(attribute) == "Mana" => Some(value),
            _ => None,
        });
    assert_eq!(mana.collect::<Vec<_>>(), [100.0, 98.0, 100.0]);
    game.assert_agreement();
    game.assert_all_ended();
}

#[test]
fn an_ability_that_runs_on_the_server_is_waited_for() {
    let mut game = Game::new(1, link("200ms"), 1);
    game.wait(1.0);
    let key = game.command(FIRST, activate("Summon", None));
    game.wait(0.1);
    assert_eq!(game.count(FIRST, "cue Cue.Summon"), 0);
    game.wait(1.0);
    assert_eq!(game.count(FIRST, "cue Cue.Summon"), 1);
    assert_eq!(game.seen(FIRST, "activated Summon")[0].key, Some(key));
}

#[test]
fn a_client_refuses_commands_past_its_limits_and_keeps_its_connection() {
    let mut game = Game::new(1, Conditions::GOOD, 1);
    let attempt = |game: &mut Game, command| game.harness.client_mut(FIRST).command(command);
    assert_eq!(
        attempt(&mut game, activate("Count", None)),
        Err(CommandError::NoActor)
    );
    game.wait(1.0);
    let foreign = Command::new(AbilityId::from_index(99), Action::Press);
    assert!(matches!(
        attempt(&mut game, foreign),
        Err(CommandError::Unsendable(_))
    ));

    game.harness.outage(FIRST, seconds(4.0));
    for _ in 0..2 {
        (0..MAX_COMMANDS_PER_SECOND).for_each(|_| _ = game.command(FIRST, activate("Count", None)));
        assert_eq!(
            attempt(&mut game, activate("Count", None)),
            Err(CommandError::TooFast)
        );
        game.wait(1.5);
    }
    assert_eq!(
        attempt(&mut game, activate("Count", None)),
        Err(CommandError::TooManyPending)
    );
    game.wait(3.0);
    assert_eq!(
        value(game.world(), game.actors[0], "Uses"),
        MAX_PENDING_COMMANDS as f64
    );
    assert_eq!(game.count(FIRST, "cue Cue.Click"), MAX_PENDING_COMMANDS);
    game.assert_agreement();
}
