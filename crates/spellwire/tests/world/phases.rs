use spellwire::{ActorSpec, EventKind, TaskId, Time, World, WorldError};

use crate::Game;

fn entered(game: &mut Game, seconds: f64) -> Vec<String> {
    let phases = game
        .run(seconds)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::Phase { phase } => Some(game.rules.name(phase).to_owned()),
            _ => None,
        });
    phases.collect()
}

#[test]
fn a_task_holds_its_phase_and_is_listed_until_it_is_complete() {
    let mut game = Game::new("");
    game.world
        .add_task(TaskId(7), game.id("Setup"), "Load the map", None)
        .unwrap();
    assert_eq!(
        game.world
            .add_task(TaskId(7), game.id("Setup"), "Again", None),
        Err(WorldError::DuplicateTask(TaskId(7)))
    );
    assert_eq!(
        entered(&mut game, 1.0),
        ["NewGame", "LoadGameData", "Initiate", "Setup"]
    );
    assert_eq!(
        game.world
            .tasks()
            .iter()
            .map(|task| task.text())
            .collect::<Vec<_>>(),
        ["Load the map"]
    );
    game.world.complete_task(TaskId(7)).unwrap();
    assert_eq!(
        entered(&mut game, 1.0),
        ["Preload", "PreGameplay", "Gameplay"]
    );
    game.world.set_phase(game.id("Gameplay")).unwrap();
    game.world.advance_phase();
    assert_eq!(entered(&mut game, 1.0)[..2], ["PostGameplay", "NewGame"]);
}

#[test]
fn a_timeout_counts_from_its_phase_and_aborts_until_a_restart() {
    let mut game = Game::new(r#"phases = { order = ["Lobby", "Match"], Lobby.duration = "2s" }"#);
    game.world
        .add_task(
            TaskId(1),
            game.id("Match"),
            "Never",
            Some(Time::from_seconds(1.0)),
        )
        .unwrap();
    assert_eq!(entered(&mut game, 2.9), ["Match"]);
    assert_eq!(entered(&mut game, 0.1), ["Abort"]);
    assert!(game.world.tasks().is_empty() && game.world.set_phase(game.id("Match")).is_err());
    game.world.restart_match();
    assert_eq!(entered(&mut game, 1.0), ["Lobby"]);
}

#[test]
fn timed_phases_do_not_drift() {
    let mut game = Game::new(
        r#"phases = { order = ["Tick", "Tock"], Tick.duration = "70ms", Tock.duration = "30ms" }"#,
    );
    assert_eq!(entered(&mut game, 10.05).len(), 200);
}

const FIRST_LOSS: &str = r#"
    [phases]
    order = ["Lobby", "Fight", "Over"]
    hold = ["Lobby", "Over"]
    Fight.until = "actors(true) < snapshot(actors(true))"
"#;

#[test]
fn a_snapshot_in_until_is_taken_as_its_phase_is_entered_and_is_saved() {
    let mut game = Game::new(FIRST_LOSS);
    let [second, third] = [(); 2].map(|()| game.spawn(ActorSpec::new()));
    game.world.advance_phase();
    assert_eq!(entered(&mut game, 0.1), ["Fight"]);
    game.spawn(ActorSpec::new());
    (game.world, _) = World::load(game.rules.clone(), &game.world.save()).unwrap();
    game.world.despawn(second).unwrap();
    assert_eq!(entered(&mut game, 0.1), [""; 0]);
    game.world.despawn(third).unwrap();
    assert_eq!(entered(&mut game, 0.1), ["Over"]);
}

#[test]
fn a_snapshot_that_a_reload_adds_to_until_is_taken_then() {
    let mut game = Game::new(&FIRST_LOSS.replace("snapshot(actors(true))", "0"));
    game.world.advance_phase();
    assert_eq!(entered(&mut game, 0.1), ["Fight"]);
    let late = game.spawn(ActorSpec::new());
    game.world.reload(FIRST_LOSS.parse().unwrap()).unwrap();
    assert_eq!(entered(&mut game, 0.1), [""; 0]);
    game.world.despawn(late).unwrap();
    assert_eq!(entered(&mut game, 0.1), ["Over"]);
}
