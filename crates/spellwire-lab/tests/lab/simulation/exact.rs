//! Fights without rolls, whose figures are exact.

use spellwire_lab::simulation::SpanKind;

use super::{against_dummy, assert_near, load, rogue, run, using};

#[test]
fn a_steady_attack_has_its_exact_dps_and_no_interval() {
    let summary = run(rogue(""), 10);
    let (hero, dummy) = (&summary.actors[0], &summary.actors[1]);
    assert_eq!((hero.dps.mean, hero.dps.ci95), (10.0, 0.0));
    assert_eq!(hero.ability("Stab").unwrap().uses, 20.0);
    assert_eq!((dummy.dps.mean, dummy.damage_taken), (0.0, 200.0));
    assert_eq!(
        (hero.win_rate.mean, hero.time_to_kill, summary.timeout_rate),
        (0.0, None, 1.0)
    );
}

#[test]
fn periodic_damage_is_credited_to_the_ability_that_applied_it() {
    let keys = "archetype = 'Rogue'\nabilities = ['Ignite']\npriority = [{ use = 'Ignite' }]";
    let summary = run(against_dummy(keys, ""), 3);
    let ignite = summary.actors[0].ability("Ignite").unwrap();
    assert_eq!((ignite.uses, ignite.hits, ignite.damage), (2.0, 8.0, 40.0));
    assert_eq!(ignite.damage_share, 40.0 / 240.0);
    assert_eq!(summary.actors[1].uptimes["Burn"], 0.4);
}

#[test]
fn overlapping_instances_count_once_in_an_uptime() {
    let summary = run(
        using("cooldown = '3s'\nsteps = [{ apply = 'Burn', on = 'targets' }]"),
        1,
    );
    assert_eq!(summary.actors[1].uptimes["Burn"], 1.0);
}

#[test]
fn an_actor_is_starved_from_when_it_could_cast_but_cannot_pay() {
    let simulation = against_dummy("abilities = ['Bolt']\npriority = [{ use = 'Bolt' }]", "");
    let timeline = simulation.replay(Default::default()).unwrap().timeline;
    let hero = &run(simulation, 2).actors[0];
    assert_eq!((hero.damage, hero.starved["Mana"]), (30.0, 14.0));
    let starved = timeline
        .iter()
        .find(|span| span.kind == SpanKind::Starved)
        .unwrap();
    assert_eq!(
        (starved.start.seconds(), starved.end.seconds()),
        (6.0, 20.0)
    );

    let mana = &hero.resources[1];
    assert_eq!(mana.attribute, "Mana");
    assert!(mana.points.len() >= 64 && mana.points.last().unwrap().0 > 19.5);
    for &(seconds, value) in &mana.points {
        assert_eq!(
            value,
            (20.0 - 10.0 * (seconds / 2.0).floor()).max(0.0),
            "at {seconds}"
        );
    }
}

#[test]
fn an_ability_that_is_not_wanted_starves_nobody() {
    let keys = "abilities = ['Bolt']\npriority = [{ use = 'Bolt', when = 'target.Health > 970' }]";
    assert!(run(against_dummy(keys, ""), 1).actors[0].starved.is_empty());
}

#[test]
fn a_fight_ends_with_the_kill_and_overkill_is_no_damage() {
    let summary = run(rogue("Power = 300"), 5);
    let hero = &summary.actors[0];
    assert_eq!(
        (hero.win_rate.mean, hero.time_to_kill.unwrap().mean),
        (1.0, 3.0)
    );
    assert_eq!(
        (hero.damage, summary.actors[1].survival_rate),
        (1000.0, 0.0)
    );
}

#[test]
fn a_kill_in_the_first_tick_has_a_finite_dps() {
    assert_near(
        run(rogue("Power = 1000"), 1).actors[0].dps.mean,
        60_000.0,
        5.0,
    );
}

#[test]
fn a_team_takes_the_nearest_enemy_first_and_wins_together() {
    let summary = run(
        load(
            "[simulation.actors]
            weak = { archetype = 'Rogue', attributes = { Health = 1, Power = 0 }, position = [1, 0, 0] }
            strong = { archetype = 'Rogue', attributes = { Power = 100 } }
            far = { team = 2, position = [9, 0, 0], attributes = { Health = 200 } }
            near = { archetype = 'Rogue', team = 2, position = [5, 0, 0], attributes = { Health = 300 } }",
        ),
        20,
    );
    let figures = |name| {
        summary
            .actor(name)
            .map(|it| (it.win_rate.mean, it.survival_rate))
            .unwrap()
    };
    assert_eq!(
        [figures("weak"), figures("strong"), figures("near")],
        [(1.0, 0.0), (1.0, 1.0), (0.0, 0.0)]
    );
    assert_eq!(summary.length.mean, 4.0);
    assert!(summary.actor("near").unwrap().ability("Stab").unwrap().uses <= 3.0);
}

