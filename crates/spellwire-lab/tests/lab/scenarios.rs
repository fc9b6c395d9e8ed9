use std::fs;

use spellwire::{Rules, Seed};
use spellwire_lab::{Scenario, Verdict, assert_scenarios_pass, find_scenarios};

const RULES: &str = r#"
    [attributes]
    Health = { base = 100, max = 100 }
    Mana = { base = 30, replicate = "owner" }
    [effects]
    Ring = { duration = "infinite", modifiers = [{ attribute = "Health", add = 25 }] }
    Dose = { duration = "param.Time" }
    [abilities]
    Zap = { cost = { Mana = 20 }, steps = [{ cue = "Cue.Zap" }] }
    [scenario.actors]
    hero = { player = true, abilities = ["Zap"] }
    friend = { player = true }
    wolf = { attributes = { Health = 40 } }
"#;

fn scenario(timeline: &str) -> Scenario {
    let text = format!("{RULES}[scenario]\ntimeline = [\n{timeline}]");
    Scenario::from_builder(Rules::builder().text("test.toml", text)).unwrap()
}

fn on_net(timeline: &str) -> Scenario {
    scenario(timeline).with_net("200ms".parse().unwrap())
}

#[track_caller]
fn passes(scenario: Scenario) -> Verdict {
    let verdict = scenario.run();
    assert!(verdict.passed() && verdict.checks() > 0, "{verdict}");
    verdict
}

fn failures(scenario: Scenario) -> Vec<String> {
    scenario
        .run()
        .failures()
        .iter()
        .map(|failure| failure.message().to_owned())
        .collect()
}

#[test]
fn a_failure_gives_the_line_the_expected_and_the_actual_value_and_the_run_goes_on() {
    let verdict = scenario(
        "{ at = 1, expect = 'wolf.Health + 1', is = 50 },\n{ at = 2, count = 'cue', is = 3 }",
    )
    .run();
    let [first, second] = verdict.failures() else {
        panic!("{verdict}")
    };
    assert_eq!(
        first.message(),
        "at 1s, expected `wolf.Health + 1` to be 50, but it is 41"
    );
    assert_eq!(
        (first.hint(), second.line().unwrap() - first.line().unwrap()),
        (Some("wolf.Health is 40"), 1)
    );
    assert_eq!(
        second.message(),
        "at 2s, expected the count of `cue` to be 3, but it is 0"
    );
}

#[test]
fn is_tests_truth_or_nearness_and_nothing_equals_what_is_no_number() {
    passes(scenario(
        "{ at = 0, apply = 'Ring', on = 'wolf' }, { at = 0, expect = 'wolf.Health' }, { at = 0, expect = 0, is = false },
         { at = 0, expect = 10, is = '9 + 0.5', within = 0.5 }, { at = 0, expect = 'wolf.remaining(Ring)', is = '1 / 0' }",
    ));
    for wrong in [
        "expect = 2, is = 1",
        "expect = 1.00001, is = 1",
        "expect = 0",
        "expect = '0 / 0'",
        "expect = '0 / 0', is = false",
    ] {
        assert_eq!(
            failures(scenario(&format!("{{ at = 0, {wrong} }}"))).len(),
            1,
            "{wrong}"
        );
    }
}

#[test]
fn repeats_include_until_and_checks_see_the_end_of_their_tick() {
    let verdict = passes(scenario(
        "{ at = 0.99, expect = 'wolf.Health', is = 38 },
         { at = 0.5, expect = 'wolf.Health < 40', every = 1, until = 2 },
         { at = 1, modify = 'Health', add = -1, on = 'wolf', every = '100ms', until = 1.3 },
         { at = 0, modify = 'Health', add = -1, on = 'wolf' },
         { at = 2, expect = 'wolf.Health', is = 35 }",
    ));
    assert_eq!(verdict.checks(), 4);
}

#[test]
fn an_actions_formulas_read_its_two_parties() {
    passes(scenario(
        "{ at = 0, modify = 'Health', add = 'source.Mana - Health / 2', on = 'wolf', by = 'hero' },
         { at = 0, expect = 'wolf.Health', is = 50 }",
    ));
}

#[test]
fn entries_on_a_despawned_actor_do_nothing_and_checks_read_its_last_values() {
    passes(scenario(
        "{ at = 1, despawn = 'wolf' }, { at = 2, modify = 'Health', add = -5, on = 'wolf' },
         { at = 2, activate = 'Zap', by = 'wolf' }, { at = 2, despawn = 'wolf' },
         { at = 3, expect = 'wolf.Health', is = 40 }, { at = 3, count = 'rejected', is = 0 }",
    ));
}

