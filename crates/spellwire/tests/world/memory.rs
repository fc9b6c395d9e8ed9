//! The limit on all that a world holds.

use std::fmt::Write;

use spellwire::{
    ActorId, ActorSpec, Application, EventKind, Rejection, Response, Target, WorldError, limits,
};

use crate::Game;

/// `Bulk` has so many parameters that a few hundred thousand fill a world.
fn bulky_game(more: &str) -> Game {
    let params = (0..255).fold(String::new(), |mut text, number| {
        write!(text, "P{number} = 1,").unwrap();
        text
    });
    Game::new(&format!(
        "effects.Bulk = {{ duration = 'infinite', params = {{ {params} }} }}\n{more}"
    ))
}

/// Applies `Bulk` until that fails, and gives the actors that hold it.
fn fill(game: &mut Game) -> Vec<ActorId> {
    let bulk = game.rules.effect("Bulk").unwrap();
    let spawn = |_| game.spawn(ActorSpec::new());
    let actors: Vec<_> = (0..100).map(spawn).collect();
    while game.world.apply_to_each(&actors, bulk) == Ok(actors.len()) {
        game.world.drain_events();
    }
    actors
}

#[test]
fn a_full_world_refuses_more_of_everything_until_something_goes() {
    let mut game = bulky_game(
        r#"
        effects.Mark.duration = "1s"
        abilities.Wave.steps = [{ wait = 1 }]
        abilities.Lob.steps = [{ target = "actor" }, { wait = 0.1 }, { emit = "Ball", effect = "Mark", speed = 1 }, { wait = 9 }]
        abilities.Shout.steps = [{ wait = 0.2 }, { area = 1, team = "any" }, { wait = 9 }]
        "#,
    );
    let far = game.spawn(ActorSpec::new().with_position([9.0, 0.0, 0.0]));
    game.world.activate(game.hero, game.id("Lob"), far).unwrap();
    game.activate("Shout");
    let holders = fill(&mut game);
    assert_eq!(
        game.errors(0.0)[0],
        "\"Bulk\" was not applied: the world is at its limit of memory"
    );
    let excess = game.world.memory_estimate() - limits::MEMORY;
    assert!(excess < 4096, "{excess}");

    assert_eq!(game.apply("Mark"), Application::Failed);
    assert_eq!(game.activate("Wave"), Response::Rejected(Rejection::Limit));
    assert_eq!(
        game.world.spawn(ActorSpec::new()),
        Err(WorldError::Limit("memory"))
    );
    assert_eq!(
        game.errors(0.3),
        [
            "\"Mark\" was not applied: the world is at its limit of memory",
            "the world is at its limit of memory",
            "\"Mark\" was lost: the world is at its limit of memory",
            "\"Shout\" was cancelled, since its targets do not fit: the world is at its limit of memory",
        ]
    );

    game.world.despawn(holders[0]).unwrap();
    assert!(game.apply("Mark").handle().is_some());
    assert_eq!(game.activate("Wave"), Response::Started);
}

#[test]
fn what_ends_gives_back_all_that_it_took() {
    let mut game = bulky_game(
        r#"
        context.push = "vector"
        effects.Mark.duration = "level"
        abilities.Lob = { effects = ["Bulk"], steps = [
            { set = "context.push", value = [1, 2, 3] }, { area = 9, team = "any", distinct = true },
            { emit = "Ball", effect = "Mark", speed = 9 }, { race = [[{ wait = 1 }], [{ wait = 2 }]] },
        ] }
        "#,
    );
    game.spawn(ActorSpec::new().with_position([3.0, 0.0, 0.0]));
    let idle = game.world.memory_estimate();
    let lob = game.id("Lob");
    game.world.activate(game.hero, lob, Target::none()).unwrap();
    assert!(game.world.memory_estimate() > idle + 255 * 8);
    let events = game.run(3.0);
    assert!(
        events
            .iter()
            .any(|it| matches!(it.kind, EventKind::Expired { .. }))
    );
    assert_eq!(game.world.memory_estimate(), idle);

    game.activate("Lob");
    for actor in game.world.actors().collect::<Vec<_>>() {
        game.world.despawn(actor).unwrap();
    }
    assert_eq!(game.world.memory_estimate(), 0);
}
