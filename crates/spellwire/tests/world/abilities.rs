use spellwire::{
    Action, ActorSpec, Command, Operation, PredictionKey, Rejection, Response, Target, Team, Time,
};

use crate::Game;

const SNIPE: &str = r#"
    attributes.Health = 100
    [abilities.Snipe]
    retrigger = "parallel"
    steps = [{ wait = "1s" }, { target = "actor", range = 10, timeout = "2s" }, { modify = "Health", add = -10, on = "targets" }]
"#;

#[test]
fn target_data_reaches_its_task_once_in_either_order() {
    for delay in [0.5, 1.5] {
        let mut game = Game::new(SNIPE);
        let goblin = game.spawn(ActorSpec::new());
        game.activate("Snipe");
        game.run(delay);
        game.world.aim(game.hero, game.id("Snipe"), goblin).unwrap();
        game.run(5.0);
        assert_eq!(game.eval_for(goblin, "Health"), 90.0);
    }
}

#[test]
fn keyed_target_data_never_reaches_another_activation() {
    let mut game = Game::new(SNIPE);
    let (goblin, snipe) = (game.spawn(ActorSpec::new()), game.id("Snipe"));
    let [running, refused] = [1, 2].map(|number| PredictionKey::new(number).unwrap());
    game.world
        .command(
            game.hero,
            Command::new(snipe, Action::Activate(Target::none())).with_key(running),
        )
        .unwrap();
    let stray = Command::new(snipe, Action::Aim(goblin.into(), Some(refused)));
    assert_eq!(game.world.command(game.hero, stray), Ok(Response::Ignored));
    assert_eq!(game.log(3.0).last().unwrap(), "Snipe cancelled (timeout)");
    assert_eq!(game.eval_for(goblin, "Health"), 100.0);
}

#[test]
fn a_range_includes_its_edge() {
    for (x, ending) in [
        (10.0, "Snipe ended"),
        (10.001, "Snipe cancelled (out_of_range)"),
    ] {
        let mut game = Game::new(SNIPE);
        let goblin = game.spawn(ActorSpec::new().with_position([x, 0.0, 0.0]));
        game.world
            .activate(game.hero, game.id("Snipe"), goblin)
            .unwrap();
        assert_eq!(game.log(1.0).last().unwrap(), ending);
    }
}

#[test]
fn an_area_finds_actors_across_cells_nearest_first() {
    let mut game = Game::new(
        r#"
        attributes.Place = 0
        abilities.Rank.steps = [{ area = 20 }, { each = "targets", steps = [{ modify = "Place", add = "index + 1", on = "targets" }] }]
    "#,
    );
    let spots = [
        [0.0, 0.0, -20.0],
        [17.0, 0.0, 0.0],
        [0.0, -17.0, 0.0],
        [3.0, 3.0, 3.0],
        [15.0, 15.0, 0.0],
    ];
    let foes = spots.map(|spot| {
        game.spawn(
            ActorSpec::new()
                .with_team(Team(2))
                .with_position([500.0; 3])
                .with_position(spot),
        )
    });
    for far in 0..40 {
        game.spawn(ActorSpec::new().with_team(Team(2)).with_position([
            100.0 + f64::from(far),
            0.0,
            0.0,
        ]));
    }
    game.activate("Rank");
    assert_eq!(
        foes.map(|foe| game.eval_for(foe, "Place")),
        [4.0, 2.0, 3.0, 1.0, 0.0]
    );
}

#[test]
fn a_branch_that_wakes_another_loses_the_race_before_its_next_step() {
    let mut game = Game::new(
        r#"
        abilities.Duel.steps = [{ race = [
            [{ wait = "1s" }, { send = "Event.Go", value = 7 }, { cue = "Sender" }],
            [{ wait_event = "Event" }, { cue = "Listener", value = "amount" }],
        ] }]
    "#,
    );
    game.activate("Duel");
    assert_eq!(game.log(1.0)[2..], ["cue Listener 7", "Duel ended"]);
}

