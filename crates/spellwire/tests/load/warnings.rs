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
