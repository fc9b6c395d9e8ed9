use spellwire::{Extensions, Rules};

use crate::{accepted, refused};

fn in_ability(step: &str) -> String {
    format!("abilities.A.steps = [{step}]")
}

#[test]
fn a_step_has_one_verb_and_only_that_verbs_keys() {
    refused(&in_ability("{ aply = 'Hit' }"), "aply", "`apply`");
    refused(&in_ability("{ on = 'self' }"), "{", "no verb");
    refused(
        &in_ability("{ apply = 'Hit', wait = 1 }"),
        "wait",
        "its own",
    );
    refused(
        &in_ability("{ apply = 'Hit', range = 1 }"),
        "range",
        "unknown apply key",
    );
    refused(
        &in_ability("{ apply = 'Hit', on = 'target' }"),
        "'target",
        "`targets`",
    );
    refused(&in_ability("{ let = 'x' }"), "{", "no `value`");
    refused(&in_ability("{ stop = false }"), "false", "`true`");
    refused(&in_ability("{ commit = 'costs' }"), "'costs", "`cost`");
    refused(&in_ability("{ race = [] }"), "[]", "one branch");
}

#[test]
fn only_a_shot_that_arrives_at_once_rewinds() {
    accepted(&in_ability(
        "{ emit = 'Ray', toward = 'facing', range = 9, rewind = true }",
    ));
    refused(
        &in_ability("{ emit = 'Ray', toward = 'facing', range = 9, speed = 1, rewind = true }"),
        "rewind",
        "remove `speed`",
    );
}

#[test]
fn only_a_handler_acts_in_the_name_of_the_other_party() {
    refused(
        "effects.E.on_apply = [{ apply = 'Hit', by = 'other' }]",
        "other",
        "`on_event` handler",
    );
}

#[test]
fn only_an_ability_has_tasks() {
    for task in [
        "wait = 1",
        "cast = 1",
        "commit = true",
        "repeat = 2, steps = []",
        "all = [[]]",
        "target = 'actor'",
    ] {
        refused(
            &format!("effects.E.on_apply = [{{ {task} }}]"),
            task,
            "only an ability",
        );
        accepted(&in_ability(&format!("{{ {task} }}")));
    }
}

#[test]
fn nothing_waits_in_an_each_or_after_the_end() {
    refused(
        &in_ability("{ each = 'targets', steps = [{ repeat = 2, steps = [{ wait = 1 }] }] }"),
        "wait",
        "cannot",
    );
    refused(
        "abilities.A.on_end = [{ wait_input = 'press' }]",
        "wait_input",
        "cannot",
    );
    refused(
        "abilities.A.on_cancel = [{ race = [[]] }]",
        "race",
        "cannot",
    );
    accepted("abilities.A.on_end = [{ commit = 'cooldown' }]");
}

#[test]
fn a_local_ability_only_plays_cues() {
    let local =
        |step| format!("abilities.A = {{ runs = 'local', steps = [{{ all = [[{step}]] }}] }}");
    accepted(&local("{ cue = 'Cue.Wave' }, { wait = 1 }"));
    refused(&local("{ apply = 'Hit' }"), "apply", "changes the world");
    refused(
        &local("{ send = 'Event.Wave' }"),
        "send",
        "changes the world",
    );
}

#[test]
fn set_changes_only_the_context_a_parameter_or_the_amount() {
    refused(
        &in_ability("{ set = 'Health', value = 1 }"),
        "Health",
        "`modify`",
    );
    refused(
        &in_ability("{ set = 'context.critcal', value = 1 }"),
        "context",
        "`critical`",
    );
    refused(
        &in_ability("{ set = 'param.X', value = 1 }"),
        "param",
        "no meaning",
    );
    refused(
        &in_ability("{ set = 'context.push', value = 1 }"),
        "1",
        "[x, y, z]",
    );
    accepted(&in_ability(
        "{ set = 'context.push', value = [1, 'Armor', 0] }, { set = 'context.kind', value = 'Fire' }",
    ));
}

#[test]
fn steps_cannot_act_on_what_is_not_there() {
    refused(&in_ability("{ remove = true }"), "true", "none here");
    refused(
        &in_ability("{ apply = 'Hit', on = 'other' }"),
        "other",
        "handler",
    );
    refused(
        "effects.E.on_apply = [{ remove = true, on = 'source' }]",
        "on =",
        "this instance",
    );
    refused(
        &in_ability("{ modify_cooldown = 'Mvoe', add = -1 }"),
        "Mvoe",
        "`Move`",
    );
    accepted(&in_ability(
        "{ modify_cooldown = 'Move', add = -1 }, { modify_cooldown = 'Dash', add = -1 }",
    ));
}

#[test]
fn what_the_game_adds_must_be_registered() {
    let text =
        in_ability("{ target = 'actor', check = 'sight' }, { call = 'knock', when = 'height(1)' }");
    assert_eq!(text.parse::<Rules>().unwrap_err().errors().count(), 3);
    let extensions = Extensions::new()
        .with_function("height", 1, |_, _| 0.0)
        .with_step("knock", |_, _| {})
        .with_target_check("sight", |_, _| true);
    let rules = Rules::builder()
        .text("a.toml", text)
        .extensions(extensions)
        .build()
        .unwrap();
    rules.recompile(rules.sources().clone()).unwrap();
    assert!(
        rules
            .query("height(1, 2)", &[])
            .unwrap_err()
            .to_string()
            .contains("takes 1")
    );
}
