//! Phases and their tasks, as clients see them.

use spellwire::{TaskId, View};
use spellwire_net::{ClientConfig, Conditions, ServerConfig};

use crate::game::*;

fn phases_seen(game: &Game, witness: impl Into<Witness>) -> Vec<String> {
    game.seen(witness, "phase")
        .iter()
        .map(|event| label(&RULES, event))
        .collect()
}

/// Two players who have joined and not loaded, with ten seconds to do so.
fn loading() -> Game {
    let server = ServerConfig::new().with_loading_timeout(seconds(10.0));
    let mut game = Game::with(
        &RULES,
        (server, ClientConfig::new().with_manual_loading(true)),
        2,
        Conditions::AVERAGE,
        1,
    );
    game.wait(1.0);
    game
}

fn phase(game: &Game) -> &str {
    RULES.name(game.client(FIRST).current_phase())
}

#[test]
fn every_phase_is_announced_once_and_in_order_through_loss() {
    for seed in 0..10 {
        let mut game = Game::new(1, Conditions::AWFUL, seed);
        game.wait(1.0);
        game.harness.outage(FIRST, seconds(2.0));
        game.server().world_mut().advance_phase();
        game.wait(12.0);
        assert!(phases_seen(&game, SERVER).len() > 10);
        assert_eq!(phases_seen(&game, FIRST), phases_seen(&game, SERVER));
    }
}

#[test]
fn the_first_phase_waits_for_every_client_to_load() {
    let mut game = loading();
    game.server()
        .world_mut()
        .add_task(
            TaskId(1),
            RULES.phase("Setup").unwrap(),
            "Place the chests",
            None,
        )
        .unwrap();
    game.harness.client_mut(FIRST).finish_loading();
    game.wait(1.0);
    let texts: Vec<_> = game
        .client(FIRST)
        .tasks()
        .iter()
        .map(|task| task.text())
        .collect();
    assert_eq!(
        (phase(&game), texts),
        ("Loading", vec!["Player 1 is loading", "Place the chests"])
    );

    game.harness.client_mut(SECOND).finish_loading();
    game.wait(1.0);
    assert_eq!(
        (phase(&game), game.client(FIRST).tasks().len()),
        ("Setup", 1)
    );
}

#[test]
fn a_disconnect_releases_the_loading_task() {
    let mut game = loading();
    game.harness.client_mut(FIRST).finish_loading();
    game.harness.disconnect(SECOND);
    game.wait(1.0);
    assert_eq!(phase(&game), "Gameplay");
}

#[test]
fn a_timeout_releases_the_loading_task_and_does_not_abort() {
    let mut game = loading();
    game.wait(7.0);
    assert_eq!(phase(&game), "Loading");
    game.wait(3.0);
    assert_eq!(phase(&game), "Gameplay");
}

#[test]
fn a_late_joiner_hears_only_of_the_present_phase_and_holds_nothing() {
    let mut game = Game::new(1, Conditions::AVERAGE, 1);
    game.harness.disconnect(FIRST);
    game.wait(1.0);
    game.harness.reconnect(FIRST);
    game.wait(1.0);
    assert_eq!(phases_seen(&game, FIRST), ["phase Gameplay"]);
    assert!(game.client(FIRST).tasks().is_empty());
}

#[test]
fn clients_know_when_a_timed_phase_ends() {
    let rules = format!("{DUEL}\n[phases.PreGameplay]\nduration = '3s'")
        .parse()
        .unwrap();
    let mut game = Game::with(&rules, Default::default(), 2, Conditions::AVERAGE, 1);
    game.harness.reconnect(SECOND);
    for (wait, timed) in [(2.0, true), (3.0, false)] {
        game.wait(wait);
        assert_eq!(game.world().phase_ends().is_some(), timed);
        assert!(
            game.players()
                .all(|player| game.client(player).phase_ends() == game.world().phase_ends())
        );
    }
}
