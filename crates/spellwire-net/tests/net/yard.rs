//! Matches in `yard.toml`, for the tests of Space.

use std::sync::LazyLock;

use spellwire::{AbilityId, Action, ActorId, Command, Rules, Target, Team, Vec3, View};
use spellwire_net::{Client, ClientConfig, Conditions, ServerConfig};

use crate::dice::Dice;
use crate::game::Game;

pub const YARD_TEXT: &str = include_str!("yard.toml");
pub static YARD: LazyLock<Rules> = LazyLock::new(|| YARD_TEXT.parse().unwrap());

/// How far a runner goes in a tick.
pub const STRIDE: f64 = 0.1;

/// A player at each place, on the team that is given with it, two seconds into their match.
pub fn yard(places: &[(i32, [f64; 2])], conditions: Conditions, seed: u64) -> Game {
    let config = (
        ServerConfig::new(),
        ClientConfig::new().with_self_check(true),
    );
    let mut game = Game::with(&YARD, config, places.len(), conditions, seed);
    for (actor, &(team, [x, y])) in game.actors.clone().into_iter().zip(places) {
        let world = game.server().world_mut();
        world.set_team(actor, Team(team)).unwrap();
        world.set_position(actor, [x, y, 0.0]).unwrap();
    }
    game.wait(2.0);
    game
}

pub fn cast(ability: &str, target: Target) -> Command {
    Command::new(YARD.ability(ability).unwrap(), Action::Activate(target))
}

pub fn any_way(dice: &mut Dice) -> Vec3 {
    let mut part = || dice.below(201) as f64 - 100.0;
    Vec3::new(part(), part(), 0.0)
}

/// Now and then turns, stops, or uses any ability on any of these actors.
pub fn fidget(client: &mut Client, dice: &mut Dice, actors: &[ActorId]) {
    // A client without an actor refuses both.
    if dice.one_in(15) {
        _ = client.walk(if dice.one_in(4) {
            Vec3::ZERO
        } else {
            any_way(dice)
        });
    }
    if dice.one_in(30) {
        let abilities: Vec<AbilityId> = client.rules().all().collect();
        let target = Target::actor(dice.pick(actors)).with_point(any_way(dice));
        _ = client.command(Command::new(
            dice.pick(&abilities),
            Action::Activate(target),
        ));
    }
}

/// Stops everyone, lets the world come to rest, and checks that every client has its places.
#[track_caller]
pub fn assert_places_agree(game: &mut Game, patience: f64) {
    for player in game.players() {
        // A stop that is no change of input would end no chase.
        for way in [Vec3::X, Vec3::ZERO] {
            game.harness.client_mut(player).walk(way).unwrap();
        }
    }
    game.wait(patience);
    game.assert_agreement();
    for client in game.players().map(|player| game.client(player)) {
        assert!(client.actors().eq(game.world().actors()));
        assert_eq!(client.shots().count(), 0);
        for actor in client.actors() {
            let (seen, place) = (client.pose(actor).unwrap(), game.world().locate(actor));
            assert!(seen.position.distance(place.unwrap()) < 0.006, "{seen:?}");
            assert!(seen.facing.distance(game.world().facing(actor).unwrap()) < 0.02);
            assert_eq!(client.body(actor), game.world().body(actor).ok());
        }
    }
}
