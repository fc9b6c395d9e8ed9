//! Comparisons and sweeps.

use super::{assert_near, load, rogue, run, using};

#[test]
fn shared_seeds_show_a_difference_that_either_runs_noise_would_hide() {
    let (first, second) = (
        run(rogue("Crit = 0.25"), 100),
        run(rogue("Crit = 0.25, Power = 10.01"), 100),
    );
    let dps = first.compare(&second).unwrap().actors[0].dps;
    assert_near(dps.change.mean, 0.001 * dps.first, 1e-9);
    assert!(dps.is_significant() && dps.change.mean < first.actors[0].dps.ci95);
}

#[test]
fn builds_with_the_same_mean_differ_only_by_noise() {
    let first = run(rogue("Crit = 0.25"), 200);
    let second = run(
        using(
            "cooldown = '1s'\nsteps = [{ modify = 'Health', add = '-random(0, 25)', on = 'targets' }]",
        ),
        200,
    );
    let dps = first.compare(&second).unwrap().actors[0].dps;
    assert!(dps.change.mean != 0.0 && !dps.is_significant());
    assert!(
        !first.compare(&first).unwrap().actors[0]
            .dps
            .is_significant()
    );
}

#[test]
fn actors_are_paired_by_name_and_then_within_their_team() {
    let second = load(
        "simulation.actors = { extra = { team = 2 }, dummy = { team = 2 }, twin = { archetype = 'Rogue' } }",
    );
    let comparison = run(rogue(""), 2).compare(&run(second, 2)).unwrap();
    let pairs: Vec<_> = comparison
        .actors
        .iter()
        .map(|it| (&*it.name, &*it.counterpart))
        .collect();
    assert_eq!(pairs, [("hero", "twin"), ("dummy", "dummy")]);
}

/// Damage per second is `Power * (1 + Crit)`.
#[test]
fn a_stat_weight_is_the_slope_of_dps() {
    let exact = rogue("")
        .with_fights(3)
        .sweep("hero", "Power", &[5.0, 6.0, 20.0])
        .unwrap();
    assert_near(exact.dps_weight.mean, 1.0, 1e-12);
    assert_eq!(
        exact
            .points
            .iter()
            .map(|it| it.dps.mean)
            .collect::<Vec<_>>(),
        [5.0, 6.0, 20.0]
    );

    let rolled = rogue("")
        .with_fights(400)
        .sweep("hero", "Crit", &[0.0, 0.5])
        .unwrap()
        .dps_weight;
    let interval = 1.966 * 5_f64.sqrt() / 400_f64.sqrt();
    assert_near(rolled.ci95, interval, 0.1 * interval);
    assert_near(rolled.mean, 10.0, 2.0 * interval);
}

#[test]
fn a_sweep_weighs_the_win_rate_too() {
    let sweep = rogue("")
        .with_fights(2)
        .sweep("hero", "Power", &[10.0, 110.0])
        .unwrap();
    assert_near(sweep.win_rate_weight.mean, 0.01, 1e-12);
}
