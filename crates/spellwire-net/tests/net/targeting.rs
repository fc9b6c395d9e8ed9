//! Target data in the command stream.

use spellwire::{Action, ActorId, Command, PredictionKey, Space, Target, Tick, Vec3};
use spellwire_net::Conditions;

use crate::game::*;

fn aim(target: ActorId, activation: PredictionKey) -> Command {
    Command::new(
        RULES.ability("Snipe").unwrap(),
        Action::Aim(Target::actor(target), Some(activation)),
    )
}

/// Snipes the second player, aiming `delay` after the activation. The task starts at 0.5 s.
fn snipe(conditions: Conditions, seed: u64, delay: f64) -> Game {
    let mut game = Game::new(2, conditions, seed);
    game.wait(0.5);
    let activation = game.command(FIRST, activate("Snipe", None));
    game.wait(delay);
    game.command(FIRST, aim(game.actors[1], activation));
    game.wait(8.0);
    game
}

fn health(game: &Game) -> f64 {
    value(game.world(), game.actors[1], "Health")
}

#[test]
fn target_data_that_arrives_first_waits_for_its_task() {
    assert_eq!(health(&snipe(link("200ms"), 1, 0.1)), 90.0);
}

#[test]
fn a_task_that_comes_first_waits_for_its_target_data() {
    assert_eq!(health(&snipe(link("200ms"), 1, 2.0)), 90.0);
}

#[test]
fn target_data_is_taken_once_through_loss_and_duplicates() {
    for seed in 0..20 {
        let game = snipe(
            link("200ms,80ms,40%,60%"),
            seed,
            [0.1, 2.0][seed as usize % 2],
        );
        assert_eq!(health(&game), 90.0);
        assert_eq!(
            [
                game.count(SERVER, "ended Snipe"),
                game.count(FIRST, "ended Snipe")
            ],
            [1, 1]
        );
    }
}

#[test]
fn a_task_times_out_and_later_data_goes_nowhere() {
    let game = snipe(link("200ms"), 1, 5.0);
    assert_eq!(health(&game), 100.0);
    assert_eq!(
        [
            game.count(SERVER, "cancelled Snipe"),
            game.count(FIRST, "cancelled Snipe")
        ],
        [1, 1]
    );
}

#[test]
fn data_for_a_refused_activation_never_reaches_another() {
    let mut game = Game::new(2, link("200ms"), 1);
    let actor = game.actors[0];
    game.wait(0.5);
    apply(game.server(), "Stun", actor);
    let refused = game.command(FIRST, activate("Snipe", None));
    game.wait(1.5);
    let accepted = game.command(FIRST, activate("Snipe", None));
    game.command(FIRST, aim(game.actors[1], refused));
    game.wait(2.0);
    assert_eq!(
        (health(&game), game.count(FIRST, "corrected Snipe")),
        (100.0, 1)
    );
    game.command(FIRST, aim(game.actors[1], accepted));
    game.wait(1.0);
    assert_eq!(health(&game), 90.0);
}

#[test]
fn data_that_names_a_despawned_actor_never_hits_the_next_with_its_index() {
    let mut game = Game::new(1, link("200ms"), 1);
    let old = spawn(game.server().world_mut());
    game.wait(1.0);
    game.command(FIRST, activate("Snipe", old));
    game.server().world_mut().despawn(old).unwrap();
    let new = spawn(game.server().world_mut());
    game.wait(2.0);
    assert_eq!(value(game.world(), new, "Health"), 100.0);
    assert_eq!(game.count(SERVER, "cancelled Snipe"), 1);
}

/// A world in which one actor is in range until tick 100, and far away after that.
struct Runner(ActorId);

impl Space for Runner {
    fn position(&self, actor: ActorId) -> Option<Vec3> {
        self.position_at(actor, Tick(u64::MAX))
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}

    fn position_at(&self, actor: ActorId, tick: Tick) -> Option<Vec3> {
        let far = actor == self.0 && tick > Tick(100);
        Some(Vec3::new(if far { 99.0 } else { 0.0 }, 0.0, 0.0))
    }
}

#[test]
fn range_is_checked_where_the_player_saw_its_target_but_at_most_a_second_ago() {
    for (wait, left) in [(2.0, 98.0), (3.0, 100.0)] {
        let mut game = Game::new(2, link("100ms"), 1);
        let runner = game.actors[1];
        game.server()
            .world_mut()
            .set_space(Box::new(Runner(runner)));
        game.wait(wait);
        let aimed = Action::Activate(Target::actor(runner).with_view_tick(Tick(90)));
        game.command(FIRST, Command::new(RULES.ability("Shoot").unwrap(), aimed));
        game.wait(1.0);
        assert_eq!(health(&game), left);
    }
}
