//! A day of play on the awful link, with players who come and go.

use spellwire::View;
use spellwire_net::{ClientConfig, ClientStatus, Conditions, PlayerId, ServerConfig, Turn};

use crate::dice::Dice;
use crate::game::*;
use crate::yard::{YARD, assert_places_agree, fidget};

const PLAYERS: usize = 6;

/// A minute of fighting, after one player has left, come back, hung or lost its link.
fn play_a_minute(game: &mut Game, dice: &mut Dice) {
    let (player, actors) = (PlayerId(dice.below(PLAYERS) as u64), game.actors.clone());
    match dice.below(5) {
        0 => game.harness.disconnect(player),
        1 => game
            .harness
            .outage(player, seconds(dice.pick(&[3.0, 10.0, 40.0]))),
        2 => game.harness.hang(player, seconds(5.0)),
        3 => {
            let new = spawn(game.server().world_mut());
            game.server().assign(player, new).unwrap();
            let old = std::mem::replace(&mut game.actors[player.0 as usize], new);
            game.server().world_mut().despawn(old).unwrap();
        }
        _ => game
            .harness
            .set_clock_rate(player, dice.pick(&[0.98, 1.02])),
    }
    game.play(60.0, |turn| {
        let Turn::Client(_, client) = turn else {
            return;
        };
        if client.rules().has_movement() {
            fidget(client, dice, &actors);
        } else if client.actor().is_some() && dice.one_in(40) {
            let ability = dice.pick(&[
                "Count", "Focus", "Mend", "Calm", "Shoot", "Bash", "Snipe", "Potion",
            ]);
            client
                .command(activate(ability, dice.pick(&actors)))
                .unwrap();
        }
    });
    for player in game.players() {
        if let ClientStatus::Disconnected(reason) = game.client(player).status() {
            use spellwire_net::DisconnectReason::{Left, TimedOut};
            assert!(matches!(reason, Left | TimedOut), "{reason}");
            game.harness.reconnect(player);
        }
    }
    while game.server().poll_event().is_some() {}
    game.events.clear();
    game.notices.clear();
}

/// Plays, lets the world come to rest on the same link, and checks that nobody has diverged.
fn play_and_check(game: &mut Game, dice: &mut Dice, minutes: u32) {
    (1..minutes).for_each(|_| play_a_minute(game, dice));
    game.wait(30.0);
    if game.world().rules().has_movement() {
        assert_places_agree(game, 30.0);
    } else {
        game.wait(30.0);
        game.assert_agreement();
    }
}

/// Players who walk, dash, shoot, summon and hide.
fn runners(seed: u64) -> Game {
    let config = (ServerConfig::new(), ClientConfig::new());
    let mut game = Game::with(&YARD, config, PLAYERS, Conditions::AWFUL, seed);
    for (team, actor) in (0..3).cycle().zip(game.actors.clone()) {
        let world = game.server().world_mut();
        world.set_team(actor, spellwire::Team(team)).unwrap();
    }
    game
}

/// The process's resident memory in KiB, where the system tells.
fn resident() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| {
        line.strip_prefix("VmRSS:")?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    })
}

#[test]
fn six_minutes_of_churn_end_in_agreement() {
    play_and_check(
        &mut Game::new(PLAYERS, Conditions::AWFUL, 1),
        &mut Dice::new(1),
        6,
    );
}

#[test]
fn three_minutes_of_churn_among_runners_end_in_agreement() {
    play_and_check(&mut runners(1), &mut Dice::new(1), 3);
}

#[test]
#[ignore = "takes minutes; run it alone, with --release"]
fn a_day_of_churn_ends_in_agreement_with_flat_memory() {
    let (mut game, mut dice) = (Game::new(PLAYERS, Conditions::AWFUL, 2), Dice::new(2));
    let (mut runners, mut memory) = (runners(2), Vec::new());
    for hour in 1..=24 {
        play_and_check(&mut game, &mut dice, 60);
        play_and_check(&mut runners, &mut dice, 60);
        memory.extend(resident());
        println!("hour {hour}: {:?} KiB", memory.last());
    }
    if let [_, _, early, .., last] = memory[..] {
        assert!(last < early + 1024, "{memory:?}");
    }
}
