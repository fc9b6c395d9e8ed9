use spellwire::{AttributeId, PhaseId};

use crate::{accepted, load, refused};

#[test]
fn an_unknown_key_or_value_gets_the_nearest_known_one() {
    refused("efects = {}", "efects", "`effects`");
    refused("attributes.Mana = { mx = 5 }", "mx", "`max`");
    refused(
        "attributes.Mana = { replicate = 'onwer' }",
        "'onwer",
        "`owner`",
    );
    refused(
        "effects.E = { duration = 1, stacking = { limt = 3 } }",
        "limt",
        "`limit`",
    );
    refused(
        "effects.E.modifiers = [{ atribute = 'Health', add = 1 }]",
        "atribute",
        "`attribute`",
    );
    refused(
        "effects.E.modifiers = [{ attribute = 'Health', ad = 1 }]",
        "ad =",
        "`add`",
    );
    refused(
        "effects.E.modifiers = [{ attribute = 'health', add = 1 }]",
        "health",
        "`Health`",
    );
    refused("effects.E.duration = 'infinte'", "'infinte", "\"infinite\"");
    refused("context.mark = 'flags'", "'flags", "`flag`");
    refused("archetypes.A.abilities = ['Dsah']", "Dsah", "`Dash`");
    refused("phases.Gamepaly.duration = 1", "Gamepaly", "`Gameplay`");
}

#[test]
fn a_value_of_the_wrong_type_says_what_was_expected() {
    refused("effects.E.tags = 'Fire'", "'Fire", "a list");
    refused("effects.E = 5", "5", "a table");
    refused("abilities.A.passive = 'true'", "'true", "without quotes");
    refused("attributes.A = [1]", "[1]", "a formula");
    refused("attributes.A = nan", "nan", "finite");
    refused("attributes.A = 1979-05-27", "1979", "finite");
    refused("attributes.A.precision = 0", "0", "above 0");
    refused("attributes.A.precision = 'Armor'", "Armor", "constant");
    refused("tick_rate = 0", "0", "from 1 to");
    refused("tick_rate = 59.5", "59.5", "whole number");
}

#[test]
fn a_newer_format_is_refused_before_anything_else_is_judged() {
    refused("format = 2\nsomething_new = 1", "2", "format 2");
}

#[test]
fn the_formulas_own_words_name_nothing_else() {
    refused("attributes.level = 1", "level", "formula language");
    refused("attributes.team = 1", "team", "formula language");
    refused(
        "effects.E.on_apply = [{ let = 'amount', value = 1 }]",
        "amount",
        "formula language",
    );
    refused(
        "effects.E.on_apply = [{ let = 'Armor', value = 1 }]",
        "Armor",
        "is an attribute",
    );
    refused("scenario.actors.source = {}", "source", "formula language");
}

#[test]
fn a_derived_attribute_has_no_base_to_set_or_change() {
    let modifiers = "modifiers = [{ attribute = 'MaxHealth', add = 1 }]";
    refused(
        &format!("effects.E = {{ {modifiers} }}"),
        "MaxHealth",
        "derived",
    );
    refused(
        &format!("effects.E = {{ duration = 5, period = 1, {modifiers} }}"),
        "MaxHealth",
        "derived",
    );
    accepted(&format!("effects.E = {{ duration = 5, {modifiers} }}"));
    refused(
        "abilities.A.steps = [{ modify = 'MaxHealth', add = 1 }]",
        "MaxHealth",
        "derived",
    );
    refused(
        "abilities.A.cost = { MaxHealth = 1 }",
        "MaxHealth",
        "derived",
    );
    refused(
        "archetypes.A.attributes = { MaxHealth = 1 }",
        "MaxHealth",
        "derived",
    );
    refused("attributes.A = { base = 1, derive = 2 }", "base", "both");
}

#[test]
fn a_meta_attribute_keeps_nothing() {
    refused(
        "effects.E = { duration = 5, modifiers = [{ attribute = 'Damage', add = 1 }] }",
        "Damage",
        "meta",
    );
    accepted(
        "effects.E = { duration = 5, period = 1, modifiers = [{ attribute = 'Damage', add = 1 }] }",
    );
    refused("abilities.A.cost = { Damage = 1 }", "Damage", "meta");
    refused(
        "attributes.A = { meta = true, on_change = [] }",
        "on_change",
        "meta",
    );
    refused("attributes.A = { resolve = [] }", "resolve", "meta = true");
}

#[test]
fn a_cycle_through_live_formulas_is_shown_whichever_effects_could_meet() {
    refused(
        "attributes = { A.derive = 'B', B.max = 'A' }",
        "'B'",
        "A → B → A",
    );
    refused("attributes.A.derive = 'A + 1'", "'A +", "A → A");
    let on_armor = |keys: &str| {
        format!("effects.E = {{ duration = 5, modifiers = [{{ attribute = 'Armor', {keys} }}] }}")
    };
    refused(
        &on_armor("add = 'source.MaxHealth'"),
        "'source",
        "Armor → MaxHealth → Armor",
    );
    refused(
        &on_armor("add = 1, when = 'target.Armor > 0'"),
        "'target",
        "snapshot",
    );
    refused(
        &on_armor("add = 'base(MaxHealth)'"),
        "'base",
        "Armor → MaxHealth → Armor",
    );
    accepted(&on_armor("add = 'base(Armor) + snapshot(MaxHealth)'"));
    accepted(
        "effects.E = { duration = 5, period = 1, modifiers = [{ attribute = 'Armor', add = 'Armor' }] }",
    );
}

