//! Random brawls on every preset: once the link clears, all is as it should be.

use std::collections::BTreeSet;

use spellwire::{Action, Command};
use spellwire_net::{Conditions, Group, Turn};

use crate::dice::Dice;
use crate::game::*;

/// An optimised build has time for more.
const SEEDS: u64 = if cfg!(debug_assertions) { 100 } else { 300 };

fn brawl(conditions: Conditions, seed: u64) {
    let mut game = Game::new(3, conditions, seed);
    let (actors, mut dice) = (game.actors.clone(), Dice::new(seed));
    let mut visitor = spawn(game.server().world_mut());
    let mut commands = 0;
    for _ in 0..2 {
        game.play(2.0, |turn| match turn {
            Turn::Client(_, client) if dice.one_in(10) => {
                let ability =
                    dice.pick(&["Count", "Count", "Focus", "Mend", "Shoot", "Bash", "Potion"]);
                let mut command = activate(ability, dice.pick(&actors));
                if dice.one_in(12) {
                    command = Command::new(command.ability, Action::Cancel);
                } else if ability == "Count" && client.actor().is_some() {
                    commands += 1;
                }
                assert_eq!(client.command(command).is_ok(), client.actor().is_some());
            }
            Turn::Server(server) if dice.one_in(15) => match dice.below(5) {
                0 => apply(server, "Stun", dice.pick(&actors)),
                1 => apply(server, "Focused", visitor),
                2 => {
                    _ = server
                        .world_mut()
                        .command(visitor, activate("Potion", None))
                        .unwrap()
                }
                3 => server
                    .set_group(visitor, Group(dice.below(2) as u32))
                    .unwrap(),
                _ => {
                    server.world_mut().despawn(visitor).unwrap();
                    visitor = spawn(server.world_mut());
                }
            },
            _ => {}
        });
        game.harness.outage(
            dice.pick(&[FIRST, SECOND]),
            seconds(dice.pick(&[0.0, 0.3, 1.0])),
        );
    }
    game.server().set_group(visitor, Group(0)).unwrap();
    game.harness.set_conditions(link("40ms"));
    game.wait(9.0);

    game.assert_agreement();
    game.assert_all_ended();
    let answered = game.count(SERVER, "activated Count") + game.count(SERVER, "condition Count");
    assert_eq!(answered, commands, "each command runs once");
    for (player, &own) in game.players().zip(&actors) {
        assert_eq!(game.client(player).actors().len(), 4);
        let (mine, others): (Vec<_>, Vec<_>) = game
            .seen(player, "cue ")
            .into_iter()
            .partition(|cue| cue.actor == Some(own) && cue.key.is_some());
        let distinct: BTreeSet<_> = mine
            .iter()
            .map(|cue| (cue.key, label(&RULES, cue)))
            .collect();
        assert_eq!(distinct.len(), mine.len(), "no cue of its own plays twice");
        // The others' cues come in the server's order. Some may have grown stale and been dropped.
        let mut played = game
            .seen(SERVER, "cue ")
            .into_iter()
            .map(|cue| (cue.actor, &cue.kind));
        let mut others = others.iter().filter(|cue| cue.actor != Some(own));
        assert!(others.all(|cue| played.any(|played| played == (cue.actor, &cue.kind))));
    }
}

fn brawls(conditions: Conditions) {
    for seed in 0..SEEDS {
        println!("seed {seed}");
        brawl(conditions, seed);
    }
}

#[test]
fn every_client_comes_to_agree_after_a_good_link() {
    brawls(Conditions::GOOD);
}

#[test]
fn every_client_comes_to_agree_after_an_average_link() {
    brawls(Conditions::AVERAGE);
}

#[test]
fn every_client_comes_to_agree_after_a_bad_link() {
    brawls(Conditions::BAD);
}

#[test]
fn every_client_comes_to_agree_after_an_awful_link() {
    brawls(Conditions::AWFUL);
}
