use spellwire::{Action, ActorId, ActorSpec, Bot, Target, Team};

use crate::Game;

const RULES: &str = r#"
    attributes.Health = 100
    abilities.Finish.steps = [{ target = "actor", range = 10 }]
    archetypes.Hunter.abilities = ["Finish"]
    archetypes.Hunter.priority = [{ use = "Finish", when = "target.Health < 50" }]
"#;

/// Which of some enemies, each with a distance and a health, a hunter goes for.
fn prey_among(enemies: &[(f64, f64)]) -> Option<usize> {
    let mut game = Game::new(RULES);
    let (hunter, health) = (game.rules.archetype("Hunter").unwrap(), game.id("Health"));
    let own = game.spawn(hunter.into());
    let spawn = |&(distance, left): &(f64, f64)| {
        let spec = ActorSpec::new()
            .with_team(Team(2))
            .with_attribute(health, left);
        game.spawn(spec.with_position([distance, 0.0, 0.0]))
    };
    let ids: Vec<ActorId> = enemies.iter().map(spawn).collect();
    let (bot, world) = (Bot::new(game.rules.priority(hunter)), &game.world);
    let command = bot.choose(world, world, own, ids.iter().copied())?;
    let is_aimed_at = |&id: &ActorId| command.action == Action::Activate(Target::actor(id));
    Some(ids.iter().position(is_aimed_at).unwrap())
}

#[test]
fn a_bot_asks_when_of_the_first_enemy_that_its_ability_accepts_and_of_no_other() {
    let (weak, strong, far) = ((5.0, 10.0), (5.0, 90.0), (20.0, 10.0));
    assert_eq!(prey_among(&[]), None);
    assert_eq!(prey_among(&[weak]), Some(0));
    assert_eq!(prey_among(&[strong]), None);
    assert_eq!(prey_among(&[far]), None);
    assert_eq!(prey_among(&[weak, strong]), Some(0));
    assert_eq!(prey_among(&[strong, weak]), None);
    assert_eq!(prey_among(&[far, weak]), Some(1));
    assert_eq!(prey_among(&[far, strong, weak]), None);
}
