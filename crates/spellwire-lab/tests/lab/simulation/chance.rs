//! Fights with rolls, whose figures have known distributions.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use spellwire::Seed;

use super::{assert_near, load, rogue, run};

/// Twenty hits of 10, each doubled with a chance of a quarter, over 20 s.
#[test]
fn critical_hits_give_the_binomial_mean_and_interval() {
    let hero = &run(rogue("Crit = 0.25"), 2000).actors[0];
    let deviation = 10.0 * (20.0_f64 * 0.25 * 0.75).sqrt() / 20.0;
    let interval = 1.961 * deviation / 2000_f64.sqrt();
    assert_near(hero.dps.ci95, interval, 0.05 * interval);
    assert_near(hero.dps.mean, 12.5, 2.0 * interval);
    assert_near(
        hero.ability("Stab").unwrap().flags["critical"],
        (hero.dps.mean - 10.0) / 10.0,
        1e-9,
    );
}

/// With so few fights, the normal interval in place of Student's would cover only 88%.
#[test]
fn the_interval_covers_the_true_mean_95_times_in_100() {
    let simulation = rogue("Crit = 0.5").with_threads(NonZeroUsize::MIN);
    let covers = |&seed: &u64| {
        let dps = run(simulation.clone().with_seed(Seed(seed)), 5).actors[0].dps;
        (dps.mean - 15.0).abs() <= dps.ci95
    };
    assert_near((0..800).filter(covers).count() as f64 / 800.0, 0.95, 0.025);
}

/// Each hit kills with a chance of a half, so the first to strike wins two times in three, and
/// the number of rounds is geometric.
#[test]
fn a_duel_gives_the_geometric_win_rate_and_time_to_kill() {
    let text = "
        abilities.Gamble = { steps = [{ cast = 'Power' }, { repeat = 'forever', steps = [
          { modify = 'Health', override = 0, on = 'targets', when = 'chance(50%)' }, { wait = '2s' },
        ] }] }
        archetypes.Gambler = { abilities = ['Gamble'], priority = [{ use = 'Gamble' }] }
        simulation.actors.first = { archetype = 'Gambler', attributes = { Power = 1 } }
        simulation.actors.second = { archetype = 'Gambler', attributes = { Power = 2 }, team = 2 }";
    let summary = run(load(text), 3000);
    let (first, second) = (&summary.actors[0], &summary.actors[1]);
    assert_near(first.win_rate.mean, 2.0 / 3.0, 2.0 * first.win_rate.ci95);
    assert_near(
        first.win_rate.ci95,
        1.96 * (2.0_f64 / 9.0 / 3000.0).sqrt(),
        0.001,
    );
    assert_near(first.win_rate.mean + second.win_rate.mean, 1.0, 1e-12);
    let time = first.time_to_kill.unwrap();
    assert_near(time.mean, 1.0 + 2.0 / 3.0, 2.0 * time.ci95);
}

#[test]
fn being_written_first_is_no_advantage() {
    let text = "simulation.actors.a = { archetype = 'Rogue', attributes = { Power = 500 } }
                simulation.actors.b = { archetype = 'Rogue', attributes = { Power = 500 }, team = 2 }";
    assert_near(run(load(text), 1000).actors[0].win_rate.mean, 0.5, 0.05);
}

#[test]
fn a_seed_gives_the_same_figures_on_any_number_of_threads() {
    let simulation = rogue("Crit = 0.3, Power = 47.3");
    let on = |threads, seed| {
        let threads = NonZeroUsize::new(threads).unwrap();
        run(
            simulation
                .clone()
                .with_threads(threads)
                .with_seed(Seed(seed)),
            301,
        )
    };
    let alone = on(1, 5);
    assert!(alone == on(2, 5) && alone == on(7, 5));
    assert!(
        on(2, 6)
            .fights
            .iter()
            .all(|other| alone.fights.iter().all(|fight| fight.seed != other.seed))
    );
}

#[test]
fn a_fight_plays_again_from_its_seed_with_its_reasons() {
    let text = "
        effects.Rage = { duration = '3s', modifiers = [{ attribute = 'Power', increase = '50%' }] }
        abilities.Roar = { cooldown = '9s', steps = [{ apply = 'Rage' }] }
        [simulation.actors]
        dummy = { team = 2 }
        hero = { abilities = ['Roar', 'Stab'], attributes = { Crit = 0.5, Power = 50 }, priority = [{ use = 'Roar' }, { use = 'Stab' }] }";
    let simulation = load(text);
    for fight in run(simulation.clone(), 5).fights {
        let replay = simulation.replay(fight.seed).unwrap();
        assert_eq!(replay.summary.fights, [fight]);
        let log = replay.log.join("\n");
        for words in [
            "hero: passes over Roar",
            "increase 0.5 from Rage by hero",
            "by hero (critical)",
            "dummy: is defeated",
            "team 1 wins",
        ] {
            assert!(log.contains(words), "no {words:?} in\n{log}");
        }
    }
}

#[test]
fn progress_counts_every_fight_once() {
    let done = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&done);
    run(
        rogue("").with_progress(move |fights| _ = counter.fetch_add(fights, Ordering::Relaxed)),
        131,
    );
    assert_eq!(done.load(Ordering::Relaxed), 131);
}
