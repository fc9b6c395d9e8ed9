use crate::{accepted, assert_only, load};

#[track_caller]
fn warned(text: &str, mark: &str, words: &str) {
    assert_only(load(text).unwrap().warnings(), text, mark, words);
}

#[test]
fn a_tag_that_is_tested_but_never_granted_draws_a_warning() {
    let tests = "abilities.A.cancel_if = 'has(State.Stunned)'\n";
    warned(tests, "State.Stunned", "never granted");
    warned(
        &format!("{tests}abilities.B.grants = ['State']"),
        "State.Stunned",
        "never granted",
    );
    warned(
        &format!("{tests}abilities.B.grants = ['State.Stuned']"),
        "State.Stunned",
        "did you mean `State.Stuned`",
    );
    accepted(&format!(
        "{tests}archetypes.B.tags = ['State.Stunned.Deeply']"
    ));
    accepted(&format!(
        "{tests}scenario = {{ actors.a = {{}}, timeline = [{{ at = 0, tag = 'State.Stunned', on = 'a' }}] }}"
    ));
}

#[test]
fn an_event_that_nothing_sends_draws_a_warning() {
    for awaits in [
        "abilities.A.trigger = 'Event.Hit'",
        "abilities.A.steps = [{ wait_event = 'Event.Hit' }]",
        "effects.E = { duration = 1, on_event = [{ event = 'Event.Hit' }] }",
    ] {
        warned(awaits, "Event.Hit", "nothing sends");
        accepted(&format!(
            "{awaits}\nabilities.B.steps = [{{ send = 'Event.Hit.Hard' }}]"
        ));
    }
}

#[test]
fn a_tag_that_matches_no_effect_or_ability_draws_a_warning() {
    warned(
        "effects.E.removes = ['Curse']",
        "Curse",
        "matches no effect",
    );
    warned(
        "abilities.A.blocks = ['Spell']",
        "Spell",
        "matches no ability",
    );
    warned(
        "effects.E = { duration = 1, grants = ['Fire'], apply_if = 'effect.has(Fire)' }",
        "Fire)",
        "`grants` do not count",
    );
}

#[test]
fn a_key_that_can_do_nothing_draws_a_warning() {
    for key in [
        "grants = ['A']",
        "stacking = {}",
        "on_expire = []",
        "active_if = true",
        "abilities = ['Dash']",
    ] {
        warned(&format!("effects.E = {{ {key} }}"), key, "instant effect");
    }
    accepted("effects.E.remove_if = 'Armor > 5'");
    warned(
        "effects.E = { duration = 1, on_execute = [] }",
        "on_execute",
        "`period`",
    );
    warned(
        "effects.E = { duration = 1, on_limit = [] }",
        "on_limit",
        "stack limit",
    );
    warned("effects.E.duration = 0", "0", "refuses every application");
    warned(
        "attributes.A.on_max_change = 'keep_ratio'",
        "on_max",
        "needs a `max`",
    );
    warned(
        "abilities.A.steps = [{ wait_until = true, on_timeout = 'stop' }]",
        "on_timeout",
        "without a `timeout`",
    );
    warned(
        "abilities.A.steps = [{ modify_cooldown = 'A', add = 1 }]",
        "A'",
        "no cooldown",
    );
}

#[test]
fn a_parameter_that_is_nearly_one_with_a_default_draws_a_warning() {
    warned(
        "effects.E = { params = { Power = 1 }, apply_if = 'param.Pwoer' }",
        "Pwoer",
        "`Power`",
    );
}

