use crate::{accepted, refused};

fn timeline(entries: &str) -> String {
    format!("[scenario]\nactors = {{ hero.player = true, wolf = {{}} }}\ntimeline = [{entries}]")
}

#[test]
fn a_scenario_of_a_later_format_is_refused_for_that_alone() {
    let text = format!("format = 2\n{}", timeline("{ at = 0, teleport = 'wolf' }"));
    refused(&text, "2", "format 2");
}

#[test]
fn an_entry_names_known_things() {
    refused(
        &timeline("{ at = 0, apply = 'Hit', on = 'wofl' }"),
        "wofl",
        "`wolf`",
    );
    refused(
        &timeline("{ at = 0, expect = 'wofl.Health' }"),
        "wofl",
        "`wolf`",
    );
    refused(
        &timeline("{ at = 0, expect = 'Health' }"),
        "Health",
        "goblin.Health",
    );
    refused(
        &timeline("{ at = 0, count = 'aplied' }"),
        "'aplied",
        "`applied`",
    );
    refused(
        &timeline("{ at = 0, count = 'applied', name = 'Dash' }"),
        "Dash",
        "unknown effect",
    );
    refused(
        &timeline("{ at = 0, count = 'refused', reason = 'cost' }"),
        "'cost",
        "`rejected`",
    );
    refused(
        &timeline("{ at = 0, apply = 'Dose', on = 'wolf', with = { Tiem = 1 } }"),
        "Tiem",
        "`Time`",
    );
    refused(
        &timeline("{ at = 0, expect = true, view = 'wolf' }"),
        "wolf'",
        "player = true",
    );
    refused(
        "scenario.actors.a.archetype = 'Orc'",
        "Orc",
        "unknown archetype",
    );
}

#[test]
fn an_entry_has_a_time_and_an_actor() {
    refused(&timeline("{ expect = true }"), "{ expect", "no `at`");
    refused(&timeline("{ at = -1, expect = true }"), "-1", "at least 0s");
    refused(&timeline("{ at = 1e9, expect = true }"), "1e9", "limit");
    refused(
        &timeline("{ at = 0, apply = 'Hit' }"),
        "{ at",
        "`on` or `by`",
    );
    refused(
        &timeline("{ at = 0, activate = 'Dash', by = 'hero', on = 'wolf' }"),
        "on =",
        "`targets",
    );
    refused(
        &timeline("{ at = 0, expect = true, every = 1 }"),
        "every",
        "go together",
    );
    refused(
        &timeline("{ at = 0, expect = true, every = 0, until = 1 }"),
        "0, until",
        "at least",
    );
    refused(
        &timeline("{ at = 2, expect = true, every = 1, until = 1 }"),
        "1 }",
        "at least 2s",
    );
}

#[test]
fn an_action_cannot_follow_a_check_with_the_same_written_time() {
    refused(
        &timeline("{ at = '1s', expect = true },\n{ at = '1000ms', despawn = 'wolf' }"),
        "{ at = '1000",
        "after a check",
    );
    accepted(&timeline(
        "{ at = 0, expect = true, every = 1, until = 2 }, { at = 1, despawn = 'wolf' }",
    ));
}

#[test]
fn the_game_may_leave_out_a_parameter() {
    accepted(&timeline("{ at = 0, apply = 'Dose', on = 'wolf' }"));
}

#[test]
fn a_simulation_is_checked_like_the_rest() {
    refused("simulation.damage = 'Helth'", "Helth", "`Health`");
    refused("simulation.duration = 0", "0", "at least");
    refused(
        "simulation.actors.a.priority = [{ use = 'Dash', when = 'target.Armr' }]",
        "Armr",
        "`Armor`",
    );
}