#[test]
fn a_cycle_is_followed_through_inhibition_and_granted_tags() {
    let armors = "duration = 5, modifiers = [{ attribute = 'Armor', add = 1 }]";
    refused(
        &format!("effects.E = {{ {armors}, active_if = 'Armor < 5' }}"),
        "'Armor <",
        "Armor → effect E → Armor",
    );
    let rivals = format!(
        "effects.E = {{ {armors}, strongest = {{ group = 'G', value = 1 }} }}
         effects.F = {{ duration = 5, strongest = {{ group = 'G', value = 'Armor' }} }}"
    );
    refused(&rivals, "'Armor' }", "effect E");
    let tagged = "attributes.A.derive = 'has(Low)'\neffects.E = { duration = 5, grants = ['Low.Very'], active_if = 'A < 1' }";
    refused(tagged, "'has", "A → tag Low → tag Low.Very → effect E → A");
    accepted("effects.E = { duration = 5, grants = ['On'], active_if = 'not has(On)' }");
}

#[test]
fn starting_values_cannot_wait_for_each_other() {
    refused(
        "attributes = { A = 'B', B = 'base(A)' }",
        "'B'",
        "A → B → A",
    );
    refused(
        "attributes = { A = 'B', B.derive = 'A' }",
        "'B'",
        "starting value",
    );
    refused(
        "archetypes.A.attributes = { Armor = 'MaxHealth' }",
        "'MaxHealth",
        "starting value",
    );
    accepted("attributes = { A = { base = 5, max = 'B' }, B.derive = '2 * base(A)' }");
    accepted("attributes.A = { base = 5, max = '2 * snapshot(A)' }");
    accepted(
        "archetypes.A.attributes = { Armor = 'Health' }\narchetypes.B.attributes = { Health = 'Armor' }",
    );
}

#[test]
fn a_period_needs_a_duration_and_a_length() {
    refused("effects.E.period = 1", "period", "needs a `duration`");
    for period in ["0", "-1", "'1e-9'", "'1s - 1s'"] {
        refused(
            &format!("effects.E = {{ duration = 5, period = {period} }}"),
            period,
            "microsecond",
        );
    }
}

#[test]
fn a_modifier_has_exactly_one_operation() {
    refused(
        "effects.E.modifiers = [{ attribute = 'Health' }]",
        "{",
        "no operation",
    );
    refused(
        "effects.E.modifiers = [{ attribute = 'Health', add = 1, multiply = 2 }]",
        "multiply",
        "both",
    );
}

#[test]
fn only_a_lasting_effect_can_be_held() {
    refused("abilities.A.effects = ['Hit']", "Hit", "lasting");
    refused(
        "effects.E = { duration = 5, aura = { effect = 'Hit', radius = 1 } }",
        "Hit",
        "lasting",
    );
}

#[test]
fn a_parameter_needs_a_value_wherever_the_rules_apply_its_effect() {
    for applies in [
        "abilities.A.steps = [{ apply = 'Dose' }]",
        "abilities.A.steps = [{ emit = 'Dart', effect = 'Dose' }]",
        "abilities.A.effects = ['Dose']",
        "archetypes.A.effects = ['Dose']",
        "effects.E = { duration = 5, aura = { effect = 'Dose', radius = 1 } }",
    ] {
        refused(applies, "Dose", "parameter `Time`");
    }
    refused(
        "abilities.A.steps = [{ apply = 'Dose', with = { Tiem = 1 } }]",
        "Tiem",
        "`Time`",
    );
    accepted("abilities.A.steps = [{ apply = 'Dose', with = { Time = 1 } }]");
}

#[test]
fn once_a_tag_is_declared_every_tag_must_be() {
    let declared =
        |rest: &str| format!("tags = {{ 'Move.Dash' = '', State.Stunned = '' }}\n{rest}");
    accepted(&declared(
        "effects.E = { duration = 1, grants = ['state.STUNNED', 'State'] }",
    ));
    refused(
        &declared("effects.E.cue = 'State.Stuned'"),
        "State.Stuned",
        "`State.Stunned`",
    );
    refused(
        &declared("abilities.A.activate_if = 'has(Move.Dahs)'"),
        "Move.Dahs",
        "`Move.Dash`",
    );
    refused(
        "tags = { 'Move.Dash' = '', 'move.dash' = '' }",
        "'move",
        "twice",
    );
    refused("effects.E.tags = ['A..B']", "A..B", "not a tag");
}

#[test]
fn a_curve_needs_keys_that_differ() {
    refused("curves.C.keys = []", "[]", "at least one");
    refused(
        "curves.C.keys = [[1, 2], [1, 3]]",
        "[1, 3]",
        "two keys at 1",
    );
    refused("curves.C.keys = [[1, 2, 3]]", "[1,", "pairs");
    refused("curves.C = {}", "{}", "no `keys`");
}

#[test]
fn phases_lead_neither_to_themselves_nor_to_abort() {
    refused(
        "phases.Setup.next = [{ phase = 'Setup' }]",
        "Setup'",
        "own `next`",
    );
    refused(
        "phases.Setup.next = [{ phase = 'Abort' }]",
        "Abort",
        "on request",
    );
    refused("phases.order = ['A', 'Abort']", "Abort", "always exists");
    refused("phases.order = ['A', 'B', 'A']", "A']", "twice");
    refused("phases.order = []", "[]", "at least one");
    refused(
        "phases = { order = ['A'], hold = ['Gameplay'] }",
        "Gameplay",
        "unknown phase",
    );
}

#[test]
fn every_ruleset_has_a_level_and_an_abort_phase() {
    let rules = load("phases.order = ['Lobby', 'Fight']").unwrap();
    let phases: Vec<_> = rules.all::<PhaseId>().map(|id| rules.name(id)).collect();
    assert_eq!(phases, ["Lobby", "Fight", "Abort"]);
    assert!(
        rules
            .all::<AttributeId>()
            .any(|id| rules.name(id) == "Level")
    );
}
