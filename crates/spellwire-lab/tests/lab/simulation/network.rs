//! Fights through predicting clients.

use spellwire_lab::Simulation;
use spellwire_lab::simulation::Summary;

use super::{assert_near, load, rogue, run, using};

fn over(link: &str, simulation: Simulation, fights: u32) -> Summary {
    run(simulation.with_net(link.parse().unwrap()), fights)
}

#[test]
fn ping_costs_a_predicted_rotation_nothing() {
    let offline = run(rogue("Crit = 0.25"), 2);
    assert_eq!(
        over("300ms", rogue("Crit = 0.25"), 2).fights,
        offline.fights
    );
}

#[test]
fn ping_costs_an_ability_that_waits_for_the_server_a_round_trip_for_each_use() {
    let ability = "runs = 'server'\nsteps = [{ apply = 'Hit', on = 'targets' }, { wait = '0.1s' }]";
    let period = |link| {
        20.0 / over(link, using(ability), 1).actors[0]
            .ability("It")
            .unwrap()
            .uses
    };
    assert_near(period("500ms") - period("200ms"), 0.3, 0.05);
}

#[test]
fn a_client_hears_late_of_a_kill_and_wastes_hits_on_the_fallen() {
    let text = "
        abilities.Jab = { cooldown = '0.1s', steps = [{ apply = 'Hit', on = 'targets' }] }
        [simulation.actors]
        hero = { abilities = ['Jab'], priority = [{ use = 'Jab' }], attributes = { Power = 100 } }
        near = { team = 2, position = [1, 0, 0] }
        far = { team = 2, position = [2, 0, 0] }";
    let (offline, online) = (run(load(text), 1), over("400ms", load(text), 1));
    assert_eq!(online.actors[0].win_rate.mean, 1.0);
    assert_near(online.length.mean - offline.length.mean, 0.5, 0.15);
}

#[test]
fn a_client_knows_which_enemies_are_in_range() {
    let ability = "cooldown = '1s'\nsteps = [{ target = 'actor', range = 5 }]";
    let text = format!(
        "[abilities.It]\n{ability}\n[simulation]\nduration = '3s'
        actors.hero = {{ abilities = ['It'], priority = [{{ use = 'It' }}] }}
        actors.far = {{ team = 2, position = [6, 0, 0] }}"
    );
    assert_eq!(
        over("100ms", load(&text), 1).actors[0]
            .ability("It")
            .unwrap()
            .uses,
        0.0
    );
}

#[test]
fn a_fight_on_a_lossy_link_plays_again_from_its_seed() {
    let simulation = rogue("Crit = 0.5, Power = 100").with_net("bad".parse().unwrap());
    for fight in run(simulation.clone(), 3).fights {
        assert_eq!(
            simulation.replay(fight.seed).unwrap().summary.fights,
            [fight]
        );
    }
}
