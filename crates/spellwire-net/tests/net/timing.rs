//! Outages, hangs, drifting clocks and counters that wrap.

use spellwire_net::{ClientConfig, Conditions, ServerConfig, Turn};

use crate::game::*;

/// Has the first player count once a second for `span`, and returns how often it did.
fn keep_counting(game: &mut Game, span: f64) -> f64 {
    let mut commands = 0.0;
    game.play(span, |turn| {
        if let Turn::Client(FIRST, client) = turn
            && client.tick().0 % 60 == 0
        {
            client.command(activate("Count", None)).unwrap();
            commands += 1.0;
        }
    });
    commands
}

fn late_commands(game: &Game) -> u64 {
    let server = game.harness.server();
    server
        .stats(server.client_of(FIRST).unwrap())
        .unwrap()
        .late_commands
}

#[test]
fn commands_made_during_a_ten_second_outage_run_once() {
    let mut game = Game::new(2, Conditions::AVERAGE, 1);
    let mut commands = keep_counting(&mut game, 1.0);
    game.harness.outage(FIRST, seconds(10.0));
    game.command(SECOND, activate("Shoot", game.actors[0]));
    commands += keep_counting(&mut game, 12.0);
    game.wait(2.0);
    assert_eq!(value(game.world(), game.actors[0], "Uses"), commands);
    assert_eq!(game.count(FIRST, "cue Cue.Click") as f64, commands);
    assert_eq!(
        game.count(FIRST, "cue Cue.Bang") + game.count(FIRST, "cue Cue.Hit"),
        0,
        "they are stale"
    );
    game.assert_agreement();
}

#[test]
fn a_clock_that_is_two_percent_off_stays_in_step() {
    for rate in [0.98, 1.02] {
        let mut game = Game::new(1, link("100ms,15ms"), 1);
        game.harness.set_clock_rate(FIRST, rate);
        keep_counting(&mut game, 120.0);
        let lead = game.client(FIRST).tick().0 - game.world().tick().0;
        assert!((6..=16).contains(&lead), "{lead} ticks ahead at {rate}");
        assert_eq!(late_commands(&game), 0);
    }
}

#[test]
fn the_lead_follows_the_link_up_and_down() {
    let mut game = Game::new(1, link("40ms"), 1);
    for (conditions, expected) in [("600ms", 22..28), ("40ms", 5..11)] {
        game.harness.set_conditions(link(conditions));
        game.wait(10.0);
        let lead = game.client(FIRST).tick().0 - game.world().tick().0;
        assert!(
            expected.contains(&lead),
            "{lead} ticks ahead at {conditions}"
        );
        let error = game
            .client(FIRST)
            .round_trip()
            .unwrap()
            .abs_diff(link(conditions).round_trip());
        assert!(error < seconds(0.04), "{error:?}");
    }
}

#[test]
fn a_client_that_hangs_catches_up() {
    let mut game = Game::new(2, Conditions::AVERAGE, 1);
    game.wait(1.0);
    game.command(FIRST, activate("Mend", None));
    game.harness.hang(FIRST, seconds(8.0));
    game.command(SECOND, activate("Bash", game.actors[0]));
    game.command(SECOND, activate("Count", None));
    game.wait(12.0);
    assert_eq!(game.count(FIRST, "cue Cue.Click"), 0, "it is stale");
    let late = late_commands(&game);
    assert_eq!(keep_counting(&mut game, 3.0), 3.0);
    game.wait(1.0);
    assert_eq!(late_commands(&game), late);
    game.assert_agreement();
    game.assert_all_ended();
}

#[test]
fn the_packet_counter_wraps_and_wraps_again() {
    // It starts 100 below the wrap, and 66,000 more packets take it round once more.
    let rules = format!("tick_rate = 120\n{DUEL}").parse().unwrap();
    let config = (ServerConfig::new().with_send_rate(120), ClientConfig::new());
    let mut game = Game::with(&rules, config, 1, Conditions::BAD, 1);
    let commands = keep_counting(&mut game, 550.0);
    game.wait(3.0);
    assert_eq!(value(game.world(), game.actors[0], "Uses"), commands);
    game.assert_agreement();
}
