//! Bots that walk, aim and summon.

use spellwire_lab::Simulation;

use super::{assert_near, load, run};

/// A hero who walks at 5 and has one ability, 20 away from a dummy, for 10 s.
fn hero(ability: &str, more: &str) -> Simulation {
    load(&format!(
        "movement.speed = 5
        {more}
        [abilities.It]
        {ability}
        [simulation]
        duration = '10s'
        [simulation.actors]
        hero = {{ abilities = ['It'], priority = [{{ use = 'It' }}], radius = 0.5 }}
        dummy = {{ team = 2, position = [20, 0, 0], radius = 0.5 }}"
    ))
}

fn damage(simulation: Simulation) -> f64 {
    run(simulation, 1).actors[0].damage
}

const STRIKE: &str =
    "cooldown = '1s'\nsteps = [{ target = 'actor', range = 2 }, { apply = 'Hit', on = 'targets' }]";

#[test]
fn a_bot_walks_into_range_offline_and_through_a_client() {
    // It arrives after 3.5 s.
    assert_eq!(damage(hero(STRIKE, "")), 70.0);
    let online = run(hero(STRIKE, "").with_net("average".parse().unwrap()), 1);
    assert_eq!(
        (online.actors[0].damage, online.actors[0].corrections),
        (70.0, 0.0)
    );
}

#[test]
fn a_bot_goes_around_a_wall_that_it_meets_head_on() {
    let wall = "space.walls = [{ from = [10, -8, 0], to = [10, 8, 0], width = 1 }]";
    assert_near(damage(hero(STRIKE, wall)), 55.0, 5.0);
}

#[test]
fn a_bot_stands_for_a_cast_that_walking_would_break() {
    let cast = "cancel_if = 'walking'
        steps = [{ target = 'actor', range = 10 }, { cast = '1s' }, { apply = 'Hit', on = 'targets' }]";
    assert_near(damage(hero(cast, "")), 75.0, 5.0);
}

#[test]
fn a_bot_lets_go_of_a_held_key_and_then_aims_its_shot() {
    let charge = "steps = [
          { wait_input = 'release' },
          { target = 'point' },
          { emit = 'Arrow', toward = 'point', speed = 100, range = 30, effect = 'Hit' },
        ]";
    assert_eq!(damage(hero(charge, "")), 90.0);
}

#[test]
fn a_summons_damage_counts_as_its_summoners() {
    let totem = "[effects.Zapping]
        duration = 'infinite'
        period = '1s'
        execute_on_apply = false
        on_execute = [{ area = 50 }, { apply = 'Hit', on = 'targets', by = 'self' }]
        [archetypes.Totem]
        effects = ['Zapping']";
    let summon = "cooldown = '60s'\nsteps = [{ spawn = 'Totem', duration = '3.5s' }]";
    assert_eq!(damage(hero(summon, totem)), 30.0);
    let replay = hero(summon, totem).replay(spellwire::Seed(0)).unwrap();
    assert!(replay.log.iter().any(|line| line.contains("hero's Totem")));
}