#[test]
fn a_view_reads_a_despawned_actor_as_its_client_last_knew_it() {
    let timeline = "{ at = 0, modify = 'Health', add = -5, on = 'hero' }, { at = 0, tag = 'Old.Very', on = 'hero' },
        { at = 1, despawn = 'hero' },
        { at = 3, expect = 'hero.Health + hero.Mana', view = 'hero', is = 125 },
        { at = 3, expect = 'hero.Health + hero.Mana', view = 'friend', is = 95 },
        { at = 3, expect = 'hero.count(Old) + hero.team', view = 'friend', is = 2 },
        { at = 3, expect = 'actors(true)', view = 'friend', is = 2 }";
    passes(on_net(timeline));
    passes(scenario(timeline).with_net("0ms".parse().unwrap()));
}

#[test]
fn an_error_event_is_reported_and_counted_but_fails_nothing() {
    let verdict = passes(scenario(
        "{ at = 0, apply = 'Dose', on = 'wolf' }, { at = 0, modify = 'Health', add = '1 / 0', on = 'wolf' },
         { at = 0, count = 'error', is = 2 }, { at = 0, expect = 'wolf.Health', is = 40 }",
    ));
    assert!(
        verdict.errors()[0].contains("Time") && verdict.errors()[1].contains("1 / 0"),
        "{verdict:?}"
    );
}

#[test]
fn the_seed_decides_the_rolls() {
    let roll = |seed| {
        failures(scenario("{ at = 0, expect = 'random(1, 2)', is = 0 }").with_seed(Seed(seed)))
    };
    assert_eq!(roll(1), roll(1));
    assert_ne!(roll(1), roll(2));
}

#[test]
fn the_log_explains_attributes_and_refusals_by_the_actors_names() {
    let timeline = "{ at = 1, apply = 'Ring', on = 'hero', by = 'wolf' }, { at = 1, activate = 'Zap', by = 'hero', every = 1, until = 2 },
                    { at = 2, expect = 'hero.Health', is = 100 }";
    assert!(passes(scenario(timeline)).log().is_empty());
    let log = passes(scenario(timeline).with_log()).log().join("\n");
    let has_line = |words: &[&str]| {
        log.lines()
            .any(|line| words.iter().all(|word| line.contains(word)))
    };
    assert!(
        has_line(&["2.000s", "hero", "Zap", "cost"]) && has_line(&["2.000s", "Mana", "20", "10"]),
        "{log}"
    );
    assert!(
        has_line(&["2.000s", "25", "Ring", "wolf"]) && has_line(&["2.000s", "max", "100"]),
        "{log}"
    );
}

#[test]
fn a_search_goes_into_folders_and_takes_broken_scenarios_but_not_rulesets() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    for (name, text) in [
        ("rules.toml", "# no scenario here"),
        ("deep/a.toml", "scenario = {}"),
        ("b.toml", "[scenario\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        find_scenarios(folder.path()).unwrap(),
        ["b.toml", "deep/a.toml"].map(|name| folder.path().join(name))
    );
    assert_scenarios_pass(folder.path().join("deep"));
    assert!(std::panic::catch_unwind(|| assert_scenarios_pass(folder.path())).is_err());
}

#[test]
fn on_a_network_the_owner_predicts_and_others_see_only_what_is_public() {
    let timeline = "{ at = 0, activate = 'Zap', by = 'hero' },
        { at = 0, expect = 'hero.Mana', view = 'hero', is = 10 },
        { at = 1, modify = 'Health', add = -1, on = 'wolf' },
        { at = 1, expect = 'wolf.Health', view = 'hero', net = true, is = 40 },
        { at = 1, expect = 'wolf.Health', view = 'hero', net = false, is = 39 },
        { at = 2, expect = 'hero.Mana', view = 'friend', net = true, is = 0 },
        { at = 2, count = 'cue', view = 'hero', is = 1 }, { at = 2, count = 'cue', view = 'friend', is = 1 }";
    assert_eq!(
        (
            passes(scenario(timeline)).checks(),
            passes(on_net(timeline)).checks()
        ),
        (4, 5)
    );
    assert_eq!(
        failures(on_net(
            "{ at = 1, expect = 'hero.Mana', view = 'friend', is = 30 }"
        )),
        ["at 1s, expected `hero.Mana` to be 30 on friend's client, but it is 0"]
    );
}

#[test]
fn a_command_in_an_outage_runs_late_and_one_while_disconnected_never() {
    passes(on_net(
        "{ at = 1, outage = 'hero', time = 1 }, { at = 1.5, activate = 'Zap', by = 'hero' },
         { at = 1.9, count = 'activated', is = 0 }, { at = 3, count = 'activated', is = 1 },
         { at = 4, disconnect = 'hero' }, { at = 5, activate = 'Zap', by = 'hero' },
         { at = 5, modify = 'Mana', add = 5, on = 'hero' }, { at = 6, connect = 'hero' },
         { at = 8, count = 'rejected', is = 0 }, { at = 8, expect = 'hero.Mana', view = 'hero', is = 15 }",
    ));
}

#[test]
fn a_check_that_its_client_never_reaches_fails() {
    let lost = scenario("{ at = 1, expect = 'hero.Mana', view = 'hero', is = 30 }")
        .with_net("100ms,0ms,100%".parse().unwrap());
    assert!(!lost.run().passed());
}