#[test]
fn a_tie_goes_to_the_earlier_branch_and_all_waits_for_every_one() {
    let mut game = Game::new(
        r#"
        abilities.Both.steps = [{ repeat = 2, steps = [{ all = [
            [{ race = [[{ wait = "1s" }, { cue = "A" }], [{ wait = "1s" }, { cue = "B" }]] }],
            [{ wait = "2s" }, { cue = "C", value = "index + 1" }],
        ] }] }]
    "#,
    );
    game.activate("Both");
    assert_eq!(
        game.log(4.0)[2..],
        ["cue A", "cue C 1", "cue A", "cue C 2", "Both ended"]
    );
}

#[test]
fn a_wait_until_follows_a_let_of_another_branch() {
    let mut game = Game::new(
        r#"
        abilities.Count.steps = [{ let = "n", value = 0 }, { race = [
            [{ wait_until = "n >= 3" }, { cue = "Done", value = "waited" }],
            [{ repeat = "forever", steps = [{ wait = "1s" }, { let = "n", value = "n + 1" }] }],
        ] }]
    "#,
    );
    game.activate("Count");
    assert_eq!(game.log(9.0)[2..], ["cue Done 3", "Count ended"]);
}

#[test]
fn a_press_counts_up_to_its_buffer_early_and_only_once() {
    for (pressed_at, hits) in [(0.75, 0.0), (0.8, 1.0)] {
        let mut game = Game::new(
            r#"
            attributes.Hits = 0
            abilities.Combo.steps = [{ wait = "1s" }, { repeat = 2, steps = [
                { wait_input = "press", buffer = "0.2s", timeout = "1s" }, { modify = "Hits", add = 1 },
            ] }]
        "#,
        );
        game.activate("Combo");
        game.run(pressed_at);
        game.world.press(game.hero, game.id("Combo")).unwrap();
        game.run(5.0);
        assert_eq!(game.eval("Hits"), hits);
    }
}

#[test]
fn a_queued_activation_starts_when_a_shortened_cooldown_ends() {
    let mut game = Game::new(r#"abilities.Jab = { cooldown = "2s", queue = "1s" }"#);
    game.activate("Jab");
    assert_eq!(
        game.activate("Jab"),
        Response::Rejected(Rejection::Cooldown)
    );
    game.run(1.0);
    assert_eq!(game.activate("Jab"), Response::Queued);
    game.world
        .modify_cooldown(game.hero, game.id("Jab"), Operation::Add, -0.5)
        .unwrap();
    assert_eq!(
        game.log(0.5),
        ["Jab activated", "Jab committed", "Jab ended"]
    );
    assert_eq!(game.eval("cooldown(Jab)"), 2.0);
}

#[test]
fn lateness_backdates_a_cooldown_but_cannot_raise_the_rate() {
    let mut game = Game::new(r#"abilities.Shoot.cooldown = "0.5s""#);
    game.run(1.0);
    let late = Command::new(game.id("Shoot"), Action::Activate(Target::none()))
        .with_lateness(Time::from_seconds(0.2));
    game.world.command(game.hero, late.clone()).unwrap();
    assert_eq!(game.eval("cooldown(Shoot)"), 0.3);
    let mut shots = 0;
    for _ in 0..600 {
        game.run(1.0 / 60.0);
        shots += u32::from(
            game.world
                .command(game.hero, late.clone().with_lateness(Time::NEVER))
                == Ok(Response::Started),
        );
    }
    assert_eq!(shots, 20);
}

#[test]
fn a_player_can_neither_ask_for_nor_cancel_a_passive() {
    let mut game = Game::new(r#"abilities.Aura = { passive = true, steps = [{ wait = "9s" }] }"#);
    game.world.set_player(game.hero, true).unwrap();
    assert_eq!(
        game.activate("Aura"),
        Response::Rejected(Rejection::NotAllowed)
    );
    assert_eq!(
        game.world.cancel(game.hero, game.id("Aura")),
        Ok(Response::Ignored)
    );
    assert_eq!(game.eval("active(Aura)"), 1.0);
}