#[test]
fn a_test_of_a_tag_that_the_definition_itself_lacks_draws_a_warning() {
    for definition in [
        "effects.E = { duration = 1, modifiers = [{ attribute = 'Armor', add = 1, when = 'effect.has(Fire)' }]",
        "effects.E = { on_apply = [{ stop = true, when = 'effect.has(Fire)' }]",
        "abilities.A = { activate_if = 'effect.has(Fire)'",
    ] {
        let bolt = "effects.Bolt.tags = ['Fire']";
        warned(&format!("{bolt}\n{definition} }}"), "Fire)", "never holds");
        accepted(&format!("{definition}, tags = ['Fire.Blue'] }}"));
    }
    accepted(
        "effects.Bolt.tags = ['Fire']
        attributes.In = { meta = true, resolve = [{ stop = true, when = 'effect.has(Fire)' }] }",
    );
}

#[test]
fn an_attribute_that_gives_away_a_hidden_one_draws_a_warning() {
    let hidden = "attributes.Luck.replicate = 'none'\nattributes.Gold.replicate = 'owner'\n";
    let with = |keys: &str| format!("{hidden}attributes.Crit = {keys}");
    for (keys, secret) in [
        ("{ derive = 'Gold + Luck * 2' }", "`Luck`"),
        ("{ derive = 'snapshot(base(Luck))' }", "`Luck`"),
        ("{ max = 'Luck' }", "`Luck`"),
        ("'Luck'", "`Luck`"),
        ("{ derive = 'Luck', replicate = 'owner' }", "`Luck`"),
    ] {
        warned(&with(keys), "Crit", secret);
    }
    accepted(&with("{ derive = 'Gold' }"));
    accepted(&with("{ derive = 'Luck', replicate = 'none' }"));
    accepted(&with("{ derive = 'Luck', replicate = 'all' }"));
}

#[test]
fn steps_on_entering_the_first_phase_draw_a_warning_whose_advice_works() {
    let turn = "phases.Turn = { duration = 1, on_enter = [{ modify = 'Armor', override = 3 }] }\n";
    warned(
        &format!("{turn}phases.order = ['Turn']"),
        "on_enter",
        "[\"Start\", \"Turn\"",
    );
    let advised = format!("{turn}phases.order = ['Start', 'Turn']\nphases.restart = 'Turn'");
    accepted(&advised);
    let rules = load(&advised).unwrap();
    let mut world = spellwire::World::new(rules.clone(), spellwire::Seed(1));
    let actor = world.spawn(spellwire::ActorSpec::new()).unwrap();
    world.step().for_each(drop);
    assert_eq!(
        world.value(actor, rules.attribute("Armor").unwrap()),
        Ok(3.0)
    );
}

#[test]
fn targets_that_a_player_picks_unchecked_draw_a_warning() {
    for (step, mark) in [
        ("{ modify = 'Health', add = -1, on = 'targets' }", "modify"),
        ("{ each = 'targets', steps = [] }", "each"),
        ("{ emit = 'Arrow', effect = 'Hit' }", "emit"),
        ("{ area = 5, around = 'point' }", "'point"),
        ("{ modify = 'Health', add = 'target.Armor' }", "target."),
        (
            "{ repeat = 2, steps = [{ apply = 'Hit', on = 'targets' }] }",
            "apply",
        ),
    ] {
        let ability = |keys: &str, first: &str| {
            format!("abilities.A = {{ {keys} steps = [{first} {step}] }}")
        };
        warned(&ability("", ""), mark, "unchecked");
        accepted(&ability("", "{ target = 'actor' },"));
        accepted(&ability("runs = 'server_only',", ""));
        accepted(&ability("passive = true,", ""));
    }
    accepted(
        "abilities.A.steps = [{ area = 5, where = 'target.Armor' }, { apply = 'Hit', on = 'targets' }]",
    );
}

#[test]
fn a_count_below_one_draws_a_warning() {
    for step in [
        "apply = 'Buff', stacks",
        "remove = 'Buff', stacks",
        "area = 5, limit",
    ] {
        warned(
            &format!("effects.E.on_apply = [{{ {step} = 0.5 }}]"),
            "0.5",
            "below 1",
        );
        accepted(&format!("effects.E.on_apply = [{{ {step} = 1 }}]"));
    }
}