#[test]
fn those_who_fall_together_both_lose() {
    let steps = "steps = [{ modify = 'Health', override = 0, on = 'targets' }, { modify = 'Health', override = 0 }]";
    let summary = run(using(steps), 2);
    assert!(
        summary
            .fights
            .iter()
            .all(|fight| fight.winner.is_none() && !fight.timed_out)
    );
}

#[test]
fn a_cost_in_health_is_taken_but_not_dealt() {
    let hero = &run(using("cooldown = '1s'\ncost = { Health = 3 }"), 1).actors[0];
    assert_eq!((hero.damage, hero.damage_taken), (0.0, 60.0));
}

#[test]
fn any_other_harm_to_oneself_is_dealt_as_well_as_taken() {
    let recoil = using("cooldown = '1s'\nsteps = [{ modify = 'Health', add = -3 }]");
    let hero = &run(recoil, 1).actors[0];
    assert_eq!((hero.damage, hero.damage_taken), (60.0, 60.0));
}

#[test]
fn thorns_are_their_holders_damage_and_not_the_attackers_ability() {
    let text = "
        abilities.Poke = { cooldown = '1s', steps = [{ send = 'Poked', on = 'targets' }] }
        effects.Thorns.duration = 'infinite'
        effects.Thorns.on_event = [{ event = 'Poked', steps = [{ modify = 'Health', add = -2, on = 'other', by = 'self' }] }]
        simulation.actors.hero = { abilities = ['Poke'], priority = [{ use = 'Poke' }] }
        simulation.actors.bush = { team = 2, effects = ['Thorns'] }";
    let bush = &run(load(text), 1).actors[1];
    assert_eq!((bush.dps.mean, &bush.abilities[0].name), (2.0, &None));
}

#[test]
fn an_ability_with_no_cooldown_is_used_once_in_each_tick() {
    assert_eq!(
        run(using("steps = []"), 1).actors[0]
            .ability("It")
            .unwrap()
            .uses,
        1200.0
    );
}

#[test]
fn skipping_idle_time_misses_no_global_cooldown() {
    assert_eq!(
        run(using("global_cooldown = '0.5s'"), 1).actors[0]
            .ability("It")
            .unwrap()
            .uses,
        40.0
    );
}

/// The entry with `chance` is never used, but makes its actor look on every tick.
#[test]
fn skipping_idle_time_changes_no_figure() {
    let fight = |restless: &str| {
        let actor = |team, when| {
            format!(
                "{{ team = {team}, attributes = {{ Crit = 0.3, Mana = 60, Power = 40 }}, abilities = ['Renew', 'Bolt', 'Stab', 'Idle'], priority = [
                  {{ use = 'Renew', when = '{when}' }}, {{ use = 'Bolt', when = 'target.active(Bolt) or Health < 900' }},
                  {{ use = 'Stab', when = 'target.Health < 990' }}, {restless}
                ] }}"
            )
        };
        let simulation = load(&format!(
            "abilities.Idle = {{}}
            abilities.Renew = {{ cooldown = '0.7s', steps = [{{ apply = 'Burn', on = 'targets' }}] }}
            simulation.actors.a = {}
            simulation.actors.b = {}",
            actor(1, "target.remaining(Burn) < 0.55s"),
            actor(2, "target.active(Bolt) or Health == 995"),
        ));
        let summary = run(simulation, 30);
        let states: Vec<_> = summary
            .actors
            .into_iter()
            .map(|it| (it.starved, it.uptimes, it.resources))
            .collect();
        (summary.fights, states)
    };
    assert_eq!(fight(""), fight("{ use = 'Idle', when = 'chance(0)' }"));
}

#[test]
fn a_defeat_by_the_clock_alone_is_seen_on_its_tick() {
    let text = "
        effects.Doom.duration = '10s'
        simulation.defeated = 'stacks(Doom) > 0 and remaining(Doom) <= 7.5s'
        simulation.actors = { hero = {}, doomed = { team = 2, effects = ['Doom'] } }";
    assert_eq!(run(load(text), 1).length.mean, 2.5);
}

#[test]
fn error_events_are_counted_with_their_first_message() {
    let summary = run(
        using("cooldown = '5s'\nsteps = [{ modify = 'Health', add = '1 / Crit' }]"),
        3,
    );
    assert_eq!(summary.errors, 12);
    assert!(summary.first_error.unwrap().contains("1 / Crit"));
}
